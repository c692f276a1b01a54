//! An engine that plays against a person as a child process: any engine in the terminal, and on the
//! page one that `--engine` names.

use std::io;
use std::time::Duration;

use super::sentences;
use super::session::{ComputerMove, EngineProfile, Session};
use super::setup::Setup;
use crate::app::engine_process::{
    EngineError, EngineProcess, EngineSearch, Launch, MIN_TIME_TO_START,
};
use crate::app::files::{Recorder, new_game_id};
use crate::app::program::{Failure, warn};
use crate::app::protocol::{Go, Info};
use crate::app::record::{Ply, Termination};
use crate::game::{Position, Turn};
use crate::search::Cancel;
use crate::text::escape_controls;

/// How long another's engine has to obey `stop`.
const STOP_GRACE: Duration = Duration::from_secs(2);
/// Our own engine speaks once a second, so only a stopped process is silent for this long.
const OWN_TIMEOUT: Duration = Duration::from_mins(1);
/// The longest wait for the engine before the token and the clocks are looked at.
const TICK: Duration = Duration::from_millis(20);

/// How an engine failed. It has been ended, and the next search starts another.
#[derive(Debug, thiserror::Error)]
#[error("{subject} {reason}")]
pub struct EngineFailure {
    subject: String,
    pub reason: String,
    /// `None` if the game's rule is to blame, and not the engine.
    pub termination: Option<Termination>,
}

pub struct Opponent {
    engine: EngineProcess,
    /// How long another's engine may think before it is told to move.
    time_to_think: Duration,
    setup: Setup,
}

impl Opponent {
    /// An engine that is not yet running.
    pub fn new(launch: Launch, time_to_think: Duration, setup: Setup) -> Self {
        let is_ours = launch.is_ours();
        let timeout = if is_ours { OWN_TIMEOUT } else { time_to_think.max(MIN_TIME_TO_START) };
        let mut engine = EngineProcess::new(launch, timeout);
        engine.debug = is_ours;
        let mut opponent = Self { engine, time_to_think, setup: setup.clone() };
        opponent.new_game(setup);
        opponent
    }

    pub fn is_ours(&self) -> bool {
        self.engine.launch.is_ours()
    }

    pub fn new_game(&mut self, setup: Setup) {
        let seed = setup.engine_seed(new_game_id()).map(|seed| ("Seed", seed.to_string()));
        let options = [("Eval", setup.eval.to_string()), ("Skill", setup.skill.to_string())];
        self.engine.configure(&setup.rules, options.into_iter().chain(seed));
        self.setup = setup;
    }

    /// Starts the engine, tells it of the game, and says who it is.
    pub fn start(&mut self) -> Result<EngineProfile, Failure> {
        self.engine.new_game().map_err(|error| Failure::failed(self.blame(error)))?;
        let EngineProcess { name, launch, .. } = &self.engine;
        let options = EngineProfile::OPTIONS.into_iter();
        Ok(EngineProfile {
            name: name.as_deref().map_or_else(|| launch.to_string(), escape_controls),
            subject: self.subject(),
            missing_options: options.filter(|name| !self.engine.has_option(name)).collect(),
        })
    }

    /// A session against this engine, which adds each finished game to `recorder`. It warns if the
    /// engine lacks an option that the game needs.
    pub fn session(&self, profile: EngineProfile, recorder: Option<Recorder>) -> Session {
        let mut session = Session::new(self.setup.clone(), profile, new_game_id());
        if let Some(mut file) = recorder {
            session.archive =
                Some(Box::new(move |game| file.append(game).map_err(io::Error::other)));
        }
        session.warning().inspect(|warning| warn(warning));
        session
    }

    /// Gets a legal turn in `position`, which `plies` lead to. `hurry` makes the engine move now,
    /// and `progress` hears what it has said so far.
    pub fn choose(
        &mut self,
        plies: &[Ply],
        position: &Position,
        hurry: &Cancel,
        progress: &mut dyn FnMut(&Info),
    ) -> Result<ComputerMove, EngineFailure> {
        let go = Go::to_depth(self.setup.depth);
        let turns: Vec<Turn> = plies.iter().map(|ply| ply.played.clone()).collect();
        self.engine.go(&self.setup.start, &turns, go).map_err(|error| self.blame(error))?;
        while !self.engine.wait_for_move(TICK).map_err(|error| self.blame(error))? {
            progress(&self.engine.search.info);
            self.stop_if_due(hurry)?;
        }
        let EngineSearch { info, decided_by, error, time, .. } = self.engine.search.clone();
        if let Some(reason) = error.filter(|_| self.is_ours()) {
            let subject = "the rule is faulty:".to_owned();
            return Err(EngineFailure { subject, reason, termination: None });
        }
        let turn = self.engine.search.legal_move(&self.setup.rules.game, position);
        let turn = turn.map_err(|error| self.blame(error))?;
        let note = sentences::search(&info, decided_by, self.setup.depth, hurry.is_cancelled());
        Ok(ComputerMove { ply: Ply::new(turn, &info, time), note })
    }

    /// Tells the engine to move if it is time, and gives up on one that does not obey.
    fn stop_if_due(&mut self, hurry: &Cancel) -> Result<(), EngineFailure> {
        let (search, elapsed) = (&self.engine.search, self.engine.elapsed());
        // Another's engine is timed from `go`, or one that only chatters would never be stopped.
        let (due, grace) = if self.is_ours() {
            (search.time + OWN_TIMEOUT, OWN_TIMEOUT)
        } else {
            (self.time_to_think, STOP_GRACE)
        };
        if search.stopped.is_some_and(|stopped| elapsed > stopped + grace) {
            let reason = "sent no move, even when told to stop; --timeout gives it longer";
            return Err(self.fail(Termination::Stall, reason));
        }
        if elapsed > due || hurry.is_cancelled() {
            self.engine.stop();
        }
        Ok(())
    }

    fn fail(&mut self, termination: Termination, reason: impl ToString) -> EngineFailure {
        self.engine.process.kill();
        let (subject, reason) = (self.subject(), reason.to_string());
        EngineFailure { subject, reason, termination: Some(termination) }
    }

    fn blame(&mut self, error: EngineError) -> EngineFailure {
        let mut failure = self.fail(error.termination(), &error);
        if let EngineError::CannotStart(_) = error {
            "the referee".clone_into(&mut failure.subject);
        }
        failure
    }

    fn subject(&self) -> String {
        let command =
            if self.is_ours() { String::new() } else { format!(" {}", self.engine.launch) };
        format!("the engine{command}")
    }
}
