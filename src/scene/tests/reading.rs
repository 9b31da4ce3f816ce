//! Reading scenes: defaults, overrides, paint, materials, and the message for each mistake.

use crate::scene::{BUILT_IN, Field, SETTINGS, Scene, Settings};
use crate::testing::Tank;

fn error_of(toml: &str) -> String {
    Scene::from_toml(toml).unwrap_err().to_string()
}

fn with_overrides(overrides: &[&str]) -> Result<Scene, String> {
    let overrides: Vec<_> = overrides.iter().map(ToString::to_string).collect();
    Scene::read("scene", "", &overrides).map_err(|error| error.to_string())
}

#[test]
fn every_built_in_scene_reads_and_describes_itself() {
    for scene in BUILT_IN {
        assert!(!scene.read().unwrap().description.is_empty(), "{}", scene.name);
    }
}

#[test]
fn the_defaults_are_the_classic_values() {
    let classic = Scene::open("classic-boids", &[]).unwrap().settings;
    assert_eq!(classic.flock, Settings::default().flock);
    assert_eq!(classic.world, Settings::default().world);
    assert_eq!(
        Scene::open("classic-sand", &["view.plain=false"]).unwrap().settings,
        Settings::default()
    );
}

#[test]
fn each_setting_has_a_field_of_its_own() {
    for setting in SETTINGS.iter() {
        let value = match (setting.field)(&mut Settings::default()) {
            Field::Number(_, scale) if *scale.limits.end() < 7.0 => "0.75".into(),
            Field::Number(..) | Field::Count(..) | Field::Seed(_) => "7".into(),
            Field::Flag(flag) => (!*flag).to_string(),
            Field::Choice(choice) => {
                choice.names()[(choice.chosen() + 1) % choice.names().len()].to_owned()
            }
            Field::Point(_) => "[7, 7]".into(),
        };
        // As a link is read, since many of these have no effect in the default world.
        let set = [format!("{}={value}", setting.key)];
        let read =
            Scene::read_through(&crate::scene::read_bytes, "scene", "", &set).unwrap().settings;
        let changed: Vec<_> = SETTINGS
            .iter()
            .filter(|other| other.show(read) != other.show(Settings::default()))
            .map(|other| other.key)
            .collect();
        assert_eq!(changed, [setting.key]);
        assert_eq!(setting.show(read), value);
    }
}

#[test]
fn an_unknown_key_is_reported_with_its_line_and_the_nearest_known_key() {
    for (toml, line, unknown, nearest) in [
        ("seed = 1\n[flock]\ncuont = 3", 3, "flock.cuont", "flock.count"),
        (
            "[flock]\n\ncohesion = { raduis = 1 }",
            3,
            "flock.cohesion.raduis",
            "flock.cohesion.radius",
        ),
        ("[wrold]\nwidth = 3", 1, "wrold", "world"),
        ("[world]\ngravity = 1", 2, "world.gravity", "sand.gravity"),
        ("[[spout]]\n[[spout]]\nextnet = 2", 3, "spout.extnet", "spout.extent"),
    ] {
        assert_eq!(
            error_of(toml),
            format!(
                "scene, line {line}: unknown key `{unknown}`; the nearest known key is `{nearest}`"
            )
        );
    }
}

#[test]
fn a_bad_value_is_reported_by_key_and_line() {
    for (toml, expected) in [
        ("\nflock.dt = nan", "line 2: `flock.dt` must be a number from 0 to 1000, not nan"),
        (
            "flock.cohesion.radius = -1",
            "`flock.cohesion.radius` must be a number from 0 to 1000000, not -1",
        ),
        ("world.width = 1e9", "`world.width` must be a whole number from 1 to 16384, not 1e9"),
        ("world.width = 10.5", "must be a whole number"),
        ("flock.count = 99999999999999999999999999999999999999999", "must be a whole number"),
        (
            "flock.boundary = 'bounce'",
            "must be \"wrap\" or \"reflect\" or \"remove\", not 'bounce'",
        ),
        ("flock = 3", "`flock` must be a table, not 3"),
        ("seed = 1\nSEED = 2", "line 2: `seed` is given twice"),
        ("[flock\n", "line 1: not valid TOML"),
        ("fish = [{ position = [inf, 1] }]", "`fish.position` must be a number"),
        ("fish = [{ position = [11, 1] }]", "must be inside the region, [0, 0] to [10, 10]"),
        ("paint = [{ rect = [1, 2, 3] }]", "must be [x, y, width, height]"),
        ("paint = [{ rect = [1, 2, -3, 4] }]", "no negative width"),
        ("paint = [{ material = 'sand' }]", "needs exactly one of"),
        (
            "spout = [{ material = 'snad' }]",
            "unknown material `snad`; the nearest known one is `sand`",
        ),
        ("[[paint]]\nmap = '''\nss\ns§\n'''", "line 4: no material has the symbol '§'"),
    ] {
        assert!(error_of(toml).contains(expected), "{}", error_of(toml));
    }
}

#[test]
fn overrides_need_no_quotes_or_brackets_and_the_last_wins() {
    let scene = with_overrides(&[
        "flock.count=1",
        "flock.cursor.at=3,4",
        "sand.scan=left-to-right",
        "flock.dt=.5",
        "flock.count = 2",
    ]);
    let expected =
        "sand.scan = 'left-to-right'\nflock = { count = 2, dt = 0.5, cursor.at = [3, 4] }";
    assert_eq!(scene.unwrap().settings, Scene::from_toml(expected).unwrap().settings);
}

#[test]
fn a_bad_override_is_reported_by_its_text() {
    assert!(
        with_overrides(&["flock.count"])
            .unwrap_err()
            .starts_with("--set flock.count: write it as KEY=VALUE")
    );
    assert!(
        with_overrides(&["flock.dt=fast"])
            .unwrap_err()
            .starts_with("--set flock.dt=fast: `flock.dt` must be a number")
    );
    assert!(!with_overrides(&["a\nb=1"]).unwrap_err().contains('\n'));
}

#[test]
fn paint_is_applied_in_order_and_clipped() {
    let tank = Tank::new(
        "world = { width = 6, height = 3 }
         paint = [
             { rect = [-1000000000, -5, 1000000000, 99] },
             { material = 'sand', rect = [-2, 0, 1000000000, 2] },
             { material = 'empty', rect = [1, 1, 2, 1] },
             { at = [4, 1], map = \"#.#\\n.##\" },
         ]",
    );
    assert_eq!(tank.map(), ["....#.", "s..ss#", "ssssss"]);
}

#[test]
fn ellipses_and_polygons_fill_the_cells_whose_centres_they_hold() {
    let tank = Tank::new(
        "world = { width = 9, height = 4 }\npaint = [{ ellipse = [0, 0, 4, 4] }, { polygon = [[5, 0], [9, 0], [5, 4]] }]",
    );
    assert_eq!(tank.map(), [".##..#...", "####.##..", "####.###.", ".##..####"]);
}

#[test]
fn a_mistake_in_a_table_is_reported_by_name_and_line() {
    for (toml, line, name, cause) in [
        ("[[material]]\nname = 'goo'\nphase = 'plasma'", 3, "goo", "`material.phase` must be"),
        ("[[material]]\nname = 'goo'\ndensty = 3", 3, "goo", "`material.density`"),
        ("[[material]]\nname = 'goo'\nsymbol = 'w'", 3, "goo", "already stands for `water`"),
        ("[[material]]\nname = 'goo'\npalette = ['red']", 3, "goo", "colours such as"),
        ("[[material]]\nname = '=cmd'", 2, "=cmd", "starting with a letter"),
        ("[[material]]\nname = '‹à‹›'", 2, "‹à‹›", "save the file as UTF-8"),
        ("[[reaction]]\nmaterial = 'oil'\nbecomes = 'fier'", 3, "oil", "`fire`"),
        ("[[reaction]]\nmaterial = 'oil'\nother_becomes = 'fire'", 3, "oil", "with `touching`"),
        ("[[reaction]]\nmaterial = 'oil'\ntouching = 'ice'", 1, "oil", "does nothing"),
        ("[[species]]\nname = 'eel'\nsize = -1", 3, "eel", "`species.size` must be"),
        ("[[fish]]\nspecies = 'eel'", 2, "eel", "sardine"),
    ] {
        let message = error_of(toml);
        assert!(
            message.contains(&format!("line {line}:"))
                && message.contains(name)
                && message.contains(cause),
            "{message}"
        );
    }
    let too_many: String = (0..300).map(|n| format!("[[material]]\nname = 'm{n}'\n")).collect();
    assert!(error_of(&too_many).contains("the limit of 255 materials"));
}

#[test]
fn a_scene_adds_materials_and_reactions_and_changes_known_ones() {
    let keys = "material = [{ name = 'Slime', symbol = 'S', phase = 'liquid' }, { name = 'sand', phase = 'solid' }]
        reaction = [
            { material = 'slime', touching = 'stone', other_becomes = 'glass' },
            { material = 'gunpowder', touching = ['lava', 'fire', 'ember'], chance = 0 },
        ]";
    let mut tank = Tank::from_map(keys, &["SGsGx", ".G.Gu", "#G.GG"]);
    assert_eq!(tank.run(3).map()[1..], ["SG.Gu", "GG.GG"]);
}

#[test]
fn every_built_in_material_is_its_own_and_takes_part_in_a_reaction() {
    let materials = Scene::from_toml("").unwrap().materials;
    assert!(materials.iter().count() > 24);
    let reactions: Vec<_> =
        materials.iter().flat_map(|(_, material)| &material.reactions).collect();
    for (id, material) in materials.iter().skip(1) {
        let is_product = reactions
            .iter()
            .any(|reaction| [reaction.becomes, reaction.other_becomes].contains(&Some(id)));
        // The chiller acts through its temperature alone, mercury and rubble through their weight,
        // and graphite through its resistance. Basalt and turf are there to stay as they are.
        let is_inert = material.keeps_temperature
            || material.density > 4000.0
            || material.resistance.is_some()
            || ["basalt", "turf"].contains(&material.name.as_str());
        assert!(!material.reactions.is_empty() || is_product || is_inert, "{}", material.name);
        assert!(
            material.description.ends_with('.')
                && materials.with_symbol(material.symbol) == Some(id)
        );
    }
}

#[test]
fn automatic_symbols_are_letters_and_yield_to_chosen_ones() {
    let materials = Scene::from_toml(
        "material = [{ name = 'gem stone' }, { name = 'quartz' }, { name = 'jade', symbol = 'q' }]",
    )
    .unwrap()
    .materials;
    let symbol = |name| materials[materials.named(name).unwrap()].symbol;
    assert!(
        symbol("gem stone").is_alphabetic() && symbol("quartz") == 'Q' && symbol("jade") == 'q'
    );
}

#[test]
fn reactions_on_different_sides_both_hold() {
    let rule = |side| {
        format!(
            "{{ material = 'metal', touching = 'stone', side = '{side}', other_becomes = 'glass' }}"
        )
    };
    let keys = format!("reaction = [{}, {}]", rule("left"), rule("right"));
    assert_eq!(Tank::from_map(&keys, &[".#.", "#M#"]).run(3).map(), [".#.", "GMG"]);
}

#[test]
fn a_word_processors_mistakes_are_named_in_plain_words() {
    for (toml, advice) in [
        ("description = “a tank”", "straight quotes"),
        ("flock.max_speed = 0,5", "as in 0.5"),
        ("{\\rtf1 seed = 1}", "plain text"),
    ] {
        assert!(error_of(toml).contains(advice), "{}", error_of(toml));
    }
}

#[test]
fn a_dotted_key_that_lands_under_another_table_is_told_where_to_go() {
    for table in ["[sand]", "[[paint]]"] {
        let error = Scene::from_toml(&format!("{table}\nfluid.enabled = true")).unwrap_err();
        let advice = "to set `fluid.enabled`, put it before the first [table]";
        assert!(error.to_string().ends_with(advice), "{error}");
    }
}
