//! The signs that the machine may have had a hand in a run.

/// A reason not to trust one run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    /// It was ended or stopped by a signal that somebody has to send, such as `SIGKILL`.
    Killed,
    /// It, or a compiler's helper, died of a signal that a defect may raise, such as `SIGSEGV`.
    Crashed,
    /// It or the grader stood still for a while, which a program that reads the clock can see.
    Suspended,
    /// Its folder had no room when it ended.
    DiskFull,
    /// It says that it found no room. Any program can say so.
    SaysNoRoom,
    /// It says that it could not start a thread or a process.
    SaysNoThreads,
}

impl Doubt {
    pub fn is_shortage(self) -> bool {
        matches!(
            self,
            Self::DiskFull | Self::SaysNoRoom | Self::SaysNoThreads
        )
    }
}
