//! Gradescope.

pub mod download;
