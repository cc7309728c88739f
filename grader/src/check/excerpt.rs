//! Chooses the part of an input to show, and the command at which a run went wrong.

use crate::course::cases;
use crate::model::{Case, Excerpt, Row, RowKind};
use crate::util::{escape, files, text};

/// An input up to this long is shown whole; of a longer one, a window.
const WHOLE: usize = 30;
const WINDOW: usize = 12;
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

/// `differs_at` is the first wrong line of the output, if that is what went wrong.
pub fn excerpt(case: &Case, echo: Option<&Echo>, differs_at: Option<usize>) -> Excerpt {
    let lines: Vec<&[u8]> = text::lines(&case.input.stdin)
        .map(text::without_newline)
        .collect();
    let focus = match echo {
        Some(echo) => {
            let mut same = lines
                .iter()
                .enumerate()
                .filter(|(_, line)| is_echoed_as(line, echo.command));
            same.nth(echo.repeats).map(|(index, _)| index)
        }
        None => differs_at.and_then(|line| line_answered(&lines, case.expected.stdout(), line)),
    };
    let shown = match lines.len() {
        length if length <= WHOLE => 0..length,
        length => {
            let end = focus.map_or(0, |index| index + 2).clamp(WINDOW, length);
            end - WINDOW..end
        }
    };
    let left_out = |count, place| {
        (count > 0).then(|| Row::note(&format!("{} {place}", text::count(count, "line"))))
    };
    let mut rows = Vec::from_iter(left_out(shown.start, "before"));
    rows.extend(shown.clone().map(|index| {
        let kind = if Some(index) == focus {
            RowKind::Focus
        } else {
            RowKind::Context
        };
        Row::new(
            kind,
            Some(index + 1),
            escape::line(lines[index], LINE_WIDTH),
        )
    }));
    rows.extend(left_out(lines.len() - shown.end, "after"));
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
            first_lines(bytes)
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

pub fn first_lines(bytes: &[u8]) -> Vec<Row> {
    let mut lines = text::lines(bytes).map(text::without_newline);
    let row = |(number, line)| {
        Row::new(
            RowKind::Context,
            Some(number),
            escape::line(line, LINE_WIDTH),
        )
    };
    let mut rows: Vec<Row> = (1..=WINDOW).zip(lines.by_ref()).map(row).collect();
    match lines.count() {
        0 if rows.is_empty() => rows.push(Row::note("empty")),
        0 => {}
        rest => rows.push(Row::note(&format!("{} after", text::count(rest, "line")))),
    }
    rows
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

/// Where each line of input that is not blank or a comment gets one line of output, which gets `line`.
fn line_answered(input: &[&[u8]], expected: &[u8], line: usize) -> Option<usize> {
    let is_question = |index: &usize| !matches!(input[*index].trim_ascii(), [] | [b'#', ..]);
    let questions: Vec<usize> = (0..input.len()).filter(is_question).collect();
    questions
        .get(line - 1)
        .copied()
        .filter(|_| questions.len() == text::lines(expected).count())
}
