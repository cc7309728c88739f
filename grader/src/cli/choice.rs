//! Which work and which cases `check` and `run` are about, and how to ask for one case again.

use std::path::PathBuf;

use super::console;
use crate::course::cases;
use crate::course::config::Group;
use crate::course::layout::EXERCISES;
use crate::course::{Course, Exercise};
use crate::engine::{TestSuite, Work};
use crate::model::{Audience, Case, Rerun};
use crate::sandbox::Program;
use crate::submission::Submission;
use crate::util::error::{Error, Result, did_you_mean};
use crate::util::files;
use crate::util::invocation::Invocation;
use crate::workspace::STATE;

#[derive(Default, clap::Args)]
pub struct Choice {
    /// Take the reference, not the code in exercises/
    #[arg(long, group = "work")]
    pub solution: bool,

    /// Take this source file, folder or archive
    #[arg(long, group = "work", value_name = "PATH")]
    pub submission: Option<PathBuf>,

    /// Take any program; `{input}` stands for the case's file, which else is its standard input
    #[arg(long, group = "work", value_name = "COMMAND")]
    exec: Option<String>,

    /// Run only this case or group, or those whose names hold or match this (repeatable)
    #[arg(long = "case", value_name = "PATTERN")]
    patterns: Vec<String>,

    /// Replay the cases in this folder and below, in place of the exercise's own
    #[arg(long, value_name = "DIR")]
    fixtures: Option<PathBuf>,

    /// Generate cases from this seed, in place of the course's
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// Who will read the report
    #[arg(long, value_enum, default_value_t)]
    pub audience: Audience,
}

impl Choice {
    /// The suites of the exercises that are `named`, cut down to the chosen cases.
    pub fn suites(&self, named: &[String], course: &Course) -> Result<Vec<TestSuite>> {
        let exercises = course.choose(named)?;
        let is_workspace = |path: &PathBuf| path.join(EXERCISES).is_dir();
        let is_for_one = self.exec.is_some()
            || self.fixtures.is_some()
            || self.submission.as_ref().is_some_and(|p| !is_workspace(p));
        if is_for_one && named.is_empty() && exercises.len() > 1 {
            return Err(Error::new(format!(
                "say which exercise this is for: {}",
                course.exercise_names.join(", ")
            )));
        }
        let suite = |exercise: Exercise| {
            // To list unit tests may take a build of the reference and of its libraries.
            console::progress(&format!("{}: listing the cases", exercise.name));
            match &self.fixtures {
                Some(folder) => TestSuite::from_folder(exercise, folder),
                None => TestSuite::new(exercise, self.seed.or(course.seed)),
            }
        };
        let mut suites: Vec<TestSuite> = exercises.into_iter().map(suite).collect::<Result<_>>()?;
        if let Some(pattern) = self.patterns.iter().find(|pattern| {
            suites
                .iter()
                .all(|suite| suite.matching(pattern).is_empty())
        }) {
            return Err(no_match(pattern, &suites, self.audience));
        }
        if !self.patterns.is_empty() {
            for suite in &mut suites {
                let chosen: Vec<String> = self
                    .patterns
                    .iter()
                    .flat_map(|pattern| suite.matching(pattern))
                    .collect();
                suite.keep_only(|name| chosen.contains(name));
            }
            suites.retain(|suite| !suite.groups.is_empty());
        }
        Ok(suites)
    }

    pub fn work(&self, course: &Course, exercise: &Exercise) -> Result<Work> {
        Ok(Work::Source(match (&self.exec, &self.submission) {
            (Some(command), _) => return Ok(Work::Built(Program::from_command(command)?, None)),
            (_, Some(path)) => Submission::handed_in(exercise, path)?,
            _ if self.solution => Ok(Submission::reference(exercise)?),
            _ => Submission::own(exercise, course.is_built_in)?,
        }))
    }

    /// The commands that repeat `case` on the same work. A shrunk case is saved for them.
    pub fn rerun(
        &self,
        grader: &Invocation,
        exercise: &Exercise,
        case: &Case,
        is_shrunk: bool,
    ) -> Rerun {
        let mut words = vec![exercise.name.clone()];
        let mut add = |flag: &str, value: String| words.extend([flag.to_owned(), value]);
        if let Some(path) = &self.submission {
            add("--submission", path.display().to_string());
        }
        if let Some(command) = &self.exec {
            add("--exec", command.clone());
        }
        let saved = is_shrunk.then(|| save(exercise, case).ok()).flatten();
        if let Some(folder) = saved.or_else(|| self.fixtures.as_ref().and(case.path.clone())) {
            add("--fixtures", files::shown(&folder));
        } else {
            if let Some(seed) = self.seed.filter(|_| case.path.is_none()) {
                add("--seed", seed.to_string());
            }
            add("--case", case.name.clone());
        }
        words.extend(self.solution.then(|| "--solution".to_owned()));
        if self.audience == Audience::Instructor {
            words.push("--audience=instructor".to_owned());
        }
        Rerun::new(grader, &words)
    }
}

fn no_match(pattern: &str, suites: &[TestSuite], audience: Audience) -> Error {
    let all = suites.iter().flat_map(|suite| &suite.groups);
    let wanted = pattern.split('/').next().unwrap_or(pattern);
    if let Some(reason) = all
        .clone()
        .filter(|group| *group.config.name == *wanted)
        .find_map(|s| s.unavailable)
    {
        return Error::new(format!(
            "no case matches `{pattern}` here: group `{wanted}` is {reason}"
        ));
    }
    let mut groups: Vec<&str> = Vec::new();
    for name in all.clone().map(|group| &*group.config.name) {
        if !groups.contains(&name) {
            groups.push(name);
        }
    }
    let seen = all.filter(|group| audience.sees_cases(group.config.hidden));
    let cases = seen.flat_map(|group| &group.names).map(String::as_str);
    let nearest = did_you_mean(pattern, cases.chain(groups.iter().copied()));
    Error::new(format!(
        "no case matches `{pattern}`{nearest}\nThe groups are: {}",
        groups.join(", ")
    ))
}

/// Saves a shrunk case as a fixture, which outlives the seed and can go into the course.
pub fn save(exercise: &Exercise, case: &Case) -> Result<PathBuf> {
    let name = format!("{}-{}", exercise.name, &case.input.digest().finish()[..6]);
    let folder = exercise.root.join(STATE).join("shrunk").join(name);
    // Under `--fixtures` no group applies, so the case must carry the group's rule.
    for (name, contents) in cases::files_of(case, &exercise.compare_in(&Group::default())) {
        files::write_atomically(&folder.join(name), contents)?;
    }
    Ok(folder)
}
