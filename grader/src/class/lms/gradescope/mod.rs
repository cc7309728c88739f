//! Gradescope: its download, and an autograder for it.

pub mod download;
pub mod export;
