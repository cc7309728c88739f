//! One test: what the program is given, what it must do, and how that is compared.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Ending, Limits};
use crate::util::digest::Digest;
use crate::util::files::Files;

#[derive(Clone)]
pub struct Case {
    /// `group/case`.
    pub name: String,
    /// Its folder, or its `.in` file. None for a generated case.
    pub path: Option<PathBuf>,
    pub input: Input,
    pub expected: Expected,
    pub compare: Compare,
    pub limits: Limits,
    pub hint: Option<String>,
    /// Its trial's, if it is just one.
    pub tags: String,
}

#[derive(Clone, Default)]
pub struct Input {
    pub stdin: Vec<u8>,
    pub args: Vec<String>,
    /// What the working folder holds at the start.
    pub files: Files,
    pub collect: Collect,
    pub feed: Feed,
}

/// How a program gets its standard input.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Feed {
    #[default]
    File,
    /// A line for each read. It is a file all the same where the sandbox cannot see reads.
    Terminal,
    /// From the interactor, which alone sees `stdin`.
    Interactor,
}

/// Which files to read from the working folder at the end.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Collect {
    #[default]
    Nothing,
    Named(Vec<String>),
    /// All that are new or changed. For the course's own programs, which leave few.
    Changed,
}

/// A stream that is None is not looked at.
#[derive(Clone, Default)]
pub struct Expected {
    pub stdout: Option<Vec<u8>>,
    /// For a dialogue, where in `stdout` each line of the input is typed.
    pub typed_at: Option<Vec<usize>>,
    pub stderr: Option<Vec<u8>>,
    pub written: Files,
    pub exit: Exit,
}

/// The exit status that a case wants.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Exit {
    #[default]
    Zero,
    Nonzero,
    Status(u8),
}

/// Which differences are overlooked. By default, none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Compare {
    pub by: Unit,
    pub ignore_case: bool,
    pub prompts: Prompts,
    pub absolute_tolerance: Option<Tolerance>,
    pub relative_tolerance: Option<Tolerance>,
    /// A program among the exercise's fixtures that judges the standard output.
    pub checker: Option<String>,
    /// One that talks with the work, and judges it.
    pub interactor: Option<String>,
    /// For either of those.
    pub checker_args: Vec<String>,
    /// If set, that program scores each right answer, and this is the score for the whole case.
    pub max_score: Option<f64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prompts {
    #[default]
    Exact,
    /// Overlooks the unfinished line that stands before a read.
    Any,
}

impl Compare {
    /// The checker or the interactor.
    pub fn program(&self) -> Option<&String> {
        self.checker.as_ref().or(self.interactor.as_ref())
    }

    /// What that program is called.
    pub fn role(&self) -> &'static str {
        self.interactor.as_ref().map_or("checker", |_| "interactor")
    }

    /// What this rule needs, for a case that is no dialogue.
    pub fn feed(&self) -> Feed {
        match (&self.interactor, self.prompts) {
            (Some(_), _) => Feed::Interactor,
            (None, Prompts::Any) => Feed::Terminal,
            (None, Prompts::Exact) => Feed::File,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    #[default]
    Bytes,
    /// Overlooks white space at the end of each line, and of the output.
    Lines,
    /// Words, however they are spaced.
    Tokens,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Tolerance(pub f64);

impl TryFrom<f64> for Tolerance {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        let fits = number.is_finite() && number >= 0.0;
        fits.then_some(Self(number))
            .ok_or("a tolerance is a number that is 0 or more")
    }
}

impl Case {
    /// A case that is on no disk, and whose answer the reference has yet to give.
    pub fn generated(name: String, stdin: Vec<u8>, limits: Limits, compare: Compare) -> Self {
        Self {
            name,
            path: None,
            input: Input {
                stdin,
                feed: compare.feed(),
                ..Input::default()
            },
            expected: Expected::default(),
            compare,
            limits,
            hint: None,
            tags: String::new(),
        }
    }

    /// Whether its input comes in reply to the program, and not as one text.
    pub fn is_conversation(&self) -> bool {
        self.expected.typed_at.is_some() || self.input.feed == Feed::Interactor
    }
}

impl Input {
    pub fn digest(&self) -> Digest {
        let digest = Digest::default().with(&self.stdin).with_files(&self.files);
        digest.with(format!(
            "{:?} {:?} {:?}",
            self.args, self.collect, self.feed
        ))
    }
}

impl Expected {
    /// The standard output; empty if any will do.
    pub fn stdout(&self) -> &[u8] {
        self.stdout.as_deref().unwrap_or_default()
    }
}

impl Exit {
    pub fn accepts(self, ending: Ending) -> bool {
        match (self, ending) {
            (Self::Zero, Ending::Exited(status)) => status == 0,
            (Self::Nonzero, Ending::Exited(status)) => status != 0,
            (Self::Status(wanted), Ending::Exited(status)) => status == i32::from(wanted),
            _ => false,
        }
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Zero => f.write_str("0"),
            Self::Nonzero => f.write_str("nonzero"),
            Self::Status(status) => status.fmt(f),
        }
    }
}
