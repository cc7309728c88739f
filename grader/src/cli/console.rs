//! Results go to standard output; progress, notes and errors to standard error.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};

use crossterm::cursor::MoveToColumn;
use crossterm::execute;
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};

use crate::render::github;
use crate::render::layout::Layout;
use crate::render::style::{BAD, FAINT, NOTICE, paint};
use crate::util::error::{IoContext, Result};

/// Whether `stream` is a terminal on which the cursor can be moved.
pub fn is_screen(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// The columns and rows of the terminal that results go to, if they go to one.
pub fn size() -> Option<(usize, usize)> {
    size_of(&io::stdout())
}

fn size_of(stream: &impl IsTerminal) -> Option<(usize, usize)> {
    let size = is_screen(stream).then(terminal::window_size)?;
    let size = size.map(|size| (size.columns, size.rows));
    // Windows has no `window_size`; elsewhere `size` would start `tput` for a size of 0.
    let (columns, rows) = size.or_else(|_| terminal::size()).ok()?;
    (columns > 0 && rows > 0).then(|| (columns.into(), rows.into()))
}

pub fn layout() -> Layout {
    layout_of(&io::stdout())
}

pub fn layout_of(stream: &impl IsTerminal) -> Layout {
    size_of(stream).map_or(Layout::UNLIMITED, |(columns, _)| Layout::of_width(columns))
}

/// For people to read.
pub fn out(text: &str) -> Result<()> {
    verbatim(&layout().padded(text))
}

/// For code and data, in which every space counts.
pub fn verbatim(text: &str) -> Result<()> {
    out_with_commands(&harmless(text))
}

/// Like [`verbatim`], for text whose workflow commands are our own.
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
    if is_screen(&io::stderr()) {
        // Only one row can be cleared again.
        let rows = layout_of(&io::stderr()).folded(vec![text.to_owned()]);
        let text = rows.first().map_or("", String::as_str);
        let clear = Clear(ClearType::CurrentLine);
        // With the cursor at the start, a progress bar draws over it.
        let start = MoveToColumn(0);
        let _ = execute!(io::stderr(), start, clear, Print(text), start);
    }
}

pub fn aside(text: &str) {
    progress("");
    let text = layout_of(&io::stderr()).padded(text);
    let _ = writeln!(anstream::stderr(), "{}", harmless(&text));
}

/// GitHub's runner obeys what a step prints, in any format, and we print what students wrote.
fn harmless(text: &str) -> Cow<'_, str> {
    match std::env::var_os("GITHUB_ACTIONS") {
        Some(_) => github::defused(text).into(),
        None => text.into(),
    }
}
