//! The search for the period of a sparse game in bounded memory.
//!
//! Only the first values and a *window* of the last ones are kept. That is enough for the
//! [`sparse`](super::sparse) method as long as no new rare heap comes, and each heap has for every
//! lesser value a *witness*, an option with that value, whose smaller part is among the first heaps.
//! If either fails, the search is stuck, and says so.
//!
//! The theorem of Guy and Smith needs all the values, so the proof is a different one. Let `w`
//! bound the rare heaps and the smaller parts of all witnesses so far, and let no move take more
//! than `k`. Suppose that the last `w + k` values are common, and equal those `p` heaps earlier.
//! The next heap then has the same options with a part of at most `w` as the heap `p` before it.
//! These include all its options of a common value, and a witness for each lesser value. So it has
//! the same value, which is common, and witnesses within `w`. By induction the values have the
//! period `p` for ever.

use serde::{Deserialize, Serialize};

use super::array;
use super::octal::Sequence;
use super::plain::Takes;
use super::sparse::{self, MIN_HEAP};
use super::sparse_space::SparseSpace;
use crate::game::Period;
use crate::search::Halt;

/// The fewest first values that a search keeps, which is its *depth*. In all it holds four times
/// as many values, in 64 MiB.
pub(super) const MIN_DEPTH: usize = 1 << 23;

#[derive(Debug)]
pub(super) struct WindowSearch {
    /// The values of heaps 0 to `depth`, and then those of the window.
    pub sequence: Sequence,
    pub progress: WindowProgress,
    comparer: Comparer,
}

/// All that a search knows besides its values.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct WindowProgress {
    /// The mask of the sparse space, and the bound of the values.
    mask: usize,
    bound: usize,
    /// The largest small part that can be tried.
    depth: usize,
    /// How many heaps are missing between the first values and the window.
    cut: u64,
    /// The largest value, and the first heap that has it.
    largest: (u64, u64),
    snapshots: Snapshots,
    stage: Stage,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Stage {
    Comparing,
    /// A state has come again. The values go on until as many repeat as the proof needs.
    Proving(Repeat),
    Proved(PreperiodSearch),
}

/// The values in a state, for a game whose last rare heap is this one.
fn state_length(takes: &Takes, last_rare: usize) -> usize {
    (last_rare + takes.largest() + 1).max(MIN_HEAP).next_multiple_of(2)
}

impl WindowSearch {
    /// The depth at which a search could take over from `sequence` now, if it could.
    pub fn depth_for(sequence: &Sequence, min_depth: usize) -> Option<usize> {
        let depth = min_depth.max(2 * state_length(&sequence.takes, sequence.witness_bound));
        (sequence.sparse_space().is_some() && sequence.array.len() >= 4 * depth).then_some(depth)
    }

    /// Takes over from `sequence`, at the depth that [`Self::depth_for`] gave.
    pub fn new(mut sequence: Sequence, depth: usize) -> Self {
        let (space, last_rare) = sequence.sparse_space().expect("a depth was given for it");
        sequence.keep_to(space, depth);
        let progress = WindowProgress {
            mask: space.mask(),
            bound: sequence.bound,
            depth,
            cut: 0,
            largest: sequence.array.largest().unwrap_or_default(),
            snapshots: Snapshots::new(state_length(&sequence.takes, last_rare)),
            stage: Stage::Comparing,
        };
        Self { sequence, progress, comparer: Comparer::default() }
    }

    /// How many heaps have been computed.
    pub fn len(&self) -> u64 {
        self.sequence.array.len() as u64 + self.progress.cut
    }

    /// The value of `heap`, if it is kept.
    pub fn get(&self, heap: u64) -> Option<u64> {
        let WindowProgress { depth, cut, .. } = self.progress;
        let place = if heap <= depth as u64 {
            heap
        } else {
            heap.checked_sub(cut).filter(|&place| place > depth as u64)?
        };
        self.sequence.array.get(usize::try_from(place).ok()?)
    }

    pub fn largest(&self) -> (u64, u64) {
        self.progress.largest
    }

    pub fn period(&self) -> Option<Period> {
        match &self.progress.stage {
            Stage::Proved(search) => search.period(),
            _ => None,
        }
    }

    /// The values of heaps 0 and up that are kept.
    pub fn first_values(&self) -> &[u16] {
        &self.sequence.array.narrow()[..=self.progress.depth]
    }

    /// Does about `quota` of the work towards `end` values, and says whether any could be done.
    pub fn advance(&mut self, end: u64, quota: u64) -> Result<bool, Halt> {
        let (len, length) = (self.len(), self.progress.snapshots.length);
        let needed = (self.sequence.witness_bound + self.sequence.takes.largest()).max(length);
        let WindowProgress { depth, cut, snapshots, stage, .. } = &mut self.progress;
        let values = self.sequence.array.narrow();
        match stage {
            Stage::Comparing if snapshots.next + length as u64 <= len => {
                let new = &values[(snapshots.next - *cut) as usize..];
                let new = &new[..new.len().min(length + quota as usize)];
                if let Some(repeat) = self.comparer.compare(snapshots, new, 2 * *depth) {
                    *stage = Stage::Proving(repeat);
                }
                self.sequence.work += (new.len() + 1 - length) as u64;
            }
            Stage::Proving(repeat) if repeat.heap + repeat.period + needed as u64 <= len => {
                *stage = Stage::Proved(PreperiodSearch::new(*repeat, snapshots, values));
            }
            Stage::Proved(search) if search.period().is_some() => return Ok(false),
            Stage::Proved(search) => self.sequence.work += search.advance(length, &self.sequence),
            _ if len >= end || self.sequence.is_stuck => return Ok(false),
            _ if values.len() >= 4 * *depth => {
                *cut += self.sequence.cut(*depth + 1, 2 * *depth) as u64;
            }
            _ => {
                let (before, end) = (values.len(), (end - *cut).min(4 * *depth as u64) as usize);
                self.sequence.advance(end, quota)?;
                let new = array::largest_above(
                    &self.sequence.array.narrow()[before..],
                    self.progress.largest.0,
                );
                if let Some((value, place)) = new {
                    self.progress.largest = (value, len + place);
                }
            }
        }
        Ok(true)
    }

    /// Goes on from a `sequence` and its `progress` that were saved, if they fit together.
    pub fn resume(mut sequence: Sequence, progress: WindowProgress) -> Option<Self> {
        let WindowProgress { mask, bound, depth, cut, ref snapshots, ref stage, .. } = progress;
        let space = SparseSpace::with_mask(&sequence.takes, mask, bound)?;
        let (values, length) = (sequence.array.narrow(), snapshots.length);
        let is_common = |value: u16, heap: u64| {
            usize::from(value) < bound && !space.is_rare(value.into(), heap as usize)
        };
        let last_rare = (1..values.len()).rfind(|&heap| !is_common(values[heap], heap as u64));
        let end = (values.len() as u64).saturating_add(cut);
        let is_sound = depth <= values.len() / 3
            && length == state_length(&sequence.takes, last_rare.unwrap_or(0))
            && depth >= 2 * length
            && sequence.witness_bound <= 2 * depth
            && sequence.bound <= bound
            && sparse::can_start(&sequence.takes, depth, bound)
            && cut.is_multiple_of(8)
            && end <= MAX_WINDOW_HEAP + 1
            && snapshots.is_sound(is_common)
            && match stage {
                Stage::Comparing => {
                    (cut == 0 || snapshots.next > cut + depth as u64) && snapshots.next <= end
                }
                Stage::Proving(repeat) => repeat.is_before(end),
                Stage::Proved(search) => search.is_sound(length, end, is_common),
            };
        is_sound.then(|| {
            sequence.bound = bound;
            sequence.keep_to(space, depth);
            Self { sequence, progress, comparer: Comparer::default() }
        })
    }
}

/// The last heap that a window reaches.
pub(super) const MAX_WINDOW_HEAP: u64 = 1 << 50;
/// The base of the hash, which is the values read as the digits of a number, modulo 2^64.
const BASE: u64 = 0x9E37_79B9_7F4A_7C15;
/// How many of a hash's top bits are looked up before it is compared with the snapshots'.
const FILTER_BITS: u32 = 14;
/// How many snapshots there are when half are dropped: as many as there is room for, within these.
const MIN_SNAPSHOTS: usize = 16;
const MAX_SNAPSHOTS: usize = 64;

/// Saved copies of some *states*: consecutive values that are enough to decide every later guess.
///
/// Snapshots are taken at equal distances, and when there are too many, every other one is dropped.
/// Each new state is compared with all of them by a rolling hash, and an equal one gives the period.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Snapshots {
    /// The values in a state, an even number. Snapshot 0 is the state that begins at this heap.
    length: usize,
    /// The heaps from one snapshot to the next, an even number.
    spacing: u64,
    states: Vec<Vec<u16>>,
    /// The first heap of the next state to compare.
    next: u64,
}

/// The first time that a snapshot came again.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Repeat {
    /// The first heap of the snapshot, and the distance to its copy.
    heap: u64,
    period: u64,
}

impl Repeat {
    /// Whether it could have been found among the heaps before `end`.
    fn is_before(self, end: u64) -> bool {
        self.heap > 0 && self.period > 0 && self.heap.saturating_add(self.period) < end
    }
}

fn hash(state: &[u16]) -> u64 {
    state.iter().fold(0, |hash, &value| hash.wrapping_mul(BASE).wrapping_add(value.into()))
}

impl Snapshots {
    fn new(length: usize) -> Self {
        Self { length, spacing: length as u64, states: Vec::new(), next: length as u64 }
    }

    fn heap_of(&self, snapshot: usize) -> u64 {
        self.length as u64 + snapshot as u64 * self.spacing
    }

    /// The last snapshot that begins at `heap` or before, and its first heap.
    fn at_or_before(&self, heap: u64) -> Option<(u64, &[u16])> {
        let passed = heap.checked_sub(self.length as u64)? / self.spacing;
        let snapshot = passed.min(self.states.len().checked_sub(1)? as u64) as usize;
        Some((self.heap_of(snapshot), &self.states[snapshot]))
    }

    /// Whether the fields fit together, as they must after being read from a file.
    fn is_sound(&self, is_value: impl Fn(u16, u64) -> bool) -> bool {
        let is_whole = |(snapshot, state): (usize, &Vec<u16>)| {
            state.len() == self.length
                && (self.heap_of(snapshot)..).zip(state).all(|(heap, &value)| is_value(value, heap))
        };
        (1..MAX_WINDOW_HEAP).contains(&self.spacing)
            && self.spacing.is_multiple_of(2)
            && self.states.len() <= MAX_SNAPSHOTS
            && (self.heap_of(self.states.len().saturating_sub(1))..=self.heap_of(self.states.len()))
                .contains(&self.next)
            && self.states.iter().enumerate().all(is_whole)
    }
}

/// Compares states with the snapshots. It can be rebuilt from them, so a checkpoint leaves it out.
#[derive(Clone, Debug, Default)]
struct Comparer {
    hashes: Vec<u64>,
    /// A bit for the top bits of each of `hashes`.
    filter: Vec<u64>,
    /// The hash of the next state, with 0 in place of its last value.
    partial: Option<u64>,
}

impl Comparer {
    /// Compares the states that lie within `values`, which begin at heap `snapshots.next`. The
    /// snapshots may hold about `room` values in all.
    fn compare(
        &mut self,
        snapshots: &mut Snapshots,
        mut values: &[u16],
        room: usize,
    ) -> Option<Repeat> {
        let length = snapshots.length;
        while values.len() >= length {
            if self.hashes.len() != snapshots.states.len() || self.filter.is_empty() {
                self.hashes
                    .extend(snapshots.states[self.hashes.len()..].iter().map(|state| hash(state)));
                self.fill_filter();
            }
            let to_snapshot = snapshots.heap_of(snapshots.states.len()) - snapshots.next;
            let count = (to_snapshot + 1).min((values.len() + 1 - length) as u64) as usize;
            if let Some(repeat) = self.roll(snapshots, &values[..count + length - 1]) {
                return Some(repeat);
            }
            if count as u64 > to_snapshot {
                snapshots.states.push(values[count - 1..][..length].to_vec());
                if snapshots.states.len() >= (room / length).clamp(MIN_SNAPSHOTS, MAX_SNAPSHOTS) {
                    snapshots.states =
                        std::mem::take(&mut snapshots.states).into_iter().step_by(2).collect();
                    self.hashes = self.hashes.iter().copied().step_by(2).collect();
                    snapshots.spacing *= 2;
                }
            }
            snapshots.next += count as u64;
            values = &values[count..];
        }
        None
    }

    fn fill_filter(&mut self) {
        self.filter = vec![0; (1 << FILTER_BITS) / 64];
        for hash in &self.hashes {
            let bit = hash.wrapping_mul(BASE) >> (64 - FILTER_BITS);
            self.filter[bit as usize / 64] |= 1 << (bit % 64);
        }
    }

    fn roll(&mut self, snapshots: &Snapshots, values: &[u16]) -> Option<Repeat> {
        let length = snapshots.length;
        let first_weight = BASE.wrapping_pow(length as u32);
        let filter = &self.filter[..(1 << FILTER_BITS) / 64];
        let mut shifted =
            self.partial.unwrap_or_else(|| hash(&values[..length - 1]).wrapping_mul(BASE));
        for (place, (&first, &last)) in values.iter().zip(&values[length - 1..]).enumerate() {
            let hash = shifted.wrapping_add(last.into());
            let scaled = hash.wrapping_mul(BASE);
            let bit = scaled >> (64 - FILTER_BITS);
            if filter[bit as usize / 64] >> (bit % 64) & 1 == 1 {
                let is_copy = |&snapshot: &usize| {
                    self.hashes[snapshot] == hash
                        && snapshots.states[snapshot] == values[place..][..length]
                };
                if let Some(snapshot) = (0..self.hashes.len()).find(is_copy) {
                    let heap = snapshots.heap_of(snapshot);
                    return Some(Repeat { heap, period: snapshots.next + place as u64 - heap });
                }
            }
            shifted = scaled.wrapping_sub(first_weight.wrapping_mul(first.into()));
        }
        self.partial = Some(shifted);
        None
    }
}

/// The fewest heaps that are computed or compared in one step.
const MIN_STEP: usize = 1 << 14;

/// Finds the least preperiod, once a period is proved.
///
/// Take the first snapshot that was seen to repeat. The snapshot before it did not repeat, so the last
/// heap that breaks the period lies between those two. The values there, and those one period
/// later, are computed again from the snapshots. They were confirmed the first time, so guessing them
/// is enough.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct PreperiodSearch {
    repeat: Repeat,
    /// The heaps before this one have been compared with those one period later.
    compared: u64,
    /// The heap after the last that differed.
    preperiod: u64,
    /// The values from `compared` on, and those one period later.
    segments: [Segment; 2],
}

/// Consecutive values that end in a state.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Segment {
    first: u64,
    values: Vec<u16>,
}

impl Segment {
    /// A segment that begins at `heap` or as shortly before it as can be. `start` begins with heap 0.
    fn before(heap: u64, snapshots: &Snapshots, start: &[u16]) -> Self {
        let (first, values) =
            snapshots.at_or_before(heap).unwrap_or((0, &start[..2 * snapshots.length]));
        Self { first, values: values.to_vec() }
    }

    fn end(&self) -> u64 {
        self.first + self.values.len() as u64
    }

    /// Appends a step of values, and drops those before `wanted`. Returns the work.
    fn extend(&mut self, wanted: u64, length: usize, sequence: &Sequence) -> u64 {
        let state = self.values.len() - length;
        let (more, work) = sequence.guess_after(&self.values[state..], length.max(MIN_STEP));
        let dropped = (wanted - self.first).min(state as u64);
        self.values.drain(..dropped as usize);
        self.first += dropped;
        self.values.extend(more);
        work
    }
}

impl PreperiodSearch {
    /// `start` has the first values of the game, at least twice as many as a state.
    fn new(repeat: Repeat, snapshots: &Snapshots, start: &[u16]) -> Self {
        let compared = snapshots.at_or_before(repeat.heap - 1).map_or(0, |(heap, _)| heap);
        let segments = [compared, compared + repeat.period]
            .map(|heap| Segment::before(heap, snapshots, start));
        Self { repeat, compared, preperiod: compared, segments }
    }

    /// The least period and preperiod, when the search is done.
    fn period(&self) -> Option<Period> {
        let Self { repeat, compared, preperiod, .. } = *self;
        (compared >= repeat.heap).then_some(Period::new(preperiod, repeat.period))
    }

    fn wanted(&self) -> [u64; 2] {
        [self.compared, self.compared + self.repeat.period]
    }

    /// Does a step of the search, with states of this `length`, and returns the work.
    fn advance(&mut self, length: usize, sequence: &Sequence) -> u64 {
        let wanted = self.wanted();
        if let Some(side) = (0..2).find(|&side| self.segments[side].end() <= wanted[side]) {
            return self.segments[side].extend(wanted[side], length, sequence);
        }
        let [earlier, later] = [0, 1].map(|side| {
            &self.segments[side].values[(wanted[side] - self.segments[side].first) as usize..]
        });
        let mut pairs = earlier.iter().zip(later);
        let count = pairs.len() as u64;
        if let Some(last) = pairs.rposition(|(a, b)| a != b) {
            self.preperiod = self.compared + last as u64 + 1;
        }
        self.compared += count;
        count
    }

    /// Whether the fields fit together, as they must after being read from a file.
    fn is_sound(&self, length: usize, end: u64, is_value: impl Fn(u16, u64) -> bool) -> bool {
        let is_whole = |(segment, wanted): (&Segment, u64)| {
            let mut state =
                (segment.first..segment.end()).rev().zip(segment.values.iter().rev()).take(length);
            segment.values.len() >= length
                && segment.end().is_multiple_of(2)
                && state.all(|(heap, &value)| is_value(value, heap))
                && segment.first <= wanted
        };
        self.repeat.is_before(end)
            && self.compared < 2 * end
            && self.segments.iter().all(|segment| segment.first < 4 * end)
            && self.segments.iter().zip(self.wanted()).all(is_whole)
    }
}
