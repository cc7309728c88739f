//! Plumbing that every layer uses. None of it knows about grading.

pub mod cancel;
pub mod digest;
pub mod error;
pub mod escape;
pub mod files;
pub mod invocation;
pub mod parallel;
pub mod text;
