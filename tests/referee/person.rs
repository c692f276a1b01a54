//! A person's game, which shares the engine's process and the records with a match.

use super::folder::Folder;

#[test]
fn a_broken_engine_ends_the_game_with_the_cause() {
    for (fault, cause) in [("exits", "out of cheese"), ("says 9:9", "9:9"), ("says e2e4", "e2e4")] {
        let run = Folder::new().nim(&format!("c 1 1 2 1 --engine 'sh mock.sh {fault}'"));
        run.with_status(1).says(cause);
    }
}

#[test]
fn each_recorded_game_counts_in_a_report() {
    let folder = Folder::with("typed", "2 1\n");
    for _ in 0..2 {
        folder.nim("c 1 1 1 --engine 'sh mock.sh' --record mine.jsonl < typed").with_status(0);
    }
    assert_eq!(folder.nim("report mine.jsonl").with_status(0).shows("2 games").stderr, "");
}
