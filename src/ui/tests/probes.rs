//! Placing and removing probes, and the sliders of a scene's parameters.

use super::*;
use crate::edit::LoadedScene;
use crate::scene::devices::Devices;
use crate::scene::devices::probe::Site;
use crate::ui::lab::{EarlierRuns, Measurements};

fn sites(window: &TestWindow) -> Vec<Site> {
    window.get::<Devices>().probes().map(|(_, probe)| probe.site.clone()).collect()
}

#[test]
fn a_drag_lays_a_probe_that_is_plotted_at_once_and_a_click_or_an_undo_removes_it() {
    let mut window = TestWindow::pool(false);
    window.press(PLAIN, Key::F4);
    window.drag([10, 50], [29, 69]);
    assert_eq!(sites(&window), [Site::Region(IRect::new(10, 50, 30, 70))]);
    window.play(10);
    assert_eq!(window.get::<Measurements>().samples().next().unwrap().probe("cells-1"), 200.0);
    assert!(window.settings().view.lab && window.query_by_label("cells-1: 200").is_some());

    window.drag([20, 60], [20, 60]);
    assert_eq!(sites(&window), []);
    window.press(COMMAND, Key::Z);
    assert_eq!(sites(&window).len(), 1);
    window.press(COMMAND, Key::Z);
    assert_eq!(sites(&window), []);
}

#[test]
fn a_line_snaps_level_and_a_click_on_a_body_follows_it() {
    let mut window = TestWindow::open("lever").with_drawer(Drawer::Tools);
    window.click(&["Fish that cross"]);
    // The window takes these places in hundredths of the world, which is 320 by 180 cells.
    window.drag([50, 20], [75, 21]);
    window.click(&["Spin"]);
    window.drag([50, 53], [50, 53]);
    let line = Site::Line([IVec2::new(161, 36), IVec2::new(242, 36)]);
    assert_eq!(sites(&window)[1..], [line, Site::Body("beam".into())]);
}

#[test]
fn a_slider_starts_the_scene_again_and_keeps_the_players_probe_and_the_earlier_plot() {
    let mut window = TestWindow::open("neck");
    window.drag([20, 20], [40, 50]);
    window.play(20);
    window.drag_slider_to_its_end("width");
    window.finish_jobs();
    window.frames(2);
    let scene = window.get::<LoadedScene>().0.clone();
    assert_eq!(scene.parameters.as_ref().unwrap().list[0].value, 24.0);
    assert_eq!(sites(&window)[0], Site::Line([IVec2::new(72, 61), IVec2::new(96, 61)]));
    assert_eq!(sites(&window).len(), 3);
    let [earlier] = &window.get::<EarlierRuns>().0[..] else { panic!() };
    let [tick, count] = earlier.lines["sand"][0];
    assert!(tick >= 15.0 && count == 8.0 * (tick - 1.0), "{count} at {tick}");
    window.press(COMMAND, Key::Z);
    assert_eq!(sites(&window)[0], Site::Line([IVec2::new(80, 61), IVec2::new(88, 61)]));
}
