//! The interface's only access to files, background jobs and the clock.
//!
//! A [`Platform`] provides them. On a desktop they are folders and threads. The page keeps the
//! files in memory, copied to IndexedDB, and runs the jobs in slices of a frame.

mod desktop;
mod disk;
mod platform;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;

use std::io;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::task::Poll;

use bevy::platform::time::Instant;
use bevy::prelude::*;
use jiff::Timestamp;
use jiff::civil::DateTime;

pub(crate) use crate::algorithms::lock;
pub(crate) use desktop::Desktop;
#[cfg(all(feature = "gui", not(target_family = "wasm")))]
pub(crate) use disk::data_folder;
#[cfg(target_family = "wasm")]
pub(crate) use platform::{FileInfo, Job};
pub(crate) use platform::{Files, Platform, Queue};

/// Runs the jobs and delivers their results. It needs the [`Storage`] resource.
pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Last, (give_time_to_jobs, deliver_results).chain().in_set(DeliverResults));
}

/// Where in `Last` the results of jobs reach the world.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DeliverResults;

/// A handle on the platform. Dropping the last one waits for the pending writes.
#[derive(Resource, Clone)]
pub(crate) struct Storage(Arc<Shared>);

struct Shared {
    platform: Box<dyn Platform>,
    /// The results that have yet to be delivered. Each unfinished job holds a weak reference to
    /// this, so the weak count is the number of those jobs.
    results: Arc<Mutex<Vec<Delivery>>>,
    /// The callbacks of `when_stored` that are waiting for the finished writes to be stored.
    listeners: Mutex<Vec<Listener>>,
}

type Listener = Box<dyn FnOnce(io::Result<()>, &mut World) + Send>;

/// Hands a finished job's result to the world.
type Delivery = Box<dyn FnOnce(&mut World) + Send>;

impl Storage {
    pub(crate) fn new(platform: impl Platform) -> Self {
        Self(Arc::new(Shared {
            platform: Box::new(platform),
            results: default(),
            listeners: default(),
        }))
    }

    /// Direct access to the files, for start-up and quick checks. Anything slow belongs in a job.
    pub(crate) fn files(&self) -> &dyn Files {
        self.0.platform.files()
    }

    /// Where the interface keeps its own files, if it keeps any.
    pub(crate) fn data_folder(&self) -> Option<&Path> {
        self.0.platform.data_folder()
    }

    /// A folder that outlasts a reload and that no other tab sees. Only a browser has one.
    pub(crate) fn tab_folder(&self) -> Option<&Path> {
        self.0.platform.tab_folder()
    }

    /// Converts a timestamp to the player's time zone.
    pub(crate) fn local_time(&self, moment: Timestamp) -> DateTime {
        self.0.platform.local_time(moment)
    }

    /// Calls `then` once all the writes that have been asked for so far are safely stored, or with
    /// the reason why they are not. A write that fails at once reports that itself.
    pub(crate) fn when_stored(
        &self,
        then: impl FnOnce(io::Result<()>, &mut World) + Send + 'static,
    ) {
        self.spawn(
            Queue::Write,
            |_| (),
            |(), world| {
                lock(&world.resource::<Self>().0.listeners).push(Box::new(then));
            },
        );
    }

    pub(crate) fn now(&self) -> Instant {
        self.0.platform.now()
    }

    /// Does `work` in the background, and calls `then` with its result at the end of a later frame.
    pub(crate) fn spawn<T: Send + 'static>(
        &self,
        queue: Queue,
        work: impl FnOnce(&dyn Files) -> T + Send + 'static,
        then: impl FnOnce(T, &mut World) + Send + 'static,
    ) {
        let mut work = Some(work);
        self.spawn_sliced(queue, move |files| work.take().map(|work| work(files)), then);
    }

    /// Like [`Self::spawn`], for long work. `slice` does a little of it, and is called until it
    /// returns a result.
    pub(crate) fn spawn_sliced<T: Send + 'static>(
        &self,
        queue: Queue,
        mut slice: impl FnMut(&dyn Files) -> Option<T> + Send + 'static,
        then: impl FnOnce(T, &mut World) + Send + 'static,
    ) {
        let results = Arc::downgrade(&self.0.results);
        let mut then = Some(then);
        let job = move |files: &dyn Files| {
            let is_abandoned = results.strong_count() == 0;
            if is_abandoned {
                return ControlFlow::Break(());
            }
            let Some(result) = slice(files) else { return ControlFlow::Continue(()) };
            if let Some(results) = results.upgrade()
                && let Some(then) = then.take()
            {
                lock(&results).push(Box::new(move |world| then(result, world)));
            }
            ControlFlow::Break(())
        };
        self.0.platform.start(queue, Box::new(job));
    }

    /// Whether a job is unfinished, or its result has yet to be delivered.
    pub(crate) fn is_busy(&self) -> bool {
        Arc::weak_count(&self.0.results) > 0
            || !lock(&self.0.results).is_empty()
            || !lock(&self.0.listeners).is_empty()
    }

    /// Waits for the jobs that write files.
    pub(crate) fn flush(&self) {
        self.0.platform.flush();
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.platform.flush();
    }
}

/// Waits for the jobs that write files, and delivers every result that there is.
pub(crate) fn finish_writes(world: &mut World) {
    world.resource::<Storage>().flush();
    deliver_results(world);
}

fn give_time_to_jobs(storage: Res<Storage>) {
    storage.0.platform.work_in_frame();
}

fn deliver_results(world: &mut World) {
    let results = std::mem::take(&mut *lock(&world.resource::<Storage>().0.results));
    for deliver in results {
        deliver(world);
        world.flush();
    }
    let storage = world.resource::<Storage>().clone();
    let listeners = std::mem::take(&mut *lock(&storage.0.listeners));
    for listener in listeners {
        match storage.0.platform.storing() {
            Poll::Ready(stored) => listener(stored, world),
            Poll::Pending => lock(&storage.0.listeners).push(listener),
        }
        world.flush();
    }
}
