//! `tree --alpha-beta` and `--leaves`, beside the recursive algorithm of the textbooks.

use bouton::game::Rules;
use bouton::search::Limits;
use bouton::solver::Solver;
use bouton::tree::{Event, Leaves, MAX_NODES, Pruning, Tree, TreeOptions};
use serde_json::Value;

use super::{cases, edges, json, nodes, refused, stdout};
use crate::common::program::bouton;

/// Three moves with three replies each: the example in Russell and Norvig's textbook.
const TEXTBOOK: &str = "--depth 2 --game sub:1,2,3 9 --leaves 3,12,8,2,4,6,14,5,2";

/// A node that was visited: its place, α and β as it was left, and the value that it returned.
type Visit = (usize, Option<i64>, Option<i64>, i64);

fn alpha_beta(
    nodes: &[Value],
    at: usize,
    mut alpha: i64,
    mut beta: i64,
    log: &mut Vec<Visit>,
) -> i64 {
    let (node, is_max) = (&nodes[at], nodes[at]["kind"] == "max");
    let mut best = if is_max { i64::MIN } else { i64::MAX };
    if edges(node).count() == 0 {
        best = node["value"].as_i64().unwrap();
    }
    for (_, child) in edges(node) {
        let value = alpha_beta(nodes, child, alpha, beta, log);
        if is_max {
            best = best.max(value);
            alpha = alpha.max(best);
        } else {
            best = best.min(value);
            beta = beta.min(best);
        }
        if alpha >= beta {
            break;
        }
    }
    log.push((at, (alpha > i64::MIN).then_some(alpha), (beta < i64::MAX).then_some(beta), best));
    best
}

/// The visits of alpha-beta, in the order in which it leaves the nodes.
fn visits(tree: &Value) -> Vec<Visit> {
    let mut log = Vec::new();
    alpha_beta(nodes(tree), 0, i64::MIN, i64::MAX, &mut log);
    log
}

fn best_line(tree: &Value) -> Vec<usize> {
    (0..nodes(tree).len()).filter(|&at| nodes(tree)[at]["best"] == true).collect()
}

#[test]
fn the_key_is_what_recursive_alpha_beta_makes_of_the_exercise() {
    for (seed, (game, start, misere)) in cases().enumerate() {
        let random = format!("--depth 4 --leaves random --seed {seed}");
        for flags in ["", "--depth 3 --eval exact", &random] {
            let [key, exercise, minimax] = ["--alpha-beta", "--alpha-beta --blank", ""]
                .map(|mode| json(&format!("tree {mode} {flags}"), game, misere, start));
            let mut expected = visits(&exercise);
            expected.sort_unstable();
            let visited = nodes(&key).iter().enumerate().filter(|(_, node)| node["pruned"] != true);
            let shown = visited.map(|(at, node)| {
                let [alpha, beta] = ["alpha", "beta"].map(|name| node.get(name).unwrap().as_i64());
                (at, alpha, beta, node["value"].as_i64().unwrap())
            });
            assert_eq!(shown.collect::<Vec<_>>(), expected, "{game} {start:?} {flags}");
            assert_eq!(key["saved"], nodes(&key).len() - expected.len());
            assert_eq!(key["nodes"][0]["value"], minimax["nodes"][0]["value"]);
            assert_eq!(best_line(&key), best_line(&minimax));
        }
    }
}

#[test]
fn it_visits_as_many_nodes_as_a_student_does() {
    for (line, visited) in [("--depth 3 3 4 5", 146), ("--depth 2 2 3", 14), ("1 2 1", 32)] {
        let text = stdout(&format!("tree --alpha-beta {line}"));
        assert!(text.contains(&format!("Alpha-beta visits {visited} nodes")), "{text}");
    }
}

#[test]
fn every_format_shows_the_bounds_and_what_is_skipped() {
    for (format, bounds, skipped) in [
        ("text", "[7] Min 2 α=3 β=2 (cut-off)", "(pruned)"),
        ("json", r#""value":2,"alpha":3,"beta":2"#, r#""pruned":true"#),
        ("dot", r"7\n2\nα=3 β=2", "shape=box, color=gray70"),
        ("svg", ">α=3 β=2<", "\"pruned\"><path d=\"M3"),
        ("tikz", r"{$\alpha${\symbol{61}}3 $\beta${\symbol{61}}2}", "[line, pruned"),
    ] {
        let shown = stdout(&format!("tree --alpha-beta {TEXTBOOK} --format {format}"));
        assert!(shown.contains(bounds) && shown.contains(skipped), "{shown}");
    }
}

#[test]
fn the_steps_follow_the_recursion_and_account_for_each_skipped_node() {
    for seed in 0..20 {
        let (depth, pruning, leaves) = (Some(4), Pruning::AlphaBeta, Leaves::Random(seed));
        let [key, exercise] = [false, true].map(|blank| {
            let leaves = leaves.clone();
            let options = TreeOptions { depth, pruning, leaves, blank, ..TreeOptions::default() };
            let solver = &mut Solver::new(Rules::default());
            Tree::of_game(solver, &vec![2, 3].into(), &options, MAX_NODES, &Limits::default())
                .unwrap()
        });
        let steps = key.steps();
        assert_eq!(steps, exercise.steps());
        let last = steps.iter().filter(|step| matches!(step.event, Event::Leaf | Event::Return));
        let last = last.map(|step| {
            let [alpha, beta] = [step.window.alpha, step.window.beta].map(|b| b.map(i64::from));
            (step.node, alpha, beta, i64::from(step.value.unwrap()))
        });
        assert_eq!(last.collect::<Vec<_>>(), visits(&serde_json::to_value(&exercise).unwrap()));
        let mut skipped: Vec<usize> = steps.iter().flat_map(|step| step.skipped.clone()).collect();
        let mut saved = 0;
        while let Some(node) = skipped.pop() {
            assert!(key.nodes()[node].is_pruned);
            skipped.extend(key.nodes()[node].children.iter().map(|edge| edge.node));
            saved += 1;
        }
        assert_eq!(Some(saved), key.pruned_count());
    }
}

/// In the second case α comes from the root, three plies above the node that it cuts off.
#[test]
fn a_cut_off_names_the_node_that_has_a_better_move() {
    let explained = |line| stdout(&format!("tree --alpha-beta --explain --game sub:1,2 9 {line}"));
    assert!(explained("--depth 3 --leaves 3,5,6,9,1,2,0,-1").contains(
        "Cut-off at [6], since α = 6 ≥ β = 5. Max can get at least 6 here, but Min can already \
         hold Max to 5 by another move at [8]."
    ));
    assert!(explained("--depth 4 --leaves 5,5,5,5,5,5,5,5,1,9,9,9,9,9,9,9").contains(
        "Cut-off at [5], since α = 5 ≥ β = 1. Min can hold Max to at most 1 here, but Max can \
         already get 5 by another move at [9]."
    ));
}

#[test]
fn leaves_are_read_as_people_write_them_and_go_from_left_to_right() {
    let tree =
        |leaves: &str| bouton("tree --depth 2 2 1 --leaves").arg(leaves).run().quiet().stdout;
    let clean = tree("-3,12,8,0,1");
    for typed in ["-3 12 8 0 1", "[−3, +12, 8, 0, 1]", "-3;12;8;0;1", "-3\r\n12\r\n8\r\n0\r\n1\r\n"]
    {
        assert_eq!(tree(typed), clean);
    }
    let leaves = clean.lines().filter(|line| line.contains("] Max")).skip(1);
    let values = leaves.map(|line| line.trim_end_matches(" *").rsplit(' ').next().unwrap());
    assert!(values.eq(["-3", "12", "8", "0", "1"]), "{clean}");
    assert!(clean.contains("Max gets 8."));
}

#[test]
fn a_seed_decides_the_random_leaves() {
    let [first, again, other] =
        [1, 1, 2].map(|seed| stdout(&format!("tree --depth 2 --leaves RANDOM --seed {seed} 2 3")));
    assert!(first == again && first != other);
}

#[test]
fn leaves_that_do_not_fit_are_refused_with_the_cause() {
    for (flags, cause) in [
        ("--leaves 1,2", "needs 5 values, one for each leaf, but got 2"),
        ("--leaves 1,2,3,4,0.5", "'0.5' is not a whole number"),
        ("--leaves 1,2,3,4,99999999999", "two billion"),
        ("--leaves 1,2,3,4,5 --prune", "alpha-beta"),
        ("--leaves 1,2,3,4,5 --seed 1", "--leaves random"),
        ("--leaves random --share", "--share"),
        ("--alpha-beta --prune", "--prune"),
    ] {
        refused(bouton(&format!("tree --depth 2 2 1 {flags}")), 2, cause);
    }
}
