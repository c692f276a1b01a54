//! `bouton quotient`: the misère quotient of a game, for people or as JSON.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;

use bouton::console::{Failure, Work, WorkArgs};
use bouton::game::Game;
use bouton::theory::quotient::{Growth, Limits, Quotient, QuotientBuilder, Shortfall};
use clap::value_parser;
use serde::{Serialize, Serializer};

use crate::setup::whole_number;

/// Compute the misère quotient of a game
///
/// The quotient is a commutative monoid with an element for each heap. In misère play the player
/// to move loses just if the product of the heaps' elements is in its P-portion. Heaps are added
/// until their elements are proved to repeat, which solves the game.
///
/// Many quotients are infinite. At a limit, a timeout or Ctrl-C, the last finished quotient is
/// printed, and the exit status is not 0.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A name such as kayles, an octal code such as 0.123, or a set such as sub:1,3,4
    game: Game,
    /// Stop at this heap, with the partial quotient of the heaps up to it
    #[arg(long, value_name = "N", value_parser = whole_number, allow_negative_numbers = true)]
    max_heap: Option<u64>,
    /// Give up on a quotient with more elements than this
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(default_value_t = Limits::default().order as u16, value_parser = value_parser!(u16).range(1..))]
    max_order: u16,
    /// Give up on work that needs more memory than this
    #[arg(long, value_name = "MIB", allow_negative_numbers = true)]
    #[arg(default_value_t = (Limits::default().memory >> 20) as u32, value_parser = value_parser!(u32).range(1..))]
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

/// How far Nim is taken unless told. Its quotient doubles at each power of two, so every limit
/// would be met, but only after minutes.
const NIM_HEAPS: u64 = 63;

/// The width to which lists are wrapped.
const LINE: usize = 100;

pub fn run(args: Args) -> Result<(), Failure> {
    let Args { game, max_heap, max_order, max_memory, verbose, json, work } = args;
    let memory = (max_memory as usize).saturating_mul(1 << 20);
    let limits = Limits::default().with_order(max_order.into()).with_memory(memory);
    let mut builder = QuotientBuilder::with_limits(&game, limits);
    let work = Work::start(&work);
    let is_endless = max_heap.is_none() && game == Game::default();
    let last = max_heap.unwrap_or(if is_endless { NIM_HEAPS } else { u64::MAX });
    let unreached = match build(&mut builder, last, verbose, &work) {
        Ok(()) if is_endless => {
            Some("Nim's quotient is infinite; --max-heap says how far to go".into())
        }
        Ok(()) => None,
        Err(Shortfall::Limit { limit, .. }) => Some(limit.to_string()),
        Err(_) => Some("the time ran out".into()),
    };
    work.clear();

    let words = builder.quotient().elements().map(|element| builder.quotient().word(element));
    let words: Vec<String> = words.collect();
    let report = Report::new(&game, builder.quotient(), &words, unreached.is_none());
    let mut out = BufWriter::new(io::stdout().lock());
    if json {
        serde_json::to_writer(&mut out, &report).map_err(io::Error::from)?;
        writeln!(out)?;
    } else {
        report.write(&mut out)?;
    }
    out.flush()?;

    let next = report.heap + 1;
    unreached
        .map_or(Ok(()), |why| Err(work.fell_short(format!("heap {next} was not reached: {why}"))))
}

/// Builds in slices, and between them shows how the quotient has grown.
fn build(
    builder: &mut QuotientBuilder,
    heap: u64,
    verbose: bool,
    work: &Work,
) -> Result<(), Shortfall> {
    let mut told = 0;
    loop {
        let (last, order) = (builder.quotient().last_heap(), builder.quotient().order());
        let reached = builder.reach(heap, &mut |step| {
            if step.heap > last {
                return ControlFlow::Break(());
            }
            work.watch(|| format!("heap {last}, order {order}"))
        });
        for Growth { heap, order, p_size, .. } in
            builder.growth().iter().skip(told).filter(|_| verbose)
        {
            work.clear();
            // With stderr closed, the quotient is still wanted.
            let _ = writeln!(io::stderr(), "heap {heap}: order {order}, P-portion {p_size}");
        }
        told = builder.growth().len();
        let slice_ended = matches!(reached, Err(Shortfall::Interrupted { .. }));
        if !slice_ended || work.watch(|| format!("heap {last}, order {order}")).is_break() {
            return reached;
        }
    }
}

#[derive(Serialize)]
struct Report<'a> {
    game: String,
    order: usize,
    p_size: usize,
    period: Option<u64>,
    preperiod: Option<u64>,
    heap: u64,
    not_reached: Option<u64>,
    generators: Vec<Generator>,
    relations: Vec<(String, String)>,
    p_portion: Vec<&'a str>,
    heaps: HeapWords<'a>,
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
struct Generator {
    name: String,
    heap: u64,
}

impl<'a> Report<'a> {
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
            generators: generators.map(|(name, heap)| Generator { name, heap }).collect(),
            relations: presentation.relations,
            p_portion: quotient.p_portion().map(|element| &*words[element.index()]).collect(),
            heaps: HeapWords { quotient, words },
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
        let generators =
            self.generators.iter().map(|Generator { name, heap }| format!("{name} = heap {heap}"));
        write_list(out, "Generators", generators)?;
        write_list(
            out,
            "Relations",
            self.relations.iter().map(|(left, right)| format!("{left} = {right}")),
        )?;
        write_list(out, "P-portion", self.p_portion.iter().map(ToString::to_string))?;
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
            Some(column) if column + item.len() + 3 > LINE => (",\n  ", 2),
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
    let fits = |columns: &usize| margin + 1 + columns * (width + 1) <= LINE;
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
