//! The set of the elements of each heap's options, from the rules of the game.
//!
//! A move of an octal game leaves a *remainder*, which it may split in two. There are many splits,
//! so those of a remainder are collected once. A *group* is the heaps that have one element and one
//! parity, and each split is found from the part whose group is smaller. The heaps of a group are
//! tried only until every product that they could give has been seen. The largest groups go first,
//! since they soon show most products.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use crate::game::{Digit, Game};

pub(super) struct OptionSets<'a, F> {
    game: &'a Game,
    /// The element of each heap, which is less than `order`, and the product of two elements.
    heaps: &'a [u16],
    order: usize,
    times: F,
    /// Each take with its digit, if the game has a finite octal code.
    digits: Option<Vec<(u64, Digit)>>,
    /// From the smallest group to the largest.
    groups: Vec<Group>,
    /// The splits of the remainders that may be needed again.
    splits: BTreeMap<usize, FixedBitSet>,
}

/// The heaps, from 1 up, that have one element and one parity.
struct Group {
    element: u16,
    heaps: Vec<usize>,
    /// For even and for odd remainders, its products with its own and all later groups.
    products: [FixedBitSet; 2],
}

/// The digits of a finite octal code, which Grundy's game with its unequal parts does not have.
pub(super) fn octal_digits(game: &Game) -> Option<Vec<(u64, Digit)>> {
    Some(game.as_code().filter(|code| !code.has_unequal_parts())?.digits()?.collect())
}

impl<'a, F: Fn(u16, u16) -> u16> OptionSets<'a, F> {
    pub fn new(game: &'a Game, heaps: &'a [u16], order: usize, times: F) -> Self {
        let mut lists = vec![Vec::new(); 2 * order];
        for (heap, &element) in heaps.iter().enumerate().skip(1) {
            lists[2 * usize::from(element) + heap % 2].push(heap);
        }
        lists.retain(|list| !list.is_empty());
        lists.sort_by_key(Vec::len);
        let firsts: Vec<usize> = lists.iter().map(|list| list[0]).collect();
        let groups = lists.into_iter().enumerate().map(|(rank, list)| {
            let element = heaps[list[0]];
            let mut products = [order; 2].map(FixedBitSet::with_capacity);
            for &other in &firsts[rank..] {
                products[(list[0] + other) % 2].insert(times(element, heaps[other]).into());
            }
            Group { element, heaps: list, products }
        });
        let (groups, digits) = (groups.collect(), octal_digits(game));
        Self { game, heaps, order, times, digits, groups, splits: BTreeMap::new() }
    }

    /// The elements of the options of `heap`. It is quickest for heaps that are asked for in order.
    pub fn of(&mut self, heap: usize) -> FixedBitSet {
        let mut options = FixedBitSet::with_capacity(self.order);
        let Some(digits) = &self.digits else {
            for cut in self.game.cuts(heap as u64) {
                let [first, second, third] =
                    cut.parts(heap as u64).map(|part| self.heaps[part as usize]);
                options.insert((self.times)((self.times)(first, second), third).into());
            }
            return options;
        };
        for &(take, digit) in digits {
            let Some(remainder) = heap.checked_sub(take as usize) else { break };
            if if remainder == 0 { digit.may_leave_nothing() } else { digit.may_leave_one_heap() } {
                options.insert(self.heaps[remainder].into());
            }
            if digit.may_leave_two_heaps() {
                if !self.splits.contains_key(&remainder) {
                    self.splits.insert(remainder, self.splits_of(remainder));
                }
                options.union_with(&self.splits[&remainder]);
            }
        }
        if self.splits.len() > crate::game::Code::MAX_DIGITS {
            self.splits.pop_first();
        }
        options
    }

    fn splits_of(&self, remainder: usize) -> FixedBitSet {
        let mut seen = FixedBitSet::with_capacity(self.order);
        for Group { element, heaps, products } in self.groups.iter().rev() {
            let products = &products[remainder % 2];
            let mut unseen = products.difference_count(&seen);
            if unseen == 0 {
                continue;
            }
            // Any order would do. Splits near the middle come first, since those far from it have
            // a part past the preperiod, and so show few products.
            let middle = heaps.partition_point(|&part| part < remainder / 2);
            let larger = heaps[middle..].iter().take_while(|&&part| part < remainder);
            for &part in larger.chain(&heaps[..middle]) {
                let product = usize::from((self.times)(*element, self.heaps[remainder - part]));
                if !seen.contains(product) {
                    seen.insert(product);
                    unseen -= usize::from(products.contains(product));
                    if unseen == 0 {
                        break;
                    }
                }
            }
        }
        seen
    }
}
