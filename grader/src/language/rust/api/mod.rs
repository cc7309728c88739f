//! Holds a Rust submission's API against the starter's, whose public items are the required ones.

mod declared;
mod survey;

use std::io::{self, Write};
use std::process::Command;

pub use self::declared::Declared;
use self::survey::{Item, Sources, survey};
use super::rustc::{Compilation, Span};
use crate::course::Exercise;
use crate::model::{GroupKind, Problem};
use crate::sandbox::Job;
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::error::{IoContext, Result};
use crate::util::{escape, files};

/// rustc's lint for a `pub` that nobody outside can reach.
const UNREACHABLE_PUB: &str = "unreachable_pub";
/// Points at public items, and so at those that macros make, which the survey cannot see.
const MISSING_DOCS: &str = "missing_docs";
/// What [`extra_public`] needs rustc to have warned of.
pub const LINTS: [&str; 2] = [UNREACHABLE_PUB, MISSING_DOCS];
/// The hidden subcommand that runs [`serve`].
pub const SUBCOMMAND: &str = "survey-api";
const MAX_PROBLEMS: usize = 12;

/// What the compiled `library` makes public besides the required items.
pub fn extra_public(
    exercise: &Exercise,
    submission: &Submission,
    library: &Compilation,
    cancel: &Cancel,
) -> Result<Vec<Problem>> {
    if !exercise.has_group(GroupKind::Api) {
        return Ok(Vec::new());
    }
    let required = required(exercise)?;
    let Some(items) = survey_apart(submission, cancel)? else {
        let message = "the code is nested too deeply for its public items to be listed".to_owned();
        return Ok(vec![Problem {
            message,
            location: None,
        }]);
    };
    let unreachable = library.spans_of(UNREACHABLE_PUB);
    let public = library.spans_of(MISSING_DOCS);
    let is_reachable = |item: &Item| !unreachable.iter().any(|span| is_within(span, item));
    let is_required = |item: &Item| required.iter().any(|wanted| answers(item, wanted, &items));
    // If a required item is not written out, a macro may make it, so no macro is blamed.
    let is_written_out = required.iter().all(|wanted| {
        let declares =
            |item: &Item| item.name == wanted.name && item.stands_for == wanted.stands_for;
        items.iter().any(|item| item.is_pub && declares(item))
    });
    let extra = items.iter().filter(|item| {
        if item.is_macro_call {
            is_written_out && public.iter().any(|span| is_within(span.origin(), item))
        } else {
            item.is_pub && is_reachable(item) && !is_required(item)
        }
    });
    let problem = |item: &Item| {
        let fault = if item.is_macro_call {
            "makes something public"
        } else {
            "is public"
        };
        Problem {
            message: format!("`{}` {fault}", escape::text(&item.name)),
            location: submission.locate(&item.file, item.line),
        }
    };
    Ok(extra.take(MAX_PROBLEMS).map(problem).collect())
}

fn is_within(span: &Span, item: &Item) -> bool {
    let start = (span.line_start, span.column_start - 1);
    span.file_name.replace('\\', "/") == item.file && item.head.contains(&start)
}

fn required(exercise: &Exercise) -> Result<Vec<Item>> {
    let mut items = survey(&sources(&Submission::starter(exercise)?));
    items.retain(|item| item.is_pub);
    Ok(items)
}

/// Whether `item` is the `wanted` one, perhaps under a name that another of `all` is an alias of.
fn answers(item: &Item, wanted: &Item, all: &[Item]) -> bool {
    let split = |name: &str| {
        name.split_once("::")
            .map_or((name.to_owned(), None), |(a, b)| {
                (a.to_owned(), Some(b.to_owned()))
            })
    };
    let ((owner, member), (wanted_owner, wanted_member)) = (split(&item.name), split(&wanted.name));
    let is_alias =
        |alias: &Item| alias.name == wanted_owner && alias.stands_for.as_ref() == Some(&owner);
    member == wanted_member && (owner == wanted_owner || all.iter().any(is_alias))
}

fn sources(submission: &Submission) -> Sources {
    let texts = submission
        .files
        .iter()
        .map(|(name, bytes)| (name.clone(), String::from_utf8_lossy(bytes).into_owned()));
    Sources {
        main_file: submission.language.main_file().to_owned(),
        files: texts.collect(),
    }
}

/// Surveys in another process: deep nesting overflows syn's stack, which would end the grader.
fn survey_apart(submission: &Submission, cancel: &Cancel) -> Result<Option<Vec<Item>>> {
    let scratch = files::scratch()?;
    let request = scratch.path().join("sources.json");
    files::write(
        &request,
        serde_json::to_vec(&sources(submission)).expect("sources are plain data"),
    )?;
    // On Linux this path holds even if cargo has replaced our file meanwhile.
    let grader = if cfg!(target_os = "linux") {
        "/proc/self/exe".into()
    } else {
        std::env::current_exe().cannot("find", "the grader's own program")?
    };
    let mut command = Command::new(grader);
    command.arg(SUBCOMMAND);
    let job = Job {
        input: Some(&request),
        ..Job::build(command, None)
    };
    Ok(serde_json::from_slice(&job.run(cancel)?.stdout).ok())
}

/// The other end of [`survey_apart`].
pub fn serve() -> io::Result<()> {
    let sources: Sources = serde_json::from_reader(io::stdin().lock())?;
    io::stdout().write_all(&serde_json::to_vec(&survey(&sources))?)
}
