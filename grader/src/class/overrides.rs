//! Scores that the instructor has set by hand.

use std::collections::HashMap;
use std::path::Path;

use super::roster::{self, decimal};
use super::sheet::{Line, Sheet};
use super::students::{Lookup, Override, Student};
use crate::util::error::{Error, Result, did_you_mean};

const SCORE: &[&str] = &["score", "points", "grade"];
const REASON: &[&str] = &["reason", "why", "comment", "note"];

/// Gives each of `students` the override that the file has for them.
pub fn apply(path: &Path, students: &mut [Student], max_score: u32) -> Result<()> {
    let columns = |line: &Line| {
        let [id, score, reason] = [roster::ID, SCORE, REASON].map(|set| line.column(set));
        Some([id?, score?, reason?])
    };
    let sheet = Sheet::read(path, |line, _| columns(line).is_some())?;
    let Some(([ids, scores, reasons], sheet)) = sheet.and_then(|s| Some((columns(&s.header)?, s)))
    else {
        let cause = "no line is a header with the columns `id`, `score` and `reason`";
        return Err(Error::in_file(path, None, cause));
    };
    let lookup = Lookup::new(students.iter().map(|student| &*student.id));
    let mut lines_by_student = HashMap::new();
    for line in &sheet.lines {
        let (id, score) = (sheet.one_line(line, ids)?, sheet.one_line(line, scores)?);
        let Some(index) = lookup.find(id) else {
            let nearest = did_you_mean(id, students.iter().map(|student| &*student.id));
            let cause = format!("neither the download nor a roster has the id `{id}`{nearest}");
            return Err(sheet.error(line, cause));
        };
        if let Some(earlier) = lines_by_student.insert(index, line.number) {
            return Err(sheet.error(line, format!("`{id}` has a score on line {earlier} too")));
        }
        let Some(score) = (0..=max_score).find(|&n| decimal(score) == Some(n.into())) else {
            let cause = format!("the score `{score}` is not a whole number from 0 to {max_score}");
            return Err(sheet.error(line, cause));
        };
        let reason = line.cell(reasons).to_owned();
        if reason.is_empty() {
            return Err(sheet.error(line, format!("give a reason for the score of `{id}`")));
        }
        let first_word = |text: &str| lookup.find(text.split([',', ';', '\t']).next()?);
        if reason.lines().skip(1).any(|l| first_word(l).is_some()) {
            return Err(sheet.error(line, "a quote is not closed here"));
        }
        students[index].by_hand = Some(Override { score, reason });
    }
    Ok(())
}
