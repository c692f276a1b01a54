//! Several threads on one question.
//!
//! Each runs the whole frame loop from the root, and they share only the table and a note of the
//! positions that are open. A thread puts off a move that another is busy with, unless it is the
//! first of its position, so they spread over the tree (Weill's ABDADA). Now and then each starts
//! again from the root, which the table makes cheap, and so leaves work that has become needless.
//! The answer is always the calling thread's own.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::sharing::{Lifted, OPEN_SLOTS, Sharing};
use super::{Answer, Budget, Halt, Judge, Keyed, Limits, Memory, Question, Search};

/// Positions that are searched alone first, since most questions need fewer.
const ALONE: u64 = if cfg!(test) { 10 } else { 2_000 };
/// Positions between one start and the next, at first. It grows, so even a table that forgets
/// everything cannot keep a search from ending.
const STINT: u64 = if cfg!(test) { 64 } else { 4_000 };

/// A search, and the threads that may share it.
pub(crate) struct Team<'s, 'b, B, M, J> {
    pub search: Search<'s, 'b, B, M, J>,
    pub threads: usize,
}

impl<B, M, J> Team<'_, '_, B, M, J>
where
    B: Keyed + Clone + Send,
    M: Memory<B> + Clone + Send,
    J: Judge<B> + Sync,
{
    /// As [`Search::prove`], with the best move as `name` gives it.
    pub fn prove<Named>(
        &mut self,
        name: impl FnOnce(B::Move) -> Option<Named>,
    ) -> Result<Answer<Named>, Halt> {
        let Answer { outcome, best } = self.ask(Question::PROOF)?;
        Ok(Answer { outcome, best: best.and_then(name) })
    }

    /// As [`Search::minimax`]. A search that is limited in positions gets one thread, and so
    /// stays repeatable.
    pub fn ask(&mut self, question: Question) -> Result<Answer<B::Move>, Halt> {
        if self.threads == 1 || self.search.budget.limits().nodes.is_some() {
            return self.search.minimax(question);
        }
        let open: Vec<AtomicU64> = (0..OPEN_SLOTS).map(|_| AtomicU64::new(0)).collect();
        let Search { board, memory, judge, budget } = &mut self.search;
        let member = || Member {
            root: B::clone(board),
            memory: Lifted(M::clone(memory)),
            judge: *judge,
            open: &open,
            question,
        };
        let mut leader = member();
        if let Some(answer) = leader.stint(ALONE, budget)? {
            return Ok(answer);
        }
        let (dismissal, helped) = (Limits::default(), AtomicU64::new(0));
        thread::scope(|scope| {
            for mut helper in (1..self.threads).map(|_| member()) {
                let (dismissal, helped) = (&dismissal, &helped);
                // If the system has no thread to give, the others do the work.
                let _ = thread::Builder::new().spawn_scoped(scope, move || {
                    let (mut silent, mut counted) = (|_| (), 1);
                    let budget = &mut Budget::new(dismissal, &mut silent);
                    let _ = helper.work(budget, |budget| {
                        helped.fetch_add(
                            budget.nodes() - std::mem::replace(&mut counted, budget.nodes()),
                            Relaxed,
                        );
                    });
                });
            }
            let answer = leader.work(budget, |budget| budget.add(helped.swap(0, Relaxed)));
            dismissal.cancel.cancel();
            answer
        })
    }
}

struct Member<'a, B, M, J> {
    root: B,
    memory: Lifted<M>,
    judge: &'a J,
    open: &'a [AtomicU64],
    question: Question,
}

impl<B: Keyed + Clone, M: Memory<B>, J: Judge<B>> Member<'_, B, M, J> {
    fn work(
        &mut self,
        budget: &mut Budget,
        mut after_stint: impl FnMut(&mut Budget),
    ) -> Result<Answer<B::Move>, Halt> {
        let mut nodes = STINT;
        loop {
            let answer = self.stint(nodes, budget)?;
            after_stint(budget);
            if let Some(answer) = answer {
                return Ok(answer);
            }
            // A stint must also be long enough to get down the longest line, and do some work there.
            nodes = (nodes + nodes / 64).max(4 * budget.longest_line() as u64);
        }
    }

    fn stint(&mut self, nodes: u64, budget: &mut Budget) -> Result<Option<Answer<B::Move>>, Halt> {
        let board = &mut Sharing::new(self.root.clone(), self.open);
        let (memory, judge) = (&mut self.memory, &Lifted(self.judge));
        budget.allowing(nodes, |budget| {
            Search { board, memory, judge, budget }.minimax(self.question)
        })
    }
}
