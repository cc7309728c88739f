//! Orders fresh trials so that an exception to a condition is met early. Work that crashes gets
//! through only the first few.

use std::collections::HashMap;

use crate::model::Trial;

/// `fresh`, with three kinds taking turns at the front: those that lack a tag which all the `failed`
/// ones have, those with a tag that is rare in their topic, and the smallest.
pub fn likeliest_to_pass_first<'a>(failed: &[&'a Trial], fresh: &[&'a Trial]) -> Vec<&'a Trial> {
    let mut shared: Vec<&str> = failed.iter().take(1).flat_map(|one| one.tags()).collect();
    shared.retain(|tag| failed.iter().all(|one| one.has_tag(tag)));
    let mut lacking = Counts::default();
    let unlike = fresh.iter().map(|trial| {
        let own = shared.iter().filter(|tag| !trial.has_tag(tag));
        lacking.rarest(own.map(|tag| ("", *tag)))
    });

    let mut having = Counts::default();
    let rare = failed.iter().chain(fresh);
    let rare = rare.map(|trial| having.rarest(trial.tags().map(|tag| (&*trial.topic, tag))));

    let small = fresh.iter().map(|trial| trial.size());
    let orders = [order(unlike), order(rare.skip(failed.len())), order(small)];
    let turns = (0..fresh.len()).flat_map(|turn| orders.iter().map(move |own| own[turn]));
    let mut left: Vec<_> = fresh.iter().copied().map(Some).collect();
    turns.filter_map(|index| left[index].take()).collect()
}

/// The places of `keys`, that of the least first.
fn order(keys: impl Iterator<Item = impl Ord>) -> Vec<usize> {
    let mut keys: Vec<_> = keys.zip(0..).collect();
    keys.sort();
    keys.into_iter().map(|(_, index)| index).collect()
}

/// How often each tag has been met in each topic.
#[derive(Default)]
struct Counts<'a>(HashMap<(&'a str, &'a str), usize>);

impl<'a> Counts<'a> {
    /// Counts `tags`, and gives the count of the rarest.
    fn rarest(&mut self, tags: impl Iterator<Item = (&'a str, &'a str)>) -> usize {
        let count = |tag| *self.0.entry(tag).and_modify(|n| *n += 1).or_insert(1);
        tags.map(count).min().unwrap_or(usize::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_unlike_the_rare_and_the_small_come_before_more_of_the_same() {
        let trial = |(topic, tags, input): (&str, &str, &str)| Trial {
            topic: topic.to_owned(),
            tags: tags.to_owned(),
            input: input.to_owned(),
            answer: String::new(),
        };
        let failed = [("rows", "a | b", ""), ("rows", "a | b", "")].map(trial);
        let fresh = [
            ("rows", "a | b", "the same"),
            ("rows", "a | b", "tiny"),
            ("columns", "a | b", "another topic"),
            ("rows", "a | b | c", "another tag"),
            ("rows", "a", "lacks a tag"),
        ]
        .map(trial);
        let ordered = likeliest_to_pass_first(&failed.each_ref(), &fresh.each_ref());
        let inputs: Vec<&str> = ordered.iter().map(|trial| &*trial.input).collect();
        assert_eq!(
            inputs,
            [
                "lacks a tag",
                "another topic",
                "tiny",
                "the same",
                "another tag"
            ]
        );
    }
}
