//! What many records add up to. A match and a report share all of it, so they say the same.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt;

use anyhow::{Result, bail};
use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_with::skip_serializing_none;

use super::counted_games::hash;
use super::feedback::{Blunders, Feedback, Forfeits};
use super::statistics::{Elo, HeadToHead, OPENING_BUCKETS, Sprt, fit_ratings};
use crate::app::program::warn;
use crate::app::record::{Excluded, Lineup, Record, Termination};
use crate::game::Player;
use crate::text::{escape_controls, join_list, quoted};

/// The results of a match or a report, which are also its JSON.
#[skip_serializing_none]
#[derive(Debug, Default, Serialize)]
pub(crate) struct Summary {
    pub games: u64,
    pub(super) rules: BTreeSet<String>,
    pub(super) engines: Vec<Standing>,
    /// How the games that were played ended.
    pub(super) terminations: BTreeMap<Termination, u64>,
    #[serde(serialize_with = "those_with_a_pair")]
    pub(super) pairings: Vec<PairingResult>,
    repeats: u64,
    pub(super) excluded: Vec<Excluded>,
    pub(super) sprt: Option<Sprt>,
    pub(super) forfeits: Option<Vec<Forfeits>>,
    pub(super) blunders: Option<Vec<Blunders>>,
    /// Whether all but one engine's part has been left out.
    #[serde(skip)]
    pub(super) is_of_one_engine: bool,
}

impl Summary {
    /// The engines of each group in turn, from the best to the worst.
    pub(super) fn ranked(&self) -> Vec<&Standing> {
        self.engines.iter().sorted_by_key(|it| (it.group.is_none(), it.group, it.rank)).collect()
    }

    /// Leaves out all but the games of one engine. It keeps its rank and rating among all.
    pub fn keep_only(&mut self, name: &str) -> Result<()> {
        let names =
            self.engines.iter().map(|it| &it.name).chain(self.excluded.iter().map(|it| &it.name));
        if !names.clone().any(|other| other == name) {
            let names = join_list(names.map(|name| quoted(name)), "and");
            let known = if names.is_empty() { "no games" } else { &names };
            bail!("no engine is named {}; the records have {known}", quoted(name));
        }
        self.is_of_one_engine = true;
        self.engines.retain(|engine| engine.name == name);
        self.excluded.retain(|engine| engine.name == name);
        let endings = self.engines.iter().flat_map(|engine| &engine.terminations);
        self.terminations = endings.map(|(&ending, games)| (ending, games.games())).collect();
        self.games = self.engines.iter().map(|engine| engine.total.games()).sum();
        let own = self.pairings.drain(..).filter(|it| it.engines.iter().any(|it| it == name));
        self.pairings =
            own.map(|it| if it.engines[0] == name { it } else { it.reversed() }).collect();
        Ok(())
    }

    /// Adds the feedback for each of its engines.
    pub fn add_feedback(&mut self, mut feedback: Feedback) {
        let names = self.engines.iter().map(|engine| &engine.name);
        self.forfeits = feedback.forfeits_of(names.clone());
        self.blunders = feedback.blunders_of(names);
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct WinsAndLosses {
    pub wins: u64,
    pub losses: u64,
}

impl WinsAndLosses {
    pub fn games(self) -> u64 {
        self.wins + self.losses
    }

    pub fn score(self) -> Option<f64> {
        (self.games() > 0).then(|| self.wins as f64 / self.games() as f64)
    }
}

impl fmt::Display for WinsAndLosses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.wins, self.losses)
    }
}

/// One engine's games: in all, by its side, and by how they ended.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Standing {
    pub name: String,
    /// Its rank in its group. An engine that has met no other has neither.
    pub rank: Option<usize>,
    pub elo: Option<f64>,
    pub margin: Option<f64>,
    #[serde(flatten)]
    pub total: WinsAndLosses,
    pub p1: WinsAndLosses,
    pub p2: WinsAndLosses,
    /// Only the games that were played.
    pub terminations: BTreeMap<Termination, WinsAndLosses>,
    /// The games that it lost without playing, after it was withdrawn.
    pub unplayed: u64,
    /// The number, from 1, of the set of engines that games link it to.
    pub group: Option<usize>,
    #[serde(skip)]
    pub forfeits_in_a_row: u64,
    /// If it has been withdrawn, the kind of its last forfeit.
    #[serde(skip)]
    pub withdrawn: Option<Termination>,
    /// Where it first appears, which puts engines in the order that their match had.
    #[serde(skip)]
    first_seen: (u8, u64, usize),
}

impl Standing {
    fn add(&mut self, record: &Record, side: Player, withdraw_after: Option<u64>) {
        let won = record.winner == side;
        let by_side = if side == Player::P1 { &mut self.p1 } else { &mut self.p2 };
        let by_ending =
            (!record.withdrawn).then(|| self.terminations.entry(record.termination).or_default());
        for games in [&mut self.total, by_side].into_iter().chain(by_ending) {
            *(if won { &mut games.wins } else { &mut games.losses }) += 1;
        }
        if record.withdrawn {
            self.unplayed += u64::from(!won);
        } else if won || record.termination == Termination::Normal {
            self.forfeits_in_a_row = 0;
        } else {
            self.forfeits_in_a_row += 1;
            if withdraw_after == Some(self.forfeits_in_a_row) {
                self.withdrawn = Some(record.termination);
            }
        }
    }

    /// Its forfeits in games that were played.
    pub fn forfeits(&self) -> u64 {
        self.total.losses - self.unplayed - self.ended_by(Termination::Normal).losses
    }

    pub fn ended_by(&self, termination: Termination) -> WinsAndLosses {
        self.terminations.get(&termination).copied().unwrap_or_default()
    }
}

/// The games between two engines, as the first sees them.
#[derive(Debug, Serialize)]
pub(super) struct PairingResult {
    pub engines: [String; 2],
    pub won: u64,
    pub split: u64,
    pub lost: u64,
    /// How many of those pairs are copies, which `elo` does not count.
    pub repeated: u64,
    /// `None` until there is a whole pair.
    pub elo: Option<Elo>,
    /// The games that each of the two won.
    #[serde(skip)]
    pub wins: [u64; 2],
    #[serde(skip)]
    independent: [u64; 3],
}

impl PairingResult {
    fn new(engines: [String; 2], head_to_head: &HeadToHead) -> Self {
        let HeadToHead { pairs: [lost, split, won], independent, .. } = *head_to_head;
        let repeated = lost + split + won - independent.iter().sum::<u64>();
        let ([losses, wins], elo) = (head_to_head.games(), Elo::of(&independent));
        Self { engines, won, split, lost, repeated, elo, wins: [wins, losses], independent }
    }

    /// The same games as the second engine sees them.
    fn reversed(mut self) -> Self {
        self.engines.reverse();
        self.wins.reverse();
        self.independent.reverse();
        Self { won: self.lost, lost: self.won, elo: Elo::of(&self.independent), ..self }
    }
}

fn those_with_a_pair<S: Serializer>(pairings: &[PairingResult], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(pairings.iter().filter(|pairing| pairing.elo.is_some()))
}

/// The running totals, whose memory has a bound however many games come. Engines are numbered as
/// they first appear, and each key of two engines has the lower first.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub games: u64,
    rules: BTreeSet<String>,
    pub engines: IndexMap<String, Standing>,
    head_to_heads: BTreeMap<[usize; 2], HeadToHead>,
    /// For each pair that has had one game, whether the first engine won, and a hash of the game.
    half_pairs: HashMap<u64, (bool, u64)>,
    repeats: Repeats,
    sprt: Option<Sprt>,
    withdraw_after: Option<u64>,
}

impl Tally {
    /// A tally whose SPRT, if any, is of the first engine against the second.
    pub fn new(sprt: Option<Sprt>, withdraw_after: Option<u64>) -> Self {
        Self { sprt, withdraw_after, ..Self::default() }
    }

    /// Lists the engines of these lineups first and in their order, whether or not they have played.
    pub fn list_engines<'a>(&mut self, lineups: impl IntoIterator<Item = &'a Lineup>) {
        for (place, name) in lineups.into_iter().flat_map(|it| it.engines.iter().enumerate()) {
            self.number(name, (0, 0, place));
        }
    }

    /// Whether the SPRT needs no more games.
    pub fn is_decided(&self) -> bool {
        self.sprt.as_ref().is_some_and(Sprt::has_ended)
    }

    /// Whether the latest pairs were all copies of earlier ones, for long enough to have gone
    /// through all of so many `openings`, and for too long to be chance.
    pub fn only_repeats(&self, openings: u64) -> bool {
        let independent = || self.head_to_heads.values().flat_map(|it| it.independent).sum();
        let copies = self.repeats.copies_in_a_row;
        copies >= openings.max(20) && copies >= independent()
    }

    pub fn add(&mut self, record: &Record) {
        self.games += 1;
        self.rules.insert(record.rules().to_string());
        let opening = hash((record.game.to_string(), record.play, record.heaps.heaps()));
        let turns: Vec<_> = record.moves.iter().map(|ply| &ply.played).collect();
        let game = hash((opening, &record.p1, &record.p2, record.winner, turns));
        self.repeats.add_game(game);

        // The engine that its match lists first has p1 in the even game of a pair.
        let first = if record.index.is_multiple_of(2) { Player::P1 } else { Player::P2 };
        let (pair, lateness) = (record.index / 2, 1 + u8::from(record.joins.is_some()));
        let mut sides = [(first, 0), (first.other(), 1)].map(|(side, place)| {
            let number = self.number(record.name(side), (lateness, pair, place));
            self.engines[number].add(record, side, self.withdraw_after);
            (number, side)
        });
        sides.sort_by_key(|&(number, _)| number);
        let (engines, first_won) = (sides.map(|(number, _)| number), record.winner == sides[0].1);
        if engines[0] == engines[1] {
            return;
        }
        let head_to_head = self.head_to_heads.entry(engines).or_default();
        let bucket = (opening % OPENING_BUCKETS) as u8;
        head_to_head.by_opening.entry(bucket).or_default()[usize::from(first_won)] += 1;

        let key = hash((&record.match_id, pair, engines));
        let Some((first_won_other, other_game)) = self.half_pairs.remove(&key) else {
            self.half_pairs.insert(key, (first_won, game));
            return;
        };
        let wins = u8::from(first_won) + u8::from(first_won_other);
        head_to_head.pairs[usize::from(wins)] += 1;
        let (opening, both) = (hash((opening, engines)), game.wrapping_add(other_game));
        self.repeats.add_pair(opening, both, wins, &mut head_to_head.independent);
        if let (Some(sprt), [0, 1]) = (&mut self.sprt, engines) {
            sprt.update(head_to_head.independent);
        }
    }

    fn number(&mut self, name: &str, seen: (u8, u64, usize)) -> usize {
        if let Some((number, _, engine)) = self.engines.get_full_mut(name) {
            engine.first_seen = engine.first_seen.min(seen);
            return number;
        }
        let engine = Standing { name: name.to_owned(), first_seen: seen, ..Standing::default() };
        self.engines.insert_full(name.to_owned(), engine).0
    }

    /// The results, with each engine's rating, group and rank. It warns if many games are repeats.
    pub fn summary(self, excluded: Vec<Excluded>) -> Summary {
        let Self { games, rules, engines, head_to_heads, repeats, sprt, .. } = self;
        let repeats = repeats.repeated_games;
        if repeats >= (games / 20).max(1) && head_to_heads.values().any(|it| it.pairs != [0; 3]) {
            warn(format_args!(
                "at least {repeats} of the {games} games repeat an earlier one move for move, so \
                 they are not independent; an opening that always gives the same two games counts \
                 once in the statistics, which need more openings"
            ));
        }
        let mut engines = engines.into_values().collect_vec();
        let ratings = fit_ratings(engines.len(), &head_to_heads);
        // Rounding makes equal results give equal ratings, in whatever order they were added up.
        let rounded = |elo: f64| (elo * 100.0).round() / 100.0 + 0.0;
        for (engine, rating) in engines.iter_mut().zip(ratings) {
            (engine.elo, engine.margin) =
                rating.map(|it| (rounded(it.elo), rounded(it.margin))).unzip();
        }
        // An SPRT is of the engine that came first, so the rest must be told in the same order.
        let place = |number: usize| (sprt.is_none().then(|| engines[number].first_seen), number);
        let pairings = head_to_heads
            .iter()
            .sorted_by_key(|&(&[a, b], _)| (place(a).min(place(b)), place(a).max(place(b))))
            .map(|(&[a, b], games)| {
                let pairing = PairingResult::new([a, b].map(|it| engines[it].name.clone()), games);
                if place(a) < place(b) { pairing } else { pairing.reversed() }
            })
            .collect_vec();
        if sprt.is_none() {
            engines.sort_by_key(|engine| engine.first_seen);
        }
        rank_in_groups(&mut engines, &pairings);

        let mut terminations = BTreeMap::new();
        for (&ending, games) in engines.iter().flat_map(|engine| &engine.terminations) {
            *terminations.entry(ending).or_default() += games.losses;
        }
        let rest = Summary::default();
        Summary { games, rules, engines, terminations, pairings, repeats, excluded, sprt, ..rest }
    }
}

/// The running score in one line: the wins of each engine, or of the leaders if there are many.
impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_SHOWN: usize = 3;
        let mut shown = self.engines.values().collect_vec();
        if shown.len() > MAX_SHOWN {
            shown.sort_by_key(|engine| Reverse(engine.total.wins));
            shown.truncate(MAX_SHOWN);
            f.write_str("leading: ")?;
        }
        let wins =
            shown.iter().map(|it| format!("{} {}", escape_controls(&it.name), it.total.wins));
        f.write_str(&wins.chain(self.sprt.as_ref().map(Sprt::standing)).join(", "))
    }
}

/// Numbers the groups of engines that games link, as nothing compares the engines of different
/// groups. Each is ranked by rating, or by score if there are too many to rate. Equals share a rank.
fn rank_in_groups(engines: &mut [Standing], pairings: &[PairingResult]) {
    let places: HashMap<&String, usize> = engines.iter().map(|it| &it.name).zip(0..).collect();
    let meetings = pairings.iter().map(|it| it.engines.each_ref().map(|name| places[name]));
    let mut opponents = meetings.flat_map(|[a, b]| [(a, b), (b, a)]).into_group_map();
    let strengths =
        engines.iter().map(|it| it.elo.or(it.total.score()).unwrap_or(0.0)).collect_vec();
    let mut groups = 0;
    for first in 0..engines.len() {
        let (mut group, mut reached) = (Vec::new(), vec![first]);
        while let Some(place) = reached.pop() {
            if let Some(others) = opponents.remove(&place) {
                group.push(place);
                reached.extend(others);
            }
        }
        groups += usize::from(!group.is_empty());
        group.sort_by(|&a, &b| strengths[b].total_cmp(&strengths[a]));
        for &place in &group {
            let stronger = group.partition_point(|&other| strengths[other] > strengths[place]);
            (engines[place].group, engines[place].rank) = (Some(groups), Some(1 + stronger));
        }
    }
}

/// How many different games are remembered.
const MAX_GAMES: usize = 4096;
/// How many openings are remembered, counting each once for every two engines that play it.
const MAX_OPENINGS: usize = 100_000;

/// Finds games that repeat earlier ones. Engines that use no chance play the same games whenever
/// they get the same opening, and such a copy is no new evidence of their strength.
#[derive(Debug, Default)]
struct Repeats {
    games: HashSet<u64>,
    /// For each opening: the hash of its last pair, that pair's wins, and how many copies followed.
    last_pairs: HashMap<u64, (u64, u8, u32)>,
    /// How many games repeated an earlier one.
    repeated_games: u64,
    /// How many of the latest pairs were all copies.
    copies_in_a_row: u64,
}

impl Repeats {
    fn add_game(&mut self, game: u64) {
        if self.games.contains(&game) {
            self.repeated_games += 1;
        } else if self.games.len() < MAX_GAMES {
            self.games.insert(game);
        }
    }

    /// Takes in a pair with this many `wins`, and adds what is new evidence to `independent`.
    ///
    /// A copy of the opening's last pair is held back. If the opening later gives another pair,
    /// the copies came by chance, and then they do count.
    fn add_pair(&mut self, opening: u64, pair: u64, wins: u8, independent: &mut [u64; 3]) {
        if let Some((last_pair, last_wins, copies)) = self.last_pairs.get_mut(&opening) {
            if *last_pair == pair {
                *copies = copies.saturating_add(1);
                self.copies_in_a_row += 1;
                return;
            }
            independent[usize::from(*last_wins)] += u64::from(*copies);
            (*last_pair, *last_wins, *copies) = (pair, wins, 0);
        } else if self.last_pairs.len() < MAX_OPENINGS {
            self.last_pairs.insert(opening, (pair, wins, 0));
        }
        self.copies_in_a_row = 0;
        independent[usize::from(wins)] += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each pair is its opening and its wins, which here also tell it from other pairs.
    fn independent(pairs: &[(u64, u8)]) -> [u64; 3] {
        let (mut repeats, mut counts) = (Repeats::default(), [0; 3]);
        for &(opening, wins) in pairs {
            repeats.add_pair(opening, wins.into(), wins, &mut counts);
        }
        counts
    }

    #[test]
    fn copies_count_only_when_their_opening_shows_that_it_can_vary() {
        assert_eq!(independent(&[(1, 2), (2, 2), (1, 2), (2, 2), (1, 2)]), [0, 0, 2]);
        assert_eq!(independent(&[(1, 2), (1, 2), (1, 2), (1, 0)]), [1, 0, 3]);
        // An engine's first game may differ from the rest, as it has not yet learnt anything.
        assert_eq!(independent(&[(1, 1), (1, 2), (1, 2), (1, 2)]), [0, 1, 1]);
    }
}
