//! The nim-values of a game with a finite octal code: choosing the fastest method and instruction
//! set for the next heaps, and searching for a period.

use std::ops::ControlFlow;

use super::array::{ValueArray, extend};
use super::dense::{self, DenseMethod};
use super::plain::{PlainMethod, Takes};
use super::sparse::{self, SparseMethod};
use super::sparse_space::{SparseSpace, ValueCounts};
use super::threads::{Pool, Threads};
use super::vectors::{Portable, Vectors};
#[cfg(target_arch = "x86_64")]
use super::x86;
use crate::game::Period;
use crate::search::Halt;
use crate::theory::period::PeriodSearch;

/// A game's values, with a search for their period each time that they have grown by an eighth.
#[derive(Debug)]
pub(super) struct OctalValues {
    pub sequence: Sequence,
    pub period: Option<Period>,
    /// No window search begins before this many values are known, since one got stuck there.
    pub window_from: u64,
    /// Up to this many values, they grow by half between two searches.
    pub few_searches_to: usize,
    search: Option<PeriodSearch>,
    /// How many values the last search for a period had, and how many the next regular one needs.
    searched: usize,
    next_search: usize,
}

impl OctalValues {
    /// Goes on from the values of `sequence`, and searches at the same heaps as a fresh start
    /// would.
    pub fn new(sequence: Sequence) -> Self {
        let mut next_search = 32;
        while next_search < sequence.array.len() {
            next_search += next_search / 8;
        }
        let mut values = Self {
            sequence,
            period: None,
            window_from: 0,
            few_searches_to: 0,
            search: None,
            searched: 0,
            next_search,
        };
        // A search that is due is done at once, so that even the shortest run gets past it.
        if next_search == values.sequence.array.len() {
            values.find_period(u32::MAX.into());
        }
        values
    }

    #[inline]
    pub fn get(&self, heap: u64) -> Option<u64> {
        let computed = |heap| self.sequence.array.get(usize::try_from(heap).ok()?);
        computed(heap).or_else(|| computed(self.period?.fold(heap)))
    }

    /// The theorem of Guy and Smith does not cover a game whose parts must be unequal.
    pub fn may_prove_period(&self) -> bool {
        !self.sequence.takes.unequal
    }

    /// Searches all the values so far, in slices of `quota`.
    pub fn find_period(&mut self, quota: u64) {
        let end = self.sequence.array.len();
        self.next_search = self.next_search.min(end);
        while self.advance(end, quota) == Ok(true) {}
    }

    /// Does about `quota` of the work towards `end` values, and says whether any was left to do.
    pub fn advance(&mut self, end: usize, quota: u64) -> Result<bool, Halt> {
        let (may_search, sequence) = (self.may_prove_period(), &mut self.sequence);
        let (len, takes) = (sequence.array.len(), &sequence.takes);
        if self.period.is_some() || len > end {
            return Ok(false);
        }
        if let Some(search) = &mut self.search {
            let steps = len.min(quota as usize);
            let outcome = match &sequence.array {
                ValueArray::Narrow(values) => search.resume(values, steps),
                ValueArray::Wide(values) => search.resume(values, steps),
            };
            sequence.work += steps as u64;
            if let ControlFlow::Break(period) = outcome {
                (self.period, self.search) = (period, None);
            }
        } else if may_search && len >= self.next_search.min(end) && len > self.searched {
            self.search =
                Some(PeriodSearch::new(len, takes.largest(), !takes.splitting.is_empty()));
            self.searched = len;
            if len >= self.next_search {
                self.next_search = len + len / if len < self.few_searches_to { 2 } else { 8 };
            }
        } else if len < end {
            sequence.advance(if may_search { end.min(self.next_search) } else { end }, quota)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}

/// Evaluates `$body` with `$vectors` bound to the [`Vectors`] of an [`InstructionSet`].
macro_rules! with_vectors {
    ($set:expr, $vectors:ident => $body:expr) => {
        match $set {
            InstructionSet::Portable($vectors) => $body,
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2($vectors) => $body,
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512($vectors) => $body,
        }
    };
}

/// The instruction sets that there is code for.
#[derive(Clone, Copy, Debug)]
pub(super) enum InstructionSet {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
}

impl InstructionSet {
    /// Those that this processor has, from the slowest.
    pub fn available() -> impl Iterator<Item = Self> {
        let sets = [
            Some(Self::Portable(Portable)),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Self::Avx512),
        ];
        sets.into_iter().flatten()
    }

    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::Portable(Portable))
    }
}

#[derive(Debug)]
enum Method {
    Plain(PlainMethod),
    Dense(DenseMethod),
    Sparse(Box<SparseMethod>),
}

/// Which methods may be chosen. Tests force each in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MethodChoice {
    Fastest,
    /// With lookups for as many splits as can be, whether or not they pay.
    Dense,
    Sparse,
}

/// A game's values, which grow on demand. It knows nothing of periods.
#[derive(Debug)]
pub(super) struct Sequence {
    pub takes: Takes,
    pub array: ValueArray,
    pub work: u64,
    pub threads: Threads,
    pool: Pool,
    pub instructions: InstructionSet,
    pub choice: MethodChoice,
    /// The least power of two above every value. No split reaches it, and no mex passes it.
    pub bound: usize,
    /// Each heap so far has, for each value below its own, a *witness*, which is an option with
    /// that value, whose smaller part is at most this. While the sparse method is in use, no rare
    /// heap is larger either.
    pub witness_bound: usize,
    /// Whether the next heap needs values that are no longer kept. See [`Self::keep_to`].
    pub is_stuck: bool,
    method: Method,
    /// The heap at which the method is chosen anew.
    next_choice: usize,
    value_counts: ValueCounts,
    correction: CostCorrection,
}

impl Sequence {
    /// Goes on from `array`, which begins with heap 0.
    pub fn new(takes: Takes, array: ValueArray) -> Self {
        let max = array.largest().map_or(0, |(max, _)| max as usize);
        Self {
            takes,
            witness_bound: array.len() / 2,
            is_stuck: false,
            array,
            work: 0,
            threads: Threads::default(),
            pool: Pool::default(),
            instructions: InstructionSet::best(),
            choice: MethodChoice::Fastest,
            bound: usize::next_power_of_two(max + 1),
            method: Method::Plain(PlainMethod::default()),
            next_choice: 0,
            value_counts: ValueCounts::default(),
            correction: CostCorrection::default(),
        }
    }

    /// The same game, computed in the same ways, but going on from `values`.
    pub fn starting_from(&self, values: Vec<u16>) -> Self {
        let Self { work, threads, instructions, choice, .. } = *self;
        Self {
            work,
            threads,
            instructions,
            choice,
            ..Self::new(self.takes.clone(), ValueArray::Narrow(values))
        }
    }

    /// Does about `quota` of work, or less, towards having `end` values.
    pub fn advance(&mut self, end: usize, quota: u64) -> Result<(), Halt> {
        // The plain method has nothing to share, and small jobs should start no threads.
        if self.threads.allowed == 1 || matches!(self.method, Method::Plain(_)) {
            return self.step(end, quota, Threads::default());
        }
        let mut pool = std::mem::take(&mut self.pool);
        let advanced = pool.run(self.threads, |threads| {
            let due = self.work + threads.quota(quota);
            while self.array.len() < end && self.work < due && !self.is_stuck {
                self.step(end, quota, threads)?;
            }
            Ok(())
        });
        self.pool = pool;
        advanced
    }

    fn step(&mut self, end: usize, quota: u64, threads: Threads) -> Result<(), Halt> {
        with_vectors!(self.instructions, vectors => self.step_by(vectors, end, quota, threads))
    }

    fn step_by<V: Vectors>(
        &mut self,
        vectors: V,
        end: usize,
        quota: u64,
        threads: Threads,
    ) -> Result<(), Halt> {
        let before = self.array.len();
        if before >= self.next_choice {
            self.choose::<V>()?;
        }
        let end = end.min(self.next_choice).min(self.array.make_room()?);
        let (takes, bound) = (&self.takes, self.bound);
        self.work += match (&mut self.method, &mut self.array) {
            (Method::Plain(_), ValueArray::Narrow(values))
                if takes.splitting.is_empty() && bound <= 64 =>
            {
                extend(values, end, bound, quota, |values, work| {
                    Some(PlainMethod::next_without_splits(takes, values, work))
                })
            }
            (Method::Plain(plain), ValueArray::Narrow(values)) => {
                extend(values, end, bound, quota, |values, work| {
                    plain.next(takes, values, bound, quota, work).map(|value| value as u16)
                })
            }
            (Method::Plain(plain), ValueArray::Wide(values)) => {
                extend(values, end, bound, quota, |values, work| {
                    plain.next(takes, values, bound, quota, work).map(|value| value as u32)
                })
            }
            (Method::Dense(dense), ValueArray::Narrow(values)) => {
                dense.advance(vectors, takes, values, end, quota, threads)?
            }
            (Method::Sparse(sparse), ValueArray::Narrow(values)) => {
                sparse.advance(vectors, takes, values, end, quota, threads)
            }
            (_, ValueArray::Wide(_)) => unreachable!("wide values are computed plainly"),
        };
        if self.array.len() > before {
            self.note_new_values();
        }
        Ok(())
    }

    fn note_new_values(&mut self) {
        let last = self.array.len() - 1;
        let reached_bound = self.array.get(last) == Some(self.bound as u64);
        match (&self.method, &mut self.array) {
            (Method::Sparse(sparse), ValueArray::Narrow(values)) => {
                let is_windowed = sparse.confirmer.max_small < usize::MAX;
                if is_windowed && (reached_bound || sparse.guesser.last_rare() == last) {
                    values.pop();
                    self.is_stuck = true;
                    return;
                }
                self.witness_bound = self
                    .witness_bound
                    .max(sparse.guesser.last_rare())
                    .max(sparse.confirmer.largest_small);
                // With so few rare heaps the choice is settled, and counting would slow it down.
                if is_windowed || 64 * sparse.guesser.rare.len() < self.value_counts.total {
                    self.value_counts.last = last;
                }
            }
            _ => self.witness_bound = self.witness_bound.max(last / 2),
        }
        if let (Method::Sparse(_) | Method::Dense(_), ValueArray::Narrow(values), false) =
            (&self.method, &self.array, reached_bound)
        {
            self.value_counts.extend(values, self.bound);
        }
        if reached_bound {
            (self.bound, self.next_choice) = (2 * self.bound, 0);
            self.method = Method::Plain(PlainMethod::default());
        }
    }

    /// The space in use and its last rare heap, if the method is the sparse one.
    pub fn sparse_space(&self) -> Option<(SparseSpace, usize)> {
        let Method::Sparse(sparse) = &self.method else { return None };
        Some((sparse.guesser.space, sparse.guesser.last_rare()))
    }

    /// From now on uses the sparse method with `space`, and tries no small part above `depth`. It
    /// gets stuck at a heap for which that does not confirm a common value.
    pub fn keep_to(&mut self, space: SparseSpace, depth: usize) {
        let mut sparse = SparseMethod::new(&self.takes, self.array.narrow(), self.bound, space);
        sparse.confirmer.max_small = depth;
        (self.method, self.next_choice) = (Method::Sparse(Box::new(sparse)), usize::MAX);
    }

    /// Removes the values between the `first` ones and about the `last` ones, and returns how many
    /// that was. After [`Self::keep_to`], the later values do not depend on them.
    pub fn cut(&mut self, first: usize, last: usize) -> usize {
        let (Method::Sparse(sparse), ValueArray::Narrow(values)) =
            (&mut self.method, &mut self.array)
        else {
            return 0;
        };
        let count = (values.len() - first - last) / 8 * 8;
        values.drain(first..first + count);
        sparse.guesser.cut(count);
        sparse.confirmer.cut(count);
        count
    }

    /// The next `count` guesses of the sparse method after `state`, and their work. The state is
    /// the values of an even number of consecutive common heaps, from an even one. They must be more
    /// than the last rare heap and the largest take.
    pub fn guess_after(&self, state: &[u16], count: usize) -> (Vec<u16>, u64) {
        let (space, _) = self.sparse_space().expect("only a sparse game has states");
        let mut values = [&self.array.narrow()[..state.len()], state].concat();
        let start = values.len();
        let work = with_vectors!(self.instructions, vectors => {
            sparse::guess_to(vectors, &self.takes, &mut values, self.bound, space, start + count)
        });
        (values.split_off(start), work)
    }

    /// Chooses the method that should be fastest for the next heaps.
    fn choose<V: Vectors>(&mut self) -> Result<(), Halt> {
        let (heap, bound) = (self.array.len(), self.bound);
        if bound > dense::BOUND {
            self.array.widen()?;
        }
        self.next_choice = usize::MAX;
        let ValueArray::Narrow(values) = &self.array else { return Ok(()) };
        if self.takes.splitting.is_empty() {
            return Ok(());
        }
        // The faster methods assume that the heap is larger than every take, and are worth
        // setting up only once it has a fair number of splits.
        self.next_choice = self.takes.largest() + dense::MIN_REMAINDER;
        if heap < self.next_choice {
            return Ok(());
        }
        self.next_choice = heap + heap / 4;
        self.value_counts.extend(values, bound);
        let sparsest = self.value_counts.sparsest(&self.takes);
        let rare = sparsest.map_or(heap, |(_, rare)| rare);
        let estimate =
            SparseMethod::cost::<V>(&self.takes, heap, rare, self.value_counts.usual_largest());
        let cost = self.correction.correct(estimate, heap, self.work);
        let wanted = match self.choice {
            MethodChoice::Fastest => {
                cost < DenseMethod::cost(&self.takes, heap, bound, V::HAS_FAST_LOOKUP)
            }
            forced => forced == MethodChoice::Sparse,
        };
        if let Some((space, _)) =
            sparsest.filter(|_| wanted && sparse::can_start(&self.takes, heap, bound))
        {
            self.correction.trial = Some((estimate, heap, self.work));
            if !matches!(&self.method, Method::Sparse(sparse) if sparse.guesser.space == space) {
                self.method =
                    Method::Sparse(Box::new(SparseMethod::new(&self.takes, values, bound, space)));
            }
        } else if !matches!(self.method, Method::Dense(_)) {
            let has_lookup = V::HAS_FAST_LOOKUP || self.choice == MethodChoice::Dense;
            self.method = Method::Dense(DenseMethod::new(bound, has_lookup));
        }
        Ok(())
    }
}

/// Corrects the estimated cost of the sparse method by what it really took, since no estimate knows how
/// hard a game's rare values are to find.
#[derive(Clone, Debug, Default)]
struct CostCorrection {
    /// The estimate, the heap and the work at the last choice, if that was the sparse method.
    trial: Option<(u64, usize, u64)>,
    /// The real cost over the estimate, in sixteenths. It shrinks while another method is in use,
    /// so that the sparse method is tried again.
    overrun: u64,
}

impl CostCorrection {
    fn correct(&mut self, estimate: u64, heap: usize, work: u64) -> u64 {
        // A trial that was cut short shows only the cost of setting up.
        self.overrun = match self.trial.take().filter(|&(_, since, _)| heap > since + since / 8) {
            Some((promised, since, before)) => {
                16 * (work - before) / (promised * (heap - since) as u64)
            }
            None => self.overrun - self.overrun / 8,
        };
        estimate * self.overrun.max(16) / 16
    }
}
