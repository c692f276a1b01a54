//! Alpha-beta as the textbooks give it, as a pass over a tree whose leaves have values.
//!
//! ```text
//! value(node, α, β):
//!     for each child, from left to right:
//!         v = value(child, α, β)
//!         at Max: best = max(best, v), α = max(α, best)
//!         at Min: best = min(best, v), β = min(β, best)
//!         if α ≥ β: stop                  (a cut-off)
//!     return best
//! ```
//!
//! A [`Stack`] of frames takes the place of the recursion.

use super::nodes::{Edge, NodeKind, Tree, Window};
use crate::collections::Stack;
use crate::text::pluralize;

/// One thing that alpha-beta does, with the state of its node afterwards.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The place in [`Tree::nodes`] of the node that it is at.
    pub node: usize,
    /// What happens there.
    pub event: Event,
    /// α and β.
    pub window: Window,
    /// The best value that the node has seen so far.
    pub value: Option<i32>,
    /// At a cut-off, the children that are never visited.
    pub skipped: Vec<usize>,
    /// What happens and why, in plain words.
    pub sentence: String,
}

/// The kinds of [`Step`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The search comes down to a node that has children.
    Enter,
    /// It comes down to a leaf, and reads its value.
    Leaf,
    /// A node receives the value of a child.
    Update,
    /// α ≥ β, so a node's other children are skipped.
    CutOff,
    /// A node is done, and hands its value up.
    Return,
}

/// A node whose children are being tried: what one call of a recursive alpha-beta would hold.
#[derive(Clone, Copy, Default)]
struct Frame {
    node: usize,
    window: Window,
    /// The nodes at which α and β got their values.
    alpha_from: usize,
    beta_from: usize,
    best: Option<i32>,
    /// How many children have been tried.
    tried: usize,
    /// The value of the last of them.
    last: i32,
}

impl Frame {
    fn receive(&mut self, value: i32, kind: NodeKind) {
        (self.tried, self.last) = (self.tried + 1, value);
        if kind == NodeKind::Max {
            self.best = Some(self.best.map_or(value, |best| best.max(value)));
            if self.window.alpha.is_none_or(|alpha| value > alpha) {
                (self.window.alpha, self.alpha_from) = (Some(value), self.node);
            }
        } else {
            self.best = Some(self.best.map_or(value, |best| best.min(value)));
            if self.window.beta.is_none_or(|beta| value < beta) {
                (self.window.beta, self.beta_from) = (Some(value), self.node);
            }
        }
    }

    fn is_cut_off(&self) -> bool {
        matches!(self.window, Window { alpha: Some(alpha), beta: Some(beta) } if alpha >= beta)
    }
}

impl Tree {
    /// Runs alpha-beta, and tells `observe` of each event. It reads only the values of the leaves.
    fn alpha_beta(&self, mut observe: impl FnMut(Event, &Frame)) {
        let mut line = Stack::from([Frame::default()]);
        while let Some(mut frame) = line.pop() {
            let node = &self.nodes[frame.node];
            if node.children.is_empty() {
                frame.best = node.value;
                observe(Event::Leaf, &frame);
            } else if let Some(next) = node.children.get(frame.tried) {
                if frame.tried == 0 {
                    observe(Event::Enter, &frame);
                }
                if !frame.is_cut_off() {
                    line.push(frame);
                    line.push(Frame { node: next.node, best: None, tried: 0, ..frame });
                    continue;
                }
                observe(Event::CutOff, &frame);
                observe(Event::Return, &frame);
            } else {
                observe(Event::Return, &frame);
            }
            if let (Some(mut parent), Some(value)) = (line.pop(), frame.best) {
                parent.receive(value, self.nodes[parent.node].kind);
                observe(Event::Update, &parent);
                line.push(parent);
            }
        }
    }

    /// Gives each node that alpha-beta visits its last α and β and the value that it returns, and
    /// marks the others as pruned.
    pub(super) fn mark_alpha_beta(&mut self) {
        let mut results = vec![None; self.nodes.len()];
        self.alpha_beta(|_, frame| results[frame.node] = Some((frame.best, frame.window)));
        for (node, result) in self.nodes.iter_mut().zip(results) {
            match result {
                Some((value, window)) => (node.value, node.window) = (value, Some(window)),
                None => node.is_pruned = true,
            }
        }
    }

    /// The steps of alpha-beta in their order, if the tree was built for it. A blank tree has the
    /// steps of its key.
    pub fn steps(&self) -> Vec<Step> {
        let mut steps = Vec::new();
        if self.is_for_alpha_beta() {
            self.alpha_beta(|event, frame| {
                let Frame { node, window, best: value, tried, .. } = *frame;
                let untried = self.nodes[node].children[tried..].iter().map(|edge| edge.node);
                let skipped = if event == Event::CutOff { untried.collect() } else { Vec::new() };
                let sentence = self.sentence(event, frame);
                steps.push(Step { node, event, window, value, skipped, sentence });
            });
        }
        steps
    }

    fn sentence(&self, event: Event, frame: &Frame) -> String {
        let (node, here) = (&self.nodes[frame.node], self.label(frame.node));
        let is_max = node.kind == NodeKind::Max;
        let player = if is_max { "Max" } else { "Min" };
        let [alpha, beta] = self.bounds_text(frame.window);
        let best = frame.best.map(|best| self.value_text(best)).unwrap_or_default();
        match event {
            Event::Enter => {
                format!("{player} is to move at [{here}], with α = {alpha} and β = {beta}.")
            }
            Event::Leaf => format!("The leaf [{here}] has the value {best}."),
            Event::Update => {
                let Edge { played, .. } = &node.children[frame.tried - 1];
                let value = self.value_text(frame.last);
                let (name, bound) = if is_max { ("α", alpha) } else { ("β", beta) };
                format!(
                    "At [{here}], the move {played} gives {value}. \
                     {player}'s best so far is {best}, and {name} = {bound}."
                )
            }
            Event::CutOff => {
                let reason = if is_max {
                    let above = self.label(frame.beta_from);
                    format!(
                        "Max can get at least {best} here, but Min can already hold Max to {beta} \
                         by another move at [{above}]. So Min gains nothing by coming here"
                    )
                } else {
                    let above = self.label(frame.alpha_from);
                    format!(
                        "Min can hold Max to at most {best} here, but Max can already get {alpha} \
                         by another move at [{above}]. So Max gains nothing by coming here"
                    )
                };
                let skipped = pluralize((node.children.len() - frame.tried) as u64, "move");
                format!(
                    "Cut-off at [{here}], since α = {alpha} ≥ β = {beta}. {reason}, \
                     and the search skips {skipped}."
                )
            }
            Event::Return if frame.node == 0 => {
                format!("The search ends: [{here}] has the value {best}.")
            }
            Event::Return => format!("[{here}] returns {best}."),
        }
    }
}
