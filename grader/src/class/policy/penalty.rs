//! How late work is, and what that costs.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use jiff::Unit;

use crate::class::dates::Time;
use crate::util::text::count;

/// 100%, in the unit of [`Percent`].
const WHOLE: u32 = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lateness {
    OnTime,
    /// By how much, if that is known.
    Late(Option<Delay>),
    /// After the deadline, but it counts as on time.
    InGrace(Delay),
    PastCutoff(Delay),
    Unknown,
}

/// The time from a deadline to a hand-in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Delay {
    /// Whole days by the calendar. One on which the clocks change has 23 or 25 hours.
    days: usize,
    /// The seconds beyond those days.
    rest: usize,
    /// The whole delay.
    seconds: usize,
}

/// A share of a score, in hundredths of a percent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Percent(u32);

/// The share of the tested score that late work loses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LatePenalty {
    rate: Percent,
    /// None if it is taken once, however late the work is.
    per: Option<Period>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Period {
    Hour,
    Day,
}

impl Delay {
    /// None if `time` is not after `due`. The days are those of `due`'s zone.
    pub fn between(due: &Time, time: &Time) -> Option<Self> {
        let (time, due) = (time.in_zone_of(due).0, &due.0);
        let whole = |number: i64| usize::try_from(number).ok();
        let span = due.until((Unit::Day, &time)).ok()?;
        let minutes = 60 * i64::from(span.get_hours()) + span.get_minutes();
        Some(Self {
            days: whole(span.get_days().into())?,
            rest: whole(60 * minutes + span.get_seconds())?,
            seconds: whole(due.duration_until(&time).as_secs()).filter(|&all| all > 0)?,
        })
    }
}

impl Lateness {
    pub fn is_late(self) -> Option<bool> {
        match self {
            Self::OnTime | Self::InGrace(_) => Some(false),
            Self::Late(_) | Self::PastCutoff(_) => Some(true),
            Self::Unknown => None,
        }
    }
}

/// "on time", or "late by 1 day 3 hours".
impl fmt::Display for Lateness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OnTime => f.write_str("on time"),
            Self::Unknown => f.write_str("not known"),
            Self::Late(None) => f.write_str("late"),
            Self::Late(Some(delay)) => write!(f, "late by {delay}"),
            Self::InGrace(delay) => write!(f, "late by {delay}, within the grace period"),
            Self::PastCutoff(delay) => write!(f, "late by {delay}, after the cutoff"),
        }
    }
}

impl fmt::Display for Delay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.seconds < 60 {
            return f.write_str(&count(self.seconds, "second"));
        }
        // A few seconds that begin an hour or a day cost points, so they show as a minute.
        let minutes = self.rest / 60 + usize::from((1..60).contains(&(self.rest % 3600)));
        let parts = [self.days, minutes / 60, minutes % 60].into_iter();
        let parts = parts.zip(["day", "hour", "minute"]).filter(|(n, _)| *n > 0);
        f.write_str(&parts.map(|(number, unit)| count(number, unit)).join(" "))
    }
}

impl Percent {
    /// Rounded down.
    pub fn of(self, points: u32) -> u32 {
        let share = u64::from(points) * u64::from(self.0) / u64::from(WHOLE);
        u32::try_from(share).unwrap_or(points)
    }
}

impl LatePenalty {
    /// What work loses that is late by `delay`. None if that needs the delay, and it is not known.
    pub fn after(self, delay: Option<Delay>) -> Option<Percent> {
        let periods_begun = match self.per {
            None => 1,
            Some(Period::Hour) => delay?.seconds.div_ceil(3600),
            Some(Period::Day) => delay?.days + delay?.rest.min(1),
        };
        let periods_begun = u32::try_from(periods_begun).unwrap_or(u32::MAX);
        Some(Percent(
            self.rate.0.saturating_mul(periods_begun).min(WHOLE),
        ))
    }

    /// "10% for each day begun".
    pub fn in_words(self) -> String {
        match self.per {
            Some(per) => format!("{} for each {} begun", self.rate, per.name()),
            None => self.rate.to_string(),
        }
    }
}

impl Period {
    fn name(self) -> &'static str {
        match self {
            Self::Hour => "hour",
            Self::Day => "day",
        }
    }
}

impl FromStr for Percent {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.replace(' ', "").replace(',', ".");
        let parse = || {
            let number = text.strip_suffix('%')?;
            let (units, decimals) = number.split_once('.').unwrap_or((number, ""));
            let share = format!("{units}{decimals:0<2}").parse().ok()?;
            (!units.is_empty() && decimals.len() <= 2 && share <= WHOLE).then_some(Self(share))
        };
        parse().ok_or("write it as 50%; at most 100%")
    }
}

impl FromStr for LatePenalty {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.to_lowercase().replace(' ', "");
        let parse = || {
            let (rate, per) = text.split_at(text.find('%')? + 1);
            let per = match per {
                "" => None,
                "/hour" | "/h" => Some(Period::Hour),
                "/day" | "/d" => Some(Period::Day),
                _ => return None,
            };
            let rate = rate.parse().ok()?;
            Some(Self { rate, per })
        };
        parse().ok_or("write it as 10%/day, 2.5%/hour, or 20% for any lateness; at most 100%")
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", f64::from(self.0) / 100.0)
    }
}

impl fmt::Display for LatePenalty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rate.fmt(f)?;
        self.per.map_or(Ok(()), |per| write!(f, "/{}", per.name()))
    }
}

stored_as_text!(Percent);
stored_as_text!(LatePenalty);
