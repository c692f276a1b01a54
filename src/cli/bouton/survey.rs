//! `bouton survey`: many games under the same limits, and the report of their records.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::value_parser;

use super::arguments::whole_number;
use crate::app::files::open_input;
use crate::app::parallel::Shard;
use crate::app::program::signals::{self, Exit};
use crate::app::program::{Failure, WorkArgs};
use crate::app::survey::record::{MAX_HEAP, SurveyLimits};
use crate::app::survey::{Games, Report, Survey, octal_games, read_games};
use crate::game::{Play, with_commas};

/// Solve many games, and write a line of JSON for each
///
/// In misère play it computes quotients, and in normal play periods. The limits count elements and
/// heaps, not seconds, so every machine writes the same records. `bouton verify` checks them.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Survey every octal code, 0. and 4., with up to this many digits after the point
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u8).range(1..=6))]
    #[arg(allow_negative_numbers = true)]
    digits: u8,
    /// Survey the games in this file, one to a line; - is stdin
    #[arg(long, value_name = "GAMES", conflicts_with = "digits")]
    file: Option<PathBuf>,
    /// misere (the last to move loses) or normal (the last to move wins)
    #[arg(long, default_value = "misere")]
    play: Play,
    /// In misère play, give up on a quotient with more elements than this [default: 512]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    #[arg(allow_negative_numbers = true)]
    max_order: Option<u16>,
    /// The last heap to compute
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = last_heap)]
    #[arg(allow_negative_numbers = true)]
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
    let limits = SurveyLimits { max_order, max_heap: args.max_heap };
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    Survey { limits, shard, records: args.records, resume: args.resume }.run(games, &args.work)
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
