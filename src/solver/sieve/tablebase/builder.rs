//! Fills a tablebase by retrograde analysis: every position with a move to a loss is marked as won,
//! and one that is still unmarked when its turn comes is lost.
//!
//! Moves in small heaps stay within a block, and are undone for one loss at a time. A move in a
//! large heap is the same move whatever small heaps stand by, so it is undone for all the losses
//! of a block at once, a word at a time.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use rustc_hash::FxHashMap;

use super::layout::{HALF, Layout, for_each_choice};
use crate::solver::sieve::options::OptionLists;

/// How many multisets a thread lists between two looks at the budget.
const MULTISETS_A_STEP: usize = 1024;

/// A move, seen from the heaps that it leaves.
#[derive(Clone, Copy)]
struct Unmove {
    /// The heap that it was made in.
    heap: u16,
    /// How much more that heap weighs than the parts under which this is listed.
    gain: u16,
    /// For a move in a large heap, the column of the small parts that it leaves.
    column: u16,
    /// [`HALF`] if it flips the star, and otherwise 0.
    flip: u16,
}

/// Unmoves by the parts that they join, each list from the smallest heap.
struct Unmoves(Vec<Vec<Vec<Unmove>>>);

impl Unmoves {
    fn new(largest: u16) -> Self {
        Self(vec![Vec::new(); usize::from(largest) + 1])
    }

    fn push(&mut self, [smaller, larger]: [u16; 2], unmove: Unmove) {
        let row = &mut self.0[usize::from(larger)];
        row.resize_with(row.len().max(usize::from(smaller) + 1), Vec::new);
        row[usize::from(smaller)].push(unmove);
    }

    /// Those that add at most `spare` weight.
    #[inline]
    fn of(&self, [smaller, larger]: [u16; 2], spare: usize) -> impl Iterator<Item = &Unmove> {
        let all = self.0[usize::from(larger)].get(usize::from(smaller)).map_or(&[][..], |all| all);
        all.iter().take_while(move |unmove| usize::from(unmove.gain) <= spare)
    }
}

/// For each multiset of small heaps, a rising list of bits. They are those for a loss without the star.
struct BitLists {
    bits: Vec<u32>,
    ends: Vec<u32>,
}

impl BitLists {
    fn new() -> Self {
        Self { bits: Vec::new(), ends: vec![0] }
    }

    /// Makes one list of the bits that have been pushed since the last.
    fn end_list(&mut self) {
        self.bits[self.ends[self.ends.len() - 1] as usize..].sort_unstable();
        self.ends.push(self.bits.len() as u32);
    }

    fn append(&mut self, other: Self) {
        self.ends.extend(other.ends[1..].iter().map(|end| end + self.bits.len() as u32));
        self.bits.extend(other.bits);
    }

    #[inline]
    fn of(&self, number: usize) -> &[u32] {
        &self.bits[self.ends[number] as usize..self.ends[number + 1] as usize]
    }
}

pub(super) struct Builder {
    in_small: Unmoves,
    /// These are listed under their large parts alone.
    in_large: Unmoves,
    /// The small parts that a move in a large heap may leave. Column 0 is for none.
    columns: FxHashMap<[u16; 2], u16>,
    /// For each multiset of small heaps, those with a move to it.
    parents: BitLists,
    /// For each multiset of small heaps, its bits in `losses`.
    remainders: BitLists,
}

/// The block that one thread is finishing.
#[derive(Default)]
pub(super) struct Block {
    pub wins: Vec<u64>,
    /// Its losses, as a row of columns for each word. A column has the losses that include its
    /// parts, each under the bit of what remains without them.
    losses: Vec<u64>,
}

impl Builder {
    pub fn new(layout: &Layout, options: &OptionLists) -> Self {
        let shape = layout.shape;
        let (mut in_small, mut in_large) =
            (Unmoves::new(shape.largest), Unmoves::new(shape.largest));
        let mut columns = FxHashMap::from_iter([([0, 0], 0)]);
        for heap in options.reduced_sizes(shape.largest) {
            for change in &options.heaps()[usize::from(heap)].changes {
                let is_small = |size: u16| size <= shape.largest_small;
                let (unmoves, joined, small) = match change.parts {
                    parts if is_small(heap) => (&mut in_small, parts, [0, 0]),
                    parts @ [_, larger] if is_small(larger) => (&mut in_large, [0, 0], parts),
                    [smaller, larger] if is_small(smaller) => {
                        (&mut in_large, [0, larger], [0, smaller])
                    }
                    parts => (&mut in_large, parts, [0, 0]),
                };
                let next = columns.len() as u16;
                let column = *columns.entry(small).or_insert(next);
                let [smaller, larger] = joined.map(|part| layout.weight_of(part));
                let gain = (layout.weight_of(heap) - smaller - larger) as u16;
                let flip = HALF as u16 * u16::from(change.flips_star);
                unmoves.push(joined, Unmove { heap, gain, column, flip });
            }
        }
        Self { in_small, in_large, columns, parents: BitLists::new(), remainders: BitLists::new() }
    }

    /// Lists the parents and remainders of some more multisets of small heaps, and says of how
    /// many. All must be listed before any block is done.
    pub fn list_more(&mut self, layout: &Layout, threads: usize) -> usize {
        let first = self.parents.ends.len() - 1;
        let end = layout.small_within(layout.shape.weight.into());
        let list = |share: usize| {
            let mut lists = [BitLists::new(), BitLists::new()];
            let numbers = (first + share * MULTISETS_A_STEP..end).take(MULTISETS_A_STEP);
            numbers.for_each(|number| self.list(layout, number, &mut lists));
            lists
        };
        let shares: Vec<_> = thread::scope(|scope| {
            let spawn =
                |share| thread::Builder::new().spawn_scoped(scope, move || list(share)).ok();
            // If the system has no thread to give, the next step does its share.
            let helpers: Vec<_> = (1..threads).map_while(spawn).collect();
            let helped =
                helpers.into_iter().map(|helper| helper.join().expect("listing cannot fail"));
            [list(0)].into_iter().chain(helped).collect()
        });
        for [parents, remainders] in shares {
            self.parents.append(parents);
            self.remainders.append(remainders);
        }
        self.parents.ends.len() - 1 - first
    }

    fn list(&self, layout: &Layout, number: usize, [parents, remainders]: &mut [BitLists; 2]) {
        let (small, weight) = layout.small_at(number);
        for_each_choice(&small, |parts, others| {
            for unmove in self.in_small.of(parts, usize::from(layout.shape.weight) - weight) {
                let bit = layout.bit_with(others, unmove.heap, weight + usize::from(unmove.gain));
                parents.bits.push(bit as u32 + u32::from(unmove.flip));
            }
            if let Some(&column) = self.columns.get(&parts).filter(|&&column| column > 0) {
                let weight = weight - layout.weight_of(parts[0]) - layout.weight_of(parts[1]);
                let bit = layout.bit(others.iter().copied(), weight);
                let word = bit / 64 * self.columns.len() + usize::from(column);
                remainders.bits.push((word * 64 + bit % 64) as u32);
            }
        });
        parents.end_list();
        remainders.end_list();
    }

    /// Finishes a block with this many `multisets` of small heaps. Every win by a move in a large
    /// heap is marked in it already.
    pub fn find_losses(&self, Block { wins: block, losses }: &mut Block, multisets: usize) {
        let width = self.columns.len();
        losses.clear();
        losses.resize(block.len() * width, 0);
        let (block, losses) = (&mut block[..], &mut losses[..]);
        for word in 0..block.len() {
            let mut unseen = u32::MAX >> ((word + 1) * HALF).saturating_sub(multisets);
            let mut lost = 0;
            loop {
                let marks = block[word];
                unseen &= !(marks & marks >> HALF) as u32;
                if unseen == 0 {
                    break;
                }
                let place = unseen.trailing_zeros();
                unseen &= unseen - 1;
                // If it is lost without the star, then with the star it is won, by taking that.
                let star = (marks >> place & 1) as u32 * HALF as u32;
                block[word] = marks | 1 << ((place + HALF as u32) ^ star);
                lost |= 1 << (place + star);
                let number = word * HALF + place as usize;
                mark(block, self.parents.of(number), star);
                mark(losses, self.remainders.of(number), star);
            }
            losses[word * width] = lost;
        }
    }

    /// Marks in `wins` each position that has a move in a large heap to a loss of `block`, whose
    /// heaps are `large`. No other thread writes to the words that it marks.
    pub fn mark_later_blocks(
        &self,
        layout: &Layout,
        wins: &[AtomicU64],
        block: &Block,
        large: &[u16],
        spare: usize,
    ) {
        let (losses, width) = (&block.losses[..], self.columns.len());
        for_each_choice(large, |parts, others| {
            let mut start_with = layout.block_starts_with(others);
            for &Unmove { heap, gain, column, flip } in self.in_large.of(parts, spare) {
                let (mut word, mut source) = (start_with(heap), usize::from(column));
                let end = word + layout.block_length(spare - usize::from(gain));
                loop {
                    let marks = losses[source].rotate_left(flip.into());
                    wins[word].store(wins[word].load(Relaxed) | marks, Relaxed);
                    (word, source) = (word + 1, source + width);
                    if word >= end {
                        break;
                    }
                }
            }
        });
    }
}

/// Sets these rising `bits` as far as `words` go, each in the other half if `star` is [`HALF`].
#[inline]
fn mark(words: &mut [u64], bits: &[u32], star: u32) {
    let one = 1_u64 << star;
    for &bit in bits {
        let Some(word) = words.get_mut(bit as usize / 64) else { break };
        *word |= one.rotate_left(bit);
    }
}
