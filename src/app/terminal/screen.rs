//! The player's screen: the prompt, prose, and drawings of the board and of a hint's binary columns.
//! A terminal gets line editing, colour and wrapped lines, and a pipe gets plain whole lines.

use std::fmt::{Display, Write as _};
use std::io::{self, IsTerminal, StdinLock, Write};

use anstyle::{AnsiColor, Style};
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use crate::app::play::hint::{BinaryTable, Row};
use crate::app::play::session::History;
use crate::app::play::{moves, sentences};
use crate::app::program::Failure;
use crate::text::{LineError, Lines, escape_controls, pluralize, wrapped};

const PROMPT: &str = "Your move: ";
/// The most bytes of a line that are read. No move is near that long.
const MAX_LINE: usize = 4096;
/// With more heaps than this, they stand in columns.
const MAX_ROWS: usize = 16;
const MAX_HEAPS: usize = 120;
/// Past this, sticks are harder to count than a number is to read.
const MAX_STICKS: u64 = 60;
const GUTTER: usize = 2;

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
const STICK: Style = AnsiColor::Yellow.on_default().bold();
const MARK: Style = AnsiColor::Red.on_default().bold();
pub const COMPUTER: Style = AnsiColor::Cyan.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const MISTAKE: Style = AnsiColor::Magenta.on_default();

pub enum Prompt {
    Editor(Box<DefaultEditor>),
    Pipe(Lines<StdinLock<'static>>),
}

impl Prompt {
    pub fn new() -> Self {
        // Bracketed paste is a mode of the terminal, which a signal would leave switched on.
        let config = Config::builder().auto_add_history(true).bracketed_paste(false).build();
        let on_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        match on_terminal.then(|| DefaultEditor::with_config(config)) {
            Some(Ok(editor)) => Self::Editor(Box::new(editor)),
            _ => Self::Pipe(Lines::with_limit(io::stdin().lock(), MAX_LINE)),
        }
    }

    /// The next line, or `None` at the end of input.
    pub fn read(&mut self) -> Result<Option<String>, Failure> {
        let unreadable =
            |why: &dyn Display| Failure::failed(format!("cannot read your move: {why}"));
        match self {
            Self::Editor(editor) => match editor.readline(PROMPT) {
                Ok(line) => Ok(Some(line)),
                Err(ReadlineError::Eof) => Ok(None),
                Err(ReadlineError::Interrupted) => Err(Failure::Interrupted),
                // Bytes that are not UTF-8 are a slip like any other.
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    Ok(Some(char::REPLACEMENT_CHARACTER.to_string()))
                }
                Err(error) => Err(unreadable(&error)),
            },
            Self::Pipe(lines) => {
                let mut out = io::stdout();
                write!(out, "{PROMPT}")?;
                out.flush()?;
                let line = match lines.next_line() {
                    Ok(line) => line.map(str::to_owned),
                    Err(LineError::Invalid { .. }) => Some("(a very long line)".to_owned()),
                    Err(LineError::Io(error)) => return Err(unreadable(&error)),
                };
                // Echoed, so that the output reads as it would on a terminal.
                writeln!(out, "{}", escape_controls(line.as_deref().unwrap_or_default().trim()))?;
                Ok(line)
            }
        }
    }
}

/// Gives what undoes the line editor's raw mode after a signal. On other systems the only signal is
/// Ctrl-C, which the line editor reads as a key.
#[cfg(unix)]
pub fn remember_terminal() -> impl Fn() + Send {
    use nix::sys::termios::{SetArg, tcgetattr, tcsetattr};

    let modes = tcgetattr(io::stdin()).ok();
    move || {
        // Setting the modes would stop a job in the background, which has not changed them.
        if let Some(modes) =
            modes.as_ref().filter(|&old| tcgetattr(io::stdin()).as_ref() != Ok(old))
        {
            let _ = tcsetattr(io::stdin(), SetArg::TCSANOW, modes);
        }
    }
}

/// The columns that a drawing may take.
pub fn width() -> usize {
    crate::app::program::output_width().unwrap_or(80)
}

/// Writes prose. A line that is wrapped keeps its indent.
pub fn say(style: Style, text: &str) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    let (indent, body) = text.split_at(text.len() - text.trim_start().len());
    let terminal = terminal_size::terminal_size_of(io::stdout());
    let width = terminal.map_or(usize::MAX, |(width, _)| width.0.into());
    let room = width.saturating_sub(indent.len()).max(1);
    wrapped(body, room).try_for_each(|line| writeln!(out, "{style}{indent}{line}{style:#}"))
}

/// Writes a drawing, with a blank line above and below.
pub fn show(lines: &[String]) -> io::Result<()> {
    writeln!(anstream::stdout(), "\n{}\n", lines.join("\n"))
}

/// A line on a terminal's stderr that is written over, and wiped when it is dropped. It stops short
/// of the margin, so that the terminal's echo of Ctrl-C stays on it and is wiped too.
#[derive(Default)]
pub struct StatusLine(String);

impl StatusLine {
    const ECHO: usize = "^C".len();

    /// `text` is ASCII.
    pub fn set(&mut self, mut text: String) {
        text.truncate(width().saturating_sub(Self::ECHO + 1));
        if text != self.0 && io::stderr().is_terminal() {
            self.wipe();
            let _ = write!(io::stderr(), "{text}");
            self.0 = text;
        }
    }

    fn wipe(&self) {
        if !self.0.is_empty() {
            let _ = write!(io::stderr(), "\r{}\r", " ".repeat(self.0.len() + Self::ECHO));
        }
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        self.wipe();
    }
}

/// How sticks are set: what follows each, and what follows each fifth besides.
#[derive(Clone, Copy)]
struct Spacing(&'static str, &'static str);

impl Spacing {
    const WIDE: Self = Self(" ", " ");
    const CLOSE: Self = Self("", " ");

    fn width(self, sticks: u64) -> usize {
        let gaps = sticks.saturating_sub(1) as usize;
        sticks as usize + gaps * self.0.len() + gaps / 5 * self.1.len()
    }

    /// `size` sticks, and then a cross for each of `taken`.
    fn draw(self, size: u64, taken: u64) -> String {
        let mut row = String::new();
        for at in 0..size + taken {
            if at > 0 {
                row += self.0;
                row += if at % 5 == 0 { self.1 } else { "" };
            }
            let (style, stick) = if at < size { (STICK, '|') } else { (MARK, 'x') };
            let _ = write!(row, "{style}{stick}{style:#}");
        }
        row
    }
}

/// The lines of the board, in at most `width` columns wherever a heap's two numbers fit in that.
///
/// Each heap has a row of sticks, with the last move marked. In a narrow window the sticks are set
/// closer, and if they still do not fit, only their number is shown. No mark relies on colour alone.
pub fn board(history: &History, width: usize) -> Vec<String> {
    let (position, heaps) = (&history.position, history.heaps_to_show(MAX_HEAPS, MAX_HEAPS));
    let mut lines = Vec::new();
    let part_of = |&(heap, _): &(usize, u64)| moves::part_of(position, heap);
    for heaps in heaps.chunk_by(|one, other| part_of(one) == part_of(other)) {
        if let Some(part) = part_of(&heaps[0]) {
            let title =
                sentences::part_title(part, moves::game_of(history.game(), position, heaps[0].0));
            lines.push(format!("{STRONG}{title}{STRONG:#}"));
        }
        lines.extend(draw_heaps(history, heaps, width));
    }
    match position.heaps().len() - heaps.len() {
        0 => {}
        more => lines.push(format!("  and {}", pluralize(more as u64, "more heap"))),
    }
    lines
}

fn draw_heaps(history: &History, heaps: &[(usize, u64)], width: usize) -> Vec<String> {
    let taken = |number| history.last().map_or(0, |last| last.taken_from(number));
    let digits = |number: u64| number.max(1).ilog10() as usize + 1;
    let number_width = digits(history.position.heaps().len() as u64);
    let size_width = heaps.iter().map(|&(_, size)| digits(size)).max().unwrap_or(1);
    let bare = "> ".len() + number_width + ": ".len() + size_width;
    let word = if bare + "heap ".len() + 10 <= width { "heap " } else { "" };
    let label = bare + word.len();

    // A gutter follows the label and another the sticks, even where there are none.
    let max_columns = (width + 2 * GUTTER) / (label + 2 * GUTTER);
    let columns = heaps.len().div_ceil(MAX_ROWS).min(max_columns).max(1);
    let room = ((width + GUTTER) / columns).saturating_sub(label + 2 * GUTTER);
    let fits = |spacing: Spacing, sticks| sticks <= MAX_STICKS && spacing.width(sticks) <= room;
    let lengths = || heaps.iter().map(|&(number, size)| size.saturating_add(taken(number)));
    let longest = lengths().filter(|&sticks| fits(Spacing::CLOSE, sticks)).max().unwrap_or(0);
    let spacing = if fits(Spacing::WIDE, longest) { Spacing::WIDE } else { Spacing::CLOSE };

    // In columns, a few rows of sticks among bare numbers would look like a fault.
    let sticks_shown = columns == 1 || lengths().all(|sticks| fits(spacing, sticks));

    let cell = |&(number, size): &(usize, u64)| {
        let (sticks, used) = match taken(number) {
            _ if !sticks_shown => (String::new(), 0),
            taken if fits(spacing, size.saturating_add(taken)) => {
                (spacing.draw(size, taken), spacing.width(size + taken))
            }
            _ if fits(spacing, size) => (spacing.draw(size, 0), spacing.width(size)),
            _ => match (1..=10).rev().find(|&few| spacing.width(few) + " ...".len() <= room) {
                Some(few) => (format!("{} ...", spacing.draw(few, 0)), spacing.width(few) + 4),
                None => (String::new(), 0),
            },
        };
        let arrow = if history.has_changed(number) { '>' } else { ' ' };
        let name = format!("{word}{number:>number_width$}:");
        let pad = " ".repeat(room + GUTTER - used);
        format!("{MARK}{arrow}{MARK:#} {FAINT}{name}{FAINT:#} {size:>size_width$}  {sticks}{pad}")
    };
    let rows = heaps.len().div_ceil(columns);
    let row = |row| heaps[row..].iter().step_by(rows).map(cell).collect::<String>();
    (0..rows).map(|at| row(at).trim_end().to_owned()).collect()
}

/// The binary columns of a hint: their title, the rows, their total, and a caret under each column
/// that is out of balance. The numbers at the right are left out where they do not fit in `width`.
pub fn columns(table: &BinaryTable, width: usize) -> Vec<String> {
    let rows = || table.places.iter().chain(&table.rows).chain([&table.total]);
    let margin = rows().map(|row| row.name.chars().count()).fold(table.mark.len(), usize::max);
    let widest = rows().flat_map(|row| &row.digits).map(String::len).max().unwrap_or(1);
    let pitch = if table.places.is_none() && widest == 1 { 1 } else { widest + 1 };
    let draw_row = |Row { name, digits, value }: &Row| {
        let mut line = format!("  {FAINT}{name:>margin$}{FAINT:#} ");
        for (digit, &is_marked) in digits.iter().zip(&table.marked) {
            let style = if is_marked { MARK } else { PLAIN };
            let _ = write!(line, "{style}{digit:>pitch$}{style:#}");
        }
        if !value.is_empty() && margin + 6 + pitch * digits.len() + value.len() <= width {
            let _ = write!(line, "   {FAINT}{value}{FAINT:#}");
        }
        line.trim_end().to_owned()
    };

    let mut lines = vec![format!("  {}:", table.title)];
    lines.extend(table.places.iter().chain(&table.rows).map(draw_row));
    if table.more > 0 {
        lines.push(format!("  and {} more", table.more));
    }
    let rule = "-".repeat(pitch * table.marked.len());
    lines.extend([format!("  {:margin$} {FAINT}{rule}{FAINT:#}", ""), draw_row(&table.total)]);
    if let Some(last) = table.marked.iter().rposition(|&is_marked| is_marked) {
        let caret = |&is_marked: &bool| if is_marked { "^" } else { "" }.to_owned();
        let digits = table.marked[..=last].iter().map(caret).collect();
        lines.push(draw_row(&Row { name: table.mark.clone(), digits, value: String::new() }));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::play::setup::Setup;
    use crate::app::record::Ply;
    use crate::game::Rules;

    fn plain(game: &str, heaps: Vec<u64>, played: &str, width: usize) -> Vec<String> {
        let rules = Rules { game: game.parse().unwrap(), ..Rules::default() };
        let mut history = History::new(Setup { rules, start: heaps.into(), ..Setup::default() });
        history.play(Ply::bare(played.parse().unwrap()), None).unwrap();
        let strip = |line: String| anstream::adapter::strip_str(&line).to_string();
        board(&history, width).into_iter().map(strip).collect()
    }

    #[test]
    fn a_split_marks_both_parts_and_what_was_taken() {
        let rows =
            ["> heap 1: 3  | | | x x", "  heap 2: 7  | | | | |  | |", "> heap 3: 5  | | | | |"];
        assert_eq!(plain("kayles", vec![10, 7], "1:2:3", 80), rows);
    }

    #[test]
    fn every_board_fits_its_width_and_gives_every_size() {
        let boards = [vec![1, 3, 5, 7], vec![5000, 2], vec![u64::MAX, 40, 1], (1..=60).collect()];
        for (heaps, width) in boards.iter().flat_map(|heaps| (26..140).map(move |w| (heaps, w))) {
            let lines = plain("nim", heaps.clone(), "2:1", width);
            assert!(lines.iter().all(|line| line.len() <= width), "{width}: {lines:#?}");
            let text = lines.join(" ").split_whitespace().collect::<Vec<_>>().join(" ") + " ";
            for (number, size) in (1..).zip(heaps) {
                let size = size - u64::from(number == 2);
                assert!(text.contains(&format!("{number}: {size} ")), "{width}: {lines:#?}");
            }
        }
    }

    #[test]
    fn the_last_move_is_shown_among_very_many_heaps() {
        let text = plain("nim", vec![2; 100_000], "99999:1", 80).join("\n");
        assert!(
            text.contains("> heap  99999: 1") && text.ends_with("and 99880 more heaps"),
            "{text}"
        );
    }
}
