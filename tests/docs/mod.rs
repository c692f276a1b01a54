//! Runs every `console` block of the manual, and compares what it prints with what the page shows.
//!
//! Each page gets an empty folder with a `scripts` link, and each command its own `sh`, with
//! `bouton` and `nim` on the path. A command must exit with 0; one that shows a failure ends in
//! `; echo $?`. `PAGE=games cargo test --test main docs::` runs only the pages whose names hold `games`.
#![cfg(unix)]

mod help;
mod imports;
mod layers;
mod links;
mod page;
mod pattern;

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, thread};

use page::Example;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<PathBuf> {
    let root = Path::new(ROOT);
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let wanted = env::var("PAGE").unwrap_or_default();
    let all = [root.join("README.md"), root.join("protocol.md")].into_iter().chain(docs);
    all.filter(|path| path.file_name().unwrap().to_string_lossy().contains(&wanted)).collect()
}

/// Runs the examples in order, and describes each that fails.
fn faults(examples: &[Example]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(Path::new(ROOT).join("scripts"), folder.path().join("scripts"))
        .unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_bouton")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap_or_default());
    let fault = |Example { line, command, shown }: &Example| {
        let output = assert_cmd::Command::new("sh")
            .args(["-c", command])
            .current_dir(&folder)
            .env("PATH", &path)
            .env_remove("RUST_LOG")
            .env_remove("CLICOLOR_FORCE")
            .timeout(Duration::from_mins(2))
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        (!output.status.success() || !pattern::matches(shown, &printed)).then(|| {
            let (status, stderr) = (output.status, String::from_utf8_lossy(&output.stderr));
            format!(
                "{line}: $ {command}\n--- shown\n{shown}--- printed ({status})\n{printed}--- stderr\n{stderr}"
            )
        })
    };
    examples.iter().filter_map(fault).collect()
}

#[test]
fn the_manual_shows_what_its_commands_print() {
    let check = |page: PathBuf| {
        thread::spawn(move || {
            let examples = page::examples(&fs::read_to_string(&page).unwrap());
            let found = examples.map_or_else(|fault| vec![fault], |examples| faults(&examples));
            found.iter().map(|fault| format!("{}:{fault}", page.display())).collect::<Vec<_>>()
        })
    };
    let checks: Vec<_> = pages().into_iter().map(check).collect();
    assert!(!checks.is_empty(), "no page has that name");
    let faults: Vec<String> = checks.into_iter().flat_map(|check| check.join().unwrap()).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn wrong_output_and_a_failed_command_are_both_caught() {
    let page =
        "```console\n$ echo a > f\n$ cat f\na\n$ cat f\nb\n$ false\n$ false; echo $?\n1\n```";
    let found = faults(&page::examples(page).unwrap());
    let firsts: Vec<_> = found.iter().map(|fault| fault.lines().next().unwrap()).collect();
    assert_eq!(firsts, ["5: $ cat f", "7: $ false"]);
}
