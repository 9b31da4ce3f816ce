//! Tests that the feature of `examples/rain`, which uses only public names, gets all that the API
//! promises to a feature.

use bevy::prelude::*;

use crate::Scene;
use crate::edit::{Edit, History, Request};
use crate::testing::clouds::{AddCloud, Clouds, DROP};
use crate::testing::{Tank, with_rain};

const CLOUD: AddCloud = AddCloud { from: IVec2::new(40, 90), to: IVec2::new(60, 90) };

fn rainfall(toml: &str) -> u64 {
    let mut tank = Tank::new(toml);
    tank.apply(CLOUD);
    tank.run(100).count("water")
}

#[test]
fn a_features_setting_is_a_scene_key_with_a_default_limits_and_events() {
    with_rain(|| {
        assert!((35..=65).contains(&rainfall("")), "{}", rainfall(""));
        assert_eq!(rainfall("[rain]\nchance = 0"), 0);
        let stopping = "rain.chance = 1\nevent = { tick = 10, set = { rain.chance = 0 } }";
        assert!((8..=10).contains(&rainfall(stopping)), "{}", rainfall(stopping));

        let refusal = |key| Scene::open("empty", &[key]).unwrap_err().to_string();
        assert!(refusal("rain.chance=2").contains("must be a number from 0 to 1"));
        assert!(refusal("rain.chanse=1").contains("the nearest known key is `rain.chance`"));
    });
}

#[test]
fn a_features_state_and_setting_run_on_from_a_save() {
    with_rain(|| {
        let mut tank = Tank::new("rain.chance = 0.9\ntools.selected = 'cloud'");
        tank.apply(CLOUD);
        let mut opened = tank.run(30).reopened();
        assert_eq!(opened.resource::<Clouds>(), tank.resource::<Clouds>());
        assert_eq!(opened.run(30).checksum(), tank.run(30).checksum());
        assert!(tank.count("water") > 40);
        assert!(!Scene::from_toml("").unwrap().to_standalone_toml().contains("[rain]"));
    });
}

#[test]
fn a_features_edit_is_replayed_by_a_rewind_and_taken_back_by_undo() {
    with_rain(|| {
        let mut tank = Tank(Tank::new("rain.chance = 1").0.with_events());
        let mut history = History::default();
        let mut checksums = vec![tank.checksum()];
        for tick in 1..=40 {
            history.run_tick(&mut tank.world, None);
            if tick == 20 {
                history.handle(&mut tank.world, Request::Checkpoint);
                let edit = Edit::Feature(std::sync::Arc::new(CLOUD));
                history.handle(&mut tank.world, Request::Edit(edit));
            }
            checksums.push(tank.checksum());
        }
        assert!(tank.events().iter().any(|event| event.kind == DROP));
        for tick in [10, 25, 40] {
            history.handle(&mut tank.world, Request::Seek(tick));
            assert_eq!(tank.checksum(), checksums[tick as usize], "tick {tick}");
        }
        history.handle(&mut tank.world, Request::Undo);
        assert_eq!(tank.run(20).count("water"), 0);
    });
}

#[test]
fn a_feature_that_comes_after_the_first_scene_is_refused() {
    Scene::from_toml("").unwrap();
    let refusal = crate::feature::install(&[|_| {}]).unwrap_err().to_string();
    assert!(refusal.contains("before the first scene is read"), "{refusal}");
}
