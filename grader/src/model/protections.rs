//! What kept a submission from the answers and from the machine.

use serde::{Deserialize, Serialize};

/// Which protections held.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Protections {
    /// How the course's files were kept from the code.
    pub files: Isolation,
    /// Whether a filter refused the network, and signals to other processes.
    pub syscalls: bool,
    pub environment: bool,
    pub memory: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Isolation {
    Landlock,
    OtherUser,
    #[default]
    None,
}
