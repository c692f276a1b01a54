//! The referee. It judges by [`game`](crate::game) alone, and knows an engine only as a process
//! that speaks the [`protocol`](crate::protocol), so our engine gets no help that another's would
//! not.

pub mod process;
pub mod record;
