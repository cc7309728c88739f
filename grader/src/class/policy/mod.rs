//! From attempts to a final score: lateness, its penalty, the attempt that counts, and overrides.
//! All of it is pure, so a change of policy runs no student's code.

pub mod extensions;
pub mod overrides;
pub mod student_table;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::dates::{LateMark, Time};
use crate::util::text::count;

/// 100%, in the unit of [`LatePenalty::rate`].
const WHOLE: u32 = 10_000;

/// The rules, as they apply to one student.
#[derive(Debug, Clone, Copy, Default)]
pub struct Policy {
    pub attempt: AttemptPolicy,
    pub deadline: Option<Time>,
    /// The student's own deadline.
    pub extension: Option<Time>,
    pub late_penalty: Option<LatePenalty>,
}

/// Which of a student's attempts counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum AttemptPolicy {
    #[default]
    Latest,
    Best,
}

/// The share of the tested score that late work loses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct LatePenalty {
    /// In hundredths of a percent.
    rate: u32,
    /// None if it is taken once, however late the work is.
    per: Option<Period>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Period {
    Hour,
    Day,
}

/// All that the policy looks at in one attempt.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct AttemptRecord {
    pub time: Option<Time>,
    pub mark: LateMark,
    /// None if it was not graded, or the grader failed.
    pub tested: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lateness {
    OnTime,
    /// By how many seconds, if that is known.
    Late(Option<u64>),
    Unknown,
}

/// A score that the instructor has set by hand. No penalty is taken from it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Override {
    pub score: u32,
    pub reason: String,
}

/// Points that the instructor adds or takes, after the penalty.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Adjustment {
    pub points: i32,
    pub reason: String,
}

impl Policy {
    /// The deadline that holds for this student. An extension never brings it forward.
    pub fn due(&self) -> Option<Time> {
        self.deadline.max(self.extension)
    }

    /// By the attempt's time if there is one, and else by the course system's word.
    pub fn lateness(&self, attempt: &AttemptRecord) -> Lateness {
        if let Some((due, time)) = self.due().zip(attempt.time) {
            return match u64::try_from(time.timestamp() - due.timestamp()) {
                Ok(seconds @ 1..) => Lateness::Late(Some(seconds)),
                _ => Lateness::OnTime,
            };
        }
        match attempt.mark {
            LateMark::OnTime => Lateness::OnTime,
            LateMark::Untold if self.due().is_none() => Lateness::OnTime,
            // The course system knows nothing of an extension.
            LateMark::Late if self.extension.is_none() => Lateness::Late(None),
            _ => Lateness::Unknown,
        }
    }

    /// The points that `attempt` loses, rounded down. None if that cannot be told.
    pub fn penalty(&self, attempt: &AttemptRecord) -> Option<u32> {
        let tested = attempt.tested?;
        let Some(penalty) = self.late_penalty else {
            return Some(0);
        };
        let share = penalty.times(self.lateness(attempt))? * u64::from(penalty.rate);
        let points = u64::from(tested) * share.min(WHOLE.into()) / u64::from(WHOLE);
        points.try_into().ok()
    }

    /// The index of the attempt that counts, of `attempts` from the earliest on.
    ///
    /// The best is that with the most points after its penalty, and of equal ones the latest that
    /// came in time.
    pub fn choose(&self, attempts: &[AttemptRecord], max_score: u32) -> Option<usize> {
        if self.attempt == AttemptPolicy::Latest {
            return attempts.len().checked_sub(1);
        }
        let merit = |&index: &usize| {
            let (attempt, penalty) = (&attempts[index], self.penalty(&attempts[index]));
            let score = final_score(attempt.tested, penalty, None, max_score);
            (score, self.lateness(attempt) == Lateness::OnTime)
        };
        let best = (0..attempts.len()).max_by_key(merit)?;
        // An attempt on which the grader failed may have been better.
        let failed = attempts.iter().rposition(|one| one.tested.is_none());
        let is_unbeatable = merit(&best) == (Some(max_score), true);
        Some(failed.filter(|_| !is_unbeatable).unwrap_or(best))
    }

    /// Why a person should check the lateness of `attempt`, if they should.
    pub fn doubt(&self, attempt: &AttemptRecord) -> Option<String> {
        let is_undecided = attempt.tested.is_some() && self.penalty(attempt).is_none();
        let cause = match (self.lateness(attempt), attempt.mark) {
            (Lateness::Unknown, LateMark::Late) => {
                "it is marked late, and the download does not tell if it came within the extension"
            }
            (Lateness::Unknown, LateMark::Unknown) if self.due().is_none() => {
                "whether it was late cannot be told without --deadline"
            }
            (Lateness::Unknown, _) => "the download does not tell when it came",
            (Lateness::Late(None), _) if is_undecided && self.due().is_none() => {
                "it is marked late, but by how much cannot be told without --deadline and its time"
            }
            (Lateness::Late(None), _) if is_undecided => {
                "it is marked late, but the download does not tell by how much"
            }
            (Lateness::Late(_), LateMark::OnTime) => {
                "it came after the deadline, but the course system does not call it late; \
                is there an extension?"
            }
            _ => return None,
        };
        let effect = is_undecided.then_some(", so no penalty was taken");
        Some(format!("{cause}{}", effect.unwrap_or_default()))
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

impl LatePenalty {
    /// How often the rate is taken: once for each period begun.
    fn times(self, lateness: Lateness) -> Option<u64> {
        match (lateness, self.per) {
            (Lateness::OnTime, _) => Some(0),
            (Lateness::Late(_), None) => Some(1),
            (Lateness::Late(seconds), Some(period)) => Some(seconds?.div_ceil(period.seconds())),
            (Lateness::Unknown, _) => None,
        }
    }

    /// "10% for each day begun".
    pub fn in_words(self) -> String {
        let each = self
            .per
            .map(|per| format!(" for each {} begun", per.name()));
        format!("{}{}", Self { per: None, ..self }, each.unwrap_or_default())
    }
}

impl Period {
    fn name(self) -> &'static str {
        match self {
            Self::Hour => "hour",
            Self::Day => "day",
        }
    }

    fn seconds(self) -> u64 {
        match self {
            Self::Hour => 3600,
            Self::Day => 24 * 3600,
        }
    }
}

impl FromStr for LatePenalty {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.to_lowercase().replace(' ', "").replace(',', ".");
        let parse = || {
            let (percent, per) = text.split_once('%')?;
            let per = match per {
                "" => None,
                "/hour" | "/h" => Some(Period::Hour),
                "/day" | "/d" => Some(Period::Day),
                _ => return None,
            };
            let (units, decimals) = percent.split_once('.').unwrap_or((percent, ""));
            let rate = format!("{units}{decimals:0<2}").parse().ok()?;
            (!units.is_empty() && decimals.len() <= 2 && rate <= WHOLE)
                .then_some(Self { rate, per })
        };
        parse().ok_or("write it as 10%/day, 2.5%/hour, or 20% for any lateness; at most 100%")
    }
}

impl fmt::Display for LatePenalty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", f64::from(self.rate) / 100.0)?;
        self.per.map_or(Ok(()), |per| write!(f, "/{}", per.name()))
    }
}

impl TryFrom<String> for LatePenalty {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<LatePenalty> for String {
    fn from(penalty: LatePenalty) -> Self {
        penalty.to_string()
    }
}

impl Lateness {
    pub fn is_late(self) -> Option<bool> {
        (self != Self::Unknown).then_some(self != Self::OnTime)
    }
}

/// "on time", or "late by 1 day 3 hours". No part is left out, so that it accounts for a penalty.
impl fmt::Display for Lateness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = match *self {
            Self::OnTime => return f.write_str("on time"),
            Self::Unknown => return f.write_str("not known"),
            Self::Late(None) => return f.write_str("late"),
            Self::Late(Some(seconds)) => usize::try_from(seconds).unwrap_or(usize::MAX),
        };
        if seconds < 60 {
            return write!(f, "late by {}", count(seconds, "second"));
        }
        let minutes = seconds.div_ceil(60);
        let parts = [minutes / 1440, minutes / 60 % 24, minutes % 60].into_iter();
        let mut parts = parts.zip(["day", "hour", "minute"]).filter(|(n, _)| *n > 0);
        f.write_str("late by")?;
        parts.try_for_each(|(number, unit)| write!(f, " {}", count(number, unit)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR: i64 = 3600;
    const DAY: i64 = 24 * HOUR;

    /// So many seconds after the deadline.
    fn after(seconds: i64) -> Option<Time> {
        chrono::DateTime::from_timestamp(1_772_402_340 + seconds, 0).map(Time::from)
    }

    fn policy(late_penalty: &str) -> Policy {
        Policy {
            attempt: AttemptPolicy::Best,
            deadline: after(0),
            extension: None,
            late_penalty: late_penalty.parse().ok(),
        }
    }

    fn timed(seconds: i64, tested: u32) -> AttemptRecord {
        AttemptRecord {
            time: after(seconds),
            ..marked(LateMark::Untold, tested)
        }
    }

    fn marked(mark: LateMark, tested: u32) -> AttemptRecord {
        let (time, tested) = (None, Some(tested));
        AttemptRecord { time, mark, tested }
    }

    #[test]
    fn each_period_begun_costs_its_share_rounded_for_the_student() {
        for (rule, seconds, tested, points) in [
            ("10%/day", -DAY, 100, 0),
            ("10%/day", 0, 100, 0),
            ("10%/day", 1, 100, 10),
            ("10%/day", DAY, 100, 10),
            ("10%/day", DAY + 1, 100, 20),
            ("10%/day", 1, 79, 7),
            ("10%/day", 3 * DAY, 79, 23),
            ("10%/day", 400 * DAY, 79, 79),
            ("2.5%/hour", 2 * HOUR + 1, 100, 7),
            ("20%", 9 * DAY, 60, 12),
            ("none", 9 * DAY, 60, 0),
        ] {
            let penalty = policy(rule).penalty(&timed(seconds, tested));
            assert_eq!(penalty, Some(points), "{rule} after {seconds} s");
        }
    }

    #[test]
    fn an_extension_moves_the_deadline_but_never_forward() {
        let with = |seconds| Policy {
            extension: after(seconds),
            ..policy("10%/day")
        };
        assert_eq!(with(2 * DAY).penalty(&timed(2 * DAY, 100)), Some(0));
        assert_eq!(with(2 * DAY).penalty(&timed(3 * DAY, 100)), Some(10));
        assert_eq!(with(-2 * DAY).penalty(&timed(-DAY, 100)), Some(0));
    }

    #[test]
    fn a_penalty_that_needs_an_unknown_time_is_flagged_and_not_guessed() {
        let extended = Policy {
            extension: after(DAY),
            ..policy("20%")
        };
        for (policy, mark, penalty) in [
            (policy("20%"), LateMark::Late, Some(20)),
            (policy("10%/day"), LateMark::OnTime, Some(0)),
            (extended, LateMark::OnTime, Some(0)),
            (policy("10%/day"), LateMark::Late, None),
            (policy("20%"), LateMark::Untold, None),
            (policy("20%"), LateMark::Unknown, None),
            (extended, LateMark::Late, None),
        ] {
            let attempt = marked(mark, 100);
            assert_eq!(policy.penalty(&attempt), penalty, "{policy:?} {mark:?}");
            assert_eq!(policy.doubt(&attempt).is_some(), penalty.is_none());
        }
    }

    #[test]
    fn the_time_beats_the_mark_and_a_penalty_against_the_mark_is_flagged() {
        let both = |seconds, mark| AttemptRecord {
            mark,
            ..timed(seconds, 100)
        };
        let policy = policy("20%");
        assert_eq!(policy.penalty(&both(0, LateMark::Late)), Some(0));
        assert_eq!(policy.penalty(&both(1, LateMark::OnTime)), Some(20));
        assert!(policy.doubt(&both(1, LateMark::OnTime)).is_some());
    }

    #[test]
    fn the_best_attempt_is_the_best_after_penalties() {
        let attempts = [timed(-DAY, 80), timed(0, 80), timed(3 * DAY, 100)];
        assert_eq!(policy("10%/day").choose(&attempts, 100), Some(1));
        assert_eq!(policy("20%").choose(&attempts, 100), Some(1));
        assert_eq!(policy("5%/day").choose(&attempts, 100), Some(2));
        assert_eq!(Policy::default().choose(&attempts, 100), Some(2));
        assert_eq!(policy("20%").choose(&[], 100), None);
    }

    #[test]
    fn an_attempt_that_the_grader_failed_on_counts_unless_nothing_could_beat_another() {
        let failed = AttemptRecord::default();
        assert_eq!(policy("20%").choose(&[failed, timed(0, 99)], 100), Some(0));
        assert_eq!(policy("20%").choose(&[timed(0, 100), failed], 100), Some(0));
    }

    #[test]
    fn an_adjustment_follows_the_penalty_and_stays_in_range() {
        let score = |points| final_score(Some(80), Some(16), Some(points), 100);
        assert_eq!([5, 50, -70].map(score), [Some(69), Some(100), Some(0)]);
        assert_eq!(final_score(None, None, Some(5), 100), None);
    }

    #[test]
    fn a_penalty_is_read_as_it_is_written_back() {
        let read = |text: &str| text.parse::<LatePenalty>().map(String::from).ok();
        for (text, same) in [("10 % / Day", "10%/day"), ("2,5%/h", "2.5%/hour")] {
            assert_eq!(read(text).as_deref(), Some(same));
        }
        for text in ["10", "%", "-5%", "101%", "0.125%", "10%/week", "10/day"] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn lateness_in_words_never_hides_a_period_begun() {
        let words = |seconds| policy("").lateness(&timed(seconds, 0)).to_string();
        assert_eq!(words(1), "late by 1 second");
        assert_eq!(words(DAY + 1), "late by 1 day 1 minute");
        assert_eq!(words(2 * DAY + 3 * HOUR), "late by 2 days 3 hours");
    }
}
