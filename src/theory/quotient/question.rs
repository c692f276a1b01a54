//! The one question that a level is asked: which of its positions are P, if those in a set `W` are
//! declared N because a larger heap has a winning move there?
//!
//! The answer is found row by row, a row being the positions with `j` copies of the level's heap.
//! Row `j` is the same question for the level below, where `W` gains the positions from which a
//! move in one of the copies reaches a P-position of row `j − 1`.

use smallvec::SmallVec;

use super::level::Level;
use super::sets::{self, Bits, Set};
use crate::theory::period::Period;

#[derive(Debug)]
pub(super) struct Question {
    declared: Set,
    /// The number of the answer below, for each row so far.
    rows: SmallVec<[usize; 8]>,
    /// How the rows repeat, once the last row has the phase and the answer of an earlier one.
    pub cycle: Option<Period>,
}

impl Question {
    pub fn new(declared: Set) -> Self {
        Self { declared, rows: SmallVec::new(), cycle: None }
    }

    pub fn copies(&self) -> usize {
        self.rows.len()
    }

    /// The set that is declared N in the next row.
    pub fn next_row(&self, level: &Level, below: &mut Level, work: &mut u64) -> Set {
        let mut declared = match self.rows.last() {
            Some(&answer) => Set::from_slice(below.escape(answer, &level.options, work)),
            None => sets::empty(below.order()),
        };
        declared.add_preimage(&level.phase(self.copies()).class, &self.declared);
        *work += 50 + below.order() as u64;
        declared
    }

    /// Takes the answer for the next row.
    pub fn hear(&mut self, answer: usize, level: &Level) {
        let row = self.copies() as u64;
        let Period { preperiod, period } = level.powers;
        let same_phase =
            std::iter::successors(row.checked_sub(period), |row| row.checked_sub(period));
        let mut earlier = same_phase.take_while(|&row| row >= preperiod);
        let first = earlier.find(|&row| self.rows[row as usize] == answer);
        self.cycle = first.map(|first| Period { preperiod: first, period: row - first });
        self.rows.push(answer);
    }

    /// The P-positions of each row before the one that repeats.
    pub fn p_rows<'a>(&'a self, below: &'a Level) -> impl Iterator<Item = &'a [u64]> {
        self.rows[..self.copies() - 1].iter().map(|&answer| &below.answers[answer].p[..])
    }

    /// The P-positions as a set of the level's classes, unless some class has both outcomes.
    pub fn p(&self, level: &Level, below: &Level) -> Option<Set> {
        let mut p = sets::empty(level.order());
        self.p_rows(below).enumerate().for_each(|(j, row)| level.phase(j).lift(row, &mut p));
        let fills_its_classes = |(j, row): (usize, &[u64])| {
            let fibre = &level.phase(j).fibre;
            p.members().map(|class| usize::from(fibre[usize::from(class)])).sum::<usize>()
                == row.count()
        };
        self.p_rows(below).enumerate().all(fills_its_classes).then_some(p)
    }

    /// The classes with a position that is N only because it was declared so. The row that
    /// repeats counts too, since it may follow another row than it did the first time.
    pub fn need(&self, level: &Level, below: &mut Level, work: &mut u64) -> Set {
        let mut need = sets::empty(level.order());
        for (j, &answer) in self.rows.iter().enumerate() {
            let mut row = Set::from_slice(&below.answers[answer].need);
            if j > 0 {
                row.subtract(below.escape(self.rows[j - 1], &level.options, work));
            }
            level.phase(j).lift(&row, &mut need);
            *work += 100 + below.order() as u64 / 2;
        }
        need
    }
}
