//! `bouton.minimax`, which searches Python's own objects, and `bouton.serve`, which runs the daemon
//! with a Python function in place of its search.

use std::fs::File;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock, Weak};
use std::{fmt, io};

use pyo3::prelude::*;

use super::AnyTree;
use crate::app::daemon;
use crate::game::{Position, Rules};
use crate::search::{Limits, State};
use crate::tree::Minimax;

/// The functions that describe a game, for as long as it is searched.
struct Callbacks {
    successors: Py<PyAny>,
    mover_wins: Py<PyAny>,
    /// The first exception. It cancels the search, and from then on every state seems terminal.
    error: OnceLock<PyErr>,
    limits: Limits,
}

/// A Python object as a [`State`]. `bouton.minimax` has made equal states identical, so comparing
/// and hashing run no Python code, and cannot fail.
#[derive(Clone)]
struct Object {
    state: Arc<Py<PyAny>>,
    /// It is weak so that a strategy does not keep the functions alive.
    callbacks: Weak<Callbacks>,
}

impl Object {
    /// What one of the functions returns for this state, unless any of them has raised.
    fn call<T>(&self, function: fn(&Callbacks) -> &Py<PyAny>) -> Option<T>
    where
        T: for<'py> FromPyObjectOwned<'py>,
    {
        let callbacks = self.callbacks.upgrade().filter(|all| all.error.get().is_none())?;
        let result = Python::attach(|py| {
            py.check_signals()?;
            function(&callbacks).call1(py, (&*self.state,))?.extract(py).map_err(Into::into)
        });
        let stop = |error| {
            callbacks.error.get_or_init(|| error);
            callbacks.limits.cancel.cancel();
        };
        result.map_err(stop).ok()
    }
}

impl State for Object {
    fn successors(&self) -> impl Iterator<Item = Self> {
        let states: Vec<Py<PyAny>> = self.call(|all| &all.successors).unwrap_or_default();
        states.into_iter().map(|state| Self { state: state.into(), ..self.clone() })
    }

    fn is_terminal(&self) -> bool {
        self.successors().next().is_none()
    }

    fn find_value(&self) -> bool {
        self.call(|all| &all.mover_wins).unwrap_or_default()
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        self.state.is(&*other.state)
    }
}

impl Eq for Object {}

impl Hash for Object {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.as_ptr().hash(hasher);
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.state.fmt(f)
    }
}

/// The search of `bouton.minimax`. It keeps the GIL, since most of its time is spent in Python.
#[pyfunction]
pub fn minimax(
    start: Py<PyAny>,
    successors: Py<PyAny>,
    mover_wins: Py<PyAny>,
    timeout: Option<f64>,
) -> PyResult<Option<AnyTree>> {
    let limits = super::limits(timeout)?;
    let callbacks = Arc::new(Callbacks { successors, mover_wins, error: OnceLock::new(), limits });
    let start = Object { state: start.into(), callbacks: Arc::downgrade(&callbacks) };
    let found = Minimax::search_within(&start, &callbacks.limits);
    if let Some(error) = Arc::into_inner(callbacks).and_then(|all| all.error.into_inner()) {
        return Err(error);
    }
    Ok(found?.map(|tree| AnyTree::new(tree, |py, object| Ok(object.state.clone_ref(py)))))
}

/// The work of `bouton.serve`. `choose` is given the game, the play, the heaps and their parts, and
/// must return a legal move.
#[pyfunction]
pub fn serve(py: Python, name: String, choose: Py<PyAny>) -> PyResult<()> {
    // The protocol keeps a copy of stdout, and whatever else is written there goes to stderr.
    #[cfg(unix)]
    let output = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    #[cfg(windows)]
    let output = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?;
    py.import("os")?.call_method1("dup2", (2, 1))?;

    let choose = |Rules { game, play }: &Rules, position: &Position| {
        let state = (game.to_string(), play.to_string(), position.heaps(), position.parts());
        Python::attach(|py| Ok(choose.call1(py, state)?.extract::<&str>(py)?.parse()?))
    };
    py.detach(|| daemon::serve_function(Some(name), File::from(output), choose))
}
