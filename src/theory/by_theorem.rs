//! The theory of a game whose heaps are not independent: its own theorem, if it has one, and
//! the nim-values that search finds for it when it is a part of a sum.

use std::fmt;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use super::TurnList;
use crate::game::{Game, Play, Position, Rules, Turn, Turns};
use crate::search::{Budget, Halt, Limits, Outcome, State, nim_values};

/// The most heaps that are looked at, over all turns tried, when a theorem cannot name its turns.
const MAX_HEAPS_TRIED: usize = 50_000_000;

/// The positions that are visited to find a nim-value, when there are few heaps.
const VALUE_NODES: u64 = 30_000_000;
/// A position with more turns than this has too many positions below it to visit them all.
const MAX_TURNS_FOR_VALUE: usize = 10_000;

pub(crate) struct ByTheorem {
    game: Game,
    play: Play,
    /// The nim-values that search has found, by standard form.
    values: FxHashMap<Position, u64>,
    /// Whether the theorem's last work on a nim-value was stopped. To ask it for one would then do
    /// that work without a budget.
    is_stopped: bool,
}

impl ByTheorem {
    pub fn new(game: &Game, play: Play) -> Self {
        Self { game: game.clone(), play, values: FxHashMap::default(), is_stopped: false }
    }

    pub fn prepare(
        &self,
        position: &Position,
        budget: &mut Budget,
    ) -> Result<Option<String>, Halt> {
        if let Some(theorem) = self.game.theorem() {
            theorem.prepare(position, self.play, budget)?;
        }
        let rules = || Rules { game: self.game.clone(), play: self.play };
        Ok((!self.outcome(position).is_proved()).then(|| format!("no theorem decides {}", rules())))
    }

    /// As [`Self::prepare`], for a part of a sum, which needs its nim-value and not only its outcome.
    pub fn prepare_value(
        &mut self,
        position: &Position,
        budget: &mut Budget,
    ) -> Result<Option<String>, Halt> {
        let game = &self.game;
        if let Some(theorem) = game.theorem() {
            let prepared = theorem.prepare_value(position, &mut budget.part());
            self.is_stopped = prepared.is_err();
            prepared?;
        }
        if self.nim_value(position).is_none()
            && game.turns(position).nth(MAX_TURNS_FOR_VALUE).is_none()
        {
            let allowed = VALUE_NODES / (1 + position.heaps().len() as u64 / 8);
            let root = StandardState::new(game, position);
            let found = match budget.part().allowing(allowed, |budget| nim_values(&root, budget)) {
                Err(Halt::LineTooLong) => None,
                other => other?,
            };
            let found = found.into_iter().flatten();
            self.values.extend(found.map(|(state, value)| (state.position, value)));
        }
        Ok(self.nim_value(position).is_none().then(|| "the nim-value is beyond reach".to_owned()))
    }

    pub fn outcome(&self, position: &Position) -> Outcome {
        self.game.theorem().map_or(Outcome::Unknown, |theorem| theorem.outcome(position, self.play))
    }

    pub fn nim_value(&self, position: &Position) -> Option<u128> {
        let form = (!self.values.is_empty()).then(|| self.game.standard_form(position));
        if let Some(&searched) = form.and_then(|form| self.values.get(&form)) {
            return Some(searched.into());
        }
        let theorem = self.game.theorem()?;
        let is_lost = || theorem.outcome(position, Play::Normal) == Outcome::Loss;
        let value = if self.is_stopped { None } else { theorem.nim_value(position) };
        value.or_else(|| is_lost().then_some(0))
    }

    pub fn winning_turn(&self, position: &Position) -> Option<Turn> {
        self.game.theorem()?.winning_turn(position, self.play)
    }

    pub fn winning_turns(&self, position: &Position, most: usize, limits: &Limits) -> TurnList {
        let named = self.game.theorem().and_then(|it| it.winning_turns(position, self.play));
        self.list_turns(position, named, most, limits, |after| {
            let outcome = self.outcome(after);
            outcome.is_proved().then_some(outcome == Outcome::Loss)
        })
    }

    pub fn turns_to(
        &self,
        position: &Position,
        value: u128,
        most: usize,
        limits: &Limits,
    ) -> TurnList {
        let named = self.game.theorem().and_then(|theorem| theorem.turns_to(position, value));
        self.list_turns(position, named, most, limits, |at| Some(self.nim_value(at)? == value))
    }

    /// The first `most` of the turns that the theorem has `named`. If it cannot name them, they are
    /// the turns whose position is `wanted`. That gives `None` where it cannot tell.
    fn list_turns(
        &self,
        position: &Position,
        named: Option<Turns>,
        most: usize,
        limits: &Limits,
        wanted: impl Fn(&Position) -> Option<bool>,
    ) -> TurnList {
        if let Some(named) = named {
            return TurnList { turns: named.take(most).collect(), complete: true };
        }
        let (mut turns, mut complete) = (Vec::new(), true);
        let allowed = MAX_HEAPS_TRIED / position.heaps().len().max(4);
        for (tried, turn) in self.game.turns(position).enumerate() {
            if turns.len() == most {
                break;
            } else if tried == allowed || tried % 64 == 63 && limits.check().is_err() {
                return TurnList { turns, complete: false };
            }
            let is_wanted = wanted(&self.game.after(position, &turn));
            complete &= is_wanted.is_some();
            turns.extend((is_wanted == Some(true)).then_some(turn));
        }
        TurnList { turns, complete }
    }
}

/// A position in its game's standard form, so that positions which are the same game are equal.
#[derive(Clone, PartialEq, Eq)]
struct StandardState<'a> {
    game: &'a Game,
    position: Position,
}

impl<'a> StandardState<'a> {
    fn new(game: &'a Game, position: &Position) -> Self {
        Self { game, position: game.standard_form(position) }
    }
}

impl State for StandardState<'_> {
    fn successors(&self) -> impl Iterator<Item = Self> {
        let Self { game, position } = self;
        game.turns(position).map(|turn| Self::new(game, &game.after(position, &turn)))
    }

    fn is_terminal(&self) -> bool {
        self.game.is_over(&self.position)
    }

    fn find_value(&self) -> bool {
        false
    }

    fn fault(&self) -> Option<&str> {
        self.game.fault()
    }
}

impl Hash for StandardState<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.position.hash(state);
    }
}

impl fmt::Display for StandardState<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.position.fmt(f)
    }
}
