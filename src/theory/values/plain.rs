//! Nim-values by their definition: mark the value of every option, and take the mex.
//!
//! [`PlainMethod`] reads the moves from the [`Takes`] of an octal code. It serves games without
//! splits, the first few heaps of the others, and values too large for the vector code.

use crate::game::Game;

/// The numbers of sticks that a move may take. Each list rises.
#[derive(Clone, Debug, Default)]
pub(super) struct Takes {
    /// Those that may leave nothing.
    pub clearing: Vec<usize>,
    /// Those that may leave one heap.
    pub shrinking: Vec<usize>,
    /// Those that may leave two heaps.
    pub splitting: Vec<usize>,
    /// Whether the two heaps must differ, as in Grundy's game.
    pub unequal: bool,
}

impl Takes {
    /// The takes of a game whose code is short enough to list.
    pub fn of(game: &Game) -> Option<Self> {
        let code = game.as_code()?;
        let digits = code.digits()?;
        let room = || Vec::with_capacity(code.take_count(u64::MAX) as usize);
        let unequal = code.has_unequal_parts();
        let mut takes =
            Self { clearing: room(), shrinking: room(), splitting: Vec::new(), unequal };
        digits.for_each(|(take, digit)| {
            takes.clearing.extend(digit.may_leave_nothing().then_some(take as usize));
            takes.shrinking.extend(digit.may_leave_one_heap().then_some(take as usize));
            takes.splitting.extend(digit.may_leave_two_heaps().then_some(take as usize));
        });
        Some(takes)
    }

    pub fn largest(&self) -> usize {
        let lists = [&self.clearing, &self.shrinking, &self.splitting];
        lists.iter().filter_map(|list| list.last().copied()).max().unwrap_or(0)
    }

    /// The least and the largest take that may leave two heaps.
    pub fn splitting_range(&self) -> (usize, usize) {
        let or_zero = |take: Option<&usize>| take.copied().unwrap_or(0);
        (or_zero(self.splitting.first()), or_zero(self.splitting.last()))
    }

    /// In how many ways `remainder` sticks split in two. The smaller part runs from 1 to this.
    pub fn split_count(&self, remainder: usize) -> usize {
        remainder.saturating_sub(usize::from(self.unequal)) / 2
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct PlainMethod {
    /// For each value, the last heap that had an option of that value. It never needs clearing.
    marks: Vec<u32>,
    /// How many of the takes that split are already marked for the next heap.
    takes_done: usize,
}

impl PlainMethod {
    /// The same as [`Self::next`], where no move splits and the values are below 64. The options'
    /// values are then the bits of one word, whose mex takes no loop.
    #[inline]
    pub fn next_without_splits(takes: &Takes, values: &[u16], work: &mut u64) -> u16 {
        let heap = values.len();
        let mut seen = u64::from(
            takes.clearing.last() >= Some(&heap) && takes.clearing.binary_search(&heap).is_ok(),
        );
        for &take in takes.shrinking.iter().take_while(|&&take| take < heap) {
            seen |= 1 << values[heap - take];
        }
        let mex = seen.trailing_ones() as usize;
        *work += (5 + takes.shrinking.len() + mex / 2) as u64;
        mex as u16
    }

    /// The value of the heap after `values`, which are all below `bound`, a power of two. If `work`
    /// reaches `quota` first it returns `None`, and the next call goes on with the same heap.
    #[inline]
    pub fn next<T: Copy + Into<u32>>(
        &mut self,
        takes: &Takes,
        values: &[T],
        bound: usize,
        quota: u64,
        work: &mut u64,
    ) -> Option<usize> {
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
        let splitting = &takes.splitting[self.takes_done..];
        for remainder in splitting.iter().filter_map(|&take| heap.checked_sub(take)) {
            if *work >= quota {
                return None;
            }
            self.takes_done += 1;
            let count = takes.split_count(remainder);
            for (&small, &large) in values[1..=count].iter().zip(values[..remainder].iter().rev()) {
                marks[(small.into() ^ large.into()) as usize] = stamp;
            }
            *work += count as u64;
        }
        self.takes_done = 0;
        let mex = marks.iter().position(|&mark| mark != stamp).unwrap_or(bound);
        *work += (5 + takes.shrinking.len() + mex / 2) as u64;
        Some(mex)
    }
}
