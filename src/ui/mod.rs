//! The panels and the pointer.
//!
//! Only this file, `playback` and `readout` know Bevy's world. The rest draw a [`Readout`] and change
//! [`Controls`], which turns what the player did into edits.

mod canvas;
mod captions;
mod controls;
mod headroom;
mod overlay;
mod palette;
mod picker;
mod playback;
mod readout;
mod settings_panel;
mod shortcuts;
mod stroke;
#[cfg(test)]
mod tests;
mod theme;
mod toolbox;
mod top_bar;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{self, LayerId, Ui, UiBuilder};
use bevy_egui::{EguiContext, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext};

use crate::edit::EditQueue;
use crate::scene::Scene;
use crate::view::{PoseFish, Stage};
use controls::Controls;
use readout::Readout;

/// The interface, starting on a scene.
pub(crate) fn plugin(scene: Scene) -> impl Plugin {
    let scene = Arc::new(scene);
    move |app: &mut App| {
        scene.spawn(app.world_mut());
        app.insert_resource(Controls::new(scene.clone()))
            .init_resource::<EditQueue>()
            .add_plugins((EguiPlugin::default(), playback::plugin))
            .add_systems(EguiPrimaryContextPass, run_panels)
            .add_systems(Last, playback::apply_edits.before(PoseFish));
    }
}

fn run_panels(world: &mut World, mut passes: Local<u8>) -> Result {
    let mut contexts = world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>();
    let context = contexts.single_mut(world)?.get_mut().clone();
    match *passes {
        0 => theme::install(&context),
        // The fonts are there from the pass after they were installed.
        1 => theme::prepare_glyphs(&context),
        _ => {}
    }
    *passes = passes.saturating_add(1);
    if *passes == 1 {
        return Ok(());
    }
    world.resource_scope(|world, mut controls: Mut<Controls>| {
        let readout = Readout::take(world, &mut controls);
        let whole_window =
            UiBuilder::new().layer_id(LayerId::background()).max_rect(context.viewport_rect());
        let rect = show(
            &mut Ui::new(context.clone(), "window".into(), whole_window),
            &mut controls,
            &readout,
        );
        let pixels = rect * context.pixels_per_point();
        world.resource_mut::<Stage>().rect =
            Rect::new(pixels.min.x, pixels.min.y, pixels.max.x, pixels.max.y);
        world.resource_mut::<EditQueue>().0.append(&mut controls.edits);
        if controls.quit {
            world.write_message(AppExit::Success);
        }
    });
    Ok(())
}

/// Shows the whole interface, and returns the place left for the world.
fn show(ui: &mut Ui, controls: &mut Controls, readout: &Readout) -> egui::Rect {
    // Asked first: the click that closes a menu must not paint.
    let menu_was_open = egui::Popup::is_any_open(ui.ctx());
    shortcuts::handle(ui, controls);
    top_bar::show(ui, controls, readout);
    if controls.shows_settings {
        settings_panel::show(ui, controls, readout);
    }
    toolbox::show(ui, controls);
    let rect = canvas::show(ui, controls, readout, menu_was_open);
    controls.send_settings();
    rect
}
