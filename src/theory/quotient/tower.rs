//! The tower of levels, one for each heap, whose top is the misère quotient of those heaps.
//!
//! A question to one level raises questions to the level below. They wait on a stack, so the work
//! can stop after any step, and the height of the tower costs no call stack.

use std::task::Poll;

use super::level::{Level, Options};
use super::limits::{Limit, MAX_COPIES};
use super::question::Question;
use super::refinement::Refinement;
use super::sets;
use crate::collections::Stack;

#[derive(Debug)]
pub(super) struct Tower {
    levels: Vec<Level>,
    /// An open question for each of the highest levels. The top of the stack is the lowest.
    questions: Stack<Question>,
    /// The refinement that the lowest open question waits for, and how many of its level's answers
    /// have followed it.
    refinement: Option<(Refinement, usize)>,
    max_order: usize,
}

impl Tower {
    pub fn new(max_order: usize) -> Self {
        Self { levels: vec![Level::ground()], questions: Stack::new(), refinement: None, max_order }
    }

    /// The highest level. When no question is open, its monoid is the reduced quotient, and its
    /// first answer the P-portion.
    pub fn top(&self) -> &Level {
        &self.levels[self.levels.len() - 1]
    }

    /// Adds a level for a heap with these options, asks for its true outcomes, and gives its number.
    pub fn raise(&mut self, options: Options) -> u32 {
        let level = Level::above(self.top(), options);
        // Nothing is declared N, and with no copy of the new heap the outcomes are as they were.
        let mut question = Question::new(sets::empty(1));
        question.hear(0, &level);
        self.questions.push(question);
        self.levels.push(level);
        self.levels.len() as u32 - 1
    }

    /// Does a little work on the lowest open question. Ready when there is none.
    pub fn step(&mut self, work: &mut u64) -> Result<Poll<()>, Limit> {
        let height = self.levels.len() - self.questions.len();
        let (Some(question), [below, level, higher @ ..]) =
            (self.questions.top_mut(), &mut self.levels[height - 1..])
        else {
            return Ok(Poll::Ready(()));
        };
        if let Some((refinement, followed)) = &mut self.refinement {
            if refinement.step(&below.monoid, work)?.is_pending() {
                return Ok(Poll::Pending);
            }
            let (origins, old_order) = (refinement.partition.origins(), level.order());
            if *followed < level.answers.count() {
                level.answers[*followed].follow(origins, old_order);
                *followed += 1;
                *work += 100 + 3 * (origins.len() - old_order) as u64;
            } else {
                level.refine(&refinement.partition, below, work);
                higher.iter_mut().take(1).for_each(|above| above.follow(origins));
                self.refinement = None;
            }
        } else if let Some(cycle) = question.cycle {
            if let Some(p) = question.p(level, below) {
                let need = question.need(level, below, work);
                let answer = level.answers.remember(p, need);
                self.questions.pop();
                if let Some(asker) = self.questions.top_mut() {
                    asker.hear(answer, &higher[0]);
                }
            } else {
                let rows = question.p_rows(below);
                self.refinement = Some((Refinement::new(level, cycle, rows, self.max_order)?, 0));
                *work += (4 * question.copies() * below.order()) as u64;
            }
        } else if question.copies() > MAX_COPIES {
            return Err(Limit::Copies(MAX_COPIES));
        } else {
            let declared = question.next_row(level, below, work);
            match below.answers.recall(&declared, work) {
                Some(answer) => question.hear(answer, level),
                None => self.questions.push(Question::new(declared)),
            }
        }
        Ok(Poll::Pending)
    }

    pub fn height(&self) -> usize {
        self.levels.len()
    }

    pub fn bytes(&self) -> usize {
        self.levels.iter().map(Level::bytes).sum()
    }
}
