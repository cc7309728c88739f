//! Grades a whole class, from a platform's download to the term's gradebook.
//!
//! `job` leads a run: `lms` reads the `download`, `people` joins it with the roster, `run` grades
//! each student under the `policy`, and `publish` writes the `results` and the `pages`.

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
mod sheet;
