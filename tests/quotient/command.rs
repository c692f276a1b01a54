//! `bouton quotient`, as a person or a script meets it.

use std::process::Command;

use serde_json::{Value, json};

struct Ran {
    status: i32,
    out: String,
    err: String,
}

fn run(args: &str) -> Ran {
    let output =
        Command::new(env!("CARGO_BIN_EXE_bouton")).arg("quotient").args(args.split(' ')).output();
    let output = output.unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

fn json_of(ran: &Ran) -> Value {
    assert_eq!(ran.out.lines().count(), 1);
    serde_json::from_str(&ran.out).unwrap()
}

#[test]
fn a_solved_game_is_printed_with_its_period() {
    let ran = run("one-or-two");
    let expected = "\
The misère quotient of one-or-two has order 6.
Period 3 from heap 0 is proved, so it covers every heap.

Generators (2):
  a = heap 1, b = heap 2

Relations (2):
  a^2 = 1, b^3 = b

P-portion (2):
  a, b^2

Heaps:
  0: 1 a b
  and from heap 3 on as from heap 0
";
    assert_eq!((ran.status, &*ran.out, &*ran.err), (0, expected, ""));
}

#[test]
fn json_has_the_whole_quotient() {
    let ran = run("NIM --max-heap 3 --json");
    let expected = json!({
        "game": "nim", "order": 6, "p_size": 2, "period": null, "preperiod": null,
        "heap": 3, "not_reached": null,
        "generators": [{"name": "a", "heap": 1}, {"name": "b", "heap": 2}],
        "relations": [["a^2", "1"], ["b^3", "b"]],
        "p_portion": ["a", "b^2"],
        "heaps": ["1", "a", "b", "ab"],
    });
    assert_eq!((ran.status, json_of(&ran)), (0, expected));

    let kayles = json_of(&run("kayles --json"));
    assert_eq!(["order", "p_size", "period", "preperiod"].map(|key| &kayles[key]), [40, 9, 12, 71]);
}

#[test]
fn verbose_tells_each_growth_and_leaves_stdout_alone() {
    let ran = run("0.07 --max-heap 14 --verbose");
    let told = "heap 2: order 2, P-portion 1\nheap 4: order 6, P-portion 2\n\
                heap 10: order 12, P-portion 3\nheap 14: order 24, P-portion 5\n";
    assert_eq!((ran.status, &*ran.err), (0, told));
    assert_eq!(ran.out, run("0.07 --max-heap 14").out);
    assert!(
        ran.out.starts_with("The misère quotient of 0.07, to heap 14, has order 24.\nNo period")
    );
}

#[test]
fn at_a_limit_the_last_quotient_is_printed_and_the_next_heap_named() {
    for (args, why) in [
        ("0.07 --max-order 100", "the work needs more than 100 elements"),
        ("0.07 --max-memory 1", "the work needs more than 1 MiB"),
        ("0.07 --timeout 0", "the time ran out"),
        ("officers", "the quotient may be infinite"),
        ("nim", "Nim's quotient is infinite"),
    ] {
        let ran = run(&format!("{args} --json"));
        let found = json_of(&ran);
        let last = found["heap"].as_u64().unwrap();
        assert_eq!(
            (ran.status, &found["period"], &found["not_reached"]),
            (1, &json!(null), &json!(last + 1))
        );
        assert!(
            ran.err.contains(&format!("heap {} was not reached: {why}", last + 1)),
            "{}",
            ran.err
        );

        let name = found["game"].as_str().unwrap();
        let asked = json_of(&run(&format!("{name} --max-heap {last} --json")));
        assert_eq!((&found["relations"], &found["heaps"]), (&asked["relations"], &asked["heaps"]));
    }
}

#[test]
fn long_lists_are_wrapped() {
    let ran = run("0.4107");
    assert!(ran.out.lines().all(|line| line.len() <= 100 && line == line.trim_end()));
    assert_eq!(
        ran.out.matches(" = ").count(),
        ran.out.matches(" = heap ").count() + relations(&ran.out)
    );
}

fn relations(text: &str) -> usize {
    text.split_once("Relations (").unwrap().1.split_once(')').unwrap().0.parse().unwrap()
}

#[test]
fn bad_input_is_named() {
    for (args, word) in [
        ("kayls", "kayls"),
        ("0.78", "0.78"),
        ("kayles --max-heap -1", "whole number"),
        ("kayles --max-order 0", "--max-order"),
        ("kayles --max-order 65536", "65535"),
        ("kayles --max-memory lots", "lots"),
    ] {
        let ran = run(args);
        assert_eq!((ran.status, &*ran.out), (2, ""), "{args}");
        assert!(ran.err.contains(word), "{args}: {}", ran.err);
    }
}
