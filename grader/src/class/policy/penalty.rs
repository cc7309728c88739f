//! How late work is, and what that costs.

use std::fmt;
use std::str::FromStr;

use jiff::Unit;

use crate::class::dates::Time;
use crate::util::text::count;

/// 100%, in the unit of [`LatePenalty::rate`].
const WHOLE: u32 = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lateness {
    OnTime,
    /// By how much, if that is known.
    Late(Option<Delay>),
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

/// The share of the tested score that late work loses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
        (self != Self::Unknown).then_some(self != Self::OnTime)
    }
}

/// "on time", or "late by 1 day 3 hours".
impl fmt::Display for Lateness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let delay = match *self {
            Self::OnTime => return f.write_str("on time"),
            Self::Unknown => return f.write_str("not known"),
            Self::Late(None) => return f.write_str("late"),
            Self::Late(Some(delay)) => delay,
        };
        if delay.seconds < 60 {
            return write!(f, "late by {}", count(delay.seconds, "second"));
        }
        // A few seconds that begin an hour or a day cost points, so they show as a minute.
        let minutes = delay.rest / 60 + usize::from((1..60).contains(&(delay.rest % 3600)));
        let parts = [delay.days, minutes / 60, minutes % 60].into_iter();
        let mut parts = parts.zip(["day", "hour", "minute"]).filter(|(n, _)| *n > 0);
        f.write_str("late by")?;
        parts.try_for_each(|(number, unit)| write!(f, " {}", count(number, unit)))
    }
}

impl LatePenalty {
    /// The points that `tested` loses, rounded down. None if that cannot be told.
    pub fn of(self, tested: u32, lateness: Lateness) -> Option<u32> {
        let periods_begun = match (lateness, self.per) {
            (Lateness::OnTime, _) => 0,
            (Lateness::Late(_), None) => 1,
            (Lateness::Late(delay), Some(Period::Hour)) => delay?.seconds.div_ceil(3600),
            (Lateness::Late(delay), Some(Period::Day)) => delay?.days + delay?.rest.min(1),
            (Lateness::Unknown, _) => return None,
        };
        let share = (periods_begun as u64 * u64::from(self.rate)).min(WHOLE.into());
        u32::try_from(u64::from(tested) * share / u64::from(WHOLE)).ok()
    }

    /// "10% for each day begun".
    pub fn in_words(self) -> String {
        let rate = Self { per: None, ..self };
        match self.per {
            Some(per) => format!("{rate} for each {} begun", per.name()),
            None => rate.to_string(),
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

stored_as_text!(LatePenalty);
