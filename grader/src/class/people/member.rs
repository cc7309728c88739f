//! One person on a roster, whether that is a plain table or Moodle's worksheet.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;

use crate::class::dates::{self, LateMark, Time};

#[derive(Clone, Default)]
pub struct Member {
    pub id: String,
    /// Whether the roster has no id of the platform's for them, so that `id` is some other one.
    pub lacks_account: bool,
    pub name: String,
    pub group: String,
    pub section: String,
    /// In lower case.
    pub email: Option<String>,
    /// Their student number, which stays the same from one assignment to the next.
    pub number: Option<String>,
    /// What else the roster identifies them by, under its headings.
    pub identifiers: BTreeMap<String, String>,
    /// The rest is from Moodle's worksheet. The status is without its details.
    pub status: String,
    pub late: LateMark,
    /// These two are text, since they name no zone.
    pub handed_in: Option<String>,
    pub extension: Option<String>,
}

impl Member {
    /// The extension that Moodle granted, which it writes as "Extension granted until: DATE".
    pub fn granted(&self, zone: &TimeZone) -> Option<Result<Time, String>> {
        let text = self.extension.as_ref()?;
        // The words before the date are translated, so each word is tried as its start.
        let mut endings = text.match_indices(' ').map(|(at, _)| &text[at..]);
        let time = endings.find_map(|ending| dates::deadline(ending, Some(zone)).ok());
        Some(time.ok_or_else(|| format!("the date in \"{text}\" cannot be read")))
    }
}
