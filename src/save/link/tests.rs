//! Links that open what they were made of, stored ones, and spoilt ones.

use std::collections::BTreeSet;

use rand::RngExt;

use super::lines::Piece;
use super::*;
use crate::Simulation;
use crate::edit::Edit;
use crate::scene::BUILT_IN;
use crate::testing::{Tank, rng};

fn opened(fragment: &str) -> Result<Scene, String> {
    Address::open_given(&format!("{PAGE}#{fragment}"), &[]).map_err(|error| error.to_string())
}

fn checksum_after(ticks: usize, scene: &Scene) -> u64 {
    Tank(Simulation::new(scene)).run(ticks).checksum()
}

fn moment_of(tank: &mut Tank) -> String {
    to_moment(&Snapshot::capture(&mut tank.world, None)).unwrap()
}

#[test]
fn a_built_in_scene_with_ten_changed_settings_takes_under_200_characters() {
    let changes = [
        "seed=123456",
        "flock.noise=12.5",
        "flock.count=345",
        "sand.gravity=0.125",
        "flock.separation.weight=1.75",
        "flock.separation.radius=0.55",
        "flock.alignment.weight=0.35",
        "flock.alignment.radius=1.25",
        "flock.cohesion.weight=0.65",
        "flock.cohesion.radius=1.45",
    ];
    for built_in in BUILT_IN {
        // The models of Vicsek and Couzin refuse the rules that they do not use.
        let is_used = |change: &&str| Scene::open(built_in.name, &[*change]).is_ok();
        let is_boids = !["vicsek", "couzin", "leaders"].contains(&built_in.name);
        let changes: Vec<_> = changes.into_iter().filter(|it| is_boids || is_used(it)).collect();
        let scene = Scene::open(built_in.name, &changes).unwrap();
        let fragment = to_start(&scene).unwrap();
        assert!(fragment.len() < 150, "{}: {fragment}", built_in.name);
        let reopened = opened(&fragment).unwrap();
        assert!(reopened.settings == scene.settings && !reopened.is_save());
    }
}

#[test]
fn a_start_that_no_built_in_scene_gives_is_held_whole() {
    let changed = Scene::open("classic-sand", &["paint={ rect = [0, 0, 9, 9] }"]).unwrap();
    for scene in [changed, Scene::from_toml("flock.count = 20").unwrap()] {
        let reopened = opened(&to_start(&scene).unwrap()).unwrap();
        assert_eq!(checksum_after(50, &reopened), checksum_after(50, &scene));
    }
}

#[test]
fn a_moment_goes_on_exactly_as_the_unbroken_run() {
    for name in ["aquarium", "harbour", "mill", "ferry"] {
        let mut tank = Tank::built_in(name, &[]);
        let reopened = opened(&moment_of(tank.run(30))).unwrap();
        assert_eq!(checksum_after(30, &reopened), tank.run(30).checksum());
    }
}

#[test]
fn a_drawing_of_3000_cells_takes_a_few_thousand_characters() {
    let drawing = [
        "paint=[{ material = 'glass', rect = [100, 20, 300, 5] }, { material = 'sand', rect = [200, 90, 50, 30] }]",
    ];
    let fragment = moment_of(Tank::built_in("empty", &drawing).run(300));
    assert!(fragment.len() < 6000, "{}", fragment.len());
}

#[test]
fn rounded_wind_and_currents_make_a_short_link_that_goes_on_exactly() {
    let fire = "{ material = 'fire', ellipse = [230, 104, 10, 10] }";
    let water = "{ material = 'water', rect = [0, 0, 120, 60] }";
    for (disturbance, ticks, limit) in [(fire, 5, 4000), (fire, 120, 4000), (water, 30, 20_000)] {
        let paint =
            format!("paint=[{{ material = 'wood', rect = [200, 97, 100, 7] }}, {disturbance}]");
        let mut tank = Tank::built_in("empty", &[&paint]);
        assert!(is_worth_rounding(&Snapshot::capture(&mut tank.run(ticks).world, None)));
        tank.edit(Edit::RoundCurrents);
        let short = moment_of(&mut tank);
        assert!(short.len() < limit, "{} characters with {disturbance}", short.len());
        assert_eq!(checksum_after(20, &opened(&short).unwrap()), tank.run(20).checksum());
    }
}

#[test]
fn currents_are_not_rounded_where_that_gains_little_or_not_enough() {
    let still = Tank::built_in("empty", &["paint={ rect = [0, 0, 100, 7] }"]);
    for mut tank in [still, Tank::built_in("aquarium", &[])] {
        assert!(!is_worth_rounding(&Snapshot::capture(&mut tank.run(3).world, None)));
    }
}

#[test]
fn a_link_keeps_a_users_text_and_none_of_their_folders() {
    let text = "description = '<b>水槽</b> & #1'";
    let scene = Scene::read("/home/someone/tank.toml", text, &[]).unwrap();
    let reopened = opened(&to_start(&scene).unwrap()).unwrap();
    assert_eq!([reopened.name, reopened.description], ["tank", "<b>水槽</b> & #1"]);
}

#[test]
fn links_of_version_1_keep_opening() {
    let samples = include_str!("../../../tests/samples/links-1.txt");
    assert_eq!(samples.lines().count(), 2, "one of each kind");
    for line in samples.lines() {
        let (checksum, link) = line.split_once(' ').unwrap();
        let scene = Address::open_given(link, &[]).unwrap();
        assert_eq!(format!("{:016x}", checksum_after(20, &scene)), checksum);
    }
    assert_eq!(
        lines::COMMON_TEXTS.map(|text| xxh3_64(text.as_bytes())),
        [14687369041566315752, 6920830020887353085, 1105724136305113163, 14561028350216272586],
        "stored links point into them"
    );
}

#[test]
fn the_keys_and_scenes_that_stored_links_name_keep_their_names() {
    let first_keys: toml::Table = toml::from_str(lines::COMMON_TEXTS[0]).unwrap();
    let known = |key: &str| {
        SETTINGS.iter().any(|it| it.key == key || it.key.starts_with(&format!("{key}.")))
    };
    for (table, keys) in first_keys.iter().filter_map(|(name, it)| Some((name, it.as_table()?))) {
        assert!(keys.keys().all(|key| known(&format!("{table}.{key}"))), "{table}");
    }
    let scenes = "aquarium dam-break harbour water-wheel icebergs river surf fountain bait-ball volcano \
        garden reef empty stranded chute round-up ferry water-tower classic-boids classic-sand \
        scan-orders hourglass vessels siphon school mill swarm ocean avalanche";
    assert!(scenes.split(' ').all(|name| BuiltIn::named(name).is_ok()));
}

#[test]
fn no_two_settings_share_a_code() {
    assert_eq!(SETTINGS.iter().map(code_of).collect::<BTreeSet<_>>().len(), SETTINGS.len());
}

#[test]
fn a_link_opens_as_mail_and_chat_deliver_it() {
    let scene = Scene::open("mill", &["seed=9"]).unwrap();
    let fragment = to_start(&scene).unwrap();
    let (start, end) = fragment.split_at(10);
    for text in [
        format!(" <{PAGE}#{fragment}>\n"),
        format!("{PAGE}#{start}\r\n{end}."),
        format!("HTTPS://example.org/?utm_source=mail&scene=reef#{fragment}"),
        format!("{PAGE}index.html?Scene=MILL&seed=9"),
        format!("{PAGE}?scene=mill&set=seed%3D9"),
    ] {
        assert!(is_link(&text), "{text}");
        assert_eq!(Address::open_given(&text, &[]).unwrap().settings, scene.settings, "{text}");
    }
}

#[test]
fn a_link_that_is_cut_or_changed_anywhere_is_called_damaged() {
    let fragment = moment_of(&mut Tank::built_in("classic-boids", &[]));
    let mut rng = rng(1);
    for _ in 0..200 {
        let at = rng.random_range(2..fragment.len());
        let (start, end) = fragment.split_at(at);
        let other = if end.starts_with('A') { 'B' } else { 'A' };
        for spoilt in [start.into(), format!("{start}{other}{}", &end[1..])] {
            assert!(opened(&spoilt).unwrap_err().contains("damaged or cut short"));
        }
    }
}

#[test]
fn a_refused_link_names_the_cause() {
    let world = |format, text, sections| {
        packing::pack(&Link::World { name: String::new(), format, text, sections }).unwrap()
    };
    let repeated = (0..9000).map(|_| Piece::Common { first: 0, count: 1000 }).collect();
    let later_lines = vec![Piece::Common { first: 60_000, count: 1 }];
    let unknown = Change { code: [0, 0], value: "1".into() };
    let later_setting = Link::BuiltIn { name: "mill".into(), changes: vec![unknown] };
    for (ending, cause) in [
        ("#2.abc".into(), "a newer Shoal"),
        (format!("#{}", packing::pack(&later_setting).unwrap()), "a newer Shoal"),
        (format!("#{}", world(99, vec![], vec![])), "a newer Shoal"),
        (format!("#{}", world(2, later_lines, vec![])), "a newer Shoal"),
        (format!("#{}", world(2, repeated, vec![])), "limit of 1 MB"),
        (format!("#{}", world(2, vec![], vec![0; 33 << 20])), "limit of 32 MB"),
        (format!("#1.{}", "A".repeat(4_000_000)), "limit of 4000000 characters"),
        ("?scene=nowhere".into(), "there is no scene `nowhere`"),
        ("?scene=mill&set=flock.from=Cargo.toml".into(), "a link cannot name a file"),
        ("about.html".to_owned(), "names no scene"),
    ] {
        let message = Address::open_given(&format!("{PAGE}{ending}"), &[]).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_address_gives_its_last_tick_its_language_and_whether_it_is_embedded() {
    let address = Address::read("http://a/?ticks=40&lang=ja-JP&embed=1");
    assert_eq!((address.last_tick(), address.is_embedded), (Ok(Some(40)), true));
    assert_eq!(address.language, Some(crate::text::Language::Japanese));
    assert!(!Address::read("http://a/?embed=0").is_embedded);
    assert!(Address::read("http://a/?ticks=-1").last_tick().is_err());
}
