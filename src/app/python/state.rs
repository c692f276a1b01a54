//! The Python class `State`.

use std::hash::BuildHasher;

use itertools::Itertools;
use pyo3::exceptions::PyRuntimeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyTuple};
use rustc_hash::FxBuildHasher;

use super::game::BaseGame;
use super::{AnyTree, Whole, value_error};
use crate::game::{HeapState, Move, Play, Position, Rules, Sum, Turn};
use crate::search::{Limits, Outcome, nim_value};
use crate::solver::{Engine, Eval, Request, Solver};
use crate::tree::{Leaves, MAX_NODES, Pruning, Tree, TreeOptions};

/// The most moves in a list.
const MAX_MOVES: usize = 1_000_000;
/// The most positions that a search for a nim-value visits. It keeps them all in memory.
const MAX_VALUE_NODES: u64 = 5_000_000;

/// A position of a game, as `Game.state` makes it. It is immutable, hashable and can be pickled.
///
/// Heaps count from 1, and keep their numbers when they are empty. The move "2:1" takes one stick
/// from heap 2. "1:2:3" takes two from heap 1, leaves three there, and makes the rest a new heap.
#[pyclass(frozen, module = "bouton")]
pub struct State {
    /// The game that this is a position of.
    #[pyo3(get)]
    game: Py<BaseGame>,
    position: Position,
}

impl State {
    fn rules(&self) -> &Rules {
        &self.game.get().rules
    }

    /// The outcome, or an error that says why it is not proved.
    fn prove(&self, solver: &mut Solver, limits: &Limits) -> PyResult<Outcome> {
        let solution = solver.solve(&self.position, limits, &mut |_| ());
        if solution.outcome.is_proved() {
            return Ok(solution.outcome);
        }
        limits.check()?;
        Err(PyRuntimeError::new_err(solver.explain(&self.position, &solution)))
    }

    /// `tree` as an object of the Python class with this name.
    fn tree_to_python(&self, py: Python, class: &str, tree: Tree) -> PyResult<Py<PyAny>> {
        let game = self.game.clone_ref(py);
        let tree = AnyTree::new(tree, move |py, position| {
            Ok(Py::new(py, Self { game: game.clone_ref(py), position: position.clone() })?
                .into_any())
        });
        Ok(py.import("bouton._results")?.call_method1(class, (tree,))?.unbind())
    }
}

#[pymethods]
impl State {
    /// In a sum, `parts` has the number of each heap's game. By default they are those of its start.
    #[new]
    #[pyo3(signature = (game, heaps = None, parts = Vec::new()))]
    fn new(game: Py<BaseGame>, heaps: Option<&Bound<PyAny>>, parts: Vec<u32>) -> PyResult<Self> {
        let rules = &game.get().rules;
        let mut position = heaps.map_or_else(|| Ok(rules.game.start()), read_position)?;
        if let Some(sum) = rules.game.downcast::<Sum>() {
            let (heaps, games) = (position.heaps().to_vec(), sum.games.len() as u32);
            let parts = if parts.is_empty() { rules.game.start().parts().to_vec() } else { parts };
            // Where they do not fit, the sum's own check says what is wrong.
            if parts.len() == heaps.len() && parts.iter().all(|&part| part < games) {
                position = Position::in_parts(heaps, parts);
            }
        }
        rules.game.check_position(&position).map_err(value_error)?;
        Ok(Self { game, position })
    }

    /// The size of each heap.
    #[getter]
    fn heaps<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.position.heaps())
    }

    /// Whether the player to move has no move.
    #[getter]
    fn is_over(&self) -> PyResult<bool> {
        let is_over = self.rules().game.is_over(&self.position);
        self.rules().game.check_rule()?;
        Ok(is_over)
    }

    /// The legal moves. More than a million raise ValueError.
    fn moves(&self, py: Python) -> PyResult<Vec<Py<PyString>>> {
        let mut moves = Vec::with_capacity(32);
        let turns = self.rules().game.turns(&self.position).take(MAX_MOVES + 1);
        turns.for_each(|turn| moves.push(notation(py, &turn)));
        self.rules().game.check_rule()?;
        if moves.len() > MAX_MOVES { Err(too_many_moves()) } else { Ok(moves) }
    }

    /// The state after a move. If that is illegal, ValueError says why.
    fn after(&self, py: Python, r#move: &str) -> PyResult<Self> {
        let mut position = self.position.clone();
        self.rules().game.try_play(&mut position, &r#move.parse()?).map_err(value_error)?;
        Ok(Self { game: self.game.clone_ref(py), position })
    }

    /// "win" or "loss", for the player to move. It is always proved: by theory where that is known,
    /// and otherwise by search. With eval="none" there is only search.
    #[pyo3(signature = (*, eval = "exact", timeout = None))]
    fn outcome(&self, py: Python, eval: &str, timeout: Option<f64>) -> PyResult<Py<PyString>> {
        let outcome = self.game.get().with_engine(py, eval, timeout, |engine, limits| {
            self.prove(&mut engine.solver, limits)
        })?;
        let word = if outcome == Outcome::Win { intern!(py, "win") } else { intern!(py, "loss") };
        Ok(word.clone().unbind())
    }

    /// Every move that wins against best play.
    #[pyo3(signature = (*, timeout = None))]
    fn winning_moves(&self, py: Python, timeout: Option<f64>) -> PyResult<Vec<Py<PyString>>> {
        let winning = self.game.get().with_engine(py, "exact", timeout, |engine, limits| {
            self.prove(&mut engine.solver, limits)?;
            let winning = engine.solver.winning_moves(&self.position, MAX_MOVES, limits);
            if winning.more {
                return Err(too_many_moves());
            }
            if !winning.complete {
                limits.check()?;
                return Err(PyRuntimeError::new_err("the outcome of some move is not proved"));
            }
            Ok(winning.moves)
        })?;
        Ok(winning.iter().map(|turn| notation(py, turn)).collect())
    }

    /// The nim-value, which is 0 just if the player to move loses. It needs normal play.
    #[pyo3(signature = (*, timeout = None))]
    fn value(&self, py: Python, timeout: Option<f64>) -> PyResult<u128> {
        if self.rules().play != Play::Normal {
            return Err(value_error("a nim-value needs play='normal'; outcome() works in both"));
        }
        self.game.get().with_engine(py, "exact", timeout, |Engine { solver, .. }, limits| {
            self.prove(solver, limits)?;
            let state = || HeapState::new(self.rules().clone(), self.position.clone());
            let bounded = Limits { nodes: Some(MAX_VALUE_NODES), ..limits.clone() };
            let by_search = || Ok(nim_value(&state(), &bounded)?.into());
            solver.nim_value(&self.position, limits).map_or_else(by_search, Ok)
        })
    }

    /// The move of our engine, or None if the game is over. At a timeout it is the best so far.
    ///
    /// `depth` is the number of plies to look ahead. With eval="none" the engine knows no theory, so
    /// a small depth makes a weak player, and `seed` decides among the moves that look equal.
    #[pyo3(signature = (depth = None, *, eval = "exact", seed = Whole(0), timeout = None))]
    #[pyo3(text_signature = "($self, depth=None, *, eval='exact', seed=0, timeout=None)")]
    fn best_move(
        &self,
        py: Python,
        depth: Option<Whole>,
        eval: &str,
        seed: Whole,
        timeout: Option<f64>,
    ) -> PyResult<Option<Py<PyString>>> {
        let turn = self.game.get().with_engine(py, eval, timeout, |engine, limits| {
            if engine.solver.eval() == Eval::None && depth.is_some() {
                // What an earlier search proved would let this one see beyond its depth.
                engine.new_game();
            }
            engine.seed = seed.0;
            let limits = Limits { depth: depth.map(|depth| depth.0), ..limits.clone() };
            let request = Request { deepens: timeout.is_some(), ..Request::default() };
            Ok(engine.go(&self.position, &limits, request, &mut |_| (), &|_| ()).turn)
        })?;
        Ok(turn.map(|turn| notation(py, &turn)))
    }

    /// The game `Tree` to `depth` plies, with the minimax values for Max, who is to move.
    ///
    /// `eval` judges the horizon, unless `leaves` gives the values of the leaves from left to right.
    /// `alpha_beta` marks the nodes that alpha-beta skips, `share` draws each position only once,
    /// and `blank` leaves the values to be filled in.
    #[pyo3(signature = (
        depth = None, *, eval = "exact", leaves = None, alpha_beta = false, share = false,
        blank = false, timeout = None
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn tree(
        &self,
        py: Python,
        depth: Option<Whole>,
        eval: &str,
        leaves: Option<Vec<Bound<PyAny>>>,
        alpha_beta: bool,
        share: bool,
        blank: bool,
        timeout: Option<f64>,
    ) -> PyResult<Py<PyAny>> {
        let options = TreeOptions {
            depth: depth.map(|depth| depth.0),
            pruning: if alpha_beta { Pruning::AlphaBeta } else { Pruning::None },
            leaves: leaves.map_or(Ok(Leaves::OfGame), |values| values.iter().join(" ").parse())?,
            share,
            blank,
            ..TreeOptions::default()
        };
        let tree = self.game.get().with_engine(py, eval, timeout, |engine, limits| {
            Ok(Tree::of_game(&mut engine.solver, &self.position, &options, MAX_NODES, limits)?)
        })?;
        self.tree_to_python(py, "Tree", tree)
    }

    /// The winning `Strategy` of the player to move, or with `second` of the other player. It is
    /// None if that player loses.
    #[pyo3(signature = (*, second = false, timeout = None))]
    fn strategy(&self, py: Python, second: bool, timeout: Option<f64>) -> PyResult<Py<PyAny>> {
        let tree = self.game.get().with_engine(py, "exact", timeout, |engine, limits| {
            let (solver, position) = (&mut engine.solver, &self.position);
            let found = Tree::strategy(solver, position, second, MAX_NODES, limits, &mut |_| ());
            // A position that is not proved for lack of time is a timeout like any other.
            found.or_else(|error| limits.check().map_err(PyErr::from).and(Err(error.into())))
        })?;
        if tree.nodes().is_empty() {
            Ok(py.None())
        } else {
            self.tree_to_python(py, "Strategy", tree)
        }
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.position == other.position && self.rules() == other.rules()
    }

    fn __hash__(&self) -> u64 {
        FxBuildHasher.hash_one(self.position.heaps())
    }

    fn __str__(&self) -> String {
        self.rules().game.show(&self.position)
    }

    fn __repr__(&self) -> String {
        format!("<State {} in {}>", self.__str__(), self.rules())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let Self { game, position } = self;
        (py.get_type::<Self>(), (game, position.heaps(), position.parts())).into_pyobject(py)
    }
}

fn too_many_moves() -> PyErr {
    value_error(format!("there are more than {MAX_MOVES} moves, which is too many to list"))
}

/// A position from its text, or from any iterable of sizes.
fn read_position(heaps: &Bound<PyAny>) -> PyResult<Position> {
    if let Ok(text) = heaps.cast::<PyString>() {
        return Ok(text.to_str()?.parse()?);
    }
    let mut sizes = Vec::new();
    for size in heaps.try_iter()? {
        if sizes.len() == Position::MAX_HEAPS {
            return Err(value_error(format!("a state has at most {} heaps", Position::MAX_HEAPS)));
        }
        sizes.push(size?.extract::<Whole>()?.0);
    }
    Ok(sizes.into())
}

/// A turn in notation. The strings of small moves are made only once, since making them would be
/// most of the cost of listing the moves.
fn notation(py: Python, turn: &Turn) -> Py<PyString> {
    static BY_HEAP_AND_TAKE: [[PyOnceLock<Py<PyString>>; 64]; 16] =
        [const { [const { PyOnceLock::new() }; 64] }; 16];
    let make = || PyString::new(py, &turn.to_string()).unbind();
    let kept = match turn.single() {
        Some(Move { heap, take: take @ ..64, split: None }) => {
            BY_HEAP_AND_TAKE.get(heap).map(|takes| &takes[take as usize])
        }
        _ => None,
    };
    kept.map_or_else(make, |kept| kept.get_or_init(py, make).clone_ref(py))
}
