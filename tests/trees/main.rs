//! Strategies and game trees, replayed by checkers that share no code with them.

mod commands;
mod library;
#[allow(dead_code)]
#[path = "../game/model.rs"]
mod model;
