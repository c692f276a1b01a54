//! Prints an output that may be hundreds of megabytes long, within `--timeout` and Ctrl-C.

use std::io::{self, StdoutLock, Write};

use crate::app::program::{Failure, Work};
use crate::search::{Halt, Limits};

/// The limits are checked, and the output sent on, after this many bytes.
const CHUNK: usize = 1 << 16;

/// Prints what `write` writes. Under `--timeout` that is held back until it is whole, so that the
/// time cannot run out on half a document.
pub fn print_whole(
    work: &Work,
    write: impl FnOnce(&mut Printer) -> io::Result<()>,
) -> Result<(), Failure> {
    work.clear();
    let mut printer = Printer {
        out: io::stdout().lock(),
        limits: work.limits(),
        chunk: Vec::with_capacity(CHUNK),
        held: Vec::new(),
        halt: None,
    };
    let written = write(&mut printer).and_then(|()| printer.flush());
    match printer.halt {
        Some(halt) => Err(work.fell_short(halt.to_string())),
        None => Ok(written?),
    }
}

pub struct Printer {
    out: StdoutLock<'static>,
    limits: Limits,
    chunk: Vec<u8>,
    held: Vec<u8>,
    /// Why writing was given up, if it was.
    halt: Option<Halt>,
}

impl Printer {
    #[cold]
    fn end_chunk(&mut self) -> io::Result<()> {
        self.limits.check().map_err(|halt| self.give_up(halt))?;
        if self.limits.deadline.is_none() {
            return self.flush();
        }
        self.held.try_reserve(self.chunk.len()).map_err(|_| self.give_up(Halt::OutOfMemory))?;
        self.held.append(&mut self.chunk);
        Ok(())
    }

    fn give_up(&mut self, halt: Halt) -> io::Error {
        self.halt = Some(halt.clone());
        io::Error::other(halt)
    }
}

impl Write for Printer {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.chunk.len() + bytes.len() > CHUNK {
            self.end_chunk()?;
        }
        self.chunk.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        for bytes in [&mut self.held, &mut self.chunk] {
            self.out.write_all(bytes)?;
            bytes.clear();
        }
        self.out.flush()
    }
}
