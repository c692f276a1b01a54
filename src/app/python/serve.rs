//! The daemon, with a Python function in place of its search.

use std::fs::File;
use std::io;

use pyo3::prelude::*;

use crate::app::daemon;
use crate::game::{Position, Rules};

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
