//! What a report tells an engine's author: the first forfeits, and the smallest blunders.

use std::collections::HashMap;
use std::time::Duration;

use serde::Serialize;
use serde_with::{As, DisplayFromStr};

use crate::app::client::{Client, Fault, Launch, Settings};
use crate::app::program::Failure;
use crate::app::protocol::{Go, Score};
use crate::app::record::{Proof, Record, Termination, Verdict, review};
use crate::game::{Player, Position, Rules, Turn};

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
#[derive(Debug)]
pub(crate) struct Feedback {
    max_examples: usize,
    forfeits: Option<HashMap<String, Vec<Forfeit>>>,
    reviewer: Option<Reviewer>,
    blunders: HashMap<String, Blunders>,
}

impl Feedback {
    /// With a `reviewer` it finds blunders. It keeps up to `max_examples` of each kind an engine.
    pub fn new(with_forfeits: bool, reviewer: Option<Reviewer>, max_examples: usize) -> Self {
        let (forfeits, blunders) = (with_forfeits.then(HashMap::new), HashMap::new());
        Self { max_examples, forfeits, reviewer, blunders }
    }

    /// Takes in a game. The error says that our engine has failed, or that the rule is faulty.
    pub fn add(&mut self, record: &Record) -> Result<(), Failure> {
        self.add_forfeit(record);
        let Some(reviewer) = &mut self.reviewer else { return Ok(()) };
        let verdicts = reviewer.review(record)?;
        let mut position = record.heaps.clone();
        for (done, (ply, (verdict, is_won))) in record.moves.iter().zip(verdicts).enumerate() {
            let name = record.name(Player::P1.after(done));
            let engine = self.blunders.entry(name.to_owned()).or_default();
            engine.moves += 1;
            engine.won += u64::from(is_won);
            engine.unproved += u64::from(verdict == Verdict::Unproved);
            if let Verdict::Blunder { right } = verdict {
                engine.count += 1;
                let moment = Moment::new(record, &position, done);
                let heaps = record.game.standard_form(&position).heaps().to_vec();
                let size =
                    (heaps.iter().copied().map(u128::from).sum(), heaps, moment.rules.clone());
                if let Err(place) = engine.examples.binary_search_by(|other| other.size.cmp(&size))
                {
                    let played = ply.played.clone();
                    engine
                        .examples
                        .insert(place, Blunder { moment, played, right, right_wins: is_won, size });
                    engine.examples.truncate(self.max_examples);
                }
            }
            record.game.play(&mut position, &ply.played);
        }
        Ok(())
    }

    /// Keeps the game as an example, if it was forfeited in a way that is not yet there.
    fn add_forfeit(&mut self, record: &Record) {
        let is_forfeit = record.termination != Termination::Normal && !record.withdrawn;
        let Some(forfeits) = self.forfeits.as_mut().filter(|_| is_forfeit) else { return };
        let kept = forfeits.entry(record.name(record.winner.other()).to_owned()).or_default();
        if kept.len() == self.max_examples {
            return;
        }
        let mut position = record.heaps.clone();
        record.moves.iter().for_each(|ply| record.game.play(&mut position, &ply.played));
        if !kept.iter().any(|it| it.moment.heaps == position.heaps() && it.reason == record.reason)
        {
            let moment = Moment::new(record, &position, record.moves.len());
            let Record { termination, reason, sent, stderr, .. } = record.clone();
            kept.push(Forfeit { moment, termination, reason, sent, stderr });
        }
    }

    /// The forfeits and the blunders of these engines, if they were asked for.
    pub(super) fn for_engines(
        mut self,
        names: &[&String],
    ) -> (Option<Vec<Forfeits>>, Option<Vec<Blunders>>) {
        let forfeits = self.forfeits.map(|mut all| {
            let found = names.iter().filter_map(|&name| all.remove_entry(name));
            let found = found.filter(|(_, examples)| !examples.is_empty());
            found.map(|(name, examples)| Forfeits { name, examples }).collect()
        });
        let blunders = self.reviewer.map(|Reviewer { depth, .. }| {
            let of = |&name: &&String| {
                let counts = self.blunders.remove(name).unwrap_or_default();
                Blunders { name: name.clone(), depth, ..counts }
            };
            names.iter().map(of).collect()
        });
        (forfeits, blunders)
    }
}

/// Our engine as a process, which judges moves. It is kept running, so that what it learns of one
/// game serves for the next.
#[derive(Debug)]
pub(crate) struct Reviewer {
    client: Client,
    rules: Option<Rules>,
    time: Duration,
    depth: Option<u64>,
}

/// What our engine found in a position: whether the mover wins, if that is proved, and its move.
type Finding = (Option<bool>, Option<Turn>);

impl Reviewer {
    /// A reviewer that spends up to `time` on a position. With a `depth` it is plain minimax.
    pub fn start(time: Duration, depth: Option<u64>) -> Result<Self, Failure> {
        let mut client = Client::new(Launch::default(), Settings::default(), TIMEOUT);
        client.start().map_err(blame)?;
        Ok(Self { client, rules: None, time, depth })
    }

    /// The verdict on each move of a record, and whether it was made in a won position.
    fn review(&mut self, record: &Record) -> Result<Vec<(Verdict, bool)>, Failure> {
        let rules = record.rules();
        if self.rules.as_ref() != Some(&rules) {
            let mut settings = Settings::of_rules(&rules);
            settings.if_listed.extend(self.depth.map(|_| ("Eval", "none".to_owned())));
            self.client.change_settings(settings);
            self.rules = Some(rules.clone());
        }
        if let Some(depth) = self.depth {
            return (0..record.moves.len())
                .map(|made| self.judge_to_depth(record, made, depth))
                .collect();
        }
        let verdicts = review(record, |_, made| {
            Ok::<_, Failure>(match self.search(record, made, None)? {
                Some((Some(true), best)) => Proof::Win(best),
                Some((Some(false), _)) => Proof::Loss,
                _ => Proof::Unknown,
            })
        })?;
        let is_won =
            |verdict: &Verdict| matches!(verdict, Verdict::Sound | Verdict::Blunder { .. });
        Ok(verdicts.into_iter().map(|verdict| (verdict.clone(), is_won(&verdict))).collect())
    }

    /// A move is a blunder if minimax to `depth` plies finds another that is better: one that wins
    /// where this does not, or one that does not lose where this does.
    fn judge_to_depth(
        &mut self,
        record: &Record,
        made: usize,
        depth: u64,
    ) -> Result<(Verdict, bool), Failure> {
        let is_last = made + 1 == record.moves.len() && record.termination == Termination::Normal;
        let reply = if is_last {
            Some((Some(record.play.stuck_player_wins()), None))
        } else if depth == 1 {
            Some((None, None))
        } else {
            self.search(record, made + 1, Some(depth - 1))?
        };
        let Some((opponent_wins, _)) = reply else { return Ok((Verdict::Unproved, false)) };
        if opponent_wins == Some(false) {
            return Ok((Verdict::Sound, true));
        }
        Ok(match self.search(record, made, Some(depth))? {
            Some((Some(true), Some(right))) => (Verdict::Blunder { right }, true),
            Some((None, Some(right))) if opponent_wins.is_some() => {
                (Verdict::Blunder { right }, false)
            }
            Some((None, _)) => (Verdict::Sound, false),
            Some((Some(false), _)) => (Verdict::Lost, false),
            _ => (Verdict::Unproved, false),
        })
    }

    /// What a search finds when so many moves of a record have been `made`, or `None` if it neither
    /// reached `depth` nor proved the outcome in time.
    fn search(
        &mut self,
        record: &Record,
        made: usize,
        depth: Option<u64>,
    ) -> Result<Option<Finding>, Failure> {
        // The moves are sent, since heaps alone do not say which part of a sum a split has added to.
        let turns: Vec<Turn> = record.moves[..made].iter().map(|ply| ply.played.clone()).collect();
        // A bare `go` ends with the proof, where `go movetime` would go on to look for the distance.
        self.client.go(&record.heaps, &turns, Go { depth, ..Go::default() }).map_err(blame)?;
        let mut search = self.client.wait_for_move(self.time).map_err(blame)?;
        if search.is_none() {
            self.client.stop();
            search = self.client.wait_for_move(TIMEOUT).map_err(blame)?;
        }
        let silent = || blame(Fault::Silent { awaited: "bestmove", timeout: TIMEOUT });
        let search = search.ok_or_else(silent)?;
        if let (None, Some(fault)) = (&search.best, search.said.error) {
            return Err(Failure::bad_input(fault));
        }
        let info = &search.said.info;
        let wins = info.score.and_then(Score::wins);
        Ok((wins.is_some() || depth.is_some() && info.depth >= depth)
            .then_some((wins, search.best)))
    }
}

fn blame(fault: Fault) -> Failure {
    match fault {
        Fault::CannotStart(message) => Failure::failed(message),
        _ => Failure::failed(format!("cannot judge the moves: our engine {fault}")),
    }
}
