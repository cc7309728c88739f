//! What stops the grader itself. A student's failure is never an `Error`: it is a verdict.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::Duration;
use std::{env, io};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Message(String),
    #[error("{}{}: {cause}", shown(path), line.map(|n| format!(":{n}")).unwrap_or_default())]
    File {
        path: PathBuf,
        line: Option<usize>,
        cause: String,
    },
    #[error("cannot {action} {}: {}", shown(path), plain(source))]
    Io {
        action: &'static str,
        path: PathBuf,
        source: io::Error,
    },
    /// The machine failed, not the work or the course: a kill from outside, a full disk.
    #[error("{0}")]
    Machine(String),
    /// A student's code was not run, because it could have reached the answers.
    #[error("{0}")]
    Unconfined(String),
    #[error("interrupted")]
    Cancelled,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Message(message.into())
    }

    pub fn in_file(path: &Path, line: Option<usize>, cause: impl Into<String>) -> Self {
        let (path, cause) = (path.to_owned(), cause.into());
        Self::File { path, line, cause }
    }

    /// Whether the machine failed, or lacked something that it may have a moment later.
    fn may_pass(&self) -> bool {
        use io::ErrorKind::{
            ExecutableFileBusy, OutOfMemory, QuotaExceeded, StorageFull, WouldBlock,
        };
        let kinds = [
            StorageFull,
            QuotaExceeded,
            OutOfMemory,
            WouldBlock,
            ExecutableFileBusy,
        ];
        match self {
            Self::Io { source, .. } => kinds.contains(&source.kind()),
            other => matches!(other, Self::Machine(_)),
        }
    }
}

/// Does `work` again if the machine fails under it. Each try must start from nothing.
pub fn retry<T>(mut work: impl FnMut() -> Result<T>) -> Result<T> {
    for pause in [100, 1000].map(Duration::from_millis) {
        match work() {
            Err(cause) if cause.may_pass() => log::debug!("trying again, because {cause}"),
            other => return other,
        }
        std::thread::sleep(pause);
    }
    work()
}

/// Says what was being done, and to which path, when an I/O call failed.
pub trait IoContext<T> {
    fn cannot(self, action: &'static str, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn cannot(self, action: &'static str, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|source| Error::Io {
            action,
            path: path.as_ref().to_owned(),
            source,
        })
    }
}

/// `path` as the user would type it: relative, if it is below the current folder, and with `/`.
pub fn shown(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    let path = dunce::simplified(path);
    match path.strip_prefix(&here).unwrap_or(path) {
        short if short.as_os_str().is_empty() => ".".to_owned(),
        short => short.display().to_string().replace(MAIN_SEPARATOR, "/"),
    }
}

/// An I/O error without its "(os error 2)".
fn plain(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_owned()
}

/// "; did you mean `x`?" if one of `known` is close to `typed`, else nothing.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let typed = typed.to_lowercase();
    let likeness = |name| (strsim::normalized_damerau_levenshtein(&typed, name), name);
    let nearest = known
        .into_iter()
        .map(likeness)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        Some((likeness, name)) if likeness >= 0.5 => format!("; did you mean `{name}`?"),
        _ => String::new(),
    }
}
