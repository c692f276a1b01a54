//! A sum of games: they lie side by side, and a turn is a turn in any one of them.
//!
//! The heaps are numbered straight through, and the position remembers which part each belongs
//! to. As in any game, a heap that is split off becomes the last. So a part's heaps need not be
//! next to each other, and it may be shown in pieces: `kayles(1) + nim(3, 4) + kayles(2)`.

use itertools::Itertools;
use self_cell::self_cell;

use super::{Game, Move, Position, Random, Ruleset, Turn, Turns};
use crate::text::pluralize;

/// The games of a sum.
pub(crate) struct Sum {
    pub games: Vec<Game>,
    /// A position that is given as plain heaps has its heaps in the same parts as this one.
    start: Position,
    name: String,
}

/// One part of a sum's position.
pub(crate) struct Part<'a> {
    pub game: &'a Game,
    /// Its heaps alone, numbered from 1.
    pub position: Position,
    /// The index in the whole position of each of those heaps.
    pub places: Vec<usize>,
}

impl Part<'_> {
    /// A turn of this part, with the heaps' numbers in the whole position.
    pub fn in_sum(&self, turn: &Turn) -> Turn {
        let renumbered = |&played: &Move| Move { heap: self.places[played.heap - 1] + 1, ..played };
        turn.moves().iter().map(renumbered).collect()
    }

    /// The reverse of [`Self::in_sum`], if all of the turn is in this part.
    fn alone(&self, turn: &Turn) -> Option<Turn> {
        let renumbered = |&played: &Move| {
            let index = self.places.binary_search(&played.heap.checked_sub(1)?).ok()?;
            Some(Move { heap: index + 1, ..played })
        };
        turn.moves().iter().map(renumbered).collect()
    }

    /// As it is written in a sum: `nim(3, 4)`.
    pub fn written(&self) -> String {
        term(self.game, self.position.heaps())
    }
}

/// A rule stands in braces, which set its own signs apart from those of the sum.
fn term_name(game: &Game) -> String {
    let name = game.name();
    if name.contains("->") { format!("{{{name}}}") } else { name }
}

fn term(game: &Game, heaps: &[u64]) -> String {
    format!("{}({})", term_name(game), heaps.iter().format(", "))
}

self_cell! {
    /// The turns of a part, together with the part that they borrow.
    struct PartTurns<'a> {
        owner: Part<'a>,
        #[covariant]
        dependent: Turns,
    }
}

impl Game {
    /// The parts of a position of a sum. Any other game has none.
    pub(crate) fn parts<'a>(&'a self, position: &'a Position) -> impl Iterator<Item = Part<'a>> {
        self.downcast::<Sum>().into_iter().flat_map(|sum| sum.parts(position))
    }
}

impl Sum {
    /// The sum that is named by its games alone, as in `kayles + nim`.
    pub fn new(games: Vec<Game>) -> Self {
        let name = games.iter().map(term_name).join(" + ");
        Self { start: Self::join(games.iter().map(|game| game.start())), games, name }
    }

    /// The sum that is named with its start, as in `kayles(5) + nim(3, 4)`. Its name then says
    /// which heaps belong to which game, so records and the protocol can give plain heaps.
    pub fn starting_from(games: Vec<Game>, start: Position) -> Self {
        let unnamed = Self { games, start, name: String::new() };
        Self { name: unnamed.show(&unnamed.start), ..unnamed }
    }

    /// The number of each heap's part.
    fn owners<'a>(&'a self, position: &'a Position) -> &'a [u32] {
        let owners =
            if position.parts().is_empty() { self.start.parts() } else { position.parts() };
        &owners[..owners.len().min(position.heaps().len())]
    }

    /// The position of a sum whose parts have these positions.
    pub fn join(positions: impl IntoIterator<Item = Position>) -> Position {
        let (mut heaps, mut parts) = (Vec::new(), Vec::new());
        for (part, position) in (0..).zip(positions) {
            heaps.extend(position.heaps());
            parts.resize(heaps.len(), part);
        }
        Position::in_parts(heaps, parts)
    }

    fn part(&self, position: &Position, number: usize) -> Part<'_> {
        let places =
            self.owners(position).iter().positions(|&it| it as usize == number).collect_vec();
        let position = places.iter().map(|&place| position.heaps()[place]).collect();
        Part { game: &self.games[number], position, places }
    }

    pub fn parts<'a>(&'a self, position: &'a Position) -> impl Iterator<Item = Part<'a>> {
        (0..self.games.len()).map(|number| self.part(position, number))
    }

    /// The number of the part that a turn is in, that part, and the turn as the part numbers it.
    fn locate(&self, position: &Position, turn: &Turn) -> Option<(u32, Part<'_>, Turn)> {
        let &number = self.owners(position).get(turn.moves().first()?.heap.checked_sub(1)?)?;
        let part = self.part(position, number as usize);
        part.alone(turn).map(|alone| (number, part, alone))
    }
}

impl Ruleset for Sum {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn rule(&self) -> String {
        "Move in any one of the games.".to_owned()
    }

    fn start(&self) -> Position {
        self.start.clone()
    }

    fn turns<'a>(&'a self, position: &'a Position) -> Turns<'a> {
        Box::new(self.parts(position).flat_map(|part| {
            let mut turns = PartTurns::new(part, |part| part.game.turns(&part.position));
            std::iter::from_fn(move || {
                turns.with_dependent_mut(|part, turns| Some(part.in_sum(&turns.next()?)))
            })
        }))
    }

    fn check_position(&self, position: &Position) -> Result<(), String> {
        let (given, wanted) = (position.heaps().len(), self.start.heaps().len());
        if position.parts().is_empty() && given != wanted {
            return Err(format!(
                "{} has {}, and this position has {given}: write each game with its heaps, as in {}",
                self.name,
                pluralize(wanted as u64, "heap"),
                self.show(&self.start)
            ));
        }
        self.parts(position).try_for_each(|part| part.game.check_position(&part.position))
    }

    fn check_turn(&self, position: &Position, turn: &Turn) -> Result<(), String> {
        let (heaps, last) = (position.heaps(), position.heaps().len());
        if let Some(Move { heap, .. }) =
            turn.moves().iter().find(|it| !(1..=last).contains(&it.heap))
        {
            return Err(format!("there is no heap {heap}; the heaps are 1 to {last}"));
        }
        let (_, part, alone) =
            self.locate(position, turn).ok_or("a turn moves in only one of the games")?;
        let Err(illegal) = part.game.check_turn(&part.position, &alone) else { return Ok(()) };
        let (term, why) = (part.written(), illegal.reason);
        if !part.game.has_independent_heaps() {
            return Err(format!("in {term}, counting its own heaps from 1: {why}"));
        }
        // With the other parts' heaps left empty, the reason names the heaps by their own numbers.
        let mut own = vec![0; last];
        part.places.iter().for_each(|&place| own[place] = heaps[place]);
        let why = part.game.check_turn(&own.into(), turn).err().map_or(why, |it| it.reason);
        Err(format!("in {term}, {why}"))
    }

    fn play(&self, position: &mut Position, turn: &Turn) {
        let Some((number, mut part, turn)) = self.locate(position, turn) else { return };
        part.game.play(&mut part.position, &turn);
        let (kept, split_off) =
            part.position.heaps().split_at(part.places.len().min(part.position.heaps().len()));
        for (index, &place) in part.places.iter().enumerate() {
            position.heaps_mut()[place] = kept.get(index).copied().unwrap_or(0);
        }
        if !split_off.is_empty() {
            let parts =
                self.owners(position).iter().copied().chain(split_off.iter().map(|_| number));
            *position = Position::in_parts([position.heaps(), split_off].concat(), parts.collect());
        }
    }

    fn is_over(&self, position: &Position) -> bool {
        self.parts(position).all(|part| part.game.is_over(&part.position))
    }

    fn heaps_can_grow(&self) -> bool {
        self.games.iter().any(|game| game.heaps_can_grow())
    }

    fn fault(&self) -> Option<&str> {
        self.games.iter().find_map(Game::fault)
    }

    fn in_words(&self, position: &Position, turn: &Turn) -> String {
        let Some((_, part, alone)) = self.locate(position, turn) else { return turn.to_string() };
        let words = part.game.in_words(&part.position, &alone);
        // A game that has no words of its own is given the heaps' numbers in the whole position.
        let words = match words {
            _ if part.game.has_independent_heaps() => part.game.in_words(position, turn),
            plain if plain == alone.in_words() => turn.in_words(),
            own => own,
        };
        format!("{words} in {}", part.written())
    }

    fn show(&self, position: &Position) -> String {
        let mut heaps = position.heaps();
        let mut terms = self.owners(position).chunk_by(u32::eq).map(|run| {
            term(&self.games[run[0] as usize], heaps.split_off(..run.len()).unwrap_or_default())
        });
        if self.owners(position).is_empty() { position.to_string() } else { terms.join(" + ") }
    }

    /// The start, with each heap made smaller by up to half.
    fn opening(&self, random: &mut Random) -> Option<Position> {
        let heaps = self.start.heaps().iter().map(|&size| size - random.below(size / 2 + 1));
        let drawn = Position::in_parts(heaps.collect(), self.start.parts().to_vec());
        let is_playable =
            |position: &Position| self.check_position(position).is_ok() && !self.is_over(position);
        [drawn, self.start()].into_iter().find(is_playable)
    }

    fn random_turn(&self, position: &Position, random: &mut Random) -> Option<Turn> {
        let live: Vec<Part> =
            self.parts(position).filter(|part| !part.game.is_over(&part.position)).collect();
        let part = live.get(random.below(live.len() as u64) as usize)?;
        Some(part.in_sum(&part.game.random_turn(&part.position, random)?))
    }

    fn standard_form(&self, position: &Position) -> Position {
        Self::join(self.parts(position).map(|part| part.game.standard_form(&part.position)))
    }
}
