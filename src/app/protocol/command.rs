//! What a client says to an engine, and how it is read and written.

use std::fmt;
use std::str::FromStr;

use nom::branch::alt;
use nom::combinator::opt;
use nom::multi::{many0, many1};
use nom::sequence::preceded;
use nom::{Finish, Parser};

use super::{
    Dialect, ParseError, Parsed, Topic, a_move, expected, failure, keyword, lower_word,
    text_before, value, whole_line, word, write_field, write_moves,
};
use crate::game::{Game, Player, Position, Turn};
use crate::games::read_sum;
use crate::search::Limits;
use crate::text::{join_list, parse_number, quoted};

/// A line from the client. A command that has no comment is named as `protocol.md` names it.
#[derive(Clone, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Command {
    /// `ugi` or `uci`.
    Handshake(Dialect),
    /// `uginewgame` or `ucinewgame`.
    NewGame,
    Debug(bool),
    /// The name is as it was typed. The value is empty if none was given.
    SetOption {
        name: String,
        value: String,
    },
    /// `position heaps` or `position fen`: some heaps, who moves first there, and the moves since.
    Position {
        start: Position,
        mover: Player,
        moves: Vec<Turn>,
    },
    /// `position kayles(5) + nim(3, 4)`, which sets the game as well. The heaps are its start.
    Sum {
        game: Game,
        mover: Player,
        moves: Vec<Turn>,
    },
    /// `position startpos`, with the moves since the start of whichever game is being played.
    StartPosition(Vec<Turn>),
    Moves(Vec<Turn>),
    Go(Go),
    /// `perft N` or `go perft N`.
    Perft(u32),
    Query(Query),
    IsReady,
    Stop,
    PonderHit,
    MoveList,
    #[strum(serialize = "d")]
    Draw,
    Help,
    Quit,
}

/// What ends a search. Times are in milliseconds, and pairs are indexed by `Player::index`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Go {
    /// Plies to look ahead.
    pub depth: Option<u64>,
    /// Positions to visit.
    pub nodes: Option<u64>,
    /// Look only for a win within this many moves of each player.
    pub mate: Option<u64>,
    /// Time for this move.
    pub movetime: Option<u64>,
    /// Time left on each clock.
    pub time: [Option<u64>; 2],
    /// Time that each player gains after a move.
    pub inc: [Option<u64>; 2],
    /// Moves until the clocks are refilled.
    pub movestogo: Option<u64>,
    /// No `bestmove` until `stop`.
    pub infinite: bool,
    /// No `bestmove` until `stop` or `ponderhit`, and no clock runs before `ponderhit`.
    pub ponder: bool,
    /// The only moves to consider, or all if it is empty.
    pub searchmoves: Vec<Turn>,
}

/// The word after `query`. The rules answer the first five at once, and the others need the position
/// solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Query {
    /// Whether `p1` is to move.
    P1Turn,
    /// Whether the game is over.
    GameOver,
    /// Who has won.
    Result,
    /// Who is to move, as 1 or 2.
    Turn,
    /// The position as `position fen` takes it.
    Fen,
    /// Whether the player to move wins.
    Outcome,
    /// The moves that win.
    Winning,
    /// The position's nim-value.
    Value,
}

impl Command {
    /// Reads a line as an engine must. UCI asks it to skip words that it does not know, which is
    /// done after `go`, `isready`, `stop`, `ponderhit` and `quit`, since a client may be waiting on
    /// them. The command then comes with a message that names what was skipped.
    ///
    /// # Errors
    ///
    /// If the command is unknown, or is any other with a fault in it.
    pub fn parse_leniently(line: &str) -> Result<(Self, Option<String>), ParseError> {
        whole_line(line, |input| {
            let (rest, name) = lower_word(input);
            if name == "go" && keyword("perft").parse(rest).is_err() {
                let (go, skipped) = Go::read(rest);
                return Ok(("", (Self::Go(go), skipped)));
            }
            let (rest, command) = command(input)?;
            Ok(match command {
                Self::IsReady | Self::Stop | Self::PonderHit | Self::Quit => {
                    ("", (command, skipped_words(rest.split_whitespace())))
                }
                _ => (rest, (command, None)),
            })
        })
    }

    /// The line in the words of `dialect`. `Display` uses those of UGI.
    pub fn in_dialect(&self, dialect: Dialect) -> impl fmt::Display {
        fmt::from_fn(move |f| match self {
            Self::Handshake(own) => write!(f, "{own}"),
            Self::NewGame => write!(f, "{dialect}newgame"),
            Self::Debug(on) => write!(f, "debug {}", if *on { "on" } else { "off" }),
            Self::SetOption { name, value } => {
                write!(f, "setoption name {name}")?;
                write_field(f, "value", Some(value).filter(|value| !value.is_empty()))
            }
            Self::Position { start, mover: Player::P1, moves } => {
                f.write_str("position heaps")?;
                start.heaps().iter().try_for_each(|size| write!(f, " {size}"))?;
                write_moves(f, "moves", moves)
            }
            Self::Position { start, mover, moves } => {
                write!(f, "position fen {}", Self::fen(start, *mover))?;
                write_moves(f, "moves", moves)
            }
            Self::Sum { game, mover, moves } => {
                write!(f, "position fen {game} {mover}")?;
                write_moves(f, "moves", moves)
            }
            Self::StartPosition(moves) => {
                f.write_str("position startpos")?;
                write_moves(f, "moves", moves)
            }
            Self::Moves(moves) => {
                f.write_str("moves")?;
                moves.iter().try_for_each(|played| write!(f, " {played}"))
            }
            Self::Go(go) => go.write(f, dialect),
            Self::Perft(depth) => write!(f, "go perft {depth}"),
            Self::Query(query) => write!(f, "query {query}"),
            one_word => f.write_str(one_word.into()),
        })
    }

    /// A position and its mover as `position fen` takes them: `1,2,1 p2`, or `- p1` with no heaps.
    pub(crate) fn fen(position: &Position, mover: Player) -> String {
        let heaps = position.to_string().replace(' ', ",");
        format!("{} {mover}", if position.heaps().is_empty() { "-" } else { &heaps })
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.in_dialect(Dialect::Ugi).fmt(f)
    }
}

/// Reads a line in which every word is right.
impl FromStr for Command {
    type Err = ParseError;

    fn from_str(line: &str) -> Result<Self, ParseError> {
        match Self::parse_leniently(line)? {
            (command, None) => Ok(command),
            (_, Some(message)) => Err(ParseError { topic: Topic::of(line), message }),
        }
    }
}

impl Go {
    /// A search to `plies`, with no other limit.
    pub fn to_depth(plies: u64) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    /// Whether anything but a proof ends the search: a depth, a count, a time, or `stop` alone.
    pub fn has_limit(&self) -> bool {
        let limits = [self.depth, self.nodes, self.mate, self.movetime, self.time[0], self.time[1]];
        self.infinite || limits.iter().any(Option::is_some)
    }

    /// Reads what follows the word `go`. It skips what it cannot read, and gives a message that says
    /// so.
    fn read(mut input: &str) -> (Self, Option<String>) {
        let (mut go, mut unknown, mut bad_value) = (Self::default(), Vec::new(), None);
        // A bad value is read again, since it may be the next limit's name, but it is named only once.
        let mut is_named = false;
        while let Ok((rest, name)) = word(input) {
            (input, is_named) = match go.read_limit(name, rest).finish() {
                Ok((rest, is_limit)) => {
                    unknown.extend((!is_limit && !is_named).then_some(name));
                    (rest, false)
                }
                Err(error) => {
                    bad_value.get_or_insert(error.message);
                    (rest, true)
                }
            };
        }
        let faults: Vec<String> = bad_value.into_iter().chain(skipped_words(unknown)).collect();
        // The client meant some limit, so a search without one could keep it waiting for ever.
        if !faults.is_empty() && !go.has_limit() {
            go.depth = Some(1);
        }
        (go, (!faults.is_empty()).then(|| faults.join("; ")))
    }

    /// Reads the value of the limit `name`, and says whether there is such a limit.
    fn read_limit<'a>(&mut self, name: &str, mut input: &'a str) -> Parsed<'a, bool> {
        let count = |what| value(input, what, |found| parse_number(found, what).map(Some));
        match name.to_ascii_lowercase().as_str() {
            "depth" => (input, self.depth) = count("a depth")?,
            "nodes" => (input, self.nodes) = count("a node count")?,
            "mate" => (input, self.mate) = count("a move count")?,
            "movestogo" => (input, self.movestogo) = count("a move count")?,
            "movetime" => (input, self.movetime) = time(input)?,
            "p1time" | "wtime" => (input, self.time[0]) = time(input)?,
            "p2time" | "btime" => (input, self.time[1]) = time(input)?,
            "p1inc" | "winc" => (input, self.inc[0]) = time(input)?,
            "p2inc" | "binc" => (input, self.inc[1]) = time(input)?,
            "time" => (input, (self.time[0], self.time[1])) = (time, time).parse(input)?,
            "inc" => (input, (self.inc[0], self.inc[1])) = (time, time).parse(input)?,
            "infinite" => self.infinite = true,
            "ponder" => self.ponder = true,
            "searchmoves" => {
                (input, self.searchmoves) =
                    many1(a_move).parse(input).map_err(|_| expected("a move", input))?;
            }
            _ => return Ok((input, false)),
        }
        Ok((input, true))
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, dialect: Dialect) -> fmt::Result {
        let sides = if dialect == Dialect::Uci { ["w", "b"] } else { ["p1", "p2"] };
        f.write_str("go")?;
        write_field(f, "depth", self.depth)?;
        write_field(f, "nodes", self.nodes)?;
        write_field(f, "mate", self.mate)?;
        write_field(f, "movetime", self.movetime)?;
        for (name, pair) in [("time", self.time), ("inc", self.inc)] {
            for (side, value) in sides.iter().zip(pair) {
                write_field(f, &format!("{side}{name}"), value)?;
            }
        }
        write_field(f, "movestogo", self.movestogo)?;
        f.write_str(if self.infinite { " infinite" } else { "" })?;
        f.write_str(if self.ponder { " ponder" } else { "" })?;
        write_moves(f, "searchmoves", &self.searchmoves)
    }
}

/// A negative time counts as 0, since some clients send the clock of a player who has overrun.
fn time(input: &str) -> Parsed<'_, Option<u64>> {
    const WHAT: &str = "a time in milliseconds";
    value(input, WHAT, |found| match found.parse::<i128>() {
        Ok(..0) => Ok(Some(0)),
        _ => parse_number(found, WHAT).map(Some),
    })
}

/// The message that names the words that were skipped, if there are any.
fn skipped_words<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const MAX_NAMED: usize = 8;
    let mut named: Vec<String> = words.into_iter().take(MAX_NAMED + 1).map(quoted).collect();
    if let Some(last) = named.get_mut(MAX_NAMED) {
        "more".clone_into(last);
    }
    let plural = if named.len() > 1 { "s" } else { "" };
    (!named.is_empty())
        .then(|| format!("skipped the unknown word{plural} {}", join_list(&named, "and")))
}

/// Any command but a `go` that starts a search.
fn command(input: &str) -> Parsed<'_, Command> {
    let (rest, name) = lower_word(input);
    let bare = match name.as_str() {
        "ugi" => Command::Handshake(Dialect::Ugi),
        "uci" => Command::Handshake(Dialect::Uci),
        "isready" => Command::IsReady,
        "uginewgame" | "ucinewgame" => Command::NewGame,
        "stop" => Command::Stop,
        "ponderhit" => Command::PonderHit,
        "movelist" => Command::MoveList,
        "d" => Command::Draw,
        "help" => Command::Help,
        "quit" => Command::Quit,
        "debug" => return debug(rest),
        "setoption" => return set_option(rest),
        "position" => return position(rest),
        "moves" => return moves.map(Command::Moves).parse(rest),
        "go" => return preceded(keyword("perft"), perft).parse(rest),
        "perft" => return perft(rest),
        "query" => return query(rest),
        _ => {
            let typed = value(input, "a command", |found| Ok(quoted(found)))?.1;
            return Err(failure(format!("unknown command {typed}; 'help' lists the commands")));
        }
    };
    Ok((rest, bare))
}

fn debug(input: &str) -> Parsed<'_, Command> {
    let switch = alt((keyword("on").map(|_| true), keyword("off").map(|_| false)));
    switch.map(Command::Debug).parse(input).map_err(|_| expected("on or off", input))
}

fn perft(input: &str) -> Parsed<'_, Command> {
    let (rest, depth) = value(input, "a depth", |found| parse_number(found, "a depth"))?;
    let max = Limits::MAX_LINE;
    if depth > max.into() {
        return Err(failure(format!("'{depth}' is too deep: a line has at most {max} plies")));
    }
    Ok((rest, Command::Perft(depth as u32)))
}

fn query(input: &str) -> Parsed<'_, Command> {
    let (rest, name) = lower_word(input);
    let names = "p1turn, gameover, result, turn, fen, outcome, winning or value";
    Ok((rest, Command::Query(name.parse().map_err(|_| expected(names, input))?)))
}

fn set_option(input: &str) -> Parsed<'_, Command> {
    let (named, _) = keyword("name").parse(input).map_err(|_| expected("'name'", input))?;
    let (rest, name) = text_before(&["value"]).parse(named)?;
    if name.is_empty() {
        return Err(expected("an option's name", named));
    }
    let (rest, value) = opt(preceded(keyword("value"), text_before(&[]))).parse(rest)?;
    let [name, value] = [name, value.unwrap_or_default()].map(str::to_owned);
    Ok((rest, Command::SetOption { name, value }))
}

fn position(input: &str) -> Parsed<'_, Command> {
    let mut later_moves = opt(preceded(keyword("moves"), moves)).map(Option::unwrap_or_default);
    if let Ok((rest, _)) = keyword("startpos").parse(input) {
        return later_moves.map(Command::StartPosition).parse(rest);
    }
    let (rest, form) = opt(alt((keyword("heaps"), keyword("fen")))).parse(input)?;
    let (rest, text) = text_before(&["moves", "p1", "p2"]).parse(rest)?;
    let start = if text == "-" { Ok(Position::default()) } else { text.parse() };
    let is_sum = start.is_err() && read_sum(text).is_some();
    if form.is_none() && !is_sum {
        return Err(expected("heaps, startpos or fen", input));
    }
    let side = alt((keyword("p1").map(|_| Player::P1), keyword("p2").map(|_| Player::P2)));
    let (rest, mover) = opt(side).map(Option::unwrap_or_default).parse(rest)?;
    let (rest, moves) = later_moves.parse(rest)?;
    let command = if is_sum {
        Command::Sum { game: text.parse().map_err(failure)?, mover, moves }
    } else {
        Command::Position { start: start.map_err(failure)?, mover, moves }
    };
    Ok((rest, command))
}

/// The rest of the line, every word of which must be a move.
fn moves(input: &str) -> Parsed<'_, Vec<Turn>> {
    many0(word.and_then(|found: &str| Ok(("", found.parse().map_err(failure)?)))).parse(input)
}
