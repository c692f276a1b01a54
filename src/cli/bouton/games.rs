//! `bouton games`: the games that have names, and the ways to write the others.

use std::io::{self, Write};

use crate::app::program::Failure;
use crate::game::Game;
use crate::games::NOTATIONS;

/// List the named games, each with its rule
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  bouton games")]
pub struct Args {}

pub fn run(_: Args) -> Result<(), Failure> {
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
