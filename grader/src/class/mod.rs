//! Grades a whole class, from a course system's download to its gradebook.
//!
//! download → layout → students → session (marker, memo) → ledger → pages, import, summary

pub mod download;
pub mod folder;
pub mod import;
pub mod layout;
pub mod ledger;
pub mod marker;
mod memo;
pub mod merge;
mod names;
pub mod overrides;
mod pages;
pub mod roster;
pub mod session;
pub mod shard;
mod sheet;
pub mod students;
pub mod summary;
