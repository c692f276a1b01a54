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

use super::{
    Answer, Board, Budget, Halt, Judge, Key, Keyed, Limits, Memory, Outcome, Question, Search,
};
use crate::collections::{Queue, Stack};

/// Positions that are searched alone first, since most questions need fewer.
const ALONE: u64 = if cfg!(test) { 10 } else { 2_000 };
/// Positions between one start and the next, at first. It grows, so even a table that forgets
/// everything cannot keep a search from ending.
const STINT: u64 = if cfg!(test) { 64 } else { 4_000 };
const OPEN_SLOTS: usize = 1 << 13;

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
        let board = &mut Sharing {
            board: self.root.clone(),
            open: self.open,
            ply: 0,
            claims: Stack::new(),
        };
        let (memory, judge) = (&mut self.memory, &Lifted(self.judge));
        budget.allowing(nodes, |budget| {
            Search { board, memory, judge, budget }.minimax(self.question)
        })
    }
}

/// A board that notes the positions it opens, and puts off those that others have open.
struct Sharing<'a, B> {
    board: B,
    /// Half a key in each slot. A clash only changes the order of moves.
    open: &'a [AtomicU64],
    ply: usize,
    /// The positions that this thread has noted, with their plies.
    claims: Stack<(usize, Key)>,
}

struct SharingCursor<B: Board> {
    fresh: Option<B::Cursor>,
    started: bool,
    put_off: Queue<B::Move>,
}

impl<B> Sharing<'_, B> {
    fn slot(&self, key: Key) -> &AtomicU64 {
        &self.open[key.0[1] as usize % OPEN_SLOTS]
    }

    fn is_open(&self, key: Key) -> bool {
        self.slot(key).load(Relaxed) == key.0[0]
    }

    fn release(&mut self) {
        if let Some((_, key)) = self.claims.pop() {
            self.slot(key).store(0, Relaxed);
        }
    }
}

impl<B: Keyed> Board for Sharing<'_, B> {
    type Move = B::Move;
    type Cursor = SharingCursor<B>;

    fn result(&self) -> Option<Outcome> {
        self.board.result()
    }

    fn cursor(&mut self, question: Question) -> Self::Cursor {
        let key = self.board.key();
        if question.depth.is_none_or(|depth| depth > 2) && !self.is_open(key) {
            self.slot(key).store(key.0[0], Relaxed);
            self.claims.push((self.ply, key));
        }
        SharingCursor {
            fresh: Some(self.board.cursor(question)),
            started: false,
            put_off: Queue::new(),
        }
    }

    fn next_move(&mut self, cursor: &mut Self::Cursor) -> Option<B::Move> {
        while let Some(played) = cursor.fresh.as_mut().and_then(|fresh| self.board.next_move(fresh))
        {
            if !std::mem::replace(&mut cursor.started, true)
                || !self.is_open(self.board.key_after(played))
            {
                return Some(played);
            }
            cursor.put_off.push(played);
        }
        cursor.fresh = None;
        cursor.put_off.pop()
    }

    fn make(&mut self, played: B::Move) {
        self.ply += 1;
        self.board.make(played);
    }

    fn unmake(&mut self, played: B::Move) {
        if self.claims.top().is_some_and(|&(ply, _)| ply == self.ply) {
            self.release();
        }
        self.ply -= 1;
        self.board.unmake(played);
    }
}

impl<B> Drop for Sharing<'_, B> {
    fn drop(&mut self) {
        while !self.claims.empty() {
            self.release();
        }
    }
}

/// A memory or a judge, made to serve a [`Sharing`] board.
struct Lifted<T>(T);

impl<B, M: Memory<B>> Memory<Sharing<'_, B>> for Lifted<M> {
    fn recall(&mut self, board: &Sharing<B>, question: Question) -> Option<Outcome> {
        self.0.recall(&board.board, question)
    }

    fn remember(&mut self, board: &Sharing<B>, question: Question, outcome: Outcome, cost: u64) {
        self.0.remember(&board.board, question, outcome, cost);
    }
}

impl<B, J: Judge<B>> Judge<Sharing<'_, B>> for Lifted<&J> {
    const KEEPS_DISTANCES: bool = J::KEEPS_DISTANCES;

    fn judge(&self, board: &Sharing<B>, question: Question) -> Outcome {
        self.0.judge(&board.board, question)
    }
}
