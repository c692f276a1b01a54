//! The transposition table: a fixed amount of memory that threads share without locks.
//!
//! An entry is two words. The first is half of the key. The second is the other half, with its
//! low 14 bits given over to the fact that is stored; those 14 bits choose the bucket within a
//! mebibyte, so all 128 are matched. Each word is checked against the key, so an entry that two
//! threads write at once matches nothing.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::Key;
use super::random::scale;

const FACT_BITS: u32 = 14;
const FACT_MASK: u64 = (1 << FACT_BITS) - 1;
/// Four entries, which fill a cache line.
const BUCKET_WORDS: usize = 8;
const MIB_WORDS: usize = BUCKET_WORDS << FACT_BITS;

/// A yes or a no, with a weight. A full bucket gives up its lightest entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fact {
    pub holds: bool,
    /// Below [`Fact::WEIGHTS`].
    pub weight: u32,
}

impl Fact {
    pub const WEIGHTS: u32 = 1 << (FACT_BITS - 2);

    /// Never 0, which marks a free entry, and larger for a larger weight.
    fn pack(self) -> u64 {
        u64::from(self.weight) << 2 | u64::from(self.holds) << 1 | 1
    }

    fn unpack(bits: u64) -> Self {
        Self { holds: bits & 2 != 0, weight: (bits >> 2) as u32 }
    }
}

#[derive(Debug)]
pub(crate) struct Table {
    words: Box<[AtomicU64]>,
    /// The first word that starts a cache line.
    start: usize,
    mib: usize,
    /// The buckets used in each mebibyte, less one. Only tests use fewer than all.
    bucket_mask: u64,
    /// A Bloom filter of marked keys, small enough to stay in the processor's cache.
    marks: Box<[AtomicU64]>,
    used: AtomicBool,
}

impl Table {
    /// A table of `mib` mebibytes, unless the system refuses them. A page costs nothing until it
    /// is used.
    pub fn new(mib: usize) -> Option<Self> {
        let words = zeroed(mib.checked_mul(MIB_WORDS)? + BUCKET_WORDS)?;
        let start = words.as_ptr().align_offset(BUCKET_WORDS * 8).min(BUCKET_WORDS);
        let marks = zeroed((mib * MIB_WORDS / 128).next_power_of_two().min(MIB_WORDS * 4))?;
        Some(Self {
            words,
            start,
            mib,
            bucket_mask: FACT_MASK,
            marks,
            used: AtomicBool::new(false),
        })
    }

    /// A table of 64 entries, which must forget all the time.
    #[cfg(test)]
    pub fn tiny() -> Self {
        Self { bucket_mask: 15, ..Self::new(1).unwrap() }
    }

    pub fn clear(&mut self) {
        if !self.used.load(Relaxed) {
            return;
        }
        // Fresh pages are cheaper than wiping pages that were never used.
        if let Some(fresh) = Self::new(self.mib) {
            *self = fresh;
        } else {
            self.words.iter().chain(&self.marks).for_each(|word| word.store(0, Relaxed));
        }
    }

    #[inline]
    pub(super) fn get(&self, key: Key) -> Option<Fact> {
        self.bucket(key).chunks_exact(2).find_map(|entry| fact_in(entry, key))
    }

    #[inline]
    pub(super) fn put(&self, key: Key, fact: Fact) {
        let worth = |entry: &&[AtomicU64]| match fact_in(entry, key) {
            Some(_) => None,
            None => Some(entry[1].load(Relaxed) & FACT_MASK),
        };
        if let Some(entry) = self.bucket(key).chunks_exact(2).min_by_key(worth) {
            entry[0].store(key.0[0], Relaxed);
            entry[1].store(key.0[1] & !FACT_MASK | fact.pack(), Relaxed);
        }
        if !self.used.load(Relaxed) {
            self.used.store(true, Relaxed);
        }
    }

    #[inline]
    pub(super) fn mark(&self, key: Key) {
        let (word, bits) = self.mark_of(key);
        word.fetch_or(bits, Relaxed);
    }

    /// True for every marked key, and for few others.
    #[inline]
    pub(super) fn may_be_marked(&self, key: Key) -> bool {
        let (word, bits) = self.mark_of(key);
        word.load(Relaxed) & bits == bits
    }

    #[inline]
    fn mark_of(&self, key: Key) -> (&AtomicU64, u64) {
        let hash = key.0[0];
        (
            &self.marks[(hash >> 12) as usize & (self.marks.len() - 1)],
            1 << (hash & 63) | 1 << (hash >> 6 & 63),
        )
    }

    #[inline]
    fn bucket(&self, key: Key) -> &[AtomicU64] {
        let index = scale(key.0[0], self.mib as u64) << FACT_BITS | key.0[1] & self.bucket_mask;
        &self.words[self.start + index as usize * BUCKET_WORDS..][..BUCKET_WORDS]
    }
}

#[inline]
fn fact_in(entry: &[AtomicU64], key: Key) -> Option<Fact> {
    if entry[0].load(Relaxed) != key.0[0] {
        return None;
    }
    let second = entry[1].load(Relaxed);
    (second & 1 == 1 && (second ^ key.0[1]) & !FACT_MASK == 0)
        .then(|| Fact::unpack(second & FACT_MASK))
}

fn zeroed(words: usize) -> Option<Box<[AtomicU64]>> {
    let words = bytemuck::try_zeroed_slice_box(words).ok()?;
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(&words);
    Some(words)
}

/// With small pages, nearly every probe of a large table also misses the TLB.
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "madvise has no safe wrapper for memory from the allocator")]
fn ask_for_huge_pages(words: &[AtomicU64]) {
    const HUGE_PAGE: usize = 2 << 20;
    let aligned = words.get(words.as_ptr().align_offset(HUGE_PAGE)..).unwrap_or_default();
    let length = size_of_val(aligned) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies within `words`, and this advice never changes memory's contents.
        unsafe { libc::madvise(aligned.as_ptr().cast_mut().cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_that_differs_in_any_one_bit_misses() {
        let table = Table::new(3).unwrap();
        let (key, fact) = (Key::of(7), Fact { holds: true, weight: Fact::WEIGHTS - 1 });
        table.put(key, fact);
        assert_eq!(table.get(key), Some(fact));
        for bit in 0..128 {
            let mut other = key;
            other.0[bit / 64] ^= 1 << (bit % 64);
            assert_eq!(table.get(other), None, "bit {bit}");
        }
        assert_eq!(table.get(Key::default()), None);
    }

    #[test]
    fn a_full_table_keeps_its_heavy_entries_and_takes_new_ones() {
        let table = Table::tiny();
        let heavy = Fact { holds: false, weight: 30 };
        table.put(Key::of(0), heavy);
        for part in 1..10_000 {
            let light = Fact { holds: true, weight: part as u32 % 30 };
            table.put(Key::of(part), light);
            assert_eq!(table.get(Key::of(part)), Some(light));
        }
        assert_eq!(table.get(Key::of(0)), Some(heavy));
    }

    #[test]
    fn a_new_fact_replaces_the_old_and_clearing_forgets_it() {
        let mut table = Table::new(1).unwrap();
        let key = Key::of(1);
        table.put(key, Fact { holds: false, weight: 9 });
        table.put(key, Fact { holds: true, weight: 2 });
        assert!(!table.may_be_marked(key));
        table.mark(key);
        assert_eq!(table.get(key), Some(Fact { holds: true, weight: 2 }));
        assert!(table.may_be_marked(key) && !table.may_be_marked(Key::of(2)));
        table.clear();
        assert!(table.get(key).is_none() && !table.may_be_marked(key));
    }
}
