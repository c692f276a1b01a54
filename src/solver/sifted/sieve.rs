//! Strikes out the moves that are known to lose.
//!
//! A move loses if the opponent then has a winning move in some heap. The sieve asks that of the
//! largest heap, which has most options, then of the next, and so on. It asks for all the moves
//! still standing at once, so that their waits for memory overlap.

use super::Context;
use super::board::Heaps;
use super::endings::Companies;
use super::options::Change;
use super::refutations::Fetched;
use crate::game::Pile;

/// Room to work in.
#[derive(Clone, Default)]
pub(super) struct Sieve<'a> {
    standing: Vec<Standing<'a>>,
    /// For each heap that is moved in, the sizes of the others from the largest, and then a 0.
    others: Vec<u16>,
}

/// A move that is not yet refuted, and how far the heaps that it leaves have been asked.
#[derive(Clone, Copy)]
struct Standing<'a> {
    change: &'a Change,
    /// The heap that is asked now, and what is kept of its company.
    reply: u16,
    fetched: Fetched<'a>,
    unasked: Unasked,
}

#[derive(Clone, Copy)]
struct Unasked {
    /// What the move leaves of its heap: the larger part in the low half, the smaller in the high.
    parts: u32,
    /// The place in `others` of the next heap that the move did not touch.
    other: u32,
}

impl Unasked {
    /// Takes out the largest, or gives 0 if there is none.
    #[inline]
    fn pop(&mut self, others: &[u16]) -> u16 {
        let (other, part) = (others[self.other as usize], self.parts as u16);
        self.other += u32::from(other > part);
        self.parts >>= 16 * u32::from(other <= part);
        other.max(part)
    }
}

impl<'a> Sieve<'a> {
    /// Adds to `moves` those that survive, of the moves in the `movable` heaps.
    pub fn sift(
        &mut self,
        context: Context<'a>,
        heaps: &Heaps,
        movable: &[Pile],
        moves: &mut Vec<Change>,
    ) {
        let (options, fetch, key) =
            (context.options, context.refutations.fetcher(), heaps.piles.key());
        self.others.clear();
        movable.iter().rev().for_each(|pile| self.enter(context, heaps, pile.size as u16));
        let Self { standing, others } = self;
        while !standing.is_empty() {
            let mut kept = 0;
            for at in 0..standing.len() {
                let entry = standing[at];
                standing[kept] = entry;
                kept += usize::from(
                    !entry.fetched.holds(entry.reply, heaps.star ^ entry.change.flips_star),
                );
            }
            standing.truncate(kept);
            standing.retain_mut(|entry| {
                entry.reply = entry.unasked.pop(others);
                if entry.reply == 0 {
                    moves.push(*entry.change);
                    return false;
                }
                entry.fetched = fetch(key + entry.change.key + options.to_place(entry.reply));
                true
            });
        }
    }

    /// Enters the moves in a heap of `size` that the quotient does not refute.
    fn enter(&mut self, context: Context<'a>, heaps: &Heaps, size: u16) {
        let Context { options, refutations, .. } = context;
        let (heap, fetch, key) =
            (&options.heaps()[usize::from(size)], refutations.fetcher(), heaps.piles.key());
        let changes = &heap.changes;
        let piles = heaps.without(heap.reduced.heap);
        let other = self.others.len() as u32;
        self.others.extend(piles.clone().map(|(size, _)| size as u16).chain([0]));
        let Self { standing, others } = self;
        let stand = |change: &'a Change| {
            let mut unasked = Unasked {
                parts: u32::from(change.parts[0]) << 16 | u32::from(change.parts[1]),
                other,
            };
            let reply = unasked.pop(others);
            Standing {
                change,
                reply,
                fetched: fetch(key + change.key + options.to_place(reply)),
                unasked,
            }
        };
        match Companies::of(piles, heaps.star, context) {
            Some(companies) => standing
                .extend(changes.iter().filter(|change| !companies.refute(change)).map(stand)),
            None => standing.extend(changes.iter().map(stand)),
        }
    }
}
