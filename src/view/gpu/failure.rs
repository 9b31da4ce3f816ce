//! Turns a failure of the GPU or of the render thread into an ordinary exit, so that work is saved.
//!
//! Bevy asks for such an exit after the frame's last system, and then runs no further frame. Here
//! the exit is put off to the start of the next frame, whose systems all see it.

use bevy::prelude::*;
use bevy::render::error_handler::{ErrorType, RenderError, RenderErrorHandler, RenderErrorPolicy};
use bevy::window::RequestRedraw;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(RenderErrorHandler(on_gpu_error))
        .add_systems(First, exit.run_if(resource_exists::<RenderFailure>));
    #[cfg(not(target_family = "wasm"))]
    watch_render_thread(app);
}

/// Turns a panic of the render thread into a [`RenderFailure`]. A lost GPU can cause one before
/// Bevy calls the error handler.
#[cfg(not(target_family = "wasm"))]
fn watch_render_thread(app: &mut App) {
    use bevy::render::pipelined_rendering::RenderExtractApp;

    if let Some(handover) = app.get_sub_app_mut(RenderExtractApp)
        && let Some(mut extract) = handover.take_extract()
    {
        handover.set_extract(move |main, other| {
            let was_exiting = !main.resource::<Messages<AppExit>>().is_empty();
            extract(main, other);
            if !was_exiting && main.resource_mut::<Messages<AppExit>>().drain().count() > 0 {
                fail(main, "drawing failed".into());
            }
        });
    }
}

/// Why the world can no longer be drawn.
#[derive(Resource, Clone, Debug)]
pub(crate) struct RenderFailure(pub String);

/// Stops rendering, and notes the cause in one line. Bevy has already logged the error in full.
fn on_gpu_error(error: &RenderError, main: &mut World, _render: &mut World) -> RenderErrorPolicy {
    let what = match error.ty {
        ErrorType::OutOfMemory => "the GPU ran out of memory",
        ErrorType::DeviceLost => "the GPU was lost",
        ErrorType::Validation => "the GPU refused a command",
        ErrorType::Internal => "the GPU's driver failed",
    };
    let details = error.description.split_whitespace().collect::<Vec<_>>().join(" ");
    fail(main, if details.is_empty() { what.into() } else { format!("{what} ({details})") });
    RenderErrorPolicy::StopRendering
}

/// Keeps the first cause, since later ones follow from it.
fn fail(main: &mut World, cause: String) {
    main.get_resource_or_insert_with(|| RenderFailure(cause));
    // Wakes a window that is paused and asleep.
    main.write_message(RequestRedraw);
}

fn exit(mut exits: MessageWriter<AppExit>) {
    exits.write(AppExit::error());
}
