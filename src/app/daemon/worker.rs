//! The commands that may take long: `go`, a query that needs the solver, and `perft`.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::ops::ControlFlow;
use std::thread;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::session::{MAX_LISTED, Session, list_of, too_many_moves};
use crate::app::protocol::{Dialect, Go, Info, Query, Reply};
use crate::game::{Play, Player, Position, Rules, Turn};
use crate::search::{Board, Budget, Cancel, Halt, Limits, Outcome, Progress};
use crate::solver::{BestMove, Eval, NumberedBoard, Request, Solution};

/// The longest silence in a search. Writing is how the engine notices that its client has died.
const MAX_SILENCE: Duration = Duration::from_secs(1);
/// The moves that a clock is shared among, when the client does not say.
const MOVES_TO_GO: u64 = 20;
/// Kept back for the reply to reach the client.
const OVERHEAD: Duration = Duration::from_millis(10);

/// The means by which later commands reach a job.
#[derive(Clone, Default)]
pub(super) struct Tokens {
    pub stop: Cancel,
    /// The end of input also sets these two, so that `go infinite` and `go ponder` end.
    pub stop_infinite: Cancel,
    pub stop_pondering: Cancel,
    /// Set before `stop_pondering` if the cause is `ponderhit`.
    pub ponder_hit: Cancel,
}

/// Does one job. It sends `info` lines on the way, and leaves the last lines in the session.
pub(super) struct Worker<'a> {
    tokens: Tokens,
    started: Instant,
    send: &'a dyn Fn(&str),
    dialect: Dialect,
    last_report: Cell<Instant>,
    /// The last report of the best line, which is repeated with a new count and time.
    latest: RefCell<Info>,
}

impl<'a> Worker<'a> {
    pub fn new(
        session: &Session,
        tokens: Tokens,
        started: Instant,
        send: &'a dyn Fn(&str),
    ) -> Self {
        let (dialect, latest) = (session.dialect.unwrap_or_default(), Info::nothing_known().into());
        Self { tokens, started, send, dialect, last_report: started.into(), latest }
    }

    /// Searches, and answers with `bestmove`. If a function plays in our engine's place, it is `choose`.
    pub fn go<E>(
        &self,
        mut go: Go,
        session: &mut Session,
        choose: &mut impl FnMut(&Rules, &Position) -> Result<Turn, E>,
    ) -> Result<(), E> {
        let (rules, position) = (session.engine.solver.rules(), &session.position);
        let check = |turn: &Turn| rules.game.check_turn(position, turn);
        if let Some(illegal) = go.searchmoves.iter().find_map(|turn| check(turn).err()) {
            self.send([Reply::InfoString(format!("error: {illegal}"))]);
        }
        go.searchmoves =
            go.searchmoves.into_iter().unique().filter(|turn| check(turn).is_ok()).collect();
        if session.function_name.is_some() && !rules.game.is_over(position) {
            // The chosen move becomes the only move to search, to depth 0. So the usual code writes it, and obeys
            // `ponder` and `infinite`.
            (go.searchmoves, go.depth) = (vec![choose(rules, position)?], Some(0));
        }
        let (BestMove { turn, decided_by, solutions }, unsent) = self.search_and_wait(&go, session);

        let before = remark(&solutions[0]).map(Reply::InfoString).into_iter().chain(unsent);
        for reply in before.chain(session.debug.then_some(Reply::DecidedBy(decided_by))) {
            session.say(reply);
        }
        // In UGI, `bestmove` has two words.
        let names_reply = session.ponder
            && session.dialect != Some(Dialect::Ugi)
            && decided_by == solutions[0].decided_by;
        match solutions[0].line().nth(1).filter(|_| names_reply) {
            Some(reply) => session.say(format_args!("{} ponder {reply}", Reply::BestMove(turn))),
            None => session.say(Reply::BestMove(turn)),
        }
        Ok(())
    }

    /// After `go infinite` or `go ponder`, the answer waits for `stop` or `ponderhit`. It comes with
    /// the `info` lines that have not been sent.
    fn search_and_wait(&self, go: &Go, session: &mut Session) -> (BestMove, Vec<Reply>) {
        let Tokens { stop, stop_infinite, stop_pondering, ponder_hit } = &self.tokens;
        let (stop, mut started) = (if go.infinite { stop_infinite } else { stop }, self.started);
        if go.ponder && !ponder_hit.is_cancelled() {
            let best = self.search(go, session, stop_pondering, None);
            let unsent = self.hold_until(stop_pondering, &best);
            let has_more_to_do = best.solutions[0].halt == Some(Halt::Cancelled) || go.infinite;
            if !ponder_hit.is_cancelled() || !has_more_to_do || stop.is_cancelled() {
                return (best, unsent);
            }
            // The clock starts now. What pondering has proved is in the table for the new search.
            started = Instant::now();
        }
        let time = allotment(go, session.mover).filter(|_| !go.infinite);
        let best = self.search(go, session, stop, time.map(|time| started + time));
        let unsent =
            if go.infinite { self.hold_until(stop, &best) } else { self.info_lines(&best) };
        (best, unsent)
    }

    fn search(
        &self,
        go: &Go,
        session: &mut Session,
        stop: &Cancel,
        deadline: Option<Instant>,
    ) -> BestMove {
        // A win in N moves takes 2N - 1 plies in normal play, and 2N in misère play.
        let depth = go.mate.map(|moves| moves.saturating_mul(2)).into_iter().chain(go.depth).min();
        let limits = Limits { depth, nodes: go.nodes, deadline, cancel: stop.clone() };
        let request = Request {
            deepens: go.has_limit(),
            mate: go.mate.is_some(),
            lines: session.multi_pv,
            candidates: go.searchmoves.clone(),
            ..Request::default()
        };
        let on_round = |best: &BestMove| self.send(self.info_lines(best));
        session.engine.go(
            &session.position,
            &limits,
            request,
            &mut |it| self.progress(it),
            &on_round,
        )
    }

    /// Solves the position, and gives the response or says why there is none.
    pub fn query(&self, query: Query, session: &mut Session) {
        match self.response(query, session) {
            Ok(response) => session.say(response),
            Err(why) => {
                session.say(Reply::InfoString(why));
                session.say_unknown(Some(query));
            }
        }
    }

    fn response(&self, query: Query, session: &mut Session) -> Result<Reply, String> {
        let limits = &Limits { cancel: self.tokens.stop.clone(), ..Limits::default() };
        let (solver, position) = (&mut session.engine.solver, &session.position);
        let has_values = solver.rules().play == Play::Normal && solver.eval() == Eval::Exact;
        if query == Query::Value && !has_values {
            return Err("a nim-value needs normal play and Eval exact".to_owned());
        }
        let solution = solver.solve(position, limits, &mut |progress| self.progress(progress));
        if !solution.outcome.is_proved() {
            return Err(solver.explain(position, &solution));
        }
        match query {
            Query::Value => match solver.nim_value(position, limits) {
                Some(value) => Ok(Reply::Response(value.to_string())),
                None => Err("the nim-value is not known".to_owned()),
            },
            Query::Winning => match solver.winning_moves(position, MAX_LISTED, limits) {
                winning if winning.more => Err(format!("error: {}", too_many_moves())),
                // A part of the list would pass for the whole.
                winning if !winning.complete => Err("not every move was decided".to_owned()),
                winning => Ok(list_of(winning.moves)),
            },
            _ => Ok(Reply::Response(solution.outcome.to_string())),
        }
    }

    /// Writes the count of lines after each move, and their total.
    pub fn perft(&self, depth: u32, session: &mut Session) {
        if session.can_list_moves() {
            match self.count_lines(depth, session) {
                Ok(total) => session.say(format_args!("Nodes searched: {total}")),
                Err(Halt::Fault(fault)) => session.say_error(fault),
                Err(_) => session.say(Reply::InfoString("perft was cut short".to_owned())),
            }
        }
    }

    fn count_lines(&self, depth: u32, session: &Session) -> Result<u64, Halt> {
        let limits = &Limits { cancel: self.tokens.stop.clone(), ..Limits::default() };
        let (rules, position) = (session.engine.solver.rules(), &session.position);
        let mut on_progress = |progress| {
            self.progress(progress);
            ControlFlow::Continue(())
        };
        let budget = &mut Budget::new(limits, &mut on_progress)
            .with_line_limit(NumberedBoard::max_line(position));
        let board = &mut NumberedBoard::new(&session.engine.solver, position);
        let mut total = u64::from(depth == 0);
        for turn in rules.game.turns(position).filter(|_| depth > 0) {
            budget.spend(1)?;
            board.make(&turn);
            let lines = board.perft(depth - 1, budget)?;
            board.unmake(&turn);
            rules.game.check_rule()?;
            self.send([format_args!("{turn}: {lines}")]);
            total += lines;
        }
        Ok(total)
    }

    fn send(&self, lines: impl IntoIterator<Item: Display>) {
        (self.send)(&lines.into_iter().map(|line| line.to_string() + "\n").collect::<String>());
    }

    /// Tells of `progress`, if nothing has been said for a while.
    fn progress(&self, progress: Progress) {
        if self.last_report.get().elapsed() >= MAX_SILENCE {
            self.send(match progress {
                Progress::Search(nodes) => vec![self.repeat(Some(nodes))],
                theory => vec![Reply::InfoString(theory.to_string()), self.repeat(None)],
            });
        }
    }

    /// Writes the `info` lines, and goes on reporting until `token` is cancelled, at which the
    /// controller wakes this thread. If there is no wait, it gives the lines unsent.
    fn hold_until(&self, token: &Cancel, best: &BestMove) -> Vec<Reply> {
        let lines = self.info_lines(best);
        if token.is_cancelled() {
            return lines;
        }
        self.send(lines);
        while !token.is_cancelled() {
            thread::park_timeout(MAX_SILENCE.saturating_sub(self.last_report.get().elapsed()));
            if self.last_report.get().elapsed() >= MAX_SILENCE {
                self.send([self.repeat(None)]);
            }
        }
        Vec::new()
    }

    fn repeat(&self, nodes: Option<u64>) -> Reply {
        let latest = self.latest.borrow().clone();
        Reply::Info(self.with_time(Info { nodes: nodes.or(latest.nodes), ..latest }))
    }

    /// An `info` line for each of the best lines of play.
    fn info_lines(&self, best: &BestMove) -> Vec<Reply> {
        let info = |(rank, solution): (u64, &Solution)| {
            let info =
                self.with_time(Info { multipv: Some(rank), ..Info::of(solution, self.dialect) });
            if rank == 1 {
                self.latest.replace(info.clone());
            }
            Reply::Info(info)
        };
        (1..).zip(&best.solutions).map(info).collect()
    }

    fn with_time(&self, info: Info) -> Info {
        let now = Instant::now();
        self.last_report.set(now);
        let elapsed = now - self.started;
        let nps = u128::from(info.nodes.unwrap_or(0)) * 1_000_000 / elapsed.as_micros().max(1);
        Info { nps: Some(nps as u64), time: Some(elapsed.as_millis() as u64), ..info }
    }
}

/// What there is to say of how a search ended, beyond its figures.
fn remark(best: &Solution) -> Option<String> {
    match (&best.halt, &best.why_unknown) {
        (Some(Halt::Cancelled), _) => Some("the search was cut short".to_owned()),
        (Some(Halt::Fault(fault)), _) => Some(format!("error: {fault}")),
        (None | Some(Halt::LineTooLong | Halt::OutOfMemory), Some(why))
            if best.outcome == Outcome::Unknown =>
        {
            Some(format!("outcome unknown: {why}"))
        }
        _ if best.over_budget => Some(format!(
            "stopped at depth {}: a deeper search would pass its budget of positions",
            best.depth
        )),
        _ => None,
    }
}

/// The time for this move, if `go` limits it.
fn allotment(go: &Go, mover: Player) -> Option<Duration> {
    // A year is as good as for ever, and keeps the sums below from overflowing.
    let time = |milliseconds: u64| Duration::from_millis(milliseconds.min(365 * 24 * 3_600_000));
    let fixed = go.movetime.map(time).map(|whole| whole.saturating_sub(OVERHEAD.min(whole / 10)));
    let clock = go.time[mover.index()].or(go.time[mover.other().index()]).map(time).map(|left| {
        let left = left.saturating_sub(OVERHEAD);
        let moves = go.movestogo.unwrap_or(MOVES_TO_GO).clamp(1, 1000) as u32;
        // The increment is earned only after the move, so it can never stand in for the clock.
        (left / moves + time(go.inc[mover.index()].unwrap_or(0)) * 3 / 4).min(left / 2)
    });
    fixed.into_iter().chain(clock).min()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::protocol::Command;

    fn milliseconds(line: &str, mover: Player) -> Option<u128> {
        let Ok(Command::Go(go)) = line.parse() else { panic!("{line}") };
        allotment(&go, mover).map(|time| time.as_millis())
    }

    #[test]
    fn a_move_gets_its_share_of_the_movers_clock() {
        for (line, p1, p2) in [
            ("go depth 3", None, None),
            ("go movetime 1000", Some(990), Some(990)),
            ("go movetime 20", Some(18), Some(18)),
            ("go p1time 2010 p2time 4010", Some(100), Some(200)),
            ("go wtime 2010 btime 2010 binc 100", Some(100), Some(175)),
            ("go time 2010 2010 inc 100 0 movestogo 4", Some(575), Some(500)),
            ("go p1time 2010 movestogo 0 movetime 5000", Some(1000), Some(1000)),
            ("go p1time 20 p1inc 1000", Some(5), Some(0)),
            ("go p1time -5 p2time 0", Some(0), Some(0)),
        ] {
            assert_eq!(
                (milliseconds(line, Player::P1), milliseconds(line, Player::P2)),
                (p1, p2),
                "{line}"
            );
        }
        assert!(
            milliseconds(&format!("go time {0} {0} inc {0} {0}", u64::MAX), Player::P1)
                > Some(1 << 30)
        );
    }
}
