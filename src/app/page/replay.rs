//! Recorded games, one of them on show, with a verdict on each of its moves once they are judged.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value, json};

use super::input::Refusal;
use crate::app::play::sentences;
use crate::app::play::session::History;
use crate::app::play::setup::Setup;
use crate::app::record::{ReadError, Record, Records, Termination, Verdict};
use crate::game::Player;
use crate::text::{escape_controls, pluralize};

/// The most games of a file that are offered.
const MAX_GAMES: usize = 1000;
/// The most characters of a name that are shown.
const MAX_NAME: usize = 60;
/// The most characters of the reason for a forfeit.
const MAX_REASON: usize = 200;

pub struct Replay {
    /// At least one.
    records: Vec<Record>,
    /// What was left out of the file.
    note: String,
    /// Which of the records is on show.
    pub index: usize,
    pub history: History,
    /// `None` while they are awaited.
    pub verdicts: Option<Vec<Verdict>>,
    /// What would have won, by the index of each turn that changed a proved win to a proved loss.
    pub blunders: BTreeMap<usize, String>,
}

impl Replay {
    /// The computer of a game that is played from the replay is set as in `own`.
    fn new(records: Vec<Record>, note: String, index: usize, own: &Setup) -> Self {
        let record = &records[index];
        let setup = Setup { rules: record.rules(), start: record.heaps.clone(), ..*own };
        let mut history = History::new(setup);
        for ply in &record.moves {
            // A record's moves were checked when it was read.
            let _ = history.play(ply.clone(), None);
        }
        history.seek(0);
        Self { records, note, index, history, verdicts: None, blunders: BTreeMap::new() }
    }

    pub fn of(record: Record, own: &Setup) -> Self {
        Self::new(vec![record], String::new(), 0, own)
    }

    pub fn read(file: &[u8], own: &Setup) -> Result<Self, Refusal> {
        let (mut records, mut note) = (Vec::new(), String::new());
        for read in Records::new(file) {
            match read {
                _ if records.len() == MAX_GAMES => {
                    note = format!(" Only the file's first {MAX_GAMES} games are listed.");
                    break;
                }
                Ok(record) => records.push(record),
                Err(torn @ ReadError::Torn(_)) if !records.is_empty() => {
                    note = format!(" {}", sentences::sentence(torn));
                }
                Err(error) => return Err(Refusal::new("record", error)),
            }
        }
        if records.is_empty() {
            return Err(Refusal::new("record", "this file holds no game"));
        }
        Ok(Self::new(records, note, 0, own))
    }

    /// Puts another game on show, at its start.
    pub fn choose(self, index: usize) -> Self {
        let index = index.min(self.records.len() - 1);
        Self::new(self.records, self.note, index, &self.history.setup)
    }

    pub fn record(&self) -> &Record {
        &self.records[self.index]
    }

    pub fn name(&self, player: Player) -> String {
        name(self.record(), player)
    }

    /// A line for each game, to choose by. A game has the number that `nim report` gives it.
    pub fn labels(&self) -> Vec<String> {
        let is_one_match = self.records.iter().map(|record| &record.match_id).all_equal();
        let label = |record: &Record| {
            let [p1, p2] = [Player::P1, Player::P2].map(|player| name(record, player));
            let of_match = format!(" of match {}", truncate(&record.match_id, 6));
            let of_match = if is_one_match { "" } else { &of_match };
            let result = ["1–0", "0–1"][record.winner.index()];
            format!("{}{of_match}: {p1} – {p2}, {result}", record.index)
        };
        self.records.iter().map(label).collect()
    }

    pub fn set_verdicts(&mut self, verdicts: Vec<Verdict>) {
        let Record { game, heaps, moves, .. } = &self.records[self.index];
        let mut position = heaps.clone();
        for (index, (ply, verdict)) in moves.iter().zip(&verdicts).enumerate() {
            if let Verdict::Blunder { right } = verdict {
                let does = sentences::third_person(&sentences::instruction(game, &position, right));
                self.blunders.insert(index, format!("Blunder: {right} would have won. It {does}."));
            }
            game.play(&mut position, &ply.played);
        }
        self.verdicts = Some(verdicts);
    }

    /// Where the blunders lie from the position on show, if there are any.
    pub fn nearest_blunders(&self) -> Option<Value> {
        let (ply, afters) = (self.history.ply, || self.blunders.keys().map(|index| index + 1));
        let winning = match self.verdicts.as_ref()?.get(ply) {
            Some(Verdict::Blunder { right }) => Some(right.to_string()),
            _ => None,
        };
        let (previous, next) = (afters().rfind(|&at| at < ply), afters().find(|&at| at > ply));
        afters().next().map(|_| json!({ "previous": previous, "next": next, "winning": winning }))
    }

    /// The words around the board.
    pub fn headline(&self) -> Value {
        let (history, winner) = (&self.history, self.record().winner);
        let ended = history.redo_to().is_none();
        let forfeit = self.forfeit().filter(|_| ended);
        let status = match history.ply {
            _ if forfeit.is_some() => format!("{} wins, as the other forfeits", self.name(winner)),
            _ if ended => format!("{} wins", self.name(winner)),
            0 => "Replay".to_owned(),
            ply => format!("Move {ply} of {}", history.turns.len()),
        };
        let last = match history.last() {
            Some(last) => last.as_done_by(&self.name(history.mover().other())),
            None if ended => "No move was played.".to_owned(),
            None => "Step through it with Next, or the arrow keys.".to_owned(),
        };
        let blunder = history.ply.checked_sub(1).and_then(|last| self.blunders.get(&last));
        json!({
            "phase": "replay",
            "status": status,
            "detail": std::iter::once(&last).chain(blunder).chain(&forfeit).join(" "),
            "movesNote": self.summary() + &self.note,
            "warm": 0,
            "active": (if ended { winner } else { history.mover() }).index(),
        })
    }

    /// Who lost by a forfeit and why, if the game ended so.
    fn forfeit(&self) -> Option<String> {
        let Record { winner, termination, reason, .. } = self.record();
        let fault = match termination {
            Termination::Normal => return None,
            Termination::IllegalMove => "it played an illegal move",
            Termination::Time => "it ran out of time",
            Termination::Crash => "it crashed",
            Termination::Stall => "it stopped answering",
        };
        let reason = reason.as_ref().map(|reason| format!(" ({})", truncate(reason, MAX_REASON)));
        let loser = self.name(winner.other());
        Some(format!("{loser} lost because {fault}{}.", reason.unwrap_or_default()))
    }

    /// The game in the order of its course: who should have won, the blunders, and who did win.
    fn summary(&self) -> String {
        let Some(verdicts) = &self.verdicts else { return "Looking for blunders…".to_owned() };
        let had_a_win = |player| format!("At the start, {} had a forced win. ", self.name(player));
        let start = match verdicts.first() {
            Some(Verdict::Sound | Verdict::Blunder { .. }) => had_a_win(Player::P1),
            Some(Verdict::Lost) => had_a_win(Player::P2),
            Some(Verdict::Unproved) | None => String::new(),
        };
        let [by_p1, by_p2] = [Player::P1, Player::P2].map(|player| {
            let own = self.blunders.keys().filter(|&&index| Player::P1.after(index) == player);
            format!("{} by {}", own.count(), self.name(player))
        });
        let blunders = match self.blunders.len() as u64 {
            0 => "No blunder was found.".to_owned(),
            all => format!("{} threw away a win: {by_p1} and {by_p2}.", pluralize(all, "blunder")),
        };
        let unjudged = match verdicts.iter().filter(|&it| *it == Verdict::Unproved).count() as u64 {
            0 => String::new(),
            open => format!(" {} could not be judged.", pluralize(open, "move")),
        };
        format!("{start}{blunders}{unjudged} In the end, {} won.", self.name(self.record().winner))
    }
}

/// Someone else's text, made safe to show and no longer than `limit`.
fn truncate(text: &str, limit: usize) -> String {
    escape_controls(&text.chars().take(limit).collect::<String>())
}

fn name(record: &Record, player: Player) -> String {
    match record.name(player).trim() {
        "" => player.to_string(),
        name => truncate(name, MAX_NAME),
    }
}
