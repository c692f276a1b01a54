//! What the records of a survey add up to, as tables in Markdown or as a list in CSV.

use std::collections::HashMap;
use std::io::{self, BufRead, Write};
use std::rc::Rc;

use anyhow::{bail, ensure};
use indexmap::IndexMap;
use itertools::Itertools;

use super::record::{Figures, SurveyRecord, SurveyResult};
use crate::app::program::warn;
use crate::app::record::{ReadError, RecordReader};
use crate::game::{Game, Play};
use crate::text::{pluralize, with_commas};

const CSV_COLUMNS: &str = "game,play,result,order,p_size,preperiod,period,saltus,heap,solution";

/// The best record of each game in each play.
#[derive(Debug, Default)]
pub struct Report {
    /// With each record, the name of its file and the number of its line.
    best: HashMap<(Game, Play), (SurveyRecord, Rc<str>, u64)>,
}

impl Report {
    /// Adds the records of the file called `name`. Of two records of one game, it keeps the one that
    /// is solved, or else that got further. A last record that is cut short gets a warning.
    ///
    /// # Errors
    ///
    /// If a line is no record, or two records give a game different solutions.
    pub fn add_file(&mut self, input: impl BufRead, name: &str) -> anyhow::Result<()> {
        let rank = |it: &SurveyRecord| (it.solution.is_some(), it.heap, it.limits());
        let (file, mut records) = (Rc::from(name), RecordReader::new(input));
        while let Some(read) = records.next() {
            let (record, line): (SurveyRecord, _) = match read {
                Ok(record) => (record, records.lines.number),
                Err(torn @ ReadError::Torn(_)) => {
                    warn(format_args!("{name}: {torn}, and is not counted"));
                    continue;
                }
                Err(error) => bail!("{name}: {error}"),
            };
            let key = (record.game.clone(), record.limits().play());
            if let Some((known, known_file, known_line)) = self.best.get(&key) {
                ensure!(
                    !disagree(known, &record),
                    "the records give {} two solutions: {known_file}, line {known_line}, and {name}, line {line}; 'bouton verify' tells which is false",
                    record.game
                );
                if rank(&record) <= rank(known) {
                    continue;
                }
            }
            self.best.insert(key, (record, Rc::clone(&file), line));
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.best.is_empty()
    }

    /// The records, in the order of the games' names.
    fn records(&self) -> Vec<&SurveyRecord> {
        let mut records: Vec<_> = self.best.values().map(|(record, ..)| record).collect();
        records.sort_by_cached_key(|it| (it.game.to_string(), it.limits()));
        records
    }

    /// For each play: the counts of the results, and a row for each solution.
    pub fn write_markdown(&self, out: &mut impl Write) -> io::Result<()> {
        let (all, mut gap) = (self.records(), "");
        for (play, title) in [(Play::Misere, "misère"), (Play::Normal, "normal")] {
            let records: Vec<_> =
                all.iter().copied().filter(|it| it.limits().play() == play).collect();
            if records.is_empty() {
                continue;
            }
            writeln!(out, "{gap}# Survey of {title} play\n\n{}", coverage(&records))?;
            write_counts(out, &records)?;
            for kind in [Kind::Wild, Kind::Tame, Kind::Periodic] {
                write_solutions(out, kind, &records)?;
            }
            gap = "\n";
        }
        Ok(())
    }

    /// A header, and a row for each game.
    pub fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        table.write_record(CSV_COLUMNS.split(','))?;
        for record in self.records() {
            let SurveyRecord { game, result, preperiod, period, heap, solution, .. } = record;
            let (game, play) = (game.to_string(), record.limits().play().to_string());
            let (order, p_size, saltus) = order_p_size_and_saltus(record);
            table.serialize((
                game, play, result, order, p_size, preperiod, period, saltus, heap, solution,
            ))?;
        }
        out.write_all(&table.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }
}

fn order_p_size_and_saltus(record: &SurveyRecord) -> (Option<usize>, Option<usize>, Option<u64>) {
    match record.figures {
        Figures::Misere { order, p_size, .. } => (Some(order), Some(p_size), None),
        Figures::Normal { saltus, .. } => (None, None, saltus),
    }
}

/// Whether two records of one game are both solved, and differ in a figure that no limit changes.
fn disagree(one: &SurveyRecord, other: &SurveyRecord) -> bool {
    let figures = |it: &SurveyRecord| {
        Some((it.solution.clone()?, it.preperiod, it.period, order_p_size_and_saltus(it)))
    };
    let largest = |it: &SurveyRecord| match it.figures {
        Figures::Normal { saltus: Some(0), max, max_at, .. } if it.heap < it.max_heap => {
            Some((max, max_at))
        }
        _ => None,
    };
    let largest_differs = largest(one).zip(largest(other)).is_some_and(|(one, other)| one != other);
    figures(one).zip(figures(other)).is_some_and(|(one, other)| one != other || largest_differs)
}

/// The kinds of solution, each of which has a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Kind {
    Wild,
    /// The quotient is one of misère Nim's: of order 1 or 2, or `2ⁿ + 2` with two P-elements. By
    /// Siegel's classification (arXiv math/0703070), no other quotient has those figures.
    Tame,
    /// A period of nim-values.
    Periodic,
}

impl Kind {
    fn of(record: &SurveyRecord) -> Option<Self> {
        (record.result == SurveyResult::Solved).then_some(match record.figures {
            Figures::Misere { order: ..=2, .. } => Self::Tame,
            Figures::Misere { order, p_size: 2, .. } if (order - 2).is_power_of_two() => Self::Tame,
            Figures::Misere { .. } => Self::Wild,
            Figures::Normal { .. } => Self::Periodic,
        })
    }
}

/// Which games there are, and under what limits. It shows whether a shard is missing.
fn coverage(records: &[&SurveyRecord]) -> String {
    let digits = |record: &&SurveyRecord| {
        let name = record.game.to_string();
        let tail = name.strip_prefix("0.").or(name.strip_prefix("4."))?;
        (name != "0.0" && tail.len() <= 6).then_some(tail.len() as u32)
    };
    let longest = records.iter().map(digits).try_fold(0, |longest, it| Some(it?.max(longest)));
    let found = records.len() as u64;
    let games = match longest {
        None => format!("{} in all", with_commas(found)),
        Some(digits) => {
            let (all, digits) = (2 * 8u64.pow(digits) - 1, pluralize(digits.into(), "digit"));
            let some = if found == all { "all".to_owned() } else { with_commas(found) + " of the" };
            format!("{some} {} octal codes of up to {digits}", with_commas(all))
        }
    };
    let limits = records.iter().map(|record| record.limits()).sorted().dedup().join("`, `");
    format!("Games: {games}. Limits: `{limits}`.")
}

fn write_counts(out: &mut impl Write, records: &[&SurveyRecord]) -> io::Result<()> {
    let counts = records.iter().counts_by(|record| (record.result, Kind::of(record)));
    writeln!(out, "\n| Result | Games |\n|---|--:|")?;
    for (result, count) in counts.into_iter().sorted() {
        let phrase = match result {
            (SurveyResult::Solved, Some(Kind::Wild)) => "Solved, and wild",
            (SurveyResult::Solved, Some(Kind::Tame)) => "Solved, and tame",
            (SurveyResult::Solved, _) => "Solved",
            (SurveyResult::MaxHeap, _) => "No period by the last heap",
            (SurveyResult::MaxOrder, _) => {
                "A quotient, or a trial of one, passed the limit on order"
            }
            (SurveyResult::MaxCopies, _) => "Outcomes did not repeat within 64 copies of one heap",
            (SurveyResult::MaxMemory, _) => "Past the limit on memory",
        };
        writeln!(out, "| {phrase} | {} |", with_commas(count as u64))?;
    }
    Ok(())
}

/// A row for each solution of one kind, with the shortest name and the number of its games.
fn write_solutions(out: &mut impl Write, kind: Kind, records: &[&SurveyRecord]) -> io::Result<()> {
    let mut rows: IndexMap<_, Vec<&SurveyRecord>> = IndexMap::new();
    for &record in records.iter().filter(|record| Kind::of(record) == Some(kind)) {
        rows.entry(&record.solution).or_default().push(record);
    }
    if rows.is_empty() {
        return Ok(());
    }
    let (title, columns) = match kind {
        Kind::Wild => ("Wild solutions", "Order | P-portion"),
        Kind::Tame => ("Tame solutions", "Order | P-portion"),
        Kind::Periodic => ("Periods", "Largest value | Saltus"),
    };
    writeln!(out, "\n## {title}\n")?;
    writeln!(
        out,
        "Games share a row when they differ at most by a shift of the heaps. The preperiod is that of the one that is named.\n"
    )?;
    writeln!(out, "| Game | Games | {columns} | Preperiod | Period |\n|---|--:|--:|--:|--:|--:|")?;
    for games in rows.values() {
        let first = games.iter().min_by_key(|it| it.game.to_string().len()).unwrap_or(&games[0]);
        let name =
            first.game.to_string().replace('|', "\\|").replace('*', "\\*").replace('<', "\\<");
        let figures = match first.figures {
            Figures::Misere { order, p_size, .. } => format!("{order} | {p_size}"),
            Figures::Normal { saltus: Some(saltus @ 1..), .. } => format!("none | {saltus}"),
            Figures::Normal { max, .. } => format!("{max} | 0"),
        };
        let [preperiod, period] = [first.preperiod, first.period].map(Option::unwrap_or_default);
        writeln!(out, "| {name} | {} | {figures} | {preperiod} | {period} |", games.len())?;
    }
    Ok(())
}
