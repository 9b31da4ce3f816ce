//! The bar's sliders for the main values of the flock's model, each with a sketch of what it does.

use bevy::prelude::*;
use bevy_egui::egui::{
    self, Align2, Color32, FontId, Painter, Pos2, Response, Sense, Shape, Stroke, Ui, WidgetInfo,
    vec2,
};

use super::tiles;
use crate::edit::LoadedScene;
use crate::flock::{FlockRules, Model};
use crate::text::phrase;
use crate::tick::Clock;
use crate::ui::hints::{Hint, Hints};
use crate::ui::inspect::Inspector;
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{Localise, theme};
use bevy_egui::egui::accesskit::Action;
use bevy_egui::egui::{EventFilter, Key};

/// A slider snaps to the scene's own value when it is within this fraction of its length.
const SNAP: f32 = 0.025;
/// The fraction of its length by which an arrow key moves it.
const KEY_STEP: f32 = 0.05;
const SKETCH_WIDTH: f32 = 32.0;
/// The narrowest slider, in points, that has room for its sketch.
const WIDTH_WITH_SKETCH: f32 = 112.0;

#[derive(Clone, Copy)]
struct RuleSlider {
    /// The name under which the rule reports its force, which also selects its colour.
    rule: &'static str,
    /// The id of the slider's label.
    name: &'static str,
    value: fn(&mut FlockRules) -> &mut f32,
    /// The value at the slider's right end.
    top: f32,
    /// The value is `top` times the knob's position, from 0 to 1, raised to this power. A higher
    /// power gives more of the slider to small values, where the flock changes most.
    power: i32,
    /// From the knob's position, how far the sketch's three fish are from its middle, and how much
    /// their headings differ.
    sketch: fn(f32) -> [f32; 2],
}

const SEPARATION: RuleSlider = RuleSlider {
    rule: "Separation",
    name: "rule-separation",
    value: |rules| &mut rules.separation.weight,
    top: 5.0,
    power: 3,
    sketch: |share| [2.0 + 11.0 * share, 0.0],
};
const ALIGNMENT: RuleSlider = RuleSlider {
    rule: "Alignment",
    name: "rule-alignment",
    value: |rules| &mut rules.alignment.weight,
    sketch: |share| [8.5, (1.0 - 1.3 * share).max(0.0)],
    ..SEPARATION
};
const COHESION: RuleSlider = RuleSlider {
    rule: "Cohesion",
    name: "rule-cohesion",
    value: |rules| &mut rules.cohesion.weight,
    sketch: |share| [13.0 - 10.0 * share, 0.0],
    ..SEPARATION
};
const REACH: RuleSlider =
    RuleSlider { name: "rule-reach", value: |rules| &mut rules.alignment.radius, ..ALIGNMENT };
const NOISE: RuleSlider = RuleSlider {
    rule: "Noise",
    name: "rule-noise",
    value: |rules| &mut rules.noise,
    top: 180.0,
    power: 1,
    sketch: |share| [8.5, share],
};
const REPULSION: RuleSlider = RuleSlider {
    name: "rule-repulsion",
    value: |rules| &mut rules.separation.radius,
    ..SEPARATION
};
const ORIENTATION: RuleSlider =
    RuleSlider { name: "rule-orientation", top: 40.0, power: 2, ..REACH };
const ATTRACTION: RuleSlider = RuleSlider {
    name: "rule-attraction",
    value: |rules| &mut rules.cohesion.radius,
    top: 40.0,
    power: 2,
    ..COHESION
};

fn sliders(rules: &FlockRules) -> &'static [RuleSlider] {
    match rules.model {
        Model::Boids => &[SEPARATION, ALIGNMENT, COHESION],
        Model::Vicsek => &[REACH, NOISE],
        Model::Couzin if rules.merged_zones => &[REPULSION, ATTRACTION, NOISE],
        Model::Couzin => &[REPULSION, ORIENTATION, ATTRACTION],
    }
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    scene: Res<LoadedScene>,
    clock: Res<Clock>,
    mut settings: ResMut<PlayerSettings>,
    mut inspector: ResMut<Inspector>,
    mut hints: ResMut<Hints>,
) {
    inspector.spotlight = None;
    // Recorded fish follow no rules, so a replay shows its frame number instead of sliders.
    if let Some((recording, _)) = &scene.0.replay.0 {
        let (frame, _) = recording.frame_at(clock.tick);
        ui.add_space(8.0);
        ui.label(ui.say(phrase("lab-frame").with("frame", theme::grouped(frame))));
        return;
    }
    let sliders = sliders(&settings.flock);
    let width = ui.max_rect().width() / sliders.len() as f32;
    for slider in sliders {
        let usual = *(slider.value)(&mut { scene.0.settings.flock });
        let response = slider.show(ui, width, (slider.value)(&mut settings.flock), usual);
        if response.is_pointer_button_down_on() {
            inspector.spotlight = Some(slider.rule);
        }
        if response.changed() {
            hints.finish(Hint::School);
        }
        if slider.rule == "Separation" {
            hints.point_at(Hint::School, response.rect);
        }
    }
}

impl RuleSlider {
    fn share_of(&self, value: f32) -> f32 {
        (value / self.top).clamp(0.0, 1.0).powf((self.power as f32).recip())
    }

    /// Shows the slider. Its whole rectangle reacts to the pointer, so that a finger cannot miss.
    fn show(&self, ui: &mut Ui, width: f32, value: &mut f32, usual: f32) -> Response {
        let (rect, mut response) =
            ui.allocate_exact_size(vec2(width, tiles::HEIGHT), Sense::click_and_drag());
        let has_sketch = width >= WIDTH_WITH_SKETCH;
        let left = rect.left() + 8.0 + if has_sketch { SKETCH_WIDTH } else { 0.0 };
        let rail = egui::Rangef::new(left, (rect.right() - 10.0).max(left + 1.0));
        let is_on_sketch = |start: Pos2| has_sketch && start.x < rect.left() + SKETCH_WIDTH;
        // Once the button is up, egui no longer knows where the press began.
        let start = ui.input(|input| input.pointer.press_origin());
        let pointer =
            response.interact_pointer_pos().filter(|&it| !is_on_sketch(start.unwrap_or(it)));
        let pointed = pointer.map(|pointer| egui::remap_clamp(pointer.x, rail, 0.0..=1.0));
        let stepped = Some(key_steps(&response)).filter(|&steps| steps != 0.0);
        if let Some(share) = pointed
            .or(stepped.map(|steps| (self.share_of(*value) + KEY_STEP * steps).clamp(0.0, 1.0)))
        {
            let is_usual = (share - self.share_of(usual)).abs() < SNAP;
            let wanted = if is_usual {
                usual
            } else {
                // A key must be able to leave 0, where its steps are smaller than a hundredth.
                let places = if pointed.is_some() { 100.0 } else { 1e4 };
                (self.top * share.powi(self.power) * places).round() / places
            };
            if std::mem::replace(value, wanted) != wanted {
                response.mark_changed();
            }
        }
        let name = ui.say(self.name);
        response.widget_info(|| WidgetInfo::slider(true, (*value).into(), &name));

        let painter = ui.painter();
        let colour = theme::rule_colour(self.rule).unwrap_or(theme::ACCENT);
        let share = self.share_of(*value);
        let on_rail = |share| egui::pos2(egui::lerp(rail, share), rect.bottom() - 13.0);
        let grey = ui.visuals().widgets.hovered.bg_fill;
        painter.line_segment([on_rail(0.0), on_rail(1.0)], (5.0, grey));
        painter.vline(
            on_rail(self.share_of(usual)).x,
            egui::Rangef::point(on_rail(0.0).y).expand(6.0),
            (2.0, Color32::GRAY),
        );
        painter.line_segment([on_rail(0.0), on_rail(share)], (5.0, colour.gamma_multiply(0.6)));
        painter.circle_filled(on_rail(share), if response.hovered() { 9.0 } else { 8.0 }, colour);
        let text = match response.is_pointer_button_down_on() {
            true if has_sketch => format!("{name} {value:.2}"),
            true => format!("{value:.2}"),
            false => name,
        };
        painter.text(
            egui::pos2(left - 2.0, rect.top() + 12.0),
            Align2::LEFT_CENTER,
            text,
            FontId::proportional(12.5),
            colour,
        );
        if has_sketch {
            sketch(
                painter,
                rect.left_center() + vec2(SKETCH_WIDTH / 2.0 + 1.0, 0.0),
                (self.sketch)(share),
                colour,
            );
        }
        response
    }
}

/// How many steps to the right the arrow keys or a screen reader ask of a slider.
fn key_steps(slider: &Response) -> f32 {
    let mut steps = slider.ctx.input(|input| {
        [Action::Increment, Action::Decrement]
            .map(|it| input.num_accesskit_action_requests(slider.id, it))
    });
    if slider.has_focus() {
        let arrows = EventFilter { horizontal_arrows: true, ..default() };
        slider.ctx.memory_mut(|memory| memory.set_focus_lock_filter(slider.id, arrows));
        for (steps, key) in steps.iter_mut().zip([Key::ArrowRight, Key::ArrowLeft]) {
            *steps += slider.ctx.input(|input| input.num_presses(key));
        }
    }
    steps[0] as f32 - steps[1] as f32
}

fn sketch(painter: &Painter, middle: Pos2, [distance, disorder]: [f32; 2], colour: Color32) {
    for (angle, stray) in [(0.0, 1.2), (2.1, -2.4), (4.2, 2.9)] {
        let centre = middle + egui::Vec2::angled(angle) * distance;
        let ahead = egui::Vec2::angled(stray * disorder) * 4.5;
        let aside = ahead.rot90() * 0.55;
        let corners = vec![centre + ahead, centre - ahead - aside, centre - ahead + aside];
        painter.add(Shape::convex_polygon(corners, colour, Stroke::NONE));
    }
}
