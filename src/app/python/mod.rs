//! The Rust half of the Python package, which `cli/python.rs` gathers into `bouton._native`. The
//! other half is in `src/python/bouton`. Neither has any game logic of its own.
//!
//! This file has what the classes share: errors, numbers and trees as Python has them, and the
//! running of long work. The doc comments of classes and methods are what Python's `help` shows.

// Python's docstrings are plain text, and name an exception where it is of interest.
#![allow(clippy::doc_markdown, clippy::missing_errors_doc)]

pub(crate) mod functions;
pub(crate) mod game;
pub(crate) mod state;

use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::exceptions::{
    PyMemoryError, PyOverflowError, PyRuntimeError, PyTimeoutError, PyValueError,
};
use pyo3::prelude::*;

use crate::search::{Halt, Limits};
use crate::text::InputError;
use crate::tree::{Format, Node, NodeState, Tree, TreeError};

/// Work that ends within this time needs no thread of its own.
const QUICK: Duration = Duration::from_millis(2);
/// The time between two looks for a signal.
const SIGNAL_GAP: Duration = Duration::from_millis(50);

fn value_error(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

impl From<InputError> for PyErr {
    fn from(error: InputError) -> Self {
        value_error(error)
    }
}

impl From<Halt> for PyErr {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Fault(_) => value_error(halt),
            Halt::Deadline => PyTimeoutError::new_err(halt.to_string()),
            Halt::OutOfMemory => PyMemoryError::new_err(halt.to_string()),
            _ => PyRuntimeError::new_err(halt.to_string()),
        }
    }
}

impl From<TreeError> for PyErr {
    fn from(error: TreeError) -> Self {
        match error {
            TreeError::Halted(halt) => halt.into(),
            TreeError::NotReached(why) => PyRuntimeError::new_err(why),
            refusal => value_error(refusal),
        }
    }
}

/// An argument that is a size or a count. One that is out of range raises `ValueError`, where a
/// plain `u64` would raise `OverflowError`.
#[derive(Clone, Copy)]
struct Whole(u64);

impl FromPyObject<'_, '_> for Whole {
    type Error = PyErr;

    fn extract(number: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        number.extract().map(Self).map_err(|error: PyErr| {
            if error.is_instance_of::<PyOverflowError>(number.py()) {
                value_error(format!("{} is not a whole number from 0 to 2**64 - 1", *number))
            } else {
                error
            }
        })
    }
}

/// The limits of work that may take `timeout` seconds from now.
fn limits(timeout: Option<f64>) -> PyResult<Limits> {
    if let Some(seconds) = timeout.filter(|seconds| seconds.is_nan() || *seconds < 0.0) {
        return Err(value_error(format!("timeout takes 0 or more seconds, not {seconds}")));
    }
    // A time that is too long to count, such as infinity, is no limit.
    let deadline = |seconds| Instant::now().checked_add(Duration::try_from_secs_f64(seconds).ok()?);
    Ok(Limits { deadline: timeout.and_then(deadline), ..Limits::default() })
}

/// Runs `work` without the GIL, within a timeout, and only until Ctrl-C. It may be called twice.
///
/// Only Python's main thread sees a signal, so long work needs another thread. To start one takes
/// far longer than most calls do. So the work is first tried here, with a near deadline.
fn run_long<T: Send>(
    py: Python,
    timeout: Option<f64>,
    mut work: impl FnMut(&Limits) -> PyResult<T> + Send,
) -> PyResult<T> {
    let mut limits = limits(timeout)?;
    py.detach(|| {
        let (started, deadline) = (Instant::now(), limits.deadline);
        if deadline.is_some_and(|deadline| deadline <= started + SIGNAL_GAP) {
            return work(&limits);
        }
        // Theory gives way to search halfway to a deadline, so only the first half is unaffected.
        limits.deadline = Some(started + 2 * QUICK);
        if let quick = work(&limits)
            && started.elapsed() < QUICK
        {
            return quick;
        }
        limits.deadline = deadline;
        run_on_thread(&limits, work)
    })
}

fn run_on_thread<T: Send>(
    limits: &Limits,
    work: impl FnOnce(&Limits) -> PyResult<T> + Send,
) -> PyResult<T> {
    thread::scope(|scope| {
        // Nothing is sent: the channel closes when the work ends, even in a panic.
        let (working, ended) = mpsc::channel::<()>();
        let worker = thread::Builder::new().spawn_scoped(scope, move || {
            let _working = working;
            work(limits)
        })?;
        while ended.recv_timeout(SIGNAL_GAP) == Err(RecvTimeoutError::Timeout) {
            if let Some(signal) = Python::try_attach(|py| py.check_signals().err()).flatten() {
                limits.cancel.cancel();
                return Err(signal);
            }
        }
        worker.join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}

/// The fields of the Python class `Node`: state, kind, value, pruned, moves and children.
type NodeFields = (Py<PyAny>, String, Option<i32>, bool, Vec<String>, Vec<usize>);
type Writer = dyn Fn(Format, &Limits) -> PyResult<String> + Send + Sync;
type NodeLister = dyn Fn(Python) -> PyResult<Vec<NodeFields>> + Send + Sync;

/// What the Python classes `Tree` and `Strategy` hold. A Python class cannot be generic, so this one
/// keeps its tree in closures.
#[pyclass(frozen, module = "bouton._native")]
pub struct AnyTree {
    #[pyo3(get)]
    size: usize,
    write: Box<Writer>,
    list_nodes: Box<NodeLister>,
}

impl AnyTree {
    /// `tree`, whose states Python is given by `to_python`.
    fn new<S>(
        tree: Tree<S>,
        to_python: impl Fn(Python, &S) -> PyResult<Py<PyAny>> + Send + Sync + 'static,
    ) -> Self
    where
        S: NodeState + 'static,
        Tree<S>: Send + Sync,
    {
        let fields = move |py: Python, node: &Node<S>| {
            py.check_signals()?;
            let (state, edges) = (node.state(), node.children.iter());
            let kind = node.kind().to_string();
            let (moves, children) =
                edges.map(|edge| (state.move_label(&edge.played, false), edge.node)).unzip();
            Ok((to_python(py, state)?, kind, node.value, node.is_pruned, moves, children))
        };
        let tree = Arc::new(tree);
        let listed = Arc::clone(&tree);
        Self {
            size: tree.nodes().len(),
            write: Box::new(move |format, limits| Ok(tree.display(format, limits)?.to_string())),
            list_nodes: Box::new(move |py| {
                listed.nodes().iter().map(|node| fields(py, node)).collect()
            }),
        }
    }
}

#[pymethods]
impl AnyTree {
    fn nodes(&self, py: Python) -> PyResult<Vec<NodeFields>> {
        (self.list_nodes)(py)
    }

    fn write(&self, py: Python, format: &str, timeout: Option<f64>) -> PyResult<String> {
        let format =
            format.parse().or(Err(value_error("the formats are text, svg, dot and tikz")))?;
        run_long(py, timeout, |limits| (self.write)(format, limits))
    }
}
