//! Edits as values: the one way in which anything outside the tick changes the world.

mod clip;
mod flood;
mod history;
#[cfg(test)]
mod tests;
mod timeline;
mod work;

use std::ops::Range;
use std::sync::Arc;

use bevy::prelude::*;

use crate::algorithms::holds;
use crate::bodies::{self, HeldGrab, Rope};
use crate::flock::{self, HeldLure, Lure, Region, SpeciesId};
use crate::fluid::{Currents, HeldStirrer, Stirrer};
use crate::habitat::ForFish;
use crate::life;
use crate::sand::{Brush, BrushPath, Grid, HeldBrush, Ink, MaterialId, Materials, places_of};
pub(crate) use crate::save::snapshot::{LoadedScene, Snapshot};
use crate::scene::devices::{Devices, Placed};
use crate::scene::{Paint, Scene, Settings, Shape};
use crate::tick::{self, Clock, Dice, FeatureEdit, State};
pub(crate) use clip::Clip;
pub(crate) use flood::flood;
pub(crate) use history::{History, Request, Steps};
pub(crate) use work::{Change, LeftWork, Work, WorkId};

/// A change that is made between two ticks, also while the world is paused.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    /// Starts a scene afresh.
    Load(Arc<Scene>),
    /// Starts the loaded scene again with these settings, except that it keeps the scene's size.
    /// The player's probes stay.
    Reset(Settings),
    /// Puts back a world that was captured, with the scene that it had.
    Resume(Arc<Snapshot>),
    /// Gives the world another size. Its contents keep their places from the lower left corner.
    Resize(UVec2),
    /// Removes every cell, fish and device in an area, which includes its lower and left edges
    /// only.
    Clear(IRect),
    /// Fills a shape, or lays down a picture.
    Paint(Arc<Paint>),
    /// Fills the connected cells of one material with an ink. A material that falls fills air only
    /// up to the level of `from`.
    Flood { from: IVec2, ink: Ink },
    /// Lays a clip down with its lower left corner at a cell.
    Paste { clip: Arc<Clip>, corner: IVec2 },
    /// Adds the part of a device that lies inside the world.
    AddDevice(Placed),
    /// Removes the devices that have the kind and the name of this one, and stand on the same cells.
    RemoveDevice(Placed),
    /// Gives a name to the body that has a cell at a place, for a probe to follow.
    NameBody { at: IVec2, name: Arc<str> },
    /// Puts other settings in force. The seed and the world's size wait for the next `Load`.
    Configure(Settings),
    /// Adds random fish or removes the newest until there are this many.
    Population(u32),
    /// Scatters fish over a disc, in flock units. With no species, the scene's shares decide.
    AddFish { centre: Vec2, radius: f32, count: u32, species: Option<SpeciesId> },
    /// Removes the fish that a brush passes over.
    RemoveFish { brush: Brush, path: Vec<IVec2> },
    /// Drags a brush through some cells, or dabs it on one.
    Stroke { brush: Brush, path: Vec<IVec2> },
    /// Holds a brush down, so that it pours after every tick, or lifts it.
    HoldBrush(Option<(Brush, IVec2)>),
    /// Holds the cursor that attracts or repels fish at a point, or lets it go.
    HoldLure(Option<Lure>),
    /// Holds the stirrer down, so that it drags water and air in every tick, or lifts it.
    HoldStirrer(Option<Stirrer>),
    /// Rounds the speeds of wind and currents, so that a link can hold them.
    RoundCurrents,
    /// Makes bodies of the solid cells in some runs, each a y and a range of x.
    SetLoose {
        runs: Arc<[(i32, Range<i32>)]>,
        /// If this is given, only cells of this material come loose.
        only: Option<MaterialId>,
    },
    /// Fixes the loose bodies that reach into an area, so that they no longer move.
    Fix(IRect),
    /// Pins the body at a cell.
    Pin(IVec2),
    /// Takes out the pins near a cell.
    Unpin(IVec2),
    /// Ties a rope or a spring.
    Tie(Rope),
    /// Cuts the ropes and springs that pass near a cell.
    Untie(IVec2),
    /// Takes hold of the body at a point, in cells.
    Grab(Vec2),
    /// Pulls the grabbed body towards a point in every tick, or lets it go.
    HoldGrab(Option<Vec2>),
    /// Replaces the world's materials and species by those of a scene, which must include all that
    /// the world has.
    Redefine(Arc<Scene>),
    /// A change that a feature has declared for itself.
    Feature(Arc<dyn FeatureEdit>),
}

impl Edit {
    /// Whether it starts another run, to which the timeline of this one does not lead.
    fn replaces_world(&self) -> bool {
        matches!(self, Self::Load(_) | Self::Reset(_) | Self::Resume(_) | Self::Resize(_))
    }

    /// Whether it changes the simulated state. Choosing a tool or a view does not, and nor does
    /// holding something down, which acts only once a tick runs.
    pub(crate) fn changes_state(&self, in_force: &Settings) -> bool {
        match self {
            Self::HoldBrush(_) | Self::HoldLure(_) | Self::HoldStirrer(_) | Self::HoldGrab(_) => {
                false
            }
            Self::Configure(settings) => !settings.runs_like(in_force),
            _ => true,
        }
    }

    pub(crate) fn apply(self, world: &mut World) {
        if !self.replaces_world() && self.changes_state(world.resource()) {
            tick::change_between_ticks(world, |world| self.make(world));
        } else {
            self.make(world);
        }
    }

    fn make(self, world: &mut World) {
        match self {
            Self::Load(scene) => {
                scene.spawn(world);
                world.insert_resource(LoadedScene(scene));
            }
            Self::Reset(settings) => {
                let loaded = world.resource::<LoadedScene>().0.clone();
                let mut scene = loaded.with_settings(loaded.restarting(settings));
                scene.devices = scene.devices.with_instruments_of(world.resource(), &loaded);
                scene.spawn(world);
            }
            Self::Resume(snapshot) => snapshot.restore(world),
            Self::Resize(size) => {
                world.insert_resource(world.resource::<Devices>().within(size.as_ivec2()));
                let now = Snapshot::capture(world, None).to_scene();
                now.with_settings(now.settings.with_size(size)).spawn(world);
            }
            Self::Clear(area) => clear(world, area),
            Self::Paint(paint) => {
                change_cells(world, |grid, materials, dice| paint.apply(grid, materials, dice))
            }
            Self::Flood { from, ink } => change_cells(world, |grid, materials, dice| {
                ink.apply(
                    grid,
                    places_of(flood(grid, materials, from, ink, usize::MAX)),
                    materials,
                    dice,
                );
            }),
            Self::Paste { clip, corner } => clip.paste(world, corner),
            Self::AddDevice(device) => {
                let size = world.resource::<Grid>().size();
                if let Some(device) = device.within(size) {
                    world.resource_mut::<Devices>().add(device);
                }
            }
            Self::RemoveDevice(device) => {
                let identity = |it: &Placed| (it.kind().key, it.name.clone(), it.area());
                world.resource_mut::<Devices>().retain(|it| identity(it) != identity(&device));
            }
            Self::NameBody { at, name } => bodies::give_name(world, &name, &[at]),
            Self::Configure(settings) => {
                settings.with_size(world.resource::<Settings>().size()).enforce(world);
            }
            Self::Population(count) => flock::set_population(world, count as usize),
            Self::AddFish { centre, radius, count, species } => {
                scatter_fish(world, centre, radius, count as usize, species)
            }
            Self::RemoveFish { brush, path } => {
                let region = *world.resource::<Region>();
                let paths: Vec<_> =
                    legs(&path).map(|leg| BrushPath::new(brush, leg, region.cells)).collect();
                flock::remove_fish_where(world, |_, position| {
                    let cell = region.cell_at(position);
                    paths.iter().any(|path| path.contains(cell))
                });
            }
            Self::Stroke { brush, path } => change_cells(world, |grid, materials, dice| {
                legs(&path).for_each(|leg| brush.stroke(grid, leg, materials, dice));
            }),
            Self::HoldBrush(held) => world.insert_resource(HeldBrush(held)),
            Self::HoldStirrer(stirrer) => world.insert_resource(HeldStirrer(stirrer)),
            Self::RoundCurrents => world.resource_mut::<Currents>().round(),
            Self::SetLoose { runs, only } => bodies::set_loose(world, runs.to_vec(), only),
            Self::Fix(area) => bodies::fix(world, area),
            Self::Pin(at) => bodies::pin(world, at),
            Self::Unpin(at) => bodies::unpin(world, at),
            Self::Tie(rope) => bodies::tie(world, rope),
            Self::Untie(at) => bodies::untie(world, at),
            Self::Grab(at) => bodies::grab(world, at),
            Self::HoldGrab(target) => world.insert_resource(HeldGrab(target)),
            Self::Redefine(loaded) => {
                Snapshot { loaded, ..Snapshot::capture(world, None) }.restore(world)
            }
            Self::HoldLure(lure) => world.insert_resource(HeldLure(lure)),
            Self::Feature(edit) => edit.apply(world),
        }
    }
}

fn change_cells(world: &mut World, change: impl FnOnce(&mut Grid, &Materials, Dice)) {
    world.resource_scope(|world, mut grid: Mut<Grid>| {
        change(&mut grid, world.resource(), world.resource::<Clock>().dice())
    });
}

fn clear(world: &mut World, area: IRect) {
    let region = *world.resource::<Region>();
    flock::remove_fish_where(world, |_, position| holds(area, region.cell_at(position)));
    life::remove_corpses_where(world, |position| holds(area, region.cell_at(position)));
    let is_everything = area.contains(IVec2::ZERO) && area.contains(region.cells);
    world.resource_mut::<Devices>().retain(|device| {
        let is_spared = device.kind().is_instrument && !is_everything;
        is_spared || !holds(area, device.centre().clamp(IVec2::ZERO, region.cells - 1))
    });
    State::clear(world, area);
    let eraser = Paint::Fill { shape: Shape::Rect(area), ink: Ink::solid(MaterialId::EMPTY) };
    change_cells(world, |grid, materials, dice| eraser.apply(grid, materials, dice));
}

fn scatter_fish(
    world: &mut World,
    centre: Vec2,
    radius: f32,
    count: usize,
    species: Option<SpeciesId>,
) {
    const TRIES_PER_FISH: usize = 8;
    let region = world.resource::<Region>();
    let grid = world.resource::<Grid>();
    let materials = world.resource::<Materials>();
    // Fish may be dropped from the air, and then have to find water.
    let is_free = |at| grid.get(at).is_some_and(|cell| !materials[cell.material].is_terrain());
    let new_fish: Vec<_> = flock::scatter(world, centre, radius, species)
        .take(count * TRIES_PER_FISH)
        .filter(|fish| region.contains(fish.position) && is_free(region.cell_at(fish.position)))
        .take(count)
        .collect();
    flock::add_fish(world, &new_fish);
}

/// The straight segments of a path. A path of a single cell has one segment, of length zero.
pub(crate) fn legs(path: &[IVec2]) -> impl Iterator<Item = [IVec2; 2]> {
    let dab = <[IVec2; 1]>::try_from(path).ok().map(|[at]| [at; 2]);
    path.array_windows().copied().chain(dab)
}
