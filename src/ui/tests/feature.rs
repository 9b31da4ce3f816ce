//! The tool and the setting that `examples/rain` declares, in the window.

use super::*;
use crate::testing::clouds::Clouds;
use crate::testing::with_rain;

#[test]
fn a_features_tool_is_in_the_toolbox_and_its_setting_in_the_panel() {
    with_rain(|| {
        let mut window = TestWindow::sketchpad(None).with_drawer(Drawer::Tools);
        window.click(&["Cloud"]);
        window.drag([30, 90], [60, 90]);
        assert_eq!(window.get::<Clouds>().0.len(), 1);
        window.press(COMMAND, Key::Z);
        assert_eq!(window.get::<Clouds>().0, []);

        window.drag([30, 90], [60, 90]);
        let mut window = window.with_drawer(Drawer::Settings);
        window.widget("How likely each cloud is to let a drop fall in a tick.");
        window.drag_slider_to_its_end(&slider_of("rain.chance"));
        let before = window.count("water");
        // At the default chance there would be about 20 drops. A drop needs an empty cell, so a few
        // of the 40 are lost.
        assert!(window.play(40).count("water") - before > 32);
    });
}
