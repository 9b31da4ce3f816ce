//! Tests with sliders at their ends, and with random pointer and key input.

use rand::RngExt;

use super::*;
use crate::flock::HeldLure;
use crate::sand::HeldBrush;
use crate::scene::{Field, SETTINGS, Settings, SliderScale, Tool};
use crate::testing::rng;
use crate::ui::tools::{Gesture, ToolInfo};

#[test]
fn any_mix_of_sliders_at_their_ends_keeps_every_number_finite() {
    const WORLDS: [&str; 4] = [
        "world = { width = 1, height = 1 }\nfish = [{}, {}]",
        "fish = [{}, {}, {}, { species = 'shark' }]\nflock.cursor.at = [5, 5]",
        "fish = [{}]\npaint = [{ rect = [0, 0, 100, 3] }]\nspout = [{}]",
        "species = { name = 'shark', count = 2 }\npaint = [{ material = 'water', rect = [0, 0, 100, 60] }]\nspout = { material = 'food' }",
    ];
    for seed in 0..120 {
        let mut dice = rng(seed);
        let mut tank = Tank::new(WORLDS[seed as usize % WORLDS.len()]);
        for _ in 0..3 {
            let mut settings: Settings = *tank.world.resource();
            for setting in SETTINGS.iter().filter(|setting| setting.panel.is_some()) {
                let is_high = dice.random();
                let choice = dice.random_range(0..60);
                let end = |scale: SliderScale| {
                    if is_high { *scale.slider.end() } else { *scale.slider.start() }
                };
                match (setting.field)(&mut settings) {
                    Field::Number(value, scale) => *value = end(scale) as f32,
                    Field::Count(value, scale) => *value = end(scale) as u32,
                    Field::Flag(flag) => *flag = is_high,
                    Field::Choice(value) => value.choose(choice % value.names().len()),
                    Field::Seed(_) | Field::Point(_) => {}
                }
            }
            tank.edit(Edit::Configure(settings));
            tank.edit(Edit::Population(40));
            let now = tank.run(15).measures();
            let region = settings.region();
            let measures = [now.polarisation, now.rotation, now.mean_speed, now.nearest_neighbour];
            let are_finite = measures.iter().all(|value| value.is_finite());
            assert!(are_finite || now.fish < 2, "seed {seed}: {now:?}");
            for fish in tank.fish() {
                assert!(region.contains(fish.position) && fish.velocity.is_finite(), "seed {seed}");
            }
        }
    }
}

#[test]
fn nothing_stays_held_once_every_button_is_up() {
    const KEYS: [Key; 7] = [Key::Space, Key::R, Key::Escape, Key::F1, Key::F2, Key::K, Key::Z];
    let mut dice = rng(3);
    let mut window = TestWindow::open("classic-sand");
    let tools: Vec<_> = Tool::all().filter_map(|tool| ToolInfo::of(tool).key).collect();
    let mut strokes = 0;
    for round in 0..300 {
        let button = [PointerButton::Primary, PointerButton::Secondary][round % 3 / 2];
        window.press(PLAIN, Key::Escape);
        window.press(PLAIN, tools[dice.random_range(0..tools.len())]);
        for pressed in [true, false] {
            let reach = if pressed { 0..100 } else { -60..160 };
            let pos = window.cell(dice.random_range(reach.clone()), dice.random_range(reach));
            let change = Event::PointerButton { pos, button, pressed, modifiers: PLAIN };
            window.send([Event::PointerMoved(pos), change]);
            strokes += usize::from(window.get::<Gesture>().stroke.is_some());
            let key = KEYS[dice.random_range(0..KEYS.len())];
            window.press(if key == Key::Z { COMMAND } else { PLAIN }, key);
        }
        let world = window.app.world();
        assert!(world.resource::<HeldBrush>().0.is_none(), "round {round}");
        assert!(world.resource::<HeldLure>().0.is_none(), "round {round}");
        assert!(world.resource::<Gesture>().stroke.is_none(), "round {round}");
    }
    assert!(strokes > 200);
}
