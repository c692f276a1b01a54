//! The game tree of a heap game: its nodes, their minimax values, what pruning skips, and the
//! words that go with it.

use std::mem;

use rustc_hash::FxHashSet;

use super::builder::{Builder, TreeError};
use super::nodes::{Edge, Leaves, Node, NodeKind, Pruning, Tree, TreeOptions, position_in_rules};
use crate::collections::Stack;
use crate::game::{Game, Position, Random, Rules, Turns};
use crate::search::{Halt, Limits};
use crate::solver::Solver;
use crate::text::{capital, pluralize};

/// A random leaf has a value from 1 to this.
const MAX_RANDOM_VALUE: u64 = 20;

impl Tree {
    /// The game tree of `position`, with Max to move. The solver's `Eval` judges the horizon.
    ///
    /// # Errors
    ///
    /// If the options do not fit the tree, it has more than `max_nodes`, the rule is at fault, or
    /// `limits` stop the work.
    pub fn of_game(
        solver: &mut Solver,
        position: &Position,
        options: &TreeOptions,
        max_nodes: u64,
        limits: &Limits,
    ) -> Result<Self, TreeError> {
        let rules = solver.rules().clone();
        let merge = options.merge && rules.game.has_independent_heaps();
        let options = &TreeOptions { merge, ..options.clone() };
        let is_plain = options.leaves == Leaves::OfGame && options.pruning == Pruning::None;
        if options.share && !is_plain {
            let refusal = "a graph of positions has no pruning, and no leaves to give values to";
            return Err(TreeError::BadInput(refusal.to_owned()));
        }
        let build =
            |options: &TreeOptions| build(&rules.game, position, options, max_nodes, limits);
        if rules.game.heaps_can_grow() && !options.share {
            // A tree would repeat a cycle until it was too large. The graph is smaller, and shows it.
            build(&TreeOptions { share: true, ..options.clone() })?;
        }
        let nodes = build(options)?;
        let mut tree = Self { options: options.clone(), ..Self::new(rules.game.clone(), nodes) };
        let valued = tree.value_leaves(solver, limits);
        // A fault of the rule comes first, since it may be why the leaves do not fit.
        rules.game.check_rule()?;
        valued?;
        if !options.blank {
            tree.solve();
        } else if is_plain && options.depth.is_none() {
            // The rule tells who has won a finished game, so a whole tree needs no values at all.
            tree.nodes.iter_mut().for_each(|node| node.value = None);
        }
        tree.describe(&rules);
        Ok(tree)
    }

    fn value_leaves(&mut self, solver: &mut Solver, limits: &Limits) -> Result<(), TreeError> {
        let options = &self.options;
        if options.leaves == Leaves::OfGame && options.depth.is_some() {
            solver.prepare_for(&self.nodes[0].state, limits);
            limits.check()?;
        }
        let leaves: Vec<&mut Node> =
            self.nodes.iter_mut().filter(|node| node.children.is_empty()).collect();
        let values: Vec<i32> = match &options.leaves {
            Leaves::Given(values) => values.clone(),
            Leaves::Random(seed) => {
                let mut random = Random::new(*seed);
                leaves.iter().map(|_| 1 + random.below(MAX_RANDOM_VALUE) as i32).collect()
            }
            Leaves::OfGame => {
                let value = |Node { kind, state, .. }: &Node| {
                    let for_mover = if self.game.is_over(state) {
                        solver.rules().play.outcome_with_no_move()
                    } else {
                        solver.known_outcome(state)
                    };
                    (if *kind == NodeKind::Min { -for_mover } else { for_mover }).sign() as i32
                };
                leaves.iter().map(|leaf| value(leaf)).collect()
            }
        };
        if leaves.len() != values.len() {
            let (needed, given) = (pluralize(leaves.len() as u64, "value"), values.len());
            let refusal = format!("the tree needs {needed}, one for each leaf, but got {given}");
            return Err(TreeError::BadInput(refusal));
        }
        if options.pruning == Pruning::AfterWin && values.iter().any(|v| !(-1..=1).contains(v)) {
            let refusal = "stopping at a win needs leaves of -1, 0 and +1; others need alpha-beta";
            return Err(TreeError::BadInput(refusal.to_owned()));
        }
        for (leaf, value) in leaves.into_iter().zip(values) {
            leaf.value = Some(value);
        }
        Ok(())
    }

    /// Works out all that follows from the values of the leaves.
    fn solve(&mut self) {
        if self.is_for_alpha_beta() {
            self.mark_alpha_beta();
        } else {
            self.back_up_values();
        }
        if self.options.pruning == Pruning::AfterWin {
            self.mark_moves_after_wins();
        }
        if !self.is_graph() {
            self.mark_best_line();
        }
    }

    /// Minimax. Each node comes before its children, so one pass from the end values them all.
    fn back_up_values(&mut self) {
        for index in (0..self.nodes.len()).rev() {
            let node = &self.nodes[index];
            let values = self.children(node).filter_map(|child| child.value);
            let best = match node.kind {
                NodeKind::Max => values.max(),
                NodeKind::Min => values.min(),
                // In a graph each value is for whoever is to move there.
                _ => values.map(|value| -value).max(),
            };
            self.nodes[index].value = best.or(node.value);
        }
    }

    /// From the root, follows the first child that has its parent's value.
    fn mark_best_line(&mut self) {
        let mut next = Some(0);
        while let Some(index) = next {
            self.nodes[index].is_best = true;
            let node = &self.nodes[index];
            let mut children = node.children.iter().map(|edge| edge.node);
            next = children.find(|&child| self.nodes[child].value == node.value);
        }
    }

    /// Marks as pruned the moves after a winning one, with all that lies below them.
    fn mark_moves_after_wins(&mut self) {
        let nodes = &mut self.nodes;
        for parent in 0..nodes.len() {
            let win = Some(if nodes[parent].kind == NodeKind::Max { 1 } else { -1 });
            let mut is_skipped = nodes[parent].is_pruned;
            for nth in 0..nodes[parent].children.len() {
                let child = nodes[parent].children[nth].node;
                nodes[child].is_pruned = is_skipped;
                is_skipped |= nodes[child].value == win;
            }
        }
    }

    /// Writes the title and the notes. An exercise and its key differ only in the last note, which
    /// is one line, so that their pictures have the same layout.
    fn describe(&mut self, rules: &Rules) {
        let options = &self.options;
        let subject = position_in_rules(&self.root().state, rules);
        let reach = options.depth.map(|depth| format!(" to depth {depth}")).unwrap_or_default();
        let size =
            pluralize(self.nodes.len() as u64, if options.share { "position" } else { "node" });
        let heading = format!("{subject}{reach}: {size}");
        // With values of someone's own, it does not matter who would win the game.
        let rule = if self.has_own_values() { rules.game.rule() } else { rules.summary() };
        let method = self.method();
        let (last_note, legend) = if options.blank {
            self.title = format!("{heading}.");
            let task = match options.pruning {
                _ if options.share => "Mark each position as N or P.",
                Pruning::None => "Fill in the value of each node for Max.",
                Pruning::AfterWin => "Fill in the values, and cross out what is never visited.",
                Pruning::AlphaBeta => {
                    "Fill in α, β and the values. Cross out what is never visited."
                }
            };
            (task.to_owned(), task)
        } else {
            let (verdict, saving) = (self.verdict(), self.saving());
            self.title = format!("{heading}, {verdict}.{saving}");
            (format!("{}.{saving}", capital(&verdict)), self.legend())
        };
        let is_for_class = options.blank || self.is_for_alpha_beta();
        let setting = if is_for_class { format!("{rule}\n{method}\n") } else { String::new() };
        self.introduction = format!("{}\n{setting}{legend}\n\n", self.title);
        // A picture of a tree also says what is written in a node and on a move.
        let example = self.root().children.first().filter(|_| !options.share).map(|edge| {
            let words = rules.game.in_words(&self.root().state, &edge.played);
            format!("A node has its heaps above its value. The move {} is: {words}.", edge.played)
        });
        self.notes =
            [heading, rule].into_iter().chain(example).chain([method, last_note]).collect();
    }

    /// What the values mean, and how the tree is searched.
    fn method(&self) -> String {
        let options = &self.options;
        let values = match options.depth {
            _ if options.share => "The player to move wins at N and loses at P.",
            _ if self.has_own_values() => "Max wants a large value, and Min a small one.",
            Some(_) => "A value is +1 if Max wins, -1 if Min wins, and 0 if that is not known.",
            None => "A value is +1 if Max wins, and -1 if Min wins.",
        };
        let search = match options.pruning {
            Pruning::None => "",
            Pruning::AfterWin => " Moves are tried in order, until one wins.",
            Pruning::AlphaBeta => {
                " Moves are tried in order, until α ≥ β. A node shows its final α and β."
            }
        };
        format!("{values}{search}")
    }

    fn verdict(&self) -> String {
        let value = self.root().value.unwrap_or(0);
        match (value, self.is_graph()) {
            _ if self.has_own_values() => return format!("Max gets {value}"),
            (0, _) => "nothing is forced",
            (1.., false) => "Max wins",
            (..0, false) => "Min wins",
            (1.., true) => "the first player wins",
            (..0, true) => "the second player wins",
        }
        .to_owned()
    }

    /// A sentence on what pruning saves, after a space. It is empty if there is no pruning.
    pub(crate) fn saving(&self) -> String {
        let Some(saved) = self.pruned_count() else { return String::new() };
        let search = if self.is_for_alpha_beta() { "Alpha-beta" } else { "Stopping at a win" };
        let visited = pluralize((self.nodes.len() - saved) as u64, "node");
        format!(" {search} visits {visited} and skips {saved}.")
    }

    /// What the signs of the text form mean.
    fn legend(&self) -> &'static str {
        if !self.is_graph() {
            "Values are for Max, and * marks the best line."
        } else if self.nodes.iter().all(|node| node.value != Some(0)) {
            "The player to move wins at N and loses at P, and * marks a winning move."
        } else {
            "The player to move wins at N and loses at P, ? is not proved, and * marks a winning move."
        }
    }
}

/// The nodes, with no values, and each before its children. In a graph, all but the root are in the
/// game's standard form, and a position is at the horizon if no line reaches it sooner than that.
fn build(
    game: &Game,
    root: &Position,
    options: &TreeOptions,
    max_nodes: u64,
    limits: &Limits,
) -> Result<Vec<Node>, TreeError> {
    let kind = if options.share { NodeKind::Either } else { NodeKind::Max };
    let mut builder = Builder::new(kind, root, max_nodes, limits);
    // The nodes come breadth first, so all after the first at the horizon are there too.
    while let Some((_, position, _)) =
        builder.next_node().filter(|&(.., ply)| options.depth != Some(ply))
    {
        for turn in turns(game, &position, options.merge) {
            let next = game.after(&position, &turn);
            builder.add_move(turn, if options.share { game.standard_form(&next) } else { next })?;
        }
        game.check_rule()?;
    }
    let mut nodes = builder.nodes;
    if options.share {
        drop_repeated_moves(&mut nodes);
    }
    let places = parents_first(&nodes).map_err(|on_cycle| {
        game.note_return_to(&nodes[on_cycle].state);
        Halt::Fault(game.fault().unwrap_or_default().into())
    })?;
    reorder(&mut nodes, places);
    Ok(nodes)
}

/// The turns of a position. With `merge`, those in a heap that equals an earlier one are left out.
fn turns<'a>(game: &'a Game, position: &'a Position, merge: bool) -> Turns<'a> {
    if !merge {
        return game.turns(position);
    }
    let mut seen = FxHashSet::default();
    let heaps = position.heaps().iter().enumerate();
    let firsts = heaps.filter(move |&(_, &size)| game.has_move(size) && seen.insert(size));
    Box::new(firsts.flat_map(|(index, &size)| game.cuts(size).map(move |cut| cut.at(index).into())))
}

/// Of the moves that lead from one node to another, keeps only the first.
fn drop_repeated_moves(nodes: &mut [Node]) {
    let mut last_parent = vec![None; nodes.len()];
    for (parent, node) in nodes.iter_mut().enumerate() {
        node.children.retain(|edge| last_parent[edge.node].replace(parent) != Some(parent));
    }
}

/// The place of each node in a topological order. In a tree that is depth first, with the leaves
/// from left to right. If there is a cycle, the error is a node on it.
///
/// A walk goes depth first from right to left, and gives each node the last free place as it leaves.
fn parents_first(nodes: &[Node]) -> Result<Vec<usize>, usize> {
    let (mut places, mut is_seen) = (vec![None; nodes.len()], vec![false; nodes.len()]);
    let (mut line, mut free) = (Stack::from([(0, nodes[0].children.iter())]), nodes.len());
    is_seen[0] = true;
    while let Some((node, mut moves)) = line.pop() {
        let Some(&Edge { node: child, .. }) = moves.next_back() else {
            free -= 1;
            places[node] = Some(free);
            continue;
        };
        line.push((node, moves));
        if !mem::replace(&mut is_seen[child], true) {
            line.push((child, nodes[child].children.iter()));
        } else if places[child].is_none() {
            return Err(child);
        }
    }
    Ok(places.into_iter().flatten().collect())
}

/// Moves each node to its place.
fn reorder(nodes: &mut [Node], mut places: Vec<usize>) {
    for edge in nodes.iter_mut().flat_map(|node| &mut node.children) {
        edge.node = places[edge.node];
    }
    // Each swap puts one node in its place.
    for index in 0..nodes.len() {
        while places[index] != index {
            let place = places[index];
            nodes.swap(index, place);
            places.swap(index, place);
        }
    }
}
