//! Chooses the part of an input to show, and the command at which a run went wrong.

use std::ops::Range;

use crate::course::cases;
use crate::model::{Case, Excerpt, Row, RowKind};
use crate::util::{escape, files, text};

/// The most lines that are shown of an input, and how many where any cut is as good as another.
const WHOLE: usize = 30;
const WINDOW: usize = 12;
/// An input of up to a window's lines and these bytes is never cut.
const SMALL_BYTES: usize = 200;
/// The lines, and the characters of each, in a brief excerpt.
const BRIEF: usize = 3;
const BRIEF_WIDTH: usize = 50;
/// How many of a case's data files have their text shown, and how many their names.
const FILES_SHOWN: usize = 3;
const FILES_LISTED: usize = 12;
/// Long enough for a board or a puzzle on one line.
const LINE_WIDTH: usize = 500;

/// An echoed command, and how many times the same has been echoed before it.
pub struct Echo<'a> {
    pub command: &'a [u8],
    repeats: usize,
}

/// The last command echoed in the first `lines` lines of `output`.
pub fn last_echo<'a>(output: &'a [u8], lines: usize, prompt: Option<&str>) -> Option<Echo<'a>> {
    let prompt = prompt?.as_bytes();
    let echoes = text::lines(output)
        .take(lines)
        .filter_map(|line| text::without_newline(line).strip_prefix(prompt));
    let command = echoes.clone().last()?;
    Some(Echo {
        command,
        repeats: echoes.filter(|echo| *echo == command).count() - 1,
    })
}

/// The line of the input that `echo` repeats, as a range of indices.
pub fn echoed(case: &Case, echo: &Echo) -> Option<Range<usize>> {
    let lines = text::lines(&case.input.stdin).enumerate();
    let mut same = lines.filter(|(_, line)| is_echoed_as(line, echo.command));
    same.nth(echo.repeats).map(|(index, _)| index..index + 1)
}

/// The parts of an input that asks one question for each line of the expected output.
///
/// A question is a line, or else a paragraph with the comments above it.
pub fn questions(case: &Case) -> Option<Vec<Range<usize>>> {
    let lines: Vec<&[u8]> = text::lines(&case.input.stdin).collect();
    let answers = text::lines(case.expected.stdout()).count();
    let single = (0..lines.len()).filter(|&index| is_data(lines[index]));
    let single: Vec<_> = single.map(|index| index..index + 1).collect();
    if single.len() == answers {
        return Some(single);
    }
    Some(paragraphs(&lines)).filter(|all| all.len() == answers && answers > 1)
}

/// Which lines of the input to mark, and whether the lines before them matter too.
pub enum Focus {
    Nowhere,
    /// A command, which acts on what those before it have done.
    Command(Range<usize>),
    /// One of several questions that have nothing to do with each other.
    Question(Range<usize>),
}

/// `is_brief` where the data tells little, as when a program is just too slow for it.
pub fn excerpt(case: &Case, focus: &Focus, is_brief: bool) -> Excerpt {
    let lines: Vec<&[u8]> = text::lines(&case.input.stdin)
        .map(text::without_newline)
        .collect();
    let is_small = lines.len() <= WINDOW && case.input.stdin.len() <= SMALL_BYTES;
    let shown = match focus {
        _ if is_small => 0..lines.len(),
        Focus::Question(part) => part.clone(),
        Focus::Command(line) if is_brief => line.clone(),
        Focus::Command(line) => {
            let mut starts = paragraphs(&lines).into_iter().map(|one| one.start);
            let start = starts.find(|&start| (start..start + WHOLE).contains(&line.start));
            start.unwrap_or(line.end.saturating_sub(WINDOW))..line.end
        }
        Focus::Nowhere if is_brief => 0..lines.len().min(BRIEF),
        Focus::Nowhere if lines.len() <= WHOLE => 0..lines.len(),
        Focus::Nowhere => 0..WINDOW,
    };
    let row = |index: usize| {
        let kind = match focus {
            Focus::Command(part) | Focus::Question(part) if part.contains(&index) => RowKind::Focus,
            _ => RowKind::Context,
        };
        let width = if is_brief { BRIEF_WIDTH } else { LINE_WIDTH };
        let is_unended = index + 1 == lines.len() && !case.input.stdin.ends_with(b"\n");
        let mark = if is_unended { "⟨no newline⟩" } else { "" };
        Row::new(
            kind,
            Some(index + 1),
            escape::line(lines[index], width) + mark,
        )
    };
    let end = shown.end.min(shown.start + WHOLE);
    let mut rows = Vec::from_iter(Row::left_out(shown.start, "before"));
    rows.extend((shown.start..end).map(row));
    rows.extend(Row::left_out(lines.len() - end, "after"));
    if lines.is_empty() {
        rows.push(Row::note("empty"));
    }
    let file = case
        .path
        .as_deref()
        .map(|path| escape::text(files::shown(&cases::input_file(path))));
    Excerpt {
        file,
        shrunk_from: None,
        rows,
    }
}

/// The start of each of the case's data files.
pub fn data_files(case: &Case) -> Vec<Excerpt> {
    let folder = case.path.clone().unwrap_or_default().join(cases::FILES);
    let excerpt = |(index, (name, bytes)): (usize, (&String, &Vec<u8>))| Excerpt {
        file: Some(escape::text(files::shown(&folder.join(name)))),
        shrunk_from: None,
        rows: if index < FILES_SHOWN && !bytes.contains(&0) {
            Row::first_lines(bytes)
        } else {
            vec![Row::note(&text::count(bytes.len(), "byte"))]
        },
    };
    case.input
        .files
        .iter()
        .enumerate()
        .take(FILES_LISTED)
        .map(excerpt)
        .collect()
}

/// An echo is tidied: its letter case, spacing and quotes may not be the input's.
fn is_echoed_as(line: &[u8], echo: &[u8]) -> bool {
    fn bare(text: &[u8]) -> impl Iterator<Item = u8> {
        text.iter()
            .filter(|byte| !byte.is_ascii_whitespace() && **byte != b'\'')
            .map(u8::to_ascii_lowercase)
    }
    bare(line).eq(bare(echo))
}

/// A comment is `#`, a space and words. The wall of a maze starts with `#` too.
fn is_data(line: &[u8]) -> bool {
    let is_word = |part: &[u8]| part.iter().all(u8::is_ascii_alphabetic);
    match line.trim_ascii() {
        [b'#', b' ', rest @ ..] => rest.ends_with(b"#") || !rest.windows(3).any(is_word),
        line => !line.is_empty(),
    }
}

/// Each run of lines with data, along with the comments just above it.
fn paragraphs(lines: &[&[u8]]) -> Vec<Range<usize>> {
    let (mut all, mut start) = (Vec::new(), 0);
    for (index, line) in lines.iter().enumerate() {
        if line.trim_ascii().is_empty() {
            start = index + 1;
        } else if is_data(line) && !lines.get(index + 1).is_some_and(|next| is_data(next)) {
            all.push(start..index + 1);
            start = index + 1;
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Compare, Limits};

    fn case(input: &str, output: &str) -> Case {
        let mut case = Case::generated(
            String::new(),
            input.into(),
            Limits::CASE,
            Compare::default(),
        );
        case.expected.stdout = Some(output.into());
        case
    }

    #[test]
    fn questions_are_lines_or_paragraphs_if_each_gets_one_line() {
        let parts = |input, output| questions(&case(input, output));
        assert_eq!(parts("# two\na\n\nb", "1\n2\n"), Some(vec![1..2, 3..4]));
        let boards = "# title\n\n# one\na\nb\n# two\nc\nd\n\ne\nf\n";
        assert_eq!(parts(boards, "1\n2\n3\n"), Some(vec![2..5, 5..8, 9..11]));
        assert_eq!(parts(boards, "1\n2\n"), None);
        assert_eq!(parts("a\nb\n", "1\n"), None);
    }

    #[test]
    fn the_walls_of_a_maze_are_no_comments() {
        let maze = case("4 7\n#######\n# S  E\n# KEY #\n#######\n", "3\n");
        assert_eq!(questions(&maze), None);
    }

    #[test]
    fn a_command_is_shown_with_what_led_to_it_and_a_question_alone() {
        let long = case(&format!("{}\n{}", "a\n".repeat(40), "b\n".repeat(20)), "");
        let numbers = |focus| {
            let rows = excerpt(&long, &focus, false).rows;
            let numbers: Vec<usize> = rows.iter().filter_map(|row| row.number).collect();
            (numbers[0], numbers[numbers.len() - 1])
        };
        assert_eq!(numbers(Focus::Command(19..20)), (1, 20));
        assert_eq!(numbers(Focus::Command(35..36)), (25, 36));
        assert_eq!(numbers(Focus::Command(49..50)), (42, 50));
        assert_eq!(numbers(Focus::Question(41..61)), (42, 61));
    }
}
