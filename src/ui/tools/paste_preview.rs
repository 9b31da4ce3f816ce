//! Shows the clip under the pointer while it is being pasted.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, ColorImage, Pos2, TextureHandle, TextureOptions};

use super::clipboard::Clipboard;
use super::device_marks;
use crate::edit::Clip;
use crate::ui::canvas::{Canvas, is_not_capturing, outline};
use crate::ui::shell::{InterfacePass, Stage, theme};

/// A clip with a longer side is shown as its outline alone.
const MAX_SIDE: i32 = 2048;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(InterfacePass, paint.run_if(is_not_capturing).in_set(Stage::Cursor));
}

fn paint(
    canvas: Res<Canvas>,
    clipboard: Res<Clipboard>,
    mut cached: Local<Option<(Arc<Clip>, TextureHandle)>>,
) {
    let Some(clip) = clipboard.pasted() else { return };
    let Some(middle) = canvas.hovered_cell() else { return };
    let corner = middle - clip.size / 2;
    let rect = canvas.viewport.area_on_screen(IRect::from_corners(corner, corner + clip.size));
    if clip.size.max_element() <= MAX_SIDE {
        cached.take_if(|(pictured, ..)| !Arc::ptr_eq(pictured, clip));
        let (_, texture) = cached.get_or_insert_with(|| {
            let context = canvas.painter.ctx();
            let texture = context.load_texture("clip", picture(clip), TextureOptions::NEAREST);
            (clip.clone(), texture)
        });
        let whole = egui::Rect::from_min_max(Pos2::ZERO, egui::pos2(1.0, 1.0));
        canvas.painter.image(texture.id(), rect, whole, Color32::from_white_alpha(200));
        for device in clip.devices.iter() {
            device_marks::paint(
                &canvas,
                &*device.shifted(corner).device,
                &clip.tables.materials,
                0.8,
            );
        }
    }
    outline(&canvas.painter, rect);
}

fn picture(clip: &Clip) -> ColorImage {
    let mut image = ColorImage::filled(clip.size.as_usizevec2().to_array(), Color32::TRANSPARENT);
    let mut plot = |at: IVec2, colour| {
        let at = at.clamp(IVec2::ZERO, clip.size - 1);
        image[(at.x as usize, (clip.size.y - 1 - at.y) as usize)] = theme::rgb(colour);
    };
    for &(at, cell) in &clip.cells {
        plot(at, clip.tables.materials[cell.material].colour(cell.shade));
    }
    for fish in &clip.fish {
        plot(fish.position.as_ivec2(), clip.tables.species_table[fish.species].colours[1]);
    }
    image
}
