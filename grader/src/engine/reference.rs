//! The reference: it gives the expected output of inputs that have none stored.

use std::num::NonZeroUsize;

use crate::compare::Masks;
use crate::course::Exercise;
use crate::course::config::Group;
use crate::course::layout::EXERCISE_FILE;
use crate::language::{self, ending};
use crate::model::{Case, Expected, Output, Trial};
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
        let limits = group.limits.over(self.exercise.limits);
        parallel::map(&named, jobs, cancel, |(name, input), cancel| {
            let compare = self.exercise.compare_in(group);
            let mut case = Case::generated(name.clone(), input.clone(), limits, compare);
            case.expected = self.answer(&case, cancel)?;
            Ok(case)
        })
    }

    /// The trials of a group that has topics, each with its answer.
    pub fn trials(
        &self,
        group: &Group,
        seed: u64,
        jobs: NonZeroUsize,
        cancel: &Cancel,
    ) -> Result<Vec<Trial>> {
        let exercise = &self.exercise;
        let mut trials = language::generate_trials(exercise, group, seed, cancel)?;
        let runs = group.deal(&(0..trials.len()).collect::<Vec<_>>());
        let outputs = parallel::map(&runs, jobs, cancel, |run, cancel| {
            let own: Vec<&Trial> = run.iter().map(|&index| &trials[index]).collect();
            let mut case = exercise.case_of_trials(group, &own);
            case.name = format!("the trials of `{}`", group.name);
            self.answer(&case, cancel)
        })?;
        for (run, output) in runs.iter().zip(outputs) {
            let output = String::from_utf8_lossy(output.stdout());
            let parts = exercise.framing.cut(&output);
            if parts.len() != run.len() {
                let cause = format!(
                    "the reference's output for {} trials of `{}` falls into {} parts; `trials` \
                    says where to cut it, and without that key each trial must get one line",
                    run.len(),
                    group.name,
                    parts.len()
                );
                let path = exercise.fixtures_folder().join(EXERCISE_FILE);
                return Err(Error::in_file(&path, None, cause));
            }
            for (&index, part) in run.iter().zip(parts) {
                output[part].clone_into(&mut trials[index].answer);
            }
        }
        Ok(trials)
    }

    fn answer(&self, case: &Case, cancel: &Cancel) -> Result<Expected> {
        let (store, key) = (Store::shared()?, self.key.clone().with(&case.input.stdin));
        if let Some(stored) = store.get("answer", key.clone()) {
            return Ok(self.expected(&stored));
        }
        let stdout = self.run(case, cancel)?.stdout;
        store.put("answer", key, &stdout);
        Ok(self.expected(&stdout))
    }
}

/// For practice trials. No course has this seed: a number in TOML is below 2^63.
pub const PRACTICE_SEED: u64 = 1 << 63;

/// `generated/01`, `generated/02`, …, or a name for each topic.
pub fn generated_names(group: &Group) -> Vec<String> {
    if !group.topics.is_empty() {
        let topics = group.topics.iter();
        return topics.map(|topic| group.case_of_topic(topic)).collect();
    }
    let count = group.count.map_or(0, usize::from);
    let width = count.to_string().len();
    (1..=count)
        .map(|number| format!("{}/{number:0width$}", group.name))
        .collect()
}
