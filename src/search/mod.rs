//! Minimax, for any two-player game without ties. Nothing here knows of heaps.
//!
//! Start with `minimax.rs`, which has the one loop that every search runs. `deepening.rs` runs it to
//! greater and greater depths, and `parallel.rs` runs it on several threads.
//!
//! A library user implements [`State`], and hands it to [`Minimax`](crate::tree::Minimax).

mod buckets;
mod budget;
mod deepening;
pub(crate) mod instant;
mod minimax;
mod outcome;
mod parallel;
pub(crate) mod random;
mod state;
#[cfg(test)]
pub(crate) mod tests;
mod transposition_table;
pub(crate) mod word_io;

pub(crate) use buckets::{Bucket, Buckets, Entry, touch};
pub use budget::{Budget, Cancel, Halt, Limits, Progress};
pub(crate) use deepening::{Deepening, next_depth};
pub(crate) use minimax::{Board, Cache, Goal, Prove, Search, SearchResult};
pub use outcome::{DecidedBy, Outcome};
pub(crate) use parallel::Threads;
pub use state::{State, nim_value};
pub(crate) use state::{nim_values, winning_successors};
pub(crate) use transposition_table::{DepthCache, Key, Keyed, TableCache, TranspositionTable};
