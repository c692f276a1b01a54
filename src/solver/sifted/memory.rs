//! The memory of the sifted search: proofs in the table, and each loss also among the refutations.

use smallvec::SmallVec;

use super::Context;
use super::board::{Heaps, SiftedBoard};
use super::endings::Companies;
use super::refutations::HeapSet;
use crate::search::{Key, Keyed, Memory, Outcome, Question, Transpositions};

#[derive(Clone, Copy)]
pub(super) struct Proofs<'a>(pub Context<'a>);

impl Proofs<'_> {
    /// The outcome by the quotient, if it covers every heap or a move to such a position wins.
    fn by_quotient(&self, heaps: &Heaps) -> Option<Outcome> {
        Some(Companies::of(heaps.without(0), heaps.star, self.0)?.outcome())
            .filter(|outcome| outcome.is_proved())
    }

    /// The sieve has asked this already, but the moves tried since may have found new losses.
    fn is_refuted(&self, heaps: &Heaps) -> bool {
        let Context { options, refutations, .. } = self.0;
        heaps.piles.piles().iter().rev().map(|pile| pile.size as u16).any(|heap| {
            refutations.fetcher()(heaps.piles.key() + options.to_place(heap))
                .holds(heap, heaps.star)
        })
    }

    /// Notes every way to reach a lost position by one move.
    fn index_loss(&self, heaps: &Heaps) {
        let refutations = self.0.refutations;
        let (fetch, mut ways) = (refutations.fetcher(), SmallVec::<[_; 32]>::new());
        self.each_way_to(heaps, |place, parents| {
            ways.push((fetch(place), parents.flipped(heaps.star)))
        });
        ways.iter().for_each(|&(place, parents)| refutations.add(place, parents));
    }

    /// A move leaves none, one or two of the heaps, and the others are its company.
    #[inline]
    fn each_way_to(&self, heaps: &Heaps, mut visit: impl FnMut(Key, HeapSet)) {
        let options = self.0.options;
        let mut leaving = |parts: [u16; 2]| {
            let company = heaps.piles.key() - options.key(parts[0]) - options.key(parts[1]);
            options
                .parents(parts)
                .iter()
                .for_each(|&parents| visit(company + parents.salt(), parents));
        };
        leaving([0, 0]);
        let piles = heaps.piles.piles();
        for (index, larger) in piles.iter().enumerate() {
            leaving([0, larger.size as u16]);
            for smaller in &piles[..index + usize::from(larger.count > 1)] {
                leaving([smaller.size as u16, larger.size as u16]);
            }
        }
    }
}

impl Memory<SiftedBoard<'_>> for Proofs<'_> {
    fn recall(&mut self, board: &SiftedBoard, _: Question) -> Option<Outcome> {
        match Transpositions::proved(self.0.table, board.key()) {
            Outcome::Unknown => self
                .by_quotient(&board.heaps)
                .or_else(|| self.is_refuted(&board.heaps).then_some(Outcome::Win)),
            Outcome::Win => Some(Outcome::Win),
            Outcome::Loss => {
                // The position before this one was opened, so its refutation had been crowded out.
                self.index_loss(&board.heaps);
                Some(Outcome::Loss)
            }
        }
    }

    fn remember(&mut self, board: &SiftedBoard, _: Question, outcome: Outcome, cost: u64) {
        // A loss is the dearer to lose: all its moves were tried, and many wins rest on it.
        let cost = if outcome == Outcome::Loss { (cost + 1).saturating_mul(16) } else { cost };
        Transpositions::keep_proof(self.0.table, board.key(), outcome, cost);
        if outcome == Outcome::Loss {
            self.index_loss(&board.heaps);
        }
    }
}
