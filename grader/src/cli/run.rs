//! `grader run`

use super::choice::Choice;
use super::{Context, Status, console};
use crate::course::cases;
use crate::engine::{Grader, Options, TestGroup, TestSuite};
use crate::model::{Audience, Ending, GroupKind, signal_name};
use crate::render::failure::Drawing;
use crate::render::layout::Layout;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::{escape, files, parallel};

/// How many cases are named when one must be chosen.
const LISTED: usize = 12;

#[derive(clap::Args)]
#[command(mut_arg("patterns", |case| case.value_name("NAME").help("The case, or a part of its name")))]
pub struct Args {
    /// [default: the exercise whose folder you stand in, or else the one last edited]
    exercise: Option<String>,

    #[command(flatten)]
    choice: Choice,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let (course, cancel) = (context.course()?, &context.cancel);
    let mut suites = args.choice.suites(args.exercise.as_slice(), &course)?;
    if suites.len() > 1 {
        let current = super::one_exercise(&course, None)?;
        suites.sort_by_key(|suite| suite.exercise.name != current.name);
    }
    let suite = suites.into_iter().next();
    let suite = suite.ok_or_else(|| Error::new("the course has no exercise"))?;
    let grader = Grader::new(suite, Options::default());
    let suite = &grader.suite;
    let (group, name) = only_case(suite, args.choice.audience, cancel)?;
    let work = args.choice.work(&course, &suite.exercise)?;
    let mut all = group.protocol.cases(parallel::all_cores(), cancel)?.iter();
    let case = all.find(|case| case.name == name);
    let source = case.and_then(|case| case.path.as_deref());
    let source = source.map(cases::input_file);
    let source = source.filter(|path| path.is_file());
    let source = source.map(|path| format!(", on {}", files::shown(&path)));
    let typed = case.filter(|case| case.is_conversation());
    let source = typed.map(|_| "; type its input".to_owned()).or(source);
    console::note(&escape::text(format!(
        "running {name} of {}{}",
        suite.exercise.name,
        source.unwrap_or_default()
    )));

    let (ending, wanted) = match grader.run_attached(&work, group, name, cancel)? {
        Ok(both) => both,
        Err(rejection) => {
            let build = Drawing::of_build(rejection.verdict, &rejection.failure, Layout::UNLIMITED);
            console::aside(build.in_full().trim_end());
            return Ok(Status::Failed);
        }
    };
    if wanted.accepts(ending) {
        return Ok(Status::Passed);
    }
    console::note(&match ending {
        Ending::Exited(status) => format!("its exit status is {status}, and must be {wanted}"),
        Ending::Signalled(signal) => format!("it was ended by {}", signal_name(signal)),
        _ => "it was stopped at a limit".to_owned(),
    });
    Ok(Status::Failed)
}

fn only_case<'a>(
    suite: &'a TestSuite,
    audience: Audience,
    cancel: &Cancel,
) -> Result<(&'a TestGroup, &'a str)> {
    let mut choices = Vec::new();
    for group in &suite.groups {
        if audience.sees_cases(group.config.hidden) {
            choices.extend(group.names.iter().map(|name| (group, name)));
        }
    }
    // The user types the input of these, so one is as good as another.
    let is_typed = |(group, name): &&(&TestGroup, &String)| {
        let is_stored = group.config.kind == GroupKind::Cases;
        let cases = is_stored.then(|| group.protocol.cases(parallel::all_cores(), cancel));
        let mut cases = cases.into_iter().flatten().flatten();
        cases.any(|case| case.name == **name && case.is_conversation())
    };
    if let Some((group, name)) = choices.iter().find(is_typed) {
        return Ok((group, name));
    }
    match &choices[..] {
        [] => Err(Error::new("that case is hidden")),
        [(group, name)] => Ok((group, name)),
        many => {
            let names = many.iter().take(LISTED).map(|(_, name)| escape::text(name));
            let more = (many.len() > LISTED).then(|| format!("and {} more", many.len() - LISTED));
            let names: Vec<String> = names.chain(more).collect();
            Err(Error::new(format!(
                "choose one case of {} with --case:\n  {}",
                suite.exercise.name,
                names.join("\n  ")
            )))
        }
    }
}
