//! Columns of text.

use std::fmt;

/// Writes rows of equal length, with the first column to the left and the figures to the right.
pub(super) fn write_table(f: &mut fmt::Formatter<'_>, rows: &[Vec<String>]) -> fmt::Result {
    let width = |cell: &String| cell.chars().count();
    let widest = |column: usize| rows.iter().map(|row| width(&row[column])).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(widest).collect();
    for row in rows {
        for (column, cell) in row.iter().enumerate() {
            let padding = " ".repeat(widths[column] - width(cell));
            if column == 0 {
                write!(f, "{cell}{padding}")
            } else {
                write!(f, "  {padding}{cell}")
            }?;
        }
        writeln!(f)?;
    }
    Ok(())
}
