//! The heaps as the page draws them, and the ways in which it offers their turns.
//!
//! A small heap is drawn as sticks, with a *target* for each move: the place along the sticks that a
//! player points at to choose it. A turn that has no place of its own, such as one that splits a heap
//! in three, is offered in a list. A large heap is shown as a number, with fields for a move.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::refusal::{Refusal, in_field};
use crate::app::play::history::{Entry, HeapChange, History};
use crate::app::play::{sentences, turns};
use crate::game::{Cut, Game, Move, Position, Rest, Sum, Turn, parse_number, pluralize};

/// With more heaps than this, those that have no move are left out, so that the others stay in view.
const FEW_HEAPS: usize = 9;
const MAX_HEAPS: usize = 100;
/// A larger heap is shown as a number.
const MAX_STICKS: u64 = 40;
/// So is a heap with more moves than there is room to point at.
const MAX_TARGETS: usize = 64;
/// The most turns of one heap that are looked at. The others can be typed.
const MAX_OFFERED: usize = 300;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Board {
    heaps: Vec<Heap>,
    /// A sentence on the heaps that are left out, if any are.
    hidden_heaps: String,
    /// The most sticks that a row holds. It counts the start too, so that sticks keep their size.
    slots: u64,
    last: Option<LastTurn>,
}

#[derive(Serialize)]
struct Heap {
    number: usize,
    size: String,
    /// In a sum, the part that it belongs to.
    part: Option<PartLabel>,
    playable: bool,
    /// Whether its game splits heaps.
    splits: bool,
    /// Whether a turn is put together from moves in several heaps, and then confirmed.
    composed: bool,
    /// `None` if it is shown as a number.
    targets: Option<Vec<Target>>,
    /// The turns that have no target.
    others: Vec<OtherTurn>,
    change: Option<Change>,
}

#[derive(Serialize)]
struct PartLabel {
    index: usize,
    title: String,
}

/// A turn, or one move of a turn that is put together, as sticks picked out of a row.
#[derive(Serialize)]
struct Target {
    r#move: String,
    /// The same as the game lists it, with the smaller part of a split first.
    listed: String,
    #[serde(flatten)]
    span: Span,
    /// Where along the row the player points for it, in sticks.
    centre: f64,
    words: String,
    /// What the turn takes from later heaps.
    also: Vec<Span>,
}

/// The sticks that a move takes.
#[derive(Clone, Copy, Serialize)]
struct Span {
    heap: usize,
    /// The sticks to the left of those taken.
    from: u64,
    take: u64,
    splits: bool,
}

#[derive(Serialize)]
struct OtherTurn {
    r#move: String,
    words: String,
}

/// How a heap that the last turn changed is marked.
#[derive(Serialize)]
struct Change {
    label: String,
    /// How many of the taken sticks are outlined.
    ghosts: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct LastTurn {
    player: usize,
    /// The first heap that it names.
    heap: usize,
    /// The first heap that it split off.
    new_heap: Option<usize>,
}

impl Board {
    pub fn of(history: &History) -> Self {
        let (game, position) = (history.game(), history.position());
        let offers: Vec<Offer> = match game.downcast::<Sum>() {
            Some(sum) => sum
                .parts(position)
                .map(|part| Offer::new(part.game, &part.position, |turn| part.in_sum(turn)))
                .collect(),
            None => vec![Offer::new(game, position, Turn::clone)],
        };
        let shown = history.heaps_to_show(FEW_HEAPS, MAX_HEAPS);
        let heap = |&(number, _): &(usize, u64)| {
            Heap::new(history, &offers[turns::part_of(position, number).unwrap_or(0)], number)
        };
        let heaps: Vec<Heap> = shown.iter().map(heap).collect();
        let ghosts =
            heaps.iter().map(|heap| heap.change.as_ref().map_or(0, |change| change.ghosts));
        let rows = shown.iter().zip(ghosts).map(|(&(_, size), ghosts)| size + ghosts);
        let sizes = history.start().heaps().iter().copied().chain(rows);
        let hidden = (position.heaps().len() - heaps.len()) as u64;
        Self {
            hidden_heaps: match hidden {
                0 => String::new(),
                _ if heaps.len() < MAX_HEAPS => {
                    format!("Not shown: {} with no move.", pluralize(hidden, "heap"))
                }
                _ => format!(
                    "Not shown: {}, which a typed move can reach.",
                    pluralize(hidden, "more heap")
                ),
            },
            slots: sizes.filter(|&size| size <= MAX_STICKS).max().unwrap_or(0),
            heaps,
            last: history.last().map(|entry| LastTurn {
                player: history.mover().other().index(),
                heap: entry.turn().moves()[0].heap,
                new_heap: entry
                    .changes
                    .iter()
                    .find(|change| change.before.is_none())
                    .map(|change| change.heap),
            }),
        }
    }
}

/// How the turns of a game, or of one part of a sum, are offered.
enum Offer {
    /// The heaps are independent, so each offers its own moves, and a click plays one.
    Cuts,
    /// A click on a turn's first take plays the whole turn. These are the turns by that move, which
    /// tells most of them apart.
    WholeTurns(BTreeMap<Option<Move>, Vec<Turn>>),
    /// A turn is put together from these moves.
    Moves(BTreeSet<Move>),
    /// The same, but the turns are too many to list, so any number of sticks is offered.
    AnyMoves,
}

impl Offer {
    /// `renumber` gives a turn the numbers that its heaps have on the board.
    fn new(game: &Game, position: &Position, renumber: impl Fn(&Turn) -> Turn) -> Self {
        if game.has_independent_heaps() {
            return Self::Cuts;
        }
        let Some(all) = turns::all(game, position) else { return Self::AnyMoves };
        let mut by_first_take: BTreeMap<_, Vec<Turn>> = BTreeMap::new();
        for turn in all.iter().map(renumber) {
            by_first_take.entry(turns::first_take(&turn)).or_default().push(turn);
        }
        let moves = || by_first_take.values().flatten().flat_map(Turn::moves).copied();
        if by_first_take.len() == all.len() || moves().any(Move::grows) {
            Self::WholeTurns(by_first_take)
        } else {
            Self::Moves(moves().collect())
        }
    }

    /// What is offered in a heap, each with the move to point at, if there is one.
    fn in_heap(&self, game: &Game, heap: usize, size: u64) -> Vec<(Turn, Option<Move>)> {
        let alone = |played: Move| {
            let is_in_three = matches!(played.split, Some(Rest::InThree(..)));
            (played.into(), Some(played).filter(|_| !is_in_three))
        };
        // The fields of a large heap stand for all its moves, so one is enough to show that it has any.
        let limit = if size <= MAX_STICKS { MAX_OFFERED } else { 1 };
        match self {
            Self::Cuts => game.cuts(size).take(limit).map(|cut| alone(cut.at(heap - 1))).collect(),
            Self::AnyMoves => {
                (1..=size).take(limit).map(|take| alone(Cut::taking(take).at(heap - 1))).collect()
            }
            Self::Moves(moves) => {
                moves.iter().copied().filter(|played| played.heap == heap).map(alone).collect()
            }
            Self::WholeTurns(groups) => {
                let all = groups.iter().flat_map(|(first, group)| {
                    group.iter().map(move |turn| (turn, first.filter(|_| group.len() == 1)))
                });
                let here = all.filter(|(turn, _)| {
                    turns::first_take(turn).unwrap_or(turn.moves()[0]).heap == heap
                });
                here.take(MAX_OFFERED).map(|(turn, first)| (turn.clone(), first)).collect()
            }
        }
    }
}

impl Heap {
    fn new(history: &History, offer: &Offer, number: usize) -> Self {
        let (position, size) = (history.position(), history.position().heaps()[number - 1]);
        let game = turns::game_of(history.game(), position, number);
        let offered = offer.in_heap(game, number, size);
        let pointed = || offered.iter().filter_map(|(turn, first)| Some((turn, (*first)?)));
        let as_sticks = size <= MAX_STICKS && pointed().count() <= MAX_TARGETS;
        let others = offered.iter().filter(|(_, first)| first.is_none());
        let label = |index| PartLabel { index, title: sentences::part_title(index, game) };
        Self {
            number,
            size: size.to_string(),
            part: turns::part_of(position, number).map(label),
            playable: !offered.is_empty(),
            splits: game.splits(),
            composed: matches!(offer, Offer::Moves(_) | Offer::AnyMoves),
            targets: as_sticks.then(|| {
                pointed().flat_map(|(turn, first)| targets(history, turn, first)).collect()
            }),
            others: others
                .map(|(turn, _)| OtherTurn {
                    r#move: turn.to_string(),
                    words: in_words(history, turn),
                })
                .collect(),
            change: history
                .last()
                .zip(history.change_of(number))
                .map(|(entry, change)| Change::new(entry, change)),
        }
    }
}

fn in_words(history: &History, turn: &Turn) -> String {
    crate::game::capital(&sentences::instruction(history.game(), history.position(), turn))
}

/// The targets of a turn whose first take is `first`. A stick stands for taking it and all to its
/// right. But in a splitting game the row is a row of skittles, so a move is offered from both ends
/// of the row, and is aimed at by its middle.
fn targets(history: &History, listed: &Turn, first: Move) -> Vec<Target> {
    let position = history.position();
    let rest = |played: Move| position.heaps()[played.heap - 1].saturating_sub(played.take);
    let span = |played: Move| Span {
        heap: played.heap,
        from: played.stay().unwrap_or_else(|| rest(played)),
        take: played.take,
        splits: played.split.is_some(),
    };
    let target = |turn: &Turn, span_here: Span, reach: f64| Target {
        r#move: turn.to_string(),
        listed: listed.to_string(),
        span: span_here,
        centre: span_here.from as f64 + reach,
        words: in_words(history, turn),
        also: turn
            .moves()
            .iter()
            .copied()
            .filter(|other| other.heap != first.heap && !other.grows())
            .map(span)
            .collect(),
    };
    if !turns::game_of(history.game(), position, first.heap).splits() {
        return vec![target(listed, span(first), 0.5)];
    }
    let smaller = first.stay().unwrap_or(0);
    let from_end = |from| {
        let played = Move { split: first.split.map(|_| Rest::InTwo(from)), ..first };
        target(&played.into(), Span { from, ..span(first) }, first.take as f64 / 2.0)
    };
    BTreeSet::from([smaller, rest(first) - smaller]).into_iter().map(from_end).collect()
}

impl Change {
    fn new(entry: &Entry, HeapChange { heap, before, after }: HeapChange) -> Self {
        let taken = entry.taken_from(heap);
        let splits = entry.turn().moves().iter().any(|played| played.stay().is_some());
        let label = match before {
            None => "new".to_owned(),
            Some(_) if taken > 0 => format!("−{taken}"),
            Some(before) if after > before => format!("+{}", after - before),
            Some(_) if splits => "split".to_owned(),
            Some(before) => format!("−{}", before - after),
        };
        let fits = after.saturating_add(taken) <= MAX_STICKS;
        Self { label, ghosts: if fits { taken } else { 0 } }
    }
}

/// The fields of a large heap, as they were typed. A field holds one number, so its digits may be
/// grouped.
#[derive(Deserialize)]
pub struct MoveFields {
    heap: usize,
    /// Empty for a move that only splits.
    take: String,
    /// Empty for a move that does not split, and `A:B` for a split in three.
    stay: String,
}

impl MoveFields {
    /// The turn, if it is legal. A refusal names the field at fault.
    pub fn read(&self, history: &History) -> Result<Turn, Refusal> {
        let (game, position) = (history.game(), history.position());
        let sticks =
            |field, text: &str| in_field(field, parse_number(text.trim(), "a number of sticks"));
        let split = match (self.stay.trim(), self.stay.split_once(':')) {
            ("", _) => None,
            (stay, None) => Some(Rest::InTwo(sticks("stay", stay)?)),
            (_, Some((stay, next))) => {
                Some(Rest::InThree(sticks("stay", stay)?, sticks("stay", next)?))
            }
        };
        let take = match self.take.trim() {
            "" if split.is_none() => return Err(Refusal::new("take", "say how many to take")),
            "" => 0,
            text => sticks("take", text)?,
        };
        let with_split = |split| Move { heap: self.heap, take, split };
        let turn = turns::completed(game, position, with_split(split));
        let Err(why) = game.check_turn(position, &turn) else { return Ok(turn) };
        // The take is right if some split makes it legal. Equal parts may be barred, so two are tried.
        let check = |split| game.check_turn(position, &with_split(split).into());
        let splits = [Rest::InTwo(1), Rest::InTwo(2), Rest::InThree(1, 1)];
        match check(None) {
            Err(unsplit) if splits.iter().all(|&split| check(Some(split)).is_err()) => {
                Err(Refusal::new("take", unsplit.reason))
            }
            _ => Err(Refusal::new("stay", why.reason)),
        }
    }
}
