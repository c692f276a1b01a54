//! Finding the commands on a page of Markdown.

#[derive(Debug, PartialEq)]
pub struct Example {
    /// Where the command starts, counted from 1.
    pub line: usize,
    pub command: String,
    /// The lines under it.
    pub shown: String,
}

/// The commands of the `console` blocks. One starts with `$ `, and goes on after a line that ends
/// in `\` or `|`, and through a here-document.
pub fn examples(page: &str) -> Result<Vec<Example>, String> {
    let mut examples = Vec::new();
    let mut lines = (1..).zip(page.lines());
    while let Some((_, fence)) = lines.find(|(_, text)| text.trim() == "```console") {
        let indent = fence.len() - fence.trim_start().len();
        let block = lines.by_ref().take_while(|(_, text)| text.trim() != "```");
        let mut block =
            block.map(|(line, text)| (line, text.get(indent..).unwrap_or(""))).peekable();
        while let Some((line, text)) = block.next() {
            let first =
                text.strip_prefix("$ ").ok_or(format!("{line}: output without a command"))?;
            let mut command = first.to_owned();
            while goes_on(&command) {
                let (_, more) = block.next().ok_or(format!("{line}: the command does not end"))?;
                command.extend(["\n", more]);
            }
            let mut shown = String::new();
            while let Some((_, text)) = block.next_if(|(_, text)| !text.starts_with("$ ")) {
                shown.extend([text, "\n"]);
            }
            examples.push(Example { line, command, shown });
        }
    }
    Ok(examples)
}

fn goes_on(command: &str) -> bool {
    match command.split_once("<<") {
        Some((_, document)) => {
            let word = document.split_whitespace().next().unwrap_or_default();
            let end = word.trim_matches(['\'', '"']);
            !document.lines().skip(1).any(|line| line == end)
        }
        None => command.ends_with(['\\', '|']),
    }
}

#[test]
fn a_command_may_take_several_lines() {
    let page = "```sh\n$ no\n```\n- item\n  ```console\n  $ a \\\n  b |\n  c\n  out\n  $ d <<'END' | e\n  $ f\n  END\n  ```";
    let example = |line, command: &str, shown: &str| Example {
        line,
        command: command.into(),
        shown: shown.into(),
    };
    assert_eq!(
        examples(page).unwrap(),
        [example(6, "a \\\nb |\nc", "out\n"), example(10, "d <<'END' | e\n$ f\nEND", "")]
    );
    assert_eq!(examples("```console\nbouton\n```").unwrap_err(), "2: output without a command");
}
