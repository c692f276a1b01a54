//! The trait of any game whose position is a list of heaps.

use std::any::Any;

use super::{Play, Position, Turn, Turns};
use crate::search::random::Random;
use crate::search::{Budget, Halt, Outcome};

/// The most turns that are listed for [`Ruleset::random_turn`] to choose from.
pub(super) const MAX_DRAWN_FROM: usize = 10_000;

/// A game whose position is a list of heaps, and in which both players have the same turns. Every
/// game must come to an end.
///
/// The daemon, the referee, the records, the trees and the interfaces know a game only by this
/// trait. Only the first four methods are needed; `examples/chomp.rs` is a whole game. The others
/// have defaults, and come in four groups: more of the rules, words for people, choices for matches
/// and engines, and help for the solver.
///
/// If a turn changes one heap whatever the others are, a [`HeapRule`](super::HeapRule) is less to
/// write, and gets more theory.
pub trait Ruleset: Any + Send + Sync {
    /// The name for `--game`, in lower case and without spaces.
    fn name(&self) -> String;

    /// What a turn is, in a sentence.
    fn rule(&self) -> String;

    /// The position that a game starts from, unless another is given.
    fn start(&self) -> Position;

    /// The legal turns, each once. The search tries them in this order.
    fn turns<'a>(&'a self, position: &'a Position) -> Turns<'a>;

    // More of the rules.

    /// Checks that the game can have `position`. No other method is given one that is refused.
    ///
    /// # Errors
    ///
    /// The reason, as a clause such as `wythoff is played on two heaps`.
    fn check_position(&self, _position: &Position) -> Result<(), String> {
        Ok(())
    }

    /// Checks that `turn` is legal. The default looks for it among [`Self::turns`], so a game that
    /// is played on huge heaps needs its own.
    ///
    /// # Errors
    ///
    /// The reason as a clause, with what would be legal.
    fn check_turn(&self, position: &Position, turn: &Turn) -> Result<(), String> {
        if self.turns(position).any(|legal| legal == *turn) {
            return Ok(());
        }
        let starts_alike = |legal: &Turn| legal.moves().first() == turn.moves().first();
        let nearest =
            self.turns(position).find(starts_alike).or_else(|| self.turns(position).next());
        Err(match nearest {
            Some(legal) => format!("{} has no such turn here, but it has {legal}", self.name()),
            None => "the game is over".to_owned(),
        })
    }

    /// Plays a legal turn. By default each of its moves takes sticks from its heap.
    fn play(&self, position: &mut Position, turn: &Turn) {
        turn.moves().iter().for_each(|&played| position.make(played));
    }

    /// Whether the player to move has no turn.
    fn is_over(&self, position: &Position) -> bool {
        self.turns(position).next().is_none()
    }

    /// Whether a turn may make a heap larger, as in `2=4`. Play might then return to a position, so
    /// the search watches for that.
    fn heaps_can_grow(&self) -> bool {
        false
    }

    /// What is wrong with the rule, if some position has shown it, as a division by zero does. The
    /// rule may then list no more turns, and from then on no result is reported.
    fn fault(&self) -> Option<&str> {
        None
    }

    // Words for people.

    /// The name as a book prints it, if that is more than the name with a capital.
    fn title(&self) -> Option<String> {
        None
    }

    /// A turn in `position` as an instruction: `take 3 from heap 1 and take 3 from heap 2`.
    fn in_words(&self, _position: &Position, turn: &Turn) -> String {
        turn.in_words()
    }

    /// A position as people read it. By default it is the sizes of the heaps.
    fn show(&self, position: &Position) -> String {
        position.to_string()
    }

    /// What the player does who ends the game, as in "whoever *takes the last stick* loses".
    fn last_turn_in_words(&self) -> &'static str {
        "makes the last move"
    }

    // Choices for matches and engines.

    /// An unfinished position for a match to start from, or `None` if the game has none. The
    /// default plays a few random turns from the start.
    fn opening(&self, random: &mut Random) -> Option<Position> {
        let mut position = Some(self.start()).filter(|start| !self.is_over(start))?;
        for _ in 0..=random.below(4) {
            let mut next = position.clone();
            self.play(&mut next, &self.random_turn(&position, random)?);
            if !self.is_over(&next) {
                position = next;
            }
        }
        Some(position)
    }

    /// A legal turn by chance, unless the game is over.
    fn random_turn(&self, position: &Position, random: &mut Random) -> Option<Turn> {
        let count = self.turns(position).take(MAX_DRAWN_FROM).count();
        self.turns(position).nth(random.below(count as u64) as usize)
    }

    /// The legal turn that changes least. It is played in a lost position, to keep the game long.
    fn slowest_turn(&self, position: &Position) -> Option<Turn> {
        self.turns(position).next()
    }

    // Help for the solver.

    /// The position that stands for all that are the same game as `position`, such as its heaps
    /// in rising order. The search and a shared tree meet each such position once.
    fn standard_form(&self, position: &Position) -> Position {
        position.clone()
    }

    /// A number of turns that every game from `position` lasts, at the least.
    fn fewest_turns(&self, _position: &Position) -> u64 {
        0
    }

    /// A number of different options that `position` has, at the least. It spares the engine a
    /// search that could never be finished.
    fn fewest_options(&self, _position: &Position) -> u64 {
        0
    }

    /// What is known of the game without search.
    fn theorem(&self) -> Option<&dyn Theorem> {
        None
    }
}

/// A theorem that decides positions of a [`Ruleset`]. All that it says is reported as proved.
pub trait Theorem {
    /// Does whatever long work the outcome of `position` needs.
    ///
    /// # Errors
    ///
    /// If the budget ends the work.
    fn prepare(&self, _position: &Position, _play: Play, _budget: &mut Budget) -> Result<(), Halt> {
        Ok(())
    }

    /// As [`Self::prepare`], for the nim-value.
    ///
    /// # Errors
    ///
    /// If the budget ends the work.
    fn prepare_value(&self, _position: &Position, _budget: &mut Budget) -> Result<(), Halt> {
        Ok(())
    }

    /// The outcome for the player to move, or unknown where the theorem does not apply.
    fn outcome(&self, position: &Position, play: Play) -> Outcome;

    /// Why a position that it decides has its outcome, in a sentence or two.
    fn reason(&self, position: &Position, play: Play) -> String;

    /// The theorem in plain words, which a hint puts before the [reason](Self::reason). Without it,
    /// a hint gives the answer to each reply.
    fn statement(&self, _play: Play) -> Option<String> {
        None
    }

    /// If the position is lost just when each binary column of some heaps has a multiple of m ones:
    /// the indices of those heaps, and m.
    fn binary_heaps(&self, _position: &Position, _play: Play) -> Option<(Vec<usize>, usize)> {
        None
    }

    /// Every winning turn, if the theorem can name them. Otherwise each turn is tried.
    fn winning_turns<'a>(&'a self, _position: &'a Position, _play: Play) -> Option<Turns<'a>> {
        None
    }

    /// One winning turn of a won position, if the theorem can name it.
    fn winning_turn(&self, position: &Position, play: Play) -> Option<Turn> {
        self.winning_turns(position, play)?.next()
    }

    /// The position's nim-value, which a sum of games needs. Otherwise search finds it.
    fn nim_value(&self, _position: &Position) -> Option<u128> {
        None
    }

    /// Every turn that leaves the nim-value `value`, if the theorem can name them.
    fn turns_to<'a>(&'a self, _position: &'a Position, _value: u128) -> Option<Turns<'a>> {
        None
    }
}
