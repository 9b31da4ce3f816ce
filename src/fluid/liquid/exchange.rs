//! Moves liquid into its new shape by swapping cells, so that every count stays exact.
//!
//! The cells that a connected piece of liquid has left swap with the cells that it has entered. If
//! those are not equally many, the new shape is first corrected: hollows in its outline are filled,
//! or bumps taken off. The surface against the air moves first, and then each boundary between a
//! lighter liquid and the heavier ones.

use bevy::prelude::*;

use super::contents::Contents;
use super::ports::Port;
use super::smoothing;
use super::surface::{Outline, capillary_at};
use crate::algorithms::{Bitmap, Pieces, Workers};
use crate::fluid::rules::Conditions;
use crate::fluid::solver::Nodes;
use crate::sand::{Cell, GridWriter, MaterialId, Transfer};
use crate::tick::Purpose;

/// The weight of chance in choosing which hollow to fill or bump to remove. A weight of 2 counts as
/// much as one wet neighbour in the place of a dry one.
const RANDOMNESS: f32 = 2.0;
/// The extra weight that a fast jet gets in that choice, since it makes most of the errors.
/// Otherwise it would make up its losses from the calm tank that feeds it.
const FAST_BONUS: f32 = 5.0;
/// The speed that earns the whole of [`FAST_BONUS`], in cells a tick at a gravity of 1.
const FAST: f32 = 4.0;
/// A penalty that is greater than any merit.
const LAST_RESORT: f32 = 32.0;
/// Liquid counts as a jet if it is thinner than this many cells.
const THICKEST_JET: i32 = 10;
/// When the surface falls under floating grains, the liquid to remove is sought up to this many
/// cells below them.
const RAFT_DEPTH: i32 = 4;
/// How many cells upwards displaced gas looks for an empty cell.
const GAS_STEP: i32 = 16;
/// How many cells of an outline one thread judges at a time.
const CELLS_PER_JOB: usize = 512;

/// The liquid after it has moved.
pub(super) struct Moved {
    pub carried: Bitmap,
    pub newly_wet: Vec<IVec2>,
    /// The places that hold another cell of liquid than before.
    pub swapped: Vec<IVec2>,
    /// Every place that liquid has been in or has passed through.
    pub reached: Bitmap,
    /// The moves, for the grid's gates. The list is complete only if it has any.
    pub transfers: Vec<Transfer>,
}

/// Which cells are to swap with the air. It is made without a look at the grid.
pub(super) struct Plan {
    passable: Bitmap,
    reached: Bitmap,
    pieces: Pieces,
    inflows: Vec<Inflow>,
    pairs: Pairs,
    transfers: Vec<Transfer>,
}

impl Plan {
    /// Moves the liquid's outline by the flow, and pairs the cells that it leaves with those that it
    /// enters.
    #[inline(always)]
    pub(super) fn new(
        origin: IVec2,
        contents: &Contents,
        nodes: &Nodes,
        ports: &[Port],
        conditions: &Conditions,
    ) -> Self {
        let passable = (&contents.kinds.air | &contents.kinds.runny) | &contents.carried;
        let outline = Outline { origin, passable: &passable, nodes, conditions };
        let liquid = &contents.carried & &contents.kinds.runny;
        let (mut shape, swept) = outline.moved(&contents.carried);
        lower_rafts(&mut shape, contents);
        let shape = smoothing::smoothed(&shape, &contents.kinds);
        let reached = &swept | &shape;
        let pieces = Pieces::of(&reached);

        let exchange =
            Exchange { origin, pieces: &pieces, open: &contents.kinds.open, nodes, conditions };
        let mut transfers = Vec::new();
        let inflows = exchange.inflows(ports, &mut transfers);
        let pairs =
            exchange.pair_up(&liquid, &contents.kinds.air, shape, &contents.kinds.open, &inflows);
        Self { passable, reached, pieces, inflows, pairs, transfers }
    }
}

/// Moves the surface of the liquid as planned, and then each boundary between two liquids.
#[inline(always)]
pub(super) fn follow_flow(
    plan: Plan,
    origin: IVec2,
    grid: &mut GridWriter,
    contents: &Contents,
    nodes: &Nodes,
    conditions: &Conditions,
) -> Moved {
    let Plan { passable, reached, pieces, inflows, pairs, mut transfers } = plan;
    let Pairs { swaps, leaving, entering } = pairs;
    let outline = Outline { origin, passable: &passable, nodes, conditions };
    let exchange =
        Exchange { origin, pieces: &pieces, open: &contents.kinds.open, nodes, conditions };
    let mut layers = layers_of(contents, conditions);
    let mut carried = contents.carried.clone();
    swap_with_air(
        grid,
        origin,
        &swaps,
        &contents.kinds.open,
        &mut transfers,
        nodes.cores.workers(),
    );
    swaps.iter().for_each(|&[from, to]| carried.relocate(from, to));
    let newly_wet: Vec<_> = swaps.iter().map(|&[_, to]| to).collect();
    let mut swapped = newly_wet.clone();
    let passing = Passing { origin, pieces: &pieces, leaving, entering, conditions };
    for inflow in inflows {
        passing.apply(inflow, grid, &mut carried, &mut layers, &mut transfers);
    }

    // The swaps so far have ignored which liquid is which. Moving each boundary between liquids in
    // turn puts right what they have mixed.
    let old_layers = layers.clone();
    record(&swaps, &mut layers);
    for nth in 1..layers.len() {
        let union =
            |layers: &[Bitmap]| layers.iter().fold(passable.cleared(), |all, layer| &all | layer);
        let was_lighter = union(&old_layers[..nth]);
        let hanging =
            (&contents.carried - &contents.kinds.runny) - &was_lighter.grown(&contents.carried);
        let (shape, heavy_swept) = outline.moved(&(&union(&old_layers[nth..]) | &hanging));
        // Neither liquid may turn up far from where it was, such as in the other arm of a U-tube.
        let near = |swept: &Bitmap| swept.grown(&contents.kinds.open).grown(&contents.kinds.open);
        let heavy_reach = near(&heavy_swept);
        let light_reach = near(&outline.moved(&was_lighter).1);
        let shape = &shape | &(&heavy_reach - &light_reach);
        let boundary = &heavy_reach & &light_reach;
        let [heavy, light] = [union(&layers[nth..]), union(&layers[..nth])];
        let swaps = exchange.pair_up(&heavy, &light, shape, &boundary, &[]).swaps;
        for &[from, to] in &swaps {
            grid.swap_in_pool(origin + from, origin + to, &mut transfers);
        }
        record(&swaps, &mut layers);
        swapped.extend(swaps.into_iter().flatten());
    }
    Moved { carried, newly_wet, swapped, reached, transfers }
}

/// The carried cells of each liquid, lightest first, or nothing if there is only one liquid.
fn layers_of(contents: &Contents, conditions: &Conditions) -> Vec<Bitmap> {
    if contents.kinds.other_liquids.is_empty() {
        return Vec::new();
    }
    let first = contents
        .kinds
        .other_liquids
        .iter()
        .fold(contents.kinds.runny.clone(), |rest, (_, cells)| &rest - cells);
    let all = contents.kinds.other_liquids.iter().map(|(id, cells)| (*id, cells));
    let mut layers: Vec<_> = all
        .chain([(conditions.first_liquid, &first)])
        .map(|(id, cells)| (&conditions.materials[id], cells & &contents.carried))
        .filter(|(_, cells)| !cells.is_empty())
        .collect();
    layers.sort_by(|(a, _), (b, _)| a.density.total_cmp(&b.density).then(a.symbol.cmp(&b.symbol)));
    layers.into_iter().map(|(_, cells)| cells).collect()
}

/// Updates the bitmap of each layer after some cells have been swapped.
fn record(swaps: &[[IVec2; 2]], layers: &mut [Bitmap]) {
    for layer in layers {
        for &[a, b] in swaps {
            match (layer.contains(a), layer.contains(b)) {
                (true, false) => layer.relocate(a, b),
                (false, true) => layer.relocate(b, a),
                _ => {}
            }
        }
    }
}

/// Corrects a new shape where the surface falls under floating grains. Only liquid can be swapped
/// away, so the liquid beneath each grain is taken out of the shape in its stead.
fn lower_rafts(shape: &mut Bitmap, contents: &Contents) {
    for grain in ((&contents.carried - &contents.kinds.runny) - shape).cells() {
        let below = (1..=RAFT_DEPTH).map(|depth| grain - IVec2::Y * depth);
        let mut below = below.take_while(|&at| contents.carried.contains(at));
        if let Some(liquid) =
            below.find(|&at| contents.kinds.runny.contains(at) && shape.contains(at))
        {
            shape.remove(liquid);
        }
    }
}

/// Swaps liquid into the air. Gas that was there then steps up out of its way if it can, rather
/// than turning up where the liquid came from.
fn swap_with_air(
    grid: &mut GridWriter,
    origin: IVec2,
    swaps: &[[IVec2; 2]],
    open: &Bitmap,
    transfers: &mut Vec<Transfer>,
    workers: Workers,
) {
    let in_world: Vec<_> = swaps.iter().map(|pair| pair.map(|at| origin + at)).collect();
    let held = grid.swap_all_in_pools(&in_world, transfers, workers);
    for (&[from, to], _) in swaps.iter().zip(held).filter(|(_, [_, air])| !air.is_empty()) {
        let above = (1..=GAS_STEP).map(|height| to + IVec2::Y * height);
        let mut above = above.take_while(|&at| open.contains(at));
        if let Some(free) = above.find(|&at| grid.get(origin + at).is_empty()) {
            grid.swap_in_pool(origin + from, origin + free, transfers);
        }
    }
}

/// Whether a cell of an outline belongs to a jet or a sheet. The crest of a wave is its fastest part
/// too, but liquid that was added there would feed the wave, and a long one would grow for ever.
fn is_in_jet(shape: &Bitmap, at: IVec2) -> bool {
    let is_thin =
        |way: IVec2| [way, -way].iter().all(|&it| !shape.contains(at + it * THICKEST_JET));
    let stands_on_pool =
        || [-1, 1].iter().all(|&x| shape.contains(at + IVec2::new(x, -1) * THICKEST_JET));
    is_thin(IVec2::Y) || (is_thin(IVec2::X) && !stands_on_pool())
}

/// Chooses which cells swap places, so that liquid takes on a new shape.
struct Exchange<'a> {
    origin: IVec2,
    pieces: &'a Pieces,
    open: &'a Bitmap,
    nodes: &'a Nodes,
    conditions: &'a Conditions<'a>,
}

/// The whole cells that the ports add to one piece of liquid in this tick, or take from it.
#[derive(Clone, Copy)]
struct Inflow {
    piece: usize,
    /// The mouth of the first of those ports.
    mouth: IVec2,
    liquid: MaterialId,
    cells: i32,
}

/// The cells that are left over after the swaps, for the ports to make or remove.
struct Passing<'a> {
    origin: IVec2,
    pieces: &'a Pieces,
    leaving: Vec<(usize, IVec2)>,
    entering: Vec<(usize, IVec2)>,
    conditions: &'a Conditions<'a>,
}

impl Passing<'_> {
    fn apply(
        &self,
        inflow: Inflow,
        grid: &mut GridWriter,
        carried: &mut Bitmap,
        layers: &mut [Bitmap],
        transfers: &mut Vec<Transfer>,
    ) {
        let Self { origin, conditions, .. } = *self;
        let Inflow { piece, mouth, liquid, cells } = inflow;
        let through_port = |at: IVec2| {
            let cells = cells.signum() as f32;
            Transfer { from: origin + mouth, to: origin + at, material: liquid, cells }
        };
        let spare = if cells > 0 { &self.entering } else { &self.leaving };
        let is_unused = |at: &IVec2| grid.get(origin + at).is_empty() == (cells > 0);
        let places = spare.iter().filter(|it| it.0 == piece).map(|it| it.1).filter(is_unused);
        let places: Vec<_> = places.take(cells.unsigned_abs() as usize).collect();
        let mut tops = None;
        for at in places {
            if cells > 0 {
                grid.set(
                    origin + at,
                    conditions.materials.fresh(liquid, origin + at, conditions.dice),
                );
                carried.insert(at);
                transfers.push(through_port(at));
                continue;
            }
            // A drain must not take the oil that floats on the water that it swallows. The oil
            // sinks into the place of the highest water instead.
            if grid.get(origin + at).material != liquid {
                let tops = tops.get_or_insert_with(|| self.tops_of(inflow, grid, layers));
                let Some(top) = tops.pop() else { continue };
                grid.swap_in_pool(origin + at, origin + top, transfers);
                record(&[[at, top]], layers);
            }
            grid.set(origin + at, Cell::EMPTY);
            carried.remove(at);
            transfers.push(through_port(at));
            layers.iter_mut().for_each(|layer| layer.remove(at));
        }
    }

    /// The cells of an inflow's liquid and piece that have none of that liquid above them, with the
    /// highest last.
    fn tops_of(&self, inflow: Inflow, grid: &GridWriter, layers: &[Bitmap]) -> Vec<IVec2> {
        let tops = layers.iter().flat_map(|layer| layer.select(layer, |it| !it.above).cells());
        let is_own = |&at: &IVec2| {
            grid.get(self.origin + at).material == inflow.liquid
                && self.pieces.at_or_beside(at) == Some(inflow.piece)
        };
        tops.filter(is_own).collect()
    }
}

/// The cells that are to swap, and those that have found no partner, each with its piece.
struct Pairs {
    swaps: Vec<[IVec2; 2]>,
    leaving: Vec<(usize, IVec2)>,
    entering: Vec<(usize, IVec2)>,
}

impl Exchange<'_> {
    /// Sums the ports of each piece. The liquid that passes between them is added to `transfers`.
    fn inflows(&self, ports: &[Port], transfers: &mut Vec<Transfer>) -> Vec<Inflow> {
        let mut sums: Vec<(usize, Port)> = Vec::new();
        for &port in ports {
            let Some(piece) = self.pieces.at_or_beside(port.mouth) else { continue };
            match sums.iter_mut().find(|(other, sum)| *other == piece && sum.liquid == port.liquid)
            {
                Some((_, sum)) => {
                    sum.inflow += port.inflow;
                    let [from, to] = [port.mouth, sum.mouth].map(|mouth| self.origin + mouth);
                    transfers.push(Transfer {
                        from,
                        to,
                        material: port.liquid,
                        cells: port.inflow,
                    });
                }
                None => sums.push((piece, port)),
            }
        }
        let rounded = |(piece, Port { mouth, liquid, inflow, .. }): (usize, Port)| {
            let dither = self.conditions.dice.fraction_at(Purpose::DITHER, self.origin + mouth);
            Inflow { piece, mouth, liquid, cells: (inflow + dither).floor() as i32 }
        };
        sums.into_iter().map(rounded).collect()
    }

    /// Pairs each cell of `movers` that lies outside `shape` with a cell of `yielding` that lies
    /// inside it, in the same connected piece. The shape may be changed within `leeway` to make the
    /// two equally many.
    #[inline(always)]
    fn pair_up(
        &self,
        movers: &Bitmap,
        yielding: &Bitmap,
        mut shape: Bitmap,
        leeway: &Bitmap,
        inflows: &[Inflow],
    ) -> Pairs {
        let mut surplus = vec![0_i32; self.pieces.limit()];
        let mut leaving = self.by_piece(&(movers - &shape));
        let mut entering = self.by_piece(&(yielding & &shape));
        leaving.iter().for_each(|&(piece, _)| surplus[piece] += 1);
        entering.iter().for_each(|&(piece, _)| surplus[piece] -= 1);
        inflows.iter().for_each(|inflow| surplus[inflow.piece] += inflow.cells);

        let changed = self.even_out(&surplus, &((movers | yielding) & leeway), &mut shape);
        leaving.retain(|&(_, at)| !shape.contains(at));
        entering.retain(|&(_, at)| shape.contains(at));
        for (piece, at) in changed {
            match (shape.contains(at), movers.contains(at)) {
                (false, true) => leaving.push((piece, at)),
                (true, false) => entering.push((piece, at)),
                _ => {}
            }
        }

        leaving.sort_by_key(|&(piece, _)| piece);
        entering.sort_by_key(|&(piece, _)| piece);
        let mut pairs = Pairs {
            swaps: Vec::with_capacity(leaving.len()),
            leaving: Vec::new(),
            entering: Vec::new(),
        };
        let mut places = entering.into_iter().peekable();
        for (piece, from) in leaving {
            pairs
                .entering
                .extend(std::iter::from_fn(|| places.next_if(|&(other, _)| other < piece)));
            match places.next_if(|&(other, _)| other == piece) {
                Some((_, to)) => pairs.swaps.push([from, to]),
                None => pairs.leaving.push((piece, from)),
            }
        }
        pairs.entering.extend(places);
        pairs
    }

    fn by_piece(&self, cells: &Bitmap) -> Vec<(usize, IVec2)> {
        let with_piece = |&at: &IVec2| Some((self.pieces.at_or_beside(at)?, at));
        self.nodes.cores.workers().filter_map(&cells.cells(), 2 * CELLS_PER_JOB, with_piece)
    }

    /// Corrects a shape so that each piece fits it: fills a hollow for each cell that a piece has
    /// too many, or takes off a bump for each that it lacks. Returns the cells that it changed,
    /// which are all among `changeable`.
    #[inline(always)]
    fn even_out(
        &self,
        surplus: &[i32],
        changeable: &Bitmap,
        shape: &mut Bitmap,
    ) -> Vec<(usize, IVec2)> {
        let outside = self.open - shape;
        let mut offers = Vec::new();
        // A piece with a surplus is offered the hollows round it, and one that lacks cells its bumps.
        for (sign, from, to) in [(1, &*shape, &outside), (-1, &outside, &*shape)] {
            if !surplus.iter().any(|cells| cells.signum() == sign) {
                continue;
            }
            let cells = from.grown(&(to & changeable)).cells();
            offers.extend(self.nodes.cores.filter_map(
                &cells,
                CELLS_PER_JOB,
                #[inline(always)]
                |&at| {
                    let piece = self.pieces.at_or_beside(at);
                    let piece = piece.filter(|&piece| surplus[piece].signum() == sign)?;
                    // This is the number of wet neighbours less the number of dry ones. Walls count as
                    // neither.
                    let wetness = shape.count_around(at) as i32 - outside.count_around(at) as i32;
                    let chance =
                        self.conditions.dice.fraction_at(Purpose::HOLLOW, self.origin + at);
                    let speed = || self.nodes.centre_velocity(self.nodes.node_of(at)).length();
                    let speed = if is_in_jet(shape, at) { speed() } else { 0.0 };
                    let haste = (speed / (FAST * self.conditions.ripple_speed())).min(1.0);
                    let merit = (wetness * sign) as f32 + RANDOMNESS * chance + FAST_BONUS * haste;
                    // A meniscus always looks like a bump, and would creep up its pipe.
                    let merit = if capillary_at(self.open, at).is_some() {
                        merit - LAST_RESORT
                    } else {
                        merit
                    };
                    Some((piece, -(merit * 65536.0) as i32, at.to_array()))
                },
            ));
        }

        offers.sort_by_key(|&(piece, ..)| piece);
        let mut changed = Vec::new();
        for offers in offers.chunk_by_mut(|a, b| a.0 == b.0) {
            let piece = offers[0].0;
            let wanted = (surplus[piece].unsigned_abs() as usize).min(offers.len());
            offers.select_nth_unstable(wanted - 1);
            // The chosen ones are sorted, because the order that a selection leaves differs between
            // standard libraries.
            offers[..wanted].sort_unstable();
            for &(_, _, at) in &offers[..wanted] {
                if surplus[piece] > 0 {
                    shape.insert(at.into())
                } else {
                    shape.remove(at.into())
                }
                changed.push((piece, at.into()));
            }
        }
        changed
    }
}
