//! Patterns among all small positions: a [`Table`] of two heaps, a [`plot`] of nim-values, and the
//! search of [`Positions`] for the lost ones or for a counterexample to a formula.

mod plot;
mod positions;
mod table;

pub use plot::plot;
pub use positions::{Counterexample, Positions, Quantity};
pub use table::Table;
