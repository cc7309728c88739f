//! An assignment's Markdown, for a terminal.

use std::iter::Peekable;

use anstyle::Style;
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::layout::{Layout, columns};
use super::style::{COMMAND, FAINT, PLAIN, STRONG, paint};
use crate::util::escape;

/// Prose is hard to read in longer lines.
const MAX_WIDTH: usize = 100;
const MIN_COLUMN: usize = 8;
const CODE_INDENT: &str = "    ";

type Events<'a> = Peekable<Parser<'a>>;
/// Text that is to be wrapped, in runs of one style.
type Runs = Vec<(Style, String)>;

pub fn assignment(markdown: &str, layout: Layout) -> Vec<String> {
    let width = layout.width.unwrap_or(MAX_WIDTH).min(MAX_WIDTH);
    let mut events = Parser::new_ext(markdown, Options::ENABLE_TABLES).peekable();
    blocks(&mut events, width).join(&String::new())
}

/// The lines of each block, up to the end of the one that holds them.
fn blocks(events: &mut Events, width: usize) -> Vec<Vec<String>> {
    let mut all = Vec::new();
    loop {
        // The text of an item in a tight list is in no paragraph.
        let bare = wrapped(&inline(events, PLAIN), width);
        all.extend((!bare.is_empty()).then_some(bare));
        let tag = match events.next() {
            Some(Event::Start(tag)) => tag,
            Some(Event::Rule) => {
                all.push(vec![paint(FAINT, "─".repeat(width))]);
                continue;
            }
            _ => return all,
        };
        all.push(match tag {
            Tag::Heading { .. } => wrapped(&closed(events, STRONG.underline()), width),
            Tag::CodeBlock(_) | Tag::HtmlBlock => code(events),
            Tag::List(first) => list(events, first, width),
            Tag::Table(_) => table(events, width),
            Tag::BlockQuote(_) => {
                let bar = paint(FAINT, "│") + " ";
                let lines = blocks(events, width.saturating_sub(2)).join(&String::new());
                indented(lines, [&bar, &bar])
            }
            _ => wrapped(&closed(events, PLAIN), width),
        });
    }
}

/// The text up to the next block, or to the end of the present element.
fn inline(events: &mut Events, style: Style) -> Runs {
    let is_inline = |event: &Event| match event {
        Event::Start(tag) => matches!(
            tag,
            Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. }
        ),
        other => !matches!(other, Event::End(_) | Event::Rule),
    };
    let mut runs = Runs::new();
    while let Some(event) = events.next_if(is_inline) {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                let words = closed(events, style);
                let is_said = matches!(&words[..], [(_, only)] if **only == *dest_url);
                runs.extend(words);
                if !is_said && !dest_url.starts_with('#') {
                    runs.push((FAINT, format!(" <{dest_url}>")));
                }
            }
            Event::Start(Tag::Strong) => runs.extend(closed(events, style.bold())),
            Event::Start(_) => runs.extend(closed(events, style.italic())),
            // The backticks stay, since there may be no colour.
            Event::Code(code) => runs.push((COMMAND, format!("`{code}`"))),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                runs.push((style, text.to_string()));
            }
            _ => runs.push((style, " ".to_owned())),
        }
    }
    runs
}

/// The same, with the end of the element.
fn closed(events: &mut Events, style: Style) -> Runs {
    let runs = inline(events, style);
    events.next();
    runs
}

fn code(events: &mut Events) -> Vec<String> {
    let text: String = closed(events, PLAIN)
        .into_iter()
        .map(|(_, text)| text)
        .collect();
    let lines = text
        .lines()
        .map(|line| safe(&line.replace('\t', CODE_INDENT)));
    indented(lines.collect(), [CODE_INDENT; 2])
}

fn list(events: &mut Events, mut number: Option<u64>, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    while let Some(Event::Start(_)) = events.next() {
        let bullet = number.map_or("• ".to_owned(), |number| format!("{number}. "));
        let hang = columns(&bullet);
        let item = blocks(events, width.saturating_sub(hang)).concat();
        lines.extend(indented(item, [&bullet, &" ".repeat(hang)]));
        number = number.map(|number| number + 1);
    }
    lines
}

fn table(events: &mut Events, width: usize) -> Vec<String> {
    let mut rows: Vec<Vec<Runs>> = Vec::new();
    while let Some(Event::Start(_)) = events.next() {
        let (style, mut cells) = (if rows.is_empty() { STRONG } else { PLAIN }, Vec::new());
        while let Some(Event::Start(_)) = events.next() {
            cells.push(closed(events, style));
        }
        rows.push(cells);
    }
    let natural = |column: usize| {
        let lines = rows.iter().flat_map(|row| wrapped(&row[column], MAX_WIDTH));
        lines.map(|line| columns(&line)).max().unwrap_or(0)
    };
    let mut widths: Vec<usize> = (0..rows[0].len()).map(natural).collect();
    while widths.iter().map(|own| own + 2).sum::<usize>() > width {
        match widths.iter_mut().max() {
            Some(widest) if *widest > MIN_COLUMN => *widest -= 1,
            _ => break,
        }
    }
    let mut lines = Vec::new();
    for row in &rows {
        let cells: Vec<_> = row
            .iter()
            .zip(&widths)
            .map(|(cell, &own)| wrapped(cell, own))
            .collect();
        for index in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let mut line = String::new();
            for (cell, own) in cells.iter().zip(&widths) {
                let text = cell.get(index).map_or("", String::as_str);
                line.extend(["  ", text, &" ".repeat(own.saturating_sub(columns(text)))]);
            }
            lines.push(line.trim_end().to_owned());
        }
    }
    lines
}

/// Each word is painted by itself, so that no colour runs on over the end of a line.
fn wrapped(runs: &Runs, width: usize) -> Vec<String> {
    let painted = |(style, text): &(Style, String)| {
        let words = text
            .split([' ', '\t', '\n'])
            .map(|word| paint(*style, safe(word)));
        words.collect::<Vec<_>>().join(" ")
    };
    let text: String = runs.iter().map(painted).collect();
    if text.trim().is_empty() {
        return Vec::new();
    }
    // An address that is too long stays whole, so that it can be opened.
    let options = textwrap::Options::new(width.max(MIN_COLUMN))
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&text, options)
        .into_iter()
        .map(Into::into)
        .collect()
}

/// An imported statement is somebody else's text, and must not command the terminal.
fn safe(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        if c.is_control() {
            escape::Piece::Char(c).draw(&mut out);
        } else {
            out.push(c);
        }
    }
    out
}

fn indented(lines: Vec<String>, leads: [&str; 2]) -> Vec<String> {
    let indent = |(index, line): (usize, String)| {
        format!("{}{line}", leads[index.min(1)])
            .trim_end()
            .to_owned()
    };
    lines.into_iter().enumerate().map(indent).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::style::plain;

    #[test]
    fn markdown_reads_as_text_in_a_narrow_window() {
        let markdown = "# Title\n\nSee **the** [Book](https://a.b/c) about `Vec<u8>`,\nand \x1B more.\n\n\
            1. one\n   - inner words that must be wrapped here\n2. two\n\n> Rule\n>\n> More\n\n\
            ```text\n  kept   as it is\n```\n\n| Group | What it is about |\n|---|---|\n\
            | `rows` | A repeat in a row, wherever it stands |\n| short |\n";
        let lines = assignment(markdown, Layout::of_width(34));
        let expected = [
            "Title",
            "",
            "See the Book <https://a.b/c> about",
            "`Vec<u8>`, and ⟨ESC⟩ more.",
            "",
            "1. one",
            "   • inner words that must be",
            "     wrapped here",
            "2. two",
            "",
            "│ Rule",
            "│",
            "│ More",
            "",
            "      kept   as it is",
            "",
            "  Group   What it is about",
            "  `rows`  A repeat in a row,",
            "          wherever it stands",
            "  short",
        ];
        assert_eq!(plain(&lines.join("\n")), expected.join("\n"));
    }
}
