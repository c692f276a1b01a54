//! An engine that plays against a person as a child process: any engine in the terminal, and on the
//! page one that `--engine` names.

use std::time::Duration;

use super::sentences;
use super::session::{ComputerMove, EngineProfile};
use super::setup::Setup;
use crate::app::engine_process::{
    EngineError, EngineProcess, EngineSearch, Launch, MIN_TIME_TO_START,
};
use crate::app::files::new_game_id;
use crate::app::protocol::{Go, Info};
use crate::app::record::{Ply, Termination};
use crate::game::{Position, Turn, escape_controls};
use crate::search::Cancel;

/// How long another's engine has to obey `stop`.
const STOP_GRACE: Duration = Duration::from_secs(2);
/// Our own engine speaks once a second, so only a stopped process is silent for this long.
const OWN_TIMEOUT: Duration = Duration::from_mins(1);
/// The longest wait for the engine before the token and the clocks are looked at.
const TICK: Duration = Duration::from_millis(20);

/// Which engine plays the computer's side. The default is our own.
#[derive(Clone, Debug, Default)]
pub struct EngineOptions {
    /// How to start it.
    pub launch: Launch,
    /// How long another's engine may think before it is told to move.
    pub timeout: Duration,
}

/// How an engine failed. It has been ended, and the next search starts another.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{subject} {reason}")]
pub struct EngineFailure {
    subject: String,
    pub reason: String,
    /// `None` if the game's rule is to blame, and not the engine.
    pub termination: Option<Termination>,
}

#[derive(Debug)]
pub struct Opponent {
    options: EngineOptions,
    setup: Setup,
    engine: EngineProcess,
}

impl Opponent {
    /// Starts the engine, and tells it of the game.
    pub fn start(options: EngineOptions, setup: Setup) -> Result<Self, EngineFailure> {
        let is_ours = options.launch.is_ours();
        let timeout = if is_ours { OWN_TIMEOUT } else { options.timeout.max(MIN_TIME_TO_START) };
        let mut engine = EngineProcess::new(options.launch.clone(), timeout);
        engine.debug = is_ours;
        configure(&mut engine, &setup);
        let mut opponent = Self { options, setup, engine };
        opponent.engine.new_game().map_err(|error| opponent.blame(error))?;
        Ok(opponent)
    }

    pub fn profile(&self) -> EngineProfile {
        let options = EngineProfile::OPTIONS.into_iter();
        EngineProfile {
            name: self
                .engine
                .name
                .as_deref()
                .map_or_else(|| self.options.launch.to_string(), escape_controls),
            subject: self.subject(),
            missing_options: options.filter(|name| !self.engine.has_option(name)).collect(),
        }
    }

    #[cfg(feature = "gui")]
    pub fn new_game(&mut self, setup: Setup) {
        configure(&mut self.engine, &setup);
        self.setup = setup;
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
        while !self.follow(hurry, progress)? {}
        let EngineSearch { ref info, decided_by, error, best, time, .. } =
            self.engine.search.clone();
        if let Some(reason) = error.filter(|_| self.options.launch.is_ours()) {
            return Err(EngineFailure {
                subject: "the rule is faulty:".to_owned(),
                reason,
                termination: None,
            });
        }
        let note = sentences::search(info, decided_by, self.setup.depth, hurry.is_cancelled());
        let legal = |turn: Turn| match self.setup.rules.game.check_turn(position, &turn) {
            Ok(()) => Ok(ComputerMove { ply: Ply::new(turn, info, time), note }),
            Err(why) => Err(format!("played {turn}, which is illegal: {}", why.reason)),
        };
        let chosen = best.ok_or_else(|| "said that it has no move, though it has".to_owned());
        chosen.and_then(legal).map_err(|reason| self.fail(Termination::IllegalMove, reason))
    }

    /// Waits one tick for the running search, and says whether it has ended.
    fn follow(
        &mut self,
        hurry: &Cancel,
        progress: &mut dyn FnMut(&Info),
    ) -> Result<bool, EngineFailure> {
        if self.engine.wait_for_move(TICK).map_err(|error| self.blame(error))? {
            return Ok(true);
        }
        let (search, elapsed) = (&self.engine.search, self.engine.elapsed());
        progress(&search.info);
        // Another's engine is timed from `go`, or one that only chatters would never be stopped.
        let (overdue, grace) = if self.options.launch.is_ours() {
            (elapsed > search.time + OWN_TIMEOUT, OWN_TIMEOUT)
        } else {
            (elapsed > self.options.timeout, STOP_GRACE)
        };
        if search.stopped.is_some_and(|stopped| elapsed > stopped + grace) {
            let reason = "sent no move, even when told to stop; --timeout gives it longer";
            return Err(self.fail(Termination::Stall, reason.to_owned()));
        }
        if overdue || hurry.is_cancelled() {
            self.engine.stop();
        }
        Ok(false)
    }

    fn fail(&mut self, termination: Termination, reason: String) -> EngineFailure {
        self.engine.process.kill();
        EngineFailure { subject: self.subject(), reason, termination: Some(termination) }
    }

    fn blame(&mut self, error: EngineError) -> EngineFailure {
        let failure = self.fail(error.termination(), error.to_string());
        match error {
            EngineError::CannotStart(_) => {
                EngineFailure { subject: "the referee".to_owned(), ..failure }
            }
            _ => failure,
        }
    }

    fn subject(&self) -> String {
        if self.options.launch.is_ours() {
            "the engine".to_owned()
        } else {
            format!("the engine {}", self.options.launch)
        }
    }
}

fn configure(engine: &mut EngineProcess, setup: &Setup) {
    let Setup { rules, eval, skill, .. } = setup;
    let seed = setup.engine_seed(new_game_id()).map(|seed| ("Seed", seed.to_string()));
    let options = [("Eval", eval.to_string()), ("Skill", skill.to_string())];
    engine.configure(rules, options.into_iter().chain(seed));
}
