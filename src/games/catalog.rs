//! Reading a game: by its name, in the notation of its family, or as a sum.
//!
//! A sum is written as in `CGSuite`: `kayles(5) + nim(3, 4)`. A rule stands in braces there, as in
//! `{n -> n-1 | n-4}(9)`.

use std::str::FromStr;
use std::sync::LazyLock;

use indexmap::IndexMap;
use parking_lot::RwLock;

use super::rule_text::{self, is_rule};
use super::staircase::Staircase;
use super::wythoff::Wythoff;
use super::{allbut, moore, nim, octal, subtraction};
use crate::game::{Game, Position, Sum};
use crate::text::{InputError, quoted};

/// The most terms of a sum.
const MAX_TERMS: usize = 100;

/// The way to write the games of a family that takes parameters.
pub(crate) struct Notation {
    /// A phrase for `bouton games`.
    pub phrase: &'static str,
    /// Reads trimmed text in lower case. It gives `None` if the text is not of this family.
    pub read: fn(&str) -> Option<Result<Game, InputError>>,
}

pub(crate) static NOTATIONS: [Notation; 5] = [
    Notation {
        phrase: "an octal code such as 0.137",
        read: |text| {
            text.starts_with(|c: char| c == '.' || c.is_ascii_digit()).then(|| octal::read(text))
        },
    },
    Notation {
        phrase: "a subtraction set such as sub:1,3,4 or sub:1-10",
        read: |text| text.strip_prefix("sub:").map(subtraction::read),
    },
    Notation {
        phrase: "an all-but set such as allbut:2,4",
        read: |text| {
            text.strip_prefix("allbut:").or(text.strip_prefix("all-but:")).map(allbut::read)
        },
    },
    Notation {
        phrase: "Moore's Nim on up to K heaps a turn, such as moore:2",
        read: |text| text.strip_prefix("moore").map(moore::read),
    },
    Notation {
        phrase: "a rule of your own such as 'n -> n-k for k in 1..n//2'",
        read: |text| is_rule(text).then(|| rule_text::read(text)),
    },
];

/// The games that have names, each after its [`spelling`]: the built-in ones, and then those that
/// were registered.
static NAMED: LazyLock<RwLock<IndexMap<String, Game>>> = LazyLock::new(|| {
    let games = std::iter::once(Game::default())
        .chain(octal::named())
        .chain([nim::lasker()])
        .chain(subtraction::named())
        .chain([Wythoff.into(), Staircase.into()]);
    RwLock::new(games.map(|game| (spelling(&game.name()), game)).collect())
});

/// Makes a game known by its name throughout this process: to `--game`, to the option `Game`, to
/// records and to [`str::parse`]. It takes the place of any game of the same name.
///
/// Register a [`Ruleset`](crate::game::Ruleset) as it is, and a [`HeapRule`](crate::game::HeapRule)
/// as `Game::new(rule)`.
pub fn register(game: impl Into<Game>) {
    let game = game.into();
    let mut named = NAMED.write();
    named.insert(spelling(&game.name()), game);
}

/// The form in which names are compared, so that `Dawson's Chess` is `dawson-chess` and
/// `Lasker's Nim` is `lasker`.
fn spelling(name: &str) -> String {
    let name = name.trim().to_lowercase();
    if name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":,.".contains(&byte)) {
        return name;
    }
    let name = name.replace("'s", "").replace("\u{2019}s", "").replace([' ', '_'], "-");
    let name = name.replace(":-", ":");
    ["-game", "-nim"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(&name).to_owned()
}

impl Game {
    /// The games that have a name.
    pub fn named() -> impl Iterator<Item = Self> {
        NAMED.read().clone().into_values()
    }
}

impl FromStr for Game {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        if let Some(sum) = read_sum_as_game(text) {
            return sum;
        }
        let (lower, wanted) = (text.trim().to_lowercase(), spelling(text));
        let named = NAMED.read().get(&wanted).cloned();
        // Rules come last in the list and are tried first, since one may start as a code does.
        let read = || NOTATIONS.iter().rev().find_map(|notation| (notation.read)(&lower));
        if let Some(game) = named.map(Ok).or_else(read) {
            let others = if is_rule(text) {
                ""
            } else {
                ". `bouton games` lists the games, such as kayles, sub:1,3,4 and 0.137"
            };
            return game.map_err(|why| {
                InputError(format!("{} is not a game: {why}{others}", quoted(text)))
            });
        }
        let names: Vec<String> = Self::named().map(|game| game.name()).collect();
        let nearest = names.iter().min_by_key(|name| strsim::osa_distance(name, &wanted));
        let nearest = nearest.filter(|name| strsim::osa_distance(name, &wanted) <= name.len() / 3);
        let guess = nearest.map(|name| format!(" Did you mean {name}?")).unwrap_or_default();
        Err(InputError(format!(
            "{} is not a game.{guess} The games are {}, and those that are written as 0.137, sub:1,3,4, \
             allbut:2,4, moore:2 or 'n -> n-1 | n-4'",
            quoted(text),
            names.join(", ")
        )))
    }
}

/// Reads a sum, which gives both a game and a position. It is `None` if the text is not meant for
/// one: a sum opens with a name, a bracket and a number. One term alone is just its game.
pub fn read_sum(text: &str) -> Option<Result<(Game, Position), InputError>> {
    // A spreadsheet puts a cell that has commas in quotes, and pads its row with separators.
    let text = text.trim_matches(|c: char| c.is_whitespace() || "\"',;".contains(c));
    let open = outside_braces(text, '(').next()?;
    let (name, heaps) = (&text[..open], &text[open + 1..]);
    let is_sum = name.contains(char::is_alphanumeric)
        && heaps.trim_start().starts_with(|c: char| c.is_ascii_digit() || "-)".contains(c));
    is_sum.then(|| add_up(read_terms(text, read_term)?))
}

/// Reads the position that `words` spell, as `1 2 1` or `1,2,1`, and gives it with its game. That is
/// `game`, or by default Nim, unless the words are a sum, which names its own.
pub(crate) fn read_position(
    game: Option<Game>,
    words: &[String],
) -> Result<(Game, Position), InputError> {
    let (text, refuse) = (words.join(" "), |why: &str| Err(InputError(why.to_owned())));
    // An unset shell variable must not pass for the position with no heaps.
    if text.trim().is_empty() {
        return refuse("no heaps were given: write their sizes, as in 3 4 5");
    } else if words.iter().any(|word| word.trim().is_empty()) {
        return refuse("an argument is empty: write 0 for an empty heap");
    }
    let (game, position) = match (read_sum(&text).transpose()?, game) {
        (Some(_), Some(_)) => return refuse("a sum names its own games, so leave out --game"),
        (Some(sum), None) => sum,
        (None, game) => (game.unwrap_or_default(), text.parse()?),
    };
    game.check_position(&position).map_err(InputError)?;
    Ok((game, position))
}

/// Reads a sum as a game to play: with its start, as in `kayles(5) + nim(3, 4)`, or by its games
/// alone, as in `kayles + nim`. It is `None` if the text is not meant for a sum.
fn read_sum_as_game(text: &str) -> Option<Result<Game, InputError>> {
    let mut arrows = outside_braces(text, '>').chain(outside_braces(text, '→'));
    if !text.contains('(') && !text.contains('+') || arrows.any(|_| is_rule(text)) {
        return None;
    }
    let with_start = |(game, start): (Game, Position)| match game.downcast::<Sum>() {
        Some(sum) => Sum::starting_from(sum.games.clone(), start).into(),
        None => Sum::starting_from(vec![game], Sum::join([start])).into(),
    };
    if let Some(sum) = read_sum(text) {
        return Some(sum.map(with_start));
    }
    outside_braces(text, '+').next()?;
    Some(read_terms(text, str::parse).map(|games| Sum::new(games).into()))
}

/// The places at which `wanted` stands in `text`, other than between braces.
fn outside_braces(text: &str, wanted: char) -> impl Iterator<Item = usize> {
    let mut is_inside = false;
    text.char_indices().filter_map(move |(place, c)| {
        is_inside = c == '{' || is_inside && c != '}';
        (c == wanted && !is_inside).then_some(place)
    })
}

/// What `read` makes of each term of a sum.
fn read_terms<T>(
    text: &str,
    read: impl Fn(&str) -> Result<T, InputError>,
) -> Result<Vec<T>, InputError> {
    let (mut terms, mut start) = (Vec::new(), 0);
    for end in outside_braces(text, '+').chain([text.len()]) {
        terms.push(read(&text[start..end])?);
        if terms.len() > MAX_TERMS {
            return Err(InputError(format!("a sum has at most {MAX_TERMS} terms")));
        }
        start = end + 1;
    }
    Ok(terms)
}

fn add_up(mut terms: Vec<(Game, Position)>) -> Result<(Game, Position), InputError> {
    if terms.iter().map(|(_, it)| it.heaps().len()).sum::<usize>() > Position::MAX_HEAPS {
        return Err(Position::too_many_heaps());
    }
    if terms.len() == 1 {
        return Ok(terms.remove(0));
    }
    let (games, positions): (_, Vec<_>) = terms.into_iter().unzip();
    Ok((Sum::new(games).into(), Sum::join(positions)))
}

fn read_term(term: &str) -> Result<(Game, Position), InputError> {
    let term = term.trim();
    let refusal = |why: &str| InputError(format!("{} is not a term of a sum: {why}", quoted(term)));
    if is_rule(term) && !term.starts_with('{') {
        return Err(refusal("a rule stands in braces, as in {n -> n-1 | n-4}(9) + nim(3)"));
    }
    let open = outside_braces(term, '(').next();
    let pieces = open.and_then(|open| Some((&term[..open], term[open + 1..].strip_suffix(')')?)));
    let (name, heaps) = pieces.filter(|(_, heaps)| !heaps.contains(['(', ')'])).ok_or_else(|| {
        refusal("write a game with its heaps in brackets, and + between terms, as in kayles(5) + nim(3, 4)")
    })?;
    let (game, position): (Game, Position) = (name.parse()?, heaps.parse()?);
    if position.heaps().is_empty() {
        return Err(refusal("it has no heaps"));
    }
    game.check_position(&position).map_err(|why| refusal(&why))?;
    Ok((game, position))
}
