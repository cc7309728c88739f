//! Where text is to stand. Each drawing function is given a [`Layout`], so none edits another's text.

use anstyle::Style;
use textwrap::core::Word;
use textwrap::{Options, WordSplitter};

use super::style::{self, paint};

#[derive(Debug, Clone, Copy)]
pub struct Layout {
    /// In columns. None for a file or a pipe, where a line may be of any length.
    pub width: Option<usize>,
    /// Whether the two sides of a difference start with `+` and `-`, for a highlighter to colour.
    pub marks_sides: bool,
}

/// Narrower than this, nothing is readable however it is wrapped.
const MIN_ROOM: usize = 10;

impl Layout {
    pub const UNLIMITED: Self = Self {
        width: None,
        marks_sides: false,
    };

    pub fn of_width(columns: usize) -> Self {
        Self {
            width: Some(columns),
            ..Self::UNLIMITED
        }
    }

    /// The columns that are left after `lead`.
    pub fn room_after(self, lead: &str) -> usize {
        let left = |width: usize| width.saturating_sub(columns(lead)).max(MIN_ROOM);
        self.width.map_or(usize::MAX, left)
    }

    /// `text` in `style`, wrapped at words. `lead` is its indentation, and perhaps a label.
    pub fn prose(self, lead: &str, style: Style, text: &str) -> Vec<String> {
        let label = style::plain(lead);
        let spaces = label.len() - label.trim_start().len();
        let hang = if label.trim().is_empty() { 0 } else { 2 };
        self.hanging([lead, &" ".repeat(spaces + hang)], style, text)
    }

    /// The same, with one of the `leads` before the first line and the other before the rest.
    pub fn hanging(self, leads: [&str; 2], style: Style, text: &str) -> Vec<String> {
        let Some(width) = self.width else {
            return vec![format!("{}{}", leads[0], paint(style, text))];
        };
        let options = Options::new(width.max(columns(leads[1]) + MIN_ROOM))
            .initial_indent(leads[0])
            .subsequent_indent(leads[1])
            .word_splitter(WordSplitter::NoHyphenation);
        let lines = textwrap::wrap(text, options).into_iter().enumerate();
        let painted = |(index, line): (usize, std::borrow::Cow<str>)| {
            let lead = leads[index.min(1)];
            format!(
                "{lead}{}",
                paint(style, line.strip_prefix(lead).unwrap_or(&line))
            )
        };
        lines.map(painted).collect()
    }

    /// The rows that `lines` take on a terminal, which carries on below with what is too long.
    pub fn folded(self, lines: Vec<String>) -> Vec<String> {
        let Some(width) = self.width else {
            return lines;
        };
        let rows = |line: &String| {
            let word = Word::from(line);
            let rows: Vec<String> = word.break_apart(width).map(|row| row.to_string()).collect();
            match rows.len() {
                0 | 1 => vec![word.to_string()],
                // The last row, which would end the colour, may be out of sight.
                _ => rows
                    .iter()
                    .map(|row| format!("{row}{}", anstyle::Reset))
                    .collect(),
            }
        };
        lines.iter().flat_map(rows).collect()
    }
}

/// How wide `text` is on a terminal, its colours aside.
pub fn columns(text: &str) -> usize {
    textwrap::core::display_width(text)
}

/// The paragraphs that are not empty, each with an empty line after it.
pub fn paragraphs(all: impl IntoIterator<Item = Vec<String>>) -> String {
    let all = all.into_iter().filter(|lines| !lines.is_empty());
    all.map(|lines| lines.join("\n") + "\n\n").collect()
}

#[cfg(test)]
mod tests {
    use super::style::{BAD, PLAIN};
    use super::*;

    #[test]
    fn prose_breaks_at_words_and_hangs_under_its_label() {
        let lead = format!("  {} ", paint(BAD, "Hint:"));
        let lines = Layout::of_width(20).prose(&lead, PLAIN, "count the top-left cells first");
        let lines: Vec<String> = lines.iter().map(|line| style::plain(line)).collect();
        assert_eq!(
            lines,
            ["  Hint: count the", "    top-left cells", "    first"]
        );
    }
}
