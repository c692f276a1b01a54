//! The trait by which a library user describes any game, and the two searches of it: for winning
//! moves, and for nim-values.

use std::fmt::Display;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use typed_arena::Arena;

use super::{Board, Budget, Cache, Goal, Halt, Limits, Outcome, Prove, Search};
use crate::collections::Stack;

/// A position of a finite two-player game without ties, in which the players take turns.
///
/// Everything is said for the player to move, so a state need not record whose turn it is.
/// `Display` is what a person reads in a strategy. [`Minimax`](crate::tree::Minimax) has an example.
pub trait State: Clone + Eq + Hash + Display {
    /// The states one move on, of which there is at least one. This is never asked of a terminal
    /// state. The search stops at the first winning move, so a lazy iterator saves work.
    fn successors(&self) -> impl Iterator<Item = Self>;

    /// Whether the game is over.
    fn is_terminal(&self) -> bool;

    /// Whether this terminal state is a win for the player to move.
    fn find_value(&self) -> bool;

    /// What is wrong with the game's rules, if a search of this state has shown it. The search then
    /// gives no result.
    fn fault(&self) -> Option<&str> {
        None
    }
}

/// Solves `root`, and gives a winning successor of each state that was found to have one.
/// `None` if `root` is lost.
pub(crate) fn winning_successors<S: State>(
    root: &S,
    limits: &Limits,
) -> Result<Option<FxHashMap<S, S>>, Halt> {
    let arena = Arena::new();
    let mut board = States::new(&arena, root);
    let mut cache = ExactCache(vec![None]);
    let budget = &mut Budget::from(limits).with_line_limit(usize::MAX);
    let depth = limits.depth.and_then(|depth| depth.try_into().ok());
    let outcome = board.search(&mut cache, budget, Goal { prove: Prove::Outcome, depth })?;
    if !outcome.is_proved() {
        return Err(Halt::Depth);
    }
    let moves = board.visited.iter().zip(cache.0).filter_map(|(visited, found)| {
        let next = visited.last_tried.filter(|_| matches!(found, Some((Outcome::Win, _))))?;
        Some((visited.state.clone(), board.visited[next].state.clone()))
    });
    Ok((outcome == Outcome::Win).then(|| moves.collect()))
}

/// A [`State`] as a [`Board`]. Equal states get one number, and a move is the number it leads to.
struct States<'a, S> {
    /// Keeps each state in one place, so that the iterator of its successors can borrow it.
    arena: &'a Arena<S>,
    numbers: FxHashMap<&'a S, usize>,
    visited: Vec<Visited<'a, S>>,
    line: Stack<usize>,
    /// A state that play has come back to. Once there is one, the search only unwinds.
    repeated: Option<usize>,
}

struct Visited<'a, S> {
    state: &'a S,
    /// In a won state this is the winning move, since no move is tried after it.
    last_tried: Option<usize>,
    is_on_the_line: bool,
}

impl<'a, S: State> States<'a, S> {
    fn new(arena: &'a Arena<S>, root: &S) -> Self {
        let (numbers, visited) = Default::default();
        let mut board = Self { arena, numbers, visited, line: Stack::from([0]), repeated: None };
        board.number(root.clone());
        board.visited[0].is_on_the_line = true;
        board
    }

    /// Runs minimax from the root, and checks that the game has shown no fault.
    fn search(
        &mut self,
        cache: &mut impl Cache<Self>,
        budget: &mut Budget,
        goal: Goal,
    ) -> Result<Outcome, Halt> {
        let answer = Search { board: self, cache, budget }.minimax(goal);
        if let Some(fault) = self.visited[0].state.fault() {
            Err(Halt::Fault(fault.into()))
        } else if let Some(number) = self.repeated {
            let state = self.visited[number].state;
            Err(Halt::Fault(format!("the game is not finite: play can return to {state}").into()))
        } else {
            answer.map(|answer| answer.outcome)
        }
    }

    fn number(&mut self, state: S) -> usize {
        self.numbers.get(&state).copied().unwrap_or_else(|| {
            let state = &*self.arena.alloc(state);
            self.numbers.insert(state, self.visited.len());
            self.visited.push(Visited { state, last_tried: None, is_on_the_line: false });
            self.visited.len() - 1
        })
    }

    /// The number of the state that the board is at.
    fn current(&self) -> usize {
        self.line.top().copied().unwrap_or_default()
    }
}

impl<'a, S: State> Board for States<'a, S> {
    type Move = usize;
    type Cursor = Box<dyn Iterator<Item = S> + 'a>;

    fn result(&self) -> Option<Outcome> {
        let state = self.visited[self.current()].state;
        state.is_terminal().then(|| Outcome::win_if(state.find_value()))
    }

    fn cursor(&mut self, _: Goal) -> Self::Cursor {
        Box::new(self.visited[self.current()].state.successors())
    }

    fn next_move(&mut self, cursor: &mut Self::Cursor) -> Option<usize> {
        cursor.next().filter(|_| self.repeated.is_none()).map(|state| self.number(state))
    }

    fn make(&mut self, &next: &usize) {
        let current = self.current();
        self.visited[current].last_tried = Some(next);
        if std::mem::replace(&mut self.visited[next].is_on_the_line, true) {
            self.repeated = Some(next);
        }
        self.line.push(next);
    }

    fn unmake(&mut self, &left: &usize) {
        self.visited[left].is_on_the_line = false;
        self.line.pop();
    }
}

/// The outcome of each state, by its number, and the depth that it was searched to. Nothing is ever
/// forgotten.
struct ExactCache(Vec<Option<(Outcome, Option<u32>)>>);

impl<S: State> Cache<States<'_, S>> for ExactCache {
    fn get(&mut self, board: &States<S>, goal: Goal) -> Option<Outcome> {
        self.0.resize(board.visited.len(), None);
        let (outcome, depth) = self.0[board.current()]?;
        (outcome.is_proved() || goal.depth <= depth).then_some(outcome)
    }

    fn put(&mut self, board: &States<S>, goal: Goal, outcome: Outcome, _: u64) {
        self.0[board.current()] = Some((outcome, goal.depth));
    }
}

/// The nim-value of `state`: the size of the Nim heap that can stand for it in any sum of games.
///
/// It is a value in normal play, so a terminal state has the value 0, whatever
/// [`find_value`](State::find_value) says.
///
/// ```
/// use bouton::game::{HeapState, Play};
/// use bouton::search::{Limits, nim_value};
///
/// assert_eq!(nim_value(&HeapState::nim(&[3, 5], Play::Normal), &Limits::default()), Ok(3 ^ 5));
/// ```
///
/// # Errors
///
/// If `limits` end the work, or a line is too long. Their depth does not apply.
pub fn nim_value<S: State>(state: &S, limits: &Limits) -> Result<u64, Halt> {
    Ok(nim_values(state, &mut limits.into())?[state])
}

/// The nim-value of every state that can be reached from `root`.
pub(crate) fn nim_values<S: State>(
    root: &S,
    budget: &mut Budget,
) -> Result<FxHashMap<S, u64>, Halt> {
    let arena = Arena::new();
    let board = &mut States::new(&arena, root);
    let cache = &mut MexCache { values: vec![None], options: Stack::from([Vec::new()]) };
    board.search(cache, budget, Goal { prove: Prove::Everything, depth: None })?;
    // Only a terminal root has been given no value.
    let values = cache.values.iter().map(|value| value.unwrap_or(0));
    Ok(board.visited.iter().map(|visited| visited.state.clone()).zip(values).collect())
}

/// Takes the mex of the values of each state's successors, as the search leaves the state.
struct MexCache {
    /// By the states' numbers.
    values: Vec<Option<u64>>,
    /// For each state on the current line, the values of its successors so far.
    options: Stack<Vec<u64>>,
}

impl MexCache {
    fn give_to_parent(&mut self, value: u64) {
        self.options.top_mut().into_iter().for_each(|options| options.push(value));
    }
}

impl<S: State> Cache<States<'_, S>> for MexCache {
    fn get(&mut self, board: &States<S>, _: Goal) -> Option<Outcome> {
        self.values.resize(self.values.len().max(board.current() + 1), None);
        let known = self.values[board.current()];
        match known {
            Some(value) => self.give_to_parent(value),
            None => self.options.push(Vec::new()),
        }
        known.map(|_| Outcome::Unknown)
    }

    fn put(&mut self, board: &States<S>, _: Goal, _: Outcome, _: u64) {
        let mut options = self.options.pop().unwrap_or_default();
        options.sort_unstable();
        options.dedup();
        let mex = (0..).zip(options).take_while(|(place, value)| place == value).count() as u64;
        self.values[board.current()] = Some(mex);
        self.give_to_parent(mex);
    }
}
