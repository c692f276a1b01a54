//! Octal games, such as `0.137`, and those of them that have names (Guy and Smith, 1956). The other
//! families whose moves are a code, such as the subtraction games, are an [`OctalGame`] too.

use itertools::Itertools;

use crate::game::{Code, Cuts, Digit, Formula, Game, HeapRule, HeapState, Play, Rules};
use crate::text::{InputError, capital, join_list};

/// A game whose moves are an octal code, which may be infinite.
pub(super) struct OctalGame<D> {
    pub name: String,
    pub code: Code,
    pub formula: Option<Box<dyn Formula + Send>>,
    /// Gives the title and the rule. A survey makes millions of games, and asks for neither.
    pub describe: D,
}

impl<D: Fn() -> (String, String) + Send + Sync + 'static> HeapRule for OctalGame<D> {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn rule(&self) -> String {
        (self.describe)().1
    }

    fn cuts(&self, size: u64) -> Cuts<'_> {
        Box::new(self.code.cuts(size))
    }

    fn title(&self) -> Option<String> {
        Some((self.describe)().0)
    }

    fn formula(&self) -> Option<&dyn Formula> {
        Some(self.formula.as_deref()?)
    }

    fn code(&self) -> Option<&Code> {
        Some(&self.code)
    }
}

/// An octal game that has a name.
struct Named {
    name: &'static str,
    title: &'static str,
    code: &'static str,
    rule: &'static str,
}

static NAMED: [Named; 6] = [
    Named {
        name: "one-or-two",
        title: "One or Two",
        code: "0.33",
        rule: "Take 1 or 2 sticks from one heap.",
    },
    Named {
        name: "kayles",
        title: "Kayles",
        code: "0.77",
        rule: "Take 1 or 2 sticks from one heap, and split what is left in two if you like.",
    },
    Named {
        name: "dawson-chess",
        title: "Dawson's Chess",
        code: "0.137",
        rule: "Take a whole heap of 1, or 2 sticks from a heap, or 3 and split what is left in two if you like.",
    },
    Named {
        name: "dawson-kayles",
        title: "Dawson's Kayles",
        code: "0.07",
        rule: "Take 2 sticks from one heap, and split what is left in two if you like.",
    },
    Named {
        name: "officers",
        title: "Officers",
        code: "0.6",
        rule: "Take 1 stick, but never a heap's last, and split what is left in two if you like.",
    },
    Named {
        name: "treblecross",
        title: "Treblecross",
        code: "0.007",
        rule: "Take 3 sticks from one heap, and split what is left in two if you like. A strip of n cells is the heap n + 2.",
    },
];

impl Named {
    fn game(&'static self) -> Game {
        let (name, code) = (self.name.to_owned(), code_of(self.code));
        let describe = || (self.title.to_owned(), self.rule.to_owned());
        Game::new(OctalGame { name, code, formula: None, describe })
    }
}

/// The games above, and Grundy's, which differs from the code 4.0 in that the parts must be unequal.
pub(super) fn named() -> impl Iterator<Item = Game> {
    let (name, code) = ("grundy".to_owned(), Code::unequal_splits());
    let describe = || {
        ("Grundy's Game".to_owned(), "Split one heap into two heaps of unequal size.".to_owned())
    };
    let grundy = Game::new(OctalGame { name, code, formula: None, describe });
    NAMED.iter().map(Named::game).chain([grundy])
}

impl Game {
    /// The octal code behind a game's name, such as `0.77` for `kayles`.
    pub fn code(&self) -> Option<&'static str> {
        let named = NAMED.iter().find(|named| named.name == self.name())?;
        (named.game() == *self).then_some(named.code)
    }
}

impl HeapState {
    /// One heap, from which a move takes one stick or two. The last stick wins in normal play,
    /// and loses in misère play.
    pub fn one_or_two(sticks: u64, play: Play) -> Self {
        Self::new(Rules { game: NAMED[0].game(), play }, vec![sticks].into())
    }
}

/// Reads a code. The game's name has its leading digit, and no needless 0 at its end.
pub(super) fn read(text: &str) -> Result<Game, InputError> {
    let most = Code::MAX_DIGITS;
    let is_code = |&(lead, tail): &(&str, &str)| {
        let are_digits = tail.len() <= most && tail.bytes().all(|it| matches!(it, b'0'..=b'7'));
        are_digits && (lead == "4" || matches!(lead, "0" | "") && !tail.is_empty())
    };
    let (lead, tail) = text.split_once('.').filter(is_code).ok_or_else(|| {
        InputError(format!("a code is 0. or 4. and then 1 to {most} digits from 0 to 7"))
    })?;
    let written = format!("{lead:0<1}.{:0<1}", tail.trim_end_matches('0'));
    let (name, code) = (written.clone(), code_of(&written));
    let describe = move || (format!("Octal {written}"), in_words(&written));
    Ok(Game::new(OctalGame { name, code, formula: None, describe }))
}

/// The digits of a written code, from that of the take 0 on.
fn digits(written: &str) -> impl Iterator<Item = u8> {
    written.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0')
}

fn code_of(written: &str) -> Code {
    Code::new((0..).zip(digits(written)).map(|(take, digit)| (take..=take, Digit(digit))))
}

/// The rule of a code. Unless the code has a name, it has a clause for each kind of digit.
fn in_words(written: &str) -> String {
    if let Some(named) = NAMED.iter().find(|named| named.code == written) {
        return named.rule.to_owned();
    }
    let clause = |digit: u8| {
        let takes =
            digits(written).positions(|it| it == digit).filter(|&take| take > 0).collect_vec();
        let numbers = join_list(&takes, "or");
        let sticks = format!("{numbers} {}", if takes == [1] { "stick" } else { "sticks" });
        let may_split = "and split what is left in two if you like";
        (!takes.is_empty()).then(|| match digit {
            1 => format!("take a whole heap of {numbers}"),
            2 => format!("take {sticks} from a larger heap"),
            3 => format!("take {sticks} from one heap"),
            4 => format!("take {sticks} and split what is left in two"),
            5 => format!("take {sticks}, splitting in two whatever is left"),
            6 => format!("take {sticks} from a larger heap, {may_split}"),
            _ => format!("take {sticks}, {may_split}"),
        })
    };
    let pure_split = written.starts_with('4').then(|| "split a heap in two".to_owned());
    let clauses = pure_split.into_iter().chain((1..8).filter_map(clause)).join("; or ");
    if clauses.is_empty() { "No heap has a move.".to_owned() } else { capital(&clauses) + "." }
}
