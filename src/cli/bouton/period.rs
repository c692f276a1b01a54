//! `bouton period`: the proved period of a game's nim-values, or how far it was sought.

use std::io::{self, BufRead, BufWriter, Write};
use std::ops::ControlFlow;

use super::arguments::{HeapGameArg, TIME_RAN_OUT, warn_past_limit, whole_number};
use crate::app::checkpoint::{Checkpoint, CheckpointArgs};
use crate::app::program::{Failure, Work, WorkArgs, json_line, warn};
use crate::app::survey::record::largest_value;
use crate::game::{Game, Period, Play, Rules};
use crate::search::word_io::damaged;
use crate::search::{Budget, Halt, Progress};
use crate::theory::period::PeriodSearch;
use crate::theory::values::NimValues;

/// Prove the period of a game's normal-play nim-values
///
/// A period is printed only when a theorem proves it, and then both it and the preperiod are the
/// least. In some games the values gain a fixed amount, the saltus, in each period. If no period is
/// proved, this says how far it looked and what it observed, and exits with status 1.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: HeapGameArg,
    /// The last heap to compute: up to 250000000, or 2^50 if few heaps are rare
    /// [default: 25000000, or 100000 if no theorem covers the game]
    #[arg(long, value_name = "N", value_parser = whole_number)]
    max_heap: Option<u64>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
}

const EXAMPLES: &str = "Examples:
  bouton period kayles
  bouton period 0.16 --json
  bouton period officers --max-heap 2000000 --timeout 60
  bouton period 0.454 --max-heap 500000000 --checkpoint 0.454.checkpoint";

/// The last heap to compute unless told.
const DEFAULT_HEAP: u64 = 25_000_000;
/// The same for a game with no octal code, whose values are slow and can prove no period.
const DEFAULT_HEAP_WITHOUT_CODE: u64 = 100_000;
/// A rule's values may be very slow, so unless told it also stops after some seconds of work.
const DEFAULT_WORK_WITHOUT_CODE: u64 = 10_000_000_000;
/// The most heaps in which a period that no theorem can prove is looked for.
const MAX_OBSERVED_HEAPS: u64 = 1 << 20;
/// The last heap of a formula that is looked at for the largest value.
const MAX_FORMULA_HEAP: u64 = 1_000_000;

/// What `--json` prints. A claim that is written by hand for `verify` may leave figures out.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub struct PeriodReport {
    pub game: String,
    pub period: Option<u64>,
    pub preperiod: Option<u64>,
    /// What the values gain in each period.
    pub saltus: Option<u64>,
    /// The last heap computed, and its value.
    pub heap: Option<u64>,
    pub last: Option<u64>,
    /// The largest value so far, and the first heap that has it.
    pub max: Option<u64>,
    pub max_at: Option<u64>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    observed: Option<serde_json::Value>,
}

/// The least period that the later half of the values has, if it fits there three times over and no
/// theorem covers the game. It may fail later.
fn observed_period(values: &NimValues) -> Option<Period> {
    let last = values.last_computed().filter(|_| !values.may_prove_period())?;
    let rise = |heap: u64, by: u64| Some(values.get(heap + by)?.wrapping_sub(values.get(heap)?));
    // The values have a period, with or without a saltus, just if their differences have it.
    let first = (last / 2).max(last.saturating_sub(MAX_OBSERVED_HEAPS));
    let steps: Vec<u64> = (first..last).map(|heap| rise(heap, 1)).collect::<Option<_>>()?;
    let mut search = PeriodSearch::new(steps.len(), steps.len() - steps.len() / 3, false);
    let period = search.resume(&steps, usize::MAX).break_value()??.period;
    let saltus = rise(first, period).filter(|&rise| i64::try_from(rise).is_ok())?;
    let exception = (0..first).rfind(|&heap| rise(heap, period) != Some(saltus));
    let preperiod = exception.map_or(0, |heap| heap + 1);
    (preperiod <= last / 2).then_some(Period { preperiod, period, saltus })
}

impl PeriodReport {
    fn of(game: &Game, values: &NimValues, max_heap: u64) -> Self {
        let found = values.arithmetic_period();
        // A formula computes no heaps, so its figures are those of its first period.
        let is_nim = *game == Game::default() && values.last_computed().is_none();
        let first_period = found.map_or(u64::MAX, |found| found.preperiod + (found.period - 1));
        let shown =
            if is_nim { max_heap } else { max_heap.min(first_period).min(MAX_FORMULA_HEAP) };
        let heap = values.last_computed().unwrap_or_else(|| values.last_heap().min(shown));
        let (max, max_at) = if is_nim { (heap, heap) } else { largest_value(values, heap) };
        Self {
            game: game.to_string(),
            period: found.map(|found| found.period),
            preperiod: found.map(|found| found.preperiod),
            saltus: found.map(|found| found.saltus),
            heap: Some(heap),
            last: Some(values.get(heap).unwrap_or_default()),
            max: Some(max),
            max_at: Some(max_at),
            observed: observed_period(values).map(|Period { preperiod, period, saltus }| {
                serde_json::json!({ "period": period, "preperiod": preperiod, "saltus": saltus })
            }),
        }
    }
}

pub fn run(args: Args) -> Result<(), Failure> {
    let Args { game, max_heap, json, work, checkpoint } = args;
    let game = game.into_game();
    let mut checkpoint =
        checkpoint.open("period", &Rules { game: game.clone(), play: Play::Normal })?;
    let mut values = NimValues::new(&game);
    if let Some(file) = &mut checkpoint {
        let loaded = file.load(|body| read_values(&game, body).map(|saved| values = saved));
        loaded.map_err(|error| file.unusable(error))?;
    }
    warn_of_limit(&game, &values, max_heap.unwrap_or(0));
    values.set_threads(work.threads.into());
    let work = Work::start(&work);
    let (max_heap, max_work) = match max_heap {
        Some(heap) => (heap, u64::MAX),
        None if game.as_code().is_some() => (DEFAULT_HEAP, u64::MAX),
        None => (DEFAULT_HEAP_WITHOUT_CODE, DEFAULT_WORK_WITHOUT_CODE),
    };
    let (flow, saved) = search(&mut values, max_heap, max_work, &work, checkpoint.as_mut());
    values.find_period();
    work.progress.clear();
    game.check_rule()?;

    let mut out = io::stdout().lock();
    if json {
        out.write_all(json_line(&PeriodReport::of(&game, &values, max_heap))?.as_bytes())?;
    } else {
        write_words(&mut out, &game, &values)?;
    }
    saved?;
    let last = values.last_heap();
    Err(work.fell_short(match values.arithmetic_period() {
        Some(_) => return Ok(()),
        None if flow == Err(Halt::Cancelled) => TIME_RAN_OUT.to_owned(),
        None if flow == Err(Halt::Work) => "--max-heap says how far to go".to_owned(),
        None if let Err(halt) = flow => format!("heap {} was not reached: {halt}", last + 1),
        None if values.is_stuck() => format!(
            "heap {} was not reached: it may have a rare value, and the values that would show that are no longer kept",
            last + 1
        ),
        None if last < max_heap => format!("no heap beyond {last} is computed"),
        None => String::new(),
    }))
}

fn warn_of_limit(game: &Game, values: &NimValues, max_heap: u64) {
    let (all, sparse) = (NimValues::MAX_HEAP, NimValues::MAX_SPARSE_HEAP);
    if game.formula().is_some() || max_heap <= all {
        return;
    }
    if values.may_prove_period() && game.splits() {
        warn(format!(
            "--max-heap {max_heap} is past the limit of {all} values in memory: only a game \
             with few rare heaps goes on, to heap {sparse} at most"
        ));
    } else {
        warn_past_limit(max_heap, all);
    }
}

/// Searches until the work ends or is stopped, and saves it on the way and at the end. A save that
/// fails ends the search.
fn search(
    values: &mut NimValues,
    max_heap: u64,
    max_work: u64,
    work: &Work,
    mut checkpoint: Option<&mut Checkpoint>,
) -> (Result<(), Halt>, Result<(), Failure>) {
    loop {
        let listener = &mut |progress: Progress| {
            work.report(progress)?;
            let is_due = checkpoint.as_ref().is_some_and(|file| file.is_due());
            if is_due { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let flow = values.search_period(max_heap, Budget::from(listener).with_work(max_work));
        let saved =
            checkpoint.as_mut().map_or(Ok(()), |file| file.save(|body| write_values(values, body)));
        if flow != Err(Halt::Cancelled) || work.is_stopped() || saved.is_err() {
            return (flow, saved);
        }
    }
}

fn write_values(values: &NimValues, body: &mut dyn Write) -> io::Result<()> {
    let mut body = BufWriter::new(body);
    let written = postcard::to_io(&values.save(), &mut body).map(drop);
    // The flush fails with the system's own cause, which postcard does not keep.
    body.flush().and(written.map_err(io::Error::other))
}

fn read_values(game: &Game, body: &mut dyn BufRead) -> io::Result<NimValues> {
    let mut bytes = Vec::new();
    body.read_to_end(&mut bytes)?;
    let resumed =
        postcard::from_bytes(&bytes).ok().and_then(|saved| NimValues::resume(game, saved));
    resumed.ok_or_else(|| damaged("it holds no values of this game"))
}

fn write_words(out: &mut impl Write, game: &Game, values: &NimValues) -> io::Result<()> {
    let heap = values.last_heap();
    match values.arithmetic_period() {
        Some(Period { preperiod, period, saltus }) => {
            write!(out, "{game} has period {period} from heap {preperiod} on")?;
            if saltus > 0 {
                write!(out, ", with saltus {saltus}: each period adds that to the values")?;
            }
            writeln!(out, ".")?;
        }
        None if *game == Game::default() => {
            writeln!(out, "{game} has no period: the value of a heap is its size.")?;
        }
        None if values.may_prove_period() || game.formula().is_some() => {
            writeln!(out, "No period of {game} is proved by heap {heap}.")?;
        }
        None => writeln!(out, "No period of {game} can be proved: no theorem covers this game.")?,
    }
    if let Some(Period { preperiod, period, saltus }) = observed_period(values) {
        let gain = if saltus > 0 { format!(" and saltus {saltus}") } else { String::new() };
        writeln!(
            out,
            "Only observed: heaps {preperiod} to {heap} have period {period}{gain}. It may fail beyond them."
        )?;
    }
    if let Some(((max, max_at), last)) = values.largest().zip(values.get(heap)) {
        writeln!(out, "Heap {heap}, the last computed, has value {last}.")?;
        writeln!(out, "The largest value is {max}, first at heap {max_at}.")?;
    }
    Ok(())
}
