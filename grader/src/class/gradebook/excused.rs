//! `--excused`: who need not do which exercise.

use std::collections::HashSet;
use std::path::Path;

use super::join::Person;
use crate::class::people::member::Member;
use crate::class::people::students::Student;
use crate::class::policy::student_table::StudentTable;
use crate::util::error::{Result, did_you_mean};

const HEADINGS: [&[&str]; 3] = [
    &["exercise", "exercises", "assignment", "assignments"],
    // Nothing in this file is shown to students.
    &["reason", "why"],
    &["note", "notes", "comment", "comments", "remark", "remarks"],
];

/// Each excuse as the person's id and the index of one of the `exercises`.
pub fn read(
    path: &Path,
    people: &[Person],
    exercises: &[&str],
) -> Result<HashSet<(String, usize)>> {
    let student = |person: &Person| Student {
        id: person.id.clone(),
        member: Member {
            email: person.email.clone(),
            number: person.number.clone(),
            ..Member::default()
        },
        ..Student::default()
    };
    let students: Vec<Student> = people.iter().map(student).collect();
    let table = StudentTable::open(path, HEADINGS)?;
    let lines = table.entries(&students, |_, [names, reason, note]| {
        if let Some(name) = [reason, note]
            .iter()
            .flatten()
            .find(|own| index(own, exercises).is_ok())
        {
            return Err(format!(
                "`{name}` is an exercise, but stands in another column; give it a line of its own"
            ));
        }
        let names = names.ok_or("this line has no exercise")?;
        let names = names.split([',', ';', '\n']).map(str::trim);
        let indices = names
            .filter(|name| !name.is_empty())
            .map(|name| index(name, exercises));
        indices.collect::<Result<Vec<usize>, String>>()
    })?;
    let excuses = lines.into_iter().flat_map(|(student, _, indices)| {
        indices.into_iter().map(|index| (student.id.clone(), index))
    });
    Ok(excuses.collect())
}

fn index(name: &str, exercises: &[&str]) -> Result<usize, String> {
    let found = exercises
        .iter()
        .position(|own| own.eq_ignore_ascii_case(name));
    found.ok_or_else(|| {
        let (known, nearest) = (
            exercises.join(", "),
            did_you_mean(name, exercises.iter().copied()),
        );
        format!("`{name}` is not among the exercises, which are {known}{nearest}")
    })
}
