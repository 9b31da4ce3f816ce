//! Makes a finger that moves up or down over a panel scroll it, whatever slider or plot it has landed on.
//!
//! Its press is held back until it has moved or lifted. If it moves more up than across, egui gets a
//! wheel's events in its place.

use bevy::prelude::*;
use bevy_egui::egui::{self, Event, Modifiers, MouseWheelUnit, Popup, Pos2, TouchPhase};
use bevy_egui::{EguiContext, EguiInput};

use super::area::Canvas;
use crate::ui::shell::{OpenDialog, SystemWishes};

/// A finger's way is judged once it has moved this many points.
const SLOP: f32 = 8.0;
/// A panel that is flung slows down by this many points a second, in each second.
const FRICTION: f32 = 1500.0;

#[derive(Default)]
pub(super) enum Swipe {
    #[default]
    None,
    /// The finger is down at a place, and its press is waiting.
    Undecided(Pos2, Event),
    /// The finger's last height, and its speed in points a second.
    Scrolling { y: f32, speed: f32 },
    /// The finger has lifted, and the panel slides on at this speed.
    Sliding(f32),
}

pub(super) fn scroll_panels(
    egui: Single<(&mut EguiContext, &mut EguiInput)>,
    canvas: If<Res<Canvas>>,
    dialog: Res<OpenDialog>,
    wishes: Res<SystemWishes>,
    time: Res<Time<Real>>,
    mut swipe: Local<Swipe>,
) {
    let (mut context, mut input) = egui.into_inner();
    let events = &mut input.0.events;
    // A menu or a dialog scrolls by itself, and a colour picker needs a finger that moves up.
    let is_free = !dialog.is_open() && !Popup::is_any_open(context.get_mut());
    let lands = is_free
        && events.iter().any(|it| matches!(it, Event::Touch { phase: TouchPhase::Start, .. }));
    let seconds = time.delta_secs().max(1e-3);
    let mut scrolled = 0.0;
    for event in std::mem::take(events) {
        *swipe = match (std::mem::take(&mut *swipe), &event) {
            (_, Event::Touch { phase: TouchPhase::Cancel, .. }) => {
                events.push(event);
                Swipe::None
            }
            // A finger that stops a sliding panel has not aimed at what is under it.
            (Swipe::Sliding(_), &Event::PointerButton { pos, pressed: true, .. })
                if lands && !canvas.outer_painter.clip_rect().contains(pos) =>
            {
                Swipe::Scrolling { y: pos.y, speed: 0.0 }
            }
            (_, &Event::PointerButton { pos, pressed: true, .. })
                if lands && !canvas.outer_painter.clip_rect().contains(pos) =>
            {
                Swipe::Undecided(pos, event)
            }
            (Swipe::Undecided(start, press), &Event::PointerMoved(place)) => match place - start {
                way if way.length() < SLOP => Swipe::Undecided(start, press),
                way if way.y.abs() > way.x.abs() => {
                    scrolled += way.y;
                    Swipe::Scrolling { y: place.y, speed: 0.0 }
                }
                _ => {
                    events.extend([press, event]);
                    Swipe::None
                }
            },
            (Swipe::Undecided(_, press), Event::PointerButton { .. }) => {
                events.extend([press, event]);
                Swipe::None
            }
            (Swipe::Scrolling { y, speed }, &Event::PointerMoved(place)) => {
                scrolled += place.y - y;
                Swipe::Scrolling { y: place.y, speed }
            }
            (Swipe::Scrolling { speed, .. }, Event::PointerButton { .. })
                if !wishes.less_motion =>
            {
                Swipe::Sliding(speed)
            }
            // Only the panel under the pointer scrolls, so the pointer stays while it slides.
            (sliding @ Swipe::Sliding(_), Event::PointerGone) => sliding,
            (_, Event::PointerButton { .. }) => {
                events.push(event);
                Swipe::None
            }
            (unchanged, _) => {
                events.push(event);
                unchanged
            }
        };
    }
    match &mut *swipe {
        Swipe::Scrolling { speed, .. } => {
            *speed = speed.lerp(scrolled / seconds, 0.5).clamp(-2500.0, 2500.0)
        }
        Swipe::Sliding(speed) if speed.abs() > FRICTION * seconds => {
            *speed -= FRICTION * seconds * speed.signum();
            scrolled += *speed * seconds;
        }
        Swipe::Sliding(_) => {
            events.push(Event::PointerGone);
            *swipe = Swipe::None;
        }
        Swipe::None | Swipe::Undecided(..) => {}
    }
    if scrolled != 0.0 {
        let (unit, delta) = (MouseWheelUnit::Point, egui::vec2(0.0, scrolled));
        events.push(Event::MouseWheel {
            unit,
            delta,
            phase: TouchPhase::Move,
            modifiers: Modifiers::NONE,
        });
    }
}
