//! Games that are written as one line of text, such as `n -> n-k for k in 1..n//2`.
//!
//! `docs/own-game.md` describes the language. A rule is read like any other name of a game:
//!
//! ```
//! use bouton::game::Game;
//!
//! let game: Game = "N->N-1|N-4".parse()?;
//! assert_eq!(game.to_string(), "n -> n-1 | n-4");
//! assert_eq!(game, "sub:1,4".parse()?);
//! # Ok::<(), bouton::text::InputError>(())
//! ```
//!
//! `parser` makes the tree of `syntax`, and `evaluator` says what that means. `one_heap` and
//! `several_heaps` make a game of it. The rest is for speed: `shapes` recognises octal codes and
//! rays, and `vectorised` evaluates many moves at once.

mod evaluator;
mod one_heap;
mod parser;
mod several_heaps;
mod shapes;
mod syntax;
mod vectorised;

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use self::one_heap::OneHeap;
pub(crate) use self::parser::is_rule;
use self::several_heaps::SeveralHeaps;
pub use self::several_heaps::{Contents, DenseTable, heap_count};
use self::syntax::Expression;
use crate::game::{Game, Position};
use crate::text::{InputError, pluralize, quoted};

/// Reads a rule as a game. It may still have a shell's quotes, or the braces of a sum.
pub(super) fn read(text: &str) -> Result<Game, InputError> {
    let unwrap = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    let inside = [('{', '}'), ('\'', '\''), ('"', '"')].into_iter().find_map(unwrap);
    let rule = parser::read_rule(inside.unwrap_or(text))?;
    Ok(if rule.has_independent_heaps() {
        Game::new(OneHeap::new(rule)?)
    } else {
        SeveralHeaps::new(rule).into()
    })
}

/// A formula in the sizes of some heaps, such as `(a, b) -> a == b`, in the language of rules.
///
/// ```
/// let formula: bouton::games::rule_text::Conjecture = "(a, b) -> xor(a, b) == 0".parse()?;
/// assert_eq!((formula.heaps(), formula.evaluate(&[5, 5])?), (2, 1));
/// # Ok::<(), bouton::text::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Conjecture {
    names: Vec<Expression>,
    formula: Expression,
}

impl Conjecture {
    /// How many heaps it names.
    pub fn heaps(&self) -> usize {
        self.names.len()
    }

    /// Its value for heaps of these sizes. A test is true if that is not 0.
    ///
    /// # Errors
    ///
    /// If it overflows or divides by zero there, or the heaps are not as many as it names.
    pub fn evaluate(&self, heaps: &[u64]) -> Result<i128, InputError> {
        let sizes: smallvec::SmallVec<[i128; 8]> = heaps.iter().map(|&size| size.into()).collect();
        let value = if heaps.len() == self.heaps() {
            self.formula.evaluate(&sizes)
        } else {
            Err(InputError(format!("it needs {}", pluralize(self.heaps() as u64, "heap"))))
        };
        value.map_err(|why| {
            let position = Position::from(heaps.to_vec());
            InputError(format!("the formula fails in the position {position}: {why}"))
        })
    }
}

impl FromStr for Conjecture {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let (names, formula) = parser::read_function(text).map_err(|why| {
            InputError(format!("the formula {} has a mistake: {why}", quoted(text.trim())))
        })?;
        Ok(Self { names, formula })
    }
}

impl fmt::Display for Conjecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}) -> {}", self.names.iter().format(", "), self.formula)
    }
}
