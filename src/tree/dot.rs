//! A figure in Graphviz's DOT language.

use std::fmt::{self, Write};

use super::figure::{Figure, Shape};

pub(super) fn dot(figure: &Figure) -> impl fmt::Display {
    fmt::from_fn(|f| {
        writeln!(f, "digraph bouton {{")?;
        writeln!(
            f,
            "  graph [label=\"{}\", labelloc=t, ordering=out, fontname=\"sans-serif\"];",
            escaped(&figure.title)
        )?;
        writeln!(
            f,
            "  node [fontname=\"sans-serif\"];\n  edge [fontname=\"sans-serif\", fontsize=10];"
        )?;
        for (place, shape) in figure.shapes.iter().enumerate() {
            let value = shape.value_text().map(|value| format!("\\n{value}")).unwrap_or_default();
            let form = if shape.second_player { "ellipse" } else { "box" };
            writeln!(
                f,
                "  n{place} [label=\"{}{value}\", shape={form}{}];",
                escaped(&shape.label),
                style(shape)
            )?;
            for edge in &shape.edges {
                let style = style(&figure.shapes[edge.to]);
                writeln!(
                    f,
                    "  n{place} -> n{} [label=\"{}\"{style}];",
                    edge.to,
                    escaped(&edge.label)
                )?;
            }
        }
        writeln!(f, "}}")
    })
}

/// The look of a shape, and of the edge into it.
fn style(shape: &Shape) -> &'static str {
    match (shape.best, shape.pruned) {
        (true, _) => ", color=darkorange, penwidth=3",
        (_, true) => ", color=gray70, fontcolor=gray60, style=dashed",
        _ => "",
    }
}

/// Text for a quoted label. Graphviz reads backslashes and HTML entities even there.
fn escaped(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|c| match c {
            '"' | '\\' => write!(f, "\\{c}"),
            '&' => f.write_str("&amp;"),
            '\n' => f.write_str("\\n"),
            _ if c.is_control() => f.write_char(' '),
            _ => f.write_char(c),
        })
    })
}
