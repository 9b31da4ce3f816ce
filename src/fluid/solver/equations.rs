//! The linear system for the pressure: flat arrays for the regular grid, and a list for the rest.

use super::Layout;
use super::layout::Band;
use crate::algorithms::Cores;

/// A conductance between two nodes that need not be neighbours in the arrays.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub ends: [usize; 2],
    pub conductance: f32,
}

/// What the regular grid leaves out.
#[derive(Default)]
pub(super) struct Irregular {
    pub links: Vec<Link>,
    /// For each spare node, the node of the grid in which it lies. A pocket of gas has none.
    pub homes: Vec<Option<usize>>,
}

/// The linear system for the pressure p, a weighted Laplacian. The flow out of node i is
/// `leak · pᵢ + Σ conductance · (pᵢ − pⱼ)`, summed over the nodes j that it is joined to.
pub(super) struct Equations {
    pub layout: Layout,
    pub cores: Cores,
    /// The flow through each face between two fluid nodes, for a unit of difference in pressure.
    pub conductances: [Vec<f32>; 2],
    /// The flow from each node into the open air, for a unit of pressure.
    pub leaks: Vec<f32>,
    pub irregular: Irregular,
    /// One over the diagonal of the matrix: the pressure that makes one unit flow out of a node
    /// whose neighbours have none. It is 0 for a node without fluid.
    pub inverse_diagonal: Vec<f32>,
}

impl Equations {
    pub(super) fn new(
        layout: Layout,
        cores: Cores,
        conductances: [Vec<f32>; 2],
        leaks: Vec<f32>,
        irregular: Irregular,
    ) -> Self {
        let mut grounding = leaks.clone();
        for link in &irregular.links {
            link.ends.into_iter().for_each(|end| grounding[end] += link.conductance);
        }
        let mut inverse_diagonal = layout.zeros();
        layout.fill(
            cores,
            &mut inverse_diagonal,
            #[inline(always)]
            |band, inverse_diagonal| {
                let [left, right] = band.around(&conductances[0], [0, 1]);
                let [below, above] = band.around(&conductances[1], [0, layout.step(1)]);
                let leaks = band.of(&grounding, 0);
                for i in 0..inverse_diagonal.len() {
                    let total = leaks[i] + (left[i] + right[i]) + (below[i] + above[i]);
                    inverse_diagonal[i] = if total > 0.0 { 1.0 / total } else { 0.0 };
                }
            },
        );
        Self { layout, cores, conductances, leaks, irregular, inverse_diagonal }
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
        self.for_each_linked_outflow(pressure, |node, flow| outflow[node] += flow);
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
        self.for_each_linked_outflow(pressure, |node, flow| residual[node] -= flow);
    }

    /// One weighted Jacobi sweep: fills `better` with each node's pressure, corrected for that
    /// node's own residual.
    pub(super) fn sweep(&self, weight: f32, pressure: &[f32], wanted: &[f32], better: &mut [f32]) {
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
        self.for_each_linked_outflow(pressure, |node, flow| {
            better[node] -= weight * self.inverse_diagonal[node] * flow;
        });
    }

    /// Does what [`Self::sweep`] does, starting from a pressure of zero.
    pub(super) fn first_sweep(&self, weight: f32, wanted: &[f32], better: &mut [f32]) {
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

    /// Calls back with each end of each link, and the flow out of it through that link.
    fn for_each_linked_outflow(&self, pressure: &[f32], mut add: impl FnMut(usize, f32)) {
        for &Link { ends: [a, b], conductance } in &self.irregular.links {
            let flow = conductance * (pressure[a] - pressure[b]);
            add(a, flow);
            add(b, -flow);
        }
    }
}
