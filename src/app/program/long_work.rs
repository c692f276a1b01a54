//! Long work on the command line: `--threads`, `--timeout`, Ctrl-C, and progress on a terminal.

use std::cell::Cell;
use std::fmt::Display;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::bail;
use indicatif::{ProgressDrawTarget, ProgressStyle};

use super::signals::{self, Exit};
use super::{Failure, warn};
use crate::search::Limits;
use crate::text::quoted;

/// The flags of every subcommand that may take long.
#[derive(Clone, Debug, clap::Args)]
pub struct WorkArgs {
    /// Threads to work with, where they pay
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    pub threads: u16,
    /// Stop after this long, and print what is proved so far
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub timeout: Option<Duration>,
}

/// Reads a time in seconds, such as `2` or `0.25`.
pub(crate) fn parse_seconds(text: &str) -> anyhow::Result<Duration> {
    match text.trim().parse::<f64>() {
        Ok(seconds @ 0.0..=1e9) => Ok(Duration::from_secs_f64(seconds.abs())),
        _ => bail!(
            "{} is not a number of seconds from 0 to a billion, such as 2 or 0.25",
            quoted(text)
        ),
    }
}

/// One command's long work.
#[derive(Debug)]
pub struct Work {
    /// What Ctrl-C and `--timeout` set.
    pub limits: Limits,
    /// It must be cleared before anything else is printed.
    pub progress: ProgressBar,
    /// The time that the result will take to print. The work is stopped this long before the
    /// timeout, which so bounds the printing too.
    pub time_to_print: Cell<Duration>,
}

impl Work {
    /// Starts the clock. From now on a signal, such as Ctrl-C or SIGTERM, cancels the work.
    pub fn start(args: &WorkArgs) -> Self {
        let deadline = args.timeout.map(|timeout| Instant::now() + timeout);
        let limits = Limits { deadline, ..Limits::default() };
        let cancel = limits.cancel.clone();
        signals::on_stop(move || cancel.cancel());
        signals::catch(Exit::AfterResults);
        let progress = ProgressBar::new("{spinner} {elapsed} {wide_msg}", None, SPINNER_DELAY);
        Self { limits, progress, time_to_print: Cell::default() }
    }

    /// Whether Ctrl-C or the timeout has come.
    pub fn is_stopped(&self) -> bool {
        let is_due = |deadline| Instant::now() + self.time_to_print.get() >= deadline;
        self.limits.cancel.is_cancelled() || self.limits.deadline.is_some_and(is_due)
    }

    /// Now and then shows `progress` on a terminal's stderr, and says whether to go on.
    pub fn report(&self, progress: impl Display) -> ControlFlow<()> {
        self.progress.show(progress);
        if self.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// How a command ends that did not reach its answer: by Ctrl-C, or else with `message`.
    pub fn fell_short(&self, message: impl Into<String>) -> Failure {
        if self.limits.cancel.is_cancelled() {
            Failure::Interrupted
        } else {
            Failure::Failed(message.into())
        }
    }
}

/// A spinner waits this long before it first shows, so that quick work shows none.
const SPINNER_DELAY: Duration = Duration::from_millis(500);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

/// A line of progress on stderr, if that is a terminal. Dropping it takes it off the screen.
#[derive(Debug)]
pub struct ProgressBar {
    bar: indicatif::ProgressBar,
    next_draw: Cell<Instant>,
    is_on_screen: Cell<bool>,
}

impl ProgressBar {
    /// For work that is counted in `things`, such as games, of which `done` are done already. With
    /// a `total` it shows a bar and the time left.
    pub fn counter(things: &str, done: u64, total: Option<u64>) -> Self {
        let template = match total {
            Some(_) => "{bar:12} {pos}/{len}, {eta} left  {wide_msg}",
            None => &format!("{{pos}} {things}  {{wide_msg}}"),
        };
        let counter = Self::new(template, total, Duration::ZERO);
        counter.bar.set_position(done);
        counter.bar.reset_eta();
        counter.bar.tick();
        counter.is_on_screen.set(true);
        counter
    }

    fn new(template: &str, total: Option<u64>, delay: Duration) -> Self {
        let style = ProgressStyle::with_template(template);
        let bar = indicatif::ProgressBar::with_draw_target(total, ProgressDrawTarget::stderr())
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
        Self { bar, next_draw: Cell::new(Instant::now() + delay), is_on_screen: Cell::new(false) }
    }

    /// Whether stderr is no terminal, so that nothing is ever drawn.
    pub fn is_hidden(&self) -> bool {
        self.bar.is_hidden()
    }

    /// Redraws the line if it is time to. `message` is formatted only then, so a call is cheap.
    pub fn show(&self, message: impl Display) {
        self.show_count(0, message);
    }

    /// The same for a counter, which has now reached `done`.
    pub fn show_count(&self, done: u64, message: impl Display) {
        if !self.is_hidden() && Instant::now() >= self.next_draw.get() {
            self.next_draw.set(Instant::now() + REDRAW_INTERVAL);
            if !self.is_on_screen.replace(true) && self.bar.is_finished() {
                self.bar.reset();
            }
            self.bar.set_message(message.to_string());
            self.bar.set_position(done);
            self.bar.tick();
        }
    }

    /// Takes the line off the screen, before something else is printed. It comes back at the next
    /// redraw.
    pub fn clear(&self) {
        if self.is_on_screen.replace(false) {
            self.bar.finish_and_clear();
        }
    }

    /// Prints a warning above the line.
    pub fn warn(&self, message: impl Display) {
        self.bar.suspend(|| warn(message));
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        self.clear();
    }
}
