//! Where the shapes of a figure go: a row for each ply, and each subtree in a column of its own,
//! so that no edges cross. A shape that is shared is opened only where it first appears.

use super::figure::{Figure, Shape};
use crate::collections::Queue;

/// The width of a character, in the monospace font of the labels.
pub(super) const CHARACTER: usize = 8;
pub(super) const LINE: usize = 16;
const PADDING: usize = 16;
const GAP: usize = 10;

/// One appearance of a shape.
pub(super) struct Placed<'a> {
    pub shape: &'a Shape,
    /// The appearance above it, and the label of the edge from there.
    pub parent: Option<(usize, &'a str)>,
    /// Whether its children are drawn at an earlier appearance.
    pub repeats: bool,
    pub row: usize,
    pub centre: usize,
    pub width: usize,
}

pub(super) struct Layout<'a> {
    pub placed: Vec<Placed<'a>>,
    pub width: usize,
    pub rows: usize,
    /// The height of every shape.
    pub shape_height: usize,
}

impl<'a> Layout<'a> {
    pub fn of(figure: &'a Figure) -> Self {
        let mut placed = unfold(figure);
        // Each appearance comes after its parent, so one pass up finds the widths of the columns,
        // one pass down their left edges, and one more up centres the parents.
        let mut below = vec![0; placed.len()];
        let mut columns = vec![0; placed.len()];
        for (index, item) in placed.iter().enumerate().rev() {
            let label = item.parent.map_or(0, |(_, label)| text_width(label));
            columns[index] = below[index].max(item.width.max(label) + GAP);
            if let Some((parent, _)) = item.parent {
                below[parent] += columns[index];
            }
        }
        let mut free = vec![0; placed.len()];
        let mut lefts = vec![0; placed.len()];
        for (index, item) in placed.iter().enumerate() {
            if let Some((parent, _)) = item.parent {
                lefts[index] = free[parent];
                free[parent] += columns[index];
            }
            free[index] = lefts[index] + (columns[index] - below[index]) / 2;
        }
        let mut spans: Vec<Option<(usize, usize)>> = vec![None; placed.len()];
        for (index, item) in placed.iter_mut().enumerate().rev() {
            let (left, half) = (lefts[index], item.width.midpoint(GAP));
            let middle = spans[index]
                .map_or(left + columns[index] / 2, |(first, last)| first.midpoint(last));
            item.centre = middle.clamp(left + half, left + columns[index] - half);
            if let Some((parent, _)) = item.parent {
                spans[parent] =
                    Some((item.centre, spans[parent].map_or(item.centre, |(_, last)| last)));
            }
        }
        let lines =
            |shape: &Shape| shape.label.lines().count().max(1) + usize::from(shape.value.is_some());
        Self {
            width: columns.first().copied().unwrap_or(0),
            rows: placed.last().map_or(0, |item| item.row + 1),
            shape_height: figure.shapes.iter().map(lines).max().unwrap_or(0) * LINE + 10,
            placed,
        }
    }
}

/// The appearances, breadth first.
fn unfold(figure: &Figure) -> Vec<Placed<'_>> {
    let mut opened = vec![false; figure.shapes.len()];
    let mut waiting: Queue<_> = figure.shapes.first().map(|_| (0, None, 0)).into_iter().collect();
    let mut placed = Vec::new();
    while let Some((place, parent, row)) = waiting.pop() {
        let shape = &figure.shapes[place];
        let repeats = std::mem::replace(&mut opened[place], true) && !shape.edges.is_empty();
        if !repeats {
            waiting.extend(
                shape
                    .edges
                    .iter()
                    .map(|edge| (edge.to, Some((placed.len(), edge.label.as_str())), row + 1)),
            );
        }
        let width = text_width(&shape.label).max(2 * CHARACTER) + PADDING;
        placed.push(Placed { shape, parent, repeats, row, centre: 0, width });
    }
    placed
}

pub(super) fn text_width(text: &str) -> usize {
    text.lines().map(|line| line.chars().count()).max().unwrap_or(0) * CHARACTER
}
