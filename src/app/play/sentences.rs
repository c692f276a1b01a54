//! The sentences about a game, its turns and the computer's search that the terminal and the page
//! share.

use itertools::Itertools;

use super::moves;
use crate::app::protocol::{DecidedBy, Info, Score};
use crate::game::{Game, Play, Position, Rules, Sum, Turn};
use crate::text::{capital, pluralize_grouped};

/// The verbs of an instruction that are known to take a plain `s` in the third person.
const VERBS: [&str; 4] = ["take", "split", "move", "make"];

/// A clause as a sentence.
pub fn sentence(clause: impl ToString) -> String {
    let text = capital(&clause.to_string());
    if text.ends_with(['.', '?']) || text.contains('\n') { text } else { text + "." }
}

pub fn plies(number: u64) -> String {
    pluralize_grouped(number, "ply")
}

/// How far the computer looks, for someone who has not met the word "ply".
pub fn depth(depth: u64) -> String {
    format!("The computer looks {} ahead. A ply is one move by one player.", plies(depth))
}

/// A game's name as a book prints it.
pub fn game_title(game: &Game) -> String {
    match game.downcast::<Sum>() {
        Some(sum) => sum.games.iter().map(game_title).join(" + "),
        None => game.title().unwrap_or_else(|| capital(&game.name())),
    }
}

/// `Misère Nim`, or `Kayles, normal play`.
pub fn title(rules: &Rules) -> String {
    match rules.play {
        Play::Misere => format!("Misère {}", game_title(&rules.game)),
        Play::Normal => format!("{}, normal play", game_title(&rules.game)),
    }
}

/// What a part of a sum is called, as in `Part 1: Kayles`.
pub fn part_title(index: usize, game: &Game) -> String {
    format!("Part {}: {}", index + 1, game_title(game))
}

/// The rules in a line, and for a sum another line for each different game in it.
pub fn rules(rules: &Rules) -> Vec<String> {
    let games = rules.game.downcast::<Sum>().map_or(&[][..], |sum| &sum.games);
    let parts = games.iter().unique().map(|game| format!("{}: {}", game_title(game), game.rule()));
    std::iter::once(rules.summary()).chain(parts).collect()
}

/// A turn that is legal in `position`, as an instruction. In a sum it names its part,
/// unless the heap's number is enough.
pub fn instruction(game: &Game, position: &Position, turn: &Turn) -> String {
    let part = moves::game_of(game, position, turn.moves()[0].heap);
    if part.has_independent_heaps() { part } else { game }.in_words(position, turn)
}

/// An instruction as what someone does: `take 1` becomes `takes 1`.
pub fn third_person(instruction: &str) -> String {
    let words = || instruction.split(' ');
    if !words().next().is_some_and(|first| VERBS.contains(&first)) {
        return format!("chooses to {instruction}");
    }
    let inflect = |word| if VERBS.contains(&word) { format!("{word}s") } else { word.to_owned() };
    words().map(inflect).join(" ")
}

/// How deep an engine looked and at how many positions, if it said so. Our own engine also says what
/// decided, and then the text tells why it looked less than `depth` plies ahead, if it did.
pub fn search(
    info: &Info,
    decided_by: Option<DecidedBy>,
    depth: u64,
    hurried: bool,
) -> Option<String> {
    let positions = |nodes| pluralize_grouped(nodes, "position");
    let looked = match (info.depth, info.nodes) {
        (Some(depth), Some(nodes)) => format!("{} ahead, at {}", plies(depth), positions(nodes)),
        (Some(depth), None) => format!("{} ahead", plies(depth)),
        (None, Some(nodes)) => format!("at {}", positions(nodes)),
        (None, None) => return None,
    };
    let Some(decided_by) = decided_by else { return Some(format!("It looked {looked}.")) };
    let decided = match decided_by {
        DecidedBy::Guess => "search proved nothing, so it guessed".to_owned(),
        DecidedBy::Chance => "chance decided, since its skill is below 100".to_owned(),
        DecidedBy::Theory => "a formula decided who wins from there".to_owned(),
        other => format!("{other} decided"),
    };
    let has_seen_the_end = matches!(info.score, Some(Score::Mate(_)));
    let why_no_deeper = if info.depth.is_none_or(|reached| reached >= depth) {
        String::new()
    } else if decided_by == DecidedBy::Search || has_seen_the_end {
        format!(" It did not need all {} to see who wins.", plies(depth))
    } else if hurried {
        format!(" It was told to move before it reached {}.", plies(depth))
    } else {
        format!(" There are too many positions to look {} ahead.", plies(depth))
    };
    Some(format!("It looked {looked}; {decided}.{why_no_deeper}"))
}
