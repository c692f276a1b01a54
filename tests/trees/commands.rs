//! `bouton strategy` and `bouton tree`.

use serde_json::Value;

use super::{cases, edges, heaps, json, nodes, refused, stdout};
use crate::common::program::bouton;
use crate::games::definitions::{oracle, turns};

/// A node's children, each checked to be what its move leaves, with the other player to move.
fn children<'a>(game: &str, tree: &'a Value, node: &Value) -> Vec<&'a Value> {
    let legal = turns(game, &heaps(node));
    let child = |(played, index): (&str, usize)| {
        let child = &nodes(tree)[index];
        assert!(legal.contains(&(played.to_owned(), heaps(child))), "{played} in {node}");
        assert_ne!(child["kind"], node["kind"]);
        child
    };
    edges(node).map(child).collect()
}

/// Checks that a node has every legal move. Only games of independent heaps promise an order.
fn assert_has_every_move(game: &str, node: &Value) {
    let mut legal: Vec<_> = turns(game, &heaps(node)).into_iter().map(|(turn, _)| turn).collect();
    let mut played: Vec<_> = edges(node).map(|(turn, _)| turn).collect();
    if !super::game(game).has_independent_heaps() {
        legal.sort();
        played.sort_unstable();
    }
    assert_eq!(played, legal, "{game} {node}");
}

#[test]
fn exactly_one_player_has_a_strategy_and_it_beats_every_reply() {
    let flags = ["--eval exact", "--eval none", "--second", "--second --eval none"];
    for ((game, start, misere), flags) in cases().flat_map(|case| flags.map(|flags| (case, flags)))
    {
        let tree = json(&format!("strategy {flags}"), game, misere, start);
        let second = flags.contains("second");
        let first_wins = oracle(game, misere).wins(&start.to_vec());
        assert_eq!(!tree.is_null(), first_wins != second, "{game} {start:?}");
        let Some(nodes) = tree["nodes"].as_array() else { continue };
        assert_eq!((&tree["root"], heaps(&nodes[0])), (&0.into(), start.to_vec()));
        assert_eq!(nodes[0]["kind"], if second { "and" } else { "or" });
        for node in nodes {
            let (kept, ours) = (children(game, &tree, node).len(), node["kind"] == "or");
            match ours {
                _ if turns(game, &heaps(node)).is_empty() => assert_eq!(ours, misere),
                true => assert_eq!(kept, 1),
                false => assert_has_every_move(game, node),
            }
        }
    }
}

/// Textbook minimax over the JSON, which checks each value and each mark on its way.
fn walk(game: &str, misere: bool, tree: &Value, node: &Value, depth: u64, visited: bool) -> i64 {
    let sign = if node["kind"] == "max" { 1 } else { -1 };
    let (is_over, options) = (turns(game, &heaps(node)).is_empty(), children(game, tree, node));
    if depth == 0 {
        assert!(options.is_empty());
    } else {
        assert_has_every_move(game, node);
    }
    let mut best = if is_over && misere { 1 } else { -i64::from(is_over || depth > 0) };
    for child in &options {
        best = best.max(sign * walk(game, misere, tree, child, depth - 1, visited && best < 1));
    }
    assert_eq!((&node["value"], node["pruned"] == true), (&(sign * best).into(), !visited));
    let marked: Vec<_> = options.iter().filter(|child| child["best"] == true).collect();
    let first_best = options.iter().find(|child| child["value"] == node["value"]);
    assert_eq!(marked, Vec::from_iter(first_best.filter(|_| node["best"] == true)));
    sign * best
}

#[test]
fn a_tree_has_every_move_and_the_values_and_cuts_of_minimax() {
    for ((game, start, misere), depth) in
        cases().flat_map(|case| [(case, 0), (case, 3), (case, 99)])
    {
        let tree = json(&format!("tree --prune --depth {depth}"), game, misere, start);
        walk(game, misere, &tree, &tree["nodes"][0], depth, true);
        let pruned = nodes(&tree).iter().filter(|node| node["pruned"] == true);
        assert_eq!(tree["saved"], pruned.count());
    }
}

#[test]
fn theory_judges_the_horizon_when_asked() {
    // No theorem decides the misère staircase.
    let known = cases().filter(|&(game, _, misere)| (game, misere) != ("staircase", true));
    for ((game, start, misere), depth) in known.flat_map(|case| [(case, 0), (case, 1)]) {
        let tree = json(&format!("tree --eval exact --depth {depth}"), game, misere, start);
        for node in nodes(&tree) {
            let max_wins = oracle(game, misere).wins(&heaps(node)) == (node["kind"] == "max");
            assert_eq!(node["value"], if max_wins { 1 } else { -1 });
        }
    }
}

#[test]
fn the_tree_of_1_2_1_has_46_nodes_and_18_when_merged() {
    assert!(stdout("tree 1 2 1").starts_with("1 2 1 in misère nim: 46 nodes, Max wins.\n"));
    assert!(stdout("tree --merge 1 2 1").contains("18 nodes, Max wins.\n"));
    assert_eq!(stdout("tree --format dot 1 2 1").matches(" -> ").count(), 45);
    assert_eq!(stdout("tree --format svg 1 2 1").matches(r#"class="value""#).count(), 46);
}

#[test]
fn no_strategy_is_an_answer_in_every_format() {
    assert_eq!(stdout("strategy --json 1 1 1"), "null\n");
    for format in ["text", "dot", "SVG", "tikz"] {
        assert!(
            stdout(&format!("strategy --format {format} 1 1 1"))
                .contains("There is no winning strategy for 1 1 1")
        );
    }
}

#[test]
fn a_bad_depth_is_refused_with_what_is_accepted() {
    for depth in ["-1", "two", "1.5"] {
        refused(bouton(&format!("tree --depth {depth} 2")), 2, "whole number");
    }
}

#[test]
fn a_deep_tree_has_lines_of_bounded_length() {
    let text = stdout("tree --game sub:1 20000");
    assert!(text.lines().all(|line| line.chars().count() < 150));
    assert!(text.ends_with("(ply 20000) └─ 1:1 → [0] Max +1 *\n"));
}

#[test]
fn what_a_game_cannot_have_or_do_is_named() {
    bouton("tree --game wythoff 1 2 3").run().with_status(2).says("two heaps");
    bouton("tree --merge --game wythoff 1 1").run().with_status(0).says("--share");
}

/// The heaps of the parts are numbered straight through, so a heap that is split off comes last.
#[test]
fn a_sum_is_shown_by_its_parts() {
    let strategy = stdout("strategy --play normal kayles(3) + nim(2)");
    assert!(strategy.starts_with("How to win kayles(3) + nim(2) in normal play."), "{strategy}");
    assert!(strategy.contains("(1:1), leaving kayles(2) + nim(2)."), "{strategy}");
    assert!(stdout("tree kayles(3) + nim(2)").contains("1:1:1 → [kayles(1) + nim(2) + kayles(1)]"));
}

/// A sum of one game with itself is that game on all the heaps, whatever the play.
#[test]
fn the_trees_of_a_sum_have_the_values_of_brute_force() {
    for misere in [true, false] {
        let mut oracle = oracle("kayles", misere);
        let sum = format!("--json --play {} kayles(4) + kayles(1, 2)", super::play(misere));
        for command in ["tree", "tree --share", "strategy", "strategy --second"] {
            let tree = bouton(&format!("{command} {sum}")).run().quiet().json();
            let has_none = oracle.wins(&vec![4, 1, 2]) == command.ends_with("second");
            assert_eq!(tree.is_null(), command.starts_with("strategy") && has_none);
            for node in tree["nodes"].as_array().into_iter().flatten() {
                let mover_wins = match node["kind"].as_str().unwrap() {
                    "min" => node["value"] == -1,
                    "max" | "either" => node["value"] == 1,
                    kind => kind == "or",
                };
                assert_eq!(mover_wins, oracle.wins(&heaps(node)), "{command}: {node}");
            }
        }
    }
}
