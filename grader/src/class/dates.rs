//! Dates as people type them, and as spreadsheets and course systems write them.

use std::sync::LazyLock;

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveTime};
use regex_lite::{Captures, Regex};
use serde::{Deserialize, Serialize};

pub type Time = DateTime<FixedOffset>;

/// What a course system itself says about whether work came in time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LateMark {
    /// This system never says.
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
    .map(|day| pattern(&format!(r"^(?:[^\d ]+ )?{day}(?:$|[ t](?<rest>.*))")))
});
static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let time =
        r"(?<h>\d\d?)(?:[:.h](?<m>\d\d)(?:[:.](?<s>\d\d)(?:\.\d+)?)?)? ?(?:(?<half>[ap])\.?m\.?)?";
    let zone = r"(?<utc>z|utc|gmt)?(?:(?<sign>[-+])(?<zh>\d\d?)(?::?(?<zm>[0-5]\d))?)?";
    pattern(&format!("^(?:{time})? ?{zone}$"))
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// `zone` is for a text that names none. A day without a time lasts to its end.
pub fn parse(text: &str, zone: Option<FixedOffset>) -> Result<Time, String> {
    let lower = text.to_lowercase().replace(',', " ");
    let words = lower.split_whitespace();
    let words: Vec<&str> = words.filter(|word| !FILLERS.contains(word)).collect();
    let (plain, text) = (words.join(" "), text.trim());
    let unreadable = || format!("`{text}` is not a date and a time such as 2026-03-01 23:59");

    let day = DAYS.iter().find_map(|day| day.captures(&plain));
    let day = day.ok_or_else(unreadable)?;
    let date = match dates(&day)[..] {
        [only] => only,
        [one, other] => {
            return Err(format!(
                "`{text}` is ambiguous: it may be {} or {}; write it as {one} or {other}",
                one.format("%-d %B"),
                other.format("%-d %B"),
            ));
        }
        _ => return Err(unreadable()),
    };
    let clock = CLOCK.captures(day.name("rest").map_or("", |rest| rest.as_str()));
    let clock =
        clock.ok_or_else(|| unreadable() + ", with any zone as an offset such as +02:00")?;
    let local = date.and_time(time_of_day(&clock).ok_or_else(unreadable)?);
    let zone = match (clock.name("utc"), clock.name("sign")) {
        (None, None) => zone.ok_or_else(|| {
            format!("`{text}` has no time zone; add its offset from UTC, such as +02:00")
        })?,
        _ => offset(&clock).ok_or_else(unreadable)?,
    };
    let time = local.and_local_timezone(zone).single();
    time.ok_or_else(unreadable)
}

/// "2026-03-01 23:59 +02:00", with the seconds if there are any.
pub fn shown(time: Time) -> String {
    let text = time.format("%Y-%m-%d %H:%M:%S %:z").to_string();
    text.replacen(":00 ", " ", 1)
}

fn number(parts: &Captures, name: &str) -> Option<u32> {
    parts.name(name)?.as_str().parse().ok()
}

/// Every date that a match of [`DAYS`] may stand for.
fn dates(day: &Captures) -> Vec<NaiveDate> {
    let year = number(day, "y").or(number(day, "yy")).unwrap_or(0);
    let year = if year < 100 { 2000 + year } else { year };
    let named_month = day.name("m").and_then(|word| {
        let is_meant = |names: &&str| names.split(' ').any(|name| name == word.as_str());
        MONTHS.iter().zip(1..).find(|(names, _)| is_meant(names))
    });
    let month = number(day, "m").or(named_month.map(|(_, month)| month));
    let (a, b) = (number(day, "a"), number(day, "b"));
    let readings = [number(day, "d").zip(month), a.zip(b), b.zip(a)];
    let date = |(day, month)| NaiveDate::from_ymd_opt(year.cast_signed(), month, day);
    let mut dates: Vec<_> = readings.into_iter().flatten().filter_map(date).collect();
    dates.dedup();
    dates
}

fn time_of_day(clock: &Captures) -> Option<NaiveTime> {
    let [hour, minute, second] = ["h", "m", "s"].map(|name| number(clock, name));
    let hour = match (hour, minute, clock.name("half")) {
        (None, ..) | (Some(24), Some(0), None) => return NaiveTime::from_hms_opt(23, 59, 59),
        (Some(hour @ 1..=12), _, Some(half)) => hour % 12 + 12 * u32::from(half.as_str() == "p"),
        (Some(hour), Some(_), None) => hour,
        _ => return None,
    };
    NaiveTime::from_hms_opt(hour, minute.unwrap_or(0), second.unwrap_or(0))
}

fn offset(clock: &Captures) -> Option<FixedOffset> {
    let [hours, minutes] = ["zh", "zm"].map(|name| number(clock, name).unwrap_or(0));
    let seconds = (3600 * hours + 60 * minutes).cast_signed();
    match clock.name("sign").map(|sign| sign.as_str()) {
        Some("-") => FixedOffset::west_opt(seconds),
        _ => FixedOffset::east_opt(seconds),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_helsinki(text: &str) -> Result<String, String> {
        parse(text, FixedOffset::east_opt(7200)).map(shown)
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
        ];
        for text in spellings {
            let time = parse(text, FixedOffset::east_opt(7200));
            assert_eq!(time.map(|t| t.timestamp()), Ok(1_772_402_340), "{text}");
        }
    }

    #[test]
    fn a_day_lasts_to_its_end_and_twelve_is_noon_or_midnight() {
        for (text, time) in [
            ("1.3.2026", "23:59:59"),
            ("1.3.2026 24:00", "23:59:59"),
            ("1.3.2026 12 am", "00:00"),
            ("1.3.2026 12:30 pm", "12:30"),
        ] {
            assert_eq!(in_helsinki(text), Ok(format!("2026-03-01 {time} +02:00")));
        }
    }

    #[test]
    fn slashes_are_read_only_where_one_order_is_possible() {
        for (text, day) in [("13/3/2026", 13), ("3/13/26", 13), ("03-03-2026", 3)] {
            let expected = format!("2026-03-{day:02} 23:59:59 +02:00");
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
            "1 Smarch 2026",
        ] {
            assert!(in_helsinki(text).is_err(), "{text}");
        }
        let zoneless = parse("2026-03-01 23:59", None).unwrap_err();
        assert!(zoneless.contains("has no time zone"), "{zoneless}");
    }
}
