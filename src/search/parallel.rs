//! Several threads on one search.
//!
//! Each runs the whole minimax loop from the root, and they share only the table and a note of the
//! positions that are open. A thread puts off a move that another is busy with, unless it is the
//! first of its position, so they spread over the tree (Weill's ABDADA). Now and then each starts
//! again from the root, which the table makes cheap, and so leaves work that has become needless.
//! The answer is always the calling thread's own.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::{Board, Budget, Cache, Goal, Halt, Key, Keyed, Limits, Outcome, Search, SearchResult};
use crate::collections::{Queue, Stack};

/// How many threads may share a search, and how they pace themselves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threads {
    pub count: usize,
    /// The positions that are searched before any thread is started, since most searches need fewer.
    alone: u64,
    /// The positions in a thread's first run from the root. Later runs are longer, so even a table
    /// that forgets everything cannot keep a search from ending.
    first_run: u64,
}

impl Threads {
    pub const ONE: Self = Self::new(1);

    pub const fn new(count: usize) -> Self {
        Self { count, alone: 250, first_run: 1_000 }
    }

    /// How many may work under `limits`. A search that is limited in positions gets one, and so stays
    /// repeatable.
    pub fn count_within(self, limits: &Limits) -> usize {
        if limits.nodes.is_some() { 1 } else { self.count }
    }

    /// Threads that share even a tiny search, and start again very often.
    #[cfg(test)]
    pub fn eager(count: usize) -> Self {
        Self { count, alone: 10, first_run: 64 }
    }

    /// Runs `search` again and again, for a limited number of positions, until it has the answer.
    fn repeat<T>(
        self,
        mut search: impl FnMut(&mut Budget) -> Result<T, Halt>,
        budget: &mut Budget,
        mut after_run: impl FnMut(&mut Budget),
    ) -> Result<T, Halt> {
        let mut nodes = self.first_run;
        loop {
            let answer = budget.allowing(nodes, &mut search)?;
            after_run(budget);
            if let Some(answer) = answer {
                return Ok(answer);
            }
            // A run must also be long enough to get down the longest line, and do some work there.
            nodes = (nodes + nodes / 64).max(4 * budget.longest_line() as u64);
        }
    }
}

impl<B: Keyed, C: Cache<B> + Clone + Send> Search<'_, '_, B, C> {
    /// As [`Self::minimax`], on as many of the `threads` as the limits allow.
    pub fn minimax_on(
        &mut self,
        threads: Threads,
        goal: Goal,
    ) -> Result<SearchResult<B::Move>, Halt> {
        if threads.count_within(self.budget.limits()) == 1 {
            return self.minimax(goal);
        }
        let open: &[AtomicU64] = &bytemuck::zeroed_vec(OPEN_SLOTS);
        // Each thread has its own means to search from the root.
        let new_search = || {
            let (root, mut cache) = (self.board.clone(), ThreadCache(self.cache.clone()));
            move |budget: &mut Budget| {
                let board = &mut ThreadBoard::new(root.clone(), open);
                Search { board, cache: &mut cache, budget }.minimax(goal)
            }
        };
        let mut own_search = new_search();
        if let Some(answer) = self.budget.allowing(threads.alone, &mut own_search)? {
            return Ok(answer);
        }
        let (helper_limits, helpers_nodes) = (&Limits::default(), &AtomicU64::new(0));
        thread::scope(|scope| {
            for search in (1..threads.count).map(|_| new_search()) {
                // If the system has no thread to give, the others do the work.
                let _ = thread::Builder::new().spawn_scoped(scope, move || {
                    let mut counted = 1;
                    let _ = threads.repeat(search, &mut helper_limits.into(), |budget| {
                        helpers_nodes.fetch_add(budget.nodes() - counted, Relaxed);
                        counted = budget.nodes();
                    });
                });
            }
            let count_helpers = |budget: &mut Budget| budget.add(helpers_nodes.swap(0, Relaxed));
            let answer = threads.repeat(own_search, self.budget, count_helpers);
            helper_limits.cancel.cancel();
            answer
        })
    }
}

const OPEN_SLOTS: usize = 1 << 13;

/// A board that notes the positions it opens, and puts off those that others have open.
struct ThreadBoard<'a, B> {
    board: B,
    /// Half a key in each slot. A clash only changes the order of moves.
    open: &'a [AtomicU64],
    ply: usize,
    /// The positions that this thread has noted, with their plies.
    claims: Stack<(usize, Key)>,
}

struct ThreadCursor<B: Board> {
    fresh: Option<B::Cursor>,
    started: bool,
    put_off: Queue<B::Move>,
}

impl<'a, B> ThreadBoard<'a, B> {
    fn new(board: B, open: &'a [AtomicU64]) -> Self {
        Self { board, open, ply: 0, claims: Stack::new() }
    }

    fn slot(&self, key: Key) -> &AtomicU64 {
        &self.open[key.0[1] as usize % OPEN_SLOTS]
    }

    fn is_open(&self, key: Key) -> bool {
        self.slot(key).load(Relaxed) == key.0[0]
    }
}

impl<B: Keyed> Board for ThreadBoard<'_, B> {
    type Move = B::Move;
    type Cursor = ThreadCursor<B>;

    fn result(&self) -> Option<Outcome> {
        self.board.result()
    }

    fn cursor(&mut self, goal: Goal) -> Self::Cursor {
        let key = self.board.key();
        if goal.depth.is_none_or(|depth| depth > 2) && !self.is_open(key) {
            self.slot(key).store(key.0[0], Relaxed);
            self.claims.push((self.ply, key));
        }
        ThreadCursor { fresh: Some(self.board.cursor(goal)), started: false, put_off: Queue::new() }
    }

    fn next_move(&mut self, cursor: &mut Self::Cursor) -> Option<B::Move> {
        while let Some(played) = cursor.fresh.as_mut().and_then(|fresh| self.board.next_move(fresh))
        {
            if !std::mem::replace(&mut cursor.started, true)
                || !self.is_open(self.board.key_after(&played))
            {
                return Some(played);
            }
            cursor.put_off.push(played);
        }
        cursor.fresh = None;
        cursor.put_off.pop()
    }

    fn make(&mut self, played: &B::Move) {
        self.ply += 1;
        self.board.make(played);
    }

    fn unmake(&mut self, played: &B::Move) {
        if let Some(&(_, key)) = self.claims.top().filter(|&&(ply, _)| ply == self.ply) {
            self.slot(key).store(0, Relaxed);
            self.claims.pop();
        }
        self.ply -= 1;
        self.board.unmake(played);
    }

    fn evaluate(&self, goal: Goal) -> Outcome {
        self.board.evaluate(goal)
    }
}

impl<B> Drop for ThreadBoard<'_, B> {
    fn drop(&mut self) {
        self.claims.iter().for_each(|&(_, key)| self.slot(key).store(0, Relaxed));
    }
}

/// The cache of some board, made to serve its [`ThreadBoard`].
struct ThreadCache<C>(C);

impl<B, C: Cache<B>> Cache<ThreadBoard<'_, B>> for ThreadCache<C> {
    fn get(&mut self, board: &ThreadBoard<B>, goal: Goal) -> Option<Outcome> {
        self.0.get(&board.board, goal)
    }

    fn put(&mut self, board: &ThreadBoard<B>, goal: Goal, outcome: Outcome, cost: u64) {
        self.0.put(&board.board, goal, outcome, cost);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::tests::Sticks;

    #[test]
    fn a_move_is_put_off_just_while_another_thread_has_its_position_open() {
        let open: Vec<AtomicU64> = (0..OPEN_SLOTS).map(|_| AtomicU64::new(0)).collect();
        let order = || {
            let mut board = ThreadBoard::new(Sticks(20), &open);
            let mut cursor = board.cursor(Goal::PROOF);
            std::iter::from_fn(|| board.next_move(&mut cursor)).collect::<Vec<_>>()
        };
        let mut other = ThreadBoard::new(Sticks(20), &open);
        let descend = |board: &mut ThreadBoard<Sticks>, take, depth| {
            board.make(&take);
            board.cursor(Goal::within(Outcome::Win, depth));
        };
        descend(&mut other, 1, 4);
        assert_eq!(order(), [1, 2, 3], "the first move is never put off");
        descend(&mut other, 1, 3);
        descend(&mut other, 1, 2);
        assert_eq!(order(), [1, 3, 2], "a position near the horizon is not worth sharing");
        other.unmake(&1);
        assert_eq!(order(), [1, 3, 2]);
        other.unmake(&1);
        assert_eq!(order(), [1, 2, 3]);
        descend(&mut other, 1, 3);
        drop(other);
        assert_eq!(order(), [1, 2, 3]);
    }
}
