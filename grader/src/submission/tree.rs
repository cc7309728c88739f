//! Reads a file, a folder or an archive into memory. Nothing is ever unpacked to disk.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use flate2::read::GzDecoder;
use regex_lite::Regex;

use crate::course::Exercise;
use crate::course::language::Language;
use crate::course::layout::is_litter;
use crate::error::{IoContext, Result};
use crate::files;

/// The most source that one submission may have.
pub const MOST_SOURCE: usize = 1 << 20;
/// The most that is read while looking for it: a repository holds other exercises too.
const MOST_READ: usize = 32 << 20;
const MOST_ENTRIES: usize = 100_000;
const MOST_UNPACKED: u64 = 2 << 30;

/// What was handed in, by path with `/`.
#[derive(Default)]
pub struct Tree {
    pub files: BTreeMap<String, Entry>,
    /// Goes before each path, to make it one that the user knows.
    pub prefix: String,
    /// The file that the user pointed at, which is the main one whatever its name.
    pub chosen: Option<String>,
    bytes_read: usize,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Entry {
    Source(Vec<u8>),
    /// It is there but was not read, for the reason given.
    Refused(&'static str),
    /// Of a kind that no language of the exercise uses.
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    Follow,
    Refuse,
}

impl Tree {
    /// The inner error is the submitter's: an archive that cannot be read.
    pub fn read(exercise: &Exercise, path: &Path) -> Result<Result<Self, String>> {
        if fs::metadata(path).cannot("read", path)?.is_dir() {
            return Self::from_folder(exercise, path, Links::Refuse).map(Ok);
        }
        let mut file = BufReader::new(fs::File::open(path).cannot("read", path)?);
        let Some(format) = Archive::sniff(&mut file).cannot("read", path)? else {
            return Self::from_file(exercise, path).map(Ok);
        };
        let mut tree = Self {
            prefix: format!("{}/", files::shown(path)),
            ..Self::default()
        };
        let read = format.each_file(file, &mut |name, contents| {
            tree.add(exercise, name, contents)
        });
        Ok(read
            .map(|()| tree)
            .map_err(|error| format!("this archive cannot be read: {error}")))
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
                    tree.add(exercise, &name, None).cannot("read", &path)?;
                } else if path.is_dir() {
                    pending.push((path, format!("{name}/")));
                } else if path.is_file() {
                    let mut file = Unopened(&path, None);
                    tree.add(exercise, &name, Some(&mut file))
                        .cannot("read", &path)?;
                }
            }
        }
        Ok(tree)
    }

    /// One file and, if it is Rust, the modules beside it that it declares.
    fn from_file(exercise: &Exercise, path: &Path) -> Result<Self> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let name = path.file_name().unwrap_or_default().display().to_string();
        let mut tree = Self {
            prefix: prefix_for(folder),
            chosen: Some(name.clone()),
            ..Self::default()
        };
        let declaration = Regex::new(r"\bmod\s+(\w+)\s*;").expect("the pattern is valid");
        let is_rust = exercise
            .languages
            .iter()
            .any(|language| language.name() == "rust");
        let mut pending = vec![(name, String::new())];
        while let Some((name, modules_in)) = pending.pop() {
            let path = folder.join(&name);
            let entry = tree
                .load(&mut Unopened(&path, None))
                .cannot("read", &path)?;
            if let (Entry::Source(bytes), true) = (&entry, is_rust) {
                for module in declaration.captures_iter(&String::from_utf8_lossy(bytes)) {
                    let stem = format!("{modules_in}{}", &module[1]);
                    let is_plain_file = |name: &String| {
                        let mut steps = Path::new(name)
                            .ancestors()
                            .filter(|step| *step != Path::new(""));
                        folder.join(name).is_file()
                            && !steps.any(|step| folder.join(step).is_symlink())
                    };
                    let names = [format!("{stem}.rs"), format!("{stem}/mod.rs")].into_iter();
                    let new = names
                        .filter(is_plain_file)
                        .filter(|name| !tree.files.contains_key(name));
                    pending.extend(new.map(|name| (name, format!("{stem}/"))));
                }
            }
            tree.files.insert(name, entry);
        }
        Ok(tree)
    }

    /// Takes note of a file, and reads it if it may be source. A link has no `contents`.
    pub fn add(
        &mut self,
        exercise: &Exercise,
        name: &str,
        contents: Option<&mut dyn Read>,
    ) -> io::Result<()> {
        let name = name.replace('\\', "/");
        let leaves = name.starts_with('/')
            || name
                .split('/')
                .any(|part| part == ".." || part.ends_with(':'));
        let name = name.trim_start_matches("./");
        if !leaves && is_passed_over(name) {
            return Ok(());
        }
        if self.files.len() >= MOST_ENTRIES {
            return Err(io::Error::other(format!(
                "it has more than {MOST_ENTRIES} files"
            )));
        }
        let entry = match contents {
            _ if leaves => Entry::Refused("its path leads out of the submission"),
            None => Entry::Refused("it is a link, and links are not followed"),
            Some(contents) if may_be_source(exercise, name) => self.load(contents)?,
            Some(_) => Entry::Other,
        };
        self.files.insert(name.to_owned(), entry);
        Ok(())
    }

    fn load(&mut self, contents: &mut dyn Read) -> io::Result<Entry> {
        if self.bytes_read > MOST_READ {
            return Ok(Entry::Refused("more than 32 MiB of source came before it"));
        }
        let mut bytes = Vec::new();
        contents
            .take(MOST_SOURCE as u64 + 1)
            .read_to_end(&mut bytes)?;
        self.bytes_read += bytes.len();
        let fits = bytes.len() <= MOST_SOURCE;
        Ok(if fits {
            Entry::Source(bytes)
        } else {
            Entry::Refused("it is larger than 1 MiB")
        })
    }
}

/// Opens a file only if somebody reads it.
struct Unopened<'a>(&'a Path, Option<fs::File>);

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

fn is_passed_over(name: &str) -> bool {
    name.split('/')
        .any(|part| part.starts_with('.') || is_litter(part))
}

pub fn extension(name: &str) -> String {
    Path::new(name)
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// A file of one of the exercise's languages, or text in src/ that `include_str!` may want.
fn may_be_source(exercise: &Exercise, name: &str) -> bool {
    let kind = extension(name);
    let mut required = exercise.languages.iter().flat_map(Language::files);
    let in_src = name.split('/').any(|part| part == "src");
    required.any(|file| extension(file) == kind) || (in_src && kind == "txt")
}

#[derive(Clone, Copy)]
pub enum Archive {
    Zip,
    Tar,
    TarGz,
}

/// Takes a file's name and its contents, which a link lacks.
pub type Visit<'a> = dyn FnMut(&str, Option<&mut dyn Read>) -> io::Result<()> + 'a;

impl Archive {
    /// Goes by contents: course systems drop and change extensions.
    pub fn sniff(file: &mut (impl Read + Seek)) -> io::Result<Option<Self>> {
        let mut head = Vec::new();
        file.take(262).read_to_end(&mut head)?;
        file.rewind()?;
        Ok(match head.as_slice() {
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Zip),
            [0x1F, 0x8B, ..] => Some(Self::TarGz),
            _ if head.get(257..) == Some(b"ustar") && head.contains(&0) => Some(Self::Tar),
            _ => None,
        })
    }

    pub fn each_file(self, file: impl Read + Seek, visit: &mut Visit) -> io::Result<()> {
        match self {
            Self::Zip => each_in_zip(file, visit),
            Self::Tar => each_in_tar(file, visit),
            Self::TarGz => each_in_tar(GzDecoder::new(file).take(MOST_UNPACKED), visit),
        }
    }
}

fn each_in_zip(file: impl Read + Seek, visit: &mut Visit) -> io::Result<()> {
    let mut zip = zip::ZipArchive::new(file)?;
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index)?;
        let name = entry.name().to_owned();
        if entry.is_symlink() {
            visit(&name, None)?;
        } else if entry.is_file() {
            visit(&name, Some(&mut entry))?;
        }
    }
    Ok(())
}

fn each_in_tar(file: impl Read, visit: &mut Visit) -> io::Result<()> {
    for entry in tar::Archive::new(file).entries()? {
        let mut entry = entry?;
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let kind = entry.header().entry_type();
        if kind.is_file() {
            visit(&name, Some(&mut entry))?;
        } else if kind.is_symlink() || kind.is_hard_link() {
            visit(&name, None)?;
        }
    }
    Ok(())
}
