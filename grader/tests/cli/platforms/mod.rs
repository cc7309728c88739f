//! The formats for CI, `grader export`, and the exported entry scripts at work.

mod course;
mod export;
mod formats;
#[cfg(target_os = "linux")]
mod grading;
#[cfg(target_os = "linux")]
mod handouts;
#[cfg(target_os = "linux")]
mod hidden;
#[cfg(target_os = "linux")]
mod isolation;
#[cfg(target_os = "linux")]
mod site;
