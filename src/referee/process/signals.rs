//! Signals to the referee. Its engines are in groups of their own, so it must end them itself.

use std::io;

/// A request from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Signal {
    /// Ctrl-C.
    Interrupt,
    /// SIGTERM, SIGQUIT, or SIGHUP unless under `nohup`.
    #[cfg(unix)]
    Terminate,
}

/// From now on, signals only call `handler`, on a thread of its own. To end the process, it must
/// call [`kill_all`](super::kill_all) first. `ctrlc` would not tell the signals apart.
///
/// # Errors
///
/// If this is the second call, or the system refuses.
#[cfg(unix)]
pub(crate) fn on_signal(mut handler: impl FnMut(Signal) + Send + 'static) -> io::Result<()> {
    use std::io::{PipeWriter, Read, Write};
    use std::sync::OnceLock;

    use nix::sys::signal::{self, SaFlags, SigAction, SigHandler, SigSet};

    static WAKE: OnceLock<PipeWriter> = OnceLock::new();

    extern "C" fn wake(number: libc::c_int) {
        // SIGXFSZ is caught only so that a write past a file size limit fails, and does not kill.
        if let Some(mut pipe) = WAKE.get().filter(|_| number != libc::SIGXFSZ) {
            let _ = pipe.write(&[u8::from(number == libc::SIGINT)]);
        }
    }

    #[allow(unsafe_code)]
    fn install(signal: signal::Signal, handler: SigHandler) -> nix::Result<SigHandler> {
        let action = SigAction::new(handler, SaFlags::SA_RESTART, SigSet::empty());
        // SAFETY: there is no safe way to catch a signal. `wake` does only an atomic load and a
        // `write`, both allowed in a handler, and the old handler is never called.
        unsafe { signal::sigaction(signal, &action) }.map(|old| old.handler())
    }

    let (mut woken, pipe) = io::pipe()?;
    WAKE.set(pipe).map_err(|_| io::Error::other("signals already have a handler"))?;
    std::thread::Builder::new().name("signals".to_owned()).spawn(move || {
        let mut interrupt = [0];
        while woken.read_exact(&mut interrupt).is_ok() {
            handler(if interrupt == [1] { Signal::Interrupt } else { Signal::Terminate });
        }
    })?;
    for signal in [signal::SIGINT, signal::SIGTERM, signal::SIGQUIT, signal::SIGXFSZ] {
        install(signal, SigHandler::Handler(wake))?;
    }
    if matches!(install(signal::SIGHUP, SigHandler::Handler(wake))?, SigHandler::SigIgn) {
        install(signal::SIGHUP, SigHandler::SigIgn)?;
    }
    Ok(())
}

/// From now on, Ctrl-C only calls `handler`, on a thread of its own. To end the process, it must
/// call [`kill_all`](super::kill_all) first.
///
/// # Errors
///
/// If this is the second call, or the system refuses.
#[cfg(not(unix))]
pub(crate) fn on_signal(mut handler: impl FnMut(Signal) + Send + 'static) -> io::Result<()> {
    ctrlc::set_handler(move || handler(Signal::Interrupt)).map_err(io::Error::other)
}
