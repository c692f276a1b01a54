//! Text as people save it, a line at a time: the one reader under position lists, records and
//! the protocol.
//!
//! It takes UTF-8 and UTF-16, with or without a byte order mark, and lines that end in LF, CRLF
//! or CR. It never waits for input beyond the end of a line, and its memory is bounded.

use std::io::{self, BufRead};

/// The most bytes in a line.
pub(crate) const MAX_LINE: usize = 16 << 20;

#[derive(Debug, thiserror::Error)]
pub(crate) enum LineError {
    /// The next call goes on after the line.
    #[error("the line is longer than {} bytes", .0)]
    TooLong(usize),
    #[error(transparent)]
    Io(#[from] io::Error),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Encoding {
    Utf8,
    Utf16 { big_endian: bool },
}

impl Encoding {
    /// Goes by the byte order mark, if there is one.
    fn of(start: &[u8]) -> Self {
        match start {
            [0xff, 0xfe, ..] => Self::Utf16 { big_endian: false },
            [0xfe, 0xff, ..] => Self::Utf16 { big_endian: true },
            _ => Self::of_ascii(start),
        }
    }

    /// Goes by the zero halves of the first two characters.
    fn of_ascii(start: &[u8]) -> Self {
        match start.strip_prefix(b"\xff\xfe").or(start.strip_prefix(b"\xfe\xff")).unwrap_or(start) {
            [1..=0x7f, 0, 1..=0x7f, 0, ..] => Self::Utf16 { big_endian: false },
            [0, 1..=0x7f, 0, 1..=0x7f, ..] => Self::Utf16 { big_endian: true },
            _ => Self::Utf8,
        }
    }
}

/// A reader of lines. Bytes that are not text become U+FFFD, so they show in an error.
#[derive(Debug)]
pub(crate) struct Lines<R> {
    input: R,
    limit: usize,
    encoding: Option<Encoding>,
    detect: fn(&[u8]) -> Encoding,
    bytes: Vec<u8>,
    text: String,
    number: u64,
    after_cr: bool,
    in_long_line: bool,
    terminated: bool,
}

impl<R: BufRead> Lines<R> {
    /// A reader of lines of up to [`MAX_LINE`] bytes.
    pub fn new(input: R) -> Self {
        Self::with_limit(input, MAX_LINE)
    }

    /// A reader of text that opens with an ASCII word. Two stray bytes that look like the mark of
    /// UTF-16 then spoil one line, and not all that follow.
    pub fn of_commands(input: R) -> Self {
        Self { detect: Encoding::of_ascii, ..Self::new(input) }
    }

    pub fn with_limit(input: R, limit: usize) -> Self {
        Self {
            input,
            limit,
            encoding: None,
            detect: Encoding::of,
            bytes: Vec::new(),
            text: String::new(),
            number: 0,
            after_cr: false,
            in_long_line: false,
            terminated: true,
        }
    }

    /// The number of the line last read, counted from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether the line last read had a line ending, which only the last of a file can lack.
    pub fn terminated(&self) -> bool {
        self.terminated
    }

    /// Whether the input has turned out to be UTF-16.
    pub fn is_utf16(&self) -> bool {
        matches!(self.encoding, Some(Encoding::Utf16 { .. }))
    }

    /// The next line, without its ending or a byte order mark, or `None` at the end of input.
    pub fn next_line(&mut self) -> Result<Option<&str>, LineError> {
        self.bytes.clear();
        let ended = loop {
            let ending = match self.gather() {
                Ok(Gathered::EndOfInput) => break false,
                Ok(Gathered::Part) => None,
                Ok(Gathered::Ending(ending)) => Some(ending),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(error.into()),
            };
            if ending.is_none() && self.bytes.is_empty() {
                continue;
            }
            let closes_crlf = self.after_cr && self.bytes.is_empty() && ending == Some(b'\n');
            self.after_cr = ending == Some(b'\r');
            if self.in_long_line {
                self.bytes.clear();
                self.in_long_line = ending.is_none();
            } else if self.bytes.len() > self.limit {
                self.in_long_line = ending.is_none();
                self.number += 1;
                return Err(LineError::TooLong(self.limit));
            } else if ending.is_some() && !closes_crlf {
                break true;
            }
        };
        if !ended && self.bytes.is_empty() {
            return Ok(None);
        }
        self.terminated = ended;
        self.number += 1;
        Ok(Some(self.decode()))
    }

    /// Moves what is at hand of the current line into `bytes`.
    fn gather(&mut self) -> io::Result<Gathered> {
        let chunk = self.input.fill_buf()?;
        if chunk.is_empty() {
            return Ok(Gathered::EndOfInput);
        }
        if let Encoding::Utf16 { big_endian } =
            *self.encoding.get_or_insert_with(|| (self.detect)(chunk))
        {
            return self.gather_unit(big_endian);
        }
        let end = chunk.iter().position(|&b| b == b'\n' || b == b'\r');
        self.bytes.extend_from_slice(&chunk[..end.unwrap_or(chunk.len())]);
        let (gathered, used) = end
            .map_or((Gathered::Part, chunk.len()), |end| (Gathered::Ending(chunk[end]), end + 1));
        self.input.consume(used);
        Ok(gathered)
    }

    /// Moves one UTF-16 unit into `bytes`, low byte first. Half a unit becomes U+FFFD.
    fn gather_unit(&mut self, big_endian: bool) -> io::Result<Gathered> {
        let mut unit = [0; 2];
        match self.input.read_exact(&mut unit) {
            Ok(()) if big_endian => unit.reverse(),
            Ok(()) => {}
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                unit = 0xfffd_u16.to_le_bytes();
            }
            Err(error) => return Err(error),
        }
        if let [ending @ (b'\n' | b'\r'), 0] = unit {
            return Ok(Gathered::Ending(ending));
        }
        self.bytes.extend(unit);
        Ok(Gathered::Part)
    }

    /// The text of the line last read, or as much of it as was read if it was too long.
    pub fn decode(&mut self) -> &str {
        self.text.clear();
        if self.is_utf16() {
            let units =
                self.bytes.chunks_exact(2).map(|unit| u16::from_le_bytes([unit[0], unit[1]]));
            self.text.extend(
                char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)),
            );
        } else if let Ok(text) = str::from_utf8(&self.bytes) {
            return text.trim_start_matches('\u{feff}');
        } else {
            self.text.push_str(&String::from_utf8_lossy(&self.bytes));
        }
        self.text.trim_start_matches('\u{feff}')
    }
}

enum Gathered {
    Part,
    Ending(u8),
    EndOfInput,
}
