//! `bouton values`: nim-values as an OEIS b-file, as JSON, with their working, or as a plot. The
//! first are printed before the last are known.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::ops::RangeInclusive;
use std::time::Duration;

use super::arguments::{HeapGameArg, TIME_RAN_OUT, is_short_of_time, whole_number};
use crate::app::program::{Failure, Work, WorkArgs, json};
use crate::game::{Game, join_list};
use crate::patterns::plot;
use crate::search::{Budget, Halt, Progress};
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
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = whole_number, allow_negative_numbers = true)]
    from: u64,
    /// The last heap
    #[arg(long, visible_alias = "max-heap", value_name = "N", value_parser = whole_number, allow_negative_numbers = true)]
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
    let work = Work::start(&work);
    let mut heaps = KnownHeaps::new(values, from..=to, &work);
    match format {
        ValuesFormat::Svg => print_plot(&game, &mut heaps)?,
        ValuesFormat::Text if json => print_json(&game, &mut heaps)?,
        ValuesFormat::Text if explain => print_working(&game, &mut heaps)?,
        ValuesFormat::Text => print_b_file(&mut heaps)?,
    }
    heaps.finish()
}

/// Computes the values of a range of heaps, and hands the heaps out in batches.
struct KnownHeaps<'a> {
    values: NimValues,
    work: &'a Work,
    from: u64,
    to: u64,
    /// The first heap that has not been handed out, unless all have.
    next: Option<u64>,
    halt: Option<Halt>,
    /// The time that the caller needs after the last batch, which is kept free before the timeout.
    reserve: Duration,
}

impl<'a> KnownHeaps<'a> {
    fn new(values: NimValues, heaps: RangeInclusive<u64>, work: &'a Work) -> Self {
        let (from, to) = heaps.into_inner();
        Self { values, work, from, to, next: Some(from), halt: None, reserve: Duration::ZERO }
    }

    fn must_stop(&self) -> bool {
        self.work.is_stopped() || is_short_of_time(self.work, self.reserve)
    }

    /// The next few heaps, whose values are now known.
    fn next_batch(&mut self) -> Option<RangeInclusive<u64>> {
        let first = self.next?;
        // What was computed is always handed out, but a period or a formula may go on for ever.
        let was_computed = self.values.last_computed().is_some_and(|last| first <= last);
        if first > self.from && !was_computed && self.must_stop() {
            return None;
        }
        while self.values.get_wide(first).is_none() {
            let is_over = self.compute() || self.must_stop();
            if is_over {
                self.values.get_wide(first)?;
            }
        }
        let mut last = self.to.min(first.saturating_add(MAX_BATCH - 1));
        if self.values.get_wide(last).is_none() {
            last = self.values.last_heap();
        }
        self.next = (last < self.to).then(|| last + 1);
        Some(first..=last)
    }

    /// Computes values up to a pause, and says whether no more can be computed.
    fn compute(&mut self) -> bool {
        let Self { work, to, .. } = *self;
        let mut report = |progress: Progress| work.report(format_args!("{progress} of {to}"));
        match self.values.reach(to, Budget::from(&mut report).with_work(PAUSE)) {
            Err(Halt::Work | Halt::Cancelled) => false,
            ended => {
                self.halt = ended.err();
                true
            }
        }
    }

    /// Fails with the cause, if some heaps were left out.
    fn finish(self) -> Result<(), Failure> {
        let Some(next) = self.next else { return Ok(()) };
        if let Some(Halt::Fault(fault)) = &self.halt {
            return Err(Failure::bad_input(fault));
        }
        Err(self.work.fell_short(if let Some(halt) = &self.halt {
            format!("heap {next} was not reached: {halt}")
        } else if self.must_stop() {
            format!("{TIME_RAN_OUT} before heap {next}")
        } else {
            let last = self.values.last_heap();
            format!("heap {next} is out of reach: no period is proved by heap {last}, the last that is computed")
        }))
    }
}

fn print_b_file(heaps: &mut KnownHeaps) -> io::Result<()> {
    let mut lines = BFileLines { text: Vec::new(), heap: format!("{} ", heaps.from).into_bytes() };
    let is_terminal = io::stdout().is_terminal();
    while let Some(batch) = heaps.next_batch() {
        lines.text.clear();
        heaps.values.for_each(batch, |value| lines.push(value));
        if is_terminal {
            heaps.work.clear();
        }
        io::stdout().write_all(&lines.text)?;
    }
    heaps.work.clear();
    Ok(())
}

/// Lines for consecutive heaps. With `write!`, printing would take longer than computing.
struct BFileLines {
    text: Vec<u8>,
    /// The next heap in decimal, then a space.
    heap: Vec<u8>,
}

impl BFileLines {
    #[inline]
    fn push(&mut self, value: u128) {
        self.text.extend_from_slice(&self.heap);
        match u64::try_from(value) {
            Ok(value) => self.push_digits(value),
            Err(_) => self.text.extend(value.to_string().bytes()),
        }
        self.text.push(b'\n');
        for digit in self.heap.iter_mut().rev().skip(1) {
            if *digit < b'9' {
                *digit += 1;
                return;
            }
            *digit = b'0';
        }
        self.heap.insert(0, b'1');
    }

    #[inline]
    fn push_digits(&mut self, mut value: u64) {
        let start = self.text.len();
        while value > 0 || self.text.len() == start {
            self.text.push(b'0' + (value % 10) as u8);
            value /= 10;
        }
        self.text[start..].reverse();
    }
}

/// The list is written as it is computed, since it may be longer than memory holds.
fn print_json(game: &Game, heaps: &mut KnownHeaps) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    write!(out, r#"{{"game":"#)?;
    json::write(&mut out, &game.to_string())?;
    write!(out, r#","from":{},"values":["#, heaps.from)?;
    while let Some(batch) = heaps.next_batch() {
        for heap in batch {
            out.write_all(if heap > heaps.from { b"," } else { b"" })?;
            json::write(&mut out, &heaps.values.get_wide(heap))?;
        }
    }
    heaps.work.clear();
    writeln!(out, "]}}")?;
    out.flush()
}

/// Plots the heaps whose values can be had and drawn in time.
fn print_plot(game: &Game, heaps: &mut KnownHeaps) -> io::Result<()> {
    let mut last = None;
    while let Some(batch) = heaps.next_batch() {
        last = Some(*batch.end());
        heaps.reserve = PLOT_TIME_PER_HEAP * (batch.end() - heaps.from) as u32;
    }
    heaps.work.clear();
    let Some(last) = last else { return Ok(()) };
    io::stdout().write_all(plot(game, &heaps.values, heaps.from..=last).to_string().as_bytes())
}

/// The working for each heap, as one would write it by hand.
fn print_working(game: &Game, heaps: &mut KnownHeaps) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    while let Some(batch) = heaps.next_batch() {
        heaps.work.clear();
        for heap in batch {
            let options: Vec<[u64; 3]> =
                game.cuts(heap).take(MAX_OPTIONS + 1).map(|cut| cut.parts(heap)).collect();
            let refusal = if options.len() > MAX_OPTIONS {
                Some(format!("heap {heap} has more than {MAX_OPTIONS} options, too many to show"))
            } else {
                heaps.work.is_stopped().then(|| format!("{TIME_RAN_OUT} before heap {heap}"))
            };
            if let Some(refusal) = refusal {
                out.flush()?;
                return Err(heaps.work.fell_short(refusal));
            }
            write_heap(&mut out, &heaps.values, heap, &options)?;
        }
        out.flush()?;
    }
    Ok(())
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
    let mut seen: Vec<u128> = options.iter().map(value_of).collect();
    seen.sort_unstable();
    seen.dedup();
    let seen: Vec<String> = seen.iter().map(u128::to_string).collect();
    writeln!(out, "G({heap}) = mex {{{}}} = {}", seen.join(", "), value(heap))?;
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
        let xor = |term: &dyn Fn(u64) -> String| {
            parts.iter().map(|&part| term(part)).collect::<Vec<_>>().join(" xor ")
        };
        write!(out, "  {action}, leaving {}: ", join_list(&parts, "and"))?;
        write!(out, "{} = ", xor(&|part| format!("G({part})")))?;
        if parts.len() > 1 {
            write!(out, "{} = ", xor(&|part| value(part).to_string()))?;
        }
        writeln!(out, "{}", value_of(option))?;
    }
    Ok(())
}
