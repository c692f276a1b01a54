//! The elements of a heap's options.

use super::Quotient;
use super::sets::{self, Bits, Set};
use crate::game::{Game, Kind};

/// Finds the options of one heap after another. Several digits of a code may split the same
/// remainder, so the splits of the last few are kept.
#[derive(Debug)]
pub(super) struct OptionSets {
    /// A remainder and the elements of its splits, at the remainder's place in a ring.
    splits: Vec<(usize, Set)>,
}

impl OptionSets {
    pub fn new(game: &Game) -> Self {
        let reach = match game.kind() {
            Kind::Octal(digits) if game.splits() => digits.last().map_or(0, |digit| digit.take),
            _ => 0,
        };
        Self { splits: vec![(0, Set::new()); reach as usize + 1] }
    }

    /// The elements of the options of `heap`. The quotient covers all smaller heaps.
    pub fn of(&mut self, heap: usize, game: &Game, quotient: &Quotient, work: &mut u64) -> Set {
        let mut options = sets::empty(quotient.order());
        for take in game.takes(heap as u64) {
            let rest = heap - take.count as usize;
            if take.splits.start == 0 {
                options.add(quotient.heaps[rest].0);
            }
            if take.splits.end > 1 {
                let place = rest % self.splits.len();
                if self.splits[place].0 != rest {
                    self.splits[place] = (rest, splits(rest, take.splits.end as usize, quotient));
                    *work += take.splits.end + quotient.order() as u64 / 2;
                }
                options.unite(&self.splits[place].1);
            }
            *work += 5;
        }
        options
    }
}

/// The elements of the splits of `rest` whose smaller part is below `end`.
fn splits(rest: usize, end: usize, quotient: &Quotient) -> Set {
    let mut seen = vec![false; quotient.order()];
    let larger = quotient.heaps[..rest].iter().rev();
    for (&left, &right) in quotient.heaps[1..end].iter().zip(larger) {
        seen[quotient.times(left, right).index()] = true;
    }
    let word =
        |flags: &[bool]| flags.iter().rev().fold(0, |word, &flag| 2 * word + u64::from(flag));
    seen.chunks(64).map(word).collect()
}
