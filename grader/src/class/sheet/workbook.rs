//! Workbooks (.xlsx, .xls and .ods), with each cell as a person would have typed it.

use std::io::Cursor;

use calamine::{Data, Reader, SheetVisible};
use jiff::civil::{DateTime, Time};
use jiff::{SignedDuration, Unit};

use super::csv::Row;

/// Whether `bytes` start as a zip does, or an .xls file.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0")
}

/// The name and the rows of each sheet that is not hidden.
pub fn sheets(bytes: &[u8]) -> Result<Vec<(String, Vec<Row>)>, calamine::Error> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))?;
    let mut sheets = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.visible == SheetVisible::Visible {
            let range = workbook.worksheet_range(&sheet.name)?;
            let first = range.start().map_or(0, |(row, _)| row as usize) + 1;
            let rows = range.rows().map(|cells| cells.iter().map(text).collect());
            sheets.push((sheet.name, (first..).zip(rows).collect()));
        }
    }
    Ok(sheets)
}

fn text(cell: &Data) -> String {
    let time = match cell {
        // Excel counts days, so a time with no date is a number below 1.
        Data::DateTime(time) if time.as_f64() < 1.0 => {
            let since_midnight = SignedDuration::try_from_secs_f64(time.as_f64() * 86_400.0);
            since_midnight.ok().and_then(clock)
        }
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            day_and_clock(&format!(
                "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{milli:03}"
            ))
        }
        Data::DateTimeIso(time) => day_and_clock(time),
        Data::DurationIso(time) => time.parse().ok().and_then(clock),
        _ => None,
    };
    time.unwrap_or_else(|| cell.to_string())
}

/// A workbook stores a day as its midnight, and 23:59 as 23:59:00. The zeros were not typed, and
/// would end a deadline early.
fn day_and_clock(iso: &str) -> Option<String> {
    let time = iso.parse::<DateTime>().ok()?.round(Unit::Second).ok()?;
    Some(if time.time() == Time::midnight() {
        time.date().to_string()
    } else {
        format!("{} {}", time.date(), without_zero_seconds(time.time()))
    })
}

fn clock(since_midnight: SignedDuration) -> Option<String> {
    let time = Time::midnight().checked_add(since_midnight).ok()?;
    time.round(Unit::Second).ok().map(without_zero_seconds)
}

fn without_zero_seconds(time: Time) -> String {
    let format = if time.second() == 0 { "%H:%M" } else { "%T" };
    time.strftime(format).to_string()
}
