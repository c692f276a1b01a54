//! The heaps of a block, one by one. A value that a heap's lanes lack may yet come from a near
//! split, whose larger part is inside the block, or from a far one that its row did not get.

use super::far::Target;
use super::low::Low;
use crate::theory::values::space::Space;
use crate::theory::values::takes::Takes;
use crate::theory::values::vectors::{LANES, Row, STRIP, Vectors, WORDS};

/// The current block. Its first arrays have the low bytes of values, laid out for vectors.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Near {
    /// Heaps [`LANES`] down to 1.
    small: [u8; LANES],
    /// The 64 heaps before the block, and then the block.
    large: [u8; 64 + LANES],
    /// The rows transposed: for each 64 values, the set of them that each lane has.
    sets: Vec<[Row; 64]>,
    low: Low,
    /// For even and odd rests, the values below 64 about which `low` has the whole truth.
    certain: [u64; 2],
    /// Whether the block has a rare heap so far.
    pub has_rare: bool,
    pub space: Space,
    /// The rare heaps before the block.
    pub rare: Vec<u32>,
    /// The rest in lane 0.
    pub first: usize,
    /// The block's first heap, and the first of the next.
    start: usize,
    pub end: usize,
}

impl Near {
    pub fn new(values: &[u16], bound: usize, space: Space) -> Self {
        Self {
            small: std::array::from_fn(|place| values[LANES - place] as u8),
            large: [0; 64 + LANES],
            sets: vec![[[0; WORDS]; 64]; bound.div_ceil(64)],
            low: Low::new(values, |heap| space.is_rare(values[heap].into(), heap)),
            certain: [0; 2],
            has_rare: true,
            space,
            rare: Vec::new(),
            first: 0,
            start: 0,
            end: 0,
        }
    }

    /// Begins a block after `values`.
    pub fn restart(&mut self, takes: &Takes, values: &[u16]) {
        let (least, most) = takes.splitting_range();
        (self.start, self.first) = (values.len(), values.len() - most);
        (self.end, self.has_rare) = (self.first + LANES - 8 + least, false);
        for (byte, &value) in self.large.iter_mut().zip(&values[self.start - 64..]) {
            *byte = value as u8;
        }
    }

    /// Takes in the rows.
    pub fn learn<V: Vectors>(&mut self, vectors: V, targets: &[Target]) {
        vectors.run(
            #[inline(always)]
            || {
                for (rows, targets) in self.sets.iter_mut().zip(targets.chunks(64)) {
                    rows[targets.len()..].fill([0; WORDS]);
                    rows.iter_mut().zip(targets).for_each(|(row, target)| *row = target.found);
                    swap_corners::<32>(rows);
                    swap_corners::<16>(rows);
                    swap_corners::<8>(rows);
                    swap_corners::<4>(rows);
                    swap_corners::<2>(rows);
                    swap_corners::<1>(rows);
                }
                self.low.restart(&self.sets[0]);
            },
        );
        self.certain = [0, 1].map(|rest| {
            let exhaustive = targets.iter().take(64).filter(|target| target.exhaustive);
            let certain =
                exhaustive.filter(|target| self.space.needs_rare_part(target.value, rest));
            certain.fold(0, |set, target| set | 1 << target.value)
        });
    }

    /// Appends values until there are `end`, the block ends, `quota` is spent or a value has no
    /// target. Returns the work.
    pub fn extend<V: Vectors>(
        &mut self,
        vectors: V,
        takes: &Takes,
        targets: &mut [Target],
        values: &mut Vec<u16>,
        end: usize,
        quota: u64,
    ) -> u64 {
        vectors.run(
            #[inline(always)]
            || {
                let (first, start, before) = (self.first, self.start, values.len());
                let (splitting, shrinking) = (&takes.splitting[..], &takes.shrinking[..]);
                let (heaps, least) = (before..end.min(self.end), splitting[0]);
                let mut work = 0;
                values.resize(heaps.end, 0);
                let (table, mut done) = (&mut values[..], heaps.start);
                for heap in heaps {
                    let newest = heap - least - first;
                    if newest % STRIP == 0 {
                        self.low.begin_strip(vectors, newest);
                    }
                    let mut seen = self.low.set(newest);
                    for take in &splitting[1..] {
                        seen |= self.low.set(heap - take - first);
                    }
                    for take in shrinking {
                        seen |= 1u64.unbounded_shl(table[heap - take].into());
                    }
                    let mut mex = seen.trailing_ones() as usize;
                    let (missing, mut last) = (!seen & seen.wrapping_add(1), false);
                    if missing & self.certain[(heap - least) % 2] == 0 {
                        mex = self.mex(vectors, takes, targets, &table[..heap], seen, &mut work);
                        if self.space.is_rare(mex, heap) {
                            (self.has_rare, self.certain) = (true, [0; 2]);
                        }
                        last = mex == targets.len() || work >= quota;
                    }
                    (table[heap], done) = (mex as u16, heap + 1);
                    self.large[64 + heap - start] = mex as u8;
                    self.low.record(vectors, heap - first, newest, mex);
                    if last {
                        break;
                    }
                }
                let count = done - before;
                values.truncate(done);
                work + (count * (10 + splitting.len() + shrinking.len())) as u64
            },
        )
    }

    /// The value of the heap after `values`, of which `low` is a set of some options' values.
    #[inline(always)]
    fn mex<V: Vectors>(
        &mut self,
        vectors: V,
        takes: &Takes,
        targets: &mut [Target],
        values: &[u16],
        low: u64,
        work: &mut u64,
    ) -> usize {
        let (heap, bound) = (values.len(), targets.len());
        for group in 0..self.sets.len() {
            let mut seen = if group == 0 { low } else { 0 };
            for lane in takes.splitting.iter().map(|take| heap - take - self.first) {
                seen |= self.sets[group][lane % 64][lane / 64 % WORDS];
            }
            for value in takes.shrinking.iter().map(|take| usize::from(values[heap - take])) {
                seen |= u64::from(value / 64 == group) << (value % 64);
            }
            *work += (takes.splitting.len() + takes.shrinking.len()) as u64;
            'candidates: while seen != !0 {
                let bit = !seen & (seen + 1);
                seen |= bit;
                let value = 64 * group + bit.trailing_zeros() as usize;
                let Some(target) = targets.get_mut(value) else { return bound };
                for rest in takes.splitting.iter().map(|take| heap - take) {
                    *work += 10;
                    let near = self.has_near(vectors, values, rest, value, bound);
                    let settled = target.exhaustive && self.space.needs_rare_part(value, rest);
                    target.regret += if near && !settled { 10 } else { 0 };
                    if near || !settled && self.has_far(vectors, takes, target, values, rest, work)
                    {
                        let lane = rest - self.first;
                        self.sets[group][lane % 64][lane / 64 % WORDS] |= bit;
                        continue 'candidates;
                    }
                }
                return value;
            }
        }
        bound
    }

    /// Whether a near split of `rest` has `value`. It may try a few far ones too.
    #[inline(always)]
    fn has_near<V: Vectors>(
        &self,
        vectors: V,
        values: &[u16],
        rest: usize,
        value: usize,
        bound: usize,
    ) -> bool {
        let Some(count) = rest.checked_sub(self.start) else { return false };
        let rounded = count.next_multiple_of(64);
        let large = self.large[64 + count - rounded..64 + count].as_chunks().0;
        let small = self.small[LANES - rounded..].as_chunks().0;
        vectors.any_xor(large, small, value as u8)
            && (bound <= 256
                || scan(vectors, values, rest, count.next_multiple_of(128), value).is_some())
    }

    /// Whether a far split of `rest` has the target's value, where its row cannot say no.
    #[inline(never)]
    fn has_far<V: Vectors>(
        &self,
        vectors: V,
        takes: &Takes,
        target: &mut Target,
        values: &[u16],
        rest: usize,
        work: &mut u64,
    ) -> bool {
        let (value, count) = (target.value, takes.split_count(rest));
        if self.space.needs_rare_part(value, rest) && self.rare.len() < count / 16 {
            let mut parts =
                self.rare.iter().map(|&part| part as usize).take_while(|&part| part < rest);
            let hit =
                parts.position(|part| usize::from(values[part] ^ values[rest - part]) == value);
            *work += hit.unwrap_or(self.rare.len()) as u64;
            return hit.is_some();
        }
        let hit = vectors.run(
            #[inline(always)]
            || scan(vectors, values, rest, count, value),
        );
        let cost = 30 + hit.unwrap_or(count) / 32;
        *work += cost as u64;
        target.regret += if hit.is_some() { cost } else { 0 };
        hit.is_some()
    }
}

/// About which of the first `count` splits of `rest` is the first to have `value`.
#[inline(always)]
fn scan<V: Vectors>(
    vectors: V,
    values: &[u16],
    rest: usize,
    count: usize,
    value: usize,
) -> Option<usize> {
    let (small, last_small) = values[1..=count].as_chunks();
    let (last_large, large) = values[rest - count..rest].as_rchunks();
    for (place, (small, large)) in small.iter().zip(large.iter().rev()).enumerate() {
        if vectors.any_opposite(small, large, value as u16) {
            return Some(place * small.len());
        }
    }
    let mut pairs = last_small.iter().zip(last_large.iter().rev());
    pairs.any(|(a, b)| a ^ b == value as u16).then_some(count)
}

/// One step of transposing squares of 64 bits: in each smaller square of side `2 * SIDE`, swaps
/// the two corners off the diagonal.
#[inline(always)]
fn swap_corners<const SIDE: usize>(rows: &mut [Row; 64]) {
    let low_halves = u64::MAX / ((1 << SIDE) + 1);
    for square in rows.chunks_exact_mut(2 * SIDE) {
        let (upper, lower) = square.split_at_mut(SIDE);
        for (upper, lower) in upper.as_flattened_mut().iter_mut().zip(lower.as_flattened_mut()) {
            let change = (*upper >> SIDE ^ *lower) & low_halves;
            *upper ^= change << SIDE;
            *lower ^= change;
        }
    }
}
