//! Makes the selected tool larger or smaller, by the wheel or by a key.

use bevy::prelude::*;

use super::table::{ToolInfo, ToolOption};
use crate::scene::{Field, SETTINGS, Setting, Tool};
use crate::ui::input::Action;
use crate::ui::session::PlayerSettings;

const FACTOR_PER_NOTCH: f64 = 1.15;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(resize);
}

/// The setting that says how far a tool reaches.
pub(crate) fn size_setting(tool: Tool) -> Option<&'static Setting> {
    let is_lure = ToolInfo::of(tool).offers(ToolOption::Reach);
    let key = if is_lure { "flock.cursor.radius" } else { "tools.brush_extent" };
    SETTINGS.iter().find(|setting| setting.key == key)
}

/// Resizes the selected tool. The size stays within its slider's range, unless the scene has
/// already set it beyond that.
fn resize(action: On<Action>, mut settings: ResMut<PlayerSettings>) {
    let Action::ResizeTool(notches) = *action else { return };
    let Some(setting) = size_setting(settings.tools.selected) else { return };
    let factor = FACTOR_PER_NOTCH.powi(notches);
    match (setting.field)(&mut settings.chosen) {
        Field::Number(reach, scale) => {
            let now = f64::from(*reach);
            *reach = (now * factor).clamp(0.1, scale.slider.end().max(now)) as f32;
        }
        Field::Count(extent, scale) => {
            let now = f64::from(*extent);
            // A small brush grows by one cell a notch, and a large one by a tenth.
            let wanted = now + (now / 10.0).floor().max(1.0) * f64::from(notches);
            *extent = wanted.round().clamp(1.0, scale.slider.end().max(now)) as u32;
        }
        _ => {}
    }
}
