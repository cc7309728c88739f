//! Shows the part of standard error that was written where the output went wrong.
//!
//! The two streams are kept apart, so that place is found by running the start of the input alone.

use std::ops::Range;

use crate::engine::Subject;
use crate::model::{Case, Failure, Row, RowKind};
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::{escape, text};

const MAX_LINES: usize = 8;

/// The last few of these `lines` of `stderr`, with a note for each cut.
pub fn shown(stderr: &[u8], lines: Range<usize>, code: Option<&Submission>) -> Vec<String> {
    let all = text::lines(stderr.trim_ascii_end());
    let total = all.clone().count();
    let end = lines.end.min(total);
    let start = lines.start.max(end.saturating_sub(MAX_LINES)).min(end);
    let part: Vec<&[u8]> = all.take(end).skip(start).collect();
    let part = String::from_utf8_lossy(&part.concat()).into_owned();
    let part = code.map(|code| code.with_own_paths(&part)).unwrap_or(part);
    let note = |count, place| Row::left_out(count, place).map(|note| note.text);
    let mut log = Vec::from_iter(note(start, "before"));
    log.extend(escape::log(&part));
    log.extend(note(total - end, "after"));
    log
}

/// Moves the log of `failure` to the marked part of its input, if it may be about another part.
pub fn narrow(
    subject: &Subject,
    case: &Case,
    failure: &mut Failure,
    cancel: &Cancel,
) -> Result<()> {
    let may_mislead =
        failure.log.len() > MAX_LINES || (failure.afterwards.is_some() && !failure.log.is_empty());
    let rows = failure.input.iter().flat_map(|input| &input.rows);
    let marked = rows.filter(|row| row.kind == RowKind::Focus);
    let marked = marked.filter_map(|row| row.number);
    let (Some(first), Some(last)) = (marked.clone().min(), marked.max()) else {
        return Ok(());
    };
    if !may_mislead || failure.in_stdout().is_none() {
        return Ok(());
    }
    let run = |lines| {
        let stdin = text::lines(&case.input.stdin).take(lines).flatten();
        let mut start = case.clone();
        start.input.stdin = stdin.copied().collect();
        subject.run(&start, 0, cancel)
    };
    // A program that objects to a shorter input cannot be asked in this way.
    let lines_written = |lines| -> Result<Option<usize>> {
        let output = run(lines)?;
        Ok(output
            .succeeded()
            .then(|| text::lines(&output.stderr).count()))
    };
    let Some(end) = lines_written(last)? else {
        return Ok(());
    };
    let start = lines_written(first - 1)?.unwrap_or(0);
    failure.log = if start < end {
        shown(&run(usize::MAX)?.stderr, start..end, subject.submission())
    } else if failure.afterwards.is_some() {
        Vec::new()
    } else {
        vec![Row::note("nothing on the marked input, only on other parts").text]
    };
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cut_is_marked() {
        let stderr = b"1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n";
        let told = |lines| shown(stderr, lines, None).join(" ");
        assert_eq!(told(0..99), "⟨2 lines before⟩ 3 4 5 6 7 8 9 10");
        assert_eq!(told(1..3), "⟨1 line before⟩ 2 3 ⟨7 lines after⟩");
        assert_eq!(shown(b" \n", 0..99, None), [""; 0]);
    }
}
