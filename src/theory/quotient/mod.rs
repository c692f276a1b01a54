//! Misère quotients, which decide misère play as nim-values decide normal play.
//!
//! A position is *P* if the player to move loses, and *N* otherwise. Call two positions the same if
//! they have the same outcome whatever is added to both. The classes form a commutative monoid, the
//! [`Quotient`]. Each heap has an [`Element`] of it, and the player to move loses just if the product
//! of the heaps' elements is in a subset of the monoid, its *P-portion*.
//!
//! A [`QuotientBuilder`] computes the quotient heap by heap. Most heaps take an element that exists
//! already, which the two `laws` of outcomes confirm. When none fits, the `tower` finds the larger
//! quotient. `docs/quotients.md` explains the method, and says why the result is a proof.
//!
//! ```
//! use bouton::search::Limits;
//! use bouton::theory::quotient::QuotientBuilder;
//!
//! let mut builder = QuotientBuilder::new(&"kayles".parse()?);
//! builder.reach(u64::MAX, &Limits::default())?;
//! let kayles = builder.quotient();
//! assert_eq!(kayles.order(), 40);
//!
//! let position = kayles.product([7, 11, 703_457]).ok_or("a heap is beyond the quotient")?;
//! assert!(kayles.is_p(position));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod kernel;
mod laws;
mod level;
mod monoid;
mod partition;
#[expect(clippy::module_inception, reason = "the file is named after the type that it holds")]
mod quotient;
mod sampling;
mod tower;
mod trial;

pub(crate) use self::builder::MAX_HEAP;
pub use self::builder::{Growth, QuotientBuilder};
pub(crate) use self::monoid::{Bits, ClassSet, empty_set};
pub use self::quotient::{Element, Presentation, Quotient};

#[cfg(test)]
fn quotient_to(game: &crate::game::Game, heap: u64) -> Quotient {
    let mut builder = QuotientBuilder::new(game);
    builder.reach(heap, crate::search::Budget::default()).unwrap();
    builder.quotient().clone()
}
