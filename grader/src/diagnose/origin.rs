//! Finds the line of the student's code that printed something.

use crate::model::Location;
use crate::submission::Submission;
use crate::util::text;

/// The one line of `code` that has a literal which starts as `printed` does.
pub fn printed_by(code: &Submission, printed: &[u8]) -> Option<Location> {
    let printed = str::from_utf8(printed).ok()?;
    let fixed = printed.split(|c: char| !c.is_alphabetic() && c != ' ' && c != '_');
    let start = fixed
        .take(1)
        .map(str::trim_end)
        .find(|start| !start.is_empty())?;
    let literals = ['"', '\''].map(|quote| format!("{quote}{start}"));
    let mut places = code.files.iter().flat_map(|(name, source)| {
        let has_it = |(_, line): &(usize, &[u8])| {
            let line = String::from_utf8_lossy(line);
            literals.iter().any(|literal| line.contains(literal))
        };
        let lines = (1..).zip(text::lines(source)).filter(has_it);
        lines.map(move |(number, _)| (name, number))
    });
    let (name, line) = places.next().filter(|_| places.next().is_none())?;
    code.locate(name, line)
}
