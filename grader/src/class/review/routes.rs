//! What each address gives. A name in it is looked up among the results, and never opened as a path.

use serde_json::json;

use super::session::{Outcome, Request, Session};
use crate::class::download::others::is_text;
use crate::class::results::folder::{FEEDBACK, INDEX, OTHER_FILES, REVIEW, SUBMISSIONS};
use crate::class::results::grades_csv;
use crate::submission::tree::extension;
use crate::util::error::Result;
use crate::util::{files, text};

pub const TEXT: &str = "text/plain; charset=utf-8";
const HTML: &str = "text/html; charset=utf-8";
/// A browser saves this, and shows nothing of it.
pub const DOWNLOAD: &str = "application/octet-stream";

pub struct Reply {
    pub status: u16,
    pub kind: &'static str,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn refusal(status: u16, cause: impl Into<String>) -> Self {
        let (kind, body) = (TEXT, cause.into().into_bytes());
        Self { status, kind, body }
    }

    fn of(kind: &'static str, body: impl Into<Vec<u8>>) -> Self {
        let (status, body) = (200, body.into());
        Self { status, kind, body }
    }

    /// Only these may run scripts.
    pub fn is_our_page(&self) -> bool {
        self.kind == HTML
    }
}

/// None if there is nothing at `path`, which has no slash at its start.
pub fn get(session: &mut Session, path: &str) -> Result<Option<Reply>> {
    session.refresh()?;
    let Some((folder, rest)) = path.split_once('/') else {
        let (name, kind) = match path {
            "" | INDEX => (INDEX, HTML),
            grades_csv::FILE => (grades_csv::FILE, DOWNLOAD),
            _ => return Ok(None),
        };
        session.catch_up()?;
        let contents = files::read(&session.folder.path.join(name))?;
        return Ok(Some(Reply::of(kind, contents)));
    };
    let page = rest.strip_suffix(".html").map(|stem| (stem, ""));
    let (stem, name) = rest.split_once('/').or(page).unwrap_or_default();
    let Some(index) = index_of(session, stem) else {
        return Ok(None);
    };
    let (row, results) = (&session.results.rows[index], &session.folder);
    Ok(match (folder, name) {
        (REVIEW, "") => Some(Reply::of(HTML, session.page(index, true)?)),
        (FEEDBACK, "") => {
            let page = results
                .path
                .join(FEEDBACK)
                .join(format!("{}.html", row.file));
            Some(Reply::of(HTML, files::read(&page)?))
        }
        (SUBMISSIONS, _) => results
            .graded(&row.file)?
            .1
            .remove(name)
            .map(|own| handed_in(name, own)),
        (OTHER_FILES, _) => results
            .other_file(row, name)?
            .map(|own| handed_in(name, own)),
        _ => None,
    })
}

/// The reply has the page as it is afterwards, for the script to take the changed parts from.
pub fn post(session: &mut Session, path: &str, body: &[u8]) -> Result<Option<Reply>> {
    let stem = path
        .strip_prefix(REVIEW)
        .and_then(|own| own.strip_prefix('/'));
    let Some(stem) = stem.and_then(|own| own.strip_suffix(".html")) else {
        return Ok(None);
    };
    let request: Request = match serde_json::from_slice(body) {
        Ok(request) => request,
        Err(error) => return Ok(Some(Reply::refusal(400, error.to_string()))),
    };
    let (status, said) = match session.change(stem, &request)? {
        Outcome::Saved(said) => (200, said),
        Outcome::Outdated(said) => (409, said),
        Outcome::Refused(said) => (422, said),
    };
    let Some(index) = index_of(session, stem) else {
        return Ok(None);
    };
    let body = json!({ "said": said, "page": session.page(index, false)? });
    let reply = Reply::of("application/json", body.to_string());
    Ok(Some(Reply { status, ..reply }))
}

fn index_of(session: &Session, stem: &str) -> Option<usize> {
    session.results.rows.iter().position(|row| row.file == stem)
}

/// A student's file is shown only as plain text or as a picture. Anything else could learn the
/// secret from its own address: a web page, an SVG drawing, and a PDF too.
fn handed_in(name: &str, contents: Vec<u8>) -> Reply {
    match &*extension(name) {
        "png" => Reply::of("image/png", contents),
        "jpg" | "jpeg" => Reply::of("image/jpeg", contents),
        "gif" => Reply::of("image/gif", contents),
        "webp" => Reply::of("image/webp", contents),
        _ if is_text(&contents) => Reply::of(TEXT, text::decode_to_string(&contents)),
        _ => Reply::of(DOWNLOAD, contents),
    }
}
