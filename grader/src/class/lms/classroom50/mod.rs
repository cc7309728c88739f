//! Classroom 50, and other hosts that give each student a repository.

pub mod download;
pub mod export;
