//! The moves that a person can choose from, and the reader of one that they type. Each question here
//! takes a bounded amount of work, however large the heaps are.

use itertools::Itertools;

use crate::game::{Game, Move, Position, Rest, Sum, Turn};
use crate::text::{InputError, is_grouped, parse_number, quoted};

/// The most moves, over all the turns of a position, that are listed.
const MAX_LISTED_MOVES: usize = 20_000;

/// Every legal turn, unless there are too many to list.
pub fn all(game: &Game, position: &Position) -> Option<Vec<Turn>> {
    let mut moves = 0;
    let within_limit = |turn: Turn| {
        moves += turn.moves().len();
        (moves <= MAX_LISTED_MOVES).then_some(turn)
    };
    game.turns(position).map(within_limit).collect()
}

/// A start in which each heap knows its part, if the game is a sum. A record gives only the sizes.
pub fn with_parts(game: &Game, start: Position) -> Position {
    match game.downcast::<Sum>() {
        Some(sum) if start.parts().is_empty() => {
            Sum::join(sum.parts(&start).map(|part| part.position))
        }
        _ => start,
    }
}

/// The index of the part of a sum that a heap is in. It is `None` if the game is no sum.
pub fn part_of(position: &Position, heap: usize) -> Option<usize> {
    position.parts().get(heap.checked_sub(1)?).map(|&part| part as usize)
}

/// The game that is played in a heap: in a sum that of its part, and otherwise `game`.
pub fn game_of<'a>(game: &'a Game, position: &Position, heap: usize) -> &'a Game {
    game.downcast::<Sum>().zip(part_of(position, heap)).map_or(game, |(sum, part)| &sum.games[part])
}

/// Whether a turn may change a heap. Where heaps are not independent, any stick might be taken.
pub fn may_change(game: &Game, position: &Position, heap: usize) -> bool {
    let (game, size) = (game_of(game, position, heap), position.heaps()[heap - 1]);
    if game.has_independent_heaps() {
        game.has_move(size)
    } else {
        size > 0 || game.heaps_can_grow()
    }
}

/// The first move of a turn that does not grow its heap. A person may name the turn by it.
pub fn first_take(turn: &Turn) -> Option<Move> {
    turn.moves().iter().copied().find(|played| !played.grows())
}

/// The turn that a person means by one move. If the move is not legal alone, and only one turn
/// starts with it, that is the turn: in Chomp a bite is named by its first row.
pub fn completed(game: &Game, position: &Position, first: Move) -> Turn {
    let alone = Turn::from(first);
    let is_independent = game_of(game, position, first.heap).has_independent_heaps();
    if is_independent || game.check_turn(position, &alone).is_ok() {
        return alone;
    }
    let turns = all(game, position).into_iter().flatten();
    turns.filter(|turn| first_take(turn) == Some(first)).exactly_one().unwrap_or(alone)
}

/// A legal turn that shows as much of the notation as it can: a split of the largest heap, or a
/// stick from each of two heaps. It is `None` when the game is over.
pub fn example(game: &Game, position: &Position) -> Option<Turn> {
    let heaps = position.heaps().iter().copied().enumerate();
    let movable = heaps.filter(|&(index, _)| may_change(game, position, index + 1));
    if game.has_independent_heaps() {
        let (index, size) = movable.rev().max_by_key(|&(_, size)| size)?;
        let split = game.cuts(size).take(2).find(|cut| cut.split > 0);
        return split.or_else(|| game.cuts(size).next()).map(|cut| cut.at(index).into());
    }
    let first = game.turns(position).next()?;
    let stick = |(index, _)| Move { heap: index + 1, take: 1, split: None };
    let pair: Turn = movable.take(2).map(stick).collect();
    let is_legal = pair.moves().len() == 2 && game.check_turn(position, &pair).is_ok();
    Some(if is_legal { pair } else { first })
}

/// What to type, with an example that is legal now.
pub fn how_to_type(game: &Game, position: &Position) -> String {
    let Some(example) = example(game, position) else { return "the game is over".to_owned() };
    let what = match example.single().map(|played| played.split) {
        _ if game.heaps_can_grow() => {
            "a heap and how many to take, or a heap, = and its larger size, with + between heaps"
        }
        Some(None) => "a heap and how many to take",
        Some(Some(Rest::InThree(..))) => {
            "a heap, how many to take, and the sizes of two of its three parts"
        }
        Some(Some(_)) => "a heap, how many to take and, to split it, how many stay",
        None => "a heap and how many to take, with + between heaps",
    };
    let spaced = example.to_string().replace(':', " ").replace('+', " + ");
    format!("type {what}, as in {spaced}")
}

/// Reads a move, or several that are joined by `+` or `and`. A move is `2 1`, `2:1` or `2,1`, with
/// more numbers for a split; or `take 1 from heap 2`; or `2=4` for a heap that grows. While only one
/// heap has a move, the number to take is enough. The turn may still be illegal.
pub fn read(text: &str, game: &Game, position: &Position) -> Result<Turn, InputError> {
    let joined = text.to_lowercase().replace(" and ", "+");
    let moves = joined.split('+').map(|part| read_move(part, text, game, position));
    let turn = moves.collect::<Result<Vec<Move>, _>>().and_then(|moves| match moves[..] {
        [only] => Ok(completed(game, position, only)),
        // The parser of the notation refuses a heap that is named twice.
        _ => Turn::from_iter(moves).to_string().parse(),
    });
    turn.map_err(|why| InputError(format!("{why}; {}", how_to_type(game, position))))
}

/// Reads one part of the line `whole`.
fn read_move(
    part: &str,
    whole: &str,
    game: &Game,
    position: &Position,
) -> Result<Move, InputError> {
    let heap = |word: &str| {
        parse_number(word, "a heap's number").map(|heap| heap.try_into().unwrap_or(usize::MAX))
    };
    let sticks = |word: &str| parse_number(word, "a number of sticks");
    if let Some((number, size)) = part.split_once('=') {
        let split = Some(Rest::GrownTo(sticks(size.trim())?));
        return Ok(Move { heap: heap(number.trim())?, take: 0, split });
    }

    let all_heaps = 1..=position.heaps().len();
    let movable = all_heaps.clone().filter(|&heap| may_change(game, position, heap));
    let only_heap = movable.exactly_one().ok();
    let splits = all_heaps.into_iter().any(|heap| game_of(game, position, heap).splits());
    let is_separator = |c: char| c.is_whitespace() || ":;()[]".contains(c);
    let words = part.split(is_separator).map(|word| word.trim_matches(','));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let numbers = match words.strip_prefix(&["take"]).unwrap_or(&words) {
        [take, "from", "heap", heap] | [take, "from", heap] => vec![(*heap).into(), (*take).into()],
        _ => numbers(&words, only_heap.is_some(), splits)?,
    };
    let is_numeric =
        |word: &String| word.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    let refuse = |why: &str| Err(InputError(why.to_owned()));
    let (heap, take, split) = match (&numbers[..], only_heap) {
        _ if !numbers.iter().all(is_numeric) => {
            return refuse(&format!("{} is not a move", quoted(whole.trim())));
        }
        ([], _) => return refuse("that is no move yet"),
        // In a splitting game, a lone number could as well mean a part.
        ([take], Some(only)) if !game_of(game, position, only).splits() => (only, take, None),
        ([_], _) => return refuse("a move needs two numbers"),
        ([number, take], _) => (heap(number)?, take, None),
        ([number, take, stay], _) => (heap(number)?, take, Some(Rest::InTwo(sticks(stay)?))),
        ([number, take, stay, next], _) => {
            (heap(number)?, take, Some(Rest::InThree(sticks(stay)?, sticks(next)?)))
        }
        _ => return refuse("that is too many numbers for a move"),
    };
    Ok(Move { heap, take: sticks(take)?, split })
}

/// The numbers among `words`. A comma or a space may part two numbers or group the digits of one,
/// so where both readings make a move, neither is played.
fn numbers(words: &[&str], has_one_heap: bool, splits: bool) -> Result<Vec<String>, InputError> {
    let has_groups = |word: &str| word.contains(',') && is_grouped(word);
    let ambiguous = match *words {
        [word] if has_one_heap || word.matches(',').count() > 1 => Some(word),
        [_, word] if splits => Some(word),
        _ => None,
    };
    if let Some(word) = ambiguous.filter(|word| has_groups(word)) {
        let word = quoted(word);
        return Err(InputError(format!("{word} could be one number or several, so use no commas")));
    }
    let mut numbers = Vec::new();
    for (place, word) in words.iter().enumerate() {
        if place > 0 && has_groups(word) {
            numbers.push((*word).to_owned());
        } else {
            numbers.extend(word.split(',').filter(|part| !part.is_empty()).map(str::to_owned));
        }
    }
    let take = numbers.get(1..).unwrap_or_default().join(" ");
    if !splits && is_grouped(&take) {
        numbers.splice(1.., [take]);
    }
    Ok(numbers)
}

#[cfg(test)]
mod tests {
    fn read_in(game: &str, text: &str, heaps: &str) -> Result<String, String> {
        let turn = super::read(text, &game.parse().unwrap(), &heaps.parse().unwrap());
        turn.map(|turn| turn.to_string()).map_err(|why| why.to_string())
    }

    fn read(text: &str, heaps: &str) -> Result<String, String> {
        read_in("nim", text, heaps)
    }

    #[test]
    fn every_spelling_of_a_move_reads_the_same() {
        for text in
            ["2 1", "2:1", " 2,\t1 ", "2,1", "2; 1", "(2:1)", "Take 1 from heap 2", "take 1 from 2"]
        {
            assert_eq!(read(text, "1 2 1").as_deref(), Ok("2:1"), "{text}");
        }
        assert_eq!(read("1 2 3", "9").as_deref(), Ok("1:2:3"));
        assert_eq!(read("1 0 2 3", "9").as_deref(), Ok("1:0:2:3"));
        assert_eq!(read("2 = 4 + 1 2", "9 1").as_deref(), Ok("1:2+2=4"));
    }

    #[test]
    fn the_moves_of_a_turn_come_in_any_order() {
        for text in ["1:3+2:3", "2 3 + 1 3", "Take 3 from heap 1 and take 3 from heap 2"] {
            assert_eq!(read(text, "5 5").as_deref(), Ok("1:3+2:3"), "{text}");
        }
        assert!(read("1 1 + 1 2", "5 5").unwrap_err().contains("heap 1 twice"));
        assert!(read("1 1 +", "5 5").is_err());
    }

    #[test]
    fn digits_may_be_grouped_where_they_could_mean_nothing_else() {
        for text in ["1 5,000,100", "1:5 000 100", "take 5,000,100 from heap 1"] {
            assert_eq!(read(text, "9000000").as_deref(), Ok("1:5000100"));
        }
        assert_eq!(read("1,500", "900 900").as_deref(), Ok("1:500"));
        assert_eq!(read_in("kayles", "1 2 100", "500").as_deref(), Ok("1:2:100"));
        assert_eq!(read_in("kayles", "1 2 1,500", "5000").as_deref(), Ok("1:2:1500"));
    }

    #[test]
    fn digits_that_could_be_two_moves_are_refused() {
        for (game, text, heaps) in [
            ("nim", "1,500", "9000"),
            ("nim", "1,500,000", "9000000 9000000"),
            ("kayles", "1 1,500", "9000"),
        ] {
            let refusal = read_in(game, text, heaps).unwrap_err();
            assert!(refusal.contains("one number or several"), "{refusal}");
        }
    }

    #[test]
    fn one_number_is_a_move_only_when_one_heap_is_left() {
        assert_eq!(read("3", "0 5").as_deref(), Ok("2:3"));
        assert!(read("3", "1 5").unwrap_err().contains("two numbers"));
    }

    #[test]
    fn a_refusal_names_the_fault_and_a_legal_move() {
        let cases =
            [("two", "'two'"), ("2 -1", "negative"), ("2 1.5", "'1.5'"), ("1 1 1 1 1", "too many")];
        for (text, fault) in cases {
            let refusal = read(text, "0 2 1").unwrap_err();
            assert!(refusal.contains(fault) && refusal.ends_with("as in 2 1"), "{refusal}");
        }
    }
}
