//! A game tree as indented text.

use std::fmt;

use super::figure::Figure;
use crate::collections::Stack;

/// Deeper lines say their ply and are indented no further, so a line's length stays bounded.
const DEEPEST_INDENT: usize = 32;

pub(super) fn outline(figure: &Figure) -> impl fmt::Display {
    fmt::from_fn(|f| {
        writeln!(f, "{}\nValues are for Max, and * marks the best line.\n", figure.title)?;
        write_shape(f, figure, 0)?;
        // The edges still to be written, of each shape from the root down.
        let mut open = Stack::from([figure.shapes[0].edges.iter()]);
        while let Some(edges) = open.top_mut() {
            let Some(edge) = edges.next() else {
                open.pop();
                continue;
            };
            let branch = if edges.len() == 0 { "└─" } else { "├─" };
            let ply = open.len();
            for above in open.iter().take(ply.min(DEEPEST_INDENT) - 1) {
                f.write_str(if above.len() == 0 { "   " } else { "│  " })?;
            }
            if ply > DEEPEST_INDENT {
                write!(f, "(ply {ply}) ")?;
            }
            write!(f, "{branch} {} → ", edge.label)?;
            write_shape(f, figure, edge.to)?;
            open.push(figure.shapes[edge.to].edges.iter());
        }
        Ok(())
    })
}

fn write_shape(f: &mut fmt::Formatter<'_>, figure: &Figure, place: usize) -> fmt::Result {
    let shape = &figure.shapes[place];
    let player = figure.players[usize::from(shape.second_player)];
    let mark = match (shape.best, shape.pruned) {
        (true, _) => " *",
        (_, true) => " (pruned)",
        _ => "",
    };
    writeln!(f, "[{}] {player} {}{mark}", shape.label, shape.value_text().unwrap_or_default())
}
