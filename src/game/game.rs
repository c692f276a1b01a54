//! [`Game`], by which every game is passed around. [`Rules`] adds the choice of play to it, and
//! [`HeapState`] adds a position to that.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::heap_rule::IndependentHeaps;
use super::{Code, Cut, Formula, HeapRule, Play, Player, Position, Ruleset, Turn};
use crate::search::{Halt, State};
use crate::text::InputError;

/// Any game. It is read from its name, its code or its rule, is cheap to clone, and has the methods
/// of its [`Ruleset`]. Two games are equal when their octal codes are, or else their names.
///
/// ```
/// use bouton::game::{Game, Position};
///
/// let kayles: Game = "Kayles".parse()?;
/// assert_eq!(kayles, ".77".parse()?);
/// assert_eq!(kayles.turns(&Position::from(vec![3])).count(), 3);
/// assert_eq!(Game::default().to_string(), "nim");
/// # Ok::<(), bouton::text::InputError>(())
/// ```
#[derive(Clone)]
pub struct Game(Arc<Shared>);

struct Shared {
    name: String,
    structure: Structure,
    /// A fault that only play shows, such as a return to an earlier position.
    fault: OnceLock<String>,
}

enum Structure {
    IndependentHeaps(IndependentHeaps),
    Any(Box<dyn Ruleset>),
}

impl Game {
    /// The game in which a move changes one heap, as `rule` allows. For any other game, use
    /// `Game::from(ruleset)`.
    pub fn new(rule: impl HeapRule) -> Self {
        let name = rule.name();
        Self::of(name, Structure::IndependentHeaps(IndependentHeaps::new(rule)))
    }

    fn of(name: String, structure: Structure) -> Self {
        Self(Arc::new(Shared { name, structure, fault: OnceLock::new() }))
    }

    /// The ruleset, if it is an `R`.
    pub(crate) fn downcast<R: Ruleset>(&self) -> Option<&R> {
        (&**self as &dyn Any).downcast_ref()
    }

    /// Checks that `turn` is legal.
    ///
    /// # Errors
    ///
    /// If it is not, or the game's rule is at fault.
    pub fn check_turn(&self, position: &Position, turn: &Turn) -> Result<(), IllegalTurn> {
        let checked = if turn.moves().iter().any(|played| played.grows()) && !self.heaps_can_grow()
        {
            Err(format!("in {self} a turn does not set a heap's size; write HEAP:TAKE, as in 2:1"))
        } else {
            (**self).check_turn(position, turn)
        };
        let checked = self.fault().map_or(checked, |fault| Err(fault.to_owned()));
        checked.map_err(|reason| IllegalTurn { turn: turn.to_string(), reason })
    }

    /// Checks a turn and plays it.
    ///
    /// # Errors
    ///
    /// If it is not legal. The position is then unchanged.
    pub fn try_play(&self, position: &mut Position, turn: &Turn) -> Result<(), IllegalTurn> {
        self.check_turn(position, turn)?;
        self.play(position, turn);
        Ok(())
    }

    /// The position after a turn that is known to be legal.
    pub fn after(&self, position: &Position, turn: &Turn) -> Position {
        let mut next = position.clone();
        self.play(&mut next, turn);
        next
    }

    /// Plays a legal turn, and gives the means to take it back.
    pub(crate) fn make(&self, position: &mut Position, turn: &Turn) -> Undo {
        let (count, heaps) = (position.heaps().len(), position.heaps());
        // Where heaps are independent, only those that the turn names can change.
        let mut old_sizes: SmallVec<_> = if self.has_independent_heaps() {
            turn.moves().iter().map(|played| (played.heap - 1, heaps[played.heap - 1])).collect()
        } else {
            heaps.iter().copied().enumerate().collect()
        };
        self.play(position, turn);
        old_sizes.retain(|&mut (index, size)| position.heaps().get(index) != Some(&size));
        old_sizes.shrink_to_fit();
        Undo { count, old_sizes }
    }

    /// What is wrong with the game's rule, once some position has shown it, as a division by zero
    /// does. From then on its turns cannot be trusted, and no result may be reported.
    pub fn fault(&self) -> Option<&str> {
        self.0.fault.get().map(String::as_str).or_else(|| (**self).fault())
    }

    /// Checks, before a result is reported, that the game has shown no [`fault`](Self::fault).
    ///
    /// # Errors
    ///
    /// The fault.
    pub fn check_rule(&self) -> Result<(), Halt> {
        self.fault().map_or(Ok(()), |fault| Err(Halt::Fault(fault.into())))
    }

    /// Records the fault that play has come back to `position`.
    pub fn note_return_to(&self, position: &Position) {
        let shown = self.show(position);
        self.0.fault.get_or_init(|| format!("play can return to {shown}, so {self} may never end"));
    }

    /// What tells games apart: the code, or for lack of one the name.
    fn identity(&self) -> (Option<&Code>, Option<&str>) {
        (self.as_code(), self.as_code().is_none().then_some(&self.0.name))
    }
}

/// What theory asks of a single heap. In a game whose heaps are not independent, a single heap has
/// no code, formula or moves.
impl Game {
    #[inline]
    fn heaps(&self) -> Option<&IndependentHeaps> {
        match &self.0.structure {
            Structure::IndependentHeaps(heaps) => Some(heaps),
            Structure::Any(_) => None,
        }
    }

    /// Whether a turn changes one heap, whatever the others are. Nim-values of heaps, periods and
    /// misère quotients need that.
    pub fn has_independent_heaps(&self) -> bool {
        self.heaps().is_some()
    }

    /// This game, if its heaps are independent.
    ///
    /// # Errors
    ///
    /// If they are not.
    pub fn with_independent_heaps(self) -> Result<Self, InputError> {
        self.check_independent_heaps()?;
        Ok(self)
    }

    fn check_independent_heaps(&self) -> Result<(), InputError> {
        if self.has_independent_heaps() {
            return Ok(());
        }
        Err(InputError(format!(
            "the heaps of {self} are not independent, so a single heap has no value or moves of its own"
        )))
    }

    /// As [`Self::check_rule`], for work on single heaps, which also needs them to be independent.
    pub(crate) fn check_single_heaps(&self) -> Result<(), Halt> {
        self.check_independent_heaps().map_err(|why| Halt::Fault(why.0.into()))?;
        self.check_rule()
    }

    #[inline]
    pub(crate) fn heap_rule(&self) -> Option<&dyn HeapRule> {
        Some(&*self.heaps()?.rule)
    }

    /// The game's moves as data, if it has an octal code.
    #[inline]
    pub(crate) fn as_code(&self) -> Option<&Code> {
        self.heaps()?.code.as_ref()
    }

    #[inline]
    pub(crate) fn formula(&self) -> Option<&dyn Formula> {
        self.heap_rule()?.formula()
    }

    pub(crate) fn is_subtraction(&self) -> bool {
        self.heap_rule().is_some_and(HeapRule::is_subtraction)
    }

    /// Whether some move splits a heap.
    pub fn splits(&self) -> bool {
        self.heaps().is_some_and(|heaps| heaps.splits)
    }

    /// Whether a heap of `size` has a move.
    #[inline]
    pub fn has_move(&self, size: u64) -> bool {
        self.heaps().is_some_and(|heaps| heaps.has_move(size))
    }

    /// Every cut of a heap of `size`, by fewest taken and then smallest part.
    pub fn cuts(&self, size: u64) -> impl Iterator<Item = Cut> {
        self.heaps().into_iter().flat_map(move |heaps| heaps.cuts(size))
    }
}

impl<R: Ruleset> From<R> for Game {
    fn from(ruleset: R) -> Self {
        Self::of(ruleset.name(), Structure::Any(Box::new(ruleset)))
    }
}

impl Deref for Game {
    type Target = dyn Ruleset;

    #[inline]
    fn deref(&self) -> &dyn Ruleset {
        match &self.0.structure {
            Structure::IndependentHeaps(heaps) => heaps,
            Structure::Any(ruleset) => &**ruleset,
        }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.name)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Game").field(&self.0.name).finish()
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.identity() == other.identity()
    }
}

impl Eq for Game {}

impl Hash for Game {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

/// A turn that the rules do not allow.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("illegal move '{turn}': {reason}")]
pub struct IllegalTurn {
    /// The turn, as it is written.
    pub turn: String,
    /// What is wrong with it, and what would be legal.
    pub reason: String,
}

/// What a turn changed, so that it can be taken back.
#[derive(Clone, Debug)]
pub(crate) struct Undo {
    /// How many heaps there were.
    pub count: usize,
    /// The index and the old size of each heap that changed.
    pub old_sizes: SmallVec<[(usize, u64); 1]>,
}

impl Undo {
    /// Takes the turn back, in the position that it left.
    pub fn apply(&self, position: &mut Position) {
        position.resize(self.count);
        let heaps = position.heaps_mut();
        self.old_sizes.iter().for_each(|&(index, size)| heaps[index] = size);
    }
}

/// A game and its play. The default is misère Nim.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rules {
    /// Which turns there are.
    pub game: Game,
    /// Who wins when there are none.
    pub play: Play,
}

impl Rules {
    /// The winner, if the game is over with `mover` to move.
    pub fn winner(&self, position: &Position, mover: Player) -> Option<Player> {
        self.game.is_over(position).then(|| self.play.winner(mover))
    }

    /// The rules in one line: what a turn is, and who wins.
    pub fn summary(&self) -> String {
        format!("{} Whoever {}.", self.game.rule(), self.ending())
    }

    /// What ends the game, and with what result: `takes the last stick loses`.
    pub(crate) fn ending(&self) -> String {
        let fate = if self.play.stuck_player_wins() { "loses" } else { "wins" };
        format!("{} {fate}", self.game.last_turn_in_words())
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let play = if self.play.stuck_player_wins() { "misère" } else { "normal" };
        write!(f, "{play} {}", self.game)
    }
}

/// A position with its rules, as a [`State`] for the generic minimax. It displays as its heaps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeapState {
    rules: Rules,
    position: Position,
}

impl HeapState {
    /// `position` under `rules`.
    pub fn new(rules: Rules, position: Position) -> Self {
        Self { rules, position }
    }

    /// Nim on these heaps.
    pub fn nim(heaps: &[u64], play: Play) -> Self {
        Self::new(Rules { game: Game::default(), play }, heaps.to_vec().into())
    }

    /// The heaps.
    pub fn position(&self) -> &Position {
        &self.position
    }
}

impl State for HeapState {
    fn successors(&self) -> impl Iterator<Item = Self> {
        let Self { rules, position } = self;
        let after = |turn| Self::new(rules.clone(), rules.game.after(position, &turn));
        rules.game.turns(position).map(after)
    }

    fn is_terminal(&self) -> bool {
        self.rules.game.is_over(&self.position)
    }

    fn find_value(&self) -> bool {
        self.rules.play.stuck_player_wins()
    }

    fn fault(&self) -> Option<&str> {
        self.rules.game.fault()
    }
}

/// The states of one search share their rules, so hashing those would only cost time.
impl Hash for HeapState {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.position.hash(state);
    }
}

impl fmt::Display for HeapState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rules.game.show(&self.position))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The shortest game of each heap below `end`, by its definition.
    fn shortest(game: &Game, end: u64) -> Vec<u64> {
        (0..end).fold(Vec::new(), |mut lengths, size| {
            let after = |cut: Cut| cut.parts(size).map(|part| lengths[part as usize]);
            let least = game.cuts(size).map(|cut| 1 + after(cut).iter().sum::<u64>()).min();
            lengths.push(least.unwrap_or(0));
            lengths
        })
    }

    #[test]
    fn no_game_is_shorter_than_its_fewest_moves() {
        let codes = (0..0o2000).map(|code| format!("{}.{:03o}", code / 0o1000 * 4, code % 0o1000));
        for game in codes
            .map(|code| code.parse().unwrap())
            .chain(Game::named().filter(Game::has_independent_heaps))
        {
            for (size, length) in (0..).zip(shortest(&game, 30)) {
                assert!(game.fewest_turns(&vec![size].into()) <= length, "{game} {size}");
            }
        }
    }

    #[test]
    fn the_fewest_moves_are_exact_in_the_plainest_games() {
        for name in ["nim", "0.2", "0.022", "4.0"] {
            let game: Game = name.parse().unwrap();
            let lengths = shortest(&game, 30);
            for size in 0..30 {
                let fewest = game.fewest_turns(&vec![size as u64, 0, 7].into());
                assert_eq!(fewest, lengths[size] + lengths[7], "{game} {size}");
            }
        }
    }
}
