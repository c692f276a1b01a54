//! What the two programs share: how they start and end, their messages and exit statuses, and the
//! subcommands by which they describe themselves to shells and to `man`.

mod long_work;
pub(crate) mod signals;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anstyle::AnsiColor;
use anyhow::anyhow;
use clap::{Command, Parser, Subcommand};
use clap_complete::Shell;
use itertools::Itertools;
pub(crate) use long_work::parse_seconds;
pub use long_work::{ProgressBar, Work, WorkArgs};

use crate::search::Halt;
use crate::text::{escape_controls, is_control_code, join_list, quoted};

/// Runs `body` on the parsed `args`, and gives the exit status. For completions and manual pages, `body`
/// also gets the description of the command line, under the name that the program was run by.
pub fn run_program<P: Parser>(
    args: impl Iterator<Item = OsString>,
    body: impl FnOnce(P, &dyn Fn() -> Command) -> Result<(), Failure>,
) -> u8 {
    env_logger::Builder::from_default_env().format_timestamp_micros().init();
    let mut args = args.peekable();
    let name = args.peek().and_then(|path| Path::new(path).file_name()?.to_str());
    let name = name.map(|name| name.trim_end_matches(".exe").to_owned());
    let describe = || name.iter().fold(P::command(), Command::bin_name);
    finish(match P::try_parse_from(args) {
        Ok(parsed) => body(parsed, &describe),
        // Clap's own `exit` gives status 0 even when the help could not be written.
        Err(help) if !help.use_stderr() => help.print().map_err(Failure::from),
        Err(error) => {
            // With stderr closed there is nobody left to tell.
            let _ = error.print();
            Err(Failure::BadInput(String::new()))
        }
    })
}

/// Why a command did not do all of its work. An empty message is not printed.
#[derive(Debug)]
pub enum Failure {
    /// A failure, a failed check, or an answer not reached. Status 1.
    Failed(String),
    /// Bad input. Status 2.
    BadInput(String),
    /// Ctrl-C. Status 130.
    Interrupted,
    /// Nobody reads stdout any more, as after `| head`. Status 0.
    OutputClosed,
}

impl Failure {
    /// [`Failure::Failed`], for `map_err`.
    pub fn failed(cause: impl Display) -> Self {
        Self::Failed(format!("{cause:#}"))
    }

    /// [`Failure::BadInput`], for `map_err`.
    pub fn bad_input(cause: impl Display) -> Self {
        Self::BadInput(format!("{cause:#}"))
    }

    /// The same failure. If it is of bad input, its message starts with the `place` of that input.
    pub(crate) fn at(self, place: impl Display) -> Self {
        match self {
            Self::BadInput(cause) => Self::BadInput(format!("{place}: {cause}")),
            other => other,
        }
    }
}

/// Nearly all that can go wrong in a command is the fault of its input.
impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self::bad_input(error)
    }
}

/// A faulty rule is bad input. Any other halt is an answer that was not reached.
impl From<Halt> for Failure {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Fault(_) => Self::bad_input(halt),
            _ => Self::failed(halt),
        }
    }
}

/// For errors in writing to stdout. An error of any other file needs the file's name.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::OutputClosed,
            _ => Self::Failed(format!("cannot write the output: {error}")),
        }
    }
}

/// Prints a failure's message, and gives the exit status.
pub fn finish(result: Result<(), Failure>) -> u8 {
    let (status, message) = match result {
        Ok(()) | Err(Failure::OutputClosed) => (0, String::new()),
        Err(Failure::Failed(message)) => (1, message),
        Err(Failure::BadInput(message)) => (2, message),
        Err(Failure::Interrupted) => (130, String::new()),
    };
    if !message.is_empty() {
        tell("error", AnsiColor::Red, message);
    }
    status
}

/// Prints a warning on stderr.
pub fn warn(message: impl Display) {
    tell("warning", AnsiColor::Yellow, message);
}

fn tell(label: &str, colour: AnsiColor, message: impl Display) {
    let style = colour.on_default().bold();
    // A message may quote a file's name, which could hold a terminal's control codes.
    let message = message.to_string().lines().map(escape_controls).join("\n");
    // With stderr closed there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {message}");
}

/// The columns that output may take: the width of the terminal, or else `COLUMNS`.
pub(crate) fn output_width() -> Option<usize> {
    let terminal = terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0);
    let width = terminal.or_else(|| std::env::var("COLUMNS").ok()?.parse().ok());
    width.filter(|&width| width > 0).map(usize::from)
}

/// A line of JSON, with its ending, that is safe to show on a terminal. JSON itself escapes only the
/// characters below U+0020, but others, such as U+009B and U+202E, may be in an engine's name too.
pub(crate) fn json_line(value: &impl serde::Serialize) -> io::Result<String> {
    let mut bytes = Vec::with_capacity(512);
    serde_json::to_writer(&mut bytes, value)?;
    let mut json = String::from_utf8(bytes).map_err(io::Error::other)?;
    if !json.is_ascii() || json.contains('\u{7f}') {
        let escape =
            |c| if is_control_code(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
        json = json.chars().map(escape).collect();
    }
    Ok(json + "\n")
}

/// `completions` and `man`.
#[derive(Debug, Subcommand)]
pub enum Manual {
    /// Print a script that completes this command in a shell
    #[command(
        after_help = "Examples:\n  bouton completions bash > ~/.local/share/bash-completion/completions/bouton\n  nim completions fish > ~/.config/fish/completions/nim.fish"
    )]
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: Shell,
    },
    /// Print the manual page of this command, or of a subcommand
    #[command(after_help = "Examples:\n  bouton man | man -l -\n  nim man match > nim-match.1")]
    Man {
        /// The subcommand
        subcommand: Option<String>,
    },
}

impl Manual {
    /// Describes `command` on stdout.
    pub fn run(self, mut command: Command) -> Result<(), Failure> {
        let mut text = Vec::new();
        match self {
            Self::Completions { shell } => {
                let name = command.get_bin_name().unwrap_or(command.get_name()).to_owned();
                clap_complete::generate(shell, &mut command, &name, &mut text);
                // For bash, clap_complete spells a hyphen in the name in two ways that must agree.
                let [wrong, right] = ["__subcmd__", "__"].map(|hyphen| name.replace('-', hyphen));
                if shell == Shell::Bash {
                    text = String::from_utf8_lossy(&text).replace(&wrong, &right).into_bytes();
                }
            }
            Self::Man { subcommand } => {
                command.build();
                let page = match subcommand {
                    None => &command,
                    Some(name) => command.find_subcommand(&name).ok_or_else(|| {
                        let shown = command.get_subcommands().filter(|sub| !sub.is_hide_set());
                        let names = join_list(shown.map(Command::get_name), "or");
                        anyhow!("{} is not a subcommand: choose {names}", quoted(&name))
                    })?,
                };
                clap_mangen::Man::new(page.clone()).render(&mut text)?;
            }
        }
        Ok(io::stdout().write_all(&text)?)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_steers_a_terminal_is_escaped_and_reads_back() {
        let name = "é\u{9b}2J\"\u{202e}\u{7f}\u{1b}!";
        let json = super::json_line(&name).unwrap();
        assert_eq!(json.trim_end(), r#""é\u009b2J\"\u202e\u007f\u001b!""#);
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), name);
    }
}
