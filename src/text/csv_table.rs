//! A table as a spreadsheet saves it: a header, and rows of cells that are separated by commas,
//! semicolons or tabs. Rosters and lists are read with it.

use std::io::BufRead;

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::lines::MAX_LINE_BYTES;
use super::{LineError, Lines, quoted};

/// The most lines of text above a header.
const MAX_TITLES: usize = 10;
const SEPARATORS: [char; 3] = ['\t', ';', ','];
pub(crate) const NOT_UTF8: &str = "this is not UTF-8 text; save it as UTF-8";

/// The separator that a line has most of, outside its quotes.
pub(crate) fn separator_of(line: &str) -> char {
    let count = |&separator: &char| -> usize {
        line.split('"').step_by(2).map(|unquoted| unquoted.matches(separator).count()).sum()
    };
    SEPARATORS.into_iter().max_by_key(count).unwrap_or(',')
}

/// The cells of a line that may be a header. This is only for telling whether it is one.
pub(crate) fn headings_of(line: &str) -> impl Iterator<Item = &str> {
    line.split(separator_of(line)).map(|cell| cell.trim().trim_matches('"').trim())
}

/// Reads a table a row at a time. A column whose heading starts with `#` holds notes, and is left
/// out. Only there may a quoted cell have several lines.
///
/// ```
/// let file = "Class 4B\nname;# remarks;cmd\nAda;\"late,\nbut good\";./ada\n";
/// let mut table = bouton::text::Table::with_header(file.as_bytes(), |it| it == "name")?.unwrap();
/// assert_eq!(table.next_row()?.unwrap(), [("name", "Ada"), ("cmd", "./ada")]);
/// assert_eq!(table.line(), 3);
/// # Ok::<(), bouton::text::LineError>(())
/// ```
#[derive(Debug)]
pub struct Table<R> {
    /// The parser is given one line at a time. So a row of a live pipe is read as soon as it has
    /// come, and its line number is known, whatever the line endings are.
    pub(crate) lines: Lines<R>,
    parser: csv_core::Reader,
    pub(crate) separator: char,
    headings: Vec<String>,
    row: Vec<String>,
    line: u64,
}

impl<R: BufRead> Table<R> {
    /// Reads as far as the header, which is the first line with a cell that `is_heading`. The lines
    /// above it are titles. The result is `None` if there is no such line near the top.
    ///
    /// # Errors
    ///
    /// If the input cannot be read, or is not text.
    pub fn with_header(
        input: R,
        is_heading: impl Fn(&str) -> bool,
    ) -> Result<Option<Self>, LineError> {
        let (mut table, mut titles) = (Self::new(input), 0);
        while titles <= MAX_TITLES
            && let Some(line) = table.lines.next_line()?.map(str::to_owned)
        {
            if line.contains('\0') {
                return Err(LineError::at(table.lines.number, NOT_UTF8));
            } else if headings_of(&line).any(&is_heading) {
                table.set_header(&line)?;
                return Ok(Some(table));
            }
            titles += usize::from(line.contains(char::is_alphanumeric));
        }
        Ok(None)
    }

    /// A table whose header is still to be found among its `lines`.
    pub(crate) fn new(input: R) -> Self {
        let (parser, headings, row) = Default::default();
        Self { lines: Lines::new(input), parser, separator: ',', headings, row, line: 0 }
    }

    pub(crate) fn set_header(&mut self, header: &str) -> Result<(), LineError> {
        self.separator = separator_of(header);
        self.parser = ReaderBuilder::new().delimiter(self.separator as u8).build();
        self.read_row(format!("{header}\n"))?;
        self.headings = std::mem::take(&mut self.row);
        Ok(())
    }

    pub(crate) fn has_header(&self) -> bool {
        !self.headings.is_empty()
    }

    /// The headings, but for those that are empty or start with `#`.
    pub fn headings(&self) -> impl Iterator<Item = &str> + Clone {
        let headings = self.headings.iter().map(String::as_str);
        headings.filter(|heading| !heading.is_empty() && !heading.starts_with('#'))
    }

    /// The line on which the last row, or else the header, starts. It counts from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The next row that is not empty, as its cells with their headings. A cell may be empty.
    ///
    /// # Errors
    ///
    /// If a quote is left open, a cell has no heading or is not text, or the input cannot be read.
    pub fn next_row(&mut self) -> Result<Option<Vec<(&str, &str)>>, LineError> {
        self.row.clear();
        while self.row.iter().all(String::is_empty) {
            match self.lines.next_line()?.map(|line| format!("{line}\n")) {
                None => return Ok(None),
                Some(line) if line == "\n" => {}
                Some(line) => self.read_row(line)?,
            }
        }
        let mut cells = Vec::new();
        for (column, cell) in self.row.iter().enumerate() {
            let heading = self.headings.get(column).map_or("", String::as_str);
            if heading.starts_with('#') || heading.is_empty() && cell.is_empty() {
                continue;
            }
            let cause = if cell.contains(char::REPLACEMENT_CHARACTER) {
                NOT_UTF8.to_owned()
            } else if cell.contains('\n') {
                "a double quote is left open; only a cell in a # column may have several lines"
                    .to_owned()
            } else if heading.is_empty() {
                format!(
                    "{} is in a column with no heading; a cell that holds {:?} needs double quotes",
                    quoted(cell),
                    self.separator
                )
            } else {
                cells.push((heading, cell.as_str()));
                continue;
            };
            return Err(LineError::at(self.line, cause));
        }
        Ok(Some(cells))
    }

    /// Whether the last row is a line of comment, as it starts with `# `.
    pub(crate) fn is_comment(&self) -> bool {
        self.row == ["#"] || self.row.first().is_some_and(|cell| cell.starts_with("# "))
    }

    /// Reads the row that starts with `line`. A quoted cell may go on in the lines after it.
    fn read_row(&mut self, mut line: String) -> Result<(), LineError> {
        self.line = self.lines.number;
        self.row.clear();
        let (mut cell, mut bytes) = (String::new(), 0);
        loop {
            let (mut input, mut output) = (line.as_bytes(), vec![0; line.len()]);
            while !input.is_empty() {
                let (result, read, written) = self.parser.read_field(input, &mut output);
                input = &input[read..];
                cell += &String::from_utf8_lossy(&output[..written]);
                if let ReadFieldResult::Field { record_end } = result {
                    self.row.push(cell.trim().to_owned());
                    cell.clear();
                    if record_end {
                        return Ok(());
                    }
                }
            }
            bytes += line.len();
            match self.lines.next_line() {
                Ok(Some(next)) if bytes <= MAX_LINE_BYTES => line = format!("{next}\n"),
                Err(error @ LineError::Io(_)) => return Err(error),
                _ => break,
            }
        }
        self.parser.reset();
        self.row.clear();
        Err(LineError::at(self.line, "a double quote is left open"))
    }
}
