//! A scene's own materials come before the built-in ones that are `replaceable`.

use crate::Scene;
use crate::sand::{Material, Materials};

fn material_in<'a>(scene: &'a Scene, name: &str) -> &'a Material {
    &scene.materials[scene.materials.named(name).unwrap()]
}

#[test]
fn a_scenes_own_material_keeps_a_name_or_a_symbol_that_a_replaceable_one_has() {
    let scene = Scene::from_toml(
        "material = [{ name = 'clay' }, { name = 'slime' }, { name = 'x', symbol = 'R' }, { name = 'flammable' }]",
    )
    .unwrap();
    for name in ["clay", "flammable"] {
        let own = material_in(&scene, name);
        assert!(own.reactions.is_empty() && own.density == 1500.0 && own.has_classic_slope());
    }
    let symbols = ["clay", "slime", "x"].map(|name| material_in(&scene, name).symbol);
    assert_eq!(symbols, ['L', 'S', 'R']);
    let all: std::collections::BTreeSet<_> =
        scene.materials.iter().map(|(_, it)| it.symbol).collect();
    assert_eq!(all.len(), scene.materials.iter().count());
}

#[test]
fn a_scene_that_fills_the_table_still_opens() {
    let own = (0..Materials::LIMIT - 36).map(|nth| format!("[[material]]\nname = 'own {nth}'\n"));
    let scene = Scene::from_toml(&own.collect::<String>()).unwrap();
    assert!(scene.materials.named("own 218").is_some() && scene.materials.named("cork").is_none());
}

/// A scene may use any other name, so a new built-in material that is not `replaceable` would
/// change scenes that exist. It would also renumber their own materials, and so their checksums.
#[test]
fn every_built_in_material_after_the_chiller_is_replaceable() {
    let scene = Scene::from_toml("material = { name = 'own' }").unwrap();
    let names: Vec<_> = scene.materials.iter().map(|(_, it)| it.name.as_str()).collect();
    assert_eq!(names[35..38], ["chiller", "own", "fine sand"]);
}

#[test]
fn a_built_in_reaction_that_names_a_replaced_material_is_left_out() {
    let frozen_brine = |toml| {
        let scene = Scene::from_toml(toml).unwrap();
        let freezing = material_in(&scene, "brine").reactions.iter().find(|it| it.below.is_some());
        scene.materials[freezing.unwrap().becomes.unwrap()].name.clone()
    };
    assert_eq!(["", "material = { name = 'sea ice' }"].map(frozen_brine), ["sea ice", "ice"]);
}

#[test]
fn a_scene_may_take_a_built_in_tag_from_every_material() {
    let scene = Scene::from_toml("material = [{ name = 'salt', tags = [] }, { name = 'sugar' }]");
    assert_eq!(material_in(&scene.unwrap(), "sugar").reactions, []);
}
