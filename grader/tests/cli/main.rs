//! The grader, run as a user would on tiny scratch courses. tests/course tests the shipped course.
//!
//! These are one program, so that they are linked once and keep every core busy. Add a module here.
//! One whose exercises are in `sh` is for Unix, and one that needs confinement is for Linux.

#[path = "../common/mod.rs"]
mod common;

mod api;
mod authoring;
#[cfg(unix)]
mod cases;
#[cfg(unix)]
mod checkers;
#[cfg(target_os = "linux")]
mod class;
#[cfg(target_os = "linux")]
mod confinement;
mod diagnosis;
#[cfg(target_os = "linux")]
mod dialogues;
mod editor;
#[cfg(unix)]
mod flags;
#[cfg(unix)]
mod import;
#[cfg(target_os = "linux")]
mod interactors;
#[cfg(unix)]
mod languages;
#[cfg(unix)]
mod limits;
#[cfg(target_os = "linux")]
mod machine;
#[cfg(unix)]
mod platforms;
#[cfg(unix)]
mod pointers;
#[cfg(unix)]
mod prepared;
mod progress;
#[cfg(unix)]
mod reference;
mod refusals;
#[cfg(unix)]
mod release;
#[cfg(unix)]
mod scores;
mod selection;
#[cfg(unix)]
mod student;
#[cfg(unix)]
mod templates;
#[cfg(unix)]
mod trials;
#[cfg(unix)]
mod unit_tests;
mod verdicts;
#[cfg(target_os = "linux")]
mod watch;
mod workspace;
