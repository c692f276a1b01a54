//! The heaps as the page draws them, with every move of a small heap placed on its sticks.

use serde::Serialize;

use crate::game::{Cut, Game};
use crate::ui::sheet::Sheet;
use crate::ui::words;

const MOST_HEAPS: usize = 100;
/// A larger heap is shown as a number.
const MOST_STICKS: u64 = 40;
/// So is a heap with more moves than there is room to point at.
const MOST_CUTS: usize = 64;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Board {
    heaps: Vec<Heap>,
    more_heaps: usize,
    /// The most sticks that a row holds. It counts the start too, so that sticks keep their size.
    slots: u64,
    last: Option<LastMove>,
}

#[derive(Serialize)]
struct Heap {
    number: usize,
    size: String,
    playable: bool,
    targets: Option<Vec<Target>>,
    example: Option<Example>,
}

/// A legal move of a heap that is shown as a number.
#[derive(Serialize)]
struct Example {
    take: String,
    /// `None` if the game never splits, and empty if this move does not.
    stay: Option<String>,
}

/// A move, as sticks picked out of a row.
#[derive(Serialize)]
struct Target {
    r#move: String,
    /// The move as it is generated, with the smaller part first.
    listed: String,
    /// The sticks to the left of those taken.
    from: u64,
    take: u64,
    /// Where along the row the player points for it, in sticks.
    centre: f64,
    splits: bool,
    words: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct LastMove {
    player: usize,
    heap: usize,
    take: String,
    ghosts: u64,
    new_heap: Option<usize>,
}

impl Board {
    pub fn of(sheet: &Sheet) -> Self {
        let (game, shown) = (&sheet.rules().game, sheet.heaps_to_show(MOST_HEAPS));
        let last = sheet.last().map(|entry| {
            let (take, kept) = (entry.played.take, sheet.position().heaps()[entry.played.heap - 1]);
            let ghosts = if kept + take <= MOST_STICKS { take } else { 0 };
            let last = LastMove {
                player: sheet.mover().other().index(),
                heap: entry.played.heap,
                take: take.to_string(),
                ghosts,
                new_heap: sheet.changed()[1],
            };
            (last, kept + ghosts)
        });
        let sizes = sheet.start().heaps().iter().copied().chain(shown.iter().map(|heap| heap.1));
        let rows = sizes.chain(last.as_ref().map(|&(_, row)| row));
        Self {
            slots: rows.filter(|&size| size <= MOST_STICKS).max().unwrap_or(0),
            last: last.map(|(last, _)| last),
            more_heaps: sheet.position().heaps().len() - shown.len(),
            heaps: shown.into_iter().map(|(number, size)| Heap::new(game, number, size)).collect(),
        }
    }
}

impl Heap {
    fn new(game: &Game, number: usize, size: u64) -> Self {
        let as_sticks = size <= MOST_STICKS && game.cuts(size).nth(MOST_CUTS).is_none();
        let targets = || game.cuts(size).flat_map(|cut| targets(game, number, size, cut)).collect();
        let example = game.cuts(size).next().map(|cut| Example {
            take: cut.take.to_string(),
            stay: game.splits().then(|| cut.at(0).split.iter().map(u64::to_string).collect()),
        });
        Self {
            number,
            size: size.to_string(),
            playable: example.is_some(),
            targets: as_sticks.then(targets),
            example,
        }
    }
}

/// In a splitting game the row is a row of skittles, so a cut is offered from both of its ends, and
/// is aimed at by its middle. Otherwise a stick stands for taking it and all to its right.
fn targets(game: &Game, number: usize, size: u64, cut: Cut) -> impl Iterator<Item = Target> {
    let [left, right] = cut.parts(size);
    let mirror = (game.splits() && left != right).then_some(left);
    let reach = if game.splits() { cut.take as f64 / 2.0 } else { 0.5 };
    mirror.into_iter().chain([right]).map(move |from| {
        let splits = cut.split > 0;
        let played = Cut { split: if splits { from } else { 0 }, ..cut }.at(number - 1);
        Target {
            r#move: played.to_string(),
            listed: cut.at(number - 1).to_string(),
            from,
            take: cut.take,
            centre: from as f64 + reach,
            splits,
            words: words::capital(&words::action(played, size, "")),
        }
    })
}
