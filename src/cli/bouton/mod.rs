//! `bouton`: the engine as a daemon, and as a solver on the command line.

mod answer;
mod arguments;
mod bench;
mod games;
mod patterns;
mod period;
mod printing;
mod quotient;
mod solve;
mod survey;
mod trees;
mod values;
mod verify;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::app::program::{self, Failure, Manual};

/// An engine and solver for Nim and the other heap games.
///
/// With no subcommand it is a daemon that speaks the Universal Game Interface (or UCI) on stdin
/// and stdout; type `help` there for its commands. To play a game, run `nim`.
#[derive(Debug, Parser)]
#[command(name = "bouton", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

const EXAMPLES: &str = "Examples:
  bouton solve 3 4 5
  bouton strategy --play normal 9 8 3
  bouton period kayles
  printf 'position heaps 1 2 1\\ngo depth 4\\n' | bouton";

#[derive(Debug, Subcommand)]
enum Command {
    Solve(solve::Args),
    Strategy(trees::StrategyArgs),
    Tree(trees::TreeArgs),
    Table(patterns::TableArgs),
    Conjecture(patterns::ConjectureArgs),
    Values(values::Args),
    Games(games::Args),
    Period(period::Args),
    Quotient(quotient::Args),
    Verify(verify::Args),
    Survey(survey::Args),
    Bench(bench::Args),
    /// Run as the daemon. The referee starts its own program with this word to get our engine
    #[command(hide = true)]
    Engine,
    #[command(flatten)]
    Manual(Manual),
}

pub(super) fn run(args: impl Iterator<Item = OsString>) -> ExitCode {
    program::run_program(args, |cli: Cli, describe| match cli.command {
        None | Some(Command::Engine) => serve(),
        Some(Command::Solve(args)) => solve::run(args),
        Some(Command::Strategy(args)) => trees::strategy(args),
        Some(Command::Tree(args)) => trees::tree(args),
        Some(Command::Table(args)) => patterns::table(args),
        Some(Command::Conjecture(args)) => patterns::conjecture(args),
        Some(Command::Values(args)) => values::run(args),
        Some(Command::Games(args)) => games::run(args),
        Some(Command::Bench(args)) => bench::run(args),
        Some(Command::Period(args)) => period::run(args),
        Some(Command::Quotient(args)) => quotient::run(args),
        Some(Command::Verify(args)) => verify::run(args),
        Some(Command::Survey(args)) => survey::run(args),
        Some(Command::Manual(manual)) => manual.run(describe()),
    })
}

/// A daemon that waits in silence looks hung to a person, who is told what it is on stderr.
fn serve() -> Result<(), Failure> {
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        let hint = "Bouton is waiting for engine commands: type 'help' to list them, or 'quit'.\n\
                    To solve a position, see 'bouton --help'. To play a game, run 'nim'.";
        // The protocol does not need stderr.
        let _ = writeln!(io::stderr(), "{hint}");
    }
    Ok(crate::app::daemon::serve()?)
}
