//! What the controller hands to the worker.

use std::time::Instant;

use super::session::Session;
use crate::protocol::Go;
use crate::search::Cancel;

/// Work that may take long.
pub(super) enum Task {
    Search(Go),
    Perft(u32),
}

/// The session goes with the task, so no command can change it until the task is done.
pub(super) struct Job {
    pub session: Box<Session>,
    pub task: Task,
    pub cancel: Cancel,
    pub started: Instant,
}

impl Job {
    pub fn new(session: Box<Session>, task: Task, cancel: Cancel) -> Self {
        Self { session, task, cancel, started: Instant::now() }
    }
}
