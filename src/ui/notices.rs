//! Messages over the top of the world: news, failures, the first hint and the offer to restore.

use std::sync::Arc;

use bevy_egui::egui::{Align2, Area, Color32, Frame, Id, Label, Rect, RichText, Ui, vec2};

use super::{Controls, theme};
use crate::scene::Scene;

const NEWS_SECONDS: f32 = 4.0;
const MOST_SHOWN: usize = 4;

/// What the player has yet to read.
#[derive(Default)]
pub(super) struct Notices {
    /// Each text with its seconds left. A failure has none, and stays until it is dismissed.
    list: Vec<(String, Option<f32>)>,
    /// The world of the last session.
    pub last_session: Option<Arc<Scene>>,
    pub offers_restore: bool,
    /// How much of the top of the canvas they cover.
    pub height: f32,
}

impl Notices {
    pub(super) fn tell(&mut self, news: impl Into<String>) {
        self.add(news.into(), Some(NEWS_SECONDS));
    }

    pub(super) fn fail(&mut self, failure: impl ToString) {
        let text = failure.to_string();
        let mut letters = text.chars();
        self.add(
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect(),
            None,
        );
    }

    /// The failures that have not been dismissed.
    pub(super) fn failures(&self) -> impl Iterator<Item = &str> {
        self.list.iter().filter(|(_, seconds)| seconds.is_none()).map(|(text, _)| text.as_str())
    }

    fn add(&mut self, text: String, seconds: Option<f32>) {
        self.list.retain(|(shown, _)| *shown != text);
        self.list.push((text, seconds));
        self.list.drain(..self.list.len().saturating_sub(MOST_SHOWN));
    }
}

pub(super) fn show(ui: &Ui, controls: &mut Controls, space: Rect) {
    let wants_answer =
        controls.notices.offers_restore || controls.notices.failures().next().is_some();
    if controls.is_filming()
        || (!wants_answer && controls.notices.list.is_empty() && controls.preferences.has_seen_hint)
    {
        controls.notices.height = 0.0;
        return;
    }
    let area = Area::new(Id::new("notices"))
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(space.center_top() + vec2(0.0, 6.0));
    let shown = area.interactable(wants_answer).show(ui.ctx(), |ui| {
        let plate = |ui: &mut Ui, text: &str, colour: Color32, answers: &[&str]| {
            let row = |ui: &mut Ui| {
                let width = (space.width() - 24.0 - 84.0 * answers.len() as f32).clamp(90.0, 620.0);
                let text = ui.painter().layout(text.into(), theme::BODY, colour, width);
                ui.add(Label::new(text));
                answers.iter().enumerate().fold(None, |chosen, (nth, answer)| {
                    ui.button(RichText::new(*answer)).clicked().then_some(nth).or(chosen)
                })
            };
            Frame::popup(ui.style()).show(ui, |ui| ui.horizontal(row).inner).inner
        };
        if !controls.preferences.has_seen_hint {
            plate(
                ui,
                "Drag on the world to use a tool. The right button erases, and F1 lists the keys.",
                Color32::WHITE,
                &[],
            );
        }
        if controls.notices.offers_restore
            && let Some(answer) = plate(
                ui,
                "Your last world was saved automatically.",
                Color32::WHITE,
                &["Restore it", "Not now"],
            )
        {
            controls.notices.offers_restore = false;
            controls
                .notices
                .last_session
                .clone()
                .filter(|_| answer == 0)
                .into_iter()
                .for_each(|scene| controls.open(scene));
        }
        let elapsed = ui.input(|input| input.unstable_dt);
        controls.notices.list.retain_mut(|(text, seconds)| match seconds {
            Some(left) => {
                plate(ui, text, Color32::WHITE, &[]);
                *left -= elapsed;
                *left > 0.0
            }
            None => plate(ui, text, theme::DANGER, &["OK"]).is_none(),
        });
    });
    controls.notices.height = shown.response.rect.bottom() - space.top();
}
