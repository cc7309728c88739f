//! A scratch folder, usually with a tiny course in it, in which the grader is run.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use serde_json::Value;
use tempfile::TempDir;

use super::{copy_folder, double, edited, root};

/// The grader's current folder. Names are relative to it, and a `line` is split as a shell would.
pub struct Scratch {
    folder: TempDir,
    /// The grader's `TMPDIR`, so that whatever it leaves can be found.
    temporary: TempDir,
    exercise: String,
}

/// Making one. Take the cheapest that will do: each build of Rust costs as much as 100 cases.
impl Scratch {
    /// No course at all.
    pub fn empty() -> Self {
        let [folder, temporary] = [(); 2].map(|()| TempDir::new().unwrap());
        // Where another user is what confines, they must reach the one and not the other.
        #[cfg(unix)]
        for (folder, mode) in [(&folder, 0o700), (&temporary, 0o755)] {
            let mode = std::os::unix::fs::PermissionsExt::from_mode(mode);
            fs::set_permissions(folder, mode).unwrap();
        }
        Self {
            folder,
            temporary,
            exercise: String::new(),
        }
    }

    /// A course of one exercise, with these `settings` after the first line of its exercise.toml.
    ///
    /// ```ignore
    /// let course = Scratch::exercise("shout", SETTINGS);
    /// course.case("all/one", "hi\n", "hi!\n").starter("shout.sed", "").reference("shout.sed", "s/$/!/");
    /// course.run("verify").success();
    /// ```
    pub fn exercise(name: &str, settings: &str) -> Self {
        let scratch = Self::named(name);
        scratch.write(&scratch.settings(), format!("version = 1\n{settings}"));
        scratch
    }

    /// The exercise of [`double`], in `sh`, which needs no build.
    pub fn double() -> Self {
        let scratch = Self::exercise("double", double::SETTINGS);
        scratch
            .starter("answer.sh", "# Yours.\n")
            .reference("answer.sh", double::RIGHT)
            .case("small/one", "1\n", "2\n")
            .case("small/two", "2\n", "4\n")
            .case("large/secret", "777777\n", "1555554\n");
        scratch
    }

    /// The same, with six generated cases in a group `more`. They depend on the seed.
    pub fn double_with_generator() -> Self {
        let scratch = Self::double();
        let (settings, generator) = (scratch.settings(), "generator = ['sh', 'inputs.sh']");
        scratch.edit(&settings, "title =", &format!("{generator}\ntitle ="));
        let group = "[[groups]]\nname = 'more'\nkind = 'generated'\ncount = 6\n";
        scratch.append(&settings, group);
        let inputs = r"for n in 3 4 5 6 7 8; do printf '%s%.3s\n%%%%\n' $n $1; done";
        scratch.reference("inputs.sh", inputs);
        scratch
    }

    /// The exercise of [`super::tally`], in Rust, with its starter in the student's place.
    pub fn tally() -> Self {
        let scratch = Self::named("tally");
        copy_folder(&root().join("grader/tests/tally-course"), scratch.root());
        scratch.with_starter_in_place()
    }

    /// One exercise of this repository's course. The grader's own tests do without these.
    pub fn shipped(name: &str) -> Self {
        let scratch = Self::named(name);
        let support = ["exercises/support", "solutions/support"].map(String::from);
        let own = ["exercises", "solutions", "fixtures"].map(|top| format!("{top}/{name}"));
        for folder in support.iter().chain(&own) {
            copy_folder(&root().join(folder), &scratch.path(folder));
        }
        scratch.with_starter_in_place()
    }

    fn named(name: &str) -> Self {
        let mut scratch = Self::empty();
        name.clone_into(&mut scratch.exercise);
        let course = format!(
            "version = 1\ntitle = \"Test course\"\nexercises = [{name:?}]\nseed = 20060403\n"
        );
        scratch.write("fixtures/course.toml", course);
        scratch
    }

    fn with_starter_in_place(self) -> Self {
        let exercise = self.path("exercises").join(&self.exercise);
        copy_folder(&exercise.join(".starter"), &exercise);
        self
    }
}

/// Its exercise. A case is named as `GROUP/CASE`.
impl Scratch {
    /// The name of its exercise.toml.
    pub fn settings(&self) -> String {
        format!("fixtures/{}/exercise.toml", self.exercise)
    }

    pub fn case(&self, case: &str, input: &str, output: &str) -> &Self {
        let folder = format!("fixtures/{}/{case}", self.exercise);
        self.write(&format!("{folder}/input.txt"), input);
        self.write(&format!("{folder}/output.txt"), output);
        self
    }

    /// For a case that is to run out of time, so that the test need not wait long.
    pub fn short_limit(&self, case: &str) -> &Self {
        let file = format!("fixtures/{}/{case}/case.toml", self.exercise);
        self.write(&file, "limits = { cpu_seconds = 0.1 }\n");
        self
    }

    pub fn starter(&self, file: &str, source: &str) -> &Self {
        let exercise = &self.exercise;
        self.write(&format!("exercises/{exercise}/.starter/{file}"), source);
        self
    }

    pub fn reference(&self, file: &str, source: &str) -> &Self {
        self.write(&format!("solutions/{}/{file}", self.exercise), source);
        self
    }
}

/// Its files.
impl Scratch {
    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        super::write(self.root(), name, contents)
    }

    pub fn read(&self, name: &str) -> String {
        super::read(self.path(name))
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Replaces `find`, which must stand once in the file.
    pub fn edit(&self, name: &str, find: &str, replace: &str) {
        self.write(name, edited(&self.read(name), &[(find, replace)]));
    }

    pub fn append(&self, name: &str, more: &str) {
        self.write(name, self.read(name) + more);
    }

    /// What `--report json=report.json` wrote of the first exercise.
    pub fn saved_report(&self) -> Value {
        self.json("report.json")["exercises"][0].take()
    }

    /// Each line of out/grades.csv, as the cells under `headings` with ` | ` between them.
    pub fn grades(&self, headings: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_path(self.path("out/grades.csv")).unwrap();
        let header = reader.headers().unwrap().clone();
        let column = |heading| header.iter().position(|cell| cell == heading).unwrap();
        let columns: Vec<usize> = headings.split(' ').map(column).collect();
        let line = |row: csv::StringRecord| {
            let cells: Vec<_> = columns.iter().map(|&at| &row[at]).collect();
            cells.join(" | ")
        };
        reader.records().map(|row| line(row.unwrap())).collect()
    }
}

/// Running the grader.
impl Scratch {
    /// For a test that must spawn it.
    pub fn process(&self, line: &str) -> std::process::Command {
        let mut command = super::process_in(self.root());
        command.env("TMPDIR", self.temporary.path());
        command.args(shlex::split(line).unwrap());
        command
    }

    pub fn grader(&self, line: &str) -> Command {
        Command::from_std(self.process(line))
    }

    pub fn run(&self, line: &str) -> Assert {
        self.grader(line).assert()
    }

    pub fn stdout(&self, line: &str) -> String {
        super::stdout(&mut self.grader(line))
    }

    /// The first exercise of the JSON report that `line`, a `check`, gives.
    pub fn report(&self, line: &str) -> Value {
        super::report(&mut self.grader(line))
    }

    /// `check` with these `flags` on `source`, which is saved as `file`.
    pub fn check_file(&self, file: &str, source: &str, flags: &str) -> Command {
        self.write(file, source);
        self.grader(&format!("check --submission '{file}' {flags}"))
    }

    /// The same for Rust, as mine.rs.
    pub fn check(&self, source: &str, flags: &str) -> Command {
        self.check_file("mine.rs", source, flags)
    }

    /// The programs that are running in the grader's own scratch folders. Only Linux can tell.
    pub fn processes(&self) -> Vec<PathBuf> {
        let all = fs::read_dir("/proc").into_iter().flatten().flatten();
        let is_ours = |process: &PathBuf| {
            let folder = process.join("cwd").read_link();
            folder.is_ok_and(|folder| folder.starts_with(self.temporary.path()))
        };
        all.map(|entry| entry.path())
            .filter(is_ours)
            .filter_map(|process| process.join("exe").read_link().ok())
            .collect()
    }

    /// Returns once a case of a program in Rust runs.
    pub fn wait_for_a_case(&self) {
        let is_case = |path: &PathBuf| path.ends_with("program");
        super::wait_until("a case runs", || self.processes().iter().any(is_case));
    }

    pub fn assert_nothing_is_left(&self) {
        assert_eq!(self.processes(), Vec::<PathBuf>::new());
        assert_eq!(fs::read_dir(&self.temporary).unwrap().count(), 0);
    }
}
