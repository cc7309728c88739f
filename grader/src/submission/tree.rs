//! Reads a file, a folder or an archive into memory. No name in it ever reaches the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind::{QuotaExceeded, StorageFull};
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use super::archive::{Archive, Member, leads_out};
use super::imports::{quoted_names, reachable};
use super::paths::{file_name, nearest};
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
/// The largest data file that comes along. All of them together get another [`MAX_READ`].
const MAX_DATA: usize = 4 << 20;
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
    source_read: usize,
    data_read: usize,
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
    /// Of a kind that no language of the exercise is written in. The work may read it.
    Data(Vec<u8>),
    /// The same, but too large or unreadable.
    Other,
}

impl Entry {
    pub fn source(&self) -> Option<&[u8]> {
        match self {
            Self::Source(bytes) => Some(bytes),
            _ => None,
        }
    }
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
                if is_passed_over(&name) || is_installed(&name) {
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
        let beside = files::list(&folder.join(".")).unwrap_or_default();
        let beside = || beside.iter().map(String::as_str);
        reachable(profile, &[&name], |other| {
            let other = nearest(beside(), other, "").unwrap_or(other);
            tree.add_beside(exercise, folder, other).ok()?;
            tree.source(other).map(Vec::from)
        });
        let sources = tree.files.values().filter_map(Entry::source);
        let quoted: BTreeSet<String> = sources.flat_map(quoted_names).collect();
        let named =
            beside().filter(|other| quoted.contains(&other.to_lowercase()) && !is_archive(other));
        let required = language.iter().flat_map(|language| &language.files()[1..]);
        for other in named.chain(required.map(|other| file_name(other))) {
            tree.add_beside(exercise, folder, other)
                .cannot("read", folder.join(other))?;
        }
        Ok(tree)
    }

    /// Adds the file `name` of `folder`, if that is a plain file which no link leads to.
    fn add_beside(&mut self, exercise: &Exercise, folder: &Path, name: &str) -> io::Result<()> {
        let is_link = |step: &Path| step != Path::new("") && folder.join(step).is_symlink();
        let path = folder.join(name);
        if self.files.contains_key(name)
            || !path.is_file()
            || Path::new(name).ancestors().any(is_link)
        {
            return Ok(());
        }
        self.add(exercise, name, Member::File(&mut Unopened(&path, None)))
    }

    /// The contents of a source file, if it was read.
    pub fn source(&self, name: &str) -> Option<&[u8]> {
        self.files.get(name)?.source()
    }

    /// Takes note of a file, and reads it unless it is too large.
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
        if !leaves && (is_passed_over(&name) || is_installed(&name)) {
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
            Member::File(contents) => self.load_data(contents),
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
            // If the rest were just skipped, their order would decide what is graded.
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
        if self.source_read > MAX_READ {
            return Ok(refused("more than 32 MiB of source came before it"));
        }
        let bytes = read_up_to(MAX_SOURCE, contents, &mut self.source_read)?;
        Ok(bytes.map_or_else(|| refused("it is larger than 1 MiB"), Entry::Source))
    }

    /// Most such files are of no use to the work, so one that cannot be read is no error.
    fn load_data(&mut self, contents: &mut dyn Read) -> Entry {
        if self.data_read > MAX_READ {
            return Entry::Other;
        }
        let bytes = read_up_to(MAX_DATA, contents, &mut self.data_read);
        bytes.ok().flatten().map_or(Entry::Other, Entry::Data)
    }
}

/// None if there are more than `most` bytes. What was read is added to `total`.
fn read_up_to(
    most: usize,
    contents: &mut dyn Read,
    total: &mut usize,
) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    *total += contents.take(most as u64 + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() <= most).then_some(bytes))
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

/// Whether the path alone shows that a tool made the file. Such files are many, and are never read.
pub fn is_installed(path: &str) -> bool {
    let folders = [
        "site-packages",
        "CMakeFiles",
        "meson-private",
        "node_modules",
    ];
    path.split('/').any(|part| folders.contains(&part)) || path.contains("/lib/python3.")
}

pub fn is_archive(name: &str) -> bool {
    ["zip", "tar", "tgz", "gz"].contains(&&*extension(name))
}

/// An archive of a kind that is not opened.
pub fn is_other_archive(name: &str) -> bool {
    ["7z", "rar", "xz", "bz2", "zst"].contains(&&*extension(name))
}

/// Whether it is in one of the exercise's languages, or of a kind that the exercise asks for.
pub fn may_be_source(exercise: &Exercise, name: &str) -> bool {
    let is_taken = |language: &Language| {
        let mut required = language.files().iter();
        language.takes_along(name) || required.any(|file| extension(file) == extension(name))
    };
    exercise.languages.iter().any(is_taken)
}
