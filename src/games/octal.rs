//! Octal games, such as `0.137`, and those of them that have names (Guy and Smith, 1956).

use crate::game::{Code, Cuts, Digit, Game, HeapRule, HeapState, Play, Rules};
use crate::text::{InputError, capital, join_list};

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
        Game::new(Octal { named: Some(self), ..Octal::new(self.code.to_owned()) })
    }
}

pub(super) fn named() -> impl Iterator<Item = Game> {
    NAMED.iter().map(Named::game)
}

impl Game {
    /// The octal code behind a game's name, such as `0.77` for `kayles`.
    pub fn code(&self) -> Option<&'static str> {
        NAMED.iter().find(|named| named.name == self.name()).map(|named| named.code)
    }
}

impl HeapState {
    /// One heap, from which a move takes one stick or two. The last stick wins in normal play,
    /// and loses in misère play.
    pub fn one_or_two(sticks: u64, play: Play) -> Self {
        Self::new(Rules { game: NAMED[0].game(), play }, vec![sticks].into())
    }
}

struct Octal {
    /// With its leading digit, and no needless 0 at its end.
    written: String,
    named: Option<&'static Named>,
    code: Code,
}

pub(super) fn read(text: &str) -> Result<Game, InputError> {
    let refusal = || {
        InputError(format!(
            "a code is 0. or 4. and then 1 to {} digits from 0 to 7",
            Code::MAX_DIGITS
        ))
    };
    let (lead, tail) = text.split_once('.').ok_or_else(refusal)?;
    let lead = if lead.is_empty() { "0" } else { lead };
    let well_formed = (lead == "4" || lead == "0" && !tail.is_empty())
        && tail.len() <= Code::MAX_DIGITS
        && tail.bytes().all(|b| (b'0'..=b'7').contains(&b));
    if !well_formed {
        return Err(refusal());
    }
    let tail = Some(tail.trim_end_matches('0')).filter(|tail| !tail.is_empty()).unwrap_or("0");
    Ok(Game::new(Octal::new(format!("{lead}.{tail}"))))
}

impl Octal {
    fn new(written: String) -> Self {
        let digits = written.bytes().filter(u8::is_ascii_digit).map(|digit| Digit(digit - b'0'));
        let code = Code::new((0..).map(|take| take..=take).zip(digits));
        Self { written, named: None, code }
    }

    /// The rule of a code that has no name, with a clause for each kind of digit.
    fn spelt_out(&self) -> String {
        let takes_with = |wanted: u8| -> Vec<u64> {
            let digits = self.code.digits().into_iter().flatten();
            digits
                .filter(|&(take, digit)| digit.0 == wanted && take > 0)
                .map(|(take, _)| take)
                .collect()
        };
        let clause = |digit: u8| {
            let takes = takes_with(digit);
            let numbers = join_list(&takes, "or");
            let sticks = format!("{numbers} {}", if takes == [1] { "stick" } else { "sticks" });
            (!takes.is_empty()).then(|| match digit {
                1 => format!("take a whole heap of {numbers}"),
                2 => format!("take {sticks} from a larger heap"),
                3 => format!("take {sticks} from one heap"),
                4 => format!("take {sticks} and split what is left in two"),
                5 => format!("take {sticks}, splitting in two whatever is left"),
                6 => format!(
                    "take {sticks} from a larger heap, and split what is left in two if you like"
                ),
                _ => format!("take {sticks}, and split what is left in two if you like"),
            })
        };
        let pure_split = self.written.starts_with('4').then(|| "split a heap in two".to_owned());
        let clauses: Vec<String> =
            pure_split.into_iter().chain((1..8).filter_map(clause)).collect();
        if clauses.is_empty() {
            return "No heap has a move.".to_owned();
        }
        capital(&clauses.join("; or ")) + "."
    }
}

impl HeapRule for Octal {
    fn name(&self) -> String {
        self.named.map_or(&*self.written, |named| named.name).to_owned()
    }

    fn rule(&self) -> String {
        let same_code = NAMED.iter().find(|named| named.code == self.written);
        same_code.map_or_else(|| self.spelt_out(), |named| named.rule.to_owned())
    }

    fn cuts(&self, size: u64) -> Cuts<'_> {
        Box::new(self.code.cuts(size))
    }

    fn title(&self) -> Option<String> {
        Some(
            self.named
                .map_or_else(|| format!("Octal {}", self.written), |named| named.title.to_owned()),
        )
    }

    fn code(&self) -> Option<&Code> {
        Some(&self.code)
    }
}
