//! Comparing output with what a page shows of it.

/// In `shown`, a line of only `...` stands for any lines, and `...` within a line for any text.
/// Spaces at the end of a line do not count.
pub fn matches(shown: &str, printed: &str) -> bool {
    let [shown, printed]: [Vec<&str>; 2] =
        [shown, printed].map(|text| text.lines().map(str::trim_end).collect());
    let runs: Vec<_> = shown.split(|line| line.trim() == "...").collect();
    in_order(&runs, &printed, |shown, printed| {
        let runs: Vec<_> = shown.split("...").map(str::as_bytes).collect();
        in_order(&runs, printed.as_bytes(), u8::eq)
    })
}

/// Whether `whole` is the runs, with anything between one and the next.
fn in_order<T>(runs: &[&[T]], mut whole: &[T], same: impl Fn(&T, &T) -> bool) -> bool {
    for (index, run) in runs.iter().enumerate() {
        let Some(latest) = whole.len().checked_sub(run.len()) else { return false };
        let from = if index == runs.len() - 1 { latest } else { 0 };
        let to = if index == 0 { 0 } else { latest };
        let fits = |&at: &usize| run.iter().zip(&whole[at..]).all(|(a, b)| same(a, b));
        let Some(at) = (from..=to).find(fits) else { return false };
        whole = &whole[at + run.len()..];
    }
    true
}

#[test]
fn dots_stand_for_text_or_for_lines() {
    for (shown, printed, expected) in [
        ("", "", true),
        ("", "a", false),
        ("a", "a \n", true),
        ("a", "ab", false),
        ("a", "a\na", false),
        ("a...c", "abbc", true),
        ("a...c", "a\nc", false),
        ("a...a", "a", false),
        ("...\nb", "b", true),
        ("...\nb", "b\na\nb", true),
        ("a\n...\nc...\n...", "a\nb\nb\ncd\ne", true),
        ("a\n...\nc", "a\nc\nd", false),
    ] {
        assert_eq!(matches(shown, printed), expected, "{shown:?} and {printed:?}");
    }
}
