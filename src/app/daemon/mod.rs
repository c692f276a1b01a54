//! The daemon: it reads commands on one thread, and searches on another.
//!
//! ```text
//! stdin -> reader thread -> Controller -> channel -> worker: solver
//!                            |   ^ cancel token -------^   |
//! stdout <-------------------+   +---- info, bestmove -----+
//! ```
//!
//! The controller is a state machine behind a lock, not a third thread, so the reader carries out
//! `stop` and `isready` without waking another thread. Only the controller writes to stdout.
//!
//! A line such as `go depth 4` is read here. `controller.rs` decides when it is carried out,
//! `session.rs` checks it against the position, and `worker.rs` asks the engine and writes the answer.

mod controller;
mod options;
mod session;
mod worker;

use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use controller::{Controller, Job, SharedController};
use session::{Output, Session, Task};

use crate::app::protocol::{Command, ParseError, Topic};
use crate::game::{LineError, Lines, Position, Rules, Turn, escape_controls};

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
///
/// # Errors
///
/// If stdout cannot be written.
pub fn serve() -> io::Result<()> {
    serve_session(Session::default(), io::stdout(), |_| Ok(()))
}

/// As [`serve`], for an engine called `name` that writes to `output`, and whose moves are those of
/// `choose`. That is given only unfinished positions, and must return a legal turn.
///
/// # Errors
///
/// If `choose` fails, or the output cannot be written.
pub fn serve_function<E: From<io::Error>>(
    name: String,
    output: impl Write + Send + 'static,
    mut choose: impl FnMut(&Rules, &Position) -> Result<Turn, E>,
) -> Result<(), E> {
    let mut session = Session::default();
    session.function_name = Some(name);
    serve_session(session, output, |Job { session, task, .. }| {
        let rules = session.engine.solver.rules();
        if let Task::Search(go) = task
            && !rules.game.is_over(&session.position)
        {
            // The chosen move becomes the only one to search, to depth 0. So the usual code writes it,
            // and obeys `ponder` and `infinite`.
            (go.searchmoves, go.depth) = (vec![choose(rules, &session.position)?], Some(0));
        }
        Ok(())
    })
}

/// Serves the protocol, and lets `prepare` change each job before the worker does it.
fn serve_session<E: From<io::Error>>(
    session: Session,
    output: impl Write + Send + 'static,
    mut prepare: impl FnMut(&mut Job) -> Result<(), E>,
) -> Result<(), E> {
    let (sender, jobs) = std::sync::mpsc::channel();
    let output = Output::new(BufWriter::new(output));
    let controller = Controller::new(session, output, sender, thread::current());
    let shared = Arc::new(SharedController::new(controller));
    let for_reader = Arc::clone(&shared);
    thread::Builder::new()
        .name("reader".into())
        .spawn(move || read(BufReader::new(io::stdin()), &for_reader))?;
    for mut job in jobs {
        prepare(&mut job)?;
        worker::work(job, &shared);
    }
    Ok(shared.lock().output.result()?)
}

/// Parses each line of input, and hands it to the controller.
fn read(input: impl BufRead, shared: &SharedController) {
    let mut lines = Lines::new(input);
    // The number of the job that has already had its pause.
    let mut slow_job = None;
    let quits = loop {
        let read = match lines.next_line() {
            Ok(Some(line)) if line.trim().is_empty() => continue,
            Ok(Some(line)) => {
                log::debug!("< {}", escape_controls(line));
                Command::parse_leniently(line)
            }
            Err(LineError::Invalid { cause, .. }) => {
                Err(ParseError { topic: Topic::of(lines.last_line()), message: cause.0 })
            }
            Err(LineError::Io(error)) => {
                log::error!("cannot read the input: {error}");
                break false;
            }
            Ok(None) => break false,
        };
        let mut controller = shared.lock();
        let command = read.map(|(command, skipped)| {
            if let Some(message) = skipped {
                controller.receive(Err(ParseError { topic: Topic::Other, message }));
            }
            command
        });
        if command == Ok(Command::Quit) {
            break true;
        }
        controller.receive(command);
        let job = controller.jobs_finished();
        if controller.backlog() >= MAX_BACKLOG && slow_job != Some(job) {
            let controller =
                shared.wait_while(controller, MAX_PAUSE, |now| now.jobs_finished() == job);
            slow_job = (controller.jobs_finished() == job).then_some(job);
        }
    };
    let mut controller = shared.lock();
    controller.end_input();
    if quits {
        shared.wait_while(controller, TIME_TO_QUIT, |now| !now.is_idle()).stop();
    }
}
