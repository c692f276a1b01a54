//! Other engines in the computer's seat, sound and broken.

use super::assert_has;
use crate::common::program::nim;
use crate::common::running::Finished;

/// An engine in sh that runs `on_go` for each `go`, as a value of `--engine`.
pub fn engine(on_go: &str) -> String {
    let script = format!(
        "while read -r word rest; do case $word in \
         ugi) echo 'id name Mock'; echo ugiok;; isready) echo readyok;; go) {on_go};; esac; done"
    );
    shlex::try_join(["sh", "-c", &script]).unwrap()
}

fn against(engine: &str, args: &str, input: &str) -> Finished {
    nim(args).args(["--engine", engine]).run_with_input(input)
}

#[test]
fn another_engine_is_reported_by_its_own_info_alone() {
    let said = "echo 'info depth 3'; echo 'info nodes 1234'; echo 'info string decided by theory'";
    let run = against(&engine(&format!("{said}; echo 'bestmove 1:1 ponder 1:1'")), "c 4 2", "1\n");
    run.shows("(1:1).\n  It looked 3 plies ahead, at 1,234 positions.\n");
    assert_eq!((run.status, run.last_line()), (Some(0), "Computer wins."));
}

#[test]
fn a_second_bestmove_does_not_reach_the_next_turn() {
    let run = against(&engine("echo 'bestmove 1:1'; echo 'bestmove 1:9'"), "c 4 4", "1\n1\n");
    assert_eq!((run.status, run.last_line()), (Some(0), "Computer wins."));
    assert!(!run.stdout.contains("It looked"));
}

#[test]
fn an_engine_without_the_options_for_the_game_gets_a_warning() {
    against(&engine("echo 'bestmove 1:1'"), "h 4 3 --game kayles --skill 5", "")
        .says("no Game or Skill option");
}

#[test]
fn a_broken_engine_is_named_with_what_it_did() {
    for (engine, fault) in [
        ("./no-such-engine".to_owned(), "cannot start './no-such-engine'"),
        ("sh -c 'echo no module numpy >&2'".to_owned(), "no module numpy"),
        (engine("exit 3"), "status 3"),
        (engine("echo 'bestmove 1:9'"), "sent the illegal move 1:9: heap 1 has only"),
        (engine("echo 'bestmove (none)'"), "sent (none), but it has a move"),
        (engine("echo 'bestmove e2e4'"), "'e2e4'"),
    ] {
        against(&engine, "c 4 3", "").with_status(1).says(fault);
    }
    against("sleep 600", "c 4 3 --timeout 0.1", "")
        .says("'sleep 600' did not send ugiok within 2s");
}

#[test]
fn an_engine_that_only_chatters_is_told_to_move() {
    let chatter = "(while :; do echo 'info depth 1'; sleep 0.05; done) & read -r _; kill $!";
    let run = against(&engine(&format!("{chatter}; echo 'bestmove 1:1'")), "c 4 1 --timeout 1", "");
    assert_eq!((run.status, run.last_line()), (Some(0), "You win!"));
}

#[test]
fn a_silent_engine_forfeits_and_the_record_keeps_the_game() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.jsonl");
    let args = ["h", "4", "3", "--timeout", "2", "--engine", &engine(":"), "--record"];
    nim("").args(args).arg(&path).run_with_input("1\n").with_status(1).says("--timeout");
    assert_has(&std::fs::read_to_string(path).unwrap(), r#""winner":"p1","termination":"stall""#);
}
