//! The reference: it gives the expected output of inputs that have none stored.

use std::num::NonZeroUsize;
use std::sync::Arc;

use once_cell::sync::OnceCell;

use crate::compare::Masks;
use crate::course::Exercise;
use crate::course::cases::Listing;
use crate::course::config::Group;
use crate::course::language::Language;
use crate::course::layout::EXERCISE_FILE;
use crate::course::template::Mentions;
use crate::language::{self, Builder, ending};
use crate::model::{Case, Expected, Output, Trial};
use crate::sandbox::Program;
use crate::store::Store;
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::{Error, Result};
use crate::util::parallel;

/// It is built when it is first run.
pub struct Reference {
    pub exercise: Exercise,
    /// For each of the exercise's languages. Making one checks every file of its libraries.
    builders: Vec<OnceCell<Arc<dyn Builder>>>,
    built: OnceCell<Built>,
    mentions: OnceCell<Mentions>,
}

struct Built {
    code: Submission,
    program: Program,
    key: Digest,
}

impl Reference {
    pub fn new(exercise: &Exercise) -> Self {
        Self {
            exercise: exercise.clone(),
            builders: exercise.languages.iter().map(|_| OnceCell::new()).collect(),
            built: OnceCell::new(),
            mentions: OnceCell::new(),
        }
    }

    /// The one builder with which a test suite lists its tests and builds work in `language`.
    pub(super) fn builder(
        &self,
        language: &Language,
        cancel: &Cancel,
    ) -> Result<&Arc<dyn Builder>> {
        let make = || language::builder(&self.exercise, language, cancel).map(Arc::from);
        self.builders[self.place_of(language)].get_or_try_init(make)
    }

    /// Among the exercise's languages.
    pub(super) fn place_of(&self, language: &Language) -> usize {
        let mut languages = self.exercise.languages.iter();
        let place = languages.position(|known| known.name() == language.name());
        place.unwrap_or(0)
    }

    fn built(&self, cancel: &Cancel) -> Result<&Built> {
        self.built.get_or_try_init(|| {
            let code = Submission::reference(&self.exercise)?;
            let (program, key) =
                language::course_program(&self.exercise, &code, "the reference", cancel)?;
            Ok(Built { code, program, key })
        })
    }

    pub(super) fn code(&self, cancel: &Cancel) -> Result<&Submission> {
        Ok(&self.built(cancel)?.code)
    }

    /// Changes with all that its answers depend on.
    pub(super) fn key(&self, cancel: &Cancel) -> Result<Digest> {
        Ok(self.built(cancel)?.key.clone())
    }

    /// Hidden cases are not read, since practice trials would give their numbers away.
    pub fn mentions(&self, cancel: &Cancel) -> Result<&Mentions> {
        self.mentions.get_or_try_init(|| {
            let (exercise, mut inputs) = (&self.exercise, Vec::new());
            let groups = exercise.groups.iter();
            for group in groups.filter(|group| exercise.shows_cases_of(&group.name)) {
                for stored in Listing::of_group(exercise, group)?.cases {
                    let input = stored.read_unblessed(exercise, group)?.input;
                    inputs.extend(input.args);
                    inputs.push(String::from_utf8_lossy(&input.stdin).into_owned());
                }
            }
            let sources = self.code(cancel)?.files.values();
            let sources: Vec<_> = sources
                .map(|source| String::from_utf8_lossy(source))
                .collect();
            Ok(Mentions::new(&sources.join("\n"), &inputs.join("\n")))
        })
    }

    /// That the reference fails, or is refused something, is an error in the course.
    pub fn run(&self, case: &Case, cancel: &Cancel) -> Result<Output> {
        self.accept(case, self.try_run(case, cancel)?, cancel)
    }

    pub(super) fn accept(&self, case: &Case, output: Output, cancel: &Cancel) -> Result<Output> {
        let code = self.code(cancel)?;
        if !output.refused.is_empty() {
            return Err(Error::new(format!(
                "on {}, the reference of `{}` was not allowed to {}, so its output may be wrong",
                case.name,
                self.exercise.name,
                output.refused.join(", or to ")
            )));
        }
        let limits = code.language.limits(case.limits);
        let exit = case.expected.exit;
        match ending::explain(&output, exit, usize::MAX / 4, limits, Some(code)) {
            None if exit.accepts(output.ending) => Ok(output),
            None => Err(Error::new(format!(
                "the reference of `{}` exits with 0 on {}, whose `exit` is {exit}",
                self.exercise.name, case.name
            ))),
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
        let Built { code, program, .. } = self.built(cancel)?;
        program.run(&case.input, code.language.limits(case.limits), cancel)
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
        let named: Vec<_> = group.generated_names().into_iter().zip(inputs).collect();
        let limits = group.limits.over(self.exercise.limits);
        parallel::map(&named, jobs, cancel, |(name, input), cancel| {
            let compare = self.exercise.compare_in(group);
            let mut case = Case::generated(name.clone(), input.clone(), limits, compare);
            case.expected = self.answer(&case, cancel)?;
            Ok(case)
        })
    }

    /// The trials of a group that joins them, each with its answer.
    pub fn trials(
        &self,
        group: &Group,
        seed: u64,
        jobs: NonZeroUsize,
        cancel: &Cancel,
    ) -> Result<Vec<Trial>> {
        let exercise = &self.exercise;
        let request = (seed, group.count.map_or(0, usize::from));
        let mut trials = language::generate_trials(exercise, group, request, cancel)?;
        let by_topic = parallel::map(&group.topics, jobs, cancel, |topic, cancel| {
            let own = trials.iter().filter(|trial| trial.topic == **topic);
            let own: Vec<&Trial> = own.collect();
            let case = exercise.case_of_trials(group, &own);
            let output = self.answer(&case, cancel)?;
            let output = String::from_utf8_lossy(output.stdout());
            let parts = exercise.framing.cut(&output);
            if parts.len() != own.len() {
                let message = format!(
                    "the reference's output for {} trials of `{}` falls into {} parts; `trials` \
                    says where to cut it, and without that key each trial must get one line",
                    own.len(),
                    case.name,
                    parts.len()
                );
                let path = exercise.fixtures_folder().join(EXERCISE_FILE);
                return Err(Error::in_file(&path, None, message));
            }
            let answers = parts.into_iter().map(|part| output[part].to_owned());
            Ok((topic, answers.collect::<Vec<_>>()))
        })?;
        for (topic, answers) in by_topic {
            let own = trials.iter_mut().filter(|trial| trial.topic == **topic);
            for (trial, answer) in own.zip(answers) {
                trial.answer = answer;
            }
        }
        Ok(trials)
    }

    fn answer(&self, case: &Case, cancel: &Cancel) -> Result<Expected> {
        let store = Store::shared()?;
        let key = self.built(cancel)?.key.clone().with(&case.input.stdin);
        let key = key.with(format!("{:?}", case.input.feed));
        if let Some(stored) = store.get("answer", key.clone()) {
            return Ok(self.expected(&stored));
        }
        let stdout = self.run(case, cancel)?.answers();
        store.put("answer", key, &stdout);
        Ok(self.expected(&stdout))
    }
}
