//! Minimax, for any two-player game without ties. Nothing here knows of heaps.
//!
//! There is one frame loop, in `minimax.rs`. It walks a `Board`, asks a `Memory` and a `Judge`
//! before it opens a position, and pays for each from a `Budget`. Two drivers run it: `prove`, in
//! one pass with no horizon, and `Deepening`, a ply deeper each time and keeping distances.
//!
//! A library user implements [`State`], and hands it to [`Minimax`](crate::tree::Minimax).

mod board;
mod buckets;
mod budget;
mod cancel;
mod deepening;
mod key;
mod minimax;
mod outcome;
mod perft;
mod question;
mod sharing;
mod state;
mod table;
mod team;
#[cfg(test)]
mod tests;
mod transpositions;

pub(crate) use board::{Board, Judge, Keyed, Memory, NoJudge};
pub(crate) use buckets::{Bucket, Buckets, Entry, touch};
pub use budget::Limits;
pub(crate) use budget::{Budget, Halt};
pub use cancel::Cancel;
pub(crate) use deepening::Deepening;
pub(crate) use key::Key;
pub(crate) use minimax::{Answer, Search};
pub use outcome::Outcome;
pub(crate) use perft::perft;
pub(crate) use question::{Aim, Question};
pub use state::State;
pub(crate) use state::winning_successors;
pub(crate) use table::Table;
pub(crate) use team::Team;
pub(crate) use transpositions::Transpositions;
