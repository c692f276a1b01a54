//! Strikes out the moves that are known to lose.
//!
//! A move loses if the opponent then has a winning move in some heap. The sieve asks that of the
//! largest heap, which has most options, then of the next, and so on. It asks for all the moves
//! still standing at once, so that their waits for memory overlap.

use super::Context;
use super::board::Heaps;
use super::endings::Companies;
use super::options::Change;
use crate::game::Pile;
use crate::search::Key;

/// Room to work in.
#[derive(Clone, Default)]
pub(super) struct Sieve {
    standing: Vec<Standing>,
    /// For each heap that is moved in, the sizes of the others from the largest, and then a 0.
    others: Vec<u16>,
}

/// A move that is not yet refuted, and how far the heaps that it leaves have been asked.
#[derive(Clone, Copy)]
struct Standing {
    /// The key of those heaps.
    key: Key,
    star: bool,
    /// The heap to ask next, or 0 when all have been.
    reply: u16,
    /// The parts that are still to be asked, the larger first.
    parts: [u16; 2],
    /// The place in `others` of the next heap that the move did not touch.
    other: u32,
    /// The heap that is moved in, and the move's place in its list.
    origin: (u16, u32),
}

impl Standing {
    /// Goes on to the largest heap that has not been asked.
    #[inline]
    fn advance(&mut self, others: &[u16]) {
        let (other, part) = (others[self.other as usize], self.parts[0]);
        self.reply = other.max(part);
        self.other += u32::from(other > part);
        self.parts = if other > part { self.parts } else { [self.parts[1], 0] };
    }
}

impl Sieve {
    /// Adds to `moves` those that survive, of the moves in the `movable` heaps.
    pub fn sift(
        &mut self,
        context: Context,
        heaps: &Heaps,
        movable: &[Pile],
        moves: &mut Vec<Change>,
    ) {
        let Context { options, refutations, .. } = context;
        self.others.clear();
        movable.iter().rev().for_each(|pile| self.enter(context, heaps, pile.size as u16));
        while !self.standing.is_empty() {
            let mut kept = 0;
            for at in 0..self.standing.len() {
                let mut entry = self.standing[at];
                if refutations.holds(
                    entry.key + options.to_place(entry.reply),
                    entry.reply,
                    entry.star,
                ) {
                    continue;
                }
                entry.advance(&self.others);
                if entry.reply == 0 {
                    let (size, index) = entry.origin;
                    moves.push(options.heaps()[usize::from(size)].changes[index as usize]);
                } else {
                    refutations.touch(entry.key + options.to_place(entry.reply));
                    self.standing[kept] = entry;
                    kept += 1;
                }
            }
            self.standing.truncate(kept);
        }
    }

    /// Enters the moves in a heap of `size` that the quotient does not refute.
    fn enter(&mut self, context: Context, heaps: &Heaps, size: u16) {
        let Context { options, endings, quotient, refutations, .. } = context;
        let heap = &options.heaps()[usize::from(size)];
        let others = heaps.without(heap.reduced.heap);
        let other = self.others.len() as u32;
        self.others.extend(others.clone().map(|(size, _)| size as u16).chain([0]));
        let companies = Companies::of(others, heaps.star, endings, quotient);
        for (index, change) in (0..).zip(&heap.changes) {
            if companies
                .as_ref()
                .is_some_and(|companies| companies.refute(change, endings, quotient))
            {
                continue;
            }
            let mut entry = Standing {
                key: heaps.piles.key() + change.key,
                star: heaps.star ^ change.flips_star,
                reply: 0,
                parts: [change.parts[1], change.parts[0]],
                other,
                origin: (size, index),
            };
            entry.advance(&self.others);
            refutations.touch(entry.key + options.to_place(entry.reply));
            self.standing.push(entry);
        }
    }
}
