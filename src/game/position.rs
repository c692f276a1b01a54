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
use std::str::FromStr;
use std::sync::Arc;

use itertools::Itertools;
use nom::Offset;

use super::{Move, Rest};
use crate::text::{
    GROUP_MARKS, InputError, QUOTES, is_bracket, is_separator, parse_number, quoted,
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
        let mut written = written_heaps(text);
        let Some(first) = written.next() else { return Ok(Self::default()) };
        let (mut heaps, mut before, mut gaps) = (Vec::with_capacity(4), first, Gaps::default());
        heaps.push(first.size()?);
        // A bar opens a row of Markdown, and a tab may only indent a line that has no other tabs.
        let has_tabs = || written_heaps(text).skip(1).any(|heap| heap.gap == "\t");
        let [commas, semicolons, bars, tabs] = count_marks(first.gap);
        if commas + semicolons > 0 || bars > 1 || tabs > 0 && has_tabs() {
            return Err(empty_cell(1));
        }
        for heap in written {
            heaps.push(heap.size()?);
            if heaps.len() > Self::MAX_HEAPS {
                return Err(Self::too_many_heaps());
            }
            gaps.add(text, before, heap, heaps.len())?;
            before = heap;
        }
        gaps.doubtful_number().map_or(Ok(heaps.into()), |start| Err(ambiguous(text, start)))
    }
}

/// One heap as it is written.
#[derive(Clone, Copy)]
struct WrittenHeap<'a> {
    /// The gap before it.
    gap: &'a str,
    word: &'a str,
    /// The number that the word is, if it has only digits and too few of them to overflow.
    number: Option<u64>,
}

fn written_heaps(mut text: &str) -> impl Iterator<Item = WrittenHeap<'_>> {
    std::iter::from_fn(move || {
        let (gap, rest) = text.split_at(text.find(|c| !is_separator(c))?);
        let (mut number, mut digits) = (0_u64, 0);
        while let Some(digit @ b'0'..=b'9') = rest.as_bytes().get(digits) {
            number = number.wrapping_mul(10).wrapping_add((digit - b'0').into());
            digits += 1;
        }
        let length = rest[digits..].find(is_separator).map_or(rest.len(), |more| digits + more);
        let word;
        (word, text) = rest.split_at(length);
        Some(WrittenHeap { gap, word, number: (length == digits && digits < 20).then_some(number) })
    })
}

impl WrittenHeap<'_> {
    /// A table with empty cells is often saved with `3.0` for 3. `3.000` may be 3000, and is refused.
    #[inline]
    fn size(self) -> Result<u64, InputError> {
        let word = self.word;
        let whole = || word.strip_suffix(".0").or(word.strip_suffix(".00"))?.parse().ok();
        self.number.or_else(whole).map_or_else(|| parse_number(word, "a heap"), Ok)
    }
}

/// What the gaps between the heaps have been so far. A space or a comma may be inside a number, as
/// in `7;1 200` and `3,5;4`, but is taken to be so only if other heaps are set apart differently.
#[derive(Default)]
struct Gaps<'a> {
    /// The word before the first space that may set off thousands.
    space_in_number: Option<&'a str>,
    /// The word before the first comma that may set off thousands, or decimals that are all 0.
    comma_in_number: Option<&'a str>,
    /// The word before the first gap that is just a comma, and so may be a decimal comma.
    comma: Option<&'a str>,
    has_other_than_comma: bool,
    has_comma: bool,
    /// Whether some gap has a semicolon, a bar or a tab.
    has_cells: bool,
}

impl<'a> Gaps<'a> {
    /// Notes the gap between `before` and `heap`, which has `number`, or refuses it at once.
    fn add(
        &mut self,
        text: &str,
        before: WrittenHeap<'a>,
        heap: WrittenHeap,
        number: usize,
    ) -> Result<(), InputError> {
        let (start, WrittenHeap { gap, word, .. }) = (before.word, heap);
        let may_be_thousands = word.len() == 3 && start.len() <= 3 && !start.starts_with('0');
        let is_one_number = match gap {
            " " => {
                self.has_other_than_comma = true;
                self.space_in_number = self.space_in_number.or(may_be_thousands.then_some(start));
                may_be_thousands && word.starts_with('0')
            }
            "," => {
                (self.has_comma, self.comma) = (true, self.comma.or(Some(start)));
                if may_be_thousands || word.bytes().all(|digit| digit == b'0') {
                    self.comma_in_number.get_or_insert(start);
                }
                let end = || text.offset(start) + whole_number(text, start).len();
                may_be_thousands && word.starts_with('0')
                    || before.gap.ends_with(QUOTES) && text[end()..].starts_with(QUOTES)
            }
            _ => {
                let [commas, semicolons, bars, tabs] = count_marks(gap);
                if gap.contains(is_bracket) {
                    let text = quoted(text.trim());
                    return Err(InputError(format!(
                        "{text} has brackets among its heaps: write one position to a line"
                    )));
                } else if commas + semicolons + bars > 1 || tabs > 1 {
                    return Err(empty_cell(number));
                }
                self.has_other_than_comma = true;
                self.has_comma |= commas > 0;
                self.has_cells |= semicolons + bars + tabs > 0;
                may_be_thousands && gap.strip_prefix(GROUP_MARKS) == Some("")
            }
        };
        if is_one_number { Err(ambiguous(text, start)) } else { Ok(()) }
    }

    /// The start of what may be one number, now that all the gaps are known.
    fn doubtful_number(&self) -> Option<&'a str> {
        (self.comma.filter(|_| self.has_cells))
            .or(self.comma_in_number.filter(|_| self.has_other_than_comma))
            .or(self.space_in_number.filter(|_| self.has_comma || self.has_cells))
    }
}

/// The commas, semicolons, bars and tabs of a gap.
#[inline]
fn count_marks(gap: &str) -> [usize; 4] {
    b",;|\t".map(|mark| gap.bytes().filter(|&byte| byte == mark).count())
}

/// The word `start` of `text` and the next, with any more groups of three digits that follow in the
/// same way.
fn whole_number<'a>(text: &'a str, start: &str) -> &'a str {
    let text = &text[text.offset(start)..];
    let mut heaps = written_heaps(text).skip(1);
    let Some(second) = heaps.next() else { return text };
    let groups = heaps.take_while(|next| next.gap == second.gap && next.word.len() == 3);
    let last = groups.last().unwrap_or(second).word;
    &text[..text.offset(last) + last.len()]
}

#[cold]
fn ambiguous(text: &str, start: &str) -> InputError {
    let number = whole_number(text, start);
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
