//! Results go to standard output; progress, notes and errors to standard error.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};

use crate::render::github;
use crate::render::style::{BAD, FAINT, NOTICE, paint};
use crate::util::error::{IoContext, Result};

const CLEAR_LINE: &str = "\r\x1B[K";

pub fn out(text: &str) -> Result<()> {
    out_with_commands(&harmless(text))
}

/// Like [`out`], for text whose workflow commands are our own.
///
/// A reader that has left, as `head` does, is no error: the exit status still tells the result.
pub fn out_with_commands(text: &str) -> Result<()> {
    progress("");
    let mut stdout = anstream::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.cannot("write to", "standard output"),
    }
}

pub fn line(text: impl AsRef<str>) -> Result<()> {
    out(&format!("{}\n", text.as_ref()))
}

pub fn note(text: &str) {
    aside(&paint(FAINT, format!("note: {text}")));
}

pub fn warning(text: &str) {
    aside(&format!("{} {text}", paint(NOTICE.bold(), "warning:")));
}

pub fn error(text: &str) {
    aside(&format!("{} {text}", paint(BAD.bold(), "error:")));
}

/// Shows `text` until the next thing is printed, on a terminal only.
pub fn progress(text: &str) {
    if io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb") {
        let _ = write!(
            anstream::AutoStream::always(io::stderr()),
            "{CLEAR_LINE}{text}"
        );
    }
}

fn aside(text: &str) {
    progress("");
    let _ = writeln!(anstream::stderr(), "{}", harmless(text));
}

/// GitHub's runner obeys what a step prints, in any format, and we print what students wrote.
fn harmless(text: &str) -> Cow<'_, str> {
    match std::env::var_os("GITHUB_ACTIONS") {
        Some(_) => github::defused(text).into(),
        None => text.into(),
    }
}
