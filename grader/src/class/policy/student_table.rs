//! A table whose lines are about students, as the overrides and the extensions are.
//!
//! It is read strictly. A cell that is skipped or shifted would lose a grade, or show a student
//! what was written about them.

use std::collections::HashMap;
use std::path::Path;

use crate::class::names::squashed;
use crate::class::people::headings::{EMAIL, FIRST_NAME, ID, LAST_NAME, NAME, NUMBER, SECTION};
use crate::class::people::students::{Finder, Student};
use crate::class::sheet::{Line, Sheet, TOO_MANY_CELLS};
use crate::util::error::{Error, Result, did_you_mean};

/// A table whose every column is known.
pub struct StudentTable<const N: usize> {
    pub sheet: Sheet,
    /// Where each of the columns that were asked for stands.
    pub columns: [Option<usize>; N],
}

impl<const N: usize> StudentTable<N> {
    /// Each of `headings` lists the spellings of one column, the usual one first.
    pub fn open(path: &Path, headings: [&[&str]; N]) -> Result<Self> {
        let usual = headings.map(|spellings| spellings[0]);
        let listed = format!("the columns are `id`, `{}`", usual.join("`, `"));
        let sheet = Sheet::read(path, |line, _| line.column(ID).is_some())?;
        let no_header = || Error::in_file(path, None, format!("no line is a header; {listed}"));
        let sheet = sheet.ok_or_else(no_header)?;
        let header = &sheet.header;
        let columns = headings.map(|spellings| header.column(spellings));

        // These only help the instructor to see whose line it is.
        let about_student = [ID, NUMBER, EMAIL, NAME, FIRST_NAME, LAST_NAME, SECTION].concat();
        for (at, heading) in header.cells.iter().enumerate() {
            let key = squashed(heading);
            if heading.is_empty() {
                if let Some(line) = sheet.lines.iter().find(|line| !line.cell(at).is_empty()) {
                    let cause = format!("`{}` stands under no heading", line.cell(at));
                    return Err(sheet.error(line, cause));
                }
            } else if !columns.contains(&Some(at)) && !about_student.contains(&&*key) {
                let cause = match headings.iter().find(|own| own.contains(&&*key)) {
                    Some(own) => format!("`{heading}` is a second column for `{}`", own[0]),
                    None => format!("the heading `{heading}` is not known; {listed}"),
                };
                return Err(sheet.error(header, cause));
            }
        }
        // Even an empty cell too many shows that those before it may have shifted.
        let is_too_long = |line: &&Line| line.cells.len() > header.cells.len();
        match sheet.lines.iter().find(is_too_long) {
            Some(line) => Err(sheet.error(line, TOO_MANY_CELLS)),
            None => Ok(Self { sheet, columns }),
        }
    }

    /// As [`Self::entries`], by the student's id, where nobody may have two lines.
    pub fn by_student<T: Clone>(
        &self,
        students: &[Student],
        read: impl Fn(&Line, [Option<String>; N]) -> Result<T, String>,
    ) -> Result<HashMap<String, T>> {
        let (mut entries, mut line_numbers) = (HashMap::new(), HashMap::new());
        for (Student { id, .. }, line, entry) in self.entries(students, read)? {
            if let Some(earlier) = line_numbers.insert(id, line.number) {
                return Err(self
                    .sheet
                    .error(line, format!("`{id}` is on line {earlier} too")));
            }
            entries.insert(id.clone(), entry);
        }
        Ok(entries)
    }

    /// What `read` makes of each line, for each student that it is about. It gets the cells that
    /// are not empty.
    pub fn entries<'a, T: Clone>(
        &self,
        students: &'a [Student],
        read: impl Fn(&Line, [Option<String>; N]) -> Result<T, String>,
    ) -> Result<Vec<(&'a Student, &Line, T)>> {
        let (sheet, finder) = (&self.sheet, Finder::new(students));
        let ids = sheet.header.column(ID).unwrap_or(0);
        let mut entries = Vec::new();
        for line in &sheet.lines {
            let id = sheet.one_line(line, ids)?;
            let meant = finder.find(id);
            if meant.is_empty() {
                let nearest = did_you_mean(id, students.iter().map(|student| &*student.id));
                let cause = match id {
                    "" => "this line has no id".to_owned(),
                    _ => format!("neither the download nor a roster has the id `{id}`{nearest}"),
                };
                return Err(sheet.error(line, cause));
            }
            // A cell may have several lines, but one that holds an id was meant as a row.
            let inner_lines = line.cells.iter().flat_map(|cell| cell.lines().skip(1));
            let mut inner_cells = inner_lines.flat_map(|text| text.split([',', ';', '\t']));
            if inner_cells.any(|cell| !finder.find(cell).is_empty()) {
                return Err(sheet.error(line, "a quote is not closed here"));
            }
            let entry = read(line, self.columns.map(|column| line.optional(column)));
            let entry = entry.map_err(|cause| sheet.error(line, cause))?;
            entries.extend(
                meant
                    .into_iter()
                    .map(|student| (student, line, entry.clone())),
            );
        }
        Ok(entries)
    }
}
