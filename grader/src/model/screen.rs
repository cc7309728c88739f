//! What a terminal shows: a program's output, with lines of input in between.

use crate::util::text;

/// Opens and closes typed text, in dialogue.txt and in a report.
pub const TYPED: [&[u8]; 2] = [b"[[", b"]]"];
/// Stands for opening brackets that the program printed.
pub const PRINTED_BRACKETS: &[u8] = br"\[[";

pub struct Screen {
    /// What was printed before each typed line, and then after the last.
    pub printed: Vec<Vec<u8>>,
    /// Without their newlines.
    pub typed: Vec<Vec<u8>>,
}

impl Screen {
    /// Puts the lines of `stdin` at these `offsets` in `stdout`, for as long as both last.
    pub fn new(stdout: &[u8], offsets: &[usize], stdin: &[u8]) -> Self {
        let (mut printed, mut typed, mut start) = (Vec::new(), Vec::new(), 0);
        for (&offset, line) in offsets.iter().zip(text::lines(stdin)) {
            let end = offset.min(stdout.len());
            printed.push(stdout[start..end].to_vec());
            typed.push(text::without_newline(line).to_vec());
            start = end;
        }
        printed.push(stdout[start..].to_vec());
        Self { printed, typed }
    }

    /// As dialogue.txt has it.
    pub fn draw(&self) -> Vec<u8> {
        let mut drawn = Vec::new();
        for (index, printed) in self.printed.iter().enumerate() {
            let mut rest = &printed[..];
            while let Some(at) = rest.windows(2).position(|two| two == TYPED[0]) {
                drawn.extend([&rest[..at], PRINTED_BRACKETS].concat());
                rest = &rest[at + 2..];
            }
            drawn.extend(rest);
            if let Some(line) = self.typed.get(index) {
                drawn.extend([TYPED[0], line, TYPED[1], b"\n"].concat());
            }
        }
        drawn
    }
}

/// The whole lines of what was `printed` before a read, and the unfinished one, which is its prompt.
pub fn split_prompt(printed: &[u8]) -> (&[u8], &[u8]) {
    let last_newline = printed.iter().rposition(|&byte| byte == b'\n');
    printed.split_at(last_newline.map_or(0, |at| at + 1))
}

/// `stdout` without the prompt of the read at each of these `offsets`.
pub fn without_prompts(stdout: &[u8], offsets: &[usize]) -> Vec<u8> {
    let (mut kept, mut start) = (Vec::new(), 0);
    for &offset in offsets {
        let end = offset.min(stdout.len());
        kept.extend(split_prompt(&stdout[start..end]).0);
        start = end;
    }
    kept.extend(&stdout[start..]);
    kept
}
