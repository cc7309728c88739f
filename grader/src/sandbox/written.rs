//! Reads the files that a program left in its working folder. It chose what they are, so no link
//! is followed, and nothing but a plain file is opened.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use walkdir::WalkDir;

use crate::model::{Collect, Input, Limits};
use crate::util::error::{IoContext, Result};
use crate::util::files;

/// A file's bytes, or why it was not read.
type Written = Result<Vec<u8>, String>;

/// `stdin` is the name of the file that held the standard input.
pub fn collect(
    folder: &Path,
    input: &Input,
    stdin: &str,
    limits: Limits,
) -> Result<BTreeMap<String, Written>> {
    let names = match &input.collect {
        Collect::Nothing => Vec::new(),
        Collect::Named(names) => names.clone(),
        Collect::Changed => {
            let entries = WalkDir::new(folder).into_iter().flatten();
            let plain = entries.filter(|entry| entry.file_type().is_file());
            plain
                .map(|entry| files::name_in(folder, entry.path()))
                .collect()
        }
    };
    let mut written = BTreeMap::new();
    for name in names {
        let before = input
            .files
            .get(&name)
            .or((name == stdin).then_some(&input.stdin));
        let is_wanted =
            |file: &Written| input.collect != Collect::Changed || file.as_ref().ok() != before;
        written.extend(
            read(folder, &name, limits)?
                .filter(is_wanted)
                .map(|file| (name, file)),
        );
    }
    Ok(written)
}

/// None if there is no such file.
fn read(folder: &Path, name: &str, limits: Limits) -> Result<Option<Written>> {
    let refused = |reason: &str| Ok(Some(Err(reason.to_owned())));
    let path = folder.join(name);
    let mut steps = path.ancestors().take_while(|step| *step != folder);
    if steps.any(Path::is_symlink) {
        return refused("is a link, and links are not followed");
    }
    let Ok(about) = fs::symlink_metadata(&path) else {
        return Ok(None);
    };
    if !about.is_file() {
        return refused("is not a plain file");
    } else if about.len() > limits.output_bytes() {
        return refused(&format!("is larger than {} MiB", limits.output_mib));
    }
    match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => refused("may not be read"),
        other => Ok(Some(Ok(other.cannot("read", &path)?))),
    }
}
