//! `bouton verify`: checking a printed quotient or period, or the solutions in a survey's records.
//!
//! A period and a record hold only figures. So the solver works out the values or the quotient
//! again, and those are given to [`verify`], which takes none of them on trust.

use std::io::{self, BufRead, Write};
use std::path::PathBuf;

use anyhow::{Context, bail};
use clap::value_parser;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

use super::period::PeriodReport;
use super::quotient::{certificate, heap_words, words_of};
use crate::app::files::open_input;
use crate::app::parallel::map_in_order;
use crate::app::program::signals::{self, Exit};
use crate::app::program::{Failure, ProgressBar};
use crate::app::record::{ReadError, RecordReader};
use crate::app::survey::record::{self, Figures, SurveyRecord, SurveyResult};
use crate::game::{Game, Period};
use crate::search::Budget;
use crate::text::{LineError, Lines, escape_controls, pluralize};
use crate::theory::values::NimValues;
use crate::theory::verify::{self, Certificate, Rejection, ensure};

/// Check a printed quotient or period, or a survey's solutions, from the rules alone
///
/// The check shares no code with the solver. The exit status is 0 if all that the file claims
/// holds, 1 if a claim is false, and 2 if the file cannot be read or is past a limit.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The output of `bouton quotient --json` or `bouton period --json`, or the records of `bouton survey`; - is stdin
    file: PathBuf,
    /// How many of a survey's games to check at a time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    threads: u16,
}

const EXAMPLES: &str = "Examples:
  bouton quotient kayles --json | bouton verify -
  bouton period 0.356 --json | bouton verify -
  bouton survey --digits 1 | bouton verify -";

const MAX_BYTES: usize = 128 << 20;
const EXPECTED: &str =
    "not the output of 'bouton quotient --json', 'bouton period --json' or 'bouton survey'";
/// How far a period is tested that cannot be proved here, in case it fails early.
const TESTED_HEAPS: u64 = 2_000;

/// The fields that tell the three kinds of claim apart.
#[derive(Deserialize)]
struct Marks {
    format: Option<IgnoredAny>,
    order: Option<IgnoredAny>,
    relations: Option<IgnoredAny>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    signals::catch(Exit::AtOnce);
    let (input, name) = open_input(&args.file)?;
    let text = read_text(input).context(name.clone())?;
    let verdict = match Deserializer::from_str(&text).into_iter().next() {
        Some(Ok(Marks { format: Some(_), .. })) => check_records(&text, args.threads.into()),
        Some(_) => check_claims(&text),
        None => Err(Rejection::Unreadable(format!("{EXPECTED}: it is empty"))),
    };
    match verdict {
        Ok(summary) => Ok(writeln!(io::stdout(), "{summary}")?),
        Err(Rejection::Broken(cause)) => Err(Failure::Failed(format!("{name}: {cause}"))),
        Err(Rejection::Unreadable(cause)) => Err(Failure::BadInput(format!("{name}: {cause}"))),
    }
}

/// The whole input as UTF-8, with its `#` comments blanked.
fn read_text(input: impl BufRead) -> anyhow::Result<String> {
    let (mut lines, mut text, mut bytes) = (Lines::with_limit(input, MAX_BYTES), String::new(), 0);
    loop {
        match lines.next_line() {
            Ok(None) => return Ok(text),
            Ok(Some(line)) if bytes + line.len() <= MAX_BYTES => {
                bytes += line.len() + 1;
                let is_comment = line.trim_start().starts_with('#');
                text += if is_comment { "" } else { line };
                text.extend(lines.terminated.then_some('\n'));
            }
            Ok(Some(_)) | Err(LineError::Invalid { .. }) => {
                bail!("no file of more than {} MiB is checked", MAX_BYTES >> 20)
            }
            Err(error) => return Err(error.into()),
        }
    }
}

/// Checks each quotient and period in `text`, and says what they prove.
fn check_claims(text: &str) -> Result<String, Rejection> {
    let (mut claims, mut start, mut proved) =
        (Deserializer::from_str(text).into_iter(), 0, Vec::new());
    while let Some(marks) = claims.next() {
        let Marks { order, relations, .. } = marks.map_err(unexpected)?;
        let claim = &text[start..claims.byte_offset()];
        start = claims.byte_offset();
        proved.push(match order.or(relations) {
            Some(_) => check_quotient(&serde_json::from_str(claim).map_err(unexpected)?)?,
            None => check_printed_period(&serde_json::from_str(claim).map_err(unexpected)?)?,
        });
    }
    Ok(proved.join("\n"))
}

fn unexpected(error: serde_json::Error) -> Rejection {
    let cause: String = escape_controls(&error.to_string()).chars().take(200).collect();
    Rejection::Unreadable(format!("{EXPECTED}: {cause}"))
}

fn check_quotient(claim: &Certificate) -> Result<String, Rejection> {
    verify::quotient(claim)?;
    let (game, order, heap) = (escape_controls(&claim.game), claim.order, claim.heap);
    Ok(match claim.period.zip(claim.preperiod) {
        Some((period, preperiod)) => format!(
            "Verified: the misère quotient of {game} has order {order}, and period {period} from \
             heap {preperiod}."
        ),
        None => {
            format!("Verified: the misère quotient of {game}, to heap {heap}, has order {order}.")
        }
    })
}

fn check_printed_period(claim: &PeriodReport) -> Result<String, Rejection> {
    let game = claim.game.parse().and_then(Game::with_independent_heaps);
    let game = game.map_err(Rejection::unreadable)?;
    let Some((preperiod, period)) = claim.preperiod.zip(claim.period) else {
        return Err(Rejection::Unreadable(format!("it claims no period of {game}")));
    };
    let repetition = Period { preperiod, period, saltus: claim.saltus.unwrap_or(0) };
    let values = check_period(&game, NimValues::new(&game), repetition)?;
    // The largest value is that of the heaps up to `heap`, or of all if that is left out.
    let heap = claim.heap.unwrap_or(u64::MAX);
    let seen = &values[..=heap.min(values.len() as u64 - 1) as usize];
    let max = seen.iter().copied().max().unwrap_or(0);
    let max_at = seen.iter().take_while(|&&value| value != max).count() as u64;
    let last = values[repetition.fold(heap) as usize];
    for (name, claimed, found) in [
        ("last", claim.heap.and(claim.last), last.into()),
        ("max", claim.max, max.into()),
        ("max_at", claim.max_at, max_at),
    ] {
        let claimed = claimed.unwrap_or(found);
        ensure!(claimed == found, "{name} is {found}, not {claimed}");
    }
    Ok(format!("Verified: the nim-values of {game} have period {period} from heap {preperiod}."))
}

/// Checks a period of nim-values, and gives the values that prove it. `solver` proposes them.
fn check_period(game: &Game, mut solver: NimValues, claim: Period) -> Result<Vec<u16>, Rejection> {
    let Period { preperiod, period, saltus } = claim;
    let needed = verify::last_heap_of_proof(game, preperiod, period);
    let provable = if verify::has_period_theorem(game) {
        Rejection::unless_within(needed as usize, verify::MAX_HEAP, "heaps in its proof")
    } else {
        Err(Rejection::Unreadable(format!(
            "only the periods of finite codes are checked, and {game} has none"
        )))
    };
    let last = if provable.is_ok() { needed } else { TESTED_HEAPS };
    solver.reach(last, Budget::default()).map_err(Rejection::unreadable)?;
    let values: Option<Vec<u16>> =
        (0..=last).map(|heap| u16::try_from(solver.get(heap)?).ok()).collect();
    let values =
        values.ok_or_else(|| Rejection::unreadable("no nim-value above 65535 is checked"))?;
    let [start, length] = [preperiod, period].map(|it| usize::try_from(it).unwrap_or(usize::MAX));
    if provable.is_ok() && saltus == 0 {
        return verify::nim_period(game, &values, start, length).map(|()| values);
    }

    // The claim cannot be accepted, but the first values may show that it is false.
    verify::nim_values(game, &values)?;
    let later = values.iter().skip(length);
    for (heap, (&value, &next)) in values.iter().zip(later).enumerate().skip(start) {
        ensure!(
            u64::from(value).saturating_add(saltus) == u64::from(next),
            "the period fails: heap {heap} has the value {value}, and heap {} has {next}",
            heap + length
        );
    }
    if let Some(found) = solver.find_period().filter(|_| verify::has_period_theorem(game)) {
        check_period(game, solver, found)?;
        return Err(Rejection::Broken(format!(
            "the period is {} from heap {}, with no saltus",
            found.period, found.preperiod
        )));
    }
    Err(provable
        .err()
        .unwrap_or_else(|| Rejection::unreadable("no period with a saltus is checked")))
}

/// Checks every solved game, and sums up. A rejection has a line for each game that failed.
fn check_records(text: &str, threads: usize) -> Result<String, Rejection> {
    let (mut records, mut all, mut faults) = (Vec::<SurveyRecord>::new(), 0, Vec::new());
    for read in RecordReader::new(text.as_bytes()) {
        match read {
            Ok(record @ SurveyRecord { result: SurveyResult::Solved, .. }) => records.push(record),
            Ok(_) => {}
            Err(torn @ ReadError::Torn(_)) => faults.push(torn.to_string()),
            Err(error) => return Err(Rejection::unreadable(error)),
        }
        all += 1;
    }
    let claimed = (records.len() + faults.len()) as u64;
    let progress = ProgressBar::counter("games", 0, Some(claimed));
    let (mut done, mut is_broken) = (0, false);
    let check = |record| Some((record, check_record(record)));
    map_in_order(records.iter(), threads, check, |verdicts| {
        for (SurveyRecord { game, .. }, verdict) in verdicts {
            is_broken |= matches!(verdict, Err(Rejection::Broken(_)));
            faults.extend(verdict.err().map(|cause| format!("{game}: {cause}")));
            done += 1;
            progress.show_count(done, game);
        }
        Ok(())
    })
    .map_err(|_| Rejection::unreadable("the system would not start a thread to check it"))?;
    let (solutions, games) = (pluralize(claimed, "solution"), pluralize(all, "record"));
    let unchecked = format!("Not checked: {} that met a limit", pluralize(all - claimed, "record"));
    if !faults.is_empty() {
        let causes =
            format!("not verified: {} of {solutions}\n{}", faults.len(), faults.join("\n"));
        Err(if is_broken { Rejection::Broken(causes) } else { Rejection::Unreadable(causes) })
    } else if claimed == 0 {
        Err(Rejection::Unreadable(format!("no record claims a solution. {unchecked}")))
    } else if claimed < all {
        Ok(format!("Verified: {solutions}, in {games}.\n{unchecked}."))
    } else {
        Ok(format!("Verified: {solutions}, in {games}."))
    }
}

/// Checks a record that says its game is solved.
fn check_record(claim: &SurveyRecord) -> Result<(), Rejection> {
    let SurveyRecord { game, max_heap, .. } = claim;
    Rejection::unless_within(claim.heap as usize, verify::MAX_HEAP, "heaps")?;
    if let Figures::Misere { order, max_order, .. } = claim.figures {
        Rejection::unless_within(order, verify::MAX_ORDER, "elements")?;
        let (again, builder) = record::misere(game, max_order, *max_heap, Budget::default())
            .map_err(Rejection::unreadable)?;
        compare(claim, &again)?;
        let (quotient, words) = (builder.quotient(), &words_of(builder.quotient()));
        let heaps = heap_words(quotient, words).collect();
        verify::quotient(&certificate(game, quotient, words, true, heaps))
    } else {
        let (again, values) =
            record::normal(game, *max_heap, Budget::default()).map_err(Rejection::unreadable)?;
        compare(claim, &again)?;
        let Some(found) = values.arithmetic_period() else { return Ok(()) };
        check_period(game, values, found).map(drop)
    }
}

/// Names each field in which the record differs from the one that was computed again.
fn compare(record: &SurveyRecord, again: &SurveyRecord) -> Result<(), Rejection> {
    let [claimed, found] = [record, again].map(|it| serde_json::to_value(it).unwrap_or_default());
    let fields = claimed.as_object().into_iter().flatten();
    let describe =
        |(name, value): (&String, &Value)| format!("{name} is {}, not {value}", found[name]);
    let wrong: Vec<String> =
        fields.filter(|&(name, value)| found[name] != *value).map(describe).collect();
    if wrong.is_empty() { Ok(()) } else { Err(Rejection::Broken(wrong.join("; "))) }
}
