//! Minimax, for any game.

mod cancel;
mod random;

pub use cancel::Cancel;
#[allow(unused_imports)]
pub(crate) use random::{Random, mix};
