//! How a signal ends the referee's long commands.

use std::time::Duration;

use super::process::{is_ending, kill_all, on_signal};
use crate::console::Failure;

/// From now on a signal kills the engines, so that the command ends with what it has. If it is
/// stuck elsewhere, as in reading a terminal, the process ends two seconds later.
pub(super) fn wind_up_on_signal() -> Result<(), Failure> {
    let handler = |_| {
        kill_all();
        std::thread::sleep(Duration::from_secs(2));
        std::process::exit(130);
    };
    on_signal(handler).map_err(|error| Failure::Failed(format!("cannot catch Ctrl-C: {error}")))
}

/// After a signal, whatever went wrong came of it.
pub(super) fn unless_interrupted<T>(result: Result<T, Failure>) -> Result<T, Failure> {
    if is_ending() { Err(Failure::Interrupted) } else { result }
}
