//! A survey solves each game of a list under the same limits. This file makes or reads the list.
//! `record` solves one game, and `report` sums the records up.

pub(crate) mod record;
mod report;

use std::hash::Hash;
use std::io::{BufRead, Cursor, Read};
use std::iter;

use anyhow::Context;
pub use record::SurveyRecord;
pub use report::Report;
use rustc_hash::FxHashSet;

use crate::app::parallel::Fingerprint;
use crate::game::Game;
use crate::text::{LineError, Lines, Table};

/// The most bytes in a line of a list.
const MAX_LINE: usize = 1 << 20;
/// So many of a list's games are remembered, to leave them out if they come again.
const MAX_REMEMBERED: usize = 1_000_000;

/// Games that are read as they are needed, since there may be more than memory holds.
pub type Games<'a> = Box<dyn Iterator<Item = anyhow::Result<Game>> + Send + 'a>;

/// Every code `0.` or `4.` with at most `digits` more digits, but for `0.0`, which has no move.
pub(crate) fn octal_games(digits: usize) -> Games<'static> {
    let tails = 8_u32.pow(digits as u32);
    let code = move |number: u32| format!("{}.{:0digits$o}", number / tails * 4, number % tails);
    Box::new((1..2 * tails).map(move |number| Ok(code(number).parse()?)))
}

/// Reads a game from each line, past blank lines and `#` comments, or from the column `game` of a
/// table that has one. A game that comes again, under any name, is left out.
///
/// # Errors
///
/// If the input cannot be read. A line that is no game gives an error in its place.
pub fn read_games<'a>(mut input: impl BufRead + Send + 'a) -> anyhow::Result<Games<'a>> {
    // The lines above a header are titles, so only a look ahead can tell how to read the first line.
    let mut start = Vec::new();
    input.by_ref().take(1 << 16).read_to_end(&mut start)?;
    let is_table = Table::with_header(&start[..], is_heading)?.is_some();
    let input = Cursor::new(start).chain(input);
    let games: Games = if is_table {
        let mut table = Table::with_header(input, is_heading)?.context("it has no header")?;
        Box::new(iter::from_fn(move || next_in_table(&mut table).transpose()))
    } else {
        let mut lines = Lines::with_limit(input, MAX_LINE);
        Box::new(iter::from_fn(move || next_in_lines(&mut lines).transpose()))
    };
    let mut seen = FxHashSet::default();
    Ok(Box::new(games.filter(move |game| match game {
        Ok(game) if seen.len() < MAX_REMEMBERED => seen.insert(key_of(game)),
        Ok(game) => !seen.contains(&key_of(game)),
        Err(_) => true,
    })))
}

fn is_heading(cell: &str) -> bool {
    cell.eq_ignore_ascii_case("game")
}

fn next_in_table(table: &mut Table<impl BufRead>) -> anyhow::Result<Option<Game>> {
    loop {
        let Some(row) = table.next_row().transpose() else { return Ok(None) };
        let cell = row.map(|cells| cells.into_iter().find(|(heading, _)| is_heading(heading)));
        let name = cell.map(|cell| cell.map_or("", |(_, name)| name).to_owned());
        if !table.is_comment() {
            return read_game(&name?, table.line());
        }
    }
}

fn next_in_lines(lines: &mut Lines<impl BufRead>) -> anyhow::Result<Option<Game>> {
    loop {
        let number = lines.number + 1;
        let Some(line) = lines.next_line()? else { return Ok(None) };
        // A spreadsheet adds quotes, and empty cells after the game.
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '"' | ',' | ';');
        let name = line.split('#').next().unwrap_or_default().trim_matches(is_padding);
        if !name.is_empty() {
            return read_game(name, number);
        }
    }
}

fn read_game(name: &str, line: u64) -> anyhow::Result<Option<Game>> {
    let game = name.parse().and_then(Game::with_independent_heaps);
    Ok(Some(game.map_err(|cause| LineError::Invalid { line, cause })?))
}

/// What is remembered of a game. It has 128 bits, so that no two games share it.
pub(crate) fn key_of(game: &Game) -> [u64; 2] {
    [Fingerprint(0), Fingerprint(1)].map(|mut half| {
        game.hash(&mut half);
        half.0
    })
}
