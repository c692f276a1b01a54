//! What many records add up to. A match and a report share all of it, so they say the same.

mod blunders;
mod elo;
mod game_set;
mod report;
mod sprt;
mod summary;
mod table;
mod tally;

pub(super) use game_set::GameSet;
pub use report::Report;
pub use sprt::Sprt;
pub(super) use tally::Tally;
