//! Whole numbers as people write them: one alone, or the sizes of a position's heaps.
//!
//! A position has this grammar, in which a gap is any run of spaces, `,` `;` `|`, quotes and
//! brackets:
//!
//! ```text
//! position = { gap size } gap
//! ```
//!
//! The gaps are then checked, so that text which could be read in two ways is refused.

use nom::bytes::complete::{take_till1, take_while};
use nom::multi::fold_many_m_n;
use nom::{Offset, Parser};
use smallvec::SmallVec;

use super::{InputError, quoted};

pub(super) const OPENING_BRACKETS: [char; 3] = ['[', '(', '{'];
pub(super) const CLOSING_BRACKETS: [char; 3] = [']', ')', '}'];
const QUOTES: [char; 6] = ['"', '\'', '\u{2018}', '\u{2019}', '\u{201c}', '\u{201d}'];

/// The marks that people put between groups of three digits. A point is not among them, since
/// `1.000` may be 1.
const GROUP_MARKS: [char; 8] = [',', '_', ' ', '\'', '\u{2019}', '\u{a0}', '\u{2009}', '\u{202f}'];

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

/// One heap as it is written: the gap before it, and its size.
#[derive(Clone, Copy)]
struct Written<'a> {
    gap: &'a str,
    size: &'a str,
}

/// Reads the sizes of up to `max_heaps` heaps.
pub(crate) fn read_sizes<'a>(text: &'a str, max_heaps: usize) -> Result<Vec<u64>, InputError> {
    let heap = (take_while::<_, _, ()>(is_separator), take_till1(is_separator));
    let push = |mut heaps: SmallVec<[Written<'a>; 8]>, (gap, size)| {
        heaps.push(Written { gap, size });
        heaps
    };
    let mut position = fold_many_m_n(0, max_heaps + 1, heap, SmallVec::new, push);
    let (_last_gap, heaps) = position.parse(text).unwrap_or_default();
    let mut sizes = Vec::with_capacity(heaps.len());
    for heap in &heaps {
        sizes.push(read_size(heap.size)?);
    }
    if sizes.len() > max_heaps {
        return Err(InputError(format!("a position has at most {max_heaps} heaps")));
    }
    check_gaps(text, &heaps)?;
    Ok(sizes)
}

/// A table with empty cells is often saved with `3.0` for 3. `3.000` may be 3000, so it is refused.
fn read_size(word: &str) -> Result<u64, InputError> {
    word.parse().or_else(|_| {
        let whole = word.strip_suffix(".0").or(word.strip_suffix(".00")).unwrap_or(word);
        whole.parse().or_else(|_| parse_number(word, "a heap"))
    })
}

/// Refuses a gap that hides an empty cell, ends a position, or may be a part of a number.
fn check_gaps(text: &str, heaps: &[Written]) -> Result<(), InputError> {
    let Some((first, others)) = heaps.split_first() else { return Ok(()) };
    // Most positions are as plain as `3 4 5`, and a long list of them should be read quickly.
    if first.gap.is_empty() && others.iter().all(|it| it.gap == " " && !it.size.starts_with('0')) {
        return Ok(());
    }
    let empty_cell = |heap: usize| {
        InputError(format!("there is an empty cell before heap {heap}: write 0 for an empty heap"))
    };
    // A bar opens a row of Markdown, and a tab may only indent a line that has no other tabs.
    if first.gap.contains([',', ';'])
        || first.gap.bytes().filter(|&byte| byte == b'|').count() > 1
        || first.gap.contains('\t') && others.iter().any(|heap| heap.gap == "\t")
    {
        return Err(empty_cell(1));
    }
    let has_gap = |test: fn(&str) -> bool| others.iter().any(|heap| test(heap.gap));
    let has_only_commas = !has_gap(|gap| gap != ",");
    let has_only_spaces = !has_gap(|gap| gap != " " && gap.contains([',', ';', '|', '\t']));
    let has_cells =
        !has_only_commas && !has_only_spaces && has_gap(|gap| gap.contains([';', '|', '\t']));

    for (index, (before, &Written { gap, size })) in heaps.iter().zip(others).enumerate() {
        let may_be_thousands =
            size.len() == 3 && before.size.len() <= 3 && !before.size.starts_with('0');
        // The two sizes, with any more groups of three digits that follow in the same way.
        let number = || {
            let groups = others[index + 1..]
                .iter()
                .take_while(|next| next.gap == gap && next.size.len() == 3);
            let last = groups.last().map_or(size, |heap| heap.size);
            &text[text.offset(before.size)..text.offset(last) + last.len()]
        };
        let is_quoted = || {
            before.gap.ends_with(QUOTES)
                && text[text.offset(number()) + number().len()..].starts_with(QUOTES)
        };
        let may_be_one_number = match gap {
            " " => may_be_thousands && (size.starts_with('0') || !has_only_spaces),
            "," if may_be_thousands => size.starts_with('0') || !has_only_commas || is_quoted(),
            // This may be a decimal comma.
            "," => {
                has_cells
                    || is_quoted()
                    || !has_only_commas && size.bytes().all(|digit| digit == b'0')
            }
            _ if gap.contains(is_bracket) => {
                let text = quoted(text.trim());
                return Err(InputError(format!(
                    "{text} has brackets among its heaps: write one position to a line"
                )));
            }
            _ if gap.matches([',', ';', '|']).count() > 1 || gap.matches('\t').count() > 1 => {
                return Err(empty_cell(index + 2));
            }
            _ => may_be_thousands && gap.strip_prefix(GROUP_MARKS) == Some(""),
        };
        if may_be_one_number {
            let advice = match gap {
                "," => "it without commas, or with a space after each",
                _ => "a heap's digits together, with no leading zeros",
            };
            return Err(InputError(format!(
                "{} could be one heap or several: write {advice}",
                quoted(number())
            )));
        }
    }
    Ok(())
}

/// The words of a list, however it is punctuated.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

fn is_bracket(c: char) -> bool {
    OPENING_BRACKETS.contains(&c) || CLOSING_BRACKETS.contains(&c)
}

#[inline]
pub(super) fn is_separator(c: char) -> bool {
    !c.is_ascii_digit()
        && (c.is_whitespace()
            || matches!(c, ',' | ';' | '|' | '\u{feff}')
            || is_bracket(c)
            || QUOTES.contains(&c))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::with_commas;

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
