//! Giving a new heap an element that the quotient already has, which most heaps can take.
//!
//! Let the heap's *wins* be the companies in which it has a move to a P-position. It can take the
//! element `x` just if that keeps the two laws of outcomes: it never wins in a company that makes
//! `x` a P-position, and it wins wherever the rest of the position is [needy](super::need).

use std::task::Poll;

use super::need::{Closure, Need};
use super::options::OptionSets;
use super::sets::{self, Bits, Class, Relation, Set};
use super::{Element, Quotient};
use crate::game::Game;

/// The heaps that share an element.
#[derive(Debug)]
struct Kin {
    element: Class,
    /// The companies in which all of them win.
    wins: Set,
    /// Whether [`Need`] is yet to learn of these wins.
    is_news: bool,
}

/// What is needed to test heaps against one quotient.
#[derive(Debug)]
pub(super) struct Extension {
    /// The residue of `x` is the set of the `c` with `c·x` in the P-portion.
    residues: Relation,
    residues_done: usize,
    options: OptionSets,
    /// How many heaps, from 0, are counted among the kin.
    heaps: usize,
    kin: Vec<Kin>,
    need: Need,
    closing: Option<(usize, Closure)>,
}

impl Extension {
    pub fn new(game: &Game, quotient: &Quotient, work: &mut u64) -> Self {
        *work += Self::bytes(quotient.order()) as u64 / 8;
        Self {
            residues: Relation::empty(quotient.order()),
            residues_done: 0,
            options: OptionSets::new(game),
            heaps: 0,
            kin: Vec::new(),
            need: Need::new(quotient),
            closing: None,
        }
    }

    /// Works towards the element of the first heap beyond `quotient`, which is `None` if the
    /// quotient has to grow. The caller adds the element to the quotient.
    pub fn step(
        &mut self,
        game: &Game,
        quotient: &Quotient,
        work: &mut u64,
    ) -> Poll<Option<Element>> {
        if self.residues_done < quotient.order() {
            let x = self.residues_done as Class;
            self.residues[x].add_preimage(quotient.row(x), &quotient.p);
            self.residues_done += 1;
            *work += quotient.order() as u64;
        } else if let Some(&Element(x)) = quotient.heaps.get(self.heaps) {
            if let Some(wins) = self.next_wins(game, quotient, work) {
                self.admit(x, wins);
            }
        } else if let Some((kin, closure)) = &mut self.closing {
            if self.need.close(closure, &self.kin[*kin].wins, quotient, work).is_ready() {
                self.closing = None;
            }
        } else if let Some(index) = self.kin.iter().position(|kin| kin.is_news) {
            self.kin[index].is_news = false;
            self.closing = Some((index, self.need.closure(self.kin[index].element)));
        } else {
            let Some(wins) = self.next_wins(game, quotient, work) else {
                return Poll::Ready(Some(Element::IDENTITY));
            };
            let element = self.element_with(&wins, quotient, work);
            element.inspect(|&x| self.admit(x, wins));
            return Poll::Ready(element.map(Element));
        }
        Poll::Pending
    }

    /// The wins of the next heap, unless it has no move.
    fn next_wins(&mut self, game: &Game, quotient: &Quotient, work: &mut u64) -> Option<Set> {
        let options = self.options.of(self.heaps, game, quotient, work);
        self.heaps += 1;
        let mut wins = sets::empty(quotient.order());
        self.residues.add_image(options.members(), &mut wins);
        *work += (50 + options.count() * (2 + wins.len() / 2)) as u64;
        (options.count() > 0).then_some(wins)
    }

    fn element_with(&self, wins: &[u64], quotient: &Quotient, work: &mut u64) -> Option<Class> {
        let can_lose = |x: Class| !self.residues[x].meets(wins);
        // A heap that wins wherever all its kin do makes no position needy that was not.
        *work += 2 * self.kin.len() as u64;
        let kin = self.kin.iter().find(|kin| kin.wins.is_within(wins) && can_lose(kin.element));
        kin.map(|kin| kin.element).or_else(|| {
            *work += 4 * quotient.order() as u64;
            let mut elements = 0..quotient.order() as Class;
            elements.find(|&x| can_lose(x) && self.need.is_met(x, wins, quotient, work))
        })
    }

    fn admit(&mut self, element: Class, wins: Set) {
        match self.kin.iter_mut().find(|kin| kin.element == element) {
            Some(kin) if kin.wins.is_within(&wins) => {}
            Some(kin) => {
                kin.wins.intersect(&wins);
                kin.is_news = true;
            }
            None => self.kin.push(Kin { element, wins, is_news: true }),
        }
    }

    /// About how much work it is to get ready for a quotient of this order.
    pub fn cost(order: usize) -> u64 {
        20_000 + 8 * (order * order) as u64
    }

    pub fn bytes(order: usize) -> usize {
        3 * Relation::bytes(order)
    }
}
