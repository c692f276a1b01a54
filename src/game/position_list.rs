//! A list of positions, one to a line, as in `solve --file` and a match's openings.

use std::borrow::Cow;
use std::io::BufRead;

use itertools::Itertools;

use super::{Game, Position};
use crate::text::{
    CLOSING_BRACKETS, InputError, LineError, NOT_UTF8, OPENING_BRACKETS, Table, headings_of,
    is_separator, quoted, separator_of, words,
};

const MAX_TITLES: usize = 3;
/// Headings of columns that hold something other than heaps.
const NOT_HEAPS: [&str; 22] = [
    "id", "index", "idx", "row", "case", "test", "no", "nr", "line", "unnamed", "value", "values",
    "outcome", "result", "expected", "answer", "winner", "win", "grundy", "mex", "xor", "score",
];
/// A spreadsheet's error values, which start with `#` but are no comments.
const SPREADSHEET_ERRORS: [&str; 7] =
    ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];
/// What other programs write in place of a number that is missing.
const MISSING_VALUES: [&str; 7] = ["NA", "N/A", "NaN", "null", "None", "inf", "Infinity"];

const ROW_NUMBERS: &str = "the first column has no name, so it seems to be an index of row \
    numbers: save the table without it (index=False in pandas, row.names=FALSE in R), or name it \
    if it holds heaps";
const SPREAD: &str = "these heaps are in brackets that do not open and close on their line: write \
    each position on one line, as jq -c '.[]' does with an array of positions";

/// Reads positions lazily, in constant memory.
///
/// It passes over blank lines and `#` comments. Up to three lines of words may stand above the
/// first position, as titles or column names; [`take_notes`](Self::take_notes) tells of them. A
/// column whose heading starts with `#` is skipped. A column of row numbers or results, and a
/// position that is spread over several lines, are refused.
///
/// The input is UTF-8. Put a file through [`decode`](crate::text::decode), which also takes UTF-16.
///
/// ```
/// use bouton::game::PositionList;
///
/// let file = "Openings\r\n1, 2, 1  # the classic\r\n\r\n[3; 4]\r\n";
/// let positions = PositionList::new(file.as_bytes()).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(positions, [vec![1, 2, 1].into(), vec![3, 4].into()]);
/// # Ok::<(), bouton::text::LineError>(())
/// ```
#[derive(Debug)]
pub struct PositionList<R> {
    /// The input. It is given a header only if that has columns to skip, and is otherwise lines.
    table: Table<R>,
    has_started: bool,
    notes: Vec<String>,
    /// What is wrong with the header, and so with every position under it.
    header_fault: Option<InputError>,
    open_brackets: usize,
}

impl<R: BufRead> PositionList<R> {
    /// A list that reads from `input`.
    pub fn new(input: R) -> Self {
        Self {
            table: Table::new(input),
            has_started: false,
            notes: Vec::new(),
            header_fault: None,
            open_brackets: 0,
        }
    }

    /// The number of the line last read, counted from 1.
    pub fn line(&self) -> u64 {
        if self.table.has_header() { self.table.line() } else { self.table.lines.number }
    }

    /// A warning for each title that was passed over. Each is given once.
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }

    /// The next entry of a list in which a line may also name its own game, as a sum does.
    /// `read_game` reads such a line, and gives `None` for any other.
    pub(crate) fn next_with_game(
        &mut self,
        read_game: impl Fn(&str) -> Option<Result<(Game, Position), InputError>>,
    ) -> Option<Result<(Option<Game>, Position), LineError>> {
        let read = |text: &str| match text.parse() {
            Ok(position) => Ok((None, position)),
            Err(_) if text.contains('\0') => Err(InputError(NOT_UTF8.to_owned())),
            Err(cause) => read_game(text).ok_or(cause)?.map(|(game, it)| (Some(game), it)),
        };
        if !std::mem::replace(&mut self.has_started, true)
            && let Err(error) = self.read_header(|text| read(text).err())
        {
            return Some(Err(error));
        }
        loop {
            let text = if self.table.has_header() {
                next_row(&mut self.table).map(|row| row.map(Cow::from))
            } else {
                self.table.lines.next_line().map(|line| line.map(Cow::from))
            };
            let text = match text {
                Ok(text) => text?,
                Err(error) => return Some(Err(error)),
            };
            let text = without_comment(&text);
            let is_spread = is_spread(text, &mut self.open_brackets);
            let cause = match (read(text), &self.header_fault) {
                _ if is_blank(text) => continue,
                (_, Some(fault)) => fault.clone(),
                (Ok((None, _)), _) if is_spread => InputError(SPREAD.to_owned()),
                (Ok(entry), _) => return Some(Ok(entry)),
                (Err(cause), _) => cause,
            };
            return Some(Err(LineError::Invalid { line: self.line(), cause }));
        }
    }

    /// Reads the lines above the first position. The last of them may name the columns.
    fn read_header(
        &mut self,
        fault_of: impl Fn(&str) -> Option<InputError>,
    ) -> Result<(), LineError> {
        let lines = &mut self.table.lines;
        let (mut title, mut comment, mut first_fault) = (None, None, None);
        let first_row = loop {
            let number = lines.number + 1;
            let Some(line) = lines.next_line()? else {
                // With no position under it, a line of words is more likely a mistake.
                self.notes.clear();
                return first_fault.map_or(Ok(()), Err);
            };
            let text = without_comment(line);
            if is_blank(text) {
                comment = line.contains('#').then(|| line.to_owned()).or(comment);
            } else if let Some(cause) = fault_of(text)
                && self.notes.len() < MAX_TITLES
                && is_title(text)
            {
                self.notes
                    .push(format!("line {number}: taking {} for a title", quoted(line.trim())));
                first_fault.get_or_insert(LineError::Invalid { line: number, cause });
                (title, comment) = (Some(line.to_owned()), None);
            } else {
                break line.to_owned();
            }
            is_spread(text, &mut self.open_brackets);
        };
        lines.put_back();
        let header = comment.and_then(|comment| header_in_comment(&comment, &first_row)).or(title);
        let Some(header) = header else {
            // A title such as `Week 2` is a bad line, and the header may still follow it.
            self.has_started = fault_of(without_comment(&first_row)).is_none();
            return Ok(());
        };
        self.header_fault = check_header(&header, &first_row).err();
        let is_skipped = |heading: &str| heading.is_empty() || heading.starts_with('#');
        let headings = header.trim_end_matches(is_separator);
        if self.header_fault.is_none()
            && are_in_cells(&header, &first_row)
            && headings_of(headings).any(is_skipped)
        {
            self.table.set_header(&header)?;
        }
        Ok(())
    }
}

impl<R: BufRead> Iterator for PositionList<R> {
    type Item = Result<Position, LineError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_with_game(|_| None)?.map(|(_, position)| position))
    }
}

/// The next row of a table, as the line that it would be without its skipped columns.
fn next_row<R: BufRead>(table: &mut Table<R>) -> Result<Option<String>, LineError> {
    let separator = table.separator.to_string();
    let in_quotes = |(_, cell): (_, &str)| match cell {
        _ if cell.contains([',', ';']) => format!("\"{cell}\""),
        _ => cell.to_owned(),
    };
    let row = table.next_row().map(|row| Some(row?.into_iter().map(in_quotes).join(&separator)));
    match row {
        Ok(Some(_)) | Err(LineError::Invalid { .. }) if table.is_comment() => {
            Ok(Some(String::new()))
        }
        Ok(Some(row)) if is_blank(&row) => Err(LineError::at(table.line(), "the row has no heaps")),
        row => row,
    }
}

/// The header that a comment is, if it has a cell for each cell of the first row. In `#name,a,b`
/// the `#` marks a column to skip. In `# a,b,c`, as numpy writes it, it only opens the comment.
fn header_in_comment(comment: &str, first_row: &str) -> Option<String> {
    let columns = comment.split(separator_of(comment)).count();
    let cells = first_row.split(separator_of(comment)).count();
    match comment.trim_start().strip_prefix("# ") {
        _ if columns == 1 || cells == 1 => None,
        Some(_) if columns != cells => None,
        Some(rest) if !headings_of(rest).next().is_some_and(holds_no_heaps) => {
            Some(rest.to_owned())
        }
        _ => Some(comment.to_owned()),
    }
}

/// Whether a header and the row under it have cells, with the same separator between them.
fn are_in_cells(header: &str, row: &str) -> bool {
    [header, row].iter().all(|line| line.trim().contains(separator_of(header)))
}

/// Refuses a column that would pass for a heap, and is none.
fn check_header(header: &str, first_row: &str) -> Result<(), InputError> {
    let has_cells = are_in_cells(header, first_row);
    let (names, heaps) = (words(header).count(), words(first_row).count());
    let headings: Vec<&str> = if has_cells {
        headings_of(header).collect()
    } else {
        words(header).filter(|_| names == heaps && names > 1).collect()
    };
    // pandas leaves the heading of its row numbers empty. R's `write.table` leaves it out, and
    // puts them alone in quotes.
    let is_unnamed = headings.first() == Some(&"") && headings_of(first_row).next() != Some("");
    let is_left_out =
        heaps == names + 1 && first_row.starts_with('"') && first_row.matches('"').count() == 2;
    if is_unnamed || is_left_out && header.starts_with('"') {
        return Err(InputError(ROW_NUMBERS.to_owned()));
    }
    match headings
        .iter()
        .find(|heading| holds_no_heaps(heading) && !(has_cells && heading.starts_with('#')))
    {
        None => Ok(()),
        Some(heading) => Err(InputError(format!(
            "the column {} does not seem to hold heaps: start its heading with # to skip it (with \
             commas between the columns), or rename it if it does",
            quoted(heading)
        ))),
    }
}

/// Whether a heading such as `ID`, `case_no` or `nim value` names something other than a heap.
fn holds_no_heaps(heading: &str) -> bool {
    let mut words = heading.split(|c: char| !c.is_alphabetic());
    let has_word = |word: &str| NOT_HEAPS.iter().any(|name| word.eq_ignore_ascii_case(name));
    // In Nim a row may well be a heap, if it is one of several: `row 1`, `row 2`.
    let is_numbered =
        heading.ends_with(|c: char| c.is_ascii_digit()) && !heading.starts_with("Unnamed");
    !is_numbered && words.any(has_word)
}

fn without_comment(line: &str) -> &str {
    match line.find('#') {
        Some(at) if !SPREADSHEET_ERRORS.iter().any(|error| line[at..].starts_with(error)) => {
            &line[..at]
        }
        _ => line,
    }
}

/// Bare punctuation is an empty row of a table, or the bracket that opens a list. But `[]` is the
/// position with no heaps.
fn is_blank(text: &str) -> bool {
    text.chars().all(is_separator) && !text.contains("[]")
}

/// Whether a line that is no position was not meant for one: it has letters, neither of its first
/// two words starts like a number, and it is not a row of missing numbers. Columns that have no
/// names are numbered by pandas, so `,0,1,2` is a header too.
fn is_title(text: &str) -> bool {
    let is_numeric = |word: &str| {
        word.trim_start_matches(['-', '+', '.']).starts_with(|c: char| c.is_ascii_digit())
    };
    let is_missing = |word: &str| {
        SPREADSHEET_ERRORS.iter().chain(&MISSING_VALUES).any(|mark| word.eq_ignore_ascii_case(mark))
    };
    let has_cells = headings_of(text).nth(1).is_some();
    let first_word = |cell| words(cell).next();
    let first_two: Vec<&str> = if has_cells {
        headings_of(text).filter_map(first_word).take(2).collect()
    } else {
        words(text).take(2).collect()
    };
    let is_numbered = words(text).enumerate().all(|(column, word)| word.parse() == Ok(column));
    is_numbered
        || text.contains(char::is_alphabetic)
            && !text.contains('\0')
            && !first_two.iter().copied().any(is_numeric)
            && !first_two.iter().copied().all(is_missing)
}

/// Whether a line is only a piece of a position, as in JSON that is spread over many lines. Where
/// there are brackets, each position must have a pair of its own. It counts those that are `open`.
fn is_spread(line: &str, open: &mut usize) -> bool {
    let before = &line[..line.len() - line.trim_start_matches(is_separator).len()];
    let after = &line[line.trim_end_matches(is_separator).len()..];
    if before.is_empty() && after.is_empty() {
        return *open > 0;
    }
    let (opens, closes) = (before.contains(OPENING_BRACKETS), after.contains(CLOSING_BRACKETS));
    let is_in_brackets = *open > 0 || opens || closes;
    let [opened, closed] = [OPENING_BRACKETS, CLOSING_BRACKETS].map(|it| line.matches(it).count());
    *open = (*open + opened).saturating_sub(closed);
    // A JSON string such as `"1 2 1"` is a whole position too.
    let is_string = before.ends_with('"') && line.matches('"').count() == 2;
    is_in_brackets && !(opens && closes || is_string && words(line).nth(1).is_some())
}
