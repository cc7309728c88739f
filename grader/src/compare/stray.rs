//! Tells lines that were printed for debugging from answers that are merely wrong.

use std::collections::HashSet;

use crate::util::text;

/// How many letters and marks at a line's start make its shape.
const SHAPE_LENGTH: usize = 12;

/// How the lines of right outputs start, numbers and spacing aside.
#[derive(Default)]
pub struct Shapes(HashSet<Vec<u8>>);

impl Shapes {
    pub fn add(&mut self, output: &[u8]) {
        self.0.extend(text::lines(output).map(shape));
    }

    pub fn has(&self, line: &[u8]) -> bool {
        self.0.contains(&shape(line))
    }
}

fn shape(line: &[u8]) -> Vec<u8> {
    let is_fixed = |byte: &&u8| !matches!(byte, b'0'..=b'9' | b'-') && !byte.is_ascii_whitespace();
    let fixed = line.iter().filter(is_fixed).take(SHAPE_LENGTH);
    fixed.map(u8::to_ascii_lowercase).collect()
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
        let printed = b"row -7 has multiple 5's!\nRow 7\n\n42\nfalse\n";
        assert_eq!(without_strays(printed, 1, &[&known]), None);
        assert_eq!(
            without_strays(printed, 2, &[&known]).unwrap(),
            b"row -7 has multiple 5's!\n\nfalse\n"
        );
    }
}
