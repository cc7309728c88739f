//! Where text is to stand. Each drawing function is given a [`Layout`], so none edits another's text.

use anstyle::Style;
use textwrap::{Options, WordSplitter};

use super::style::{self, paint};
use crate::util::text::regex;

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
        self.wrapped(leads, style, text, false)
    }

    /// The same for data, where a word that is too long must stay behind its margin too.
    pub fn data(self, leads: [&str; 2], style: Style, text: &str) -> Vec<String> {
        self.wrapped(leads, style, text, true)
    }

    fn wrapped(self, leads: [&str; 2], style: Style, text: &str, cuts_words: bool) -> Vec<String> {
        let Some(width) = self.width else {
            return vec![format!("{}{}", leads[0], paint(style, text))];
        };
        let options = Options::new(width.max(columns(leads[1]) + MIN_ROOM))
            .initial_indent(leads[0])
            .subsequent_indent(leads[1])
            .break_words(cuts_words)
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

    /// The rows that `lines` take on a screen. Only a word that is wider than that is cut.
    pub fn folded(self, lines: Vec<String>) -> Vec<String> {
        let Some(width) = self.width else {
            return lines;
        };
        let rows = |line: String| {
            if columns(&line) <= width {
                return vec![line];
            }
            let options = Options::new(width).word_splitter(WordSplitter::NoHyphenation);
            // The last row, which would end the colour, may be out of sight.
            let rows = textwrap::wrap(&line, options).into_iter();
            rows.map(|row| format!("{row}{}", anstyle::Reset)).collect()
        };
        lines.into_iter().flat_map(rows).collect()
    }

    /// `text` with spaces added, so that the terminal's own wrapping falls between words. Unlike a
    /// line break, those leave a command fit to be pasted.
    pub fn padded(self, text: &str) -> String {
        let is_too_long = |width: &usize| text.lines().any(|line| columns(line) > *width);
        let Some(width) = self.width.filter(is_too_long) else {
            return text.to_owned();
        };
        // A space that is added inside a shell's quotes would count.
        let quote = if cfg!(windows) { '"' } else { '\'' };
        let quoted = format!(r"(?:\x1b\[[\d;]*m)*(?:{quote}[^{quote}\n]*{quote}|\\{quote})+");
        let words = regex(&format!(r"{quoted}[^ \n]*|[^ \n]+|[ \n]"));
        let (mut padded, mut column) = (String::new(), 0);
        for word in words.find_iter(text).map(|word| word.as_str()) {
            let (own, left) = (columns(word), width - column);
            if own > left && own <= width {
                padded += &" ".repeat(left);
                column = 0;
            }
            padded += word;
            column = if word == "\n" {
                0
            } else {
                (column + own) % width
            };
        }
        padded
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

    #[test]
    fn a_long_word_is_cut_only_in_data() {
        let (layout, text) = (Layout::of_width(14), "see fixtures/a/b.txt");
        assert_eq!(layout.prose("", PLAIN, text), ["see", "fixtures/a/b.txt"]);
        assert_eq!(layout.data([""; 2], PLAIN, text)[1], "fixtures/a/b.t");
    }

    #[test]
    fn a_screen_folds_a_line_between_words() {
        let line = format!("Rerun: {}", paint(BAD, "grader check --case rows"));
        let rows = Layout::of_width(16).folded(vec![line]);
        let rows: Vec<String> = rows.iter().map(|row| style::plain(row)).collect();
        assert_eq!(rows, ["Rerun: grader", "check --case", "rows"]);
    }

    #[cfg(unix)]
    #[test]
    fn a_padded_command_wraps_between_words_and_means_the_same() {
        let command = "grader check --submission 'my work.rs' --case rows";
        let padded = Layout::of_width(16).padded(&paint(BAD, command));
        let padded = style::plain(&padded);
        let rows: Vec<_> = padded
            .as_bytes()
            .chunks(16)
            .map(<[u8]>::trim_ascii)
            .collect();
        let wanted = [
            "grader check",
            "--submission",
            "'my work.rs'",
            "--case rows",
        ];
        assert_eq!(rows, wanted.map(str::as_bytes));
        assert_eq!(shlex::split(&padded), shlex::split(command));
    }
}
