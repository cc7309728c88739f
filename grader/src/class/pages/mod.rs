//! What people read: the pages among the results, and the summary in the terminal.

pub mod breakdown;
mod catches;
mod colour;
pub mod feedback;
pub mod index;
mod listing;
pub mod marking;
pub mod review;
pub mod summary;
