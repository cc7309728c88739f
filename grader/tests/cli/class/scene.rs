//! The `double` course, with a class that is laid out in `in` and graded into `out`.

use std::ops::Deref;
use std::path::PathBuf;

use crate::common::{self, Scratch, printed};

pub const APLUS_HEADER: &str = "filename,label,created_at,original_name,points,submission_id,\
    submitter_name,exercise_form_name,submission_index\n";
pub const WORKSHEET_HEADER: &str = "\u{FEFF}Identifier,Full name,Email address,Status,Grade,\
    Maximum grade,Grade can be changed,Last modified (submission),Last modified (grade),\
    Feedback comments\n";

pub struct Scene(Scratch);

impl Deref for Scene {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl Scene {
    pub fn new() -> Self {
        Self(Scratch::double())
    }

    /// Lays `files` out in the folder `in`.
    pub fn hand_in(&self, files: &[(&str, impl AsRef<[u8]>)]) {
        for (name, contents) in files {
            self.write(&format!("in/{name}"), contents);
        }
    }

    /// Grades `in` into `out`, which must succeed, and gives what was printed.
    pub fn grade(&self, flags: &str) -> String {
        let assert = self.run(&format!("class double in --out out {flags}"));
        printed(&assert.success())
    }

    /// What grading `in` into `out` prints as it fails.
    pub fn refusal(&self, flags: &str) -> String {
        let assert = self.run(&format!("class double in --out out {flags}"));
        printed(&assert.code(2))
    }

    /// Every file of results in `folder`, by its path there.
    pub fn results(&self, folder: &str) -> Vec<(PathBuf, String)> {
        let folder = self.path(folder);
        let files = common::files_below(&folder).into_iter();
        let files = files.filter(|path| !path.starts_with(folder.join(".class")));
        let entry = |path: PathBuf| {
            let name = path.strip_prefix(&folder).unwrap().to_owned();
            // A zip is no text, but is compared all the same.
            (
                name,
                String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned(),
            )
        };
        files.map(entry).collect()
    }
}
