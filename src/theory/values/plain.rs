//! Nim-values by their definition: mark the value of every option, and take the mex.
//!
//! This serves games without splits, the first few heaps of the others, and values too large for
//! the vector code.

use super::takes::Takes;

/// For each value, the last heap that had an option of that value. It never needs clearing.
#[derive(Clone, Debug, Default)]
pub(super) struct Plain {
    marks: Vec<u32>,
}

impl Plain {
    /// The value of the heap after `values`, which are all below `bound`, a power of two.
    #[inline]
    pub fn next<T: Copy + Into<u32>>(
        &mut self,
        takes: &Takes,
        values: &[T],
        bound: usize,
        work: &mut u64,
    ) -> usize {
        let heap = values.len();
        let stamp = heap as u32;
        self.marks.resize(bound, 0);
        let marks = &mut self.marks[..];
        if takes.clearing.last() >= Some(&heap) && takes.clearing.binary_search(&heap).is_ok() {
            marks[0] = stamp;
        }
        for &take in takes.shrinking.iter().take_while(|&&take| take < heap) {
            marks[values[heap - take].into() as usize] = stamp;
        }
        for rest in takes.splitting.iter().filter_map(|&take| heap.checked_sub(take)) {
            let count = takes.split_count(rest);
            for (&small, &large) in values[1..=count].iter().zip(values[..rest].iter().rev()) {
                marks[(small.into() ^ large.into()) as usize] = stamp;
            }
            *work += count as u64;
        }
        let mex = marks.iter().position(|&mark| mark != stamp).unwrap_or(bound);
        *work += (5 + takes.shrinking.len() + mex / 2) as u64;
        mex
    }
}
