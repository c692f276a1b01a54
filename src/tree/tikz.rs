//! A picture for LaTeX, drawn by its package `tikz`. It shrinks to fit the page that it is put on.

use std::fmt::{self, Display, Formatter, Write};

use super::builder::TreeError;
use super::layout::{Curve, Point, Rectangle};
use super::nodes::NodeState;
use super::picture::{Canvas, Emphasis, Font, Paint, Picture};
use crate::text::with_commas;

/// A wider upright tree would shrink too far between the margins of a LaTeX page.
pub const MAX_UPRIGHT_WIDTH: i64 = 680;
/// A pixel in TeX's points. At this size a character of a 10-point typewriter font fills its room.
const PIXEL: f64 = 0.66;
/// TeX computes with numbers below 16,384.
const MAX_PIXELS: i64 = 16_000;
/// More nodes and arrows than this would fill the memory that TeX has by default.
const MAX_SHAPES: usize = 5_000;

/// A style for each font, paint and emphasis.
const STYLES: &str = r"  line width=0.6pt,
  every node/.style={inner sep=0pt, font=\fontsize{10}{10}\ttfamily\upshape\frenchspacing},
  title font/.style={anchor=base west}, note font/.style={anchor=base west},
  label font/.style={anchor=base},
  value font/.style={anchor=base, font=\fontsize{10}{10}\rmfamily\upshape\bfseries},
  move font/.style={anchor=base, scale=0.8},
  first box/.style={draw=blue!60!black, fill=blue!10},
  second box/.style={draw=red!60!black, fill=red!10},
  lost box/.style={draw=orange!70!black, fill=orange!40, line width=1.2pt},
  empty box/.style={draw=black!50, fill=white}, page box/.style={fill=white},
  line/.style={draw=black!55}, arrow/.style={line, -stealth},
  cut box/.style={fill=red!70!black}, plain/.style={},
  best/.style={draw=orange!80!black, line width=1.6pt},
  pruned/.style={draw=black!40, densely dashed, fill=black!4},
  repeat/.style={densely dashed, fill=none},
  winning/.style={draw=orange!85!black, line width=0.7pt},
  faint/.style={draw=black!13, line width=0.3pt, -},
";

/// Checks that TeX can hold the picture.
pub fn check_size<S: NodeState>(picture: &Picture<S>) -> Result<(), TreeError> {
    let shapes = picture.layout.placed.len() + picture.layout.arrows.len();
    let excess = if shapes > MAX_SHAPES {
        format!("has more than {} nodes and arrows", with_commas(MAX_SHAPES as u64))
    } else if picture.width.max(picture.height) > MAX_PIXELS {
        format!("is more than {} pixels across", with_commas(MAX_PIXELS.unsigned_abs()))
    } else {
        return Ok(());
    };
    let advice = "which is too much for TeX; draw less, or draw it as SVG";
    Err(TreeError::NotReached(format!("the picture {excess}, {advice}")))
}

pub fn write_picture<S: NodeState>(f: &mut Formatter, picture: &Picture<S>) -> fmt::Result {
    let [width, height] = [picture.width, picture.height].map(|side| side as f64 * PIXEL);
    writeln!(f, r"% Put \usepackage{{tikz}} in the preamble, and \input this file.")?;
    writeln!(
        f,
        r"{{\pgfmathsetmacro\boutonscale{{min(1, 0.99*\linewidth/{width:.0}, 0.88*\textheight/{height:.0})}}%"
    )?;
    writeln!(f, r"\noindent\scalebox{{\boutonscale}}{{%")?;
    write!(f, "\\begin{{tikzpicture}}[x={PIXEL}pt, y=-{PIXEL}pt,\n{STYLES}")?;
    writeln!(f, "]\n\\useasboundingbox (0,0) rectangle ({},{});", picture.width, picture.height)?;
    picture.draw(&mut TikzCanvas { f, emphasis: Emphasis::Plain })?;
    writeln!(f, "\\end{{tikzpicture}}}}}}%")
}

struct TikzCanvas<'a, 'f> {
    f: &'a mut Formatter<'f>,
    emphasis: Emphasis,
}

impl Canvas for TikzCanvas<'_, '_> {
    fn begin_group(&mut self, emphasis: Emphasis) -> fmt::Result {
        self.emphasis = emphasis;
        Ok(())
    }

    fn end_group(&mut self) -> fmt::Result {
        self.begin_group(Emphasis::Plain)
    }

    fn rectangle(&mut self, paint: Paint, area: Rectangle) -> fmt::Result {
        let is_node = !matches!(paint, Paint::Page | Paint::Cut);
        let group = if is_node { self.emphasis } else { Emphasis::Plain };
        let radius = paint.corner_radius(area.height) as f64 * PIXEL;
        let [corner, size] = [area.top_left(), Point { x: area.width, y: area.height }].map(pair);
        writeln!(
            self.f,
            r"\path[{paint} box, {group}, rounded corners={radius:.1}pt] {corner} rectangle +{size};"
        )
    }

    fn branch(&mut self, points: [Point; 3]) -> fmt::Result {
        let [a, b, c] = points.map(pair);
        writeln!(self.f, r"\path[line, {}, fill=none] {a} -- {b} -- {c};", self.emphasis)
    }

    /// The same curve as a cubic one has its control points two thirds of the way to the old one.
    fn arrow(&mut self, Curve([start, control, end]): Curve) -> fmt::Result {
        let towards = |from: Point| Point {
            x: (from.x + 2 * control.x) / 3,
            y: (from.y + 2 * control.y) / 3,
        };
        let [a, b, c, d] = [start, towards(start), towards(end), end].map(pair);
        writeln!(self.f, r"\path[arrow, {}] {a} .. controls {b} and {c} .. {d};", self.emphasis)
    }

    fn text(&mut self, font: Font, at: Point, text: &str) -> fmt::Result {
        let colour = if self.emphasis == Emphasis::Pruned { ", text=black!55" } else { "" };
        writeln!(self.f, r"\node[{font} font{colour}] at {} {{{}}};", pair(at), tex_text(text))
    }
}

fn pair(Point { x, y }: Point) -> impl Display {
    fmt::from_fn(move |f| write!(f, "({x},{y})"))
}

/// Anyone's text, for TeX. A sign that could be a command, or join the next in a ligature, is asked
/// of the typewriter font by its code.
fn tex_text(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|c| match c {
            '×' => f.write_str(r"$\times$"),
            'α' => f.write_str(r"$\alpha$"),
            'β' => f.write_str(r"$\beta$"),
            '∞' => f.write_str(r"$\infty$"),
            '≥' => f.write_str(r"$\geq$"),
            '-' | ',' => write!(f, "{c}{{}}"),
            '+' | '.' | ':' | '(' | ')' => f.write_char(c),
            _ if c.is_ascii_punctuation() => write!(f, r"{{\symbol{{{}}}}}", u32::from(c)),
            _ if c.is_control() => f.write_char(' '),
            _ => f.write_char(c),
        })
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_text_becomes_a_command() {
        let written = super::tex_text("\\x{%}--è\n$").to_string();
        let signs = r"{\symbol{92}}x{\symbol{123}}{\symbol{37}}{\symbol{125}}";
        assert_eq!(written, format!(r"{signs}-{{}}-{{}}è {{\symbol{{36}}}}"));
    }
}
