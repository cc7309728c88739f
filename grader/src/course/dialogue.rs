//! Reads dialogue.txt: the screen as the student would see it, with what is typed in `[[ ]]`.

use std::path::Path;

use crate::model::{PRINTED_BRACKETS, TYPED};
use crate::util::error::{Error, Result};
use crate::util::text;

#[derive(Debug, Default, PartialEq)]
pub struct Dialogue {
    pub stdin: Vec<u8>,
    pub stdout: Vec<u8>,
    /// Where in `stdout` each line of `stdin` is typed.
    pub typed_at: Vec<usize>,
}

impl Dialogue {
    /// `bytes` are those of the file at `path`.
    pub fn parse(bytes: &[u8], path: &Path) -> Result<Self> {
        let mut dialogue = Self::default();
        let screen = text::without_mac_line_ends(&text::decode(bytes));
        for (number, line) in (1..).zip(text::lines(&screen)) {
            let Some(opened) = dialogue.add_printed(line) else {
                continue;
            };
            let Some(typed) = opened.trim_ascii_end().strip_suffix(TYPED[1]) else {
                let cause = "typed text must end its line, as in `Age: [[7]]`; \
                    write \\[[ for brackets that the program prints";
                return Err(Error::in_file(path, Some(number), cause));
            };
            dialogue.typed_at.push(dialogue.stdout.len());
            dialogue.stdin.extend([typed, b"\n"].concat());
        }
        Ok(dialogue)
    }

    /// Takes `line` up to its typed text, and gives what follows the opening brackets.
    fn add_printed<'a>(&mut self, mut line: &'a [u8]) -> Option<&'a [u8]> {
        loop {
            if let Some(rest) = line.strip_prefix(PRINTED_BRACKETS) {
                self.stdout.extend(TYPED[0]);
                line = rest;
            } else if let Some(opened) = line.strip_prefix(TYPED[0]) {
                return Some(opened);
            } else {
                self.stdout.push(*line.split_off_first()?);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Screen;

    fn parse(text: &[u8]) -> Result<Dialogue> {
        Dialogue::parse(text, Path::new("dialogue.txt"))
    }

    #[test]
    fn a_screen_is_drawn_as_it_was_read() {
        let text = b"Menu\n> [[a[0]]]\n[[]]\nRows: [[[[1]]]]\n\\[[1], [2]]\n";
        let read = parse(text).unwrap();
        assert_eq!(read.stdin, b"a[0]\n\n[[1]]\n");
        assert_eq!(read.stdout, b"Menu\n> Rows: [[1], [2]]\n");
        let screen = Screen::new(&read.stdout, &read.typed_at, &read.stdin);
        assert_eq!(screen.draw(), text);
    }

    #[test]
    fn it_does_not_matter_how_the_file_was_saved() {
        let clean = parse(b"Age: [[7]]\nOK\n").unwrap();
        for saved in [
            &b"\xEF\xBB\xBFAge: [[7]]\r\nOK\r\n"[..],
            b"Age: [[7]]\rOK\r",
            b"Age: [[7]] \t\nOK\n",
        ] {
            assert_eq!(parse(saved).unwrap(), clean);
        }
    }

    #[test]
    fn brackets_that_do_not_end_their_line_are_refused_there() {
        let error = parse(b"Hi\nAge: [[7]] years\n").unwrap_err().to_string();
        assert!(error.contains("dialogue.txt:2"), "{error}");
    }
}
