//! What a course's author needs: new exercises, expected outputs, and proof that a course is sound.

pub mod bless;
mod catalogue;
mod lint;
pub mod scaffold;
pub mod verify;
