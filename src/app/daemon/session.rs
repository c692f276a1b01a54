//! What the client has set up, and the quick commands that change it or ask about it.

use std::fmt::{Display, Write};

use itertools::Itertools;

use crate::app::protocol::{Command, Dialect, Info, ParseError, Query, Reply, Topic};
use crate::collections::Stack;
use crate::game::{Game, IllegalTurn, Player, Position, Rules, Turn, Undo};
use crate::solver::{Engine, Solver};
use crate::text::{InputError, escape_controls, join_list, parse_number, quoted};

/// The most moves that `movelist`, `perft` and `query winning` list.
pub(super) const MAX_LISTED: usize = 1_000_000;
/// The most sticks that `d` draws in a heap.
const MAX_DRAWN: u64 = 40;

const HELP: &str = "\
ugi, uci                    name the engine and list its options
isready                     answer readyok, at once
uginewgame, ucinewgame      forget the positions searched so far
setoption name X value Y    set Game, Play, Eval, Skill, Seed, Hash, Threads, MultiPV or Ponder
position heaps 1 2 1        set the position; or: position startpos, position fen 1,2,1 p2
position nim(3) + kayles(5) set a sum of games, and its heaps
  ... moves 2:1 1:1         and play these moves (2:1 takes one stick from heap 2)
moves 2:1                   play on from the current position
go                          search until the outcome is proved, or within these limits:
  ... depth N, nodes N, movetime MS, p1time MS p2time MS p1inc MS p2inc MS, movestogo N,
  ... mate N, infinite, ponder, searchmoves 1:1 2:1
stop                        end the search, and give its best move
ponderhit                   turn go ponder into an ordinary search
perft N                     count the lines of N plies
query Q                     ask p1turn, turn, gameover, result or fen
  ... or outcome (win, loss or unknown), winning (the moves that win) or value (the nim-value)
movelist                    list the legal moves
d                           draw the position
debug on, debug off         also say what decided each move
help                        show this list
quit                        exit";

/// The options that take words, each with its type. The first two set the rules.
const WORD_OPTIONS: [(&str, &str); 3] = [
    ("Game", "string default nim"),
    ("Play", "combo default misere var misere var normal"),
    ("Eval", "combo default exact var exact var none"),
];
/// The options that take a number, each with its default, its least value and its greatest.
const NUMBER_OPTIONS: [(&str, u64, u64, u64); 5] = [
    ("Skill", 100, 0, 100),
    ("Seed", 0, 0, u64::MAX),
    ("Hash", Solver::DEFAULT_HASH as u64, 1, Solver::MAX_HASH as u64),
    ("Threads", 1, 1, Solver::MAX_THREADS as u64),
    ("MultiPV", 1, 1, 500),
];

pub(super) struct Session {
    pub engine: Engine,
    pub position: Position,
    pub mover: Player,
    /// The protocol that the client has named, if it has sent a handshake.
    pub dialect: Option<Dialect>,
    pub debug: bool,
    pub multi_pv: usize,
    /// Whether `bestmove` also names the reply that the engine expects.
    pub ponder: bool,
    /// The lines that have not been sent yet.
    pub replies: String,
    /// The name of the function that chooses the moves, if our engine does not.
    pub function_name: Option<String>,
    /// Whether the position is the game's own start, which changes when the game does.
    is_at_start: bool,
    /// The settings whose last change was refused. While there is one, nothing is said of the
    /// game, since it would be of a game that the client did not mean.
    refused: Vec<&'static str>,
}

impl Session {
    pub fn new(function_name: Option<String>) -> Self {
        let rules = Rules::default();
        Self {
            position: rules.game.start(),
            engine: Engine::new(rules),
            mover: Player::P1,
            dialect: None,
            debug: false,
            multi_pv: 1,
            ponder: false,
            replies: String::new(),
            function_name,
            is_at_start: true,
            refused: Vec::new(),
        }
    }

    /// Carries out a quick command. One that needs the solver comes here only if there is no game.
    pub fn execute(&mut self, command: Command) {
        match command {
            Command::Handshake(dialect) => self.handshake(dialect),
            Command::NewGame => self.engine.new_game(),
            Command::Debug(on) => self.debug = on,
            Command::SetOption { name, value } => {
                let result = self.set_option(&name, &value);
                self.note_result(Topic::of(&format!("setoption {name}")), result);
            }
            Command::Position { start, mover, moves } => {
                self.set_position(None, Some(start), mover, &moves);
            }
            Command::StartPosition(moves) => self.set_position(None, None, Player::P1, &moves),
            Command::Sum { game, mover, moves } => {
                self.set_position(Some(game), None, mover, &moves);
            }
            Command::Moves(moves) => self.play_on(&moves),
            Command::Query(query) => self.query(query),
            Command::MoveList if self.can_list_moves() => {
                self.say(list_of(self.game().turns(&self.position)));
            }
            Command::MoveList => self.say_unknown(None),
            Command::Draw | Command::Perft(_) if !self.has_game() => {}
            Command::Draw => self.draw(),
            Command::Go(_) if !self.has_game() => {
                self.say(Info::nothing_known());
                self.say(Reply::BestMove(None));
            }
            Command::Help => self.say(HELP),
            // The controller or the worker carries the others out.
            _ => {}
        }
    }

    /// Reports a bad line, and gives the response that the client may be waiting for all the same.
    pub fn refuse(&mut self, error: &ParseError) {
        self.note_result(error.topic, Err(error));
        if error.topic == Topic::Query {
            self.say_unknown(None);
        }
    }

    pub fn say(&mut self, line: impl Display) {
        writeln!(self.replies, "{line}").expect("a string takes any text");
    }

    pub fn say_error(&mut self, message: impl Display) {
        self.say(Reply::InfoString(format!("error: {message}")));
    }

    /// Gives the response to a question whose answer is not known.
    pub fn say_unknown(&mut self, query: Option<Query>) {
        let word = if query == Some(Query::Outcome) { "unknown" } else { "none" };
        self.say(Reply::Response(word.to_owned()));
    }

    pub fn game(&self) -> &Game {
        &self.engine.solver.rules().game
    }

    fn winner(&self) -> Option<Player> {
        self.engine.solver.rules().winner(&self.position, self.mover)
    }

    /// A function that plays in our engine's place has its own name, and only the options that set
    /// the rules.
    fn handshake(&mut self, dialect: Dialect) {
        self.dialect = Some(dialect);
        let mut options = options();
        if let Some(name) = &self.function_name {
            self.say(Reply::IdName(escape_controls(name)));
            options.truncate(2);
        } else {
            self.say(Reply::IdName(format!("Bouton {}", env!("CARGO_PKG_VERSION"))));
            self.say(Reply::IdAuthor(env!("CARGO_PKG_AUTHORS").to_owned()));
        }
        for (name, kind) in options {
            self.say(Reply::Option { name: name.to_owned(), kind });
        }
        self.say(Reply::HandshakeOk(dialect));
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), InputError> {
        let solver = &mut self.engine.solver;
        let rules = solver.rules().clone();
        match (name.to_ascii_lowercase().as_str(), number_option(name, value)?) {
            ("game", _) => {
                solver.set_rules(Rules { game: value.parse()?, ..rules });
                // The heaps are kept, but not their division among the parts of a sum.
                self.position = if self.is_at_start {
                    self.game().start()
                } else {
                    self.position.heaps().to_vec().into()
                };
            }
            ("play", _) => solver.set_rules(Rules { play: value.parse()?, ..rules }),
            ("eval", _) => solver.set_eval(value.parse()?),
            ("skill", Some(skill)) => self.engine.skill = skill,
            ("seed", Some(seed)) => self.engine.seed = seed,
            ("hash", Some(mib)) => solver.set_hash(mib as usize)?,
            ("threads", Some(threads)) => solver.set_threads(threads as usize),
            ("multipv", Some(lines)) => self.multi_pv = lines as usize,
            ("ponder", _) => {
                let refusal =
                    |_| InputError(format!("Ponder takes true or false, not {}", quoted(value)));
                self.ponder = value.to_ascii_lowercase().parse().map_err(refusal)?;
            }
            _ => {
                let (name, names) =
                    (quoted(name), join_list(options().iter().map(|it| it.0), "and"));
                return Err(InputError(format!(
                    "there is no option {name}; the options are {names}"
                )));
            }
        }
        Ok(())
    }

    /// Sets the position that `turns` lead to from `start`, or else from the game's own start. A
    /// `sum` becomes the game.
    fn set_position(
        &mut self,
        sum: Option<Game>,
        start: Option<Position>,
        mover: Player,
        turns: &[Turn],
    ) {
        let game = sum.as_ref().unwrap_or(self.game());
        let is_at_start = start.is_none() && turns.is_empty();
        let mut position = start.unwrap_or_else(|| game.start());
        let result = game.check_position(&position).and_then(|()| {
            let played = turns.iter().try_for_each(|turn| game.try_play(&mut position, turn));
            played.map_err(|illegal| illegal.to_string())
        });
        if result.is_ok() {
            (self.position, self.is_at_start) = (position, is_at_start);
            self.mover = mover.after(turns.len());
            if let Some(game) = sum {
                let solver = &mut self.engine.solver;
                solver.set_rules(Rules { game, play: solver.rules().play });
                self.set_refused(Topic::Game, false);
            }
        }
        self.set_refused(Topic::Moves, false);
        self.note_result(Topic::Position, result);
    }

    fn play_on(&mut self, turns: &[Turn]) {
        self.set_refused(Topic::Moves, false);
        if !self.has_game() {
            return self.set_refused(Topic::Moves, true);
        }
        let result = play_all(&self.engine.solver.rules().game, &mut self.position, turns);
        if result.is_ok() {
            self.is_at_start &= turns.is_empty();
            self.mover = self.mover.after(turns.len());
        }
        self.note_result(Topic::Moves, result);
    }

    fn query(&mut self, query: Query) {
        let has_game = self.check_game().is_ok();
        let winner = if has_game { self.winner() } else { None };
        // UGI allows only true or false for the first two, and a client may ask until it gets one. A
        // game that was refused counts as over, with no result.
        let response = match (query, winner) {
            (Query::P1Turn, _) => (self.mover == Player::P1).to_string(),
            (Query::GameOver, _) => (!has_game || winner.is_some()).to_string(),
            (Query::Result, Some(winner)) => format!("{winner}win"),
            (Query::Turn, _) if has_game => (self.mover.index() + 1).to_string(),
            (Query::Fen, _) if has_game && self.game().parts(&self.position).next().is_some() => {
                format!("{} {}", self.game().show(&self.position), self.mover)
            }
            (Query::Fen, _) if has_game => Command::fen(&self.position, self.mover),
            (Query::Result | Query::Turn | Query::Fen, _) => return self.say_unknown(None),
            (Query::Outcome | Query::Winning | Query::Value, _) => {
                self.has_game();
                return self.say_unknown(Some(query));
            }
        };
        self.say(Reply::Response(response));
    }

    fn draw(&mut self) {
        let (Rules { game, play }, position) =
            (self.engine.solver.rules().clone(), self.position.clone());
        let heaps = position.heaps();
        let width = |number: u64| number.to_string().len();
        let (numbers, sizes) = (width(heaps.len() as u64), width(self.position.largest_heap()));
        let mut labels = vec![String::new(); heaps.len()];
        for part in game.parts(&position) {
            part.places.iter().for_each(|&place| labels[place] = format!("  ({})", part.game));
        }
        for ((number, &size), label) in (1..).zip(heaps).zip(labels) {
            let sticks = " |".repeat(size.min(MAX_DRAWN) as usize);
            let more = if size > MAX_DRAWN { " ..." } else { "" };
            self.say(format_args!("heap {number:numbers$}: {size:sizes$}{sticks}{more}{label}"));
        }
        let state = match self.winner() {
            Some(winner) => format!("{winner} has won"),
            None => format!("{} to move", self.mover),
        };
        self.say(format_args!("{game}, {play} play: {state}"));
    }

    /// Reports and remembers whether a command about `topic` was refused.
    fn note_result(&mut self, topic: Topic, result: Result<(), impl Display>) {
        self.set_refused(topic, result.is_err());
        result.unwrap_or_else(|error| self.say_error(error));
    }

    fn set_refused(&mut self, topic: Topic, is_refused: bool) {
        let setting = match topic {
            Topic::Game => "Game",
            Topic::Play => "Play",
            Topic::Position => "position",
            Topic::Moves => "moves command",
            _ => return,
        };
        self.refused.retain(|&other| other != setting);
        self.refused.extend(is_refused.then_some(setting));
    }

    /// Checks that the game is the one that the client means. If not, says what it must send.
    pub fn check_game(&self) -> Result<(), String> {
        if let Some(setting) = self.refused.first() {
            return Err(format!("the last {setting} was refused; send a valid one"));
        }
        // A change of game keeps the heaps, which the new game may not allow.
        let checked = self.game().check_position(&self.position);
        if let Some(fault) = self.game().fault() {
            return Err(format!("error: {fault}; send a valid Game"));
        }
        checked.map_err(|why| format!("{why}; send a valid position"))
    }

    /// Whether there is a game to speak of. If not, the client is told why.
    fn has_game(&mut self) -> bool {
        self.check_game().map_err(|why| self.say(Reply::InfoString(why))).is_ok()
    }

    /// Whether the legal moves are few enough to list, and listing them shows no fault of the rule.
    pub fn can_list_moves(&mut self) -> bool {
        if self.check_game().is_ok() && self.game().turns(&self.position).nth(MAX_LISTED).is_some()
        {
            self.say_error(too_many_moves());
            return false;
        }
        self.has_game()
    }
}

/// Each option's name and type.
fn options() -> Vec<(&'static str, String)> {
    let words = WORD_OPTIONS.map(|(name, kind)| (name, kind.to_owned()));
    let numbers = NUMBER_OPTIONS.map(|(name, default, min, max)| {
        // Clients keep the bounds in 32 bits, so no more is announced.
        (name, format!("spin default {default} min {min} max {}", max.min(i32::MAX as u64)))
    });
    [&words[..], &numbers, &[("Ponder", "check default false".to_owned())]].concat()
}

/// The number in `value`, if the option called `name` takes one.
fn number_option(name: &str, value: &str) -> Result<Option<u64>, InputError> {
    let option = NUMBER_OPTIONS.iter().find(|option| option.0.eq_ignore_ascii_case(name));
    let Some(&(name, _, min, max)) = option else { return Ok(None) };
    let refusal =
        || format!("{name} takes a whole number from {min} to {max}, not {}", quoted(value));
    let number = parse_number(value, name).ok().filter(|number| (min..=max).contains(number));
    number.map(Some).ok_or_else(|| InputError(refusal()))
}

/// Plays all of `turns`, or none. It makes no copy of the position, which may have a million heaps.
fn play_all(game: &Game, position: &mut Position, turns: &[Turn]) -> Result<(), IllegalTurn> {
    let mut played = Stack::new();
    for turn in turns {
        if let Err(illegal) = game.check_turn(position, turn) {
            while let Some(undo) = played.pop() {
                Undo::apply(&undo, position);
            }
            return Err(illegal);
        }
        played.push(game.make(position, turn));
    }
    Ok(())
}

/// A `response` that lists moves.
pub(super) fn list_of(turns: impl IntoIterator<Item = Turn>) -> Reply {
    Reply::Response(turns.into_iter().join(" "))
}

pub(super) fn too_many_moves() -> String {
    format!("there are more than {MAX_LISTED} moves, which is too many to list")
}
