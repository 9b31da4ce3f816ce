//! Writes a world from the shelf or the outbox to a file that the player chooses.

use std::io;
use std::sync::Arc;

use bevy::prelude::*;

use crate::ui::files::{Browse, FileChosen, FilePurpose, jobs};
use crate::ui::shell::report;
use crate::ui::storage::{Files, Queue, Storage};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(write_chosen_file);
}

/// A world that can be written to a file. It is a resource while the player chooses that file.
#[derive(Resource, Clone)]
pub(crate) struct Download {
    pub name: String,
    /// Returns the world as the bytes of a save.
    read: Arc<dyn Fn(&dyn Files) -> io::Result<Vec<u8>> + Send + Sync>,
}

impl Download {
    pub(super) fn new(
        name: String,
        read: impl Fn(&dyn Files) -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self { name, read: Arc::new(read) }
    }

    /// Asks the player which file to write the world to.
    pub(crate) fn ask(self, world: &mut World) {
        world.insert_resource(self);
        world.trigger(Browse(FilePurpose::Download));
        world.flush();
    }
}

fn write_chosen_file(chosen: On<FileChosen>, download: If<Res<Download>>, storage: Res<Storage>) {
    if chosen.purpose != FilePurpose::Download {
        return;
    }
    let (read, path) = (download.read.clone(), chosen.path.clone());
    storage.spawn(
        Queue::Write,
        move |files| read(files),
        |bytes, world| {
            if let Some(bytes) = report("failure-export", bytes, world) {
                jobs::export(world.resource(), path, move |out| out.write_all(&bytes));
            }
        },
    );
}
