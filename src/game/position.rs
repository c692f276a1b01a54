//! A position: numbered heaps of sticks, read as people write them.

use std::fmt;
use std::str::FromStr;

use super::{Game, IllegalMove, Move, NotationError, parse_number, quoted};

/// A list of heaps. They count from 1 and keep their numbers, so an emptied heap stays as 0.
/// It displays as `1 2 1`, or as `[]` if there are none.
///
/// ```
/// use bouton::game::Position;
///
/// assert_eq!("[1, 2, 1]".parse::<Position>()?, Position::from(vec![1, 2, 1]));
/// assert_eq!("1;2;1".parse::<Position>()?.to_string(), "1 2 1");
/// # Ok::<(), bouton::game::NotationError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    heaps: Vec<u64>,
}

impl Position {
    /// The most heaps that a written position may have. Splits may add more.
    pub const MAX_HEAPS: usize = 100_000;

    /// The usual start, 1 3 5 7.
    pub(crate) fn start() -> Self {
        vec![1, 3, 5, 7].into()
    }

    /// The size of each heap.
    pub fn heaps(&self) -> &[u64] {
        &self.heaps
    }

    /// Checks a move and plays it.
    ///
    /// # Errors
    ///
    /// If `game` does not allow the move. The position is then unchanged.
    pub fn play(&mut self, game: &Game, played: Move) -> Result<(), IllegalMove> {
        game.check(self, played)?;
        self.make(played);
        Ok(())
    }

    /// Plays a move that is known to be legal.
    pub(crate) fn make(&mut self, played: Move) {
        let heap = &mut self.heaps[played.heap - 1];
        *heap -= played.take;
        if let Some(stay) = played.split {
            let rest = std::mem::replace(heap, stay) - stay;
            self.heaps.push(rest);
        }
    }

    /// The position after a move that is known to be legal.
    pub(crate) fn after(&self, played: Move) -> Self {
        let mut next = self.clone();
        next.make(played);
        next
    }

    /// Takes back the last move made.
    pub(crate) fn unmake(&mut self, played: Move) {
        let split_off = played.split.and_then(|_| self.heaps.pop()).unwrap_or(0);
        self.heaps[played.heap - 1] += played.take + split_off;
    }
}

impl From<Vec<u64>> for Position {
    fn from(heaps: Vec<u64>) -> Self {
        Self { heaps }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut heaps = self.heaps.iter();
        let Some(first) = heaps.next() else { return f.write_str("[]") };
        write!(f, "{first}")?;
        heaps.try_for_each(|size| write!(f, " {size}"))
    }
}

impl FromStr for Position {
    type Err = NotationError;

    /// Reads sizes apart by spaces, commas, semicolons or bars, in any brackets or quotes.
    fn from_str(text: &str) -> Result<Self, NotationError> {
        if let Some(heaps) = plain_sizes(text) {
            return Ok(Self { heaps });
        }
        let sizes = words(text).take(Self::MAX_HEAPS + 1).map(size);
        let heaps = sizes.collect::<Result<Vec<u64>, _>>()?;
        if heaps.len() > Self::MAX_HEAPS {
            return Err(NotationError(format!("a position has at most {} heaps", Self::MAX_HEAPS)));
        }
        if let Some(number) = grouped_by_commas(text) {
            return Err(NotationError(format!(
                "{} could be one heap or several: write it without commas, or with a space after each",
                quoted(number)
            )));
        }
        if let Some(number) = grouped_otherwise(text) {
            return Err(NotationError(format!(
                "{} could be one heap or several: write a heap's digits together, with no leading zeros",
                quoted(number)
            )));
        }
        if text.trim_start_matches(is_separator).trim_end_matches(is_separator).contains(BRACKETS) {
            return Err(NotationError(format!(
                "{} has brackets among its heaps: write one position at a time",
                quoted(text.trim())
            )));
        }
        Ok(Self { heaps })
    }
}

/// Reads in one pass what programs write: numbers apart by spaces or commas. Anything else, and
/// any number that might be a group of thousands, is left to the careful reading.
fn plain_sizes(text: &str) -> Option<Vec<u64>> {
    let (mut sizes, mut start) = (Vec::new(), 0);
    for digits in text.as_bytes().split(|&byte| byte == b' ' || byte == b',') {
        if digits.len() == 3 && (digits[0] == b'0' || text[..start].ends_with(',')) {
            return None;
        }
        start += digits.len() + 1;
        if !digits.is_empty() {
            let append = |size: u64, &digit: &u8| {
                size.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?.into())
            };
            let room = sizes.len() < Position::MAX_HEAPS;
            sizes.push(digits.iter().try_fold(0, append).filter(|_| room)?);
        }
    }
    Some(sizes)
}

/// A table with empty cells is often saved with `3.0` for 3. `3.000` may be 3000, so it is refused.
fn size(word: &str) -> Result<u64, NotationError> {
    let whole = word.strip_suffix(".0").or(word.strip_suffix(".00")).unwrap_or(word);
    whole.parse().or_else(|_| parse_number(word, "a heap"))
}

/// The words of a list, however it is punctuated.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

const BRACKETS: [char; 6] = ['[', ']', '(', ')', '{', '}'];

fn is_separator(c: char) -> bool {
    c.is_whitespace()
        || BRACKETS.contains(&c)
        || matches!(c, ',' | ';' | '|' | '"' | '\'' | '\u{feff}')
        || matches!(c, '\u{2018}' | '\u{2019}' | '\u{201c}' | '\u{201d}')
}

/// A stretch such as `1,000` whose commas may group thousands: it has that shape, and either
/// a group starts with 0, or the list's other heaps are set apart in some other way.
fn grouped_by_commas(text: &str) -> Option<&str> {
    if !text.contains(',') {
        return None;
    }
    let stretches = text
        .split(|c| c != ',' && is_separator(c))
        .map(|s| s.trim_matches(','))
        .filter(|s| !s.is_empty());
    let several = stretches.clone().nth(1).is_some();
    stretches.into_iter().find(|stretch| {
        stretch.split_once(',').is_some_and(|(first, groups)| {
            first.len() <= 3
                && groups.split(',').all(|group| group.len() == 3)
                && (several || groups.split(',').any(|group| group.starts_with('0')))
        })
    })
}

/// A stretch such as `1'200` or `1 000`: three digits behind a mark that seldom does anything but
/// group thousands, or behind a space when they start with 0 and the number before is not padded too.
fn grouped_otherwise(text: &str) -> Option<&str> {
    let is_digit = |c: char| c.is_ascii_digit();
    text.char_indices().find_map(|(at, mark)| {
        let rest = &text[at + mark.len_utf8()..];
        let groups = match mark {
            ' ' => rest.starts_with('0'),
            '\'' | '\u{2019}' | '\u{a0}' | '\u{2009}' | '\u{202f}' => true,
            _ => false,
        };
        if !groups || rest.len() - rest.trim_start_matches(is_digit).len() != 3 {
            return None;
        }
        let start = text[..at].trim_end_matches(is_digit).len();
        let longest = if mark == ' ' { 2 } else { 3 };
        (1..=longest).contains(&(at - start)).then(|| &text[start..at + mark.len_utf8() + 3])
    })
}
