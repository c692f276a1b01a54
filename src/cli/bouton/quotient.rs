//! `bouton quotient`: the misère quotient of a game, for people or as JSON.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::time::Duration;

use clap::value_parser;
use serde::{Serialize, Serializer};

use super::arguments::{
    HeapGameArg, TIME_RAN_OUT, is_short_of_time, warn_past_limit, whole_number,
};
use crate::app::program::{Failure, Work, WorkArgs, json};
use crate::game::{Code, Game};
use crate::search::{Halt, Progress};
use crate::theory::quotient::{Growth, MAX_HEAP, Quotient, QuotientBuilder};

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
    #[arg(long, value_name = "N", value_parser = whole_number, allow_negative_numbers = true)]
    max_heap: Option<u64>,
    /// Give up on a quotient with more elements than this
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(default_value_t = QuotientBuilder::DEFAULT_MAX_ORDER as u16, value_parser = value_parser!(u16).range(1..))]
    max_order: u16,
    /// Give up on work that needs more memory than this
    #[arg(long, value_name = "MIB", allow_negative_numbers = true)]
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
    work.clear();
    game.check_rule()?;

    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out, &game, builder.quotient(), unreached.is_none(), json)?;
    out.flush()?;

    let next = builder.quotient().last_heap() + 1;
    unreached
        .map_or(Ok(()), |why| Err(work.fell_short(format!("heap {next} was not reached: {why}"))))
}

/// Builds in slices, and between them shows how the quotient has grown.
fn build(builder: &mut QuotientBuilder, heap: u64, verbose: bool, work: &Work) -> Result<(), Halt> {
    let mut told = 0;
    loop {
        let (last, order) = (builder.quotient().last_heap(), builder.quotient().order());
        let printing = PRINTING_A_HEAP * last as u32 + PRINTING_AN_ELEMENT * order as u32;
        let report = || {
            work.report(format_args!("heap {last}, order {order}"))?;
            if is_short_of_time(work, printing) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let reached = builder.reach(heap, &mut |progress| {
            if progress != Progress::Quotient(last) {
                return ControlFlow::Break(());
            }
            report()
        });
        for Growth { heap, order, p_size, .. } in
            builder.growth().iter().skip(told).filter(|_| verbose)
        {
            work.clear();
            // With stderr closed, the quotient is still wanted.
            let _ = writeln!(io::stderr(), "heap {heap}: order {order}, P-portion {p_size}");
        }
        told = builder.growth().len();
        let slice_ended = reached == Err(Halt::Cancelled);
        if !slice_ended || report().is_break() {
            return reached;
        }
    }
}

/// Writes a quotient for people, or as a line of JSON. It is `reached` if it is all that was asked for.
pub fn write(
    out: &mut impl Write,
    game: &Game,
    quotient: &Quotient,
    reached: bool,
    as_json: bool,
) -> io::Result<()> {
    let words: Vec<String> = quotient.elements().map(|element| quotient.word(element)).collect();
    let report = QuotientReport::new(game, quotient, &words, reached);
    if as_json {
        json::write(&mut *out, &report)?;
        writeln!(out)
    } else {
        report.write(out)
    }
}

/// The width to which lists are wrapped.
const LINE_WIDTH: usize = 100;

/// A quotient as it is printed, for people or as JSON.
#[derive(Serialize)]
struct QuotientReport<'a> {
    game: String,
    order: usize,
    p_size: usize,
    period: Option<u64>,
    preperiod: Option<u64>,
    heap: u64,
    not_reached: Option<u64>,
    generators: Vec<NamedGenerator>,
    relations: Vec<(String, String)>,
    p_portion: Vec<&'a str>,
    heaps: HeapWords<'a>,
    element_periods: Vec<u64>,
}

/// The word of each heap that was computed. There may be millions, so they are not listed here.
struct HeapWords<'a> {
    quotient: &'a Quotient,
    words: &'a [String],
}

impl HeapWords<'_> {
    fn below(&self, end: u64) -> impl Iterator<Item = &str> {
        let elements = (0..end).filter_map(|heap| self.quotient.element(heap));
        elements.map(|element| &*self.words[element.index()])
    }
}

impl Serialize for HeapWords<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.below(self.quotient.last_heap() + 1))
    }
}

#[derive(Serialize)]
struct NamedGenerator {
    name: String,
    heap: u64,
}

impl<'a> QuotientReport<'a> {
    fn new(game: &Game, quotient: &'a Quotient, words: &'a [String], reached: bool) -> Self {
        let presentation = quotient.presentation();
        let generators = presentation.generators.into_iter();
        Self {
            game: game.to_string(),
            order: quotient.order(),
            p_size: quotient.p_portion().count(),
            period: quotient.period().map(|period| period.period),
            preperiod: quotient.period().map(|period| period.preperiod),
            heap: quotient.last_heap(),
            not_reached: (!reached).then(|| quotient.last_heap() + 1),
            generators: generators.map(|(name, heap)| NamedGenerator { name, heap }).collect(),
            relations: presentation.relations,
            p_portion: quotient.p_portion().map(|element| &*words[element.index()]).collect(),
            heaps: HeapWords { quotient, words },
            element_periods: quotient.element_periods(),
        }
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { game, order, heap, .. } = self;
        let shown = if let Some((preperiod, period)) = self.preperiod.zip(self.period) {
            writeln!(out, "The misère quotient of {game} has order {order}.")?;
            writeln!(
                out,
                "Period {period} from heap {preperiod} is proved, so it covers every heap."
            )?;
            preperiod + period
        } else {
            writeln!(out, "The misère quotient of {game}, to heap {heap}, has order {order}.")?;
            writeln!(out, "No period is proved, so it says nothing of larger heaps.")?;
            heap + 1
        };
        let generators = self
            .generators
            .iter()
            .map(|NamedGenerator { name, heap }| format!("{name} = heap {heap}"));
        write_list(out, "Generators", generators)?;
        write_list(
            out,
            "Relations",
            self.relations.iter().map(|(left, right)| format!("{left} = {right}")),
        )?;
        write_list(out, "P-portion", self.p_portion.iter().map(ToString::to_string))?;
        // Nearly every quotient has only the periods 1 and 2.
        if self.element_periods.last() > Some(&2) {
            write_list(
                out,
                "Periods of the elements",
                self.element_periods.iter().map(u64::to_string),
            )?;
        }
        write_heaps(out, &self.heaps, shown)?;
        match self.preperiod {
            Some(preperiod) => writeln!(out, "  and from heap {shown} on as from heap {preperiod}"),
            None => Ok(()),
        }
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
fn write_heaps(out: &mut impl Write, heaps: &HeapWords, end: u64) -> io::Result<()> {
    let margin = 2 + (end - 1).to_string().len();
    let width = heaps.below(end).map(str::len).max().unwrap_or(0);
    let fits = |columns: &usize| margin + 1 + columns * (width + 1) <= LINE_WIDTH;
    let columns = [10, 5, 2].into_iter().find(fits).unwrap_or(1);
    write!(out, "\nHeaps:")?;
    let mut padding = 0;
    for (heap, word) in heaps.below(end).enumerate() {
        if heap % columns == 0 {
            write!(out, "\n{heap:margin$}: {word}")?;
        } else {
            write!(out, "{:padding$} {word}", "")?;
        }
        padding = width - word.len();
    }
    writeln!(out)
}
