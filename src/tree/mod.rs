//! Proofs that a person can read: winning strategies and game trees.
//!
//! Start with [`Minimax::search`], in `strategy.rs`. It finds the winning [`Strategy`] of any game
//! that implements [`State`](crate::search::State).
//!
//! A strategy and a game tree are both a [`Tree`], which is a flat list of nodes. So depth costs no
//! call stack, whether a tree is built, written or dropped. Minimax values and alpha-beta are
//! passes over that list.
//!
//! `output.rs` writes a tree in each [`Format`]. A picture is laid out by `layout.rs`, and drawn by
//! `picture.rs` on the canvas of `svg.rs` or of `tikz.rs`.

mod alpha_beta;
mod builder;
mod game_tree;
pub(crate) mod layout;
mod nodes;
mod output;
pub(crate) mod picture;
mod strategy;
pub(crate) mod svg;
mod tikz;

pub use alpha_beta::{Event, Step};
pub use builder::TreeError;
pub use nodes::{
    Edge, Leaves, MAX_NODES, Node, NodeKind, NodeState, Pruning, Tree, TreeOptions, Window,
};
pub use output::Format;
pub use strategy::{Minimax, Strategy};

/// Runs the manual's Rust examples with the doc tests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/trees.md")]
struct Manual;
