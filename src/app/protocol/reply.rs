//! What an engine says to its client. Reading is lenient, since the engine may be anyone's.

use std::fmt;
use std::str::FromStr;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::opt;
use nom::multi::many0;
use nom::sequence::preceded;

use super::{
    Dialect, ParseError, Parsed, a_move, expected, keyword, lower_word, text_before, value,
    whole_line, word, write_field, write_moves,
};
use crate::game::Turn;
use crate::search::DecidedBy;
use crate::solver::Solution;

/// A line from the engine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// `id name`.
    IdName(String),
    /// `id author`.
    IdAuthor(String),
    /// `option name X type ...`, where the kind is as in `spin default 1 min 1 max 256`.
    Option { name: String, kind: String },
    /// `ugiok` or `uciok`.
    HandshakeOk(Dialect),
    /// `readyok`.
    ReadyOk,
    /// `info`, with figures from a search.
    Info(Info),
    /// `info string`, with text for people.
    InfoString(String),
    /// `info string decided by`, which our engine adds after `debug on`.
    DecidedBy(DecidedBy),
    /// `bestmove`, where `None` is `(none)`.
    BestMove(Option<Turn>),
    /// `response`, the answer to `query` or `movelist`.
    Response(String),
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IdName(name) => write!(f, "id name {name}"),
            Self::IdAuthor(author) => write!(f, "id author {author}"),
            Self::Option { name, kind } => write!(f, "option name {name} type {kind}"),
            Self::HandshakeOk(dialect) => write!(f, "{dialect}ok"),
            Self::ReadyOk => f.write_str("readyok"),
            Self::Info(info) => info.fmt(f),
            Self::InfoString(text) => write!(f, "info string {text}"),
            Self::DecidedBy(what) => write!(f, "info string decided by {what}"),
            Self::BestMove(Some(best)) => write!(f, "bestmove {best}"),
            Self::BestMove(None) => f.write_str("bestmove (none)"),
            Self::Response(text) if text.is_empty() => f.write_str("response"),
            Self::Response(text) => write!(f, "response {text}"),
        }
    }
}

impl FromStr for Reply {
    type Err = ParseError;

    fn from_str(line: &str) -> Result<Self, ParseError> {
        whole_line(line, reply)
    }
}

fn reply(input: &str) -> Parsed<'_, Reply> {
    let (rest, name) = lower_word(input);
    let unknown = || expected("a reply of the protocol", input);
    match name.as_str() {
        "ugiok" => Ok((rest, Reply::HandshakeOk(Dialect::Ugi))),
        "uciok" => Ok((rest, Reply::HandshakeOk(Dialect::Uci))),
        "readyok" => Ok((rest, Reply::ReadyOk)),
        "response" => text.map(Reply::Response).parse(rest),
        "info" => alt((preceded(keyword("string"), text).map(info_string), info.map(Reply::Info)))
            .parse(rest),
        "bestmove" => best_move(rest),
        "id" => {
            let name = preceded(keyword("name"), text).map(Reply::IdName);
            alt((name, preceded(keyword("author"), text).map(Reply::IdAuthor)))
                .parse(rest)
                .map_err(|_| unknown())
        }
        "option" => (keyword("name"), text_before(&["type"]), opt(keyword("type")), text)
            .map(|(_, name, _, kind)| Reply::Option { name: name.to_owned(), kind })
            .parse(rest)
            .map_err(|_| unknown()),
        _ => Err(unknown()),
    }
}

fn text(input: &str) -> Parsed<'_, String> {
    text_before(&[]).map(str::to_owned).parse(input)
}

fn info_string(text: String) -> Reply {
    let decided_by = text.strip_prefix("decided by ").and_then(|word| word.parse().ok());
    decided_by.map_or(Reply::InfoString(text), Reply::DecidedBy)
}

/// What follows the move, such as `ponder`, is passed over.
fn best_move(input: &str) -> Parsed<'_, Reply> {
    let played = |input| value(input, "a move", str::parse::<Turn>);
    let (_, best) = alt((keyword("(none)").map(|_| None), played.map(Some))).parse(input)?;
    Ok(("", Reply::BestMove(best)))
}

/// The fields of an `info` line. One that cannot be read is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Info {
    /// Plies looked ahead.
    pub depth: Option<u64>,
    /// The line's rank, from 1.
    pub multipv: Option<u64>,
    /// The outcome for the player to move.
    pub score: Option<Score>,
    /// Positions visited.
    pub nodes: Option<u64>,
    /// Positions visited a second.
    pub nps: Option<u64>,
    /// Milliseconds spent.
    pub time: Option<u64>,
    /// The line of play expected.
    pub pv: Vec<Turn>,
}

impl Info {
    /// The figures of a search that has not begun.
    pub(crate) fn nothing_known() -> Self {
        let [depth, multipv, nodes, nps, time] = [0, 1, 0, 0, 0].map(Some);
        Self { depth, multipv, score: Some(Score::Cp(0)), nodes, nps, time, pv: Vec::new() }
    }

    /// The figures of a solver's line of play, but for its rank and its time.
    pub(crate) fn of(solution: &Solution, dialect: Dialect) -> Self {
        let sign = solution.outcome.sign();
        let score = match (solution.distance, dialect) {
            (Some(plies), Dialect::Ugi) => Score::Mate(sign * plies.cast_signed()),
            (Some(plies), Dialect::Uci) => Score::Mate(sign * plies.div_ceil(2).cast_signed()),
            (None, _) => Score::Cp(sign * Score::PROVED),
        };
        Self {
            depth: Some(solution.depth),
            score: Some(score),
            nodes: Some(solution.nodes),
            pv: solution.line().cloned().collect(),
            ..Self::default()
        }
    }

    /// Keeps the latest of each figure of the best line, which may be spread over several lines.
    pub(crate) fn update(&mut self, new: Self) {
        if new.multipv.is_none_or(|rank| rank == 1) {
            let old = std::mem::take(self);
            *self = Self {
                depth: new.depth.or(old.depth),
                score: new.score.or(old.score),
                nodes: new.nodes.or(old.nodes),
                time: new.time.or(old.time),
                pv: if new.pv.is_empty() { old.pv } else { new.pv },
                ..new
            };
        }
    }
}

/// How a position stands for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Score {
    /// The game ends within this many plies (moves, in UCI): in a win if positive.
    Mate(i64),
    /// [`Score::PROVED`] or its negative for an outcome without a distance, and 0 for unknown.
    Cp(i64),
}

impl Score {
    /// The `cp` of a proved win.
    pub const PROVED: i64 = 20_000;

    /// Whether the player to move wins, if the score claims a proof.
    pub fn wins(self) -> Option<bool> {
        match self {
            Self::Mate(plies) if plies != 0 => Some(plies > 0),
            Self::Cp(cp) if cp.unsigned_abs() == Self::PROVED.unsigned_abs() => Some(cp > 0),
            _ => None,
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mate(plies) => write!(f, "mate {plies}"),
            Self::Cp(cp) => write!(f, "cp {cp}"),
        }
    }
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("info")?;
        write_field(f, "depth", self.depth)?;
        write_field(f, "multipv", self.multipv)?;
        write_field(f, "score", self.score)?;
        write_field(f, "nodes", self.nodes)?;
        write_field(f, "nps", self.nps)?;
        write_field(f, "time", self.time)?;
        write_moves(f, "pv", &self.pv)
    }
}

/// Reads what follows the word `info`.
fn info(mut input: &str) -> Parsed<'_, Info> {
    let mut info = Info::default();
    loop {
        let (rest, name) = lower_word(input);
        let mut count = opt(word.map_opt(|found| found.parse::<u64>().ok()));
        match name.as_str() {
            "depth" => (input, info.depth) = count.parse(rest)?,
            "multipv" => (input, info.multipv) = count.parse(rest)?,
            "nodes" => (input, info.nodes) = count.parse(rest)?,
            "nps" => (input, info.nps) = count.parse(rest)?,
            "time" => (input, info.time) = count.parse(rest)?,
            "score" => (input, info.score) = opt(score).parse(rest)?,
            "pv" => (input, info.pv) = many0(a_move).parse(rest)?,
            "string" | "" => return Ok(("", info)),
            _ => input = rest,
        }
    }
}

fn score(input: &str) -> Parsed<'_, Score> {
    let signed = || word.map_opt(|found| found.parse::<i64>().ok());
    let mate = preceded(keyword("mate"), signed()).map(Score::Mate);
    alt((mate, preceded(keyword("cp"), signed()).map(Score::Cp))).parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_figure_of_the_best_line_lasts_until_a_newer_one_comes() {
        let after = |lines: &[&str]| {
            let mut latest = Info::default();
            for line in lines {
                latest.update(info(line).unwrap().1);
            }
            latest.to_string()
        };
        let [old, new] = [
            "depth 1 score cp 2 nodes 3 time 4 pv 5:5",
            "depth 6 multipv 1 score cp 7 nodes 8 time 9 pv 1:1",
        ];
        assert_eq!(after(&[old, "", "multipv 2 depth 9"]), format!("info {old}"));
        assert_eq!(after(&[old, new]), format!("info {new}"));
    }
}
