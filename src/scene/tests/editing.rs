//! Materials and species that are copied and changed in a running world.

use std::sync::Arc;

use bevy::prelude::*;

use crate::Scene;
use crate::edit::{Edit, History, LoadedScene, Request, Snapshot};
use crate::sand::{Heat, Material, Matter, Reaction};
use crate::scene::Part;
use crate::testing::Tank;

fn scene_of(tank: &Tank) -> Arc<Scene> {
    tank.world.resource::<LoadedScene>().0.clone()
}

/// A pond with a copy of sand that is light and turns to oil in water, and a fast copy of a species.
fn edited_pond(history: &mut History) -> Tank {
    let mut tank = Tank::layers(&[("water", 20)]);
    let (scene, id) = scene_of(&tank).with_copy_of_material(tank.material("sand")).unwrap();
    let scene = Arc::new(scene);
    let mut material =
        Material { name: " Pumice ".into(), density: 400.0, ..scene.materials[id].clone() };
    material.reactions.push(Reaction {
        touching: Some([tank.material("water")].into_iter().collect()),
        chance: 0.001,
        becomes: Some(tank.material("oil")),
        ..default()
    });
    let scene = Arc::new(scene.with_material(id, &material).unwrap());
    let (scene, twin) = scene.with_copy_of_species(default()).unwrap();
    let scene = Arc::new(scene);
    let species = crate::flock::Species { speed: 3.0, ..scene.species_table[twin].clone() };
    let scene = scene.with_species(twin, &species).unwrap();
    for request in [Request::Checkpoint, Request::Edit(Edit::Redefine(scene.into()))] {
        history.handle(&mut tank.world, request);
    }
    let stroke = Edit::Stroke { brush: tank.brush("pumice", 5), path: vec![IVec2::new(20, 40)] };
    history.handle(&mut tank.world, Request::Edit(stroke));
    tank
}

#[test]
fn a_changed_copy_acts_at_once_and_is_saved_and_exported_with_the_world() {
    let mut tank = edited_pond(&mut History::default());
    assert!(tank.run(300).mean_y("pumice") > 18.0 && tank.count("oil") > 0);
    let mut reopened = tank.reopened();
    let exported = Tank::new(&Snapshot::capture(&mut tank.world, None).to_toml());
    assert_eq!(reopened.run(200).checksum(), tank.run(200).checksum());
    for other in [&reopened, &exported] {
        let scene = scene_of(other);
        let pumice = &scene.materials[other.material("pumice")];
        assert_eq!((pumice.density, pumice.reactions.len()), (400.0, 2));
        assert_eq!(scene.species_table.iter().last().unwrap().1.speed, 3.0);
    }
}

#[test]
fn undo_takes_a_new_material_away_and_rewind_replays_it() {
    let mut history = History::default();
    let mut tank = edited_pond(&mut history);
    let checksums: Vec<_> = (0..40)
        .map(|_| {
            history.run_tick(&mut tank.world, None);
            tank.checksum()
        })
        .collect();
    history.handle(&mut tank.world, Request::Seek(7));
    assert_eq!(tank.checksum(), checksums[6]);
    history.handle(&mut tank.world, Request::Seek(40));
    let edited = scene_of(&tank);
    history.handle(&mut tank.world, Request::Undo);
    assert!(scene_of(&tank).materials.named("pumice").is_none());
    assert!(scene_of(&tank).is_same_as(&edited));
}

#[test]
fn a_copy_of_water_puts_out_embers_as_water_does() {
    let mut tank = Tank::layers(&[("ember", 1)]);
    let (scene, _) = scene_of(&tank).with_copy_of_material(tank.material("water")).unwrap();
    tank.edit(Edit::Redefine(scene.into()));
    let path = vec![IVec2::new(0, 4), IVec2::new(39, 4)];
    tank.edit(Edit::Stroke { brush: tank.brush("water 2", 3), path });
    assert_eq!(tank.run(25).count("ember"), 0);
}

#[test]
fn each_mistake_names_its_part_and_its_cause() {
    let tank = Tank::new("material = [{ name = 'goo' }]");
    let scene = scene_of(&tank);
    let check = |name: &str, change: &dyn Fn(&mut Material), part: Part, cause: &str| {
        let mut material = scene.materials[tank.material(name)].clone();
        change(&mut material);
        let mistake = scene.with_material(tank.material(name), &material).unwrap_err();
        assert!(
            mistake.part == part
                && crate::text::Language::English.say(mistake.cause.clone()).contains(cause),
            "{mistake:?}"
        );
    };
    let melts =
        Reaction { above: Some(Heat(99)), chance: 1.0, becomes: Some(default()), ..default() };
    check("sand", &|it| it.name = "grit".into(), Part::Name, "make a copy");
    check("goo", &|it| it.name = "Water".into(), Part::Name, "is taken");
    check("goo", &|it| it.name = "solid".into(), Part::Name, "is taken");
    check("goo", &|it| it.name = "=1+1".into(), Part::Name, "starting with a letter");
    check("kelp", &|it| it.phase = Matter::Gas, Part::Phase, "only a solid");
    check("goo", &|it| it.reactions = vec![melts, melts], Part::Reaction(1), "same trigger");
    let idle = Reaction { becomes: None, ..melts };
    check("goo", &|it| it.reactions = vec![idle], Part::Reaction(0), "does nothing");
    let never = Reaction { chance: 0.0, ..melts };
    check("goo", &|it| it.reactions = vec![never], Part::Reaction(0), "above 0");
    let lonely = Reaction { copies: true, ..melts };
    check(
        "goo",
        &|it| it.reactions = vec![lonely],
        Part::Reaction(0),
        "need something in `touching`",
    );
}
