//! A person against the computer: whose turn it is, undo and redo, and the record. It does not
//! think: the terminal or the page gets the computer's move, and hands it in.

use std::io;

use serde::{Deserialize, Serialize};

use super::history::History;
use super::sentences;
use super::setup::{Setup, Side};
#[cfg(feature = "cli")]
use crate::app::files::{Recorder, new_game_id};
use crate::app::protocol::Info;
use crate::app::record::{Ply, Record};
use crate::game::{IllegalTurn, Play, Player, Turn, join_list};
use crate::search::random::Random;
use crate::search::time::Instant;

/// Who the engine is.
#[derive(Clone, Debug)]
pub struct EngineProfile {
    /// Its name in a record.
    pub name: String,
    /// What a message calls it, such as `the engine './mine'`.
    pub subject: String,
    /// Which of [`Self::OPTIONS`] it lacks.
    pub missing_options: Vec<&'static str>,
}

impl EngineProfile {
    /// The options that a game may need.
    pub const OPTIONS: [&str; 4] = ["Game", "Play", "Eval", "Skill"];

    /// Our own engine, when it runs inside this process.
    pub fn builtin() -> Self {
        let name = format!("Bouton {}", env!("CARGO_PKG_VERSION"));
        Self { name, subject: "the engine".to_owned(), missing_options: Vec::new() }
    }

    /// A warning, if the game needs options that the engine does not have.
    fn warning(&self, setup: &Setup) -> Option<String> {
        let usual = Setup::default();
        let needed = [
            setup.rules.game != usual.rules.game,
            setup.rules.play != usual.rules.play,
            setup.eval != usual.eval,
            setup.skill != usual.skill,
        ];
        let missing: Vec<&str> = (Self::OPTIONS.into_iter().zip(needed))
            .filter(|(name, needed)| *needed && self.missing_options.contains(name))
            .map(|(name, _)| name)
            .collect();
        (!missing.is_empty()).then(|| {
            let options = join_list(missing, "or");
            format!("{} has no {options} option, so it may not play as asked", self.subject)
        })
    }
}

/// A turn that the engine chose, with what it said of its search.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ComputerMove {
    pub ply: Ply,
    /// A sentence on how it was chosen.
    pub note: Option<String>,
}

/// How a game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    ToMove(Side),
    WonBy(Side),
}

/// Keeps a finished game, or says why it cannot.
pub type Archive = Box<dyn FnMut(&Record) -> io::Result<()> + Send>;

/// One game after another against the same engine.
pub struct Session {
    setup: Setup,
    history: History,
    engine: EngineProfile,
    archive: Option<Archive>,
    /// Whether the game is in the archive, so that undo and redo do not add it again.
    archived: bool,
    turn_began: Instant,
    /// The source of records' names, and of seeds for games that are given none.
    random: Random,
}

impl Session {
    /// `seed` should differ from run to run.
    pub fn new(setup: Setup, engine: EngineProfile, archive: Option<Archive>, seed: u64) -> Self {
        Self {
            history: History::new(setup.rules.clone(), setup.start.clone()),
            setup,
            engine,
            archive,
            archived: false,
            turn_began: Instant::now(),
            random: Random::new(seed),
        }
    }

    /// A session that adds each finished game to a record file, if there is one.
    #[cfg(feature = "cli")]
    pub fn with_recorder(setup: Setup, engine: EngineProfile, recorder: Option<Recorder>) -> Self {
        let archive = |mut file: Recorder| -> Archive {
            Box::new(move |record| file.append(record).map_err(io::Error::other))
        };
        Self::new(setup, engine, recorder.map(archive), new_game_id())
    }

    /// Puts another game in place of this one. `history` is from the start that `setup` gives.
    pub fn replace_game(&mut self, setup: Setup, history: History) {
        (self.setup, self.history) = (setup, history);
        (self.archived, self.turn_began) = (false, Instant::now());
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn random(&mut self) -> &mut Random {
        &mut self.random
    }

    /// A seed for the engine in this game, if it needs one.
    pub fn choose_seed(&mut self) -> Option<u64> {
        self.setup.engine_seed(self.random.next_u64())
    }

    /// A warning, if the engine lacks an option that this game needs.
    pub fn warning(&self) -> Option<String> {
        self.engine.warning(&self.setup)
    }

    pub fn side(&self, player: Player) -> Side {
        if player == self.setup.human() { Side::Human } else { Side::Computer }
    }

    pub fn status(&self) -> Status {
        let to_move = Status::ToMove(self.side(self.history.mover()));
        self.history.winner().map_or(to_move, |winner| Status::WonBy(self.side(winner)))
    }

    /// The last turn as a sentence, such as `Computer takes 1 from heap 2 (2:1).`
    pub fn announcement(&self) -> Option<String> {
        let last = self.history.last()?;
        Some(match self.side(self.history.mover().other()) {
            Side::Human => format!("You {}.", last.instruction),
            Side::Computer => format!(
                "Computer {} ({}).",
                sentences::third_person(&last.instruction),
                last.turn()
            ),
        })
    }

    /// Why a finished game is over, as a sentence.
    pub fn ending(&self) -> String {
        let (last_mover, stuck) = match self.setup.rules.play {
            Play::Misere => ("loses", "wins"),
            Play::Normal => ("wins", "loses"),
        };
        let name = self.side(self.history.mover().other()).name();
        if self.history.ply() == 0 {
            format!("The game is already over: the first player has no move, and so {stuck}.")
        } else if self.history.position().heaps().iter().all(|&size| size == 0) {
            format!("{name} took the last stick, which {last_mover}.")
        } else {
            format!("{name} made the last move, which {last_mover}.")
        }
    }

    /// Plays the person's turn, or says why not.
    pub fn play(&mut self, turn: Turn) -> Result<(), IllegalTurn> {
        if self.status() == Status::ToMove(Side::Computer) {
            let reason = "it is the computer's turn".to_owned();
            return Err(IllegalTurn { turn: turn.to_string(), reason });
        }
        self.history.play(Ply::new(turn, &Info::default(), self.turn_began.elapsed()), None)?;
        self.archived = false;
        Ok(())
    }

    pub fn play_computer(&mut self, chosen: ComputerMove) -> Result<(), IllegalTurn> {
        self.history.play(chosen.ply, chosen.note)?;
        (self.archived, self.turn_began) = (false, Instant::now());
        Ok(())
    }

    /// The ply before the person's last turn, if they have made one.
    pub fn undo_to(&self) -> Option<usize> {
        (0..self.history.ply()).rev().find(|&ply| Player::P1.after(ply) == self.setup.human())
    }

    /// Goes to the position after `ply` turns, and past the computer's reply if it has made one.
    pub fn seek(&mut self, ply: usize) {
        self.history.seek(ply);
        if self.status() == Status::ToMove(Side::Computer) {
            self.history.seek(ply.saturating_add(1));
        }
        self.turn_began = Instant::now();
    }

    /// The record of the game, if it is over.
    pub fn record(&mut self) -> Option<Record> {
        self.history.winner().map(|winner| self.record_won_by(winner))
    }

    /// The record of the game so far, as one that `winner` won.
    pub fn record_won_by(&mut self, winner: Player) -> Record {
        let names = [Player::P1, Player::P2].map(|player| match self.side(player) {
            Side::Human => "Human".to_owned(),
            Side::Computer => self.engine.name.clone(),
        });
        let (id, Setup { rules, start, .. }) = (self.random.next_u64(), &self.setup);
        Record::new(format!("{id:016x}"), rules, start.clone(), names, self.history.plies(), winner)
    }

    /// Adds the game to the archive, if it is over.
    pub fn archive_if_over(&mut self) -> io::Result<()> {
        self.record().map_or(Ok(()), |record| self.archive(&record))
    }

    /// Adds a record of this game to the archive, unless one is there.
    pub fn archive(&mut self, record: &Record) -> io::Result<()> {
        if let Some(archive) = self.archive.as_mut().filter(|_| !self.archived) {
            archive(record)?;
        }
        self.archived = true;
        Ok(())
    }
}
