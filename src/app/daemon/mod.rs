//! The daemon: it reads commands on one thread, and searches on another.
//!
//! ```text
//! stdin -> reader thread -> Controller -> channel -> worker thread
//!                            |   ^ cancel tokens ------^   |
//! stdout <-------------------+   +---- info, bestmove -----+
//! ```
//!
//! The controller is a state machine behind a lock, not a third thread, so the reader carries out
//! quick commands without waking another thread. Only the controller writes to stdout.
//!
//! A line such as `go depth 4` is read here, and waits for its turn. Then `worker.rs` asks the engine
//! and writes the answer. The quick commands, such as `position`, are in `session.rs`.

mod session;
mod worker;

use std::io::{self, BufWriter, Write};
use std::mem;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use session::Session;
use worker::{Tokens, Worker};

use crate::app::protocol::{Command, Go, ParseError, Query, Reply, Topic};
use crate::collections::Queue;
use crate::game::{Position, Rules, Turn};
use crate::text::{LineError, Lines, escape_controls};

/// How long `quit` gives the commands before it to finish.
const TIME_TO_QUIT: Duration = Duration::from_millis(500);
/// Reading pauses when this many commands wait, so that a long script takes little memory.
const MAX_BACKLOG: usize = 4096;
/// The longest such pause for one job, since the next line may be `stop`.
const MAX_PAUSE: Duration = Duration::from_millis(50);

/// Serves the protocol on stdin and stdout, until `quit` or the end of input.
///
/// The calling thread becomes the worker. So this can return when stdout is closed, though the
/// reader may be waiting for input that never comes.
pub fn serve() -> io::Result<()> {
    serve_function(None, io::stdout(), |_, _| unreachable!("only a function with a name is called"))
}

/// As [`serve`], for an engine that writes to `output`. If it has a `name`, its moves are those of
/// `choose`. That is given only unfinished positions, and must return a legal turn.
///
/// # Errors
///
/// If `choose` fails, or the output cannot be written.
pub fn serve_function<E: From<io::Error>>(
    name: Option<String>,
    output: impl Write + Send + 'static,
    mut choose: impl FnMut(&Rules, &Position) -> Result<Turn, E>,
) -> Result<(), E> {
    let (sender, jobs) = mpsc::channel();
    let controller = Arc::new(Mutex::new(Controller {
        output: Ok(BufWriter::new(Box::new(output))),
        session: Some(Box::new(Session::new(name))),
        waiting: Queue::new(),
        jobs: Some(sender),
        worker: thread::current(),
        tokens: Tokens::default(),
        input_ended: false,
        jobs_finished: 0,
    }));
    let job_finished = Arc::new(Condvar::new());
    let shared = (Arc::clone(&controller), Arc::clone(&job_finished));
    thread::Builder::new().name("reader".into()).spawn(move || read(&shared.0, &shared.1))?;
    let send = |lines: &str| {
        let mut controller = controller.lock();
        controller.write(lines);
        controller.flush();
    };
    for Job { mut session, command, tokens, started } in jobs {
        let worker = Worker::new(&session, tokens, started, &send);
        match command {
            Command::Go(go) => worker.go(go, &mut session, &mut choose)?,
            Command::Query(query) => worker.query(query, &mut session),
            Command::Perft(depth) => worker.perft(depth, &mut session),
            other => unreachable!("{other} is no job"),
        }
        controller.lock().finish_job(session);
        job_finished.notify_one();
    }
    // The reader may live on, but writes no more.
    let output = mem::replace(&mut controller.lock().output, Err(io::ErrorKind::Other.into()));
    Ok(output.map(drop)?)
}

/// Parses each line of input, and hands it to the controller.
fn read(controller: &Mutex<Controller>, job_finished: &Condvar) {
    let mut lines = Lines::new(io::BufReader::new(io::stdin()));
    // The number of the job that has already had its pause.
    let mut slow_job = None;
    let quits = loop {
        let (command, error) = match lines.next_line() {
            Ok(Some(line)) if line.trim().is_empty() => continue,
            Ok(Some(line)) => {
                log::debug!("< {}", escape_controls(line));
                match Command::parse_leniently(line) {
                    Ok((command, skipped)) => (Some(command), skipped.map(ParseError::new)),
                    Err(error) => (None, Some(error)),
                }
            }
            Err(LineError::Invalid { cause, .. }) => {
                let topic = Topic::of(lines.last_line());
                let go = (topic == Topic::Go).then(|| Command::Go(Go::to_depth(1)));
                (go, Some(ParseError { topic, message: cause.0 }))
            }
            Err(LineError::Io(error)) => {
                log::error!("cannot read the input: {error}");
                break false;
            }
            Ok(None) => break false,
        };
        let mut controller = controller.lock();
        if let Some(error) = error {
            controller.receive(Err(error));
        }
        match command {
            Some(Command::Quit) => break true,
            Some(command) => controller.receive(Ok(command)),
            None => {}
        }
        let job = controller.jobs_finished;
        if controller.waiting.len() >= MAX_BACKLOG && slow_job != Some(job) {
            job_finished.wait_while_for(&mut controller, |now| now.jobs_finished == job, MAX_PAUSE);
            slow_job = Some(job);
        }
    };
    let mut controller = controller.lock();
    // No `stop` or `ponderhit` can come now, so no search may wait for one.
    controller.input_ended = true;
    controller.stop_endless_searches();
    controller.resume();
    if quits {
        job_finished.wait_while_for(&mut controller, |now| now.session.is_none(), TIME_TO_QUIT);
        controller.stop();
    }
}

/// Decides when each command is carried out: at once, or after the search.
struct Controller {
    /// Where the replies go, or else the error that put an end to them.
    output: io::Result<BufWriter<Box<dyn Write + Send>>>,
    /// The worker has it during a job.
    session: Option<Box<Session>>,
    /// The commands that came during a job, each with the tokens that would stop it.
    waiting: Queue<(Result<Command, ParseError>, Tokens)>,
    /// Dropped when there will be no more, which ends the worker.
    jobs: Option<Sender<Job>>,
    worker: Thread,
    /// Each is replaced when it is used, so it reaches no command that comes later.
    tokens: Tokens,
    input_ended: bool,
    jobs_finished: u64,
}

/// A command that may take long. The session goes with it, so no other command can change that.
struct Job {
    session: Box<Session>,
    command: Command,
    tokens: Tokens,
    started: Instant,
}

impl Controller {
    fn receive(&mut self, command: Result<Command, ParseError>) {
        match command {
            Ok(Command::Stop) => self.stop(),
            Ok(Command::IsReady) => self.write(&format!("{}\n", Reply::ReadyOk)),
            Ok(Command::PonderHit) => {
                self.tokens.ponder_hit.cancel();
                self.stop_pondering();
            }
            _ => self.waiting.push((command, self.tokens.clone())),
        }
        self.resume();
    }

    /// Carries out waiting commands until one becomes a job.
    fn resume(&mut self) {
        while self.session.is_some()
            && let Some((command, tokens)) = self.waiting.pop()
            && let Some(jobs) = &self.jobs
            && let Some(mut session) = self.session.take()
        {
            match command {
                Ok(
                    command @ (Command::Go(_)
                    | Command::Perft(_)
                    | Command::Query(Query::Outcome | Query::Winning | Query::Value)),
                ) if session.check_game().is_ok() => {
                    // This fails only if the worker has ended with an error, as the process soon will.
                    let _ = jobs.send(Job { session, command, tokens, started: Instant::now() });
                    break;
                }
                Ok(command) => session.execute(command),
                Err(error) => session.refuse(&error),
            }
            self.take_back(session);
        }
        self.flush();
        if self.input_ended && self.session.is_some() {
            self.jobs = None;
        }
    }

    /// A job's last lines are written only now, so a client that has read them finds the daemon idle.
    fn finish_job(&mut self, session: Box<Session>) {
        self.take_back(session);
        self.jobs_finished += 1;
        self.resume();
    }

    fn take_back(&mut self, mut session: Box<Session>) {
        self.write(&mem::take(&mut session.replies));
        self.session = Some(session);
    }

    /// Stops the running job and those that wait.
    fn stop(&mut self) {
        mem::take(&mut self.tokens.stop).cancel();
        self.stop_endless_searches();
    }

    fn stop_endless_searches(&mut self) {
        mem::take(&mut self.tokens.stop_infinite).cancel();
        self.stop_pondering();
    }

    /// Also wakes the worker, which sleeps while it holds a move back.
    fn stop_pondering(&mut self) {
        mem::take(&mut self.tokens.ponder_hit);
        mem::take(&mut self.tokens.stop_pondering).cancel();
        self.worker.unpark();
    }

    fn write(&mut self, lines: &str) {
        if log::log_enabled!(log::Level::Debug) {
            lines.lines().for_each(|line| log::debug!("> {line}"));
        }
        if let Ok(Err(error)) = self.output.as_mut().map(|out| out.write_all(lines.as_bytes())) {
            self.output = Err(error);
        }
    }

    /// Sends the replies so far. Once nobody is listening, all work is dropped.
    fn flush(&mut self) {
        if let Ok(Err(error)) = self.output.as_mut().map(Write::flush) {
            self.output = Err(error);
        }
        if self.output.is_err() {
            self.waiting.clear();
            self.jobs = None;
            self.stop();
        }
    }
}
