//! The optional row of time controls: rewind, single steps, speed and live statistics.

use bevy::prelude::*;
use bevy_egui::egui::style::HandleShape;
use bevy_egui::egui::{self, Button, Label, Slider, SliderClamping, Ui};

use crate::edit::History;
use crate::text::phrase;
use crate::tick::Clock;
use crate::ui::input::{Action, ActionButtons};
use crate::ui::playback::{Playback, Requests, Statistics};
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{Localise, Named, icon, show_widget, theme};

/// In a window narrower than this, the timeline, the speed and the statistics take a row each.
const ONE_ROW: f32 = 800.0;
/// The width that the timeline's slider leaves for the text beside it.
const TEXT_WIDTH: f32 = 160.0;

pub(super) fn show(world: &mut World, ui: &mut Ui) {
    let width = ui.available_width();
    if width < ONE_ROW {
        ui.horizontal(|ui| show_widget(world, ui, timeline));
        ui.horizontal(|ui| show_widget(world, ui, speed));
        ui.horizontal(|ui| show_widget(world, ui, figures));
        return;
    }
    ui.horizontal(|ui| {
        let room = egui::vec2(0.44 * width, ui.spacing().interact_size.y);
        ui.allocate_ui(room, |ui| {
            ui.set_min_size(room);
            show_widget(world, ui, timeline);
        });
        show_widget(world, ui, speed);
        show_widget(world, ui, figures);
    });
}

fn timeline(
    InMut(ui): InMut<Ui>,
    clock: Res<Clock>,
    history: Res<History>,
    settings: Res<PlayerSettings>,
    mut playback: ResMut<Playback>,
    mut requests: ResMut<Requests>,
) {
    let (first, last) = history.span().unwrap_or(clock.tick..=clock.tick).into_inner();
    let seconds = |ticks: u64| ticks as f32 / settings.world.ticks_per_second;
    let text = match last.saturating_sub(clock.tick) {
        0 if first == last => phrase("time-nothing"),
        0 => phrase("time-span").with("seconds", seconds(last - first).round()),
        ago => phrase("time-ago").with("seconds", format!("{:.1}", seconds(ago))),
    };
    ui.spacing_mut().slider_width = (ui.available_width() - TEXT_WIDTH).max(20.0);
    let mut tick = clock.tick;
    let slider = Slider::new(&mut tick, first.min(last.saturating_sub(1))..=last)
        .show_value(false)
        .smart_aim(false)
        .clamping(SliderClamping::Edits)
        .handle_shape(HandleShape::Circle);
    ui.add_enabled(first < last, slider).named("time-line");
    if tick != clock.tick {
        playback.is_paused = true;
        requests.seek(tick);
    }
    ui.add(Label::new(theme::hint(ui.say(text))).truncate());
}

fn speed(InMut(ui): InMut<Ui>, mut playback: ResMut<Playback>, mut actions: ActionButtons) {
    actions.button(ui, Action::Step, Button::new((icon::SKIP_FORWARD, ui.say("time-step"))));
    if ui.content_rect().width() < super::top_bar::ONE_ROW {
        let is_on = playback.is_fast_forwarding();
        ui.scope(|ui| actions.icon(ui, Action::FastForward, icon::FAST_FORWARD, is_on));
    }
    ui.label(ui.say("time-speed"));
    ui.spacing_mut().slider_width = 90.0;
    let speed =
        Slider::new(&mut playback.speed, 0.1..=10.0).logarithmic(true).max_decimals(1).suffix("×");
    ui.add(speed).named("time-speed").on_hover_text(ui.say("time-speed-help"));
    let restore = Button::new(icon::ARROW_COUNTER_CLOCKWISE).frame_when_inactive(false);
    if ui
        .add_visible(playback.speed != 1.0, restore)
        .named("time-usual")
        .on_hover_text("1×")
        .clicked()
    {
        playback.speed = 1.0;
    }
}

fn figures(
    InMut(ui): InMut<Ui>,
    clock: Res<Clock>,
    settings: Res<PlayerSettings>,
    statistics: Res<Statistics>,
) {
    let seconds = clock.tick as f64 / f64::from(settings.world.ticks_per_second);
    let text = phrase("time-figures")
        .with("seconds", format!("{seconds:.1}"))
        .with("tick", theme::grouped(clock.tick))
        .with("frames", statistics.frames_per_second.round())
        .with("cost", format!("{:.2}", statistics.ms_per_tick));
    ui.add(Label::new(theme::hint(ui.say(text))).truncate());
}
