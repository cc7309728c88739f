//! The files of a hand-in that a marker cannot read as graded code, such as a report.

use std::io::{self, Cursor, Read};

use serde::{Deserialize, Serialize};

use super::Download;
use super::hand_in::HandIn;
use super::work_path::WorkPath;
use crate::submission::archive::{Archive, Member};
use crate::submission::tree::{extension, is_archive, is_installed, is_passed_over};
use crate::util::digest::Digest;
use crate::util::files::Files;
use crate::util::text;

/// For one student. A repository may hold anything.
const MAX_FILE: u64 = 32 << 20;
const MAX_READ: u64 = 96 << 20;
const MAX_ARCHIVE: u64 = 128 << 20;
const MAX_DOCUMENTS: usize = 100;
const MAX_REST: usize = 100;

/// These keep their extensions. A click on any other file must not run it, as it would a web page.
const DOCUMENTS: [&str; 19] = [
    "pdf", "png", "jpg", "jpeg", "gif", "webp", "docx", "odt", "xlsx", "ods", "pptx", "odp", "mp4",
    "zip", "tar", "tgz", "gz", "7z", "rar",
];

#[derive(Clone, Serialize, Deserialize)]
pub struct Others {
    /// Of their contents alone, since a platform may name them anew in each download.
    pub digest: String,
    pub files: Vec<OtherFile>,
    /// How many were past a limit, or could not be read.
    pub left_out: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct OtherFile {
    /// As the student called it.
    pub path: String,
    /// Its name in other-files/ID/.
    pub file: String,
}

impl OtherFile {
    pub fn is_text(&self) -> bool {
        extension(&self.file) == "txt"
    }
}

pub fn is_text(contents: &[u8]) -> bool {
    let start = &contents[..contents.len().min(8192)];
    !start.starts_with(b"%PDF") && !text::decode_to_string(start).contains('\0')
}

/// The list for the student's row, and the files under the names that it gives them.
pub fn read(
    hand_in: &HandIn,
    download: &Download,
    path: Option<&WorkPath>,
    graded: &Files,
) -> (Option<Others>, Files) {
    let picked = path.and_then(|path| {
        let mut names = Vec::new();
        each_file(hand_in, download, &mut |name, _| {
            names.push(name.to_owned());
        });
        path.pick(&names.iter().map(String::as_str).collect::<Vec<_>>())
    });
    let (mut found, mut left_out) = (Files::new(), 0);
    let (mut bytes_left, mut places) = (MAX_READ, [MAX_REST, MAX_DOCUMENTS]);
    each_file(hand_in, download, &mut |name, file| {
        if picked.as_ref().is_some_and(|own| !own.files.contains(name)) {
            return;
        }
        let places = &mut places[usize::from(is_document(name))];
        let most = if *places == 0 {
            0
        } else {
            bytes_left.min(MAX_FILE)
        };
        let mut contents = Vec::new();
        let read = file.take(most + 1).read_to_end(&mut contents);
        bytes_left = bytes_left.saturating_sub(contents.len() as u64);
        if read.is_err() || most == 0 || contents.len() as u64 > most {
            left_out += 1;
        } else if !is_graded_text(&contents, graded) {
            *places -= 1;
            found.insert(name.to_owned(), contents);
        }
    });

    let mut digests: Vec<String> = found.values().map(Digest::of).collect();
    digests.sort();
    let (mut files, mut stored) = (Vec::new(), Files::new());
    for (number, (path, contents)) in (1..).zip(found) {
        let file = stored_name(number, &path, &contents);
        stored.insert(file.clone(), contents);
        files.push(OtherFile { path, file });
    }
    let others = (!files.is_empty() || left_out > 0).then(|| Others {
        digest: Digest::of(digests.concat()),
        files,
        left_out,
    });
    (others, stored)
}

/// The grader may have changed its encoding and its line ends.
fn is_graded_text(contents: &[u8], graded: &Files) -> bool {
    let own = is_text(contents).then(|| text::decode_to_string(contents));
    own.is_some_and(|own| {
        graded
            .values()
            .any(|one| text::decode_to_string(one) == own)
    })
}

fn is_document(name: &str) -> bool {
    DOCUMENTS.contains(&&*extension(name))
}

fn stored_name(number: usize, path: &str, contents: &[u8]) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    let name = name.replace(
        |c: char| !c.is_ascii_alphanumeric() && !"-.".contains(c),
        "_",
    );
    let name = &name[name.len().saturating_sub(60)..];
    let added = match is_text(contents) {
        _ if is_document(name) => "",
        true if extension(name) == "txt" => "",
        true => ".txt",
        false => ".bin",
    };
    format!("{number}-{name}{added}")
}

/// An archive is visited as a folder, or as the file that it is if it cannot be opened.
fn each_file(hand_in: &HandIn, download: &Download, visit: &mut dyn FnMut(&str, &mut dyn Read)) {
    let mut offer = |name: &str, file: &mut dyn Read| {
        if !is_passed_over(name) && !is_installed(name) {
            visit(name, file);
        }
    };
    for (name, entry) in &hand_in.files {
        let mut unpack = || {
            let mut packed = Cursor::new(Vec::new());
            download
                .read(entry, |file| {
                    file.take(MAX_ARCHIVE).read_to_end(packed.get_mut())
                })
                .ok()?;
            let format = Archive::sniff(&mut packed).ok()??;
            let each = format.each_member(packed, &mut |inner, member| {
                if let Member::File(file) = member {
                    let inner = inner.replace('\\', "/");
                    offer(&format!("{name}/{}", inner.trim_start_matches("./")), file);
                }
                io::Result::Ok(())
            });
            each.ok()
        };
        if !is_archive(name) || unpack().is_none() {
            // A folder or a link has nothing to show.
            let _ = download.read(entry, |file| {
                offer(name, file);
                Ok(())
            });
        }
    }
}
