//! Tests that the values of a named entry are keys like any other.

use crate::Simulation;
use crate::edit::Snapshot;
use crate::save::{self, SceneSource};
use crate::scene::Scene;
use crate::testing::Tank;

const NAMED: &str = "
    fluid.enabled = true
    sand.gravity = 0.1
    paint = [{ rect = [0, 0, 9, 9] }, { name = 'Big door', rect = [20, 30, 4, 5] }]
    spout = { name = 'tap', at = [50, 90] }
    pump = { name = 'fan', rect = [60, 8, 8, 8], velocity = [1, 0] }
    probe = { name = 'left', rect = [0, 0, 50, 100] }";

fn read(overrides: &[&str]) -> Result<Scene, String> {
    let overrides: Vec<_> = overrides.iter().map(ToString::to_string).collect();
    Scene::read("scene", NAMED, &overrides).map_err(|error| error.to_string())
}

#[test]
fn an_override_of_a_named_entry_gives_the_scene_that_editing_the_file_would() {
    for (overrides, old, new) in [
        (&["paint.big door.rect=1,2,3,4"][..], "[20, 30, 4, 5]", "[1, 2, 3, 4]"),
        (&["Paint.Big Door.rect=[1 2 3 4]"], "[20, 30, 4, 5]", "[1, 2, 3, 4]"),
        (
            &["paint.big door.rect.height=9", "paint.big door.rect.x=7"],
            "20, 30, 4, 5",
            "7, 30, 4, 9",
        ),
        (&["paint.big door.rect=1,2,3,4", "paint.big door.rect.y=8"], "20, 30, 4, 5", "1, 8, 3, 4"),
        (&["paint.big door.material=wood"], "4, 5] }", "4, 5], material = 'wood' }"),
        (&["pump.fan.velocity.y=-2"], "[1, 0]", "[1, -2]"),
        (&["spout.tap.on=false"], "90] }", "90], on = false }"),
        (&["probe.left.measure=fish"], "100] }", "100], measure = 'fish' }"),
    ] {
        let edited = Scene::from_toml(&NAMED.replace(old, new)).unwrap();
        assert_ne!(edited.to_toml(), read(&[]).unwrap().to_toml());
        assert_eq!(read(overrides).unwrap().to_toml(), edited.to_toml(), "{overrides:?}");
    }
}

#[test]
fn a_wrong_name_key_or_value_is_refused_at_the_override_that_has_it() {
    for (set, cause) in [
        ("paint.bigdoor.rect=1,2,3,4", "no `paint` named `bigdoor`; the nearest is `big door`"),
        ("pump.tap.velocity=1,2", "no `pump` named `tap`"),
        ("pump.fan.speed=1", "unknown key `pump.speed`"),
        ("pump.fan.velocity=99,0", "from -12 to 12"),
        ("pump.fan.velocity.width=1", "no `pump.velocity` with a `width`"),
        ("paint.big door.ellipse.x=1", "no `paint.ellipse` with a `x`"),
        ("paint.big door.rect.x=1.5", "a whole number"),
        ("paint.big door.rect.width=-3", "no negative width"),
        ("probe={ name = 'out', line = [[100, 0], [100, 100]] }", "on the world's edge"),
        ("spout={ name = 'TAP' }", "another `spout` has the name `tap`"),
        ("probe={ rect = [0, 0, 1, 1] }", "needs a `name`"),
        ("probe={ name = '=SUM(A1)' }", "starting with a letter"),
    ] {
        let error = read(&[set]).unwrap_err();
        assert!(error.starts_with("--set") && error.contains(cause), "{set}: {error}");
    }
}

#[test]
fn a_save_keeps_the_names_of_its_devices_and_probes() {
    let mut tank = Tank(Simulation::new(&read(&[]).unwrap()));
    let mut bytes = Vec::new();
    save::write(&Snapshot::capture(&mut tank.world, None), &mut bytes).unwrap();
    let save = SceneSource::Save { name: "saved".into(), bytes };
    let overrides = ["spout.tap.on=false".into(), "probe.left.rect.width=10".into()];
    let mut resumed = Tank(Simulation::new(&save.open(&overrides).unwrap()));
    assert_eq!((resumed.run(5).count("sand"), resumed.probes()["left"]), (0, 81.0));
    let error = save.open(&["paint.big door.rect.x=1".into()]).unwrap_err().to_string();
    assert!(error.contains("a save keeps only the cells"), "{error}");
}
