//! Finds the conditions under which the work always fails: one to three tags, such that every trial
//! that has them all failed.

mod cover;
pub mod joined;
mod record;
pub mod separate;
mod table;
mod wording;
