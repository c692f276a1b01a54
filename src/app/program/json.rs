//! Writing JSON that is safe to show on a terminal.
//!
//! JSON itself escapes only the characters below U+0020. Others, such as U+009B and U+202E, can
//! also steer a terminal, and may be in an engine's name. These functions escape those too.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Serializer;
use serde_json::ser::Formatter;

use crate::game::is_control_code;

/// Writes `value` on one line, with no line ending.
pub(crate) fn write(out: impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut Serializer::with_formatter(out, Escaping))?)
}

/// The text that [`write()`] would write.
pub(crate) fn to_string(value: &impl Serialize) -> io::Result<String> {
    let mut bytes = Vec::new();
    write(&mut bytes, value)?;
    String::from_utf8(bytes).map_err(io::Error::other)
}

/// The same text with a line ending, as bytes.
pub(crate) fn line(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(512);
    write(&mut bytes, value)?;
    bytes.push(b'\n');
    Ok(bytes)
}

struct Escaping;

impl Formatter for Escaping {
    #[inline]
    fn write_string_fragment<W>(&mut self, out: &mut W, text: &str) -> io::Result<()>
    where
        W: ?Sized + Write,
    {
        // JSON has escaped what lies below the space, and the rest of ASCII is safe but for DEL.
        if text.bytes().all(|byte| byte < 0x7f) {
            return out.write_all(text.as_bytes());
        }
        let mut written = 0;
        for (at, c) in text.char_indices().filter(|&(_, c)| is_control_code(c)) {
            write!(out, "{}\\u{:04x}", &text[written..at], u32::from(c))?;
            written = at + c.len_utf8();
        }
        out.write_all(&text.as_bytes()[written..])
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_steers_a_terminal_is_escaped_and_reads_back() {
        let name = "é\u{9b}2J\"\u{202e}\u{7f}\u{1b}!";
        let json = super::to_string(&name).unwrap();
        assert_eq!(json, r#""é\u009b2J\"\u202e\u007f\u001b!""#);
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), name);
    }
}
