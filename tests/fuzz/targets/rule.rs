//! A rule reads back the same from its tidy text, and the quick ways to its nim-values agree with
//! its moves. A mistake gets a message that is safe to print.
#![no_main]

use bouton::game::Game;
use bouton::games::rule_text::Conjecture;
use bouton::search::Budget;
use bouton::theory::values::NimValues;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(formula) = text.parse::<Conjecture>() {
        let again: Conjecture = formula.to_string().parse().unwrap();
        let heaps = vec![7; formula.heaps()];
        assert_eq!(again.evaluate(&heaps), formula.evaluate(&heaps));
    }
    // Few inputs would start as a rule does by chance.
    for text in ["", "n -> ", "a, b -> ", "(a, b) -> "].map(|start| format!("{start}{text}")) {
        match text.parse::<Game>() {
            Ok(game) => check(&game),
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        }
    }
});

fn check(game: &Game) {
    let again: Game = game.to_string().parse().unwrap();
    assert_eq!((&again, again.to_string()), (game, game.to_string()));
    let mut values = NimValues::new(game);
    if values.reach(9, Budget::default().with_work(1_000_000)).is_err() {
        return;
    }
    let value = |heap| values.get(heap).unwrap();
    for heap in 0..=9 {
        let options = game.cuts(heap).map(|cut| cut.parts(heap).map(value));
        let taken: Vec<u64> = options.map(|[a, b, c]| a ^ b ^ c).collect();
        let mex = (0..).find(|value| !taken.contains(value));
        assert!(mex == Some(value(heap)) || game.fault().is_some(), "heap {heap}");
    }
}
