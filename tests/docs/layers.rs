//! The source keeps to the layers of docs/design.md.

use std::fs;
use std::path::Path;

/// The text of every Rust file under `folder`, without its comments.
fn code_under(folder: &Path) -> String {
    let entries = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let texts = entries.map(|path| match path.extension() {
        None => code_under(&path),
        Some(ending) if ending == "rs" => fs::read_to_string(path).unwrap(),
        Some(_) => String::new(),
    });
    let text = texts.collect::<Vec<_>>().join("\n");
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

#[test]
fn imports_run_one_way_and_the_lower_layers_do_no_io() {
    let page = include_str!("../../docs/design.md");
    let table = page.split("## ").find(|section| section.starts_with("Layers")).unwrap();
    let layers: Vec<&str> =
        table.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect();
    let last_pure = layers.iter().position(|&layer| layer == "protocol").unwrap();
    for (place, &layer) in layers.iter().enumerate().skip(1) {
        let code = code_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer));
        assert!(!code.is_empty(), "{layer}");
        let mut barred: Vec<String> =
            layers[place + 1..].iter().map(|below| format!("crate::{below}")).collect();
        let mut bar = |words: &[&str]| barred.extend(words.iter().map(ToString::to_string));
        bar(&["crate::{", "VecDeque", "LinkedList"]);
        if layer == "referee" {
            bar(&["crate::search", "crate::theory", "crate::solver"]);
        }
        if place <= last_pure {
            bar(&["std::fs", "stdin(", "stdout(", "stderr(", "print!", "println!"]);
        }
        barred.retain(|word| code.contains(word));
        assert!(barred.is_empty(), "{layer} uses {barred:?}");
    }
}
