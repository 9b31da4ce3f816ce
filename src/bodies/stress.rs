//! Finds whether a body breaks under the forces on it, and where, by the method of sections.
//!
//! The body is cut in thought along each of its rows, columns and diagonals. The cells of a cut must
//! bear the sum of the forces on one side of it, as a beam's section does: by tension, by bending
//! and by shear.

use bevy::prelude::*;

use super::body::{Body, mass_of_cell};
use super::forces::Conditions;
use super::pieces::SIDES;

/// A crack leaves at least this many cells on each side, and at least [`SMALLEST_SHARE`] of the body.
/// Otherwise every corner, which takes a whole blow on a few cells, would crumble to dust.
pub(super) const SMALLEST_PIECE: usize = 6;
const SMALLEST_SHARE: f32 = 1.0 / 16.0;
/// The energy that a cell has taken up when it breaks, as a share of the stress that breaks it. It is
/// half the strain at that point.
pub(super) const TOUGHNESS: f32 = 1.0 / 30.0;
/// The normals of the cuts that are tried.
const NORMALS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::ONE, IVec2::new(1, -1)];

/// A force, and the point at which it acts.
#[derive(Clone, Copy)]
pub(super) struct Force {
    pub at: Vec2,
    pub force: Vec2,
}

/// A straight crack through a shape.
#[derive(Clone, Copy)]
pub(super) struct Crack {
    normal: IVec2,
    line: i32,
    /// The load or the blow's energy, as a multiple of the least that would have made the crack.
    pub overload: f32,
}

impl Crack {
    /// Tells the shape's cells on one side of the crack from those on the other.
    pub(super) fn is_before(self, cell: IVec2) -> bool {
        cell.dot(self.normal) <= self.line
    }
}

/// What a body bears.
pub(super) struct Burden {
    /// The forces on its outline and its pin, in the world's coordinates. Whatever balances them,
    /// such as weight, lift or inertia, is taken to be spread over its cells as their mass is.
    pub forces: Vec<Force>,
    /// The energy of the blow that the forces come from, or `None` if they are steady.
    pub blow: Option<f32>,
}

impl Burden {
    /// Where the body breaks, if it does. For each thing that lies against it, `props` gives every
    /// point at which they touch, with the direction in which that could push.
    pub(super) fn crack(
        &self,
        body: &Body,
        conditions: &Conditions,
        props: impl FnOnce() -> Vec<Vec<Force>>,
    ) -> Option<Crack> {
        let material_at =
            |&at| &conditions.materials[conditions.grid.get(at).unwrap_or_default().material];
        let materials: Vec<_> = body.footprint.places.iter().map(material_at).collect();
        if materials.iter().all(|material| material.strength == 0.0) {
            return None;
        }
        let strengths: Vec<_> = materials.iter().map(|it| conditions.breaking_stress(it)).collect();
        let undo = body.pose.rotation() * Vec2::new(1.0, -1.0);
        let on_shape = |it: &Force| Force {
            at: body.mass.centre + undo.rotate(it.at - body.pose.position),
            force: undo.rotate(it.force),
        };
        let mut forces: Vec<_> = self.forces.iter().map(on_shape).collect();
        balance(&mut forces, body, materials.iter().map(|it| mass_of_cell(it)));
        for props in props() {
            let props: Vec<_> = props.iter().map(on_shape).collect();
            SIDES.into_iter().for_each(|side| lean_on(&props, side.as_vec2(), &mut forces));
        }

        let mut worst: Option<(Crack, f32)> = None;
        let mut strain_energy = 0.0_f32;
        for normal in NORMALS {
            let cuts = cuts_along(normal, &body.shape.cells, &strengths, &forces);
            strain_energy = strain_energy.max(cuts.iter().map(|cut| cut.squared_stress).sum());
            for cut in cuts {
                let overload = cut.stress / cut.strength;
                if overload > worst.map_or(0.0, |(crack, _)| crack.overload) {
                    worst = Some((Crack { normal, line: cut.line, overload }, cut.stress));
                }
            }
        }
        let (mut crack, stress) = worst?;
        if let Some(energy) = self.blow {
            // A blow's force depends on how far the body gives, so only its pattern counts. The
            // cells that it strains take up its energy between them.
            let strained_cells = strain_energy / (stress * stress);
            crack.overload = energy / (TOUGHNESS * stress / crack.overload * strained_cells);
        }
        (crack.overload > 1.0).then_some(crack)
    }
}

/// Adds a force on each cell, so that all of them together neither move nor turn the body
/// (d'Alembert's principle).
fn balance(forces: &mut Vec<Force>, body: &Body, masses: impl Iterator<Item = f32>) {
    let centre = body.mass.centre;
    let linear = forces.iter().map(|it| it.force).sum::<Vec2>() / body.mass.total;
    let torque: f32 = forces.iter().map(|it| (it.at - centre).perp_dot(it.force)).sum();
    let angular = torque / body.mass.inertia;
    forces.extend(body.shape.cells.iter().zip(masses).map(|(cell, mass)| {
        let at = cell.as_vec2();
        Force { at, force: -(linear + (at - centre).perp() * angular) * mass }
    }));
}

/// Lets the props that push along `way` bear what lies between them, each force on the nearest two.
///
/// The solver holds a flat side up by its two ends alone. That moves a rigid body rightly, but would
/// bend a slab that lies on a floor as if it were a bridge.
fn lean_on(props: &[Force], way: Vec2, forces: &mut Vec<Force>) {
    let along = |it: &Force| way.perp_dot(it.at);
    let mut row: Vec<_> = props.iter().filter(|it| it.force.dot(way) > 0.7).copied().collect();
    row.sort_by(|a, b| along(a).total_cmp(&along(b)));
    if row.len() < 3 {
        return;
    }
    let mut pushes = vec![0.0; row.len()];
    for force in forces.iter() {
        let next = row.partition_point(|prop| along(prop) < along(force));
        if next == 0 || next == row.len() {
            continue;
        }
        for ([first, second], sign) in [([next - 1, next], -1.0), ([0, row.len() - 1], 1.0)] {
            let share =
                (along(force) - along(&row[first])) / (along(&row[second]) - along(&row[first]));
            pushes[first] += sign * force.force.dot(way) * (1.0 - share);
            pushes[second] += sign * force.force.dot(way) * share;
        }
    }
    forces.extend(
        row.iter().zip(pushes).map(|(prop, push)| Force { at: prop.at, force: way * push }),
    );
}

/// The sums over the cells and the forces of one line through a shape.
#[derive(Clone, Copy, Default)]
struct Line {
    cells: usize,
    strength: f32,
    /// The sums of the cells' positions along the line and of their squares, and the extremes.
    positions: f32,
    squares: f32,
    ends: Option<(f32, f32)>,
    force: Vec2,
    /// The torque about the shape's origin.
    torque: f32,
}

/// How hard one cut is stressed.
struct Cut {
    line: i32,
    /// The greatest stress in it, and that at which it breaks. The latter is infinite if it cannot.
    stress: f32,
    strength: f32,
    /// The sum of the squares of its cells' stresses, to which the energy in them is proportional.
    squared_stress: f32,
}

/// The cuts across one normal. The forces must be in balance.
fn cuts_along(normal: IVec2, cells: &[IVec2], strengths: &[f32], forces: &[Force]) -> Vec<Cut> {
    let numbers = cells.iter().map(|cell| cell.dot(normal));
    let (first, last) =
        numbers.fold((i32::MAX, i32::MIN), |(low, high), it| (low.min(it), high.max(it)));
    // This is also the length of the cut within one cell.
    let scale = normal.as_vec2().length();
    let across = normal.as_vec2() / scale;
    let mut lines = vec![Line::default(); (last - first + 1) as usize];
    for (cell, strength) in cells.iter().zip(strengths) {
        let line = &mut lines[(cell.dot(normal) - first) as usize];
        let position = across.perp_dot(cell.as_vec2());
        line.cells += 1;
        line.strength += strength;
        line.positions += position;
        line.squares += position * position;
        let (low, high) = line.ends.unwrap_or((position, position));
        line.ends = Some((low.min(position), high.max(position)));
    }
    for &Force { at, force } in forces {
        let number = (at.dot(normal.as_vec2()) - first as f32 + 0.5) as usize;
        let line = &mut lines[number.min((last - first) as usize)];
        line.force += force;
        line.torque += at.perp_dot(force);
    }

    let smallest = SMALLEST_PIECE.max((cells.len() as f32 * SMALLEST_SHARE) as usize);
    let (mut force, mut torque, mut before) = (Vec2::ZERO, 0.0, 0);
    let mut cuts = Vec::new();
    for (number, line) in (first..).zip(lines) {
        force += line.force;
        torque += line.torque;
        before += line.cells;
        let Some((low, high)) = line.ends else { continue };
        if before.min(cells.len() - before) < smallest {
            continue;
        }
        let count = line.cells as f32;
        let (area, middle) = (count * scale, line.positions / count);
        let spread = (line.squares / count - middle * middle).max(0.0) + scale * scale / 12.0;
        let centre = across * (number as f32 + 0.5) / scale + across.perp() * middle;
        let bending = (torque - centre.perp_dot(force)).abs() / (area * spread);
        let furthest = (high - middle).max(middle - low) + scale / 2.0;
        let tension = -force.dot(across) / area;
        let shear = across.perp_dot(force).abs() / area;
        cuts.push(Cut {
            line: number,
            // Shear is half as high again in the middle of a section as its mean, and breaks a
            // material at half its strength (Tresca). A crushed body thus cracks along a diagonal.
            stress: (tension + bending * furthest).max(3.0 * shear),
            strength: line.strength / count,
            squared_stress: count
                * (tension * tension + bending * bending * spread + shear * shear),
        });
    }
    cuts
}
