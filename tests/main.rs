//! Every integration test, in one program so that it is compiled and linked once.
//!
//! `cargo test --test main referee::` runs the tests of one folder.

mod collections;
mod common;
mod docs;
mod engine;
mod games;
mod quotient;
mod reasons;
mod referee;
mod research;
mod solve;
mod trees;
mod ui;
mod values;
