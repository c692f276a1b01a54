//! What the referee's long commands show on a terminal.

use std::fmt::Display;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::console::warn;

/// A bar on stderr, if that is a terminal. Dropping it takes it off the screen.
#[derive(Debug)]
pub(super) struct Progress {
    bar: ProgressBar,
    next_draw: Instant,
}

impl Progress {
    /// Counts games, of which `done` are done already, up to a `total` if that is known.
    pub fn new(done: u64, total: Option<u64>) -> Self {
        let template = match total {
            Some(_) => "{bar:12} {pos}/{len}, {eta} left  {wide_msg}",
            None => "{pos} games  {wide_msg}",
        };
        let style = ProgressStyle::with_template(template);
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::stderr())
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_position(done);
        bar.reset_eta();
        bar.tick();
        Self { bar, next_draw: Instant::now() }
    }

    /// Now and then redraws the bar.
    pub fn show(&mut self, done: u64, message: impl FnOnce() -> String) {
        if !self.bar.is_hidden() && Instant::now() >= self.next_draw {
            self.next_draw = Instant::now() + Duration::from_millis(100);
            self.bar.set_position(done);
            self.bar.set_message(message());
        }
    }

    pub fn warn(&self, message: impl Display) {
        self.bar.suspend(|| warn(message));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
