//! Grades a whole class, from a course system's download to the term's gradebook.
//!
//! `job` leads a run: download → layout → students → run (under a `policy`) → publish.
//! That adds `clusters` to the `results`, and writes `review` pages, the `index` and the `export`.

mod breakdown;
mod clusters;
mod dates;
mod download;
pub mod export;
mod extensions;
mod feedback;
pub mod folder;
pub mod gradebook;
mod groups;
mod index;
pub mod job;
mod layout;
mod matching;
mod member;
pub mod merge;
mod names;
mod overrides;
mod platform_state;
mod policy;
mod publish;
mod record;
pub mod results;
mod review;
mod roster;
mod row;
mod run;
mod shard;
mod sheet;
mod student_table;
mod students;
pub mod summary;
mod symptom;
mod worksheet;
