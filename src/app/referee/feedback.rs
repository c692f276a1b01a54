//! What a report tells an engine's author: the first forfeits, and the smallest blunders.

use std::collections::HashMap;
use std::time::Duration;

use serde::Serialize;
use serde_with::{As, DisplayFromStr};

use crate::app::engine_process::{EngineError, EngineProcess, Launch};
use crate::app::program::Failure;
use crate::app::protocol::{Go, Score};
use crate::app::record::{Record, Termination, Verdict, review};
use crate::game::{Player, Position, Rules, Turn};
use crate::search::Outcome;

/// How long our engine may take to start, or to obey `stop`.
const TIMEOUT: Duration = Duration::from_secs(30);

/// The moment in a recorded game at which an engine went wrong.
#[derive(Debug, Serialize)]
pub(super) struct Moment {
    pub rules: String,
    heaps: Vec<u64>,
    /// The position as people read it.
    pub position: String,
    #[serde(rename = "match")]
    match_id: String,
    pub index: u64,
    /// The number of the move in its game, from 1.
    pub ply: usize,
}

impl Moment {
    fn new(record: &Record, position: &Position, moves_made: usize) -> Self {
        Self {
            rules: record.rules().to_string(),
            heaps: position.heaps().to_vec(),
            position: record.game.show(position),
            match_id: record.match_id.clone(),
            index: record.index,
            ply: moves_made + 1,
        }
    }
}

/// An engine's first forfeits.
#[derive(Debug, Serialize)]
pub(super) struct Forfeits {
    pub name: String,
    pub examples: Vec<Forfeit>,
}

#[derive(Debug, Serialize)]
pub(super) struct Forfeit {
    #[serde(flatten)]
    pub moment: Moment,
    pub termination: Termination,
    pub reason: Option<String>,
    pub sent: Option<String>,
    pub stderr: Vec<String>,
}

/// How an engine's moves were judged.
#[derive(Debug, Default, Serialize)]
pub(super) struct Blunders {
    pub name: String,
    pub moves: u64,
    /// The moves made in won positions.
    pub won: u64,
    #[serde(rename = "blunders")]
    pub count: u64,
    pub unproved: u64,
    pub examples: Vec<Blunder>,
    /// The depth that they were judged to, if not to the end of the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u64>,
}

impl Blunders {
    /// The moves that the rate of blunders is a share of. To a depth, a blunder may also be made in
    /// a position that is not won.
    pub fn chances(&self) -> u64 {
        if self.depth.is_some() { self.moves - self.unproved } else { self.won }
    }
}

#[derive(Debug, Serialize)]
pub(super) struct Blunder {
    #[serde(flatten)]
    pub moment: Moment,
    #[serde(with = "As::<DisplayFromStr>")]
    pub played: Turn,
    #[serde(with = "As::<DisplayFromStr>")]
    pub right: Turn,
    /// Whether `right` wins. Otherwise it only avoids a loss within the depth.
    pub right_wins: bool,
    /// Fewest sticks first. Positions that are the same game, as by the order of heaps, are equal.
    #[serde(skip)]
    size: (u128, Vec<u64>, String),
}

/// Gathers the feedback that was asked for, from the records that count.
#[derive(Default)]
pub(crate) struct Feedback {
    /// How many examples of each kind are kept for an engine.
    max_examples: usize,
    forfeits: Option<HashMap<String, Vec<Forfeit>>>,
    blunders: HashMap<String, Blunders>,
    judge: Option<Judge>,
}

impl Feedback {
    pub fn new(with_forfeits: bool, max_examples: usize) -> Self {
        Self { max_examples, forfeits: with_forfeits.then(HashMap::new), ..Self::default() }
    }

    /// Has our engine look for blunders, with up to `time` for a position. With a `depth` it does so
    /// by plain minimax.
    pub fn find_blunders(&mut self, time: Duration, depth: Option<u64>) -> Result<(), Failure> {
        let mut engine = EngineProcess::new(Launch::default(), TIMEOUT);
        engine.start().map_err(blame)?;
        self.judge = Some(Judge { engine, rules: None, time, depth });
        Ok(())
    }

    /// Takes in a game. The error says that our engine has failed, or that the rule is faulty.
    pub fn add(&mut self, record: &Record) -> Result<(), Failure> {
        self.add_forfeit(record);
        let Some(judge) = &mut self.judge else { return Ok(()) };
        let mut position = record.heaps.clone();
        for (made, (verdict, is_won)) in judge.review(record)?.into_iter().enumerate() {
            let played = &record.moves[made].played;
            let name = record.name(Player::P1.after(made));
            let engine = self.blunders.entry(name.to_owned()).or_default();
            engine.moves += 1;
            engine.won += u64::from(is_won);
            engine.unproved += u64::from(verdict == Verdict::Unproved);
            if let Verdict::Blunder { right } = verdict {
                engine.count += 1;
                let (moment, played) = (Moment::new(record, &position, made), played.clone());
                let heaps = record.game.standard_form(&position).heaps().to_vec();
                let size =
                    (heaps.iter().copied().map(u128::from).sum(), heaps, moment.rules.clone());
                let blunder = Blunder { moment, played, right, right_wins: is_won, size };
                if let Err(at) = engine.examples.binary_search_by(|it| it.size.cmp(&blunder.size)) {
                    engine.examples.insert(at, blunder);
                    engine.examples.truncate(self.max_examples);
                }
            }
            record.game.play(&mut position, played);
        }
        Ok(())
    }

    /// Keeps the game as an example, if it was forfeited in a way that is not yet there.
    fn add_forfeit(&mut self, record: &Record) {
        let is_forfeit = record.termination != Termination::Normal && !record.withdrawn;
        let Some(forfeits) = self.forfeits.as_mut().filter(|_| is_forfeit) else { return };
        let kept = forfeits.entry(record.loser().to_owned()).or_default();
        if kept.len() == self.max_examples {
            return;
        }
        let mut position = record.heaps.clone();
        record.moves.iter().for_each(|ply| record.game.play(&mut position, &ply.played));
        let moment = Moment::new(record, &position, record.moves.len());
        if !kept.iter().any(|it| it.moment.heaps == moment.heaps && it.reason == record.reason) {
            let Record { termination, reason, sent, stderr, .. } = record.clone();
            kept.push(Forfeit { moment, termination, reason, sent, stderr });
        }
    }

    /// The forfeits of those of these engines that have any, if forfeits were asked for.
    pub(super) fn forfeits_of<'a>(
        &mut self,
        names: impl Iterator<Item = &'a String>,
    ) -> Option<Vec<Forfeits>> {
        let all = self.forfeits.as_mut()?;
        let found = names.filter_map(|name| all.remove_entry(name)).filter(|it| !it.1.is_empty());
        Some(found.map(|(name, examples)| Forfeits { name, examples }).collect())
    }

    /// The blunders of each of these engines, if they were asked for.
    pub(super) fn blunders_of<'a>(
        &mut self,
        names: impl Iterator<Item = &'a String>,
    ) -> Option<Vec<Blunders>> {
        let depth = self.judge.as_ref()?.depth;
        let mut counts = |name| self.blunders.remove(name).unwrap_or_default();
        Some(names.map(|name| Blunders { name: name.clone(), depth, ..counts(name) }).collect())
    }
}

/// Our engine as a process, which judges moves. It is kept running, so that what it learns of one
/// game serves for the next.
struct Judge {
    engine: EngineProcess,
    /// The rules that the engine was last told.
    rules: Option<Rules>,
    time: Duration,
    depth: Option<u64>,
}

impl Judge {
    /// The verdict on each move of a record, and whether it was made in a won position.
    fn review(&mut self, record: &Record) -> Result<Vec<(Verdict, bool)>, Failure> {
        let rules = record.rules();
        if self.rules.as_ref() != Some(&rules) {
            self.engine.configure(&rules, self.depth.map(|_| ("Eval", "none".to_owned())));
            self.rules = Some(rules);
        }
        if let Some(depth) = self.depth {
            return (0..record.moves.len())
                .map(|made| self.by_minimax(record, made, depth))
                .collect();
        }
        let prove =
            |_: &Position, made| self.search(record, made, None).map(Option::unwrap_or_default);
        let is_won = |it: &Verdict| matches!(it, Verdict::Sound | Verdict::Blunder { .. });
        Ok(review(record, prove)?.into_iter().map(|it| (it.clone(), is_won(&it))).collect())
    }

    /// A move is a blunder if minimax to `depth` plies finds another that is better: one that wins
    /// where this does not, or one that does not lose where this does.
    fn by_minimax(
        &mut self,
        record: &Record,
        made: usize,
        depth: u64,
    ) -> Result<(Verdict, bool), Failure> {
        let is_last = made + 1 == record.moves.len() && record.termination == Termination::Normal;
        let played = if is_last {
            -record.play.outcome_with_no_move()
        } else if depth == 1 {
            Outcome::Unknown
        } else if let Some((reply, _)) = self.search(record, made + 1, Some(depth - 1))? {
            -reply
        } else {
            return Ok((Verdict::Unproved, false));
        };
        if played == Outcome::Win {
            return Ok((Verdict::Sound, true));
        }
        Ok(match self.search(record, made, Some(depth))? {
            Some((best, Some(right))) if best > played => {
                (Verdict::Blunder { right }, best == Outcome::Win)
            }
            Some((Outcome::Unknown, _)) => (Verdict::Sound, false),
            Some((Outcome::Loss, _)) => (Verdict::Lost, false),
            _ => (Verdict::Unproved, false),
        })
    }

    /// The outcome and the best move when so many moves of a record have been `made`, or `None` if
    /// the search neither reached `depth` nor proved the outcome in time.
    fn search(
        &mut self,
        record: &Record,
        made: usize,
        depth: Option<u64>,
    ) -> Result<Option<(Outcome, Option<Turn>)>, Failure> {
        let engine = &mut self.engine;
        // The moves are sent, since heaps alone do not say which part of a sum a split has added to.
        let turns: Vec<Turn> = record.moves[..made].iter().map(|ply| ply.played.clone()).collect();
        // A bare `go` ends with the proof, where `go movetime` would go on to look for the distance.
        engine.go(&record.heaps, &turns, Go { depth, ..Go::default() }).map_err(blame)?;
        if !engine.wait_for_move(self.time).map_err(blame)? {
            engine.stop();
            engine.best_move(TIMEOUT).map_err(blame)?;
        }
        let search = &engine.search;
        if let (None, Some(fault)) = (&search.best, &search.error) {
            return Err(Failure::bad_input(fault));
        }
        let outcome =
            search.info.score.and_then(Score::wins).map_or(Outcome::Unknown, Outcome::win_if);
        let is_finished = outcome.is_proved() || depth.is_some() && search.info.depth >= depth;
        Ok(is_finished.then(|| (outcome, search.best.clone())))
    }
}

fn blame(error: EngineError) -> Failure {
    match error {
        EngineError::CannotStart(message) => Failure::failed(message),
        _ => Failure::failed(format!("cannot judge the moves: our engine {error}")),
    }
}
