//! A running program as lines in and lines out, with a deadline on every wait.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};
use std::io;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use parking_lot::Mutex;
#[cfg(unix)]
use polled::Pipes;
#[cfg(not(unix))]
use threaded::Pipes;

use crate::app::program::signals;
use crate::collections::Queue;
use crate::text::{LineSplitter, escape_controls};

/// How long a program has to exit after `quit`, or to finish its stderr after closing its stdout.
pub(super) const TIME_TO_EXIT: Duration = Duration::from_millis(500);
/// How often to check that a silent program still runs. Its pipes do not tell, since its children
/// may hold them open after it exits.
const CHECK_INTERVAL: Duration = Duration::from_millis(250);
/// How many of its last lines on stderr are kept, and how many characters of each.
const STDERR_LINES: usize = 30;
const STDERR_WIDTH: usize = 200;
/// The bytes of a line that are kept. The rest of a longer one is dropped.
const MAX_LINE_BYTES: usize = 1 << 20;

/// Each program that is alive, by its id. They are global because a signal is.
static CHILDREN: Mutex<BTreeMap<u32, Child>> = Mutex::new(BTreeMap::new());
static ALL_KILLED: AtomicBool = AtomicBool::new(false);

/// Kills every engine, and lets no more start. A signal that stops the command also does this.
pub(crate) fn kill_all() {
    ALL_KILLED.store(true, Ordering::SeqCst);
    CHILDREN.lock().values_mut().for_each(kill_group);
}

/// Kills a process and all that it started. Off Unix there are no process groups, and only the
/// process itself is killed. An error here means that there is nothing left to kill.
fn kill_group(child: &mut Child) {
    #[cfg(unix)]
    let _ = nix::sys::signal::killpg(
        nix::unistd::Pid::from_raw(child.id().cast_signed()),
        nix::sys::signal::SIGKILL,
    );
    let _ = child.kill();
}

/// A function that is shown every line, after `>` for input, `<` for output or `!` for stderr.
type Listener = Box<dyn Fn(char, &str) + Send + Sync>;

/// A program that is running, or what is known of its last run.
#[derive(Default)]
pub(crate) struct Process {
    pub listener: Option<Listener>,
    /// Its key in `CHILDREN`, until it has ended.
    id: Option<u32>,
    pipes: Option<Pipes>,
    /// What has come from stdout and stderr.
    inboxes: [Inbox; 2],
    queued: String,
    /// The line that was last read.
    pub line: String,
    last_errors: Queue<String>,
    /// The last deadline that was found to have passed.
    expired: Option<Instant>,
    status: Option<ExitStatus>,
}

impl Process {
    /// Starts a program in a process group of its own, which a terminal's Ctrl-C does not reach.
    pub(super) fn start(&mut self, mut command: Command) -> io::Result<()> {
        static REGISTERED: Once = Once::new();
        REGISTERED.call_once(|| signals::on_stop(kill_all));

        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        // CREATE_NEW_PROCESS_GROUP, which keeps the console's Ctrl-C away.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x200);

        // The lock is held until the new process is listed, so that `kill_all` cannot miss it.
        let mut children = CHILDREN.lock();
        if signals::received() || ALL_KILLED.load(Ordering::SeqCst) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let mut child = command.spawn()?;
        let (Some(stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three pipes were asked for");
        };
        *self = Self { listener: self.listener.take(), id: Some(child.id()), ..Self::default() };
        children.insert(child.id(), child);
        self.pipes = Some(Pipes::connect(stdin, stdout, stderr)?);
        Ok(())
    }

    /// Whether it was started, and has since been neither killed nor reported to have exited.
    pub fn is_running(&self) -> bool {
        self.pipes.is_some()
    }

    /// Holds a line back until the next [`flush`](Self::flush).
    pub fn queue(&mut self, line: impl Display) {
        let start = self.queued.len();
        // Writing to a string cannot fail.
        let _ = write!(self.queued, "{line}");
        self.log('>', &self.queued[start..]);
        self.queued.push('\n');
    }

    /// Sends the queued lines. It never waits and never fails: what the pipe has no room for goes
    /// while a reply is awaited, and a broken pipe shows when no reply comes.
    pub fn flush(&mut self) {
        if let Some(pipes) = &mut self.pipes {
            pipes.write(self.queued.as_bytes());
        }
        self.queued.clear();
    }

    pub fn close_input(&mut self) {
        if let Some(pipes) = &mut self.pipes {
            pipes.stdin = None;
        }
    }

    /// The next line of stdout, or `None` at the deadline. A line that comes later is not lost.
    /// The error says how the program ended, as in `exited with status 3`.
    pub fn read_line(&mut self, deadline: Instant) -> Result<Option<&str>> {
        while !self.take_line() {
            if self.inboxes[0].is_closed || !self.is_running() {
                return Err(self.finish());
            }
            let left = deadline.saturating_duration_since(Instant::now());
            // The pipes are read once more after the deadline, in case the answer came in time and
            // it was we who woke late. Reading again and again would never end on a flood.
            if left.is_zero() && self.expired.replace(deadline) == Some(deadline) {
                return Ok(None);
            }
            if !self.read_pipes(left.min(CHECK_INTERVAL)) && self.has_exited() {
                // The group is ended at once, before its number can be reused.
                self.end_group();
                self.read_pipes(Duration::ZERO);
                self.inboxes[0].close();
            }
        }
        Ok(Some(&self.line))
    }

    /// Drops the lines that have arrived and were not yet read.
    pub fn discard_unread(&mut self) {
        while self.take_line() {}
    }

    /// Waits up to `timeout` for the program to end by itself, and says whether it did.
    pub fn exits_within(&mut self, timeout: Duration) -> bool {
        let deadline = Instant::now() + timeout;
        while let Ok(Some(_)) = self.read_line(deadline) {}
        !self.is_running()
    }

    /// Ends the program at once, and frees its pipes.
    pub fn kill(&mut self) {
        self.end_group();
        (self.pipes, self.inboxes) = Default::default();
    }

    /// The last lines that it wrote to stderr, which often explain a crash.
    pub fn stderr(&self) -> Vec<String> {
        self.last_errors.iter().cloned().collect()
    }

    /// Whether it was ended by one of the signals that ask a program to stop, such as SIGTERM.
    pub fn was_asked_to_stop(&self) -> bool {
        // A shell or a Java program that gets signal N exits with status 128 + N.
        let cause = |status: ExitStatus| signal_of(status).or(status.code().map(|code| code - 128));
        // These are SIGHUP, SIGINT and SIGTERM.
        cfg!(unix) && matches!(self.status.and_then(cause), Some(1 | 2 | 15))
    }

    /// Moves the next line of stdout into `line`, if one has arrived.
    fn take_line(&mut self) -> bool {
        let Some(line) = self.inboxes[0].lines.pop() else { return false };
        self.log('<', &line);
        self.line = line;
        true
    }

    /// Waits for output, and says whether there was any.
    fn read_pipes(&mut self, timeout: Duration) -> bool {
        let any = self.pipes.as_mut().is_some_and(|pipes| pipes.wait(timeout, &mut self.inboxes));
        while let Some(line) = self.inboxes[1].lines.pop() {
            self.log('!', &line);
            if !line.trim().is_empty() {
                self.last_errors.push(line.trim_end().chars().take(STDERR_WIDTH).collect());
            }
            if self.last_errors.len() > STDERR_LINES {
                self.last_errors.pop();
            }
        }
        any
    }

    fn has_exited(&self) -> bool {
        let mut children = CHILDREN.lock();
        let child = self.id.and_then(|id| children.get_mut(&id));
        child.is_none_or(|child| !matches!(child.try_wait(), Ok(None)))
    }

    fn end_group(&mut self) {
        let mut children = CHILDREN.lock();
        let Some(mut child) = self.id.take().and_then(|id| children.remove(&id)) else { return };
        kill_group(&mut child);
        drop(children);
        self.status = child.wait().ok();
    }

    /// Reads the rest of stderr after stdout has ended, ends the program, and says how it ended.
    fn finish(&mut self) -> anyhow::Error {
        let deadline = Instant::now() + TIME_TO_EXIT;
        while !self.inboxes[1].is_closed && Instant::now() < deadline && self.id.is_some() {
            self.read_pipes(Duration::from_millis(10));
        }
        self.kill();
        let how = self.status.map_or("ended".to_owned(), describe);
        match self.last_errors.iter().next_back() {
            Some(line) => anyhow!("{how}, after writing: {}", escape_controls(line.trim())),
            None => anyhow!(how),
        }
    }

    fn log(&self, mark: char, line: &str) {
        let level = if mark == '!' { log::Level::Info } else { log::Level::Debug };
        log::log!(level, "engine {mark} {}", escape_controls(line));
        if let Some(listener) = &self.listener {
            listener(mark, line);
        }
    }
}

fn signal_of(status: ExitStatus) -> Option<i32> {
    #[cfg(unix)]
    return std::os::unix::process::ExitStatusExt::signal(&status);
    #[cfg(not(unix))]
    status.code().and(None)
}

fn describe(status: ExitStatus) -> String {
    #[cfg(unix)]
    match signal_of(status).map(nix::sys::signal::Signal::try_from) {
        Some(Ok(nix::sys::signal::SIGKILL)) => return "closed its output or was killed".to_owned(),
        Some(Ok(signal)) => return format!("died of {signal}"),
        _ => {}
    }
    status.code().map_or("died".to_owned(), |code| format!("exited with status {code}"))
}

/// The lines that have come from a pipe and have not been read yet, without the empty ones. It is
/// given bytes as they arrive, so a deadline may fall in the middle of a line and lose nothing.
struct Inbox {
    splitter: LineSplitter,
    lines: Queue<String>,
    is_closed: bool,
}

impl Default for Inbox {
    fn default() -> Self {
        Self { splitter: LineSplitter::new(MAX_LINE_BYTES), lines: Queue::new(), is_closed: false }
    }
}

impl Inbox {
    fn push(&mut self, mut bytes: &[u8]) {
        while self.splitter.take(&mut bytes) {
            self.keep_line();
        }
    }

    /// The pipe has ended, and with it the last line.
    fn close(&mut self) {
        if self.splitter.finish() {
            self.keep_line();
        }
        self.is_closed = true;
    }

    fn keep_line(&mut self) {
        let line = self.splitter.line();
        self.lines.extend((!line.is_empty()).then(|| line.to_owned()));
    }
}

/// One `poll` on the caller's thread serves all three pipes, so no reply passes between threads.
#[cfg(unix)]
mod polled {
    use std::fs::File;
    use std::io::{self, ErrorKind, Read, Write};
    use std::os::fd::{AsFd, OwnedFd};

    use nix::fcntl::{FcntlArg, OFlag, fcntl};
    use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
    use smallvec::SmallVec;

    use super::{ChildStderr, ChildStdin, ChildStdout, Duration, Inbox};

    pub struct Pipes {
        pub stdin: Option<ChildStdin>,
        /// What stdin has had no room for.
        unsent: Vec<u8>,
        outputs: [File; 2],
        chunk: Vec<u8>,
    }

    impl Pipes {
        pub fn connect(stdin: ChildStdin, out: ChildStdout, err: ChildStderr) -> io::Result<Self> {
            fcntl(&stdin, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
            let outputs = [OwnedFd::from(out).into(), OwnedFd::from(err).into()];
            Ok(Self { stdin: Some(stdin), unsent: Vec::new(), outputs, chunk: vec![0; 1 << 16] })
        }

        pub fn write(&mut self, bytes: &[u8]) {
            let Some(stdin) = &mut self.stdin else { return };
            self.unsent.extend_from_slice(bytes);
            match stdin.write(&self.unsent).map_err(|error| error.kind()) {
                Ok(written) => drop(self.unsent.drain(..written)),
                Err(ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                Err(_) => self.unsent.clear(),
            }
        }

        /// Moves what comes within `timeout` into the inboxes, and says whether anything came.
        pub fn wait(&mut self, timeout: Duration, inboxes: &mut [Inbox; 2]) -> bool {
            if !self.unsent.is_empty() {
                self.write(&[]);
            }
            let backed_up = self.stdin.as_ref().filter(|_| !self.unsent.is_empty());
            let open: SmallVec<[_; 2]> =
                self.outputs.iter().zip(inboxes).filter(|(_, inbox)| !inbox.is_closed).collect();
            let reads = open.iter().map(|&(pipe, _)| PollFd::new(pipe.as_fd(), PollFlags::POLLIN));
            let write = backed_up.map(|pipe| PollFd::new(pipe.as_fd(), PollFlags::POLLOUT));
            let mut watched: SmallVec<[_; 3]> = reads.chain(write).collect();
            let milliseconds = timeout.as_micros().div_ceil(1000);
            if poll(&mut watched, milliseconds.try_into().unwrap_or(PollTimeout::MAX)).is_err() {
                return false;
            }
            let mut any_output = false;
            for ((mut pipe, inbox), polled) in open.into_iter().zip(&watched) {
                if polled.any() != Some(false) {
                    any_output = true;
                    match pipe.read(&mut self.chunk) {
                        Err(error) if error.kind() == ErrorKind::Interrupted => {}
                        Ok(0) | Err(_) => inbox.close(),
                        Ok(size) => inbox.push(&self.chunk[..size]),
                    }
                }
            }
            any_output
        }
    }
}

/// Where there is no `poll`, a thread waits on each pipe.
#[cfg(not(unix))]
mod threaded {
    use std::io::{self, Read, Write};
    use std::sync::mpsc::{self, Receiver, Sender};
    use std::thread;

    use super::{ChildStderr, ChildStdin, ChildStdout, Duration, Inbox};

    pub struct Pipes {
        pub stdin: Option<Sender<Vec<u8>>>,
        /// Which output each came from, and the bytes, of which there are none at its end.
        chunks: Receiver<(usize, Vec<u8>)>,
    }

    impl Pipes {
        pub fn connect(mut to: ChildStdin, out: ChildStdout, err: ChildStderr) -> io::Result<Self> {
            let (stdin, unsent) = mpsc::channel::<Vec<u8>>();
            let write = move || unsent.iter().try_for_each(|bytes| to.write_all(&bytes));
            thread::Builder::new().spawn(write)?;
            let (sender, chunks) = mpsc::sync_channel(4);
            let outputs: [Box<dyn Read + Send>; 2] = [Box::new(out), Box::new(err)];
            for (which, mut pipe) in outputs.into_iter().enumerate() {
                let (sender, mut chunk) = (sender.clone(), vec![0; 1 << 16]);
                thread::Builder::new().spawn(move || {
                    loop {
                        let size = pipe.read(&mut chunk).unwrap_or(0);
                        if sender.send((which, chunk[..size].to_vec())).is_err() || size == 0 {
                            break;
                        }
                    }
                })?;
            }
            Ok(Self { stdin: Some(stdin), chunks })
        }

        pub fn write(&mut self, bytes: &[u8]) {
            if let Some(stdin) = &self.stdin {
                let _ = stdin.send(bytes.to_vec());
            }
        }

        /// Moves what comes within `timeout` into the inboxes, and says whether anything came.
        pub fn wait(&mut self, timeout: Duration, inboxes: &mut [Inbox; 2]) -> bool {
            match self.chunks.recv_timeout(timeout) {
                Ok((which, bytes)) if bytes.is_empty() => inboxes[which].close(),
                Ok((which, bytes)) => inboxes[which].push(&bytes),
                Err(_) => return false,
            }
            true
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> Vec<String> {
        let mut inbox = Inbox::default();
        pieces.into_iter().for_each(|piece| inbox.push(piece));
        inbox.close();
        inbox.lines.iter().cloned().collect()
    }

    #[test]
    fn lines_do_not_depend_on_the_pieces() {
        let text = "id name é\r\n\nreadyok\rbestmove 1:1".as_bytes();
        for size in 1..=text.len() {
            assert_eq!(lines(text.chunks(size)), ["id name é", "readyok", "bestmove 1:1"]);
        }
    }

    #[test]
    fn a_long_line_is_cut_and_the_next_is_whole() {
        let long = vec![b'x'; MAX_LINE_BYTES - 1];
        let read = lines([&long[..], &long[..], b"bestmove 1:1\nreadyok\n"]);
        assert_eq!(read, ["x".repeat(MAX_LINE_BYTES), "readyok".to_owned()]);
    }
}
