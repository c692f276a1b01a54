//! A person against the computer. The [`History`] has the turns, and the [`Session`] says whose turn
//! it is and keeps the record. Neither thinks: the terminal or the page hands in the computer's move.

use std::io;

use serde::{Deserialize, Serialize};

use super::setup::{Setup, Side};
use super::{moves, sentences};
use crate::app::protocol::Info;
use crate::app::record::{Ply, Record};
use crate::game::{Game, IllegalTurn, Play, Player, Position, Turn, Undo};
use crate::search::instant::Instant;
use crate::search::random::Random;
use crate::text::{InputError, join_list};

/// One game after another against the same engine.
pub struct Session {
    pub history: History,
    /// The source of records' names, and of seeds for games that are given none.
    pub random: Random,
    /// Where finished games are kept, if anywhere.
    pub archive: Option<Archive>,
    /// Whether the game is in the archive, so that undo and redo do not add it again.
    is_archived: bool,
    engine: EngineProfile,
    turn_began: Instant,
}

/// Keeps a finished game, or says why it cannot.
pub type Archive = Box<dyn FnMut(&Record) -> io::Result<()> + Send>;

/// Who the engine is.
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
}

/// A turn that the engine chose, with what it said of its search.
#[derive(Serialize, Deserialize)]
pub struct ComputerMove {
    pub ply: Ply,
    /// A sentence on how it was chosen.
    pub note: Option<String>,
}

/// How a game stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    ToMove(Side),
    WonBy(Side),
}

impl Session {
    /// `seed` should differ from run to run.
    pub fn new(setup: Setup, engine: EngineProfile, seed: u64) -> Self {
        let (history, random, turn_began) =
            (History::new(setup), Random::new(seed), Instant::now());
        Self { history, random, archive: None, is_archived: false, engine, turn_began }
    }

    /// Puts another game in place of this one.
    pub fn replace_game(&mut self, history: History) {
        (self.history, self.is_archived, self.turn_began) = (history, false, Instant::now());
    }

    /// A warning, if the engine lacks an option that this game needs.
    pub fn warning(&self) -> Option<String> {
        let (setup, usual) = (&self.history.setup, Setup::default());
        let needed = [
            setup.rules.game != usual.rules.game,
            setup.rules.play != usual.rules.play,
            setup.eval != usual.eval,
            setup.skill != usual.skill,
        ];
        let EngineProfile { subject, missing_options, .. } = &self.engine;
        let missing = (EngineProfile::OPTIONS.iter().zip(needed)).filter_map(|(name, needed)| {
            (needed && missing_options.contains(name)).then_some(name)
        });
        let names = Some(join_list(missing, "or")).filter(|names| !names.is_empty())?;
        Some(format!("{subject} has no {names} option, so it may not play as asked"))
    }

    pub fn status(&self) -> Status {
        let side = |player| self.history.setup.side(player);
        let to_move = Status::ToMove(side(self.history.mover()));
        self.history.winner().map_or(to_move, |winner| Status::WonBy(side(winner)))
    }

    fn last_mover(&self) -> Side {
        self.history.setup.side(self.history.mover().other())
    }

    /// The last turn as a sentence, such as `Computer takes 1 from heap 2 (2:1).`
    pub fn announcement(&self) -> String {
        match (self.history.last(), self.last_mover()) {
            (None, _) => String::new(),
            (Some(last), Side::Human) => format!("You {}.", last.instruction),
            (Some(last), Side::Computer) => last.as_done_by("Computer"),
        }
    }

    /// Why a finished game is over, as a sentence.
    pub fn ending(&self) -> String {
        let (last_mover, stuck) = match self.history.setup.rules.play {
            Play::Misere => ("loses", "wins"),
            Play::Normal => ("wins", "loses"),
        };
        let name = self.last_mover();
        if self.history.ply == 0 {
            format!("The game is already over: the first player has no move, and so {stuck}.")
        } else if self.history.position.heaps().iter().all(|&size| size == 0) {
            format!("{name} took the last stick, which {last_mover}.")
        } else {
            format!("{name} made the last move, which {last_mover}.")
        }
    }

    /// Plays the turn that the person has typed or clicked, or says why not.
    pub fn play(&mut self, text: &str) -> Result<(), InputError> {
        let turn = moves::read(text, self.history.game(), &self.history.position)?;
        if self.status() == Status::ToMove(Side::Computer) {
            return Err(InputError("it is the computer's turn".to_owned()));
        }
        let ply = Ply::new(turn, &Info::default(), self.turn_began.elapsed());
        self.history.play(ply, None).map_err(|illegal| InputError(illegal.reason))?;
        self.is_archived = false;
        Ok(())
    }

    pub fn play_computer(&mut self, chosen: ComputerMove) -> Result<(), IllegalTurn> {
        self.history.play(chosen.ply, chosen.note)?;
        (self.is_archived, self.turn_began) = (false, Instant::now());
        Ok(())
    }

    /// The ply before the person's last turn, if they have made one.
    pub fn undo_to(&self) -> Option<usize> {
        (0..self.history.ply).rfind(|&ply| Player::P1.after(ply) == self.history.setup.human())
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
        let (id, setup) = (format!("{:016x}", self.random.next_u64()), &self.history.setup);
        let names = [Player::P1, Player::P2].map(|player| match setup.side(player) {
            Side::Human => "Human".to_owned(),
            Side::Computer => self.engine.name.clone(),
        });
        Record::new(id, &setup.rules, setup.start.clone(), names, self.history.plies(), winner)
    }

    /// Adds the game to the archive, if it is over.
    pub fn save_if_over(&mut self) -> io::Result<()> {
        self.record().map_or(Ok(()), |record| self.save(&record))
    }

    /// Adds a record of this game to the archive, unless one is there.
    pub fn save(&mut self, record: &Record) -> io::Result<()> {
        if let Some(archive) = self.archive.as_mut().filter(|_| !self.is_archived) {
            archive(record)?;
        }
        self.is_archived = true;
        Ok(())
    }
}

/// The turns of a game, and a place among them that can go back and forth. Only [`Self::play`] and
/// [`Self::seek`] change it.
pub struct History {
    pub setup: Setup,
    /// Every turn from the first, including those that were undone.
    pub turns: Vec<PlayedTurn>,
    /// How many of them led to the position.
    pub ply: usize,
    pub position: Position,
}

pub struct PlayedTurn {
    pub ply: Ply,
    /// What it does, as in `take 1 from heap 2`.
    pub instruction: String,
    /// What the engine said of it.
    pub note: Option<String>,
    /// What it changed. Any heaps past those that this counts were split off by it.
    pub undo: Undo,
}

impl History {
    pub fn new(setup: Setup) -> Self {
        let start = moves::with_parts(&setup.rules.game, setup.start);
        Self { position: start.clone(), setup: Setup { start, ..setup }, turns: Vec::new(), ply: 0 }
    }

    pub fn game(&self) -> &Game {
        &self.setup.rules.game
    }

    /// The ply after the next turn that was undone, if there is one.
    pub fn redo_to(&self) -> Option<usize> {
        (self.ply < self.turns.len()).then_some(self.ply + 1)
    }

    pub fn mover(&self) -> Player {
        Player::P1.after(self.ply)
    }

    /// A faulty rule may only seem to leave no move, so it has no winner.
    pub fn winner(&self) -> Option<Player> {
        let winner = self.setup.rules.winner(&self.position, self.mover());
        winner.filter(|_| self.game().fault().is_none())
    }

    /// The turn that led to the position.
    pub fn last(&self) -> Option<&PlayedTurn> {
        self.turns[..self.ply].last()
    }

    /// The turns that led to the position, as a record holds them.
    pub fn plies(&self) -> Vec<Ply> {
        self.turns[..self.ply].iter().map(|turn| turn.ply.clone()).collect()
    }

    /// Checks a turn and plays it, in place of any that were undone.
    pub fn play(&mut self, ply: Ply, note: Option<String>) -> Result<(), IllegalTurn> {
        let game = &self.setup.rules.game;
        game.check_turn(&self.position, &ply.played)?;
        let instruction = sentences::instruction(game, &self.position, &ply.played);
        let undo = game.make(&mut self.position, &ply.played);
        self.turns.truncate(self.ply);
        self.turns.push(PlayedTurn { ply, instruction, note, undo });
        self.ply += 1;
        Ok(())
    }

    /// Goes to the position after `ply` turns, or as near as there is one.
    pub fn seek(&mut self, ply: usize) {
        while self.ply > ply {
            self.ply -= 1;
            self.turns[self.ply].undo.apply(&mut self.position);
        }
        while self.ply < ply.min(self.turns.len()) {
            self.setup.rules.game.play(&mut self.position, self.turns[self.ply].turn());
            self.ply += 1;
        }
    }

    /// Whether the last turn changed or made the heap of this number.
    pub fn has_changed(&self, heap: usize) -> bool {
        self.last().is_some_and(|last| heap > last.undo.count || last.old_size(heap).is_some())
    }

    /// The heaps to show, by number and size, with those of each part of a sum together. Up to `few`
    /// heaps are all shown. Of more, at most `limit` are: those that just changed, and the first that
    /// have a move.
    pub fn heaps_to_show(&self, few: usize, limit: usize) -> Vec<(usize, u64)> {
        let (position, heaps) = (&self.position, self.position.heaps());
        let is_wanted = |heap| heaps.len() <= few || moves::may_change(self.game(), position, heap);
        let changed = (1..=heaps.len()).filter(|&heap| self.has_changed(heap));
        let others = (1..=heaps.len()).filter(|&heap| !self.has_changed(heap) && is_wanted(heap));
        let mut shown: Vec<usize> = changed.chain(others).take(limit).collect();
        shown.sort_unstable_by_key(|&heap| (moves::part_of(position, heap), heap));
        shown.into_iter().map(|heap| (heap, heaps[heap - 1])).collect()
    }
}

impl PlayedTurn {
    pub fn turn(&self) -> &Turn {
        &self.ply.played
    }

    /// The turn as a sentence, such as `Ann takes 1 from heap 2 (2:1).`
    pub fn as_done_by(&self, name: &str) -> String {
        format!("{name} {} ({}).", sentences::third_person(&self.instruction), self.turn())
    }

    /// How many sticks the turn names as taken from `heap`.
    pub fn taken_from(&self, heap: usize) -> u64 {
        self.turn().moves().iter().find(|played| played.heap == heap).map_or(0, |m| m.take)
    }

    /// The size that `heap` had, if the turn changed it.
    pub fn old_size(&self, heap: usize) -> Option<u64> {
        let sizes = &self.undo.old_sizes;
        sizes.binary_search_by_key(&heap, |(index, _)| index + 1).ok().map(|at| sizes[at].1)
    }
}
