//! Who is in the class, and whose work each hand-in is.

mod columns;
mod groups;
pub mod headings;
pub mod matching;
pub mod member;
pub mod roster;
pub mod students;
