//! The memory under a table: buckets of atomic words that threads share without locks.
//!
//! It starts with one mebibyte in use and takes another whenever entries are being crowded out,
//! up to its limit, by splitting one mebibyte in two (Litwin's linear hashing). So a small search
//! stays in the cache and touches few pages, however large the limit. A race between threads can
//! lose an entry, which costs only time; it is for the entries to make sure that none is misread.

use std::hint::select_unpredictable;
use std::io::{self, Read, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use parking_lot::Mutex;

use super::word_io;

const MIB_WORDS: usize = 1 << 17;
const WORDS: usize = 2;
const ENTRIES: usize = 4;
/// A bucket is a cache line, and starts on one.
const ALIGN_WORDS: usize = WORDS * ENTRIES;

/// An entry whose first word is 0 is free, and a bucket fills from the front.
#[derive(Debug)]
pub(crate) struct Buckets {
    words: Box<[AtomicU64]>,
    start: usize,
    most_mib: usize,
    used_mib: AtomicUsize,
    /// The buckets used in each mebibyte, less one. Only tests use fewer than all.
    bucket_mask: usize,
    /// Gives the first hash of an entry's key, for when the entry may have to move.
    first_hash: fn(&Entry) -> u64,
    /// Kept apart, so that writing it does not evict the fields above from other cores.
    growth: Box<Growth>,
}

#[derive(Debug, Default)]
#[repr(align(128))]
struct Growth {
    evictions: AtomicUsize,
    splitting: Mutex<()>,
}

pub(crate) type Entry = [AtomicU64; WORDS];
pub(crate) type Bucket = [Entry; ENTRIES];

impl Buckets {
    /// Buckets in a mebibyte.
    pub const IN_A_MIB: usize = MIB_WORDS / WORDS / ENTRIES;
    const EVICTIONS_TO_GROW: usize = Self::IN_A_MIB / 16;

    /// At most `mib` mebibytes, unless the system refuses them. A page costs nothing until it is used.
    pub fn new(mib: usize, first_hash: fn(&Entry) -> u64) -> Option<Self> {
        let words: Box<[AtomicU64]> =
            bytemuck::try_zeroed_slice_box(mib.checked_mul(MIB_WORDS)? + ALIGN_WORDS).ok()?;
        #[cfg(target_os = "linux")]
        ask_for_huge_pages(&words[MIB_WORDS..]);
        let start = words.as_ptr().align_offset(ALIGN_WORDS * 8).min(ALIGN_WORDS);
        let (used_mib, bucket_mask) = (AtomicUsize::new(1), Self::IN_A_MIB - 1);
        let growth = Box::default();
        Some(Self { words, start, most_mib: mib, used_mib, bucket_mask, first_hash, growth })
    }

    /// Leaves it sixteen buckets, which must forget all the time.
    #[cfg(test)]
    pub fn make_tiny(&mut self) {
        (self.most_mib, self.bucket_mask) = (1, 15);
    }

    /// Only the first mebibyte is wiped, since a split overwrites the whole of the next.
    pub fn clear(&mut self) {
        *self.used_mib.get_mut() = 1;
        *self.growth.evictions.get_mut() = 0;
        self.words[self.start..][..MIB_WORDS].iter_mut().for_each(|word| *word.get_mut() = 0);
    }

    /// Finds the buckets of many keys, having looked only once at how much is in use. The low bits
    /// of one hash choose the mebibyte, and those of a second the bucket in it.
    #[inline]
    pub fn finder<'a>(&'a self) -> impl Fn(u64, u64) -> &'a Bucket + Copy {
        let (all, used, bucket_mask) = (self.all(), self.used_mib.load(Relaxed), self.bucket_mask);
        let mask = usize::MAX >> used.leading_zeros();
        move |first, second| {
            let mib = first as usize & mask;
            let mib = select_unpredictable(mib < used, mib, mib & mask >> 1);
            &all[mib * Self::IN_A_MIB + (second as usize & bucket_mask)]
        }
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.used_mib.load(Relaxed) == self.most_mib
    }

    /// Writes how many mebibytes are in use, and gives their buckets.
    pub fn save_size(&self, out: &mut dyn Write) -> io::Result<&[Bucket]> {
        let mib = self.used_mib.load(Relaxed);
        word_io::write(out, &[mib as u64])?;
        Ok(&self.all()[..mib * Self::IN_A_MIB])
    }

    /// Takes into use as many mebibytes as were saved, or gives `QuotaExceeded` if it has too few. No
    /// other thread may be using it.
    pub fn load_size(&self, input: &mut dyn Read) -> io::Result<()> {
        let [mib] = word_io::read(input)?;
        if mib > self.most_mib as u64 {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        (self.used_mib.load(Relaxed)..mib as usize).for_each(|new| self.split(new));
        Ok(())
    }

    /// Hears that an entry was crowded out.
    pub fn note_eviction(&self) {
        let Growth { evictions, splitting } = &*self.growth;
        if !self.is_full()
            && evictions.fetch_add(1, Relaxed) >= Self::EVICTIONS_TO_GROW
            && let Some(_alone) = splitting.try_lock()
            && !self.is_full()
        {
            evictions.store(0, Relaxed);
            self.split(self.used_mib.load(Relaxed));
        }
    }

    /// Shares the entries of one mebibyte with the `new` one, by one more bit of their keys. They
    /// are copied before it comes into use and removed after, so other threads miss few of them.
    fn split(&self, new: usize) {
        let (bit, first_hash) = (1 << new.ilog2(), self.first_hash);
        let buckets = |mib: usize| &self.all()[mib * Self::IN_A_MIB..][..Self::IN_A_MIB];
        let gather = |into: usize, wanted: usize| {
            let belongs = |entry: &&Entry| {
                entry[0].load(Relaxed) != 0 && first_hash(entry) as usize & bit == wanted
            };
            for (from, to) in buckets(new - bit).iter().zip(buckets(into)) {
                let mut places = to.iter();
                for (entry, place) in from.iter().filter(belongs).zip(&mut places) {
                    place[0].store(entry[0].load(Relaxed), Relaxed);
                    place[1].store(entry[1].load(Relaxed), Relaxed);
                }
                places.flatten().for_each(|word| word.store(0, Relaxed));
            }
        };
        gather(new, bit);
        self.used_mib.store(new + 1, Relaxed);
        gather(new - bit, 0);
    }

    #[inline]
    fn all(&self) -> &[Bucket] {
        self.words[self.start..].as_chunks().0.as_chunks().0
    }
}

/// Starts to load a bucket. Touching many before reading any lets their waits overlap.
#[allow(unsafe_code, reason = "a plain load would hold up the work behind it until the line came")]
#[inline]
pub(crate) fn touch(bucket: &Bucket) {
    // SAFETY: every x86-64 processor has the instruction, and it changes nothing.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(bucket.as_ptr().cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    std::hint::black_box(bucket[0][0].load(Relaxed));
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
