//! Undoes what editors and shells do to text files.

/// A saved file as plain bytes: no byte-order mark, UTF-16 decoded, CRLF as LF.
pub fn decode(bytes: &[u8]) -> Vec<u8> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = rest.as_chunks().0.iter().copied().map(unit).collect();
        unix_line_ends(String::from_utf16_lossy(&units).as_bytes())
    };
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => unix_line_ends(rest),
    }
}

/// Like [`decode`], for a file that must be text: what is not UTF-8 is read as Latin-1.
pub fn decode_to_string(bytes: &[u8]) -> String {
    String::from_utf8(decode(bytes))
        .unwrap_or_else(|error| error.into_bytes().into_iter().map(char::from).collect())
}

pub fn unix_line_ends(bytes: &[u8]) -> Vec<u8> {
    if !bytes.contains(&b'\r') {
        return bytes.to_vec();
    }
    let kept = (0..bytes.len()).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
    kept.map(|at| bytes[at]).collect()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_and_line_ends_are_undone_and_nothing_else() {
        assert_eq!(
            decode(b"\xEF\xBB\xBFa \r\n\rb\r\r\n\xFF"),
            b"a \n\rb\r\n\xFF"
        );
        assert_eq!(decode(b"\xFF\xFE\xE4\0\r\0\n\0"), "ä\n".as_bytes());
        assert_eq!(decode(b"\xFE\xFF\0\xE4\0\n"), "ä\n".as_bytes());
        assert_eq!(decode_to_string(b"\xE4\r\n"), "ä\n");
    }
}
