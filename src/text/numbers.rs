//! Whole numbers as people write them, and the punctuation between those of a list.

use super::{InputError, quoted};

pub(crate) const OPENING_BRACKETS: [char; 3] = ['[', '(', '{'];
pub(crate) const CLOSING_BRACKETS: [char; 3] = [']', ')', '}'];
pub(crate) const QUOTES: [char; 6] = ['"', '\'', '\u{2018}', '\u{2019}', '\u{201c}', '\u{201d}'];

/// The marks that people put between groups of three digits. A point is not among them, since
/// `1.000` may be 1.
pub(crate) const GROUP_MARKS: [char; 8] =
    [',', '_', ' ', '\'', '\u{2019}', '\u{a0}', '\u{2009}', '\u{202f}'];

/// Reads one whole number, such as `1500000`, `1,500,000` or `1_500_000`. `what` names it in the
/// error, as in `a heap`.
pub(crate) fn parse_number(text: &str, what: &str) -> Result<u64, InputError> {
    if let Ok(number) = text.parse() {
        return Ok(number);
    }
    let text = text.trim();
    let digits = if is_grouped(text) { text.replace(GROUP_MARKS, "") } else { text.to_owned() };
    digits.parse().map_err(|_| {
        let shown = quoted(text);
        InputError(if is_digits(&digits) {
            format!("{shown} is too large: {what} is at most {}", u64::MAX)
        } else if text.strip_prefix('-').is_some_and(|rest| is_digits(rest) || is_grouped(rest)) {
            format!("{shown} is negative: {what} is a whole number from 0 up")
        } else {
            format!("{shown} is not a whole number, as {what} must be")
        })
    })
}

/// Whether `text` has the shape of `12,345,678`: up to three digits that do not start with 0, and
/// then groups of three, each behind the same mark.
pub(crate) fn is_grouped(text: &str) -> bool {
    let Some(mark) = text.chars().find(|c| GROUP_MARKS.contains(c)) else { return false };
    let mut groups = text.split(mark);
    groups.next().is_some_and(|first| is_digits(first) && first.len() <= 3)
        && !text.starts_with('0')
        && groups.all(|group| is_digits(group) && group.len() == 3)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The words of a list, however it is punctuated.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

pub(crate) fn is_bracket(c: char) -> bool {
    OPENING_BRACKETS.contains(&c) || CLOSING_BRACKETS.contains(&c)
}

/// Whether a character may stand between the items of a list.
#[inline]
pub(crate) fn is_separator(c: char) -> bool {
    match c {
        '0'..='9' => false,
        ' ' | ',' | ';' | '|' | '\u{feff}' => true,
        _ => c.is_whitespace() || is_bracket(c) || QUOTES.contains(&c),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::with_commas;

    #[test]
    fn digits_are_grouped_from_the_right_and_read_back() {
        let numbers = [0, 999, 1000, 123_456, 1_234_567];
        assert_eq!(numbers.map(with_commas), ["0", "999", "1,000", "123,456", "1,234,567"]);
        for (number, mark) in numbers.into_iter().flat_map(|n| GROUP_MARKS.map(|mark| (n, mark))) {
            let text = with_commas(number).replace(',', &mark.to_string());
            assert_eq!(parse_number(&format!(" {text} "), "a heap"), Ok(number));
        }
    }

    #[test]
    fn any_other_shape_is_refused_with_its_cause() {
        let refusal = |text| parse_number(text, "a heap").unwrap_err().to_string();
        for text in ["", "1,5", "0,500", "1234,567", "1,234 567", "1.000", ",000", "1,000,"] {
            assert!(refusal(text).contains("is not a whole number"), "{text}");
        }
        assert!(refusal("-1,000").contains("is negative"));
        assert!(refusal("18,446,744,073,709,551,616").contains("is too large"));
    }
}
