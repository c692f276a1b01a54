//! What an engine may spend on a move, and the clock that holds it to that.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::app::program::parse_seconds;
use crate::app::protocol::Go;
use crate::game::{Player, quoted};

/// How far an engine may overrun its time, unless `timemargin` says otherwise.
pub(super) const MARGIN: Duration = Duration::from_millis(100);
/// The depth of an engine that was given no limit at all.
const DEFAULT_DEPTH: u64 = 6;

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
        read().with_context(|| {
            let text = quoted(text);
            format!(
                "{text} is not a time control: write MOVES/SECONDS+INCREMENT, as in 10+0.1, 1:30 \
                 or 40/20"
            )
        })
    }
}

fn without_unit(seconds: &str) -> &str {
    seconds.trim().strip_suffix(['s', 'S']).unwrap_or(seconds)
}

/// Reads a time that an engine could meet.
///
/// # Errors
///
/// If it is not a number of seconds, or is under a millisecond.
pub fn positive_seconds(text: &str) -> Result<Duration> {
    let time = parse_seconds(text)?;
    ensure!(
        time.as_millis() > 0,
        "{} is too short: a time is at least 0.001 seconds",
        quoted(text)
    );
    Ok(time)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MoveLimits {
    pub depth: Option<u64>,
    pub nodes: Option<u64>,
    pub time: TimeControl,
    pub margin: Duration,
}

impl Default for MoveLimits {
    fn default() -> Self {
        Self { depth: None, nodes: None, time: TimeControl::Untimed, margin: MARGIN }
    }
}

/// One player's clock in one game.
#[derive(Debug)]
pub(super) struct Clock {
    limits: MoveLimits,
    /// The time left, with the margin included. So the margin is given once, and not for each move.
    left: Duration,
    moves_made: u64,
}

impl Clock {
    pub fn new(limits: MoveLimits) -> Self {
        let time = match limits.time {
            TimeControl::Untimed => Duration::ZERO,
            // Otherwise `0+1` would leave no time for the first move.
            TimeControl::PerGame { base: Duration::ZERO, increment, .. } => increment,
            TimeControl::PerMove(time) | TimeControl::PerGame { base: time, .. } => time,
        };
        Self { limits, left: time + limits.margin, moves_made: 0 }
    }

    /// The longest that the next move may take, if it is timed.
    pub fn allowance(&self) -> Option<Duration> {
        (self.limits.time != TimeControl::Untimed).then_some(self.left)
    }

    /// Whether the time is for the whole game.
    pub fn runs_down(&self) -> bool {
        self.shown_times().is_some()
    }

    pub fn charge(&mut self, spent: Duration) {
        self.moves_made += 1;
        if let TimeControl::PerGame { base, increment, moves } = self.limits.time {
            let is_new_period = moves.is_some_and(|moves| self.moves_made.is_multiple_of(moves));
            let gain = increment + if is_new_period { base } else { Duration::ZERO };
            self.left = self.left.saturating_sub(spent) + gain;
        }
    }

    /// The `go` for this clock's player. An opponent with no clock is shown the same times.
    pub fn go(&self, mover: Player, opponent: &Self) -> Go {
        let MoveLimits { depth, nodes, time, .. } = self.limits;
        let mut go = Go { depth, nodes, ..Go::default() };
        if let Some(own) = self.shown_times() {
            for (side, times) in
                [(mover, own), (mover.other(), opponent.shown_times().unwrap_or(own))]
            {
                [go.time[side.index()], go.inc[side.index()]] = times.map(milliseconds).map(Some);
            }
            if let TimeControl::PerGame { moves: Some(moves), .. } = time {
                go.movestogo = Some(moves - self.moves_made % moves);
            }
        } else if let TimeControl::PerMove(time) = time {
            go.movetime = Some(milliseconds(time));
        } else if nodes.is_none() {
            go.depth.get_or_insert(DEFAULT_DEPTH);
        }
        go
    }

    /// The time left and the increment, if the game is played on a clock. The time is never 0,
    /// which some engines take to mean that there is no clock.
    fn shown_times(&self) -> Option<[Duration; 2]> {
        let TimeControl::PerGame { increment, .. } = self.limits.time else { return None };
        Some([
            self.left.saturating_sub(self.limits.margin).max(Duration::from_millis(1)),
            increment,
        ])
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
        Clock::new(MoveLimits {
            time: TimeControl::per_game(control).unwrap(),
            ..MoveLimits::default()
        })
    }

    fn go(own: &Clock, mover: Player, opponent: &Clock) -> String {
        Command::Go(own.go(mover, opponent)).to_string()
    }

    #[test]
    fn each_side_is_shown_under_its_own_name() {
        let (mut own, opponent) = (clock("1:30+0.5"), clock("2"));
        own.charge(Duration::from_secs(10));
        assert_eq!(
            go(&own, Player::P2, &opponent),
            "go p1time 2000 p2time 80500 p1inc 0 p2inc 500"
        );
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
