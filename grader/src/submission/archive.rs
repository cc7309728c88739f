//! Walks a zip or a tar, within limits that hold however the archive was made.

use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom};

use flate2::read::GzDecoder;
use zip::ZipArchive;

use crate::util::text;

/// The libraries keep names in memory: all of a zip's, and of a tar one at a time.
const MAX_ZIP_INDEX: (u64, &str) = (32 << 20, "its list of files is larger than 32 MiB");
const MAX_TAR_HEADER: (u64, &str) = (1 << 20, "a file's name is larger than 1 MiB");
/// A tar must be unpacked even to pass over a file.
const MAX_UNPACKED: u64 = 2 << 30;

#[derive(Clone, Copy)]
pub enum Archive {
    Zip,
    Tar,
    TarGz,
}

pub enum Member<'a> {
    File(&'a mut dyn Read),
    Folder,
    /// Or anything else that is no plain file, such as a device.
    Link,
}

pub type Visit<'a> = dyn FnMut(&str, Member) -> io::Result<()> + 'a;

impl Archive {
    /// Goes by contents: course systems drop and change extensions.
    pub fn sniff(file: &mut (impl Read + Seek)) -> io::Result<Option<Self>> {
        let found = Self::at_start_of(file)?;
        file.rewind()?;
        Ok(found)
    }

    pub fn at_start_of(contents: &mut dyn Read) -> io::Result<Option<Self>> {
        let mut head = Vec::new();
        contents.take(262).read_to_end(&mut head)?;
        Ok(match head.as_slice() {
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Zip),
            [0x1F, 0x8B, ..] => Some(Self::TarGz),
            _ if head.get(257..) == Some(b"ustar") && head.contains(&0) => Some(Self::Tar),
            _ => None,
        })
    }

    pub fn each_member(self, file: impl Read + Seek, visit: &mut Visit) -> io::Result<()> {
        match self {
            Self::Zip => each_in_zip(file, visit),
            Self::Tar => each_in_tar(file, visit),
            Self::TarGz => each_in_tar(GzDecoder::new(file), visit),
        }
    }
}

/// Whether a path with `/` would lead out of the folder into which it was unpacked.
pub fn leads_out(name: &str) -> bool {
    let has_drive =
        matches!(name.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
    name.starts_with('/') || has_drive || name.split('/').any(|part| part == "..")
}

/// Hands one member of `zip` to `visit`. One that cannot be unpacked fails only if it is read.
pub fn visit_in_zip<T>(
    zip: &mut ZipArchive<impl Read + Seek>,
    index: usize,
    visit: impl FnOnce(&str, Member) -> io::Result<T>,
) -> io::Result<T> {
    let about = zip.by_index_raw(index)?;
    let name = about.name()?.into_owned();
    let (is_link, is_folder) = (about.is_symlink(), about.is_dir());
    drop(about);
    if is_link {
        return visit(&name, Member::Link);
    } else if is_folder {
        return visit(&name, Member::Folder);
    }
    match zip.by_index(index) {
        Ok(mut contents) => visit(&name, Member::File(&mut contents)),
        Err(error) => visit(&name, Member::File(&mut Unreadable(error.to_string()))),
    }
}

fn each_in_zip(file: impl Read + Seek, visit: &mut Visit) -> io::Result<()> {
    let allowance = Cell::new(MAX_ZIP_INDEX);
    let mut zip = ZipArchive::new(Metered(file, &allowance))?;
    allowance.set((u64::MAX, ""));
    (0..zip.len()).try_for_each(|index| visit_in_zip(&mut zip, index, &mut *visit))
}

fn each_in_tar(file: impl Read, visit: &mut Visit) -> io::Result<()> {
    let (allowance, mut unpacked) = (Cell::new(MAX_TAR_HEADER), 0_u64);
    for entry in tar::Archive::new(Metered(file, &allowance)).entries()? {
        let mut entry = entry?;
        let headers = MAX_TAR_HEADER.0 - allowance.get().0;
        unpacked = entry.size().saturating_add(unpacked + headers);
        if unpacked > MAX_UNPACKED {
            return Err(io::Error::other("it unpacks to more than 2 GiB"));
        }
        allowance.set((u64::MAX, ""));
        let name = text::decode_to_string(&entry.path_bytes());
        match entry.header().entry_type() {
            kind if kind.is_file() => visit(&name, Member::File(&mut entry))?,
            kind if kind.is_dir() => visit(&name, Member::Folder)?,
            kind if kind.is_pax_global_extensions() => {}
            _ => visit(&name, Member::Link)?,
        }
        io::copy(&mut entry, &mut io::sink())?;
        allowance.set(MAX_TAR_HEADER);
    }
    Ok(())
}

/// Fails, for the reason beside its allowance, once that many bytes are read.
struct Metered<'a, R>(R, &'a Cell<(u64, &'static str)>);

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (count, (left, reason)) = (self.0.read(buffer)?, self.1.get());
        let left = left.checked_sub(count as u64);
        self.1
            .set((left.ok_or_else(|| io::Error::other(reason))?, reason));
        Ok(count)
    }
}

impl<R: Seek> Seek for Metered<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

struct Unreadable(String);

impl Read for Unreadable {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other(self.0.clone()))
    }
}
