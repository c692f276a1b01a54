//! Where the nodes and moves of a tree go in its picture.
//!
//! Lengths are in pixels, with x to the right and y down. The nodes start at 0, until the picture
//! shifts them below its notes. The layout never depends on a value that an exercise leaves out.

use std::{iter, mem};

use super::nodes::{NodeState, Tree};
use crate::search::{Halt, Limits};
use crate::theory::check_room;

/// The width of a character, in the monospace font of the labels.
pub const CHARACTER_WIDTH: i64 = 8;
pub const LINE_HEIGHT: i64 = 16;
/// The memory that a layout needs for each node and each move.
const BYTES_PER_ITEM: usize = 128;

/// In a tree, the room between neighbours in a ply.
const GAP: i64 = 8;
/// The length of the straight end of an upright edge, which carries the move's label.
const UPRIGHT_STEM: i64 = 30;
/// The room between plies in which the edges fan out, in an upright and in a sideways tree.
const UPRIGHT_FAN: i64 = 24;
const SIDEWAYS_FAN: i64 = 40;
/// The room for text on an upright sheet of paper.
const PAGE: Point = Point { x: 680, y: 960 };

const GRAPH_NODE_HEIGHT: i64 = LINE_HEIGHT + 8;
/// The room that a slide has for a graph. The gaps shrink from their largest to make it fit.
const SLIDE: Point = Point { x: 1240, y: 600 };
const MIN_GAP: Point = Point { x: 10, y: 13 };
const MAX_GAP: Point = Point { x: 56, y: 44 };
/// How often each row of a graph is sorted.
const SWEEPS: usize = 8;
/// With more moves than this a graph is crowded, and those that do not win are drawn faintly.
const MAX_PLAIN_MOVES: usize = 120;
/// The control points that are tried for an arrow lie this far apart.
const BEND_STEP: i64 = 24;
/// The most steps that are tried. In a crowded graph, wide bends would make arrows hard to follow.
const MAX_BEND_STEPS: i64 = 12;
const MAX_BEND_STEPS_IN_A_CROWD: i64 = 2;
/// Only so many of the rows that an arrow passes are looked at, which bounds the work for each.
const MAX_ROWS_CHECKED: usize = 24;
/// The room that an arrow leaves beside a node.
const CLEARANCE: i64 = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub x: i64,
    pub y: i64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Rectangle {
    pub centre: Point,
    pub width: i64,
    pub height: i64,
}

impl Rectangle {
    pub fn top_left(self) -> Point {
        Point { x: self.centre.x - self.width / 2, y: self.centre.y - self.height / 2 }
    }
}

#[derive(Default)]
pub struct Layout {
    pub placed: Vec<Placed>,
    /// The moves of a graph, each a curve and the node that it leads to. Those of a tree are given
    /// by [`Placed::parent`].
    pub arrows: Vec<(Curve, usize)>,
    pub width: i64,
    pub height: i64,
    /// In a tree, the length of the straight end of each edge.
    pub stem: i64,
    /// Whether a tree grows to the right, and not down.
    pub is_sideways: bool,
    /// Whether a graph has so many moves that most must be drawn faintly.
    pub is_crowded: bool,
}

/// One appearance of a node.
#[derive(Default)]
pub struct Placed {
    pub node: usize,
    /// The appearance that it hangs from, and which of that node's moves leads here.
    pub parent: Option<(usize, usize)>,
    /// Whether its children are drawn at an earlier appearance.
    pub repeats: bool,
    pub area: Rectangle,
    /// The width of the label on the move that leads here.
    move_width: i64,
}

impl Layout {
    /// A tree that is wider than `max_upright_width` is laid on its side, if it then fits an
    /// upright page better.
    pub fn of<S: NodeState>(
        tree: &Tree<S>,
        max_upright_width: i64,
        limits: &Limits,
    ) -> Result<Self, Halt> {
        let moves: usize = tree.nodes.iter().map(|node| node.children.len()).sum();
        check_room((moves + tree.nodes.len()) * BYTES_PER_ITEM)?;
        let mut layout = Self::default();
        if tree.is_graph() {
            layout.is_crowded = moves > MAX_PLAIN_MOVES;
            layout.arrows.reserve_exact(moves);
            layout.arrange_graph(tree, limits)?;
        } else if !tree.nodes.is_empty() {
            layout.placed.reserve_exact(moves + 1);
            layout.unfold(tree, limits)?;
            let upright_overflow = layout.arrange_tree(false);
            if layout.width > max_upright_width && layout.arrange_tree(true) >= upright_overflow {
                layout.arrange_tree(false);
            }
            limits.check()?;
        }
        Ok(layout)
    }

    /// Lists the appearances of the nodes breadth first, with their sizes. A node that several
    /// moves lead to is opened only where it first appears.
    fn unfold<S: NodeState>(&mut self, tree: &Tree<S>, limits: &Limits) -> Result<(), Halt> {
        // Every value in a game tree is that of some leaf.
        let leaves = tree.nodes.iter().filter(|node| node.children.is_empty());
        let values = leaves.filter_map(|leaf| leaf.value.filter(|_| tree.has_own_values()));
        let value_width = values.map(|value| text_width(&value.to_string())).max().unwrap_or(0);
        let window_width = text_width("α= β=") + 2 * value_width.max(text_width("___"));
        let mut opened = vec![false; tree.nodes.len()];
        self.placed.push(Placed::default());
        for index in 0.. {
            let Some(&Placed { node, parent, .. }) = self.placed.get(index) else { break };
            limits.check()?;
            let (label, children) = (tree.label(node), &tree.nodes[node].children);
            let has_window = tree.is_for_alpha_beta() && !children.is_empty();
            let lines = label.lines().count().max(1)
                + usize::from(!tree.is_strategy())
                + usize::from(has_window);
            let details_width = if has_window { window_width } else { value_width };
            let move_label =
                parent.map(|(above, nth)| tree.move_label(self.placed[above].node, nth));
            let item = &mut self.placed[index];
            item.area.width = node_width(text_width(&label).max(details_width));
            item.area.height = times(lines) * LINE_HEIGHT + 10;
            item.move_width = move_label.map_or(0, |label| text_width(&label));
            if tree.nodes[node].is_closed {
                continue;
            }
            if mem::replace(&mut opened[node], true) {
                item.repeats = !children.is_empty();
            } else {
                self.placed.extend(children.iter().enumerate().map(|(nth, edge)| Placed {
                    node: edge.node,
                    parent: Some((index, nth)),
                    ..Placed::default()
                }));
            }
        }
        Ok(())
    }

    /// Gives each ply a row, and each subtree a band of its own, so that no edges cross. The result
    /// is larger the more the tree must shrink to fit a page.
    fn arrange_tree(&mut self, is_sideways: bool) -> i64 {
        // A sideways tree is arranged upright, with its nodes turned, and then turned back.
        let length_of =
            |item: &Placed| if is_sideways { item.area.width } else { item.area.height };
        let breadth = self.spread(|item| {
            GAP + if is_sideways { item.area.height } else { item.area.width.max(item.move_width) }
        });
        let widest_move = self.placed.iter().map(|item| item.move_width).max().unwrap_or(0);
        let (stem, fan) = if is_sideways {
            (widest_move + UPRIGHT_STEM - GAP, SIDEWAYS_FAN)
        } else {
            (UPRIGHT_STEM, UPRIGHT_FAN)
        };
        // The appearances come breadth first, so a ply is those whose parents are in the last one.
        let (mut ply, mut top, mut length) = (0..1, 0, 0);
        while !ply.is_empty() {
            for item in &mut self.placed[ply.clone()] {
                length = length.max(top + length_of(item));
                let (x, y) = (item.area.centre.x, top + length_of(item) / 2);
                item.area.centre = if is_sideways { Point { x: y, y: x } } else { Point { x, y } };
            }
            let hangs_from_ply = |item: &&Placed| item.parent.is_some_and(|(at, _)| at < ply.end);
            ply =
                ply.end..ply.end + self.placed[ply.end..].iter().take_while(hangs_from_ply).count();
            top = length + fan + stem;
        }
        (self.width, self.height) = if is_sideways { (length, breadth) } else { (breadth, length) };
        (self.stem, self.is_sideways) = (stem, is_sideways);
        (self.width * PAGE.y).max(self.height * PAGE.x)
    }

    /// Sets each x, given the room that an appearance needs in its ply, and gives the whole width.
    ///
    /// Each appearance comes after its parent. So one pass up finds the widths of the bands, one
    /// pass down their left edges, and one more up centres each parent over its children.
    fn spread(&mut self, room: impl Fn(&Placed) -> i64) -> i64 {
        let count = self.placed.len();
        let (mut below, mut bands) = (vec![0; count], vec![0; count]);
        for (index, item) in self.placed.iter().enumerate().rev() {
            bands[index] = room(item).max(below[index]);
            if let Some((parent, _)) = item.parent {
                below[parent] += bands[index];
            }
        }
        let (mut free, mut lefts) = (vec![0; count], vec![0; count]);
        for (index, item) in self.placed.iter().enumerate() {
            if let Some((parent, _)) = item.parent {
                lefts[index] = free[parent];
                free[parent] += bands[index];
            }
            free[index] = lefts[index] + (bands[index] - below[index]) / 2;
        }
        drop((below, free));
        let mut first_and_last_child: Vec<Option<(i64, i64)>> = vec![None; count];
        for (index, item) in self.placed.iter_mut().enumerate().rev() {
            let (left, half) = (lefts[index], room(item) / 2);
            let middle = first_and_last_child[index]
                .map_or(left + bands[index] / 2, |(first, last)| first.midpoint(last));
            let x = middle.clamp(left + half, left + bands[index] - half);
            item.area.centre.x = x;
            if let Some((parent, _)) = item.parent {
                first_and_last_child[parent].get_or_insert((x, x)).0 = x;
            }
        }
        bands[0]
    }

    /// Lays out a graph in rows, so that every move points down (Sugiyama's method).
    ///
    /// A position's row is the length of the longest line to it. Within a row, positions are sorted
    /// by where their neighbours are, and an arrow bends to pass the nodes in its way.
    fn arrange_graph<S: NodeState>(
        &mut self,
        graph: &Tree<S>,
        limits: &Limits,
    ) -> Result<(), Halt> {
        let (mut row_of, mut rows) = (vec![0; graph.nodes.len()], Vec::<Vec<usize>>::new());
        for node in 0..graph.nodes.len() {
            limits.check()?;
            let width = node_width(text_width(&graph.label(node)));
            let area = Rectangle { width, height: GRAPH_NODE_HEIGHT, ..Rectangle::default() };
            self.placed.push(Placed { node, area, ..Placed::default() });
            for edge in &graph.nodes[node].children {
                row_of[edge.node] = row_of[edge.node].max(row_of[node] + 1);
            }
            rows.resize_with(rows.len().max(row_of[node] + 1), Vec::new);
            rows[row_of[node]].push(node);
        }
        let moves = || {
            let nodes = graph.nodes.iter().enumerate();
            nodes.flat_map(|(from, node)| node.children.iter().map(move |edge| (from, edge.node)))
        };
        self.place_rows(&rows);
        for _ in 0..SWEEPS {
            limits.check()?;
            // For each node, the sum and the count of the x of itself and of its neighbours.
            let x = |node: usize| self.placed[node].area.centre.x;
            let mut sums: Vec<(i64, i64)> = (0..row_of.len()).map(|node| (x(node), 1)).collect();
            for (one, other) in moves().flat_map(|(from, to)| [(from, to), (to, from)]) {
                sums[one] = (sums[one].0 + x(other), sums[one].1 + 1);
            }
            for row in &mut rows {
                row.sort_by_key(|&node| sums[node].0 / sums[node].1);
            }
            self.place_rows(&rows);
        }
        for (from, to) in moves() {
            limits.check()?;
            let curve = self.route(from, to, &rows[row_of[from] + 1..row_of[to]]);
            self.arrows.push((curve, to));
        }
        self.move_into_view();
        Ok(())
    }

    /// Centres each row on x = 0.
    fn place_rows(&mut self, rows: &[Vec<usize>]) {
        let width_of =
            |row: &Vec<usize>| row.iter().map(|&node| self.placed[node].area.width).sum();
        let widths: Vec<i64> = rows.iter().map(width_of).collect();
        let spare =
            iter::zip(rows, &widths).map(|(row, width)| (SLIDE.x - width) / times(row.len()));
        let gap = Point {
            x: spare.min().unwrap_or(0).clamp(MIN_GAP.x, MAX_GAP.x),
            y: (SLIDE.y / times(rows.len()) - GRAPH_NODE_HEIGHT).clamp(MIN_GAP.y, MAX_GAP.y),
        };
        for (number, (row, width)) in (0..).zip(iter::zip(rows, widths)) {
            let y = GRAPH_NODE_HEIGHT / 2 + number * (GRAPH_NODE_HEIGHT + gap.y);
            let mut left = -(width + gap.x * (times(row.len()) - 1)) / 2;
            for &node in row {
                let area = &mut self.placed[node].area;
                area.centre = Point { x: left + area.width / 2, y };
                left += area.width + gap.x;
            }
            self.height = y + GRAPH_NODE_HEIGHT / 2;
        }
    }

    /// The curve from the border of one node to that of another which passes behind the fewest
    /// nodes. `between` are the rows between the two, each from left to right.
    fn route(&self, from: usize, to: usize, between: &[Vec<usize>]) -> Curve {
        let (from, to) = (self.placed[from].area, self.placed[to].area);
        let (start, end) = (from.centre, to.centre);
        let middle = Point { x: start.x.midpoint(end.x), y: start.y.midpoint(end.y) };
        let bent = |steps| Curve([start, Point { x: middle.x + steps * BEND_STEP, ..middle }, end]);
        // Arrows down one column would lie on each other, so the longer bend further, on alternate
        // sides.
        let rows = times(between.len());
        let least = if start.x == end.x && !self.is_crowded { rows } else { 0 };
        let side = if rows % 2 == 0 { 1 } else { -1 };
        let most = least + if self.is_crowded { MAX_BEND_STEPS_IN_A_CROWD } else { MAX_BEND_STEPS };
        let (mut fewest_hits, mut best) = (usize::MAX, bent(0));
        for curve in (least..=most).flat_map(|steps| [bent(side * steps), bent(-side * steps)]) {
            let passed = between.iter().take(MAX_ROWS_CHECKED);
            let hits = passed.filter(|row| self.hits_a_node(curve, row)).count();
            if hits < fewest_hits {
                (fewest_hits, best) = (hits, curve);
            }
            if hits == 0 {
                break;
            }
        }
        best.part(best.crossing(from, 0.0), best.crossing(to, 1.0))
    }

    fn hits_a_node(&self, curve: Curve, row: &[usize]) -> bool {
        let y = self.placed[row[0]].area.centre.y;
        let [top, bottom] = [-1, 1].map(|side| curve.x_at_height(y + side * GRAPH_NODE_HEIGHT / 2));
        let (left, right) = (top.min(bottom) - CLEARANCE, top.max(bottom) + CLEARANCE);
        let side = |node: usize, sign: i64| {
            self.placed[node].area.centre.x + sign * self.placed[node].area.width / 2
        };
        let next = row.partition_point(|&node| side(node, 1) < left);
        row.get(next).is_some_and(|&node| side(node, -1) <= right)
    }

    /// Shifts a graph right until it starts at x = 0, and sets the width.
    fn move_into_view(&mut self) {
        let of_nodes =
            self.placed.iter().map(|item| item.area.centre.x.abs() + item.area.width / 2);
        let of_arrows = self.arrows.iter().map(|(Curve([start, control, end]), _)| {
            // A curve lies within its ends and the points halfway from them to its control point.
            start.x.midpoint(control.x).abs().max(end.x.midpoint(control.x).abs())
        });
        let half = of_nodes.chain(of_arrows).max().unwrap_or(0);
        self.shift(Point { x: half, y: 0 });
        self.width = 2 * half;
    }

    pub fn shift(&mut self, by: Point) {
        let centres = self.placed.iter_mut().map(|item| &mut item.area.centre);
        for point in centres.chain(self.arrows.iter_mut().flat_map(|(curve, _)| &mut curve.0)) {
            *point = Point { x: point.x + by.x, y: point.y + by.y };
        }
    }
}

/// A quadratic Bézier curve: its start, its control point and its end. The control point is halfway
/// down, so y grows evenly as the curve's parameter goes from 0 to 1.
#[derive(Clone, Copy)]
pub struct Curve(pub [Point; 3]);

impl Curve {
    /// The control point of the part between two parameters. If they are equal, it is the point of
    /// the curve there.
    fn control(self, s: f64, t: f64) -> Point {
        let weights = [(1.0 - s) * (1.0 - t), s * (1.0 - t) + t * (1.0 - s), s * t];
        let mean = |of: fn(&Point) -> i64| -> f64 {
            self.0.iter().zip(weights).map(|(point, weight)| of(point) as f64 * weight).sum()
        };
        Point { x: mean(|point| point.x).round() as i64, y: mean(|point| point.y).round() as i64 }
    }

    fn part(self, from: f64, to: f64) -> Self {
        Self([self.control(from, from), self.control(from, to), self.control(to, to)])
    }

    fn x_at_height(self, y: i64) -> i64 {
        let [start, _, end] = self.0;
        let t = (y - start.y) as f64 / (end.y - start.y) as f64;
        self.control(t, t).x
    }

    /// The parameter at which the curve leaves the node that lies at `inside`, found by halving.
    fn crossing(self, node: Rectangle, mut inside: f64) -> f64 {
        let mut outside = 0.5;
        for _ in 0..12 {
            let t = inside.midpoint(outside);
            let Point { x, y } = self.control(t, t);
            let is_within = (x - node.centre.x).abs() <= node.width / 2
                && (y - node.centre.y).abs() <= node.height / 2;
            if is_within { inside = t } else { outside = t }
        }
        outside
    }
}

fn node_width(text_width: i64) -> i64 {
    text_width.max(3 * CHARACTER_WIDTH) + 12
}

/// A count as a factor of a length.
pub fn times(count: usize) -> i64 {
    i64::try_from(count).unwrap_or(i64::MAX)
}

/// The width of the longest line.
pub fn text_width(text: &str) -> i64 {
    times(text.lines().map(|line| line.chars().count()).max().unwrap_or(0)) * CHARACTER_WIDTH
}
