//! Turns a problem package, in the legacy or the 2025-09 format, into an exercise.

mod data;
mod included;
mod latex;
mod package;
mod scoring;
mod settings;
mod solutions;
mod statement;

use std::path::Path;
use std::time::Duration;

use toml::Value;

use self::package::{Package, number, scalar, words};
use self::settings::Validation;
use crate::author::scaffold;
use crate::course::layout::{EXERCISE_FILE, FOLDERS};
use crate::course::{Course, Exercise};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::files::{self};

/// The limit under which the accepted solutions are timed.
const GENEROUS_SECONDS: f64 = 30.0;

/// What the author should know of an import.
#[derive(Default)]
pub struct Imported {
    pub cases: usize,
    pub groups: usize,
    pub samples: usize,
    pub cpu_seconds: f64,
    /// The solution whose time gave that limit, if the package states none.
    pub slowest: Option<(Duration, String)>,
    /// The submissions that were not taken, each with the reason.
    pub left_out: Vec<String>,
    /// The accepted ones that do not pass here.
    pub failed: Vec<String>,
    pub notes: Vec<String>,
}

/// Adds the package at `path` to `course` as the exercise `name`. After an error nothing is left.
pub fn import(
    course: &Course,
    path: &Path,
    name: &str,
    progress: &dyn Fn(&str),
    cancel: &Cancel,
) -> Result<Imported> {
    scaffold::create(course, name, || {
        let package = Package::open(path)?;
        package.refuse_unsupported()?;
        package.write(&course.root, name, progress, cancel)
    })
}

impl Package {
    /// Whether its `type` or its `validation` has this word.
    fn is(&self, word: &str) -> bool {
        let lists = ["type", "validation"].map(|key| words(&self.about[key]).unwrap_or_default());
        lists.concat().iter().any(|own| own == word)
    }

    fn refuse_unsupported(&self) -> Result<()> {
        let is_minimised =
            scalar(&self.about["grading"]["objective"]).is_some_and(|goal| goal == "min");
        let unsupported = [
            (self.is("multi-pass"), "a multi-pass problem"),
            (self.is("submit-answer"), "a submit-answer problem"),
            (is_minimised, "a problem in which the lowest score wins"),
        ];
        match unsupported.into_iter().find(|(is_so, _)| *is_so) {
            Some((_, what)) => Err(self.refusal("problem.yaml", what)),
            None => Ok(()),
        }
    }

    fn write(
        &self,
        root: &Path,
        name: &str,
        progress: &dyn Fn(&str),
        cancel: &Cancel,
    ) -> Result<Imported> {
        let [own, fixtures, solution_folder] = FOLDERS.map(|folder| root.join(folder).join(name));
        let mut imported = Imported::default();
        let validation = self.validation(&fixtures)?;
        let languages = included::languages(self, &mut imported.notes)?;
        let has_scores = validation.checker.is_some() && (self.is("score") || !self.is_legacy());
        let mut groups = scoring::groups(self, self.is("scoring"), has_scores)?;
        let data = included::data(self, &languages)?;
        for case in groups.iter_mut().flat_map(|group| &mut group.cases) {
            case.files.extend(data.clone());
        }
        let cases = groups
            .iter()
            .flat_map(|group| group.cases.iter().map(move |case| (group, case)));
        let rule = |case: &data::Case| {
            let unknown =
                |flag| format!("`{flag}` is no flag of the default validator, or lacks its number");
            validation
                .rule(case)
                .map_err(|flag| self.error(&format!("data/{}.in", case.path), unknown(flag)))
        };
        let usual = rule(&groups[groups.len() - 1].cases[0])?;
        for (group, case) in cases.clone() {
            settings::write_case(
                &fixtures,
                group,
                case,
                Some(&rule(case)?).filter(|own| **own != usual),
            )?;
        }

        let (title, assignment) = statement::assignment(self, validation.is_interactive)?;
        files::write_all(&own, &self.with_constants(assignment))?;
        let tables = languages
            .iter()
            .map(|language| included::table(self, language, &own));
        let rest = settings::compare(&usual)
            + &tables.collect::<Result<String>>()?
            + &settings::groups(&groups);
        let title = Value::from(title.unwrap_or(name.to_owned()));
        let write_settings = |seconds| {
            let head = format!("version = 1\ntitle = {title}\n{}", self.limits(seconds));
            files::write(&fixtures.join(EXERCISE_FILE), head + &rest)
        };

        let mut solutions = solutions::read(self, &languages, &mut imported.left_out)?;
        for solution in &mut solutions {
            solution.files = self.with_constants(std::mem::take(&mut solution.files));
            solution.write(&solution_folder)?;
        }
        let stated = number(&self.about["limits"]["time_limit"]);
        write_settings(GENEROUS_SECONDS.max(stated.unwrap_or(0.0)))?;
        let timing = solutions::time(
            self,
            &Exercise::load(root, name)?,
            &solutions,
            &mut imported.failed,
            progress,
            cancel,
        )?;
        let Some(timing) = timing else {
            let tried = [&imported.failed[..], &imported.left_out]
                .concat()
                .join("\n  ");
            let cause =
                format!("no accepted solution passes here, so there is no reference\n  {tried}");
            return Err(self.error("submissions", cause.trim_end()));
        };
        files::write_all(&solution_folder, &timing.reference.files)?;
        imported.cpu_seconds =
            stated.unwrap_or_else(|| self.time_limit(timing.slowest.0.as_secs_f64()));
        imported.slowest = stated.is_none().then_some(timing.slowest);
        write_settings(imported.cpu_seconds)?;

        let total: f64 = groups.iter().map(|group| group.score).sum();
        if (total - 100.0).abs() > 1e-6 {
            imported.notes.push(format!(
                "the package's scores add up to {total}, and are scaled to 100"
            ));
        }
        (imported.cases, imported.groups, imported.samples) =
            (cases.count(), groups.len(), solutions.len());
        Ok(imported)
    }

    /// Copies the output validator, if there is one, to `fixtures`.
    fn validation(&self, fixtures: &Path) -> Result<Validation> {
        let mut programs: Vec<String> = Vec::new();
        if self.is_folder("output_validator")? {
            programs.push("output_validator".to_owned());
        } else if self.is("custom") || !self.is_legacy() {
            let names = self.list("output_validators")?.into_iter();
            programs.extend(names.map(|name| format!("output_validators/{name}")));
        }
        let is_interactive = self.is("interactive");
        let checker = match &programs[..] {
            [] if self.is("custom") || is_interactive => {
                return Err(self.error(
                    "output_validators",
                    "the validation is custom, and there is no validator",
                ));
            }
            [] => None,
            [only] => {
                let sources = self.with_constants(self.read_all(only)?);
                if sources.keys().any(|name| name == "build" || name == "run") {
                    return Err(self.refusal(only, "a validator with a `build` or `run` script"));
                }
                files::write_all(&fixtures.join("checker"), &sources)?;
                Some("checker".to_owned())
            }
            _ => {
                return Err(self.refusal("output_validators", "a problem with several validators"));
            }
        };
        let flags = words(&self.about["validator_flags"]).unwrap_or_default();
        Ok(Validation {
            checker,
            is_interactive,
            flags,
        })
    }

    /// As on a contest's judge, the stack may take all of the memory.
    fn limits(&self, seconds: f64) -> String {
        let limit = |key: &str, usual| number(&self.about["limits"][key]).unwrap_or(usual);
        let (memory, output) = (limit("memory", 2048.0), limit("output", 8.0));
        format!(
            "limits = {{ cpu_seconds = {seconds}, memory_mib = {memory}, stack_mib = {memory}, output_mib = {output} }}\n"
        )
    }

    /// The format's rule, given the `slowest` time of an accepted solution.
    fn time_limit(&self, slowest: f64) -> f64 {
        let limits = &self.about["limits"];
        let factor = number(&limits["time_multiplier"])
            .or(number(&limits["time_multipliers"]["ac_to_time_limit"]));
        let factor = factor.unwrap_or(if self.is_legacy() { 5.0 } else { 2.0 });
        let step = number(&limits["time_resolution"]).unwrap_or(1.0);
        (slowest * factor / step).ceil().max(1.0) * step
    }
}
