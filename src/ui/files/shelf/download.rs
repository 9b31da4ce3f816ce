//! Writes a world that is not on show to a file of the player's choice.

use std::io;
use std::sync::Arc;

use bevy::prelude::*;

use crate::ui::files::{Browse, FileChosen, FilePurpose, jobs};
use crate::ui::shell::report;
use crate::ui::storage::{Files, Queue, Storage};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(write_chosen_file);
}

/// As a resource, the world for which the player is choosing a file.
#[derive(Resource, Clone)]
pub(crate) struct Download {
    pub name: String,
    /// Gives the bytes of its save.
    read: Arc<dyn Fn(&dyn Files) -> io::Result<Vec<u8>> + Send + Sync>,
}

impl Download {
    pub(super) fn new(
        name: String,
        read: impl Fn(&dyn Files) -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self { name, read: Arc::new(read) }
    }

    /// Asks the player where to put it.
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
