//! The games that Bouton knows: a file for each family, and the list that finds one by name.
//!
//! A game of your own is a line of text, which [`rule_text`] reads, or Rust that [`register`] adds to
//! the list. `docs/own-game.md` shows both.

mod allbut;
mod catalog;
mod moore;
mod nim;
mod octal;
pub mod rule_text;
mod staircase;
mod subtraction;
mod wythoff;

#[doc(hidden)]
pub use catalog::read_sum;
pub use catalog::register;
pub(crate) use catalog::{NOTATIONS, read_position};
