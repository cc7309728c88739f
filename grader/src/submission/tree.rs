//! Reads a file, a folder or an archive into memory. No name in it ever reaches the disk.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind::{QuotaExceeded, StorageFull};
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use super::archive::{Archive, Member, leads_out};
use super::imports::reachable;
use crate::course::Exercise;
use crate::course::language::Language;
use crate::course::layout::is_litter;
pub use crate::course::profile::extension;
use crate::util::error::{Error, IoContext, Result};
use crate::util::files;

/// The most source that one submission may have.
pub const MAX_SOURCE: usize = 1 << 20;
/// The most that is read while looking for it: a repository holds other exercises too.
const MAX_READ: usize = 32 << 20;
const MAX_ENTRIES: usize = 100_000;
const MAX_ARCHIVES: usize = 16;
const MAX_PACKED: u64 = 512 << 20;
const MAX_DEPTH: usize = 2;

/// What was handed in, by path with `/`.
#[derive(Default)]
pub struct Tree {
    pub files: BTreeMap<String, Entry>,
    /// Goes before each path, to make it one that the user knows.
    pub prefix: String,
    /// The file that the user pointed at, which is the main one whatever its name.
    pub chosen: Option<String>,
    bytes_read: usize,
    archives_met: usize,
    bytes_packed: u64,
    /// How many archives enclose the file that is being added.
    depth: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Entry {
    Source(Vec<u8>),
    /// It is there but was not read, for the reason given.
    Refused(String),
    /// Of a kind that no language of the exercise uses.
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    Follow,
    Refuse,
}

impl Tree {
    /// The inner error is the submitter's: an archive that cannot be read, or a limit passed.
    pub fn read(exercise: &Exercise, path: &Path) -> Result<Result<Self, String>> {
        if fs::metadata(path).cannot("read", path)?.is_dir() {
            return match Self::from_folder(exercise, path, Links::Refuse) {
                Err(Error::Io { source, .. }) if is_past_limit(&source) => {
                    Ok(Err(format!("this cannot be graded: {source}")))
                }
                other => other.map(Ok),
            };
        }
        let mut file = BufReader::new(fs::File::open(path).cannot("read", path)?);
        let Some(format) = Archive::sniff(&mut file).cannot("read", path)? else {
            return Self::from_file(exercise, path).map(Ok);
        };
        let mut tree = Self {
            prefix: format!("{}/", files::shown(path)),
            depth: 1,
            archives_met: 1,
            ..Self::default()
        };
        let read = format.each_member(file, &mut |name, member| tree.add(exercise, name, member));
        Ok(match read {
            Ok(()) => Ok(tree),
            Err(error) if is_past_limit(&error) => Err(format!("this cannot be graded: {error}")),
            Err(error) => Err(format!("this archive cannot be read: {error}")),
        })
    }

    pub fn from_folder(exercise: &Exercise, folder: &Path, links: Links) -> Result<Self> {
        let mut tree = Self {
            prefix: prefix_for(folder),
            ..Self::default()
        };
        let mut pending =
            Vec::from_iter(folder.is_dir().then(|| (folder.to_owned(), String::new())));
        while let Some((folder, prefix)) = pending.pop() {
            for entry in fs::read_dir(&folder).cannot("read", &folder)? {
                let path = entry.cannot("read", &folder)?.path();
                let name = format!("{prefix}{}", path.file_name().unwrap_or_default().display());
                let is_link = path.is_symlink();
                if is_passed_over(&name) {
                } else if is_link && (links == Links::Refuse || !path.is_file()) {
                    tree.add(exercise, &name, Member::Link)
                        .cannot("read", &path)?;
                } else if path.is_dir() {
                    pending.push((path, format!("{name}/")));
                } else if path.is_file() && (links == Links::Refuse || !is_archive(&name)) {
                    let mut file = Unopened(&path, None);
                    tree.add(exercise, &name, Member::File(&mut file))
                        .cannot("read", &path)?;
                }
            }
        }
        Ok(tree)
    }

    /// A file's path as the user knows it.
    pub fn shown(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    /// One file, and the files beside it that it refers to.
    fn from_file(exercise: &Exercise, path: &Path) -> Result<Self> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let name = path.file_name().unwrap_or_default().display().to_string();
        let mut tree = Self {
            prefix: prefix_for(folder),
            chosen: Some(name.clone()),
            ..Self::default()
        };
        let entry = tree.load(&mut Unopened(path, None)).cannot("read", path)?;
        tree.files.insert(name.clone(), entry);
        let language = exercise.language_of(&name);
        let Some(profile) = language.unwrap_or(&exercise.languages[0]).profile else {
            return Ok(tree);
        };
        reachable(profile, &[&name], |other| {
            let mut steps = Path::new(other).ancestors();
            let is_link = |step: &Path| step != Path::new("") && folder.join(step).is_symlink();
            let path = folder.join(other);
            if other != name && path.is_file() && !steps.any(is_link) {
                let entry = tree.load(&mut Unopened(&path, None)).ok()?;
                tree.files.insert(other.to_owned(), entry);
            }
            tree.source(other).map(Vec::from)
        });
        // The other files that the exercise asks for are taken even if nothing refers to them.
        for other in language.iter().flat_map(|language| &language.files()[1..]) {
            let path = folder.join(Path::new(other).file_name().unwrap_or_default());
            if path.is_file() && !path.is_symlink() {
                let entry = tree.load(&mut Unopened(&path, None));
                let name = files::name_in(folder, &path);
                tree.files.insert(name, entry.cannot("read", &path)?);
            }
        }
        Ok(tree)
    }

    /// The contents of a file, if it was read.
    pub fn source(&self, name: &str) -> Option<&[u8]> {
        match self.files.get(name)? {
            Entry::Source(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// Takes note of a file, and reads it if it may be source or hold some.
    ///
    /// An error that [`is_past_limit`] is the submitter's own.
    pub fn add(&mut self, exercise: &Exercise, name: &str, member: Member) -> io::Result<()> {
        self.add_in(exercise, "", name, member)
    }

    fn add_in(
        &mut self,
        exercise: &Exercise,
        archive: &str,
        name: &str,
        member: Member,
    ) -> io::Result<()> {
        let name = name.replace('\\', "/");
        let leaves = leads_out(&name);
        let name = format!("{archive}{}", name.trim_start_matches("./"));
        if !leaves && is_passed_over(&name) {
            return Ok(());
        }
        if self.files.len() >= MAX_ENTRIES {
            return Err(past_limit(&format!("it has more than {MAX_ENTRIES} files")));
        }
        let entry = match member {
            Member::Folder => return Ok(()),
            _ if leaves => refused("its path leads out of the submission"),
            Member::Link => refused("it is a link, and links are not followed"),
            Member::File(contents) if may_be_source(exercise, &name) => self.load(contents)?,
            Member::File(contents) if is_archive(&name) => {
                match self.open(exercise, &name, contents)? {
                    Ok(()) => return Ok(()),
                    Err(reason) => Entry::Refused(reason),
                }
            }
            Member::File(_) if is_other_archive(&name) => {
                refused("only zip and tar archives are opened")
            }
            Member::File(_) => Entry::Other,
        };
        self.files.insert(name, entry);
        Ok(())
    }

    /// Adds the files of an archive as if it were a folder, or none of them and says why.
    fn open(
        &mut self,
        exercise: &Exercise,
        name: &str,
        contents: &mut dyn Read,
    ) -> io::Result<Result<(), String>> {
        self.archives_met += 1;
        if self.depth >= MAX_DEPTH {
            return Ok(Err(format!("archives are opened only {MAX_DEPTH} deep")));
        } else if self.archives_met > MAX_ARCHIVES {
            // To pass over the rest would let their order decide what is graded.
            return Err(past_limit(&format!(
                "it has more than {MAX_ARCHIVES} archives"
            )));
        }
        // A zip is read from its end, and may be too large to keep in memory.
        let mut copy = tempfile::tempfile()?;
        let room = (MAX_PACKED + 1).saturating_sub(self.bytes_packed);
        self.bytes_packed += io::copy(&mut contents.take(room), &mut copy)?;
        if self.bytes_packed > MAX_PACKED {
            return Err(past_limit("its archives are larger than 512 MiB in all"));
        }
        copy.rewind()?;
        let Some(format) = Archive::sniff(&mut copy)? else {
            return Ok(Err("it is neither a zip nor a tar archive".to_owned()));
        };
        let inside = format!("{name}/");
        self.depth += 1;
        let read = format.each_member(BufReader::new(copy), &mut |name, member| {
            self.add_in(exercise, &inside, name, member)
        });
        self.depth -= 1;
        match read {
            Ok(()) => Ok(Ok(())),
            Err(error) if matches!(error.kind(), StorageFull | QuotaExceeded) => Err(error),
            Err(error) => {
                self.files.retain(|name, _| !name.starts_with(&inside));
                Ok(Err(format!("this archive cannot be read: {error}")))
            }
        }
    }

    fn load(&mut self, contents: &mut dyn Read) -> io::Result<Entry> {
        if self.bytes_read > MAX_READ {
            return Ok(refused("more than 32 MiB of source came before it"));
        }
        let mut bytes = Vec::new();
        contents
            .take(MAX_SOURCE as u64 + 1)
            .read_to_end(&mut bytes)?;
        self.bytes_read += bytes.len();
        let fits = bytes.len() <= MAX_SOURCE;
        Ok(if fits {
            Entry::Source(bytes)
        } else {
            refused("it is larger than 1 MiB")
        })
    }
}

fn past_limit(cause: &str) -> io::Error {
    io::Error::new(QuotaExceeded, cause)
}

/// Whether the work is past one of our limits. A disk's quota is not the student's fault.
pub fn is_past_limit(error: &io::Error) -> bool {
    error.kind() == QuotaExceeded && error.raw_os_error().is_none()
}

fn refused(reason: &str) -> Entry {
    Entry::Refused(reason.to_owned())
}

/// Opens a file only if somebody reads it.
pub struct Unopened<'a>(pub &'a Path, pub Option<fs::File>);

impl Read for Unopened<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.1 {
            Some(file) => file.read(buffer),
            None => self.1.insert(fs::File::open(self.0)?).read(buffer),
        }
    }
}

fn prefix_for(folder: &Path) -> String {
    match files::shown(folder).trim_end_matches('/') {
        "." => String::new(),
        shown => format!("{shown}/"),
    }
}

pub fn is_passed_over(name: &str) -> bool {
    name.split('/')
        .any(|part| part.starts_with('.') || is_litter(part))
}

pub fn is_archive(name: &str) -> bool {
    ["zip", "tar", "tgz", "gz"].contains(&&*extension(name))
}

/// An archive of a kind that is not opened.
pub fn is_other_archive(name: &str) -> bool {
    ["7z", "rar", "xz", "bz2", "zst"].contains(&&*extension(name))
}

/// A file of one of the exercise's languages. Text counts in src/ alone, where code may read it in.
pub fn may_be_source(exercise: &Exercise, name: &str) -> bool {
    let kind = extension(name);
    let mut required = exercise.languages.iter().flat_map(Language::files);
    let is_taken = match &*kind {
        "txt" => name.split('/').any(|part| part == "src"),
        _ => exercise.languages.iter().any(|one| one.takes_along(name)),
    };
    is_taken || required.any(|file| extension(file) == kind)
}
