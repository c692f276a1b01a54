//! SVG: the start of every picture, table and plot, and the canvas on which a tree is drawn.
//!
//! A picture brings its own background, so it is legible on any page. On a screen it follows the
//! reader's choice of light or dark, and on paper it is always light.

use std::fmt::{self, Display, Formatter, Write};

use super::layout::{Curve, Point, Rectangle};
use super::nodes::NodeState;
use super::picture::{Canvas, Emphasis, Font, Paint, Picture};

/// A sheet of paper takes an upright tree of this width at four fifths of its size.
pub const MAX_UPRIGHT_WIDTH: i64 = 900;

/// A CSS selector, its style, and what the dark theme changes.
pub type Style = (&'static str, &'static str, &'static str);

const PAGE_STYLES: &[Style] = &[
    ("text", "font:13px 'DejaVu Sans Mono',Menlo,Consolas,monospace;white-space:pre", ""),
    ("text", "text-anchor:middle;fill:#1f2430", "fill:#e9ebf0"),
    (".title", "text-anchor:start;font-weight:bold", ""),
    (".note", "text-anchor:start", ""),
    (".end", "text-anchor:end", ""),
    (".page", "fill:#fff", "fill:#171a21"),
];

const TREE_STYLES: &[Style] = &[
    (".value", "font-weight:bold", ""),
    (".move", "font-size:11px;fill:#454c5c", "fill:#bcc2cf"),
    ("path", "fill:none;stroke:#7b8394;stroke-width:1.2", ""),
    (".first", "fill:#dcebff;stroke:#2f6ac0", "fill:#1d3557;stroke:#7db0f5"),
    (".second", "fill:#fde4e6;stroke:#bd3f52", "fill:#52232c;stroke:#f291a0"),
    (".lost", "fill:#ffd58f;stroke:#b35f00;stroke-width:2", "fill:#6b3f00;stroke:#ffb347"),
    (".empty", "fill:#fff;stroke:#7b8394", "fill:#171a21"),
    (".cut", "fill:#c1121f", "fill:#ff6b6b"),
    (".best path,.best .first,.best .second", "stroke:#c96f00;stroke-width:3", "stroke:#ffb347"),
    (".pruned .first,.pruned .second", "fill:#f4f4f2", "fill:#20232b"),
    (
        ".pruned path,.pruned .first,.pruned .second",
        "stroke:#9a9da6;stroke-dasharray:3 3",
        "stroke:#666c79",
    ),
    (".pruned text", "fill:#6f747f", "fill:#9398a3"),
    (".repeat .first,.repeat .second", "fill:none;stroke-dasharray:4 3", "fill:none"),
    (".winning path", "stroke:#d07400;stroke-width:1;marker-end:url(#winning-head)", ""),
    (".faint path", "stroke-opacity:.22;stroke-width:.6;marker-end:none", ""),
];

/// Opens a picture, and paints its background. The styles apply only within the `svg` element, so
/// that it can be put into a page or a notebook beside others.
pub fn begin(
    f: &mut Formatter,
    class: &str,
    [width, height]: [impl Display; 2],
    title: &str,
    styles: &[Style],
) -> fmt::Result {
    let size = format!(r#"width="{width}" height="{height}""#);
    writeln!(
        f,
        r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}" role="img" class="{class}">"#
    )?;
    writeln!(f, "<title>{}</title>\n<style>", xml_text(title))?;
    let rule = |selectors: &str, style: &str| {
        format!(".{class} {}{{{style}}}\n", selectors.replace(',', &format!(",.{class} ")))
    };
    let all = PAGE_STYLES.iter().chain(styles);
    let light: String = all.clone().map(|(selectors, light, _)| rule(selectors, light)).collect();
    let changed = all.filter(|(.., dark)| !dark.is_empty());
    let dark: String = changed.map(|(selectors, _, dark)| rule(selectors, dark)).collect();
    writeln!(f, "{light}@media screen and (prefers-color-scheme:dark){{\n{dark}}}\n</style>")?;
    writeln!(f, r#"<rect class="page" {size} rx="8"/>"#)
}

/// Writes anyone's text in the style of `class`, or centred on its point if that has no style.
pub fn text(f: &mut Formatter, class: impl Display, x: f64, y: f64, text: &str) -> fmt::Result {
    let [x, y] = [x, y].map(|length| length.round() as i64);
    write!(f, r#"<text class="{class}" x="{x}" y="{y}">{}</text>"#, xml_text(text))
}

/// Writes the name of an axis that runs up the page.
pub fn upward_text(f: &mut Formatter, x: f64, y: f64, text: &str) -> fmt::Result {
    writeln!(f, r#"<text transform="translate({x} {y:.0})rotate(-90)">{}</text>"#, xml_text(text))
}

pub fn write_picture<S: NodeState>(f: &mut Formatter, picture: &Picture<S>) -> fmt::Result {
    begin(f, "bouton-tree", [picture.width, picture.height], &picture.tree.title, TREE_STYLES)?;
    if picture.tree.is_graph() {
        for (id, colour) in [("head", "#7b8394"), ("winning-head", "#d07400")] {
            writeln!(
                f,
                r#"<marker id="{id}" markerWidth="6" markerHeight="5" refX="5" refY="2.5" orient="auto"><polygon points="0,0 6,2.5 0,5" fill="{colour}"/></marker>"#
            )?;
        }
    }
    picture.draw(&mut SvgCanvas(f))?;
    writeln!(f, "</svg>")
}

pub struct SvgCanvas<'a, 'f>(pub &'a mut Formatter<'f>);

impl Canvas for SvgCanvas<'_, '_> {
    fn begin_group(&mut self, emphasis: Emphasis) -> fmt::Result {
        write!(self.0, r#"<g class="{emphasis}">"#)
    }

    fn end_group(&mut self) -> fmt::Result {
        self.0.write_str("</g>\n")
    }

    fn rectangle(&mut self, paint: Paint, area: Rectangle) -> fmt::Result {
        let (Point { x, y }, Rectangle { width, height, .. }) = (area.top_left(), area);
        let radius = paint.corner_radius(height);
        write!(
            self.0,
            r#"<rect class="{paint}" x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}"/>"#
        )
    }

    fn branch(&mut self, [a, b, c]: [Point; 3]) -> fmt::Result {
        write!(self.0, r#"<path d="M{} {}L{} {} {} {}"/>"#, a.x, a.y, b.x, b.y, c.x, c.y)
    }

    fn arrow(&mut self, Curve([a, b, c]): Curve) -> fmt::Result {
        write!(self.0, r#"<path d="M{} {}Q{} {} {} {}""#, a.x, a.y, b.x, b.y, c.x, c.y)?;
        self.0.write_str(r#" marker-end="url(#head)"/>"#)
    }

    fn text(&mut self, font: Font, at: Point, words: &str) -> fmt::Result {
        text(self.0, font, at.x as f64, at.y as f64, words)
    }
}

/// Anyone's text, as the content of an XML element.
fn xml_text(text: &str) -> impl Display {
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
