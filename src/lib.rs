//! An engine for Nim and the other heap games.

pub mod collections;
pub mod game;
pub mod search;
pub mod solver;
pub mod theory;
pub mod tree;

// The rest serves the two binaries. It is no part of the library's interface.
#[doc(hidden)]
pub mod console;
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod protocol;
#[doc(hidden)]
pub mod referee;
#[doc(hidden)]
pub mod ui;
