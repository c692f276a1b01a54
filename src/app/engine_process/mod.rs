//! An engine as a child process: start it, shake hands, ask for a move, stop it and restart it.
//!
//! Matches, `nim check`, the blunder report and a person's game all reach an engine through
//! `EngineProcess`, which speaks the protocol over the lines of a `Process`. It does not trust the
//! engine: no call waits past its deadline, memory is bounded whatever the engine prints, and
//! dropping it ends the engine and all that the engine started.

mod launch;
mod process;

use std::time::{Duration, Instant};

pub(crate) use launch::EngineOption;
pub use launch::{Launch, set_builtin_command};
pub(crate) use process::kill_all;
use process::{Process, TIME_TO_EXIT};

use crate::app::protocol::{
    Command, DecidedBy, Dialect, Go, Info, ParseError, Reply, Score, Topic,
};
use crate::app::record::Termination;
use crate::game::{Game, Player, Position, Rules, Turn};
use crate::text::{escape_controls, join_list, quoted};

/// The least time that an engine has for its handshake, however short its timeout.
pub(crate) const MIN_TIME_TO_START: Duration = Duration::from_secs(2);
/// How many of an engine's options are kept, and how many characters of a name and of an error.
const MAX_OPTIONS: usize = 1000;
const MAX_NAME: usize = 200;
const MAX_ERROR: usize = 1000;

/// Why an engine did not do as it was asked. Except for `CannotStart`, which is a whole message, it
/// displays as what follows the engine's name in a sentence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum EngineError {
    /// The system could not run its program.
    #[error("{0}")]
    CannotStart(String),
    /// It ended or was silent before it had finished the handshake.
    #[error("{0}")]
    NoHandshake(String),
    /// It does not list an option that it was given, or answered `setoption` with an error.
    #[error("refused an option: {0}")]
    RefusedOption(String),
    /// It did not send this reply in the time that it had.
    #[error("sent no {awaited} within {timeout:?}")]
    Silent { awaited: &'static str, timeout: Duration },
    /// Its process has ended.
    #[error("{0}")]
    Exited(String),
    /// Its `bestmove` was not a legal move.
    #[error("sent {0}")]
    BadMove(String),
}

impl EngineError {
    /// How a game ends that the engine loses by this error, when it has no clock.
    pub fn termination(&self) -> Termination {
        match self {
            Self::Silent { .. } => Termination::Stall,
            Self::BadMove(_) => Termination::IllegalMove,
            _ => Termination::Crash,
        }
    }
}

/// What an engine has said since its last `go`.
#[derive(Clone, Debug, Default)]
pub(crate) struct EngineSearch {
    /// The latest of each figure of the best line. `mate` counts plies, in either dialect.
    pub info: Info,
    /// What decided the outcome, which only our own engine says.
    pub decided_by: Option<DecidedBy>,
    /// The text of its last `info string error: ...`, as when it finds a fault in the rule.
    pub error: Option<String>,
    /// Its `bestmove`, which may be illegal, or `None` for `(none)`.
    pub best: Option<Turn>,
    /// The time from `go` to its last reply, which in the end is the `bestmove`.
    pub time: Duration,
    /// The time from `go` to `stop`, if that was sent.
    pub stopped: Option<Duration>,
}

impl EngineSearch {
    /// Its `bestmove`, if that is legal in `position`, where the game is not over.
    pub fn legal_move(&self, game: &Game, position: &Position) -> Result<Turn, EngineError> {
        Err(EngineError::BadMove(match (&self.best, &self.error) {
            (Some(turn), _) => match game.check_turn(position, turn) {
                Ok(()) => return Ok(turn.clone()),
                Err(illegal) => format!("the illegal move {turn}: {}", illegal.reason),
            },
            (None, Some(said)) => format!("(none), but it has a move; it said: {said}"),
            (None, None) => "(none), but it has a move".to_owned(),
        }))
    }
}

/// One engine. Its process starts when it is first needed. Any error but a bad move ends the
/// process, and the next request starts another and sets it up in the same way.
pub(crate) struct EngineProcess {
    pub launch: Launch,
    /// How long it has to answer `isready`.
    pub timeout: Duration,
    /// How long it has for its handshake.
    pub time_to_start: Duration,
    /// Whether it is sent `debug on` with its options.
    pub debug: bool,
    pub process: Process,
    /// The `id name` of its last handshake.
    pub name: Option<String>,
    pub search: EngineSearch,
    search_start: Instant,
    listed_options: Vec<String>,
    /// The options that we set if it lists them. Those that the user gave are in `launch`.
    settings: Vec<(&'static str, String)>,
    has_settings: bool,
    is_in_game: bool,
}

impl EngineProcess {
    /// An engine that is not yet running.
    pub fn new(launch: Launch, timeout: Duration) -> Self {
        Self {
            launch,
            timeout,
            time_to_start: timeout.max(MIN_TIME_TO_START),
            debug: false,
            process: Process::default(),
            name: None,
            search: EngineSearch::default(),
            search_start: Instant::now(),
            listed_options: Vec::new(),
            settings: Vec::new(),
            has_settings: false,
            is_in_game: false,
        }
    }

    /// Begins a new game under these rules, and with `more` options for an engine that lists them.
    /// The engine is told with the next request.
    pub fn configure(
        &mut self,
        rules: &Rules,
        more: impl IntoIterator<Item = (&'static str, String)>,
    ) {
        self.settings = vec![("Game", rules.game.to_string()), ("Play", rules.play.to_string())];
        self.settings.extend(more);
        (self.has_settings, self.is_in_game) = (false, false);
    }

    /// Whether it listed this option in its last handshake, in any letter case.
    pub fn has_option(&self, name: &str) -> bool {
        self.listed_options.iter().any(|option| option.eq_ignore_ascii_case(name))
    }

    /// Starts the engine if it is not running, and gives it its options if it lacks them.
    pub fn start(&mut self) -> Result<(), EngineError> {
        self.set_up().inspect_err(|_| self.process.kill())
    }

    fn set_up(&mut self) -> Result<(), EngineError> {
        if !self.process.is_running() {
            self.spawn()?;
            self.handshake()?;
        }
        if !std::mem::replace(&mut self.has_settings, true) && self.queue_options()? {
            let (_, error) = self.synchronize()?;
            if let Some(why) = error.filter(|_| !self.launch.options.is_empty()) {
                return Err(EngineError::RefusedOption(why));
            }
        }
        Ok(())
    }

    /// As [`start`](Self::start), and then tells the engine of a new game.
    pub fn new_game(&mut self) -> Result<(), EngineError> {
        self.start()?;
        self.queue(&Command::NewGame);
        self.synchronize().inspect_err(|_| self.process.kill())?;
        self.is_in_game = true;
        Ok(())
    }

    /// Starts a search of the position that `moves` lead to from `start`. The search's clock starts
    /// only when the engine has taken in the position.
    pub fn go(&mut self, start: &Position, moves: &[Turn], go: Go) -> Result<(), EngineError> {
        if !(self.is_in_game && self.process.is_running()) {
            self.new_game()?;
        }
        self.queue_position(start, moves);
        self.synchronize().inspect_err(|_| self.process.kill())?;
        self.send(&Command::Go(go));
        Ok(())
    }

    /// The time since the last `go`.
    pub fn elapsed(&self) -> Duration {
        self.search_start.elapsed()
    }

    /// Asks the running search for its move now, unless it was asked already.
    pub fn stop(&mut self) {
        if self.search.stopped.is_none() {
            self.search.stopped = Some(self.elapsed());
            self.send(&Command::Stop);
        }
    }

    /// Takes the engine's replies into `search`, and says whether `bestmove` came within `timeout`.
    pub fn wait_for_move(&mut self, timeout: Duration) -> Result<bool, EngineError> {
        let deadline = Instant::now() + timeout;
        while let Some(reply) = self.receive(deadline)? {
            self.search.time = self.elapsed();
            let Self { search, launch, .. } = self;
            match reply {
                Reply::BestMove(best) => {
                    search.best = best;
                    return Ok(true);
                }
                Reply::Info(mut info) => {
                    if let (Some(Score::Mate(moves)), Dialect::Uci) = (info.score, launch.dialect) {
                        info.score = Some(Score::Mate(moves.saturating_mul(2)));
                    }
                    search.info.update(info);
                }
                Reply::InfoString(text) => search.error = error_in(&text).or(search.error.take()),
                Reply::DecidedBy(what) if launch.is_ours() => search.decided_by = Some(what),
                _ => {}
            }
        }
        Ok(false)
    }

    /// The `bestmove` of the running search, which must come within `timeout`.
    pub fn best_move(&mut self, timeout: Duration) -> Result<Option<Turn>, EngineError> {
        let has_moved = self.wait_for_move(timeout)?;
        let silent = EngineError::Silent { awaited: "bestmove", timeout };
        has_moved.then(|| self.search.best.clone()).ok_or(silent)
    }

    /// Ends the engine's process, after giving it a moment to obey `quit`.
    pub fn quit(&mut self) {
        if self.process.is_running() {
            self.send(&Command::Quit);
            self.process.close_input();
            self.process.exits_within(TIME_TO_EXIT);
            self.process.kill();
        }
    }
}

/// The single steps of the protocol, which `nim check` takes in an order of its own.
impl EngineProcess {
    /// Runs the engine's program.
    pub fn spawn(&mut self) -> Result<(), EngineError> {
        (self.has_settings, self.is_in_game) = (false, false);
        let started = self.launch.command().and_then(|command| self.process.start(command));
        started.map_err(|error| EngineError::CannotStart(self.launch.explain(&error)))
    }

    /// Sends `ugi`, and reads up to `ugiok`.
    pub fn handshake(&mut self) -> Result<(), EngineError> {
        let (dialect, timeout) = (self.launch.dialect, self.time_to_start);
        let deadline = Instant::now() + timeout;
        self.send(&Command::Handshake(dialect));
        let clipped = |name: String| name.chars().take(MAX_NAME).collect::<String>();
        let (mut own_name, mut options) = (None, Vec::new());
        let problem = loop {
            match self.receive(deadline) {
                Ok(Some(Reply::HandshakeOk(_))) => {
                    (self.name, self.listed_options) = (own_name, options);
                    return Ok(());
                }
                Ok(Some(Reply::IdName(name))) if !name.is_empty() => own_name = Some(clipped(name)),
                Ok(Some(Reply::Option { name, .. })) if options.len() < MAX_OPTIONS => {
                    options.push(clipped(name));
                }
                Ok(Some(_)) | Err(EngineError::BadMove(_)) => {}
                Ok(None) => {
                    let hint = "it must flush its output after each line";
                    break format!("did not send {dialect}ok within {timeout:?}; {hint}");
                }
                Err(error) => break format!("never sent {dialect}ok: it {error}"),
            }
        };
        Err(EngineError::NoHandshake(problem))
    }

    /// Queues the options that the engine lists, and says whether there were any.
    pub fn queue_options(&mut self) -> Result<bool, EngineError> {
        let given = &self.launch.options;
        if let Some(missing) = given.iter().find(|it| it.is_required && !self.has_option(&it.name))
        {
            let names = join_list(self.listed_options.iter().map(|it| escape_controls(it)), "and");
            let names = if names.is_empty() { "none" } else { &names };
            let why = format!("it has no option {}; it lists {names}", quoted(&missing.name));
            return Err(EngineError::RefusedOption(why));
        }
        let ours = self.settings.iter().map(|(name, value)| (*name, value));
        let commands: Vec<Command> = ours
            .chain(given.iter().map(|option| (option.name.as_str(), &option.value)))
            .filter(|(name, _)| self.has_option(name))
            .map(|(name, value)| Command::SetOption { name: name.into(), value: value.clone() })
            .chain(self.debug.then_some(Command::Debug(true)))
            .collect();
        for command in &commands {
            self.queue(command);
        }
        Ok(!commands.is_empty())
    }

    /// Holds a command back until the next one is sent, so that both go in one write.
    pub fn queue(&mut self, command: &Command) {
        self.process.queue(command.in_dialect(self.launch.dialect));
    }

    /// Sends a command without waiting. An engine that is gone is found out by the next wait.
    pub fn send(&mut self, command: &Command) {
        if let Command::Go(_) = command {
            (self.search, self.search_start) = (EngineSearch::default(), Instant::now());
        }
        self.queue(command);
        self.process.flush();
    }

    /// Queues the position that `moves` lead to from `start`, where `p1` moves first.
    pub fn queue_position(&mut self, start: &Position, moves: &[Turn]) {
        let (mover, moves) = (Player::P1, moves.to_vec());
        if !self.launch.reads_fen {
            self.queue(&Command::Position { start: start.clone(), mover, moves });
        } else if moves.is_empty() {
            self.process.queue(format_args!("position fen {}", Command::fen(start, mover)));
        } else {
            let (fen, moves) = (Command::fen(start, mover), Command::Moves(moves));
            self.process.queue(format_args!("position fen {fen} {moves}"));
        }
    }

    /// Sends `isready`, and drops every line up to `readyok` and any that came with it. So a stray
    /// line, such as a second `bestmove`, is not taken for the answer to a later command.
    ///
    /// It gives whether there was a `bestmove`, and the first error that the engine reported.
    pub fn synchronize(&mut self) -> Result<(bool, Option<String>), EngineError> {
        self.send(&Command::IsReady);
        let timeout = self.timeout;
        let (deadline, mut has_moved, mut error) = (Instant::now() + timeout, false, None);
        loop {
            match self.receive(deadline) {
                Ok(Some(Reply::ReadyOk)) => break,
                Ok(Some(Reply::BestMove(_))) | Err(EngineError::BadMove(_)) => has_moved = true,
                Ok(Some(Reply::InfoString(text))) if error.is_none() => error = error_in(&text),
                Ok(Some(_)) => {}
                Ok(None) => return Err(EngineError::Silent { awaited: "readyok", timeout }),
                Err(exited) => return Err(exited),
            }
        }
        self.process.discard_unread();
        Ok((has_moved, error))
    }

    /// The next reply, or `None` at the deadline. Lines that are not in the protocol are skipped.
    pub fn receive(&mut self, deadline: Instant) -> Result<Option<Reply>, EngineError> {
        let exited = |how: anyhow::Error| EngineError::Exited(how.to_string());
        while let Some(line) = self.process.read_line(deadline).map_err(exited)? {
            match line.parse() {
                Ok(reply) => return Ok(Some(reply)),
                Err(ParseError { topic: Topic::BestMove, message, .. }) => {
                    return Err(EngineError::BadMove(format!("no move: {message}")));
                }
                Err(_) => {}
            }
        }
        Ok(None)
    }
}

impl Drop for EngineProcess {
    fn drop(&mut self) {
        self.quit();
    }
}

/// The cause, if an `info string` reports an error.
fn error_in(text: &str) -> Option<String> {
    let cause = text.strip_prefix("error:")?.trim();
    Some(escape_controls(&cause.chars().take(MAX_ERROR).collect::<String>()))
}
