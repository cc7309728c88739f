//! The keys of exercise.toml and case.toml. docs/reference/formats.md says what each means.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;

use super::compile_hints::CompileHint;
use super::explain::Explanation;
use super::language::{FileList, Languages};
use super::template::Template;
use super::trials::Framing;
use super::values::{Amount, CompareKey, ExitKey, Generator, Name, Replacement};
use crate::model::{CommandLine, GroupKind, Limits, Scoring};

/// How many cases the trials of a group with no topics are dealt out to.
const SHARES: usize = 10;
/// Each takes a process. On real work, twice as many caught no more: see docs/internals/figures.md.
const TRIALS: usize = 2 * SHARES;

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
    #[serde(default)]
    pub generator: Generator,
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
    pub input: Option<Spanned<String>>,
    pub typed: Option<Spanned<String>>,
    #[serde(default)]
    pub values: BTreeMap<String, Spanned<toml::Value>>,
    #[serde(default)]
    pub tags: BTreeMap<String, Spanned<String>>,
    /// Made of the keys above, when the exercise is read.
    #[serde(skip)]
    pub template: Option<Arc<Template>>,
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

    /// Whether its inputs are trials, and not whole cases.
    pub fn has_trials(&self) -> bool {
        self.is_joined() || self.has_separate_trials()
    }

    /// Whether each topic's trials share one process.
    pub fn is_joined(&self) -> bool {
        !self.topics.is_empty() && self.count.is_some()
    }

    /// Whether it is made of trials that each have a process of their own.
    pub fn has_separate_trials(&self) -> bool {
        self.kind == GroupKind::Generated && (self.template.is_some() || self.count.is_none())
    }

    /// How many separate trials it grades.
    pub fn trial_count(&self) -> usize {
        self.count.map_or(TRIALS, usize::from)
    }

    /// What follows the group's name in those of its generated cases: its topics, or `01`, `02`, ….
    pub fn parts(&self) -> Vec<String> {
        if !self.topics.is_empty() {
            return self.topics.iter().map(Name::to_string).collect();
        }
        let mut count = self.count.map_or(SHARES, usize::from);
        if self.has_separate_trials() {
            count = count.min(SHARES);
        }
        let width = count.to_string().len();
        (1..=count)
            .map(|number| format!("{number:0width$}"))
            .collect()
    }

    pub fn generated_names(&self) -> Vec<String> {
        let parts = self.parts().into_iter();
        parts.map(|part| self.case_of_topic(&part)).collect()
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
