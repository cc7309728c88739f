//! Which files make up a course. The build script shares this file, so it uses std alone.

use std::path::Path;
use std::{fs, io};

/// The three folders of a course. Each has a folder for each exercise.
pub const FOLDERS: [&str; 3] = [EXERCISES, FIXTURES, SOLUTIONS];
pub const EXERCISES: &str = "exercises";
pub const FIXTURES: &str = "fixtures";
pub const SOLUTIONS: &str = "solutions";
/// Among an exercise's fixtures.
pub const EXERCISE_FILE: &str = "exercise.toml";
pub const EVIDENCE_FILE: &str = "mistakes.json";
pub const PREPARED_FILE: &str = "prepared.json.gz";
pub const CARGO_LOCK: &str = "Cargo.lock";
pub const PIP_LOCK: &str = "requirements.lock";
/// In an export, the folder that holds the libraries themselves.
pub const VENDORED: &str = "vendored";
/// In the exercise's own folder.
pub const REQUIREMENTS: &str = "requirements.txt";
/// Beside its reference.
pub const MISTAKES_FILE: &str = "mistakes.toml";
pub const COURSE_FILE: &str = "fixtures/course.toml";
/// The folder in an exercise that holds pristine copies of the student's files.
pub const STARTER: &str = ".starter";
/// The folder for the grader's own notes. Git is told to ignore it.
pub const STATE: &str = ".grader";

const ROOT_FILES: [&str; 5] = [
    "Cargo.toml",
    ".editorconfig",
    ".gitattributes",
    "LICENSE-APACHE",
    "LICENSE-MIT",
];

/// The course's own files under `root`, sorted, as paths with `/`. None that students edit.
pub fn course_files(root: &Path) -> io::Result<Vec<String>> {
    let mut names: Vec<String> = ROOT_FILES.map(String::from).into();
    names.retain(|name| root.join(name).is_file());
    for folder in FOLDERS {
        if root.join(folder).is_dir() {
            list(root, folder, &mut names)?;
        }
    }
    names.retain(|name| !is_students(root, name));
    names.sort();
    Ok(names)
}

/// Whether a file or folder is something that tools leave behind.
pub fn is_litter(name: &str) -> bool {
    let names = [
        "target",
        ".git",
        STATE,
        "__MACOSX",
        "__pycache__",
        ".DS_Store",
        "Thumbs.db",
    ];
    // What `files::write_atomically` leaves if it is killed.
    let is_unfinished = name.len() == 10 && name.starts_with(".tmp");
    names.contains(&name) || is_unfinished || name.starts_with("._") || name.ends_with('~')
}

/// Adds the files in `folder` and below to `names`, litter aside.
pub fn list(root: &Path, folder: &str, names: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(root.join(folder))? {
        let entry = entry?;
        let file_name = entry.file_name().to_string_lossy().into_owned();
        let name = format!("{folder}/{file_name}");
        // A case may well be called "target".
        if is_litter(&file_name) && !(file_name == "target" && folder.starts_with(FIXTURES)) {
            continue;
        }
        let kind = entry.file_type()?;
        if kind.is_dir() || (kind.is_symlink() && entry.path().is_dir()) {
            list(root, &name, names)?;
        } else if kind.is_file() || entry.path().is_file() {
            names.push(name);
        }
    }
    Ok(())
}

/// Where the student's copy of `name` lies, if that is a starter.
pub fn in_students_place(name: &str) -> Option<String> {
    let (exercise, file) = name.split_once(&format!("/{STARTER}/"))?;
    Some(format!("{exercise}/{file}"))
}

/// A student owns the files that have a starter, and all the Rust in src/ but the driver.
fn is_students(root: &Path, name: &str) -> bool {
    let Some((exercise, file)) = name
        .strip_prefix(&format!("{EXERCISES}/"))
        .and_then(|n| n.split_once('/'))
    else {
        return false;
    };
    let starter = root.join(EXERCISES).join(exercise).join(STARTER);
    let is_rust = Path::new(file).extension().is_some_and(|own| own == "rs");
    let is_module = is_rust && file.starts_with("src/") && file != "src/main.rs";
    starter.join(file).is_file() || (is_module && starter.is_dir())
}
