//! Ctrl-C. During long work it cuts the work short; at any other time, or a second time, it ends
//! the program, as SIGTERM does, with the engine gone and the terminal as it was found.

use std::io;
use std::sync::{Arc, Mutex};

use crate::referee::process::{self, Signal, lock};
use crate::search::Cancel;

/// The token of the work in hand, if there is any.
#[derive(Clone, Default)]
pub(super) struct Interrupt(Arc<Mutex<Option<Cancel>>>);

impl Interrupt {
    pub fn install() -> io::Result<Self> {
        let interrupt = Self::default();
        let (shared, restore_terminal) = (interrupt.clone(), remember_terminal());
        process::on_signal(move |signal| match shared.replace(None) {
            Some(work) if signal == Signal::Interrupt => work.cancel(),
            _ => {
                process::kill_all();
                restore_terminal();
                std::process::exit(130);
            }
        })?;
        Ok(interrupt)
    }

    /// Runs `work` with a token that Ctrl-C cancels.
    pub fn during<T>(&self, work: impl FnOnce(Cancel) -> T) -> T {
        let cancel = Cancel::new();
        self.replace(Some(cancel.clone()));
        let result = work(cancel);
        self.replace(None);
        result
    }

    fn replace(&self, work: Option<Cancel>) -> Option<Cancel> {
        std::mem::replace(&mut lock(&self.0), work)
    }
}

/// Gives what undoes the line editor's raw mode.
#[cfg(unix)]
fn remember_terminal() -> impl Fn() + Send {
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
fn remember_terminal() -> impl Fn() + Send {
    || ()
}
