//! Who is in the class, and whose work each hand-in is.

pub mod groups;
pub mod matching;
pub mod member;
pub mod roster;
pub mod students;
