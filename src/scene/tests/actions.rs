//! Tests of the events that paint, change a device, add fish or push a body.

use bevy::prelude::*;

use crate::edit::{Edit, Snapshot};
use crate::scene::Scene;
use crate::scene::devices::{Devices, Pump};
use crate::testing::Tank;

const BUSY: &str = "
    fluid.enabled = true
    bodies.enabled = true
    sand.gravity = 0.1
    paint = [
        { name = 'shelf', rect = [0, 40, 30, 2] },
        { name = 'crate', material = 'wood', rect = [60, 0, 6, 6], loose = true },
    ]
    spout = { name = 'tap', at = [10, 90], extent = 1, on = false }
    pump = { name = 'fan', rect = [80, 60, 8, 8], velocity = [0, 0] }
    probe = { name = 'crate', body = 'crate', measure = 'x' }
    ramp = { key = 'pump.fan.velocity', ticks = [10, 30], values = [[0, 0], [2, -1]] }

    [[event]]
    tick = 0
    paint = { material = 'glass', rect = [40, 0, 2, 3] }

    [[event]]
    tick = 10
    set = { spout.tap = { on = true, material = 'salt' }, 'paint.shelf.material' = 'empty' }
    fish = { position = [5, 8], count = 7, spacing = 0.2, species = 'tang' }
    push = { body = 'crate', velocity = [1.5, 0] }

    [[event]]
    tick = 20
    set.spout.tap.on = false
    paint = [
        { material = 'gravel', ellipse = [30, 70, 12, 9], density = 0.5, checks = 2 },
        { material = 'metal', polygon = [[45, 50], [52, 50], [48, 57]], loose = true, name = 'rock' },
        { at = [90, 0], map = \"#.\\n\\n.#\" },
    ]";

#[test]
fn each_action_is_done_right_after_its_tick() {
    let mut tank = Tank::new(BUSY);
    assert_eq!(tank.count("glass"), 6);
    let start = tank.probes()["crate"];
    assert_eq!((tank.run(9).count("stone"), tank.fish().len()), (60, 0));
    assert_eq!((tank.run(1).count("stone"), tank.measures().species["tang"]), (0, 7));
    assert!((tank.probes()["crate"] - start).abs() < 0.1);
    assert_eq!((tank.count("salt"), tank.run(1).count("salt")), (0, 1));

    assert_eq!((tank.run(9).count("stone"), tank.count("sand")), (2, 0));
    assert_eq!(
        tank.world.resource::<Devices>().of::<Pump>().next().unwrap().velocity,
        Vec2::new(1.0, -0.5)
    );
    let poured = tank.count("salt");
    assert_eq!(tank.run(20).count("salt"), poured);
    assert!(tank.probes()["crate"] > start + 5.0 && tank.mean_y("metal") < 40.0);
}

#[test]
fn a_save_made_at_any_tick_goes_on_with_the_actions_that_are_left() {
    let whole = Tank::new(BUSY).run(35).checksum();
    for ticks in [0, 9, 10, 15, 20] {
        let mut resumed = Tank::new(BUSY).run(ticks).reopened();
        assert_eq!(resumed.run(35 - ticks).checksum(), whole, "saved at {ticks}");
    }
}

#[test]
fn a_world_that_has_lost_what_its_events_name_still_runs_saves_and_exports() {
    let mut tank = Tank::new(BUSY);
    tank.edit(Edit::Clear(IRect::new(0, 0, 100, 100)));
    tank.edit(Edit::Resize(UVec2::splat(20)));
    Scene::from_toml(&Snapshot::capture(&mut tank.reopened().run(1).world, None).to_toml())
        .unwrap();
    assert_eq!(tank.reopened().run(35).checksum(), tank.run(35).checksum());
}

#[test]
fn an_exported_scene_starts_its_devices_and_its_named_bodies_as_they_were() {
    let exported = Snapshot::capture(&mut Tank::new(BUSY).run(15).world, None).to_toml();
    let mut tank = Tank::new(&exported);
    let salt = tank.count("salt");
    assert_eq!(tank.run(9).count("salt"), salt, "the tap starts closed");
    assert!(tank.probes()["crate"] > 63.0);
}

#[test]
fn an_action_that_cannot_be_done_is_refused_with_its_cause() {
    for (set, cause) in [
        ("event={ tick = 5 }", "a `set`, `paint`, `fish` or `push`"),
        ("event={ tick = 5, set.pump.fun.on = false }", "the nearest is `fan`"),
        ("event={ tick = 5, set.pump.fan.rect = [0, 0, 4, 4] }", "`velocity` and `on` can"),
        ("event={ tick = 5, set.pump.fan.velocity = 1 }", "must be [x, y]"),
        ("event={ tick = 5, set.paint.shelf.rect = [0, 0, 1, 1] }", "only the `material`"),
        ("event={ tick = 5, set.paint.crate.material = 'empty' }", "a body moves away"),
        ("event={ tick = 5, set.probe.crate.measure = 'y' }", "cannot change during a run"),
        ("event={ tick = 5, paint.image = 'a.png' }", "cannot paint an `image`"),
        ("event={ tick = 5, paint.rect = [200, 0, 1, 1] }", "no cell inside the world"),
        ("event={ tick = 5, push.body = 'crate' }", "a `velocity` or a `spin`"),
        ("event={ tick = 5, push = { body = 'shelf', spin = 1 } }", "`loose = true` has the name"),
        ("event={ tick = 5, fish.position = [50, 50] }", "inside the region"),
        ("ramp={ key = 'spout.tap.on', ticks = [0, 5], values = [true, false] }", "is no number"),
    ] {
        let error = Scene::read("scene", BUSY, &[set.into()]).unwrap_err().to_string();
        assert!(error.contains(cause), "{set}: {error}");
    }
}
