//! The command line of `nim <c|h> <m> <N1> ...`.

use crate::common::program::nim;

#[test]
fn a_bad_command_gets_its_fault_the_usage_and_an_example() {
    for (args, fault) in [
        ("", "who starts"),
        ("x 4 1", "'x'"),
        ("c", "how many plies"),
        ("c -1 3", "'-1' is negative"),
        ("c 4", "how many sticks"),
        ("c 4 ,", "at least one heap"),
        ("c 4 1 2 3 --game wythoff", "two heaps"),
        ("c 4 1,,1 --game staircase", "empty"),
        ("c 4 1 two", "'two'"),
        ("c 4 1 -2", "'-2' is negative"),
        ("c 4 18446744073709551616", "too large"),
    ] {
        let run = nim(args).run();
        assert_eq!((run.status, run.stdout.as_str()), (Some(2), ""), "{args}");
        run.says(fault).says("Usage: nim").says("Example: nim c 4 1 2 1");
    }
}

#[test]
fn an_empty_argument_is_not_dropped() {
    nim("h 2 3").args(["", "5"]).run().with_status(2).says("an argument is empty");
}

#[test]
fn help_opens_with_what_nim_is() {
    assert!(nim("--help").run().stdout.starts_with("Play Nim and other heap games"));
}

#[test]
fn a_bad_option_is_named() {
    for (option, fault) in [
        ("--game kayls", "kayles"),
        ("--play mis", "misere or normal"),
        ("--eval some", "exact or none"),
        ("--skill 101", "0 to 100"),
        ("--engine 'open", "quote"),
        ("--timeout 0", "too short"),
        ("--port 8000", "--gui"),
    ] {
        nim(&format!("c 4 1 {option}")).run().with_status(2).says(fault);
    }
}

#[test]
fn letter_case_and_commas_change_nothing() {
    assert_eq!(
        nim("C 4 1,2,1").run_with_input("1 1\n").stdout,
        nim("c 4 1 2 1").run_with_input("1 1\n").stdout
    );
}

#[test]
fn a_game_that_is_already_over_says_who_won() {
    for (args, result) in [
        ("c 4 0 0", "Computer wins."),
        ("h 4 0 0", "You win!"),
        ("c 4 0 0 --play normal", "You win!"),
        ("h 4 2 1 --game grundy --play normal", "Computer wins."),
    ] {
        let run = nim(args).run();
        run.shows("already over");
        assert_eq!((run.status, run.last_line()), (Some(0), result), "{args}");
    }
}

#[cfg(not(feature = "gui"))]
#[test]
fn without_the_page_gui_says_how_to_get_it() {
    nim("--gui").run().with_status(1).says("--features gui");
}
