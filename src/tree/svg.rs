//! A figure as an SVG picture. It brings its own background, so it is legible on any page, and it
//! follows the reader's choice of light or dark.

use std::fmt::{self, Write};

use super::figure::Figure;
use super::layout::{LINE, Layout, Placed, text_width};

const MARGIN: usize = 20;
/// The room above the first row, for the title and the legend.
const HEADER: usize = 84;
/// The room between rows, for the edges and their labels.
const DROP: usize = 46;

const STYLE: &str = "\
text{font:13px 'DejaVu Sans Mono',Menlo,Consolas,monospace;fill:#1f2430;text-anchor:middle;white-space:pre}
.page{fill:#fdfcf8}.title,.legend{text-anchor:start}.title,.value{font-weight:bold}
path{fill:none;stroke:#7b8394;stroke-width:1.2}
.move{font-size:11px;fill:#454c5c}.halo{fill:#fdfcf8}
.first{fill:#dcebff;stroke:#2f6ac0}.second{fill:#fde4e6;stroke:#bd3f52}
.best path,.best .first,.best .second,path.best{stroke:#c96f00;stroke-width:3}
.pruned .first,.pruned .second{fill:#f0efea;stroke:#b4b6bc}.pruned text{fill:#868a94}
.pruned path{stroke:#b4b6bc;stroke-dasharray:3 3}
.repeat .first,.repeat .second{fill:none;stroke-dasharray:4 3}
@media(prefers-color-scheme:dark){
text{fill:#e9ebf0}.page,.halo{fill:#171a21}.move{fill:#bcc2cf}
.first{fill:#1d3557;stroke:#7db0f5}.second{fill:#52232c;stroke:#f291a0}
.best path,.best .first,.best .second,path.best{stroke:#ffb347}
.pruned .first,.pruned .second{fill:#20232b;stroke:#555a66}.pruned path{stroke:#555a66}}";

pub(super) fn svg(figure: &Figure) -> impl fmt::Display {
    fmt::from_fn(|f| {
        let layout = Layout::of(figure);
        let legend = legend(figure, &layout);
        let legend_width: usize = legend.iter().map(|(.., text)| legend_item_width(text)).sum();
        let inner = layout.width.max(text_width(&figure.title)).max(legend_width);
        let (width, height) = (
            inner + 2 * MARGIN,
            HEADER + layout.rows * (layout.shape_height + DROP) + MARGIN - DROP,
        );
        let title = escaped(&figure.title);
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img">"#
        )?;
        writeln!(f, "<title>{title}</title>\n<style>\n{STYLE}\n</style>")?;
        writeln!(f, r#"<rect class="page" width="{width}" height="{height}" rx="8"/>"#)?;
        writeln!(f, r#"<text class="title" x="{MARGIN}" y="32">{title}</text>"#)?;
        write_legend(f, &legend)?;
        writeln!(
            f,
            r#"<g transform="translate({} {HEADER})">"#,
            MARGIN + (inner - layout.width) / 2
        )?;
        layout.placed.iter().try_for_each(|item| write_item(f, &layout, item))?;
        writeln!(f, "</g>\n</svg>")
    })
}

/// For each kind of shape in the picture: its class, whether it is the second player's, its meaning.
fn legend(figure: &Figure, layout: &Layout) -> Vec<(&'static str, bool, &'static str)> {
    let any = |test: fn(&Placed) -> bool| layout.placed.iter().any(test);
    let entries = [
        (any(|_| true), ("", false, figure.players[0])),
        (any(|item| item.shape.second_player), ("", true, figure.players[1])),
        (any(|item| item.shape.best), ("best", false, "best line (values are for Max)")),
        (any(|item| item.shape.pruned), ("pruned", false, "never visited")),
        (any(|item| item.repeats), ("repeat", false, "shown elsewhere")),
    ];
    entries.into_iter().filter_map(|(present, entry)| present.then_some(entry)).collect()
}

fn legend_item_width(text: &str) -> usize {
    text_width(text) + 52
}

fn write_legend(f: &mut fmt::Formatter<'_>, legend: &[(&str, bool, &str)]) -> fmt::Result {
    let mut x = MARGIN;
    for &(class, second_player, text) in legend {
        write!(f, r#"<g class="{class}">"#)?;
        write_box(f, second_player, [x, 46, 26, 16])?;
        writeln!(f, r#"</g><text class="legend" x="{}" y="59">{text}</text>"#, x + 33)?;
        x += legend_item_width(text);
    }
    Ok(())
}

/// The players differ in form as well as in colour.
fn write_box(
    f: &mut fmt::Formatter<'_>,
    second_player: bool,
    [x, y, width, height]: [usize; 4],
) -> fmt::Result {
    let (class, radius) = if second_player { ("second", height.min(32) / 2) } else { ("first", 2) };
    write!(
        f,
        r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}"/>"#
    )
}

/// A shape, with the edge that leads to it.
fn write_item(f: &mut fmt::Formatter<'_>, layout: &Layout, item: &Placed) -> fmt::Result {
    let (shape, x, top) = (item.shape, item.centre, item.row * (layout.shape_height + DROP));
    let classes = [(shape.best, "best"), (shape.pruned, "pruned"), (item.repeats, "repeat")];
    write!(
        f,
        r#"<g class="{}">"#,
        classes.iter().find(|(applies, _)| *applies).map_or("node", |(_, class)| class)
    )?;
    if let Some((parent, label)) = item.parent {
        write!(
            f,
            r#"<path d="M{} {}L{x} {}V{top}"/>"#,
            layout.placed[parent].centre,
            top - DROP,
            top - 22
        )?;
        if !label.is_empty() {
            write!(
                f,
                r#"<rect class="halo" x="{}" y="{}" width="8" height="13"/>"#,
                x - 4,
                top - 18
            )?;
            write!(f, r#"<text class="move" x="{x}" y="{}">{}</text>"#, top - 8, escaped(label))?;
        }
    }
    write_box(f, shape.second_player, [x - item.width / 2, top, item.width, layout.shape_height])?;
    for (line, text) in (1..).zip(shape.label.lines()) {
        write!(f, r#"<text x="{x}" y="{}">{}</text>"#, top + line * LINE + 2, escaped(text))?;
    }
    if let Some(value) = shape.value_text() {
        write!(
            f,
            r#"<text class="value" x="{x}" y="{}">{value}</text>"#,
            top + layout.shape_height - 8
        )?;
    }
    writeln!(f, "</g>")
}

fn escaped(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => f.write_char(' '),
            _ => f.write_char(c),
        })
    })
}
