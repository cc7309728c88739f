//! The time after a deadline in which work still counts as on time.

use std::fmt;
use std::str::FromStr;

use jiff::SignedDuration;

use crate::class::dates::Time;

const LONGEST: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Grace(SignedDuration);

impl Grace {
    /// Whether work that came at `time` is no later than this after `due`.
    pub fn covers(self, due: &Time, time: &Time) -> bool {
        due.0.duration_until(&time.0) <= self.0
    }
}

impl FromStr for Grace {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let length = text.trim().to_lowercase().parse().ok();
        let length = length.filter(|own| (SignedDuration::ZERO..=LONGEST).contains(own));
        length
            .map(Self)
            .ok_or("write it as 15m, 2h or 1h30m; at most 168h")
    }
}

/// "1h 30m".
impl fmt::Display for Grace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#}", self.0)
    }
}

stored_as_text!(Grace);
