//! What the client has set up, and what each command does to it when its turn has come.

use std::fmt::Display;
use std::io::{self, Write};

use rustc_hash::FxHashSet;

use super::options::{self, Options};
use crate::app::protocol::{Command, Dialect, Go, Info, ParseError, Query, Reply, Score, Topic};
use crate::collections::Stack;
use crate::game::{Game, IllegalTurn, InputError, Player, Position, Rules, Turn, Undo};
use crate::search::Limits;
use crate::solver::Engine;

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

/// Work that may take long, and so goes to the worker.
pub(super) enum Task {
    Search(Go),
    Query(Query),
    Perft(u32),
}

pub(super) struct Session {
    pub engine: Engine,
    pub options: Options,
    /// The name of the function that chooses the moves, if our engine does not.
    pub function_name: Option<String>,
    /// The protocol that the client has named, if it has sent a handshake.
    pub dialect: Option<Dialect>,
    pub debug: bool,
    pub position: Position,
    pub mover: Player,
    /// Whether the position is the game's own start, which changes when the game does.
    is_at_start: bool,
    /// The settings whose last change was refused. While there is one, nothing is said of the
    /// game, since it would be of a game that the client did not mean.
    refused: Vec<Topic>,
}

impl Default for Session {
    fn default() -> Self {
        let rules = Rules::default();
        Self {
            position: rules.game.start(),
            engine: Engine::new(rules),
            options: Options::default(),
            function_name: None,
            dialect: None,
            debug: false,
            mover: Player::P1,
            is_at_start: true,
            refused: Vec::new(),
        }
    }
}

impl Session {
    /// Carries out a command, or gives the long task that it asks for.
    pub fn execute(
        &mut self,
        command: Result<Command, ParseError>,
        output: &mut Output,
    ) -> Option<Task> {
        let command = match command {
            Ok(command) => command,
            Err(error) => return self.refuse(error, output),
        };
        match command {
            Command::Handshake(dialect) => {
                self.dialect = Some(dialect);
                for reply in options::handshake(dialect, self.function_name.as_deref()) {
                    output.line(reply);
                }
            }
            Command::NewGame => self.engine.new_game(),
            Command::Debug(on) => self.debug = on,
            Command::SetOption { name, value } => {
                let result = self.set_option(&name, &value);
                self.note_result(Topic::of(&format!("setoption {name}")), result, output);
            }
            Command::Position { start, mover, moves } => {
                self.set_position(None, Some(start), mover, &moves, output);
            }
            Command::StartPosition(moves) => {
                self.set_position(None, None, Player::P1, &moves, output);
            }
            Command::Sum { game, mover, moves } => {
                self.set_position(Some(game), None, mover, &moves, output);
            }
            Command::Moves(moves) => {
                self.set_refused(Topic::Moves, false);
                if self.has_game(output) {
                    let result = self.play(&moves);
                    self.note_result(Topic::Moves, result, output);
                } else {
                    self.set_refused(Topic::Moves, true);
                }
            }
            Command::Go(go) => return self.search(go, output),
            Command::Perft(depth) => return self.perft(depth, output),
            Command::Query(query) => return self.query(query, output),
            Command::MoveList if self.can_list_moves(output) => {
                output.line(Reply::list_of(self.game().turns(&self.position)));
            }
            Command::MoveList => output.line(Reply::none()),
            Command::Draw => self.draw(output),
            Command::Help => output.line(HELP),
            // The controller carries these out as they are read, so they never come here.
            Command::IsReady | Command::Stop | Command::PonderHit | Command::Quit => {}
        }
        None
    }

    /// Reports a bad line, and gives what the client is waiting for all the same.
    fn refuse(&mut self, error: ParseError, output: &mut Output) -> Option<Task> {
        output.error(&error);
        match error.topic {
            Topic::Go => return self.search(Go::to_depth(1), output),
            Topic::Query => output.line(Reply::none()),
            topic => self.set_refused(topic, true),
        }
        None
    }

    fn search(&self, mut go: Go, output: &mut Output) -> Option<Task> {
        if !self.has_game(output) {
            output.line(Reply::Info(nothing_known()));
            output.line(Reply::BestMove(None));
            return None;
        }
        if let Some(illegal) = go.searchmoves.iter().find_map(|turn| self.check(turn).err()) {
            output.error(illegal);
        }
        let mut seen = FxHashSet::default();
        go.searchmoves.retain(|turn| seen.insert(turn.clone()) && self.check(turn).is_ok());
        Some(Task::Search(go))
    }

    fn perft(&self, depth: u64, output: &mut Output) -> Option<Task> {
        if depth > Limits::MAX_LINE.into() {
            let max = Limits::MAX_LINE;
            output.error(format_args!("'{depth}' is too deep: a line has at most {max} plies"));
            return None;
        }
        self.can_list_moves(output).then_some(Task::Perft(depth as u32))
    }

    fn query(&self, query: Query, output: &mut Output) -> Option<Task> {
        let winner = self.check_game().ok().and_then(|()| self.winner());
        let has_game = self.check_game().is_ok();
        // UGI allows only true or false for the first two, and a client may ask until it gets one. A
        // game that was refused counts as over, with no result.
        let response = match query {
            Query::P1Turn => Some((self.mover == Player::P1).to_string()),
            Query::GameOver => Some((!has_game || winner.is_some()).to_string()),
            Query::Outcome | Query::Winning | Query::Value if self.has_game(output) => {
                return Some(Task::Query(query));
            }
            Query::Result if has_game => winner.map(|winner| format!("{winner}win")),
            Query::Turn if has_game => Some((self.mover.index() + 1).to_string()),
            Query::Fen if has_game => Some(self.fen()),
            _ => None,
        };
        output.line(response.map_or_else(|| unanswered(query), Reply::Response));
        None
    }

    fn fen(&self) -> String {
        if self.game().parts(&self.position).next().is_some() {
            format!("{} {}", self.game().show(&self.position), self.mover)
        } else {
            Command::fen(&self.position, self.mover)
        }
    }

    fn draw(&self, output: &mut Output) {
        if !self.has_game(output) {
            return;
        }
        let (Rules { game, play }, heaps) = (self.engine.solver.rules(), self.position.heaps());
        let width = |number: u64| number.to_string().len();
        let (numbers, sizes) = (width(heaps.len() as u64), width(self.position.largest_heap()));
        let mut labels = vec![String::new(); heaps.len()];
        for part in game.parts(&self.position) {
            part.places.iter().for_each(|&place| labels[place] = format!("  ({})", part.game));
        }
        for ((number, &size), label) in (1..).zip(heaps).zip(labels) {
            let sticks = " |".repeat(size.min(MAX_DRAWN) as usize);
            let more = if size > MAX_DRAWN { " ..." } else { "" };
            output.line(format_args!("heap {number:numbers$}: {size:sizes$}{sticks}{more}{label}"));
        }
        let state = match self.winner() {
            Some(winner) => format!("{winner} has won"),
            None => format!("{} to move", self.mover),
        };
        output.line(format_args!("{game}, {play} play: {state}"));
    }

    fn game(&self) -> &Game {
        &self.engine.solver.rules().game
    }

    fn winner(&self) -> Option<Player> {
        self.engine.solver.rules().winner(&self.position, self.mover)
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), InputError> {
        self.options.set(name, value, &mut self.engine)?;
        if self.is_at_start {
            self.position = self.game().start();
        } else if name.eq_ignore_ascii_case("game") {
            // The heaps are kept, but not their division among the parts of a sum.
            self.position = self.position.heaps().to_vec().into();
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
        output: &mut Output,
    ) {
        let (game, is_at_start) =
            (sum.as_ref().unwrap_or(self.game()), start.is_none() && turns.is_empty());
        let mut position = start.unwrap_or_else(|| game.start());
        let play = |position: &mut Position| {
            turns
                .iter()
                .try_for_each(|turn| game.try_play(position, turn))
                .map_err(|illegal| illegal.to_string())
        };
        let result = game.check_position(&position).and_then(|()| play(&mut position));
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
        self.note_result(Topic::Position, result, output);
    }

    fn check(&self, turn: &Turn) -> Result<(), IllegalTurn> {
        self.game().check_turn(&self.position, turn)
    }

    /// Plays all of `turns`, or none.
    fn play(&mut self, turns: &[Turn]) -> Result<(), IllegalTurn> {
        let mut played = Stack::new();
        for turn in turns {
            if let Err(illegal) = self.check(turn) {
                while let Some(undo) = played.pop() {
                    Undo::apply(&undo, &mut self.position);
                }
                return Err(illegal);
            }
            played.push(self.engine.solver.rules().game.make(&mut self.position, turn));
        }
        self.is_at_start &= turns.is_empty();
        self.mover = self.mover.after(turns.len());
        Ok(())
    }

    /// Reports and remembers whether a command about `topic` was refused.
    fn note_result(&mut self, topic: Topic, result: Result<(), impl Display>, output: &mut Output) {
        self.set_refused(topic, result.is_err());
        result.unwrap_or_else(|error| output.error(error));
    }

    fn set_refused(&mut self, topic: Topic, is_refused: bool) {
        self.refused.retain(|&other| other != topic);
        if is_refused && setting_name(topic).is_some() {
            self.refused.push(topic);
        }
    }

    /// Checks that the game is the one that the client means. If not, says what it must send.
    fn check_game(&self) -> Result<(), String> {
        if let Some(setting) = self.refused.first().copied().and_then(setting_name) {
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
    fn has_game(&self, output: &mut Output) -> bool {
        self.check_game().map_err(|why| output.line(Reply::InfoString(why))).is_ok()
    }

    /// Whether the legal moves are few enough to list, and listing them shows no fault of the rule.
    fn can_list_moves(&self, output: &mut Output) -> bool {
        if self.check_game().is_ok() && self.game().turns(&self.position).nth(MAX_LISTED).is_some()
        {
            output.error(too_many_moves());
            return false;
        }
        self.has_game(output)
    }
}

/// The name of a setting on which every answer about the game depends.
fn setting_name(topic: Topic) -> Option<&'static str> {
    match topic {
        Topic::Game => Some("Game"),
        Topic::Play => Some("Play"),
        Topic::Position => Some("position"),
        Topic::Moves => Some("moves command"),
        _ => None,
    }
}

pub(super) fn too_many_moves() -> String {
    format!("there are more than {MAX_LISTED} moves, which is too many to list")
}

/// The response to a query whose answer is not known.
pub(super) fn unanswered(query: Query) -> Reply {
    if query == Query::Outcome { Reply::Response("unknown".to_owned()) } else { Reply::none() }
}

/// The `info` line of a search that has not begun.
pub(super) fn nothing_known() -> Info {
    Info {
        depth: Some(0),
        multipv: Some(1),
        score: Some(Score::Cp(0)),
        nodes: Some(0),
        nps: Some(0),
        time: Some(0),
        pv: Vec::new(),
    }
}

/// Where the replies go. It remembers its first failure, and writes nothing after it.
pub(super) struct Output {
    writer: Box<dyn Write + Send>,
    failure: Option<io::Error>,
}

impl Output {
    pub fn new(writer: impl Write + Send + 'static) -> Self {
        Self { writer: Box::new(writer), failure: None }
    }

    pub fn line(&mut self, line: impl Display) {
        log::debug!("> {line}");
        if self.failure.is_none() {
            self.failure = writeln!(self.writer, "{line}").err();
        }
    }

    pub fn error(&mut self, message: impl Display) {
        self.line(Reply::InfoString(format!("error: {message}")));
    }

    /// Sends what is buffered, and says whether all so far has been written.
    pub fn flush(&mut self) -> bool {
        if self.failure.is_none() {
            self.failure = self.writer.flush().err();
        }
        self.failure.is_none()
    }

    pub fn result(&mut self) -> io::Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }
}
