//! The view: all that the page shows, in words that are ready to print. `assets/types.d.ts` explains
//! each field.
//!
//! A small heap is drawn as sticks, with a *target* for each move: the place along the sticks that a
//! player points at to choose it. A turn that has no place of its own, such as one that splits a heap
//! in three, is offered in a list. A large heap is shown as a number, with fields for a move.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::Page;
use super::input::{self, to_json};
use super::jobs::Job;
use super::replay::Replay;
use crate::app::play::session::{History, PlayedTurn, Status};
use crate::app::play::setup::{Setup, Side};
use crate::app::play::{moves, sentences};
use crate::game::{Cut, Game, Move, Player, Position, Rest, Turn};
use crate::text::{capital, pluralize};

/// The turns that are listed on each side of the one on show.
const TURNS_AROUND: usize = 100;
/// With more heaps than this, those that have no move are left out, so that the others stay in view.
const FEW_HEAPS: usize = 9;
const MAX_HEAPS: usize = 100;
/// A larger heap is shown as a number.
const MAX_STICKS: u64 = 40;
/// So is a heap with more moves than there is room to point at.
const MAX_TARGETS: usize = 64;
/// The most turns of one heap that are looked at. The others can be typed.
const MAX_OFFERED: usize = 300;

/// The heaps may offer thousands of turns, so they alone are written without building a `Value`.
#[derive(Serialize)]
struct View {
    heaps: Vec<Heap>,
    #[serde(flatten)]
    headline: Value,
    #[serde(flatten)]
    rest: Value,
}

#[derive(Serialize)]
struct Heap {
    /// `None` if it is shown as a number.
    targets: Option<Vec<Target>>,
    /// The turns that have no target.
    others: Vec<NamedTurn>,
    #[serde(flatten)]
    rest: Value,
}

#[derive(Serialize)]
struct NamedTurn {
    r#move: String,
    words: String,
}

/// A turn, or one move of a turn that is put together, as sticks picked out of a row.
#[derive(Serialize)]
struct Target {
    #[serde(flatten)]
    turn: NamedTurn,
    /// The same as the game lists it, with the smaller part of a split first.
    listed: String,
    #[serde(flatten)]
    span: Span,
    /// Where along the row the player points for it, in sticks.
    centre: f64,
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

impl Page {
    /// The view as JSON.
    pub(super) fn view(&self) -> String {
        let (history, own, replay) = (self.history(), &self.session.history, self.replay.as_ref());
        let (game, position) = (history.game(), &history.position);
        // These look at the turns, and so come before any word on whether the rule is faulty.
        let shown = history.heaps_to_show(FEW_HEAPS, MAX_HEAPS);
        let (heaps, example) = (heaps(history, &shown), moves::example(game, position));
        let near = history.turns.iter().enumerate().skip(history.ply.saturating_sub(TURNS_AROUND));
        let listed = |(index, played): (usize, &PlayedTurn)| {
            json!({
                "number": index + 1,
                "player": Player::P1.after(index).index(),
                "move": played.turn().to_string(),
                "words": capital(&played.instruction),
                "note": played.note,
                "blunder": replay.and_then(|replay| replay.blunders.get(&index)),
            })
        };
        let last = |last: &PlayedTurn| {
            let old_heaps = last.undo.count;
            json!({
                "player": history.mover().other().index(),
                "heap": last.turn().moves()[0].heap,
                "newHeap": (position.heaps().len() > old_heaps).then_some(old_heaps + 1),
            })
        };
        let is_usual_start = own.turns.is_empty()
            && own.setup.first == Side::Human
            && own.setup.start == Setup::usual_start(own.game());
        let rest = json!({
            "viewId": self.view_id,
            "positionId": self.position_id,
            "gameId": self.game_id,
            "busy": self.needs_job(),
            "trouble": game.fault().map(sentences::sentence).or_else(|| self.trouble.clone()),
            "title": sentences::title(&history.setup.rules),
            "rule": sentences::rules(&history.setup.rules).join("\n"),
            "players": [self.name(Player::P1), self.name(Player::P2)],
            "hiddenHeaps": hidden_heaps(position, shown.len()),
            "slots": slots(history, &shown),
            "last": history.last().map(last),
            "example": example.filter(|_| game.fault().is_none()).map(|turn| turn.to_string()),
            "ply": history.ply,
            "moves": near.take(2 * TURNS_AROUND).map(listed).collect_vec(),
            "canUndo": self.undo_to().is_some(),
            "canRedo": history.redo_to().is_some(),
            "search": self.search,
            "analysing": self.queue.has(Job::is_analysis),
            "replayed": replay.map(|replay| replay.index),
            "blunders": replay.and_then(Replay::nearest_blunders),
            "address": input::write_address(own),
            "usualStart": replay.is_none() && is_usual_start,
            "gameWaiting": replay.is_some() && !own.turns.is_empty() && own.winner().is_none(),
        });
        let headline = replay.map_or_else(|| self.headline(), Replay::headline);
        to_json(&View { heaps, headline, rest })
    }

    /// The words around the board, in the person's game.
    fn headline(&self) -> Value {
        let (session, history) = (&self.session, &self.session.history);
        let last = session.announcement();
        let (phase, status, detail) = match session.status() {
            _ if history.game().fault().is_some() => ("faulty", "The rule is faulty", last),
            Status::ToMove(Side::Human) => ("human", "Your move", last),
            Status::ToMove(Side::Computer) if self.needs_job() => ("computer", "Thinking…", last),
            Status::ToMove(Side::Computer) if self.trouble.is_none() => {
                ("computer", "Computer's move", format!("{last} Redo plays the computer's move."))
            }
            Status::ToMove(Side::Computer) => ("computer", "The engine has stopped", last),
            Status::WonBy(side) => ("over", side.victory(), session.ending()),
        };
        let warning = session.warning().map(sentences::sentence);
        json!({
            "phase": phase,
            "status": status,
            "detail": detail,
            "movesNote": warning.unwrap_or_else(|| sentences::depth(history.setup.depth)),
            "warm": history.setup.human().index(),
            "active": history.winner().unwrap_or(history.mover()).index(),
        })
    }
}

/// A sentence on the heaps that are left out, if any are.
fn hidden_heaps(position: &Position, shown: usize) -> String {
    match (position.heaps().len() - shown) as u64 {
        0 => String::new(),
        all if shown < MAX_HEAPS => format!("Not shown: {} with no move.", pluralize(all, "heap")),
        more => {
            format!("Not shown: {}, which a typed move can reach.", pluralize(more, "more heap"))
        }
    }
}

/// The most sticks that a row holds. It counts the start too, so that sticks keep their size.
fn slots(history: &History, shown: &[(usize, u64)]) -> u64 {
    let rows = shown.iter().map(|&(number, size)| size + ghosts(history, number, size));
    let sizes = history.setup.start.heaps().iter().copied().chain(rows);
    sizes.filter(|&size| size <= MAX_STICKS).max().unwrap_or(0)
}

/// How many of the sticks that the last turn took from a heap are outlined.
fn ghosts(history: &History, number: usize, size: u64) -> u64 {
    let last = history.last().filter(|_| history.has_changed(number));
    let taken = last.map_or(0, |last| last.taken_from(number));
    if size.saturating_add(taken) <= MAX_STICKS { taken } else { 0 }
}

/// How a heap is marked, if the last turn changed it.
fn change(history: &History, number: usize, size: u64) -> Option<Value> {
    let last = history.last().filter(|_| history.has_changed(number))?;
    let splits = last.turn().moves().iter().any(|played| played.stay().is_some());
    let label = match (last.old_size(number), last.taken_from(number)) {
        (None, _) => "new".to_owned(),
        (_, taken @ 1..) => format!("−{taken}"),
        (Some(old), _) if size > old => format!("+{}", size - old),
        _ if splits => "split".to_owned(),
        (Some(old), _) => format!("−{}", old - size),
    };
    Some(json!({ "label": label, "ghosts": ghosts(history, number, size) }))
}

fn heaps(history: &History, shown: &[(usize, u64)]) -> Vec<Heap> {
    let (game, position) = (history.game(), &history.position);
    let mut offers: Vec<Offer> = (game.parts(position))
        .map(|part| Offer::new(part.game, &part.position, |turn| part.in_sum(turn)))
        .collect();
    if offers.is_empty() {
        offers.push(Offer::new(game, position, Turn::clone));
    }
    let heap = |&(number, size): &(usize, u64)| {
        let (part, game) =
            (moves::part_of(position, number), moves::game_of(game, position, number));
        let offer = &offers[part.unwrap_or(0)];
        let offered = offer.in_heap(game, number, size);
        let pointed = || offered.iter().filter_map(|(turn, first)| Some((turn, (*first)?)));
        let as_sticks = size <= MAX_STICKS && pointed().count() <= MAX_TARGETS;
        let all_targets = pointed().flat_map(|(turn, first)| targets(history, turn, first));
        let others = offered.iter().filter(|(_, first)| first.is_none());
        let label = |index| json!({ "index": index, "title": sentences::part_title(index, game) });
        Heap {
            targets: as_sticks.then(|| all_targets.collect()),
            others: others.map(|(turn, _)| named(history, turn)).collect(),
            rest: json!({
                "number": number,
                "size": size.to_string(),
                "part": part.map(label),
                "playable": !offered.is_empty(),
                "splits": game.splits(),
                "composed": matches!(offer, Offer::Moves(_) | Offer::AnyMoves),
                "change": change(history, number, size),
            }),
        }
    };
    shown.iter().map(heap).collect()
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
        let Some(all) = moves::all(game, position) else { return Self::AnyMoves };
        let mut by_first_take: BTreeMap<_, Vec<Turn>> = BTreeMap::new();
        for turn in all.iter().map(renumber) {
            by_first_take.entry(moves::first_take(&turn)).or_default().push(turn);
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
        let here = |cut: Cut| alone(cut.at(heap - 1));
        // The fields of a large heap stand for all its moves, so one is enough to show that it has any.
        let limit = if size <= MAX_STICKS { MAX_OFFERED } else { 1 };
        match self {
            Self::Cuts => game.cuts(size).take(limit).map(here).collect(),
            Self::AnyMoves => (1..=size).take(limit).map(Cut::taking).map(here).collect(),
            Self::Moves(moves) => {
                moves.iter().copied().filter(|played| played.heap == heap).map(alone).collect()
            }
            Self::WholeTurns(groups) => {
                let all = groups.iter().flat_map(|(&first, group)| {
                    let turns = group.iter();
                    let here =
                        turns.filter(move |turn| first.unwrap_or(turn.moves()[0]).heap == heap);
                    here.map(move |turn| (turn.clone(), first.filter(|_| group.len() == 1)))
                });
                all.take(MAX_OFFERED).collect()
            }
        }
    }
}

fn named(history: &History, turn: &Turn) -> NamedTurn {
    let words = sentences::instruction(history.game(), &history.position, turn);
    NamedTurn { r#move: turn.to_string(), words: capital(&words) }
}

/// The targets of a turn whose first take is `first`. A stick stands for taking it and all to its
/// right. But in a splitting game the row is a row of skittles, so a move is offered from both ends
/// of the row, and is aimed at by its middle.
fn targets(history: &History, listed: &Turn, first: Move) -> Vec<Target> {
    let rest =
        |played: &Move| history.position.heaps()[played.heap - 1].saturating_sub(played.take);
    let span = |played: &Move| Span {
        heap: played.heap,
        from: played.stay().unwrap_or_else(|| rest(played)),
        take: played.take,
        splits: played.split.is_some(),
    };
    let is_later = |other: &&Move| other.heap != first.heap && !other.grows();
    let target = |turn: &Turn, span_here: Span, reach: f64| Target {
        turn: named(history, turn),
        listed: listed.to_string(),
        span: span_here,
        centre: span_here.from as f64 + reach,
        also: turn.moves().iter().filter(is_later).map(span).collect(),
    };
    if !moves::game_of(history.game(), &history.position, first.heap).splits() {
        return vec![target(listed, span(&first), 0.5)];
    }
    let smaller = first.stay().unwrap_or(0);
    let from_end = |from| {
        let played = Move { split: first.split.map(|_| Rest::InTwo(from)), ..first };
        target(&played.into(), Span { from, ..span(&first) }, first.take as f64 / 2.0)
    };
    BTreeSet::from([smaller, rest(&first) - smaller]).into_iter().map(from_end).collect()
}
