//! A running program as lines in and lines out, with a deadline on every wait.

use std::fmt::{Display, Write};
use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::launch::Launch;
use super::pipes::{Handles, Inbox, Pipes};
use crate::app::program::signals;
use crate::collections::Queue;
use crate::game::escape_controls;

/// How long a program has to exit after `quit`, or to finish its stderr after closing its stdout.
pub(super) const TIME_TO_EXIT: Duration = Duration::from_millis(500);
/// How often to check that a silent program still runs. Its pipes do not tell, since its children
/// may hold them open after it exits.
const CHECK_INTERVAL: Duration = Duration::from_millis(250);
/// How many of its last lines on stderr are kept, and how many characters of each.
const STDERR_LINES: usize = 30;
const STDERR_WIDTH: usize = 200;

/// One of a program's three pipes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub(crate) enum Stream {
    #[strum(to_string = ">")]
    Stdin,
    #[strum(to_string = "<")]
    Stdout,
    #[strum(to_string = "!")]
    Stderr,
}

/// A function that is shown every line that passes to or from an engine.
pub(crate) type Listener = Arc<dyn Fn(Stream, &str) + Send + Sync>;

pub(crate) struct Process {
    group: ProcessGroup,
    pipes: Pipes,
    stdout: Inbox,
    stderr: Inbox,
    listener: Option<Listener>,
    queued: String,
    line: String,
    /// Its last lines on stderr, which often explain a crash.
    last_errors: Queue<String>,
    /// The last deadline that was found to have passed.
    expired: Option<Instant>,
}

impl Process {
    /// Starts the program in a process group of its own, which a terminal's Ctrl-C does not reach.
    pub(super) fn start(launch: &Launch, listener: Option<Listener>) -> io::Result<Self> {
        let (group, handles) = launch.command().and_then(ProcessGroup::spawn)?;
        Ok(Self {
            group,
            pipes: Pipes::connect(handles)?,
            stdout: Inbox::default(),
            stderr: Inbox::default(),
            listener,
            queued: String::new(),
            line: String::new(),
            last_errors: Queue::new(),
            expired: None,
        })
    }

    /// Holds a line back until the next [`send`](Self::send), so that both go in one write.
    pub fn queue(&mut self, line: impl Display) {
        let start = self.queued.len();
        // Writing to a string cannot fail.
        let _ = write!(self.queued, "{line}");
        self.log(Stream::Stdin, &self.queued[start..]);
        self.queued.push('\n');
    }

    /// Sends a line without waiting. What the pipe has no room for goes while a reply is awaited.
    pub fn send(&mut self, line: impl Display) {
        self.queue(line);
        self.pipes.write(self.queued.as_bytes());
        self.queued.clear();
    }

    pub fn close_input(&mut self) {
        self.pipes.close_input();
    }

    /// The next line of stdout, or `None` at the deadline. A line that comes later is not lost.
    pub fn read_line(&mut self, deadline: Instant) -> Result<Option<&str>, ExitCause> {
        while !self.stdout.pop(&mut self.line) {
            if self.stdout.is_closed() {
                return Err(self.exit_cause());
            }
            let left = deadline.saturating_duration_since(Instant::now());
            // The pipes are read once more after the deadline, in case the answer came in time and
            // it was we who woke late. Reading again and again would never end on a flood.
            if left.is_zero() && self.expired.replace(deadline) == Some(deadline) {
                return Ok(None);
            }
            if !self.read_pipes(left.min(CHECK_INTERVAL)) && self.group.has_exited() {
                self.read_pipes(Duration::ZERO);
                self.stdout.close();
            }
        }
        self.log(Stream::Stdout, &self.line);
        Ok(Some(&self.line))
    }

    /// The line that was last read.
    pub fn last_line(&self) -> &str {
        &self.line
    }

    /// The last lines that it wrote to stderr.
    pub fn stderr(&self) -> Vec<String> {
        self.last_errors.iter().cloned().collect()
    }

    /// Drops the lines that have arrived and were not yet read.
    pub fn discard_unread(&mut self) {
        while self.stdout.pop(&mut self.line) {
            self.log(Stream::Stdout, &self.line);
        }
    }

    /// Waits up to `timeout` for the program to end by itself, and says whether it did.
    pub fn exits_within(&mut self, timeout: Duration) -> bool {
        let deadline = Instant::now() + timeout;
        while let Ok(line) = self.read_line(deadline) {
            if line.is_none() {
                return false;
            }
        }
        true
    }

    pub fn has_ended(&self) -> bool {
        self.group.has_ended()
    }

    pub fn kill(&mut self) {
        self.group.end();
    }

    /// Waits for output, and says whether there was any.
    fn read_pipes(&mut self, timeout: Duration) -> bool {
        let any = self.pipes.wait(timeout, [&mut self.stdout, &mut self.stderr]);
        let mut line = String::new();
        while self.stderr.pop(&mut line) {
            self.log(Stream::Stderr, &line);
            if !line.trim().is_empty() {
                self.last_errors.push(line.trim_end().chars().take(STDERR_WIDTH).collect());
            }
            if self.last_errors.len() > STDERR_LINES {
                self.last_errors.pop();
            }
        }
        any
    }

    fn exit_cause(&mut self) -> ExitCause {
        let deadline = Instant::now() + TIME_TO_EXIT;
        while !self.stderr.is_closed() && Instant::now() < deadline && !self.has_ended() {
            self.read_pipes(Duration::from_millis(10));
        }
        let mut cause = self.group.end();
        if let Some(line) = self.last_errors.iter().next_back() {
            cause.description += ", after writing: ";
            cause.description += &escape_controls(line.trim());
        }
        cause
    }

    fn log(&self, stream: Stream, line: &str) {
        let level = if stream == Stream::Stderr { log::Level::Info } else { log::Level::Debug };
        log::log!(level, "engine {stream} {}", escape_controls(line));
        if let Some(listener) = &self.listener {
            listener(stream, line);
        }
    }
}

/// How a process ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ExitCause {
    /// For example `exited with status 3`.
    pub description: String,
    /// Whether it was ended by one of the signals that ask a program to stop, such as SIGTERM.
    pub was_asked_to_stop: bool,
}

/// The first process of each group that is alive. They are global because a signal is.
static LEADERS: Mutex<Vec<Arc<Mutex<Child>>>> = Mutex::new(Vec::new());
static ALL_KILLED: AtomicBool = AtomicBool::new(false);

/// Kills every engine, and lets no more start. A signal that stops the command also does this.
pub(crate) fn kill_all() {
    ALL_KILLED.store(true, Ordering::SeqCst);
    for leader in LEADERS.lock().drain(..) {
        kill(&mut leader.lock());
    }
}

/// A process and all that it starts, which are killed together. Off Unix there are no process
/// groups, and only the process itself is killed.
#[derive(Debug)]
struct ProcessGroup {
    leader: Arc<Mutex<Child>>,
    exit: Option<ExitCause>,
}

impl ProcessGroup {
    fn spawn(mut command: Command) -> io::Result<(Self, Handles)> {
        static REGISTERED: Once = Once::new();
        REGISTERED.call_once(|| signals::on_stop(kill_all));

        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        // CREATE_NEW_PROCESS_GROUP, which keeps the console's Ctrl-C away.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x200);

        // The lock is held until the new process is listed, so that `kill_all` cannot miss it.
        let mut leaders = LEADERS.lock();
        if signals::received() || ALL_KILLED.load(Ordering::SeqCst) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let mut child = command.spawn()?;
        let (Some(stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three pipes were asked for");
        };
        let leader = Arc::new(Mutex::new(child));
        leaders.push(Arc::clone(&leader));
        Ok((Self { leader, exit: None }, (stdin, stdout, stderr)))
    }

    /// Whether the leader has exited. If so the group is ended, before its number can be reused.
    fn has_exited(&mut self) -> bool {
        let exited = !matches!(self.leader.lock().try_wait(), Ok(None));
        if exited {
            self.end();
        }
        exited
    }

    fn has_ended(&self) -> bool {
        self.exit.is_some()
    }

    /// Kills whatever is left, and says how the leader ended.
    fn end(&mut self) -> ExitCause {
        let end = || {
            let mut leaders = LEADERS.lock();
            if let Some(at) = leaders.iter().position(|other| Arc::ptr_eq(other, &self.leader)) {
                kill(&mut leaders.swap_remove(at).lock());
            }
            drop(leaders);
            let unknown =
                |_| ExitCause { description: "ended".to_owned(), was_asked_to_stop: false };
            self.leader.lock().wait().map_or_else(unknown, describe)
        };
        self.exit.get_or_insert_with(end).clone()
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.end();
    }
}

/// An error here means that there is nothing left to kill.
fn kill(leader: &mut Child) {
    #[cfg(unix)]
    let _ = nix::sys::signal::killpg(
        nix::unistd::Pid::from_raw(leader.id().cast_signed()),
        nix::sys::signal::SIGKILL,
    );
    let _ = leader.kill();
}

fn describe(status: ExitStatus) -> ExitCause {
    #[cfg(unix)]
    let (signal, was_asked_to_stop) = {
        use nix::sys::signal::Signal;

        let number = std::os::unix::process::ExitStatusExt::signal(&status);
        // A shell or a Java program that gets signal N exits with status 128 + N.
        let cause = number.or(status.code().map(|code| code - 128));
        let signal = number.and_then(|number| Signal::try_from(number).ok());
        let signal = signal.map(|signal| match signal {
            Signal::SIGKILL => "closed its output or was killed".to_owned(),
            _ => format!("died of {signal}"),
        });
        (signal, matches!(cause, Some(libc::SIGTERM | libc::SIGHUP | libc::SIGINT)))
    };
    #[cfg(not(unix))]
    let (signal, was_asked_to_stop) = (None, false);
    let exited = status.code().map(|code| format!("exited with status {code}"));
    let description = signal.or(exited).unwrap_or_else(|| "died".to_owned());
    ExitCause { description, was_asked_to_stop }
}
