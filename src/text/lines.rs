//! Turns bytes into lines of text, which may end in LF, CRLF or CR.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytes;

use super::InputError;

/// The most bytes in a line, unless a reader sets its own limit.
pub(super) const MAX_LINE_BYTES: usize = 16 << 20;

/// A reader that gives UTF-8.
pub type Decoded<R> = BufReader<DecodeReaderBytes<R, Vec<u8>>>;

/// Reads a file that is UTF-8, or UTF-16 with a byte order mark.
///
/// It waits for three bytes to look for the mark. So it is not for a live pipe, whose writer may
/// send `7` and wait for an answer. Such a pipe is UTF-8.
pub fn decode<R: Read>(input: R) -> Decoded<R> {
    BufReader::with_capacity(1 << 16, DecodeReaderBytes::new(input))
}

/// Why a file of lines, such as a list or a table, gave no entry.
#[derive(Debug, thiserror::Error)]
pub enum LineError {
    /// A line is wrong. The lines after it can still be read.
    #[error("line {line}: {cause}")]
    Invalid {
        /// Its number, counted from 1.
        line: u64,
        /// What is wrong with it.
        cause: InputError,
    },
    /// The input could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl LineError {
    pub(crate) fn at(line: u64, cause: impl Into<String>) -> Self {
        Self::Invalid { line, cause: InputError(cause.into()) }
    }
}

/// Reads lines of UTF-8, and never waits for input beyond the end of one.
#[derive(Debug)]
pub(crate) struct Lines<R> {
    input: R,
    splitter: LineSplitter,
    /// The number of the line last read, counted from 1.
    pub number: u64,
    /// Whether the line last read had a line ending, which only the last of a file can lack.
    pub terminated: bool,
    is_put_back: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self::with_limit(input, MAX_LINE_BYTES)
    }

    pub fn with_limit(input: R, limit: usize) -> Self {
        let splitter = LineSplitter::new(limit);
        Self { input, splitter, number: 0, terminated: true, is_put_back: false }
    }

    /// The next line, or `None` at the end of input. A line is invalid only if it is too long.
    pub fn next_line(&mut self) -> Result<Option<&str>, LineError> {
        let mut is_complete = std::mem::take(&mut self.is_put_back);
        while !is_complete {
            let bytes = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                bytes => bytes?,
            };
            let (length, mut rest) = (bytes.len(), bytes);
            if length > 0 {
                is_complete = self.splitter.take(&mut rest);
                let used = length - rest.len();
                self.input.consume(used);
            } else if self.splitter.finish() {
                (is_complete, self.terminated) = (true, false);
            } else {
                return Ok(None);
            }
            self.number += u64::from(is_complete);
        }
        if self.splitter.is_too_long {
            let cause = format!("the line is longer than {} bytes", self.splitter.limit);
            return Err(LineError::at(self.number, cause));
        }
        Ok(Some(self.last_line()))
    }

    /// The line last read, or its start if it was too long. It is without the Ctrl-Z that old
    /// programs end a file with.
    pub fn last_line(&mut self) -> &str {
        self.splitter.line().trim_end_matches('\u{1a}')
    }

    /// Makes [`Self::next_line`] give the same line again.
    pub fn put_back(&mut self) {
        self.is_put_back = true;
    }
}

/// Cuts bytes into lines, in bounded memory. It is given the bytes as they arrive and never waits
/// for more, so a deadline may fall in the middle of a line and lose nothing.
#[derive(Debug, Default)]
pub(crate) struct LineSplitter {
    limit: usize,
    line: Vec<u8>,
    /// Whether `line` has been handed out, so that the next bytes start a new one.
    is_complete: bool,
    /// Whether `line` is only the start of one that has passed the limit.
    is_too_long: bool,
    /// The last byte, if it ended a line. After a CR, an LF ends no other.
    last_ending: Option<u8>,
    /// Whether the rest of such a line is still to be skipped.
    in_long_line: bool,
}

impl LineSplitter {
    /// A splitter for lines of up to `limit` bytes.
    pub fn new(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    /// Takes bytes from the front of `input` until a line is complete or too long, or else takes
    /// them all. It says whether there is a line.
    pub fn take(&mut self, input: &mut &[u8]) -> bool {
        self.forget_complete_line();
        while !input.is_empty() {
            if self.last_ending.take() == Some(b'\r') && input[0] == b'\n' {
                *input = &input[1..];
                continue;
            }
            let ending = input.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let part = &input[..ending.unwrap_or(input.len())];
            self.last_ending = ending.map(|at| input[at]);
            *input = &input[ending.map_or(input.len(), |at| at + 1)..];
            if self.in_long_line {
                self.in_long_line = ending.is_none();
                continue;
            }
            let room = self.limit - self.line.len();
            self.line.extend_from_slice(&part[..part.len().min(room)]);
            self.is_too_long = part.len() > room;
            if self.is_too_long || ending.is_some() {
                self.is_complete = true;
                self.in_long_line = ending.is_none();
                return true;
            }
        }
        false
    }

    /// Completes the last line at the end of input, and says whether one had been begun.
    pub fn finish(&mut self) -> bool {
        self.forget_complete_line();
        self.is_complete = !self.line.is_empty();
        self.is_complete
    }

    /// The line just completed, without its ending or a byte order mark. Bytes that are not UTF-8
    /// become U+FFFD, so they show in an error.
    pub fn line(&mut self) -> &str {
        if !self.line.is_ascii()
            && let Cow::Owned(mended) = String::from_utf8_lossy(&self.line)
        {
            self.line = mended.into_bytes();
        }
        str::from_utf8(&self.line).unwrap_or_default().trim_start_matches('\u{feff}')
    }

    fn forget_complete_line(&mut self) {
        if std::mem::take(&mut self.is_complete) {
            self.line.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_do_not_depend_on_how_the_bytes_arrive() {
        let text = b"\xc3\xa9\r\n\n\xff\r\r12345\r\n123456789\r\n123456\nend";
        let expected =
            ["é", "", "\u{fffd}", "", "12345", "12345 and more", "12345 and more", "end"];
        for size in 1..=text.len() {
            let mut lines = Lines::with_limit(BufReader::with_capacity(size, &text[..]), 5);
            for line in expected {
                let more = if lines.next_line().is_err() { " and more" } else { "" };
                assert_eq!(lines.last_line().to_owned() + more, line, "{size}");
                assert_eq!(lines.terminated, line != "end");
            }
            assert_eq!(lines.next_line().unwrap(), None);
        }
    }
}
