//! The rules of the heap games, their notation, and lists of positions.

mod lists;
#[allow(dead_code)]
mod model;
mod notation;
mod rules;
