//! The trees of the position on show: its game tree, the steps of alpha-beta in that tree, and its
//! winning strategy.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::input::{Refusal, in_field, to_json, write_address};
use crate::app::play::session::History;
use crate::app::play::setup::Setup;
use crate::game::Position;
use crate::search::Limits;
use crate::solver::{Eval, Solver};
use crate::text::{parse_number, pluralize, pluralize_grouped, with_commas};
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
    /// Asks for an SVG picture, in which only the nodes at these indices show their children.
    open: Option<Vec<usize>>,
    /// Whether to leave out what a student is to work out.
    blank: bool,
}

#[derive(Serialize)]
struct TreeReply {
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

    /// The tree of the start of `setup`, or its picture, as JSON. `mover` is who is to move there.
    pub fn reply(
        &self,
        solver: &mut Solver,
        setup: Setup,
        mover: &str,
        limits: &Limits,
    ) -> Result<String, Refusal> {
        let (mut tree, depth) = self.build(solver, &setup.start, limits)?;
        if let Some(open) = &self.open {
            tree.collapse(|index| !open.contains(&index));
            let picture = in_field("tree", tree.display(Format::Svg, limits))?;
            return Ok(json!({ "text": picture.to_string() }).to_string());
        }
        // The printer's minus sign is as wide as a plus.
        let with_minus = |numbers: String| numbers.replace('-', "−");
        let value_text = |value| with_minus(tree.value_text(value));
        let nodes = tree.nodes().iter().enumerate().map(|(index, node)| Node {
            kind: node.kind(),
            heaps: tree.label(index),
            value: node.value.map(value_text),
            pruned: node.is_pruned,
            best: node.is_best,
            end: setup.rules.game.is_over(node.state()),
            children: node.children.iter().map(|to| (to.played.to_string(), to.node)).collect(),
        });
        let step = |step: crate::tree::Step| {
            let window = with_minus(tree.window_text(step.window));
            let value = step.value.map(value_text);
            Step { node: step.node, window, value, skipped: step.skipped, sentence: step.sentence }
        };
        let (nodes, mut steps) =
            (nodes.collect(), tree.steps().into_iter().map(step).collect_vec());
        if let Some(last) = steps.last_mut() {
            last.sentence += &tree.saving();
        }
        let (summary, address) =
            (self.summary(&tree, depth, mover), self.link(&tree, depth, setup));
        Ok(to_json(&TreeReply { summary, depth, address, nodes, steps }))
    }

    /// The tree, and its depth if it is a game tree.
    fn build(
        &self,
        solver: &mut Solver,
        position: &Position,
        limits: &Limits,
    ) -> Result<(Tree, Option<u64>), Refusal> {
        if position.heaps().len() > MAX_HEAPS {
            let why = format!("a tree is drawn for at most {MAX_HEAPS} heaps");
            return Err(Refusal::new("tree", why));
        }
        let (pruning, max_nodes) = match self.tab {
            Tab::Strategy => {
                let tree = Tree::strategy(solver, position, false, MAX_NODES, limits, &mut |_| ());
                return Ok((with_advice(tree, "play on a little, and look again")?, None));
            }
            Tab::AlphaBeta => (Pruning::AlphaBeta, MAX_STEPPED_NODES),
            Tab::Tree if self.prune => (Pruning::AfterWin, MAX_NODES),
            Tab::Tree => (Pruning::None, MAX_NODES),
        };
        let depth = Some(match self.depth.trim() {
            "" => self.handy_depth(solver, position, limits),
            typed => in_field("tree", parse_number(typed, "a depth"))?,
        });
        let leaves = self.has_own_leaves().then(|| self.leaves.parse()).transpose();
        let (leaves, blank) = (in_field("leaves", leaves)?.unwrap_or_default(), self.blank);
        let options = TreeOptions { depth, pruning, leaves, blank, ..Default::default() };
        let advice =
            if depth > Some(1) { "choose a smaller depth" } else { "it needs smaller heaps" };
        let tree = Tree::of_game(solver, position, &options, max_nodes, limits);
        Ok((with_advice(tree, advice)?, depth))
    }

    fn has_own_leaves(&self) -> bool {
        self.tab == Tab::AlphaBeta && !self.leaves.trim().is_empty()
    }

    /// The depth of the largest tree of a handy size. Past the end of the game a depth adds nothing.
    fn handy_depth(&self, solver: &mut Solver, position: &Position, limits: &Limits) -> u64 {
        // Random leaves save the solver the work of judging them.
        let mut options = TreeOptions { leaves: Leaves::Random(0), ..TreeOptions::default() };
        let mut size_before = 0;
        let mut is_handy = |depth| {
            options.depth = Some(depth);
            let max_nodes = match (self.tab, depth) {
                // No cut-off can happen in a tree of one ply.
                (Tab::AlphaBeta, ..=2) => MAX_STEPPED_NODES,
                (Tab::AlphaBeta, _) => HANDY_STEPPED_NODES,
                _ => HANDY_NODES,
            };
            let tree = Tree::of_game(solver, position, &options, max_nodes, limits);
            let size = tree.map_or(0, |tree| tree.nodes().len());
            std::mem::replace(&mut size_before, size) < size
        };
        (1..=MAX_HANDY_DEPTH).take_while(|&depth| is_handy(depth)).last().unwrap_or(1)
    }

    /// A sentence on the tree. That of alpha-beta does not give the answer away.
    fn summary(&self, tree: &Tree, depth: Option<u64>, mover: &str) -> String {
        let size = tree.nodes().len() as u64;
        if size == 0 {
            let why = "every move loses against best play";
            return format!("There is no winning strategy for {mover} here: {why}.");
        }
        let Some(depth) = depth else {
            let positions = pluralize(size, "position");
            return format!("A win for {mover} whatever the replies, in {positions}.");
        };
        let leaves = leaf_values(tree).count() as u64;
        let more = match (self.tab, tree.pruned_count()) {
            (Tab::AlphaBeta, _) => format!(", with {}", pluralize_grouped(leaves, "leaf")),
            (_, Some(saved)) => format!(", of which pruning skips {}", with_commas(saved as u64)),
            (_, None) => String::new(),
        };
        let nodes = pluralize_grouped(size, "node");
        format!("Max plays for {mover}. To depth {depth} the tree has {nodes}{more}.")
    }

    /// The address that brings this tree back.
    fn link(&self, tree: &Tree, depth: Option<u64>, setup: Setup) -> String {
        let keys = [
            Some(format!("tab={}", self.tab)),
            depth.map(|depth| format!("tree-depth={depth}")),
            (self.eval() == Eval::None).then(|| "tree-eval=none".to_owned()),
            (self.tab == Tab::Tree && !self.prune).then(|| "tree-prune=no".to_owned()),
            self.has_own_leaves().then(|| format!("leaves={}", leaf_values(tree).join(","))),
        ];
        format!("{}&{}", write_address(&History::new(setup)), keys.iter().flatten().join("&"))
    }
}

/// The values of the nodes that have no children, from left to right.
fn leaf_values(tree: &Tree) -> impl Iterator<Item = i32> {
    tree.nodes().iter().filter(|node| node.children.is_empty()).filter_map(|node| node.value)
}

fn with_advice(built: Result<Tree, TreeError>, if_too_large: &str) -> Result<Tree, Refusal> {
    built.map_err(|error| match error {
        TreeError::TooLarge(why) => Refusal::new("tree", format!("{why}; {if_too_large}")),
        TreeError::BadInput(why) => Refusal::new("leaves", why),
        other => Refusal::new("tree", other),
    })
}
