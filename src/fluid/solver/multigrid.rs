//! Estimates the pressure with one multigrid V-cycle, which is the preconditioner of the solver in
//! `pressure`. The cost of a solve then grows with the number of nodes and no faster.

use super::coarsening::{Exception, sum};
use super::equations::Equations;

/// The weights of the two Jacobi sweeps before and after each coarser grid. They are the
/// reciprocals of the roots of Chebyshev's polynomial on 0.5 to 2, which best damps the errors that
/// are too fine for that grid.
const JACOBI_WEIGHTS: [f32; 2] = [0.562, 1.39];
/// A grid with no more columns and rows than this is the coarsest.
const COARSEST: usize = 2;

/// One grid, and all the coarser ones.
pub(super) struct Multigrid {
    equations: Equations,
    pressure: Vec<f32>,
    scratch: Vec<f32>,
    coarser: Option<Box<Coarser>>,
}

struct Coarser {
    multigrid: Multigrid,
    /// The right-hand side of its equations.
    wanted: Vec<f32>,
    exceptions: Vec<Exception>,
}

impl Multigrid {
    pub(super) fn new(mut equations: Equations) -> Self {
        let layout = equations.layout;
        let coarser = (layout.columns.max(layout.rows) > COARSEST).then(|| {
            let (coarser, exceptions) = equations.coarser();
            let wanted = coarser.layout.zeros();
            Box::new(Coarser { multigrid: Self::new(coarser), wanted, exceptions })
        });
        Self { equations, pressure: layout.zeros(), scratch: layout.zeros(), coarser }
    }

    pub(super) fn equations(&self) -> &Equations {
        &self.equations
    }

    /// Runs one V-cycle, and returns an estimate of the pressure that causes the `wanted` outflow.
    pub(super) fn v_cycle(&mut self, wanted: &[f32]) -> &[f32] {
        let Self { equations, pressure, scratch, coarser } = self;
        equations.first_sweep(JACOBI_WEIGHTS[0], wanted, scratch);
        equations.sweep(JACOBI_WEIGHTS[1], scratch, wanted, pressure);
        if let Some(coarser) = coarser {
            equations.residual(pressure, wanted, scratch);
            coarser.correct(equations, scratch, pressure);
        }
        equations.sweep(JACOBI_WEIGHTS[1], pressure, wanted, scratch);
        equations.sweep(JACOBI_WEIGHTS[0], scratch, wanted, pressure);
        pressure
    }
}

impl Coarser {
    /// Adds to a finer grid's pressure this grid's estimate for its residual, which it uses up.
    fn correct(&mut self, finer: &Equations, residual: &mut [f32], pressure: &mut [f32]) {
        let Self { multigrid, wanted, exceptions } = self;
        let layout = multigrid.equations.layout;
        // The loops over whole arrays must not touch the exceptions, so those are set aside.
        let set_aside =
            |&[node, _]: &Exception| (std::mem::take(&mut residual[node]), pressure[node]);
        let kept: Vec<_> = exceptions.iter().map(set_aside).collect();
        wanted[layout.index(0, layout.rows)..].fill(0.0);
        finer.restrict(residual, layout, wanted, sum);
        for (&[_, coarse], (residual, _)) in exceptions.iter().zip(&kept) {
            wanted[coarse] += residual;
        }
        let correction = multigrid.v_cycle(wanted);
        finer.prolong(layout, correction, pressure);
        for (&[node, coarse], (_, before)) in exceptions.iter().zip(kept) {
            pressure[node] = before + correction[coarse];
        }
    }
}
