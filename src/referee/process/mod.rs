//! An engine as a child process, trusted in nothing: no call waits past its deadline, memory is
//! bounded whatever it prints, and dropping it ends it and all that it started.

mod group;
mod inbox;
mod launch;
#[cfg_attr(unix, path = "pipes_unix.rs")]
#[cfg_attr(not(unix), path = "pipes_portable.rs")]
mod pipes;
mod signals;

use std::fmt::{self, Write};
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use group::Group;
pub(crate) use group::{is_ending, kill_all, lock};
use inbox::Inbox;
pub use launch::Launch;
use pipes::Pipes;
pub(crate) use signals::{Signal, on_signal};

use crate::game::{Rules, plain};
use crate::protocol::{Command, Dialect, ParseError, Reply, Topic};

/// The least time that an engine has to start, however short the timeout.
pub(crate) const START_UP: Duration = Duration::from_secs(2);
/// How long an engine has to obey `quit`.
const QUIT_GRACE: Duration = Duration::from_millis(500);
/// How often a silent engine is looked at, since its children may hold its pipes after it exits.
const PULSE: Duration = Duration::from_millis(250);

/// Why an engine gave no reply. It displays as what follows the engine's name in a sentence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Fault {
    /// The deadline passed. The engine is still there, and nothing that it says later is lost.
    #[error("did not answer in time")]
    Silent,
    /// It has ended, in the way described.
    #[error("{0}")]
    Gone(String),
    /// It sent a `bestmove` line that holds no move.
    #[error("sent a bad bestmove: {cause}")]
    Garbled {
        /// The line.
        line: String,
        /// What is wrong with it.
        cause: String,
    },
}

/// One of an engine's three pipes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stream {
    /// What it is told.
    Stdin,
    /// What it replies.
    Stdout,
    /// What it logs.
    Stderr,
}

impl fmt::Display for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad([">", "<", "!"][*self as usize])
    }
}

/// A listener to every line that passes to or from an engine.
pub(crate) type Tap = Arc<dyn Fn(Stream, &str) + Send + Sync>;

/// What an engine says of itself in the handshake.
#[derive(Clone, Debug, Default)]
pub(crate) struct Identity {
    /// Its `id name`.
    pub name: Option<String>,
    options: Vec<String>,
}

impl Identity {
    const MAX_OPTIONS: usize = 1000;
    const MAX_NAME: usize = 200;

    /// Whether it listed this option, in any letter case.
    pub fn has_option(&self, name: &str) -> bool {
        self.options.iter().any(|option| option.eq_ignore_ascii_case(name))
    }
}

/// A running engine. In every method, a `deadline` of `None` waits for as long as it takes.
pub(crate) struct Engine {
    group: Group,
    pipes: Pipes,
    stdout: Inbox,
    stderr: Inbox,
    dialect: Dialect,
    tap: Option<Tap>,
    unsent: String,
    line: String,
    last_words: String,
    /// A deadline that has passed, and has had its one last look at the pipes.
    expired: Option<Instant>,
}

impl Engine {
    /// Starts an engine in a process group of its own, which a terminal's Ctrl-C does not reach.
    /// The error names the program.
    pub fn start(launch: &Launch, tap: Option<Tap>) -> io::Result<Self> {
        let named = |error| launch.explain(&error);
        let (group, ends) = launch.command().and_then(Group::spawn).map_err(named)?;
        let pipes = Pipes::connect(ends).map_err(named)?;
        Ok(Self {
            group,
            pipes,
            stdout: Inbox::default(),
            stderr: Inbox::default(),
            dialect: launch.dialect,
            tap,
            unsent: String::new(),
            line: String::new(),
            last_words: String::new(),
            expired: None,
        })
    }

    /// Sends `ugi`, and reads up to `ugiok`.
    pub fn handshake(&mut self, deadline: Option<Instant>) -> Result<Identity, Fault> {
        self.send(&Command::Handshake(self.dialect));
        let clipped = |name: String| name.chars().take(Identity::MAX_NAME).collect::<String>();
        let mut identity = Identity::default();
        loop {
            match self.next_line(deadline)?.parse() {
                Ok(Reply::HandshakeOk(_)) => return Ok(identity),
                Ok(Reply::IdName(name)) if !name.is_empty() => identity.name = Some(clipped(name)),
                Ok(Reply::Option { name, .. })
                    if identity.options.len() < Identity::MAX_OPTIONS =>
                {
                    identity.options.push(clipped(name));
                }
                _ => {}
            }
        }
    }

    /// Sets `Game` and `Play`, each if the engine listed it.
    pub fn set_rules(&mut self, identity: &Identity, rules: &Rules) {
        for (name, value) in [("Game", rules.game.to_string()), ("Play", rules.play.to_string())] {
            if identity.has_option(name) {
                self.set_option(name, value);
            }
        }
    }

    /// Sends `setoption`.
    pub fn set_option(&mut self, name: &str, value: impl fmt::Display) {
        self.send(&Command::SetOption { name: name.to_owned(), value: value.to_string() });
    }

    /// Sends `isready`, and drops every line up to `readyok` and any that came with it.
    pub fn synchronize(&mut self, deadline: Option<Instant>) -> Result<(), Fault> {
        self.send(&Command::IsReady);
        while self.next_line(deadline)?.parse() != Ok(Reply::ReadyOk) {}
        while self.stdout.pop(&mut self.line) {
            overhear(self.tap.as_ref(), Stream::Stdout, &self.line);
        }
        Ok(())
    }

    /// Holds a command back until the next [`send`](Self::send), so that both go in one write.
    pub fn queue(&mut self, command: &Command) {
        let start = self.unsent.len();
        // Writing to a string cannot fail.
        let _ = write!(self.unsent, "{}", command.in_dialect(self.dialect));
        overhear(self.tap.as_ref(), Stream::Stdin, &self.unsent[start..]);
        self.unsent.push('\n');
    }

    /// Sends a command without waiting. What the pipe has no room for goes while a reply is
    /// awaited, and that is also when an engine that is gone is found out.
    pub fn send(&mut self, command: &Command) {
        self.queue(command);
        self.pipes.write(self.unsent.as_bytes());
        self.unsent.clear();
    }

    /// Ends the engine's input.
    pub fn close_input(&mut self) {
        self.pipes.close_input();
    }

    /// The next reply. Lines that are not in the protocol are passed over.
    pub fn receive(&mut self, deadline: Option<Instant>) -> Result<Reply, Fault> {
        loop {
            match self.next_line(deadline)?.parse() {
                Ok(reply) => return Ok(reply),
                Err(ParseError { topic: Topic::BestMove, message }) => {
                    return Err(Fault::Garbled { line: self.line.clone(), cause: message });
                }
                Err(_) => {}
            }
        }
    }

    /// The line of the last reply, as it was sent.
    pub fn last_line(&self) -> &str {
        &self.line
    }

    fn next_line(&mut self, deadline: Option<Instant>) -> Result<&str, Fault> {
        while !self.stdout.pop(&mut self.line) {
            if self.stdout.is_closed() {
                return Err(self.obituary());
            }
            let left = deadline.map_or(PULSE, |end| end.saturating_duration_since(Instant::now()));
            // The last look keeps an answer that came in time from being missed by a referee that
            // woke late. There is only one, or a flood would never end.
            if left.is_zero() && std::mem::replace(&mut self.expired, deadline) == deadline {
                return Err(Fault::Silent);
            }
            if !self.listen(left.min(PULSE)) && self.group.has_exited() {
                self.listen(Duration::ZERO);
                self.stdout.close();
            }
        }
        overhear(self.tap.as_ref(), Stream::Stdout, &self.line);
        Ok(&self.line)
    }

    /// Waits for output, and says whether there was any.
    fn listen(&mut self, patience: Duration) -> bool {
        let heard = self.pipes.wait(patience, [&mut self.stdout, &mut self.stderr]);
        let mut line = String::new();
        while self.stderr.pop(&mut line) {
            overhear(self.tap.as_ref(), Stream::Stderr, &line);
            if !line.trim().is_empty() {
                self.last_words = line.trim().chars().take(200).collect();
            }
        }
        heard
    }

    /// Waits for the engine to end by itself, and says whether it did.
    pub(super) fn await_end(&mut self, deadline: Instant) -> bool {
        loop {
            if let Err(fault) = self.next_line(Some(deadline)) {
                return fault != Fault::Silent;
            }
        }
    }

    /// How the engine ended, with its last line on stderr, which is often the cause.
    fn obituary(&mut self) -> Fault {
        let deadline = Instant::now() + QUIT_GRACE;
        while !self.stderr.is_closed() && Instant::now() < deadline && !self.group.is_over() {
            self.listen(Duration::from_millis(10));
        }
        let fate = self.group.end();
        Fault::Gone(match self.last_words.as_str() {
            "" => fate,
            words => format!("{fate}, after writing: {}", plain(words)),
        })
    }

    /// Ends the engine now, with no time to obey `quit`.
    pub fn kill(mut self) {
        self.group.end();
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        if !self.group.is_over() {
            self.send(&Command::Quit);
            self.close_input();
            self.await_end(Instant::now() + QUIT_GRACE);
        }
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("group", &self.group).finish_non_exhaustive()
    }
}

fn overhear(tap: Option<&Tap>, stream: Stream, line: &str) {
    let level = if stream == Stream::Stderr { log::Level::Info } else { log::Level::Debug };
    log::log!(level, "engine {stream} {}", plain(line));
    if let Some(tap) = tap {
        tap(stream, line);
    }
}
