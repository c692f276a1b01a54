//! What a match is to play: its entries, its openings, and who meets whom in each game.
//!
//! A *pairing* is two engines that meet. A *pair* is two games of theirs from one opening, with the
//! sides swapped; games 2k and 2k + 1 are pair k. A *round* has one opening, and one pair for each
//! pairing. All this follows from a game's index, so a schedule of any length takes no memory,
//! splits into shards, and can be lengthened later. A shard holds whole pairs.
//!
//! A tournament whose list of engines has changed has several *lineups*, each with its own `match`.
//! A pairing's games are numbered by the first lineup that had it, so they keep their numbers.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;

use super::entrant::Entry;
use super::game::Board;
use super::statistics::Sprt;
use crate::app::files::open_input;
use crate::app::parallel::{Fingerprint, Shard};
use crate::app::program::warn;
use crate::app::record::{Excluded, Lineup};
use crate::game::{Game, Position, PositionList, Rules};
use crate::search::random::Random;
use crate::text::pluralize;

/// How many games two engines play on end. A change of opponent starts a new process, and so it
/// should be rare, but a long tournament should still advance evenly.
const GAMES_ON_END: u64 = 32;

/// A match between two engines, or a tournament between more. The fields are those of `nim match`.
#[derive(Debug)]
pub(crate) struct Match {
    pub entries: Vec<Entry>,
    /// In a gauntlet, how many of the first entries meet each of the rest. `None` is a round robin.
    pub seeds: Option<usize>,
    pub skip_broken: bool,
    pub withdraw_after: Option<u64>,
    pub rules: Rules,
    pub openings: Openings,
    pub seed: u64,
    /// The games of each pairing. If it is odd, the last opening is played once.
    pub games: u64,
    pub shard: Shard,
    pub concurrency: usize,
    pub sprt: Option<Sprt>,
    pub records: Option<PathBuf>,
    pub resume: bool,
    pub log: Option<PathBuf>,
}

impl Match {
    /// The places of the entries that can play.
    pub(super) fn working(&self) -> Vec<usize> {
        self.entries.iter().positions(|entry| entry.excluded.is_none()).collect()
    }

    pub(super) fn excluded(&self) -> Vec<Excluded> {
        self.entries.iter().filter_map(|entry| entry.excluded.clone()).collect()
    }

    /// The place of the entry of each name.
    pub(super) fn places(&self) -> HashMap<&str, usize> {
        self.entries.iter().map(|entry| entry.name.as_str()).zip(0..).collect()
    }

    /// The lineup of the entries at these `places`.
    ///
    /// Its hash must never change, or old files could not be resumed. The number of games and the
    /// shard are left out of it, so that a match can be lengthened and merged.
    pub(super) fn lineup(&self, places: &[usize]) -> Lineup {
        let Rules { game, play } = &self.rules;
        let seeds = self.seeds.map(|seeds| places.iter().filter(|&&place| place < seeds).count());
        let hash = Fingerprint::default().text(&game.to_string()).text(&play.to_string());
        let hash = hash.numbers(&[self.seed, places.len() as u64]);
        let hash = places.iter().fold(hash, |hash, &place| self.entries[place].fingerprint(hash));
        let hash = match &self.openings {
            Openings::Listed(list) => list.iter().fold(hash, |hash, it| hash.numbers(it.heaps())),
            Openings::Drawn { .. } => hash.text("drawn"),
        };
        let hash = seeds.map_or(hash, |seeds| hash.text("gauntlet").number(seeds as u64));
        let engines = places.iter().map(|&place| self.entries[place].name.clone()).collect();
        Lineup { match_id: format!("{:016x}", hash.0), engines, seeds }
    }
}

/// The pairings of a lineup, as places in it, in the order of a round.
pub(super) fn round_of(lineup: &Lineup) -> impl Iterator<Item = [usize; 2]> {
    let all = (0..lineup.engines.len()).array_combinations();
    all.filter(|&[a, b]| lineup.seeds.is_none_or(|seeds| a < seeds && seeds <= b))
}

/// Two engines that meet, and how their games are numbered.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pairing<'a> {
    pub match_id: &'a str,
    /// The first has `p1` in the first game of each pair.
    pub names: [&'a str; 2],
    /// The number of their pair in the first round.
    first_pair: u64,
    pairs_in_round: u64,
}

impl Pairing<'_> {
    /// The number of their pair in a round.
    fn pair(&self, round: u64) -> u64 {
        round * self.pairs_in_round + self.first_pair
    }
}

/// The pairings of the last lineup.
pub(super) fn pairings(lineups: &[Lineup]) -> Vec<Pairing<'_>> {
    fn names(lineup: &Lineup) -> impl Iterator<Item = [&str; 2]> {
        round_of(lineup).map(|places| places.map(|place| lineup.engines[place].as_str()))
    }
    let mut left: HashSet<[&str; 2]> = lineups.last().into_iter().flat_map(names).collect();
    let mut pairings = Vec::new();
    for lineup in lineups {
        let (match_id, pairs_in_round) = (&lineup.match_id, round_of(lineup).count() as u64);
        for (first_pair, [a, b]) in (0..).zip(names(lineup)) {
            if left.remove(&[a, b]) || left.remove(&[b, a]) {
                pairings.push(Pairing { match_id, names: [a, b], first_pair, pairs_in_round });
            }
        }
    }
    pairings
}

/// One game of a schedule.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlannedGame<'a> {
    pub match_id: &'a str,
    pub index: u64,
    /// The number of its opening.
    pub round: u64,
    /// The names of `p1` and `p2`.
    pub names: [&'a str; 2],
}

/// How many games a shard has, of `games` for each pairing, and those games in the order in which to
/// play them. Each pairing first plays one pair, so that every engine soon has a game. After that it
/// plays several on end.
pub(super) fn schedule(
    lineups: &[Lineup],
    games: u64,
    shard: Shard,
) -> (u64, impl Iterator<Item = PlannedGame<'_>> + Send) {
    let rounds = 0..games.div_ceil(2).min(shard.of);
    // The shard has a pairing's pair of some round, and then that of every `step`th round.
    let share = |pairing: Pairing| {
        let is_held = |round| shard.holds(pairing.pair(round));
        let first = rounds.clone().find(|&round| is_held(round))?;
        let step = rounds.clone().skip(1).find(|step| is_held(first + step)).unwrap_or(shard.of);
        let pairs_in = |rounds: u64| rounds.saturating_sub(first).div_ceil(step);
        Some((first, step, pairs_in(games.div_ceil(2)) + pairs_in(games / 2)))
    };
    let shares =
        pairings(lineups).into_iter().filter_map(|it| Some((it, share(it)?))).collect_vec();
    let counts = shares.iter().map(|&(_, (.., count))| count);
    let (total, most) = (counts.clone().sum(), counts.max().unwrap_or(0));

    let later = (2..most).step_by(GAMES_ON_END as usize).map(|start| start..start + GAMES_ON_END);
    let turns = std::iter::once(0..2).chain(later).cartesian_product(shares);
    let games = turns.flat_map(|(numbers, (pairing, (first, step, count)))| {
        let numbers = numbers.start..numbers.end.min(count);
        numbers.map(move |number| {
            let (round, side) = (first + number / 2 * step, number % 2);
            let Pairing { match_id, mut names, .. } = pairing;
            names.rotate_left(side as usize);
            PlannedGame { match_id, index: 2 * pairing.pair(round) + side, round, names }
        })
    });
    (total, games)
}

/// An endless supply of openings, any of which can be had without those before it.
#[derive(Debug)]
pub(crate) enum Openings {
    /// These, over and over.
    Listed(Vec<Position>),
    /// Positions that the game draws at random.
    Drawn { seed: u64, game: Game },
}

impl Openings {
    pub fn drawn(game: &Game, seed: u64) -> Result<Self> {
        let opening = game.opening(&mut Random::new(seed));
        game.check_rule()?;
        let opening =
            opening.with_context(|| format!("{game} has no moves, so there is nothing to play"))?;
        // A rule under which play never ends is found out now, and not after many minutes.
        if game.heaps_can_grow() {
            Board::new(game, opening).play_out()?;
        }
        Ok(Self::Drawn { seed, game: game.clone() })
    }

    /// The positions of a file, or of stdin for `-`, with warnings on stderr.
    pub fn read(path: &Path, game: &Game) -> Result<Self> {
        let (input, name) = open_input(path)?;
        let mut list = PositionList::new(input);
        let (mut positions, mut finished_lines) = (Vec::new(), Vec::new());
        while let Some(read) = list.next() {
            let position = read.map_err(|error| anyhow!("{name}: {error}"))?;
            list.take_notes().iter().for_each(|note| warn(format_args!("{name}: {note}")));
            let line = list.line();
            game.check_position(&position).map_err(|why| anyhow!("{name}: line {line}: {why}"))?;
            finished_lines.extend(game.is_over(&position).then_some(line));
            positions.push(position);
        }
        game.check_rule()?;
        if let Some(line) = finished_lines.first() {
            let openings = pluralize(finished_lines.len() as u64, "opening");
            warn(format_args!(
                "{name}: line {line}: the game is already over; the rules alone decide {openings}"
            ));
        }
        let advice = "write a position a line, as in 1 3 5 7";
        ensure!(!positions.is_empty(), "{name} holds no openings: {advice}");
        Ok(Self::Listed(positions))
    }

    /// Puts a list in a random order. Drawn openings are in one already.
    pub fn shuffle(&mut self, seed: u64) {
        if let Self::Listed(list) = self {
            let mut random = Random::new(seed);
            for last in (1..list.len()).rev() {
                list.swap(last, random.below(last as u64 + 1) as usize);
            }
        }
    }

    /// After this many openings in a row, more would bring little or nothing new.
    pub(super) fn cycle(&self) -> u64 {
        match self {
            Self::Listed(list) => list.len() as u64,
            Self::Drawn { .. } => 200,
        }
    }

    /// The opening with this number.
    pub(super) fn get(&self, number: u64) -> Position {
        match self {
            Self::Listed(list) => list[(number % list.len() as u64) as usize].clone(),
            Self::Drawn { seed, game } => {
                let mut random = Random::new(Fingerprint::default().numbers(&[*seed, number]).0);
                game.opening(&mut random).unwrap_or_else(|| game.start())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_share_out_a_fair_schedule() {
        for (engines, games, of) in
            [(2, 1, 1), (2, 10, 3), (3, 7, 2), (4, 6, 5), (5, 3, 40), (4, 75, 2), (4, 201, 4)]
        {
            let names: Vec<String> = (0..engines).map(|number: u8| number.to_string()).collect();
            let lineups = [Lineup { match_id: String::new(), engines: names.clone(), seeds: None }];
            let round = round_of(&lineups[0]).map(|it| it.map(|at| &*names[at])).collect_vec();
            let mut merged = Vec::new();
            for number in 0..of {
                let (size, shard) = schedule(&lineups, games, Shard { number, of });
                let shard = shard.map(|game| (game.index, game.round, game.names)).collect_vec();
                assert_eq!(shard.len() as u64, size);
                assert!(shard.iter().all(|(index, ..)| index / 2 % of == number));
                merged.extend(shard);
            }
            merged.sort_unstable();

            let mut expected = Vec::new();
            for (pair, &[a, b]) in (0..games * round.len() as u64).zip(round.iter().cycle()) {
                let number = pair / round.len() as u64;
                expected.extend((2 * number < games).then_some((2 * pair, number, [a, b])));
                expected.extend((2 * number + 1 < games).then_some((2 * pair + 1, number, [b, a])));
            }
            assert_eq!(merged, expected);
        }
    }

    #[test]
    fn drawn_openings_are_unfinished_and_varied_in_every_game() {
        let odd = ["sub:2,3", "sub:1000,1001", "sub:1000000", "4.0", "0.0004", "0.0000000001001"];
        for game in Game::named().chain(odd.map(|name| name.parse().unwrap())) {
            let openings = Openings::drawn(&game, 1).unwrap();
            let drawn: HashSet<Position> = (0..200).map(|number| openings.get(number)).collect();
            assert!(drawn.iter().all(|opening| !game.is_over(opening)), "{game}");
            assert!(drawn.len() >= 195 || !game.has_move(1_000_000), "{game}: {}", drawn.len());
        }
        assert!(Openings::drawn(&"0.0".parse().unwrap(), 1).is_err());
    }
}
