//! Turns any bytes into text that is safe to show, and in which nothing is invisible.
//!
//! Whatever is not data stands in ⟨angle brackets⟩, and those are escaped where they are data.

use std::fmt::Write;

use unicode_width::UnicodeWidthChar;

/// Stands for a space that matters.
pub const SPACE: char = '·';

/// A character, or a byte that is not part of one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Piece {
    Char(char),
    Byte(u8),
}

pub fn pieces(bytes: &[u8]) -> impl Iterator<Item = Piece> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let invalid = chunk.invalid().iter().copied().map(Piece::Byte);
        chunk.valid().chars().map(Piece::Char).chain(invalid)
    })
}

impl Piece {
    pub fn draw(self, out: &mut String) {
        let _ = match self {
            Self::Byte(byte) => write!(out, "⟨0x{byte:02X}⟩"),
            Self::Char('\0') => write!(out, "⟨NUL⟩"),
            Self::Char('\t') => write!(out, "⟨TAB⟩"),
            Self::Char('\n') => write!(out, "⟨LF⟩"),
            Self::Char('\r') => write!(out, "⟨CR⟩"),
            Self::Char('\x1B') => write!(out, "⟨ESC⟩"),
            Self::Char(c) if is_visible(c) => write!(out, "{c}"),
            Self::Char(c) => write!(out, "⟨U+{:04X}⟩", u32::from(c)),
        };
    }

    /// Draws it so that it cannot be taken for any other: `’` looks like `'`, and `а` like `a`.
    pub fn draw_unmistakably(self, out: &mut String) {
        match self {
            Self::Char(' ') => out.push(SPACE),
            Self::Char(c) if !c.is_ascii() && is_visible(c) => {
                let _ = write!(out, "⟨{c} U+{:04X}⟩", u32::from(c));
            }
            _ => self.draw(out),
        }
    }
}

fn is_visible(c: char) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    // Rust's own escaping knows which characters are unassigned, or only format others.
    let is_printable = c.escape_debug().len() == 1 && c.width().is_some_and(|width| width > 0);
    is_printable && !c.is_whitespace() && !matches!(c, SPACE | '⟨' | '⟩' | '\u{2800}')
}

/// One line, with at most `most` of its characters.
pub fn line(bytes: impl AsRef<[u8]>, most: usize) -> String {
    let mut out = String::new();
    let mut pieces = pieces(bytes.as_ref());
    pieces
        .by_ref()
        .take(most)
        .for_each(|piece| piece.draw(&mut out));
    out + &cut(pieces.count())
}

/// A name or a message from outside, made safe.
pub fn text(bytes: impl AsRef<[u8]>) -> String {
    line(bytes, 300)
}

/// The start of a text of several lines, on one line and in quotes.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", line(text, 60).replace("⟨LF⟩", "\\n"))
}

/// Says that `count` characters are left out, if any are.
pub fn cut(count: usize) -> String {
    if count == 0 {
        String::new()
    } else {
        format!("⟨{count} more⟩")
    }
}

/// The lines of a compiler's or a program's messages, in which tabs are only layout.
pub fn log(text: &str) -> Vec<String> {
    let lines = text.trim_end().lines();
    lines
        .map(|text| line(text.replace('\t', "    ").trim_end(), 200))
        .collect()
}
