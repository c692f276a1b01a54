//! Trees that are too large for their limits, the time or the memory.

use super::{refused, stdout};
use crate::common::program::{bouton, shell};

/// Other systems take no command line this long.
#[cfg(target_os = "linux")]
#[test]
fn merging_the_most_heaps_ends_in_a_tree_or_a_refusal() {
    let heaps = format!("{:?}", (1..=100_000).collect::<Vec<_>>());
    assert!(stdout(&format!("tree --merge --game 0.1 {heaps}")).contains(": 2 nodes, Min wins."));
    refused(bouton(&format!("tree --merge --game sub:1 {heaps}")), 1, "32000000 heaps");
}

#[test]
#[ignore = "slow"]
fn past_the_limit_nothing_is_printed_and_the_way_to_less_is_shown() {
    bouton("tree --max-nodes 46 1 2 1").run().quiet();
    bouton("strategy --max-nodes 3 2").run().quiet();
    let wide = "1 ".repeat(20_000);
    for (line, cause, advice) in [
        ("tree --max-nodes 45 1 2 1", "more than 45 nodes", "--depth"),
        ("strategy --max-nodes 2 2", "more than 2 nodes", "bouton solve"),
        ("tree 18446744073709551615", "more than 1000000 nodes", "--max-nodes"),
        ("tree --game grundy 1000000", "more than 1000000 nodes", "--depth"),
        ("tree --merge --game grundy 100000000", "more than 1000000 nodes", "--depth"),
        (&format!("tree {wide}"), "more than 32000000 heaps", "--depth"),
        (
            "strategy --max-nodes 5000 999999999999 999999999999 1",
            "more than 5000 nodes",
            "--max-nodes",
        ),
        (&format!("strategy {wide}"), "more than 32000000 heaps", "smaller"),
        ("tree --share --max-nodes 6 1 2 1", "more than 6 nodes", "--depth"),
        ("tree --share 18446744073709551615", "more than 1000000 nodes", "--depth"),
        ("tree --format tikz 2 3 4", "too much for TeX", "SVG"),
        ("tree --format tikz --game sub:1 200", "too much for TeX", "SVG"),
        ("strategy --eval none --timeout 0 90 91 92 93", "the time ran out", ""),
    ] {
        refused(bouton(line), 1, cause).says(advice);
    }
}

/// These trees are so small that they are built before the clock is first read.
#[test]
fn the_timeout_also_bounds_layout_and_printing() {
    let chain = "--game sub:1 --play normal 999";
    for format in ["text", "json", "dot", "svg"] {
        for command in ["tree", "strategy"] {
            let line = format!("{command} --format {format} {chain}");
            let whole = stdout(&line);
            assert_eq!(stdout(&format!("{line} --timeout 1000")), whole);
            // An output that fits one write needs no look at the clock.
            if whole.len() > 1 << 16 {
                refused(bouton(&format!("{line} --timeout 0")), 1, "the time ran out");
            }
        }
    }
    bouton(&format!("tree {chain} --timeout 0")).run().with_status(1);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux enforces ulimit -v")]
fn a_lack_of_memory_is_reported() {
    for line in [
        "strategy 30 40 50 60",
        "strategy --game one-or-two --play normal 999998",
        "tree 1 3 5 7",
        "tree --game sub:1 --format svg 999999",
        "tree $(seq 10000)",
        "tree --share 100 100 100",
    ] {
        let ran = shell(&format!("ulimit -v 200000; bouton {line}")).run().with_status(1);
        assert_eq!(ran.says("the system has no more memory").stdout, "", "{line}");
    }
}
