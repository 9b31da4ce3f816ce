//! Makes the next coarser grid of the multigrid, and carries values between the two.
//!
//! Four nodes make one coarser node, whose conductances come from the sums of theirs. Nodes that a
//! wall parts must not be merged, or the coarse grid would let pressure through the wall. So in such
//! a block each connected group gets a coarser node of its own (Dick, Rogowsky and Westermann 2016).

use std::ops::Range;

use super::Layout;
use super::equations::{Equations, Irregular, Link};
use crate::algorithms::{join_sets, root_of};

/// A face of the coarser grid replaces two faces, but its nodes are twice as far apart. Its
/// conductance is therefore this share of their sum.
const COARSENING: f32 = 0.5;

/// A finer node and its coarser one, where that is not simply the node of its block.
pub(super) type Exception = [usize; 2];

impl Equations {
    /// It changes these equations while it works, and leaves them as they were.
    pub(super) fn coarser(&mut self) -> (Self, Vec<Exception>) {
        let mut layout = Layout::new(self.layout.columns.div_ceil(2), self.layout.rows.div_ceil(2));
        let (exceptions, homes) = self.exceptions(layout);
        layout.spares = homes.len();

        // The exceptions leave the regular arrays, and their faces become links. A spare node is
        // in no block of the arrays, and has no faces.
        let mut cut_faces = Vec::new();
        let mut exceptions_leaks = Vec::with_capacity(exceptions.len());
        for &[node, _] in &exceptions {
            exceptions_leaks.push(std::mem::take(&mut self.leaks[node]));
            if self.layout.is_spare(node) {
                continue;
            }
            for (axis, face) in self.layout.faces_of(node) {
                let conductance = std::mem::take(&mut self.conductances[axis][face]);
                if conductance > 0.0 {
                    let ends = [face - self.layout.step(axis) as usize, face];
                    cut_faces.push((axis, Link { ends, conductance }));
                }
            }
        }

        let mut conductances = [layout.zeros(), layout.zeros()];
        let mut leaks = layout.zeros();
        self.restrict(&self.conductances[0], layout, &mut conductances[0], |low, high| {
            (low[0] + high[0]) * COARSENING
        });
        self.restrict(&self.conductances[1], layout, &mut conductances[1], |low, _| {
            (low[0] + low[1]) * COARSENING
        });
        self.restrict(&self.leaks, layout, &mut leaks, |low, high| sum(low, high) * COARSENING);
        for (&[node, coarse], leak) in exceptions.iter().zip(exceptions_leaks) {
            // A pocket's leak is its compliance, which is the same on every grid.
            let share = if self.home_of(node).is_some() { COARSENING } else { 1.0 };
            leaks[coarse] += leak * share;
            self.leaks[node] = leak;
        }
        for &(axis, Link { ends: [_, face], conductance }) in &cut_faces {
            self.conductances[axis][face] = conductance;
        }
        let links = self.irregular.links.iter().chain(cut_faces.iter().map(|(_, link)| link));
        let links = self.coarser_links(links, &exceptions, layout);
        (Self::new(layout, self.cores, conductances, leaks, Irregular { links, homes }), exceptions)
    }

    /// Sorted by the finer node, and with the homes of the spare nodes that they need.
    fn exceptions(&self, coarse: Layout) -> (Vec<Exception>, Vec<Option<usize>>) {
        let spares = (0..self.layout.spares).map(|nth| self.layout.spare(nth));
        let spares: Vec<_> = spares.filter(|&node| self.is_active(node)).collect();
        let mut blocks = self.parted_blocks(coarse);
        blocks.extend(spares.iter().filter_map(|&node| self.block_of(node, coarse)));
        if blocks.is_empty() && spares.is_empty() {
            return (Vec::new(), Vec::new());
        }
        // Both halves of the list are nearly in order, so a stable sort has little more to do than merge.
        blocks.sort();
        blocks.dedup();

        let mut groups: Vec<u32> = (0..self.layout.len() as u32).collect();
        // Whether a block is listed, and no group has taken its own node yet.
        let mut is_free = vec![false; coarse.len()];
        // Each node of the listed blocks and each spare, in order and with its block.
        let mut members = Vec::with_capacity(4 * blocks.len() + spares.len());
        let blocks: Vec<_> = blocks.into_iter().map(|it| (it, coarse.place_of(it))).collect();
        for row in blocks.chunk_by(|(_, [_, a]), (_, [_, b])| a == b) {
            for above in [0, 1] {
                for &(block, [x, y]) in row {
                    let left = self.layout.index(2 * x, 2 * y + above);
                    for node in [left, left + 1].into_iter().filter(|&it| self.is_active(it)) {
                        members.push((node, Some(block)));
                    }
                }
            }
            for &(block, [x, y]) in row {
                is_free[block] = true;
                for ends in self.inner_faces(self.layout.index(2 * x, 2 * y)) {
                    join_sets(&mut groups, ends.map(|node| node as u32));
                }
            }
        }
        members.extend(spares.into_iter().map(|node| (node, self.block_of(node, coarse))));
        for &Link { ends: [a, b], .. } in &self.irregular.links {
            let block = self.block_of(a, coarse).filter(|&block| is_free[block]);
            if block.is_some() && block == self.block_of(b, coarse) {
                join_sets(&mut groups, [a as u32, b as u32]);
            }
        }

        // A group's root is its lowest member, so it is met first. The first group of a block keeps
        // the block's own node.
        let mut target_of = vec![0_u32; self.layout.len()];
        let mut exceptions = Vec::with_capacity(members.len());
        let mut homes = Vec::new();
        for (node, block) in members {
            let root = root_of(&mut groups, node as u32) as usize;
            let target = match block {
                _ if root != node => target_of[root] as usize,
                Some(block) if std::mem::take(&mut is_free[block]) => block,
                _ => {
                    homes.push(block);
                    coarse.spare(homes.len() - 1)
                }
            };
            target_of[node] = target as u32;
            if self.layout.is_spare(node) || coarse.is_spare(target) {
                exceptions.push([node, target]);
            }
        }
        (exceptions, homes)
    }

    /// The coarser nodes whose finer nodes are not all joined within their block.
    fn parted_blocks(&self, coarse: Layout) -> Vec<usize> {
        let workers = self.cores.workers().only_if(self.layout.is_large());
        let rows_each = coarse.rows.div_ceil(workers.threads());
        let firsts = (0..coarse.rows).step_by(rows_each);
        workers
            .flat_map(firsts, |y| self.parted_blocks_in(y..coarse.rows.min(y + rows_each), coarse))
    }

    fn parted_blocks_in(&self, rows: Range<usize>, coarse: Layout) -> Vec<usize> {
        let mut blocks = Vec::new();
        let [across, up] = &self.conductances;
        let mut is_parted = vec![false; coarse.columns];
        let count = |[a, b, c, d]: [f32; 4]| {
            u8::from(a > 0.0) + u8::from(b > 0.0) + u8::from(c > 0.0) + u8::from(d > 0.0)
        };
        self.cores.widen(
            #[inline(always)]
            || {
                let is_parted = &mut is_parted[..coarse.columns];
                for y in rows {
                    let pairs =
                        |values, row| self.pairs_in_row(values, 2 * y + row, coarse.columns);
                    let (low, high) =
                        (pairs(&self.inverse_diagonal, 0), pairs(&self.inverse_diagonal, 1));
                    let (low_faces, high_faces, between) =
                        (pairs(across, 0), pairs(across, 1), pairs(up, 1));
                    for x in 0..coarse.columns {
                        let joins = count([
                            low_faces[x][1],
                            high_faces[x][1],
                            between[x][0],
                            between[x][1],
                        ]);
                        is_parted[x] =
                            joins + 1 < count([low[x][0], low[x][1], high[x][0], high[x][1]]);
                    }
                    if is_parted.iter().fold(false, |any, is| any | is) {
                        blocks.extend(
                            (0..coarse.columns)
                                .filter(|&x| is_parted[x])
                                .map(|x| coarse.index(x, y)),
                        );
                    }
                }
            },
        );
        blocks
    }

    /// The values of a row of nodes, in as many pairs as the coarser grid has columns.
    #[inline(always)]
    fn pairs_in_row<'a>(&self, values: &'a [f32], y: usize, pairs: usize) -> &'a [[f32; 2]] {
        &values[self.layout.index(0, y)..].as_chunks().0[..pairs]
    }

    /// The pairs of a block's nodes that an open face joins.
    fn inner_faces(&self, first: usize) -> impl Iterator<Item = [usize; 2]> {
        let above = first + self.layout.stride;
        let [a, b, c, d] = [first, first + 1, above, above + 1];
        let faces = [(0, [a, b]), (0, [c, d]), (1, [a, c]), (1, [b, d])].into_iter();
        faces.filter(|&(axis, [_, face])| self.conductances[axis][face] > 0.0).map(|(_, ends)| ends)
    }

    fn is_active(&self, node: usize) -> bool {
        self.inverse_diagonal[node] > 0.0
    }

    fn home_of(&self, node: usize) -> Option<usize> {
        self.layout.spare_number(node).map_or(Some(node), |nth| self.irregular.homes[nth])
    }

    /// The coarser node of the block in which a node lies.
    fn block_of(&self, node: usize, coarse: Layout) -> Option<usize> {
        let [x, y] = self.layout.place_of(self.home_of(node)?);
        Some(coarse.index(x / 2, y / 2))
    }

    /// Moves links to the coarser grid, and merges those that then join the same two nodes.
    fn coarser_links<'a>(
        &self,
        links: impl Iterator<Item = &'a Link>,
        exceptions: &[Exception],
        coarse: Layout,
    ) -> Vec<Link> {
        let coarser = |node: usize| match exceptions.binary_search_by_key(&node, |it| it[0]) {
            Ok(nth) => Some(exceptions[nth][1]),
            Err(_) => self.block_of(node, coarse),
        };
        let moved = |&Link { ends: [a, b], conductance }| {
            let (a, b) = (coarser(a)?, coarser(b)?);
            (a != b).then_some(Link {
                ends: [a.min(b), a.max(b)],
                conductance: conductance * COARSENING,
            })
        };
        let mut links: Vec<_> = links.filter_map(moved).collect();
        links.sort_by_key(|&Link { ends: [a, b], .. }| (a as u64) << 32 | b as u64);
        links.dedup_by(|later, earlier| {
            let is_same = later.ends == earlier.ends;
            earlier.conductance += if is_same { later.conductance } else { 0.0 };
            is_same
        });
        links
    }

    /// Restriction: gives each coarser node what `combine` makes of the values of its lower two and
    /// its upper two finer nodes.
    #[inline(always)]
    pub(super) fn restrict(
        &self,
        fine: &[f32],
        layout: Layout,
        coarse: &mut [f32],
        combine: impl Fn([f32; 2], [f32; 2]) -> f32 + Sync,
    ) {
        layout.fill_rows(
            self.cores.threads_only_if(self.layout.is_large()),
            coarse,
            #[inline(always)]
            |y, row| {
                let pairs = |y| self.pairs_in_row(fine, y, layout.columns);
                for ((out, &low), &high) in row.iter_mut().zip(pairs(2 * y)).zip(pairs(2 * y + 1)) {
                    *out = combine(low, high);
                }
            },
        );
    }

    /// Prolongation: adds each coarser node's pressure to those of its four finer nodes that hold
    /// fluid.
    pub(super) fn prolong(&self, layout: Layout, coarse: &[f32], fine: &mut [f32]) {
        self.layout.fill_rows(
            self.cores.threads_only_if(self.layout.is_large()),
            fine,
            #[inline(always)]
            |y, row| {
                let pairs = row.as_chunks_mut::<2>().0;
                let inverse_diagonal =
                    self.inverse_diagonal[self.layout.index(0, y)..].as_chunks::<2>().0;
                let corrections = &coarse[layout.index(0, y / 2)..][..layout.columns];
                for ((pair, inverse_diagonal), &correction) in
                    pairs.iter_mut().zip(inverse_diagonal).zip(corrections)
                {
                    pair[0] += if inverse_diagonal[0] > 0.0 { correction } else { 0.0 };
                    pair[1] += if inverse_diagonal[1] > 0.0 { correction } else { 0.0 };
                }
            },
        );
    }
}

#[inline(always)]
pub(super) fn sum(low: [f32; 2], high: [f32; 2]) -> f32 {
    (low[0] + low[1]) + (high[0] + high[1])
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::algorithms::{Cores, SimdLevel, Workers};

    #[test]
    fn making_a_coarser_grid_of_a_maze_leaves_the_finer_one_as_it_was() {
        let mut rng = crate::testing::rng(4);
        let layout = Layout::new(16, 12);
        let [mut across, mut up, mut leaks] = [(); 3].map(|()| layout.zeros());
        for node in (1..16).flat_map(|x| (1..12).map(move |y| layout.index(x, y))) {
            [across[node], up[node]] = [(); 2].map(|()| f32::from(rng.random_bool(0.5)));
            leaks[node] = rng.random();
        }
        let before = ([across, up], leaks);
        let (conductances, leaks) = before.clone();
        let cores = Cores::new(Workers::ALONE, SimdLevel::OFF);
        let mut equations =
            Equations::new(layout, cores, conductances, leaks, Irregular::default());
        let (_, exceptions) = equations.coarser();
        assert!(exceptions.len() > 10, "{exceptions:?}");
        assert_eq!((equations.conductances, equations.leaks), before);
    }
}
