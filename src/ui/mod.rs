//! Where a person plays. A `Session` holds the game and talks to the engine over the protocol;
//! [`terminal`] and `web` are its two faces.

mod advice;
mod opponent;
mod session;
mod setup;
mod sheet;
pub mod terminal;
mod typed;
#[cfg(feature = "gui")]
pub mod web;
mod words;

pub use opponent::Seat;
use session::Session;
pub use setup::{Setup, Side};
