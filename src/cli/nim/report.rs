//! `nim report`: the results of any number of record files, with each game counted once.

use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use itertools::Itertools;

use crate::app::files::{input_name, open_input};
use crate::app::program::signals::{self, Exit};
use crate::app::program::{Failure, ProgressBar, warn};
use crate::app::record::{ReadError, Record, Records};
use crate::app::referee::{Feedback, History, OutputArgs, Sprt, Summary, Tally, positive_seconds};

const EXAMPLES: &str = "\
Examples:
  nim report games.jsonl
  nim report shard-*.jsonl --json
  nim report games.jsonl --blunders --examples 10
  nim report games.jsonl --blunders --depth 3 --csv
  nim report games.jsonl --engine mine --blunders";

/// Add up recorded games, and find the moves that threw away a win
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, arg_required_else_help = true)]
pub struct Args {
    /// Record files, or - for stdin. A game that is in several counts once
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Report on this engine alone, with its first forfeits
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,
    /// Show each engine's first forfeits, with the position and what it sent
    #[arg(long, conflicts_with = "csv")]
    forfeits: bool,
    /// Have our engine judge every move. With --csv, print the counts in place of the standings
    #[arg(long)]
    blunders: bool,
    /// Count only the blunders that minimax to M plies must see
    #[arg(long, value_name = "M", requires = "blunders", value_parser = clap::value_parser!(u64).range(1..))]
    depth: Option<u64>,
    /// How long it may think about a position before leaving it unproved
    #[arg(long, value_name = "SECONDS", default_value = "1", requires = "blunders")]
    #[arg(value_parser = positive_seconds)]
    think: Duration,
    /// How many of each engine's forfeits and smallest blunders to show
    #[arg(long, value_name = "N", default_value_t = 3)]
    examples: u16,
    /// Run a sequential test over the pairs
    /// [default: elo0=0 elo1=5 alpha=0.05 beta=0.05 model=logistic]
    #[arg(long, value_name = "KEY=VALUE", num_args = 0..)]
    sprt: Option<Vec<String>>,
    #[command(flatten)]
    output: OutputArgs,
}

/// Prints the report. After a signal it covers the games read so far.
pub fn run(args: Args) -> Result<(), Failure> {
    signals::catch(Exit::AfterResults);
    let printed = summarize(&args).and_then(|summary| Ok(args.output.print(&summary)?));
    signals::unless_received(printed)
}

fn summarize(args: &Args) -> Result<Summary, Failure> {
    let sprt = args.sprt.as_deref().map(Sprt::from_words).transpose()?;
    let mut files: Vec<_> = args.files.iter().map(|path| RecordFile::new(path)).try_collect()?;
    let progress = ProgressBar::counter("games", 0, None);
    // Adds up the records that `counts` picks, until a signal comes.
    let mut add_up = |with_blunders: bool, counts: &mut dyn FnMut(&Record) -> bool| {
        let mut tally = Tally::new(sprt.clone(), None);
        let mut feedback =
            Feedback::new(args.forfeits || args.engine.is_some(), args.examples.into());
        if with_blunders {
            feedback.find_blunders(args.think, args.depth)?;
        }
        let mut add = |record: &Record| {
            if counts(record) {
                if args.engine.as_ref().is_none_or(|it| [&record.p1, &record.p2].contains(&it)) {
                    feedback.add(record)?;
                }
                tally.add(record);
                progress.show_count(tally.games, &tally);
            }
            Ok(())
        };
        match files.iter_mut().try_for_each(|file| file.read(&progress, &mut add)) {
            Err(failure) if !signals::received() => Err(failure),
            _ => Ok((tally, feedback)),
        }
    };

    // Most often every record counts, and then one reading is enough. Blunders take long to find,
    // so they wait until it is known which games count.
    let mut history = History::default();
    let (mut tally, mut feedback) = add_up(false, &mut |record| {
        history.note(record);
        true
    })?;
    if (history.select() || args.blunders) && !signals::received() {
        (tally, feedback) = add_up(args.blunders, &mut |record| history.counts(record))?;
    }
    progress.clear();

    let entries = history.entries.values();
    tally.list_engines(entries.clone().filter_map(|it| it.lineups.last()));
    if let (Some(_), engines @ 3..) = (&sprt, tally.engines.len()) {
        return Err(Failure::bad_input(format!("--sprt compares two engines, not {engines}")));
    }
    history.warnings().into_iter().for_each(warn);
    let mut summary = tally.summary(entries.flat_map(|it| it.excluded.clone()).collect());
    if let Some(name) = &args.engine {
        summary.keep_only(name)?;
    }
    summary.add_feedback(feedback);
    Ok(summary)
}

/// A file that gives the same records each time that it is read.
struct RecordFile<'a> {
    path: &'a Path,
    /// A copy of it, if it is stdin or a pipe.
    copy: Option<File>,
    /// How many records it had when it was first read. A match may still be adding to it.
    records: usize,
}

impl<'a> RecordFile<'a> {
    fn new(path: &'a Path) -> anyhow::Result<Self> {
        let mut copy = None;
        if path == "-" || !path.is_file() {
            let (mut input, name) = open_input(path)?;
            let copied = tempfile::tempfile().and_then(|it| io::copy(&mut input, copy.insert(it)));
            copied.with_context(|| format!("cannot open {name}"))?;
        }
        Ok(Self { path, copy, records: usize::MAX })
    }

    fn read(
        &mut self,
        progress: &ProgressBar,
        mut take: impl FnMut(&Record) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let name = input_name(self.path);
        let file = match &mut self.copy {
            Some(copy) => copy.rewind().and_then(|()| copy.try_clone()),
            None => File::open(self.path),
        };
        let records = Records::new(file.with_context(|| format!("cannot open {name}"))?);
        for read in records.take(std::mem::take(&mut self.records)) {
            match read {
                Ok(record) => {
                    signals::unless_received(take(&record))?;
                    self.records += 1;
                }
                Err(torn @ ReadError::Torn(_)) => {
                    progress.warn(format!("{name}: {torn}, and is not counted"));
                }
                Err(error) => return Err(Failure::bad_input(format!("{name}: {error}"))),
            }
        }
        Ok(())
    }
}
