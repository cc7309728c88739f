//! What can be said of a template's values, in a teacher's words.
//!
//! Each function takes one value of every trial, and tells of each fact which trials it holds in.

mod fact;
mod items;
mod relations;
mod single;

use itertools::Itertools;

use self::fact::about;
pub use self::fact::{Fact, quoted};
use self::items::of_items;
use self::relations::{of_several_numbers, of_two};
use self::single::of_value;
use super::kind::{Field, Kind};
use super::mentions::Mentions;
use crate::model::Value;

/// The plainest facts come first, so that of two which say the same the plainer can be kept.
pub fn all(fields: &[Field], trials: &[&[Value]], mentions: &Mentions) -> Vec<Fact> {
    let column = |place: usize| trials.iter().map(|values| &values[place]).collect_vec();
    let mut found = Vec::new();
    for (place, field) in fields.iter().enumerate() {
        found.extend(about(
            &field.name,
            of_value(&field.kind, &column(place), Some(mentions)),
        ));
    }
    for [(a, one), (b, other)] in fields.iter().enumerate().array_combinations() {
        let both = column(a).into_iter().zip(column(b)).collect_vec();
        found.extend(of_two(one, other, &both));
        let swapped = both.iter().map(|&(a, b)| (b, a)).collect_vec();
        found.extend(of_two(other, one, &swapped));
    }
    found.extend(of_several_numbers(fields, trials));
    for (place, field) in fields.iter().enumerate() {
        if let Kind::List(list) = &field.kind {
            found.extend(of_items(&field.name, list, &column(place)));
        }
    }
    found
}
