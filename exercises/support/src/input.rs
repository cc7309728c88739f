//! Reads text a line at a time, however an editor or a shell saved it.

use std::fmt;
use std::io::{self, BufRead, BufReader, Cursor, Read};

/// Why a driver cannot go on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BadInput {
    /// Counted from 1.
    pub line: usize,
    pub cause: String,
}

impl BadInput {
    pub fn new(line: usize, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self { line, cause }
    }
}

impl fmt::Display for BadInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

impl std::error::Error for BadInput {}

/// One line of input, without its line end.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Line {
    /// Counted from 1.
    pub number: usize,
    pub text: String,
}

impl Line {
    /// Blames this line for `cause`.
    pub fn error(&self, cause: impl Into<String>) -> BadInput {
        BadInput::new(self.number, cause)
    }
}

/// The lines of a file, read as they are asked for.
///
/// Accepts LF and CRLF, a missing final newline, UTF-8 with or without a byte-order mark, and
/// UTF-16 with one. A line that is not UTF-8 is read as Latin-1, as older editors save it.
pub struct Input {
    reader: Box<dyn BufRead + Send>,
    encoding: Option<Encoding>,
    lines_read: usize,
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

impl Input {
    pub fn new(reader: impl Read + Send + 'static) -> Self {
        Self {
            reader: Box::new(BufReader::with_capacity(1 << 16, reader)),
            encoding: None,
            lines_read: 0,
        }
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self::new(Cursor::new(bytes.to_vec()))
    }

    fn read_line(&mut self) -> io::Result<String> {
        let encoding = match self.encoding {
            Some(encoding) => encoding,
            None => self.detect_encoding()?,
        };
        self.encoding = Some(encoding);
        match encoding {
            Encoding::Utf8 => self.read_utf8_line(),
            Encoding::Utf16(unit) => self.read_utf16_line(unit),
        }
    }

    /// Consumes a UTF-16 byte-order mark, if there is one.
    fn detect_encoding(&mut self) -> io::Result<Encoding> {
        let unit = match self.reader.fill_buf()? {
            [0xFF, 0xFE, ..] => u16::from_le_bytes,
            [0xFE, 0xFF, ..] => u16::from_be_bytes,
            _ => return Ok(Encoding::Utf8),
        };
        self.reader.consume(2);
        Ok(Encoding::Utf16(unit))
    }

    fn read_utf8_line(&mut self) -> io::Result<String> {
        let mut bytes = Vec::new();
        self.reader.read_until(b'\n', &mut bytes)?;
        if self.lines_read == 0 && bytes.starts_with(b"\xEF\xBB\xBF") {
            bytes.drain(..3);
        }
        Ok(String::from_utf8(bytes)
            .unwrap_or_else(|error| error.into_bytes().into_iter().map(char::from).collect()))
    }

    fn read_utf16_line(&mut self, unit: fn([u8; 2]) -> u16) -> io::Result<String> {
        let broken = || io::Error::other("it is not valid UTF-16");
        let mut units = Vec::new();
        while units.last() != Some(&u16::from(b'\n')) && !self.reader.fill_buf()?.is_empty() {
            let mut pair = [0; 2];
            self.reader.read_exact(&mut pair).map_err(|_| broken())?;
            units.push(unit(pair));
        }
        String::from_utf16(&units).map_err(|_| broken())
    }
}

impl Iterator for Input {
    type Item = Result<Line, BadInput>;

    fn next(&mut self) -> Option<Self::Item> {
        let number = self.lines_read + 1;
        let mut text = match self.read_line() {
            Ok(text) if text.is_empty() => return None,
            Ok(text) => text,
            Err(error) => {
                self.reader = Box::new(io::empty());
                let cause = format!("cannot be read: {error}");
                return Some(Err(BadInput::new(number, cause)));
            }
        };
        self.lines_read = number;
        for ending in ['\n', '\r'] {
            if text.ends_with(ending) {
                text.pop();
            }
        }
        Some(Ok(Line { number, text }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(bytes: &[u8]) -> Result<Vec<String>, BadInput> {
        Input::from_bytes(bytes).map(|l| Ok(l?.text)).collect()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_lines() {
        let utf16 = |bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            let units = "\u{feff}ä \r\n\r\nb\r\n".encode_utf16();
            units.flat_map(bytes).collect()
        };
        for saved in [
            "ä \n\nb\n".as_bytes(),
            "ä \r\n\r\nb".as_bytes(),
            "\u{feff}ä \n\nb".as_bytes(),
            b"\xE4 \n\nb\n",
            &utf16(u16::to_le_bytes),
            &utf16(u16::to_be_bytes),
        ] {
            assert_eq!(texts(saved).unwrap(), ["ä ", "", "b"], "{saved:?}");
        }
    }

    #[test]
    fn a_mark_alone_is_an_empty_file() {
        assert_eq!(texts(b"\xEF\xBB\xBF"), Ok(vec![]));
        assert_eq!(texts(b"\xFF\xFE"), Ok(vec![]));
    }

    #[test]
    fn broken_utf16_names_its_line() {
        let error = texts(b"\xFF\xFEa\0\n\0b").unwrap_err();
        let expected = "line 2: cannot be read: it is not valid UTF-16";
        assert_eq!(error.to_string(), expected);
    }
}
