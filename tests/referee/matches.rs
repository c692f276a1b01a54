//! Matches between engines that behave: the dialogue, the schedule, the openings and the results.

use bouton::game::{Game, Position};
use serde_json::json;

use super::folder::{Folder, GOOD, TWO, bad, column, timeless};

#[test]
fn the_dialogue_is_the_documented_one() {
    for (keys, option) in [("", ""), ("option.Style=bold", "setoption name Style value bold\n")] {
        let folder = Folder::new();
        folder.play(&format!("{} depth=3 {keys} {GOOD} --openings one.txt", bad("options")));
        let expected = format!(
            "ugi\nsetoption name Game value nim\nsetoption name Play value misere\n{option}\
             isready\nuginewgame\nisready\nposition heaps 1 2 1\nisready\ngo depth 3\n\
             position heaps 1 2 1 moves 1:1 2:1\nisready\ngo depth 3\n\
             uginewgame\nisready\nposition heaps 1 2 1 moves 1:1\nisready\ngo depth 3\n\
             position heaps 1 2 1 moves 1:1 2:1 2:1\nisready\ngo depth 3\nquit\n"
        );
        assert_eq!(folder.read("heard.options"), expected);
    }
}

#[test]
fn each_limit_reaches_the_engine_in_its_dialect() {
    for (keys, lines) in [
        ("", &["go depth 6"][..]),
        ("nodes=50", &["go nodes 50"]),
        ("depth=2 st=30 --tc 5", &["go depth 2 movetime 30000"]),
        ("--tc 1:00+0.5", &["go p1time 60000 p2time 60000 p1inc 500 p2inc 500"]),
        ("Depth=4 --each depth=1 nodes=7", &["go depth 4 nodes 7"]),
        ("tc=40/20", &["go p1time 20000 p2time 20000 p1inc 0 p2inc 0 movestogo 40"]),
        ("fen=TRUE", &["position fen 1,2,1 p1", "position fen 1,2,1 p1 moves 1:1 2:1"]),
        ("proto=UCI tc=60", &["uci", "ucinewgame", "go wtime 60000 btime 60000 winc 0 binc 0"]),
    ] {
        let folder = Folder::new();
        let engine = bad("options");
        folder.play(&format!("{engine} {keys} {GOOD} --games 1 --openings one.txt"));
        let heard = folder.read("heard.options");
        assert!(
            lines.iter().all(|line| heard.lines().any(|other| other == *line)),
            "{keys}: {heard}"
        );
    }
}

#[test]
fn a_record_has_the_figures_of_the_best_line_with_mate_in_plies() {
    for (proto, mate) in [("ugi", -3), ("uci", -6)] {
        let engine = format!("{} proto={proto}", bad("scores"));
        let (_, records) = Folder::new().play(&format!("{engine} {GOOD} --openings one.txt"));
        assert!(records[0]["moves"][0]["time"].is_f64());
        let expected = json!({"move": "1:1", "score": {"mate": mate}, "depth": 2, "nodes": 9});
        assert_eq!(timeless(records)[0]["moves"][0], expected);
    }
}

#[test]
fn the_play_decides_who_wins() {
    for (play, winner) in [("misere", "p1"), ("normal", "p2")] {
        let arguments = format!("{TWO} --openings one.txt --play {play}");
        let (_, records) = Folder::new().play(&arguments);
        assert_eq!(column(&records, "winner"), json!([winner, winner]));
        assert_eq!(column(&records, "p1"), json!(["good", "bad"]));
    }
}

/// If this changes, no earlier file can be resumed and no earlier shard merged.
#[test]
fn the_name_and_the_openings_of_a_match_never_change() {
    let (_, records) =
        Folder::new().play(&format!("{GOOD} tc=60+1 {} depth=2 --games 3", bad("none")));
    assert_eq!(records[0]["match"], "779fc54f698f0fb9");
    assert_eq!(column(&records[1..], "heaps"), json!([[8, 6, 3, 10, 1, 8], [7, 12, 2, 10, 4]]));
}

#[test]
fn shards_and_concurrency_change_no_game() {
    let folder = Folder::new();
    let arguments =
        "--engine --engine --engine --each cmd=sh arg=mock.sh --games 4 --seed 7 --pairings";
    let (whole, records) = folder.play(arguments);
    whole.shows("12 games of misère nim").shows("sh-2 against sh-3: 2 pairs");
    for shard in 1..=4 {
        let share = format!("--shard {shard}/4 --records {shard}.jsonl --concurrency 3");
        folder.nim(&format!("match {arguments} {share}")).with_status(0);
    }
    folder.write(
        "all",
        (1..=4).map(|n| folder.read(&format!("{n}.jsonl"))).collect::<Vec<_>>().concat(),
    );
    assert_eq!(timeless(folder.records("all")), timeless(records));

    let merged =
        folder.nim("report 3.jsonl 2.jsonl 4.jsonl 1.jsonl 2.jsonl --pairings").with_status(0);
    assert_eq!(merged.says("passed over 4 records").stdout, whole.stdout);
    assert!(!merged.stderr.contains("skip"));
    folder.nim("report 1.jsonl 2.jsonl 4.jsonl").with_status(0).says("skip 1 pair of games");
}

#[test]
fn openings_may_be_saved_in_any_way() {
    let folder = Folder::new();
    let games = |content: &[u8]| {
        folder.write("list", content);
        timeless(folder.play(&format!("{TWO} --openings list")).1)
    };
    let clean = games(b"1 2 1\n3 4\n");
    assert_eq!(column(&clean, "heaps"), json!([[1, 2, 1], [1, 2, 1], [3, 4], [3, 4]]));
    let utf16: Vec<u8> = "\u{feff}1 2 1\r\n3 4".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let marked = "\u{feff}# mine\r\n\r\n1,2,1 # classic\r\n3;4".as_bytes();
    for content in [&utf16, marked, b"Openings\n[1, 2, 1]\n3\t4\n\n"] {
        assert_eq!(games(content), clean);
    }
}

#[test]
fn a_finished_opening_is_decided_without_a_go() {
    let folder = Folder::with("list", "\n0 0\n");
    let (run, records) = folder.play(&format!("{TWO} --openings list"));
    run.says("list: line 2: the game is already over");
    assert_eq!(column(&records, "winner"), json!(["p1", "p1"]));
    assert!(!folder.read("heard.none").contains("go"));
}

#[test]
fn bad_input_is_named_before_any_engine_starts() {
    let folder = Folder::with("list", "1 2\n\n3 four\n");
    folder.write("empty", "# nothing\n");
    for (arguments, cause) in [
        ("--engine --openings list", "list: line 3: 'four'"),
        ("--engine --openings empty", "holds no openings"),
        ("--engine --openings absent", "cannot open absent"),
        ("", "--engine 2 to 512 times, not 1"),
        ("--engine name=good", "two engines are named 'good'"),
        ("--engine ./mine", "cmd=python3"),
        ("--engine deepth=3", "'deepth=3': the keys are"),
        ("--engine depth=-1", "'depth=-1'"),
        ("--engine dir=.", "write cmd=builtin"),
        ("--engine st=0", "too short"),
        ("--engine arg=my.py", "no cmd="),
        ("--engine 'option.A=1\nquit'", "one line"),
        ("--engine option.game=kayles", "--game"),
        ("--engine --tc 0/60", "not a time control"),
        ("--engine --game 0.0", "has no moves"),
        ("--engine --game wythoff --openings one.txt", "one.txt: line 1: "),
        ("--engine --games 0", "--games"),
        ("--engine --shard 0/4", "from 1 to N"),
        ("--engine --resume", "--records"),
        ("--engine --sprt elo0=5 elo1=5", "elo0 below elo1"),
        ("--engine --sprt alpha=nan", "alpha is a number"),
        ("--engine --sprt model=bayesian", "logistic or normalized"),
        ("--engine fen=maybe", "true or false"),
        ("--engine --seeds 1", "--tournament gauntlet"),
        ("--engine --tournament gauntlet --seeds 2", "leaves none of the 2 engines"),
        ("--engine --csv --json", "cannot be used with"),
        ("--engine --log file=x", "write --log x"),
        ("--engine --openings file=x order=random", "write --openings x"),
        ("-engine cmd=x -each tc=1", "-engine: write --engine\n  -each: write --each"),
        ("--engine -rounds 5 -repeat", "--games, with twice the number\n  -repeat: leave it out"),
        ("--engine --srand 5 -openings file=x", "write --seed\n  -openings: write --openings FILE"),
        ("--engine --engine --sprt", "two engines"),
        ("--engine --sprt --shard 1/2", "nim report"),
    ] {
        folder.nim(&format!("match {GOOD} {arguments}")).with_status(2).says(cause);
        assert!(!folder.path("heard.none").exists(), "{arguments}");
    }
    folder.nim("match").with_status(2).says("Examples:");
}

#[test]
fn a_random_order_plays_each_opening_once_and_follows_the_seed() {
    let folder = Folder::with("list", "1\n2\n3\n4\n5\n6\n7\n8\n");
    let order = |flags: &str| -> Vec<u64> {
        let (_, records) = folder.play(&format!("{TWO} --openings list {flags}"));
        records.iter().step_by(2).map(|record| record["heaps"][0].as_u64().unwrap()).collect()
    };
    let (sequential, mut random) = (order("--order sequential"), order("--order random"));
    assert_eq!(sequential, [1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(random, order("--order random --seed 1"));
    assert!(random != sequential && random != order("--order random --seed 2"));
    random.sort_unstable();
    assert_eq!(random, sequential);
}

#[test]
fn the_log_has_the_dialogue_with_rising_times() {
    let folder = Folder::new();
    folder.play(&format!("{GOOD} {} --openings one.txt --games 1 --log log.txt", bad("exits")));
    let log = folder.read("log.txt");
    let times = log.lines().map(|line| line.split(' ').next().unwrap().parse::<f64>().unwrap());
    assert!(times.is_sorted());
    for line in
        ["good > ugi", "good < bestmove 1:1", "bad ! out of cheese", "game 0: good wins (crash)"]
    {
        assert!(log.contains(&format!(" [1] {line}\n")), "{line} is not in\n{log}");
    }
}

#[test]
fn our_engine_plays_every_game_to_its_end() {
    let folder = Folder::new();
    for game in
        Game::named().chain(["sub:2,5", "4.12", "moore:2"].map(|name| name.parse().unwrap()))
    {
        let (run, records) =
            folder.play(&format!("--engine --engine --each depth=1 --games 2 --game {game}"));
        assert_eq!(run.stderr, "");
        for record in records {
            let mut position: Position = record["heaps"].to_string().parse().unwrap();
            for ply in record["moves"].as_array().unwrap() {
                let turn = ply["move"].as_str().unwrap().parse().unwrap();
                game.check_turn(&position, &turn).unwrap();
                game.play(&mut position, &turn);
            }
            assert!(game.is_over(&position), "{record}");
        }
    }
}

#[test]
fn drawn_openings_tell_a_deep_search_from_a_shallow_one() {
    let arguments = "--engine depth=4 --engine depth=1 --each option.Eval=none --games 60 --json";
    let summary = Folder::new().play(arguments).0.json();
    assert!(summary["pairings"][0]["elo"]["los"].as_f64().unwrap() > 0.99, "{summary}");
}

#[test]
fn a_refused_option_refuses_the_match() {
    let run = Folder::new().nim("match --engine option.Eval=nonsense --engine");
    run.with_status(2).says("our engine refused an option").says("nonsense");
}

#[test]
fn a_turn_in_several_heaps_is_sent_checked_and_recorded() {
    let folder = Folder::with("list", "3 3\n");
    for (said, termination) in [("2:3+1:3", "normal"), ("1:3+2:2", "illegal-move")] {
        let engines = format!("{} {GOOD}", bad(&format!("says {said}")));
        let (_, records) =
            folder.play(&format!("{engines} --game wythoff --openings list --games 1"));
        assert_eq!(records[0]["termination"], termination);
        assert_eq!(records[0]["moves"][0]["move"] == "1:3+2:3", termination == "normal");
        folder.nim("report games.jsonl").quiet();
    }
}

#[test]
fn a_log_never_spoils_a_file_of_records() {
    let (folder, engines) = (Folder::new(), format!("{TWO} --games 2"));
    folder.play(&engines);
    let records = folder.read("games.jsonl");
    folder
        .nim(&format!("match {engines} --log games.jsonl"))
        .with_status(2)
        .says("other than a log");
    assert_eq!(folder.read("games.jsonl"), records);
    folder.nim(&format!("match {engines} --log new --records new")).with_status(2).says("in use");
}
