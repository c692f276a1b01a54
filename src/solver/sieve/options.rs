//! Each heap's options after reduction, and for each pair of heaps, the heaps that can become it.
//! A heap is *reduced* by putting in its place the simplest heap that can stand for it.

use smallvec::SmallVec;

use super::reduction::{Reduced, reduce_small_heaps};
use super::refutations::{HeapSet, NUMBERS, Prime};
use crate::game::{Cut, Play, Position, Rules, Turn};
use crate::search::{Halt, Key, Limits};
use crate::solver::Eval;
use crate::solver::sorted_board::{Group, MoveBySize, Multiset};

/// The largest heap whose options are listed.
pub(super) const MAX_HEAP: u64 = 511;
/// The most options that are listed, of all heaps together: 16 MiB of them.
const MAX_OPTIONS: usize = 1 << 19;
/// A loss is indexed once, by the heaps listed at the time. Listing some more than are needed
/// yet lets it serve the larger positions that may follow.
const AHEAD: u64 = 48;
const SIZES: usize = MAX_HEAP as usize + 1;

/// A move in a heap, as it changes the reduced position.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Change {
    /// The heap as it really is, and the cut in it.
    size: u16,
    take: u16,
    split: u16,
    /// The reduced heap that goes, and the two that come, the smaller first. 0 is none.
    pub gone: u16,
    pub parts: [u16; 2],
    pub flips_star: bool,
    /// Lower for a move that should be tried sooner.
    pub rank: i16,
    /// What it does to the normal-play nim-sum. In pure search all nim-values are left at 0.
    pub nim_xor: u16,
    /// What it multiplies the number of the heaps by.
    pub factor: u64,
}

impl Change {
    /// The move in the star.
    pub fn in_star() -> Self {
        Self { flips_star: true, nim_xor: 1, ..Self::default() }
    }

    /// The move in the first of the position's own heaps that has its size.
    pub fn in_position(self, position: &Position) -> Option<Turn> {
        let cut = Cut::splitting(self.take.into(), self.split.into());
        MoveBySize { size: self.size.into(), cut }.in_position(position)
    }
}

pub(super) struct ListedHeap {
    pub reduced: Reduced,
    /// In normal play. It serves only to order moves.
    pub nim_value: u16,
    /// By rank.
    pub changes: Vec<Change>,
}

pub(super) struct OptionLists {
    rules: Rules,
    /// What the first heaps equal. Pure search reduces none.
    reductions: Vec<Reduced>,
    heaps: Vec<ListedHeap>,
    splits: bool,
    listed: usize,
    /// By size. Only reduced heaps have one.
    primes: Box<[Prime; SIZES]>,
    last_prime: Prime,
    /// By the larger heap of the pair, and then the smaller.
    parents: Vec<Vec<SmallVec<[HeapSet; 1]>>>,
}

/// What one stick counts in a rank.
pub(super) const STICK: i16 = 25;

/// Moves that leave fewer sticks come first, since their proofs are smaller, and then even splits.
fn rank(gone: u16, smaller: u16, larger: u16) -> i16 {
    let lopsided = larger.cast_signed() - gone.cast_signed();
    STICK * (smaller.cast_signed() + lopsided) + lopsided
}

impl OptionLists {
    pub fn new(rules: &Rules, eval: Eval) -> Self {
        Self {
            rules: rules.clone(),
            reductions: if eval == Eval::Exact {
                reduce_small_heaps(&rules.game)
            } else {
                Vec::new()
            },
            heaps: Vec::new(),
            splits: false,
            listed: 0,
            primes: Box::new([Prime::NONE; SIZES]),
            last_prime: Prime::NONE,
            parents: Vec::new(),
        }
    }

    pub fn play(&self) -> Play {
        self.rules.play
    }

    /// By size.
    #[inline]
    pub fn heaps(&self) -> &[ListedHeap] {
        &self.heaps
    }

    #[inline]
    pub fn prime(&self, heap: u16) -> Prime {
        self.primes[usize::from(heap) % SIZES]
    }

    /// The most that a move in a reduced heap of up to `largest` multiplies a number by. The
    /// larger part's prime is less than the heap's own.
    pub fn most_growth(&self, largest: u16) -> u64 {
        if self.splits { self.prime(largest).value } else { 1 }
    }

    /// Whether heaps are reduced, which they are not in pure search.
    pub fn reduces(&self) -> bool {
        !self.reductions.is_empty()
    }

    /// The sizes up to `largest` that a reduced heap can have, in rising order.
    pub fn reduced_sizes(&self, largest: u16) -> impl Iterator<Item = u16> {
        (1..=largest).filter(|&size| self.heaps[usize::from(size)].reduced.heap == u64::from(size))
    }

    /// The fewest sticks that a move removes if it leaves two heaps of a reduced one up to `largest`.
    pub fn fewest_removed_by_a_split(&self, largest: u16) -> Option<u16> {
        let changes =
            self.reduced_sizes(largest).flat_map(|size| &self.heaps[usize::from(size)].changes);
        let splits = changes.filter(|change| change.parts[0] > 0);
        splits.map(|change| change.gone - change.parts[0] - change.parts[1]).min()
    }

    /// A heap that is a star, or 0 if the game has none.
    pub fn star_heap(&self) -> u16 {
        self.reductions.iter().position(|reduced| reduced.star).unwrap_or(0) as u16
    }

    /// The reduced heaps with a move that leaves just `parts`, each marked as with a star if its
    /// move leaves one too.
    #[inline]
    pub fn parents(&self, [smaller, larger]: [u16; 2]) -> &[HeapSet] {
        self.parents[usize::from(larger)].get(usize::from(smaller)).map_or(&[], |sets| sets)
    }

    /// Lists the heaps up to `largest` and some more, or as many as the limits on their number allow.
    pub fn extend(&mut self, largest: u64, limits: &Limits) -> Result<(), Halt> {
        self.extend_to(largest.saturating_add(AHEAD), limits)
    }

    /// As [`Self::extend`], with no heaps past `last`.
    pub fn extend_to(&mut self, last: u64, limits: &Limits) -> Result<(), Halt> {
        for size in self.heaps.len() as u64..=last.min(MAX_HEAP) {
            let game = &self.rules.game;
            let splits_in_three =
                game.as_code().is_none() && game.cuts(size).any(|cut| cut.middle > 0);
            if self.listed > MAX_OPTIONS || splits_in_three {
                break;
            }
            limits.check()?;
            let itself =
                || Reduced { heap: if game.has_move(size) { size } else { 0 }, star: false };
            let reduced = self.reductions.get(size as usize).copied().unwrap_or_else(itself);
            if size > 0 && reduced.heap == size {
                self.last_prime = self.last_prime.next();
                self.primes[size as usize] = self.last_prime;
            }
            let heap = self.list(size, reduced);
            self.listed += heap.changes.len();
            self.splits |= heap.changes.iter().any(|change| change.split > 0);
            self.parents.push(Vec::new());
            if heap.reduced.heap == size {
                heap.changes.iter().for_each(|change| self.note_parent(change));
            }
            self.heaps.push(heap);
        }
        Ok(())
    }

    fn list(&self, size: u64, reduced: Reduced) -> ListedHeap {
        let cuts = self.rules.game.cuts(size);
        let mut changes: Vec<Change> = cuts.map(|cut| self.reduce(size, reduced, 0, cut)).collect();
        changes.sort_by_key(|change| (change.rank, change.parts, change.flips_star));
        changes.dedup_by_key(|change| (change.parts, change.flips_star));
        changes.shrink_to_fit();
        let is_missing = |&value: &u16| changes.iter().all(|change| change.nim_xor != value);
        let nim_value =
            if self.reduces() { (0..u16::MAX).find(is_missing).unwrap_or(0) } else { 0 };
        for change in &mut changes {
            change.nim_xor ^= nim_value;
        }
        ListedHeap { reduced, nim_value, changes }
    }

    /// A legal move in a heap that is listed.
    pub fn change(&self, MoveBySize { size, cut }: MoveBySize) -> Change {
        let heap = &self.heaps[size as usize];
        self.reduce(size, heap.reduced, heap.nim_value, cut)
    }

    fn reduce(&self, size: u64, reduced: Reduced, nim_value: u16, cut: Cut) -> Change {
        let [first, second] = cut.two_parts(size).map(|part| &self.heaps[part as usize]);
        let [one, other] = [first, second].map(|part| part.reduced.heap as u16);
        Change {
            size: size as u16,
            take: cut.take as u16,
            split: cut.split as u16,
            gone: reduced.heap as u16,
            parts: [one.min(other), one.max(other)],
            flips_star: reduced.star ^ first.reduced.star ^ second.reduced.star,
            rank: rank(reduced.heap as u16, one.min(other), one.max(other)),
            nim_xor: nim_value ^ first.nim_value ^ second.nim_value,
            factor: (self.prime(one).value * self.prime(other).value)
                .wrapping_mul(self.prime(reduced.heap as u16).inverse),
        }
    }

    fn note_parent(&mut self, change: &Change) {
        let [smaller, larger] = change.parts.map(usize::from);
        let row = &mut self.parents[larger];
        row.resize_with(row.len().max(smaller + 1), SmallVec::new);
        let parent = HeapSet::of(change.gone, change.flips_star);
        match row[smaller].last_mut() {
            Some(set) if set.band == parent.band => set.bits |= parent.bits,
            _ => row[smaller].push(parent),
        }
    }
}

/// A position in which each heap is reduced.
#[derive(Clone)]
pub(super) struct ReducedPosition {
    pub sizes: Multiset,
    pub star: bool,
    /// In normal play.
    pub nim_sum: u16,
    /// The key of a heap that is a star. So a key names a real position, as on any other board.
    pub star_key: Key,
}

impl ReducedPosition {
    /// The reduction of a position whose heaps are all listed.
    pub fn new(position: &Position, options: &OptionLists) -> Self {
        let listed = || position.heaps().iter().map(|&size| &options.heaps()[size as usize]);
        Self {
            sizes: listed().map(|heap| heap.reduced.heap).filter(|&heap| heap > 0).collect(),
            star: listed().fold(false, |star, heap| star ^ heap.reduced.star),
            nim_sum: listed().fold(0, |sum, heap| sum ^ heap.nim_value),
            star_key: Key::of(options.star_heap().into()),
        }
    }

    /// Makes or takes back `change`, by exchanging the heaps `out` for the heaps `into`.
    pub fn exchange(&mut self, change: &Change, out: &[u16], into: &[u16]) {
        out.iter().filter(|&&heap| heap > 0).for_each(|&heap| self.sizes.remove(heap.into()));
        into.iter().filter(|&&heap| heap > 0).for_each(|&heap| self.sizes.add(heap.into()));
        self.star ^= change.flips_star;
        self.nim_sum ^= change.nim_xor;
    }

    pub fn is_empty(&self) -> bool {
        self.sizes.groups().is_empty() && !self.star
    }

    /// The product of the heaps' primes, unless `growth` times as much would be too large to index.
    #[inline]
    pub fn number(&self, options: &OptionLists, growth: u64) -> Option<u64> {
        let number =
            self.sizes.groups().iter().try_fold(1_u64, |number, &Group { size, count }| {
                number.checked_mul(options.prime(size as u16).value.checked_pow(count as u32)?)
            })?;
        (number.checked_mul(growth)? < NUMBERS).then_some(number)
    }

    /// The sizes with their counts, from the largest, less one heap of `gone`.
    #[inline]
    pub fn without(&self, gone: u64) -> impl Iterator<Item = (u64, u64)> + Clone {
        let less = move |&Group { size, count }: &Group| (size, count - u64::from(size == gone));
        self.sizes.groups().iter().rev().map(less).filter(|&(_, count)| count > 0)
    }

    #[inline]
    pub fn key_after(&self, change: &Change) -> Key {
        let key_of = |heap: u16| if heap == 0 { Key::default() } else { Key::of(heap.into()) };
        let key = self.sizes.key() - key_of(change.gone)
            + key_of(change.parts[0])
            + key_of(change.parts[1]);
        if self.star == change.flips_star { key } else { key + self.star_key }
    }
}
