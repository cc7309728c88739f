//! Puts an exercise's starter back, and keeps a copy of the work that it replaces.

use std::fs;
use std::path::PathBuf;

use super::back_up;
use crate::course::Exercise;
use crate::util::error::{IoContext, Result};
use crate::util::files::{self, Files};
use crate::util::text;

#[derive(Default)]
pub struct Reset {
    pub backups: Vec<PathBuf>,
    pub written: Vec<PathBuf>,
}

pub fn reset(exercise: &Exercise) -> Result<Reset> {
    let folder = exercise.folder();
    let (mut fresh, mut replaced) = (Files::new(), Files::new());
    for (name, starter) in files::read_all(&exercise.starter_folder(), "")? {
        let path = folder.join(&name);
        if fs::exists(&path).cannot("read", &path)? {
            let own = files::read(&path)?;
            if text::decode(&own) == text::decode(&starter) {
                continue;
            }
            replaced.insert(name.clone(), own);
        }
        fresh.insert(name, starter);
    }

    let mut done = Reset::default();
    if !replaced.is_empty() {
        let backup = back_up(&exercise.root, &exercise.name, &replaced)?;
        done.backups
            .extend(replaced.keys().map(|name| backup.join(name)));
    }
    for (name, starter) in &fresh {
        files::write_atomically(&folder.join(name), starter)?;
        done.written.push(folder.join(name));
    }
    Ok(done)
}
