//! Tests brush tips, fills, the clipboard and changes of the world's size.

use std::sync::Arc;

use bevy::prelude::*;

use crate::edit::{Clip, Edit, LoadedScene};
use crate::sand::{Brush, Ink, Tip};
use crate::scene::devices::{Devices, Placed, Spout};
use crate::testing::Tank;

fn copy(tank: &Tank, area: IRect) -> Clip {
    Clip::copy(&tank.world, tank.world.resource::<LoadedScene>().0.clone(), area)
}

#[test]
fn each_tip_has_its_own_outline() {
    for (tip, top) in [(Tip::Diamond, "..#.."), (Tip::Round, ".###."), (Tip::Square, "#####")] {
        let mut tank = Tank::from_map("", &["....."; 5]);
        tank.edit(Edit::Stroke {
            brush: Brush { tip, ..tank.brush("stone", 3) },
            path: vec![IVec2::splat(2)],
        });
        assert_eq!([&tank.map()[0], &tank.map()[2], &tank.map()[4]], [top, "#####", top]);
    }
}

#[test]
fn ink_can_keep_to_empty_cells_or_to_one_material() {
    for (over, expected) in [("empty", "Gs#G"), ("sand", ".G#.")] {
        let mut tank = Tank::from_map("", &[".s#."]);
        let ink = Ink::Cells {
            material: tank.material("glass"),
            density: 1.0,
            over: Some(tank.material(over)),
        };
        tank.edit(Edit::Stroke {
            brush: Brush { ink, tip: Tip::Square, extent: 9 },
            path: vec![IVec2::ZERO],
        });
        assert_eq!(tank.map(), [expected]);
    }
}

#[test]
fn a_flood_fills_round_bends_and_stops_at_corners() {
    let mut tank = Tank::from_map("", &["..#..#", ".##.#.", "....#."]);
    tank.edit(Edit::Flood { from: IVec2::new(1, 2), ink: Ink::solid(tank.material("water")) });
    assert_eq!(tank.map(), ["ww#ww#", "w##w#.", "wwww#."]);
}

#[test]
fn what_pours_fills_an_open_vessel_to_the_level_and_what_rises_fills_a_bell_down_to_it() {
    let filled = |material: &str, map: [&str; 4]| {
        let mut tank = Tank::from_map("", &map);
        tank.edit(Edit::Flood { from: IVec2::new(2, 1), ink: Ink::solid(tank.material(material)) });
        tank.count(material)
    };
    let vessel = [".....", ".#.#.", ".#.#.", ".###."];
    assert_eq!(["water", "sand", "heavy gas", "wood"].map(|it| filled(it, vessel)), [1, 1, 1, 13]);
    assert_eq!(filled("marsh gas", [".###.", ".#.#.", ".#.#.", "....."]), 2);
}

#[test]
fn a_clip_is_pasted_turned_or_mirrored_with_its_fish() {
    let source = Tank::from_map(
        "world.cells_per_unit = 1\nfish = [{ position = [2.5, 1.5], velocity = [0.3, 0] }]",
        &["G..", "#MW"],
    );
    let clip = copy(&source, IRect::new(0, 0, 3, 2));
    for (clip, map, place, velocity) in [
        (clip.rotated(), [".#G.", ".M..", ".W.."], [2.5, 0.5], [0.0, -0.3]),
        (clip.mirrored(), ["....", "...G", ".WM#"], [1.5, 1.5], [-0.3, 0.0]),
    ] {
        let mut tank = Tank::from_map("world.cells_per_unit = 1", &["...."; 3]);
        tank.edit(Edit::Paste { clip: Arc::new(clip), corner: IVec2::X });
        assert_eq!(tank.map(), map);
        assert!(
            tank.fish()[0].position == place.into()
                && tank.fish()[0].velocity.abs_diff_eq(velocity.into(), 1e-6)
        );
    }
}

#[test]
fn clearing_an_area_removes_its_cells_fish_and_spouts() {
    let mut tank = Tank::new(
        "paint = [{ rect = [0, 0, 100, 1] }]\nfish = [{ position = [1, 5] }, { position = [9, 5] }]",
    );
    for x in [10, 90] {
        let (at, material) = (IVec2::new(x, 80), tank.material("sand"));
        let spout = Spout { at, extent: 1, material, density: 1.0, last_tick: None };
        tank.edit(Edit::AddDevice(Placed::new(spout)));
    }
    tank.edit(Edit::Clear(IRect::new(0, 0, 50, 100)));
    assert_eq!(
        (tank.count("stone"), tank.fish().len(), tank.world.resource::<Devices>().len()),
        (50, 1, 1)
    );
    assert_eq!(tank.run(1).places_of("sand"), [IVec2::new(90, 80)]);
}

#[test]
fn growing_a_world_and_shrinking_it_back_loses_nothing() {
    let mut tank = Tank::built_in("volcano", &[]);
    let before = tank.run(150).checksum();
    tank.edit(Edit::Resize(UVec2::new(777, 400)));
    assert_eq!(tank.grid().size(), IVec2::new(777, 400));
    tank.edit(Edit::Resize(UVec2::new(480, 270)));
    assert_eq!(tank.checksum(), before);
}

#[test]
fn a_spout_moves_with_a_cut_and_paste() {
    let mut tank = Tank::new("spout = [{ at = [10, 80], extent = 1 }]");
    let area = IRect::new(5, 75, 20, 90);
    let clip = Arc::new(copy(&tank, area));
    tank.edit(Edit::Clear(area));
    tank.edit(Edit::Paste { clip, corner: IVec2::new(50, 50) });
    assert_eq!(tank.run(1).places_of("sand"), [IVec2::new(55, 55)]);
}
