//! The positions that games start from.

use std::path::Path;

use crate::console::warn;
use crate::game::{Game, Position, PositionList, count};
use crate::random::Random;
use crate::referee::fingerprint::Fingerprint;
use crate::referee::open_input;

/// How many sizes a drawn heap may have. With four to six heaps that makes three million openings,
/// each long enough for a weak engine to go wrong and small enough for a strong one to solve.
const SIZES: usize = 12;

/// An endless supply of openings, any of which can be had without those before it.
#[derive(Debug)]
pub enum Openings {
    /// These, over and over.
    Listed(Vec<Position>),
    /// Heaps drawn from `sizes`.
    Drawn {
        /// What decides the draws.
        seed: u64,
        /// Sizes in which the game has a move.
        sizes: Vec<u64>,
    },
}

impl Openings {
    /// Openings of four to six heaps, each with a move in it.
    ///
    /// # Errors
    ///
    /// If the game has no moves.
    pub fn drawn(game: &Game, seed: u64) -> Result<Self, String> {
        let least = (1..=Game::MAX_SUBTRAHEND).find(|&size| game.has_move(size));
        let least =
            least.ok_or_else(|| format!("{game} has no moves, so there is nothing to play"))?;
        // Where even the smallest move is large, the heaps are spread to last several moves.
        let step = (least / 2).max(1) | 1;
        let spread = (0..1000).map(|steps| least + steps * step);
        let sizes = spread.filter(|&size| game.has_move(size)).take(SIZES).collect();
        Ok(Self::Drawn { seed, sizes })
    }

    /// The positions of a file, or of stdin for `-`, with warnings on stderr.
    ///
    /// # Errors
    ///
    /// If it cannot be read, has a bad line, or holds no position.
    pub fn read(path: &Path, game: &Game) -> Result<Self, String> {
        let (input, name) = open_input(path)?;
        let mut list = PositionList::new(input);
        let (mut positions, mut finished, mut first_finished) = (Vec::new(), 0, None);
        while let Some(read) = list.next() {
            let position = read.map_err(|error| format!("{name}: {error}"))?;
            list.take_notes().iter().for_each(|note| warn(format_args!("{name}: {note}")));
            if game.is_over(&position) {
                finished += 1;
                first_finished.get_or_insert(list.line());
            }
            positions.push(position);
        }
        if let Some(line) = first_finished {
            let openings = count(finished, "opening");
            warn(format_args!(
                "{name}: line {line}: the game is already over; the rules alone decide {openings}"
            ));
        }
        if positions.is_empty() {
            return Err(format!(
                "{name} holds no openings: write a position a line, as in 1 3 5 7"
            ));
        }
        Ok(Self::Listed(positions))
    }

    /// The opening with this number.
    pub(crate) fn get(&self, number: u64) -> Position {
        match self {
            Self::Listed(list) => list[(number % list.len() as u64) as usize].clone(),
            Self::Drawn { seed, sizes } => {
                let mut random = Random::new(Fingerprint::default().numbers(&[*seed, number]).0);
                let heaps = 4 + random.below(3);
                let heap = |_| sizes[random.below(sizes.len() as u64) as usize];
                (0..heaps).map(heap).collect::<Vec<_>>().into()
            }
        }
    }

    pub(super) fn fingerprint(&self, hash: Fingerprint) -> Fingerprint {
        match self {
            Self::Listed(list) => list.iter().fold(hash, |hash, each| hash.numbers(each.heaps())),
            Self::Drawn { .. } => hash.text("drawn"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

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
