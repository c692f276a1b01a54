//! The builder of every tree. It works breadth first, on a [`Queue`], and within limits on size,
//! time and memory.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::nodes::{Edge, MAX_NODES, Node, NodeKind, NodeState};
use crate::collections::Queue;
use crate::search::{Halt, Limits};
use crate::theory::check_room;

/// The heaps that a node may list on average, so that a few wide nodes cannot fill the memory.
const MAX_HEAPS_PER_NODE: u64 = 32;

/// The clock and the memory are checked after this much work. A heap counts as one unit.
const WORK_BETWEEN_CHECKS: usize = 1 << 16;
const WORK_PER_MOVE: usize = 64;
/// The memory that must be free for each node, in case all the arrays that hold it double at once.
const SPARE_BYTES_PER_NODE: usize = 384;
/// The memory that must be free for each heap of a position, for the copies that are worked on.
const SPARE_BYTES_PER_HEAP: usize = 64;

/// Why there is no tree or table to show.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TreeError {
    /// What was asked for makes no sense, such as too few values for the leaves.
    #[error("{0}")]
    BadInput(String),
    /// The tree passed a limit on its size.
    #[error("{0}")]
    TooLarge(String),
    /// An outcome could not be proved, or the format cannot hold the tree.
    #[error("{0}")]
    NotReached(String),
    /// The work was stopped, or the game's rule is at fault.
    #[error(transparent)]
    Halted(#[from] Halt),
}

/// Hands out each node in turn, and takes the moves that it is to have.
pub(super) struct Builder<'a, S: NodeState> {
    /// The nodes so far, breadth first.
    pub nodes: Vec<Node<S>>,
    /// The nodes that have not been handed out, each with its distance from the root.
    waiting: Queue<(usize, u64)>,
    /// The node that was handed out last, and its distance from the root.
    current: (usize, u64),
    /// Each node under the hash of its state, or if that is taken, under the next key that is free.
    /// A map that owned the states would visit them all in random order to grow, and to drop them.
    by_hash: FxHashMap<u64, usize>,
    limits: &'a Limits,
    max_nodes: u64,
    heaps: u64,
    unchecked_work: usize,
}

impl<'a, S: NodeState> Builder<'a, S> {
    pub fn new(kind: NodeKind, root: &S, max_nodes: u64, limits: &'a Limits) -> Self {
        Self {
            nodes: vec![Node::new(kind, root.clone())],
            waiting: Queue::from_iter([(0, 0)]),
            current: (0, 0),
            by_hash: FxHashMap::from_iter([(FxBuildHasher.hash_one(root), 0)]),
            limits,
            max_nodes,
            heaps: 0,
            unchecked_work: 0,
        }
    }

    /// The next node that needs its moves: who is to move, the state, and its plies from the root.
    pub fn next_node(&mut self) -> Option<(NodeKind, S, u64)> {
        self.current = self.waiting.pop()?;
        let (node, ply) = self.current;
        Some((self.nodes[node].kind, self.nodes[node].state.clone(), ply))
    }

    /// Gives a move to the node that was handed out last.
    pub fn add_move(&mut self, played: S::Move, next: S) -> Result<(), TreeError> {
        let (parent, ply) = self.current;
        let (kind, heaps) = (self.nodes[parent].kind.next(), next.heaps().len());
        // A tree of Max and Min repeats a position for each line to it. The others share it.
        let is_shared = !matches!(kind, NodeKind::Max | NodeKind::Min);
        let node = if is_shared { self.place_of(&next) } else { self.nodes.len() };
        if node == self.nodes.len() {
            self.nodes.push(Node::new(kind, next));
            self.waiting.push((node, ply + 1));
        }
        let children = &mut self.nodes[parent].children;
        // Most nodes near the end of a game have one child, and `push` would make room for four.
        children.reserve_exact(usize::from(children.is_empty()));
        children.push(Edge { played, node });
        self.check_limits(heaps)
    }

    /// The place of the node that has `state`. If there is none, it is the next free place.
    fn place_of(&mut self, state: &S) -> usize {
        let (mut key, free) = (FxBuildHasher.hash_one(state), self.nodes.len());
        loop {
            let node = *self.by_hash.entry(key).or_insert(free);
            if node == free || self.nodes[node].state == *state {
                return node;
            }
            key = key.wrapping_add(1);
        }
    }

    /// Checks the limits after a move to a position of so many heaps.
    fn check_limits(&mut self, heaps: usize) -> Result<(), TreeError> {
        let max_nodes = self.max_nodes;
        if self.nodes.len() as u64 > max_nodes {
            return Err(TreeError::TooLarge(format!("the tree has more than {max_nodes} nodes")));
        }
        self.heaps += heaps as u64;
        let max_heaps = max_nodes.max(MAX_NODES).saturating_mul(MAX_HEAPS_PER_NODE);
        if self.heaps > max_heaps {
            let excess = format!("the tree's nodes list more than {max_heaps} heaps in all");
            return Err(TreeError::TooLarge(excess));
        }
        self.unchecked_work += heaps + WORK_PER_MOVE;
        if self.unchecked_work >= WORK_BETWEEN_CHECKS {
            self.unchecked_work = 0;
            self.limits.check()?;
            let spare = self.nodes.len().saturating_mul(SPARE_BYTES_PER_NODE);
            check_room(spare.saturating_add(heaps * SPARE_BYTES_PER_HEAP))?;
        }
        Ok(())
    }
}
