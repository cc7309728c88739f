//! A grid on one line: 81 characters for 9×9, and numbers with spaces between them above that.

use std::io::Write;

use exercise_support::{BadInput, Line};

/// The cells of the line's puzzle, with 0 for an empty one. A blank line or a comment has none.
pub fn read_puzzle(line: &Line) -> Result<Option<Vec<u8>>, BadInput> {
    let text = line.text.trim();
    // All that follows would pass for a remark, and be lost.
    if text.contains('\r') {
        return Err(line.error("it ends in a bare CR; save the file with LF or CRLF line ends"));
    }
    if text.is_empty() || text.starts_with('#') {
        return Ok(None);
    }
    // No number of a large grid has more than two digits.
    let has_numbers = text.chars().take(3).any(char::is_whitespace);
    let cells = if has_numbers {
        read_numbers(text)
    } else {
        read_characters(text)
    };
    cells.map(Some).map_err(|cause| line.error(cause))
}

fn read_characters(text: &str) -> Result<Vec<u8>, String> {
    // `fold`, unlike `all`, does not branch, so the usual, good line is read with vector instructions.
    let is_cell = |byte: u8| matches!(byte, b'0'..=b'9' | b'.');
    let ends_puzzle = |c: char| !c.is_alphanumeric() && c != '.';
    if let Some((cells, remark)) = text.split_at_checked(81)
        && cells.bytes().fold(true, |good, byte| good & is_cell(byte))
        && remark.chars().next().is_none_or(ends_puzzle)
    {
        return Ok(cells
            .bytes()
            .map(|byte| byte.saturating_sub(b'0'))
            .collect());
    }
    let count = text.bytes().take_while(|&byte| is_cell(byte)).count();
    Err(match text[count..].chars().next() {
        Some(c) if count < 81 && !c.is_whitespace() => {
            format!(
                "cell {} is {c:?}; write 1 to 9, or . or 0 for an empty cell",
                count + 1
            )
        }
        Some(c) if count == 81 => {
            format!("{c:?} follows the 81 cells; put a space before a remark")
        }
        _ => format!("a 9×9 puzzle is 81 characters with no space, but this has {count}"),
    })
}

fn read_numbers(text: &str) -> Result<Vec<u8>, String> {
    let is_cell = |word: &&str| *word == "." || word.bytes().all(|byte| byte.is_ascii_digit());
    let before_comment = text.split('#').next().unwrap_or(text);
    let words: Vec<&str> = before_comment.split_whitespace().collect();
    let count = words.iter().copied().take_while(is_cell).count();
    let size: u8 = match (count, words.get(count)) {
        (256, _) => 16,
        (625, _) => 25,
        (..625, Some(word)) => {
            return Err(format!(
                "cell {} is {word:?}, which is not a number",
                count + 1
            ));
        }
        _ => {
            return Err(format!(
                "a puzzle is 256 or 625 numbers, or 81 characters with no space, \
                 but this has {count} numbers"
            ));
        }
    };
    let read = |(index, &word): (usize, &&str)| {
        let number = if word == "." {
            Some(0)
        } else {
            word.parse().ok()
        };
        number.filter(|&number| number <= size).ok_or_else(|| {
            format!(
                "cell {} is {word}, but a {size}×{size} grid holds 1 to {size}",
                index + 1
            )
        })
    };
    words[..count].iter().enumerate().map(read).collect()
}

/// Adds `cells` to `output`, with no line end. Any but a 9×9 grid is written as numbers.
pub fn write_grid(cells: &[u8], output: &mut Vec<u8>) {
    if cells.len() == 81 && cells.iter().fold(0, |top, &cell| cell.max(top)) <= 9 {
        output.extend(
            cells
                .iter()
                .map(|&cell| if cell == 0 { b'.' } else { b'0' + cell }),
        );
        return;
    }
    for (index, cell) in cells.iter().enumerate() {
        let space = if index == 0 { "" } else { " " };
        write!(output, "{space}{cell}").expect("a Vec takes any write");
    }
}
