//! Orders fresh trials so that those most likely to refute a condition are run first.

use std::collections::HashMap;

use crate::model::Trial;

/// `fresh`, starting with those that have a tag which is rare in their topic, among the `known`
/// trials and the fresh ones before them. An exception to a condition is mostly of such a sort.
pub fn unusual_first<'a>(
    known: impl Iterator<Item = &'a Trial>,
    fresh: impl Iterator<Item = (usize, &'a Trial)>,
) -> Vec<(usize, &'a Trial)> {
    let mut counts: HashMap<(&str, &str), usize> = HashMap::new();
    let mut count_rarest = |trial: &'a Trial| {
        let count = |tag| {
            let count = counts.entry((&trial.topic, tag)).or_default();
            *count += 1;
            *count
        };
        trial.tags().map(count).min()
    };
    for trial in known {
        count_rarest(trial);
    }
    let mut ranked: Vec<_> = fresh.map(|one| (count_rarest(one.1), one)).collect();
    ranked.sort_by_key(|(rarest, _)| *rarest);
    ranked.into_iter().map(|(_, one)| one).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_tag_or_a_new_topic_comes_before_more_of_the_same() {
        let trial = |(topic, tags): (&str, &str)| Trial {
            topic: topic.to_owned(),
            tags: tags.to_owned(),
            input: String::new(),
            answer: String::new(),
        };
        let known = [("rows", "a"), ("rows", "a")].map(trial);
        let fresh = [
            ("rows", "a"),
            ("rows", "a | b"),
            ("rows", "a | b"),
            ("columns", "a"),
        ]
        .map(trial);
        let ordered = unusual_first(known.iter(), fresh.iter().enumerate());
        let places: Vec<usize> = ordered.into_iter().map(|(place, _)| place).collect();
        assert_eq!(places, [1, 3, 2, 0]);
    }
}
