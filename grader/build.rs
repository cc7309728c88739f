//! Packs the built-in course into the binary, and the grader's own source for `grader export`.
//!
//! A packaged crate cannot reach `../`, so `.ci/package` stages the course as `bundle/course.tar`
//! first. With neither that nor a checkout around it, the grader has no built-in course.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use flate2::Compression;
use flate2::write::GzEncoder;

#[allow(dead_code, reason = "the grader uses the rest")]
#[path = "src/course/layout.rs"]
mod layout;

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let file = fs::File::create(out.join("course.tar.gz"))?;
    let mut packed = GzEncoder::new(file, Compression::fast());
    let (staged, checkout) = (Path::new("bundle/course.tar"), Path::new(".."));
    watch(Path::new("build.rs"));
    if staged.is_file() {
        watch(staged);
        io::copy(&mut fs::File::open(staged)?, &mut packed)?;
    } else if checkout.join(layout::COURSE_FILE).is_file() {
        pack(checkout, &mut packed)?;
    }
    packed.finish()?;
    pack_source(&out.join("source.tar.gz"))
}

fn pack_source(to: &Path) -> io::Result<()> {
    let mut names = vec!["Cargo.toml".to_owned(), "build.rs".to_owned()];
    for folder in ["src", "templates"] {
        watch(Path::new(folder));
        layout::list(Path::new("."), folder, &mut names)?;
    }
    names.sort();
    let packed = GzEncoder::new(fs::File::create(to)?, Compression::fast());
    let mut archive = tar::Builder::new(packed);
    archive.mode(tar::HeaderMode::Deterministic);
    names
        .iter()
        .try_for_each(|name| archive.append_path(name))?;
    watch(Path::new("Cargo.toml"));
    // A packaged crate has its own; a member of a workspace has the workspace's.
    for name in ["Cargo.lock", "LICENSE-APACHE", "LICENSE-MIT"] {
        let places = [".", ".."].map(|folder| Path::new(folder).join(name));
        if let Some(path) = places.iter().find(|path| path.is_file()) {
            watch(path);
            archive.append_path_with_name(path, name)?;
        }
    }
    archive.into_inner()?.finish().map(drop)
}

fn pack(root: &Path, out: impl io::Write) -> io::Result<()> {
    // Not exercises/ as a whole: a student's every save would rebuild the grader.
    watch(&root.join(layout::FIXTURES));
    let mut archive = tar::Builder::new(out);
    archive.mode(tar::HeaderMode::Deterministic);
    for name in layout::course_files(root)? {
        watch(&root.join(&name));
        archive.append_path_with_name(root.join(&name), &name)?;
    }
    archive.finish()
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}
