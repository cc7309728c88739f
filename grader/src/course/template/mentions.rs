//! The numbers that an exercise's own files mention. Its rules probably turn on them.

use itertools::Itertools;

use super::number::{self, Number, ONE};
use crate::util::text;

/// Of each source. More would only thin out the draws of those that matter.
const MOST: usize = 16;

#[derive(Debug, Default)]
pub struct Mentions {
    pub in_reference: Vec<Number>,
    /// Those too, and then the ones in the stored inputs.
    pub all: Vec<Number>,
}

impl Mentions {
    pub fn new(reference: &str, inputs: &str) -> Self {
        // Not the digits of a name, or those of a format such as `%02d` or `{:.3}`.
        let pattern = text::regex(r"[\w.]*\d[\w.]*");
        let numbers = |text| {
            let words = pattern
                .find_iter(text)
                .flat_map(|word| word.as_str().split(".."));
            let words = words.map(|word| word.trim_end_matches(['.', 'f', 'L']));
            let numbers = words.filter_map(|word| number::parse(&word.replace('_', "")));
            let notable = numbers.filter(|number| ![0, ONE].contains(number));
            notable.unique().take(MOST).collect::<Vec<_>>()
        };
        let in_reference = numbers(reference);
        let all = in_reference.iter().copied().chain(numbers(inputs)).unique();
        Self {
            all: all.collect(),
            in_reference,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_told_from_names_and_formats() {
        let source = r#"i32 x = y%400 + 1_000; printf("%02d %.2f", 2.5f); for n in 3..17"#;
        let found = Mentions::new(source, "400 7\n").all;
        assert_eq!(
            found
                .iter()
                .map(|&n| number::Plain(n).to_string())
                .join(" "),
            "400 1000 2.5 3 17 7"
        );
    }
}
