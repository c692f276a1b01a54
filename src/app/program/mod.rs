//! What the two binaries share as command-line programs.

pub(crate) mod json;
mod run;
pub(crate) mod signals;
mod work;

pub use run::{Failure, Manual, finish, run_program, warn};
pub(crate) use work::parse_seconds;
pub use work::{ProgressBar, Work, WorkArgs};
