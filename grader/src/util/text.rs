//! Undoes what editors and shells do to text files.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use regex_lite::Regex;

/// Any text that a user brings, with CRLF as LF. Without a byte-order mark it is UTF-8, or else
/// the code page in which Windows saves.
pub fn decode_to_string(bytes: &[u8]) -> String {
    decode_keeping_line_ends(bytes).replace("\r\n", "\n")
}

/// Like [`decode_to_string`], for text that must go back as it came.
pub fn decode_keeping_line_ends(bytes: &[u8]) -> String {
    let unmarked = str::from_utf8(bytes).map_or(WINDOWS_1252, |_| UTF_8);
    unmarked.decode(bytes).0.into_owned()
}

/// Like [`decode_to_string`], for a fixture: bytes that are not UTF-8 may be what it tests.
pub fn decode(bytes: &[u8]) -> Vec<u8> {
    match Encoding::for_bom(bytes) {
        Some((encoding, _)) if encoding != UTF_8 => decode_to_string(bytes).into_bytes(),
        mark => unix_line_ends(&bytes[mark.map_or(0, |(_, length)| length)..]),
    }
}

/// With LF for CRLF, and for the CR CR LF that converting a file twice gives.
pub fn unix_line_ends(bytes: &[u8]) -> Vec<u8> {
    if !bytes.contains(&b'\r') {
        return bytes.to_vec();
    }
    let mut unix = Vec::with_capacity(bytes.len());
    for &byte in bytes {
        while byte == b'\n' && unix.last() == Some(&b'\r') {
            unix.pop();
        }
        unix.push(byte);
    }
    unix
}

/// With LF for CR, if `bytes` is a text that has no other line end, as old Mac programs save it.
pub fn without_mac_line_ends(bytes: &[u8]) -> Vec<u8> {
    match str::from_utf8(bytes) {
        Ok(text) if !text.contains(['\n', '\0']) => text.replace('\r', "\n").into_bytes(),
        _ => bytes.to_vec(),
    }
}

/// The lines of `bytes`, each with its newline if it has one.
pub fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

pub fn without_newline(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\n").unwrap_or(line)
}

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Compiles a pattern that is part of this program.
pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_and_line_ends_are_undone_and_nothing_else() {
        assert_eq!(decode(b"\xEF\xBB\xBFa \r\n\rb\r\r\n\xFF"), b"a \n\rb\n\xFF");
        assert_eq!(decode(b"\xFF\xFE\xE4\0\r\0\n\0"), "ä\n".as_bytes());
        assert_eq!(decode(b"\xFE\xFF\0\xE4\0\n"), "ä\n".as_bytes());
        assert_eq!(decode_to_string(b"\xE4\x80\r\n"), "ä€\n");
    }
}
