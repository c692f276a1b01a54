//! Minimax, for any game.

mod cancel;

pub use cancel::Cancel;
