//! The referee. It judges by [`game`](crate::game) alone, and knows an engine only as an
//! [`engine_process`](crate::app::engine_process), so our engine gets no help that another's would not.
//!
//! A match starts in `matches`, which tries each `entrant` and works out the `schedule`, less the
//! `counted_games` that its record file has. It gives the rest to workers, which referee each
//! `game`. The records are added up in `results`, with their `statistics`, and are printed by
//! `output`. A report adds `feedback`.
//!
//! `conformance` tests one engine against the protocol.

mod conformance;
mod counted_games;
mod entrant;
mod feedback;
mod game;
mod matches;
mod output;
mod results;
mod schedule;
mod statistics;

pub(crate) use conformance::{CheckResult, check_engine, needs_fen};
pub(crate) use counted_games::History;
pub use entrant::{Entry, read_roster};
pub(crate) use feedback::Feedback;
pub(crate) use game::positive_seconds;
pub(crate) use matches::run_match;
pub(crate) use output::OutputArgs;
pub(crate) use results::{Summary, Tally};
pub(crate) use schedule::{Match, Openings};
pub(crate) use statistics::Sprt;
