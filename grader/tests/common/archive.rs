//! Archives, made in memory.

use std::io::{Cursor, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;

pub fn zip(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    zip_with_links(files, &[])
}

pub fn zip_with_links(files: &[(&str, impl AsRef<[u8]>)], links: &[(&str, &Path)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, contents) in files {
        zip.start_file(name, options).unwrap();
        zip.write_all(contents.as_ref()).unwrap();
    }
    for (name, target) in links {
        zip.add_symlink(name, target.display(), options).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn tar_gz(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let mut tar = tar::Builder::new(packer);
    for (name, contents) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(contents.as_ref().len() as u64);
        tar.append_data(&mut header, name, contents.as_ref())
            .unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

/// `bytes` with each `find` overwritten by `replace`, which is as long.
pub fn patched(mut bytes: Vec<u8>, find: &[u8], replace: &[u8]) -> Vec<u8> {
    while let Some(at) = bytes.windows(find.len()).position(|part| part == find) {
        bytes[at..at + find.len()].copy_from_slice(replace);
    }
    bytes
}
