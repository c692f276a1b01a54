//! `nim`: the referee, for a person against an engine and for engine against engine.

mod check;
mod matches;
mod play;
mod report;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

use crate::app::program::{self, Failure, Manual};

/// Play Nim and other heap games against the computer, or referee engine against engine
#[derive(Debug, Parser)]
#[command(name = "nim", version, max_term_width = 100)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
struct Cli {
    #[command(flatten)]
    play: play::Args,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, Subcommand)]
enum Command {
    Match(Box<matches::Args>),
    Report(report::Args),
    Check(check::Args),
    /// Run as our engine, so that `nim` needs no other binary
    #[command(hide = true)]
    Engine,
    #[command(flatten)]
    Manual(Manual),
}

pub(super) fn run(args: impl Iterator<Item = OsString>) -> u8 {
    let args: Vec<OsString> = args.collect();
    if let Some(message) = matches::advice_on_spelling(&args) {
        return program::finish(Err(Failure::BadInput(message)));
    }
    program::run_program(args.into_iter(), |cli: Cli, describe| match cli.command {
        None => play::run(cli.play),
        Some(Command::Match(args)) => matches::run(*args),
        Some(Command::Report(args)) => report::run(args),
        Some(Command::Check(args)) => check::run(args),
        Some(Command::Engine) => crate::app::daemon::serve().map_err(Failure::from),
        Some(Command::Manual(manual)) => manual.run(describe()),
    })
}
