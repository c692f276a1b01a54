//! The controller decides when each command is carried out: at once, or after the search.

use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

use crossbeam_channel::Sender;

use super::job::{Job, Task};
use super::session::Session;
use crate::collections::Queue;
use crate::protocol::{Command, ParseError, Reply};
use crate::search::Cancel;

/// The controller, as the reader and the worker share it.
pub(super) struct Shared {
    controller: Mutex<Controller>,
    search_finished: Condvar,
}

impl Shared {
    /// To be called on the worker's thread.
    pub fn new(writer: Box<dyn Write + Send>, jobs: Sender<Job>) -> Self {
        let controller = Controller {
            output: Output { writer, failure: None },
            session: Some(Box::default()),
            waiting: Queue::new(),
            jobs: Some(jobs),
            worker: thread::current(),
            stop_finite: Cancel::new(),
            stop_infinite: Cancel::new(),
            input_ended: false,
            searches_finished: 0,
        };
        Self { controller: Mutex::new(controller), search_finished: Condvar::new() }
    }

    pub fn lock(&self) -> MutexGuard<'_, Controller> {
        self.controller.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits, for at most `longest`, while `condition` holds at the end of each search.
    pub fn wait<'a>(
        &self,
        controller: MutexGuard<'a, Controller>,
        longest: Duration,
        condition: impl FnMut(&mut Controller) -> bool,
    ) -> MutexGuard<'a, Controller> {
        self.search_finished
            .wait_timeout_while(controller, longest, condition)
            .unwrap_or_else(PoisonError::into_inner)
            .0
    }

    /// Writes the worker's lines.
    pub fn say(&self, lines: impl IntoIterator<Item = impl std::fmt::Display>) {
        let mut controller = self.lock();
        for line in lines {
            controller.output.line(line);
        }
        controller.flush();
    }

    /// Writes a job's last lines, takes the session back, and carries out what was waiting.
    pub fn finish(&self, session: Box<Session>, lines: Vec<String>) {
        let mut controller = self.lock();
        for line in lines {
            controller.output.line(line);
        }
        controller.session = Some(session);
        controller.searches_finished += 1;
        controller.resume();
        drop(controller);
        self.search_finished.notify_one();
    }
}

pub(super) struct Controller {
    pub output: Output,
    /// The worker has it during a search.
    session: Option<Box<Session>>,
    /// Each command with the token that would stop it.
    waiting: Queue<(Result<Command, ParseError>, Cancel)>,
    /// Dropped when there will be no more, which ends the worker.
    jobs: Option<Sender<Job>>,
    worker: Thread,
    /// The tokens of all searches asked for since the last `stop`.
    stop_finite: Cancel,
    stop_infinite: Cancel,
    input_ended: bool,
    searches_finished: u64,
}

impl Controller {
    pub fn is_idle(&self) -> bool {
        self.session.is_some()
    }

    pub fn backlog(&self) -> usize {
        self.waiting.len()
    }

    pub fn searches_finished(&self) -> u64 {
        self.searches_finished
    }

    pub fn receive(&mut self, command: Result<Command, ParseError>) {
        match command {
            Ok(Command::Stop) => self.stop(),
            Ok(Command::IsReady) => self.output.line(Reply::ReadyOk),
            Ok(Command::Go(ref go)) if go.infinite => {
                self.waiting.push((command, self.stop_infinite.clone()));
            }
            _ => self.waiting.push((command, self.stop_finite.clone())),
        }
        self.resume();
    }

    /// Stops the running search and those that wait, and none that is asked for later.
    pub fn stop(&mut self) {
        std::mem::take(&mut self.stop_finite).cancel();
        self.stop_infinite();
    }

    /// No `stop` can come now, so no search may wait for one.
    pub fn end_input(&mut self) {
        self.input_ended = true;
        self.stop_infinite();
        self.resume();
    }

    fn stop_infinite(&mut self) {
        std::mem::take(&mut self.stop_infinite).cancel();
        self.worker.unpark();
    }

    /// Carries out waiting commands until one starts a search.
    fn resume(&mut self) {
        while let Some(session) = &mut self.session
            && let Some((command, cancel)) = self.waiting.pop()
        {
            if let Some(task) = session.execute(command, &mut self.output) {
                self.start(task, cancel);
            }
        }
        self.flush();
        if self.input_ended && self.is_idle() {
            self.jobs = None;
        }
    }

    fn start(&mut self, task: Task, cancel: Cancel) {
        if let Some(jobs) = &self.jobs
            && let Some(session) = self.session.take()
        {
            // The worker keeps its end for as long as this one exists.
            let _ = jobs.send(Job::new(session, task, cancel));
        }
    }

    /// Once nobody is listening, all work is dropped.
    fn flush(&mut self) {
        if !self.output.flush() {
            self.waiting.clear();
            self.jobs = None;
            self.stop();
        }
    }
}

/// Stdout, which remembers its first failure.
pub(super) struct Output {
    writer: Box<dyn Write + Send>,
    failure: Option<io::Error>,
}

impl Output {
    pub fn line(&mut self, line: impl std::fmt::Display) {
        log::debug!("> {line}");
        if self.failure.is_none() {
            self.failure = writeln!(self.writer, "{line}").err();
        }
    }

    pub fn error(&mut self, message: impl std::fmt::Display) {
        self.line(Reply::InfoString(format!("error: {message}")));
    }

    /// What a question gets that cannot be answered, so that its asker does not wait for ever.
    pub fn no_response(&mut self) {
        self.line(Reply::Response("none".to_owned()));
    }

    /// Whether all has been written.
    fn flush(&mut self) -> bool {
        if self.failure.is_none() {
            self.failure = self.writer.flush().err();
        }
        self.failure.is_none()
    }

    pub fn result(&mut self) -> io::Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }
}
