//! Exit statuses: bad input, answers not reached, Ctrl-C and a closed stdout.

use crate::client::Client;
use crate::{ENDLESS, start};

#[test]
fn bad_input_exits_with_2_and_names_the_cause() {
    for (args, cause) in [
        ("", "Usage"),
        ("1 -2", "'-2' is negative"),
        ("1 two", "'two'"),
        ("--game kayls 1", "kayles"),
        ("--game 0.8 1", "digits from 0 to 7"),
        ("--play last 1", "misere or normal"),
        ("--eval good 1", "exact or none"),
        ("--hash 0 1", "1 to 1048576"),
        ("--hash 1048577 1", "1 to 1048576"),
        ("--threads 0 1", "--threads"),
        ("--threads 257 1", "--threads"),
        ("--timeout -1 1", "seconds"),
        ("--timeout nan 1", "seconds"),
        ("--timeout 1000000001 1", "a billion"),
        ("--file - 1", "cannot be used with"),
        ("--file .", "cannot read ."),
        ("--file no\x1b[2Jsuch", "cannot read no\\u{1b}[2Jsuch"),
    ] {
        let (status, lines, stderr) = start(args).end_input().exit();
        assert!(
            status == Some(2) && lines.is_empty() && stderr.contains(cause),
            "{args}: {stderr}"
        );
    }
    assert_eq!(Client::start(&["solve", ""]).exit().0, Some(2));
}

#[test]
fn a_bad_line_ends_a_file_after_the_answers_above_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "Heaps\n1 2\n\n3 x\n4\n").unwrap();
    let name = file.path().to_str().unwrap();
    let (status, lines, stderr) = Client::start(&["solve", "--json", "--file", name]).exit();
    assert_eq!((status, lines.len()), (Some(2), 1));
    assert!(stderr.starts_with(&format!("warning: {name}, line 1: taking 'Heaps' for a title")));
    assert!(stderr.contains(&format!("error: {name}, line 4: 'x'")), "{stderr}");
}

#[test]
fn a_list_with_no_positions_gets_a_warning() {
    let ended = start("--file -").send("# nothing").end_input().exit();
    assert_eq!(ended, (Some(0), vec![], "warning: stdin has no positions\n".to_owned()));
}

#[test]
fn a_timeout_leaves_the_outcome_unknown_and_still_gives_a_move() {
    let search = format!("--eval none {ENDLESS}");
    for args in [&search, "--game officers --play normal 200000000"] {
        let (status, lines, stderr) = start(&format!("--json --all --timeout 0.05 {args}")).exit();
        assert!(status == Some(1) && stderr.contains("the time ran out"), "{stderr}");
        assert!(lines[0].contains(r#""outcome":"unknown","move":""#), "{lines:?}");
        assert!(lines[0].ends_with(r#""moves":[],"more":true}"#), "{lines:?}");
    }
}

#[test]
fn a_timeout_ends_a_wait_for_input() {
    let (status, _, stderr) = start("--timeout 0.05 --file -").exit();
    assert_eq!((status, &*stderr), (Some(1), "error: the time ran out before line 1 of stdin\n"));
}

#[test]
fn an_unknown_outcome_is_named_by_its_line_and_does_not_end_a_list() {
    let mut solver = start("--json --eval none --game sub:1 --file -");
    let (status, lines, stderr) = solver.send("1 | 3000000 | 2").end_input().exit();
    assert_eq!((status, lines.len()), (Some(1), 3));
    assert!(stderr.starts_with("error: stdin, line 2: "), "{stderr}");
}

#[cfg(unix)]
#[test]
fn ctrl_c_exits_with_130_from_a_search_and_from_a_wait() {
    use nix::sys::signal::{Signal, kill};

    for (next, answered) in [(ENDLESS, 0..=1), ("", 0..=0)] {
        let mut solver = start("--json --eval none --file -");
        solver.send(&format!("1 2 1 | {next}")).until("{");
        kill(nix::unistd::Pid::from_raw(solver.id().cast_signed()), Signal::SIGINT).unwrap();
        let (status, lines, stderr) = solver.exit();
        assert_eq!((status, &*stderr), (Some(130), ""));
        assert!(answered.contains(&lines.len()) && lines.iter().all(|l| l.contains("unknown")));
    }
}

#[test]
fn a_closed_stdout_ends_the_run_quietly_though_its_input_stays_open() {
    let mut solver = Client::reading(&["solve", "--file", "-"], 0);
    // This is more output than a pipe holds, for less input than it does.
    assert!(solver.send(&"3 4 5\n".repeat(2000)).quiet_exit().is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_exits_with_1() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_bouton"))
        .args(["solve", "1"])
        .stdout(std::fs::File::create("/dev/full").unwrap())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stderr.starts_with(b"error: cannot write the output"));
}
