//! The Select tool, which drags out the selection and outlines it.

use bevy::prelude::*;

use super::clipboard::Selection;
use super::gesture::{Gesture, Stroke, StrokeEnded};
use crate::scene::Tool;
use crate::ui::canvas::{Canvas, is_not_capturing, outline};
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{InterfacePass, Stage};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(select)
        .add_systems(InterfacePass, paint.run_if(is_not_capturing).in_set(Stage::Previews));
}

/// Selects the area that was dragged out. A click without a drag deselects.
fn select(
    stroke: On<StrokeEnded>,
    settings: Res<PlayerSettings>,
    mut selection: ResMut<Selection>,
) {
    if stroke.tool == Tool::Select {
        let area = stroke.area().intersect(settings.whole_world());
        selection.0 = (stroke.start != stroke.end && !area.is_empty()).then_some(area);
    }
}

fn paint(canvas: Res<Canvas>, gesture: Res<Gesture>, selection: Res<Selection>) {
    let dragged = gesture.stroke.filter(|stroke| stroke.tool == Tool::Select).map(Stroke::area);
    if let Some(area) = dragged.or(selection.0) {
        outline(&canvas.painter, canvas.viewport.area_on_screen(area));
    }
}
