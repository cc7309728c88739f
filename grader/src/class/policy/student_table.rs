//! A table with at most one line for each student, as the overrides and the extensions are.

use std::collections::HashMap;
use std::path::Path;

use crate::class::people::matching::Lookup;
use crate::class::people::roster;
use crate::class::people::students::Student;
use crate::class::sheet::{Line, Sheet};
use crate::util::error::{Error, Result, did_you_mean};

/// What `read_line` makes of each line, by the student's id.
///
/// The header is the first line that has an id and `has_columns`, which `wanted` puts in words.
pub fn read<T>(
    path: &Path,
    students: &[Student],
    (wanted, has_columns): (&str, impl Fn(&Line) -> bool),
    mut read_line: impl FnMut(&Sheet, &Line) -> Result<T>,
) -> Result<HashMap<String, T>> {
    let is_header = |line: &Line| line.column(roster::ID).is_some() && has_columns(line);
    let sheet = Sheet::read(path, |line, _| is_header(line))?.ok_or_else(|| {
        let cause = format!("no line is a header with the columns {wanted}");
        Error::in_file(path, None, cause)
    })?;
    let ids = sheet.header.column(roster::ID).unwrap_or(0);
    let finder = Finder::new(students);
    let (mut entries, mut line_numbers) = (HashMap::new(), HashMap::new());
    for line in &sheet.lines {
        let id = sheet.one_line(line, ids)?;
        let Some(student) = finder.find(id) else {
            let nearest = did_you_mean(id, students.iter().map(|student| &*student.id));
            let cause = match id {
                "" => "this line has no id".to_owned(),
                _ => format!("neither the download nor a roster has the id `{id}`{nearest}"),
            };
            return Err(sheet.error(line, cause));
        };
        if let Some(earlier) = line_numbers.insert(&student.id, line.number) {
            return Err(sheet.error(line, format!("`{id}` is on line {earlier} too")));
        }
        // A cell may have several lines, but one that starts with an id was meant as a row.
        let mut inner_lines = line.cells.iter().flat_map(|cell| cell.lines().skip(1));
        let is_row = |text: &str| {
            text.split([',', ';', '\t'])
                .any(|c| finder.find(c).is_some())
        };
        if inner_lines.any(is_row) {
            return Err(sheet.error(line, "a quote is not closed here"));
        }
        entries.insert(student.id.clone(), read_line(&sheet, line)?);
    }
    Ok(entries)
}

/// Finds a student by their id, or else by an email address or student number that is theirs alone.
struct Finder<'a> {
    students: &'a [Student],
    ids: Lookup,
    aliases: HashMap<String, Option<&'a Student>>,
}

impl<'a> Finder<'a> {
    fn new(students: &'a [Student]) -> Self {
        let mut aliases = HashMap::new();
        for student in students {
            for alias in student.email.iter().chain(&student.number) {
                let entry = aliases.entry(alias.to_lowercase());
                entry.and_modify(|one| *one = None).or_insert(Some(student));
            }
        }
        Self {
            students,
            ids: Lookup::new(students.iter().map(|student| &*student.id)),
            aliases,
        }
    }

    fn find(&self, id: &str) -> Option<&'a Student> {
        let by_id = self.ids.find(id).filter(|_| !id.is_empty());
        let by_alias = || *self.aliases.get(&id.to_lowercase())?;
        by_id.map(|index| &self.students[index]).or_else(by_alias)
    }
}
