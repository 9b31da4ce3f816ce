//! Tests what happens to devices when a world is cleared, resized, copied, turned or stamped.

use std::sync::Arc;

use bevy::prelude::*;

use crate::Scene;
use crate::edit::{Clip, Edit};
use crate::fluid::MAX_SPEED;
use crate::save::{self, SceneSource};
use crate::scene::devices::{Devices, KINDS, Placed, Placement, Pump};
use crate::testing::Tank;

const WORLD: &str = "world = { width = 100, height = 100 }\nfluid.enabled = true";

/// Makes a pump from the left, bottom, right and top of its rectangle, and its velocity.
fn pump([left, bottom, right, top]: [i32; 4], velocity: [f32; 2]) -> Pump {
    Pump { rect: IRect::new(left, bottom, right, top), velocity: velocity.into() }
}

fn add(pump: Pump) -> Edit {
    Edit::AddDevice(Placed::new(pump))
}

fn pumps_after(edits: impl IntoIterator<Item = Edit>) -> Vec<Pump> {
    let mut tank = Tank::new(WORLD);
    tank.edit(Edit::Load(Scene::from_toml(WORLD).unwrap().into()));
    edits.into_iter().for_each(|edit| tank.edit(edit));
    tank.world.resource::<Devices>().of().copied().collect()
}

/// A clip of 30 x 20 cells, with a pump of 8 x 4 that is 2 from the left and 3 from the bottom.
fn clip() -> Clip {
    let mut tank = Tank::new(WORLD);
    tank.edit(add(pump([12, 13, 20, 17], [1.0, 0.5])));
    tank.edit(add(pump([70, 70, 78, 78], [0.0, 1.0])));
    Clip::copy(&tank.world, Scene::from_toml(WORLD).unwrap().into(), IRect::new(10, 10, 40, 30))
}

fn pasted(clip: Clip) -> Vec<Pump> {
    pumps_after([Edit::Paste { clip: Arc::new(clip), corner: IVec2::splat(50) }])
}

#[test]
fn a_pump_is_cut_to_the_world_and_to_the_top_speed() {
    let added = [pump([-4, 96, 4, 104], [99.0, 0.0]), pump([100, 0, 108, 8], [1.0, 0.0])];
    assert_eq!(pumps_after(added.map(add)), [pump([0, 96, 4, 100], [MAX_SPEED, 0.0])]);
}

#[test]
fn removing_clearing_and_shrinking_take_only_the_pumps_that_they_reach() {
    let kept = pump([10, 10, 18, 18], [1.0, 0.0]);
    let other = pump([18, 10, 26, 18], [0.0, 1.0]);
    for edit in [
        Edit::RemoveDevice(Placed::new(other)),
        Edit::Clear(IRect::new(16, 0, 50, 50)),
        Edit::Resize(UVec2::new(18, 50)),
    ] {
        let left = pumps_after([add(kept), add(other), edit.clone()]);
        assert_eq!(left, [kept], "{edit:?}");
    }
}

#[test]
fn a_pasted_pump_is_turned_and_mirrored_with_its_clip() {
    assert_eq!(pasted(clip()), [pump([52, 53, 60, 57], [1.0, 0.5])]);
    assert_eq!(pasted(clip().rotated()), [pump([53, 70, 57, 78], [0.5, -1.0])]);
    assert_eq!(pasted(clip().mirrored()), [pump([70, 53, 78, 57], [-1.0, 0.5])]);
}

#[test]
fn a_stamp_keeps_its_pumps() {
    let mut bytes = Vec::new();
    save::write(&clip().to_snapshot(), &mut bytes).unwrap();
    let stamp = Clip::from_scene(
        SceneSource::from_bytes("stamp".into(), bytes).unwrap().open(&[]).unwrap(),
    )
    .unwrap();
    assert_eq!(pasted(stamp), pasted(clip()));
}

/// The test goes through the list of kinds, so it covers a new kind without any change.
#[test]
fn every_kind_of_device_goes_through_saves_turns_and_removal() {
    for place in KINDS.into_iter().filter_map(|kind| kind.place) {
        let mut tank = Tank::new("sand.gravity = 0.1\nfluid.enabled = true");
        let written = |tank: &Tank| format!("{:?}", tank.world.resource::<Devices>().0);
        let device = Placed::from(place(Placement {
            at: IVec2::new(20, 30),
            world_size: IVec2::splat(100),
            extent: 2,
            material: tank.material("oil"),
            density: 0.5,
            velocity: Vec2::new(1.0, -0.25),
        }));
        tank.edit(Edit::AddDevice(device.clone()));
        let placed = written(&tank);
        assert_eq!(placed, format!("[{device:?}]"));
        assert_eq!(written(&tank.reopened()), placed);

        let tables = tank.world.resource::<crate::edit::LoadedScene>().0.clone();
        let clip = Clip::copy(&tank.world, tables, IRect::new(10, 10, 50, 40));
        tank.edit(Edit::RemoveDevice(device));
        assert_eq!(written(&tank), "[]");
        let clip = Arc::new(clip.rotated().mirrored().rotated().mirrored());
        tank.edit(Edit::Paste { clip, corner: IVec2::splat(10) });
        assert_eq!(written(&tank), placed);
    }
}
