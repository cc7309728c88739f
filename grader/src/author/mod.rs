//! What a course's author needs: new exercises, expected outputs, and proof that a course is sound.

pub mod bless;
mod catalogue;
mod drawn;
mod evidence;
pub mod handout;
pub mod import;
mod lint;
mod listing;
mod samples;
pub mod scaffold;
pub mod starters;
pub mod verify;
