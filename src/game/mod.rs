//! What a heap game is, and the notation of its positions and turns.
//!
//! A [`Game`] is made from one of two traits. A [`HeapRule`] gives the moves of one heap, which is
//! enough when the heaps are independent. A [`Ruleset`] gives the turns of a whole [`Position`].
//! [`Rules`] add the [`Play`], which says who wins when there is no move.
//!
//! ```
//! use bouton::game::{Game, Position};
//!
//! let kayles: Game = "kayles".parse()?;
//! let mut position: Position = "10 4".parse()?;
//! kayles.try_play(&mut position, &"1:2:3".parse()?)?;
//! assert_eq!(position.heaps(), [3, 4, 5]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod convention;
#[expect(clippy::module_inception, reason = "the file is named after the type that it holds")]
mod game;
mod heap_rule;
mod octal_code;
mod position;
mod position_list;
mod ruleset;
mod sum;
mod turn;

pub use convention::{Play, Player};
pub(crate) use game::Undo;
pub use game::{Game, HeapState, IllegalTurn, Rules};
pub use heap_rule::{Cuts, Formula, HeapRule, NextValue, Period};
#[doc(hidden)]
pub use octal_code::Code;
pub(crate) use octal_code::{Digit, Take};
pub use position::Position;
pub use position_list::PositionList;
pub use ruleset::{Ruleset, Theorem};
pub(crate) use sum::{Part, Sum};
pub use turn::{Cut, Move, Rest, Turn, Turns};

pub use crate::search::random::Random;
