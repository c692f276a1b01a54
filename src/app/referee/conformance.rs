//! The checks of `nim check`, which find what an engine gets wrong of the protocol. Each has a
//! fresh process, so one fault hides no other.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use parking_lot::Mutex;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::game::{Board, MARGIN};
use super::schedule::Openings;
use crate::app::engine_process::{EngineError, EngineProcess, Launch};
use crate::app::program::{Failure, signals};
use crate::app::protocol::{Command, Go, Query, Reply};
use crate::game::{Game, Player, Position, Rules, Turn};
use crate::text::{escape_controls, quoted};

/// How long an engine is watched for what it must not send.
const WATCH: Duration = Duration::from_millis(100);
/// The milliseconds that a timed search gets.
const TIME: u64 = 200;
/// A timed search fails only if it is late this many times in a row, as the machine may be busy.
const TRIES: usize = 3;
/// The wait for each answer of an engine that has answered neither `ugi` nor `isready`.
const TIMEOUT_IF_SILENT: Duration = Duration::from_millis(250);
/// How long after `readyok` the answer to an earlier `query` may still come.
const LATE_RESPONSE: Duration = Duration::from_secs(1);

const HANDSHAKE: &str = "handshake";
const IS_READY: &str = "isready";
const POSITION_HEAPS: &str = "position heaps";
const POSITION_FEN: &str = "position fen";

/// Whether a match needs what a check tests.
const REQUIRED: bool = true;
const OPTIONAL: bool = false;

/// Whether it is required, its name, what an engine does that passes it, and the check itself. That
/// gets an engine which has just finished its handshake.
type Check = (bool, &'static str, &'static str, fn(&mut Probe) -> Result<()>);

/// A match needs only one of the two forms of `position`. The checks after them use one that works.
const CHECKS: [Check; 20] = [
    (REQUIRED, HANDSHAKE, "introduces itself", |_| Ok(())),
    (REQUIRED, IS_READY, "answers readyok", |probe| probe.ready().map(drop)),
    (REQUIRED, "new game", "is ready again after a new game", new_game),
    (OPTIONAL, POSITION_HEAPS, "reads the form that a match sends", |probe| whole_game(probe, 1)),
    (OPTIONAL, POSITION_FEN, "reads the form of UGI", |probe| whole_game(probe, 1)),
    (REQUIRED, "legal moves", "plays whole games by the rules", legal_moves),
    (REQUIRED, "one bestmove", "answers each go once", one_best_move),
    (REQUIRED, "nodes", "moves under a node limit", nodes),
    (REQUIRED, "movetime", "moves within its time", movetime),
    (REQUIRED, "clocks", "moves within its own clock, as either player", clocks),
    (OPTIONAL, "position startpos", "knows where the game starts", start_position),
    (OPTIONAL, "query", "says whose turn it is, and who has won", queries),
    (OPTIONAL, "infinite", "holds its move until stop", infinite),
    (OPTIONAL, "isready in a search", "answers while it thinks", ready_in_search),
    (OPTIONAL, "stop", "ends a search with a legal move", stop),
    (OPTIONAL, "idle stop", "ignores stop when it is not searching", idle_stop),
    (OPTIONAL, "finished positions", "answers bestmove (none)", finished),
    (OPTIONAL, "quit", "exits", quit),
    (OPTIONAL, "end of input", "exits", end_of_input),
    (OPTIONAL, "end of input in a search", "exits", end_of_input_in_search),
];

#[skip_serializing_none]
#[derive(Debug, Serialize)]
pub(crate) struct CheckResult {
    pub name: &'static str,
    #[serde(skip)]
    pub claim: &'static str,
    pub required: bool,
    pub passed: bool,
    /// If it failed, what follows "The engine" in a sentence.
    pub reason: Option<String>,
    pub dialogue: Option<Vec<String>>,
}

fn has_failed(results: &[CheckResult], name: &str) -> bool {
    results.iter().any(|check| check.name == name && !check.passed)
}

/// Whether the engine was found to read `position fen`, and not `position heaps`.
pub(crate) fn needs_fen(results: &[CheckResult]) -> bool {
    let reads_fen = results.iter().any(|check| check.name == POSITION_FEN && check.passed);
    reads_fen && has_failed(results, POSITION_HEAPS)
}

/// Runs every check, with `timeout` for each answer, and shows each result as it comes.
pub(crate) fn check_engine(
    launch: &Launch,
    rules: &Rules,
    timeout: Duration,
    mut show: impl FnMut(&CheckResult) -> io::Result<()>,
) -> Result<Vec<CheckResult>, Failure> {
    let positions = &Positions::new(&rules.game)?;
    let mut results = Vec::new();
    for (required, name, claim, check) in CHECKS {
        let is_silent = has_failed(&results, HANDSHAKE) && has_failed(&results, IS_READY);
        let timeout = if is_silent { timeout.min(TIMEOUT_IF_SILENT) } else { timeout };
        let reads_fen = name == POSITION_FEN || needs_fen(&results);
        let mut engine = EngineProcess::new(Launch { reads_fen, ..launch.clone() }, timeout);
        engine.configure(rules, []);
        let dialogue = Arc::new(Mutex::new(Dialogue::default()));
        let heard = Arc::clone(&dialogue);
        engine.process.listener = Some(Box::new(move |mark, line| heard.lock().add(mark, line)));
        signals::unless_received(engine.spawn().map_err(Failure::failed))?;
        let board = Board::new(&rules.game, rules.game.start());
        let mut probe = Probe { engine, rules, positions, board };

        // An engine without a handshake may still pass the other checks.
        let greeted = if has_failed(&results, HANDSHAKE) { Ok(()) } else { probe.handshake() };
        let reason = greeted.and_then(|()| check(&mut probe)).err().map(|why| why.to_string());
        let passed = reason.is_none();
        let dialogue = (!passed).then(|| dialogue.lock().lines.clone());
        if !passed {
            probe.engine.process.kill();
        }
        signals::unless_received(rules.game.check_rule().map_err(Failure::from))?;
        let result = CheckResult { name, claim, required, passed, reason, dialogue };
        show(&result)?;
        results.push(result);
    }
    Ok(results)
}

fn new_game(probe: &mut Probe) -> Result<()> {
    probe.engine.send(&Command::NewGame);
    probe.ready().map(drop)
}

fn legal_moves(probe: &mut Probe) -> Result<()> {
    (0..3).try_for_each(|number| whole_game(probe, number))
}

/// The engine plays both sides, so it must follow the moves and the numbers of emptied heaps.
fn whole_game(probe: &mut Probe, number: usize) -> Result<()> {
    let (start, mut moves) = (&probe.positions.openings[number], Vec::new());
    probe.engine.send(&Command::NewGame);
    probe.set_position(start, &moves);
    while !probe.board.is_over()? {
        moves.push(probe.search(Go::to_depth(1 + number as u64 % 2))?);
        // As in a match, so that a second bestmove fails its own check and not this one.
        probe.ready()?;
        probe.set_position(start, &moves);
    }
    Ok(())
}

fn start_position(probe: &mut Probe) -> Result<()> {
    // Another position comes first, or an engine could pass that ignores the command.
    probe.set_position(&probe.positions.finished, &[]);
    probe.engine.process.queue("position startpos");
    probe.board = Board::new(&probe.rules.game, probe.rules.game.start());
    if probe.board.is_over()? {
        return Ok(());
    }
    probe.search(Go::to_depth(1)).map(drop)
}

/// These are the three queries of UGI. They are asked in every position of one game.
fn queries(probe: &mut Probe) -> Result<()> {
    let (start, mut moves) = (&probe.positions.easy, Vec::new());
    loop {
        probe.set_position(start, &moves);
        let mover = probe.board.mover();
        let winner = probe.board.is_over()?.then(|| probe.rules.play.winner(mover));
        for (query, right) in [
            (Query::P1Turn, (mover == Player::P1).to_string()),
            (Query::GameOver, winner.is_some().to_string()),
            (Query::Result, winner.map_or("none".to_owned(), |winner| format!("{winner}win"))),
        ] {
            let said = probe.ask(query)?;
            let query = Command::Query(query);
            ensure!(said == right, "answered {query} with {}, not {right}", quoted(&said));
        }
        let Some(turn) = probe.rules.game.slowest_turn(&probe.board.position) else {
            return Ok(());
        };
        moves.push(turn);
    }
}

fn one_best_move(probe: &mut Probe) -> Result<()> {
    probe.set_position(&probe.positions.openings[0], &[]);
    probe.go(Go::to_depth(1));
    probe.engine.best_move(probe.engine.timeout)?;
    ensure!(!probe.moves_within(WATCH)? && !probe.ready()?, "sent a second bestmove");
    Ok(())
}

fn nodes(probe: &mut Probe) -> Result<()> {
    [1, 1000].into_iter().try_for_each(|nodes| {
        probe.set_position(&probe.positions.hard, &[]);
        probe.ready()?;
        probe.search(Go { nodes: Some(nodes), ..Go::default() }).map(drop)
    })
}

fn movetime(probe: &mut Probe) -> Result<()> {
    in_time(probe, &[], &Go { movetime: Some(TIME), ..Go::default() })
}

/// The opponent's clock is long, and the increment is not yet earned: neither may be spent.
fn clocks(probe: &mut Probe) -> Result<()> {
    let go = |time| Go { time, inc: [Some(1000); 2], ..Go::default() };
    let (short, long) = (Some(TIME), Some(60_000));
    in_time(probe, &[], &go([short, long]))?;
    let first = probe.rules.game.turns(&probe.positions.hard).next();
    in_time(probe, first.as_slice(), &go([long, short]))
}

fn in_time(probe: &mut Probe, moves: &[Turn], go: &Go) -> Result<()> {
    let time = Duration::from_millis(TIME);
    let mut quickest = Duration::MAX;
    for _ in 0..TRIES {
        probe.set_position(&probe.positions.hard, moves);
        probe.ready()?;
        probe.go(go.clone());
        probe.legal_move(time)?;
        quickest = quickest.min(probe.engine.search.time);
        if quickest <= time + MARGIN {
            return Ok(());
        }
    }
    bail!("had {TIME} ms, and took {} ms at best in {TRIES} tries", quickest.as_millis())
}

/// An engine that has nothing left to search is the most likely to move too early.
fn infinite(probe: &mut Probe) -> Result<()> {
    let moved_early = start_infinite(probe, &probe.positions.easy)?;
    // `readyok` shows that a slow engine has read the `go`. To send none is another check's fault.
    let moved = moved_early || probe.ready().unwrap_or(false);
    ensure!(!moved, "sent bestmove before stop");
    probe.engine.stop();
    probe.legal_move(Duration::ZERO).map(drop)
}

fn ready_in_search(probe: &mut Probe) -> Result<()> {
    start_infinite(probe, &probe.positions.hard)?;
    probe.ready()?;
    probe.engine.stop();
    Ok(())
}

fn stop(probe: &mut Probe) -> Result<()> {
    probe.set_position(&probe.positions.hard, &[]);
    probe.go(Go { infinite: true, ..Go::default() });
    std::thread::sleep(WATCH);
    probe.engine.stop();
    probe.legal_move(Duration::ZERO).map(drop)
}

fn idle_stop(probe: &mut Probe) -> Result<()> {
    probe.set_position(&probe.positions.openings[0], &[]);
    probe.engine.stop();
    ensure!(!probe.ready()?, "sent a bestmove that no go asked for");
    probe.search(Go::to_depth(1)).map(drop)
}

fn finished(probe: &mut Probe) -> Result<()> {
    probe.set_position(&probe.positions.finished, &[]);
    probe.go(Go::to_depth(1));
    let Some(best) = probe.engine.best_move(probe.engine.timeout)? else { return Ok(()) };
    bail!("played {best} in {}, where the game is over", probe.board.position)
}

fn quit(probe: &mut Probe) -> Result<()> {
    probe.ready()?;
    probe.engine.send(&Command::Quit);
    probe.exits("quit")
}

fn end_of_input(probe: &mut Probe) -> Result<()> {
    probe.ready()?;
    probe.engine.process.close_input();
    probe.exits("its input ended")
}

/// This is what an engine sees when the referee is killed.
fn end_of_input_in_search(probe: &mut Probe) -> Result<()> {
    start_infinite(probe, &probe.positions.hard)?;
    probe.engine.process.close_input();
    probe.exits("its input ended")
}

/// Starts an infinite search, gives it time to get under way, and says whether a move came.
fn start_infinite(probe: &mut Probe, position: &Position) -> Result<bool> {
    probe.set_position(position, &[]);
    probe.ready()?;
    probe.go(Go { infinite: true, ..Go::default() });
    probe.moves_within(WATCH)
}

/// An engine under one check. Each error is what follows "The engine" in a sentence.
struct Probe<'a> {
    engine: EngineProcess,
    rules: &'a Rules,
    positions: &'a Positions,
    /// The position that the engine was last sent, with its moves.
    board: Board<'a>,
}

impl Probe<'_> {
    /// Shakes hands, and sets the rules.
    fn handshake(&mut self) -> Result<()> {
        self.engine.handshake()?;
        if self.engine.queue_options()? {
            // As in a match, slow options get time of their own. Silence is another check's fault.
            let _ = self.ready();
        }
        Ok(())
    }

    /// Sends a position, whose moves must be legal, with the next command.
    fn set_position(&mut self, start: &Position, moves: &[Turn]) {
        self.board = Board::new(&self.rules.game, start.clone());
        for turn in moves {
            self.board.play(turn.clone());
        }
        self.engine.queue_position(start, moves);
    }

    /// Sends `isready`, and says whether a `bestmove` came before `readyok`.
    fn ready(&mut self) -> Result<bool> {
        Ok(self.engine.synchronize()?.0)
    }

    /// Whether a `bestmove` comes within `time`.
    fn moves_within(&mut self, time: Duration) -> Result<bool> {
        match self.engine.wait_for_move(time) {
            Err(EngineError::BadMove(_)) => Ok(true),
            has_moved => Ok(has_moved?),
        }
    }

    fn go(&mut self, go: Go) {
        self.engine.send(&Command::Go(go));
    }

    /// Waits for a legal move, which may take `extra` time more than other answers.
    fn legal_move(&mut self, extra: Duration) -> Result<Turn> {
        self.engine.best_move(extra + self.engine.timeout)?;
        let position = &self.board.position;
        let turn = self.engine.search.legal_move(&self.rules.game, position);
        turn.map_err(|error| anyhow!("{error} (in {position})"))
    }

    /// Sends `go`, and waits for a legal move.
    fn search(&mut self, go: Go) -> Result<Turn> {
        self.go(go);
        self.legal_move(Duration::ZERO)
    }

    /// Sends a `query`, and gives the text of its `response`. An `isready` follows it, so that an
    /// engine that ignores the query is found out without waiting for the whole timeout.
    fn ask(&mut self, query: Query) -> Result<String> {
        self.engine.queue(&Command::Query(query));
        self.engine.send(&Command::IsReady);
        let mut deadline = Instant::now() + self.engine.timeout;
        let (mut is_ready, mut response) = (false, None);
        while !is_ready || response.is_none() {
            match self.engine.receive(deadline)? {
                Some(Reply::Response(text)) => response = Some(text),
                Some(Reply::ReadyOk) => {
                    (deadline, is_ready) = (deadline.min(Instant::now() + LATE_RESPONSE), true);
                }
                Some(_) => {}
                None => break,
            }
        }
        response.with_context(|| format!("sent no response to {}", Command::Query(query)))
    }

    /// Waits for the process to end, as it should after `cause`.
    fn exits(&mut self, cause: &str) -> Result<()> {
        let EngineProcess { process, timeout, .. } = &mut self.engine;
        ensure!(process.exits_within(*timeout), "was still running {timeout:?} after {cause}");
        Ok(())
    }
}

/// The positions that the checks give an engine. Where one is not valid in the game, as a single
/// heap is not in Wythoff's, a drawn opening takes its place.
struct Positions {
    /// Openings whose first none, one and two heaps are empty.
    openings: [Position; 3],
    /// Three openings side by side, which no plain search finishes.
    hard: Position,
    /// One small heap, in which there is soon nothing left to search.
    easy: Position,
    /// A position in which the game is over.
    finished: Position,
}

impl Positions {
    /// The error says that the game has no moves, or a faulty rule.
    fn new(game: &Game) -> Result<Self> {
        let openings = Openings::drawn(game, 0)?;
        let drawn = [0, 1, 2].map(|number| openings.get(number));
        let or_drawn = |heaps: Vec<u64>, number: usize| {
            let position = Position::from(heaps);
            let is_playable = game.check_position(&position).is_ok() && !game.is_over(&position);
            if is_playable { position } else { drawn[number].clone() }
        };
        let with_empty_heaps = |number: usize| {
            let mut heaps = drawn[number].heaps().to_vec();
            heaps.iter_mut().take(number).for_each(|size| *size = 0);
            or_drawn(heaps, number)
        };
        let empty =
            Some(Position::from(vec![0, 0, 0])).filter(|it| game.check_position(it).is_ok());
        Ok(Self {
            openings: [0, 1, 2].map(with_empty_heaps),
            hard: or_drawn(drawn.iter().flat_map(Position::heaps).copied().collect(), 0),
            easy: or_drawn(drawn[0].heaps().iter().copied().min().into_iter().collect(), 0),
            finished: Board::new(game, empty.unwrap_or(drawn[0].clone())).play_out()?,
        })
    }
}

/// The last lines that passed, in bounded memory. Of a run of the engine's lines only the first
/// few and the last few are kept, so that a flood does not push out the command that it answers.
#[derive(Debug, Default)]
struct Dialogue {
    lines: Vec<String>,
    /// How many lines the engine has sent since the last command.
    run: usize,
}

impl Dialogue {
    const MAX_LINES: usize = 36;
    const KEPT_AT_EACH_END: usize = 6;
    const MAX_WIDTH: usize = 160;

    fn add(&mut self, mark: char, line: &str) {
        let end = line.char_indices().nth(Self::MAX_WIDTH).map_or(line.len(), |(end, _)| end);
        let cut = if end < line.len() { "..." } else { "" };
        self.lines.push(format!("{mark} {}{cut}", escape_controls(&line[..end])));
        self.run = if mark == '>' { 0 } else { self.run + 1 };
        if self.run > 2 * Self::KEPT_AT_EACH_END + 1 {
            let gap = self.lines.len() - Self::KEPT_AT_EACH_END - 2;
            self.lines.remove(gap);
            "...".clone_into(&mut self.lines[gap]);
        } else if self.lines.len() > Self::MAX_LINES {
            self.lines.remove(0);
        }
    }
}
