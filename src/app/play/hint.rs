//! The time that a hint may take, its reason, and the layout of its binary columns. A hint comes from
//! the solver, whichever engine the person plays against, and however weak that is.

use std::time::Duration;

use serde::Serialize;

use crate::game::Position;
use crate::search::instant::Instant;
use crate::search::{Cancel, Limits};
use crate::solver::{Columns, Reason, Solution, Solver};

/// The longest that a person waits for an outcome or a tree.
pub const PATIENCE: Duration = Duration::from_secs(5);
/// A proof that took all of that time still gets this long for its reason.
const TIME_FOR_REASON: Duration = Duration::from_secs(2);
/// With more binary columns than this, they are set close and without their place values.
const MAX_HEADED_COLUMNS: usize = 8;

/// The limits on work that may take `time` from now, unless `cancel` stops it.
pub fn within(time: Duration, cancel: &Cancel) -> Limits {
    Limits { cancel: cancel.clone(), deadline: Some(Instant::now() + time), ..Limits::default() }
}

/// The reason for a `solution` that `solver` has just given.
pub fn reason(solver: &mut Solver, at: &Position, solution: &Solution, cancel: &Cancel) -> Reason {
    solver.reason(at, solution, &within(TIME_FOR_REASON, cancel))
}

/// The binary columns that decide a position, as the terminal and the page both set them out.
#[derive(Serialize)]
pub struct BinaryTable {
    pub title: String,
    /// The place values, unless there are too many.
    pub places: Option<Row>,
    pub rows: Vec<Row>,
    /// How many rows are left out.
    pub more: usize,
    /// The nim-sum, or in Moore's Nim the number of 1s in each column.
    pub total: Row,
    /// Which columns are out of balance, and what such a column is called.
    pub marked: Vec<bool>,
    pub mark: String,
}

#[derive(Serialize)]
pub struct Row {
    pub name: String,
    pub digits: Vec<String>,
    pub value: String,
}

impl BinaryTable {
    pub fn of(columns: &Columns) -> Self {
        let row = |name: &str, number: u128| Row {
            name: name.to_owned(),
            digits: columns.bits(number).chars().map(String::from).collect(),
            value: number.to_string(),
        };
        let width = columns.ones.len();
        let places = || Row {
            name: String::new(),
            digits: (0..width).rev().map(|place| (1 << place).to_string()).collect(),
            value: columns.label.to_owned(),
        };
        let (total, mark) = if let Some(sum) = columns.nim_sum() {
            (row("nim-sum", sum), "odd".to_owned())
        } else {
            let digits = columns.ones.iter().map(usize::to_string).collect();
            let total = Row { name: "1s".to_owned(), digits, value: String::new() };
            (total, format!("no multiple of {}", columns.modulus))
        };
        Self {
            title: columns.title.clone(),
            places: (width <= MAX_HEADED_COLUMNS).then(places),
            rows: columns.rows.iter().map(|(name, number)| row(name, *number)).collect(),
            more: columns.more,
            total,
            marked: columns.unbalanced(),
            mark,
        }
    }
}
