//! Tests that a layer survives saves, undo and resizing, and that a current carries it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::tank_with;
use crate::Scene;
use crate::edit::{Edit, Snapshot};
use crate::feature::{Layer, LayerValue, carried_layer};
use crate::save::{self, SceneSource};
use crate::testing::Tank;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Dye(u32);

impl LayerValue for Dye {
    const TAG: &'static str = "dye";
    const SPAN: usize = 4;
}

impl From<u32> for Dye {
    fn from(units: u32) -> Self {
        Self(units)
    }
}

impl From<Dye> for u32 {
    fn from(dye: Dye) -> Self {
        dye.0
    }
}

const WIDE: &str = "world = { width = 300, height = 100 }";

fn dyed(toml: &str, places: &[([i32; 2], u32)]) -> Tank {
    let mut tank = tank_with(Scene::from_toml(toml).unwrap(), carried_layer::<Dye>);
    places.iter().for_each(|&(at, units)| layer(&mut tank).set(at.into(), Dye(units)));
    tank
}

fn layer(tank: &mut Tank) -> Mut<'_, Layer<Dye>> {
    tank.world.resource_mut()
}

fn contents(tank: &mut Tank) -> Vec<([i32; 2], u32)> {
    layer(tank).iter().map(|(at, dye)| (at.into(), dye.0)).collect()
}

#[test]
fn a_value_belongs_to_its_square_and_none_lies_outside_the_world() {
    let mut tank = dyed(WIDE, &[([70, 9], 5), ([-1, 0], 1), ([300, 0], 1), ([0, 100], 1)]);
    assert_eq!(contents(&mut tank), [([68, 8], 5)]);
    let near = [[68, 8], [71, 11], [72, 8], [68, 7]].map(|at| layer(&mut tank).get(at.into()).0);
    assert_eq!(near, [5, 5, 0, 0]);
}

#[test]
fn a_layer_is_in_the_checksum_only_while_it_holds_something() {
    let without_layer = Tank::new(WIDE).checksum();
    assert_ne!(dyed(WIDE, &[([1, 1], 5)]).checksum(), without_layer);
    assert_eq!(dyed(WIDE, &[([1, 1], 5), ([1, 1], 0)]).checksum(), without_layer);
}

#[test]
fn a_layer_survives_a_save_and_is_cropped_and_cleared_with_its_world() {
    let places = [([0, 0], 1), ([96, 96], 2), ([120, 4], 3), ([296, 96], 4)];
    let mut tank = dyed(WIDE, &places);
    let mut bytes = Vec::new();
    save::write(&Snapshot::capture(&mut tank.world, None), &mut bytes).unwrap();
    let save = SceneSource::from_bytes("dye".into(), bytes).unwrap();
    let scene = save.open_with(tank.world.resource(), &[]).unwrap();
    let mut opened = tank_with(scene, carried_layer::<Dye>);
    assert_eq!(opened.checksum(), tank.checksum());
    assert_eq!(contents(&mut opened).len(), 4);

    opened.edit(Edit::Resize(UVec2::new(100, 100)));
    assert_eq!(contents(&mut opened), places[..2]);
    opened.edit(Edit::Clear(IRect::new(50, 0, 100, 100)));
    assert_eq!(contents(&mut opened), places[..1]);
}

#[test]
fn a_reader_is_told_of_changed_tiles_only_and_of_those_that_an_undo_empties() {
    let mut tank = dyed(WIDE, &[([0, 0], 1)]);
    let before = Snapshot::capture(&mut tank.world, None);
    let changed_by = |tank: &mut Tank, change: &dyn Fn(&mut Tank)| {
        let seen = layer(tank).revision();
        change(tank);
        layer(tank).tiles_changed_since(seen).map(|at| at.to_array()).collect::<Vec<_>>()
    };
    assert!(changed_by(&mut tank, &|it| layer(it).set(IVec2::ZERO, Dye(1))).is_empty());
    assert_eq!(changed_by(&mut tank, &|it| layer(it).set([130, 70].into(), Dye(2))), [[128, 64]]);
    assert_eq!(changed_by(&mut tank, &|it| before.restore(&mut it.world)), [[0, 0], [128, 64]]);
    assert_eq!(contents(&mut tank), [([0, 0], 1)]);
}

#[test]
fn snapshots_share_the_tiles_that_did_not_change() {
    let places: Vec<_> = (0..4).map(|nth| ([64 * nth, 0], 1)).collect();
    let mut tank = dyed(WIDE, &places);
    let many: Vec<_> = (0..50).map(|_| Snapshot::capture(&mut tank.world, None)).collect();
    let one_copy = 4 * 16 * 16 * size_of::<Dye>();
    let bytes: usize = many.iter().map(|snapshot| snapshot.state.bytes()).sum();
    assert!(bytes < 2 * one_copy, "{bytes}");
}

#[test]
fn a_current_carries_a_layer_downstream_within_its_water_and_keeps_every_unit() {
    for (speed, is_to_the_right) in [(1.0, true), (-1.0, false)] {
        let scene = format!(
            "world = {{ width = 128, height = 64 }}
            sand.gravity = 0.06
            fluid.enabled = true
            paint = [{{ material = 'water', rect = [0, 0, 128, 32] }}]
            pump = [{{ rect = [52, 8, 24, 12], velocity = [{speed}, 0] }}]"
        );
        let mut tank = dyed(&scene, &[([60, 12], 5000), ([64, 12], 5000)]);
        let dye = contents(tank.run(30));
        assert_eq!(dye.iter().map(|it| it.1).sum::<u32>(), 10_000);
        assert!(dye.iter().all(|&([_, y], _)| y < 40), "{dye:?}");
        let centre =
            dye.iter().map(|&([x, _], units)| (x + 2) * units as i32).sum::<i32>() / 10_000;
        assert!(if is_to_the_right { centre > 76 } else { centre < 52 }, "{centre}");
    }
}
