//! Gathers the files that belong with the main file, and names each for the build.

use std::collections::{BTreeMap, BTreeSet};

use super::absent::{not_found, refusal, unclear};
use super::built::BuiltFolders;
use super::imports::quoted_names;
use super::index::Index;
use super::paths::{can_be_written, common_folder, ends_in, file_name, folder_of, prefer, stem};
use super::tree::{Entry, MAX_SOURCE, Tree, extension};
use super::{Found, Submission};
use crate::course::language::Language;
use crate::course::manifest::MANIFEST;
use crate::course::profile::{found, is_compact_java};
use crate::model::Failure;
use crate::util::text;

/// Data of these kinds is decoded as source is. Any other keeps its bytes.
const TEXT: [&str; 3] = ["txt", "csv", "tsv"];

/// The files keep their places relative to `main`. That lies where the exercise has it, unless
/// files from outside its folder come along: then the folder that holds them all is the top.
pub fn gather(tree: &Tree, language: &Language, main: &str) -> Found {
    let source = text::decode_to_string(tree.source(main).unwrap_or_default());
    let language = language.with_main_file(name_to_build(language, main, &source));
    let mut required = vec![main];
    for name in &language.files()[1..] {
        required.push(find_required(tree, &language, name)?);
    }
    let others = companions(
        tree,
        &language,
        &required,
        source_root(&language, main, &source),
    );

    let (from, asked) = (folder_of(main), folder_of(language.main_file()));
    let top = top_folder(tree, &language, main, &others);
    let (base, main_folder) = if top == from {
        (asked, asked)
    } else {
        ("", &from[top.len()..])
    };
    let language = language.with_files(|name| match name.strip_prefix(asked) {
        Some(rest) => format!("{main_folder}{rest}"),
        None => name.to_owned(),
    });
    let name = |path: &str| format!("{base}{}", &path[top.len()..]);
    let mut picked: BTreeMap<String, &str> =
        others.iter().map(|&path| (name(path), path)).collect();
    picked.retain(|name, _| !language.driver_files().contains(&&**name));
    picked.extend(language.files().iter().cloned().zip(required));
    read(tree, language, picked)
}

/// The folder that holds `main` and the `others`, and also the folders that the work names on the
/// way to its data, as in "src/main/resources/words.txt".
fn top_folder<'a>(
    tree: &Tree,
    language: &Language,
    main: &'a str,
    others: &BTreeSet<&str>,
) -> &'a str {
    let mut top = others
        .iter()
        .fold(folder_of(main), |top, path| common_folder(top, path));
    if language.profile.is_none() || others.iter().all(|path| language.takes_along(path)) {
        return top;
    }
    let sources = others
        .iter()
        .chain([&main])
        .filter_map(|path| tree.source(path));
    let quoted: BTreeSet<String> = sources.flat_map(quoted_names).collect();
    while let Some(folder) = top.strip_suffix('/')
        && quoted.contains(&file_name(folder).to_lowercase())
        && can_be_written(&format!("{}_", &folder_of(main)[folder_of(folder).len()..]))
    {
        top = folder_of(folder);
    }
    top
}

/// `picked` has the path in `tree` for each name in the build.
fn read(tree: &Tree, language: Language, picked: BTreeMap<String, &str>) -> Found {
    let mut submission = Submission {
        language,
        files: [].into(),
        paths: [].into(),
        passed_over: Vec::new(),
    };
    let mut source_bytes = 0;
    for (name, path) in picked {
        let shown = tree.shown(path);
        let bytes = match &tree.files[path] {
            Entry::Data(bytes) if !TEXT.contains(&&*extension(path)) => bytes.clone(),
            Entry::Source(bytes) | Entry::Data(bytes) => text::decode_to_string(bytes).into_bytes(),
            Entry::Refused(reason) => return Err(refusal(&shown, reason)),
            Entry::Other => return Err(refusal(&shown, "it is not a source file")),
        };
        source_bytes += tree.source(path).map_or(0, |_| bytes.len());
        submission.files.insert(name.clone(), bytes);
        submission.paths.insert(name, shown);
    }
    if source_bytes > MAX_SOURCE {
        let reason = "with its modules it is larger than 1 MiB";
        return Err(refusal(&submission.main_path(), reason));
    }
    Ok(submission)
}

fn find_required<'a>(
    tree: &'a Tree,
    language: &Language,
    required: &str,
) -> Result<&'a str, Box<Failure>> {
    let is_alike = |name: &str| {
        language.is_source(name) && language.is_source(required) && stem(name) == stem(required)
    };
    let (names, built) = (
        tree.files.keys().map(String::as_str),
        BuiltFolders::of(tree),
    );
    let names = names.filter(|name| file_name(name) == file_name(required) || is_alike(name));
    let names = prefer(names.collect(), |name| !built.hold(name));
    match prefer(names, |name| ends_in(name, required))[..] {
        [name] => Ok(name),
        [] => Err(not_found(tree, &[required], None)),
        ref names => Err(unclear(tree, names, required)),
    }
}

/// The sources in `home` and below, and whatever else the work names, directly or not.
fn companions<'a>(
    tree: &'a Tree,
    language: &Language,
    required: &[&'a str],
    home: &str,
) -> BTreeSet<&'a str> {
    let (main, drivers) = (required[0], language.driver_files());
    let built = BuiltFolders::of(tree).apart_from(main);
    let may_come = |path: &&str| {
        let top = common_folder(main, path).len();
        let is_driver =
            |driver: &&str| *path == format!("{}{}", folder_of(main), file_name(driver));
        matches!(tree.files[*path], Entry::Source(_) | Entry::Data(_))
            // The commands of a language that is not built in expect the main file in its place.
            && (language.profile.is_some() || path.starts_with(home))
            && file_name(path).contains('.')
            && can_be_written(&path[top..])
            && can_be_written(&format!("{}_", &folder_of(main)[top..]))
            && !built.hold(path)
            && !drivers.iter().any(is_driver)
    };
    let all = tree.files.keys().map(String::as_str).filter(may_come);
    let index = Index::of(all.clone(), language);

    let mut pending: Vec<&str> = all
        .filter(|path| path.starts_with(home) && language.takes_along(path))
        .collect();
    pending.extend(required);
    let mut picked = BTreeSet::from_iter(pending.clone());
    while let Some(path) = pending.pop() {
        let source = tree.source(path).unwrap_or_default();
        let named = [
            index.quoted_by(path, source),
            index.imported_by(path, source, home),
        ]
        .concat();
        // A header's or a module's own helpers lie beside it.
        let modules = named
            .iter()
            .filter(|own| language.takes_along(own) && !picked.contains(*own));
        let helpers: Vec<&str> = modules
            .flat_map(|own| index.sources[folder_of(own)].clone())
            .collect();
        pending.extend(
            named
                .into_iter()
                .chain(helpers)
                .filter(|own| picked.insert(own)),
        );
    }
    // The name by which a Rust program uses its own library stands in its manifest.
    let library = format!("{}lib.rs", folder_of(main));
    if drivers.is_empty()
        && language.profile.is_some()
        && library != main
        && picked.contains(&*library)
    {
        picked.extend(index.nearest(MANIFEST, main));
    }
    picked.retain(|path| !required.contains(path));
    picked
}

/// The exercise's name for the main file, unless the language wants it named after its class.
fn name_to_build(language: &Language, main: &str, source: &str) -> String {
    let asked = language.main_file();
    let pattern = language.profile.and_then(|profile| profile.own_name);
    let pattern = pattern.filter(|_| !is_compact_java(source));
    let names = pattern.map_or(Vec::new(), |pattern| found(pattern, source));
    let mut likely = [stem(asked), stem(main)].into_iter();
    let own = likely.find(|name| names.contains(name));
    let is_plain = |name: &&str| name.len() < 100 && !name.contains(['\\', '.', ':', '\0']);
    match own.or(names.first().copied()).filter(is_plain) {
        Some(own) => format!("{}{own}.{}", folder_of(asked), extension(asked)),
        None => asked.to_owned(),
    }
}

/// The folder of `main` or, if that repeats its package, the one above the package's.
fn source_root<'a>(language: &Language, main: &'a str, source: &str) -> &'a str {
    let folder = folder_of(main);
    let package = language.profile.and_then(|own| own.package_of(source));
    match package.map(|package| package.replace('.', "/") + "/") {
        Some(path) if ends_in(folder, &path) => &folder[..folder.len() - path.len()],
        _ => folder,
    }
}
