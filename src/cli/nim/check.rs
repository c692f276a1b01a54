//! `nim check`: its arguments and its output. The checks themselves are in `conformance`.

use std::io::{self, Write};
use std::time::Duration;

use anstyle::AnsiColor;

use crate::app::engine_process::Launch;
use crate::app::program::signals::{self, Exit};
use crate::app::program::{Failure, json_line};
use crate::app::protocol::Dialect;
use crate::app::referee::{CheckResult, check_engine, needs_fen, positive_seconds};
use crate::game::{Game, Play, Rules};
use crate::text::pluralize;

const EXAMPLES: &str = "\
Examples:
  nim check python3 scripts/example_engine.py
  nim check --game kayles --play normal ./my-engine --threads 1

It fails only for the checks that a match needs, which are marked as required. The others warn.
In the dialogue of a failure, > is a line to the engine, < a line from it, and ! its stderr.";

/// Tell what an engine gets wrong of the protocol
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, arg_required_else_help = true)]
pub struct Args {
    /// The game that it plays
    #[arg(long, default_value = "nim")]
    game: Game,
    /// misere or normal
    #[arg(long, default_value = "misere")]
    play: Play,
    /// The words that it speaks: ugi or uci
    #[arg(long, default_value = "ugi", value_parser = Launch::dialect_named)]
    proto: Dialect,
    /// How long to wait for each answer
    #[arg(long, value_name = "SECONDS", default_value = "3", value_parser = positive_seconds)]
    timeout: Duration,
    /// Print the results as one line of JSON
    #[arg(long)]
    json: bool,
    /// The engine's program, and then its arguments
    #[arg(value_name = "CMD", required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

#[derive(serde::Serialize)]
struct Json {
    /// Whether every required check passed.
    passed: bool,
    checks: Vec<CheckResult>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let launch = match &args.command[..] {
        [line] => Launch::from_command_line(line)?,
        words => Launch::from_words(words)?,
    };
    let launch = Launch { dialect: args.proto, ..launch };
    let rules = Rules { game: args.game, play: args.play };
    signals::catch(Exit::AtOnce);
    let show = |result: &CheckResult| if args.json { Ok(()) } else { print_result(result) };
    let checks = check_engine(&launch, &rules, args.timeout, show)?;
    let passed = checks.iter().all(|check| check.passed || !check.required);
    let text = if args.json { json_line(&Json { passed, checks })? } else { conclusion(&checks) };
    write!(io::stdout(), "{text}")?;
    if passed { Ok(()) } else { Err(Failure::failed("")) }
}

fn print_result(result: &CheckResult) -> io::Result<()> {
    let CheckResult { name, claim, required, passed, reason, dialogue } = result;
    let (label, colour) = match (passed, required) {
        (true, _) => ("ok", AnsiColor::Green),
        (false, true) => ("FAIL", AnsiColor::Red),
        (false, false) => ("warn", AnsiColor::Yellow),
    };
    let (mut out, style) = (anstream::stdout(), colour.on_default().bold());
    let mark = if *required { " (required)" } else { "" };
    writeln!(out, "{style}{label:4}{style:#}  {name}: {claim}{mark}")?;
    reason.iter().try_for_each(|reason| writeln!(out, "      The engine {reason}."))?;
    dialogue.iter().flatten().try_for_each(|line| writeln!(out, "        {line}"))
}

fn conclusion(checks: &[CheckResult]) -> String {
    let [warned, failed] = [false, true].map(|required| {
        checks.iter().filter(|it| !it.passed && it.required == required).count() as u64
    });
    let (total, warnings) = (checks.len(), pluralize(warned, "warning"));
    let verdict = match (failed, warned) {
        (0, 0) => format!("All {total} checks passed."),
        (0, _) => format!("The required checks passed, with {warnings} from the others."),
        _ => format!("{failed} of {total} checks failed, with {warnings}."),
    };
    let advice = "\nThe engine reads only position fen, so in a match give it the key fen=true.";
    format!("\n{verdict}{}\n", if needs_fen(checks) { advice } else { "" })
}
