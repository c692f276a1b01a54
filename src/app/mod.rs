//! What the two programs are made of: the protocol, the daemon, the referee and a person's game.
//!
//! None of this is part of the library's interface, so it may change in any release.

#[cfg(feature = "cli")]
pub mod checkpoint;
#[cfg(feature = "cli")]
pub mod daemon;
#[cfg(feature = "cli")]
pub mod engine_process;
#[cfg(feature = "cli")]
pub mod files;
#[cfg(feature = "page")]
pub mod page;
#[cfg(feature = "cli")]
pub mod parallel;
#[cfg(any(feature = "cli", feature = "page"))]
pub(crate) mod play;
#[cfg(feature = "cli")]
pub mod program;
pub mod protocol;
#[cfg(feature = "python")]
pub(crate) mod python;
#[cfg(any(feature = "cli", feature = "page"))]
pub mod record;
#[cfg(feature = "cli")]
pub mod referee;
#[cfg(feature = "cli")]
pub mod survey;
#[cfg(feature = "cli")]
pub(crate) mod terminal;
