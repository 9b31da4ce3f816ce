//! Makes the next coarser grid of the multigrid, and carries values between the two.
//!
//! Four nodes make one coarser node, whose conductances come from the sums of theirs. Nodes that a
//! wall parts must not be merged, or the coarse grid would let pressure through the wall. So in such
//! a block each connected group gets a coarser node of its own (Dick, Rogowsky and Westermann 2016).

use std::borrow::Cow;

use super::Layout;
use super::equations::{Equations, Irregular, Link};
use crate::algorithms::{join_sets, root_of};

/// A face of the coarser grid replaces two faces, but its nodes are twice as far apart. Its
/// conductance is therefore this share of their sum.
const COARSENING: f32 = 0.5;

/// A finer node and its coarser one, where that is not simply the node of its block.
pub(super) type Exception = [usize; 2];

impl Equations {
    pub(super) fn coarser(&self) -> (Self, Vec<Exception>) {
        let mut layout = Layout::new(self.layout.columns.div_ceil(2), self.layout.rows.div_ceil(2));
        let (exceptions, homes) = self.exceptions(layout);
        layout.spares = homes.len();

        // The exceptions leave the regular arrays, and their faces become links.
        let mut fine_conductances = self.conductances.each_ref().map(Cow::from);
        let mut fine_leaks = Cow::from(&self.leaks);
        let mut links = self.irregular.links.clone();
        for &[node, _] in &exceptions {
            fine_leaks.to_mut()[node] = 0.0;
            for (axis, conductances) in fine_conductances.iter_mut().enumerate() {
                let step = self.layout.step(axis) as usize;
                for face in [node, node + step] {
                    let conductance = std::mem::take(&mut conductances.to_mut()[face]);
                    links.extend(
                        (conductance > 0.0)
                            .then(|| Link { ends: [face - step, face], conductance }),
                    );
                }
            }
        }

        let mut conductances = [layout.zeros(), layout.zeros()];
        let mut leaks = layout.zeros();
        self.restrict(&fine_conductances[0], layout, &mut conductances[0], |low, high| {
            (low[0] + high[0]) * COARSENING
        });
        self.restrict(&fine_conductances[1], layout, &mut conductances[1], |low, _| {
            (low[0] + low[1]) * COARSENING
        });
        self.restrict(&fine_leaks, layout, &mut leaks, |low, high| sum(low, high) * COARSENING);
        for &[node, coarse] in &exceptions {
            // A pocket's leak is its compliance, which is the same on every grid.
            let share = if self.home_of(node).is_some() { COARSENING } else { 1.0 };
            leaks[coarse] += self.leaks[node] * share;
        }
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
        blocks.sort_unstable();
        blocks.dedup();

        let mut groups: Vec<u32> = (0..self.layout.len() as u32).collect();
        let mut members = spares;
        for &block in &blocks {
            let [x, y] = coarse.place_of(block);
            let first = self.layout.index(2 * x, 2 * y);
            members.extend(self.nodes_of_block(first).into_iter().filter(|&it| self.is_active(it)));
            for ends in self.inner_faces(first) {
                join_sets(&mut groups, ends.map(|node| node as u32));
            }
        }
        for &Link { ends: [a, b], .. } in &self.irregular.links {
            let block = self.block_of(a, coarse).filter(|it| blocks.binary_search(it).is_ok());
            if block.is_some() && block == self.block_of(b, coarse) {
                join_sets(&mut groups, [a as u32, b as u32]);
            }
        }

        // A group's root is its lowest member, so it is met first. The first group of a block keeps
        // the block's own node.
        members.sort_unstable();
        let mut is_taken = vec![false; blocks.len()];
        let mut targets = Vec::with_capacity(members.len());
        let mut homes = Vec::new();
        for &node in &members {
            let root = root_of(&mut groups, node as u32) as usize;
            let block = self.block_of(node, coarse);
            let nth = block.and_then(|block| blocks.binary_search(&block).ok());
            targets.push(match nth {
                _ if root != node => targets[members.partition_point(|&it| it < root)],
                Some(nth) if !std::mem::replace(&mut is_taken[nth], true) => blocks[nth],
                _ => {
                    homes.push(block);
                    coarse.spare(homes.len() - 1)
                }
            });
        }
        let is_exception = |&[node, target]: &Exception| {
            self.layout.spare_number(node).is_some() || coarse.spare_number(target).is_some()
        };
        let pairs = members.into_iter().zip(targets).map(Exception::from);
        (pairs.filter(is_exception).collect(), homes)
    }

    /// The coarser nodes whose finer nodes are not all joined within their block.
    fn parted_blocks(&self, coarse: Layout) -> Vec<usize> {
        let mut blocks = Vec::new();
        let [across, up] = &self.conductances;
        let mut is_parted = vec![false; coarse.columns];
        for y in 0..coarse.rows {
            let pairs = |values, row| self.pairs_in_row(values, 2 * y + row, coarse.columns);
            let (low, high) = (pairs(&self.inverse_diagonal, 0), pairs(&self.inverse_diagonal, 1));
            let (low_faces, high_faces, between) =
                (pairs(across, 0), pairs(across, 1), pairs(up, 1));
            let count = |[a, b, c, d]: [f32; 4]| {
                u8::from(a > 0.0) + u8::from(b > 0.0) + u8::from(c > 0.0) + u8::from(d > 0.0)
            };
            self.cores.widen(
                #[inline(always)]
                || {
                    let is_parted = &mut is_parted[..coarse.columns];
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
                },
            );
            if is_parted.iter().fold(false, |any, is| any | is) {
                blocks.extend(
                    (0..coarse.columns).filter(|&x| is_parted[x]).map(|x| coarse.index(x, y)),
                );
            }
        }
        blocks
    }

    /// The values of a row of nodes, in as many pairs as the coarser grid has columns.
    #[inline(always)]
    fn pairs_in_row<'a>(&self, values: &'a [f32], y: usize, pairs: usize) -> &'a [[f32; 2]] {
        &values[self.layout.index(0, y)..].as_chunks().0[..pairs]
    }

    fn nodes_of_block(&self, first: usize) -> [usize; 4] {
        [first, first + 1, first + self.layout.stride, first + self.layout.stride + 1]
    }

    /// The pairs of a block's nodes that an open face joins.
    fn inner_faces(&self, first: usize) -> impl Iterator<Item = [usize; 2]> {
        let [a, b, c, d] = self.nodes_of_block(first);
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
    fn coarser_links(
        &self,
        links: Vec<Link>,
        exceptions: &[Exception],
        coarse: Layout,
    ) -> Vec<Link> {
        let coarser = |node: usize| match exceptions.binary_search_by_key(&node, |it| it[0]) {
            Ok(nth) => Some(exceptions[nth][1]),
            Err(_) => self.block_of(node, coarse),
        };
        let moved = |Link { ends: [a, b], conductance }| {
            let (a, b) = (coarser(a)?, coarser(b)?);
            (a != b).then_some(Link {
                ends: [a.min(b), a.max(b)],
                conductance: conductance * COARSENING,
            })
        };
        let mut links: Vec<_> = links.into_iter().filter_map(moved).collect();
        links.sort_by_key(|link| link.ends);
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
