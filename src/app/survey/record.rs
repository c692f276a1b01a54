//! What a survey finds for one game, which is one line of JSON. `docs/survey.md` has the format.
//!
//! Every figure follows from the game and the limits. None depends on the time, the threads or the
//! processor, so every machine makes the same record.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_with::{As, DisplayFromStr};

use crate::app::parallel::Fingerprint;
use crate::app::record::StoredRecord;
use crate::game::{Game, Play};
use crate::search::{Budget, Halt};
use crate::text::{InputError, with_commas};
use crate::theory::quotient::{Quotient, QuotientBuilder};
use crate::theory::values::NimValues;
use crate::theory::verify::last_heap_of_proof;

/// The largest limit on heaps. Up to it, the heaps alone never pass the limit on memory.
pub(crate) const MAX_HEAP: u64 = 100_000_000;

/// The record of one game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SurveyRecord {
    pub(crate) format: u64,
    #[serde(with = "As::<DisplayFromStr>")]
    pub(crate) game: Game,
    pub(crate) result: SurveyResult,
    #[serde(flatten)]
    pub(crate) figures: Figures,
    pub(crate) period: Option<u64>,
    pub(crate) preperiod: Option<u64>,
    /// The last heap that was reached, or that the proof of the period needs.
    pub(crate) heap: u64,
    pub(crate) max_heap: u64,
    /// A hash of the solution, which equivalent games share.
    pub(crate) solution: Option<String>,
    /// The periods of the elements of every proved quotient on the way, rising, and the first heap
    /// whose quotient has each. Normal play and the records of version 0.2 have neither.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) element_periods: Vec<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) element_period_heaps: Vec<u64>,
}

/// That a game was solved, or the limit that was met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum SurveyResult {
    /// A period is proved.
    Solved,
    /// Every heap up to `max_heap` is known, and they prove no period.
    MaxHeap,
    /// The quotient needs more than `max_order` elements.
    MaxOrder,
    /// The outcomes did not repeat within the most copies of one heap that are tried.
    MaxCopies,
    /// The quotient needs more than the default limit on memory.
    MaxMemory,
}

/// The figures that depend on the play, named as `bouton quotient` and `bouton period` name them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "play", rename_all = "lowercase")]
pub(crate) enum Figures {
    Misere { order: usize, p_size: usize, not_reached: Option<u64>, max_order: u16 },
    Normal { saltus: Option<u64>, last: u64, max: u64, max_at: u64 },
}

/// All that a game's record depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SurveyLimits {
    /// The most elements of a quotient, or `None` in normal play.
    pub max_order: Option<u16>,
    pub max_heap: u64,
}

impl SurveyLimits {
    pub fn play(self) -> Play {
        if self.max_order.is_some() { Play::Misere } else { Play::Normal }
    }
}

/// The flags that set these limits.
impl fmt::Display for SurveyLimits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--play {}", self.play())?;
        self.max_order.iter().try_for_each(|order| write!(f, " --max-order {order}"))?;
        write!(f, " --max-heap {}", self.max_heap)
    }
}

impl SurveyRecord {
    pub(crate) fn limits(&self) -> SurveyLimits {
        let max_order = match self.figures {
            Figures::Misere { max_order, .. } => Some(max_order),
            Figures::Normal { .. } => None,
        };
        SurveyLimits { max_order, max_heap: self.max_heap }
    }
}

impl StoredRecord for SurveyRecord {
    const NAME: &str = "survey record";
    const FORMAT: u64 = 1;

    fn format(&self) -> u64 {
        self.format
    }

    fn check(&self) -> Result<(), InputError> {
        let has = [self.period.is_some(), self.preperiod.is_some(), self.solution.is_some()];
        if has != [self.result == SurveyResult::Solved; 3] {
            Err(InputError(
                "a record has a period, a preperiod and a solution just if it is solved".to_owned(),
            ))
        } else if self.max_heap > MAX_HEAP {
            Err(InputError(format!("no survey goes past heap {}", with_commas(MAX_HEAP))))
        } else {
            Ok(())
        }
    }
}

/// The most heaps of a solution that go into its hash. Only a formula gives more.
const MAX_HASHED: u64 = 1 << 27;

pub(crate) fn record_of(
    game: &Game,
    limits: SurveyLimits,
    budget: Budget,
) -> Result<SurveyRecord, Halt> {
    match limits.max_order {
        Some(max_order) => misere(game, max_order, limits.max_heap, budget).map(|found| found.0),
        None => normal(game, limits.max_heap, budget).map(|found| found.0),
    }
}

/// The record of misère play, and the builder that has its quotient.
pub(crate) fn misere(
    game: &Game,
    max_order: u16,
    max_heap: u64,
    budget: Budget,
) -> Result<(SurveyRecord, QuotientBuilder), Halt> {
    let mut builder = QuotientBuilder::new(game).with_max_order(max_order.into());
    let stop = budget.limits();
    let reached = builder.reach(max_heap, budget);
    // A builder that is stopped in its last search for a period has still reached the heap.
    stop.check()?;
    game.check_rule()?;
    let (quotient, period) = (builder.quotient(), builder.quotient().period());
    let result = match reached {
        Ok(()) if period.is_some() => SurveyResult::Solved,
        Ok(()) => SurveyResult::MaxHeap,
        Err(Halt::Order(_)) => SurveyResult::MaxOrder,
        Err(Halt::Copies(_)) => SurveyResult::MaxCopies,
        Err(Halt::Memory(_)) => SurveyResult::MaxMemory,
        Err(halt) => return Err(halt),
    };
    let element = |heap| quotient.element(heap).map_or(0, |element| element.index() as u64);
    let mut first_heaps = BTreeMap::from([(1, 0)]);
    for growth in builder.growth() {
        for &period in &growth.element_periods {
            first_heaps.entry(period).or_insert(growth.heap);
        }
    }
    let (element_periods, element_period_heaps) = first_heaps.into_iter().unzip();
    let record = SurveyRecord {
        format: SurveyRecord::FORMAT,
        game: game.clone(),
        result,
        figures: Figures::Misere {
            order: quotient.order(),
            p_size: quotient.p_portion().count(),
            not_reached: reached.is_err().then(|| quotient.last_heap() + 1),
            max_order,
        },
        period: period.map(|found| found.period),
        preperiod: period.map(|found| found.preperiod),
        heap: quotient.last_heap(),
        max_heap,
        solution: period.map(|found| {
            solution_hash(monoid_hash(quotient), found.preperiod, found.period, element)
        }),
        element_periods,
        element_period_heaps,
    };
    Ok((record, builder))
}

/// The record of normal play, and the nim-values.
pub(crate) fn normal(
    game: &Game,
    max_heap: u64,
    budget: Budget,
) -> Result<(SurveyRecord, NimValues), Halt> {
    let mut values = NimValues::new(game);
    values.allow_overshoot();
    values.reach(max_heap, budget)?;
    game.check_rule()?;
    values.find_period();
    let period = values.arithmetic_period();
    let heap = period.map_or(max_heap, |found| {
        last_heap_of_proof(game, found.preperiod, found.period).min(max_heap)
    });
    let value = |heap| values.get(heap).unwrap_or_default();
    let (max, max_at) = largest_value(&values, heap);
    let saltus = period.map(|found| found.saltus);
    let record = SurveyRecord {
        format: SurveyRecord::FORMAT,
        game: game.clone(),
        result: if period.is_some() { SurveyResult::Solved } else { SurveyResult::MaxHeap },
        figures: Figures::Normal { saltus, last: value(heap), max, max_at },
        period: period.map(|found| found.period),
        preperiod: period.map(|found| found.preperiod),
        heap,
        max_heap,
        solution: period.map(|found| {
            let start = Fingerprint::default().number(found.saltus);
            solution_hash(start, found.preperiod, found.period, value)
        }),
        element_periods: Vec::new(),
        element_period_heaps: Vec::new(),
    };
    Ok((record, values))
}

/// The largest value that was computed, and the first heap that has it. A formula computes none, so
/// its values are looked at up to heap `last`.
pub(crate) fn largest_value(values: &NimValues, last: u64) -> (u64, u64) {
    values.largest().unwrap_or_else(|| {
        let all = (0..=last).filter_map(|heap| Some((values.get(heap)?, heap)));
        all.fold((0, 0), |largest, next| if next.0 > largest.0 { next } else { largest })
    })
}

fn monoid_hash(quotient: &Quotient) -> Fingerprint {
    let relations = quotient.presentation().relations.into_iter().flat_map(<[String; 2]>::from);
    let words = relations.chain(quotient.p_portion().map(|element| quotient.word(element)));
    words.fold(Fingerprint::default(), |hash, word| hash.text(&word))
}

/// Adds to `start` the heaps' elements or values through one period. Leading zeros are left out, so
/// that games whose heaps are the same but for a shift, such as 0.07 and 0.137, have the same hash.
fn solution_hash(
    start: Fingerprint,
    preperiod: u64,
    period: u64,
    element: impl Fn(u64) -> u64,
) -> String {
    let end = preperiod.saturating_add(period).min(MAX_HASHED);
    let first = (0..end).find(|&heap| element(heap) != 0).unwrap_or(end);
    let heaps = first..preperiod.max(first).saturating_add(period).min(MAX_HASHED);
    format!("{:016x}", heaps.map(element).fold(start.number(period), Fingerprint::number).0)
}
