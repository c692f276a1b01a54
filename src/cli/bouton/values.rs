//! `bouton values`: nim-values as an OEIS b-file, as JSON, with their working, or as a plot. The
//! first are printed before the last are known.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::ops::RangeInclusive;
use std::time::Duration;

use itertools::Itertools;

use super::arguments::{HeapGameArg, TIME_RAN_OUT, whole_number};
use crate::app::program::{Failure, Work, WorkArgs};
use crate::game::Game;
use crate::patterns::plot;
use crate::search::{Budget, Halt, Progress};
use crate::text::join_list;
use crate::theory::values::NimValues;

/// The work between two batches at the most, so that a reader has the first lines soon.
const PAUSE: u64 = 50_000_000;
/// The most heaps in a batch.
const MAX_BATCH: u64 = 1 << 13;
/// The most options of one heap that `--explain` writes out.
const MAX_OPTIONS: usize = 1000;
/// The time that is kept free before the timeout for drawing each heap of a plot.
const PLOT_TIME_PER_HEAP: Duration = Duration::from_nanos(20);

/// Print the normal-play nim-values of a game's heaps, or plot them
///
/// The text is an OEIS b-file: a line for each heap, with its size and its value. Values are
/// computed as far as heap 250000000; beyond it they are known only by a period or a formula.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: HeapGameArg,
    /// The first heap
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = whole_number)]
    from: u64,
    /// The last heap
    #[arg(long, visible_alias = "max-heap", value_name = "N", value_parser = whole_number)]
    to: u64,
    /// What to print
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: ValuesFormat,
    /// Print one line of JSON
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Show the working for each heap: its options, their values and the mex
    #[arg(long, conflicts_with_all = ["format", "json"])]
    explain: bool,
    #[command(flatten)]
    work: WorkArgs,
}

const EXAMPLES: &str = "Examples:
  bouton values kayles --to 100
  bouton values kayles --to 6 --explain
  bouton values 0.137 --from 1000000000000 --to 1000000000010
  bouton values officers --to 1000000 --format svg > officers.svg";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
enum ValuesFormat {
    /// Lines of `heap value`
    #[default]
    Text,
    /// A plot
    Svg,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let Args { game, from, to, format, json, explain, work } = args;
    let (game, limit) = (game.into_game(), NimValues::MAX_HEAP);
    if from > to {
        return Err(Failure::BadInput(format!("--from {from} is beyond --to {to}")));
    }
    if format == ValuesFormat::Svg && to - from > limit {
        return Err(Failure::BadInput(format!("a plot spans at most {limit} heaps")));
    }
    let mut values = NimValues::new(&game);
    if to > limit && values.get_wide(to).is_none() && !values.may_prove_period() {
        return Err(Failure::Failed(format!(
            "heap {to} is out of reach: the values of {game} are computed to heap {limit} at most"
        )));
    }
    values.set_threads(work.threads.into());
    let (work, values) = (&Work::start(&work), &mut values);
    match format {
        ValuesFormat::Svg => print_plot(&game, values, from..=to, work),
        ValuesFormat::Text if json => print_json(&game, values, from..=to, work),
        ValuesFormat::Text if explain => print_working(&game, values, from..=to, work),
        ValuesFormat::Text => print_b_file(values, from..=to, work),
    }
}

/// Computes the values of `heaps`, and hands the heaps to `print` in batches as they become known.
/// It fails with the cause if some are left out.
fn for_each_batch(
    values: &mut NimValues,
    heaps: RangeInclusive<u64>,
    work: &Work,
    mut print: impl FnMut(&NimValues, RangeInclusive<u64>) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let (mut first, to) = heaps.into_inner();
    let mut report = |progress: Progress| work.report(format_args!("{progress} of {to}"));
    loop {
        while values.get_wide(first).is_none() {
            let ended = values.reach(to, Budget::from(&mut report).with_work(PAUSE));
            return Err(match ended {
                _ if values.get_wide(first).is_some() => break,
                Err(Halt::Work | Halt::Cancelled) if !work.is_stopped() => continue,
                Err(Halt::Work | Halt::Cancelled) => stopped_before(first, work),
                Err(fault @ Halt::Fault(_)) => fault.into(),
                Err(halt) => work.fell_short(format!("heap {first} was not reached: {halt}")),
                Ok(()) => work.fell_short(format!(
                    "heap {first} is out of reach: no period is proved by heap {}, the last that is computed",
                    values.last_heap()
                )),
            });
        }
        let last = to.min(first.saturating_add(MAX_BATCH - 1));
        let last = if values.get_wide(last).is_some() { last } else { values.last_heap() };
        print(values, first..=last)?;
        if last == to {
            return Ok(());
        }
        first = last + 1;
        // What was computed is always printed, but a period or a formula may go on for ever.
        if values.last_computed() < Some(first) && work.is_stopped() {
            return Err(stopped_before(first, work));
        }
    }
}

fn stopped_before(heap: u64, work: &Work) -> Failure {
    work.fell_short(format!("{TIME_RAN_OUT} before heap {heap}"))
}

/// With `write!`, printing would take longer than computing. So the heaps are counted in decimal.
fn print_b_file(
    values: &mut NimValues,
    heaps: RangeInclusive<u64>,
    work: &Work,
) -> Result<(), Failure> {
    let (mut text, mut heap) = (Vec::new(), format!("{} ", heaps.start()).into_bytes());
    let is_terminal = io::stdout().is_terminal();
    for_each_batch(values, heaps, work, |values, batch| {
        text.clear();
        values.for_each(batch, |value| {
            text.extend_from_slice(&heap);
            push_digits(&mut text, value);
            text.push(b'\n');
            for digit in heap.iter_mut().rev().skip(1) {
                if *digit < b'9' {
                    *digit += 1;
                    return;
                }
                *digit = b'0';
            }
            heap.insert(0, b'1');
        });
        if is_terminal {
            work.progress.clear();
        }
        Ok(io::stdout().write_all(&text)?)
    })
}

/// For the short numbers that nim-values mostly are, this is quicker than `itoa`.
#[inline]
fn push_digits(text: &mut Vec<u8>, value: u128) {
    let Ok(mut value) = u64::try_from(value) else { return text.extend(value.to_string().bytes()) };
    let start = text.len();
    while value > 0 || text.len() == start {
        text.push(b'0' + (value % 10) as u8);
        value /= 10;
    }
    text[start..].reverse();
}

/// The list is written as it is computed, since it may be longer than memory holds.
fn print_json(
    game: &Game,
    values: &mut NimValues,
    heaps: RangeInclusive<u64>,
    work: &Work,
) -> Result<(), Failure> {
    let (mut out, from) = (BufWriter::new(io::stdout().lock()), *heaps.start());
    write!(out, r#"{{"game":{},"from":{from},"values":["#, serde_json::json!(game.to_string()))?;
    let reached = for_each_batch(values, heaps, work, |values, batch| {
        for heap in batch {
            out.write_all(if heap > from { b"," } else { b"" })?;
            serde_json::to_writer(&mut out, &values.get_wide(heap)).map_err(io::Error::from)?;
        }
        Ok(())
    });
    work.progress.clear();
    writeln!(out, "]}}")?;
    out.flush()?;
    reached
}

/// Plots the heaps whose values can be had and drawn in time.
fn print_plot(
    game: &Game,
    values: &mut NimValues,
    heaps: RangeInclusive<u64>,
    work: &Work,
) -> Result<(), Failure> {
    let (from, mut last) = (*heaps.start(), None);
    let reached = for_each_batch(values, heaps, work, |_, batch| {
        last = Some(*batch.end());
        work.time_to_print.set(PLOT_TIME_PER_HEAP * (batch.end() - from) as u32);
        Ok(())
    });
    work.progress.clear();
    if let Some(last) = last {
        io::stdout().write_all(plot(game, values, from..=last).to_string().as_bytes())?;
    }
    reached
}

/// The working for each heap, as one would write it by hand.
fn print_working(
    game: &Game,
    values: &mut NimValues,
    heaps: RangeInclusive<u64>,
    work: &Work,
) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    let reached = for_each_batch(values, heaps, work, |values, batch| {
        work.progress.clear();
        for heap in batch {
            let options =
                game.cuts(heap).take(MAX_OPTIONS + 1).map(|cut| cut.parts(heap)).collect_vec();
            if options.len() > MAX_OPTIONS {
                let why =
                    format!("heap {heap} has more than {MAX_OPTIONS} options, too many to show");
                return Err(work.fell_short(why));
            } else if work.is_stopped() {
                return Err(stopped_before(heap, work));
            }
            write_heap(&mut out, values, heap, &options)?;
        }
        Ok(out.flush()?)
    });
    out.flush()?;
    reached
}

/// Each option is its parts from the smallest to the largest, where 0 is no heap.
fn write_heap(
    out: &mut impl Write,
    values: &NimValues,
    heap: u64,
    options: &[[u64; 3]],
) -> io::Result<()> {
    let value = |heap| values.get_wide(heap).expect("a heap's parts are known before it is");
    let value_of = |&[a, b, c]: &[u64; 3]| value(a) ^ value(b) ^ value(c);
    let seen = options.iter().map(value_of).sorted().dedup().join(", ");
    writeln!(out, "G({heap}) = mex {{{seen}}} = {}", value(heap))?;
    if options.is_empty() {
        writeln!(out, "  no move")?;
    }
    for option in options {
        let take = heap - option.iter().sum::<u64>();
        let action = if take == 0 { "split".to_owned() } else { format!("take {take}") };
        let mut parts: Vec<u64> = option.iter().copied().filter(|&part| part > 0).collect();
        if parts.is_empty() {
            parts.push(0);
        }
        let terms = parts.iter().map(|part| format!("G({part})")).join(" xor ");
        write!(out, "  {action}, leaving {}: {terms} = ", join_list(&parts, "and"))?;
        if parts.len() > 1 {
            write!(out, "{} = ", parts.iter().map(|&part| value(part)).join(" xor "))?;
        }
        writeln!(out, "{}", value_of(option))?;
    }
    Ok(())
}
