//! Reading the player's lines and writing to the player. A terminal gets line editing, colour and
//! wrapped lines, and a pipe gets plain whole lines.

use std::io::{self, IsTerminal, StdinLock, Write};

use anstyle::{AnsiColor, Style};
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use crate::app::program::Failure;
use crate::game::{LineError, Lines, escape_controls};

const PROMPT: &str = "Your move: ";
/// The most bytes of a line that are read. No move is near that long.
const MAX_LINE: usize = 4096;

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const STICK: Style = AnsiColor::Yellow.on_default().bold();
pub const MARK: Style = AnsiColor::Red.on_default().bold();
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
        let unreadable = |error: &dyn ToString| {
            Failure::Failed(format!("cannot read your move: {}", error.to_string()))
        };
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

/// Gives what undoes the line editor's raw mode.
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

/// Elsewhere the only signal is Ctrl-C, which the line editor reads as a key.
#[cfg(not(unix))]
pub fn remember_terminal() -> impl Fn() + Send {
    || ()
}

/// The columns of the terminal as it is now, if stdout is one.
fn terminal_width() -> Option<usize> {
    let size = io::stdout().is_terminal().then(terminal_size::terminal_size)??;
    Some(usize::from(size.0.0))
}

/// The columns that a drawing may take.
pub fn width() -> usize {
    crate::app::program::output_width().unwrap_or(80)
}

/// Writes prose. A line that is wrapped keeps its indent.
pub fn say(style: Style, text: &str) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    let width = terminal_width().unwrap_or(usize::MAX);
    wrap(text, width).iter().try_for_each(|line| writeln!(out, "{style}{line}{style:#}"))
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

fn wrap(text: &str, width: usize) -> Vec<String> {
    let body = text.trim_start();
    let indent = &text[..text.len() - body.len()];
    let mut lines: Vec<String> = Vec::new();
    for word in body.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + 1 + word.chars().count() <= width => {
                line.extend([" ", word]);
            }
            _ => lines.push(format!("{indent}{word}")),
        }
    }
    lines
}
