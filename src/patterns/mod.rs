//! Patterns among all small positions: a [`Table`] of two heaps, a [`plot()`] of nim-values, and the
//! search of [`Positions`] for the lost ones or for a counterexample to a formula.

mod plot;
mod table;

pub use plot::plot;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
pub use table::Table;

use crate::collections::Stack;
use crate::game::{Game, Play, Position, Rules};
use crate::games::rule_text::{Conjecture, Contents, DenseTable};
use crate::search::{Budget, Halt, Limits, Outcome};
use crate::solver::{Eval, Solver};
use crate::text::{pluralize, with_commas};
use crate::theory::check_room;
use crate::tree::TreeError;

/// The most positions that are gone through.
const MAX_POSITIONS: u64 = 10_000_000_000;
/// The clock is read after this many positions that need no search.
const POSITIONS_BETWEEN_CHECKS: u64 = 1 << 12;
/// The memory that must be free for each nim-value that is kept, in case their map doubles.
const SPARE_BYTES_PER_VALUE: usize = 160;

/// What is wanted of each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// Who wins: 0 if the player to move loses, and 1 if they win.
    Outcome,
    /// Its nim-value, which is 0 just if the player to move loses. It needs normal play.
    NimValue,
}

/// A position at which a formula is wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Counterexample {
    /// The sizes of its heaps.
    pub heaps: Vec<u64>,
    /// Its outcome for the player to move.
    #[serde(with = "serde_with::As::<serde_with::DisplayFromStr>")]
    pub outcome: Outcome,
    /// Its nim-value, if the formula is for that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<u64>,
    /// What the formula gives there. A test gives 0 for false.
    pub formula: i128,
}

/// The positions of a number of heaps, each from 0 to some size, and the means to solve them.
#[derive(Debug)]
pub struct Positions<'a> {
    solver: &'a mut Solver,
    quantity: Quantity,
    heaps: usize,
    last: u64,
    limits: &'a Limits,
    /// The nim-values that search has found, by standard form.
    searched: FxHashMap<Position, u64>,
}

impl<'a> Positions<'a> {
    /// The most heaps in a position.
    pub const MAX_HEAPS: usize = 100;

    /// The positions of `heaps` heaps of at most `last` sticks, under the solver's rules.
    ///
    /// # Errors
    ///
    /// If the game has no such positions, or nim-values are asked for in misère play.
    pub fn new(
        solver: &'a mut Solver,
        quantity: Quantity,
        heaps: usize,
        last: u64,
        limits: &'a Limits,
    ) -> Result<Self, TreeError> {
        let refuse = |why: String| Err(TreeError::BadInput(why));
        if quantity == Quantity::NimValue && solver.rules().play != Play::Normal {
            return refuse("nim-values belong to normal play, and not to misère play".to_owned());
        }
        if !(1..=Self::MAX_HEAPS).contains(&heaps) {
            return refuse(format!("the positions may have 1 to {} heaps", Self::MAX_HEAPS));
        }
        let game = &solver.rules().game;
        let check = |size| game.check_position(&vec![size; heaps].into());
        if let (Err(why), Err(_)) = (check(last), check(0)) {
            return refuse(format!(
                "there are no positions of {}: {why}",
                pluralize(heaps as u64, "heap")
            ));
        }
        Ok(Self { solver, quantity, heaps, last, limits, searched: FxHashMap::default() })
    }

    /// Calls `visit` with each lost position in dictionary order, until it gives something. Where
    /// the order of the heaps does not matter, a position comes only with its heaps rising.
    ///
    /// # Errors
    ///
    /// If there are too many positions, or one is not proved.
    pub fn find_loss<T>(
        mut self,
        mut visit: impl FnMut(&[u64]) -> Option<T>,
    ) -> Result<Option<T>, TreeError> {
        let Rules { game, play } = self.solver.rules();
        // A rule's own table passes over the won positions far more quickly than we can.
        let (outcomes, budget) = (Contents::Outcomes(*play), &mut Budget::from(self.limits));
        if self.solver.eval() == Eval::Exact
            && let Some(table) = DenseTable::new(game, outcomes, self.heaps, self.last, budget)?
        {
            let mut visit_in_time =
                |heaps: Vec<u64>| self.limits.check().map(|_| visit(&heaps)).transpose();
            return Ok(table.losses().find_map(&mut visit_in_time).transpose()?);
        }
        let rising = is_unordered(game, self.heaps);
        self.find_map(rising, |heaps, value| if value == 0 { visit(heaps) } else { None })
    }

    /// The first position in dictionary order at which `conjecture` is wrong. It is a formula for
    /// the nim-value, or a test that is true where the player to move loses. If `rising`, it is
    /// tried only where no heap is smaller than the one before.
    ///
    /// # Errors
    ///
    /// As [`Self::find_loss`], or if the formula overflows or divides by zero.
    pub fn find_counterexample(
        mut self,
        conjecture: &Conjecture,
        rising: bool,
    ) -> Result<Option<Counterexample>, TreeError> {
        let is_for_values = self.quantity == Quantity::NimValue;
        let found = self.find_map(rising, |heaps, value| {
            let counterexample = conjecture.evaluate(heaps).map(|formula| {
                let holds = if is_for_values {
                    formula == i128::from(value)
                } else {
                    (formula != 0) == (value == 0)
                };
                let (outcome, value) = (Outcome::win_if(value > 0), is_for_values.then_some(value));
                (!holds).then(|| Counterexample { heaps: heaps.to_vec(), outcome, value, formula })
            });
            counterexample.transpose()
        })?;
        found.transpose().map_err(|error| TreeError::BadInput(error.to_string()))
    }

    /// Calls `visit` with each position and its quantity, in dictionary order, until it gives
    /// something. If `rising`, it is called only where no heap is smaller than the one before.
    fn find_map<T>(
        &mut self,
        rising: bool,
        mut visit: impl FnMut(&[u64], u64) -> Option<T>,
    ) -> Result<Option<T>, TreeError> {
        let sizes = self.last as f64 + 1.0;
        let factor =
            |nth: usize| if rising { (sizes + nth as f64) / (nth + 1) as f64 } else { sizes };
        if (0..self.heaps).map(factor).product::<f64>() > MAX_POSITIONS as f64 {
            let most = with_commas(MAX_POSITIONS);
            return Err(TreeError::TooLarge(format!("there are more than {most} positions")));
        }
        self.prepare();
        let mut position = Position::from(vec![0; self.heaps]);
        for number in 0.. {
            if number % POSITIONS_BETWEEN_CHECKS == 0 {
                self.limits.check()?;
            }
            if self.solver.rules().game.check_position(&position).is_ok() {
                let value = self.known(&position).map_or_else(|| self.search(&position), Ok)?;
                self.solver.rules().game.check_rule()?;
                if let Some(result) = visit(position.heaps(), value) {
                    return Ok(Some(result));
                }
            }
            // Count on, as an odometer does.
            let heaps = position.heaps_mut();
            let Some(index) = heaps.iter().rposition(|&size| size < self.last) else { break };
            heaps[index] += 1;
            let restart = if rising { heaps[index] } else { 0 };
            heaps[index + 1..].fill(restart);
        }
        Ok(None)
    }

    /// Lets theory compute what it can for all the positions.
    fn prepare(&mut self) {
        let largest = vec![self.last; self.heaps].into();
        if self.solver.rules().game.check_position(&largest).is_ok() {
            self.solver.prepare_for(&largest, self.limits);
            // A game that keeps a table of nim-values fills it when it is asked for one.
            self.known(&largest);
        }
    }

    /// The quantity of a position, if it is known without more search.
    fn known(&self, position: &Position) -> Option<u64> {
        if self.quantity == Quantity::Outcome {
            let outcome = self.solver.known_outcome(position);
            return outcome.is_proved().then_some(u64::from(outcome == Outcome::Win));
        }
        match self.solver.nim_value(position, self.limits) {
            Some(value) => value.try_into().ok(),
            None => self.searched.get(&self.solver.rules().game.standard_form(position)).copied(),
        }
    }

    /// The quantity of a position, by search. That is quick if its options were solved before.
    fn search(&mut self, position: &Position) -> Result<u64, TreeError> {
        self.limits.check()?;
        if self.quantity == Quantity::NimValue {
            return Ok(self.search_nim_value(position)?);
        }
        let solution = self.solver.solve(position, self.limits, &mut |_| ());
        if solution.outcome.is_proved() {
            return Ok(u64::from(solution.outcome == Outcome::Win));
        }
        self.solver.rules().game.check_rule()?;
        self.limits.check()?;
        Err(TreeError::NotReached(solution.why_unknown.unwrap_or_default()))
    }

    /// Goes depth first, and keeps each value for later searches. A position is on the stack below
    /// its unknown options, and gets its value when it comes to the top again.
    fn search_nim_value(&mut self, root: &Position) -> Result<u64, Halt> {
        let game = self.solver.rules().game.clone();
        let root = game.standard_form(root);
        let (mut waiting, mut on_line) = (Stack::from([root.clone()]), FxHashSet::default());
        while let Some(position) = waiting.top().cloned() {
            self.limits.check()?;
            check_room((self.searched.len() + waiting.len()) * SPARE_BYTES_PER_VALUE)?;
            let (height, mut taken) = (waiting.len(), FxHashSet::default());
            for option in game.turns(&position).map(|turn| game.after(&position, &turn)) {
                match self.known(&option) {
                    Some(value) => drop(taken.insert(value)),
                    None => waiting.push(game.standard_form(&option)),
                }
            }
            if waiting.len() == height {
                let mex = (0..taken.len() as u64).find(|value| !taken.contains(value));
                waiting.pop();
                on_line.remove(&position);
                self.searched.insert(position, mex.unwrap_or(taken.len() as u64));
            } else if !on_line.insert(position.clone()) {
                game.note_return_to(&position);
            }
            game.check_rule()?;
        }
        Ok(self.searched[&root])
    }
}

/// Whether the order of so many heaps does not matter in `game`. Its standard form must undo a
/// swap and a rotation, which together give every order.
fn is_unordered(game: &Game, heaps: usize) -> bool {
    let form = |sizes: Vec<u64>| {
        let position = sizes.into();
        game.check_position(&position).ok().map(|()| game.standard_form(&position))
    };
    let rising: Vec<u64> = (1..=heaps as u64).collect();
    let (mut swapped, mut rotated) = (rising.clone(), rising.clone());
    swapped.swap(0, 1.min(heaps - 1));
    rotated.rotate_left(1);
    let standard = form(rising);
    standard.is_some() && form(swapped) == standard && form(rotated) == standard
}
