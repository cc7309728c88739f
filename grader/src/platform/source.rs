//! The grader's own source, for a platform to build against its own C library.
//!
//! No course is in it, nor in what is built from it: a fork's built-in course may hold secrets.

use std::io::{self, Read};

use toml::{Table, toml};

use super::archive;
use crate::util::files::Files;

const EMBEDDED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/source.tar.gz"));

/// A package that builds by itself, as a .tar.gz.
pub fn package() -> Vec<u8> {
    let mut files = embedded().expect("the build script packed it");
    let manifest = toml::from_slice(&files["Cargo.toml"]).expect("cargo has read it");
    files.insert("Cargo.toml".to_owned(), standalone(manifest).into());
    archive::tar_gz(&files)
}

fn embedded() -> io::Result<Files> {
    let mut files = Files::new();
    for entry in archive::open_tar_gz(EMBEDDED).entries()? {
        let (mut entry, mut contents) = (entry?, Vec::new());
        entry.read_to_end(&mut contents)?;
        files.insert(
            String::from_utf8_lossy(&entry.path_bytes()).into(),
            contents,
        );
    }
    Ok(files)
}

/// The manifest, as written or as `cargo package` rewrote it, without its workspace and tests.
fn standalone(mut manifest: Table) -> String {
    let needed = [
        "bin",
        "dependencies",
        "build-dependencies",
        "target",
        "features",
    ];
    let edition = manifest["package"]["edition"].clone();
    manifest.retain(|key, _| needed.contains(&key));
    let [name, version, rust_version, license] = [
        env!("CARGO_PKG_NAME"),
        env!("CARGO_PKG_VERSION"),
        env!("CARGO_PKG_RUST_VERSION"),
        env!("CARGO_PKG_LICENSE"),
    ];
    // Little optimisation, since Classroom 50 builds the grader anew for every submission.
    manifest.extend(toml! {
        [package]
        name = name
        version = version
        edition = edition
        rust-version = rust_version
        license = license

        [workspace]

        [profile.release]
        opt-level = 1
    });
    manifest.to_string()
}
