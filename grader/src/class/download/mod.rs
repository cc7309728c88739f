//! The folder or archive that holds a class. Its files are listed at once, and read one at a time.

pub mod hand_in;
pub mod item;
pub mod others;
pub mod work_path;

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use zip::ZipArchive;

use super::names;
use crate::submission::archive::{Archive, Member, leads_out, visit_in_zip};
use crate::submission::tree::{Unopened, is_passed_over};
use crate::util::digest::Digest;
use crate::util::error::{Error, IoContext, Result};
use crate::util::text;

const MAX_ENTRIES: usize = 1_000_000;
/// No larger file is graded, so a zip bomb need not be unpacked to its end.
const MAX_DIGESTED: u64 = 512 << 20;

pub struct Download {
    pub path: PathBuf,
    /// Sorted by name.
    pub entries: Vec<Entry>,
    store: Store,
}

pub struct Entry {
    /// A path with `/`. A student chose it, so no file is ever opened by this name.
    pub name: String,
    place: Place,
}

enum Place {
    Folder,
    Link,
    OnDisk(PathBuf),
    /// A folder that we may not list.
    Closed(io::ErrorKind),
    InZip(usize),
    InCopy {
        start: u64,
        length: u64,
    },
}

enum Store {
    Disk,
    Zip(Mutex<ZipArchive<BufReader<File>>>),
    /// A temporary file with a tar's files one after another, since a tar has no random access.
    Copy(Mutex<File>),
}

impl Download {
    /// Lists all that is in `path`, except the folder `results`, which may lie inside it.
    pub fn open(path: &Path, results: &Path) -> Result<Self> {
        let mut listing = Listing::default();
        let store = if fs::metadata(path).cannot("read", path)?.is_dir() {
            let root = path.canonicalize().cannot("read", path)?;
            let results = results.canonicalize().unwrap_or_default();
            listing.folder(&root, "", &results).map(|()| Store::Disk)
        } else {
            let mut file = BufReader::new(File::open(path).cannot("read", path)?);
            match Archive::sniff(&mut file).cannot("read", path)? {
                Some(Archive::Zip) => listing.zip(file),
                Some(tar) => listing.tar(tar, file),
                None => {
                    let cause = "a class is a folder, or a zip or tar archive, and this is none; \
                        if it is another kind of archive, unpack it first";
                    return Err(Error::in_file(path, None, cause));
                }
            }
        };
        let store = store.cannot("read", path)?;
        let (path, mut entries) = (path.to_owned(), listing.0);
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self {
            path,
            entries,
            store,
        })
    }

    pub fn is_archive(&self) -> bool {
        !matches!(self.store, Store::Disk)
    }

    /// Of every name and every file's content. It is the same for an archive and its folder.
    pub fn digest(&self) -> String {
        let content = |file: &mut dyn Read| {
            let (mut file, mut digest) = (file.take(MAX_DIGESTED), Digest::default());
            let mut block = Vec::new();
            while (&mut file).take(1 << 16).read_to_end(&mut block)? > 0 {
                digest = digest.with(&block);
                block.clear();
            }
            Ok(digest.finish())
        };
        let with = |digest: Digest, entry: &Entry| {
            // A file that cannot be read is reported with its student's grade.
            let content = self.read(entry, content).unwrap_or_default();
            digest.with(&entry.name).with(content)
        };
        let files = self.entries.iter().filter(|entry| !entry.is_folder());
        files.fold(Digest::default(), with).finish()
    }

    pub fn visit<T>(
        &self,
        entry: &Entry,
        visit: impl FnOnce(Member) -> io::Result<T>,
    ) -> io::Result<T> {
        match (&entry.place, &self.store) {
            (Place::Link, _) => visit(Member::Link),
            (Place::OnDisk(path), _) => visit(Member::File(&mut Unopened(path, None))),
            (Place::Closed(kind), _) => Err((*kind).into()),
            (Place::InZip(index), Store::Zip(zip)) => {
                let mut zip = zip.lock().unwrap_or_else(PoisonError::into_inner);
                visit_in_zip(&mut zip, *index, |_, member| visit(member))
            }
            (Place::InCopy { start, length }, Store::Copy(copy)) => {
                let mut copy = copy.lock().unwrap_or_else(PoisonError::into_inner);
                copy.seek(SeekFrom::Start(*start))?;
                visit(Member::File(&mut (&*copy).take(*length)))
            }
            _ => visit(Member::Folder),
        }
    }

    /// Reads an entry that must be a plain file.
    pub fn read<T>(
        &self,
        entry: &Entry,
        read: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> Result<T> {
        let read = self.visit(entry, |member| match member {
            Member::File(contents) => read(contents),
            _ => Err(io::Error::other("it is not a plain file")),
        });
        read.cannot("read", self.path_of(entry))
    }

    pub fn error(&self, cause: impl AsRef<str>) -> Error {
        Error::in_file(&self.path, None, names::shown(cause.as_ref()))
    }

    /// The entry's path as a message shows it.
    pub fn path_of(&self, entry: &Entry) -> PathBuf {
        self.path.join(names::shown(&entry.name))
    }
}

impl Entry {
    pub fn is_folder(&self) -> bool {
        matches!(self.place, Place::Folder | Place::Closed(_))
    }

    pub fn is_link(&self) -> bool {
        matches!(self.place, Place::Link)
    }
}

#[derive(Default)]
struct Listing(Vec<Entry>);

impl Listing {
    /// A folder that tools leave behind, such as target/, is listed without its contents.
    fn add(&mut self, name: &str, mut place: Place) -> io::Result<()> {
        let mut name = names::tidy(&name.replace('\\', "/"));
        if !leads_out(&name) {
            let parts = name.split('/').filter(|part| !matches!(*part, "" | "."));
            let mut parts: Vec<&str> = parts.collect();
            let litter = parts.iter().position(|part| is_passed_over(part));
            if let Some(last) = litter.filter(|last| last + 1 < parts.len()) {
                parts.truncate(last + 1);
                place = Place::Folder;
            }
            name = parts.join("/");
        }
        let is_repeated =
            matches!(place, Place::Folder) && self.0.last().is_some_and(|last| last.name == name);
        if !name.is_empty() && !is_repeated {
            self.0.push(Entry { name, place });
        }
        if self.0.len() > MAX_ENTRIES {
            let cause = format!("it has more than {MAX_ENTRIES} files");
            return Err(io::Error::other(cause));
        }
        Ok(())
    }

    fn folder(&mut self, folder: &Path, prefix: &str, results: &Path) -> io::Result<()> {
        let entries = match fs::read_dir(folder) {
            Err(error) if !prefix.is_empty() => {
                return self.add(prefix, Place::Closed(error.kind()));
            }
            other => other?.collect::<io::Result<Vec<_>>>()?,
        };
        self.add(prefix, Place::Folder)?;
        for entry in entries {
            let own = text::decode_to_string(entry.file_name().as_encoded_bytes());
            let (name, path) = (format!("{prefix}{own}"), entry.path());
            match entry.file_type()? {
                _ if path == results => {}
                kind if kind.is_file() => self.add(&name, Place::OnDisk(path))?,
                kind if !kind.is_dir() => self.add(&name, Place::Link)?,
                _ if is_passed_over(&own) => self.add(&name, Place::Folder)?,
                _ => self.folder(&path, &format!("{name}/"), results)?,
            }
        }
        Ok(())
    }

    fn zip(&mut self, file: BufReader<File>) -> io::Result<Store> {
        let mut zip = ZipArchive::new(file)?;
        for index in 0..zip.len() {
            visit_in_zip(&mut zip, index, |name, member| match member {
                Member::File(_) => self.add(name, Place::InZip(index)),
                Member::Folder => self.add(name, Place::Folder),
                Member::Link => self.add(name, Place::Link),
            })?;
        }
        Ok(Store::Zip(zip.into()))
    }

    fn tar(&mut self, format: Archive, file: BufReader<File>) -> io::Result<Store> {
        let mut copy = tempfile::tempfile()?;
        format.each_member(file, &mut |name, member| match member {
            Member::File(contents) => {
                let start = copy.stream_position()?;
                let length = io::copy(contents, &mut copy)?;
                self.add(name, Place::InCopy { start, length })
            }
            Member::Folder => self.add(name, Place::Folder),
            Member::Link => self.add(name, Place::Link),
        })?;
        Ok(Store::Copy(copy.into()))
    }
}
