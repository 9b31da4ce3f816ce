//! Estimates the pressure in one pass over ever coarser grids, as the solver's preconditioner.
//!
//! Four nodes make one coarser node, whose links are the sums of theirs, so walls of any shape need
//! no special care. The cost of a solve then grows with the number of nodes and no faster.

use super::Layout;
use super::layout::Band;
use crate::algorithms::Cores;

/// The weights of the two Jacobi sweeps before and after each coarser grid. Together they damp
/// the errors that are too fine for it best (Chebyshev's polynomial for 0.5 to 2).
const SWEEPS: [f32; 2] = [0.562, 1.39];
/// A coarser link is twice as long, so it passes this share of what the two that it replaces do.
const COARSENING: f32 = 0.5;
/// A grid with no more columns and rows than this is the last.
const COARSEST: usize = 2;

/// How the flow out of each node depends on the pressures.
pub(super) struct Equations {
    layout: Layout,
    cores: Cores,
    /// The flow through each face between two fluid nodes, for a unit of difference in pressure.
    links: [Vec<f32>; 2],
    /// The flow from each node into the open air, for a unit of pressure.
    leaks: Vec<f32>,
    /// The pressure that makes one unit flow out of a node whose neighbours have none, or 0.
    stiffness: Vec<f32>,
}

impl Equations {
    pub(super) fn new(layout: Layout, cores: Cores, links: [Vec<f32>; 2], leaks: Vec<f32>) -> Self {
        let mut stiffness = layout.zeros();
        layout.fill(
            cores,
            &mut stiffness,
            #[inline(always)]
            |band, stiffness| {
                let [left, right] = band.around(&links[0], [0, 1]);
                let [below, above] = band.around(&links[1], [0, layout.step(1)]);
                let leaks = band.of(&leaks, 0);
                for i in 0..stiffness.len() {
                    let total = leaks[i] + (left[i] + right[i]) + (below[i] + above[i]);
                    stiffness[i] = if total > 0.0 { 1.0 / total } else { 0.0 };
                }
            },
        );
        Self { layout, cores, links, leaks, stiffness }
    }

    /// Gives the flow out of the nth node of a band. Taking differences first keeps it exact in
    /// deep water, where the pressures themselves are large.
    #[inline(always)]
    fn outflow_in<'a>(&'a self, band: Band, pressure: &'a [f32]) -> impl Fn(usize) -> f32 + 'a {
        let row = self.layout.step(1);
        let [own, left, right, below, above] = band.around(pressure, [0, -1, 1, -row, row]);
        let [to_left, to_right] = band.around(&self.links[0], [0, 1]);
        let [to_below, to_above] = band.around(&self.links[1], [0, row]);
        let leaks = band.of(&self.leaks, 0);
        #[inline(always)]
        move |i| {
            let across = to_left[i] * (own[i] - left[i]) + to_right[i] * (own[i] - right[i]);
            let upright = to_below[i] * (own[i] - below[i]) + to_above[i] * (own[i] - above[i]);
            leaks[i] * own[i] + (across + upright)
        }
    }

    /// The flow out of each node that a pressure causes.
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

    /// How much of a wanted outflow a pressure fails to cause.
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

    /// One weighted Jacobi sweep: each node corrects its own pressure.
    fn sweep(&self, weight: f32, pressure: &[f32], wanted: &[f32], better: &mut [f32]) {
        self.layout.fill(
            self.cores,
            better,
            #[inline(always)]
            |band, out| {
                let outflow = self.outflow_in(band, pressure);
                let own = band.of(pressure, 0);
                let wanted = band.of(wanted, 0);
                let stiffness = band.of(&self.stiffness, 0);
                for i in 0..out.len() {
                    out[i] = own[i] + weight * stiffness[i] * (wanted[i] - outflow(i));
                }
            },
        );
    }

    /// The same from a pressure of zero.
    fn first_sweep(&self, weight: f32, wanted: &[f32], better: &mut [f32]) {
        self.layout.fill(
            self.cores,
            better,
            #[inline(always)]
            |band, out| {
                let wanted = band.of(wanted, 0);
                let stiffness = band.of(&self.stiffness, 0);
                for i in 0..out.len() {
                    out[i] = weight * stiffness[i] * wanted[i];
                }
            },
        );
    }

    fn coarser(&self) -> Self {
        let layout = Layout::new(self.layout.columns.div_ceil(2), self.layout.rows.div_ceil(2));
        let mut links = [layout.zeros(), layout.zeros()];
        let mut leaks = layout.zeros();
        self.gather(&self.links[0], layout, &mut links[0], |low, high| {
            (low[0] + high[0]) * COARSENING
        });
        self.gather(&self.links[1], layout, &mut links[1], |low, _| (low[0] + low[1]) * COARSENING);
        self.gather(&self.leaks, layout, &mut leaks, |low, high| sum(low, high) * COARSENING);
        Self::new(layout, self.cores, links, leaks)
    }

    /// Gives each coarser node what `combine` makes of its lower two and its upper two nodes.
    #[inline(always)]
    fn gather(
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

    /// Adds each coarser node's pressure to those of its four nodes that hold fluid.
    fn spread(&self, layout: Layout, coarse: &[f32], fine: &mut [f32]) {
        self.cores.widen(
            #[inline(always)]
            || {
                for y in 0..self.layout.rows {
                    let row = self.layout.index(0, y)..self.layout.index(2 * layout.columns, y);
                    let pairs = fine[row.clone()].as_chunks_mut::<2>().0;
                    let stiffness = self.stiffness[row].as_chunks::<2>().0;
                    let corrections = &coarse[layout.index(0, y / 2)..][..layout.columns];
                    for ((pair, stiffness), &correction) in
                        pairs.iter_mut().zip(stiffness).zip(corrections)
                    {
                        pair[0] += if stiffness[0] > 0.0 { correction } else { 0.0 };
                        pair[1] += if stiffness[1] > 0.0 { correction } else { 0.0 };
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
    /// The next grid, with the outflow that is wanted of it.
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

    /// One V-cycle: roughly the pressure that causes a wanted outflow.
    pub(super) fn estimate(&mut self, wanted: &[f32]) -> &[f32] {
        let Self { equations, pressure, scratch, coarser } = self;
        equations.first_sweep(SWEEPS[0], wanted, scratch);
        equations.sweep(SWEEPS[1], scratch, wanted, pressure);
        if let Some((coarser, wanted_there)) = coarser {
            let layout = coarser.equations.layout;
            equations.residual(pressure, wanted, scratch);
            equations.gather(scratch, layout, wanted_there, sum);
            equations.spread(layout, coarser.estimate(wanted_there), pressure);
        }
        equations.sweep(SWEEPS[1], pressure, wanted, scratch);
        equations.sweep(SWEEPS[0], scratch, wanted, pressure);
        pressure
    }
}
