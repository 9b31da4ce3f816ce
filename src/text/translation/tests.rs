//! No language lacks a text, a value in one, or a glyph.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use super::*;
use crate::lab::Lesson;
use crate::scene::{BUILT_IN, Field, SETTINGS, Settings};

/// Each id with the names of the values in its text.
fn texts(language: Language) -> BTreeMap<&'static str, BTreeSet<&'static str>> {
    let lines = language.files().interface.lines().filter(|line| !line.starts_with('#'));
    let values = |text: &'static str| {
        text.split('$').skip(1).filter_map(|rest| rest.split(' ').next()).collect()
    };
    lines.filter_map(|line| line.split_once(" = ")).map(|(id, text)| (id, values(text))).collect()
}

fn source_in(folder: &Path) -> String {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.file_stem().unwrap() != "tests")
        .map(|path| if path.is_dir() { source_in(&path) } else { source_of(&path) })
        .collect()
}

/// The code of a file, without its tests.
fn source_of(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next();
    code.filter(|_| path.extension().unwrap() == "rs").unwrap_or_default().into()
}

#[test]
fn every_language_has_every_text_with_the_same_values() {
    for language in Language::ALL {
        assert!(FluentResource::try_new(language.files().interface.into()).is_ok());
        assert_eq!(texts(language), texts(Language::English));
    }
}

/// The ids that the editor builds from the declarations of a type's keys.
#[cfg(feature = "gui")]
fn texts_of_form<T: crate::scene::keys::Keyed>() -> Vec<String> {
    use crate::scene::keys::Field;
    let mut ids = Vec::new();
    for key in T::KEYS.iter().filter(|key| key.form_group.is_some()) {
        match key.field(&mut T::with_defaults()) {
            // These have a row for each of their parts, and none of their own.
            Some(Field::Growth(_) | Field::Rule(_) | Field::FishColours(_)) => continue,
            Some(Field::Choice(it)) => {
                ids.extend(it.names().iter().map(|name| format!("choice-{name}")));
            }
            _ => {}
        }
        ids.extend([key.label(), key.label() + "-help"]);
    }
    ids
}

#[cfg(feature = "gui")]
#[test]
fn the_texts_are_exactly_those_that_the_window_asks_for() {
    use crate::electricity::{PartKey, PartKind};
    use crate::flock::{Rule, Species};
    use crate::sand::{Growth, Material, Reaction};
    use crate::scene::Tool;
    use crate::scene::devices::probe::Measure;
    let known: BTreeSet<String> = texts(Language::English).into_keys().map(Into::into).collect();
    let families: BTreeSet<_> = known.iter().filter_map(|id| id.split('-').next()).collect();
    let is_id = |word: &&str| {
        word.split_once('-').is_some_and(|(family, _)| families.contains(family))
            && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-')
    };
    let source = source_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/ui"))
        + include_str!("../../scene/editing.rs")
        + include_str!("../../scene/reactions.rs");
    let mut asked: BTreeSet<String> = source.split('"').filter(is_id).map(Into::into).collect();
    for setting in SETTINGS.iter().filter(|setting| setting.panel.is_some()) {
        asked.extend([setting.label(), setting.help()]);
        if let Field::Choice(choice) = (setting.field)(&mut Settings::default()) {
            asked.extend(choice.names().iter().map(|name| format!("choice-{name}")));
        }
    }
    for lesson in Lesson::all() {
        asked.extend(lesson.steps.into_iter().map(|step| step.text).chain([lesson.title]));
    }
    asked.extend(texts_of_form::<Material>());
    asked.extend(texts_of_form::<Growth>());
    asked.extend(texts_of_form::<Reaction>());
    asked.extend(texts_of_form::<Species>());
    asked.extend(texts_of_form::<Rule>());
    asked.extend(
        Tool::all().flat_map(|tool| ["", "-help"].map(|end| format!("tool-{}{end}", tool.name()))),
    );
    for (site, measures) in [
        ("region", &Measure::OF_REGION[..]),
        ("line", &Measure::OF_LINE),
        ("body", &Measure::OF_BODY),
    ] {
        asked.extend(measures.iter().map(|measure| format!("probe-{site}-{}", measure.name())));
    }
    asked.extend(PartKind::ALL.map(|(name, _)| format!("part-{name}")));
    asked.insert("part-wire".into());
    asked.extend(PartKey::ALL.map(|key| format!("part-key-{}", key.name())));
    asked.extend(crate::edit::Clip::READY.map(|(name, _)| format!("ready-{name}")));
    // The rows of forms ask for their lines of help as they are drawn, which the window's tests do.
    let is_built = |id: &&String| id.strip_suffix("-help").is_some_and(|id| asked.contains(id));
    assert_eq!(asked.difference(&known).collect::<Vec<_>>(), [""; 0], "missing");
    let unused: Vec<_> = known.difference(&asked).filter(|id| !is_built(id)).collect();
    assert_eq!(unused, [""; 0], "unused");
}

#[test]
fn every_built_in_material_species_and_scene_has_its_japanese() {
    let mut english = BTreeSet::new();
    for scene in BUILT_IN.iter().map(|scene| scene.read().unwrap()) {
        for (_, material) in scene.materials.iter() {
            english.extend(
                [&material.name, &material.description, &material.group].map(String::clone),
            );
        }
        for (_, species) in scene.species_table.iter() {
            english.extend([&species.name, &species.description].map(String::clone));
        }
        english.extend(scene.challenge.iter().flat_map(|it| &it.goals).map(|it| it.text.clone()));
        english.extend(scene.devices.probes().map(|(name, _)| name.into()));
        english.extend(scene.parameters.iter().flat_map(|it| &it.list).map(|it| it.name.clone()));
        english.extend([scene.what_to_try().into(), scene.name]);
    }
    english.insert("edge".into());
    english.extend(Lesson::all().into_iter().map(|lesson| lesson.name));
    let contents = &TRANSLATIONS[Language::Japanese as usize].contents;
    let translated: BTreeSet<_> = contents.keys().cloned().collect();
    assert_eq!(english.symmetric_difference(&translated).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_users_own_text_stays_as_it_is() {
    assert_eq!(Language::Japanese.translate("sand"), "砂");
    assert_eq!(Language::Japanese.translate("my sand"), "my sand");
    let saved = phrase("news-saved").with("file", "{ $file }.shoal");
    assert_eq!(Language::English.say(saved), "Saved { $file }.shoal");
}

#[test]
fn a_systems_tag_chooses_the_language() {
    let tags = ["ja-JP", "JA_jp", "ja", "en-GB", "jam", ""].map(Language::of_tag);
    let japanese = Some(Language::Japanese);
    assert_eq!(tags, [japanese, japanese, japanese, Some(Language::English), None, None]);
}

#[cfg(feature = "gui")]
#[test]
fn the_windows_fonts_have_every_glyph_of_every_language() {
    use bevy_egui::egui::{FontId, text::Fonts};
    let mut fonts = Fonts::new(Default::default(), crate::ui::fonts());
    let font = FontId::proportional(12.0);
    assert!(!fonts.has_glyph(&font, 'ก'), "the check can fail");
    for files in Language::ALL.map(Language::files) {
        let letters =
            [files.interface, files.contents, files.causes].into_iter().flat_map(str::chars);
        let missing: String =
            letters.filter(|&c| c != '\n' && !fonts.has_glyph(&font, c)).collect();
        assert_eq!(missing, "");
    }
}

/// The code in some folders, without its comments, and with each continued string on one line.
fn code_in(folders: &[&str]) -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let source: String = folders.iter().map(|folder| source_in(&root.join(folder))).collect();
    let lines = source.lines().map(str::trim_start).filter(|line| !line.starts_with("//"));
    lines.collect::<Vec<_>>().join("\n").replace("\\\n", "")
}

/// The string literals in the source of some folders, as they are when the program runs.
fn literals_in(folders: &[&str]) -> Vec<String> {
    let code = code_in(folders).replace("'\"'", "");
    let code = code.replace("\\\\", "").replace("\\\"", "\0");
    code.split('"').skip(1).step_by(2).map(|literal| literal.replace('\0', "\"")).collect()
}

fn japanese_causes() -> &'static Causes {
    &TRANSLATIONS[Language::Japanese as usize].causes
}

#[test]
fn each_pattern_of_a_cause_is_in_the_source_and_gives_its_own_japanese() {
    assert!(japanese_causes().causes.len() > 200);
    let source = code_in(&["src"]).replace("\\\"", "\"");
    // These pieces of messages are themselves put together when the program runs.
    let joined = [
        "(in material",
        "(in species",
        "(in a reaction of",
        "the link:",
        ", not",
        "never unpickles",
    ];
    let is_known =
        |piece: &str| source.contains(piece.trim()) || joined.iter().any(|it| piece.contains(it));
    let is_stale = |english: &&String| !english.split("{}").all(is_known);
    let stale: Vec<_> = japanese_causes().causes.iter().map(|it| &it.0).filter(is_stale).collect();
    assert_eq!(stale, [""; 0]);
    for (english, japanese) in &japanese_causes().causes {
        let (mut message, mut expected) = (english.clone(), japanese.clone());
        for nth in 1..=english.matches("{}").count() {
            let value = format!("#{nth}");
            message = message.replacen("{}", &value, 1);
            expected = expected
                .replace(&format!("{{{nth}}}"), &value)
                .replace(&format!("<{nth}>"), &value);
            assert!(expected.contains(&value), "{japanese} lacks value {nth}");
        }
        assert_eq!(japanese_causes().translate(&message), expected, "{english}");
        if !english.starts_with("{}") {
            let in_file =
                japanese_causes().translate(&format!("a; b (in c).toml, line 3: {message}"));
            assert_eq!(in_file, format!("a; b (in c).toml の 3 行目：{expected}"));
        }
    }
}

#[test]
fn every_sentence_with_which_a_scene_or_a_save_is_refused_has_its_japanese() {
    let is_sentence = |text: &String| {
        let words = text.split(' ').filter(|word| word.bytes().all(|it| it.is_ascii_lowercase()));
        words.count() >= 4
            && !text.contains('\n')
            && !text.starts_with(|it: char| it.is_uppercase() || it == '#')
    };
    // Only the command line and the authors of features ever see these.
    let is_for_window = |text: &String| {
        !["--", "features ", "two tools", "two settings"].iter().any(|it| text.contains(it))
    };
    let sentences: Vec<_> = literals_in(&["src/scene", "src/save"])
        .into_iter()
        .filter(|text| is_sentence(text) && is_for_window(text))
        .collect();
    assert!(sentences.len() > 100);
    let is_missing = |text: &&String| {
        // A last pair of braces with nothing before it holds advice that is often empty.
        let translated = japanese_causes().translate(&text.replace("`{}`{}", "`{}`"));
        let is_word =
            |word: &&str| !word.is_empty() && word.bytes().all(|it| it.is_ascii_lowercase());
        let words: Vec<_> = translated.split(' ').collect();
        words.array_windows().any(|three: &[&str; 3]| three.iter().all(is_word))
    };
    assert_eq!(sentences.iter().filter(is_missing).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_commonest_mistakes_in_a_scene_are_explained_without_english() {
    let scenes = [
        "[world",
        "x = 1\nx = 2",
        "x = y",
        "x = [1",
        "x = \"y",
        "x",
        "world.width = １００",
        "view.backdrop = 'x'",
    ];
    for toml in scenes {
        let error = crate::scene::Scene::read("-", toml, &[]).err().unwrap();
        let said = japanese_causes().translate(&error.to_string());
        let unquoted: String = said.split(['`', '"', '\'']).step_by(2).collect();
        assert!(!unquoted.contains(|it: char| it.is_ascii_lowercase()), "{said}");
    }
}

#[test]
fn a_files_error_is_said_in_japanese_with_the_users_own_words_unchanged() {
    let toml = "[[material]]\nname = 'a list'\ndensity = 'true or false'";
    let error = crate::scene::Scene::read("a: b.toml", toml, &[]).err().unwrap();
    let said = Language::Japanese.say(phrase("failure-open").with("cause", &error));
    assert!(
        said.starts_with("開けませんでした：a: b.toml の 3 行目：`material.density` は「"),
        "{said}"
    );
    assert!(said.ends_with("（現在は 'true or false'）（素材 `a list` の中）"), "{said}");
    let english = Language::English.say(phrase("failure-open").with("cause", &error));
    assert_eq!(english, format!("Could not open it: {error}"));
}
