//! The inner loops of [`Vectors`], which says what they do, for AVX2 and AVX-512. Where wider
//! vectors would gain little, AVX-512 uses the loops for AVX2.
//!
//! They count with indices, since `zip` and `array::map` stay calls in a build without link-time
//! optimisation, which makes them several times as slow.

#![expect(unsafe_code, reason = "instructions that not every x86-64 processor has")]
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]
#![expect(clippy::needless_range_loop, reason = "see above")]
#![expect(clippy::cast_possible_wrap, reason = "the intrinsics take bits as signed numbers")]

#[allow(clippy::wildcard_imports, reason = "there are dozens, and their prefix names them")]
use std::arch::x86_64::*;

use super::vectors::{
    BitRanges, FAR_WIDTH, GROUP, LaneBits, MARGIN, RarePart, RunBytes, STRIP, SpanSet, Vectors,
};

/// The table of a shuffle that turns a number below 8 into that bit, and the second lookup byte of
/// a value from another span into 0.
const EACH_BIT: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

/// The vector at the start of `items`.
///
/// # Safety
///
/// Any bits must make a `V`.
#[inline(always)]
unsafe fn load<V, T: bytemuck::Pod>(items: &[T]) -> V {
    assert!(size_of_val(items) >= size_of::<V>());
    // SAFETY: the bytes are there, as just checked.
    unsafe { items.as_ptr().cast::<V>().read_unaligned() }
}

/// Reads the other parts of splits, `WIDTH` at a time, from `N` rows. A mask keeps them in bounds,
/// as a check of each would cost more than its load.
struct RowLoader<'a, const N: usize, const WIDTH: usize> {
    bytes: &'a [u8],
    mask: usize,
    rows: [usize; N],
}

impl<'a, const N: usize, const WIDTH: usize> RowLoader<'a, N, WIDTH> {
    #[inline(always)]
    fn new(bytes: &'a [u8], rows: [usize; N], column: usize) -> Self {
        let size = bytes.len().saturating_sub(MARGIN);
        assert!(size.is_power_of_two() && column <= MARGIN - WIDTH);
        assert!(rows.iter().all(|&row| row < size));
        Self { bytes: &bytes[column..], mask: size - 1, rows }
    }

    #[inline(always)]
    fn at(&self, start: u32, row: usize) -> &'a [u8; WIDTH] {
        let start = (start as usize & self.mask) ^ self.rows[row];
        // SAFETY: both are below a power of two, so their xor is, and `WIDTH` bytes follow that.
        unsafe { &*self.bytes.as_ptr().add(start).cast() }
    }
}

/// AVX2, and with `WIDE` also AVX-512. A value exists only if this processor has the instructions.
#[derive(Clone, Copy, Debug)]
pub(super) struct X86<const WIDE: bool>(());
pub(super) type Avx2 = X86<false>;
pub(super) type Avx512 = X86<true>;

/// Gives an instruction set its features. Its `enter` runs a job in code that is compiled for them.
macro_rules! features {
    ($name:ident: $($feature:tt),+) => {
        impl $name {
            pub fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }

            $(#[target_feature(enable = $feature)])+
            fn enter<R>(job: impl FnOnce() -> R) -> R {
                job()
            }
        }
    };
}

features!(Avx2: "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
features!(Avx512: "avx2", "avx512bw", "avx512vl", "avx512vbmi", "bmi1", "bmi2", "lzcnt", "popcnt");

// SAFETY, for each block below: what it loads and transmutes are plain integers, and
// `self` exists only if `detect` found the features that its instructions need.

impl<const WIDE: bool> Vectors for X86<WIDE> {
    #[inline(always)]
    fn run<R>(self, job: impl FnOnce() -> R) -> R {
        unsafe { if WIDE { Avx512::enter(job) } else { Avx2::enter(job) } }
    }

    #[inline(always)]
    fn add_far_splits(
        self,
        bytes: &[u8],
        parts: &[RarePart],
        row: usize,
        column: usize,
        sets: &mut [u16; FAR_WIDTH],
    ) {
        let loader = RowLoader::<1, FAR_WIDTH>::new(bytes, [row], column);
        unsafe {
            let mut halves = [[_mm256_setzero_si256(); 2]; FAR_WIDTH / 32];
            for part in parts {
                let (others, bits) =
                    (loader.at(part.start, 0), &BITS.0[usize::from(part.place) % GROUP]);
                let low_bits = _mm256_broadcastsi128_si256(load(bits));
                let high_bits = _mm256_broadcastsi128_si256(load(&bits[GROUP..]));
                for step in 0..FAR_WIDTH / 32 {
                    let (others, [low, high]) = (load(&others[32 * step..]), &mut halves[step]);
                    *low = _mm256_or_si256(*low, _mm256_shuffle_epi8(low_bits, others));
                    *high = _mm256_or_si256(*high, _mm256_shuffle_epi8(high_bits, others));
                }
            }
            let sets = sets.as_chunks_mut::<16>().0;
            for step in 0..FAR_WIDTH / 32 {
                let low = _mm256_permute4x64_epi64::<IN_ORDER>(halves[step][0]);
                let high = _mm256_permute4x64_epi64::<IN_ORDER>(halves[step][1]);
                let joined = [_mm256_unpacklo_epi8(low, high), _mm256_unpackhi_epi8(low, high)];
                for half in 0..2 {
                    let sets = &mut sets[2 * step + half];
                    *sets = bytemuck::cast(_mm256_or_si256(load(sets), joined[half]));
                }
            }
        }
    }

    #[inline(always)]
    fn near_splits<const N: usize>(
        self,
        bytes: &[u8],
        parts: &[RarePart],
        rows: [usize; N],
        column: usize,
    ) -> [[u16; STRIP]; N] {
        let loader = RowLoader::<N, STRIP>::new(bytes, rows, column);
        unsafe {
            // The low half of a vector has the low bytes of the sets, and the high half the others.
            let mut halves = [_mm256_setzero_si256(); N];
            for part in parts {
                let bits = load(&BITS.0[usize::from(part.place) % GROUP]);
                for row in 0..N {
                    let others = _mm256_broadcastsi128_si256(load(loader.at(part.start, row)));
                    halves[row] = _mm256_or_si256(halves[row], _mm256_shuffle_epi8(bits, others));
                }
            }
            let mut sets = [[0; STRIP]; N];
            for row in 0..N {
                let both = _mm256_permute4x64_epi64::<IN_ORDER>(halves[row]);
                sets[row] =
                    bytemuck::cast(_mm256_unpacklo_epi8(both, _mm256_bsrli_epi128::<8>(both)));
            }
            sets
        }
    }

    #[inline(always)]
    fn cover(
        self,
        bitmaps: &[u8],
        list: &[BitRanges],
        shifts: &[u32],
        needed: &LaneBits,
        uncovered: &mut LaneBits,
    ) -> usize {
        unsafe {
            let needed: [__m256i; 2] = load(needed);
            let mut left: [__m256i; 2] = load(uncovered);
            let last = bitmaps.len().checked_sub(64).expect("the bitmaps hold a range");
            let mut used = 0;
            for ranges in list {
                let any = _mm256_or_si256(
                    _mm256_and_si256(left[0], needed[0]),
                    _mm256_and_si256(left[1], needed[1]),
                );
                if _mm256_testz_si256(any, any) == 1 {
                    break;
                }
                let mut union = [_mm256_setzero_si256(); 2];
                for byte in ranges.bytes {
                    // This one comparison costs less than the two of a checked slice.
                    assert!(byte as usize <= last);
                    let range =
                        bitmaps.as_ptr().add(byte as usize).cast::<[__m256i; 2]>().read_unaligned();
                    union =
                        [_mm256_or_si256(union[0], range[0]), _mm256_or_si256(union[1], range[1])];
                }
                // A shift carries bits into each word from the next.
                let mut next_words = [
                    _mm256_permute2x128_si256::<0x21>(union[0], union[1]),
                    _mm256_permute2x128_si256::<0x81>(union[1], union[1]),
                ];
                for half in 0..2 {
                    next_words[half] = _mm256_alignr_epi8::<8>(next_words[half], union[half]);
                }
                for shift in shifts {
                    let down = _mm256_set1_epi64x((ranges.bit + shift).into());
                    let up = _mm256_sub_epi64(_mm256_set1_epi64x(64), down);
                    for half in 0..2 {
                        let carry = _mm256_sllv_epi64(next_words[half], up);
                        let shifted = _mm256_or_si256(_mm256_srlv_epi64(union[half], down), carry);
                        left[half] = _mm256_andnot_si256(shifted, left[half]);
                    }
                }
                used += 1;
            }
            *uncovered = bytemuck::cast(left);
            used
        }
    }

    #[inline(always)]
    fn any_opposite(self, left: &[u16; 128], right: &[u16; 128], value: u16) -> bool {
        if WIDE {
            return Self::any_opposite_512(left, right, value);
        }
        unsafe {
            let (value, mut any) = (_mm256_set1_epi16(value as i16), _mm256_setzero_si256());
            let backwards = _mm256_broadcastsi128_si256(load(&[
                14u8, 15, 12, 13, 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1,
            ]));
            for chunk in 0..8 {
                let (left, right) = (&left[16 * chunk..], &right[16 * (7 - chunk)..]);
                let right = _mm256_permute4x64_epi64::<0b01_00_11_10>(load(right));
                let xor = _mm256_xor_si256(load(left), _mm256_shuffle_epi8(right, backwards));
                any = _mm256_or_si256(any, _mm256_cmpeq_epi16(xor, value));
            }
            _mm256_movemask_epi8(any) != 0
        }
    }

    #[inline(always)]
    fn look_up(self, values @ [bytes, bits]: &RunBytes, wanted: &SpanSet) -> u64 {
        if WIDE {
            return Self::look_up_512(values, wanted);
        }
        unsafe {
            let each_bit = _mm256_broadcastsi128_si256(load(&EACH_BIT));
            let mut quarters = [_mm256_setzero_si256(); 4];
            for quarter in 0..4 {
                quarters[quarter] = _mm256_broadcastsi128_si256(load(&wanted[2 * quarter..]));
            }
            let mut hits = 0;
            for start in [0, 32] {
                let bytes = load(&bytes[start..]);
                let bits = _mm256_shuffle_epi8(each_bit, load(&bits[start..]));
                // A shuffle reads the low four bits of a byte, and gives 0 if the top bit is set.
                // A blend reads the top bit.
                let (odd, upper) = (_mm256_slli_epi16::<3>(bytes), _mm256_slli_epi16::<2>(bytes));
                let mut halves = [bytes; 2];
                for half in 0..2 {
                    let first = _mm256_shuffle_epi8(quarters[2 * half], bytes);
                    let second = _mm256_shuffle_epi8(quarters[2 * half + 1], bytes);
                    halves[half] = _mm256_blendv_epi8(first, second, odd);
                }
                let found = _mm256_and_si256(_mm256_blendv_epi8(halves[0], halves[1], upper), bits);
                let misses = _mm256_movemask_epi8(_mm256_cmpeq_epi8(found, _mm256_setzero_si256()));
                hits |= u64::from(!misses.cast_unsigned()) << start;
            }
            hits
        }
    }

    #[inline(always)]
    fn top_bits(self, bytes: &[u8; 64]) -> u64 {
        if WIDE {
            return Self::top_bits_512(bytes);
        }
        let (low, high) = unsafe {
            (_mm256_movemask_epi8(load(bytes)), _mm256_movemask_epi8(load(&bytes[32..])))
        };
        u64::from(low.cast_unsigned()) | u64::from(high.cast_unsigned()) << 32
    }
}

/// For each place in a group, two tables of a shuffle: the low and the high byte of the set that
/// holds just that place xor the index.
#[repr(align(64))]
struct Bits([[u8; 2 * GROUP]; GROUP]);

static BITS: Bits = {
    let (mut tables, mut entry) = ([[0; 2 * GROUP]; GROUP], 0);
    while entry < GROUP * GROUP {
        let (place, index) = (entry / GROUP, entry % GROUP);
        [tables[place][index], tables[place][GROUP + index]] =
            (1u16 << (place ^ index)).to_le_bytes();
        entry += 1;
    }
    Bits(tables)
};

/// Undoes the interleaving of two vectors' halves by a packing instruction.
const IN_ORDER: i32 = 0b11_01_10_00;

/// The loops that gain from vectors of 512 bits. They are called only if `WIDE`.
impl<const WIDE: bool> X86<WIDE> {
    #[inline(always)]
    fn any_opposite_512(left: &[u16; 128], right: &[u16; 128], value: u16) -> bool {
        unsafe {
            let (value, mut least) = (_mm512_set1_epi16(value as i16), _mm512_set1_epi16(1));
            let backwards = _mm512_set_epi16(
                0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22,
                23, 24, 25, 26, 27, 28, 29, 30, 31,
            );
            for chunk in 0..4 {
                let (left, right) = (&left[32 * chunk..], &right[32 * (3 - chunk)..]);
                let right = _mm512_permutexvar_epi16(backwards, load(right));
                let xor = _mm512_xor_si512(_mm512_xor_si512(load(left), right), value);
                least = _mm512_min_epu16(least, xor);
            }
            _mm512_testn_epi16_mask(least, least) != 0
        }
    }

    #[inline(always)]
    fn look_up_512([bytes, bits]: &RunBytes, wanted: &SpanSet) -> u64 {
        unsafe {
            let (bytes, bits) = (load(bytes), load(bits));
            let found = _mm512_permutexvar_epi8(bytes, load(wanted));
            let bits = _mm512_shuffle_epi8(_mm512_broadcast_i32x4(load(&EACH_BIT)), bits);
            _mm512_test_epi8_mask(found, bits) & !_mm512_movepi8_mask(bytes)
        }
    }

    #[inline(always)]
    fn top_bits_512(bytes: &[u8; 64]) -> u64 {
        unsafe { _mm512_movepi8_mask(load(bytes)) }
    }
}
