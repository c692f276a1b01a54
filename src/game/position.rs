//! A position: numbered heaps of sticks, read as people write them.
//!
//! A position has this grammar, in which a gap is any run of spaces, `,` `;` `|`, quotes and
//! brackets:
//!
//! ```text
//! position = { gap size } gap
//! ```
//!
//! A gap is refused if it hides an empty cell, ends a position, or may be a part of a number.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use itertools::Itertools;
use nom::Offset;

use super::{Move, Rest};
use crate::text::{
    GROUP_MARKS, InputError, QUOTES, is_bracket, is_separator, parse_number, quoted, words,
};

/// A list of heaps. They count from 1 and keep their numbers, so an emptied heap stays as 0.
/// It displays as `1 2 1`, or as `[]` if there are none.
///
/// ```
/// use bouton::game::Position;
///
/// assert_eq!("[1, 2, 1]".parse::<Position>()?, Position::from(vec![1, 2, 1]));
/// assert_eq!("1;2;1".parse::<Position>()?.to_string(), "1 2 1");
/// # Ok::<(), bouton::text::InputError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    heaps: Vec<u64>,
    /// In a sum of games, the part that each heap belongs to.
    parts: Option<Arc<[u32]>>,
}

impl Position {
    /// The most heaps that a written position may have. Splits may add more.
    pub const MAX_HEAPS: usize = 1_000_000;

    pub(crate) fn too_many_heaps() -> InputError {
        InputError(format!("a position has at most {} heaps", Self::MAX_HEAPS))
    }

    /// The size of each heap.
    pub fn heaps(&self) -> &[u64] {
        &self.heaps
    }

    /// A position of a sum of games, with the number of each heap's part.
    pub(crate) fn in_parts(heaps: Vec<u64>, parts: Vec<u32>) -> Self {
        Self { heaps, parts: Some(parts.into()) }
    }

    /// The number of each heap's part, or nothing if this is no sum.
    pub(crate) fn parts(&self) -> &[u32] {
        self.parts.as_deref().unwrap_or_default()
    }

    pub(crate) fn heaps_mut(&mut self) -> &mut Vec<u64> {
        &mut self.heaps
    }

    /// Drops the last heaps, or adds empty ones, so that there are `count`.
    pub(super) fn resize(&mut self, count: usize) {
        self.heaps.resize(count, 0);
        if self.parts().len() > count {
            self.parts = Some(self.parts()[..count].into());
        }
    }

    pub(crate) fn largest_heap(&self) -> u64 {
        self.heaps.iter().copied().max().unwrap_or(0)
    }

    /// The standard form in a game where neither empty heaps nor the order of heaps matter.
    pub(crate) fn sorted_without_empty_heaps(&self) -> Self {
        let mut heaps = self.heaps.clone();
        heaps.retain(|&size| size > 0);
        heaps.sort_unstable();
        heaps.into()
    }

    /// Becomes `other`, in the memory that it already has.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.heaps.clone_from(&other.heaps);
        self.parts.clone_from(&other.parts);
    }

    /// Plays a move that is known to be legal.
    #[inline]
    pub(crate) fn make(&mut self, played: Move) {
        let heap = &mut self.heaps[played.heap - 1];
        *heap -= played.take;
        match played.split {
            None => {}
            Some(Rest::GrownTo(size)) => *heap = size,
            Some(Rest::InTwo(stay)) => {
                let others = std::mem::replace(heap, stay) - stay;
                self.heaps.push(others);
            }
            Some(Rest::InThree(stay, middle)) => {
                let others = std::mem::replace(heap, stay) - stay - middle;
                self.heaps.extend([middle, others]);
            }
        }
    }
}

impl From<Vec<u64>> for Position {
    fn from(heaps: Vec<u64>) -> Self {
        Self { heaps, parts: None }
    }
}

impl FromIterator<u64> for Position {
    fn from_iter<I: IntoIterator<Item = u64>>(heaps: I) -> Self {
        Vec::from_iter(heaps).into()
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.heaps.is_empty() {
            return f.write_str("[]");
        }
        write!(f, "{}", self.heaps.iter().format(" "))
    }
}

impl FromStr for Position {
    type Err = InputError;

    /// Reads sizes apart by spaces, commas, semicolons or bars, in any brackets or quotes.
    fn from_str(text: &str) -> Result<Self, InputError> {
        read_sizes(text, 0).map(Self::from)
    }
}

// The kinds of mark that a gap may have, each as a bit of a set.
const SPACE: u8 = 1;
const COMMA: u8 = 2;
const SEMICOLON_OR_BAR: u8 = 4;
const TAB: u8 = 8;
const BRACKET: u8 = 16;
const OTHER: u8 = 32;
/// The gap has more than one border between cells.
const EMPTY_CELL: u8 = 64;

/// The set of marks in the gap that starts at byte `at`, and where the gap ends.
#[inline(always)]
#[expect(clippy::inline_always, reason = "a call would take as long as the work")]
fn read_gap(text: &str, mut at: usize) -> (u8, usize) {
    let mut marks = 0;
    loop {
        let (mark, alike, length) = match text.as_bytes().get(at) {
            None | Some(b'0'..=b'9') => return (marks, at),
            Some(b' ') => (SPACE, 0, 1),
            Some(b',') => (COMMA, COMMA | SEMICOLON_OR_BAR, 1),
            Some(b';' | b'|') => (SEMICOLON_OR_BAR, COMMA | SEMICOLON_OR_BAR, 1),
            Some(b'\t') => (TAB, TAB, 1),
            Some(_) => match text[at..].chars().next().filter(|&c| is_separator(c)) {
                Some(c) => (if is_bracket(c) { BRACKET } else { OTHER }, 0, c.len_utf8()),
                None => return (marks, at),
            },
        };
        marks |= mark | if marks & alike == 0 { 0 } else { EMPTY_CELL };
        at += length;
    }
}

/// The size that starts at byte `start`, and where it ends. A table with empty cells is often saved
/// with `3.0` for 3. `3.000` may be 3000, so it is refused.
#[inline]
fn read_size(text: &str, start: usize) -> Result<(u64, usize), InputError> {
    let (mut size, mut end) = (0_u64, start);
    loop {
        match text.as_bytes().get(end) {
            // Below this size, no digit can make it overflow.
            Some(digit @ b'0'..=b'9') if size < u64::MAX / 10 => {
                size = 10 * size + u64::from(digit - b'0');
            }
            None | Some(b' ' | b',') => return Ok((size, end)),
            Some(_) => break,
        }
        end += 1;
    }
    let word = words(&text[start..]).next().unwrap_or_default();
    let whole = word.strip_suffix(".0").or(word.strip_suffix(".00")).unwrap_or(word);
    Ok((whole.parse().or_else(|_| parse_number(word, "a heap"))?, start + word.len()))
}

/// Reads the sizes in `text`, whose gaps are known to have the marks `seen`.
fn read_sizes(text: &str, mut seen: u8) -> Result<Vec<u64>, InputError> {
    let (mut sizes, mut doubts) = (Vec::with_capacity(4), 0);
    // The marks of the gap before the next size, where that size starts, and the size before it.
    let (mut marks, mut start, mut before) = (0, read_gap(text, 0).1, 0..0);
    if (1..text.len()).contains(&start) && starts_with_empty_cell(text, start) {
        return Err(empty_cell(1));
    }
    while start < text.len() {
        let (size, end) = read_size(text, start)?;
        sizes.push(size);
        if sizes.len() > Position::MAX_HEAPS {
            return Err(Position::too_many_heaps());
        } else if marks & BRACKET != 0 {
            let advice = "has brackets among its heaps: write one position to a line";
            return Err(InputError(format!("{} {advice}", quoted(text.trim()))));
        } else if marks & EMPTY_CELL != 0 {
            return Err(empty_cell(sizes.len()));
        } else if marks != 0 {
            let doubt = marks_that_join(text, &before, &(start..end));
            seen |= marks;
            if doubts & seen != 0 {
                // This gap has made an earlier one ambiguous, and a second reading finds which.
                return read_sizes(text, seen);
            } else if doubt & seen != 0 {
                return Err(ambiguous(whole_number(&text[before.start..])));
            }
            doubts |= doubt;
        }
        before = start..end;
        (marks, start) = read_gap(text, end);
    }
    Ok(sizes)
}

/// Two words of `text` may be one number, as in `7;1 200` and `3,5;4`. That is mostly likely only
/// if other heaps are set apart differently. This gives the marks that make it so, in any gap.
#[inline]
fn marks_that_join(text: &str, before: &Range<usize>, word: &Range<usize>) -> u8 {
    const ANY: u8 = u8::MAX;
    let bytes = text.as_bytes();
    let may_be_thousands = word.len() == 3 && before.len() <= 3 && bytes[before.start] != b'0';
    let is_quoted = || {
        let (outside, inside) = text.split_at(before.start);
        outside.ends_with(QUOTES) && inside[whole_number(inside).len()..].starts_with(QUOTES)
    };
    match &bytes[before.end..word.start] {
        b" " | b"," if may_be_thousands && bytes[word.start] == b'0' => ANY,
        b" " if may_be_thousands => COMMA | SEMICOLON_OR_BAR | TAB,
        b" " | b", " => 0,
        b"," if is_quoted() => ANY,
        b"," if may_be_thousands || bytes[word.clone()].iter().all(|&it| it == b'0') => !COMMA,
        b"," => SEMICOLON_OR_BAR | TAB,
        _ if may_be_thousands
            && text[before.end..word.start].strip_prefix(GROUP_MARKS) == Some("") =>
        {
            ANY
        }
        _ => 0,
    }
}

/// A bar opens a row of Markdown, and a tab may only indent a line that has no other tabs.
fn starts_with_empty_cell(text: &str, first_size: usize) -> bool {
    let gap = &text[..first_size];
    let has_tabs = || gaps_and_words(text).any(|(gap, _)| gap == "\t");
    gap.contains([',', ';']) || gap.matches('|').count() > 1 || gap.contains('\t') && has_tabs()
}

/// Each word of `text` but the first, with the gap before it.
fn gaps_and_words(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let gap =
        |before: &str, word: &str| &text[text.offset(before) + before.len()..text.offset(word)];
    words(text).tuple_windows().map(move |(before, word)| (gap(before, word), word))
}

/// The first two words of `text`, with any more groups of three digits that follow in the same way.
fn whole_number(text: &str) -> &str {
    let mut heaps = gaps_and_words(text);
    let Some((first_gap, second)) = heaps.next() else { return text };
    let groups = heaps.take_while(|&(gap, word)| gap == first_gap && word.len() == 3);
    let last = groups.last().map_or(second, |(_, word)| word);
    &text[..text.offset(last) + last.len()]
}

#[cold]
fn ambiguous(number: &str) -> InputError {
    let advice = if number.contains(',') {
        "it without commas, or with a space after each"
    } else {
        "a heap's digits together, with no leading zeros"
    };
    InputError(format!("{} could be one heap or several: write {advice}", quoted(number)))
}

#[cold]
fn empty_cell(heap: usize) -> InputError {
    InputError(format!("there is an empty cell before heap {heap}: write 0 for an empty heap"))
}
