//! Dates as people type them, and as spreadsheets and platforms write them.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use jiff::civil::{self, Date};
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};
use regex_lite::{Captures, Regex};
use serde::{Deserialize, Serialize};

use crate::util::text::regex;

/// A moment, in the zone or at the offset that it was written with.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub ZonedDateTime);

/// What a platform itself says about whether work came in time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LateMark {
    /// This platform never says.
    #[default]
    Untold,
    OnTime,
    Late,
    /// It says something that we cannot read.
    Unknown,
}

/// In English, Finnish, Swedish, German, Dutch, French, Spanish and Italian.
const MONTHS: [&str; 12] = [
    "january jan tammikuuta tammikuu januari januar janvier enero gennaio",
    "february feb helmikuuta helmikuu februari februar février febrero febbraio",
    "march mar maaliskuuta maaliskuu mars märz maart marzo",
    "april apr huhtikuuta huhtikuu avril abril aprile",
    "may toukokuuta toukokuu maj mai mei mayo maggio",
    "june jun kesäkuuta kesäkuu juni juin junio giugno",
    "july jul heinäkuuta heinäkuu juli juillet julio luglio",
    "august aug elokuuta elokuu augusti augustus août agosto",
    "september sep sept syyskuuta syyskuu septembre septiembre settembre",
    "october oct lokakuuta lokakuu oktober octobre octubre ottobre",
    "november nov marraskuuta marraskuu novembre noviembre",
    "december dec joulukuuta joulukuu dezember décembre diciembre dicembre",
];
/// Words between the parts of a date, as in "1 de marzo" and "klo 23.59".
const FILLERS: [&str; 10] = [
    "at", "of", "de", "den", "klo", "kl", "kl.", "um", "uhr", "à",
];

/// Each way to write a day. `a` and `b` are the day and the month, in either order.
static DAYS: LazyLock<[Regex; 6]> = LazyLock::new(|| {
    [
        r"(?<y>\d{4})[-/.] ?(?<m>\d\d?)[-/.] ?(?<d>\d\d?)",
        r"(?<d>\d\d?)\. ?(?<m>\d\d?)\. ?(?<y>\d{4}|\d\d\b)",
        r"(?<a>\d\d?)[-/](?<b>\d\d?)(?:[-/](?<y>\d{4})|/(?<yy>\d\d\b))",
        r"(?<d>\d\d?)(?:st|nd|rd|th|er|\.)? (?<m>[^\d .]+)\.? (?<y>\d{4})",
        r"(?<d>\d\d?)-(?<m>[^\d-]+)-(?<y>\d{4}|\d\d\b)",
        r"(?<m>[^\d .]+)\.? (?<d>\d\d?)(?:st|nd|rd|th)? (?<y>\d{4})",
    ]
    // Any word may stand first: it is the day of the week.
    .map(|day| regex(&format!(r"^(?:[^\d ]+ )?{day}(?:$|[ t](?<rest>.*))")))
});
static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let time =
        r"(?<h>\d\d?)(?:[:.h](?<m>\d\d)(?:[:.](?<s>\d\d)(?:\.\d+)?)?)? ?(?:(?<half>[ap])\.?m\.?)?";
    let zone = r"(?<utc>z|utc|gmt)?(?:(?<sign>[-+])(?<zh>[01]?\d)(?::?(?<zm>[0-5]\d))?)?";
    regex(&format!("^(?:{time})? ?{zone}$"))
});

/// Only names with a slash count. People write EST or CET all year, but EST has no summer time.
static ZONE_NAME: LazyLock<Regex> =
    LazyLock::new(|| regex(r"[ \[(]([A-Za-z]+(?:/[A-Za-z][\w+-]*)+)[\])]?$"));

/// When something happened. `zone` is for a text that names none.
pub fn moment(text: &str, zone: Option<&TimeZone>) -> Result<Time, String> {
    parse(text, zone, false)
}

/// The last second that is in time: 23:59 lasts to the end of its minute, and a day to its end.
pub fn deadline(text: &str, zone: Option<&TimeZone>) -> Result<Time, String> {
    parse(text, zone, true)
}

fn parse(text: &str, zone: Option<&TimeZone>, is_deadline: bool) -> Result<Time, String> {
    let text = text.trim();
    let unreadable = || format!("`{text}` is not a date and a time such as 2026-03-01 23:59");
    let named = ZONE_NAME.captures(text).map(|name| {
        TimeZone::get(&name[1]).map_err(|_| format!("there is no time zone `{}`", &name[1]))
    });
    let named = named.transpose()?;
    let lower = ZONE_NAME.replace(text, "").to_lowercase().replace(',', " ");
    let words = lower.split_whitespace();
    let words: Vec<&str> = words.filter(|word| !FILLERS.contains(word)).collect();
    let plain = words.join(" ");

    let day = DAYS.iter().find_map(|day| day.captures(&plain));
    let day = day.ok_or_else(unreadable)?;
    let date = match dates(&day)[..] {
        [only] => only,
        [one, other] => {
            return Err(format!(
                "`{text}` is ambiguous: it may be {} or {}; write it as {one} or {other}",
                one.strftime("%-d %B"),
                other.strftime("%-d %B"),
            ));
        }
        _ => return Err(unreadable()),
    };
    let clock = CLOCK.captures(day.name("rest").map_or("", |rest| rest.as_str()));
    let clock = clock.ok_or_else(|| unreadable() + ", with any zone as in Europe/Helsinki")?;
    let time = time_of_day(&clock, if is_deadline { 59 } else { 0 });
    let local = date.to_datetime(time.ok_or_else(unreadable)?);
    let zone = offset(&clock).or(named.clone()).or(zone.cloned());
    let zone = zone.ok_or_else(|| {
        format!("`{text}` has no time zone; add its name, such as Europe/Helsinki")
    })?;
    // An hour is repeated when the clocks go back. The reading in the student's favour counts.
    let readings = zone.to_ambiguous_timestamp(local);
    let instant = if is_deadline {
        readings.later()
    } else {
        readings.earlier()
    };
    let instant = instant.map_err(|_| unreadable())?;
    Ok(Time(instant.to_zoned_datetime(named.unwrap_or(zone))))
}

fn number<T: FromStr>(parts: &Captures, name: &str) -> Option<T> {
    parts.name(name)?.as_str().parse().ok()
}

/// Every date that a match of [`DAYS`] may stand for.
fn dates(day: &Captures) -> Vec<Date> {
    let year = number(day, "y").or(number(day, "yy")).unwrap_or(0);
    let year = if year < 100 { 2000 + year } else { year };
    let named_month = day.name("m").and_then(|word| {
        let is_meant = |names: &&str| names.split(' ').any(|name| name == word.as_str());
        MONTHS.iter().zip(1..).find(|(names, _)| is_meant(names))
    });
    let month = number(day, "m").or(named_month.map(|(_, month)| month));
    let (a, b) = (number(day, "a"), number(day, "b"));
    let readings = [number(day, "d").zip(month), a.zip(b), b.zip(a)];
    let date = |(day, month)| Date::new(year, month, day).ok();
    let mut dates: Vec<_> = readings.into_iter().flatten().filter_map(date).collect();
    dates.dedup();
    dates
}

fn time_of_day(clock: &Captures, default_second: i8) -> Option<civil::Time> {
    let [hour, minute, second] = ["h", "m", "s"].map(|name| number::<i8>(clock, name));
    let hour = match (hour, minute, clock.name("half")) {
        (None, ..) | (Some(24), Some(0), None) => return Some(civil::time(23, 59, 59, 0)),
        (Some(hour @ 1..=12), _, Some(half)) => hour % 12 + 12 * i8::from(half.as_str() == "p"),
        (Some(hour), Some(_), None) => hour,
        _ => return None,
    };
    let (minute, second) = (minute.unwrap_or(0), second.unwrap_or(default_second));
    civil::Time::new(hour, minute, second, 0).ok()
}

fn offset(clock: &Captures) -> Option<TimeZone> {
    let sign = clock.name("sign").or(clock.name("utc"))?.as_str();
    let [hours, minutes] = ["zh", "zm"].map(|name| number(clock, name).unwrap_or(0));
    let seconds: i32 = 3600 * hours + 60 * minutes;
    let offset = Offset::from_seconds(if sign == "-" { -seconds } else { seconds });
    offset.ok().map(TimeZone::fixed)
}

impl Time {
    pub fn now() -> Self {
        Self(Timestamp::now().to_zoned_datetime(TimeZone::fixed(Offset::UTC)))
    }

    pub fn zone(&self) -> &TimeZone {
        self.0.time_zone()
    }

    pub fn in_zone_of(&self, other: &Self) -> Self {
        Self(self.0.with_time_zone(other.zone().clone()))
    }

    pub fn rfc3339(&self) -> String {
        self.0.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
    }

    /// "2026-03-01 23:59:30 Europe/Helsinki", without the seconds if they are 0.
    pub fn shown(&self) -> String {
        self.in_words().replacen(":00 ", " ", 1)
    }

    /// As [`deadline`] would read it back, so without the seconds if they are 59.
    pub fn shown_as_deadline(&self) -> String {
        self.in_words().replacen(":59 ", " ", 1)
    }

    fn in_words(&self) -> String {
        self.0.strftime("%Y-%m-%d %H:%M:%S %:Q").to_string()
    }
}

/// RFC 3339, and then any zone's name in brackets, as RFC 9557 has it.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rfc3339())?;
        let name = self.zone().iana_name().filter(|name| name.contains('/'));
        name.map_or(Ok(()), |name| write!(f, "[{name}]"))
    }
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        moment(text, None)
    }
}

stored_as_text!(Time);

#[cfg(test)]
mod tests {
    use super::*;

    fn in_helsinki(text: &str) -> Result<String, String> {
        let zone = TimeZone::get("Europe/Helsinki").unwrap();
        let time = deadline(text, Some(&zone))?;
        Ok(time.0.datetime().to_string())
    }

    #[test]
    fn every_spelling_gives_the_same_moment() {
        let spellings = [
            "2026-03-01 23:59",
            "2026-03-01T23:59:00",
            "2026/3/1 23:59",
            "1.3.2026 23:59",
            "01.03.26 23:59",
            "1. 3. 2026 klo 23.59",
            "1-Mar-26 11:59 p.m.",
            "March 1st, 2026 at 11:59\u{202F}PM",
            "Sun Mar 1 2026 23:59",
            "Sunday, 1 March 2026, 11:59 PM",
            "sunnuntaina 1. maaliskuuta 2026, 23.59",
            "Sonntag, 1. März 2026, 23:59 Uhr",
            "domingo, 1 de marzo de 2026, 23:59",
            "dimanche 1 mars 2026, 23h59",
            "2026-03-01 21:59:00.000000000 Z",
            "2026-03-01 13:59:00 -0800",
            "2026-03-01 21:59 UTC",
            "2026-03-01 22:59 UTC+1",
            "2026-03-02T03:29+05:30",
            "2026-03-01 23:59 +02",
            "2026-03-01 16:59 America/New_York",
            "1.3.2026 22:59 (europe/berlin)",
            "2026-03-01T18:59:00-03:00[America/Argentina/Buenos_Aires]",
        ];
        for text in spellings {
            let time = moment(text, Some(&TimeZone::fixed(Offset::constant(2))));
            let seconds = time.map(|time| time.0.timestamp().as_second());
            assert_eq!(seconds, Ok(1_772_402_340), "{text}");
        }
    }

    #[test]
    fn a_deadline_lasts_to_the_end_of_its_day_or_minute() {
        for (text, time) in [
            ("1.3.2026", "23:59:59"),
            ("1.3.2026 Europe/Helsinki", "23:59:59"),
            ("1.3.2026 24:00", "23:59:59"),
            ("1.3.2026 23:59", "23:59:59"),
            ("1.3.2026 23:59:00", "23:59:00"),
            ("1.3.2026 12 am", "00:00:59"),
            ("1.3.2026 12:30 pm", "12:30:59"),
        ] {
            assert_eq!(in_helsinki(text), Ok(format!("2026-03-01T{time}")));
        }
    }

    #[test]
    fn a_time_is_stored_and_shown_with_its_zone() {
        for (text, stored) in [
            ("2026-03-01 23:59 +02:00", "2026-03-01T23:59:59+02:00"),
            ("2026-03-01 23:59:00 UTC", "2026-03-01T23:59:00+00:00"),
            // The second 03:30 of that night.
            (
                "2026-10-25 03:30 Europe/Helsinki",
                "2026-10-25T03:30:59+02:00[Europe/Helsinki]",
            ),
        ] {
            assert_eq!(deadline(text, None).unwrap().to_string(), stored);
            assert_eq!(stored.parse::<Time>().unwrap().shown_as_deadline(), text);
        }
    }

    #[test]
    fn slashes_are_read_only_where_one_order_is_possible() {
        for (text, day) in [("13/3/2026", 13), ("3/13/26", 13), ("03-03-2026", 3)] {
            let expected = format!("2026-03-{day:02}T23:59:59");
            assert_eq!(in_helsinki(text), Ok(expected));
        }
        assert_eq!(
            in_helsinki("1/3/2026 23:59").unwrap_err(),
            "`1/3/2026 23:59` is ambiguous: it may be 1 March or 3 January; \
            write it as 2026-03-01 or 2026-01-03"
        );
    }

    #[test]
    fn nothing_is_guessed() {
        for text in [
            "",
            "46082.99",
            "1.3. 23:59",
            "1 March 23:59",
            "26-03-01",
            "30.2.2026",
            "1.3.2026 11",
            "1.3.2026 25:00",
            "1.3.2026 13:00 am",
            "1.3.2026 23:59 EST",
            "1.3.2026 23:59 Europe/Helsinky",
            "1.3.2026 23:59 +99:00",
            "1 Smarch 2026",
        ] {
            assert!(in_helsinki(text).is_err(), "{text}");
        }
        let zoneless = moment("2026-03-01 23:59", None).unwrap_err();
        assert!(zoneless.contains("has no time zone"), "{zoneless}");
    }
}
