//! Writes `--save` and the other outputs when the window ends without a last frame.
//!
//! On macOS, Cmd+Q makes Bevy clear the world at once. So each frame keeps a snapshot, and the
//! files are written from that when it is dropped.

use bevy::prelude::*;

use crate::Simulation;
use crate::cli::outputs::Outputs;
use crate::cli::remark;
use crate::edit::Snapshot;

#[derive(Resource)]
struct PendingOutputs {
    outputs: Outputs,
    latest: Option<Snapshot>,
}

pub(super) fn write_outputs_then(app: &mut App, outputs: Outputs) {
    if !outputs.is_empty() {
        app.insert_resource(PendingOutputs { outputs, latest: None }).add_systems(PostUpdate, keep);
    }
}

/// Cancels the writing on drop. An orderly exit calls this, as its last frame writes the files.
pub(super) fn cancel(world: &mut World) {
    if let Some(mut pending) = world.remove_resource::<PendingOutputs>() {
        pending.latest = None;
    }
}

fn keep(world: &mut World) {
    world.try_resource_scope(|world, mut pending: Mut<PendingOutputs>| {
        pending.latest = Some(Snapshot::capture(world, pending.latest.as_ref()));
    });
}

impl Drop for PendingOutputs {
    fn drop(&mut self) {
        let Some(latest) = self.latest.take().filter(|_| !std::thread::panicking()) else { return };
        if let Err(failure) = self.outputs.write(&mut Simulation::new(&latest.to_scene()).world) {
            remark(&format!("error: {failure}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::{Args, Command, FromArgMatches};

    use super::*;
    use crate::{Scene, SimulationPlugin, tick};

    #[test]
    fn clearing_the_world_writes_its_last_frame_unless_the_exit_was_orderly() {
        for is_orderly in [false, true] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("end.shoal");
            let arguments = ["shoal", "--save", path.to_str().unwrap()];
            let matches = Outputs::augment_args(Command::new("shoal")).get_matches_from(arguments);
            let mut app = App::new();
            app.add_plugins(SimulationPlugin::new(Scene::open("mill", &[]).unwrap())).finish();
            write_outputs_then(&mut app, Outputs::from_arg_matches(&matches).unwrap());
            tick::run_tick(app.world_mut(), None);
            app.world_mut().run_schedule(PostUpdate);
            if is_orderly {
                cancel(app.world_mut());
            }
            app.world_mut().clear_all();
            let saved = Scene::open(&path, &[]).map(|it| Simulation::new(&it).measures().tick);
            assert_eq!(saved.ok(), (!is_orderly).then_some(1));
        }
    }
}
