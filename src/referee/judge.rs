//! Judging the moves of a recorded game by what our engine, asked as a process, can prove.

use std::time::{Duration, Instant};

use super::process::{Engine, Fault, Identity, Launch};
use super::record::Record;
use crate::game::{Move, Player, Position, Rules};
use crate::protocol::{Command, Go, Reply, Score};

/// How long our engine may take to start, or to obey `stop`.
const PATIENCE: Duration = Duration::from_secs(30);

/// What a move did to the outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The position was won, and still is.
    Sound,
    /// The position was lost, whatever was played.
    Lost,
    /// The position was won, and now is lost.
    Blunder {
        /// A move that wins.
        right: Move,
    },
    /// The judge could not prove any of these in its time.
    Unproved,
}

/// What is proved of a position, for the player to move.
#[derive(Clone, Copy, Debug)]
enum Proof {
    /// By this move, unless the game is over.
    Win(Option<Move>),
    Loss,
    Unknown,
}

/// Our engine, kept running so that what it learns of one game serves for the next.
#[derive(Debug)]
pub struct Judge {
    engine: Engine,
    identity: Identity,
    rules: Rules,
    time: Duration,
}

impl Judge {
    /// A judge that spends up to `time` on a position.
    ///
    /// # Errors
    ///
    /// If our engine does not start.
    pub fn start(time: Duration) -> Result<Self, String> {
        let mut engine = Engine::start(&Launch::default(), None).map_err(|e| e.to_string())?;
        let identity = engine.handshake(Some(Instant::now() + PATIENCE)).map_err(blame)?;
        Ok(Self { engine, identity, rules: Rules::default(), time })
    }

    /// A verdict on each move of a record, whose moves must be legal.
    ///
    /// # Errors
    ///
    /// If our engine fails.
    pub fn review(&mut self, record: &Record) -> Result<Vec<Verdict>, String> {
        if self.rules != record.rules() {
            self.rules = record.rules();
            self.engine.set_rules(&self.identity, &self.rules);
        }
        let mut position = record.heaps.clone();
        record.moves.iter().for_each(|ply| position.make(ply.played));

        // From the end backwards: the small positions are then in the engine's table for the
        // large, and a move to a lost position is its own proof.
        let mut after = self.prove(&position).map_err(blame)?;
        let mut verdicts = vec![Verdict::Unproved; record.moves.len()];
        for (ply, verdict) in record.moves.iter().zip(&mut verdicts).rev() {
            position.unmake(ply.played);
            let before = match after {
                Proof::Loss => Proof::Win(Some(ply.played)),
                _ => self.prove(&position).map_err(blame)?,
            };
            *verdict = match (before, after) {
                (Proof::Loss, _) => Verdict::Lost,
                (Proof::Win(Some(right)), _) if right == ply.played => Verdict::Sound,
                (Proof::Win(Some(right)), Proof::Win(_)) => Verdict::Blunder { right },
                _ => Verdict::Unproved,
            };
            after = before;
        }
        Ok(verdicts)
    }

    /// A bare `go` ends with the proof, where `go movetime` would go on to look for the distance.
    fn prove(&mut self, position: &Position) -> Result<Proof, Fault> {
        if let Some(winner) = self.rules.winner(position, Player::P1) {
            return Ok(if winner == Player::P1 { Proof::Win(None) } else { Proof::Loss });
        }
        // Splits may have made more heaps than an engine is bound to read.
        if position.heaps().len() > Position::MAX_HEAPS {
            return Ok(Proof::Unknown);
        }
        let start = position.clone();
        self.engine.queue(&Command::Position { start, mover: Player::P1, moves: Vec::new() });
        self.engine.send(&Command::Go(Go::default()));
        let (mut deadline, mut stopped) = (Instant::now() + self.time, false);
        let mut wins = None;
        loop {
            match self.engine.receive(Some(deadline)) {
                Ok(Reply::Info(info)) => wins = info.score.map_or(wins, Score::wins),
                Ok(Reply::BestMove(best)) => {
                    return Ok(match wins {
                        Some(true) => Proof::Win(best),
                        Some(false) => Proof::Loss,
                        None => Proof::Unknown,
                    });
                }
                Ok(_) => {}
                Err(Fault::Silent) if !stopped => {
                    self.engine.send(&Command::Stop);
                    (deadline, stopped) = (Instant::now() + PATIENCE, true);
                }
                Err(fault) => return Err(fault),
            }
        }
    }
}

fn blame(fault: Fault) -> String {
    format!("cannot judge the moves: our engine {fault}")
}
