//! The records that `bouton survey` writes.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{RECORDS_V1, quotient, survey_of};
use crate::common::program::{bouton, shell};

const QUICK: &str = "survey --digits 2 --max-order 50 --max-heap 500";

fn field(records: &[Value], name: &str) -> Vec<String> {
    records.iter().map(|record| record[name].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_stored_format_has_not_changed() {
    let misere = survey_of("kayles 0.07 0.6 0.156 0.3", "--max-order 400 --max-heap 1000");
    let normal = survey_of("0.07 0.6 sub:1,3,4 0.137", "--play normal --max-heap 1000");
    let without_new_fields =
        |line: &str| line.split(",\"element_periods").next().unwrap().to_owned() + "}\n";
    let old_fields: String = misere.stdout.lines().map(without_new_fields).collect();
    assert_eq!(old_fields + &normal.stdout, RECORDS_V1);
    let results = field(&misere.json_lines(), "result");
    assert_eq!(results, ["solved", "max-order", "max-copies", "max-heap", "solved"]);
}

#[test]
fn a_record_has_the_figures_of_the_single_commands() {
    for line in RECORDS_V1.lines() {
        let record: Value = line.parse().unwrap();
        let game = record["game"].as_str().unwrap();
        let (single, names) = if record["play"] == "misere" {
            let single = quotient(&format!("{game} --max-order 400 --max-heap 1000"));
            (single, &["order", "p_size", "period", "preperiod", "heap", "not_reached"][..])
        } else {
            let single = bouton(&format!("period {game} --max-heap 1000 --json")).run().json();
            let names = &["period", "preperiod", "saltus", "max", "max_at", "heap", "last"];
            // `period` may compute more heaps than its proof needs.
            (single, &names[..if record["result"] == "solved" { 5 } else { 7 }])
        };
        for name in names {
            assert_eq!(record.get(name), Some(&single[name]), "{name} in {line}");
        }
    }
}

/// A survey searches for a period less often than `period` does, and must still prove each in time.
#[test]
fn a_subtraction_set_is_solved_at_the_same_limit_as_by_period() {
    let sets = "sub:2,4,7 sub:4,9,12 sub:3,10,17,23 sub:1,8,14,21,22 sub:5,11,20,23";
    for heap in [40, 70, 100, 150, 1500] {
        for record in survey_of(sets, &format!("--play normal --max-heap {heap}")).json_lines() {
            let game = record["game"].as_str().unwrap();
            let single = bouton(&format!("period {game} --max-heap {heap} --json")).run().json();
            for name in ["period", "preperiod", "max", "max_at"] {
                assert_eq!(record[name], single[name], "{name} of {game} to heap {heap}");
            }
        }
    }
}

/// The periods of each partial quotient, which `verify` confirms from its own table.
#[test]
fn a_record_has_the_periods_of_the_elements_of_every_quotient_on_the_way() {
    for (game, last, rare) in [("0.774", 10, 8), ("0.315472", 17, 12)] {
        let mut first_heaps = std::collections::BTreeMap::new();
        for heap in 0..=last {
            let partial = quotient(&format!("{game} --max-heap {heap}"));
            super::verify(&partial).quiet();
            for period in partial["element_periods"].as_array().unwrap() {
                first_heaps.entry(period.as_u64().unwrap()).or_insert(heap);
            }
        }
        assert_eq!(first_heaps[&rare], last);
        let record = survey_of(game, &format!("--max-heap {last} --max-order 4000")).json();
        assert_eq!(record["element_periods"], json!(first_heaps.keys().collect::<Vec<_>>()));
        assert_eq!(record["element_period_heaps"], json!(first_heaps.values().collect::<Vec<_>>()));
    }
}

#[test]
fn a_comment_is_skipped_under_a_header_too() {
    let games = |list: &str| {
        let ran = bouton("survey --play normal --file -").run_with_input(list).with_status(0);
        ran.json_lines().iter().map(|record| record["game"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(games("game\n0.77\n\n# a note, with a comma\n0.137\n"), ["0.77", "0.137"]);
}

#[test]
fn a_long_list_is_surveyed_while_it_is_still_being_written() {
    let mut running = bouton("survey --play normal --max-heap 0 --file -").start();
    let sets: Vec<String> = (2..20_100).map(|take| format!("sub:1-{take}")).collect();
    running.send(&sets.join("\n")).until("{\"format\":1,\"game\":\"sub:1-20099\"");
    let ended =
        running.send("sub:1,2\nsub:2,3\nkayls\nsub:3,4").end_input().finish().with_status(2);
    assert_eq!(field(&ended.says("line 20101: 'kayls'").json_lines(), "game"), ["sub:2,3"]);
}

#[test]
fn digits_give_each_code_once() {
    let games = field(&bouton(QUICK).run().quiet().json_lines(), "game");
    assert_eq!(games.iter().collect::<BTreeSet<_>>().len(), 127);
    assert_eq!([&games[0], &games[7], &games[63], &games[126]], ["0.01", "0.1", "4.0", "4.77"]);
}

#[test]
fn threads_and_shards_change_no_record() {
    for play in [QUICK, "survey --digits 2 --play normal"] {
        let run = |flags: &str| bouton(&format!("{play} {flags}")).run().quiet().lines();
        let whole = run("");
        assert_eq!(run("--threads 5"), whole);
        for shard in 0..3 {
            let share: Vec<_> = whole.iter().skip(shard).step_by(3).cloned().collect();
            assert_eq!(run(&format!("--shard {}/3", shard + 1)), share);
        }
    }
    assert_eq!(bouton(&format!("{QUICK} --shard 200/200")).run().quiet().stdout, "");
}

/// A heap of 4.4 is the Kayles heap that is one smaller, and likewise for 0.137, 0.07 and 0.4. The
/// games 0.11 and 0.01 have the same order, preperiod and period, but other heaps.
#[test]
fn equivalent_games_and_no_others_share_a_solution() {
    let misere = field(&survey_of("0.77 4.4 0.44 0.11 0.01", "").json_lines(), "solution");
    assert_eq!(misere[0], misere[1]);
    assert_eq!(misere.iter().collect::<BTreeSet<_>>().len(), 4);
    let normal = field(&survey_of("0.07 0.137 0.4 0.17", "--play normal").json_lines(), "solution");
    assert_eq!(
        normal.iter().map(|hash| *hash == normal[0]).collect::<Vec<_>>(),
        [true, true, true, false]
    );
}

#[test]
fn a_list_may_be_typed_or_saved_in_any_way() {
    let clean = survey_of("kayles 0.75 sub:1,3", "").stdout;
    let typed = "\u{feff}# to try\r\n Kayles \r\n\r\n.750,,  # wild\r\n0.77\r\n\"sub:3,1\"";
    let utf16: Vec<u8> = typed.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let table = "To try\n\nNotes;Game\n\"old,\nand good\";kayles\n;0.75\n;;\n;sub:1,3"
        .replace("Notes", "# notes");
    for input in [typed.into(), utf16, table.into()] {
        assert_eq!(bouton("survey --file -").run_with_input(input).quiet().stdout, clean);
    }
}

#[test]
fn bad_input_is_refused_before_any_work() {
    for (list, cause) in
        [("0.77\n0.78\n", "stdin: line 2"), ("wythoff", "wythoff"), ("# no", "no game")]
    {
        let run = bouton("survey --file -").run_with_input(list).with_status(2);
        assert_eq!(run.says(cause).stdout, "");
    }
    for (args, cause) in [
        ("--digits 0", "--digits"),
        ("--digits 7", "--digits"),
        ("--digits 2 --file f", "cannot be used with"),
        ("--file no-such-file", "cannot open no-such-file"),
        ("--resume", "--records"),
        ("--shard 0/4", "I from 1 to N"),
        ("--max-heap 100000001", "heap 100,000,000 at most"),
        ("--play normal --max-order 5", "--max-order is for misère play"),
        ("--report f --digits 2", "cannot be used with"),
        ("--csv", "--report"),
    ] {
        assert_eq!(bouton(&format!("survey {args}")).run().with_status(2).says(cause).stdout, "");
    }
}

#[test]
fn a_closed_output_ends_the_survey() {
    let mut running = bouton("survey --digits 4 --threads 2").start_and_close_stdout_after(1);
    running.finish().quiet();
}

/// Another machine may have the memory, so no record may say that the game is past a limit.
#[test]
#[ignore = "slow"]
#[cfg(target_os = "linux")]
fn a_lack_of_memory_is_no_result() {
    let script =
        "ulimit -v 50000; printf '0.75\\n0.07\\n' | bouton survey --file - --max-order 9999";
    let run = shell(script).run().with_status(1);
    run.says("0.07: the system has no more memory");
    assert_eq!(field(&run.json_lines(), "game"), ["0.75"]);
}
