//! Packs the built-in course into the binary.
//!
//! A packaged crate cannot reach `../`, so `.ci/package` stages the course as `bundle/course.tar`
//! first. With neither that nor a checkout around it, the grader has no built-in course.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use flate2::Compression;
use flate2::write::GzEncoder;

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
    packed.finish().map(drop)
}

fn pack(root: &Path, out: impl io::Write) -> io::Result<()> {
    // Not exercises/ as a whole: a student's every save would rebuild the grader.
    watch(&root.join("fixtures"));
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
