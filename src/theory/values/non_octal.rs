//! The nim-values of a game that has no formula, and no octal code that is short enough to list.

use std::fmt;

use super::array::make_room;
use crate::game::{Cut, Game, HeapRule, NextValue};
use crate::search::Halt;

pub(super) struct NonOctalValues {
    game: Game,
    pub values: Vec<u32>,
    pub work: u64,
    method: Method,
}

enum Method {
    HeapByHeap(NextValue),
    Subtraction(Subtraction),
}

impl NonOctalValues {
    /// Goes on from `values`, which begin with heap 0.
    pub fn new(game: &Game, mut values: Vec<u32>) -> Self {
        let method = if game.is_subtraction() {
            values.truncate((values.len() / BLOCK * BLOCK).max(1));
            Method::Subtraction(Subtraction::new(game, &values))
        } else {
            let own = game.heap_rule().and_then(HeapRule::next_value);
            Method::HeapByHeap(own.unwrap_or_else(|| mex_of_cuts(game.clone(), &values)))
        };
        Self { game: game.clone(), values, work: 0, method }
    }

    /// Does about `quota` of the work towards `end` values, and says whether any was left to do.
    pub fn advance(&mut self, end: usize, quota: u64) -> Result<bool, Halt> {
        let Self { game, values, work, method } = self;
        if let Method::HeapByHeap(_) = method {
            game.check_single_heaps()?;
        }
        if values.len() >= end {
            return Ok(false);
        }
        match method {
            Method::HeapByHeap(next_value) => {
                make_room(values)?;
                let value = next_value(values, work);
                game.check_rule()?;
                values.push(value);
            }
            Method::Subtraction(set) if set.has_takes_to_mark(values.len()) => {
                *work += set.mark_block(values, quota);
            }
            Method::Subtraction(set) => {
                for _ in values.len()..end.min((values.len() + 1).next_multiple_of(BLOCK)) {
                    *work += set.push_next(game, values)?;
                }
            }
        }
        Ok(true)
    }
}

impl fmt::Debug for NonOctalValues {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NonOctalValues").field("values", &self.values).finish_non_exhaustive()
    }
}

/// The definition, which serves any rule.
fn mex_of_cuts(game: Game, known: &[u32]) -> NextValue {
    // For each value, the last heap that had an option of that value. It never needs clearing.
    let bound = known.iter().max().map_or(1, |&max| (max as usize + 1).next_power_of_two());
    let mut marks = vec![0; bound];
    Box::new(move |values, work| {
        let heap = values.len() as u32;
        game.cuts(heap.into()).for_each(|cut| {
            let value =
                cut.parts(heap.into()).iter().fold(0, |xor, &part| xor ^ values[part as usize]);
            marks[value as usize] = heap;
            *work += 3;
        });
        let mex = marks.iter().position(|&mark| mark != heap).unwrap_or(marks.len());
        // No xor of values reaches the next power of two.
        marks.resize(marks.len().max((mex + 1).next_power_of_two()), 0);
        *work += 30 + mex as u64;
        mex as u32
    })
}

/// The heaps in a block.
const BLOCK: usize = 128;

/// The method for a subtraction game whose set is infinite, such as the squares.
///
/// A heap may have thousands of options, which lie far apart in the array of values. But one take
/// leads from consecutive heaps to consecutive heaps. So the options of a block of heaps are marked
/// together, take by take, and the array is read in order.
struct Subtraction {
    /// Each value as a single bit, as long as all values are below 16, as they are with the primes.
    /// Consecutive ones can be added to a block's sets by a few vector instructions.
    bits: Option<Vec<u16>>,
    /// The numbers of the set, as far as the last heap.
    takes: Vec<u32>,
    /// For each value, which heaps of the block have an option of that value.
    marks: Vec<[bool; BLOCK]>,
    /// How many takes are smaller than a block. They are marked heap by heap, since they may lead
    /// to a heap of the same block.
    small_takes: usize,
    /// The takes from `small_takes` up to this one are marked for the whole block.
    marked_takes: usize,
}

/// Whether `take` is in the game's set.
fn allows(game: &Game, take: u64) -> bool {
    game.heap_rule().is_some_and(|rule| rule.allows(take, Cut::taking(take)))
}

impl Subtraction {
    /// Goes on from `values`, which are heap 0 alone or some whole blocks.
    fn new(game: &Game, values: &[u32]) -> Self {
        let max = values.iter().copied().max().unwrap_or(0);
        let is_take = |&take: &u32| allows(game, take.into());
        let takes: Vec<u32> = (1..values.len() as u32).filter(is_take).collect();
        let small_takes = takes.partition_point(|&take| take < BLOCK as u32);
        Self {
            bits: (max < 16).then(|| values.iter().map(|value| 1 << value).collect()),
            marks: vec![[false; BLOCK]; max as usize + 1],
            takes,
            small_takes,
            marked_takes: small_takes,
        }
    }

    fn has_takes_to_mark(&self, heap: usize) -> bool {
        heap.is_multiple_of(BLOCK) && self.marked_takes < self.takes.len()
    }

    /// Marks some more takes for the block that starts after `values`, and returns the work.
    fn mark_block(&mut self, values: &[u32], quota: u64) -> u64 {
        let (start, takes) = (values.len(), &self.takes[self.marked_takes..]);
        let work_a_take = if self.bits.is_some() { BLOCK / 32 } else { BLOCK / 2 };
        let takes = &takes[..takes.len().min(quota as usize / work_a_take + 1)];
        if let Some(bits) = &self.bits {
            let mut sets = [0; BLOCK];
            for &take in takes {
                let options = &bits[start - take as usize..][..BLOCK];
                sets.iter_mut().zip(options).for_each(|(set, bit)| *set |= bit);
            }
            for (value, marks) in self.marks.iter_mut().enumerate() {
                marks.iter_mut().zip(sets).for_each(|(mark, set)| *mark |= set >> value & 1 == 1);
            }
        } else {
            let marks = &mut self.marks[..];
            for &take in takes {
                let options = &values[start - take as usize..][..BLOCK];
                for (place, &value) in options.iter().enumerate() {
                    marks[value as usize][place] = true;
                }
            }
        }
        self.marked_takes += takes.len();
        (takes.len() * work_a_take) as u64
    }

    /// Marks the remaining takes for the next heap, appends its value, and returns the work.
    fn push_next(&mut self, game: &Game, values: &mut Vec<u32>) -> Result<u64, Halt> {
        make_room(values)?;
        make_room(&mut self.takes)?;
        self.bits.as_mut().map(make_room).transpose()?;
        let (heap, place) = (values.len(), values.len() % BLOCK);
        if allows(game, heap as u64) {
            self.takes.push(heap as u32);
        }
        if heap < BLOCK {
            (self.small_takes, self.marked_takes) = (self.takes.len(), self.takes.len());
        }
        for &take in self.takes[..self.small_takes].iter().chain(&self.takes[self.marked_takes..]) {
            self.marks[values[heap - take as usize] as usize][place] = true;
        }
        let mex = self.marks.iter().take_while(|marks| marks[place]).count();
        if mex == self.marks.len() {
            self.marks.push([false; BLOCK]);
        }
        match &mut self.bits {
            Some(bits) if mex < 16 => bits.push(1 << mex),
            bits => *bits = None,
        }
        if place == BLOCK - 1 {
            self.marks.fill([false; BLOCK]);
            self.marked_takes = self.small_takes;
        }
        values.push(mex as u32);
        Ok((50 + self.small_takes + mex) as u64)
    }
}
