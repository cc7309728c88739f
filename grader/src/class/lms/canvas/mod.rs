//! Canvas.

pub mod download;
pub mod import;
