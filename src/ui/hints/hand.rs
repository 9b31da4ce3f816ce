//! An animated hand that demonstrates a gesture in a loop.

use std::f32::consts::TAU;

use bevy_egui::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, StrokeKind, Vec2, vec2};

use crate::ui::shell::{SystemWishes, icon, theme};

const LOOP_SECONDS: f64 = 3.0;
const SIZE: f32 = 46.0;
/// Where the fingertip is in the icon, as fractions of the icon's size.
const TIP: Vec2 = vec2(0.45, 0.08);

pub(super) struct Hand {
    painter: Painter,
    /// How far the animation is through its loop, from 0 to 1.
    phase: f32,
}

impl Hand {
    pub(super) fn new(painter: Painter, wishes: SystemWishes) -> Self {
        let time = if wishes.less_motion { 0.0 } else { painter.ctx().input(|input| input.time) };
        let phase = (time / LOOP_SECONDS).fract() as f32;
        Self { painter, phase }
    }

    /// Shows how to lead the fish: the hand traces a figure of eight and leaves a trail.
    pub(super) fn lead(&self, world: Rect) {
        let reach = vec2(world.width().min(600.0) * 0.3, world.height().min(400.0) * 0.1);
        let path = |phase: f32| {
            world.center() + reach * vec2((phase * TAU).sin(), (phase * 2.0 * TAU).sin())
        };
        for step in 1..=24 {
            let age = step as f32 / 24.0;
            let colour = Color32::WHITE.gamma_multiply(0.7 * (1.0 - age));
            self.painter.circle_filled(path(self.phase - 0.25 * age), 5.0 - 3.0 * age, colour);
        }
        self.press(path(self.phase));
    }

    pub(super) fn pour(&self, world: Rect, colour: Color32) {
        let tip = world.lerp_inside(vec2(0.5 + 0.06 * (self.phase * TAU).sin(), 0.25));
        for grain in 0..28 {
            let age = (self.phase * 3.0 + grain as f32 / 28.0).fract();
            let aside = (grain as f32 * 2.4).sin() * (4.0 + 10.0 * age);
            let place = tip + vec2(aside - 6.0, 150.0 * age * age);
            let grain = Rect::from_center_size(place, Vec2::splat(4.0));
            self.painter.rect_filled(grain, 0.0, colour.gamma_multiply(1.0 - age * age));
        }
        self.press(tip);
    }

    pub(super) fn tap(&self, button: Rect) {
        self.light_up(button);
        let lift = 10.0 * (self.phase * 3.0 * TAU).sin().abs();
        self.point_down_at(button.center_top() - vec2(0.0, lift));
    }

    pub(super) fn slide(&self, slider: Rect) {
        self.light_up(slider);
        self.point_down_at(slider.lerp_inside(vec2(0.6 + 0.3 * (self.phase * TAU).sin(), 0.0)));
    }

    fn light_up(&self, widget: Rect) {
        let pulse = 0.65 + 0.35 * (self.phase * 3.0 * TAU).cos();
        self.painter.rect_stroke(
            widget,
            6.0,
            (2.5, theme::WARNING.gamma_multiply(pulse)),
            StrokeKind::Middle,
        );
    }

    fn press(&self, tip: Pos2) {
        let ripple = (self.phase * 3.0).fract();
        self.painter.circle_stroke(
            tip,
            8.0 + 22.0 * ripple,
            (2.5, Color32::WHITE.gamma_multiply(1.0 - ripple)),
        );
        self.glyph(icon::HAND_POINTING, tip - TIP * SIZE);
    }

    /// Points at a widget with an arrow from above. The widgets are at the window's lower edge,
    /// where a hand would hang out of the window.
    fn point_down_at(&self, place: Pos2) {
        self.glyph(icon::ARROW_FAT_DOWN, place - vec2(SIZE / 2.0, SIZE + 4.0));
    }

    /// Draws an icon in white with a dark outline, so that it shows on any background.
    fn glyph(&self, symbol: &str, corner: Pos2) {
        let draw = |at, colour| {
            self.painter.text(at, Align2::LEFT_TOP, symbol, FontId::proportional(SIZE), colour)
        };
        for eighth in 0..8 {
            draw(
                corner + 2.0 * Vec2::angled(eighth as f32 * TAU / 8.0),
                Color32::from_black_alpha(110),
            );
        }
        draw(corner, Color32::WHITE);
    }
}
