//! The game of a rule that looks at several heaps at once, or at the whole position.

use parking_lot::RwLock;
use rustc_hash::{FxHashMap, FxHashSet};

use super::dense::{Contents, DenseTable};
use super::evaluator::{Sizes, in_order};
use super::syntax::{Expression, Rule};
use crate::game::{Move, Play, Position, Random, Ruleset, Theorem, Turn, Turns, pluralize};
use crate::search::{Budget, Halt, Outcome};

/// How many positions are drawn in the search for an opening.
const OPENING_DRAWS: u64 = 200;
/// A table is filled for a position if it has at most this many times the positions that are no
/// larger in any heap. An entry costs about that much less than a position of a search.
const TABLE_ADVANTAGE: f64 = 30.0;
/// The most operations that are spent on seeing whether play reaches only a few positions.
const MAX_TRIAL_OPERATIONS: u64 = 10_000_000;
/// The most work on a table for a search to a depth, which can do without one.
const WORK_FOR_A_DEPTH: u64 = 300_000_000;

pub(super) struct SeveralHeaps {
    pub rule: Rule,
    tables: RwLock<Tables>,
}

#[derive(Default)]
struct Tables {
    /// The last that was filled, for each kind of contents.
    filled: FxHashMap<Contents, DenseTable>,
    /// For a number of heaps, the least size for which no table could be filled.
    failed: FxHashMap<usize, u64>,
}

impl SeveralHeaps {
    pub fn new(rule: Rule) -> Self {
        Self { rule, tables: RwLock::default() }
    }

    fn entry(&self, contents: Contents, position: &Position) -> Option<u32> {
        let tables = self.tables.read();
        tables.filled.get(&contents)?.get(position.heaps())
    }

    /// The largest heap of the table to fill for `position`. It is `None` if a table has the
    /// position already, or a search would be quicker.
    fn table_size(&self, contents: Contents, position: &Position) -> Option<u64> {
        let (heaps, largest) = (position.heaps(), position.largest_heap());
        let excess: f64 =
            heaps.iter().map(|&size| (largest as f64 + 1.0) / (size as f64 + 1.0)).product();
        if excess > TABLE_ADVANTAGE || self.entry(contents, position).is_some() {
            return None;
        }
        let tables = self.tables.read();
        if tables.failed.get(&heaps.len()).is_some_and(|&failed| largest >= failed) {
            return None;
        }
        match tables.filled.get(&contents).map(DenseTable::last) {
            // A table grows by a quarter at least, so that a list of rising positions needs few.
            Some(last) if (last + 1..=2 * last).contains(&largest) => {
                Some(largest.max(last + last / 4))
            }
            _ => (!self.reaches_few_positions(heaps)).then_some(largest),
        }
    }

    /// Whether play from `start` reaches far fewer positions than a table has, as in Euclid's game.
    fn reaches_few_positions(&self, start: &[u64]) -> bool {
        let entries = start.iter().fold(1_u64, |product, &size| product.saturating_mul(size));
        let (allowed, mut operations) = (MAX_TRIAL_OPERATIONS.min(entries / 8), 0);
        let (mut seen, mut open) = (FxHashSet::default(), vec![Sizes::from_slice(start)]);
        while let Some(heaps) = open.pop().filter(|_| operations < allowed) {
            let spent = self.rule.for_each_move(&heaps, |places, sizes| {
                let mut next = heaps.clone();
                places.iter().zip(sizes).for_each(|(&place, &size)| next[place] = size);
                open.extend(seen.insert(next.clone()).then_some(next));
            });
            operations += spent.unwrap_or(allowed);
        }
        operations < allowed
    }

    fn fill_table(
        &self,
        contents: Contents,
        position: &Position,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let Some(last) = self.table_size(contents, position) else { return Ok(()) };
        let heaps = position.heaps().len();
        let work = if budget.limits().depth.is_some() { WORK_FOR_A_DEPTH } else { u64::MAX };
        let budget = &mut budget.part().with_work(work);
        let table = match DenseTable::of_rule(&self.rule, contents, heaps, last, budget) {
            Err(Halt::Work) => return Ok(()),
            other => other?,
        };
        let mut tables = self.tables.write();
        match table {
            Some(table) => drop(tables.filled.insert(contents, table)),
            None => drop(tables.failed.insert(heaps, position.largest_heap())),
        }
        Ok(())
    }
}

impl Ruleset for SeveralHeaps {
    fn name(&self) -> String {
        self.rule.to_string()
    }

    fn rule(&self) -> String {
        format!("A turn follows the rule {}.", self.rule)
    }

    fn start(&self) -> Position {
        self.opening(&mut Random::new(0)).unwrap_or_else(|| vec![1; self.rule.heap_count].into())
    }

    fn turns<'a>(&'a self, position: &'a Position) -> Turns<'a> {
        let heaps = position.heaps();
        let turn = |places: &[usize], sizes: &[u64]| -> Turn {
            let changes = places.iter().zip(sizes).filter(|&(&place, &size)| heaps[place] != size);
            changes.map(|(&place, &size)| Move::resizing(place, heaps[place], size)).collect()
        };
        Box::new(in_order(move || self.rule.moves(heaps, turn)))
    }

    fn check_position(&self, position: &Position) -> Result<(), String> {
        let (given, wanted) = (position.heaps().len(), self.rule.heap_count);
        if self.rule.is_ordered && given != wanted {
            let heaps = pluralize(wanted as u64, "heap");
            return Err(format!(
                "the rule's pattern in brackets has {heaps}, and this position has {given}"
            ));
        }
        Ok(())
    }

    fn is_over(&self, position: &Position) -> bool {
        !self.rule.noting_fault(|| self.rule.has_move(position.heaps()))
    }

    fn heaps_can_grow(&self) -> bool {
        true
    }

    fn fault(&self) -> Option<&str> {
        self.rule.fault.get().map(String::as_str)
    }

    fn title(&self) -> Option<String> {
        Some(self.name())
    }

    /// Small heaps, as many as the rule names. If those have no move, it draws from wider ranges, and
    /// takes the sizes that the patterns ask for.
    fn opening(&self, random: &mut Random) -> Option<Position> {
        let heaps = self.rule.heap_count;
        let sizes = (24 / heaps as u64).clamp(3, 12);
        let draws = (0..OPENING_DRAWS).map(|draw| {
            let (least, sizes) = if draw < 20 { (sizes / 3, sizes) } else { (0, 2 << (draw % 12)) };
            let pattern = &self.rule.clauses[draw as usize % self.rule.clauses.len()][0].pattern;
            let size = |index| match pattern.get(index) {
                Some(&Expression::Number(size)) if draw >= 20 => size.try_into().unwrap_or(0),
                _ => least + random.below(sizes),
            };
            (0..heaps).map(size).collect::<Vec<u64>>()
        });
        // A position where the rule is at fault will do, since play then reports the fault.
        draws.into_iter().find(|heaps| self.rule.has_move(heaps) != Ok(false)).map(Position::from)
    }

    /// Empty heaps stay, since a pattern may match them.
    fn standard_form(&self, position: &Position) -> Position {
        let mut heaps = position.heaps().to_vec();
        if !self.rule.is_ordered {
            heaps.sort_unstable();
        }
        heaps.into()
    }

    fn theorem(&self) -> Option<&dyn Theorem> {
        Some(self)
    }
}

impl Theorem for SeveralHeaps {
    fn prepare(&self, position: &Position, play: Play, budget: &mut Budget) -> Result<(), Halt> {
        self.fill_table(Contents::Outcomes(play), position, budget)
    }

    fn prepare_value(&self, position: &Position, budget: &mut Budget) -> Result<(), Halt> {
        self.fill_table(Contents::NimValues, position, budget)
    }

    fn outcome(&self, position: &Position, play: Play) -> Outcome {
        let entry = self.entry(Contents::Outcomes(play), position);
        entry.map_or(Outcome::Unknown, |entry| Outcome::win_if(entry != 0))
    }

    fn reason(&self, position: &Position, play: Play) -> String {
        let verdict = match self.outcome(position, play) {
            Outcome::Win if self.is_over(position) => {
                "this one has no turn, which wins in misère play"
            }
            Outcome::Win => "a turn from this one leaves a lost position",
            _ => "no turn from this one leaves a lost position",
        };
        format!(
            "Every position up to this size was worked out, from the smallest on, and {verdict}."
        )
    }

    fn winning_turn(&self, position: &Position, play: Play) -> Option<Turn> {
        self.entry(Contents::Outcomes(play), position)?;
        self.turns(position).find(|turn| {
            let mut next = position.clone();
            self.play(&mut next, turn);
            self.outcome(&next, play) == Outcome::Loss
        })
    }

    fn nim_value(&self, position: &Position) -> Option<u128> {
        self.entry(Contents::NimValues, position).map(u128::from)
    }
}
