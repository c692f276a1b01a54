//! The inner loops for AVX2 and AVX-512.

#![expect(unsafe_code, reason = "instructions that not every x86-64 processor has")]
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]
#![expect(clippy::cast_possible_wrap, reason = "the intrinsics take bits as signed numbers")]

#[expect(clippy::wildcard_imports, reason = "there are dozens, and their prefix names them")]
use std::arch::x86_64::*;

use super::{Row, SIFT, Vectors, words_at};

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

/// Declares the proof of some features, and the way into code that is compiled for them.
macro_rules! instruction_set {
    ($name:ident: $($feature:tt),+) => {
        #[derive(Clone, Copy, Debug)]
        pub struct $name(());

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

instruction_set!(Avx2: "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
instruction_set!(Avx512: "avx512bw", "avx512vl", "avx512vbmi2", "bmi1", "bmi2", "lzcnt", "popcnt");

// SAFETY, for each block below: what it loads and transmutes are plain integers, and
// `self` exists only if `detect` found the features that its instructions need.

impl Vectors for Avx2 {
    const PACE: usize = 3;

    #[inline(always)]
    fn run<R>(self, job: impl FnOnce() -> R) -> R {
        unsafe { Self::enter(job) }
    }

    #[inline(always)]
    fn or_shifted(self, row: &mut Row, bitmap: &[u64], origin: usize, parts: &[u32]) {
        unsafe {
            let mut sums: [__m256i; 2] = bytemuck::cast(*row);
            for &part in parts {
                let (words, shift) = words_at(bitmap, origin - part as usize);
                let down = _mm256_set1_epi64x(shift as i64);
                let up = _mm256_sub_epi64(_mm256_set1_epi64x(64), down);
                for (half, sum) in sums.iter_mut().enumerate() {
                    let low = _mm256_srlv_epi64(load(&words[4 * half..]), down);
                    let high = _mm256_sllv_epi64(load(&words[4 * half + 1..]), up);
                    *sum = _mm256_or_si256(*sum, _mm256_or_si256(low, high));
                }
            }
            *row = bytemuck::cast(sums);
        }
    }

    #[inline(always)]
    fn equal(self, values: &[u16; 64], value: u16) -> u64 {
        unsafe {
            let value = _mm256_set1_epi16(value as i16);
            let mut bits = 0;
            for start in [0, 32] {
                let low = _mm256_cmpeq_epi16(load(&values[start..]), value);
                let high = _mm256_cmpeq_epi16(load(&values[start + 16..]), value);
                let bytes = _mm256_permute4x64_epi64::<IN_ORDER>(_mm256_packs_epi16(low, high));
                bits |= u64::from(_mm256_movemask_epi8(bytes).cast_unsigned()) << start;
            }
            bits
        }
    }

    #[inline(always)]
    fn any_xor(self, left: &[[u8; 64]], right: &[[u8; 64]], value: u8) -> bool {
        unsafe {
            let (value, mut any) = (_mm256_set1_epi8(value as i8), _mm256_setzero_si256());
            for (left, right) in left.iter().zip(right) {
                for start in [0, 32] {
                    let xor = _mm256_xor_si256(load(&left[start..]), load(&right[start..]));
                    any = _mm256_or_si256(any, _mm256_cmpeq_epi8(xor, value));
                }
            }
            _mm256_movemask_epi8(any) != 0
        }
    }

    #[inline(always)]
    fn sift(self, left: &[u16; SIFT], right: &[u16; SIFT], base: u16, wanted: &[u64]) -> u32 {
        unsafe {
            let base = _mm256_set1_epi16(base as i16);
            let low = _mm256_xor_si256(_mm256_xor_si256(load(left), load(right)), base);
            let high = _mm256_xor_si256(load(&left[16..]), load(&right[16..]));
            // Packing saturates, so a value outside the span has its top bit set, and a shuffle
            // by such a byte gives 0.
            let bytes = _mm256_packus_epi16(low, _mm256_xor_si256(high, base));
            let bits = _mm256_shuffle_epi8(_mm256_set1_epi64x(EACH_BIT as i64), bytes);
            let places = _mm256_and_si256(_mm256_srli_epi16::<3>(bytes), _mm256_set1_epi8(15));
            let entries = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(load(wanted)), places);
            let misses = _mm256_cmpeq_epi8(_mm256_and_si256(entries, bits), _mm256_setzero_si256());
            !_mm256_movemask_epi8(_mm256_permute4x64_epi64::<IN_ORDER>(misses)).cast_unsigned()
        }
    }
}

/// Undoes the interleaving of two vectors' halves by a packing instruction.
const IN_ORDER: i32 = 0b11_01_10_00;
/// Byte `i` has bit `i` set.
const EACH_BIT: u64 = 0x8040_2010_0804_0201;

impl Vectors for Avx512 {
    const SPAN: usize = 512;
    const PACE: usize = 8;

    #[inline(always)]
    fn run<R>(self, job: impl FnOnce() -> R) -> R {
        unsafe { Self::enter(job) }
    }

    #[inline(always)]
    fn or_shifted(self, row: &mut Row, bitmap: &[u64], origin: usize, parts: &[u32]) {
        unsafe {
            let mut sum = load(row);
            for &part in parts {
                let start = origin - part as usize;
                let (words, _) = words_at(bitmap, start);
                let shift = _mm512_set1_epi64(start as i64);
                sum =
                    _mm512_or_si512(sum, _mm512_shrdv_epi64(load(words), load(&words[1..]), shift));
            }
            *row = std::mem::transmute::<__m512i, Row>(sum);
        }
    }

    #[inline(always)]
    fn equal(self, values: &[u16; 64], value: u16) -> u64 {
        unsafe {
            let value = _mm512_set1_epi16(value as i16);
            let low = _mm512_cmpeq_epi16_mask(load(values), value);
            u64::from(low) | u64::from(_mm512_cmpeq_epi16_mask(load(&values[32..]), value)) << 32
        }
    }

    #[inline(always)]
    fn any_xor(self, left: &[[u8; 64]], right: &[[u8; 64]], value: u8) -> bool {
        unsafe {
            let (value, mut least) = (_mm512_set1_epi8(value as i8), _mm512_set1_epi8(1));
            for (left, right) in left.iter().zip(right) {
                let xor = _mm512_xor_si512(_mm512_xor_si512(load(left), load(right)), value);
                least = _mm512_min_epu8(least, xor);
            }
            _mm512_testn_epi8_mask(least, least) != 0
        }
    }

    #[inline(always)]
    fn sift(self, left: &[u16; SIFT], right: &[u16; SIFT], base: u16, wanted: &[u64]) -> u32 {
        unsafe {
            let base = _mm512_set1_epi16(base as i16);
            let values = _mm512_xor_si512(_mm512_xor_si512(load(left), load(right)), base);
            let within = _mm512_cmplt_epu16_mask(values, _mm512_set1_epi16(Self::SPAN as i16));
            let entries = _mm512_permutexvar_epi16(_mm512_srli_epi16::<4>(values), load(wanted));
            let one = _mm512_set1_epi16(1);
            _mm512_mask_test_epi16_mask(within, entries, _mm512_shldv_epi16(one, one, values))
        }
    }
}
