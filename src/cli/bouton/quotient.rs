//! `bouton quotient`: the misère quotient of a game, for people or as JSON.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::time::Duration;

use clap::value_parser;

use super::arguments::{HeapGameArg, TIME_RAN_OUT, warn_past_limit, whole_number};
use crate::app::program::{Failure, Work, WorkArgs};
use crate::game::{Code, Game};
use crate::search::{Halt, Progress};
use crate::theory::quotient::{Growth, MAX_HEAP, Quotient, QuotientBuilder};
use crate::theory::verify::{Certificate, Generator};

/// Compute the misère quotient of a game
///
/// The quotient is a commutative monoid with an element for each heap. In misère play the player
/// to move loses just if the product of the heaps' elements is in its P-portion. Heaps are added
/// until their elements are proved to repeat, which solves the game.
///
/// Many quotients are infinite. At a limit, a timeout or Ctrl-C, the last finished quotient is
/// printed, and the exit status is not 0.
///
/// The large heaps of most games take their elements from their nim-values. Only that part of the
/// work uses more than one thread.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: HeapGameArg,
    /// Stop at this heap, with the partial quotient of the heaps up to it
    #[arg(long, value_name = "N", value_parser = whole_number)]
    max_heap: Option<u64>,
    /// Give up on a quotient with more elements than this
    #[arg(long, value_name = "N")]
    #[arg(default_value_t = QuotientBuilder::DEFAULT_MAX_ORDER as u16, value_parser = value_parser!(u16).range(1..))]
    max_order: u16,
    /// Give up on work that needs more memory than this
    #[arg(long, value_name = "MIB")]
    #[arg(default_value_t = (QuotientBuilder::DEFAULT_MAX_MEMORY >> 20) as u32, value_parser = value_parser!(u32).range(1..))]
    max_memory: u32,
    /// Tell on stderr each heap at which the quotient grows
    #[arg(long, short)]
    verbose: bool,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    work: WorkArgs,
}

const EXAMPLES: &str = "Examples:
  bouton quotient kayles
  bouton quotient 0.07 --max-heap 33 --verbose
  bouton quotient 0.4107 --json
  bouton quotient grundy --timeout 2";

/// How far a game is taken, unless told, if its moves have no bound. No theorem could end that
/// work, and Nim's quotient doubles at each power of two, so it would meet a limit only after
/// minutes.
const DEFAULT_HEAP_WITHOUT_BOUND: u64 = 63;

/// A generous estimate of the time to print one heap, and one element with its relations.
const PRINTING_A_HEAP: Duration = Duration::from_nanos(100);
const PRINTING_AN_ELEMENT: Duration = Duration::from_micros(10);

pub fn run(args: Args) -> Result<(), Failure> {
    let Args { game, max_heap, max_order, max_memory, verbose, json, work } = args;
    let game = game.into_game();
    warn_past_limit(max_heap.unwrap_or(0), MAX_HEAP);
    let memory = (max_memory as usize).saturating_mul(1 << 20);
    let mut builder =
        QuotientBuilder::new(&game).with_max_order(max_order.into()).with_max_memory(memory);
    builder.set_threads(work.threads.into());
    let work = Work::start(&work);
    let is_endless = max_heap.is_none() && game.as_code().and_then(Code::digits).is_none();
    let last = max_heap.unwrap_or(if is_endless { DEFAULT_HEAP_WITHOUT_BOUND } else { u64::MAX });
    let unreached = match build(&mut builder, last, verbose, &work) {
        Ok(()) if is_endless => {
            let why = if game == Game::default() {
                "Nim's quotient is infinite"
            } else {
                "no theorem can prove a period of this quotient"
            };
            Some(format!("{why}; --max-heap says how far to go"))
        }
        Ok(()) => None,
        Err(Halt::Cancelled) => Some(TIME_RAN_OUT.into()),
        Err(limit) => Some(limit.to_string()),
    };
    work.progress.clear();
    game.check_rule()?;

    let mut out = BufWriter::new(io::stdout().lock());
    let (quotient, words) = (builder.quotient(), &words_of(builder.quotient()));
    let certificate =
        certificate(&game, quotient, words, unreached.is_none(), heap_words(quotient, words));
    if json {
        serde_json::to_writer(&mut out, &certificate).map_err(io::Error::from)?;
        writeln!(out)?;
    } else {
        write_text(&mut out, certificate)?;
    }
    out.flush()?;

    let next = quotient.last_heap() + 1;
    unreached
        .map_or(Ok(()), |why| Err(work.fell_short(format!("heap {next} was not reached: {why}"))))
}

/// Builds in slices, and between them shows how the quotient has grown.
fn build(builder: &mut QuotientBuilder, heap: u64, verbose: bool, work: &Work) -> Result<(), Halt> {
    let mut told = 0;
    loop {
        let (last, order) = (builder.quotient().last_heap(), builder.quotient().order());
        work.time_to_print.set(PRINTING_A_HEAP * last as u32 + PRINTING_AN_ELEMENT * order as u32);
        let report = || work.report(format_args!("heap {last}, order {order}"));
        let reached = builder.reach(heap, &mut |progress| {
            if progress == Progress::Quotient(last) { report() } else { ControlFlow::Break(()) }
        });
        for Growth { heap, order, p_size, .. } in
            builder.growth().iter().skip(told).filter(|_| verbose)
        {
            work.progress.clear();
            // With stderr closed, the quotient is still wanted.
            let _ = writeln!(io::stderr(), "heap {heap}: order {order}, P-portion {p_size}");
        }
        told = builder.growth().len();
        if reached != Err(Halt::Cancelled) || report().is_break() {
            return reached;
        }
    }
}

/// The word of each element.
pub fn words_of(quotient: &Quotient) -> Vec<String> {
    quotient.elements().map(|element| quotient.word(element)).collect()
}

/// The word of each heap that was computed.
pub fn heap_words<'a>(
    quotient: &'a Quotient,
    words: &'a [String],
) -> impl Iterator<Item = &'a str> + Clone {
    (0..=quotient.last_heap()).filter_map(|heap| Some(&*words[quotient.element(heap)?.index()]))
}

/// All that is printed of a quotient. It is `reached` if it is all that was asked for.
pub fn certificate<'a, Heaps>(
    game: &Game,
    quotient: &Quotient,
    words: &'a [String],
    reached: bool,
    heaps: Heaps,
) -> Certificate<'a, Heaps> {
    let (presentation, heap) = (quotient.presentation(), quotient.last_heap() as usize);
    let generator = |(name, heap)| Generator { name, heap: heap as usize };
    Certificate {
        game: game.to_string(),
        order: quotient.order(),
        p_size: quotient.p_portion().count(),
        period: quotient.period().map(|found| found.period as usize),
        preperiod: quotient.period().map(|found| found.preperiod as usize),
        heap,
        not_reached: (!reached).then_some(heap + 1),
        generators: presentation.generators.into_iter().map(generator).collect(),
        relations: presentation.relations,
        p_portion: quotient.p_portion().map(|element| &*words[element.index()]).collect(),
        heaps,
        element_periods: Some(quotient.element_periods()),
    }
}

/// The width to which lists are wrapped.
const LINE_WIDTH: usize = 100;

fn write_text<'a>(
    out: &mut impl Write,
    quotient: Certificate<'a, impl Iterator<Item = &'a str> + Clone>,
) -> io::Result<()> {
    let Certificate { game, order, heap, generators, relations, .. } = quotient;
    let shown = if let Some((preperiod, period)) = quotient.preperiod.zip(quotient.period) {
        writeln!(out, "The misère quotient of {game} has order {order}.")?;
        writeln!(out, "Period {period} from heap {preperiod} is proved, so it covers every heap.")?;
        preperiod + period
    } else {
        writeln!(out, "The misère quotient of {game}, to heap {heap}, has order {order}.")?;
        writeln!(out, "No period is proved, so it says nothing of larger heaps.")?;
        heap + 1
    };
    let generators = generators.iter().map(|it| format!("{} = heap {}", it.name, it.heap));
    write_list(out, "Generators", generators)?;
    write_list(
        out,
        "Relations",
        relations.iter().map(|(left, right)| format!("{left} = {right}")),
    )?;
    write_list(out, "P-portion", quotient.p_portion.iter().map(ToString::to_string))?;
    // Nearly every quotient has only the periods 1 and 2.
    if let Some(periods) = quotient.element_periods.filter(|periods| periods.last() > Some(&2)) {
        write_list(out, "Periods of the elements", periods.iter().map(u64::to_string))?;
    }
    write_heaps(out, quotient.heaps.take(shown), shown)?;
    match quotient.preperiod {
        Some(preperiod) => writeln!(out, "  and from heap {shown} on as from heap {preperiod}"),
        None => Ok(()),
    }
}

fn write_list(
    out: &mut impl Write,
    title: &str,
    items: impl ExactSizeIterator<Item = String>,
) -> io::Result<()> {
    write!(out, "\n{title} ({}):", items.len())?;
    let mut column = None;
    for item in items {
        let (gap, start) = match column {
            None => ("\n  ", 2),
            Some(column) if column + item.len() + 3 > LINE_WIDTH => (",\n  ", 2),
            Some(column) => (", ", column + 2),
        };
        write!(out, "{gap}{item}")?;
        column = Some(start + item.len());
    }
    writeln!(out)
}

/// The elements of the heaps below `end` in columns, each line led by its first heap.
fn write_heaps<'a>(
    out: &mut impl Write,
    words: impl Iterator<Item = &'a str> + Clone,
    end: usize,
) -> io::Result<()> {
    let margin = 2 + (end - 1).to_string().len();
    let width = words.clone().map(str::len).max().unwrap_or(0);
    let fits = |columns: &usize| margin + 1 + columns * (width + 1) <= LINE_WIDTH;
    let columns = [10, 5, 2].into_iter().find(fits).unwrap_or(1);
    write!(out, "\nHeaps:")?;
    let mut padding = 0;
    for (heap, word) in words.enumerate() {
        if heap % columns == 0 {
            write!(out, "\n{heap:margin$}: {word}")?;
        } else {
            write!(out, "{:padding$} {word}", "")?;
        }
        padding = width - word.len();
    }
    writeln!(out)
}
