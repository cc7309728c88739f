//! The plain data that the layers pass to each other. Nothing here reads a file or runs a program.

mod audience;
mod case;
mod command_line;
mod failure;
mod limits;
mod observation;
mod output;
mod protections;
mod report;
mod screen;
mod trial;
mod verdict;

pub use self::audience::*;
pub use self::case::*;
pub use self::command_line::*;
pub use self::failure::*;
pub use self::limits::*;
pub use self::observation::*;
pub use self::output::*;
pub use self::protections::*;
pub use self::report::*;
pub use self::screen::*;
pub use self::trial::*;
pub use self::verdict::*;
