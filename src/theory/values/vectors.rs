//! The few inner loops that gain from vector instructions, in portable code. The methods are generic
//! over [`Vectors`], and the versions in `x86` must compute just what these do.

// For the sparse method. It works on a block of consecutive heaps, each of which is a *lane*.

/// The most lanes, and the words that hold a bit for each.
pub(super) const LANES: usize = 64 * WORDS;
pub(super) const WORDS: usize = 8;
pub(super) type LaneBits = [u64; WORDS];
/// The values in a *group*, which is as many as a set of two bytes holds. Each group has a *row*
/// with a byte for each heap: the place of its value in the group, or [`ABSENT`].
pub(super) const GROUP: usize = 16;
pub(super) const ABSENT: u8 = 0x80;
/// How many lanes [`Vectors::add_far_splits`] takes at once.
pub(super) const FAR_WIDTH: usize = 128;
/// The lanes in a *strip*, which is as many as [`Vectors::near_splits`] takes at once.
pub(super) const STRIP: usize = 16;
/// How many bytes after the last row those two may read.
pub(super) const MARGIN: usize = LANES;

// For the dense method.

/// The splits in a *run*, which is as many as [`Vectors::look_up`] takes at once.
pub(super) const RUN: usize = 64;
/// The values in a *span*, which is as many as [`Vectors::look_up`] can look for.
pub(super) const SPAN: usize = 512;
pub(super) type SpanSet = [u64; SPAN / 64];
/// The values that [`lookup_bytes`] can hold are below this.
pub(super) const LOOKUP_BOUND: usize = 8 * SPAN;

/// A value, arranged for [`Vectors::look_up`]. The first byte says which byte of a span's set has
/// the value, and the second which bit. The top bit of both, and bit 3 of the second, say which
/// span.
#[inline]
pub(super) fn lookup_bytes(value: u16) -> [u8; 2] {
    let (byte, bit) = (value >> 3 & 63, value & 7);
    [(byte | value >> 4 & 128) as u8, (bit | value >> 6 & 8 | value >> 3 & 128) as u8]
}

/// The first and the second [`lookup_bytes`] of [`RUN`] values.
pub(super) type RunBytes = [[u8; RUN]; 2];

/// The fixed part of some splits, whose other parts are consecutive heaps.
#[derive(Clone, Copy, Debug)]
pub(super) struct RarePart {
    /// Where the other parts begin in the row of this part's own group.
    pub start: u32,
    /// The place of its value in its group.
    pub place: u8,
}

/// Some ranges of [`LANES`] bits in a bitmap, which each begin at the same bit of some byte.
#[derive(Clone, Copy, Debug)]
pub(super) struct BitRanges {
    pub bytes: [u32; 8],
    pub bit: u32,
}

impl BitRanges {
    /// Just the range that begins at `bit`.
    #[inline]
    pub fn one(bit: usize) -> Self {
        Self { bytes: [(bit / 8) as u32; _], bit: bit as u32 % 8 }
    }
}

/// An instruction set. A value of the type exists only if this processor has it.
pub(super) trait Vectors: Copy + Send + Sync + 'static {
    /// Whether [`Self::look_up`] is any faster than marking each split.
    const HAS_FAST_LOOKUP: bool = true;

    /// Runs `job`, which should be inlined, compiled for this instruction set.
    fn run<R>(self, job: impl FnOnce() -> R) -> R {
        job()
    }

    /// Adds the splits with each of `parts` to `sets`. The other parts begin `column` after byte
    /// `part.start ^ row` of `bytes`, which has a power of two bytes and then the [`MARGIN`].
    #[inline]
    fn add_far_splits(
        self,
        bytes: &[u8],
        parts: &[RarePart],
        row: usize,
        column: usize,
        sets: &mut [u16; FAR_WIDTH],
    ) {
        add_splits(bytes, parts, row, column, sets);
    }

    /// The same for fewer heaps, and for several rows at once.
    #[inline]
    fn near_splits<const N: usize>(
        self,
        bytes: &[u8],
        parts: &[RarePart],
        rows: [usize; N],
        column: usize,
    ) -> [[u16; STRIP]; N] {
        rows.map(|row| {
            let mut sets = [0; STRIP];
            add_splits(bytes, parts, row, column, &mut sets);
            sets
        })
    }

    /// Removes from `uncovered` the ranges of `list`, each moved on by each of `shifts`, until it
    /// has none of `needed`. Returns how many entries that took. A shift is at most 56, and bits
    /// that lie 512 or more past a range's first byte are taken as 0.
    #[inline]
    fn cover(
        self,
        bitmaps: &[u8],
        list: &[BitRanges],
        shifts: &[u32],
        needed: &LaneBits,
        uncovered: &mut LaneBits,
    ) -> usize {
        for (used, ranges) in list.iter().enumerate() {
            if (0..WORDS).fold(0, |any, word| any | needed[word] & uncovered[word]) == 0 {
                return used;
            }
            let mut union = [0; WORDS + 1];
            for byte in ranges.bytes {
                let words = bitmaps[byte as usize..][..8 * WORDS].as_chunks().0;
                union
                    .iter_mut()
                    .zip(words)
                    .for_each(|(all, &word)| *all |= u64::from_le_bytes(word));
            }
            for shift in shifts.iter().map(|shift| shift + ranges.bit) {
                for (word, lanes) in uncovered.iter_mut().enumerate() {
                    *lanes &= !(union[word] >> shift | union[word + 1] << 1 << (63 - shift));
                }
            }
        }
        list.len()
    }

    /// Whether `value` is ever the xor of one of `left` and its opposite, from the other end of
    /// `right`.
    #[inline]
    fn any_opposite(self, left: &[u16; 128], right: &[u16; 128], value: u16) -> bool {
        left.iter().zip(right.iter().rev()).fold(1, |least, (a, b)| least.min(a ^ b ^ value)) == 0
    }

    /// A bit for each of `values` that is in `wanted`, a set of the values below [`SPAN`].
    #[inline]
    fn look_up(self, values: &RunBytes, wanted: &SpanSet) -> u64 {
        (0..RUN).fold(0, |hits, i| {
            let (byte, bit) = (values[0][i], values[1][i]);
            let value = 8 * usize::from(byte % 64) + usize::from(bit % 8);
            hits | (u64::from(byte < 64 && bit < 8) & wanted[value / 64] >> (value % 64)) << i
        })
    }

    /// The top bit of each byte.
    #[inline]
    fn top_bits(self, bytes: &[u8; 64]) -> u64 {
        // The product gathers eight bits in its top byte.
        let gather = |eight| {
            (u64::from_le_bytes(eight) & 0x8080_8080_8080_8080).wrapping_mul(0x0002_0408_1020_4081)
                >> 56
        };
        bytes.as_chunks().0.iter().rev().fold(0, |bits, &eight| bits << 8 | gather(eight))
    }
}

#[inline]
fn add_splits<const N: usize>(
    bytes: &[u8],
    parts: &[RarePart],
    row: usize,
    column: usize,
    sets: &mut [u16; N],
) {
    for part in parts {
        let others = &bytes[(part.start as usize ^ row) + column..][..N];
        for (set, &other) in sets.iter_mut().zip(others) {
            *set |= u16::from(other < ABSENT) << ((other ^ part.place) % GROUP as u8);
        }
    }
}

/// What every processor has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Portable;

impl Vectors for Portable {
    const HAS_FAST_LOOKUP: bool = false;
}
