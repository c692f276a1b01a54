//! The pipes to an engine, which are read and written without ever waiting past a deadline.

use std::process::{ChildStderr, ChildStdin, ChildStdout};

use crate::collections::Queue;
use crate::game::LineSplitter;

#[cfg(unix)]
pub(super) use polled::Pipes;
#[cfg(not(unix))]
pub(super) use threaded::Pipes;

pub(super) type Handles = (ChildStdin, ChildStdout, ChildStderr);

/// The bytes of a line that are kept. The rest of a longer one is dropped.
const MAX_LINE_BYTES: usize = 1 << 20;

/// The lines that have come from a pipe and have not been read yet. It is given bytes as they
/// arrive, so a deadline may fall in the middle of a line and lose nothing.
#[derive(Debug)]
pub(super) struct Inbox {
    splitter: LineSplitter,
    whole: Queue<String>,
    closed: bool,
}

impl Default for Inbox {
    fn default() -> Self {
        Self { splitter: LineSplitter::new(MAX_LINE_BYTES), whole: Queue::new(), closed: false }
    }
}

impl Inbox {
    pub fn push(&mut self, mut bytes: &[u8]) {
        while self.splitter.take(&mut bytes) {
            self.keep_line();
        }
    }

    /// The pipe has ended, and with it the last line.
    pub fn close(&mut self) {
        if self.splitter.finish() {
            self.keep_line();
        }
        self.closed = true;
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Moves the next line that is not empty into `line`, if one is whole.
    pub fn pop(&mut self, line: &mut String) -> bool {
        self.whole.pop().map(|next| *line = next).is_some()
    }

    fn keep_line(&mut self) {
        let line = self.splitter.line();
        if !line.is_empty() {
            self.whole.push(line.to_owned());
        }
    }
}

/// One `poll` on the caller's thread serves all three pipes, so no reply passes between threads.
#[cfg(unix)]
mod polled {
    use std::fs::File;
    use std::io::{self, ErrorKind, Read, Write};
    use std::os::fd::{AsFd, OwnedFd};
    use std::time::Duration;

    use nix::fcntl::{FcntlArg, OFlag, fcntl};
    use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
    use smallvec::SmallVec;

    use super::{ChildStdin, Handles, Inbox};

    pub struct Pipes {
        stdin: Option<ChildStdin>,
        /// What stdin has had no room for.
        unsent: Vec<u8>,
        outputs: [File; 2],
        chunk: Box<[u8]>,
    }

    impl Pipes {
        pub fn connect((stdin, stdout, stderr): Handles) -> io::Result<Self> {
            fcntl(&stdin, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
            let outputs = [OwnedFd::from(stdout).into(), OwnedFd::from(stderr).into()];
            Ok(Self {
                stdin: Some(stdin),
                unsent: Vec::new(),
                outputs,
                chunk: vec![0; 1 << 16].into(),
            })
        }

        /// Never waits, and never fails. A broken pipe shows later, when no reply comes.
        pub fn write(&mut self, bytes: &[u8]) {
            let Some(stdin) = &mut self.stdin else { return };
            self.unsent.extend_from_slice(bytes);
            match stdin.write(&self.unsent) {
                Ok(written) => drop(self.unsent.drain(..written)),
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                Err(_) => self.unsent.clear(),
            }
        }

        pub fn close_input(&mut self) {
            self.stdin = None;
        }

        /// Moves what comes within `timeout` into the inboxes, and says whether anything came.
        pub fn wait(&mut self, timeout: Duration, inboxes: [&mut Inbox; 2]) -> bool {
            let any_output = self.read(timeout, inboxes);
            if !self.unsent.is_empty() {
                self.write(&[]);
            }
            any_output
        }

        /// Sleeps until there is output to read, or room for what is unsent.
        fn read(&mut self, timeout: Duration, inboxes: [&mut Inbox; 2]) -> bool {
            let backed_up = self.stdin.as_ref().filter(|_| !self.unsent.is_empty());
            let open: SmallVec<[_; 2]> =
                self.outputs.iter().zip(inboxes).filter(|(_, inbox)| !inbox.is_closed()).collect();
            let reads = open.iter().map(|&(pipe, _)| PollFd::new(pipe.as_fd(), PollFlags::POLLIN));
            let write = backed_up.map(|pipe| PollFd::new(pipe.as_fd(), PollFlags::POLLOUT));
            let mut watched: SmallVec<[_; 3]> = reads.chain(write).collect();
            let milliseconds = timeout.as_micros().div_ceil(1000);
            if poll(&mut watched, milliseconds.try_into().unwrap_or(PollTimeout::MAX)).is_err() {
                return false;
            }
            let mut any_output = false;
            for ((mut pipe, inbox), polled) in open.into_iter().zip(&watched) {
                if polled.any() != Some(false) {
                    any_output = true;
                    match pipe.read(&mut self.chunk) {
                        Err(error) if error.kind() == ErrorKind::Interrupted => {}
                        Ok(0) | Err(_) => inbox.close(),
                        Ok(size) => inbox.push(&self.chunk[..size]),
                    }
                }
            }
            any_output
        }
    }
}

/// Where there is no `poll`, a thread waits on each pipe.
#[cfg(not(unix))]
mod threaded {
    use std::io::{self, Read, Write};
    use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
    use std::thread;
    use std::time::Duration;

    use super::{Handles, Inbox};

    /// Which output it came from, and the bytes, of which there are none at its end.
    type Chunk = (usize, Vec<u8>);

    pub struct Pipes {
        unsent: Option<Sender<Vec<u8>>>,
        chunks: Receiver<Chunk>,
    }

    impl Pipes {
        pub fn connect((mut stdin, stdout, stderr): Handles) -> io::Result<Self> {
            let (unsent, to_write) = mpsc::channel::<Vec<u8>>();
            thread::Builder::new()
                .spawn(move || to_write.iter().try_for_each(|bytes| stdin.write_all(&bytes)))?;
            let (sender, chunks) = mpsc::sync_channel(4);
            forward(0, stdout, sender.clone())?;
            forward(1, stderr, sender)?;
            Ok(Self { unsent: Some(unsent), chunks })
        }

        /// Never waits, and never fails. A broken pipe shows later, when no reply comes.
        pub fn write(&mut self, bytes: &[u8]) {
            if let Some(unsent) = &self.unsent {
                let _ = unsent.send(bytes.to_vec());
            }
        }

        pub fn close_input(&mut self) {
            self.unsent = None;
        }

        /// Moves what comes within `timeout` into the inboxes, and says whether anything came.
        pub fn wait(&mut self, timeout: Duration, inboxes: [&mut Inbox; 2]) -> bool {
            match self.chunks.recv_timeout(timeout) {
                Ok((which, bytes)) if bytes.is_empty() => inboxes[which].close(),
                Ok((which, bytes)) => inboxes[which].push(&bytes),
                Err(_) => return false,
            }
            true
        }
    }

    fn forward(
        which: usize,
        mut pipe: impl Read + Send + 'static,
        chunks: SyncSender<Chunk>,
    ) -> io::Result<()> {
        let mut chunk = vec![0; 1 << 16];
        let serve = move || {
            loop {
                let size = pipe.read(&mut chunk).unwrap_or(0);
                if chunks.send((which, chunk[..size].to_vec())).is_err() || size == 0 {
                    break;
                }
            }
        };
        thread::Builder::new().spawn(serve).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> Vec<String> {
        let mut inbox = Inbox::default();
        pieces.into_iter().for_each(|piece| inbox.push(piece));
        inbox.close();
        inbox.whole.iter().cloned().collect()
    }

    #[test]
    fn lines_do_not_depend_on_the_pieces() {
        let text = "id name é\r\n\nreadyok\rbestmove 1:1".as_bytes();
        for size in 1..=text.len() {
            assert_eq!(lines(text.chunks(size)), ["id name é", "readyok", "bestmove 1:1"]);
        }
    }

    #[test]
    fn a_long_line_is_cut_and_the_next_is_whole() {
        let long = vec![b'x'; MAX_LINE_BYTES - 1];
        let read = lines([&long[..], &long[..], b"bestmove 1:1\nreadyok\n"]);
        assert_eq!(read, ["x".repeat(MAX_LINE_BYTES), "readyok".to_owned()]);
    }
}
