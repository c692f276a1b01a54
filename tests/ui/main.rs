//! A person's game: through a pipe, on a terminal, against other engines, and over HTTP.

#[cfg(feature = "gui")]
mod api;
mod arguments;
#[cfg(unix)]
mod engines;
#[cfg(feature = "gui")]
mod http;
mod pipe;
#[cfg(unix)]
mod pty;

use assert_cmd::Command;

/// What one run of `nim` printed, and its exit status.
struct Run {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Run {
    fn last_line(&self) -> &str {
        self.out.lines().last().unwrap_or_default()
    }
}

fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nim"));
    for name in ["COLUMNS", "NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "RUST_LOG"] {
        command.env_remove(name);
    }
    command
}

fn finish(command: &mut Command, input: impl Into<Vec<u8>>) -> Run {
    let output = command.write_stdin(input).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code(), out, err }
}

/// Runs `nim` with arguments that hold no spaces.
fn nim(args: &str, input: impl Into<Vec<u8>>) -> Run {
    finish(command().args(args.split_whitespace()), input)
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}
