//! Which fish Inspect takes, and which forces it lists.

use bevy::prelude::{IntoScheduleConfigs, Query};

use super::*;
use crate::ui::inspect::{Inspector, shown_forces};
use crate::ui::storage::Storage;
use crate::ui::storage::testing::Threadless;
use crate::{Force, Steer, Tick};

#[test]
fn a_click_inspects_the_nearest_fish_and_changes_nothing() {
    let mut window = TestWindow::open("mill");
    let fish = window.read(Tank::fish)[42];
    let checksum = window.checksum();
    let at = (fish.position * 10.0).as_ivec2().to_array();
    window.drag(at, at);
    assert_eq!(window.get::<Inspector>().chosen.map(|id| id.0), Some(42));
    assert_eq!(window.checksum(), checksum);
    assert_eq!(window.play(50).checksum(), Tank::built_in("mill", &[]).run(50).checksum());
}

fn current(mut forces: Query<&mut Force>) {
    forces.iter_mut().for_each(|mut force| force.0.x += 0.25);
}

fn idle_rule(_: Query<&mut Force>) {}

#[test]
fn a_users_rules_are_listed_by_name_in_colours_of_their_own_even_when_they_add_nothing() {
    let scene = Scene::from_toml("fish = [{}]\nflock.cohesion.weight = 0").unwrap();
    let mut app = TestWindow::app(scene, Storage::new(Threadless::on_disk(None)));
    app.add_systems(Tick, (current, idle_rule).chain().in_set(Steer));
    let mut window = TestWindow::of(app);
    window.press(PLAIN, Key::O);
    window.play(2);

    let shown = shown_forces(window.get::<Inspector>().fish.as_ref().unwrap());
    let names: Vec<_> = shown.iter().map(|(rule, _)| rule.name.as_str()).collect();
    assert_eq!(names, ["Separation", "Alignment", "current", "idle_rule"]);
    assert_eq!(shown[2].0.force.x, 0.25);
    let colours: std::collections::HashSet<_> = shown.iter().map(|(_, colour)| colour).collect();
    assert_eq!(colours.len(), shown.len());
}
