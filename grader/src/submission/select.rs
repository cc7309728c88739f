//! Picks the files to grade out of all that was handed in, and never guesses between two.

use super::likeness::Likeness;
use super::search::{Search, ends_in, file_name, folder_of, is_named_for, prefer};
use super::tree::{Entry, MAX_SOURCE, Tree, extension, is_archive, is_other_archive};
use super::{Found, Submission};
use crate::course::Exercise;
use crate::course::language::Language;
use crate::course::profile::{found, title_of_file};
use crate::model::{Failure, Problem};
use crate::util::{escape, text};

/// How many of the files that were found a failure lists.
const LISTED: usize = 8;
/// How the failure starts when several files could be the work.
pub const UNCLEAR: &str = "it is unclear which of";

/// Finds the exercise's files in `tree`, at any depth.
pub fn select(exercise: &Exercise, tree: &Tree) -> Found {
    if let Some(name) = &tree.chosen {
        if let Some(cause) = foreign(exercise, tree, name) {
            return Err(Box::new(Failure::new(cause)));
        }
        return gather(tree, language_of(exercise, name), name);
    }
    let search = Search::new(exercise, tree);
    let candidates = distinct(exercise, tree, &search.candidates());
    if candidates.len() == 1 || (candidates.len() > 1 && search.may_include_work(&candidates)) {
        let mut submission = among(exercise, tree, &candidates)?;
        let others = search.passed_over(&submission).take(LISTED);
        submission.passed_over = others.map(|name| escape::text(tree.shown(name))).collect();
        return Ok(submission);
    }
    let wanted: Vec<&str> = exercise.languages.iter().map(Language::main_file).collect();
    let is_namesake = |name: &&str| is_named_for(language_of(exercise, name), name);
    let cause = if candidates.iter().any(is_namesake) {
        Some("The files with that name lack what this exercise asks for, so they seem to be other work".to_owned())
    } else {
        let mut names = tree.files.keys().filter(|_| candidates.is_empty());
        names.find_map(|name| foreign(exercise, tree, name))
    };
    Err(not_found(tree, &wanted, cause))
}

/// None of the files `wanted` is there. The advice is about the likeliest cause.
fn not_found(tree: &Tree, wanted: &[&str], cause: Option<String>) -> Box<Failure> {
    let names = || tree.files.keys().map(String::as_str);
    let shown = |name: &str| escape::text(tree.shown(name));
    let misnamed = names().find_map(|name| {
        let start = file_name(name).rsplit_once('.')?.0;
        let mut meant = wanted.iter().map(|own| file_name(own));
        Some((name, meant.find(|own| own.eq_ignore_ascii_case(start))?))
    });
    let unopened = names().find(|name| is_archive(name) || is_other_archive(name));
    let advice = if let Some(archive) = unopened {
        format!(
            "{} could not be opened. Hand in the files themselves, or a zip without a password.",
            shown(archive)
        )
    } else if let Some((name, meant)) = misnamed {
        format!(
            "Save {} as plain text, named just {meant}. Windows may be hiding its last ending.",
            shown(name)
        )
    } else if let Some(cause) = cause {
        format!("{cause}.")
    } else if tree.files.is_empty() {
        "Nothing was handed in.".to_owned()
    } else {
        "Check the file's name. What was handed in is listed above.".to_owned()
    };
    let summary = format!("{} was not found", wanted.join(" or "));
    // The list is cut short, so the file that the advice names comes first.
    let mut names: Vec<&str> = names().collect();
    names.sort_by_key(|name| Some(*name) != misnamed.map(|(own, _)| own));
    listing(summary, tree, names.into_iter(), &advice)
}

fn unclear(tree: &Tree, names: &[&str], wanted: &str) -> Box<Failure> {
    let summary = format!("{UNCLEAR} {} files is meant", names.len());
    let advice = format!("Hand in just one of them, as {wanted}.");
    listing(summary, tree, names.iter().copied(), &advice)
}

/// Says so, if the file is in a language that the exercise does not take.
fn foreign(exercise: &Exercise, tree: &Tree, name: &str) -> Option<String> {
    let own = title_of_file(name).filter(|_| exercise.language_of(name).is_none())?;
    let taken: Vec<&str> = exercise.languages.iter().map(Language::title).collect();
    Some(format!(
        "{} is {own}, but this exercise takes {}",
        escape::text(tree.shown(name)),
        taken.join(" or ")
    ))
}

/// Takes the one of `candidates` that is the student's work. There must be at least one.
pub fn among(exercise: &Exercise, tree: &Tree, candidates: &[&str]) -> Found {
    let candidates = distinct(exercise, tree, candidates);
    let language = language_of(exercise, candidates[0]);
    match candidates[..] {
        [main] => gather(tree, language, main),
        _ => Err(unclear(tree, &candidates, language.main_file())),
    }
}

/// Those of `candidates` that have been worked on, or just one if they are all the same.
fn distinct<'a>(exercise: &Exercise, tree: &Tree, candidates: &[&'a str]) -> Vec<&'a str> {
    let likeness = Likeness::to(exercise);
    let is_starter = |name: &str| likeness.is_starter(&tree.files[name]);
    let mut candidates = prefer(candidates.to_vec(), |name| !is_starter(name));
    if candidates.first().is_some_and(|name| is_starter(name)) {
        // Nothing has been touched, so the first language's starter stands for them all.
        candidates.truncate(1);
    }
    candidates.sort_by_key(|name| name.len());
    let is_same = |name: &&str| tree.files[*name] == tree.files[candidates[0]];
    if candidates.iter().all(is_same) {
        candidates.truncate(1);
    }
    candidates
}

/// `main`, the exercise's other required files, and the student's own sources beside them.
fn gather(tree: &Tree, language: &Language, main: &str) -> Found {
    let source = text::decode_to_string(tree.source(main).unwrap_or_default());
    let language = &language.with_main_file(name_to_build(language, main, &source));
    let (from, to) = (folder_of(main), folder_of(language.main_file()));
    let root = source_root(language, from, &source);
    let mut picked = vec![(language.main_file().to_owned(), main)];
    for required in &language.files()[1..] {
        let is_alike = |name: &str| {
            language.is_source(name) && language.is_source(required) && stem(name) == stem(required)
        };
        let names = tree
            .files
            .keys()
            .map(String::as_str)
            .filter(|name| file_name(name) == file_name(required) || is_alike(name));
        let names = prefer(names.collect(), |name| ends_in(name, required));
        let [name] = names[..] else {
            return Err(if names.is_empty() {
                not_found(tree, &[required], None)
            } else {
                unclear(tree, &names, required)
            });
        };
        picked.push((required.clone(), name));
    }
    for (path, entry) in &tree.files {
        let rest = path.strip_prefix(from).or(path.strip_prefix(root));
        let Some(name) = rest.map(|rest| format!("{to}{rest}")) else {
            continue;
        };
        let is_driver = language
            .driver_files()
            .iter()
            .any(|driver| *driver == name || file_name(driver) == &name[to.len()..]);
        let is_taken = picked
            .iter()
            .any(|(taken, source)| *taken == name || source == path);
        if matches!(entry, Entry::Source(_))
            && language.takes_along(path)
            && !is_driver
            && !is_taken
            && can_be_written(&name[to.len()..])
        {
            picked.push((name, path));
        }
    }

    let mut submission = Submission {
        language: language.clone(),
        files: [].into(),
        paths: [].into(),
        passed_over: Vec::new(),
    };
    for (name, path) in picked {
        let shown = tree.shown(path);
        let bytes = match &tree.files[path] {
            Entry::Source(bytes) => bytes,
            Entry::Refused(reason) => return Err(refusal(&shown, reason)),
            Entry::Other => return Err(refusal(&shown, "it is not a source file")),
        };
        submission
            .files
            .insert(name.clone(), text::decode_to_string(bytes).into_bytes());
        submission.paths.insert(name, shown);
    }
    if submission.files.values().map(Vec::len).sum::<usize>() > MAX_SOURCE {
        return Err(refusal(
            &submission.main_path(),
            "with its modules it is larger than 1 MiB",
        ));
    }
    Ok(submission)
}

/// The exercise's name for the main file, unless the language wants it named after its class.
fn name_to_build(language: &Language, main: &str, source: &str) -> String {
    let asked = language.main_file();
    let pattern = language.profile.and_then(|profile| profile.own_name);
    let names = pattern.map_or(Vec::new(), |pattern| found(pattern, source));
    let mut likely = [stem(asked), stem(main)].into_iter();
    let own = likely.find(|name| names.contains(name));
    let is_plain = |name: &&str| name.len() < 100 && !name.contains(['\\', '.', ':', '\0']);
    match own.or(names.first().copied()).filter(is_plain) {
        Some(own) => format!("{}{own}.{}", folder_of(asked), extension(asked)),
        None => asked.to_owned(),
    }
}

/// The folder above those that repeat the package of the main file, which lies in `folder`.
fn source_root<'a>(language: &Language, folder: &'a str, source: &str) -> &'a str {
    let package = language.profile.and_then(|own| own.package_of(source));
    match package.map(|package| package.replace('.', "/") + "/") {
        Some(path) if ends_in(folder, &path) => &folder[..folder.len() - path.len()],
        _ => folder,
    }
}

fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Whether a module could have this path. One that could not might fail to be written at all.
fn can_be_written(path: &str) -> bool {
    let is_plain = |part: &str| {
        (1..=200).contains(&part.len()) && !part.contains(|c: char| c.is_control() || c == ':')
    };
    path.len() <= 1000 && path.split('/').all(is_plain) && !folder_of(path).contains('.')
}

fn refusal(path: &str, reason: &str) -> Box<Failure> {
    Box::new(Failure::new(format!(
        "{} cannot be graded: {reason}",
        escape::text(path)
    )))
}

fn listing<'a>(
    summary: String,
    tree: &Tree,
    names: impl Iterator<Item = &'a str>,
    advice: &str,
) -> Box<Failure> {
    // The list is cut short, and a file that was not read is the likeliest to be the one meant.
    let mut names: Vec<&str> = names.collect();
    names.sort_by_key(|name| !matches!(tree.files[*name], Entry::Refused(_)));
    let mut lines: Vec<String> = names
        .into_iter()
        .map(|name| match &tree.files[name] {
            Entry::Refused(reason) => escape::text(format!("{}: {reason}", tree.shown(name))),
            _ => escape::text(tree.shown(name)),
        })
        .collect();
    if lines.len() > LISTED + 1 {
        let rest = lines.split_off(LISTED).len();
        lines.push(format!("and {rest} more"));
    }
    let problems = lines
        .into_iter()
        .map(|message| Problem {
            message,
            location: None,
        })
        .collect();
    Box::new(Failure {
        problems,
        ..Failure::new(summary).advise(advice)
    })
}

/// The language that `name` is written in, going by its extension, or else the first.
fn language_of<'a>(exercise: &'a Exercise, name: &str) -> &'a Language {
    exercise.language_of(name).unwrap_or(&exercise.languages[0])
}
