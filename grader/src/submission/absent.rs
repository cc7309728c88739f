//! What a student is told when the work is not found, or is found twice.

use super::paths::file_name;
use super::tree::{Entry, Tree, is_archive, is_other_archive};
use crate::model::{Failure, Problem};
use crate::util::escape;

/// How many of the files that were found a failure lists.
pub const LISTED: usize = 8;
/// How the failure starts when several files could be the work.
pub const UNCLEAR: &str = "it is unclear which of";

/// None of the files `wanted` is there. The advice is about the likeliest cause.
pub fn not_found(tree: &Tree, wanted: &[&str], cause: Option<String>) -> Box<Failure> {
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

pub fn unclear(tree: &Tree, names: &[&str], wanted: &str) -> Box<Failure> {
    let summary = format!("{UNCLEAR} {} files is meant", names.len());
    let advice = format!("Hand in just one of them, as {wanted}.");
    listing(summary, tree, names.iter().copied(), &advice)
}

pub fn refusal(path: &str, reason: &str) -> Box<Failure> {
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
