//! An engine's pipes where there is no `poll`: a thread waits on each.

use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use super::group::{Ends, lock};
use super::inbox::Inbox;

/// Which output it came from, and the bytes, of which there are none at its end.
type Chunk = (usize, Vec<u8>);

pub(super) fn connect((mut stdin, stdout, stderr): Ends) -> io::Result<(Input, Outputs)> {
    let (input, unsent) = unbounded::<Vec<u8>>();
    thread::Builder::new()
        .spawn(move || unsent.iter().try_for_each(|bytes| stdin.write_all(&bytes)))?;
    let (sender, chunks) = bounded(4);
    forward(0, stdout, sender.clone())?;
    forward(1, stderr, sender)?;
    Ok((Input(Arc::new(Mutex::new(Some(input)))), Outputs(chunks)))
}

fn forward(
    which: usize,
    mut pipe: impl Read + Send + 'static,
    chunks: Sender<Chunk>,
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

/// The engine's stdin. Writing never waits, and never fails: silence tells of a broken pipe.
#[derive(Clone)]
pub(super) struct Input(Arc<Mutex<Option<Sender<Vec<u8>>>>>);

impl Input {
    pub fn write(&self, bytes: &[u8]) {
        if let Some(writer) = &*lock(&self.0) {
            let _ = writer.send(bytes.to_vec());
        }
    }

    pub fn close(&self) {
        *lock(&self.0) = None;
    }
}

/// The engine's stdout and stderr.
pub(super) struct Outputs(Receiver<Chunk>);

impl Outputs {
    /// Moves what comes within `patience` into the inboxes, and says whether anything came.
    pub fn wait(&mut self, patience: Duration, inboxes: [&mut Inbox; 2]) -> bool {
        match self.0.recv_timeout(patience) {
            Ok((which, bytes)) if bytes.is_empty() => inboxes[which].close(),
            Ok((which, bytes)) => inboxes[which].push(&bytes),
            Err(_) => return false,
        }
        true
    }
}
