//! The controller decides when each command is carried out: at once, or after the search.
//!
//! It has two states. It is idle while it holds the session, and busy while the worker does.

use std::fmt::Display;
use std::mem;
use std::sync::mpsc::Sender;
use std::thread::Thread;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::session::{Output, Session, Task};
use crate::app::protocol::{Command, ParseError, Reply};
use crate::collections::Queue;
use crate::search::Cancel;

pub(super) struct Controller {
    pub output: Output,
    /// The worker has it during a job.
    session: Option<Box<Session>>,
    /// The commands that came during a job, each with the tokens that would stop it.
    waiting: Queue<(Result<Command, ParseError>, Tokens)>,
    /// Dropped when there will be no more, which ends the worker.
    jobs: Option<Sender<Job>>,
    worker: Thread,
    /// The tokens of all tasks that were asked for since the last `stop`. Each is replaced when it
    /// is used, so it reaches no task that is asked for later.
    stop_finite: Cancel,
    stop_infinite: Cancel,
    ponder: PonderTokens,
    input_ended: bool,
    jobs_finished: u64,
}

impl Controller {
    /// An idle controller, whose `jobs` are done on the thread `worker`.
    pub fn new(session: Session, output: Output, jobs: Sender<Job>, worker: Thread) -> Self {
        Self {
            output,
            session: Some(Box::new(session)),
            waiting: Queue::new(),
            jobs: Some(jobs),
            worker,
            stop_finite: Cancel::new(),
            stop_infinite: Cancel::new(),
            ponder: PonderTokens::default(),
            input_ended: false,
            jobs_finished: 0,
        }
    }

    pub fn is_idle(&self) -> bool {
        self.session.is_some()
    }

    /// How many commands are waiting.
    pub fn backlog(&self) -> usize {
        self.waiting.len()
    }

    pub fn jobs_finished(&self) -> u64 {
        self.jobs_finished
    }

    pub fn receive(&mut self, command: Result<Command, ParseError>) {
        match command {
            Ok(Command::Stop) => self.stop(),
            Ok(Command::IsReady) => self.output.line(Reply::ReadyOk),
            Ok(Command::PonderHit) => {
                self.ponder.hit.cancel();
                self.end_pondering();
            }
            Ok(Command::Go(ref go)) => {
                let cancel = if go.infinite { &self.stop_infinite } else { &self.stop_finite };
                let ponder = go.ponder.then(|| self.ponder.clone());
                self.waiting.push((command, Tokens { cancel: cancel.clone(), ponder }));
            }
            _ => self
                .waiting
                .push((command, Tokens { cancel: self.stop_finite.clone(), ponder: None })),
        }
        self.resume();
    }

    /// Takes the session back from the worker, and carries out what was waiting.
    pub fn finish_job(&mut self, session: Box<Session>) {
        self.session = Some(session);
        self.jobs_finished += 1;
        self.resume();
    }

    /// Stops the running task and those that wait.
    pub fn stop(&mut self) {
        mem::take(&mut self.stop_finite).cancel();
        self.stop_endless_searches();
    }

    /// No `stop` or `ponderhit` can come now, so no search may wait for one.
    pub fn end_input(&mut self) {
        self.input_ended = true;
        self.stop_endless_searches();
        self.resume();
    }

    fn stop_endless_searches(&mut self) {
        mem::take(&mut self.stop_infinite).cancel();
        self.end_pondering();
    }

    /// Also wakes the worker, which sleeps while it holds a move back.
    fn end_pondering(&mut self) {
        mem::take(&mut self.ponder).ended.cancel();
        self.worker.unpark();
    }

    /// Carries out waiting commands until one starts a job.
    fn resume(&mut self) {
        while let Some(session) = &mut self.session
            && let Some((command, tokens)) = self.waiting.pop()
        {
            if let Some(task) = session.execute(command, &mut self.output) {
                self.start(task, tokens);
            }
        }
        self.flush();
        if self.input_ended && self.is_idle() {
            self.jobs = None;
        }
    }

    fn start(&mut self, task: Task, tokens: Tokens) {
        if let Some(jobs) = &self.jobs
            && let Some(session) = self.session.take()
        {
            // This cannot fail, since the worker keeps its end for as long as this one exists.
            let _ = jobs.send(Job { session, task, tokens, started: Instant::now() });
        }
    }

    /// Sends the replies so far. Once nobody is listening, all work is dropped.
    pub fn flush(&mut self) {
        if !self.output.flush() {
            self.waiting.clear();
            self.jobs = None;
            self.stop();
        }
    }
}

/// The means by which later commands reach a task.
pub(super) struct Tokens {
    /// Stops the task.
    pub cancel: Cancel,
    /// Only `go ponder` has these.
    pub ponder: Option<PonderTokens>,
}

#[derive(Clone, Default)]
pub(super) struct PonderTokens {
    /// Set when pondering must end, for whatever cause.
    pub ended: Cancel,
    /// Set before `ended` if the cause is `ponderhit`.
    pub hit: Cancel,
}

/// The session goes with the task, so no command can change it until the task is done.
pub(super) struct Job {
    pub session: Box<Session>,
    pub task: Task,
    pub tokens: Tokens,
    pub started: Instant,
}

/// The lock through which the reader and the worker share the controller.
pub(super) struct SharedController {
    controller: Mutex<Controller>,
    job_finished: Condvar,
}

impl SharedController {
    pub fn new(controller: Controller) -> Self {
        Self { controller: Mutex::new(controller), job_finished: Condvar::new() }
    }

    pub fn lock(&self) -> MutexGuard<'_, Controller> {
        self.controller.lock()
    }

    /// Waits while `condition` holds, for at most `longest`. It is tested at the end of each job.
    pub fn wait_while<'a>(
        &self,
        mut controller: MutexGuard<'a, Controller>,
        longest: Duration,
        condition: impl FnMut(&mut Controller) -> bool,
    ) -> MutexGuard<'a, Controller> {
        self.job_finished.wait_while_for(&mut controller, condition, longest);
        controller
    }

    /// Writes the worker's lines.
    pub fn write(&self, lines: impl IntoIterator<Item = impl Display>) {
        let mut controller = self.lock();
        lines.into_iter().for_each(|line| controller.output.line(line));
        controller.flush();
    }

    /// Writes a job's last lines and gives the session back in one step, so that a client that
    /// has read them finds the controller idle.
    pub fn finish_job(&self, session: Box<Session>, last_lines: Vec<String>) {
        let mut controller = self.lock();
        for line in last_lines {
            controller.output.line(line);
        }
        controller.finish_job(session);
        drop(controller);
        self.job_finished.notify_one();
    }
}
