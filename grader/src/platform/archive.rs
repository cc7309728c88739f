//! Packs files so that the same files always give the same bytes.

use std::io::{self, Cursor, Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;

use crate::util::files::Files;

/// Whether a file is to be marked executable. Going by its contents works on Windows too.
pub fn is_script(contents: &[u8]) -> bool {
    contents.starts_with(b"#!/")
}

fn mode(contents: &[u8]) -> u32 {
    if is_script(contents) { 0o755 } else { 0o644 }
}

pub fn tar_gz(files: &Files) -> Vec<u8> {
    let pack = || {
        let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
        for (name, contents) in files {
            let mut header = tar::Header::new_gnu();
            header.set_size(contents.len() as u64);
            header.set_mode(mode(contents));
            header.set_uid(0);
            header.set_gid(0);
            // Some tools take a time of zero for none.
            header.set_mtime(1_000_000_000);
            archive.append_data(&mut header, name, contents.as_slice())?;
        }
        archive.into_inner()?.finish()
    };
    pack().expect("relative names can be packed in memory")
}

pub fn zip(files: &Files) -> Vec<u8> {
    let pack = || -> io::Result<_> {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, contents) in files {
            let options = SimpleFileOptions::default().unix_permissions(mode(contents));
            archive.start_file(name, options)?;
            archive.write_all(contents)?;
        }
        Ok(archive.finish()?.into_inner())
    };
    pack().expect("distinct names can be packed in memory")
}

pub fn open_tar_gz(packed: &[u8]) -> tar::Archive<impl Read> {
    tar::Archive::new(GzDecoder::new(packed))
}
