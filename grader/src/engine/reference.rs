//! The reference: it gives the expected output of inputs that have none stored.

use crate::check::diff::comparable;
use crate::course::Exercise;
use crate::course::config::Group;
use crate::language::ending;
use crate::language::{self};
use crate::model::{Case, Limits, Output};
use crate::sandbox::Program;
use crate::store;
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::{Error, Result};
use crate::util::{files, parallel};

pub struct Reference {
    pub code: Submission,
    pub program: Program,
    key: Digest,
}

impl Reference {
    pub fn build(exercise: &Exercise, cancel: &Cancel) -> Result<Self> {
        let code = Submission::reference(exercise)?;
        let (program, key) = language::course_program(exercise, &code, "the reference", cancel)?;
        Ok(Self { code, program, key })
    }

    /// Its output for `case`, masked. That the reference fails is an error in the course.
    pub fn answer(&self, exercise: &Exercise, case: &Case, cancel: &Cancel) -> Result<Vec<u8>> {
        Ok(comparable(
            &self.run(exercise, case, cancel)?.stdout,
            &exercise.masks,
        ))
    }

    pub fn run(&self, exercise: &Exercise, case: &Case, cancel: &Cancel) -> Result<Output> {
        let outcome = self.program.run(&case.input, case.limits, cancel)?;
        let Some((verdict, failure)) =
            ending::explain(&outcome, usize::MAX / 4, case.limits, Some(&self.code))
        else {
            return Ok(outcome);
        };
        let (exercise, case, verdict) = (&exercise.name, &case.name, verdict.in_words());
        Err(Error::new(format!(
            "the reference of `{exercise}` fails on {case} ({verdict}): {failure}"
        )))
    }

    /// The cases of a generated group, or of a race.
    pub fn generate(
        &self,
        exercise: &Exercise,
        group: &Group,
        seed: u64,
        cancel: &Cancel,
    ) -> Result<Vec<Case>> {
        let inputs = language::generate(exercise, group, seed, cancel)?;
        let limits: Limits = group.limits.over(exercise.limits);
        let new_case = |(name, input)| Case {
            name,
            folder: None,
            input,
            expected: Vec::new(),
            limits,
            hint: None,
        };
        let mut cases: Vec<Case> = generated_names(group)
            .into_iter()
            .zip(inputs)
            .map(new_case)
            .collect();

        let key = cases
            .iter()
            .fold(self.key.clone(), |key, case| key.with(&case.input));
        let answers = store::entry("answers", key, |folder| {
            let outcomes = parallel::map(&cases, cancel, |case, cancel| {
                self.run(exercise, case, cancel)
            })?;
            let mut numbered = outcomes.iter().enumerate();
            numbered.try_for_each(|(index, outcome)| {
                files::write(&folder.join(index.to_string()), &outcome.stdout)
            })
        })?;
        for (index, case) in cases.iter_mut().enumerate() {
            case.expected = comparable(
                &files::read(&answers.join(index.to_string()))?,
                &exercise.masks,
            );
        }
        Ok(cases)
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
