//! Shows a challenge's goals: as a bar above the world, and as areas in it.

use bevy::prelude::*;
use bevy_egui::egui::{
    Align2, Button, Color32, FontId, Panel, ProgressBar, RichText, Shape, Stroke, Ui,
};

use super::Attempt;
use crate::bodies::Bodies;
use crate::edit::LoadedScene;
use crate::scene::devices::probe::Site;
use crate::scene::{BUILT_IN, Goal, Shelf, Target};
use crate::text::phrase;
use crate::tick::Clock;
use crate::ui::canvas::{Canvas, probe_site};
use crate::ui::input::Action;
use crate::ui::session::{OpenBuiltIn, PlayerSettings};
use crate::ui::shell::{Localise, RootUi, icon, theme};

const SOLVED: Color32 = Color32::from_rgb(28, 128, 62);

pub(super) fn show_bar(
    mut root: ResMut<RootUi>,
    scene: Res<LoadedScene>,
    settings: Res<PlayerSettings>,
    attempt: Res<Attempt>,
    clock: Res<Clock>,
    mut commands: Commands,
) {
    let Some(challenge) = &scene.0.challenge else { return };
    let built_in = BUILT_IN.iter().filter(|it| it.shelf == Shelf::Challenge);
    let next = built_in.skip_while(|it| it.name != scene.0.name).nth(1);
    let frame = theme::panel_frame();
    let solved_at = attempt.solved_by(&clock);
    let frame = if solved_at.is_some() { frame.fill(SOLVED) } else { frame };
    Panel::top("challenge").frame(frame).resizable(false).show(&mut root, |ui| {
        let Some(tick) = solved_at else {
            if attempt.is_lost {
                ui.label(RichText::new(ui.say("challenge-lost")).size(15.0).color(theme::DANGER));
            } else if !fits_instruction(ui) {
                ui.label(theme::hint(ui.translate(scene.0.what_to_try())));
            }
            for (nth, (goal, &count)) in challenge.goals.iter().zip(&attempt.counts).enumerate() {
                ui.horizontal(|ui| {
                    if nth == 0 && ui.button(ui.say("challenge-again")).clicked() {
                        commands.trigger(Action::Reset);
                    }
                    progress(ui, goal, count);
                });
            }
            if challenge.is_sealed {
                let held = attempt.met_since.map_or(0, |since| clock.tick.saturating_sub(since));
                let mut goals = challenge.goals.iter().zip(&attempt.counts);
                let is_stocked = goals.all(|(goal, &count)| goal.is_met_by(count));
                days_held(
                    ui,
                    is_stocked.then_some(held),
                    challenge.hold,
                    scene.0.settings.life.day_ticks,
                );
            }
            return;
        };
        ui.horizontal_wrapped(|ui| {
            let seconds = (tick as f32 / settings.world.ticks_per_second).round();
            let solved = ui.say(phrase("challenge-solved").with("seconds", seconds));
            ui.label(
                RichText::new(format!("{} {solved}", icon::TROPHY))
                    .size(16.0)
                    .color(Color32::WHITE),
            );
            if ui.button(ui.say("challenge-again")).clicked() {
                commands.trigger(Action::Reset);
            }
            if let Some(&next) = next
                && ui.add(Button::new(ui.say("challenge-next")).selected(true)).clicked()
            {
                commands.trigger(OpenBuiltIn(next));
            }
        });
    });
}

/// Whether the status line has room for a challenge's whole instruction. If not, its own bar shows that.
pub(crate) fn fits_instruction(ui: &Ui) -> bool {
    ui.content_rect().width() >= 1200.0
}

fn progress(ui: &mut Ui, goal: &Goal, count: f64) {
    let shown = theme::figure(count);
    let (share, figures) = match goal.target {
        Target::AtLeast(least) => (count / least, format!("{shown} / {}", theme::figure(least))),
        Target::AtMost(most) => {
            let sign = if count > most { '>' } else { '≤' };
            ((most + 1.0) / (count + 1.0), format!("{shown} {sign} {}", theme::figure(most)))
        }
    };
    // `max` also turns the NaN of an undefined value into 0.
    let share = if goal.is_met_by(count) { 1.0 } else { (share.max(0.0) as f32).min(0.99) };
    let colour = colour_of(goal, count);
    ui.label(
        RichText::new(format!("{} {}", sign_of(goal, count), ui.translate(&goal.text)))
            .color(colour),
    );
    ui.add(
        ProgressBar::new(share)
            .text(figures)
            .desired_height(18.0)
            .fill(colour.gamma_multiply(0.45)),
    );
}

/// Shows for how many of the ticks that it must hold a sealed world has, counted in the scene's days.
/// `held` is `None` while a goal is not met.
fn days_held(ui: &mut Ui, held: Option<u64>, hold: u32, day_ticks: u32) {
    let is_waiting = held.is_none();
    let held = held.unwrap_or(0);
    let [done, all] = [held, hold.into()].map(|ticks| ticks / u64::from(day_ticks.max(1)));
    let text = if day_ticks > 0 { "challenge-days" } else { "challenge-ticks" };
    let colour = if held > 0 { theme::SUCCESS } else { theme::WARNING };
    ui.horizontal(|ui| {
        ui.label(RichText::new(format!("{} {}", icon::LOCK, ui.say(text))).color(colour));
        let figures =
            if is_waiting { ui.say("challenge-waiting") } else { format!("{done} / {all}") };
        let bar = ProgressBar::new(held as f32 / hold.max(1) as f32).text(figures);
        ui.add(bar.desired_height(18.0).fill(colour.gamma_multiply(0.45)));
    });
}

fn sign_of(goal: &Goal, count: f64) -> &'static str {
    if goal.is_met_by(count) { icon::CHECK } else { icon::FLAG }
}

fn colour_of(goal: &Goal, count: f64) -> Color32 {
    if goal.is_met_by(count) { theme::SUCCESS } else { theme::WARNING }
}

pub(super) fn mark_areas(
    canvas: Res<Canvas>,
    scene: Res<LoadedScene>,
    bodies: Res<Bodies>,
    attempt: Res<Attempt>,
    clock: Res<Clock>,
) {
    let is_solved = attempt.solved_by(&clock).is_some();
    let goals = scene.0.challenge.iter().flat_map(|challenge| &challenge.goals);
    for (goal, &count) in goals.zip(&attempt.counts) {
        let colour = if is_solved { theme::SUCCESS } else { colour_of(goal, count) };
        let Site::Region(area) = goal.probe.site else {
            probe_site(&canvas, &goal.probe.site, &bodies, colour);
            continue;
        };
        // A goal for the whole world needs no mark.
        if area.size() == canvas.viewport.region.cells {
            continue;
        }
        let rect =
            canvas.viewport.area_on_screen(area).intersect(canvas.viewport.visible.shrink(1.0));
        if !rect.is_positive() {
            continue;
        }
        let corners = [
            rect.left_top(),
            rect.right_top(),
            rect.right_bottom(),
            rect.left_bottom(),
            rect.left_top(),
        ];
        canvas.painter.extend(Shape::dashed_line(&corners, Stroke::new(2.0, colour), 8.0, 6.0));
        let symbol = if is_solved { icon::TROPHY } else { sign_of(goal, count) };
        let font = FontId::proportional(26.0);
        canvas.painter.text(
            rect.shrink(6.0).center_top(),
            Align2::CENTER_TOP,
            symbol,
            font,
            colour,
        );
    }
}
