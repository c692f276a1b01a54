//! Draws a tree on a [`Canvas`]: its notes, its legend, and its nodes and moves.

use std::{fmt, iter};

use super::layout::{
    CHARACTER_WIDTH, Curve, LINE_HEIGHT, Layout, Placed, Point, Rectangle, text_width, times,
};
use super::nodes::{Node, NodeKind, NodeState, Tree};
use crate::search::{Halt, Limits};
use crate::text::wrapped;

pub const MARGIN: i64 = 20;
/// The distance between the lines of the notes.
pub const NOTE_HEIGHT: i64 = 19;
/// The least width for the notes.
const MIN_WIDTH: i64 = 70 * CHARACTER_WIDTH;
/// The room that the legend takes below the notes.
const LEGEND_HEIGHT: i64 = 46;

/// The shapes that a picture is made of. `svg.rs` and `tikz.rs` each know how to write them.
pub trait Canvas {
    /// Starts a group of shapes that have one emphasis. Groups are not nested.
    fn begin_group(&mut self, emphasis: Emphasis) -> fmt::Result;

    fn end_group(&mut self) -> fmt::Result;

    fn rectangle(&mut self, paint: Paint, area: Rectangle) -> fmt::Result;

    /// Two straight lines through these points.
    fn branch(&mut self, points: [Point; 3]) -> fmt::Result;

    /// A curve with a head at its end.
    fn arrow(&mut self, curve: Curve) -> fmt::Result;

    /// One line of text, whose baseline passes through `at`.
    fn text(&mut self, font: Font, at: Point, text: &str) -> fmt::Result;
}

/// How a rectangle is filled and outlined. Like the next two, it gives its name to a style.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Paint {
    /// A node of the first player, or an N-position.
    First,
    /// A node of the second player.
    Second,
    /// A P-position.
    Lost,
    /// A position whose outcome is not shown, or the space in which to write a value.
    Empty,
    /// A patch of the page, which hides a line behind a label.
    Page,
    /// The bar across a move that is cut off.
    Cut,
}

/// How a node, or the move that leads to it, stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Emphasis {
    Plain,
    /// On the best line.
    Best,
    /// Never visited.
    Pruned,
    /// A node whose moves are drawn where it first appears.
    Repeat,
    /// A move to a P-position.
    Winning,
    /// One of so many moves that they must recede for the rest to be read.
    Faint,
}

/// What a text is. A title and a note start at their point, and the others are centred on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Font {
    Title,
    Note,
    Label,
    Value,
    Move,
}

impl Paint {
    fn of<S: NodeState>(node: &Node<S>) -> Self {
        match (node.kind, node.value) {
            (NodeKind::Or | NodeKind::Max, _) | (NodeKind::Either, Some(1)) => Self::First,
            (NodeKind::And | NodeKind::Min, _) => Self::Second,
            (NodeKind::Either, Some(-1)) => Self::Lost,
            (NodeKind::Either, _) => Self::Empty,
        }
    }

    /// Nodes differ in form as well as in colour, so a picture can be printed in black and white.
    pub fn corner_radius(self, height: i64) -> i64 {
        if matches!(self, Self::Second | Self::Lost) { height.min(28) / 2 } else { 1 }
    }
}

/// The paint of a sample, which is an arrow if it has none, its emphasis, and what it means.
type LegendEntry = (Option<Paint>, Emphasis, &'static str);

const STRATEGY_LEGEND: &[LegendEntry] = &[
    (Some(Paint::First), Emphasis::Plain, "You move: one move wins (OR)"),
    (Some(Paint::Second), Emphasis::Plain, "They move: every reply loses (AND)"),
    (Some(Paint::First), Emphasis::Repeat, "shown elsewhere"),
];
const TREE_LEGEND: &[LegendEntry] = &[
    (Some(Paint::First), Emphasis::Plain, "Max"),
    (Some(Paint::Second), Emphasis::Plain, "Min"),
    (Some(Paint::First), Emphasis::Best, "best line"),
    (Some(Paint::Cut), Emphasis::Pruned, "cut-off"),
    (Some(Paint::First), Emphasis::Pruned, "never visited"),
];
const GRAPH_LEGEND: &[LegendEntry] = &[
    (Some(Paint::First), Emphasis::Plain, "N-position"),
    (Some(Paint::Lost), Emphasis::Plain, "P-position"),
    (Some(Paint::Empty), Emphasis::Plain, "not known"),
    (None, Emphasis::Winning, "winning move"),
    (None, Emphasis::Plain, "move"),
    (None, Emphasis::Faint, "move"),
];

/// A tree that is laid out, and ready to be drawn.
pub struct Picture<'a, S: NodeState> {
    pub tree: &'a Tree<S>,
    pub layout: Layout,
    pub width: i64,
    pub height: i64,
    /// The lines of the notes.
    notes: Vec<(Font, &'a str)>,
    /// All that a tree of its kind can need.
    legend: &'static [LegendEntry],
}

impl<'a, S: NodeState> Picture<'a, S> {
    pub fn of(tree: &'a Tree<S>, max_upright_width: i64, limits: &Limits) -> Result<Self, Halt> {
        let mut layout = Layout::of(tree, max_upright_width, limits)?;
        let legend = match tree.nodes.first().map(Node::kind) {
            None => &[],
            Some(NodeKind::Or | NodeKind::And) => STRATEGY_LEGEND,
            Some(NodeKind::Max | NodeKind::Min) => TREE_LEGEND,
            Some(NodeKind::Either) => GRAPH_LEGEND,
        };
        let inner = layout.width.max(MIN_WIDTH).max(legend.iter().map(entry_width).sum());
        let length = usize::try_from(inner / CHARACTER_WIDTH).unwrap_or(usize::MAX);
        let notes = note_lines(&tree.notes, length);
        let legend_height = if legend.is_empty() { 0 } else { LEGEND_HEIGHT };
        let top = MARGIN + times(notes.len()) * NOTE_HEIGHT + legend_height;
        layout.shift(Point { x: MARGIN + (inner - layout.width) / 2, y: top });
        let (width, height) = (inner + 2 * MARGIN, top + layout.height + MARGIN);
        Ok(Self { tree, layout, width, height, notes, legend })
    }

    pub fn draw(&self, canvas: &mut impl Canvas) -> fmt::Result {
        draw_notes(canvas, &self.notes)?;
        self.draw_legend(canvas)?;
        // The winning moves come last, so that they lie on top of the others.
        for emphasis in [Emphasis::Faint, Emphasis::Plain, Emphasis::Winning] {
            for &(curve, _) in self.arrows(emphasis) {
                canvas.begin_group(emphasis)?;
                canvas.arrow(curve)?;
                canvas.end_group()?;
            }
        }
        self.layout.placed.iter().try_for_each(|item| {
            canvas.begin_group(self.emphasis(item))?;
            self.draw_move_to(canvas, item)?;
            self.draw_node(canvas, item)?;
            canvas.end_group()
        })
    }

    fn emphasis(&self, item: &Placed) -> Emphasis {
        let node = &self.tree.nodes[item.node];
        match (node.is_best, node.is_pruned, item.repeats) {
            (true, ..) => Emphasis::Best,
            (_, true, _) => Emphasis::Pruned,
            (.., true) => Emphasis::Repeat,
            _ => Emphasis::Plain,
        }
    }

    /// The moves of a graph that have an emphasis.
    fn arrows(&self, emphasis: Emphasis) -> impl Iterator<Item = &(Curve, usize)> {
        let other = if self.layout.is_crowded { Emphasis::Faint } else { Emphasis::Plain };
        self.layout.arrows.iter().filter(move |&&(_, to)| {
            emphasis == if self.tree.nodes[to].is_p_position() { Emphasis::Winning } else { other }
        })
    }

    /// Draws the entries of the legend that the picture needs.
    fn draw_legend(&self, canvas: &mut impl Canvas) -> fmt::Result {
        let is_needed = |&&(paint, emphasis, _): &&LegendEntry| match (paint, emphasis) {
            (None, _) => self.arrows(emphasis).next().is_some(),
            (Some(paint), Emphasis::Plain) => self.tree.nodes.iter().any(|n| Paint::of(n) == paint),
            _ => self.layout.placed.iter().any(|item| self.emphasis(item) == emphasis),
        };
        let (mut left, y) = (MARGIN, MARGIN + times(self.notes.len()) * NOTE_HEIGHT + 14);
        for entry @ &(paint, emphasis, meaning) in self.legend.iter().filter(is_needed) {
            let [start, centre, end] = [0, 12, 24].map(|x| Point { x: left + x, y });
            canvas.begin_group(emphasis)?;
            match paint {
                None => canvas.arrow(Curve([start, centre, end])),
                Some(Paint::Cut) => {
                    canvas.branch([start, centre, end])?;
                    canvas.rectangle(Paint::Cut, Rectangle { centre, width: 4, height: 16 })
                }
                Some(paint) => canvas.rectangle(paint, Rectangle { centre, width: 24, height: 16 }),
            }?;
            canvas.end_group()?;
            canvas.text(Font::Note, Point { x: left + 30, y: y + 5 }, meaning)?;
            left += entry_width(entry);
        }
        Ok(())
    }

    /// The edge fans out from the parent, and then runs straight to the node under its label.
    fn draw_move_to(&self, canvas: &mut impl Canvas, item: &Placed) -> fmt::Result {
        let Some((parent, nth)) = item.parent else { return Ok(()) };
        let parent = &self.layout.placed[parent];
        let (from, to) = (parent.area.centre, item.area.centre);
        let (label, stem) = (self.tree.move_label(parent.node, nth), self.layout.stem);
        let bar = if self.layout.is_sideways {
            let start = Point { x: from.x + parent.area.width / 2, ..from };
            let end = Point { x: to.x - item.area.width / 2, ..to };
            canvas.branch([start, Point { x: end.x - stem, ..end }, end])?;
            canvas.text(Font::Move, Point { x: end.x - stem / 2 + 3, y: end.y - 4 }, &label)?;
            Rectangle { centre: Point { x: end.x - stem + 4, ..end }, width: 4, height: 16 }
        } else {
            let start = Point { y: from.y + parent.area.height / 2, ..from };
            let end = Point { y: to.y - item.area.height / 2, ..to };
            canvas.branch([start, Point { y: end.y - stem, ..end }, end])?;
            if !label.is_empty() {
                let centre = Point { y: end.y - 12, ..end };
                canvas.rectangle(Paint::Page, Rectangle { centre, width: 8, height: 13 })?;
                canvas.text(Font::Move, Point { y: end.y - 8, ..end }, &label)?;
            }
            Rectangle { centre: Point { y: end.y - stem + 5, ..end }, width: 16, height: 4 }
        };
        if self.tree.nodes[item.node].is_pruned && !self.tree.nodes[parent.node].is_pruned {
            canvas.rectangle(Paint::Cut, bar)?;
        }
        Ok(())
    }

    fn draw_node(&self, canvas: &mut impl Canvas, item: &Placed) -> fmt::Result {
        let (node, area) = (&self.tree.nodes[item.node], item.area);
        canvas.rectangle(Paint::of(node), area)?;
        let mut at = Point { x: area.centre.x, y: area.top_left().y + LINE_HEIGHT + 1 };
        for line in self.tree.label(item.node).lines() {
            canvas.text(Font::Label, at, line)?;
            at.y += LINE_HEIGHT;
        }
        // A graph shows an outcome by the node's form alone, so that its rows can lie close.
        if node.kind == NodeKind::Either {
            return Ok(());
        }
        if node.is_closed {
            let beyond = if self.layout.is_sideways {
                Point { x: at.x + area.width / 2 + 11, y: area.centre.y }
            } else {
                Point { y: area.centre.y + area.height / 2 + 11, ..at }
            };
            canvas.text(Font::Move, beyond, "...")?;
        }
        if let Some(value) = node.value {
            canvas.text(Font::Value, Point { y: at.y + 1, ..at }, &self.tree.value_text(value))?;
        } else if self.tree.options.blank {
            let centre = Point { y: at.y - 4, ..at };
            canvas.rectangle(Paint::Empty, Rectangle { centre, width: 26, height: 17 })?;
        }
        let Some(window) = self.tree.shown_window(node) else { return Ok(()) };
        canvas.text(Font::Label, Point { y: at.y + LINE_HEIGHT + 2, ..at }, &window)
    }
}

/// The lines of some paragraphs, of which the first is the heading.
pub fn note_lines(notes: &[String], length: usize) -> Vec<(Font, &str)> {
    let fonts = iter::once(Font::Title).chain(iter::repeat(Font::Note));
    let lines = iter::zip(fonts, notes)
        .flat_map(|(font, note)| wrapped(note, length).map(move |line| (font, line)));
    lines.collect()
}

/// Draws those lines at the top of a picture.
pub fn draw_notes(canvas: &mut impl Canvas, lines: &[(Font, &str)]) -> fmt::Result {
    (0..).zip(lines).try_for_each(|(number, &(font, line))| {
        canvas.text(font, Point { x: MARGIN, y: MARGIN + 12 + number * NOTE_HEIGHT }, line)
    })
}

fn entry_width((.., meaning): &LegendEntry) -> i64 {
    text_width(meaning) + 44
}
