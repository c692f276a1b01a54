//! An engine that plays against a person as a child process: any engine in the terminal, and on the
//! page one that `--engine` names.

use std::time::Duration;

use super::sentences;
use super::session::{ComputerMove, EngineProfile};
use super::setup::Setup;
use crate::app::client::{
    Client, EngineMove, Fault, Launch, MIN_TIME_TO_START, SearchInfo, Settings,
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
    client: Client,
}

impl Opponent {
    /// Starts the engine, and tells it of the game.
    pub fn start(options: EngineOptions, setup: Setup) -> Result<Self, EngineFailure> {
        let is_ours = options.launch.is_ours();
        let timeout = if is_ours { OWN_TIMEOUT } else { options.timeout.max(MIN_TIME_TO_START) };
        let client = Client::new(options.launch.clone(), settings(&setup, is_ours), timeout);
        let mut opponent = Self { options, setup, client };
        opponent.client.prepare().map_err(|fault| opponent.blame(fault))?;
        Ok(opponent)
    }

    pub fn profile(&self) -> EngineProfile {
        let identity = self.client.identity();
        let options = EngineProfile::OPTIONS.into_iter();
        EngineProfile {
            name: identity
                .name
                .as_deref()
                .map_or_else(|| self.options.launch.to_string(), escape_controls),
            subject: self.subject(),
            missing_options: options.filter(|name| !identity.has_option(name)).collect(),
        }
    }

    #[cfg(feature = "gui")]
    pub fn new_game(&mut self, setup: Setup) {
        self.client.change_settings(settings(&setup, self.options.launch.is_ours()));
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
        self.client.go(&self.setup.start, &turns, go).map_err(|fault| self.blame(fault))?;
        let EngineMove { best, said, time } = loop {
            if let Some(choice) = self.follow(hurry, progress)? {
                break choice;
            }
        };
        let SearchInfo { ref info, decided_by, error } = said;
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

    /// Waits one tick for the running search, and gives its choice if it has ended.
    fn follow(
        &mut self,
        hurry: &Cancel,
        progress: &mut dyn FnMut(&Info),
    ) -> Result<Option<EngineMove>, EngineFailure> {
        let choice = self.client.wait_for_move(TICK).map_err(|fault| self.blame(fault))?;
        let Some(search) = self.client.search() else { return Ok(choice) };
        progress(&search.said.info);
        // Another's engine is timed from `go`, or one that only chatters would never be stopped.
        let (overdue, grace) = if self.options.launch.is_ours() {
            (search.last_reply.elapsed() > OWN_TIMEOUT, OWN_TIMEOUT)
        } else {
            (search.started.elapsed() > self.options.timeout, STOP_GRACE)
        };
        if search.stopped.is_some_and(|stopped| stopped.elapsed() > grace) {
            let reason = "sent no move, even when told to stop; --timeout gives it longer";
            return Err(self.fail(Termination::Stall, reason.to_owned()));
        }
        if overdue || hurry.is_cancelled() {
            self.client.stop();
        }
        Ok(None)
    }

    fn fail(&mut self, termination: Termination, reason: String) -> EngineFailure {
        self.client.kill();
        EngineFailure { subject: self.subject(), reason, termination: Some(termination) }
    }

    fn blame(&mut self, fault: Fault) -> EngineFailure {
        let failure = self.fail(fault.termination(), fault.to_string());
        match fault {
            Fault::CannotStart(_) => EngineFailure { subject: "the referee".to_owned(), ..failure },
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

fn settings(setup: &Setup, is_ours: bool) -> Settings {
    let Setup { rules, eval, skill, .. } = setup;
    let mut settings = Settings { debug: is_ours, ..Settings::of_rules(rules) };
    settings.if_listed.extend([("Eval", eval.to_string()), ("Skill", skill.to_string())]);
    let seed = setup.engine_seed(new_game_id());
    settings.if_listed.extend(seed.map(|seed| ("Seed", seed.to_string())));
    settings
}
