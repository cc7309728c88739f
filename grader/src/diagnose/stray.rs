//! Tells lines that were printed for debugging from answers that are merely wrong.

use std::collections::HashSet;

use crate::util::text;

/// How many letters and marks at a line's start make its shape.
const SHAPE_LENGTH: usize = 12;

/// The lines of right outputs, numbers and spacing aside.
#[derive(Default)]
pub struct Shapes {
    lines: HashSet<String>,
    has_final_number: bool,
}

impl Shapes {
    pub fn add(&mut self, output: &[u8]) {
        for line in text::lines(output) {
            self.lines.insert(shape(line).collect());
            self.has_final_number |= line.trim_ascii().last().is_some_and(u8::is_ascii_digit);
        }
    }

    /// Whether `line` starts as any part of a right line does: answers often stand behind a prompt.
    fn has(&self, line: &[u8]) -> bool {
        match shape(line).take(SHAPE_LENGTH).collect::<String>() {
            start if start.is_empty() => self.has_final_number,
            start => self.lines.iter().any(|known| known.contains(&start)),
        }
    }
}

fn shape(line: &[u8]) -> impl Iterator<Item = char> {
    let is_fixed = |byte: &&u8| !matches!(byte, b'0'..=b'9' | b'-') && !byte.is_ascii_whitespace();
    let fixed = line.iter().filter(is_fixed);
    fixed.map(|byte| byte.to_ascii_lowercase().into())
}

/// `printed` without the lines that have none of the `known` shapes. None unless `line` is one.
pub fn without_strays(printed: &[u8], line: usize, known: &[&Shapes]) -> Option<Vec<u8>> {
    let is_stray = |line: &&[u8]| {
        !line.trim_ascii().is_empty() && !known.iter().any(|shapes| shapes.has(line))
    };
    text::lines(printed).nth(line - 1).filter(is_stray)?;
    let kept = text::lines(printed).filter(|line| !is_stray(line));
    Some(kept.flatten().copied().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_with_other_numbers_is_no_stray() {
        let mut known = Shapes::default();
        known.add(b"Row 1 has multiple 2's!\nfalse\n");
        let printed = b"row -7 has multiple 5's!\nAt row 7\n\n42\nfalse\n";
        assert_eq!(without_strays(printed, 1, &[&known]), None);
        assert_eq!(
            without_strays(printed, 2, &[&known]).unwrap(),
            b"row -7 has multiple 5's!\n\nfalse\n"
        );
    }

    #[test]
    fn a_second_answer_is_no_stray_though_the_first_stands_behind_a_prompt() {
        for answer in ["top is 4\n", "4\n"] {
            let mut known = Shapes::default();
            known.add(format!("Two values: {answer}").as_bytes());
            let printed = format!("Two values: {answer}{answer}");
            assert_eq!(without_strays(printed.as_bytes(), 2, &[&known]), None);
        }
    }
}
