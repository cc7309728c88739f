//! The keys of exercise.toml and case.toml. docs/reference/formats.md says what each means.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use serde::Deserialize;
use toml::Spanned;

use super::compile_hints::CompileHint;
use super::explain::Explanation;
use super::language::{FileList, Languages};
use super::trials::Framing;
use super::values::{Amount, CompareKey, ExitKey, Name, Replacement};
use crate::model::{CommandLine, GroupKind, Limits, Scoring};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExerciseFile {
    #[serde(rename = "version")]
    _version: u32,
    pub title: String,
    pub prompt: Option<String>,
    #[serde(default)]
    pub masks: Vec<Replacement>,
    #[serde(default)]
    pub simplify: Vec<Replacement>,
    #[serde(default)]
    pub explain: Vec<Explanation>,
    #[serde(default)]
    pub compile_hints: Vec<Spanned<CompileHint>>,
    #[serde(default)]
    pub limits: LimitOverrides,
    pub compare: Option<CompareKey>,
    pub generator: Option<CommandLine>,
    #[serde(default)]
    pub trials: Framing,
    #[serde(default)]
    pub languages: Languages,
    pub groups: Vec<Spanned<Group>>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub name: Name,
    #[serde(default)]
    pub kind: GroupKind,
    #[serde(default)]
    pub points: u16,
    #[serde(default)]
    pub needs: Vec<String>,
    #[serde(default)]
    pub needs_passed: Vec<String>,
    #[serde(default)]
    pub hints: Vec<String>,
    pub idea: Option<String>,
    #[serde(default)]
    pub must_not_reach: BTreeMap<String, String>,
    #[serde(default)]
    pub hidden: bool,
    #[serde(default)]
    pub optional: bool,
    #[serde(default)]
    pub limits: LimitOverrides,
    #[serde(default)]
    pub masks: Vec<Replacement>,
    pub compare: Option<CompareKey>,
    #[serde(default)]
    pub scoring: Scoring,
    pub count: Option<NonZeroUsize>,
    #[serde(default)]
    pub args: Vec<String>,
    #[serde(default)]
    pub topics: Vec<Name>,
    #[serde(default)]
    pub topic_masks: BTreeMap<String, Vec<Replacement>>,
    #[serde(default)]
    pub files: FileList,
    #[serde(default)]
    pub only: Vec<String>,
    #[serde(default)]
    pub except: Vec<String>,
    #[serde(default)]
    pub own_tests: bool,
    pub command: Option<CommandLine>,
    #[serde(default)]
    pub rubric: Vec<Spanned<RubricItem>>,
}

/// What the marker may say of the work, and the points that this adds or takes.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RubricItem {
    pub name: Name,
    pub points: i32,
    pub says: String,
}

impl Group {
    /// The sum of the rubric's items that add points.
    pub fn rubric_adds(&self) -> u32 {
        let points = self.rubric.iter().map(|item| item.get_ref().points);
        points.filter_map(|own| u32::try_from(own).ok()).sum()
    }

    pub fn case_of_topic(&self, topic: &str) -> String {
        format!("{}/{topic}", self.name)
    }

    /// The topic of the case with this `name`, if the group has topics.
    pub fn topic_of<'a>(&self, name: &'a str) -> Option<&'a str> {
        let (_, topic) = name.split_once('/')?;
        (!self.topics.is_empty()).then_some(topic)
    }

    /// `generated/01`, `generated/02`, …, or a name for each topic.
    pub fn generated_names(&self) -> Vec<String> {
        if !self.topics.is_empty() {
            let topics = self.topics.iter();
            return topics.map(|topic| self.case_of_topic(topic)).collect();
        }
        let count = self.count.map_or(0, usize::from);
        let width = count.to_string().len();
        let name = |number| format!("{}/{number:0width$}", self.name);
        (1..=count).map(name).collect()
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseFile {
    pub hint: Option<String>,
    #[serde(default)]
    pub args: Vec<String>,
    #[serde(default)]
    pub exit: ExitKey,
    pub compare: Option<CompareKey>,
    #[serde(default)]
    pub limits: LimitOverrides,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LimitOverrides {
    cpu_seconds: Option<Amount>,
    memory_mib: Option<Amount>,
    output_mib: Option<Amount>,
    stack_mib: Option<Amount>,
    processes: Option<NonZeroUsize>,
}

impl LimitOverrides {
    pub fn over(self, base: Limits) -> Limits {
        let amount = |own: Option<Amount>, base| own.map_or(base, |amount| amount.0);
        Limits {
            cpu_seconds: amount(self.cpu_seconds, base.cpu_seconds),
            memory_mib: amount(self.memory_mib, base.memory_mib),
            output_mib: amount(self.output_mib, base.output_mib),
            stack_mib: self.stack_mib.map(|own| own.0).or(base.stack_mib),
            processes: self.processes.map_or(base.processes, NonZeroUsize::get),
        }
    }
}
