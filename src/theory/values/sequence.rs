//! The values computed so far, and the choice of the method that computes the next.

use super::blocks::{self, Blocks};
use super::plain::Plain;
use super::sieve::{self, Sieve};
use super::space::Census;
use super::takes::Takes;
use super::vectors::{InstructionSet, Vectors};

/// The values of heaps 0 and up, in two bytes each while they fit.
#[derive(Clone, Debug)]
pub(super) enum Table {
    Narrow(Vec<u16>),
    Wide(Vec<u32>),
}

impl Table {
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Narrow(values) => values.len(),
            Self::Wide(values) => values.len(),
        }
    }

    #[inline]
    pub fn get(&self, heap: usize) -> Option<u64> {
        match self {
            Self::Narrow(values) => values.get(heap).map(|&value| value.into()),
            Self::Wide(values) => values.get(heap).map(|&value| value.into()),
        }
    }
}

#[derive(Clone, Debug)]
enum Method {
    Plain(Plain),
    Sieve(Sieve),
    Blocks(Box<Blocks>),
}

/// Which methods may be chosen. Tests force each in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(test), expect(dead_code, reason = "only tests force a method"))]
pub(super) enum Choice {
    Fastest,
    Sieve,
    Blocks,
}

/// A game's values, which grow on demand. It knows nothing of periods.
#[derive(Clone, Debug)]
pub(super) struct Sequence {
    pub takes: Takes,
    pub table: Table,
    pub work: u64,
    pub threads: usize,
    pub instructions: InstructionSet,
    pub choice: Choice,
    /// The least power of two above every value. No split reaches it, and no mex passes it.
    bound: usize,
    method: Method,
    /// The heap at which the method is chosen anew.
    review: usize,
    census: Census,
    forecast: Forecast,
}

impl Sequence {
    /// Goes on from `values`, which begin with heap 0.
    pub fn new(takes: Takes, values: Vec<u16>) -> Self {
        let most = values.iter().max().map_or(0, |&most| most.into());
        Self {
            takes,
            table: Table::Narrow(values),
            work: 0,
            threads: 1,
            instructions: InstructionSet::best(),
            choice: Choice::Fastest,
            bound: usize::next_power_of_two(most + 1),
            method: Method::Plain(Plain::default()),
            review: 0,
            census: Census::default(),
            forecast: Forecast::default(),
        }
    }

    /// Does about `quota` of work, or less, towards having `end` values.
    pub fn advance(&mut self, end: usize, quota: u64) {
        match self.instructions {
            InstructionSet::Portable(vectors) => self.advance_by(vectors, end, quota),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(vectors) => self.advance_by(vectors, end, quota),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512(vectors) => self.advance_by(vectors, end, quota),
        }
    }

    fn advance_by<V: Vectors>(&mut self, vectors: V, end: usize, quota: u64) {
        let before = self.table.len();
        if before >= self.review {
            self.choose::<V>();
        }
        let (takes, bound, end) = (&self.takes, self.bound, end.min(self.review));
        let sieve_cost = Sieve::cost::<V>(takes, before, bound);
        self.work += match (&mut self.method, &mut self.table) {
            (Method::Plain(plain), Table::Narrow(values)) => {
                extend(values, end, bound, quota, |values, work| {
                    plain.next(takes, values, bound, work) as u16
                })
            }
            (Method::Plain(plain), Table::Wide(values)) => {
                extend(values, end, bound, quota, |values, work| {
                    plain.next(takes, values, bound, work) as u32
                })
            }
            (Method::Sieve(sieve), Table::Narrow(values)) => {
                sieve.work_ahead(vectors, takes, values, end, quota, self.threads);
                extend(values, end, bound, quota, |values, work| {
                    *work += sieve_cost;
                    vectors.run(
                        #[inline(always)]
                        || sieve.next(vectors, takes, values) as u16,
                    )
                })
            }
            (Method::Blocks(blocks), Table::Narrow(values)) => {
                blocks.advance(vectors, takes, values, end, quota, self.threads)
            }
            (_, Table::Wide(_)) => unreachable!("wide values are computed plainly"),
        };
        if self.table.get(self.table.len() - 1) == Some(bound as u64) {
            (self.bound, self.review) = (2 * bound, 0);
            self.method = Method::Plain(Plain::default());
        } else if let (Method::Blocks(_) | Method::Sieve(_), Table::Narrow(values)) =
            (&self.method, &self.table)
        {
            self.census.extend(values, bound);
        }
    }

    fn choose<V: Vectors>(&mut self) {
        let (heap, bound) = (self.table.len(), self.bound);
        self.review = usize::MAX;
        let Table::Narrow(values) = &self.table else { return };
        if bound > sieve::BOUND {
            self.table = Table::Wide(values.iter().map(|&value| value.into()).collect());
            return;
        }
        if self.takes.splitting.is_empty() {
            return;
        }
        // The faster methods take every digit to apply, and need some splits to repay them.
        self.review = self.takes.largest() + 128;
        if heap < self.review {
            return;
        }
        self.review = heap + heap / 4;
        self.census.extend(values, bound);
        let (space, rare) = self.census.sparsest(&self.takes);
        let usual = self.census.usual_values();
        let estimate = Blocks::cost(rare, usual, bound);
        let cost = self.forecast.correct(estimate, heap, self.work);
        let wanted = match self.choice {
            Choice::Fastest => cost < Sieve::cost::<V>(&self.takes, heap, bound),
            forced => forced == Choice::Blocks,
        };
        if wanted && heap >= blocks::FIRST_HEAP && bound <= blocks::BOUND {
            self.forecast.trial = Some((estimate, heap, self.work));
            if !matches!(&self.method, Method::Blocks(blocks) if blocks.suits(space, usual)) {
                self.method = Method::Blocks(Box::new(Blocks::new(values, bound, space, usual)));
            }
        } else if !matches!(self.method, Method::Sieve(_)) {
            self.method = Method::Sieve(Sieve::new::<V>(&self.takes, bound));
        }
    }
}

/// Corrects the estimated cost of blocks by what they really took, since no estimate knows how
/// hard a game's rare values are to find.
#[derive(Clone, Debug, Default)]
struct Forecast {
    /// The estimate, the heap and the work at the last review, if it chose blocks.
    trial: Option<(u64, usize, u64)>,
    /// The real cost over the estimate, in sixteenths. It fades, so that blocks are tried again.
    overrun: u64,
}

impl Forecast {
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

/// Appends values until there are `end`, `quota` is spent or one reaches `bound`. Returns the work.
#[inline]
fn extend<T: Copy + Into<u32>>(
    values: &mut Vec<T>,
    end: usize,
    bound: usize,
    quota: u64,
    mut next: impl FnMut(&[T], &mut u64) -> T,
) -> u64 {
    let mut work = 0;
    while values.len() < end && work < quota {
        let value = next(values, &mut work);
        values.push(value);
        if value.into() as usize == bound {
            break;
        }
    }
    work
}
