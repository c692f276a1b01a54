//! A [`Tree`] of any kind of state, as the Python classes `Tree` and `Strategy` need it.

use std::sync::Arc;

use pyo3::prelude::*;

use super::convert::value_error;
use super::work;
use crate::search::Limits;
use crate::tree::{Format, Node, NodeState, Tree};

/// The fields of the Python class `Node`: state, kind, value, pruned, moves and children.
type NodeFields = (Py<PyAny>, String, Option<i32>, bool, Vec<String>, Vec<usize>);
type Writer = dyn Fn(Format, &Limits) -> PyResult<String> + Send + Sync;
type NodeLister = dyn Fn(Python) -> PyResult<Vec<NodeFields>> + Send + Sync;

/// A Python class cannot be generic, so this one keeps its tree in closures.
#[pyclass(frozen, module = "bouton._native")]
pub struct AnyTree {
    #[pyo3(get)]
    size: usize,
    write: Box<Writer>,
    list_nodes: Box<NodeLister>,
}

impl AnyTree {
    /// `tree`, whose states Python is given by `to_python`.
    pub fn new<S>(
        tree: Tree<S>,
        to_python: impl Fn(Python, &S) -> PyResult<Py<PyAny>> + Send + Sync + 'static,
    ) -> Self
    where
        S: NodeState + 'static,
        Tree<S>: Send + Sync,
    {
        let fields = move |py: Python, node: &Node<S>| {
            py.check_signals()?;
            let (state, edges) = (node.state(), node.children.iter());
            let kind = node.kind().to_string();
            let (moves, children) =
                edges.map(|edge| (state.move_label(&edge.played, false), edge.node)).unzip();
            Ok((to_python(py, state)?, kind, node.value, node.is_pruned, moves, children))
        };
        let tree = Arc::new(tree);
        let listed = Arc::clone(&tree);
        Self {
            size: tree.nodes().len(),
            write: Box::new(move |format, limits| Ok(tree.display(format, limits)?.to_string())),
            list_nodes: Box::new(move |py| {
                listed.nodes().iter().map(|node| fields(py, node)).collect()
            }),
        }
    }
}

#[pymethods]
impl AnyTree {
    fn nodes(&self, py: Python) -> PyResult<Vec<NodeFields>> {
        (self.list_nodes)(py)
    }

    fn write(&self, py: Python, format: &str, timeout: Option<f64>) -> PyResult<String> {
        let format =
            format.parse().or(Err(value_error("the formats are text, svg, dot and tikz")))?;
        work::run(py, timeout, |limits| (self.write)(format, limits))
    }
}
