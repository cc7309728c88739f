//! The reference: it gives the expected output of inputs that have none stored.

use std::num::NonZeroUsize;

use crate::check::Masks;
use crate::course::Exercise;
use crate::course::config::Group;
use crate::language::{self, ending};
use crate::model::{Case, Expected, Output};
use crate::sandbox::Program;
use crate::store::Store;
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::{Error, Result};
use crate::util::parallel;

pub struct Reference {
    exercise: Exercise,
    code: Submission,
    program: Program,
    key: Digest,
}

impl Reference {
    pub fn build(exercise: &Exercise, cancel: &Cancel) -> Result<Self> {
        let code = Submission::reference(exercise)?;
        let (program, key) = language::course_program(exercise, &code, "the reference", cancel)?;
        Ok(Self {
            exercise: exercise.clone(),
            code,
            program,
            key,
        })
    }

    /// That the reference fails is an error in the course.
    pub fn run(&self, case: &Case, cancel: &Cancel) -> Result<Output> {
        let (output, limits) = (
            self.try_run(case, cancel)?,
            self.code.language.limits(case.limits),
        );
        let exit = case.expected.exit;
        match ending::explain(&output, usize::MAX / 4, limits, Some(&self.code)) {
            None if exit.accepts(output.ending) => Ok(output),
            None => Err(Error::new(format!(
                "the reference of `{}` exits with 0 on {}, whose `exit` is {exit}",
                self.exercise.name, case.name
            ))),
            Some((verdict, _)) if exit.excuses(output.ending, verdict) => Ok(output),
            Some((verdict, failure)) => Err(Error::new(format!(
                "the reference of `{}` fails on {} ({}): {failure}",
                self.exercise.name,
                case.name,
                verdict.in_words()
            ))),
        }
    }

    /// For an input that the reference may refuse.
    pub fn try_run(&self, case: &Case, cancel: &Cancel) -> Result<Output> {
        let limits = self.code.language.limits(case.limits);
        self.program.run(&case.input, limits, cancel)
    }

    /// What a case expects, given what the reference printed for it.
    pub fn expected(&self, stdout: &[u8]) -> Expected {
        let stdout = Some(Masks::new(&self.exercise.masks, &[]).apply(stdout));
        Expected {
            stdout,
            ..Expected::default()
        }
    }

    /// The cases of a generated group, or of a race.
    pub fn generate(
        &self,
        group: &Group,
        seed: u64,
        jobs: NonZeroUsize,
        cancel: &Cancel,
    ) -> Result<Vec<Case>> {
        let inputs = language::generate(&self.exercise, group, seed, cancel)?;
        let named: Vec<_> = generated_names(group).into_iter().zip(inputs).collect();
        let (store, limits) = (Store::shared()?, group.limits.over(self.exercise.limits));
        parallel::map(&named, jobs, cancel, |(name, input), cancel| {
            let mut case = Case::generated(
                name.clone(),
                input.clone(),
                limits,
                self.exercise.compare_in(group),
            );
            let key = self.key.clone().with(input);
            let stdout = if let Some(stored) = store.get("answer", key.clone()) {
                stored
            } else {
                let stdout = self.run(&case, cancel)?.stdout;
                store.put("answer", key, &stdout);
                stdout
            };
            case.expected = self.expected(&stdout);
            Ok(case)
        })
    }
}

/// `generated/01`, `generated/02`, …
pub fn generated_names(group: &Group) -> Vec<String> {
    let count = group.count.map_or(0, usize::from);
    let width = count.to_string().len();
    (1..=count)
        .map(|number| format!("{}/{number:0width$}", group.name))
        .collect()
}
