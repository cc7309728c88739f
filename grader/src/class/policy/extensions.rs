//! The students who have a deadline of their own.

use std::collections::HashMap;
use std::path::Path;

use jiff::tz::TimeZone;

use super::student_table::StudentTable;
use crate::class::dates::{self, Time};
use crate::class::people::students::Student;
use crate::class::sheet::decimal;
use crate::util::error::Result;

#[rustfmt::skip]
const HEADINGS: [&[&str]; 3] = [
    &["deadline", "newdeadline", "extension", "duedate", "due", "until", "date"],
    // A spreadsheet may have the time of day in a column of its own.
    &["time"],
    // Nothing in this file is shown to students.
    &["reason", "why", "note", "comment"],
];

#[derive(Default)]
pub struct Extensions {
    /// By the student's id.
    pub own: HashMap<String, Time>,
    /// By the index of a hand-in, the longest of its authors'.
    pub shared: HashMap<usize, Time>,
}

impl Extensions {
    /// Those that the instructor has `listed` and those that Moodle granted. The longer counts.
    pub fn new(listed: &HashMap<String, Time>, students: &[Student], zone: &TimeZone) -> Self {
        let mut all = Self::default();
        for student in students {
            let granted = student.member.granted(zone).and_then(Result::ok);
            let Some(time) = granted.max(listed.get(&student.id).cloned()) else {
                continue;
            };
            for &hand_in in &student.attempts {
                if all.shared.get(&hand_in) < Some(&time) {
                    all.shared.insert(hand_in, time.clone());
                }
            }
            all.own.insert(student.id.clone(), time);
        }
        all
    }
}

/// By the student's id. `zone` is for a date that names none.
pub fn read(path: &Path, students: &[Student], zone: &TimeZone) -> Result<HashMap<String, Time>> {
    StudentTable::open(path, HEADINGS)?.by_student(students, |_, [day, time, _]| {
        let day = day.ok_or("this line has no deadline")?;
        let text = format!("{day} {}", time.unwrap_or_default());
        dates::deadline(&text, Some(zone)).map_err(|cause| match decimal(&day) {
            Some(_) => {
                format!("{cause}; if it is a spreadsheet's number for one, format it as a date")
            }
            None => cause,
        })
    })
}
