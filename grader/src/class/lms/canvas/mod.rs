//! Canvas.

pub mod download;
pub mod gradebook;
pub mod import;
