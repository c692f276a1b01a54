//! Which heaps can stand for which in misère play, whatever other heaps the position has.
//!
//! The *star* is the game with one move, after which there are none: a Nim heap of 1. Two stars
//! cancel, and no other pair of games does. Many small heaps equal nothing, a star, a smaller
//! heap, or a smaller heap and a star. A reduction keeps the outcome, but not the game's length.
//!
//! Two games can stand for each other in every sum exactly when their misère *canonical forms* are
//! the same (Conway, On Numbers and Games, chapter 12).

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::game::Game;

/// Larger heaps have forms so large that they hardly ever equal another.
const LAST_HEAP: u64 = 48;
/// How many forms may be looked at, which takes a few milliseconds.
const WORK: usize = 400_000;

/// What a heap equals: another, or none if that is 0, and perhaps a star.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Reduced {
    pub heap: u64,
    pub star: bool,
}

/// What each heap from 0 equals, as far as the work allows. Running out of work, or a fault in the
/// rule, only leaves more heaps as they are.
pub(super) fn reduce_small_heaps(game: &Game) -> Vec<Reduced> {
    let mut forms = Forms::new();
    let star = forms.with_options(vec![ZERO]).expect("the first form takes no work");
    let mut named = FxHashMap::from_iter([
        (ZERO, Reduced { heap: 0, star: false }),
        (star, Reduced { heap: 0, star: true }),
    ]);
    let (mut heaps, mut reduced): (Vec<Form>, _) = (Vec::new(), Vec::new());
    (0..=LAST_HEAP).try_for_each(|size| {
        let parts = game.cuts(size).map(|cut| cut.parts(size).map(|part| heaps[part as usize]));
        let sum = |[smallest, middle, largest]: [Form; 3]| {
            let two = forms.sum(smallest, largest)?;
            if middle == ZERO { Some(two) } else { forms.sum(two, middle) }
        };
        let options = parts.map(sum).collect::<Option<_>>()?;
        game.check_rule().ok()?;
        let form = forms.with_options(options)?;
        heaps.push(form);
        reduced.push(*named.entry(form).or_insert(Reduced { heap: size, star: false }));
        named.entry(forms.sum(form, star)?).or_insert(Reduced { heap: size, star: true });
        Some(())
    });
    reduced
}

/// A canonical form, by its number.
type Form = u32;

/// The game with no moves.
const ZERO: Form = 0;

/// The forms met so far. Each operation gives `None` once the allowed work is used up.
struct Forms {
    /// Each form's options in rising order, and whether the mover wins it.
    known: Vec<(Rc<[Form]>, bool)>,
    by_options: FxHashMap<Rc<[Form]>, Form>,
    sums: FxHashMap<(Form, Form), Form>,
    work_left: usize,
}

impl Forms {
    fn new() -> Self {
        let none: Rc<[Form]> = Rc::new([]);
        let by_options = FxHashMap::from_iter([(none.clone(), ZERO)]);
        Self { known: vec![(none, true)], by_options, sums: FxHashMap::default(), work_left: WORK }
    }

    /// The form of the game with these options.
    fn with_options(&mut self, mut options: Vec<Form>) -> Option<Form> {
        options.sort_unstable();
        options.dedup();
        if let Some(&known) = self.by_options.get(&options[..]) {
            return Some(known);
        }
        let second_options: usize = options.iter().map(|&option| self.options(option).len()).sum();
        self.work_left = self.work_left.checked_sub(second_options)?;
        let wins = options.iter().any(|&option| !self.known[option as usize].1);
        let mut candidates = options.iter().flat_map(|&option| self.options(option));
        let simpler = candidates
            .find(|&&simpler| (simpler != ZERO || wins) && self.reverses_to(&options, simpler))
            .copied();
        let options: Rc<[Form]> = options.into();
        let form = simpler.unwrap_or_else(|| {
            self.known.push((options.clone(), wins));
            self.known.len() as Form - 1
        });
        self.by_options.insert(options, form);
        Some(form)
    }

    /// The form of a sum. The recursion is no deeper than the two games are long.
    fn sum(&mut self, left: Form, right: Form) -> Option<Form> {
        let pair @ (left, right) = (left.min(right), left.max(right));
        self.work_left = self.work_left.checked_sub(1)?;
        if left == ZERO {
            return Some(right);
        }
        if let Some(&known) = self.sums.get(&pair) {
            return Some(known);
        }
        let mut options = Vec::new();
        for (moved, resting) in [(left, right), (right, left)] {
            for &option in &*self.known[moved as usize].0.clone() {
                options.push(self.sum(option, resting)?);
            }
        }
        let form = self.with_options(options)?;
        self.sums.insert(pair, form);
        Some(form)
    }

    fn options(&self, form: Form) -> &[Form] {
        &self.known[form as usize].0
    }

    /// Whether `options` hold all the options of `simpler`, and each extra one can be answered by
    /// a move back to it. The game then equals `simpler`, provided that it is a win if that is
    /// zero.
    fn reverses_to(&self, options: &[Form], simpler: Form) -> bool {
        let has = |form: Form, option: &Form| self.options(form).binary_search(option).is_ok();
        self.options(simpler).iter().all(|option| options.binary_search(option).is_ok())
            && options.iter().all(|option| has(simpler, option) || has(*option, &simpler))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::Play;
    use crate::solver::tests::{BruteForce, any_code, any_position, rules, seeded};

    proptest! {
        #![proptest_config(seeded(120))]

        #[test]
        fn a_heap_and_its_reduction_are_alike_in_any_company(code in any_code(), others in any_position(2, 5)) {
            let rules = rules(&code, Play::Misere);
            let (small, mut brute) = (reduce_small_heaps(&rules.game), BruteForce::new(&rules));
            let star = small.iter().position(|reduced| reduced.star).unwrap_or(0) as u64;
            let mut beside = |heaps: &[u64]| brute.value(&[heaps, others.heaps()].concat().into()).0;
            for (size, reduced) in (0..14).zip(small) {
                prop_assert_eq!(beside(&[size]), beside(&[reduced.heap, star * u64::from(reduced.star)]));
            }
        }
    }

    /// Conway's table of Grundy's game, in On Numbers and Games, chapter 12.
    #[test]
    fn the_small_heaps_of_grundys_game_reduce_as_published() {
        let reduced = reduce_small_heaps(&"grundy".parse().unwrap());
        let [zero, two, thirteen] = [0, 5, 13].map(|heap| Reduced { heap, star: false });
        let star = Reduced { heap: 0, star: true };
        assert_eq!(reduced[1..=9], [zero, zero, star, zero, two, star, zero, two, star]);
        assert_eq!(reduced[10..=17], [zero, two, star, thirteen, two, star, thirteen, two]);
    }
}
