//! One game between two engines: every move is checked by the rules, and timed by a clock.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::app::engine_process::{EngineError, EngineProcess};
use crate::app::program::{Failure, parse_seconds};
use crate::app::protocol::Go;
use crate::app::record::{Ply, Record, Termination};
use crate::game::{Game, Player, Position, Turn};
use crate::text::quoted;

/// The most moves in a game. Each is sent with all those before it, so there must be an end.
const MAX_PLIES: usize = 200_000;
/// The characters of an illegal `bestmove` line that are kept.
const MAX_SENT: usize = 1000;
/// How far an engine may overrun its time, unless `timemargin` says otherwise.
pub(super) const MARGIN: Duration = Duration::from_millis(100);
/// The depth of an engine that was given no limit at all.
const DEFAULT_DEPTH: u64 = 6;

/// Plays from the opening of `record`, and fills in its moves and its result. The first engine and
/// the first clock are `p1`'s. An error ends the whole match.
pub(super) fn play(
    record: &mut Record,
    engines: [&mut EngineProcess; 2],
    mut clocks: [Clock; 2],
) -> Result<(), Failure> {
    let Record { game, heaps: opening, .. } = record.clone();
    // Reaching the limit takes many minutes. Only a clock could fairly end such a game sooner.
    let is_on_clock = clocks.iter().any(|clock| clock.shown_times().is_some());
    if game.fewest_turns(&opening) > MAX_PLIES as u64 && !is_on_clock {
        let opening = quoted(&opening.to_string());
        return Err(Failure::failed(format!(
            "no game from {opening} is over in {MAX_PLIES} moves; use smaller heaps"
        )));
    }
    let mut board = Board::new(&game, opening.clone());
    while !board.is_over().map_err(Failure::failed)? {
        let mover = board.mover();
        let go = clocks[mover.index()].go(mover, &clocks[mover.other().index()]);
        let (engine, clock) = (&mut *engines[mover.index()], &mut clocks[mover.index()]);
        let timeout = clock.allowance().unwrap_or(engine.timeout);
        let best = engine.go(&opening, &board.turns, go).and_then(|()| engine.best_move(timeout));
        // Only our engine is believed that the rule is faulty, or any entry could end the match.
        if let (Ok(None), Some(fault)) = (&best, &engine.search.error)
            && engine.launch.is_ours()
        {
            return Err(Failure::bad_input(fault));
        }
        let turn = match best.and_then(|_| engine.search.legal_move(&game, &board.position)) {
            Ok(turn) => turn,
            Err(error) => {
                forfeit(record, mover, &error, engine, clock);
                return Ok(());
            }
        };
        clock.charge(engine.search.time);
        record.moves.push(Ply::new(turn.clone(), &engine.search.info, engine.search.time));
        board.play(turn);
    }
    record.winner = record.play.winner(board.mover());
    Ok(())
}

/// Records that `loser` has lost the game by an error of its engine.
pub(super) fn forfeit(
    record: &mut Record,
    loser: Player,
    error: &EngineError,
    engine: &mut EngineProcess,
    clock: &Clock,
) {
    record.winner = loser.other();
    record.termination = match error.termination() {
        Termination::Stall if clock.allowance().is_some() => Termination::Time,
        termination => termination,
    };
    record.reason = Some(error.to_string());
    record.stderr = engine.process.stderr();
    if let EngineError::BadMove(_) = error {
        record.sent = Some(engine.process.line.chars().take(MAX_SENT).collect());
    } else if engine.process.is_running() {
        // The process is ended, so that its late move cannot reach another game.
        engine.stop();
        engine.quit();
    }
}

/// A position and the turns that led to it. It notices when a rule is faulty or play cannot end.
#[derive(Debug)]
pub(super) struct Board<'a> {
    game: &'a Game,
    pub position: Position,
    pub turns: Vec<Turn>,
    /// The earlier positions, in a game where play could return to one.
    seen: HashSet<Position>,
}

impl<'a> Board<'a> {
    pub fn new(game: &'a Game, position: Position) -> Self {
        Self { game, position, turns: Vec::new(), seen: HashSet::new() }
    }

    pub fn mover(&self) -> Player {
        Player::P1.after(self.turns.len())
    }

    /// Whether the game is over. The error says that the rule is faulty, or the game too long.
    pub fn is_over(&self) -> Result<bool> {
        let is_over = self.game.is_over(&self.position);
        self.game.check_rule()?;
        let is_too_long = !is_over && self.turns.len() >= MAX_PLIES;
        ensure!(!is_too_long, "a game of {} is not over after {MAX_PLIES} moves", self.game);
        Ok(is_over)
    }

    /// Plays a legal turn.
    pub fn play(&mut self, turn: Turn) {
        if self.game.heaps_can_grow() {
            self.seen.insert(self.position.clone());
        }
        self.game.play(&mut self.position, &turn);
        if self.seen.contains(&self.position) {
            self.game.note_return_to(&self.position);
        }
        self.turns.push(turn);
    }

    /// The position in which the game ends, if both players make it last.
    pub fn play_out(mut self) -> Result<Position> {
        while !self.is_over()?
            && let Some(turn) = self.game.slowest_turn(&self.position)
        {
            self.play(turn);
        }
        Ok(self.position)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum TimeControl {
    #[default]
    Untimed,
    PerMove(Duration),
    PerGame {
        base: Duration,
        increment: Duration,
        /// The number of moves after which `base` is added again.
        moves: Option<u64>,
    },
}

impl TimeControl {
    /// Reads the seconds for a move.
    pub fn per_move(text: &str) -> Result<Self> {
        positive_seconds(without_unit(text)).map(Self::PerMove)
    }

    /// Reads `10`, `10+0.1`, `10s+0.1s`, `0+1`, `1:30+1`, `40/20` or `inf`, as fastchess does.
    pub fn per_game(text: &str) -> Result<Self> {
        if ["inf", "infinite"].iter().any(|word| text.trim().eq_ignore_ascii_case(word)) {
            return Ok(Self::Untimed);
        }
        let read = || {
            let (moves, time) = match text.split_once('/') {
                Some((moves, time)) => (Some(moves.trim().parse().ok().filter(|&n| n > 0)?), time),
                None => (None, text),
            };
            let (base, increment) = time.split_once('+').unwrap_or((time, "0"));
            let (minutes, seconds) = base.split_once(':').unwrap_or(("0", base));
            let [minutes, seconds, increment] =
                [minutes, seconds, increment].map(|part| parse_seconds(without_unit(part)).ok());
            let (base, increment) = (minutes? * 60 + seconds?, increment?);
            ((base + increment).as_millis() > 0).then_some(Self::PerGame { base, increment, moves })
        };
        let advice = "write MOVES/SECONDS+INCREMENT, as in 10+0.1, 1:30 or 40/20";
        read().with_context(|| format!("{} is not a time control: {advice}", quoted(text)))
    }
}

fn without_unit(seconds: &str) -> &str {
    seconds.trim().strip_suffix(['s', 'S']).unwrap_or(seconds)
}

/// Reads a time that an engine could meet.
pub(crate) fn positive_seconds(text: &str) -> Result<Duration> {
    let time = parse_seconds(text)?;
    let text = quoted(text);
    ensure!(time.as_millis() > 0, "{text} is too short: a time is at least 0.001 seconds");
    Ok(time)
}

/// What an engine may spend on a move, and what it has left in its game.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clock {
    pub depth: Option<u64>,
    pub nodes: Option<u64>,
    pub control: TimeControl,
    pub margin: Duration,
    /// The time left, with the margin included. So the margin is given once, and not for each move.
    left: Duration,
    moves_made: u64,
}

impl Clock {
    /// The clock at the start of a game.
    pub fn started(self) -> Self {
        let time = match self.control {
            TimeControl::Untimed => Duration::ZERO,
            // Otherwise `0+1` would leave no time for the first move.
            TimeControl::PerGame { base: Duration::ZERO, increment, .. } => increment,
            TimeControl::PerMove(time) | TimeControl::PerGame { base: time, .. } => time,
        };
        Self { left: time + self.margin, moves_made: 0, ..self }
    }

    /// The longest that the next move may take, if it is timed.
    fn allowance(&self) -> Option<Duration> {
        (self.control != TimeControl::Untimed).then_some(self.left)
    }

    fn charge(&mut self, spent: Duration) {
        self.moves_made += 1;
        if let TimeControl::PerGame { base, increment, moves } = self.control {
            let is_new_period = moves.is_some_and(|moves| self.moves_made.is_multiple_of(moves));
            let gain = increment + if is_new_period { base } else { Duration::ZERO };
            self.left = self.left.saturating_sub(spent) + gain;
        }
    }

    /// The `go` for this clock's player. An opponent with no clock is shown the same times.
    fn go(&self, mover: Player, opponent: &Self) -> Go {
        let Self { depth, nodes, control, .. } = *self;
        let mut go = Go { depth, nodes, ..Go::default() };
        if let Some(own) = self.shown_times() {
            let theirs = opponent.shown_times().unwrap_or(own);
            for (side, times) in [(mover, own), (mover.other(), theirs)] {
                [go.time[side.index()], go.inc[side.index()]] = times.map(milliseconds).map(Some);
            }
            if let TimeControl::PerGame { moves: Some(moves), .. } = control {
                go.movestogo = Some(moves - self.moves_made % moves);
            }
        } else if let TimeControl::PerMove(time) = control {
            go.movetime = Some(milliseconds(time));
        } else if nodes.is_none() {
            go.depth.get_or_insert(DEFAULT_DEPTH);
        }
        go
    }

    /// The time left and the increment, if the game is played on a clock. The time is never 0,
    /// which some engines take to mean that there is no clock.
    fn shown_times(&self) -> Option<[Duration; 2]> {
        let TimeControl::PerGame { increment, .. } = self.control else { return None };
        Some([self.left.saturating_sub(self.margin).max(Duration::from_millis(1)), increment])
    }
}

pub(super) fn milliseconds(time: Duration) -> u64 {
    time.as_millis() as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::protocol::Command;

    fn clock(control: &str) -> Clock {
        let control = TimeControl::per_game(control).unwrap();
        Clock { control, margin: MARGIN, ..Clock::default() }.started()
    }

    fn go(own: &Clock, mover: Player, opponent: &Clock) -> String {
        Command::Go(own.go(mover, opponent)).to_string()
    }

    #[test]
    fn each_side_is_shown_under_its_own_name() {
        let (mut own, opponent) = (clock("1:30+0.5"), clock("2"));
        own.charge(Duration::from_secs(10));
        let expected = "go p1time 2000 p2time 80500 p1inc 0 p2inc 500";
        assert_eq!(go(&own, Player::P2, &opponent), expected);
        assert_eq!(go(&clock("inf"), Player::P1, &own), "go depth 6");
    }

    #[test]
    fn the_margin_is_spent_once_and_never_shown() {
        let mut own = clock("1");
        own.charge(Duration::from_millis(1060));
        assert_eq!(own.allowance(), Some(Duration::from_millis(40)));
        assert_eq!(go(&own, Player::P1, &clock("inf")), "go p1time 1 p2time 1 p1inc 0 p2inc 0");
    }

    #[test]
    fn the_time_is_added_again_after_each_period() {
        let (mut own, opponent) = (clock("2/20+1"), clock("5"));
        for (left, moves) in [(20, 2), (18, 1), (36, 2), (34, 1)] {
            let expected =
                format!("go p1time {left}000 p2time 5000 p1inc 1000 p2inc 0 movestogo {moves}");
            assert_eq!(go(&own, Player::P1, &opponent), expected);
            own.charge(Duration::from_secs(3));
        }
    }

    #[test]
    fn the_spellings_of_fastchess_are_read() {
        for (text, limits) in [
            ("0+1", "p1time 1000 p2time 1000 p1inc 1000 p2inc 1000"),
            ("10s+0.1s", "p1time 10000 p2time 10000 p1inc 100 p2inc 100"),
            ("Infinite", "depth 6"),
        ] {
            assert_eq!(go(&clock(text), Player::P1, &clock(text)), format!("go {limits}"));
        }
    }

    #[test]
    fn what_is_no_time_control_is_refused() {
        for text in [
            "", "0", "0+0", "1ss", "-1", "0/60", "40/", "1.5/2", "1+", "1+x", "nan", "1e30",
            "1:2:3",
        ] {
            assert!(TimeControl::per_game(text).is_err(), "{text}");
        }
    }
}
