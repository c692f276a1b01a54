//! The source keeps to the layers of docs/design.md, and no files import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};

use super::imports::{Library, Names};

/// The modules of the page's table, from the lowest.
fn layers() -> Vec<&'static str> {
    let page = include_str!("../../docs/design.md");
    let table = page.split("\n\n").find(|paragraph| paragraph.starts_with("| Module |")).unwrap();
    table.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect()
}

#[test]
fn the_table_of_layers_names_every_module() {
    let modules: BTreeSet<String> =
        Library::read().0.into_keys().filter_map(|file| file.into_iter().next()).collect();
    assert_eq!(modules, layers().into_iter().map(String::from).collect());
}

#[test]
fn imports_run_one_way() {
    let (library, layers) = (Library::read(), layers());
    let place = |file: &Names| {
        layers.iter().position(|&layer| file.first().is_some_and(|top| top == layer))
    };
    for file in library.0.keys().filter(|file| !file.is_empty()) {
        for import in library.imports(file) {
            assert!(place(&import) <= place(file), "{file:?} imports {import:?}");
        }
    }
}

/// The paths of the files outside `folder` that its files import.
fn imports_of(library: &Library, folder: &str) -> Vec<String> {
    let files = library.0.keys().filter(|file| file.join("/").starts_with(folder));
    let imports = files.flat_map(|file| library.imports(file)).map(|file| file.join("/"));
    let outside: Vec<String> = imports.filter(|path| !path.starts_with(folder)).collect();
    assert!(!outside.is_empty(), "{folder} is not there");
    outside
}

#[test]
fn the_referee_and_the_verifier_use_only_the_rules_of_the_games() {
    let library = Library::read();
    for folder in ["theory/verify", "app/record", "app/engine_process", "app/referee"] {
        for import in imports_of(&library, folder) {
            let barred = ["theory", "solver", "tree", "patterns", "search/minimax"];
            assert!(!barred.iter().any(|top| import.starts_with(top)), "{folder} imports {import}");
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let library = Library::read();
    let mut left: BTreeMap<_, _> =
        library.0.keys().map(|file| (file.clone(), library.imports(file))).collect();
    // A file is on no circle if it imports none of the files that are left, or none of them imports it.
    while let Some(free) = left.keys().find(|&file| {
        !left[file].iter().any(|import| left.contains_key(import))
            || !left.values().any(|imports| imports.contains(file))
    }) {
        left.remove(&free.clone());
    }
    let describe = |(file, imports): (&Names, &BTreeSet<Names>)| {
        let on_circles = imports
            .iter()
            .filter(|&import| left.contains_key(import))
            .map(|import| import.join("/"));
        format!("{} imports {}", file.join("/"), on_circles.collect::<Vec<_>>().join(", "))
    };
    assert!(left.is_empty(), "\n{}", left.iter().map(describe).collect::<Vec<_>>().join("\n"));
}

#[test]
fn the_lower_layers_do_no_io_and_no_layer_uses_another_queue() {
    let layers = layers();
    let pure = &layers[..=layers.iter().position(|&layer| layer == "patterns").unwrap()];
    for (file, source) in &Library::read().0 {
        let mut barred = vec!["VecDeque", "LinkedList"];
        if file.first().is_some_and(|top| pure.contains(&top.as_str())) {
            barred.extend(["fs", "process", "net", "stdin", "stdout", "stderr"]);
            barred.extend(["print", "println", "eprint", "eprintln"]);
        }
        let mut names = source.paths.iter().flatten().chain(&source.macros);
        assert_eq!(names.find(|name| barred.contains(&name.as_str())), None, "in {file:?}");
    }
}
