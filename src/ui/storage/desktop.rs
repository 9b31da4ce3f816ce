//! The desktop platform: the file system, and threads for the jobs.

use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::thread;

use bevy::platform::time::Instant;
use bevy::tasks::{AsyncComputeTaskPool, TaskPool, futures_lite};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::disk::Disk;
use super::platform::{Files, Job, Platform, Queue};

pub(crate) struct Desktop {
    data_folder: Option<PathBuf>,
    /// A worker thread for each queue whose jobs must run in order.
    threads: [(Queue, Sender<Job>); 3],
}

impl Desktop {
    pub(crate) fn new(data_folder: Option<PathBuf>) -> Self {
        let queues = [Queue::Read, Queue::Write, Queue::Record];
        Self { data_folder, threads: queues.map(|queue| (queue, start_thread())) }
    }
}

/// Starts a thread that runs the jobs sent to it, in order. It ends when the sender is dropped.
fn start_thread() -> Sender<Job> {
    let (sender, jobs) = mpsc::channel::<Job>();
    thread::spawn(move || {
        for mut job in jobs {
            // A job's panic is caught, since later saves need this thread. The panic hook reports
            // it.
            let _ = panic::catch_unwind(AssertUnwindSafe(|| while job(&Disk).is_continue() {}));
        }
    });
    sender
}

impl Platform for Desktop {
    fn files(&self) -> &dyn Files {
        &Disk
    }

    fn data_folder(&self) -> Option<&Path> {
        self.data_folder.as_deref()
    }

    fn now(&self) -> Instant {
        Instant::now()
    }

    fn local_time(&self, moment: Timestamp) -> DateTime {
        TimeZone::system().to_datetime(moment)
    }

    fn start(&self, queue: Queue, mut job: Job) {
        if let Some((_, thread)) = self.threads.iter().find(|(served, _)| *served == queue) {
            // Sending cannot fail, because the thread lives as long as its sender.
            let _ = thread.send(job);
            return;
        }
        let task = async move {
            while job(&Disk).is_continue() {
                futures_lite::future::yield_now().await;
            }
        };
        AsyncComputeTaskPool::get_or_init(TaskPool::new).spawn(task).detach();
    }

    fn flush(&self) {
        for (queue, _) in self.threads.iter().filter(|(queue, _)| queue.writes()) {
            let (done, wait) = mpsc::channel();
            let last_job = move |_: &dyn Files| {
                let _ = done.send(());
                ControlFlow::Break(())
            };
            self.start(*queue, Box::new(last_job));
            let _ = wait.recv();
        }
    }
}
