//! How an exercise's trials share one run, and the practice trials of a student's workspace.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::layout::FIXTURES;
use super::toml_file::{FORMAT_VERSION, unreadable_version};
use crate::model::{TAG_SEPARATOR, Trial};
use crate::util::error::{Error, Result};
use crate::util::{files, text};

/// The key `trials`: how to tell which part of an output answers which trial.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Framing {
    /// Each trial gets one line.
    #[default]
    #[serde(skip)]
    Lines,
    /// Each trial's output starts with this text.
    AnswerStarts(Marker),
    /// This `input` goes between two trials, and makes the driver print this `output`.
    Between { input: String, output: Marker },
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Marker(String);

impl TryFrom<String> for Marker {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_usable = !text.is_empty();
        is_usable
            .then_some(Self(text))
            .ok_or("an output cannot be cut at an empty text")
    }
}

impl Framing {
    /// One input that holds all of `trials`, and its right output.
    pub fn join<'a>(&self, trials: impl IntoIterator<Item = &'a Trial>) -> (String, String) {
        let parts = trials.into_iter().map(|one| (&*one.input, &*one.answer));
        let (inputs, answers): (Vec<&str>, Vec<&str>) = parts.unzip();
        match self {
            Self::Between { input, output } => (inputs.join(input), answers.join(&output.0)),
            _ => (inputs.concat(), answers.concat()),
        }
    }

    /// Where in `output` each trial's part lies.
    pub fn cut(&self, output: &str) -> Vec<Range<usize>> {
        let places = |marker| output.match_indices(marker).map(|(at, _)| at);
        let (ends, gap): (Vec<usize>, usize) = match self {
            Self::Between { output, .. } => (places(&*output.0).collect(), output.0.len()),
            _ if output.is_empty() => return Vec::new(),
            Self::AnswerStarts(marker) => (places(&*marker.0).skip(1).collect(), 0),
            Self::Lines => {
                let ends = places("\n").map(|at| at + 1);
                (ends.filter(|&end| end < output.len()).collect(), 0)
            }
        };
        let starts = [0].into_iter().chain(ends.iter().map(|end| end + gap));
        let ends = ends.iter().copied().chain([output.len()]);
        starts.zip(ends).map(|(start, end)| start..end).collect()
    }
}

/// A group's trials with their answers. In a file, they stand in for the reference.
#[derive(Default, Serialize, Deserialize)]
pub struct Practice {
    pub trials: Vec<Trial>,
    /// For testing a condition on trials that did not suggest it.
    pub spare: Vec<Trial>,
}

#[derive(Serialize, Deserialize)]
struct PracticeFile {
    version: u32,
    /// Every topic and tag. Spelt out in each trial, they would be most of the file.
    words: Vec<String>,
    trials: Vec<StoredTrial>,
    spare: Vec<StoredTrial>,
}

/// The places in `words` of its topic and its tags; its input; its answer; whatever else it has.
#[derive(Serialize, Deserialize)]
struct StoredTrial(
    Vec<usize>,
    String,
    String,
    #[serde(default, skip_serializing_if = "Rest::is_empty")] Rest,
);

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Rest {
    args: Vec<String>,
    typed_at: Option<Vec<usize>>,
    repeats: usize,
}

impl Rest {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Practice {
    /// Below the course's folder.
    pub fn file_name(exercise: &str, group: &str) -> String {
        format!("{FIXTURES}/{exercise}/{group}.practice.json")
    }

    /// The graded trials in round 0, and the spare ones in round 1.
    pub fn round(&self, round: usize) -> &[Trial] {
        let rounds = [&self.trials, &self.spare];
        rounds.get(round).map_or(&[], |own| own)
    }

    /// It is an error unless the file has trials of just these `topics`.
    pub fn read(path: &Path, topics: &[String]) -> Result<Self> {
        let unusable = |line, cause| {
            let cause = format!("this file {cause}; `grader init . --update` writes it again");
            Error::in_file(path, line, cause)
        };
        let bytes = text::decode(&files::read(path)?);
        let file: PracticeFile = serde_json::from_slice(&bytes)
            .map_err(|error| unusable(Some(error.line()), "is damaged"))?;
        if let Some(cause) = unreadable_version(file.version) {
            return Err(Error::in_file(path, None, cause));
        }
        let practice = file.unpack().ok_or_else(|| unusable(None, "is damaged"))?;
        let wanted: BTreeSet<&str> = topics.iter().map(|topic| &**topic).collect();
        let trials = practice.trials.iter();
        if wanted != trials.map(|trial| &*trial.topic).collect() {
            return Err(unusable(None, "has other topics than exercise.toml"));
        }
        Ok(practice)
    }

    pub fn to_json(&self) -> String {
        fn labels(trial: &Trial) -> impl Iterator<Item = &str> {
            [&*trial.topic].into_iter().chain(trial.tags())
        }
        let all = self.trials.iter().chain(&self.spare);
        let words = Vec::from_iter(all.flat_map(labels).collect::<BTreeSet<&str>>());
        let stored = |trial: &Trial| {
            let places = labels(trial).filter_map(|word| words.binary_search(&word).ok());
            let rest = Rest {
                args: trial.args.clone(),
                typed_at: trial.typed_at.clone(),
                repeats: trial.repeats,
            };
            StoredTrial(
                places.collect(),
                trial.input.clone(),
                trial.answer.clone(),
                rest,
            )
        };
        let file = PracticeFile {
            version: FORMAT_VERSION,
            trials: self.trials.iter().map(stored).collect(),
            spare: self.spare.iter().map(stored).collect(),
            words: words.iter().map(|&word| word.to_owned()).collect(),
        };
        serde_json::to_string(&file).expect("trials are plain data") + "\n"
    }
}

impl PracticeFile {
    fn unpack(self) -> Option<Practice> {
        let trial = |StoredTrial(places, input, answer, rest)| {
            let words = places.iter().map(|&place| Some(&**self.words.get(place)?));
            let words: Vec<&str> = words.collect::<Option<_>>()?;
            let (topic, tags) = words.split_first()?;
            Some(Trial {
                topic: (*topic).to_owned(),
                tags: tags.join(TAG_SEPARATOR),
                input,
                answer,
                args: rest.args,
                typed_at: rest.typed_at,
                repeats: rest.repeats,
                values: Vec::new(),
            })
        };
        Some(Practice {
            trials: self.trials.into_iter().map(trial).collect::<Option<_>>()?,
            spare: self.spare.into_iter().map(trial).collect::<Option<_>>()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut<'a>(framing: &str, output: &'a str) -> Vec<&'a str> {
        let framing = match framing {
            "" => Framing::Lines,
            table => toml::from_str(table).unwrap(),
        };
        let parts = framing.cut(output).into_iter();
        parts.map(|part| &output[part]).collect()
    }

    #[test]
    fn an_output_is_cut_in_each_of_three_ways() {
        assert_eq!(cut("", "a\n\nb"), ["a\n", "\n", "b"]);
        assert_eq!(cut("", "a\n"), ["a\n"]);
        assert_eq!(cut("", ""), [""; 0]);
        let starts = "answer_starts = '> '";
        assert_eq!(cut(starts, "hi\n> a\n1> b\n"), ["hi\n> a\n1", "> b\n"]);
        let between = "between = { input = 'new', output = '--' }";
        assert_eq!(cut(between, "a----b--"), ["a", "", "b", ""]);
    }
}
