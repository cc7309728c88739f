//! From attempts to a final score: lateness, its penalty, the attempt that counts, and overrides.
//! All of it is pure, so a change of policy runs no student's code.

pub mod extensions;
mod grace;
pub mod overrides;
mod penalty;
pub mod student_table;
#[cfg(test)]
mod tests;
mod words;

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use self::grace::Grace;
use self::penalty::{Delay, LatePenalty, Lateness, Percent};
use super::dates::{self, LateMark, Time};

#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
pub struct Policy {
    /// Which of a student's attempts counts; the best is the best after penalties [default: latest]
    #[arg(long, value_enum)]
    pub attempt: Option<AttemptPolicy>,

    /// Work is late after this; name its zone, as in "2026-03-27 23:59 Europe/Helsinki"
    #[arg(long, value_name = "TIME", value_parser = |text: &str| dates::deadline(text, None))]
    pub deadline: Option<Time>,

    /// The share of its score that late work loses: 10%/day, 5%/hour, or 20% once
    #[arg(long, value_name = "RATE")]
    pub late_penalty: Option<LatePenalty>,

    /// The most that --late-penalty takes, such as 50%
    #[arg(long, value_name = "SHARE")]
    pub late_cap: Option<Percent>,

    /// Work that is late by no more than this, such as 15m, counts as on time
    #[arg(long, value_name = "LENGTH")]
    pub grace: Option<Grace>,

    /// Work that comes after this is not accepted; an earlier attempt counts, if there is one
    #[arg(long = "cutoff", value_name = "TIME")]
    #[serde(skip)]
    pub typed_cutoff: Option<String>,

    /// The same, once it has been read in the deadline's zone.
    #[arg(skip)]
    pub cutoff: Option<Time>,

    /// Who takes the penalty from the grades that go to Canvas or Moodle
    #[arg(long, value_enum, value_name = "WHO")]
    pub penalty_by: Option<PenaltyBy>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum AttemptPolicy {
    Latest,
    Best,
}

/// Canvas and Moodle apply a course's own late policy to imported grades too, and their downloads
/// do not tell whether there is one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum PenaltyBy {
    Grader,
    Platform,
}

/// All that the policy looks at in one attempt.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct AttemptRecord {
    pub time: Option<Time>,
    pub mark: LateMark,
    /// The longest that any of those who handed it in has.
    pub extension: Option<Time>,
    /// None if it was not graded, or the grader failed.
    pub tested: Option<u32>,
}

impl Policy {
    /// Reads the cutoff that was typed, and refuses settings that make no sense together.
    pub fn checked(mut self) -> Result<Self, String> {
        let needs = |flag: &str, other: &str| Err(format!("--{flag} needs --{other}"));
        if self.late_cap.is_some() && self.late_penalty.is_none() {
            return needs("late-cap", "late-penalty, which it limits");
        }
        let Some(deadline) = &self.deadline else {
            return match (
                self.grace,
                self.typed_cutoff.is_some() || self.cutoff.is_some(),
            ) {
                (Some(_), _) => needs("grace", "deadline"),
                (_, true) => needs("cutoff", "deadline"),
                _ => Ok(self),
            };
        };
        if let Some(text) = self.typed_cutoff.take() {
            let cutoff = dates::deadline(&text, Some(deadline.zone()));
            self.cutoff = Some(cutoff.map_err(|cause| format!("in --cutoff, {cause}"))?);
        }
        match &self.cutoff {
            Some(cutoff) if cutoff < deadline => Err(format!(
                "--cutoff is {}, before --deadline; give a later one, or `--unset cutoff`",
                cutoff.shown_as_deadline()
            )),
            Some(_) if self.penalty_by == Some(PenaltyBy::Platform) => needs(
                "cutoff",
                "penalty-by grader, or work past it would go back with its points",
            ),
            _ => Ok(self),
        }
    }

    /// Whether lateness can cost points.
    pub fn has_penalty(&self) -> bool {
        self.late_penalty.is_some() || self.cutoff.is_some()
    }

    /// The zone of every time that names none.
    pub fn zone(&self) -> Option<&TimeZone> {
        self.deadline.as_ref().map(Time::zone)
    }

    /// The deadline that holds for `attempt`. An extension never brings it forward.
    pub fn due(&self, attempt: &AttemptRecord) -> Option<Time> {
        let deadline = self.deadline.as_ref()?;
        let due = attempt.extension.iter().chain([deadline]).max()?;
        Some(due.in_zone_of(deadline))
    }

    /// By the attempt's time if there is one, and else by the platform's mark. Work that is within
    /// an extension or the grace period is never past the cutoff.
    pub fn lateness(&self, attempt: &AttemptRecord) -> Lateness {
        let is_extended = attempt.extension.is_some();
        if let Some((due, time)) = self.due(attempt).zip(attempt.time.as_ref()) {
            let Some(delay) = Delay::between(&due, time) else {
                return Lateness::OnTime;
            };
            return if self.grace.is_some_and(|grace| grace.covers(&due, time)) {
                Lateness::InGrace(delay)
            } else if attempt.mark == LateMark::OnTime && !is_extended {
                // The platform may have given more time, or have written the time in another zone.
                Lateness::Unknown
            } else if self.cutoff.as_ref().is_some_and(|cutoff| time > cutoff) {
                Lateness::PastCutoff(delay)
            } else {
                Lateness::Late(Some(delay))
            };
        }
        match attempt.mark {
            LateMark::OnTime => Lateness::OnTime,
            LateMark::Late if !is_extended => Lateness::Late(None),
            _ => Lateness::Unknown,
        }
    }

    /// The points that `attempt` loses. None if that cannot be told.
    pub fn penalty(&self, attempt: &AttemptRecord) -> Option<u32> {
        let tested = attempt.tested?;
        match self.lateness(attempt) {
            _ if !self.has_penalty() => Some(0),
            Lateness::OnTime | Lateness::InGrace(_) => Some(0),
            Lateness::PastCutoff(_) => Some(tested),
            Lateness::Unknown => None,
            Lateness::Late(None) if self.grace.is_some() || self.cutoff.is_some() => None,
            Lateness::Late(delay) => self.late_penalty.map_or(Some(0), |rule| {
                let share = rule.after(delay)?;
                Some(share.min(self.late_cap.unwrap_or(share)).of(tested))
            }),
        }
    }

    pub fn is_past_cutoff(&self, attempt: &AttemptRecord) -> bool {
        matches!(self.lateness(attempt), Lateness::PastCutoff(_))
    }

    /// The indices of the attempts that are worth grading. Under `--attempt best` that is all of
    /// them, so that a later change of the deadline or the penalty runs no code.
    pub fn to_grade(&self, attempts: &[AttemptRecord]) -> Vec<usize> {
        match self.attempt {
            Some(AttemptPolicy::Best) => (0..attempts.len()).collect(),
            _ => Vec::from_iter(self.choose(attempts, 0)),
        }
    }

    /// The index of the attempt that counts, of `attempts` from the earliest on.
    ///
    /// The best is that with the most points after its penalty, and of equal ones the latest that
    /// is not late. One that is past the cutoff is chosen only if all are.
    pub fn choose(&self, attempts: &[AttemptRecord], max_score: u32) -> Option<usize> {
        let accepted = (0..attempts.len()).filter(|&at| !self.is_past_cutoff(&attempts[at]));
        let accepted: Vec<usize> = accepted.collect();
        if self.attempt != Some(AttemptPolicy::Best) || accepted.is_empty() {
            return accepted.last().copied().or(attempts.len().checked_sub(1));
        }
        let merit = |&index: &usize| {
            let (attempt, penalty) = (&attempts[index], self.penalty(&attempts[index]));
            let score = final_score(attempt.tested, penalty, None, max_score);
            (score, self.lateness(attempt).is_late() != Some(true))
        };
        let best = accepted.iter().copied().max_by_key(merit)?;
        // An attempt on which the grader failed may have been better.
        let failed = accepted
            .into_iter()
            .rfind(|&at| attempts[at].tested.is_none());
        let is_unbeatable = merit(&best) == (Some(max_score), true);
        Some(failed.filter(|_| !is_unbeatable).unwrap_or(best))
    }

    /// Why the penalty of `attempt` cannot be told, if it cannot.
    pub fn doubt(&self, attempt: &AttemptRecord) -> Option<String> {
        if attempt.tested.is_none() || self.penalty(attempt).is_some() {
            return None;
        }
        let cause = match attempt.mark {
            LateMark::OnTime => {
                "it came after --deadline, but the platform does not call it late; \
                is there an extension, or is its time in another zone?"
            }
            LateMark::Late if attempt.extension.is_some() => {
                "it is marked late, and the download does not tell if it came within the extension"
            }
            LateMark::Late => "it is marked late, but the download does not tell by how much",
            LateMark::Untold | LateMark::Unknown => "the download does not tell when it came",
        };
        Some(format!("no penalty was taken: {cause}"))
    }
}

/// The score that counts, unless one is set by hand. A penalty that is not known takes nothing.
pub fn final_score(
    tested: Option<u32>,
    penalty: Option<u32>,
    adjustment: Option<i32>,
    max_score: u32,
) -> Option<u32> {
    let kept = tested?.saturating_sub(penalty.unwrap_or(0));
    let adjusted = kept.saturating_add_signed(adjustment.unwrap_or(0));
    Some(adjusted.min(max_score))
}
