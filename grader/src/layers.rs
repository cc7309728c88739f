//! Tests that imports point down the layers of docs/internals/design.md, and never go round in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex_lite::Regex;

use crate::util::files;

/// From the bottom up. A module may use those of a lower layer alone.
const LAYERS: [&[&str]; 10] = [
    &["util"],
    &["model"],
    &["sandbox", "store"],
    &["course", "submission"],
    &["compare", "language", "render"],
    &["engine"],
    &["diagnose"],
    &["author", "platform", "workspace"],
    &["class"],
    &["cli"],
];

/// Each source file's path below src/, without `.rs`, and its text.
fn sources() -> BTreeMap<String, String> {
    let all = files::read_all(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "").unwrap();
    let source = |(name, bytes): (String, Vec<u8>)| {
        let name = name.strip_suffix(".rs").filter(|name| name.contains('/'))?;
        Some((name.to_owned(), String::from_utf8(bytes).unwrap()))
    };
    all.into_iter().filter_map(source).collect()
}

/// The first name of each path that starts with `root::`, in a list in braces too.
fn used(text: &str, root: &str) -> Vec<String> {
    let paths = Regex::new(&format!(r"\b{root}::(\w+|\{{[^;]*\}};)")).unwrap();
    let lists = paths.captures_iter(text).map(|path| path[1].to_owned());
    let names = |list: String| {
        let names = list
            .split([',', '{', '}'])
            .filter_map(|item| item.trim().split(':').next());
        names
            .filter(|name| !matches!(*name, "" | ";"))
            .map(String::from)
            .collect::<Vec<_>>()
    };
    lists.flat_map(names).collect()
}

#[test]
fn imports_point_down() {
    let layer = |module: &str| {
        let found = LAYERS.iter().position(|layer| layer.contains(&module));
        found.unwrap_or_else(|| panic!("`{module}` is in no layer"))
    };
    for (file, text) in sources() {
        let own = file.split('/').next().unwrap();
        for other in used(&text, "crate") {
            let is_allowed = match (own, &*other) {
                // A submission is picked by what the course asks for.
                ("submission", "course") => true,
                ("render", other) => ["render", "model", "util"].contains(&other),
                _ => own == other || layer(&other) < layer(own),
            };
            assert!(is_allowed, "{file}.rs must not use `{other}`");
        }
    }
}

#[test]
fn no_files_of_one_folder_import_each_other() {
    let sources = sources();
    let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (file, text) in &sources {
        let module = file.trim_end_matches("/mod");
        if let Some((folder, _)) = module.rsplit_once('/') {
            let siblings = used(text, "super")
                .into_iter()
                .map(|name| format!("{folder}/{name}"));
            imports.insert(module.to_owned(), siblings.collect());
        }
    }
    // Files that import nothing that is left, or that nothing left imports, are in no circle.
    loop {
        let before = imports.clone();
        imports.retain(|file, own| {
            own.iter().any(|other| before.contains_key(other))
                && before.values().any(|others| others.contains(file))
        });
        if imports == before {
            break;
        }
    }
    assert!(imports.is_empty(), "these import each other: {imports:#?}");
}
