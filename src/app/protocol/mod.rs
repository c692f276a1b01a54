//! The lines that pass between an engine and its client, as `protocol.md` describes them.
//!
//! Both ends use [`Command`] and [`Reply`]: each is read with [`str::parse`] and written with
//! `Display`, and what is written reads back the same. This file has what they share: the dialects,
//! the error, and the nom parsers of words, which ignore letter case and spacing.

mod command;
mod reply;

use std::fmt;

pub use command::{Command, Go, Query};
use nom::bytes::complete::take_till1;
use nom::combinator::{recognize, verify};
use nom::error::ErrorKind;
use nom::multi::many0_count;
use nom::{Finish, IResult, Parser};
pub use reply::{Info, Reply, Score};

use crate::game::Turn;
pub use crate::search::DecidedBy;
use crate::text::{InputError, quoted};

/// Which protocol's words are spoken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Dialect {
    /// The Universal Game Interface.
    #[default]
    Ugi,
    /// The Universal Chess Interface.
    Uci,
}

/// What a line that could not be read was about, which decides what must follow from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// `position`: the engine no longer knows the position.
    Position,
    /// `moves`: the position stands, but the client may think that it has changed.
    Moves,
    /// The `Game` option: the engine no longer knows the rules.
    Game,
    /// The `Play` option: the engine no longer knows the rules.
    Play,
    /// `go`: a `bestmove` is owed all the same.
    Go,
    /// `query` or `movelist`: a `response` is owed all the same.
    Query,
    /// `bestmove`: the engine has moved, and badly.
    BestMove,
    /// Anything else.
    Other,
}

impl Topic {
    /// Goes by the first words alone, so it serves for a line that is too long to read.
    pub fn of(line: &str) -> Self {
        // `game=kayles` is not the protocol, but it is plain what it is about.
        let words =
            line.split(|c: char| c.is_whitespace() || c == '=').filter(|word| !word.is_empty());
        let start: Vec<String> = words.take(3).map(str::to_ascii_lowercase).collect();
        let start: Vec<&str> = start.iter().map(String::as_str).collect();
        match start[..] {
            ["position", ..] => Self::Position,
            ["moves", ..] => Self::Moves,
            ["setoption", "game", ..] | ["setoption", _, "game"] => Self::Game,
            ["setoption", "play", ..] | ["setoption", _, "play"] => Self::Play,
            ["go", "perft", ..] => Self::Other,
            ["go", ..] => Self::Go,
            ["query" | "movelist", ..] => Self::Query,
            ["bestmove", ..] => Self::BestMove,
            _ => Self::Other,
        }
    }
}

/// A line that is not in the protocol.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    /// What the line was about.
    pub topic: Topic,
    /// What is wrong, naming the word at fault.
    pub message: String,
}

impl ParseError {
    /// An error from which nothing follows.
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self { topic: Topic::Other, message: message.to_string() }
    }
}

/// These errors of nom's only make it try the next alternative, so they need no message.
impl nom::error::ParseError<&str> for ParseError {
    fn from_error_kind(_: &str, _: ErrorKind) -> Self {
        Self { topic: Topic::Other, message: String::new() }
    }

    fn append(_: &str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

type Parsed<'a, T> = IResult<&'a str, T, ParseError>;

/// An error after which nom tries no alternative.
fn failure(message: impl fmt::Display) -> nom::Err<ParseError> {
    nom::Err::Failure(ParseError::new(message))
}

/// The failure of finding the next word of `input` where `wanted` belongs.
fn expected(wanted: &str, input: &str) -> nom::Err<ParseError> {
    match word(input) {
        Ok((_, found)) => failure(format_args!("expected {wanted}, not {}", quoted(found))),
        Err(_) => failure(format_args!("expected {wanted}, but the line ends")),
    }
}

/// Runs `parser` on a line, all of which it must use.
fn whole_line<'a, T>(line: &'a str, parser: fn(&'a str) -> Parsed<'a, T>) -> Result<T, ParseError> {
    let parsed = parser(line).and_then(|(rest, value)| match word(rest) {
        Ok(_) => Err(expected("the end of the line", rest)),
        Err(_) => Ok((rest, value)),
    });
    let (_, value) =
        parsed.finish().map_err(|error| ParseError { topic: Topic::of(line), ..error })?;
    Ok(value)
}

fn word(input: &str) -> Parsed<'_, &str> {
    let input = input.trim_start();
    // A line may hold megabytes of digits, which are passed over faster as bytes than as
    // characters.
    let ascii = input.bytes().take_while(u8::is_ascii_graphic).count();
    match input.split_at(ascii) {
        (found, rest) if ascii > 0 && rest.starts_with(' ') => Ok((rest, found)),
        _ => take_till1(char::is_whitespace).parse(input),
    }
}

/// The next word in lower case, to match against keywords. It is empty at the end of the line.
fn lower_word(input: &str) -> (&str, String) {
    word.map(str::to_ascii_lowercase).parse(input).unwrap_or_default()
}

fn keyword<'a>(name: &'static str) -> impl Parser<&'a str, Output = &'a str, Error = ParseError> {
    verify(word, move |found: &str| found.eq_ignore_ascii_case(name))
}

/// The text up to the first of the keywords `ends`, or else to the end of the line.
fn text_before<'a>(
    ends: &'static [&str],
) -> impl Parser<&'a str, Output = &'a str, Error = ParseError> {
    let other = |found: &str| !ends.iter().any(|end| found.eq_ignore_ascii_case(end));
    recognize(many0_count(verify(word, other))).map(str::trim)
}

/// The next word, which must be there and which `read` must accept.
fn value<'a, T>(
    input: &'a str,
    what: &str,
    read: impl Fn(&str) -> Result<T, InputError>,
) -> Parsed<'a, T> {
    let (rest, found) = word(input).map_err(|_| expected(what, input))?;
    Ok((rest, read(found).map_err(failure)?))
}

/// A word that is a move, or an error that lets a list of moves end there.
fn a_move(input: &str) -> Parsed<'_, Turn> {
    word.map_opt(|found| found.parse().ok()).parse(input)
}

/// Writes ` name 1:1 2:1`, or nothing when there are no moves.
fn write_moves(f: &mut fmt::Formatter<'_>, name: &str, moves: &[Turn]) -> fmt::Result {
    moves.first().map_or(Ok(()), |_| write!(f, " {name}"))?;
    moves.iter().try_for_each(|played| write!(f, " {played}"))
}

/// Writes ` name value`, or nothing when there is no value.
fn write_field(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    value: Option<impl fmt::Display>,
) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, " {name} {value}"))
}
