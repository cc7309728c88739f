//! What people read: the pages among the results, and the summary in the terminal.

pub mod breakdown;
mod catches;
pub mod feedback;
pub mod index;
pub mod review;
pub mod summary;
