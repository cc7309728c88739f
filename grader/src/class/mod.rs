//! Grades a whole class, from a platform's download to the term's gradebook.
//!
//! `job` leads a run: `lms` reads the `download`, `people` joins it with the roster, `run` grades
//! each student under the `policy`, and `publish` writes the `results` and the `pages`.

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
pub mod gradebook;
pub mod job;
pub mod lms;
pub mod merge;
mod names;
pub mod pages;
mod people;
mod policy;
mod publish;
pub mod results;
mod run;
mod settings;
mod sheet;
mod tables;
