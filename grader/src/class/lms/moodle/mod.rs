//! Moodle: its download, and the grading worksheet that comes from it and goes back.

mod comment;
pub mod download;
pub mod import;
pub mod worksheet;
