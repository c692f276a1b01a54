//! [`Tree`], the list of nodes that is a strategy or a game tree; its form in JSON; and the
//! [`TreeOptions`] that a game tree is built with.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::Not;
use std::str::FromStr;

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use crate::game::{Game, Position, Rules, Turn};
use crate::search::State;
use crate::text::{InputError, quoted, words};

/// The size past which a tree is refused, unless another is asked for.
pub const MAX_NODES: u64 = 1_000_000;

/// A strategy or a game tree. Its nodes hold a heap [`Position`], or the [`State`] of any game.
///
/// Node 0 is the root. Several moves may lead to one node, except in a tree of Max and Min.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tree<S: NodeState = Position> {
    pub(super) game: S::Game,
    pub(super) nodes: Vec<Node<S>>,
    /// What the tree is and what it shows, in a sentence or two.
    pub title: String,
    /// What the text form starts with.
    pub(super) introduction: String,
    /// The paragraphs above a picture, of which the first is its heading.
    pub(super) notes: Vec<String>,
    /// What a game tree was built with. A strategy has the defaults.
    pub(super) options: TreeOptions,
}

/// A position in a tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(bound = "S::Move: Display")]
pub struct Node<S: NodeState = Position> {
    pub(super) kind: NodeKind,
    #[serde(rename = "heaps", serialize_with = "serialize_heaps")]
    pub(super) state: S,
    /// The value for Max, or in a graph for the player to move: 1 for a win, -1 for a loss and 0
    /// for unknown, unless the leaves were given values. A strategy has no values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<i32>,
    /// α and β as alpha-beta leaves the node, if it visits it.
    #[serde(flatten)]
    pub window: Option<Window>,
    /// Whether it is on the best line.
    #[serde(rename = "best", skip_serializing_if = "Not::not")]
    pub is_best: bool,
    /// Whether pruning skips it.
    #[serde(rename = "pruned", skip_serializing_if = "Not::not")]
    pub is_pruned: bool,
    /// Whether a picture leaves out what lies below it.
    #[serde(skip)]
    pub(super) is_closed: bool,
    /// The moves that the tree has here. A finished game has none.
    pub children: Vec<Edge<S::Move>>,
}

/// A move, and where it leads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(bound = "M: Display")]
pub struct Edge<M = Turn> {
    /// The move.
    #[serde(rename = "move", with = "serde_with::As::<serde_with::DisplayFromStr>")]
    pub played: M,
    /// The place in [`Tree::nodes`] of the position after it.
    pub node: usize,
}

/// Who is to move at a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum NodeKind {
    /// In a strategy, the winner. One winning move is kept.
    Or,
    /// In a strategy, the opponent. Every reply is kept.
    And,
    /// In a game tree, the first player.
    Max,
    /// In a game tree, the second player.
    Min,
    /// In a graph that has each position once, whichever player comes to it.
    Either,
}

/// The two bounds of alpha-beta.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Window {
    /// The value that Max is already sure of. `None` is -∞.
    pub alpha: Option<i32>,
    /// The value that Min can already hold Max to. `None` is +∞.
    pub beta: Option<i32>,
}

impl<S: NodeState> Tree<S> {
    /// A tree with no title and no marks.
    pub(super) fn new(game: S::Game, nodes: Vec<Node<S>>) -> Self {
        let (title, introduction, notes, options) = Default::default();
        Self { game, nodes, title, introduction, notes, options }
    }

    /// The position that the tree starts from.
    ///
    /// # Panics
    ///
    /// If the tree has no nodes, which is how [`Tree::strategy`] says that there is no strategy.
    pub fn root(&self) -> &Node<S> {
        &self.nodes[0]
    }

    /// All nodes. Those of a strategy come breadth first, and those of Max and Min depth first.
    pub fn nodes(&self) -> &[Node<S>] {
        &self.nodes
    }

    /// The nodes one move on from `node`, which is one of this tree's.
    pub fn children(&self, node: &Node<S>) -> impl ExactSizeIterator<Item = &Node<S>> {
        node.children.iter().map(|edge| &self.nodes[edge.node])
    }

    /// How many nodes pruning skips, if that was asked.
    pub fn pruned_count(&self) -> Option<usize> {
        let is_marked = self.options.pruning != Pruning::None && !self.options.blank;
        is_marked.then(|| self.nodes.iter().filter(|node| node.is_pruned).count())
    }

    /// Makes a picture of the tree end in dots at each node whose place `is_closed`. A graph of
    /// positions is always drawn whole.
    pub fn collapse(&mut self, is_closed: impl Fn(usize) -> bool) {
        for (index, node) in self.nodes.iter_mut().enumerate() {
            node.is_closed = !node.children.is_empty() && is_closed(index);
        }
    }

    /// The position at a place in [`Self::nodes`], as people read it.
    pub fn label(&self, node: usize) -> String {
        self.nodes[node].state.label(&self.game)
    }

    /// A value as this tree writes it: `+1` for a win of Max, `P` in a graph, or a plain number.
    pub fn value_text(&self, value: i32) -> String {
        match (self.is_graph(), value) {
            (true, ..0) => "P".to_owned(),
            (true, 0) => "?".to_owned(),
            (true, 1..) => "N".to_owned(),
            (false, 1) if !self.has_own_values() => "+1".to_owned(),
            (false, _) => value.to_string(),
        }
    }

    /// α and β as they are written.
    pub(super) fn bounds_text(&self, Window { alpha, beta }: Window) -> [String; 2] {
        [(alpha, "-∞"), (beta, "+∞")].map(|(bound, infinity)| {
            bound.map_or_else(|| infinity.to_owned(), |bound| self.value_text(bound))
        })
    }

    /// `α=3 β=+∞`.
    pub fn window_text(&self, window: Window) -> String {
        let [alpha, beta] = self.bounds_text(window);
        format!("α={alpha} β={beta}")
    }

    /// The window of a node, or the spaces to write it in, if the node shows one.
    pub(super) fn shown_window(&self, node: &Node<S>) -> Option<String> {
        match node.window {
            _ if !self.is_for_alpha_beta() || node.children.is_empty() => None,
            _ if self.options.blank => Some("α=___ β=___".to_owned()),
            window => window.map(|window| self.window_text(window)),
        }
    }

    /// The `nth` move of a node in notation, such as `2:1`. It is empty if moves have no names.
    pub(super) fn move_label(&self, node: usize, nth: usize) -> String {
        let Node { state, children, .. } = &self.nodes[node];
        state.move_label(&children[nth].played, self.options.merge && !self.is_graph())
    }

    pub(super) fn is_graph(&self) -> bool {
        self.options.share
    }

    pub(super) fn is_for_alpha_beta(&self) -> bool {
        self.options.pruning == Pruning::AlphaBeta
    }

    /// Whether the values are numbers that someone chose for the leaves, and not wins and losses.
    pub(super) fn has_own_values(&self) -> bool {
        self.options.leaves != Leaves::OfGame
    }

    pub(super) fn is_strategy(&self) -> bool {
        self.nodes.first().is_none_or(|root| matches!(root.kind, NodeKind::Or | NodeKind::And))
    }
}

impl<S: NodeState> Node<S> {
    /// A node with no children, value or marks.
    pub(super) fn new(kind: NodeKind, state: S) -> Self {
        let (children, value, window, is_best, is_pruned, is_closed) = Default::default();
        Self { kind, state, value, window, is_best, is_pruned, is_closed, children }
    }

    /// Who is to move.
    pub fn kind(&self) -> NodeKind {
        self.kind
    }

    /// The position.
    pub fn state(&self) -> &S {
        &self.state
    }

    /// Whether it is a P-position of a graph, so that every move to it wins.
    pub(super) fn is_p_position(&self) -> bool {
        self.kind == NodeKind::Either && self.value == Some(-1)
    }
}

impl NodeKind {
    /// Who is to move one move later.
    pub(super) fn next(self) -> Self {
        match self {
            Self::Or => Self::And,
            Self::And => Self::Or,
            Self::Max => Self::Min,
            Self::Min => Self::Max,
            Self::Either => Self::Either,
        }
    }
}

/// Which game tree to show.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TreeOptions {
    /// Plies to the horizon, if there is one.
    pub depth: Option<u64>,
    /// Which nodes to mark as never visited.
    pub pruning: Pruning,
    /// Where the values of the leaves come from.
    pub leaves: Leaves,
    /// Whether to show a move in one of several equal heaps only once.
    pub merge: bool,
    /// Whether to show each position only once, which makes the tree a graph. A graph has no
    /// pruning, and its leaves have the values of the game.
    pub share: bool,
    /// Whether to leave out all that a student is to work out.
    pub blank: bool,
}

/// How a search of the tree saves work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pruning {
    /// It visits every node.
    #[default]
    None,
    /// It skips a node's other moves once one of them wins.
    AfterWin,
    /// Textbook alpha-beta.
    AlphaBeta,
}

/// The values, for Max, of the nodes that have no children.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Leaves {
    /// Who has won, or at the horizon what the solver's `Eval` knows.
    #[default]
    OfGame,
    /// These, from left to right.
    Given(Vec<i32>),
    /// Numbers from 1 to 20, which this seed decides.
    Random(u64),
}

/// Reads `3,12,8`, with any of the separators that heaps may have, or `random` for the seed 0.
impl FromStr for Leaves {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        if text.trim().eq_ignore_ascii_case("random") {
            return Ok(Self::Random(0));
        }
        // A handout has the typographer's minus.
        let text = text.replace('−', "-");
        let read = |word: &str| {
            word.parse().map_err(|_| {
                InputError(format!(
                    "{} is not a whole number within two billion of 0: write values such as \
                     3,12,-8, or the word random",
                    quoted(word)
                ))
            })
        };
        words(&text).map(read).collect::<Result<_, _>>().map(Self::Given)
    }
}

/// What a node can hold. Every [`State`] has this trait, and so has a heap [`Position`].
pub trait NodeState: Clone + Eq + Hash {
    /// What else is needed to know its moves. A [`State`] needs nothing.
    type Game: Clone + Debug + Eq;
    /// The name of a move. Those of a [`State`] have none.
    type Move: Clone + Debug + Eq;

    /// Each move, with the state that it leads to.
    fn moves<'a>(&'a self, game: &'a Self::Game) -> impl Iterator<Item = (Self::Move, Self)>;

    /// The state as people read it.
    fn label(&self, game: &Self::Game) -> String;

    /// A move in notation. If `is_merged`, it stands for the same move in each equal heap.
    fn move_label(&self, _played: &Self::Move, _is_merged: bool) -> String {
        String::new()
    }

    /// A move as an instruction, such as `take 1 from heap 2 (2:1), leaving 1 1 1`.
    fn instruction(&self, game: &Self::Game, played: &Self::Move, next: &Self) -> String;

    /// Its heaps, which measure the memory that it takes. A [`State`] lists none.
    fn heaps(&self) -> &[u64] {
        &[]
    }
}

impl<S: State> NodeState for S {
    type Game = ();
    type Move = ();

    fn moves<'a>(&'a self, (): &'a ()) -> impl Iterator<Item = ((), Self)> {
        let successors = (!self.is_terminal()).then(|| self.successors());
        successors.into_iter().flatten().map(|next| ((), next))
    }

    fn label(&self, (): &()) -> String {
        self.to_string()
    }

    fn instruction(&self, (): &(), (): &(), next: &Self) -> String {
        format!("move to {next}")
    }
}

impl NodeState for Position {
    type Game = Game;
    type Move = Turn;

    fn moves<'a>(&'a self, game: &'a Game) -> impl Iterator<Item = (Turn, Self)> {
        game.turns(self).map(|turn| {
            let next = game.after(self, &turn);
            (turn, next)
        })
    }

    fn label(&self, game: &Game) -> String {
        // A standard form leaves out the empty heaps, so the end of the game has none.
        if self.heaps().is_empty() { "0".to_owned() } else { game.show(self) }
    }

    fn move_label(&self, turn: &Turn, is_merged: bool) -> String {
        let heaps = self.heaps();
        let equal_heaps = turn.single().filter(|_| is_merged).map_or(1, |played| {
            heaps.iter().filter(|&&size| size == heaps[played.heap - 1]).count()
        });
        if equal_heaps > 1 { format!("{turn} ×{equal_heaps}") } else { turn.to_string() }
    }

    fn instruction(&self, game: &Game, turn: &Turn, next: &Self) -> String {
        format!("{} ({turn}), leaving {}", game.in_words(self, turn), next.label(game))
    }

    fn heaps(&self) -> &[u64] {
        Position::heaps(self)
    }
}

/// `1 2 1 in misère nim`, for a title. The position of a sum names its games already.
pub(super) fn position_in_rules(position: &Position, rules: &Rules) -> String {
    let (shown, rules) = (rules.game.show(position), rules.to_string());
    match rules.split_once(' ') {
        Some((play, _)) if !position.parts().is_empty() => format!("{shown} in {play} play"),
        _ => format!("{shown} in {rules}"),
    }
}

/// A tree with no nodes is `null`.
impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.nodes.is_empty() {
            return serializer.serialize_none();
        }
        let mut json = serializer.serialize_map(None)?;
        json.serialize_entry("root", &0)?;
        if let Some(saved) = self.pruned_count() {
            json.serialize_entry("saved", &saved)?;
        }
        json.serialize_entry("nodes", &self.nodes)?;
        json.end()
    }
}

fn serialize_heaps<S: Serializer>(
    state: &impl NodeState,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    state.heaps().serialize(serializer)
}
