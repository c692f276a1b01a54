//! `bouton survey`: solving each game of a list under the same limits. This file reads the list and
//! runs through it. `record` solves one game, and `report` sums the records up.

pub(crate) mod record;
mod report;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, Cursor, Read, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, anyhow, ensure};
use parking_lot::Mutex;
pub use record::SurveyRecord;
use record::{SurveyLimits, record_of};
pub use report::Report;
use rustc_hash::FxHashSet;

use crate::app::files::Recorder;
use crate::app::parallel::{Shard, map_in_order};
use crate::app::program::{Failure, ProgressBar, Work, WorkArgs, json};
use crate::game::{Game, Lines, Table, pluralize};
use crate::search::Halt;

/// The most bytes in a line of a list.
const MAX_LINE: usize = 1 << 20;
/// So many games are read before the work starts. A list that is no longer is refused at once if it
/// has a bad line, and its progress has a total.
const READ_AHEAD: usize = 20_000;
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
    let is_heading = |cell: &str| cell.eq_ignore_ascii_case("game");
    let read = |line: u64, name: &str| {
        let game = name.parse().and_then(Game::with_independent_heaps);
        game.map_err(|error| anyhow!("line {line}: {error}"))
    };
    let mut start = Vec::new();
    input.by_ref().take(1 << 16).read_to_end(&mut start)?;
    let is_table = Table::with_header(&start[..], is_heading)?.is_some();
    let input = Cursor::new(start).chain(input);
    let games: Games = if is_table {
        let mut table = Table::with_header(input, is_heading)?.context("it has no header")?;
        Box::new(std::iter::from_fn(move || {
            loop {
                let name = table.next_row().transpose()?.map(|cells| {
                    let cell = cells.into_iter().find(|(heading, _)| is_heading(heading));
                    cell.unwrap_or_default().1.to_owned()
                });
                if !table.is_comment() {
                    return Some(
                        name.map_err(Into::into).and_then(|name| read(table.line(), &name)),
                    );
                }
            }
        }))
    } else {
        let mut lines = Lines::with_limit(input, MAX_LINE);
        Box::new(std::iter::from_fn(move || {
            loop {
                let number = lines.number() + 1;
                let line = match lines.next_line() {
                    Ok(line) => line?.split('#').next().unwrap_or_default(),
                    Err(error) => return Some(Err(error.into())),
                };
                // A spreadsheet adds quotes, and empty cells after the game.
                let name = line.trim_matches(|c: char| c.is_whitespace() || "\",;".contains(c));
                if !name.is_empty() {
                    return Some(read(number, name));
                }
            }
        }))
    };
    let mut seen = FxHashSet::default();
    Ok(Box::new(games.filter(move |game| match game {
        Ok(game) if seen.len() < MAX_REMEMBERED => seen.insert(key_of(game)),
        Ok(game) => !seen.contains(&key_of(game)),
        Err(_) => true,
    })))
}

/// What is remembered of a game. It has 128 bits, so that no two games share it.
type GameKey = [u64; 2];

fn key_of(game: &Game) -> GameKey {
    let mut hasher = DefaultHasher::new();
    game.hash(&mut hasher);
    [0, 1].map(|half| {
        hasher.write_u8(half);
        hasher.finish()
    })
}

/// How to survey, and where the records go.
#[derive(Debug)]
pub(crate) struct Survey {
    pub limits: SurveyLimits,
    pub shard: Shard,
    /// The file of records. Without one they go to stdout.
    pub records: Option<PathBuf>,
    pub resume: bool,
}

impl Survey {
    /// Writes a record for each of the shard's games that has none yet, in the order of the list.
    pub fn run(&self, mut games: Games, args: &WorkArgs) -> Result<(), Failure> {
        let first: Vec<Game> = games.by_ref().take(READ_AHEAD).collect::<anyhow::Result<_>>()?;
        let length = if first.len() < READ_AHEAD { Some(0) } else { games.size_hint().1 };
        let total = length.map(|rest| self.shard.share_of((first.len() + rest) as u64));
        if first.is_empty() {
            return Err(Failure::bad_input("the list has no games"));
        }
        let work = Work::start(args);
        let (mut recorder, recorded) = self.open_records()?;
        let is_recorded = |game: &Game| !recorded.is_empty() && recorded.contains(&key_of(game));
        let all = (0..).zip(first.into_iter().map(Ok).chain(games));
        let ours = all.filter(|(index, game)| self.shard.holds(*index) || game.is_err());

        let (stop, is_cut_short) = (work.limits(), AtomicBool::new(false));
        let latest = Mutex::new(Game::default());
        // Gives the line of a game's record, which is empty if the file has it already.
        let solve = |(_, game): (u64, anyhow::Result<Game>)| {
            let game = match game {
                Ok(game) if is_recorded(&game) => return Some(Ok(Vec::new())),
                Ok(game) => game,
                Err(error) => return Some(Err(Failure::from(error))),
            };
            *latest.lock() = game.clone();
            match stop.check().and_then(|_| record_of(&game, self.limits, (&stop).into())) {
                Ok(record) => Some(json::line(&record).map_err(Failure::from)),
                Err(Halt::Cancelled | Halt::Deadline) => {
                    is_cut_short.store(true, Ordering::Relaxed);
                    None
                }
                Err(fault @ Halt::Fault(_)) => Some(Err(Failure::from(fault).at(game))),
                Err(cause) => Some(Err(Failure::Failed(format!("{game}: {cause}")))),
            }
        };
        let (progress, mut done) = (ProgressBar::counter("games", 0, total), 0);
        let mut write = |results: Vec<Result<Vec<u8>, Failure>>| {
            done += results.len() as u64;
            let mut lines = Vec::new();
            let solved = results.into_iter().try_for_each(|it| it.map(|line| lines.extend(line)));
            match &mut recorder {
                _ if lines.is_empty() => {}
                Some(recorder) => recorder.append_lines(&lines).map_err(Failure::failed)?,
                None => {
                    progress.clear();
                    io::stdout().write_all(&lines)?;
                }
            }
            progress.show_count(done, latest.lock());
            solved
        };
        map_in_order(ours, args.threads.into(), solve, |results| {
            write(results).inspect_err(|_| stop.cancel.cancel())
        })?;
        if !is_cut_short.into_inner() {
            return Ok(());
        }
        Err(work.fell_short(match total {
            Some(total) => {
                format!("the time ran out with {} left", pluralize(total - done, "game"))
            }
            None => format!("the time ran out after {}", pluralize(done, "game")),
        }))
    }

    /// Opens the file, if there is one, and gives the games that it has.
    fn open_records(&self) -> anyhow::Result<(Option<Recorder<SurveyRecord>>, FxHashSet<GameKey>)> {
        let mut recorded = FxHashSet::default();
        let inspect = |record: SurveyRecord| {
            let limits = record.limits();
            ensure!(limits == self.limits, "cannot resume, as it was made with {limits}");
            recorded.insert(key_of(&record.game));
            Ok(())
        };
        let recorder =
            self.records.as_ref().map(|path| Recorder::open_run(path, self.resume, inspect));
        Ok((recorder.transpose()?, recorded))
    }
}
