//! The game of a rule that looks at several heaps at once, or at the whole position. Where it pays,
//! it fills a table of all the positions up to some size, from the bottom up.
//!
//! A ray, such as `a-k, b-k for k in 1..a`, leaves all the earlier positions on a line. So we keep
//! the set of values that each line has had, and a position takes one step for each ray, however
//! long that is. The other choices are evaluated in columns, and look each option up.
//!
//! Where the order of the heaps does not matter, the table has each position once, with its heaps
//! falling. Positions are numbered in dictionary order, so a move that takes sticks leads back.

use std::mem::take;

use itertools::Itertools;
use parking_lot::RwLock;
use rustc_hash::{FxHashMap, FxHashSet};

use super::evaluator::{Sizes, in_order};
use super::shapes::ray;
use super::syntax::{Expression, Rule};
use super::vectorised::{BlockLister, Results};
use crate::game::{Game, Move, Play, Position, Random, Ruleset, Theorem, Turn, Turns};
use crate::search::{Budget, Halt, Outcome, Progress};
use crate::text::pluralize;

/// How many positions are drawn in the search for an opening.
const OPENING_DRAWS: u64 = 200;
/// A table is filled for a position if it has at most this many times the positions that are no
/// larger in any heap. An entry costs about that much less than a position of a search.
const TABLE_ADVANTAGE: f64 = 30.0;
/// The most operations that are spent on seeing whether play reaches only a few positions.
const MAX_TRIAL_OPERATIONS: u64 = 10_000_000;
/// The most work on a table for a search to a depth, which can do without one.
const WORK_FOR_A_DEPTH: u64 = 300_000_000;
/// The most bits of a table, and of the sets on its lines.
const MAX_BITS: usize = 1 << 31;
/// The largest heap of a table.
const MAX_HEAP: u64 = 1 << 24;
/// The most ways in which the choices of a rule may match the heaps.
const MAX_MATCHES: usize = 5_000;
/// With more heaps than this in any order, a position lies on too many lines for rays to pay.
const MAX_HEAPS_FOR_RAYS: usize = 5;

pub(super) struct SeveralHeaps {
    rule: Rule,
    /// The last table that was filled, for each kind of contents.
    filled: RwLock<FxHashMap<Contents, DenseTable>>,
    /// For a number of heaps, the least size for which no table could be filled.
    failed: RwLock<FxHashMap<usize, u64>>,
}

/// The most heaps in a pattern of `game`, if it is a rule whose heaps are not independent.
pub fn heap_count(game: &Game) -> Option<usize> {
    Some(game.downcast::<SeveralHeaps>()?.rule.heap_count)
}

impl SeveralHeaps {
    pub fn new(rule: Rule) -> Self {
        Self { rule, filled: RwLock::default(), failed: RwLock::default() }
    }

    fn entry(&self, contents: Contents, position: &Position) -> Option<u32> {
        self.filled.read().get(&contents)?.get(position.heaps())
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
        if self.failed.read().get(&heaps.len()).is_some_and(|&failed| largest >= failed) {
            return None;
        }
        let filled = self.filled.read().get(&contents).map(|table| table.last);
        match filled {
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
        let filler = Filler::new(&self.rule, contents, heaps, last);
        match filler.map_or(Ok(None), |filler| filler.fill(&mut budget.part().with_work(work))) {
            Ok(Some(table)) => drop(self.filled.write().insert(contents, table)),
            Ok(None) => drop(self.failed.write().insert(heaps, position.largest_heap())),
            Err(Halt::Work) => {}
            Err(halt) => return Err(halt),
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

/// What a table holds for each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Contents {
    /// 0 if the player to move loses, and 1 if they win.
    Outcomes(Play),
    /// The nim-value.
    NimValues,
}

/// The outcomes or nim-values of all the positions of a rule, up to some size.
#[derive(Debug)]
pub struct DenseTable {
    is_ordered: bool,
    /// The largest heap.
    last: u64,
    /// A position's number is the sum of an entry for the size of each heap.
    numbering: Vec<Vec<usize>>,
    /// A bit for each position, which is set if it is lost.
    losses: Vec<u64>,
    /// The same bits, each at the number of the position that has `last - n` for every heap n.
    /// Read backwards, they are in the dictionary order of rising heaps.
    mirrored_losses: Vec<u64>,
    values: Vec<u32>,
}

impl DenseTable {
    /// The table of the positions of `heaps` heaps, each up to `last`.
    ///
    /// It is `None` unless `game` is a rule whose heaps are not independent. It is also `None` if the
    /// table is too large, a move does not lead back within it, or the rule is at fault. A search
    /// then gives the answers, or finds the fault.
    ///
    /// # Errors
    ///
    /// If the budget ends the work.
    pub fn new(
        game: &Game,
        contents: Contents,
        heaps: usize,
        last: u64,
        budget: &mut Budget,
    ) -> Result<Option<Self>, Halt> {
        let game = game.downcast::<SeveralHeaps>();
        let filler = game.and_then(|game| Filler::new(&game.rule, contents, heaps, last));
        filler.map_or(Ok(None), |filler| filler.fill(budget))
    }

    fn empty(is_ordered: bool, contents: Contents, heaps: usize, last: u64) -> Option<Self> {
        let bits = if contents == Contents::NimValues { 32 } else { 1 };
        // For each size of a heap, the number of ways to choose the heaps after it.
        let mut ways = vec![1; (last <= MAX_HEAP && heaps > 0).then_some(last as usize + 1)?];
        let (mut numbering, mut total) = (Vec::new(), 0);
        for _ in 0..heaps {
            total = 0;
            let mut starts = Vec::new();
            for ways in &mut ways {
                starts.push(total);
                total = Some(total + *ways).filter(|&total| total <= MAX_BITS / bits)?;
                *ways = total;
            }
            if is_ordered {
                ways.fill(total);
            }
            numbering.insert(0, starts);
        }
        let (losses, mirrored_losses) = (zeros(total.div_ceil(64))?, zeros(total.div_ceil(64))?);
        let values = zeros(if bits == 1 { 0 } else { total })?;
        Some(Self { is_ordered, last, numbering, losses, mirrored_losses, values })
    }

    /// The largest size that the heap at `index` has in the table, after those before it.
    fn largest(&self, position: &[u64], index: usize) -> u64 {
        if self.is_ordered || index == 0 { self.last } else { position[index - 1] }
    }

    /// Changes `position` to the next of the table, unless it is the last.
    fn step(&self, position: &mut [u64]) -> bool {
        let can_rise = |&index: &usize| position[index] < self.largest(position, index);
        let Some(index) = (0..position.len()).rev().find(can_rise) else { return false };
        position[index] += 1;
        position[index + 1..].fill(0);
        true
    }

    /// The number of a position, if it is in the table. It may sort the heaps.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "its loops unroll where the caller knows the length")]
    fn number(&self, heaps: &mut [u64]) -> Option<usize> {
        if !self.is_ordered {
            // A bubble sort has no branch that depends on the sizes, so it is the quickest for a few.
            for end in (1..heaps.len()).rev() {
                for index in 0..end {
                    let (one, other) = (heaps[index], heaps[index + 1]);
                    (heaps[index], heaps[index + 1]) = (one.max(other), one.min(other));
                }
            }
        }
        heaps.iter().zip(&self.numbering).map(|(&size, starts)| starts.get(size as usize)).sum()
    }

    fn is_lost(&self, number: usize) -> bool {
        self.losses[number / 64] >> (number % 64) & 1 == 1
    }

    /// What the table holds for a position, if it has that position.
    pub fn get(&self, heaps: &[u64]) -> Option<u32> {
        let fits = heaps.len() == self.numbering.len() && heaps.iter().all(|&it| it <= self.last);
        let number = self.number(fits.then(|| Sizes::from_slice(heaps))?.as_mut())?;
        Some(self.values.get(number).copied().unwrap_or_else(|| (!self.is_lost(number)).into()))
    }

    /// The positions whose entry is 0, in dictionary order. Where the order of the heaps does not
    /// matter each comes once, with its heaps rising.
    pub fn losses(&self) -> impl Iterator<Item = Vec<u64>> {
        let words = self.mirrored_losses.iter().enumerate().filter(|&(_, &word)| word != 0);
        let numbers = words.flat_map(|(index, word)| {
            (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| 64 * index + bit)
        });
        numbers.rev().map(|mut number| {
            let heap = |starts: &Vec<usize>| {
                let size = starts.partition_point(|&start| start <= number) - 1;
                number -= starts[size];
                self.last - size as u64
            };
            self.numbering.iter().map(heap).collect()
        })
    }
}

/// `length` zeros, if there is memory for them.
fn zeros<T: bytemuck::Zeroable>(length: usize) -> Option<Vec<T>> {
    bytemuck::try_zeroed_vec(length).ok()
}

/// The lines in one direction.
struct Ray {
    step: Vec<u64>,
    /// The number of the line through a position is the sum of an entry for each heap.
    numbering: Vec<Vec<usize>>,
}

impl Ray {
    /// Numbers its lines from `lines` on, and adds their count to that, unless they are too many.
    ///
    /// A line is known by the point on it at which the heap with the longest step is least. The
    /// other heaps may be negative there, so each is raised by the most that it can have lost.
    fn new(step: Vec<u64>, last: u64, lines: &mut usize) -> Option<Self> {
        let longest = (0..step.len()).rev().max_by_key(|&index| step[index])?;
        let (length, last) = (step[longest] as usize, last as usize);
        let (mut numbering, mut count, mut per_step) = (vec![Vec::new(); step.len()], 1_usize, 0);
        for index in (0..step.len()).rev().filter(|&index| index != longest) {
            let width = last + 1 + last / length * step[index] as usize;
            let wider = count.checked_mul(width).filter(|&it| it <= MAX_BITS / 64)?;
            numbering[index] = (0..=last).map(|size| size * count).collect();
            (per_step, count) = (per_step + step[index] as usize * count, wider);
        }
        let own = count.checked_mul(length.min(last + 1))?;
        let end = own.checked_add(*lines).filter(|&it| it <= MAX_BITS / 64)?;
        let entry =
            |size| *lines + size % length * count + (last / length - size / length) * per_step;
        numbering[longest] = (0..=last).map(entry).collect();
        *lines = end;
        Some(Self { step, numbering })
    }

    fn line(&self, heaps: impl Iterator<Item = u64>) -> usize {
        heaps.zip(&self.numbering).map(|(size, entries)| entries[size as usize]).sum()
    }
}

/// A table that is being filled.
struct Filler {
    table: DenseTable,
    contents: Contents,
    rays: Vec<Ray>,
    /// The sets of values on the lines: entry `[w][line]` has a bit for each from 64 w to 64 w + 63.
    sets: Vec<Vec<u64>>,
    /// The orders in which the heaps of a position may stand.
    orders: Vec<Vec<usize>>,
    lister: BlockLister,
}

impl Filler {
    /// It is `None` if the table would be too large, or is sure not to hold all the options.
    fn new(rule: &Rule, contents: Contents, heaps: usize, last: u64) -> Option<Self> {
        if rule.is_ordered && heaps != rule.heap_count {
            return None;
        }
        let table = DenseTable::empty(rule.is_ordered, contents, heaps, last)?;
        // A rule that makes heaps grow mostly shows it in the last position, so that is tried first.
        let mut grows = false;
        let _ = rule.for_each_move(&vec![last; heaps], |_, sizes| {
            grows |= sizes.iter().any(|&size| size > last);
        });
        if grows {
            return None;
        }
        let matches = |count| {
            // The first permutation leaves the heaps in their order.
            let most = if rule.is_ordered { 1 } else { MAX_MATCHES + 1 };
            let all = (0..heaps).permutations(count).take(most).collect_vec();
            (all.len() <= MAX_MATCHES).then_some(all)
        };
        let has_rays = rule.is_ordered || heaps <= MAX_HEAPS_FOR_RAYS;
        let (mut rays, mut lines, mut others) = (Vec::<Ray>::new(), 0, Vec::new());
        for choice in rule.choices() {
            let mut new_rays = || {
                let lengths = ray(choice).filter(|_| has_rays)?;
                for places in matches(choice.pattern.len())? {
                    let mut step = vec![0; heaps];
                    places.iter().zip(&lengths).for_each(|(&place, &length)| step[place] = length);
                    if rays.iter().all(|ray| ray.step != step) {
                        rays.push(Ray::new(step, last, &mut lines)?);
                    }
                }
                Some(())
            };
            if new_rays().is_none() {
                let listed = |places| Results::new(choice, places);
                others.extend(matches(choice.pattern.len())?.into_iter().map(listed));
            }
            if others.len() + rays.len() > MAX_MATCHES {
                return None;
            }
        }
        let orders = if rays.is_empty() { Vec::new() } else { matches(heaps)? };
        let (sets, lister) = (vec![zeros(lines)?], BlockLister::new(others));
        Some(Self { table, contents, rays, sets, orders, lister })
    }

    /// The whole table, unless a move does not lead back within it, or the rule is at fault.
    fn fill(mut self, budget: &mut Budget) -> Result<Option<DenseTable>, Halt> {
        let (mut position, mut operations) = (vec![0; self.table.numbering.len()], 0);
        while let Some(spent) = self.fill_block(&mut position) {
            operations += spent;
            if operations > 100_000 {
                budget.spend_work(take(&mut operations), Progress::Values(position[0]))?;
            }
            if !self.table.step(&mut position) {
                return Ok(Some(self.table));
            }
        }
        Ok(None)
    }

    /// Fills the entries of `position` and of some after it that differ only in the last heap. It
    /// leaves `position` at the last of those, and says about how many operations they took.
    fn fill_block(&mut self, position: &mut [u64]) -> Option<u64> {
        let last_heap = position.len() - 1;
        let (first, start) = (position[last_heap], self.table.number(position)?);
        let most = self.table.largest(position, last_heap) - first + 1;
        let length = self.lister.list(position, most as usize)?;
        let bases: Vec<usize> =
            self.rays.iter().map(|ray| ray.line(position[..last_heap].iter().copied())).collect();
        // The set of the values of one position's listed options.
        let mut options: Vec<u64> = Vec::new();
        for index in 0..length {
            let (size, number) = (first as usize + index, start + index);
            position[last_heap] = size as u64;
            let line = |(ray, base): (&Ray, &usize)| base + ray.numbering[last_heap][size];
            let lines = self.rays.iter().zip(&bases).map(line);
            let value = if let Contents::Outcomes(play) = self.contents {
                if lines.clone().any(|line| self.sets[0][line] != 0) {
                    continue;
                }
                let mut has_move = false;
                let reaches_loss = self.any_listed(position, number, index, |reached| {
                    has_move = true;
                    self.table.is_lost(reached)
                })?;
                let can_step =
                    |ray: &Ray| ray.step.iter().zip(&*position).all(|(step, size)| step <= size);
                let is_stuck = || !has_move && !self.rays.iter().any(can_step);
                if reaches_loss || play == Play::Misere && is_stuck() {
                    continue;
                }
                0
            } else {
                options.clear();
                options.resize(self.sets.len(), 0);
                self.any_listed(position, number, index, |reached| {
                    let value = self.table.values[reached] as usize;
                    options[value / 64] |= 1 << (value % 64);
                    false
                })?;
                let words = options.iter().zip(&self.sets).map(|(&listed, sets)| {
                    lines.clone().fold(listed, |word, line| word | sets[line])
                });
                let (at, word) = words.chain([0]).find_position(|&word| word != u64::MAX)?;
                64 * at + word.trailing_ones() as usize
            };
            self.record(position, number, value)?;
        }
        Some(self.lister.operations + (length * (1 + self.rays.len() * self.sets.len())) as u64)
    }

    /// Whether `test` holds for the number of some listed option of `position`, which has `number`
    /// in the table and `index` in the block. It is `None` if an option does not lead back.
    fn any_listed(
        &self,
        position: &[u64],
        number: usize,
        index: usize,
        test: impl FnMut(usize) -> bool,
    ) -> Option<bool> {
        // An array gets code of its own, with no loops over the heaps.
        match *position {
            [a, b] => self.any_listed_of([a, b], number, index, test),
            [a, b, c] => self.any_listed_of([a, b, c], number, index, test),
            _ => self.any_listed_of(Sizes::from_slice(position), number, index, test),
        }
    }

    fn any_listed_of(
        &self,
        position: impl AsMut<[u64]> + Clone,
        number: usize,
        index: usize,
        mut test: impl FnMut(usize) -> bool,
    ) -> Option<bool> {
        for results in &self.lister.choices {
            for row in results.rows(index).filter(|&row| results.sizes[0][row] >= 0) {
                let mut option = position.clone();
                for (&place, column) in results.places.iter().zip(&results.sizes) {
                    option.as_mut()[place] = column[row].unsigned_abs().into();
                }
                let reached = self.table.number(option.as_mut()).filter(|&it| it <= number)?;
                if reached < number && test(reached) {
                    return Some(true);
                }
            }
        }
        Some(false)
    }

    /// Enters a value in the table, and on every line through the position in any of its orders.
    fn record(&mut self, position: &[u64], number: usize, value: usize) -> Option<()> {
        if value == 0 {
            let mut mirrored: Sizes = position.iter().map(|size| self.table.last - size).collect();
            let mirrored = self.table.number(&mut mirrored)?;
            self.table.losses[number / 64] |= 1 << (number % 64);
            self.table.mirrored_losses[mirrored / 64] |= 1 << (mirrored % 64);
        }
        if let Some(entry) = self.table.values.get_mut(number) {
            *entry = value as u32;
        }
        if value / 64 == self.sets.len() {
            let lines = self.sets[0].len();
            self.sets.push(zeros(lines).filter(|_| lines * self.sets.len() <= MAX_BITS / 64)?);
        }
        for order in &self.orders {
            for ray in &self.rays {
                let line = ray.line(order.iter().map(|&place| position[place]));
                self.sets[value / 64][line] |= 1 << (value % 64);
            }
        }
        Some(())
    }
}
