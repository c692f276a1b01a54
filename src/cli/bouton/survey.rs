//! `bouton survey`: many games under the same limits, and the report of their records.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, ensure};
use clap::value_parser;
use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::arguments::{TIME_RAN_OUT, whole_number};
use crate::app::files::{Recorder, open_input};
use crate::app::parallel::{Shard, map_in_order};
use crate::app::program::signals::{self, Exit};
use crate::app::program::{Failure, ProgressBar, Work, WorkArgs, json_line};
use crate::app::survey::record::{MAX_HEAP, SurveyLimits, record_of};
use crate::app::survey::{Games, Report, SurveyRecord, key_of, octal_games, read_games};
use crate::game::{Game, Play};
use crate::search::Halt;
use crate::text::{pluralize, with_commas};

/// Solve many games, and write a line of JSON for each
///
/// In misère play it computes quotients, and in normal play periods. The limits count elements and
/// heaps, not seconds, so every machine writes the same records. `bouton verify` checks them.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Survey every octal code, 0. and 4., with up to this many digits after the point
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u8).range(1..=6))]
    digits: u8,
    /// Survey the games in this file, one to a line; - is stdin
    #[arg(long, value_name = "GAMES", conflicts_with = "digits")]
    file: Option<PathBuf>,
    /// misere (the last to move loses) or normal (the last to move wins)
    #[arg(long, default_value = "misere")]
    play: Play,
    /// In misère play, give up on a quotient with more elements than this [default: 512]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    max_order: Option<u16>,
    /// The last heap to compute
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = last_heap)]
    max_heap: u64,
    /// Append the records to this file, in place of printing them
    #[arg(long, value_name = "FILE")]
    records: Option<PathBuf>,
    /// Go on with the games that the file of records lacks
    #[arg(long, requires = "records")]
    resume: bool,
    /// Survey only share I of N, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    work: WorkArgs,
    /// Survey nothing, but merge these files of records and print their tables as Markdown
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = SURVEY_FLAGS)]
    report: Vec<PathBuf>,
    /// With --report, print a row of CSV for each game
    #[arg(long, requires = "report", conflicts_with_all = SURVEY_FLAGS)]
    csv: bool,
}

const SURVEY_FLAGS: [&str; 9] =
    ["digits", "file", "play", "max_order", "max_heap", "records", "resume", "shard", "timeout"];

const EXAMPLES: &str = "Examples:
  bouton survey --digits 2
  bouton survey --digits 2 --play normal --records periods.jsonl --resume
  bouton survey --report periods.jsonl";

const DEFAULT_ORDER: u16 = 512;
/// So many games are read before the work starts. A list that is no longer is refused at once if it
/// has a bad line, and its progress has a total.
const READ_AHEAD: usize = 20_000;

fn last_heap(text: &str) -> anyhow::Result<u64> {
    let heap = whole_number(text)?;
    ensure!(heap <= MAX_HEAP, "a survey goes to heap {} at most", with_commas(MAX_HEAP));
    Ok(heap)
}

pub fn run(args: Args) -> Result<(), Failure> {
    if !args.report.is_empty() {
        return report(&args.report, args.csv);
    }
    let max_order = match (args.play, args.max_order) {
        (Play::Misere, order) => Some(order.unwrap_or(DEFAULT_ORDER)),
        (Play::Normal, None) => None,
        (Play::Normal, Some(_)) => {
            return Err(Failure::bad_input("--max-order is for misère play, so leave it out"));
        }
    };
    let games: Games = match &args.file {
        None => octal_games(args.digits.into()),
        Some(path) => {
            let (input, name) = open_input(path)?;
            let games = read_games(input).context(name.clone())?;
            Box::new(games.map(move |game| game.with_context(|| name.clone())))
        }
    };
    survey(games, SurveyLimits { max_order, max_heap: args.max_heap }, &args)
}

/// Writes a record for each of the shard's games that has none yet, in the order of the list.
fn survey(mut games: Games, limits: SurveyLimits, args: &Args) -> Result<(), Failure> {
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let first: Vec<Game> = games.by_ref().take(READ_AHEAD).collect::<anyhow::Result<_>>()?;
    let length = if first.len() < READ_AHEAD { Some(0) } else { games.size_hint().1 };
    let total = length.map(|rest| shard.share_of((first.len() + rest) as u64));
    if first.is_empty() {
        return Err(Failure::bad_input("the list has no games"));
    }
    let work = Work::start(&args.work);
    let mut recorded = FxHashSet::default();
    let inspect = |record: SurveyRecord| {
        let made_with = record.limits();
        ensure!(made_with == limits, "cannot resume, as it was made with {made_with}");
        recorded.insert(key_of(&record.game));
        Ok(())
    };
    let recorder = args.records.as_ref().map(|path| Recorder::open_run(path, args.resume, inspect));
    let mut recorder = recorder.transpose()?;
    let is_recorded = |game: &Game| !recorded.is_empty() && recorded.contains(&key_of(game));
    let all = (0..).zip(first.into_iter().map(Ok).chain(games));
    let ours = all.filter(|(index, game)| shard.holds(*index) || game.is_err());

    let (stop, is_cut_short) = (&work.limits, AtomicBool::new(false));
    let (progress, mut done) = (ProgressBar::counter("games", 0, total), 0);
    // The game that was begun last, if there is a terminal to show it on.
    let latest = (!progress.is_hidden()).then(Mutex::<Game>::default);
    // Gives the line of a game's record, which is empty if the file has it already.
    let solve = |(_, game): (u64, anyhow::Result<Game>)| {
        let game = match game {
            Ok(game) if is_recorded(&game) => return Some(Ok(String::new())),
            Ok(game) => game,
            Err(error) => return Some(Err(Failure::from(error))),
        };
        if let Some(latest) = &latest {
            *latest.lock() = game.clone();
        }
        match stop.check().and_then(|_| record_of(&game, limits, stop.into())) {
            Ok(record) => Some(json_line(&record).map_err(Failure::from)),
            Err(Halt::Cancelled | Halt::Deadline) => {
                is_cut_short.store(true, Ordering::Relaxed);
                None
            }
            Err(fault @ Halt::Fault(_)) => Some(Err(Failure::from(fault).at(game))),
            Err(cause) => Some(Err(Failure::Failed(format!("{game}: {cause}")))),
        }
    };
    let mut write = |results: Vec<Result<String, Failure>>| {
        done += results.len() as u64;
        let mut lines = String::new();
        let solved = results.into_iter().try_for_each(|it| it.map(|line| lines += &line));
        match &mut recorder {
            _ if lines.is_empty() => {}
            Some(recorder) => recorder.append_lines(lines.as_bytes()).map_err(Failure::failed)?,
            None => {
                progress.clear();
                io::stdout().write_all(lines.as_bytes())?;
            }
        }
        if let Some(game) = &latest {
            progress.show_count(done, game.lock());
        }
        solved
    };
    map_in_order(ours, args.work.threads.into(), solve, |results| {
        write(results).inspect_err(|_| stop.cancel.cancel())
    })?;
    if !is_cut_short.into_inner() {
        return Ok(());
    }
    Err(work.fell_short(match total {
        Some(total) => format!("{TIME_RAN_OUT} with {} left", pluralize(total - done, "game")),
        None => format!("{TIME_RAN_OUT} after {}", pluralize(done, "game")),
    }))
}

fn report(paths: &[PathBuf], as_csv: bool) -> Result<(), Failure> {
    signals::catch(Exit::AtOnce);
    let mut report = Report::default();
    for path in paths {
        let (input, name) = open_input(path)?;
        report.add_file(input, &name)?;
    }
    if report.is_empty() {
        return Err(Failure::bad_input("there are no records"));
    }
    let mut out = BufWriter::new(io::stdout().lock());
    if as_csv { report.write_csv(&mut out) } else { report.write_markdown(&mut out) }?;
    Ok(out.flush()?)
}
