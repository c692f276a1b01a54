//! The extension module `bouton._native`: the classes of `app/python`, and the two programs.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use pyo3::prelude::*;

use super::{bouton, nim};
use crate::app::engine_process::set_builtin_command;
use crate::app::python::{AnyTree, functions, game, state};

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<game::BaseGame>()?;
    module.add_class::<state::State>()?;
    module.add_class::<AnyTree>()?;
    module.add_function(wrap_pyfunction!(functions::minimax, module)?)?;
    module.add_function(wrap_pyfunction!(functions::serve, module)?)?;
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))
}

/// Runs the program that `args` starts with, and gives its exit status. `python` runs `script` to
/// start our engine, since the executable of this process is only the interpreter.
#[pyfunction]
fn run(py: Python, args: Vec<OsString>, python: PathBuf, script: OsString) -> u8 {
    set_builtin_command(python, vec![script, "engine".into()]);
    let program =
        if args.first().is_some_and(|name| name == "nim") { nim::run } else { bouton::run };
    let status = py.detach(|| program(args.into_iter()));
    // Rust flushes stdout at the end of its own programs, but not at the end of Python.
    let _ = io::stdout().flush();
    status
}
