//! Reading what people write, and wording what they read. It knows no game.
//!
//! This file has the error for bad input, and what messages need: plurals, lists, and a safe way to
//! quote a user's text.

mod csv_table;
mod lines;
mod numbers;

use std::fmt::Display;
use std::iter;

pub use csv_table::Table;
pub(crate) use csv_table::{NOT_UTF8, headings_of, separator_of};
pub use lines::{Decoded, LineError, decode};
pub(crate) use lines::{LineSplitter, Lines};
pub(crate) use numbers::*;

/// Input that is refused, such as text that is no game, move or position. It names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InputError(pub(crate) String);

/// Whether a character could end a line, steer a terminal, or reorder the text around it.
pub(crate) fn is_control_code(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Someone else's text, with the characters that could end a line or steer a terminal escaped.
pub(crate) fn escape_controls(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_control_code(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// A word at fault, as a message shows it: escaped, in quotes, and cut short if it is long.
pub(crate) fn quoted(word: &str) -> String {
    const MAX_CHARACTERS: usize = 48;
    match word.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("'{}...'", escape_controls(&word[..end])),
        None => format!("'{}'", escape_controls(word)),
    }
}

/// Writes a number as `1,234,567`.
pub(crate) fn with_commas(number: u64) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// `1 stick`, `2 sticks`.
pub(crate) fn pluralize(number: u64, noun: &str) -> String {
    format!("{number} {}", noun_for(number, noun))
}

/// `1 ply`, `2,000 plies`.
pub(crate) fn pluralize_grouped(number: u64, noun: &str) -> String {
    format!("{} {}", with_commas(number), noun_for(number, noun))
}

/// The form of a noun that follows `number`.
pub(crate) fn noun_for(number: u64, noun: &str) -> String {
    match (number, noun) {
        (1, _) => noun.to_owned(),
        (_, "ply") => "plies".to_owned(),
        (_, "leaf") => "leaves".to_owned(),
        _ => format!("{noun}s"),
    }
}

/// The text with a capital.
pub(crate) fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `1, 3 or 4`, with a long list cut short in the middle.
pub(crate) fn join_list<T: Display>(
    items: impl IntoIterator<Item = T>,
    conjunction: &str,
) -> String {
    const MAX_ITEMS: usize = 12;
    let mut words: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if words.len() > MAX_ITEMS {
        words.splice(MAX_ITEMS - 2..words.len() - 1, ["...".to_owned()]);
    }
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => words.concat(),
    }
}

/// The lines of a text, broken at spaces so that none has more than `length` characters. A longer
/// word is broken too.
pub(crate) fn wrapped(text: &str, length: usize) -> impl Iterator<Item = &str> {
    text.split('\n').flat_map(move |line| {
        let mut rest = Some(line);
        iter::from_fn(move || {
            let text = rest.take()?;
            let Some((end, _)) = text.char_indices().nth(length) else { return Some(text) };
            let (line, next) = match text[..end].rfind(' ') {
                Some(space) => (&text[..space], &text[space + 1..]),
                None => text.split_at(end),
            };
            rest = Some(next);
            Some(line)
        })
    })
}
