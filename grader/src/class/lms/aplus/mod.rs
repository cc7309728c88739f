//! A+.

pub mod download;
pub mod import;
