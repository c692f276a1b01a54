//! Writes a tree in each format. The writers of text and of DOT are here.

use std::fmt::{self, Display, Formatter, Write};

use super::builder::TreeError;
use super::nodes::{Node, NodeKind, NodeState, Tree};
use super::picture::Picture;
use super::{svg, tikz};
use crate::collections::Stack;
use crate::search::Limits;
use crate::text::wrapped;

/// Deeper lines of text say their ply and are indented no further, so their length stays bounded.
const MAX_INDENT: usize = 32;
/// Graphviz cannot place a node that is thousands of characters wide, so lines are broken here.
const DOT_LINE_LENGTH: usize = 200;
/// Graphviz reads at most 16,384 bytes between two quotes, so a longer string is written as
/// `"..." + "..."` in pieces of this many lines.
const DOT_PIECE_LINES: usize = 10;

/// A way to write a tree for people. JSON is the tree's `Serialize`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub enum Format {
    /// For reading in a terminal.
    Text,
    /// For Graphviz.
    Dot,
    /// A picture.
    Svg,
    /// A picture for LaTeX.
    Tikz,
}

impl<S: NodeState> Tree<S> {
    /// The tree in `format`. A picture is laid out now, so that all that is left is to write it.
    ///
    /// # Errors
    ///
    /// If `limits` stop the layout of a picture, or the tree is too large for the format.
    pub fn display(
        &self,
        format: Format,
        limits: &Limits,
    ) -> Result<Box<dyn Display + '_>, TreeError> {
        Ok(match format {
            Format::Text => Box::new(self),
            Format::Dot => Box::new(fmt::from_fn(|f| self.write_dot(f))),
            Format::Svg => {
                let picture = Picture::of(self, svg::MAX_UPRIGHT_WIDTH, limits)?;
                Box::new(fmt::from_fn(move |f| svg::write_picture(f, &picture)))
            }
            Format::Tikz => {
                let picture = Picture::of(self, tikz::MAX_UPRIGHT_WIDTH, limits)?;
                tikz::check_size(&picture)?;
                Box::new(fmt::from_fn(move |f| tikz::write_picture(f, &picture)))
            }
        })
    }

    /// The tree in Graphviz's DOT language.
    pub fn to_dot(&self) -> String {
        fmt::from_fn(|f| self.write_dot(f)).to_string()
    }

    /// The tree as an SVG picture.
    ///
    /// # Panics
    ///
    /// If the memory runs out. [`Self::display`] gives that as an error.
    pub fn to_svg(&self) -> String {
        let picture = self.display(Format::Svg, &Limits::default());
        picture.unwrap_or_else(|error| panic!("{error}")).to_string()
    }

    /// A strategy as numbered steps. They are not nested, so a deep strategy reads as easily as a
    /// shallow one, and each position is explained once.
    fn write_instructions(&self, f: &mut Formatter) -> fmt::Result {
        if self.root().children.is_empty() {
            return writeln!(f, "At {}, the game is over and you have won.", self.label(0));
        }
        // There is a step for the root, and for each position in which the winner has a move.
        let has_step = |&(index, node): &(usize, &Node<S>)| {
            index == 0 || node.kind == NodeKind::Or && !node.children.is_empty()
        };
        let with_steps = (1..).zip(self.nodes.iter().enumerate().filter(has_step));
        // The step of an OR node gives its move, and that of an AND node lists its replies.
        let mut steps = vec![0; self.nodes.len()];
        with_steps.clone().for_each(|(step, (index, _))| steps[index] = step);
        for (step, (index, node)) in with_steps {
            write!(f, "{step}. At {}, ", self.label(index))?;
            if node.kind == NodeKind::And {
                writeln!(f, "they move first.")?;
                self.write_replies(f, index, &steps)?;
                continue;
            }
            write!(f, "{}.", self.instruction(node, 0))?;
            let theirs = node.children[0].node;
            if self.nodes[theirs].children.is_empty() {
                writeln!(f, " You have won.")?;
            } else if steps[theirs] > 0 {
                writeln!(f, " Answer their reply as in step {}.", steps[theirs])?;
            } else {
                steps[theirs] = step;
                writeln!(f)?;
                self.write_replies(f, theirs, &steps)?;
            }
        }
        Ok(())
    }

    fn write_replies(&self, f: &mut Formatter, theirs: usize, steps: &[usize]) -> fmt::Result {
        for (nth, reply) in self.nodes[theirs].children.iter().enumerate() {
            write!(f, "   If they {}, ", self.instruction(&self.nodes[theirs], nth))?;
            match steps[reply.node] {
                0 => writeln!(f, "you have won."),
                next if next < steps[theirs] => writeln!(f, "go back to step {next}."),
                next => writeln!(f, "go to step {next}."),
            }?;
        }
        Ok(())
    }

    fn instruction(&self, node: &Node<S>, nth: usize) -> String {
        let edge = &node.children[nth];
        node.state.instruction(&self.game, &edge.played, &self.nodes[edge.node].state)
    }

    /// A tree of Max and Min, with each ply indented further.
    fn write_outline(&self, f: &mut Formatter) -> fmt::Result {
        self.write_node(f, 0)?;
        // Each node from the root down, with the number of its next move.
        let mut line = Stack::from([(0, 0)]);
        while let Some((parent, nth)) = line.pop() {
            let Some(edge) = self.nodes[parent].children.get(nth) else { continue };
            for &(above, next) in line.iter().take(MAX_INDENT - 1) {
                f.write_str(if next < self.nodes[above].children.len() { "│  " } else { "   " })?;
            }
            line.push((parent, nth + 1));
            if line.len() > MAX_INDENT {
                write!(f, "(ply {}) ", line.len())?;
            }
            self.write_move(f, parent, nth)?;
            self.write_node(f, edge.node)?;
            line.push((edge.node, 0));
        }
        Ok(())
    }

    /// Each position of a graph in turn, with its moves under it.
    fn write_positions(&self, f: &mut Formatter) -> fmt::Result {
        for (index, node) in self.nodes.iter().enumerate() {
            self.write_node(f, index)?;
            for (nth, edge) in node.children.iter().enumerate() {
                self.write_move(f, index, nth)?;
                let mark = if self.nodes[edge.node].is_p_position() { " *" } else { "" };
                writeln!(f, "[{}]{mark}", self.label(edge.node))?;
            }
        }
        Ok(())
    }

    fn write_move(&self, f: &mut Formatter, node: usize, nth: usize) -> fmt::Result {
        let branch = if nth + 1 < self.nodes[node].children.len() { "├─" } else { "└─" };
        write!(f, "{branch} {} → ", self.move_label(node, nth))
    }

    fn write_node(&self, f: &mut Formatter, index: usize) -> fmt::Result {
        let node = &self.nodes[index];
        let player = match node.kind {
            NodeKind::Max => " Max",
            NodeKind::Min => " Min",
            _ => "",
        };
        write!(f, "[{}]{player}", self.label(index))?;
        self.details(node).try_for_each(|detail| write!(f, " {detail}"))?;
        if self.is_for_alpha_beta() && self.cuts_off(node) {
            f.write_str(" (cut-off)")?;
        }
        let mark = match (node.is_best, node.is_pruned) {
            (true, _) => " *",
            (_, true) => " (pruned)",
            _ => "",
        };
        writeln!(f, "{mark}")
    }

    /// The value of a node and its α and β, or the spaces to write them in, as far as it has them.
    fn details(&self, node: &Node<S>) -> impl Iterator<Item = String> {
        let space = || self.options.blank.then(|| "___".to_owned());
        let value = node.value.map(|value| self.value_text(value)).or_else(space);
        value.into_iter().chain(self.shown_window(node))
    }

    /// Whether the search visits a node, and skips some of its moves.
    fn cuts_off(&self, node: &Node<S>) -> bool {
        !node.is_pruned && node.children.last().is_some_and(|last| self.nodes[last.node].is_pruned)
    }

    fn write_dot(&self, f: &mut Formatter) -> fmt::Result {
        const FONT: &str = "fontname=\"sans-serif\"";
        // The look of a node, and of the moves that lead to it.
        let style = |node: &Node<S>| {
            if node.is_best || node.is_p_position() {
                ", color=darkorange, penwidth=3"
            } else if node.is_pruned {
                ", color=gray70, fontcolor=gray60, style=dashed"
            } else {
                ""
            }
        };
        let mut notes = self.notes.join("\n");
        if !self.is_strategy() && !self.is_graph() {
            notes.push_str("\nMax moves at a box, and Min at an ellipse.");
        }
        // In a graph, keeping the moves in their order would only make more of them cross.
        let ordering = if self.is_graph() { "" } else { " ordering=out," };
        let notes = dot_string(&notes);
        writeln!(f, "digraph bouton {{\n  graph [label={notes}, labelloc=t,{ordering} {FONT}];")?;
        writeln!(f, "  node [{FONT}];\n  edge [{FONT}, fontsize=10];")?;
        for (index, node) in self.nodes.iter().enumerate() {
            let mut label = self.label(index);
            self.details(node).for_each(|detail| label.extend(["\n", &detail]));
            let is_round =
                matches!(node.kind, NodeKind::And | NodeKind::Min) || node.is_p_position();
            let (label, shape) = (dot_string(&label), if is_round { "ellipse" } else { "box" });
            writeln!(f, "  n{index} [label={label}, shape={shape}{}];", style(node))?;
            for (nth, edge) in node.children.iter().enumerate() {
                let (label, style) = (self.move_label(index, nth), style(&self.nodes[edge.node]));
                writeln!(f, "  n{index} -> n{} [label={}{style}];", edge.node, dot_string(&label))?;
            }
        }
        writeln!(f, "}}")
    }
}

/// The tree as text.
impl<S: NodeState> Display for Tree<S> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.introduction)?;
        match self.nodes.first().map(Node::kind) {
            None => Ok(()),
            Some(NodeKind::Or | NodeKind::And) => self.write_instructions(f),
            Some(NodeKind::Max | NodeKind::Min) => self.write_outline(f),
            Some(NodeKind::Either) => self.write_positions(f),
        }
    }
}

/// Anyone's text as a quoted label. Graphviz reads backslashes and HTML entities even there.
fn dot_string(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        for (number, line) in wrapped(text, DOT_LINE_LENGTH).enumerate() {
            if number > 0 {
                f.write_str(if number % DOT_PIECE_LINES == 0 { "\\n\" + \"" } else { "\\n" })?;
            }
            line.chars().try_for_each(|c| match c {
                '"' | '\\' => write!(f, "\\{c}"),
                '&' => f.write_str("&amp;"),
                _ if c.is_control() => f.write_char(' '),
                _ => f.write_char(c),
            })?;
        }
        f.write_char('"')
    })
}
