//! The trees of the position on show: its game tree, the steps of alpha-beta in that tree, and its
//! winning strategy.

use serde::{Deserialize, Serialize};

use super::address::{self, Snapshot};
use super::refusal::{Refusal, in_field};
use crate::game::{Position, parse_number, pluralize, with_commas};
use crate::search::Limits;
use crate::solver::{Eval, Solver};
use crate::tree::{Format, Leaves, NodeKind, Pruning, Tree, TreeError, TreeOptions};

const MAX_NODES: u64 = 25_000;
/// A tree that is stepped through is drawn whole, and so must be smaller.
const MAX_STEPPED_NODES: u64 = 2_500;
/// When no depth is asked for, a tree is the deepest that has at most this many nodes.
const HANDY_NODES: u64 = 2_500;
const HANDY_STEPPED_NODES: u64 = 60;
const MAX_HANDY_DEPTH: u64 = 32;
/// A node with more heaps than this could not be read.
const MAX_HEAPS: usize = 32;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
enum Tab {
    #[default]
    Tree,
    AlphaBeta,
    Strategy,
}

/// The tab, and its fields as they were typed.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TreeRequest {
    tab: Tab,
    /// Empty asks for a tree of a handy size.
    depth: String,
    /// Whether the game tree skips the moves after a winning one.
    prune: bool,
    /// Whether theory judges the leaves.
    exact: bool,
    /// A teacher's own values for the leaves of alpha-beta, or else empty.
    leaves: String,
    /// Whether to leave out what a student is to work out.
    blank: bool,
}

#[derive(Serialize)]
pub struct TreeReply {
    summary: String,
    /// A strategy has none.
    depth: Option<u64>,
    /// What follows the # of a link to this tree.
    address: String,
    nodes: Vec<Node>,
    steps: Vec<Step>,
}

/// A node with its heaps as text, since JavaScript would round a large one.
#[derive(Serialize)]
struct Node {
    kind: NodeKind,
    heaps: String,
    value: Option<String>,
    pruned: bool,
    best: bool,
    /// Whether the game is over here.
    end: bool,
    /// Each move, with the index of the node that it leads to.
    children: Vec<(String, usize)>,
}

/// A [`Step`](crate::tree::Step) of alpha-beta, with its numbers as they are shown.
#[derive(Serialize)]
struct Step {
    node: usize,
    window: String,
    value: Option<String>,
    skipped: Vec<usize>,
    sentence: String,
}

impl TreeRequest {
    pub fn eval(&self) -> Eval {
        if self.tab == Tab::Strategy || self.exact { Eval::Exact } else { Eval::None }
    }

    /// The tree as the page draws it.
    pub fn reply(
        &self,
        solver: &mut Solver,
        snapshot: &Snapshot,
        limits: &Limits,
    ) -> Result<TreeReply, Refusal> {
        let (tree, depth) = self.build(solver, &snapshot.position(), limits)?;
        let value_text = |value| with_minus(&tree.value_text(value));
        let nodes = tree.nodes().iter().enumerate().map(|(index, node)| Node {
            kind: node.kind(),
            heaps: tree.label(index),
            value: node.value.map(value_text),
            pruned: node.is_pruned,
            best: node.is_best,
            end: snapshot.setup.rules.game.is_over(node.state()),
            children: node
                .children
                .iter()
                .map(|edge| (edge.played.to_string(), edge.node))
                .collect(),
        });
        let step = |step: crate::tree::Step| {
            let (window, value) =
                (with_minus(&tree.window_text(step.window)), step.value.map(value_text));
            Step { node: step.node, window, value, skipped: step.skipped, sentence: step.sentence }
        };
        let mut steps: Vec<Step> = tree.steps().into_iter().map(step).collect();
        if let Some(last) = steps.last_mut() {
            last.sentence += &tree.saving();
        }
        Ok(TreeReply {
            summary: self.summary(&tree, depth, &snapshot.mover),
            depth,
            address: address::of_position(snapshot, &self.link_keys(&tree, depth)),
            nodes: nodes.collect(),
            steps,
        })
    }

    /// The tree as SVG, in which only the nodes at the indices `open` show their children.
    pub fn picture(
        &self,
        solver: &mut Solver,
        snapshot: &Snapshot,
        open: &[usize],
        limits: &Limits,
    ) -> Result<String, Refusal> {
        let (mut tree, _) = self.build(solver, &snapshot.position(), limits)?;
        tree.collapse(|index| !open.contains(&index));
        Ok(in_field("tree", tree.display(Format::Svg, limits))?.to_string())
    }

    /// The tree, and its depth if it is a game tree.
    fn build(
        &self,
        solver: &mut Solver,
        position: &Position,
        limits: &Limits,
    ) -> Result<(Tree, Option<u64>), Refusal> {
        if position.heaps().len() > MAX_HEAPS {
            return Err(Refusal::new(
                "tree",
                format!("a tree is drawn for at most {MAX_HEAPS} heaps"),
            ));
        }
        let (pruning, max_nodes) = match self.tab {
            Tab::Strategy => {
                let strategy =
                    Tree::strategy(solver, position, false, MAX_NODES, limits, &mut |_| ());
                return Ok((
                    strategy.map_err(|error| refusal(error, "play on a little, and look again"))?,
                    None,
                ));
            }
            Tab::AlphaBeta => (Pruning::AlphaBeta, MAX_STEPPED_NODES),
            Tab::Tree if self.prune => (Pruning::AfterWin, MAX_NODES),
            Tab::Tree => (Pruning::None, MAX_NODES),
        };
        let depth = match self.depth.trim() {
            "" => self.handy_depth(solver, position, limits),
            typed => in_field("tree", parse_number(typed, "a depth"))?,
        };
        let leaves = if self.has_own_leaves() {
            in_field("leaves", self.leaves.parse())?
        } else {
            Leaves::OfGame
        };
        let options = TreeOptions {
            depth: Some(depth),
            pruning,
            leaves,
            blank: self.blank,
            max_nodes,
            ..TreeOptions::default()
        };
        let advice = if depth > 1 { "choose a smaller depth" } else { "it needs smaller heaps" };
        let tree = Tree::of_game(solver, position, &options, limits);
        Ok((tree.map_err(|error| refusal(error, advice))?, Some(depth)))
    }

    fn has_own_leaves(&self) -> bool {
        self.tab == Tab::AlphaBeta && !self.leaves.trim().is_empty()
    }

    /// The depth of the largest tree of a handy size. Past the end of the game a depth adds nothing.
    fn handy_depth(&self, solver: &mut Solver, position: &Position, limits: &Limits) -> u64 {
        let mut size_before = 0;
        let mut is_handy = |depth| {
            let max_nodes = match (self.tab, depth) {
                // No cut-off can happen in a tree of one ply.
                (Tab::AlphaBeta, ..=2) => MAX_STEPPED_NODES,
                (Tab::AlphaBeta, _) => HANDY_STEPPED_NODES,
                _ => HANDY_NODES,
            };
            // Random leaves save the solver the work of judging them.
            let options = TreeOptions {
                depth: Some(depth),
                leaves: Leaves::Random(0),
                max_nodes,
                ..TreeOptions::default()
            };
            let size = Tree::of_game(solver, position, &options, limits)
                .map_or(0, |tree| tree.nodes().len());
            std::mem::replace(&mut size_before, size) < size
        };
        (1..=MAX_HANDY_DEPTH).take_while(|&depth| is_handy(depth)).last().unwrap_or(1)
    }

    /// A sentence on the tree. That of alpha-beta does not give the answer away.
    fn summary(&self, tree: &Tree, depth: Option<u64>, mover: &str) -> String {
        let size = tree.nodes().len() as u64;
        let Some(depth) = depth else {
            return match size {
                0 => format!(
                    "There is no winning strategy for {mover} here: every move loses against best play."
                ),
                _ => format!(
                    "A win for {mover} whatever the replies, in {}.",
                    pluralize(size, "position")
                ),
            };
        };
        let nodes = format!("{} {}", with_commas(size), if size == 1 { "node" } else { "nodes" });
        let more = match (self.tab, tree.pruned_count()) {
            (Tab::AlphaBeta, _) => match leaf_values(tree).count() {
                1 => ", with 1 leaf".to_owned(),
                leaves => format!(", with {} leaves", with_commas(leaves as u64)),
            },
            (_, Some(saved)) => format!(", of which pruning skips {}", with_commas(saved as u64)),
            (_, None) => String::new(),
        };
        format!("Max plays for {mover}. To depth {depth} the tree has {nodes}{more}.")
    }

    /// The keys of an address that bring this tree back.
    fn link_keys(&self, tree: &Tree, depth: Option<u64>) -> Vec<(&'static str, String)> {
        let leaves =
            || leaf_values(tree).map(|value| value.to_string()).collect::<Vec<_>>().join(",");
        let keys = [
            ("tab", Some(self.tab.to_string())),
            ("tree-depth", depth.map(|depth| depth.to_string())),
            ("tree-eval", (self.eval() == Eval::None).then(|| Eval::None.to_string())),
            ("tree-prune", (self.tab == Tab::Tree && !self.prune).then(|| "no".to_owned())),
            ("leaves", self.has_own_leaves().then(leaves)),
        ];
        keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }
}

/// The values of the nodes that have no children, from left to right.
fn leaf_values(tree: &Tree) -> impl Iterator<Item = i32> {
    tree.nodes().iter().filter(|node| node.children.is_empty()).filter_map(|node| node.value)
}

/// Numbers with the printer's minus sign, which is as wide as a plus.
fn with_minus(numbers: &str) -> String {
    numbers.replace('-', "−")
}

fn refusal(error: TreeError, if_too_large: &str) -> Refusal {
    match error {
        TreeError::TooLarge(why) => Refusal::new("tree", format!("{why}; {if_too_large}")),
        TreeError::BadInput(why) => Refusal::new("leaves", why),
        other => Refusal::new("tree", other),
    }
}
