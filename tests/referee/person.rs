//! A person's game, which shares the engine's process and the records with a match.

use std::time::{Duration, Instant};

use bouton::protocol::{Command, Go, Reply};
use bouton::referee::process::{Engine, Fault, Launch};

use crate::arena::Arena;

#[test]
fn a_broken_engine_ends_the_game_with_the_cause() {
    for (fault, cause) in [("exits", "out of cheese"), ("says 9:9", "9:9"), ("says e2e4", "e2e4")] {
        let run = Arena::new().nim(&format!("c 1 1 2 1 --engine 'sh mock.sh {fault}'"));
        run.with_status(1).says(cause);
    }
}

#[test]
fn each_recorded_game_counts_in_a_report() {
    let arena = Arena::new();
    arena.write("typed", "2 1\n");
    for _ in 0..2 {
        arena.nim("c 1 1 1 --engine 'sh mock.sh' --record mine.jsonl < typed").with_status(0);
    }
    assert_eq!(arena.nim("report mine.jsonl").with_status(0).shows("2 games").stderr, "");
}

#[test]
fn another_thread_can_stop_a_search_that_has_outlasted_a_deadline() {
    let arena = Arena::new();
    let launch =
        Launch { dir: Some(arena.path("")), ..Launch::from_command_line("sh mock.sh").unwrap() };
    let mut engine = Engine::start(&launch, None).unwrap();
    engine.send(&"position heaps 0 3".parse().unwrap());
    engine.send(&Command::Go(Go { infinite: true, ..Go::default() }));
    assert_eq!(
        engine.receive(Some(Instant::now() + Duration::from_millis(10))),
        Err(Fault::Silent)
    );

    let stopper = engine.stopper();
    std::thread::spawn(move || stopper.stop());
    let reply = engine.receive(Some(Instant::now() + Duration::from_mins(1)));
    assert_eq!(reply, Ok(Reply::BestMove("2:1".parse().ok())));
}
