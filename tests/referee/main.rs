//! `nim match`, `nim report` and `nim check`, run as a user runs them, mostly against `mock.sh`.
#![cfg(unix)]

mod arena;
mod blunders;
mod check;
mod faults;
mod interruptions;
mod matches;
mod person;
mod records;
