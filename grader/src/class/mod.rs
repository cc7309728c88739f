//! Grades a whole class, from a course system's download to its gradebook.
//!
//! download → layout → students → run → results → pages, export, summary

pub mod dates;
pub mod download;
pub mod export;
pub mod folder;
pub mod layout;
pub mod merge;
mod names;
pub mod overrides;
mod pages;
pub mod results;
pub mod roster;
pub mod run;
pub mod shard;
mod sheet;
pub mod students;
pub mod summary;
