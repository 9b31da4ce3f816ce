//! Estimates the pressure with one multigrid V-cycle, which is the preconditioner of the solver in
//! `pressure`.
//!
//! Four nodes make one node of the next coarser grid, whose conductances come from the sums of
//! theirs, so walls of any shape need no special care. The cost of a solve then grows with the
//! number of nodes and no faster.

use super::Layout;
use super::layout::Band;
use crate::algorithms::Cores;

/// The weights of the two Jacobi sweeps before and after each coarser grid. They are the
/// reciprocals of the roots of Chebyshev's polynomial on 0.5 to 2, which best damps the errors that
/// are too fine for that grid.
const JACOBI_WEIGHTS: [f32; 2] = [0.562, 1.39];
/// A face of the coarser grid replaces two faces, but its nodes are twice as far apart. Its
/// conductance is therefore this share of their sum.
const COARSENING: f32 = 0.5;
/// A grid with no more columns and rows than this is the coarsest.
const COARSEST: usize = 2;

/// The linear system for the pressure p, a weighted Laplacian. The flow out of node i is
/// `leak · pᵢ + Σ conductance · (pᵢ − pⱼ)`, summed over its four neighbours j.
pub(super) struct Equations {
    layout: Layout,
    cores: Cores,
    /// The flow through each face between two fluid nodes, for a unit of difference in pressure.
    conductances: [Vec<f32>; 2],
    /// The flow from each node into the open air, for a unit of pressure.
    leaks: Vec<f32>,
    /// One over the diagonal of the matrix: the pressure that makes one unit flow out of a node
    /// whose neighbours have none. It is 0 for a node without fluid.
    inverse_diagonal: Vec<f32>,
}

impl Equations {
    pub(super) fn new(
        layout: Layout,
        cores: Cores,
        conductances: [Vec<f32>; 2],
        leaks: Vec<f32>,
    ) -> Self {
        let mut inverse_diagonal = layout.zeros();
        layout.fill(
            cores,
            &mut inverse_diagonal,
            #[inline(always)]
            |band, inverse_diagonal| {
                let [left, right] = band.around(&conductances[0], [0, 1]);
                let [below, above] = band.around(&conductances[1], [0, layout.step(1)]);
                let leaks = band.of(&leaks, 0);
                for i in 0..inverse_diagonal.len() {
                    let total = leaks[i] + (left[i] + right[i]) + (below[i] + above[i]);
                    inverse_diagonal[i] = if total > 0.0 { 1.0 / total } else { 0.0 };
                }
            },
        );
        Self { layout, cores, conductances, leaks, inverse_diagonal }
    }

    /// Returns a function that gives the flow out of the nth node of a band. It takes the
    /// differences of pressure first, which keeps it accurate in deep water, where the pressures
    /// themselves are large.
    #[inline(always)]
    fn outflow_in<'a>(&'a self, band: Band, pressure: &'a [f32]) -> impl Fn(usize) -> f32 + 'a {
        let row = self.layout.step(1);
        let [own, left, right, below, above] = band.around(pressure, [0, -1, 1, -row, row]);
        let [to_left, to_right] = band.around(&self.conductances[0], [0, 1]);
        let [to_below, to_above] = band.around(&self.conductances[1], [0, row]);
        let leaks = band.of(&self.leaks, 0);
        #[inline(always)]
        move |i| {
            let across = to_left[i] * (own[i] - left[i]) + to_right[i] * (own[i] - right[i]);
            let upright = to_below[i] * (own[i] - below[i]) + to_above[i] * (own[i] - above[i]);
            leaks[i] * own[i] + (across + upright)
        }
    }

    /// Multiplies by the matrix: fills `outflow` with the flow out of each node that `pressure`
    /// causes.
    pub(super) fn outflow(&self, pressure: &[f32], outflow: &mut [f32]) {
        self.layout.fill(
            self.cores,
            outflow,
            #[inline(always)]
            |band, out| {
                let outflow = self.outflow_in(band, pressure);
                for (i, out) in out.iter_mut().enumerate() {
                    *out = outflow(i);
                }
            },
        );
    }

    /// Fills `residual` with the `wanted` outflow less that which `pressure` causes.
    pub(super) fn residual(&self, pressure: &[f32], wanted: &[f32], residual: &mut [f32]) {
        self.layout.fill(
            self.cores,
            residual,
            #[inline(always)]
            |band, out| {
                let outflow = self.outflow_in(band, pressure);
                let wanted = band.of(wanted, 0);
                for i in 0..out.len() {
                    out[i] = wanted[i] - outflow(i);
                }
            },
        );
    }

    /// One weighted Jacobi sweep: fills `better` with each node's pressure, corrected for that
    /// node's own residual.
    fn sweep(&self, weight: f32, pressure: &[f32], wanted: &[f32], better: &mut [f32]) {
        self.layout.fill(
            self.cores,
            better,
            #[inline(always)]
            |band, out| {
                let outflow = self.outflow_in(band, pressure);
                let own = band.of(pressure, 0);
                let wanted = band.of(wanted, 0);
                let inverse_diagonal = band.of(&self.inverse_diagonal, 0);
                for i in 0..out.len() {
                    out[i] = own[i] + weight * inverse_diagonal[i] * (wanted[i] - outflow(i));
                }
            },
        );
    }

    /// Does what [`Self::sweep`] does, starting from a pressure of zero.
    fn first_sweep(&self, weight: f32, wanted: &[f32], better: &mut [f32]) {
        self.layout.fill(
            self.cores,
            better,
            #[inline(always)]
            |band, out| {
                let wanted = band.of(wanted, 0);
                let inverse_diagonal = band.of(&self.inverse_diagonal, 0);
                for i in 0..out.len() {
                    out[i] = weight * inverse_diagonal[i] * wanted[i];
                }
            },
        );
    }

    fn coarser(&self) -> Self {
        let layout = Layout::new(self.layout.columns.div_ceil(2), self.layout.rows.div_ceil(2));
        let mut conductances = [layout.zeros(), layout.zeros()];
        let mut leaks = layout.zeros();
        self.restrict(&self.conductances[0], layout, &mut conductances[0], |low, high| {
            (low[0] + high[0]) * COARSENING
        });
        self.restrict(&self.conductances[1], layout, &mut conductances[1], |low, _| {
            (low[0] + low[1]) * COARSENING
        });
        self.restrict(&self.leaks, layout, &mut leaks, |low, high| sum(low, high) * COARSENING);
        Self::new(layout, self.cores, conductances, leaks)
    }

    /// Restriction: gives each coarser node what `combine` makes of the values of its lower two and
    /// its upper two finer nodes.
    #[inline(always)]
    fn restrict(
        &self,
        fine: &[f32],
        layout: Layout,
        coarse: &mut [f32],
        combine: impl Fn([f32; 2], [f32; 2]) -> f32,
    ) {
        self.cores.widen(
            #[inline(always)]
            || {
                for y in 0..layout.rows {
                    let pairs =
                        |row| fine[self.layout.index(0, row)..][..2 * layout.columns].as_chunks().0;
                    let out = &mut coarse[layout.index(0, y)..][..layout.columns];
                    for ((out, &low), &high) in
                        out.iter_mut().zip(pairs(2 * y)).zip(pairs(2 * y + 1))
                    {
                        *out = combine(low, high);
                    }
                }
            },
        );
    }

    /// Prolongation: adds each coarser node's pressure to those of its four finer nodes that hold
    /// fluid.
    fn prolong(&self, layout: Layout, coarse: &[f32], fine: &mut [f32]) {
        self.cores.widen(
            #[inline(always)]
            || {
                for y in 0..self.layout.rows {
                    let row = self.layout.index(0, y)..self.layout.index(2 * layout.columns, y);
                    let pairs = fine[row.clone()].as_chunks_mut::<2>().0;
                    let inverse_diagonal = self.inverse_diagonal[row].as_chunks::<2>().0;
                    let corrections = &coarse[layout.index(0, y / 2)..][..layout.columns];
                    for ((pair, inverse_diagonal), &correction) in
                        pairs.iter_mut().zip(inverse_diagonal).zip(corrections)
                    {
                        pair[0] += if inverse_diagonal[0] > 0.0 { correction } else { 0.0 };
                        pair[1] += if inverse_diagonal[1] > 0.0 { correction } else { 0.0 };
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn sum(low: [f32; 2], high: [f32; 2]) -> f32 {
    (low[0] + low[1]) + (high[0] + high[1])
}

/// One grid, and all the coarser ones.
pub(super) struct Multigrid {
    equations: Equations,
    pressure: Vec<f32>,
    scratch: Vec<f32>,
    /// The next coarser grid, with the right-hand side of its equations.
    coarser: Option<(Box<Self>, Vec<f32>)>,
}

impl Multigrid {
    pub(super) fn new(equations: Equations) -> Self {
        let layout = equations.layout;
        let coarser = (layout.columns.max(layout.rows) > COARSEST).then(|| {
            let coarser = equations.coarser();
            let wanted = coarser.layout.zeros();
            (Box::new(Self::new(coarser)), wanted)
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
        if let Some((coarser, wanted_there)) = coarser {
            let layout = coarser.equations.layout;
            equations.residual(pressure, wanted, scratch);
            equations.restrict(scratch, layout, wanted_there, sum);
            equations.prolong(layout, coarser.v_cycle(wanted_there), pressure);
        }
        equations.sweep(JACOBI_WEIGHTS[1], pressure, wanted, scratch);
        equations.sweep(JACOBI_WEIGHTS[0], scratch, wanted, pressure);
        pressure
    }
}
