//! A person's game against the computer: all that the terminal and the page share.

// Some of it serves only the page.
#![cfg_attr(not(feature = "page"), allow(dead_code))]

pub(crate) mod hint;
pub(crate) mod moves;
#[cfg(feature = "cli")]
pub(crate) mod opponent;
pub(crate) mod sentences;
pub(crate) mod session;
pub(crate) mod setup;
