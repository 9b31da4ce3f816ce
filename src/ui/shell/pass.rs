//! The schedule in which the interface's systems draw, and the order of its stages.

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy_egui::egui::{LayerId, Ui, UiBuilder};
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext};

use super::theme;

pub(super) fn plugin(app: &mut App) {
    use Stage::*;
    let mut pass = Schedule::new(InterfacePass);
    pass.set_executor(SingleThreadedExecutor::new()).configure_sets(
        (
            (Prepare, Input, Read, Panels, InnerPanels, Canvas, Gestures, Tools).chain(),
            (Markings, Inspect, Previews, Cursor, Captions, Hints, Dialogs, Commit).chain(),
        )
            .chain(),
    );
    app.add_schedule(pass).add_systems(EguiPrimaryContextPass, run_pass);
}

/// The schedule that runs once in each egui pass. A frame may have more than one pass.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct InterfacePass;

/// The parts of a pass, in order. What is drawn later lies on top.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    /// Records the state from before this pass's input.
    Prepare,
    /// Keys become actions.
    Input,
    /// Modules read from the world what they are going to show.
    Read,
    /// Panels take their space from the edges of the window.
    Panels,
    /// More panels, such as the Lab, take their space from what is left.
    InnerPanels,
    /// The world gets the remaining space. Later stages can use the `Canvas` resource.
    Canvas,
    /// The pointer's events become strokes.
    Gestures,
    /// Tools that are held down act.
    Tools,
    /// Overlays on the whole world.
    Markings,
    /// The overlay on the inspected fish.
    Inspect,
    /// Previews of what a tool is about to do.
    Previews,
    /// Drawings that follow the pointer, such as the brush's outline.
    Cursor,
    Captions,
    Hints,
    Dialogs,
    /// What the player has changed is sent to the world.
    Commit,
}

/// The `Ui` that covers the whole window. The resource exists only during an [`InterfacePass`].
#[derive(Resource, Deref, DerefMut)]
pub(crate) struct RootUi(Ui);

/// Runs a system that draws into `ui`. Each widget is a system of its own, so that it takes only
/// the resources that it needs as parameters.
pub(crate) fn show_widget<M>(
    world: &mut World,
    ui: &mut Ui,
    widget: impl IntoSystem<InMut<'static, Ui>, (), M> + 'static,
) {
    if let Err(error) = world.run_system_cached_with(widget, ui) {
        error!("a widget could not be shown: {error}");
    }
}

fn run_pass(world: &mut World, mut passes: Local<u8>) -> Result {
    let mut contexts = world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>();
    let context = contexts.single_mut(world)?.get_mut().clone();
    *passes = passes.saturating_add(1);
    match *passes {
        1 => {
            theme::install(&context);
            return Ok(());
        }
        // Fonts can be used only from the pass after the one that installed them.
        2 => theme::prepare_glyphs(&context),
        _ => {}
    }
    let window = UiBuilder::new().layer_id(LayerId::background()).max_rect(context.viewport_rect());
    world.insert_resource(RootUi(Ui::new(context, "window".into(), window)));
    world.run_schedule(InterfacePass);
    world.remove_resource::<RootUi>();
    Ok(())
}
