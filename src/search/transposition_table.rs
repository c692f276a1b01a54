//! The transposition table: the results of searched positions, by their keys.
//!
//! An entry is two words. The first is half of the key. The second is the other half, with its
//! low 14 bits given over to the result; those 14 bits choose the bucket, so all 128 are matched.
//! Each word is checked against the key, so an entry that two threads write at once matches nothing.

use std::array::from_fn;
use std::io::{self, Read, Write};
use std::ops::{Add, Sub};
use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::random::mix;
use super::{Board, Bucket, Buckets, Cache, Entry, Goal, Outcome, word_io};

/// A board whose positions can be kept in the table, and so can be searched by several threads.
pub(crate) trait Keyed: Board + Clone + Send {
    fn key(&self) -> Key;

    /// The key of the position one move on.
    fn key_after(&self, played: &Self::Move) -> Key;
}

/// The 128-bit hash of a position. It is the sum of the keys of the position's parts, so it ignores
/// their order, and a move updates it in constant time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Key(pub(super) [u64; 2]);

impl Key {
    /// The key of the part with this number.
    #[inline]
    pub const fn of(part: u64) -> Self {
        Self([mix(part ^ 0x243f_6a88_85a3_08d3), mix(part.rotate_left(32) ^ 0x1319_8a2e_0370_7344)])
    }

    /// As [`Self::at`], with the keys of small parts at the first places taken from a table.
    #[inline]
    pub fn at_quickly(place: u64, part: u64) -> Self {
        static SMALL: LazyLock<[[Key; 64]; 8]> =
            LazyLock::new(|| from_fn(|place| from_fn(|part| Key::at(place as u64, part as u64))));
        if place < 8 && part < 64 {
            SMALL[place as usize][part as usize]
        } else {
            Self::at(place, part)
        }
    }

    /// The key of a part that stands at `place`, for positions in which the order matters.
    #[inline]
    pub const fn at(place: u64, part: u64) -> Self {
        let (Self(part), Self(place)) = (Self::of(part), Self::of(place));
        Self([mix(part[0] ^ place[1]), mix(part[1].wrapping_add(place[0]))])
    }

    /// A key that no part has, to set apart different results about one position.
    #[inline]
    const fn salt(number: u64) -> Self {
        let Self([first, second]) = Self::of(number);
        Self([second, first])
    }
}

impl Add for Key {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self([self.0[0].wrapping_add(other.0[0]), self.0[1].wrapping_add(other.0[1])])
    }
}

impl Sub for Key {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self([self.0[0].wrapping_sub(other.0[0]), self.0[1].wrapping_sub(other.0[1])])
    }
}

const RESULT_BITS: u32 = Buckets::IN_A_MIB.ilog2();
const RESULT_MASK: u64 = (1 << RESULT_BITS) - 1;
/// A key that changes with any change to how keys are made.
const SAMPLE_KEY: Key = Key::at(1, 2);

/// A yes or a no, with a weight. A full bucket gives up its lightest entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct StoredResult {
    holds: bool,
    /// Below [`StoredResult::WEIGHTS`].
    weight: u32,
}

impl StoredResult {
    const WEIGHTS: u32 = 1 << (RESULT_BITS - 2);

    /// Never 0, which marks a free entry, and larger for a larger weight.
    fn pack(self) -> u64 {
        u64::from(self.weight) << 2 | u64::from(self.holds) << 1 | 1
    }

    fn unpack(bits: u64) -> Self {
        Self { holds: bits & 2 != 0, weight: (bits >> 2) as u32 }
    }
}

#[derive(Debug)]
pub(crate) struct TranspositionTable {
    buckets: Buckets,
    used: AtomicBool,
}

impl TranspositionTable {
    /// A table of at most `mib` mebibytes, unless the system refuses them.
    pub fn new(mib: usize) -> Option<Self> {
        Some(Self { buckets: Buckets::new(mib, first_hash)?, used: AtomicBool::new(false) })
    }

    #[cfg(test)]
    pub fn tiny() -> Self {
        let mut table = Self::new(1).unwrap();
        table.buckets.make_tiny();
        table
    }

    pub fn clear(&mut self) {
        if std::mem::take(self.used.get_mut()) {
            self.buckets.clear();
        }
    }

    #[inline]
    fn bucket(&self, key: Key) -> &Bucket {
        self.buckets.finder()(key.0[0], key.0[1])
    }

    #[inline]
    pub fn touch(&self, key: Key) {
        super::touch(self.bucket(key));
    }

    /// The outcome of a position, if the table has a proof.
    #[inline]
    pub fn proved(&self, key: Key) -> Outcome {
        self.get(key).map_or(Outcome::Unknown, |result| Outcome::win_if(result.holds))
    }

    /// Keeps a proof that took `cost` positions.
    #[inline]
    pub fn keep_proof(&self, key: Key, outcome: Outcome, cost: u64) {
        let weight = u64::BITS - cost.leading_zeros();
        self.put(key, StoredResult { holds: outcome == Outcome::Win, weight });
    }

    #[inline]
    fn get(&self, key: Key) -> Option<StoredResult> {
        self.bucket(key).iter().find_map(|entry| result_in(entry, key))
    }

    #[inline]
    fn put(&self, key: Key, result: StoredResult) {
        // Overwriting the key's own entry loses nothing, and after that, taking a free one.
        let loss =
            |entry| result_in(entry, key).is_none().then(|| entry[1].load(Relaxed) & RESULT_MASK);
        let cheapest =
            self.bucket(key).iter().map(|entry| (loss(entry), entry)).min_by_key(|&(loss, _)| loss);
        if let Some((loss, entry)) = cheapest {
            entry[0].store(key.0[0], Relaxed);
            entry[1].store(key.0[1] & !RESULT_MASK | result.pack(), Relaxed);
            if loss > Some(0) {
                self.buckets.note_eviction();
            }
        }
        if !self.used.load(Relaxed) {
            self.used.store(true, Relaxed);
        }
    }

    /// Writes a sample of how keys are made, the mebibytes in use, and each result with its key. A
    /// zero ends them. Other threads may go on adding results meanwhile.
    pub fn save(&self, out: &mut dyn Write) -> io::Result<()> {
        word_io::write(out, &SAMPLE_KEY.0)?;
        for (index, bucket) in (0..).zip(self.buckets.save_size(out)?) {
            for entry in bucket {
                let [first, second] = entry.each_ref().map(|word| word.load(Relaxed));
                if second & 1 == 1 {
                    let key = [first, second & !RESULT_MASK | index & RESULT_MASK];
                    word_io::write(out, &[second & RESULT_MASK, key[0], key[1]])?;
                }
            }
        }
        word_io::write(out, &[0; 3])
    }

    /// Adds what [`Self::save`] wrote. A table that is too small for it gives `QuotaExceeded`.
    pub fn load(&self, input: &mut dyn Read) -> io::Result<()> {
        if word_io::read(input)? != SAMPLE_KEY.0 {
            let cause = "it is from a version that names positions in another way";
            return Err(io::Error::other(cause));
        }
        self.buckets.load_size(input)?;
        while let [result @ 1..=u64::MAX, first, second] = word_io::read(input)? {
            self.put(Key([first, second]), StoredResult::unpack(result & RESULT_MASK));
        }
        Ok(())
    }
}

fn first_hash(entry: &Entry) -> u64 {
    entry[0].load(Relaxed)
}

#[inline]
fn result_in(entry: &Entry, key: Key) -> Option<StoredResult> {
    if entry[0].load(Relaxed) != key.0[0] {
        return None;
    }
    let second = entry[1].load(Relaxed);
    (second & 1 == 1 && (second ^ key.0[1]) & !RESULT_MASK == 0)
        .then(|| StoredResult::unpack(second & RESULT_MASK))
}

/// A view of the table for one search.
///
/// A proof is kept under the position's key, weighed by what it cost. An answer to a depth is
/// kept apart, under a salt, and is used only where it holds: a yes at its depth or more, a no at
/// its depth or less. So a shallow search claims nothing that a deeper one found.
#[derive(Clone, Copy)]
pub(crate) struct TableCache<'a> {
    pub table: &'a TranspositionTable,
    /// Whether a win that the search finds within d plies really ends the game within d plies. That
    /// is not so if the board's evaluation ends a line early by calling it won.
    pub keeps_distances: bool,
}

impl TableCache<'_> {
    /// Nearer the horizon than this, searching again is quicker than a probe.
    const LEAST_DEPTH: u32 = 2;

    /// The key of an answer to a depth, and the part of the depth that its weight holds.
    #[inline]
    fn bounded(self, key: Key, goal: Goal, depth: u32) -> Option<(Key, u32)> {
        let band = u64::from(depth / StoredResult::WEIGHTS);
        let salt = band << 3 | (goal.prove as u64) << 1 | u64::from(self.keeps_distances);
        (depth >= Self::LEAST_DEPTH).then(|| (key + Key::salt(salt), depth % StoredResult::WEIGHTS))
    }
}

impl<B: Keyed> Cache<B> for TableCache<'_> {
    #[inline]
    fn get(&mut self, board: &B, goal: Goal) -> Option<Outcome> {
        let Some(depth) = goal.depth else {
            return Some(self.table.proved(board.key())).filter(|known| known.is_proved());
        };
        let (key, depth) = self.bounded(board.key(), goal, depth)?;
        let result = self.table.get(key)?;
        if result.holds {
            (result.weight <= depth).then_some(goal.target())
        } else {
            (result.weight >= depth).then_some(Outcome::Unknown)
        }
    }

    #[inline]
    fn put(&mut self, board: &B, goal: Goal, outcome: Outcome, cost: u64) {
        if cost == 0 {
            return;
        }
        match goal.depth {
            None => self.table.keep_proof(board.key(), outcome, cost),
            Some(depth) => {
                if let Some((key, weight)) = self.bounded(board.key(), goal, depth) {
                    self.table.put(key, StoredResult { holds: outcome == goal.target(), weight });
                }
            }
        }
    }
}

/// A view of the table for m-ply minimax, where the evaluation knows every position at the horizon.
///
/// It keeps each outcome with the depth that it was searched to, and recalls it only for a search
/// that is no deeper. So the table saves work, but never stands in for a ply that was not searched.
pub(crate) struct DepthCache<'a> {
    table: &'a TranspositionTable,
    visited: u64,
    /// The value of `visited` when a line last ended at the horizon, or in a stored outcome that did.
    last_at_horizon: Option<u64>,
}

impl<'a> DepthCache<'a> {
    /// The largest depth that an entry can hold. Its weight is twice the depth, and 1 more if every
    /// line ended within that depth, which makes it good for deeper searches too.
    const MAX_DEPTH: u32 = StoredResult::WEIGHTS / 2 - 1;
    /// Sets these entries apart from all others of the same position.
    const SALT: Key = Key::salt(u64::MAX);

    pub fn new(table: &'a TranspositionTable) -> Self {
        Self { table, visited: 0, last_at_horizon: None }
    }

    /// Whether some line of the search was cut off by the horizon.
    pub fn met_horizon(&self) -> bool {
        self.last_at_horizon.is_some()
    }
}

impl<B: Keyed> Cache<B> for DepthCache<'_> {
    fn get(&mut self, board: &B, goal: Goal) -> Option<Outcome> {
        self.visited += 1;
        let depth = goal.depth?;
        if depth == 0 {
            if board.result().is_none() {
                self.last_at_horizon = Some(self.visited);
            }
            return None;
        }
        let result = self.table.get(board.key() + Self::SALT)?;
        let (searched, reached_the_end) = (result.weight / 2, result.weight % 2 == 1);
        if !(reached_the_end && searched <= depth) {
            if searched < depth {
                return None;
            }
            self.last_at_horizon = Some(self.visited);
        }
        Some(Outcome::win_if(result.holds))
    }

    fn put(&mut self, board: &B, goal: Goal, outcome: Outcome, cost: u64) {
        let Some(depth) = goal.depth.filter(|_| cost > 0 && outcome.is_proved()) else {
            return;
        };
        // The positions below this one are the last `cost` that were visited.
        let met_horizon = self.last_at_horizon.is_some_and(|at| at + cost > self.visited);
        let weight =
            2 * depth.min(Self::MAX_DEPTH) + u32::from(!met_horizon && depth <= Self::MAX_DEPTH);
        self.table
            .put(board.key() + Self::SALT, StoredResult { holds: outcome == Outcome::Win, weight });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_that_differs_in_any_one_bit_misses() {
        let table = TranspositionTable::new(3).unwrap();
        let (key, result) =
            (Key::of(7), StoredResult { holds: true, weight: StoredResult::WEIGHTS - 1 });
        table.put(key, result);
        assert_eq!(table.get(key), Some(result));
        for bit in 0..128 {
            let mut other = key;
            other.0[bit / 64] ^= 1 << (bit % 64);
            assert_eq!(table.get(other), None, "bit {bit}");
        }
        assert_eq!(table.get(Key::default()), None);
    }

    #[test]
    fn a_full_table_keeps_its_heavy_entries_and_takes_new_ones() {
        let table = TranspositionTable::tiny();
        let heavy = StoredResult { holds: false, weight: 30 };
        table.put(Key::of(0), heavy);
        for part in 1..10_000 {
            let light = StoredResult { holds: true, weight: part as u32 % 30 };
            table.put(Key::of(part), light);
            assert_eq!(table.get(Key::of(part)), Some(light));
        }
        assert_eq!(table.get(Key::of(0)), Some(heavy));
    }

    #[test]
    fn a_table_grows_to_keep_nearly_all_that_fits_and_clears_whole() {
        let mut table = TranspositionTable::new(11).unwrap();
        let result = |part| StoredResult { holds: part % 2 == 0, weight: part as u32 % 7 };
        (0..200_000).for_each(|part| table.put(Key::of(part), result(part)));
        let kept = (0..200_000).filter(|&part| {
            table.get(Key::of(part)).inspect(|&kept| assert_eq!(kept, result(part))).is_some()
        });
        assert!(kept.count() > 190_000);
        table.clear();
        (200_000..400_000).for_each(|part| table.put(Key::of(part), result(part)));
        assert!((0..200_000).all(|part| table.get(Key::of(part)).is_none()));
    }

    #[test]
    fn a_table_grows_only_when_it_is_crowded() {
        let table = TranspositionTable::new(2).unwrap();
        let fill = |parts: u64| {
            (0..parts)
                .for_each(|part| table.put(Key::of(part), StoredResult { holds: true, weight: 1 }));
            table.buckets.is_full()
        };
        // The first mebibyte has room for 65,536.
        assert_eq!([20_000, 20_000, 60_000].map(fill), [false, false, true]);
    }

    #[test]
    fn a_new_result_replaces_the_old_and_clearing_forgets_it() {
        let mut table = TranspositionTable::new(1).unwrap();
        let key = Key::of(1);
        table.put(key, StoredResult { holds: false, weight: 9 });
        table.put(key, StoredResult { holds: true, weight: 2 });
        assert_eq!(table.get(key), Some(StoredResult { holds: true, weight: 2 }));
        table.clear();
        assert!(table.get(key).is_none());
    }
}
