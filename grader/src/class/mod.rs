//! Grades a whole class, from a platform's download to the term's gradebook.
//!
//! `job` leads a run: `lms` reads the `download`, `people` joins it with the roster, `run` grades
//! each student under the `policy`, and `publish` writes the `results` and the `pages`.
//! `review` serves those pages, and keeps the `marks` that are made on them.

/// Stores a type as the text that it shows and parses.
macro_rules! stored_as_text {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let text = <String as serde::Deserialize>::deserialize(from)?;
                text.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

mod dates;
mod download;
mod findings;
pub mod gradebook;
pub mod job;
pub mod lms;
mod marks;
pub mod merge;
mod names;
pub mod pages;
mod people;
mod policy;
mod publish;
pub mod results;
pub mod review;
mod run;
mod settings;
mod sheet;
mod tables;

use std::collections::BTreeMap;

/// The values under each key, in their order. Unlike a hash map, it gives the same order each run.
fn grouped<K: Ord, V>(pairs: impl IntoIterator<Item = (K, V)>) -> BTreeMap<K, Vec<V>> {
    let mut groups: BTreeMap<K, Vec<V>> = BTreeMap::new();
    for (key, value) in pairs {
        groups.entry(key).or_default().push(value);
    }
    groups
}

fn median(mut numbers: Vec<f64>) -> Option<f64> {
    numbers.sort_by(f64::total_cmp);
    let lower = numbers[numbers.len().checked_sub(1)? / 2];
    Some(lower.midpoint(numbers[numbers.len() / 2]))
}
