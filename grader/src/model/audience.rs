//! The one rule for what is hidden. Renderers take a [`Visible`], so none can get round it.

use serde::{Deserialize, Serialize};

use super::{CaseReport, ExerciseReport, Report};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    /// Sees a hidden group's name, score and verdict alone
    #[default]
    Student,
    /// Sees everything
    Instructor,
}

impl Audience {
    pub fn sees_cases(self, hidden: bool) -> bool {
        self == Self::Instructor || !hidden
    }
}

/// A report from which all that its audience may not see is gone.
pub struct Visible(Report);

impl Report {
    pub fn for_audience(mut self, audience: Audience) -> Visible {
        self.audience = audience;
        self.seed = self.seed.filter(|_| audience == Audience::Instructor);
        for exercise in &mut self.exercises {
            exercise.hide_from(audience);
        }
        Visible(self)
    }
}

impl ExerciseReport {
    pub fn hide_from(&mut self, audience: Audience) {
        let is_seen = |name: &str| {
            self.groups
                .iter()
                .any(|group| group.name == name && audience.sees_cases(group.hidden))
        };
        self.answer_table &= audience == Audience::Instructor;
        self.cases.retain(|case| is_seen(&case.group));
        let is_shown = |name: &str| self.cases.iter().any(|case| case.name == name);
        self.conditions.retain(|own| is_shown(&own.case));
        for case in &mut self.cases {
            case.hide_from(audience);
        }
    }
}

impl CaseReport {
    pub fn hide_from(&mut self, audience: Audience) {
        if let (Some(failure), Audience::Student) = (&mut self.failure, audience) {
            failure.for_staff.clear();
        }
    }
}

impl std::ops::Deref for Visible {
    type Target = Report;

    fn deref(&self) -> &Report {
        &self.0
    }
}
