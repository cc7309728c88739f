//! Chooses the trials that are graded, and deals them out to a group's cases.

use std::collections::HashMap;

use itertools::Itertools;

use crate::model::Trial;

/// Takes `count` of `trials` one by one, each for having the tags that have been met least.
/// No answer gets more than half of them while there are others.
pub fn most_varied(mut trials: Vec<Trial>, count: usize) -> Vec<Trial> {
    let mut numbers = HashMap::new();
    let mut number = |tag: &str| {
        let next = numbers.len();
        *numbers.entry(tag.to_owned()).or_insert(next)
    };
    let mut tags = trials
        .iter()
        .map(|own| own.tags().map(&mut number).collect_vec())
        .collect_vec();
    let (mut worth, mut chosen) = (vec![1u64 << 40; numbers.len()], Vec::new());
    while chosen.len() < count {
        let answers = chosen.iter().counts_by(|own: &Trial| &own.answer);
        let has_room = |trial: &Trial| {
            answers
                .get(&trial.answer)
                .is_none_or(|&taken| 2 * taken < count)
        };
        let merit = |&place: &usize| {
            let news: u64 = tags[place].iter().map(|&tag| worth[tag]).sum();
            (has_room(&trials[place]), news)
        };
        let Some(place) = (0..trials.len()).max_by_key(merit) else {
            break;
        };
        for tag in tags.remove(place) {
            worth[tag] /= 2;
        }
        let tags = String::new();
        chosen.push(Trial {
            tags,
            ..trials.remove(place)
        });
    }
    chosen
}

/// Deals `trials` out to the cases, those with one answer in a row, so that a constant passes as
/// few as it can. The case with the simplest trial comes first, since its failure is the one shown.
pub fn deal(mut trials: Vec<Trial>, cases: &[String]) -> Vec<Trial> {
    trials.sort_by_cached_key(|trial| (trial.answer.clone(), trial.complexity()));
    let mut hands = vec![Vec::new(); cases.len()];
    let enough = trials.iter().cycle().take(trials.len().max(cases.len()));
    for (place, trial) in enough.enumerate() {
        hands[place % cases.len()].push(trial);
    }
    hands.sort_by_key(|hand| hand.iter().map(|trial| trial.complexity()).min());
    let named = hands.into_iter().zip(cases).flat_map(|(hand, case)| {
        hand.into_iter().map(|trial| Trial {
            topic: case.clone(),
            ..trial.clone()
        })
    });
    named.collect()
}
