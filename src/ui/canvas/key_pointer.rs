//! Lets the keyboard draw. While the world has the focus, the arrow keys move a pointer, and Enter is its button.

use bevy_egui::egui::{
    self, Color32, Event, EventFilter, Key, Painter, PointerButton, Pos2, Rect, Response,
};

/// How far one press of an arrow key moves the pointer, in points: by itself, and with Shift.
const STEPS: [f32; 2] = [12.0, 1.0];

#[derive(Default)]
pub(super) struct KeyPointer {
    /// Where it is, while the world has the focus.
    pub place: Option<Pos2>,
    pub is_down: bool,
    /// How far the last pass would have moved it out of its area. The view pans by that instead.
    pub overshoot: egui::Vec2,
}

impl KeyPointer {
    /// Returns this pass's keys as the events that a mouse would give. It stays within `area`.
    pub(super) fn events(&mut self, world: &Response, area: Rect) -> Vec<Event> {
        let context = &world.ctx;
        if context.input(|input| input.pointer.any_pressed()) {
            world.surrender_focus();
        }
        if !world.has_focus() || !area.is_positive() {
            *self = Self::default();
            return Vec::new();
        }
        let arrows =
            EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
        context.memory_mut(|memory| memory.set_focus_lock_filter(world.id, arrows));
        let mut pos = area.clamp(self.place.unwrap_or(area.center()));
        let mut events = Vec::new();
        self.overshoot = egui::Vec2::ZERO;
        for event in context.input(|input| input.events.clone()) {
            let Event::Key { key, pressed, modifiers, .. } = event else { continue };
            let way = match key {
                Key::Enter if pressed != self.is_down => {
                    self.is_down = pressed;
                    events.push(Event::PointerButton {
                        pos,
                        button: PointerButton::Primary,
                        pressed,
                        modifiers,
                    });
                    continue;
                }
                Key::ArrowLeft if pressed => egui::Vec2::LEFT,
                Key::ArrowRight if pressed => egui::Vec2::RIGHT,
                Key::ArrowUp if pressed => egui::Vec2::UP,
                Key::ArrowDown if pressed => egui::Vec2::DOWN,
                _ => continue,
            };
            let wanted = pos + way * STEPS[usize::from(modifiers.shift)];
            pos = area.clamp(wanted);
            self.overshoot += wanted - pos;
            events.push(Event::PointerMoved(pos));
        }
        self.place = Some(pos);
        events
    }

    pub(super) fn paint(&self, painter: &Painter) {
        let Some(place) = self.place else { return };
        for stroke in [(4.0, Color32::BLACK), (2.0, Color32::WHITE)] {
            for arm in [egui::Vec2::X, egui::Vec2::Y] {
                painter.line_segment([place - 9.0 * arm, place + 9.0 * arm], stroke);
            }
        }
    }
}
