//! An engine and solver for Nim and the other heap games, in misère and normal play.
//!
//! ```
//! use bouton::game::{Position, Rules};
//! use bouton::search::{Limits, Outcome};
//! use bouton::solver::Solver;
//!
//! // The default rules are misère Nim: whoever takes the last stick loses.
//! let mut solver = Solver::new(Rules::default());
//! let position = Position::from(vec![1, 2, 1]);
//! let solution = solver.solve(&position, &Limits::default(), &mut |_progress| ());
//!
//! assert_eq!(solution.outcome, Outcome::Win);
//! assert_eq!(solution.best, Some("2:1".parse()?));
//! # Ok::<(), bouton::text::InputError>(())
//! ```
//!
//! Each module uses only those above it, and none but the last opens a file or prints.
//!
//! | Module | What it holds |
//! |---|---|
//! | [`collections`] | `Stack` and `Queue` |
//! | [`search`] | minimax for any game: the `State` trait, outcomes, limits and cancellation |
//! | [`text`] | reading lines, numbers and CSV as people save them, and `InputError` |
//! | [`game`] | heaps, moves and their notation, and the two traits that make a heap game |
//! | [`games`] | the built-in games, rule text, and the list to which you can add your own |
//! | [`theory`] | what is known without search: nim-values, periods and misère quotients |
//! | [`solver`] | search and theory joined: the `Solver`, which proves outcomes, and the `Engine`, which plays |
//! | [`tree`] | `Minimax`, which gives winning strategies; game trees, and their pictures |
//! | [`patterns`] | tables of positions, plots of nim-values, and tests of a formula |
//! | `cli` | the programs `bouton` and `nim`, as functions |
//!
//! The features `cli` and `gui` are on by default, and serve only the programs. Without them the
//! library needs no terminal, process or web crate, and builds for WebAssembly. There it reads
//! the time from the import `host.now`, in milliseconds.

// Much that is private serves only the programs.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[doc(hidden)]
pub mod app;
#[cfg(feature = "cli")]
pub mod cli;
pub mod collections;
pub mod game;
pub mod games;
pub mod patterns;
pub mod search;
pub mod solver;
pub mod text;
pub mod theory;
pub mod tree;

/// Runs the Rust examples of the manual's page on a game of one's own with the doc tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/own-game.md")]
struct OwnGame;
