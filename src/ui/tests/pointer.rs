//! Where clicks and strokes land, and when they do not.

use super::*;
use crate::flock::HeldLure;
use crate::sand::HeldBrush;

#[test]
fn a_click_within_one_frame_lands_under_the_pointer_at_any_size_and_scale() {
    for (size, scale) in [([1280.0, 720.0], 1.0), ([800.0, 1000.0], 1.5), ([2000.0, 600.0], 2.0)] {
        let mut window = TestWindow::sized("classic-sand", size, scale);
        window.chosen().tools.brush_extent = 1;
        let place = window.cell(7, 93);
        window.send([Event::PointerMoved(place), button(place, true), button(place, false)]);
        assert_eq!(window.places_of("sand"), [IVec2::new(7, 93)]);
    }
}

#[test]
fn a_fast_stroke_follows_every_bend_and_leaves_no_gap() {
    let mut window = TestWindow::open("classic-sand");
    window.chosen().tools.brush_extent = 1;
    let [start, bend, end] = [window.cell(10, 10), window.cell(10, 80), window.cell(90, 80)];
    window.send([
        button(start, true),
        Event::PointerMoved(bend),
        Event::PointerMoved(end),
        button(end, false),
    ]);
    assert_eq!(window.count("sand"), 71 + 80);
}

#[test]
fn a_release_outside_the_window_ends_the_stroke() {
    let mut window = TestWindow::open("classic-sand");
    let inside = window.cell(50, 50);
    let outside = Pos2::new(-40.0, 300.0);
    window.send([Event::PointerMoved(inside), button(inside, true)]);
    assert!(window.get::<HeldBrush>().0.is_some());
    window.send([Event::PointerMoved(outside), button(outside, false)]);
    let painted = window.count("sand");
    let back_inside = window.cell(80, 20);
    window.send([Event::PointerMoved(back_inside)]);
    assert_eq!(window.play(3).count("sand"), painted);
}

#[test]
fn dragging_a_slider_out_over_the_world_paints_nothing() {
    let mut window = TestWindow::open("classic-sand").with_drawer(Drawer::Settings);
    let knob =
        window.get_by_role_and_label(Role::Slider, &slider_of("sand.gravity")).rect().center();
    let world = window.cell(50, 50);
    for event in [
        Event::PointerMoved(knob),
        button(knob, true),
        Event::PointerMoved(world),
        button(world, false),
    ] {
        window.send([event]);
    }
    assert_eq!((window.settings().sand.gravity, window.count("sand")), (0.0, 0));
}

#[test]
fn the_click_that_closes_a_menu_paints_nothing() {
    let mut window = TestWindow::open("classic-sand");
    window.click(&["File"]);
    let place = window.cell(95, 5);
    window.send([Event::PointerMoved(place), button(place, true), button(place, false)]);
    assert_eq!(window.count("sand"), 0);
}

#[test]
fn hovering_attracts_in_the_classic_flock_until_the_pointer_leaves() {
    let mut window = TestWindow::open("classic-boids");
    let lure = |window: &TestWindow| window.get::<HeldLure>().0;
    let place = window.cell(20, 70);
    window.send([Event::PointerMoved(place)]);
    assert!(lure(&window).unwrap().at.distance([2.05, 7.05].into()) < 0.01);
    window.set_pointer_inside(false);
    window.frames(1);
    assert_eq!(lure(&window), None);
}

#[test]
fn zooming_keeps_the_cell_under_the_pointer_and_the_brush_still_lands_there() {
    let mut window = TestWindow::sketchpad(None);
    let place = window.cell(40, 60);
    let fitted = window.picture();
    let wheel = Event::MouseWheel {
        unit: egui::MouseWheelUnit::Line,
        delta: vec2(0.0, 2.0),
        modifiers: COMMAND,
        phase: egui::TouchPhase::Move,
    };
    window.send([Event::PointerMoved(place), Event::Zoom(2.0), wheel]);
    window.send([button(place, true), button(place, false)]);
    assert!(window.picture().width() > 2.5 * fitted.width());
    assert_eq!(window.places_of("sand"), [IVec2::new(40, 60)]);
    window.press(PLAIN, Key::Num0);
    assert_eq!(window.picture(), fitted);
}

#[test]
fn a_window_of_one_pixel_still_has_a_place_for_the_world() {
    let mut window = TestWindow::sized("reef", [1.0, 1.0], 1.0);
    window.send([button(Pos2::ZERO, true), Event::PointerMoved(Pos2::new(9.0, 9.0))]);
    assert!(window.picture().is_finite());
}
