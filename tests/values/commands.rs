//! `bouton values` and `bouton period`, as a script sees them.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bouton"));
    command.args(line.split(' '));
    command
}

/// The exit status, stdout and stderr.
fn run(line: &str) -> (i32, String, String) {
    let output = command(line).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn printed(line: &str) -> String {
    let (status, stdout, stderr) = run(line);
    assert_eq!((status, stderr.as_str()), (0, ""), "{line}");
    stdout
}

fn report(line: &str) -> (i32, Value) {
    let (status, stdout, _) = run(&format!("period {line} --json"));
    (status, serde_json::from_str(&stdout).unwrap())
}

#[test]
fn values_are_a_b_file() {
    assert_eq!(printed("values Kayles --to 5"), "0 0\n1 1\n2 2\n3 3\n4 1\n5 4\n");
    assert_eq!(printed("values grundy --to 0"), "0 0\n");
    let thirds = printed("values sub:1,2 --to 100,000");
    assert!(thirds.lines().eq((0..=100_000).map(|heap| format!("{heap} {}", heap % 3))));
}

#[test]
fn the_largest_heap_has_a_value() {
    let range = format!("--from {} --to {}", u64::MAX - 1, u64::MAX);
    assert_eq!(
        printed(&format!("values one-or-two {range}")),
        format!("{} 2\n{} 0\n", u64::MAX - 1, u64::MAX)
    );
    assert!(printed(&format!("values nim {range}")).ends_with(&format!("\n{0} {0}\n", u64::MAX)));
    assert!(printed(&format!("values nim {range} --format svg")).ends_with("</svg>\n"));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (line, cause) in [
        ("values 0.8 --to 5", "0.8"),
        ("values kayls --to 5", "kayles"),
        ("values kayles", "--to"),
        ("values kayles --to -1", "whole number"),
        ("values kayles --to 1,5", "whole number"),
        ("values kayles --to 18446744073709551616", "18446744073709551615"),
        ("values kayles --from 6 --to 5", "--from 6"),
        ("values grundy --to 250000001", "250000000"),
        ("values kayles --to 250000001 --format svg", "250000000"),
        ("period sub:0", "sub:"),
        ("period kayles --max-heap x", "whole number"),
    ] {
        let (status, stdout, stderr) = run(line);
        assert_eq!((status, stdout.as_str()), (2, ""), "{line}");
        assert!(stderr.contains(cause), "{line}: {stderr}");
    }
}

#[test]
fn a_timeout_keeps_whole_lines() {
    for game in ["officers", "kayles", "nim"] {
        let (status, stdout, stderr) = run(&format!("values {game} --to 200000000 --timeout 0"));
        let count = stdout.lines().count();
        assert_eq!(status, 1);
        assert!(stderr.contains(&format!("before heap {count}\n")), "{stderr}");
        assert_eq!(stdout, printed(&format!("values {game} --to {}", count - 1)));
    }
    let (status, stdout, _) = run("values officers --to 200000000 --timeout 0 --format svg");
    assert!(status == 1 && stdout.ends_with("</svg>\n"));
    let (status, report) = report("officers --timeout 0");
    assert!(status == 1 && report["period"].is_null() && report["heap"].as_u64() > Some(100));
}

#[test]
fn a_reader_may_leave_early() {
    for game in ["treblecross", "kayles"] {
        let mut command = command(&format!("values {game} --to 200000000"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
        assert_eq!(first.unwrap().unwrap(), "0 0");
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty());
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_whole_lines() {
    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    let mut child =
        command("values officers --to 200000000").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "0 0");
    kill(Pid::from_raw(child.id().cast_signed()), Signal::SIGINT).unwrap();
    for (heap, line) in (1..).zip(lines) {
        assert!(line.strip_prefix(&format!("{heap} ")).unwrap().parse::<u16>().is_ok());
    }
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_period_in_json() {
    let proved =
        json!({"period": 12, "preperiod": 71, "heap": 167, "last": 7, "max": 8, "max_at": 27});
    assert_eq!(report("kayles --max-heap 167"), (0, proved));
    let open =
        json!({"period": null, "preperiod": null, "heap": 166, "last": 2, "max": 8, "max_at": 27});
    assert_eq!(report("kayles --max-heap 166"), (1, open));
    let nim =
        json!({"period": null, "preperiod": null, "heap": 9, "last": 9, "max": 9, "max_at": 9});
    assert_eq!(report("nim --max-heap 9"), (1, nim));
    assert_eq!(report("0.16 --max-heap 0").1["heap"], 0);
}

#[test]
fn a_period_in_words() {
    assert!(printed("period 0.77").starts_with("0.77 has period 12 from heap 71 on.\n"));
    for (line, words) in [
        ("officers --max-heap 1000", "No period of officers is proved by heap 1000."),
        ("grundy --max-heap 1000", "no theorem covers"),
        ("nim", "nim has no period"),
    ] {
        let (status, stdout, _) = run(&format!("period {line}"));
        assert!(status == 1 && stdout.contains(words), "{stdout}");
    }
}

#[test]
fn a_small_plot_has_a_dot_for_each_heap() {
    let plot = printed("values kayles --to 200 --format SVG");
    assert_eq!(plot.matches("h.01").count(), 201);
    assert!(plot.contains("Period 12 from heap 71."));
    assert_eq!(printed("values 0.0001 --to 0 --format svg").matches("h.01").count(), 1);
}

#[test]
fn a_large_plot_is_a_small_file() {
    for game in ["0.16 --to 1000000", "nim --to 1000000", "treblecross --to 15000"] {
        let plot = printed(&format!("values {game} --format svg"));
        assert!(plot.starts_with("<svg ") && plot.ends_with("</svg>\n"));
        assert!(plot.len() < 200_000 && !plot.contains("NaN") && !plot.contains("inf"), "{game}");
    }
}
