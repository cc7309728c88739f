//! Tells an author what a group of separate trials draws, and whether that can test anything.

use itertools::Itertools;

use crate::course::config::Group;
use crate::engine::{Answered, shown};
use crate::util::escape;

const EXAMPLES: usize = 4;

/// A few of the inputs, from the simplest to the longest, each with its answer.
pub fn examples(drawn: &Answered) -> Vec<String> {
    let all = drawn
        .trials
        .iter()
        .unique_by(|one| one.given())
        .collect_vec();
    let places = (0..EXAMPLES).map(|step| step * (all.len() - 1) / (EXAMPLES - 1));
    let example = |place: usize| {
        format!(
            "{} gives {}",
            shown(all[place]),
            escape::quoted(&all[place].answer)
        )
    };
    places.dedup().map(example).collect()
}

pub fn doubts(group: &Group, drawn: &Answered) -> Vec<String> {
    let (name, mut doubts) = (&group.name, Vec::new());
    if drawn.refused.len() > drawn.accepted {
        let (refused, all) = (drawn.refused.len(), drawn.refused.len() + drawn.accepted);
        let simplest = drawn.refused.iter().min_by_key(|one| one.complexity());
        doubts.push(format!(
            "the reference refuses {refused} of {all} inputs of `{name}`, such as {}; narrow them, or few trials are left",
            simplest.map(shown).unwrap_or_default()
        ));
    }
    if let Ok(answer) = drawn.trials.iter().map(|one| &one.answer).all_equal_value() {
        doubts.push(format!(
            "the reference answers every input of `{name}` with {}, so a constant passes it",
            escape::quoted(answer)
        ));
    }
    let mut inputs = drawn.trials.iter().map(|one| &one.input);
    if inputs.any(|input| !input.is_empty() && !input.ends_with('\n')) {
        doubts.push(format!(
            "a program that reads up to a newline may hang, since the inputs of `{name}` have none at their end"
        ));
    }
    doubts
}
