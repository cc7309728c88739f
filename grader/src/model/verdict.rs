use serde::{Deserialize, Serialize};

/// How a case, a group or an exercise ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Passed,
    WrongOutput,
    AssertionFailed,
    NotImplemented,
    Panicked,
    Exception,
    Crashed,
    TimedOut,
    MemoryLimit,
    OutputLimit,
    CompileError,
    ApiMismatch,
    ExtraPublic,
    Warnings,
    MissingFile,
    Skipped,
    #[default]
    NotRun,
    GraderError,
}

impl Verdict {
    /// Whether the work was tried, and did not pass.
    pub fn is_failure(self) -> bool {
        !matches!(
            self,
            Self::Passed | Self::Skipped | Self::NotRun | Self::GraderError
        )
    }

    /// Whether code that is written, and no `todo!()`, failed.
    pub fn is_defect(self) -> bool {
        self.is_failure() && self != Self::NotImplemented
    }

    /// Whether a limit cut the run short.
    pub fn is_limit(self) -> bool {
        matches!(self, Self::TimedOut | Self::MemoryLimit | Self::OutputLimit)
    }

    /// Whether it is a panic, or what other languages have for one.
    pub fn is_uncaught(self) -> bool {
        matches!(self, Self::Panicked | Self::Exception)
    }

    /// Only Rust panics. Files of version 0.1 say `panicked` in every language.
    pub fn in_language(self, language: &str) -> Self {
        match self {
            Self::Panicked if language != "rust" => Self::Exception,
            other => other,
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::WrongOutput => "wrong output",
            Self::AssertionFailed => "fails the test",
            Self::Warnings => "has warnings",
            Self::NotImplemented => "not implemented yet",
            Self::Panicked => "panicked",
            Self::Exception => "threw an exception",
            Self::Crashed => "crashed",
            Self::TimedOut => "took too long",
            Self::MemoryLimit => "used too much memory",
            Self::OutputLimit => "printed too much",
            Self::CompileError => "does not compile",
            Self::ApiMismatch => "does not match the required signatures",
            Self::ExtraPublic => "makes too much public",
            Self::MissingFile => "a file is missing",
            Self::Skipped => "skipped",
            Self::NotRun => "not run",
            Self::GraderError => "the grader failed",
        }
    }
}
