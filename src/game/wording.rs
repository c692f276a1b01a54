//! The small pieces of language that messages share.

use std::fmt::Display;

use super::NotationError;

/// Someone else's text, with the characters that could end a line or steer a terminal escaped.
pub(crate) fn plain(text: &str) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// A word at fault, as a message shows it: [`plain`], in quotes, and cut short if it is long.
pub(crate) fn quoted(word: &str) -> String {
    const LONGEST: usize = 48;
    match word.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("'{}...'", plain(&word[..end])),
        None => format!("'{}'", plain(word)),
    }
}

/// `1 stick`, `2 sticks`.
pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `1, 3 or 4`, with a long list cut short in the middle.
pub(crate) fn listed<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    const MOST: usize = 12;
    let mut words: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if words.len() > MOST {
        words.splice(MOST - 2..words.len() - 1, ["...".to_owned()]);
    }
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => words.concat(),
    }
}

/// Reads a whole number. `what` names it in the error, as in `a heap`.
pub(crate) fn parse_number(word: &str, what: &str) -> Result<u64, NotationError> {
    word.parse().map_err(|_| {
        let digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
        let word_shown = quoted(word);
        NotationError(if digits(word) {
            format!("{word_shown} is too large: {what} is at most {}", u64::MAX)
        } else if word.strip_prefix('-').is_some_and(digits) {
            format!("{word_shown} is negative: {what} is a whole number from 0 up")
        } else {
            format!("{word_shown} is not a whole number, as {what} must be")
        })
    })
}
