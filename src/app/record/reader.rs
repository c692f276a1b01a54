//! Reading a file of records, one at a time.

use std::io::{self, Read};
use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{FORMAT, Record};
use crate::game::{Decoded, InputError, LineError, Lines, decode, escape_controls, quoted};

/// The most bytes in a record, which holds the longest game that a match allows.
const MAX_RECORD: usize = 64 << 20;

/// Why a line gave no record.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The file ends in the middle of a record, as when its writer was killed. The rest is sound.
    #[error("line {0}: the last record is cut short")]
    Torn(u64),
    /// A line is no sound record.
    #[error("line {line}: {cause}")]
    Line {
        /// Its number, counted from 1.
        line: u64,
        /// What is wrong with it.
        cause: InputError,
    },
    /// The input could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A kind of record. Each is stored as a line of JSON that opens with the field `format`.
pub trait StoredRecord: Serialize + DeserializeOwned {
    /// What a message calls it.
    const NAME: &str;
    /// What a message calls the program that writes it.
    const WRITER: &str;
    /// The format that this version writes and reads.
    const FORMAT: u64;

    /// The format that the record has.
    fn format(&self) -> u64;

    /// Checks a record that was read, so that whoever holds one may trust it.
    ///
    /// # Errors
    ///
    /// With what is wrong in it.
    fn check(&self) -> Result<(), InputError>;
}

impl StoredRecord for Record {
    const NAME: &str = "game record";
    const WRITER: &str = "nim";
    const FORMAT: u64 = FORMAT;

    fn format(&self) -> u64 {
        self.format
    }

    fn check(&self) -> Result<(), InputError> {
        self.verify()
    }
}

/// The game records of a file, each replayed by the rules.
pub type Records<R> = RecordReader<R, Record>;

/// The records of a file, each checked. Blank lines and `#` comments are passed over.
#[derive(Debug)]
pub struct RecordReader<R, T> {
    lines: Lines<Decoded<R>>,
    kind: PhantomData<T>,
}

impl<R: Read, T> RecordReader<R, T> {
    /// Records read from `input`.
    pub fn new(input: R) -> Self {
        Self { lines: Lines::with_limit(decode(input), MAX_RECORD), kind: PhantomData }
    }

    pub(crate) fn lines(&self) -> &Lines<Decoded<R>> {
        &self.lines
    }
}

impl<R: Read, T: StoredRecord> Iterator for RecordReader<R, T> {
    type Item = Result<T, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let line = self.lines.number() + 1;
            let text = match self.lines.next_line() {
                Ok(text) => text?.trim(),
                Err(LineError::Io(error)) => return Some(Err(error.into())),
                Err(LineError::Invalid { line, cause }) => {
                    return Some(Err(ReadError::Line { line, cause }));
                }
            };
            if text.is_empty() || text.starts_with('#') {
                continue;
            }
            return Some(match parse(text) {
                Ok(record) => Ok(record),
                Err(cause) if !is_cut_short(text) => Err(ReadError::Line { line, cause }),
                Err(_) if !self.lines.terminated() => Err(ReadError::Torn(line)),
                Err(_) => Err(ReadError::Line {
                    line,
                    cause: InputError("the record is cut short".into()),
                }),
            });
        }
    }
}

fn parse<T: StoredRecord>(text: &str) -> Result<T, InputError> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }

    if !text.starts_with('{') {
        if text
            .contains(|c: char| c == char::REPLACEMENT_CHARACTER || (c.is_control() && c != '\t'))
        {
            return Err(InputError("this is not a record file, which holds text".to_owned()));
        }
        return Err(InputError(format!(
            "{} is not a {}, which is a JSON object",
            quoted(text),
            T::NAME
        )));
    }
    let read = serde_json::from_str::<T>(text);
    let format = match &read {
        Ok(record) => record.format(),
        Err(_) => serde_json::from_str::<Version>(text).map_or(T::FORMAT, |version| version.format),
    };
    if format != T::FORMAT {
        let ours = T::FORMAT;
        return Err(InputError(format!(
            "the record has format {format}, and this version reads {ours}"
        )));
    }
    let record = read.map_err(|error| {
        let cause = error.to_string().replace(" at line 1 column ", " at column ");
        InputError(format!("not a {}: {}", T::NAME, escape_controls(&cause)))
    })?;
    record.check().map(|()| record)
}

/// Whether `text` is the start of a record. A power cut may leave zeros in place of the rest.
fn is_cut_short(text: &str) -> bool {
    const OPENING: &str = "{\"format\":";
    let text = text.trim_end_matches('\0');
    let unfinished = text.parse::<serde_json::Value>().is_err_and(|error| error.is_eof());
    OPENING.starts_with(text) || (text.starts_with(OPENING) && unfinished)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str = r#"{"format":1,"match":"m","index":0,"game":"nim","play":"normal","heaps":[1],"p1":"é\u001b","p2":"\"","moves":[{"move":"1:1","score":{"cp":-1},"time":1.5e-6}],"winner":"p1","termination":"normal"}"#;

    #[test]
    fn a_record_cut_at_any_byte_is_torn() {
        for end in 1..LINE.len() {
            let read = Records::new(&LINE.as_bytes()[..end]).next();
            assert!(matches!(read, Some(Err(ReadError::Torn(1)))), "{end}: {read:?}");
        }
    }

    /// A torn line gets dropped, which a record with a typing error in it must not be.
    #[test]
    fn a_whole_line_is_never_torn() {
        for line in [LINE.to_owned() + ",", LINE.replace("1.5e-6", "NaN")] {
            let read = Records::new(line.as_bytes()).next();
            assert!(matches!(read, Some(Err(ReadError::Line { .. }))), "{read:?}");
        }
    }

    #[test]
    fn a_record_is_written_as_it_was_read() {
        let record = Records::new(LINE.as_bytes()).next().unwrap().unwrap();
        assert_eq!(serde_json::to_string(&record).unwrap(), LINE);
    }
}
