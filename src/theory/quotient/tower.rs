//! The *tower*: a list of levels, one for each heap, whose top is the misère quotient of those
//! heaps.
//!
//! A [`Subproblem`] of one level leads to subproblems of the level below. They wait on a stack, so
//! the work can stop after any step, and the height of the tower costs no call stack.

use std::sync::Arc;
use std::task::Poll;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Quotient;
use super::monoid::{Bits, Cayley, Class, ClassSet, Relation, empty_set, set_width};
use super::partition::{Partition, RowClasses};
use crate::collections::Stack;
use crate::game::{Cut, Game, Period};
use crate::search::Halt;

/// The most copies of one heap that are tried while waiting for the outcomes to repeat. If they
/// have not repeated by then, the quotient is probably infinite.
const MAX_COPIES: usize = 64;

/// The levels for the heaps of a game, from the smallest up. Heaps with the same options are the same
/// game, and share a level. In particular a heap with no move is level 0, the empty position.
#[derive(Debug)]
pub(super) struct Tower {
    levels: Vec<Level>,
    level_of_heap: Vec<u32>,
    level_of_options: FxHashMap<OptionLevels, u32>,
    /// For the first heaps, the smallest heap that each is assumed to be the same game as.
    assumed_equal: Vec<u32>,
    /// An open subproblem for each of the highest levels. The top of the stack is the lowest.
    subproblems: Stack<Subproblem>,
    /// The finer partition that the lowest open subproblem waits for, and how many entries of its
    /// level's cache have been updated for it.
    refinement: Option<(Partition, usize)>,
    max_order: usize,
}

impl Tower {
    pub fn new(max_order: usize) -> Self {
        Self {
            levels: vec![Level::bottom()],
            level_of_heap: vec![0],
            level_of_options: [([].into(), 0)].into_iter().collect(),
            assumed_equal: Vec::new(),
            subproblems: Stack::new(),
            refinement: None,
            max_order,
        }
    }

    /// Takes heaps with the same element in `known` for the same game, which need not be true.
    pub fn assuming(known: &Quotient, max_order: usize) -> Self {
        let mut first = vec![None; known.order()];
        let assumed_equal = (0..)
            .zip(&known.heaps)
            .map(|(heap, element)| *first[element.index()].get_or_insert(heap));
        Self { assumed_equal: assumed_equal.collect(), ..Self::new(max_order) }
    }

    /// How many heaps, from 0, have a level.
    pub fn heaps(&self) -> usize {
        self.level_of_heap.len()
    }

    pub fn height(&self) -> usize {
        self.levels.len()
    }

    fn top(&self) -> &Level {
        &self.levels[self.levels.len() - 1]
    }

    /// The monoid of the highest level. When no subproblem is open, it is the reduced quotient.
    pub fn monoid(&self) -> &Cayley {
        &self.top().monoid
    }

    /// The class of each heap in that monoid.
    pub fn classes(&self) -> impl DoubleEndedIterator<Item = Class> {
        self.level_of_heap.iter().map(|&level| self.top().heaps[level as usize])
    }

    /// Reads the quotient off the top of the finished tower. Its table is still to be filled.
    pub fn quotient(&self, work: &mut u64) -> Result<Box<Quotient>, Halt> {
        Quotient::without_table(self.monoid(), &self.top().cache.entries[0].p, self.classes(), work)
    }

    /// Works a little towards the quotient of the heaps up to `last`.
    pub fn step(&mut self, game: &Game, last: usize, work: &mut u64) -> Result<Poll<()>, Halt> {
        let heap = self.heaps();
        if !self.subproblems.empty() {
            self.work_on_subproblem(work)?;
        } else if heap <= last {
            let equal = self.assumed_equal.get(heap).map(|&equal| equal as usize);
            let shared = equal.and_then(|equal| self.level_of_heap.get(equal)).copied();
            let level = shared.unwrap_or_else(|| self.level_for(game, heap as u64, work));
            self.level_of_heap.push(level);
            *work += 20;
        } else {
            return Ok(Poll::Ready(()));
        }
        Ok(Poll::Pending)
    }

    /// The number of the level with the options of `heap`. If there is none, it adds one, and asks
    /// for its true outcomes.
    fn level_for(&mut self, game: &Game, heap: u64, work: &mut u64) -> u32 {
        let levels = |cut: Cut| {
            let mut levels = cut.parts(heap).map(|part| self.level_of_heap[part as usize]);
            levels.sort_unstable();
            levels
        };
        let mut options: Vec<_> = game.cuts(heap).map(levels).collect();
        *work += 50 + 20 * options.len() as u64;
        options.sort_unstable();
        options.dedup();
        let (height, order_below) = (self.height(), self.top().order());
        *self.level_of_options.entry(options.into()).or_insert_with_key(|options| {
            let level = Level::trivial(options.clone(), height, order_below);
            // Nothing is declared N, and with no copy of the new heap the outcomes are as they were.
            let mut subproblem = Subproblem::new(empty_set(1));
            subproblem.push_row(0, &level);
            self.subproblems.push(subproblem);
            self.levels.push(level);
            height as u32
        })
    }

    /// Does a little work on the lowest open subproblem.
    fn work_on_subproblem(&mut self, work: &mut u64) -> Result<(), Halt> {
        let height = self.levels.len() - self.subproblems.len();
        let (Some(subproblem), [below, level, higher @ ..]) =
            (self.subproblems.top_mut(), &mut self.levels[height - 1..])
        else {
            return Ok(());
        };
        if let Some((partition, followed)) = &mut self.refinement {
            if partition.step(&below.monoid, work)?.is_pending() {
                return Ok(());
            }
            let (origins, old_order) = (&partition.origins, level.order());
            if *followed < level.cache.entries.len() {
                level.cache.entries[*followed].follow(origins, old_order);
                *followed += 1;
                *work += 100 + 3 * (origins.len() - old_order) as u64;
            } else {
                level.refine(partition, below, work);
                higher.iter_mut().take(1).for_each(|above| above.follow(origins));
                self.refinement = None;
            }
        } else if let Some(cycle) = subproblem.cycle {
            if let Some(p) = subproblem.p(level, below) {
                let required = subproblem.required(level, below, work);
                let entry = level.cache.insert(p, required);
                self.subproblems.pop();
                if let Some(parent) = self.subproblems.top_mut() {
                    parent.push_row(entry, &higher[0]);
                }
            } else {
                let mut partition =
                    Partition::new(&level.rows, level.powers, cycle, self.max_order);
                partition.split_by(subproblem.p_rows(below))?;
                self.refinement = Some((partition, 0));
                *work += (4 * subproblem.copies() * below.order()) as u64;
            }
        } else if subproblem.copies() > MAX_COPIES {
            return Err(Halt::Copies(MAX_COPIES));
        } else {
            let declared = subproblem.next_row(level, below, work);
            match below.cache.find(&declared, work) {
                Some(entry) => subproblem.push_row(entry, level),
                None => self.subproblems.push(Subproblem::new(declared)),
            }
        }
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        let heaps = self.level_of_heap.capacity() + self.assumed_equal.len();
        let levels: usize = self.levels.iter().map(Level::bytes).sum();
        levels + 4 * heaps + 32 * self.level_of_options.capacity()
    }
}

/// The one kind of problem that a level solves: which of its positions are P, if those in a set `W`
/// are *declared* N? `W` is the set of positions beside which some larger heap has a winning move.
///
/// It is solved row by row. Row `j` is a problem of the same kind for the level below, where `W`
/// also has the positions from which a move in one of the `j` copies of this level's heap reaches
/// a P-position of row `j − 1`.
#[derive(Debug)]
struct Subproblem {
    declared: ClassSet,
    /// For each row so far, the entry in the cache of the level below that solves it.
    rows: SmallVec<[usize; 8]>,
    /// How the rows repeat, once the last row has the same classes and the same entry as an earlier
    /// one.
    cycle: Option<Period>,
}

impl Subproblem {
    fn new(declared: ClassSet) -> Self {
        Self { declared, rows: SmallVec::new(), cycle: None }
    }

    fn copies(&self) -> usize {
        self.rows.len()
    }

    /// The set that is declared N in the next row.
    fn next_row(&self, level: &Level, below: &mut Level, work: &mut u64) -> ClassSet {
        let mut declared = match self.rows.last() {
            Some(&entry) => ClassSet::from_slice(below.reaches_p(entry, &level.options, work)),
            None => empty_set(below.order()),
        };
        declared.add_preimage(&level.row(self.copies()).class, &self.declared);
        *work += 50 + below.order() as u64;
        declared
    }

    /// Records the entry that solves the next row.
    fn push_row(&mut self, entry: usize, level: &Level) {
        let row = self.copies() as u64;
        let Period { preperiod, period, .. } = level.powers;
        let same_classes =
            std::iter::successors(row.checked_sub(period), |row| row.checked_sub(period));
        let mut earlier = same_classes.take_while(|&row| row >= preperiod);
        let first = earlier.find(|&row| self.rows[row as usize] == entry);
        self.cycle = first.map(|first| Period::new(first, row - first));
        self.rows.push(entry);
    }

    /// The P-positions of each row before the one that repeats.
    fn p_rows<'a>(&'a self, below: &'a Level) -> impl Iterator<Item = &'a [u64]> {
        self.rows[..self.copies() - 1].iter().map(|&entry| &below.cache.entries[entry].p[..])
    }

    /// The P-positions as a set of the level's classes, unless some class has both outcomes.
    fn p(&self, level: &Level, below: &Level) -> Option<ClassSet> {
        let mut p = empty_set(level.order());
        self.p_rows(below).enumerate().for_each(|(j, row)| level.row(j).lift(row, &mut p));
        let fills_its_classes = |(j, row): (usize, &[u64])| {
            let class_sizes = &level.row(j).class_sizes;
            p.members().map(|class| usize::from(class_sizes[usize::from(class)])).sum::<usize>()
                == row.count()
        };
        self.p_rows(below).enumerate().all(fills_its_classes).then_some(p)
    }

    /// The classes with a position that is N only because it was declared so. The row that
    /// repeats counts too, since it may follow another row than it did the first time.
    fn required(&self, level: &Level, below: &mut Level, work: &mut u64) -> ClassSet {
        let mut required = empty_set(level.order());
        for (j, &entry) in self.rows.iter().enumerate() {
            let mut row = ClassSet::from_slice(&below.cache.entries[entry].required);
            if j > 0 {
                row.subtract(below.reaches_p(self.rows[j - 1], &level.options, work));
            }
            level.row(j).lift(&row, &mut required);
            *work += 100 + below.order() as u64 / 2;
        }
        required
    }
}

/// The options of a heap, each as the levels of its parts. Level 0 stands for no heap.
type OptionLevels = Arc<[[u32; 3]]>;

/// One *level* of the tower: the positions made of one heap and the heaps of the levels below.
///
/// Such a position is `j` copies of the level's heap and a class `r` of the level below. The level
/// sorts these positions into classes, which form a monoid. It uses as few classes as it can while
/// every set of P-positions that it has met is a union of classes.
#[derive(Debug)]
struct Level {
    options: OptionLevels,
    monoid: Cayley,
    /// The class of the heap of each level up to this one.
    heaps: Vec<Class>,
    /// How the powers of the level's heap repeat, with a row for each different power.
    powers: Period,
    rows: Vec<RowClasses>,
    /// Its first entry has the true outcomes of misère play.
    cache: OutcomeCache,
    /// For each class, the `r` that some option of the next level's heap takes there.
    sources: Option<Relation>,
}

impl Level {
    /// Level 0, which has only the empty position. Its first entry makes that position N, as misère
    /// play does. Its second makes it P, for when larger heaps have moves but no winning one.
    fn bottom() -> Self {
        let mut level = Self::trivial([].into(), 0, 0);
        for (p, required) in [(0, 1), (1, 0)] {
            level.cache.insert(ClassSet::from_slice(&[p]), ClassSet::from_slice(&[required]));
        }
        level
    }

    /// A level of one class, whose number is `height`.
    fn trivial(options: OptionLevels, height: usize, order_below: usize) -> Self {
        Self {
            options,
            monoid: Cayley::new(1),
            heaps: vec![0; height + 1],
            powers: Period::new(0, 1),
            rows: vec![RowClasses::new(vec![0; order_below], 1)],
            cache: OutcomeCache::default(),
            sources: None,
        }
    }

    fn order(&self) -> usize {
        self.monoid.order()
    }

    fn row(&self, copies: usize) -> &RowClasses {
        &self.rows[self.powers.fold(copies as u64) as usize]
    }

    /// The classes that some option of the next level's heap, which has these `options`, takes into
    /// the P-positions of `entry`.
    fn reaches_p(&mut self, entry: usize, options: &OptionLevels, work: &mut u64) -> &ClassSet {
        if self.cache.entries[entry].reaches_p.is_none() && self.sources.is_none() {
            self.sources = Some(self.sources_by(options, work));
        }
        let CacheEntry { p, reaches_p, .. } = &mut self.cache.entries[entry];
        reaches_p.get_or_insert_with(|| {
            let mut reaches_p = empty_set(self.monoid.order());
            self.sources.iter().for_each(|sources| sources.add_image(p.members(), &mut reaches_p));
            *work += (p.count() * p.len()) as u64;
            reaches_p
        })
    }

    fn sources_by(&self, options: &OptionLevels, work: &mut u64) -> Relation {
        let mut distinct = empty_set(self.order());
        for parts in options.iter() {
            let [first, second, third] = parts.map(|level| self.heaps[level as usize]);
            distinct.add(self.monoid.times(self.monoid.times(second, first), third));
        }
        let mut sources = Relation::empty(self.order());
        distinct.members().for_each(|option| sources.add(option, 0));
        let count = distinct.count();
        // `r` times each option follows from the same products for the parent of `r`.
        let mut products: Vec<Class> = distinct.members().collect();
        products.resize(count * self.order(), 0);
        for &r in &self.monoid.listing {
            let Some(edge) = self.monoid.edge(r) else { continue };
            let action = &self.monoid.actions[usize::from(edge.generator)][..];
            let places = [edge.parent, r].map(|x| usize::from(x) * count).map(|at| at..at + count);
            let [from, to] = products.get_disjoint_mut(places).expect("no class is its own parent");
            for (&earlier, product) in from.iter().zip(to) {
                *product = action[usize::from(earlier)];
                sources.add(*product, r);
            }
        }
        *work +=
            (10 * options.len() + 2 * products.len() + Relation::bytes(self.order()) / 16) as u64;
        sources
    }

    /// Takes on a finer partition, in which the old classes have kept their numbers. The cache has
    /// been updated already.
    fn refine(&mut self, partition: &Partition, below: &Self, work: &mut u64) {
        let order = partition.order();
        self.monoid = partition.monoid(&below.monoid);
        self.powers = partition.powers();
        let rows = 0..self.powers.preperiod + self.powers.period;
        self.rows =
            rows.map(|copies| RowClasses::new(partition.row(copies).to_vec(), order)).collect();
        let heaps = below.heaps.iter().map(|&r| self.rows[0].class[usize::from(r)]);
        self.heaps = heaps.chain([partition.row(1)[0]]).collect();
        self.sources = None;
        *work += 2 * self.monoid.bytes() as u64;
    }

    /// Updates the rows after the level below is refined. Its new class `c` is a part of its old
    /// class `origins[c]`.
    fn follow(&mut self, origins: &[Class]) {
        for RowClasses { class, class_sizes } in &mut self.rows {
            for &origin in &origins[class.len()..] {
                let here = class[usize::from(origin)];
                class.push(here);
                class_sizes[usize::from(here)] += 1;
            }
        }
    }

    fn bytes(&self) -> usize {
        let order = self.order();
        size_of::<Self>()
            + size_of_val(&*self.options)
            + self.monoid.bytes()
            + 2 * self.heaps.len()
            + self.rows.len() * (2 * order + 2 * self.rows[0].class.capacity() + 80)
            + self.cache.bytes()
            + self.sources.as_ref().map_or(0, |_| Relation::bytes(order))
    }
}

/// The P-positions of a level when some set `W` of positions is declared N. They are the same for
/// every `W` that has no member of `p` and every member of `required`.
#[derive(Debug)]
struct CacheEntry {
    p: ClassSet,
    /// Includes every position that is outside `p` and has no move into it, and so is N only if it
    /// is declared so.
    required: ClassSet,
    /// The classes `r` such that `r` plus some option of the next level's heap is in `p`. It is
    /// computed when first needed.
    reaches_p: Option<ClassSet>,
}

impl CacheEntry {
    /// Updates the sets after the level is refined from `old_order` classes. New class `c` is a
    /// part of old class `origins[c]`.
    fn follow(&mut self, origins: &[Class], old_order: usize) {
        let unchanged = old_order / 64;
        for set in [&mut self.p, &mut self.required].into_iter().chain(&mut self.reaches_p) {
            let old = ClassSet::from_slice(set);
            set.resize(set_width(origins.len()), 0);
            set[unchanged..].add_preimage(&origins[64 * unchanged..], &old);
        }
    }
}

/// Two classes that rule an entry out for most subproblems: the first member of its `p`, and the
/// member of its `required` that ruled it out last time. They fit in the processor's cache, as the
/// whole sets do not.
#[derive(Clone, Copy, Debug)]
struct QuickTest {
    p: Option<Class>,
    required: Option<Class>,
}

/// The subproblems that a level has solved. One answer holds for many sets `W`, so few are worked
/// out anew. No two entries have the same `p`.
#[derive(Debug, Default)]
struct OutcomeCache {
    entries: Vec<CacheEntry>,
    quick_tests: Vec<QuickTest>,
}

impl OutcomeCache {
    /// The number of an entry that is right when the set `declared` is declared N.
    fn find(&mut self, declared: &[u64], work: &mut u64) -> Option<usize> {
        *work += 20 + 2 * self.entries.len() as u64;
        self.quick_tests.iter_mut().zip(&self.entries).position(|(quick_test, entry)| {
            let lacks_required = quick_test.required.is_some_and(|class| !declared.has(class));
            if lacks_required | quick_test.p.is_some_and(|class| declared.has(class)) {
                return false;
            }
            *work += 20;
            let lacking = entry.required.last_outside(declared);
            quick_test.required = lacking.or(quick_test.required);
            lacking.is_none() && !entry.p.meets(declared)
        })
    }

    /// Keeps a solution, and gives the number of its entry.
    fn insert(&mut self, p: ClassSet, required: ClassSet) -> usize {
        let quick_test = QuickTest { p: p.members().next(), required: None };
        let mut known = self.quick_tests.iter().zip(&self.entries);
        let Some(number) = known.position(|(its, entry)| its.p == quick_test.p && entry.p == p)
        else {
            self.entries.push(CacheEntry { p, required, reaches_p: None });
            self.quick_tests.push(quick_test);
            return self.entries.len() - 1;
        };
        self.entries[number].required.intersect(&required);
        self.quick_tests[number] = quick_test;
        number
    }

    fn bytes(&self) -> usize {
        let inline = self.entries.capacity() * (size_of::<CacheEntry>() + size_of::<QuickTest>());
        let oldest = self.entries.first().filter(|entry| entry.p.spilled());
        inline + oldest.map_or(0, |entry| self.entries.len() * 3 * (8 * entry.p.capacity() + 16))
    }
}
