//! The two programs as functions, so that a program with a game of its own can be either.

mod bouton;
mod nim;
#[cfg(feature = "python")]
mod python;

use std::env::args_os;
use std::process::ExitCode;

/// Runs `bouton` on the arguments of this process.
pub fn bouton() -> ExitCode {
    bouton::run(args_os()).into()
}

/// Runs `nim` on the arguments of this process.
pub fn nim() -> ExitCode {
    nim::run(args_os()).into()
}

/// Is both programs in one: `nim` if the first argument is that word, and otherwise `bouton`.
pub fn main() -> ExitCode {
    if args_os().nth(1).is_some_and(|word| word == "nim") {
        nim::run(args_os().skip(1)).into()
    } else {
        bouton()
    }
}
