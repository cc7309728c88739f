//! The input as characters, in which line breaks and `#` lines do not count.

use exercise_support::{BadInput, Input};

pub struct Scanner {
    input: Input,
    line_number: usize,
    line: Vec<char>,
    /// The index in `line` of the next character.
    next: usize,
}

impl Scanner {
    pub fn new(input: Input) -> Self {
        Self {
            input,
            line_number: 1,
            line: Vec::new(),
            next: 0,
        }
    }

    /// The next character, even if it is a space.
    pub fn peek_in_quotes(&mut self) -> Result<Option<char>, BadInput> {
        while self.next == self.line.len() {
            let Some(line) = self.input.next().transpose()? else {
                return Ok(None);
            };
            let text = line.text.trim_start();
            if !text.is_empty() && !text.starts_with('#') {
                self.line_number = line.number;
                self.line = line.text.chars().collect();
                self.next = 0;
            }
        }
        Ok(Some(self.line[self.next]))
    }

    /// The next character that is not white space.
    pub fn peek(&mut self) -> Result<Option<char>, BadInput> {
        loop {
            match self.peek_in_quotes()? {
                Some(c) if c.is_whitespace() => self.advance(),
                other => return Ok(other),
            }
        }
    }

    /// Moves past the character that was just peeked at.
    pub fn advance(&mut self) {
        self.next += 1;
    }

    /// Moves past `wanted`, if that comes next.
    pub fn accept(&mut self, wanted: char) -> Result<bool, BadInput> {
        let found = self.peek()? == Some(wanted);
        self.next += usize::from(found);
        Ok(found)
    }

    /// Moves past the lower-case `word`, if that comes next in any letter case.
    pub fn accept_word(&mut self, word: &str) -> Result<bool, BadInput> {
        self.peek()?;
        let ahead = self.line[self.next..].iter().take(word.len());
        let found = ahead.map(char::to_ascii_lowercase).eq(word.chars());
        if found {
            self.next += word.len();
        }
        Ok(found)
    }

    pub fn expect(&mut self, wanted: char, description: &str) -> Result<(), BadInput> {
        if self.accept(wanted)? {
            Ok(())
        } else {
            Err(self.unexpected(description))
        }
    }

    /// Blames the character that was just peeked at.
    pub fn unexpected(&self, expected: &str) -> BadInput {
        let found = match self.line.get(self.next) {
            Some(c) => format!("found {c:?} (character {})", self.next + 1),
            None => "the input ends".to_owned(),
        };
        self.error(&format!("expected {expected}, but {found}"))
    }

    pub fn error(&self, cause: &str) -> BadInput {
        BadInput::new(self.line_number, cause)
    }
}
