//! Writes commands that work when pasted, however the grader was started.

use std::env;
use std::path::{Path, PathBuf};

/// A command line under construction.
#[derive(Clone)]
pub struct Invocation {
    words: Vec<String>,
    /// `--course DIR`, if the user gave it. It goes last, out of the way.
    course: Vec<String>,
}

impl Invocation {
    /// The grader, started as it was this time.
    pub fn current(course: Option<&Path>) -> Self {
        let typed = PathBuf::from(env::args_os().next().unwrap_or("grader".into()));
        let words = if started_by_cargo_here() {
            vec!["cargo".to_owned(), "grader".to_owned()]
        } else if cfg!(windows) && is_on_the_path() {
            // PowerShell passes the full path, and would not run it again if it is in quotes.
            Self::installed().words
        } else {
            vec![typed.display().to_string()]
        };
        let flag = course.map(|dir| ["--course".to_owned(), dir.display().to_string()]);
        Self {
            words,
            course: flag.into_iter().flatten().collect(),
        }
    }

    /// The grader, for a reader in another folder: by name if the PATH has it, else by path.
    pub fn from_anywhere() -> Self {
        match env::current_exe().and_then(dunce::canonicalize) {
            Ok(path) if !is_on_the_path() => Self {
                words: vec![path.display().to_string()],
                course: Vec::new(),
            },
            _ => Self::installed(),
        }
    }

    /// The grader, for a reader on another machine.
    pub fn installed() -> Self {
        Self {
            words: vec!["grader".to_owned()],
            course: Vec::new(),
        }
    }

    pub fn with<S: Into<String>>(&self, words: impl IntoIterator<Item = S>) -> Self {
        let mut longer = self.clone();
        longer.words.extend(words.into_iter().map(Into::into));
        longer
    }
}

impl std::fmt::Display for Invocation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let words: Vec<String> = self
            .words
            .iter()
            .chain(&self.course)
            .map(|w| quote(w))
            .collect();
        f.write_str(&words.join(" "))
    }
}

/// `word` as one word of a shell command.
pub fn quote(word: &str) -> String {
    let plain =
        |c: char| c.is_alphanumeric() || "-_./:=".contains(c) || (cfg!(windows) && c == '\\');
    if !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else if cfg!(windows) {
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Whether `grader` on the PATH is this very program.
fn is_on_the_path() -> bool {
    let real = |path: PathBuf| path.canonicalize().ok();
    let this = env::current_exe().ok().and_then(real);
    this.is_some() && crate::util::files::find_program("grader").and_then(real) == this
}

/// Whether `cargo run` started us inside our checkout, where the `cargo grader` alias is known.
fn started_by_cargo_here() -> bool {
    let is_ours = env::var("CARGO_PKG_NAME").is_ok_and(|name| name == env!("CARGO_PKG_NAME"));
    let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let checkout = package.as_deref().and_then(Path::parent);
    is_ours
        && checkout
            .zip(env::current_dir().ok())
            .is_some_and(|(root, here)| here.starts_with(root))
}
