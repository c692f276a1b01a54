//! Reading what people write, and wording what they read.

mod csv_table;
mod lines;
mod numbers;
mod position_list;
mod wording;

use super::{InputError, Position};

pub use csv_table::{ListError, Table};
pub use lines::{Decoded, decode};
pub(crate) use lines::{LineError, LineSplitter, Lines};
pub(super) use numbers::read_sizes;
pub(crate) use numbers::{is_grouped, parse_number, words};
pub use position_list::PositionList;
pub(crate) use wording::{
    capital, escape_controls, is_control_code, join_list, pluralize, pluralize_grouped, quoted,
    with_commas, wrapped,
};
