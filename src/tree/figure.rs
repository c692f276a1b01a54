//! What there is to draw of a strategy or a game tree, whatever the game and the format.

/// The shapes come before their children, unless an earlier shape has the same child.
pub(super) struct Figure {
    pub title: String,
    /// What the legend calls the first player's shapes, and the second's.
    pub players: [&'static str; 2],
    pub shapes: Vec<Shape>,
}

#[derive(Default)]
pub(super) struct Shape {
    pub label: String,
    pub second_player: bool,
    /// For the first player: 1, -1, or 0 for unknown.
    pub value: Option<i64>,
    pub best: bool,
    pub pruned: bool,
    pub edges: Vec<Edge>,
}

pub(super) struct Edge {
    pub label: String,
    pub to: usize,
}

impl Figure {
    /// A title with nothing under it.
    pub fn bare(title: String) -> Self {
        Self { title, players: ["", ""], shapes: Vec::new() }
    }
}

impl Shape {
    /// `+1`, `-1` or `0`.
    pub fn value_text(&self) -> Option<&'static str> {
        self.value.map(|value| match value {
            1.. => "+1",
            0 => "0",
            ..0 => "-1",
        })
    }
}
