//! Giving a new heap an element that the quotient already has, which most heaps can take.
//!
//! Outcomes are right just if they keep two laws: no move leads from P to P, and every N-position
//! with a move has one to P. Let a heap's *wins* be the companies in which it has a move to P. It
//! keeps the first law with the element `x` if it never wins in a company that makes `x` P, and
//! the second if it wins wherever the rest of the position is [needy](super::need).

use std::task::Poll;

use super::kin::{Kin, SparseSpace};
use super::need::{Closure, Need};
use super::options::OptionSets;
use super::sets::{self, Bits, Class, Relation, Set};
use super::{Element, Quotient};
use crate::collections::Stack;
use crate::game::Game;

/// How many splits of a remainder are tried at first.
const FIRST_EFFORT: usize = 64;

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
    space: SparseSpace,
    need: Need,
    /// The kin whose wins `need` is yet to learn of, and the one that it is learning of.
    news: Stack<usize>,
    closing: Option<(usize, Closure)>,
    keeps_first_law: bool,
}

/// What the options of a heap show.
enum Finding {
    NoMove,
    /// It is never at odds with this kin's element, and wins wherever they all do. So it makes no
    /// position needy that was not, and is one of them.
    Kin(usize),
    /// Neither, and these are its wins.
    Wins(Set),
}

impl Extension {
    pub fn new(game: &Game, quotient: &Quotient, work: &mut u64) -> Self {
        *work += Self::bytes(quotient.order()) as u64 / 8;
        let residues = Relation::empty(quotient.order());
        Self {
            space: SparseSpace::choose(&[], 0, &residues, quotient, work),
            residues,
            residues_done: 0,
            options: OptionSets::new(game, quotient.order()),
            heaps: 0,
            kin: Vec::new(),
            need: Need::new(quotient),
            news: Stack::new(),
            closing: None,
            keeps_first_law: true,
        }
    }

    /// Catches up with the heaps of `quotient`. Ready with whether they keep the two laws, which
    /// proves that the quotient gives the true outcome of all their sums.
    pub fn verify(&mut self, quotient: &Quotient, work: &mut u64) -> Poll<bool> {
        if self.residues_done < quotient.order() {
            let x = self.residues_done as Class;
            self.residues[x].add_preimage(quotient.row(x), &quotient.p);
            self.residues_done += 1;
            *work += quotient.order() as u64;
        } else if let Some(&element) = quotient.heaps.get(self.heaps) {
            let finding = self.examine(|x| x == element.0, quotient, work);
            self.admit(element, finding);
        } else if let Some((kin, closure)) = &mut self.closing {
            if self.need.close(closure, &self.kin[*kin].wins, quotient, work).is_ready() {
                self.closing = None;
            }
        } else if let Some(kin) = self.news.pop() {
            self.closing = Some((kin, self.need.closure(self.kin[kin].element)));
        } else {
            return Poll::Ready(self.keeps_first_law && self.need.keeps_second_law());
        }
        Poll::Pending
    }

    /// Adds the next heap to a verified quotient, unless it needs a new element.
    pub fn extend(&mut self, quotient: &mut Quotient, work: &mut u64) -> bool {
        let finding = self.examine(|_| true, quotient, work);
        let element = match &finding {
            Finding::NoMove => Some(0),
            Finding::Kin(kin) => Some(self.kin[*kin].element),
            Finding::Wins(wins) => {
                *work += 4 * quotient.order() as u64;
                (0..quotient.order() as Class).find(|&x| {
                    !self.residues[x].meets(wins) && self.need.is_met(x, wins, quotient, work)
                })
            }
        };
        let Some(element) = element.map(Element) else { return false };
        quotient.heaps.push(element);
        self.admit(element, finding);
        true
    }

    /// Looks at ever more options of the next heap, until they show it to be of a `likely` kin.
    fn examine(
        &mut self,
        likely: impl Fn(Class) -> bool,
        quotient: &Quotient,
        work: &mut u64,
    ) -> Finding {
        if self.heaps >= 2 * FIRST_EFFORT && self.heaps.is_power_of_two() {
            self.space = SparseSpace::choose(&self.kin, self.heaps, &self.residues, quotient, work);
            self.options.forget();
        }
        let (mut seen, mut wins) = (sets::empty(quotient.order()), sets::empty(quotient.order()));
        let mut effort = FIRST_EFFORT;
        loop {
            let mut sample =
                self.options.sample(self.heaps, self.space.rare_heaps(), effort, quotient, work);
            sample.elements.subtract(&seen);
            seen.unite(&sample.elements);
            self.residues.add_image(sample.elements.members(), &mut wins);
            *work +=
                (50 + sample.elements.count() * (2 + wins.len() / 2) + 2 * self.kin.len()) as u64;
            if sample.is_whole && seen.count() == 0 {
                return Finding::NoMove;
            }
            let fits = |kin: &Kin| {
                kin.wins.is_within(&wins)
                    && !self.residues[kin.element].meets(&wins)
                    && (sample.is_whole || self.space.is_common(kin.element))
                    && likely(kin.element)
            };
            match self.kin.iter().position(fits) {
                Some(kin) => return Finding::Kin(kin),
                None if sample.is_whole => return Finding::Wins(wins),
                None => effort *= 2,
            }
        }
    }

    fn admit(&mut self, element: Element, finding: Finding) {
        self.space.note(self.heaps, element);
        self.heaps += 1;
        match finding {
            Finding::NoMove => self.keeps_first_law &= element == Element::IDENTITY,
            Finding::Kin(kin) => self.kin[kin].size += 1,
            Finding::Wins(wins) => {
                self.keeps_first_law &= !self.residues[element.0].meets(&wins);
                let known = self.kin.iter().position(|kin| kin.element == element.0);
                let index = known.unwrap_or(self.kin.len());
                match self.kin.get_mut(index) {
                    Some(kin) => kin.wins.intersect(&wins),
                    None => self.kin.push(Kin { element: element.0, wins, size: 0 }),
                }
                self.kin[index].size += 1;
                if !self.news.iter().any(|&news| news == index) {
                    self.news.push(index);
                }
            }
        }
    }

    /// How many different elements the heaps with moves have.
    pub fn variety(&self) -> usize {
        self.kin.len()
    }

    /// About how much work it is to verify a quotient of this order.
    pub fn cost(order: usize) -> u64 {
        20_000 + 8 * (order * order) as u64
    }

    pub fn bytes(order: usize) -> usize {
        3 * Relation::bytes(order)
    }
}
