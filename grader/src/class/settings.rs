//! The flags that a folder of results keeps from one run to the next.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::dates::Time;
use super::download::work_path::WorkPath;
use super::lms::Layout;
use super::policy::{AttemptPolicy, Policy};
use super::sheet::decimal;

#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
pub struct Settings {
    #[command(flatten)]
    #[serde(flatten)]
    pub policy: Policy,

    /// The exercise's id in A+, or the assignment's name in Canvas or Classroom 50
    #[arg(long, value_name = "ID")]
    pub assignment: Option<String>,

    /// What the exercise is worth on the platform; the import file is scaled to it
    #[arg(long, value_name = "N", value_parser = parse_max_points)]
    pub max_points: Option<f64>,

    /// Where in each student's folder the work lies, such as round3/sudoku or '*/sudoku'
    #[arg(long, value_name = "GLOB")]
    pub path: Option<WorkPath>,

    /// What the source is [default: told from its names]
    #[arg(long, value_enum)]
    #[serde(rename = "named_layout")]
    pub layout: Option<Layout>,
}

/// A setting, by the name of its flag.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Setting {
    Roster,
    Overrides,
    Extensions,
    Attempt,
    Deadline,
    LatePenalty,
    LateCap,
    Grace,
    Cutoff,
    PenaltyBy,
    Assignment,
    MaxPoints,
    Path,
    Layout,
}

impl Setting {
    pub const TABLES: [Self; 3] = [Self::Roster, Self::Overrides, Self::Extensions];

    pub fn flag(self) -> String {
        format!("--{}", name(&self))
    }
}

impl Settings {
    /// These, with the `earlier` value of each that was left out and is not `unset`.
    pub fn over(&self, earlier: Self, unset: &[Setting]) -> Result<Self, String> {
        macro_rules! kept {
            ($setting:ident, $($field:ident).+) => {{
                let earlier = earlier.$($field).+.filter(|_| !unset.contains(&Setting::$setting));
                self.$($field).+.clone().or(earlier)
            }};
        }
        let policy = Policy {
            attempt: kept!(Attempt, policy.attempt).or(Some(AttemptPolicy::Latest)),
            deadline: kept!(Deadline, policy.deadline),
            late_penalty: kept!(LatePenalty, policy.late_penalty),
            late_cap: kept!(LateCap, policy.late_cap),
            grace: kept!(Grace, policy.grace),
            typed_cutoff: self.policy.typed_cutoff.clone(),
            cutoff: kept!(Cutoff, policy.cutoff),
            penalty_by: kept!(PenaltyBy, policy.penalty_by),
        };
        Ok(Self {
            policy: policy.checked()?,
            assignment: kept!(Assignment, assignment),
            max_points: kept!(MaxPoints, max_points),
            path: kept!(Path, path),
            layout: kept!(Layout, layout),
        })
    }

    /// Each with its value as it would be typed, or none where the default holds.
    pub fn listed(&self) -> [(Setting, Option<String>); 11] {
        let policy = &self.policy;
        let attempt = policy.attempt.filter(|own| *own != AttemptPolicy::Latest);
        let deadline = policy.deadline.as_ref().map(Time::shown_as_deadline);
        let penalty = policy.late_penalty.map(|own| own.to_string());
        let cutoff = policy.cutoff.as_ref().map(Time::shown_as_deadline);
        let max_points = self.max_points.map(|own| own.to_string());
        [
            (Setting::Attempt, attempt.as_ref().map(name)),
            (Setting::Deadline, deadline),
            (Setting::LatePenalty, penalty),
            (Setting::LateCap, policy.late_cap.map(|own| own.to_string())),
            (Setting::Grace, policy.grace.map(|own| own.to_string())),
            (Setting::Cutoff, cutoff),
            (Setting::PenaltyBy, policy.penalty_by.as_ref().map(name)),
            (Setting::Assignment, self.assignment.clone()),
            (Setting::MaxPoints, max_points),
            (Setting::Path, self.path.as_ref().map(WorkPath::to_string)),
            (Setting::Layout, self.layout.as_ref().map(name)),
        ]
    }
}

fn name(value: &impl ValueEnum) -> String {
    let value = value.to_possible_value().expect("no value is skipped");
    value.get_name().to_owned()
}

fn parse_max_points(text: &str) -> Result<f64, &'static str> {
    let points = decimal(text).filter(|points| (0.01..=1e6).contains(points));
    points.ok_or("write it as a number above 0, such as 20")
}
