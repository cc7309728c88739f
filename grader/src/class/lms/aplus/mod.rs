//! A+: its download, its batch assessment, and an exercise that grades inside it.

pub mod download;
pub mod export;
pub mod import;
