//! Known losses, indexed by what leads to them.
//!
//! If 3 4 7 is lost, then any heap that can become 7 has a winning move when the other heaps are
//! 3 4. So under the key 3 4 this keeps the set of such heaps, and one probe then does for all the
//! options of a heap.
//!
//! The key is exact. Each heap has its own odd prime, and some heaps' *number* is the product of
//! their primes. Odd numbers have inverses modulo 2^64, so taking a heap away is a multiplication
//! too. Heaps whose number would pass [`NUMBERS`] are not indexed.
//!
//! An entry is a set of heaps, and the key xored with that set. Words from different writes do not
//! fit together, so an entry that two threads write at once matches nothing.

use std::hint::select_unpredictable;
use std::io::{self, Read, Write};
use std::sync::atomic::Ordering::Relaxed;

use crate::search::{Bucket, Buckets, Entry, touch, word_io};

/// The heaps in one word, each with one bit for other heaps without a star, and one for them with it.
const BAND: u16 = 32;
const BANDS: u64 = 16;
pub(super) const NUMBERS: u64 = u64::MAX / BANDS;
/// Odd, so that multiplying by it spreads keys over the table and still keeps them distinct.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

/// A heap's prime, and its inverse. No heap at all has 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prime {
    pub value: u64,
    pub inverse: u64,
}

impl Prime {
    pub const NONE: Self = Self { value: 1, inverse: 1 };

    pub fn next(self) -> Self {
        let is_prime =
            |number: &u64| (3..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor));
        let value = (self.value + 2..u64::MAX).step_by(2).find(is_prime).unwrap_or(1);
        // Newton's iteration doubles the number of right bits, of which there are three at first.
        let improve =
            |inverse: u64, _| inverse.wrapping_mul(2_u64.wrapping_sub(value.wrapping_mul(inverse)));
        Self { value, inverse: (0..5).fold(value, improve) }
    }
}

/// Some heaps of one band.
#[derive(Clone, Copy, Debug)]
pub(super) struct HeapSet {
    pub band: u16,
    pub bits: u64,
}

impl HeapSet {
    #[inline]
    pub fn of(heap: u16, star: bool) -> Self {
        Self { band: heap / BAND, bits: 1 << (2 * (heap % BAND) + u16::from(star)) }
    }

    /// The same heaps, with the star beside them flipped if `flips`.
    #[inline]
    pub fn flipped(self, flips: bool) -> Self {
        const STARLESS: u64 = u64::MAX / 3;
        let flipped = (self.bits & STARLESS) << 1 | self.bits >> 1 & STARLESS;
        Self { bits: if flips { flipped } else { self.bits }, ..self }
    }
}

pub(super) struct Refutations {
    pub buckets: Buckets,
}

impl Refutations {
    pub fn new(mib: usize) -> Option<Self> {
        Some(Self { buckets: Buckets::new(mib, first_hash)? })
    }

    /// Starts to load, for each number of other heaps and each set that it is given, what is kept of that band.
    #[inline]
    pub fn fetcher<'a>(&'a self) -> impl Fn(u64, HeapSet) -> Probe<'a> + Copy {
        let find = self.buckets.finder();
        move |others, set| {
            let key = others.wrapping_mul(BANDS).wrapping_add(set.band.into()).wrapping_mul(SPREAD);
            let bucket = find(mib_bits(key), key >> 50);
            touch(bucket);
            Probe { key, bucket, bits: set.bits }
        }
    }

    /// Notes that the probed heaps have a winning move beside the others.
    #[inline]
    pub fn add(&self, Probe { key, bucket, bits }: Probe) {
        let usable = |entry| {
            let (check, kept) = words_of(entry);
            (check ^ kept == key || check | kept == 0).then_some((entry, kept))
        };
        let own_or_free = bucket.iter().find_map(usable);
        // The older entries, at the front, are of the smaller positions that come up most.
        let (entry, kept) = own_or_free.unwrap_or((&bucket[2 + (key >> 25 & 1) as usize], 0));
        if bits & !kept != 0 {
            entry[0].store(key ^ (kept | bits), Relaxed);
            entry[1].store(kept | bits, Relaxed);
        }
        if own_or_free.is_none() {
            self.buckets.note_eviction();
        }
    }

    /// Writes the mebibytes in use, and each entry's set and key. An empty set ends them. Other
    /// threads may go on adding entries meanwhile.
    pub fn save(&self, out: &mut dyn Write) -> io::Result<()> {
        let (used, find) = (self.buckets.save_size(out)?, self.buckets.finder());
        for bucket in used {
            for (check, kept) in bucket.iter().map(words_of).filter(|&(_, kept)| kept != 0) {
                // Words from different writes give a key that belongs in another bucket.
                let key = check ^ kept;
                if std::ptr::eq(find(mib_bits(key), key >> 50), bucket) {
                    word_io::write(out, &[kept, key])?;
                }
            }
        }
        word_io::write(out, &[0, 0])
    }

    /// Adds what [`Self::save`] wrote. A table that is too small for it gives `QuotaExceeded`.
    pub fn load(&self, input: &mut dyn Read) -> io::Result<()> {
        self.buckets.load_size(input)?;
        while let [bits @ 1..=u64::MAX, key] = word_io::read(input)? {
            self.add(Probe { key, bucket: self.buckets.finder()(mib_bits(key), key >> 50), bits });
        }
        Ok(())
    }
}

/// Some heaps beside some others, whose bucket is on its way to the cache.
#[derive(Clone, Copy)]
pub(super) struct Probe<'a> {
    key: u64,
    bucket: &'a Bucket,
    bits: u64,
}

impl Probe<'_> {
    /// Whether one of the heaps is known to have a winning move there. It takes no branch, since
    /// no processor could predict one.
    #[inline]
    pub fn is_refuted(self) -> bool {
        let mut known = 0;
        for (check, kept) in self.bucket.iter().map(words_of) {
            known = select_unpredictable(check ^ kept == self.key, kept, known);
        }
        known & self.bits != 0
    }
}

#[inline]
fn words_of(entry: &Entry) -> (u64, u64) {
    (entry[0].load(Relaxed), entry[1].load(Relaxed))
}

fn first_hash(entry: &Entry) -> u64 {
    let (check, kept) = words_of(entry);
    mib_bits(check ^ kept)
}

/// The high bits of a product are the well-mixed ones. The top 14 choose the bucket, and these the mebibyte.
#[inline]
fn mib_bits(key: u64) -> u64 {
    key >> 34
}
