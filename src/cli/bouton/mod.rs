//! `bouton`: the engine as a daemon, and as a solver on the command line. The subcommands that
//! take arguments have files of their own.

mod arguments;
mod patterns;
mod period;
mod quotient;
mod solve;
mod survey;
mod trees;
mod values;
mod verify;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::time::Instant;

use clap::{Parser, Subcommand};

use crate::app::program::{self, Failure, Manual};
use crate::game::{Game, Play, Position, Rules};
use crate::games::NOTATIONS;
use crate::search::Limits;
use crate::solver::{Eval, Solver};

/// An engine and solver for Nim and the other heap games.
///
/// With no subcommand it is a daemon that speaks the Universal Game Interface (or UCI) on stdin
/// and stdout; type `help` there for its commands. To play a game, run `nim`.
#[derive(Debug, Parser)]
#[command(name = "bouton", version, max_term_width = 100, after_help = EXAMPLES)]
#[command(mut_subcommands(allow_negative_numbers))]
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
    /// List the named games, each with its rule
    #[command(after_help = "Example:\n  bouton games")]
    Games,
    Period(period::Args),
    Quotient(quotient::Args),
    Verify(verify::Args),
    Survey(survey::Args),
    /// Search a fixed workload, and print its node count and speed
    #[command(after_help = "Example:\n  bouton bench")]
    Bench,
    /// Run as the daemon. The referee starts its own program with this word to get our engine
    #[command(hide = true)]
    Engine,
    #[command(flatten)]
    Manual(Manual),
}

/// Lets `-1` reach an argument's own parser, which says what is wrong with it. Clap would only call it
/// an unknown flag.
fn allow_negative_numbers(command: clap::Command) -> clap::Command {
    command.mut_args(|arg| {
        let takes_values = arg.get_action().takes_values();
        arg.allow_negative_numbers(takes_values)
    })
}

pub(super) fn run(args: impl Iterator<Item = OsString>) -> u8 {
    program::run_program(args, |cli: Cli, describe| match cli.command.unwrap_or(Command::Engine) {
        Command::Engine => serve(),
        Command::Solve(args) => solve::run(args),
        Command::Strategy(args) => trees::strategy(args),
        Command::Tree(args) => trees::tree(args),
        Command::Table(args) => patterns::table(args),
        Command::Conjecture(args) => patterns::conjecture(args),
        Command::Values(args) => values::run(args),
        Command::Games => list_games(),
        Command::Bench => bench(),
        Command::Period(args) => period::run(args),
        Command::Quotient(args) => quotient::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Survey(args) => survey::run(args),
        Command::Manual(manual) => manual.run(describe()),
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

fn list_games() -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    let width = Game::named().map(|game| game.name().len()).max().unwrap_or(0);
    for game in Game::named() {
        let code = game.code().unwrap_or_default();
        writeln!(out, "{game:width$}  {code:5}  {}", game.rule())?;
    }
    writeln!(out, "\nThese are games too:")?;
    for notation in &NOTATIONS {
        writeln!(out, "  {}", notation.phrase)?;
    }
    Ok(())
}

/// Both drivers, both plays, games with and without splits, and the reduced misère search.
const WORKLOAD: [(&str, Play, Eval, Option<u64>, &str); 6] = [
    ("nim", Play::Normal, Eval::None, None, "9 13 17 21 25 29"),
    ("nim", Play::Misere, Eval::None, Some(12), "5 7 9 11 13"),
    ("sub:1,3,4", Play::Misere, Eval::None, None, "20 30 40 50"),
    ("kayles", Play::Normal, Eval::None, Some(7), "9 14 20"),
    ("grundy", Play::Misere, Eval::None, None, "55"),
    ("dawson-kayles", Play::Misere, Eval::Exact, None, "131"),
];

/// The count of nodes changes only when the search does.
fn bench() -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    let (started, mut total) = (Instant::now(), 0);
    for (game, play, eval, depth, heaps) in WORKLOAD {
        let position: Position = heaps.parse().map_err(Failure::failed)?;
        let mut solver = Solver::new(Rules { game: game.parse().map_err(Failure::failed)?, play });
        solver.set_eval(eval);
        let solution = solver.solve(&position, &Limits { depth, ..Limits::default() }, &mut |_| ());
        let reach =
            depth.map_or_else(|| "to a proof".to_owned(), |depth| format!("to depth {depth}"));
        let (rules, outcome, nodes) = (solver.rules(), solution.outcome, solution.nodes);
        writeln!(out, "{rules} {heaps}, eval {eval}, {reach}: {outcome}, {nodes} nodes")?;
        total += nodes;
    }
    let elapsed = started.elapsed();
    writeln!(out, "\nNodes searched: {total}")?;
    writeln!(out, "Time (ms): {}", elapsed.as_millis())?;
    writeln!(out, "Nodes/second: {:.0}", total as f64 / elapsed.as_secs_f64())?;
    Ok(())
}
