//! `bouton table` and `bouton conjecture`, which look for patterns among all small positions.

use std::io::{self, BufWriter, Write};

use clap::ArgGroup;
use clap::builder::ArgPredicate;
use itertools::Itertools;

use super::arguments::{Setup, whole_number};
use super::trees::refusal;
use crate::app::program::{Failure, json_line};
use crate::game::Position;
use crate::games::rule_text::{Conjecture, heap_count};
use crate::patterns::{Counterexample, Positions, Quantity, Table};
use crate::text::{pluralize, with_commas};

/// Show who wins each position of two heaps, or list the lost positions of more
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  bouton table --to 7
  bouton table --game wythoff --play normal --to 40 --format svg > wythoff.svg
  bouton table --game wythoff --values --to 100 --format csv > values.csv
  bouton table --game moore:2 --play normal --heaps 3 --to 7 --losses")]
#[command(mut_arg("play", |play| play.default_value_if("values", "true", "normal")))]
pub struct TableArgs {
    /// The largest size of each heap
    #[arg(long, value_name = "N", default_value_t = 15, value_parser = whole_number)]
    to: u64,
    /// Show nim-values, which are those of normal play, in place of P and N
    #[arg(long)]
    values: bool,
    /// Make an exercise: leave the cells to fill in
    #[arg(long)]
    blank: bool,
    /// List the positions that the player to move loses, a line each
    #[arg(long, conflicts_with_all = ["values", "blank"])]
    losses: bool,
    /// The number of heaps for --losses [default: 2, or as many as the rule has]
    #[arg(long, value_name = "K")]
    heaps: Option<usize>,
    /// How to write the table
    #[arg(long, default_value = "text", ignore_case = true)]
    format: TableFormat,
    #[command(flatten)]
    setup: Setup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum TableFormat {
    /// For reading in a terminal
    Text,
    /// For a spreadsheet
    Csv,
    /// A picture
    Svg,
}

/// Test a formula for the lost positions or the nim-values, and give the first counterexample
///
/// The formula names the heaps, and is written as in a rule. The status is 0 if it holds, and 1 if not.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  bouton conjecture --play normal --to 100 --loses '(a, b, c) -> xor(a, b) == c'
  bouton conjecture --game sub:1,2,3 --to 1000 --value '(n) -> n % 4'")]
#[command(mut_arg("play", |play| play.default_value_if("value", ArgPredicate::IsPresent, "normal")))]
#[command(group(ArgGroup::new("formula").required(true)))]
pub struct ConjectureArgs {
    /// A test that is true just where the player to move loses, such as '(a, b) -> a == b'
    #[arg(long, value_name = "FORMULA", group = "formula", alias = "losses")]
    loses: Option<Conjecture>,
    /// The nim-value, which is that of normal play, such as '(a, b) -> xor(a, b)'
    #[arg(long, value_name = "FORMULA", group = "formula", alias = "values")]
    value: Option<Conjecture>,
    /// The largest size of each heap
    #[arg(long, value_name = "N", default_value_t = 15, value_parser = whole_number)]
    to: u64,
    /// Test only the positions in which no heap is smaller than the one before
    #[arg(long)]
    rising: bool,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    setup: Setup,
}

pub fn table(args: TableArgs) -> Result<(), Failure> {
    let TableArgs { to, values, blank, losses, heaps, format, setup } = args;
    if losses && format == TableFormat::Svg {
        return Err(Failure::bad_input(
            "--losses is a list, in text or csv; leave it out for a picture",
        ));
    }
    if !losses && heaps.is_some_and(|heaps| heaps != 2) {
        return Err(Failure::bad_input("a grid has two heaps; for any other number, add --losses"));
    }
    let (mut solver, work) = setup.start()?;
    let refuse = |error| refusal(&work, error, "choose a smaller --to");
    if losses {
        let heaps = heaps.or(heap_count(&solver.rules().game)).unwrap_or(2);
        let positions = Positions::new(&mut solver, Quantity::Outcome, heaps, to, &work.limits);
        let separator = if format == TableFormat::Csv { "," } else { " " };
        // Each is printed when it is found. If the work is stopped, the list is right as far as it goes.
        let print =
            |heaps: &[u64]| writeln!(io::stdout(), "{}", heaps.iter().join(separator)).err();
        let failed = positions.map_err(refuse)?.find_loss(print);
        let failed =
            failed.map_err(|error| refusal(&work, error, "choose a smaller --to or --heaps"))?;
        return failed.map_or(Ok(()), |error| Err(error.into()));
    }
    let quantity = if values { Quantity::NimValue } else { Quantity::Outcome };
    let table = if blank {
        Table::blank(&mut solver, quantity, to)
    } else {
        Table::solve(&mut solver, quantity, to, &work.limits, &mut |heaps| {
            work.progress.show(format_args!("searching {heaps}"));
        })
    }
    .map_err(refuse)?;
    work.progress.clear();
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match format {
        TableFormat::Text => write!(out, "{}", table.text()),
        TableFormat::Csv => write!(out, "{}", table.csv()),
        TableFormat::Svg => write!(out, "{}", table.svg()),
    }?;
    out.flush()?;
    table.unproved().map_or(Ok(()), |(cells, why)| {
        let cells = pluralize(cells as u64, "cell");
        Err(work.fell_short(format!("no outcome is proved in {cells}: {why}")))
    })
}

pub fn conjecture(args: ConjectureArgs) -> Result<(), Failure> {
    let ConjectureArgs { loses, value, to, rising, json, setup } = args;
    let quantity = if value.is_some() { Quantity::NimValue } else { Quantity::Outcome };
    let formula = value.or(loses).expect("clap requires one of them");
    let (mut solver, work) = setup.start()?;
    let found = Positions::new(&mut solver, quantity, formula.heaps(), to, &work.limits)
        .and_then(|positions| positions.find_counterexample(&formula, rising))
        .map_err(|error| refusal(&work, error, "choose a smaller --to"))?;
    let rules = solver.rules();
    let line = match &found {
        _ if json => json_line(&Verdict { holds: found.is_none(), found: found.as_ref(), to })?,
        None => {
            let heaps = if rising { "rising heaps" } else { "heaps" };
            format!("The formula holds for all {heaps} up to {} in {rules}.\n", with_commas(to))
        }
        Some(Counterexample { heaps, value, formula, .. }) => {
            let conflict = match value {
                Some(value) => format!("it gives {formula}, but the nim-value is {value}"),
                None if *formula == 0 => "it is false, but the player to move loses".to_owned(),
                None => "it is true, but the player to move wins".to_owned(),
            };
            let position = Position::from(heaps.clone());
            format!("The formula fails at {position} in {rules}: {conflict}.\n")
        }
    };
    io::stdout().write_all(line.as_bytes())?;
    found.map_or(Ok(()), |_| Err(Failure::Failed(String::new())))
}

/// The JSON of `conjecture`.
#[derive(serde::Serialize)]
struct Verdict<'a> {
    holds: bool,
    #[serde(flatten)]
    found: Option<&'a Counterexample>,
    to: u64,
}
