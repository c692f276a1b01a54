//! The answers that a level has found, which spare it most questions.

use std::ops::{Index, IndexMut};

use super::sets::{self, Bits, Class, Set};

/// The P-positions of a level once some set `W` of positions is declared N. They are the answer
/// for each `W` that misses `p` and holds `need`.
#[derive(Debug)]
pub(super) struct Answer {
    pub p: Set,
    /// Holds every position that is outside `p` and has no move into it.
    pub need: Set,
    /// The `r` for which `r` plus some option of the next level's heap is in `p`, once asked for.
    pub escape: Option<Set>,
}

impl Answer {
    /// Follows a refinement of a level of `old_order`, where each class is a part of its origin.
    pub fn follow(&mut self, origins: &[Class], old_order: usize) {
        let unchanged = old_order / 64;
        for set in [&mut self.p, &mut self.need].into_iter().chain(&mut self.escape) {
            let old = Set::from_slice(set);
            set.resize(sets::width(origins.len()), 0);
            set[unchanged..].add_preimage(&origins[64 * unchanged..], &old);
        }
    }
}

/// The first member of an answer's `p`, which a refinement leaves first, and the member of its `need`
/// that last ruled it out. They dismiss most questions, and fit in the cache where the sets do not.
#[derive(Clone, Copy, Debug)]
struct Witness {
    p: Option<Class>,
    need: Option<Class>,
}

/// Answers by number. No two have the same `p`.
#[derive(Debug, Default)]
pub(super) struct Answers {
    answers: Vec<Answer>,
    witnesses: Vec<Witness>,
}

impl Answers {
    pub fn count(&self) -> usize {
        self.answers.len()
    }

    /// The number of a known answer for the set `declared`.
    pub fn recall(&mut self, declared: &[u64], work: &mut u64) -> Option<usize> {
        *work += 20 + 2 * self.count() as u64;
        self.witnesses.iter_mut().zip(&self.answers).position(|(witness, answer)| {
            let lacks_need = witness.need.is_some_and(|class| !declared.has(class));
            if lacks_need | witness.p.is_some_and(|class| declared.has(class)) {
                return false;
            }
            *work += 20;
            let lacking = answer.need.last_outside(declared);
            witness.need = lacking.or(witness.need);
            lacking.is_none() && !answer.p.meets(declared)
        })
    }

    /// Keeps an answer, and gives its number.
    pub fn remember(&mut self, p: Set, need: Set) -> usize {
        let witness = Witness { p: p.members().next(), need: None };
        let mut known = self.witnesses.iter().zip(&self.answers);
        let Some(number) = known.position(|(its, answer)| its.p == witness.p && answer.p == p)
        else {
            self.answers.push(Answer { p, need, escape: None });
            self.witnesses.push(witness);
            return self.count() - 1;
        };
        self.answers[number].need.intersect(&need);
        self.witnesses[number] = witness;
        number
    }

    pub fn bytes(&self) -> usize {
        let inline = self.answers.capacity() * (size_of::<Answer>() + size_of::<Witness>());
        let oldest = self.answers.first().filter(|answer| answer.p.spilled());
        inline + oldest.map_or(0, |answer| self.count() * 3 * (8 * answer.p.capacity() + 16))
    }
}

impl Index<usize> for Answers {
    type Output = Answer;

    fn index(&self, number: usize) -> &Answer {
        &self.answers[number]
    }
}

impl IndexMut<usize> for Answers {
    fn index_mut(&mut self, number: usize) -> &mut Answer {
        &mut self.answers[number]
    }
}
