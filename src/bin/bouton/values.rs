//! Nim-values.

use bouton::console::Failure;

/// Nim-values.
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<(), Failure> {
    Err(Failure::failed("not built yet"))
}
