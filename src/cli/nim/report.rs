//! `nim report`: the results of any number of record files, with each game counted once.

use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::app::program::signals::{self, Exit};
use crate::app::program::{Failure, ProgressBar, warn};
use crate::app::record::{ReadError, Record, Records};
use crate::app::referee::{
    Feedback, History, OutputArgs, Reviewer, Sprt, Summary, Tally, positive_seconds,
};
use crate::game::escape_controls;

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
    let mut files =
        args.files.iter().map(|path| RecordFile::new(path)).collect::<Result<Vec<_>, _>>()?;
    let start = |reviewer| {
        let with_forfeits = args.forfeits || args.engine.is_some();
        (Tally::new(sprt.clone()), Feedback::new(with_forfeits, reviewer, args.examples.into()))
    };
    let progress = ProgressBar::counter("games", 0, None);
    let add = |(tally, feedback): &mut (Tally, Feedback), record: &Record| {
        if args.engine.as_ref().is_none_or(|name| [&record.p1, &record.p2].contains(&name)) {
            feedback.add(record)?;
        }
        tally.add(record);
        progress.show_count(tally.games(), tally.score_line());
        Ok(())
    };

    // Most often every record counts, and then one reading is enough. Blunders take long to find,
    // so they wait until it is known which games count.
    let (mut history, mut totals) = (History::default(), start(None));
    read_all(&mut files, &progress, |record| {
        history.note(record);
        add(&mut totals, record)
    })?;
    let mut selection = history.selection();
    if (args.blunders || !selection.is_everything()) && !signals::received() {
        let reviewer = args.blunders.then(|| Reviewer::start(args.think, args.depth));
        totals = start(reviewer.transpose()?);
        read_all(&mut files, &progress, |record| {
            if selection.counts(record) { add(&mut totals, record) } else { Ok(()) }
        })?;
    }
    progress.clear();

    let (mut tally, feedback) = totals;
    history
        .entries()
        .filter_map(|it| it.lineups.last())
        .for_each(|it| tally.list_engines(&it.engines));
    if let (Some(_), engines @ 3..) = (&sprt, tally.engine_count()) {
        return Err(Failure::bad_input(format!("--sprt compares two engines, not {engines}")));
    }
    history.warnings().into_iter().chain(tally.repeat_warning()).for_each(warn);
    let mut summary = tally.summary(history.entries().flat_map(|it| it.excluded.clone()).collect());
    if let Some(name) = &args.engine {
        summary.keep_only(name)?;
    }
    summary.add_feedback(feedback);
    Ok(summary)
}

/// Shows each record to `take`, until a signal comes.
fn read_all(
    files: &mut [RecordFile],
    progress: &ProgressBar,
    mut take: impl FnMut(&Record) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let read = files.iter_mut().try_for_each(|file| file.read(progress, &mut take));
    if signals::received() { Ok(()) } else { read }
}

/// A file that gives the same records each time that it is read.
struct RecordFile<'a> {
    path: &'a Path,
    name: String,
    /// A copy of it, if it is stdin or a pipe.
    copy: Option<File>,
    /// How many records it had when it was first read. A match may still be adding to it.
    records: Option<usize>,
}

impl<'a> RecordFile<'a> {
    fn new(path: &'a Path) -> Result<Self, Failure> {
        let is_stdin = path == Path::new("-");
        let name =
            if is_stdin { "stdin".to_owned() } else { escape_controls(&path.to_string_lossy()) };
        let make_copy = || -> io::Result<File> {
            let mut copy = tempfile::tempfile()?;
            if is_stdin {
                io::copy(&mut io::stdin(), &mut copy)?;
            } else {
                io::copy(&mut File::open(path)?, &mut copy)?;
            }
            Ok(copy)
        };
        let copy = (is_stdin || !path.is_file()).then(make_copy).transpose();
        let copy =
            copy.map_err(|error| Failure::bad_input(format!("cannot open {name}: {error}")))?;
        Ok(Self { path, name, copy, records: None })
    }

    fn read(
        &mut self,
        progress: &ProgressBar,
        mut take: impl FnMut(&Record) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let Self { path, name, copy, records } = self;
        let file = match copy {
            Some(copy) => copy.rewind().and_then(|()| copy.try_clone()),
            None => File::open(path),
        };
        let file =
            file.map_err(|error| Failure::bad_input(format!("cannot open {name}: {error}")))?;
        let mut count = 0;
        for read in Records::new(file).take(records.unwrap_or(usize::MAX)) {
            match read {
                Ok(record) => {
                    signals::unless_received(take(&record))?;
                    count += 1;
                }
                Err(torn @ ReadError::Torn(_)) => {
                    progress.warn(format!("{name}: {torn}, and is not counted"));
                }
                Err(error) => return Err(Failure::bad_input(format!("{name}: {error}"))),
            }
        }
        *records = Some(count);
        Ok(())
    }
}
