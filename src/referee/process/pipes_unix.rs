//! An engine's pipes, served by one `poll` on the caller's thread: it sleeps until there is
//! something to do, and a reply costs no hand-over between threads.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::process::ChildStdin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use smallvec::SmallVec;

use super::group::{Ends, lock};
use super::inbox::Inbox;

pub(super) fn connect((stdin, stdout, stderr): Ends) -> io::Result<(Input, Outputs)> {
    fcntl(&stdin, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
    let input = Input(Arc::new(Mutex::new(Outbox { pipe: Some(Arc::new(stdin)), unsent: vec![] })));
    let pipes = [OwnedFd::from(stdout).into(), OwnedFd::from(stderr).into()];
    Ok((input.clone(), Outputs { pipes, input, chunk: vec![0; 1 << 16].into() }))
}

/// The engine's stdin. Writing never waits, and never fails: silence tells of a broken pipe.
#[derive(Clone)]
pub(super) struct Input(Arc<Mutex<Outbox>>);

struct Outbox {
    pipe: Option<Arc<ChildStdin>>,
    unsent: Vec<u8>,
}

impl Input {
    pub fn write(&self, bytes: &[u8]) {
        let Outbox { pipe: Some(pipe), unsent } = &mut *lock(&self.0) else { return };
        unsent.extend_from_slice(bytes);
        match (&**pipe).write(unsent) {
            Ok(written) => drop(unsent.drain(..written)),
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            Err(_) => unsent.clear(),
        }
    }

    pub fn close(&self) {
        lock(&self.0).pipe = None;
    }

    /// The pipe, if something waits for room in it.
    fn backed_up(&self) -> Option<Arc<ChildStdin>> {
        let outbox = lock(&self.0);
        outbox.pipe.as_ref().filter(|_| !outbox.unsent.is_empty()).cloned()
    }
}

/// The engine's stdout and stderr.
pub(super) struct Outputs {
    pipes: [File; 2],
    input: Input,
    chunk: Box<[u8]>,
}

impl Outputs {
    /// Moves what comes within `patience` into the inboxes, and says whether anything came.
    pub fn wait(&mut self, patience: Duration, inboxes: [&mut Inbox; 2]) -> bool {
        let backed_up = self.input.backed_up();
        let open: SmallVec<[_; 2]> =
            self.pipes.iter().zip(inboxes).filter(|(_, inbox)| !inbox.is_closed()).collect();
        let reads = open.iter().map(|&(pipe, _)| PollFd::new(pipe.as_fd(), PollFlags::POLLIN));
        let write = backed_up.iter().map(|pipe| PollFd::new(pipe.as_fd(), PollFlags::POLLOUT));
        let mut watched: SmallVec<[_; 3]> = reads.chain(write).collect();
        let milliseconds = patience.as_micros().div_ceil(1000);
        if poll(&mut watched, milliseconds.try_into().unwrap_or(PollTimeout::MAX)).is_err() {
            return false;
        }
        if backed_up.is_some() {
            self.input.write(&[]);
        }
        let mut heard = false;
        for ((mut pipe, inbox), polled) in open.into_iter().zip(&watched) {
            if polled.any() != Some(false) {
                heard = true;
                match pipe.read(&mut self.chunk) {
                    Err(error) if error.kind() == ErrorKind::Interrupted => {}
                    Ok(0) | Err(_) => inbox.close(),
                    Ok(size) => inbox.push(&self.chunk[..size]),
                }
            }
        }
        heard
    }
}
