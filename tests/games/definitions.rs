//! The turns of each game, straight from its definition. This shares no code with the library.

use itertools::Itertools;

use crate::common::model;
use crate::common::oracle::Oracle;

/// Every list of heaps that are at most `sizes`, heap by heap, in dictionary order.
pub fn positions_up_to(sizes: &[u64]) -> Vec<Vec<u64>> {
    sizes.iter().map(|&size| 0..=size).multi_cartesian_product().collect()
}

/// Each turn as it is written, with the heaps that it leaves.
pub fn turns(game: &str, heaps: &[u64]) -> Vec<(String, Vec<u64>)> {
    let allows: &dyn Fn(&[u64]) -> bool = match game.split_once(':').unwrap_or((game, "")) {
        ("wythoff", _) => &|takes| takes.iter().all(|&take| take == takes[0]),
        ("moore", k) => &move |takes| takes.len() <= k.parse().unwrap(),
        ("staircase", _) => &|takes| takes.len() == 1,
        _ => {
            let turn =
                |played| (model::notation(played), model::after(game, heaps, played).unwrap());
            return model::moves(game, heaps).into_iter().map(turn).collect();
        }
    };
    let turn = |mut left: Vec<u64>| {
        let changed = (0..heaps.len()).filter(|&index| left[index] < heaps[index]);
        let (indices, takes): (Vec<usize>, Vec<u64>) =
            changed.map(|index| (index, heaps[index] - left[index])).unzip();
        if takes.is_empty() || !allows(&takes) {
            return None;
        }
        if game == "staircase" && indices[0] > 0 {
            left[indices[0] - 1] += takes[0];
        }
        let mut moves =
            indices.iter().zip(takes).map(|(index, take)| format!("{}:{take}", index + 1));
        Some((moves.join("+"), left))
    };
    positions_up_to(heaps).into_iter().filter_map(turn).collect()
}

pub fn oracle(game: &str, misere: bool) -> Oracle<Vec<u64>> {
    if super::game(game).has_independent_heaps() {
        return model::oracle(game, misere);
    }
    let game = game.to_owned();
    let options =
        move |heaps: &Vec<u64>| turns(&game, heaps).into_iter().map(|(_, left)| left).collect();
    Oracle::new(options, move |_| misere)
}

/// The turns whose position is `wanted`, sorted as text.
pub fn turns_to(
    game: &str,
    heaps: &[u64],
    mut wanted: impl FnMut(&Vec<u64>) -> bool,
) -> Vec<String> {
    let found = turns(game, heaps).into_iter().filter(|(_, left)| wanted(left));
    found.map(|(turn, _)| turn).sorted().collect()
}
