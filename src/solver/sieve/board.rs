//! The sieve's board and cache. The board holds a reduced position, and offers only the moves that
//! are not known to lose, since the others cannot change the outcome.

use std::ops::Range;

use smallvec::SmallVec;

use super::options::{Change, OptionLists, ReducedPosition, STICK};
use super::quotient_outcomes::{OtherHeaps, QuotientOutcomes};
use super::refutations::{HeapSet, Probe, Refutations};
use super::tablebase::Tablebase;
use crate::game::Position;
use crate::search::{Board, Cache, Goal, Key, Keyed, Outcome, TranspositionTable};
use crate::solver::sorted_board::{Group, Multiset};
use crate::theory::quotient::Quotient;

/// All that a board refers to. It is also the cache, which keeps each proof in the table, and each
/// loss among the refutations too.
#[derive(Clone, Copy)]
pub(super) struct SieveTables<'a> {
    pub options: &'a OptionLists,
    pub outcomes: Option<(&'a QuotientOutcomes, &'a Quotient)>,
    pub refutations: &'a Refutations,
    pub tablebase: Option<&'a Tablebase>,
    pub table: &'a TranspositionTable,
}

/// A win mostly comes from an early move, so the moves go through the sieve in two batches. The second starts
/// at the rank of this move of the largest heap.
const FIRST_LATE: usize = 12;

/// The moves at hand, by their places in the list of the board.
pub(super) struct Batch {
    moves: Range<usize>,
    /// Where the next batch starts, or the largest rank if there is none.
    next_rank: i16,
}

#[derive(Clone)]
pub(super) struct SieveBoard<'a> {
    tables: SieveTables<'a>,
    heaps: ReducedPosition,
    /// The user's own heaps. The moves at the root are theirs, so that the best can be played.
    originals: Multiset,
    /// The moves of the positions on the line, one list after another.
    moves: Vec<Change>,
    /// Where the list of the position at each ply starts.
    starts: Vec<usize>,
    ply: usize,
    /// The moves that are in the sieve.
    survivors: Vec<Survivor<'a>>,
    /// For each heap that they move in, the sizes of the others from the largest, and then a 0.
    others: Vec<u16>,
}

impl<'a> SieveBoard<'a> {
    pub fn new(tables: SieveTables<'a>, position: &Position) -> Self {
        let heaps = ReducedPosition::new(position, tables.options);
        let originals = position.heaps().iter().copied().collect();
        let (moves, survivors, others) = Default::default();
        Self { tables, heaps, originals, moves, starts: vec![0], ply: 0, survivors, others }
    }

    /// Lists the moves of the batch that starts at `first_rank`.
    fn batch(&mut self, first_rank: i16) -> Batch {
        let start = self.starts[self.ply];
        self.moves.truncate(start);
        let (options, groups) = (self.tables.options, self.heaps.sizes.groups());
        let largest = groups.last().map_or(0, |group| group.size as u16);
        let number =
            self.heaps.number(options, options.most_growth(largest)).filter(|_| self.ply > 0);
        let late = options.heaps()[usize::from(largest)]
            .changes
            .get(FIRST_LATE)
            .filter(|_| first_rank == i16::MIN && number.is_some());
        let next_rank = late.map_or(i16::MAX, |change| change.rank);
        if let Some(number) = number {
            self.sift(number, first_rank..next_rank);
        } else {
            let movable = if self.ply == 0 { self.originals.groups() } else { groups };
            for group in movable.iter().rev() {
                self.moves.extend(&options.heaps()[group.size as usize].changes);
            }
        }
        if self.ply > 0 && self.heaps.star && next_rank == i16::MAX {
            self.moves.push(Change::in_star());
        }
        self.order(start, number.is_some() && !self.tables.refutations.buckets.is_full());
        self.starts.truncate(self.ply + 1);
        self.starts.push(self.moves.len());
        Batch { moves: start..self.moves.len(), next_rank }
    }

    /// Orders the moves from `start` on by rank, with a little favour for a normal-play win.
    /// If the refutations are not complete, a move may lead to a loss that only the table has.
    fn order(&mut self, start: usize, is_complete: bool) {
        let (table, heaps, moves) = (self.tables.table, &self.heaps, &mut self.moves[start..]);
        moves.sort_unstable_by_key(|change| {
            change.rank - 3 * STICK * i16::from(change.nim_xor == heaps.nim_sum)
        });
        let looked_up = if is_complete { 0 } else { moves.len() };
        moves.iter().take(looked_up.max(2)).for_each(|change| table.touch(heaps.key_after(change)));
        let is_lost = |change: &Change| table.proved(heaps.key_after(change)) == Outcome::Loss;
        if let Some(winning) = moves[..looked_up].iter().position(is_lost) {
            moves.swap(0, winning);
        }
    }

    /// Lists the moves with these `ranks`, less those that are known to lose. The position has the
    /// exact `number`, and those of all its options are exact too.
    ///
    /// A move loses if the opponent then has a winning move in some heap. The sieve asks that of the
    /// largest heap, which has most options, then of the next, and so on. It asks for all the moves
    /// still standing at once, so that their waits for memory overlap.
    fn sift(&mut self, number: u64, ranks: Range<i16>) {
        let Self { tables, ref heaps, ref mut survivors, ref mut others, ref mut moves, .. } =
            *self;
        let (options, fetch, star) = (tables.options, tables.refutations.fetcher(), heaps.star);
        let ask = |change: &Change, reply: u16| {
            let rest =
                number.wrapping_mul(change.factor).wrapping_mul(options.prime(reply).inverse);
            fetch(rest, HeapSet::of(reply, star ^ change.flips_star))
        };
        others.clear();
        for group in heaps.sizes.groups().iter().rev() {
            let changes = &options.heaps()[group.size as usize].changes;
            let below = |rank: i16| changes.partition_point(|change| change.rank < rank);
            let changes = &changes[below(ranks.start)..below(ranks.end)];
            if changes.is_empty() {
                continue;
            }
            let (groups, other) = (heaps.without(group.size), others.len() as u32);
            others.extend(groups.clone().map(|(size, _)| size as u16).chain([0]));
            let other_heaps = tables.outcomes.and_then(|known| OtherHeaps::of(groups, star, known));
            for change in changes {
                if !other_heaps.as_ref().is_some_and(|other_heaps| other_heaps.refute(change)) {
                    let mut left = HeapsLeft {
                        parts: u32::from(change.parts[0]) << 16 | u32::from(change.parts[1]),
                        other,
                    };
                    survivors.push(Survivor { change, probe: ask(change, left.pop(others)), left });
                }
            }
        }
        while !survivors.is_empty() {
            let (all, mut kept) = (&mut survivors[..], 0);
            for at in 0..all.len() {
                let refuted = all[at].probe.is_refuted();
                (all[kept].change, all[kept].left) = (all[at].change, all[at].left);
                kept += usize::from(!refuted);
            }
            survivors.truncate(kept);
            survivors.retain_mut(|entry| {
                let reply = entry.left.pop(others);
                if reply == 0 {
                    moves.push(*entry.change);
                } else {
                    entry.probe = ask(entry.change, reply);
                }
                reply != 0
            });
        }
    }
}

impl Board for SieveBoard<'_> {
    type Move = Change;
    type Cursor = Batch;

    fn result(&self) -> Option<Outcome> {
        let options = self.tables.options;
        let is_dead = |group: &Group| options.heaps()[group.size as usize].changes.is_empty();
        let over = if self.ply == 0 {
            self.originals.groups().iter().all(is_dead)
        } else {
            self.heaps.is_empty()
        };
        over.then(|| options.play().outcome_with_no_move())
    }

    fn cursor(&mut self, _: Goal) -> Batch {
        self.batch(i16::MIN)
    }

    fn next_move(&mut self, batch: &mut Batch) -> Option<Change> {
        if batch.moves.is_empty() && batch.next_rank < i16::MAX {
            *batch = self.batch(batch.next_rank);
        }
        batch.moves.next().map(|index| self.moves[index])
    }

    fn make(&mut self, change: &Change) {
        self.heaps.exchange(change, &[change.gone], &change.parts);
        self.ply += 1;
    }

    fn unmake(&mut self, change: &Change) {
        self.heaps.exchange(change, &change.parts, &[change.gone]);
        self.ply -= 1;
    }
}

impl Keyed for SieveBoard<'_> {
    fn key(&self) -> Key {
        self.key_after(&Change::default())
    }

    fn key_after(&self, change: &Change) -> Key {
        self.heaps.key_after(change)
    }
}

/// A move that is not yet refuted, and how far the heaps that it leaves have been asked.
#[derive(Clone, Copy)]
struct Survivor<'a> {
    change: &'a Change,
    /// The heap that is asked now, beside the others.
    probe: Probe<'a>,
    left: HeapsLeft,
}

#[derive(Clone, Copy)]
struct HeapsLeft {
    /// What the move leaves of its heap: the larger part in the low half, the smaller in the high.
    parts: u32,
    /// The place in `others` of the next heap that the move did not touch.
    other: u32,
}

impl HeapsLeft {
    /// Takes out the largest, or gives 0 if there is none.
    #[inline]
    fn pop(&mut self, others: &[u16]) -> u16 {
        let (other, part) = (others[self.other as usize], self.parts as u16);
        self.other += u32::from(other > part);
        self.parts >>= 16 * u32::from(other <= part);
        other.max(part)
    }
}

impl SieveTables<'_> {
    /// The outcome, if it is known without trying moves.
    #[inline]
    pub fn known(&self, heaps: &ReducedPosition) -> Option<Outcome> {
        let stored = self.tablebase.and_then(|tablebase| tablebase.outcome(heaps));
        match stored.unwrap_or_else(|| self.table.proved(heaps.key_after(&Change::default()))) {
            Outcome::Unknown => {
                self.by_quotient(heaps).or_else(|| self.is_refuted(heaps).then_some(Outcome::Win))
            }
            Outcome::Win => Some(Outcome::Win),
            Outcome::Loss => {
                // The position before this one was opened, so its refutation had been crowded out,
                // or had never been noted because the loss is the tablebase's.
                self.index_loss(heaps);
                Some(Outcome::Loss)
            }
        }
    }

    /// The outcome by the quotient, if it covers every heap or a move to such a position wins.
    fn by_quotient(&self, heaps: &ReducedPosition) -> Option<Outcome> {
        Some(OtherHeaps::of(heaps.without(0), heaps.star, self.outcomes?)?.outcome())
            .filter(|outcome| outcome.is_proved())
    }

    /// The sieve has asked this already, but the moves tried since may have found new losses.
    fn is_refuted(&self, heaps: &ReducedPosition) -> bool {
        let (options, fetch) = (self.options, self.refutations.fetcher());
        let Some(number) = heaps.number(options, 1) else { return false };
        heaps.sizes.groups().iter().rev().map(|group| group.size as u16).any(|heap| {
            fetch(number.wrapping_mul(options.prime(heap).inverse), HeapSet::of(heap, heaps.star))
                .is_refuted()
        })
    }

    /// Notes every way to reach a lost position by one move. The move leaves none, one or two of
    /// the heaps, and does not touch the others.
    fn index_loss(&self, heaps: &ReducedPosition) {
        let SieveTables { options, refutations, .. } = self;
        let Some(number) = heaps.number(options, 1) else { return };
        let (fetch, mut ways) = (refutations.fetcher(), SmallVec::<[_; 64]>::new());
        let mut leaving = |parts: [u16; 2]| {
            let others = number
                .wrapping_mul(options.prime(parts[0]).inverse)
                .wrapping_mul(options.prime(parts[1]).inverse);
            for parents in options.parents(parts) {
                ways.push(fetch(others, parents.flipped(heaps.star)));
            }
        };
        leaving([0, 0]);
        let groups = heaps.sizes.groups();
        for (index, larger) in groups.iter().enumerate() {
            leaving([0, larger.size as u16]);
            for smaller in &groups[..index + usize::from(larger.count > 1)] {
                leaving([smaller.size as u16, larger.size as u16]);
            }
        }
        for &way in &ways {
            refutations.add(way);
        }
    }
}

impl Cache<SieveBoard<'_>> for SieveTables<'_> {
    fn get(&mut self, board: &SieveBoard, _: Goal) -> Option<Outcome> {
        self.known(&board.heaps)
    }

    fn put(&mut self, board: &SieveBoard, _: Goal, outcome: Outcome, cost: u64) {
        // A loss is the dearer to lose: all its moves were tried, and many wins rest on it.
        let cost = if outcome == Outcome::Loss { (cost + 1).saturating_mul(16) } else { cost };
        self.table.keep_proof(board.key(), outcome, cost);
        if outcome == Outcome::Loss {
            self.index_loss(&board.heaps);
        }
    }
}
