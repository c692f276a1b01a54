//! What is settled before a game: the rules, the heaps, who starts, and how the computer plays.

use std::str::FromStr;

use super::moves;
use crate::game::{Game, Player, Position, Rules};
use crate::games::read_position;
use crate::search::random::Random;
use crate::solver::Eval;
use crate::text::{InputError, parse_number, quoted};

/// The skill of an engine that never errs on purpose.
const BEST_SKILL: u64 = 100;

/// The person or the computer. It displays as the subject of a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Side {
    #[strum(to_string = "You")]
    Human,
    Computer,
}

impl Side {
    pub fn victory(self) -> &'static str {
        match self {
            Self::Human => "You win!",
            Self::Computer => "Computer wins.",
        }
    }
}

impl FromStr for Side {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        match text.trim().to_lowercase().as_str() {
            "h" | "human" => Ok(Self::Human),
            "c" | "computer" => Ok(Self::Computer),
            _ => Err(InputError(format!(
                "{} does not say who starts: write c for the computer, or h for the human",
                quoted(text)
            ))),
        }
    }
}

/// The terms of one game.
#[derive(Clone, Debug)]
pub struct Setup {
    pub rules: Rules,
    pub start: Position,
    pub first: Side,
    /// The plies that the computer looks ahead.
    pub depth: u64,
    /// What judges the positions at that depth.
    pub eval: Eval,
    /// Below 100 the computer errs on purpose.
    pub skill: u64,
    /// What its errors follow from. Without one they differ from game to game.
    pub seed: Option<u64>,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            rules: Rules::default(),
            start: Game::default().start(),
            first: Side::Human,
            depth: 4,
            eval: Eval::Exact,
            skill: BEST_SKILL,
            seed: None,
        }
    }
}

impl Setup {
    /// The heaps when none are given: the game's own start, or an opening if that has no move.
    pub fn usual_start(game: &Game) -> Position {
        let start = game.start();
        let opening = game.is_over(&start).then(|| game.opening(&mut Random::new(0)));
        opening.flatten().unwrap_or(start)
    }

    pub fn read_depth(text: &str) -> Result<u64, InputError> {
        match text.trim() {
            "" => Err(InputError("say how many moves the computer looks ahead".to_owned())),
            word => parse_number(word, "a depth"),
        }
    }

    pub fn read_skill(text: &str) -> Result<u64, InputError> {
        let skill = text.trim().parse().ok().filter(|&skill| skill <= BEST_SKILL);
        skill.ok_or_else(|| {
            InputError(format!("{} is not a skill from 0 to {BEST_SKILL}", quoted(text)))
        })
    }

    /// Reads the heaps at the start, or a sum, and gives them with their game.
    pub fn read_start(
        game: Option<Game>,
        words: &[String],
    ) -> Result<(Game, Position), InputError> {
        let (game, start) = read_position(game, words)?;
        if start.heaps().is_empty() {
            return Err(InputError("give at least one heap, as in 1 3 5 7".to_owned()));
        }
        let start = moves::with_parts(&game, start);
        Ok((game, start))
    }

    /// Looks at the first turns, so that a rule which is faulty there is refused before the game.
    pub fn check_rule(&self) -> Result<(), InputError> {
        moves::all(&self.rules.game, &self.start);
        self.rules.game.fault().map_or(Ok(()), |fault| Err(InputError(fault.to_owned())))
    }

    /// The engine's seed: the one that was given, or if it is to err, one made of `random` bits.
    pub fn engine_seed(&self, random: u64) -> Option<u64> {
        // Another program may take no seed of more than 31 bits.
        self.seed.or((self.skill < BEST_SKILL).then_some(random % (1 << 31)))
    }

    /// The same terms for a game that the person starts from `position`.
    pub fn starting_at(&self, position: &Position) -> Self {
        Self { rules: self.rules.clone(), start: position.clone(), first: Side::Human, ..*self }
    }

    pub fn side(&self, player: Player) -> Side {
        if player == self.human() { Side::Human } else { Side::Computer }
    }

    pub fn human(&self) -> Player {
        if self.first == Side::Human { Player::P1 } else { Player::P2 }
    }
}
