//! Decides whether an output is right, and shows where a wrong one differs.

pub mod diff;
pub mod excerpt;
