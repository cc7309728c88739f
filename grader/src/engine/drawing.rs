//! Draws the trials of a group that gives each a process of its own, and has the reference answer them.

use std::collections::HashSet;
use std::collections::hash_map::{Entry, HashMap};
use std::num::NonZeroUsize;

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::dealing::{deal, most_varied};
use super::{Reference, this_grader};
use crate::course::config::Group;
use crate::course::layout::EXERCISE_FILE;
use crate::course::profile::BuiltIn;
use crate::course::trials::Practice;
use crate::language;
use crate::model::{Ending, Feed, Trial};
use crate::store::Store;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::{escape, parallel, text};

/// The trials of one group for one seed.
pub struct Drawing<'a> {
    pub reference: &'a Reference,
    pub group: &'a Group,
    pub seed: u64,
    pub jobs: NonZeroUsize,
    pub cancel: &'a Cancel,
}

#[derive(Serialize, Deserialize)]
pub struct Answered {
    pub trials: Vec<Trial>,
    /// How many of the different inputs the reference answered.
    pub accepted: usize,
    pub refused: Vec<Trial>,
}

impl Drawing<'_> {
    /// The trials that count, without a template's tags: case by case, the simplest first.
    pub fn graded(&self) -> Result<Answered> {
        let group = self.group;
        let count = group.trial_count();
        let draws = match group.template {
            Some(_) => (4 * count).max(self.affordable()? / 10),
            None => count,
        };
        self.stored("trials", || {
            let mut graded = self.answered(self.draw(self.seed, draws)?)?;
            if let Some(template) = &group.template {
                template.tag(&mut graded.trials, self.reference.mentions(self.cancel)?);
                graded.trials = most_varied(graded.trials, count);
            }
            if group.topics.is_empty() {
                graded.trials = deal(graded.trials, &group.parts());
            }
            graded.trials.sort_by_key(Trial::complexity);
            let is_empty = |part: &&String| graded.trials.iter().all(|own| own.topic != **part);
            match (group.parts().iter().find(is_empty), graded.refused.first()) {
                (Some(part), Some(refused)) => Err(self.all_refused(part, refused)),
                _ => Ok(graded),
            }
        })
    }

    /// Those again, and many more, all with their tags. Only work that fails needs them.
    pub fn with_spares(&self) -> Result<Practice> {
        self.stored("spare-trials", || {
            let graded = self.graded()?.trials;
            // Far from the seeds that an author would try next.
            let more = self.draw(self.seed ^ (1 << 48), self.affordable()?)?;
            let mut all = self.answered(graded.iter().cloned().chain(more))?.trials;
            if let Some(template) = &self.group.template {
                template.tag(&mut all, self.reference.mentions(self.cancel)?);
            }
            let retagged = |trial: Trial| {
                let place = all
                    .iter()
                    .find(|own| own.input == trial.input && own.args == trial.args);
                let (tags, repeats) = place
                    .map(|own| (own.tags.clone(), own.repeats))
                    .unwrap_or_default();
                Trial {
                    tags,
                    repeats,
                    ..trial
                }
            };
            let trials: Vec<Trial> = graded.into_iter().map(retagged).collect();
            let graded: HashSet<_> = trials.iter().map(Trial::given).collect();
            all.retain(|own| !graded.contains(&own.given()));
            Ok(Practice { trials, spare: all })
        })
    }

    /// How many runs of the reference take a few seconds. A clock would not give the same twice.
    fn affordable(&self) -> Result<usize> {
        let language = &self.reference.code(self.cancel)?.language;
        Ok(match language.profile.map(|own| own.id) {
            _ if language.is_native() => 2000,
            Some(BuiltIn::Java) => 150,
            _ => 400,
        })
    }

    fn draw(&self, seed: u64, count: usize) -> Result<Vec<Trial>> {
        let (reference, cancel) = (self.reference, self.cancel);
        match &self.group.template {
            Some(template) => Ok(template.trials(seed, count, reference.mentions(cancel)?)),
            None => {
                language::generate_trials(&reference.exercise, self.group, (seed, count), cancel)
            }
        }
    }

    /// Each input stands once in its topic, where it first came.
    fn answered(&self, drawn: impl IntoIterator<Item = Trial>) -> Result<Answered> {
        let (mut different, mut places) = (Vec::<Trial>::new(), HashMap::<_, usize>::new());
        for trial in drawn {
            let topic = (!self.group.topics.is_empty()).then(|| trial.topic.clone());
            match places.entry((trial.given(), topic)) {
                Entry::Occupied(place) => different[*place.get()].repeats += 1,
                Entry::Vacant(place) => {
                    place.insert(different.len());
                    different.push(trial);
                }
            }
        }
        let all = parallel::map(&different, self.jobs, self.cancel, |trial, cancel| {
            let answered = self.reference.answer_trial(self.group, trial, cancel)?;
            Ok(answered.ok_or_else(|| trial.clone()))
        })?;
        let (trials, refused): (Vec<_>, _) = all.into_iter().partition_result();
        Ok(Answered {
            accepted: trials.len(),
            trials,
            refused,
        })
    }

    /// A generator may read anything, so what it makes is never kept.
    fn stored<T: Serialize + DeserializeOwned>(
        &self,
        kind: &str,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let (group, exercise, cancel) = (self.group, &self.reference.exercise, self.cancel);
        let Some(template) = &group.template else {
            return make();
        };
        let case = exercise.case_of_trial(group, &Trial::default());
        let about = (
            template,
            self.reference.mentions(cancel)?,
            self.seed,
            group.trial_count(),
        );
        let key = self.reference.key(cancel)?.with(this_grader());
        let key = key.with(format!(
            "{about:?} {:?}",
            (case.input.feed, case.limits, group.typed.is_some())
        ));
        let store = Store::shared()?;
        if let Some(found) = store.load(kind, key.clone()) {
            return Ok(found);
        }
        make().inspect(|made| store.save(kind, key, made))
    }

    fn all_refused(&self, part: &str, refused: &Trial) -> Error {
        let (group, exercise) = (self.group, &self.reference.exercise);
        let whose = group
            .topics
            .first()
            .map_or(group.name.to_string(), |_| group.case_of_topic(part));
        let cause = format!(
            "the reference refuses every input of `{whose}`, such as {}; make the group's inputs fit \
            the exercise, or take the group out",
            shown(refused)
        );
        Error::in_file(&exercise.fixtures_folder().join(EXERCISE_FILE), None, cause)
    }
}

impl Reference {
    /// The trials of `group` for a workspace, in whichever way they are run.
    pub fn practice(
        &self,
        group: &Group,
        seed: u64,
        jobs: NonZeroUsize,
        cancel: &Cancel,
    ) -> Result<Practice> {
        if group.is_joined() {
            let make = |seed| self.trials(group, seed, jobs, cancel);
            let (trials, spare) = (make(seed)?, make(seed + 1)?);
            return Ok(Practice { trials, spare });
        }
        Drawing {
            reference: self,
            group,
            seed,
            jobs,
            cancel,
        }
        .with_spares()
    }

    /// `trial` with its answer. None if the reference refuses it, by a crash or by its exit status.
    pub fn answer_trial(
        &self,
        group: &Group,
        trial: &Trial,
        cancel: &Cancel,
    ) -> Result<Option<Trial>> {
        let mut case = self.exercise.case_of_trial(group, trial);
        let output = self.try_run(&case, cancel)?;
        let is_refusal = matches!(
            output.ending,
            Ending::Exited(1..) | Ending::Signalled(_) | Ending::OutOfInput
        );
        if is_refusal && output.refused.is_empty() {
            return Ok(None);
        }
        // Which inputs meet a limit depends on the machine, so dropping those would not repeat.
        case.name = format!("{} of `{}`", shown(trial), group.name);
        let output = self.accept(&case, output, cancel)?;
        let mut answered = trial.clone();
        let printed = match &output.asked {
            Some(asked) if group.typed.is_some() => {
                let lines = trial.input.split_inclusive('\n').take(asked.len());
                answered.typed_at = Some(asked[..lines.clone().count()].to_vec());
                // A dialogue ends where the reference stops asking.
                answered.input = lines.collect();
                output.stdout
            }
            _ if case.input.feed == Feed::Terminal => output.answers(),
            _ => text::unix_line_ends(&output.stdout),
        };
        Ok(String::from_utf8(printed)
            .ok()
            .map(|answer| Trial { answer, ..answered }))
    }
}

/// What a program is given, on one line.
pub fn shown(trial: &Trial) -> String {
    let quoted = escape::quoted;
    let args = trial.args.iter().map(|word| quoted(word)).join(" ");
    match (args.is_empty(), trial.input.is_empty()) {
        (true, _) => quoted(&trial.input),
        (false, true) => format!("the arguments {args}"),
        (false, false) => format!("{} with the arguments {args}", quoted(&trial.input)),
    }
}
