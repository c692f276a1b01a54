//! What a signal does to a command. Every command follows the same policy.
//!
//! Ctrl-C, SIGTERM, SIGQUIT and SIGHUP (unless under `nohup`) all ask the command to stop:
//!
//! 1. [`received`] becomes true.
//! 2. The actions given to [`on_stop`] run. They cancel work, kill engines and restore the terminal.
//! 3. A command that has results gets two seconds to print them. Only the writing of a checkpoint
//!    may take longer: see [`without_exit`]. Then the process ends with status 130.
//!
//! The one exception is a game in the terminal, where Ctrl-C may mean "move now": see
//! [`divert_ctrl_c`].

use std::io;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::Failure;

/// How long a command has to print its results, in case it is stuck, as in reading a terminal.
const TIME_TO_PRINT: Duration = Duration::from_secs(2);

type Action = Box<dyn FnOnce() + Send>;

static RECEIVED: AtomicBool = AtomicBool::new(false);
static ON_STOP: Mutex<Vec<Action>> = Mutex::new(Vec::new());
static ON_CTRL_C: Mutex<Option<Action>> = Mutex::new(None);
/// Is held during work that the process must not end in.
static EXIT: Mutex<()> = Mutex::new(());

/// When the process ends after a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    /// When the command has printed the results that it has so far.
    AfterResults,
    /// At once, since the command has no results.
    AtOnce,
}

/// Applies the policy from now on. Only the first call has any effect.
pub(crate) fn catch(exit: Exit) {
    static CAUGHT: Once = Once::new();
    CAUGHT.call_once(|| {
        if let Err(error) = install(move |is_ctrl_c| respond(is_ctrl_c, exit)) {
            log::warn!("a signal will end the command without a result: {error}");
        }
    });
}

/// Adds an action that runs, on another thread, when a signal asks the command to stop.
pub(crate) fn on_stop(action: impl FnOnce() + Send + 'static) {
    ON_STOP.lock().push(Box::new(action));
}

/// Runs `work`. The first Ctrl-C in that time runs `action`, and does not stop the command.
pub(crate) fn divert_ctrl_c<T>(
    action: impl FnOnce() + Send + 'static,
    work: impl FnOnce() -> T,
) -> T {
    *ON_CTRL_C.lock() = Some(Box::new(action));
    let result = work();
    *ON_CTRL_C.lock() = None;
    result
}

/// Runs `work` to its end, even if a signal comes and it takes longer than the time to print.
pub(crate) fn without_exit<T>(work: impl FnOnce() -> T) -> T {
    let _held = EXIT.lock();
    work()
}

/// Whether a signal has asked the command to stop.
pub(crate) fn received() -> bool {
    RECEIVED.load(Ordering::SeqCst)
}

/// Waits up to `time` for such a signal, and says whether one has come.
pub(crate) fn received_within(time: Duration) -> bool {
    let deadline = Instant::now() + time;
    while !received() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(5));
    }
    received()
}

/// Gives `result`, unless a signal has come. Any error in it is then only an effect of the signal.
pub(crate) fn unless_received<T>(result: Result<T, Failure>) -> Result<T, Failure> {
    if received() { Err(Failure::Interrupted) } else { result }
}

fn respond(is_ctrl_c: bool, exit: Exit) {
    if is_ctrl_c && let Some(action) = ON_CTRL_C.lock().take() {
        return action();
    }
    RECEIVED.store(true, Ordering::SeqCst);
    let actions = std::mem::take(&mut *ON_STOP.lock());
    for action in actions {
        action();
    }
    if exit == Exit::AfterResults {
        thread::sleep(TIME_TO_PRINT);
        // The time to print starts again after any work that had to be finished.
        while EXIT.is_locked() {
            drop(EXIT.lock());
            thread::sleep(TIME_TO_PRINT);
        }
    }
    std::process::exit(130);
}

/// Makes each signal call `handler` on a thread of its own, with whether it was Ctrl-C.
#[cfg(unix)]
fn install(handler: impl Fn(bool) + Send + 'static) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

    #[allow(unsafe_code, reason = "there is no safe way to see that `nohup` has ignored SIGHUP")]
    // SAFETY: ignoring a signal installs no code, and the old handler is only compared.
    let is_under_nohup = unsafe { libc::signal(SIGHUP, libc::SIG_IGN) } == libc::SIG_IGN;
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGQUIT, SIGXFSZ])?;
    if !is_under_nohup {
        signals.add_signal(SIGHUP)?;
    }
    thread::Builder::new().name("signals".to_owned()).spawn(move || {
        // SIGXFSZ is caught only so that a write past a file size limit fails, and does not kill.
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            handler(signal == SIGINT);
        }
    })?;
    Ok(())
}

/// Makes Ctrl-C, the only signal here, call `handler` on a thread of its own.
#[cfg(not(unix))]
fn install(handler: impl Fn(bool) + Send + 'static) -> io::Result<()> {
    ctrlc::set_handler(move || handler(true)).map_err(io::Error::other)
}
