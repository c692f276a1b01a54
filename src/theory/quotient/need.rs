//! Which sums of heaps rely on their company for a winning move.
//!
//! A position `Y` is *needy* in the company of an element `c` if `Y` plus the company is N, and
//! yet no move within `Y` wins. `need(c)` is the set of the elements of those `Y`. The empty
//! position is needy wherever `c` is N. If `Y` is needy in company `c·x`, then `Y` plus a heap of
//! element `x` is needy in company `c`, unless that heap has a winning move in company `c·y`.
//! Every needy position arises so, and its heaps may be added in any order.

use std::task::Poll;

use super::Quotient;
use super::sets::{self, Bits, Class, Relation, Set};

#[derive(Debug)]
pub(super) struct Need {
    sets: Relation,
    /// When each set last grew, and when it last took in what follows from another.
    grown: Vec<u64>,
    visited: Vec<u64>,
    clock: u64,
    keeps_second_law: bool,
}

/// The progress of closing [`Need`] under the heaps of one element.
#[derive(Debug)]
pub(super) struct Closure {
    pub element: Class,
    /// The companies below this are still to be visited in this sweep.
    unvisited: usize,
    began: u64,
    sweep_grew: bool,
    found: Set,
}

impl Need {
    /// With no heaps, so that only the empty position is needy.
    pub fn new(quotient: &Quotient) -> Self {
        let order = quotient.order();
        let mut sets = Relation::empty(order);
        (0..order as Class).filter(|&c| !quotient.p.has(c)).for_each(|c| sets[c].add(0));
        Self {
            sets,
            grown: vec![0; order],
            visited: vec![0; order],
            clock: 0,
            keeps_second_law: true,
        }
    }

    /// Whether no position with a move has been found needy in no company, which is to be N
    /// without a winning move.
    pub fn keeps_second_law(&self) -> bool {
        self.keeps_second_law
    }

    pub fn closure(&mut self, element: Class) -> Closure {
        self.clock += 1;
        let (unvisited, found) = (self.grown.len(), sets::empty(self.grown.len()));
        Closure { element, unvisited, began: self.clock, sweep_grew: false, found }
    }

    /// Adds some of the positions with heaps that have a winning move just in the companies `wins`.
    /// A sweep runs from the last element down, as `c·x` tends to be listed after `c`.
    pub fn close(
        &mut self,
        closure: &mut Closure,
        wins: &[u64],
        quotient: &Quotient,
        work: &mut u64,
    ) -> Poll<()> {
        let times_x = quotient.row(closure.element);
        let pause = *work + 20_000;
        while closure.unvisited > 0 && *work < pause {
            closure.unvisited -= 1;
            *work += 2;
            let (c, source) = (closure.unvisited, times_x[closure.unvisited]);
            if self.visited[c] >= closure.began.max(self.grown[usize::from(source)] + 1) {
                continue;
            }
            self.clock += 1;
            self.visited[c] = self.clock;
            let times_c = quotient.row(c as Class);
            closure.found.fill(0);
            for y in self.sets[source].members().map(usize::from) {
                let sum = usize::from(times_x[y]);
                closure.found[sum / 64] |= u64::from(!wins.has(times_c[y])) << (sum % 64);
                *work += 3;
            }
            *work += 10 + 2 * wins.len() as u64;
            self.keeps_second_law &= c > 0 || closure.found.count() == 0;
            if !closure.found.is_within(&self.sets[c as Class]) {
                self.sets[c as Class].unite(&closure.found);
                self.grown[c] = self.clock;
                closure.sweep_grew = true;
            }
        }
        if closure.unvisited > 0 {
            return Poll::Pending;
        }
        closure.unvisited = times_x.len();
        if std::mem::take(&mut closure.sweep_grew) { Poll::Pending } else { Poll::Ready(()) }
    }

    /// Whether a new heap of element `x`, with a winning move in the companies `wins`, has one
    /// wherever it must: beside `j − 1` more of itself and a position that is needy beside all `j`.
    pub fn is_met(&self, x: Class, wins: &[u64], quotient: &Quotient, work: &mut u64) -> bool {
        let mut powers = sets::empty(quotient.order());
        let mut others = 0;
        while !powers.has(others) {
            powers.add(others);
            let times_others = quotient.row(others);
            let all = times_others[usize::from(x)];
            *work += 20 + wins.len() as u64;
            if !self.sets[all].members().all(|y| wins.has(times_others[usize::from(y)])) {
                return false;
            }
            others = all;
        }
        true
    }
}
