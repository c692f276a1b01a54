//! One game between two engines, with every move checked by the rules.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use super::clock::Clock;
use super::entry::Entry;

use crate::app::client::{Client, Fault};
use crate::app::program::Failure;
use crate::app::record::{Ply, Termination};
use crate::game::{Game, IllegalTurn, Player, Position, Rules, Turn, quoted};

/// The most moves in a game. Each is sent with all those before it, so there must be an end.
const MAX_PLIES: usize = 200_000;
/// The characters of an illegal `bestmove` line that are kept.
const MAX_SENT: usize = 1000;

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

    pub fn play(&mut self, turn: Turn) -> Result<(), IllegalTurn> {
        if self.game.heaps_can_grow() {
            self.seen.insert(self.position.clone());
        }
        self.game.try_play(&mut self.position, &turn)?;
        if self.seen.contains(&self.position) {
            self.game.note_return_to(&self.position);
        }
        self.turns.push(turn);
        Ok(())
    }

    /// The position in which the game ends, if both players make it last.
    pub fn play_out(mut self) -> Result<Position> {
        while !self.is_over()?
            && let Some(turn) = self.game.slowest_turn(&self.position)
        {
            self.play(turn)?;
        }
        Ok(self.position)
    }
}

/// How a game ended.
#[derive(Debug)]
pub(super) struct Ending {
    pub loser: Player,
    pub termination: Termination,
    /// After a forfeit, what follows the loser's name in a sentence.
    pub reason: Option<String>,
    /// The line that held an illegal move.
    pub sent: Option<String>,
    /// Whether a signal such as SIGTERM ended the loser.
    pub was_asked_to_stop: bool,
}

impl Ending {
    pub fn new(loser: Player, termination: Termination, reason: Option<String>) -> Self {
        Self { loser, termination, reason, sent: None, was_asked_to_stop: false }
    }

    fn illegal(loser: Player, line: &str, what: &str) -> Self {
        let sent = Some(line.chars().take(MAX_SENT).collect());
        Self { sent, ..Self::new(loser, Termination::IllegalMove, Some(format!("sent {what}"))) }
    }

    fn by_fault(loser: Player, fault: &Fault, clock: &Clock) -> Self {
        let ending = Self::new(loser, fault.termination(), Some(fault.to_string()));
        match fault {
            Fault::BadMove { line, cause } => {
                Self::illegal(loser, line, &format!("no move: {cause}"))
            }
            Fault::Silent { .. } if clock.allowance().is_some() => {
                Self { termination: Termination::Time, ..ending }
            }
            Fault::Exited(cause) => Self { was_asked_to_stop: cause.was_asked_to_stop, ..ending },
            _ => ending,
        }
    }
}

/// Plays a game between `entries`, of which the first has `p1`, and adds each move to `moves`. An
/// error ends the whole match.
pub(super) fn play(
    rules: &Rules,
    skip_broken: bool,
    entries: [&Entry; 2],
    clients: [&mut Client; 2],
    opening: &Position,
    moves: &mut Vec<Ply>,
) -> Result<Ending, Failure> {
    let mut clocks = entries.map(|entry| Clock::new(entry.limits));
    for side in [Player::P1, Player::P2] {
        let at = side.index();
        clients[at].new_game();
        let Err(fault) = clients[at].prepare() else { continue };
        // If the system cannot run a program that it ran before, the engine may not be to blame.
        let costs_one_game = skip_broken && !matches!(fault, Fault::CannotStart(_));
        match entries[at].cannot_play(&fault) {
            Some(reason) if !costs_one_game => {
                return Err(Failure::failed(entries[at].blame(&reason, &clients[at].stderr())));
            }
            _ => return Ok(Ending::by_fault(side, &fault, &clocks[at])),
        }
    }
    // Reaching the limit takes many minutes. Only a clock could fairly end such a game sooner.
    if rules.game.fewest_turns(opening) > MAX_PLIES as u64 && !clocks.iter().any(Clock::runs_down) {
        let opening = quoted(&opening.to_string());
        return Err(Failure::failed(format!(
            "no game from {opening} is over in {MAX_PLIES} moves; use smaller heaps"
        )));
    }
    let mut board = Board::new(&rules.game, opening.clone());
    while !board.is_over().map_err(Failure::failed)? {
        let mover = board.mover();
        let at = mover.index();
        let go = clocks[at].go(mover, &clocks[mover.other().index()]);
        let (client, clock) = (&mut *clients[at], &mut clocks[at]);
        let timeout = clock.allowance().unwrap_or(entries[at].timeout);
        let search =
            match client.go(opening, &board.turns, go).and_then(|()| client.wait_for_move(timeout))
            {
                Ok(Some(search)) => search,
                Ok(None) => {
                    // The process is ended, so that its late move cannot reach another game.
                    client.stop();
                    client.quit();
                    let fault = Fault::Silent { awaited: "bestmove", timeout };
                    return Ok(Ending::by_fault(mover, &fault, clock));
                }
                Err(fault) => return Ok(Ending::by_fault(mover, &fault, clock)),
            };
        clock.charge(search.time);
        let Some(turn) = search.best else {
            // Only our own engine is believed that the rule is faulty, or any entry could end the match.
            let what = match search.said.error {
                Some(fault) if entries[at].launch.is_ours() => {
                    return Err(Failure::bad_input(fault));
                }
                Some(error) => format!("(none), but it has a move; it said: {error}"),
                None => "(none), but it has a move".to_owned(),
            };
            return Ok(Ending::illegal(mover, client.last_line(), &what));
        };
        if let Err(IllegalTurn { reason, .. }) = board.play(turn.clone()) {
            let what = format!("the illegal move {turn}: {reason}");
            return Ok(Ending::illegal(mover, client.last_line(), &what));
        }
        moves.push(Ply::new(turn, &search.said.info, search.time));
    }
    Ok(Ending::new(rules.play.winner(board.mover()).other(), Termination::Normal, None))
}
