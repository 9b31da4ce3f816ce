//! How much of the window the world gets, at every size, and what a newcomer finds round it.

use super::*;
use crate::scene::Tool;
use crate::tick::Clock;
use crate::ui::canvas::Canvas;
use crate::ui::hints::{Hint, Hints};
use crate::ui::inspect::Inspector;
use crate::ui::shell::Appearance;
use crate::ui::storage::Storage;
use crate::ui::storage::testing::Threadless;

const AT_A_GLANCE: [&str; 9] = [
    "Attract",
    "sand",
    "water",
    "Separation",
    "Alignment",
    "Cohesion",
    "Tools",
    "Materials",
    "Play or pause",
];

#[test]
fn at_first_the_bars_take_under_a_fifth_and_the_aquarium_three_quarters() {
    let window = TestWindow::sized("aquarium", [1280.0, 720.0], 1.0);
    let viewport = window.get::<Canvas>().viewport;
    assert!(viewport.space.area() >= 0.8 * 1280.0 * 720.0, "{viewport:?}");
    assert!(viewport.rect.area() >= 0.75 * 1280.0 * 720.0 && viewport.rect == viewport.visible);
}

#[test]
fn at_every_size_the_first_things_are_on_the_screen_apart_and_large_enough() {
    let sizes = [
        [390.0, 844.0],
        [844.0, 390.0],
        [600.0, 960.0],
        [768.0, 1024.0],
        [1280.0, 720.0],
        [3840.0, 2160.0],
    ];
    for size in sizes {
        let mut window = TestWindow::sized("reef", size, 1.0);
        let screen = window.context().content_rect();
        let world = window.get::<Canvas>().viewport.visible;
        assert!(world.area() > 0.45 * screen.area(), "{world} in {size:?}");
        assert!(screen.width() < 2000.0, "the interface grows with a large screen");
        let least = if size.contains(&390.0) { 34.0 } else { 28.0 };
        let mut taken = vec![world];
        for label in AT_A_GLANCE {
            let rect = window.widget(label).rect();
            assert!(
                screen.contains_rect(rect) && rect.size().min_elem() >= least,
                "{label} {rect} in {size:?}"
            );
            assert!(
                taken.iter().all(|other| !other.intersects(rect.shrink(1.0))),
                "{label} in {size:?}"
            );
            taken.push(rect);
        }
    }
}

#[test]
fn a_rules_slider_changes_its_weight_and_shows_the_rule_on_a_fish_while_it_is_held() {
    let mut window = TestWindow::open("classic-boids");
    let slider = window.widget("Cohesion").rect();
    window.send([Event::PointerMoved(slider.center())]);
    window.send([button(slider.center(), true), Event::PointerMoved(slider.right_center())]);
    assert_eq!(window.settings().flock.cohesion.weight, 5.0);
    assert!(window.get::<Inspector>().fish.is_some());
    window.send([button(slider.right_center(), false)]);
    window.frames(1);
    assert!(window.get::<Inspector>().fish.is_none());
    window.press(COMMAND, Key::Z);
    assert_eq!(window.settings().flock.cohesion.weight, 0.5);
}

#[test]
fn hints_come_one_at_a_time_each_until_it_is_done() {
    let mut window = TestWindow::open("classic-boids");
    let shown = |window: &TestWindow| window.get::<Hints>().shown;
    assert_eq!(shown(&window), Some(Hint::Lead));
    window.drag([20, 20], [30, 30]);
    assert_eq!(shown(&window), Some(Hint::Pour));
    window.click(&["sand"]);
    assert_eq!((shown(&window), window.chosen().tools.selected), (Some(Hint::Pour), Tool::Spray));
    window.drag([20, 20], [30, 30]);
    assert_eq!(shown(&window), Some(Hint::School));
    window.drag_slider_to_its_end("Alignment");
    assert_eq!(shown(&window), None);
}

#[test]
fn what_was_opened_is_open_in_the_next_session() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = TestWindow::sketchpad(Some(folder.path()));
    window.click(&["Materials", "Rewind and speed"]);
    window.chosen().view.plain = false;
    window.click(&["View", "Plain cells"]);
    window.finish_jobs();
    let next = *TestWindow::sketchpad(Some(folder.path())).get::<Appearance>();
    assert!(
        next.drawer == Some(Drawer::Materials) && next.shows_time && next.prefers_plain,
        "{next:?}"
    );
}

#[test]
fn a_run_up_hurries_to_its_tick_and_gives_the_same_world() {
    let scene = Scene::open("mill", &["view.run_up=50"]).unwrap();
    let mut window =
        TestWindow::of(TestWindow::app(scene, Storage::new(Threadless::on_disk(None))));
    window.frames(60);
    assert_eq!(window.get::<Clock>().tick, 50);
    assert_eq!(window.checksum(), Tank::built_in("mill", &[]).run(50).checksum());
}

#[test]
fn a_scene_opens_on_its_own_view_and_a_button_shows_all_of_it() {
    let mut window = TestWindow::sketchpad(None);
    let scene = Scene::from_toml("view = { zoom = 5, centre = [30, 70] }").unwrap();
    window.trigger(OpenScene(scene.into()));
    window.frames(3);
    let viewport = window.get::<Canvas>().viewport;
    assert!(viewport.visible_cells().center().distance([30.0, 70.0].into()) < 0.1);
    assert_eq!(viewport.visible_cells().height().round(), 20.0);
    window.click(&["Fit to the window"]);
    assert_eq!(window.get::<Canvas>().viewport.visible_cells().height().round(), 100.0);
}
