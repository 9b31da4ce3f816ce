//! The reference pages in `docs` list exactly the keys, materials and species that exist.

use std::collections::BTreeSet;

use super::keys::limits_of;
use crate::flock::{Rule, Species};
use crate::sand::{Growth, Material, Materials, Reaction};
use crate::scene::devices::probe::KEYS;
use crate::scene::keys::{self, Key, Keyed};
use crate::scene::{Field, SETTINGS, Scene, Setting, Settings};
use crate::text::Language;

#[test]
fn the_reference_lists_every_setting_as_it_is_declared() {
    let row = |setting: &Setting| {
        let values = match (setting.field)(&mut Settings::default()) {
            Field::Number(_, scale) | Field::Count(_, scale) => {
                format!("{} to {}", scale.limits.start(), scale.limits.end())
            }
            Field::Seed(_) => "0 to 2⁶⁴ − 1".into(),
            Field::Flag(_) => "true, false".into(),
            Field::Choice(choice) => choice.names().join(", "),
            Field::Point(_) => "`[x, y]`".into(),
        };
        let help = setting.panel.map(|_| Language::English.say(setting.help()));
        let default = setting.show(Settings::default());
        format!("| `{}` | {default} | {values} | {}", setting.key, help.unwrap_or_default())
    };
    let page = include_str!("../../../docs/scenes.md");
    let table = page.lines().skip_while(|line| !line.starts_with("| `seed`"));
    let shown: Vec<_> = table.take_while(|line| !line.is_empty()).collect();
    for (line, expected) in shown.iter().zip(SETTINGS.iter().map(row)) {
        assert!(line.starts_with(&expected), "docs/scenes.md should hold:\n{expected}");
    }
    assert_eq!(shown.len(), SETTINGS.len());
}

/// How a key's row in the reference starts: with its name, its default and the values that it takes.
fn start_of_row<T: Keyed>(key: &Key<T>) -> String {
    use keys::Field::*;
    let mut entry = T::with_defaults();
    let line = key.to_toml(&entry, &Materials::default()).concat();
    let mut default = line.split_once(" = ").map_or("none".into(), |(_, it)| format!("`{it}`"));
    let Some(field) = key.field(&mut entry) else { return format!("| `{}` |", key.name) };
    let range = limits_of(&field).map(|[least, most]| format!("{least} to {most}"));
    let values = match field {
        Number(..) | Optional { .. } | Temperature(..) => range.unwrap(),
        Count(..) | SmallCount(..) => range.unwrap() + ", whole",
        Flag(_) => "true, false".into(),
        Choice(choice) => choice.names().join(", "),
        Text(_) | ShortText(_) => "text".into(),
        Symbol(_) => {
            default = "a free letter".into();
            "one character".into()
        }
        Tags(_) | MaterialSet(_) => "names".into(),
        Palette(_) | FishColours(_) => "colours".into(),
        Direction(_) => "`[x, y]`".into(),
        Material(_) | OptionalMaterial(_) => "a material".into(),
        Growth(_) | Rule(_) => "a table".into(),
    };
    format!("| `{}` | {default} | {values} |", key.name)
}

fn check_table_of_keys<T: Keyed>(page: &str) {
    let heading = format!("| Key of a {} |", T::TABLE);
    let rows = page.lines().skip_while(|line| !line.starts_with(&heading)).skip(2);
    let shown: Vec<_> = rows.take_while(|line| !line.is_empty()).collect();
    for (nth, expected) in T::KEYS.iter().map(start_of_row).enumerate() {
        let is_shown = shown.get(nth).is_some_and(|row| row.starts_with(&expected));
        assert!(is_shown, "row {} under `{heading}` should start:\n{expected}", nth + 1);
    }
    assert_eq!(shown.len(), T::KEYS.len(), "{heading}");
}

#[test]
fn the_reference_lists_every_key_of_a_material_a_reaction_and_a_species_as_it_is_declared() {
    let materials = include_str!("../../../docs/materials.md");
    check_table_of_keys::<Material>(materials);
    check_table_of_keys::<Growth>(materials);
    check_table_of_keys::<Reaction>(materials);
    let fish = include_str!("../../../docs/fish.md");
    check_table_of_keys::<Species>(fish);
    check_table_of_keys::<Rule>(fish);
}

/// The readers of the other lists name their keys in calls of `fields`, and a page in the tables headed "Key".
#[test]
fn the_reference_lists_exactly_the_keys_of_each_other_list() {
    let marked = |text: &'static str, mark| text.split(mark).skip(1).step_by(2);
    for (reader, page, shown_by_example) in [
        (
            include_str!("../challenge.rs"),
            include_str!("../../../docs/challenges.md"),
            &["goal"][..],
        ),
        (
            concat!(
                include_str!("../devices/spout.rs"),
                include_str!("../devices/pump.rs"),
                include_str!("../listed_fish.rs"),
                include_str!("../layers.rs"),
                include_str!("../parameters.rs"),
                include_str!("../actions.rs"),
                include_str!("../timetable/read.rs")
            ),
            include_str!("../../../docs/scenes.md"),
            &[],
        ),
    ] {
        let calls = reader.split(".fields([").skip(1).filter_map(|rest| rest.split(']').next());
        let read: BTreeSet<_> = calls.flat_map(|names| marked(names, '"')).chain(KEYS).collect();
        let tables =
            page.split("\n\n").filter(|it| it.starts_with("| Key") && !it.contains("`seed`"));
        let first_column = tables.flat_map(str::lines).skip(1).filter(|row| row.starts_with("| `"));
        let shown =
            first_column.filter_map(|row| row.split('|').nth(1)).flat_map(|it| marked(it, '`'));
        assert_eq!(read, shown.chain(shown_by_example.iter().copied()).collect());
    }
}

#[test]
fn the_reference_lists_every_material_and_species() {
    let scene = Scene::from_toml("").unwrap();
    let materials = scene.materials.iter().map(|(_, m)| {
        format!("| {} | `{}` | {:?} | {} |\n", m.name, m.symbol, m.phase, m.description)
    });
    let table: String = materials.collect();
    assert!(
        include_str!("../../../docs/materials.md").contains(&table),
        "docs/materials.md should hold:\n{table}"
    );
    let table: String = scene
        .species_table
        .iter()
        .map(|(_, species)| format!("| {} | {} |\n", species.name, species.description))
        .collect();
    assert!(
        include_str!("../../../docs/fish.md").contains(&table),
        "docs/fish.md should hold:\n{table}"
    );
}
