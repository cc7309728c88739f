//! Moodle.

pub mod download;
pub mod import;
pub mod worksheet;
