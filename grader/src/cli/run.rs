//! `grader run`

use super::choice::{self, Choice};
use super::{Context, Status, console};
use crate::course::cases;
use crate::diagnose::{self, Listener};
use crate::engine::{Grader, Options, TestGroup, TestSuite, Work};
use crate::model::{
    Audience, Case, CaseReport, Ending, Failure, GroupKind, Rerun, Verdict, signal_name,
};
use crate::render::failure::Drawing;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::{escape, files, parallel};

/// How many cases are named when one must be chosen.
const LISTED: usize = 12;

#[derive(clap::Args)]
#[command(mut_arg("patterns", |case| case.value_name("NAME").help("The case, or a part of its name [default: the first that fails]")))]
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
    let mut suite = suite.ok_or_else(|| Error::new("the course has no exercise"))?;
    let (work, audience) = (
        args.choice.work(&course, &suite.exercise)?,
        args.choice.audience,
    );
    suite.stops_early = true;
    let options = || Options {
        audience,
        ..Options::default()
    };
    let mut grader = Grader::new(suite, options());
    if let Err(unclear) = only_case(&grader.suite, audience, cancel) {
        console::progress("looking for a case that fails");
        match first_failure(&grader, &work, cancel)? {
            Found::Case(name) => grader.suite.keep_only(|own| *own == name),
            Found::Shrunk(case) => {
                let folder = choice::save(&grader.suite.exercise, &case)?;
                let suite = TestSuite::from_folder(grader.suite.exercise, &folder)?;
                grader = Grader::new(suite, options());
            }
            Found::Unbuilt(verdict, failure) => return Ok(unbuilt(verdict, &failure)),
            Found::Nothing => return Err(unclear),
        }
    }
    let suite = &grader.suite;
    let (group, name) = only_case(suite, audience, cancel)?;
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
        Err(rejection) => return Ok(unbuilt(rejection.verdict, &rejection.failure)),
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

fn unbuilt(verdict: Verdict, failure: &Failure) -> Status {
    let layout = console::layout_of(&std::io::stderr());
    console::aside(
        Drawing::of_build(verdict, failure, layout)
            .in_full()
            .trim_end(),
    );
    Status::Failed
}

enum Found {
    Case(String),
    /// A part of a generated case.
    Shrunk(Box<Case>),
    Unbuilt(Verdict, Box<Failure>),
    Nothing,
}

/// The failure that `check` would show in full, or else the first that can be run.
fn first_failure(grader: &Grader, work: &Work, cancel: &Cancel) -> Result<Found> {
    let stop = cancel.child();
    let mut search = Search {
        failed: Vec::new(),
        stop: &stop,
    };
    match diagnose::grade(grader, work, &mut search, &stop) {
        Ok(whole) => {
            if let Some(failure) = whole.report.build {
                return Ok(Found::Unbuilt(whole.report.verdict, failure.into()));
            }
        }
        Err(Error::Cancelled) => cancel.check()?,
        Err(error) => return Err(error),
    }
    Ok(match search.failed.into_iter().next() {
        Some((case, true)) => Found::Shrunk(case.into()),
        Some((case, false)) => Found::Case(case.name),
        None => Found::Nothing,
    })
}

struct Search<'a> {
    /// The failed cases that can be run, each with whether it is shrunk.
    failed: Vec<(Case, bool)>,
    stop: &'a Cancel,
}

impl Listener for Search<'_> {
    fn rerun(&mut self, case: &Case, is_shrunk: bool) -> Option<Rerun> {
        self.failed.push((case.clone(), is_shrunk));
        None
    }

    fn first_failure(&mut self, shown: &CaseReport) {
        let is_shown = |(case, _): &(Case, bool)| escape::text(&case.name) == shown.name;
        if let Some(place) = self.failed.iter().position(is_shown) {
            self.failed.drain(..place);
            self.stop.cancel();
        }
    }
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
                "no case of {} that you could watch fails; choose one with --case:\n  {}",
                suite.exercise.name,
                names.join("\n  ")
            )))
        }
    }
}
