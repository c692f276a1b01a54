//! One game between two engines, with every move checked by the rules.

use std::time::{Duration, Instant};

use super::clock::Clock;
use super::seat::Seat;
use crate::console::Failure;
use crate::game::{Move, Player, Position, Rules, quoted};
use crate::protocol::{Command, Dialect, Go, Info, Reply, Score};
use crate::referee::process::{Engine, Fault};
use crate::referee::record::{Ply, Termination};

/// The most moves in a game. Each is sent with all those before it, so there must be an end.
const MAX_PLIES: usize = 200_000;
/// The characters of an illegal `bestmove` line that are kept.
const MAX_SENT: usize = 1000;

/// How a game went.
#[derive(Debug)]
pub(super) struct Outcome {
    pub moves: Vec<Ply>,
    pub winner: Player,
    pub forfeit: Option<Forfeit>,
}

/// What an engine did to lose before the end.
#[derive(Debug)]
pub(super) struct Forfeit {
    pub termination: Termination,
    /// What follows the engine's name in a sentence.
    pub reason: String,
    pub sent: Option<String>,
}

impl Forfeit {
    fn illegal(line: &str, why: &str) -> Self {
        let sent = Some(line.chars().take(MAX_SENT).collect());
        Self { termination: Termination::IllegalMove, reason: format!("sent {why}"), sent }
    }

    /// The forfeit of an engine that was given `patience` to send `awaited`.
    fn of(fault: Fault, clock: &Clock, awaited: &str, patience: Duration) -> Self {
        let (termination, reason) = match fault {
            Fault::Garbled { line, cause } => {
                return Self::illegal(&line, &format!("no move: {cause}"));
            }
            Fault::Gone(how) => (Termination::Crash, how),
            Fault::Silent => (
                if clock.allowance().is_some() { Termination::Time } else { Termination::Stall },
                format!("sent no {awaited} within {:.3} s", patience.as_secs_f64()),
            ),
        };
        Self { termination, reason, sent: None }
    }
}

/// Plays a game with `p1` in the first seat. An engine that may be out of step is dismissed.
pub(super) fn play(
    rules: &Rules,
    opening: &Position,
    mut seats: [&mut Seat; 2],
) -> Result<Outcome, Failure> {
    let outcome = referee(rules, opening, &mut seats)?;
    if outcome.forfeit.as_ref().is_some_and(|f| f.termination != Termination::IllegalMove) {
        seats[outcome.winner.other().index()].dismiss();
    }
    Ok(outcome)
}

fn referee(
    rules: &Rules,
    opening: &Position,
    seats: &mut [&mut Seat; 2],
) -> Result<Outcome, Failure> {
    let mut moves = Vec::new();
    let lost = |loser: Player, forfeit, moves| {
        Ok(Outcome { moves, winner: loser.other(), forfeit: Some(forfeit) })
    };
    for player in [Player::P1, Player::P2] {
        let seat = &mut *seats[player.index()];
        if let Err(fault) = seat.new_game()? {
            let (clock, timeout) = (Clock::new(seat.entrant.limits), seat.entrant.timeout);
            return lost(player, Forfeit::of(fault, &clock, "readyok", timeout), moves);
        }
    }
    let [first, second] = seats.each_mut().map(|seat| {
        let entrant = seat.entrant;
        let (clock, dialect) = (Clock::new(entrant.limits), entrant.launch.dialect);
        seat.engine().map(|engine| Side { engine, clock, timeout: entrant.timeout, dialect })
    });
    let mut sides = [first?, second?];
    // Reaching the limit takes many minutes. Only a clock could fairly end such a game sooner.
    let is_hopeless = rules.game.fewest_moves(opening) > MAX_PLIES as u64;
    if is_hopeless && !sides.iter().any(|side| side.clock.runs_down()) {
        let opening = quoted(&opening.to_string());
        let message =
            format!("no game from {opening} is over in {MAX_PLIES} moves; use smaller heaps");
        return Err(Failure::Failed(message));
    }
    let mut position = opening.clone();
    let mut history =
        Command::Position { start: opening.clone(), mover: Player::P1, moves: vec![] };
    loop {
        let mover = Player::P1.after(moves.len());
        if let Some(winner) = rules.winner(&position, mover) {
            return Ok(Outcome { moves, winner, forfeit: None });
        }
        if moves.len() == MAX_PLIES {
            let message = format!("a game is not over after {MAX_PLIES} moves; use smaller heaps");
            return Err(Failure::Failed(message));
        }
        let go = sides[mover.index()].clock.go(mover, &sides[mover.other().index()].clock);
        let side = &mut sides[mover.index()];
        let ply = match side.tell(&history).and_then(|()| side.think(go)) {
            Ok(ply) => ply,
            Err(forfeit) => return lost(mover, forfeit, moves),
        };
        if let Err(why) = position.play(&rules.game, ply.played) {
            let why = format!("the illegal move {}: {why}", ply.played);
            return lost(mover, Forfeit::illegal(side.engine.last_line(), &why), moves);
        }
        if let Command::Position { moves, .. } = &mut history {
            moves.push(ply.played);
        }
        moves.push(ply);
    }
}

struct Side<'a> {
    engine: &'a mut Engine,
    clock: Clock,
    timeout: Duration,
    dialect: Dialect,
}

impl Side<'_> {
    /// Sends a command, and waits off the clock until the engine is ready and has nothing to say.
    fn tell(&mut self, command: &Command) -> Result<(), Forfeit> {
        self.engine.queue(command);
        let ready = self.engine.synchronize(Some(Instant::now() + self.timeout));
        ready.map_err(|fault| Forfeit::of(fault, &self.clock, "readyok", self.timeout))
    }

    fn think(&mut self, go: Go) -> Result<Ply, Forfeit> {
        let patience = self.clock.allowance().unwrap_or(self.timeout);
        let start = Instant::now();
        self.engine.send(&Command::Go(go));
        match self.best_move(start + patience) {
            Ok((Some(best), info)) => {
                let spent = start.elapsed();
                self.clock.charge(spent);
                Ok(Ply::new(best, &info, spent))
            }
            Ok((None, _)) => {
                Err(Forfeit::illegal(self.engine.last_line(), "(none), but it has a move"))
            }
            Err(fault) => {
                if fault == Fault::Silent {
                    self.engine.send(&Command::Stop);
                }
                Err(Forfeit::of(fault, &self.clock, "bestmove", patience))
            }
        }
    }

    /// The `bestmove`, with the latest of each figure that was given for the best line.
    fn best_move(&mut self, deadline: Instant) -> Result<(Option<Move>, Info), Fault> {
        let mut latest = Info::default();
        loop {
            match self.engine.receive(Some(deadline))? {
                Reply::Info(mut info) => {
                    if let (Some(Score::Mate(moves)), Dialect::Uci) = (info.score, self.dialect) {
                        info.score = Some(Score::Mate(moves.saturating_mul(2)));
                    }
                    latest.update(info);
                }
                Reply::BestMove(best) => return Ok((best, latest)),
                _ => {}
            }
        }
    }
}
