//! Each link of the manual leads to a file that exists, and to a heading of it.

use std::fs;
use std::path::Path;

use super::{ROOT, pages};

/// The names by which GitHub knows the page's headings.
fn anchors(page: &str) -> Vec<String> {
    let headings = page.lines().filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&letter| letter.is_alphanumeric() || letter == '-').collect()
    };
    headings.map(anchor).collect()
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    let has_anchor = || anchors(&fs::read_to_string(&target).unwrap()).contains(&anchor.to_owned());
    target.exists() && (anchor.is_empty() || has_anchor())
}

#[test]
fn no_link_is_broken() {
    let mut broken = Vec::new();
    for page in pages().into_iter().chain([Path::new(ROOT).join("CHANGELOG.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        let local = links.filter(|link| !link.starts_with("http"));
        let faults = local.filter(|link| !leads_somewhere(&page, link));
        broken.extend(faults.map(|link| format!("{}: {link}", page.display())));
    }
    assert!(broken.is_empty(), "\n{}", broken.join("\n"));
}

#[test]
fn a_missing_file_and_a_missing_heading_are_both_caught() {
    let page = Path::new(ROOT).join("protocol.md");
    let links = ["#the-referees-dialogue", "docs/games.md#sums", "#sums", "docs/no-such-page.md"];
    assert_eq!(links.map(|link| leads_somewhere(&page, link)), [true, true, false, false]);
}
