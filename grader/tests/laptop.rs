//! A student's path, on whatever system this runs on. .ci/checks/wine.sh runs it as Windows.
//!
//! The workspace, the cache and the temporary files all have a space and an accent in their paths.

mod common;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{env, fs};

use assert_cmd::Command;
use serde_json::Value;

use crate::common::{Scratch, assert_has, printed, report};

const HOME: &str = "Zoë Smith";
const LIB: &str = "exercises/valid-sudoku/src/lib.rs";
const RIGHT: &str = include_str!("submissions/valid-sudoku/sets.rs");

struct Laptop {
    scratch: Scratch,
    /// Where the student stands.
    folder: PathBuf,
}

impl Laptop {
    fn with(scratch: Scratch) -> Self {
        fs::create_dir_all(scratch.path(HOME).join("temp")).unwrap();
        let folder = scratch.root().to_owned();
        Self { scratch, folder }
    }

    fn grader(&self, line: &str) -> Command {
        let mut command = common::grader_in(&self.folder);
        command.env("GRADER_CACHE", common::cache().join(HOME));
        command.envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, self.temporary())));
        command.args(shlex::split(line).unwrap());
        command
    }

    fn temporary(&self) -> PathBuf {
        self.scratch.path(HOME).join("temp")
    }

    /// What `line` prints, which must have no warning and no path with another separator.
    #[track_caller]
    fn says(&self, line: &str, status: i32) -> String {
        let said = printed(&self.grader(line).assert().code(status));
        assert!(!said.contains("warning:"), "{said}");
        let is_mixed = |word: &str| word.contains('/') && word.contains('\\');
        assert!(!said.split_whitespace().any(is_mixed), "{said}");
        said
    }

    /// Windows removes no folder in which a process still runs.
    fn assert_nothing_is_left(&self) {
        let left: Vec<_> = fs::read_dir(self.temporary()).unwrap().collect();
        assert!(left.is_empty(), "{left:?}");
    }
}

#[test]
#[ignore = "slow"]
fn from_init_to_handing_in() {
    let mut laptop = Laptop::with(Scratch::empty());
    let workspace = format!("{HOME}/my course");
    laptop.says(&format!("init '{workspace}'"), 0);
    laptop.folder = laptop.scratch.path(&workspace);
    let starter = common::read(laptop.folder.join(LIB));
    let save = |source: &str| common::write(&laptop.folder, LIB, source.replace('\n', "\r\n"));
    let check = |verdict: &str| {
        let line = "check valid-sudoku --case rows --no-diagnosis --report json=report.json";
        let said = laptop.says(line, 1);
        let saved = common::read(laptop.folder.join("report.json"));
        let saved: Value = serde_json::from_str(&saved).unwrap();
        assert_eq!(saved["exercises"][0]["verdict"], verdict, "{said}");
        said
    };

    assert_has(&check("not_implemented"), &format!("{LIB}:"));
    save("pub struct Solution\n");
    assert_has(&check("compile_error"), &format!("{LIB}:1"));
    save("pub struct Solution;\n");
    assert_has(&check("api_mismatch"), "is_valid_sudoku");
    fs::remove_file(laptop.folder.join(LIB)).unwrap();
    assert_has(&check("missing_file"), LIB);
    save(
        "pub struct Solution;\nimpl Solution {\n    \
        pub fn is_valid_sudoku(_: Vec<Vec<char>>) -> bool { eprintln!(\"déjà vu\"); true }\n}\n",
    );
    assert_has(&check("wrong_output"), "false");
    assert_has(&laptop.says("hint valid-sudoku", 0), "row");
    let ran = laptop.says("run valid-sudoku --case rows/1", 0);
    assert_has(&ran, "déjà vu");
    assert_has(&ran, "true");

    save(RIGHT);
    assert_has(&laptop.says("pack valid-sudoku", 0), "100 of 100");
    let handed_in = laptop.says("check valid-sudoku --submission valid-sudoku.zip", 0);
    assert_has(&handed_in, "100 of 100");

    assert_has(&laptop.says("reset valid-sudoku", 0), ".grader/backups/");
    assert_eq!(common::read(laptop.folder.join(LIB)), starter);
    let backups = common::files_below(&laptop.folder.join(".grader/backups"));
    assert_eq!(common::read(&backups[0]), RIGHT.replace('\n', "\r\n"));
    laptop.assert_nothing_is_left();
}

#[test]
#[ignore = "needs Python"]
fn a_student_of_python_needs_no_rust() {
    let mut laptop = Laptop::with(Scratch::empty());
    let path = env::var_os("PATH").unwrap();
    let rustc = format!("rustc{}", env::consts::EXE_SUFFIX);
    let folders = env::split_paths(&path).filter(|folder| !folder.join(&rustc).exists());
    let path = env::join_paths(folders).unwrap();
    let run = |laptop: &Laptop, line| {
        let mut grader = laptop.grader(line);
        grader.env("GRADER_CACHE", laptop.scratch.path("cache"));
        printed(&grader.env("PATH", &path).assert().success())
    };
    run(&laptop, "init course");
    laptop.folder = laptop.scratch.path("course");
    let right = include_str!("submissions/valid-sudoku/sets.py");
    common::write(&laptop.folder, "exercises/valid-sudoku/solution.py", right);
    assert_has(&run(&laptop, "check valid-sudoku"), "100 of 100");
}

/// What the work is told to do, its verdict, and words of its failure.
type Row = (&'static str, &'static str, &'static str);

/// An exercise whose work is `file`, with a case for each of `orders` whose answer is `done`.
fn exercise(language: &str, file: &str, orders: &[&str]) -> Laptop {
    let settings = "title = 'Obey'\nlimits = { memory_mib = 128, processes = 4 }";
    let table = format!("[languages.{language}]\nfiles = ['{file}']\n");
    let scratch = Scratch::exercise("obey", &format!("{settings}\n{table}"));
    for order in orders {
        let group = format!("[[groups]]\nname = '{order}'\npoints = 1\n");
        scratch.append(&scratch.settings(), &group);
        scratch.case(&format!("{order}/1"), &format!("{order}\n"), "done\n");
    }
    Laptop::with(scratch)
}

/// Grades the program of that name in submissions/obey. The first row fails at a line of it.
fn obeys(language: &str, file: &str, rows: &[Row]) {
    let orders: Vec<&str> = rows.iter().map(|row| row.0).collect();
    let laptop = exercise(language, file, &orders);
    let source = common::root().join("grader/tests/submissions/obey");
    let path = format!("exercises/obey/{file}");
    laptop.scratch.write(&path, common::read(source.join(file)));
    let report = report(&mut laptop.grader("check --no-diagnosis"));
    let cases = report["cases"].as_array().unwrap().iter();
    let cases: BTreeMap<_, _> = cases.map(|case| (case["name"].as_str(), case)).collect();
    let case = |order| *cases.get(&Some(&*format!("{order}/1"))).unwrap_or(&&report);
    for &(order, verdict, words) in rows {
        assert_eq!(case(order)["verdict"], verdict, "{:#}", case(order));
        assert_has(&case(order)["failure"].to_string(), words);
    }
    assert_eq!(case(rows[0].0)["failure"]["location"]["file"], path);
    laptop.assert_nothing_is_left();
}

#[test]
#[ignore = "slow"]
fn rust_gets_each_verdict() {
    // Wine keeps no account of a job's CPU time, and leaves Rust no stack to report an overflow on.
    let is_wine = env::var_os("WINEPREFIX").is_some();
    let time = if is_wine {
        "5 s on the clock"
    } else {
        "1 s of CPU time"
    };
    let mut rows = vec![
        ("panic", "panicked", "as told"),
        ("deep", "passed", ""),
        ("orphan", "passed", ""),
        ("abort", "crashed", "it aborted"),
        ("negative", "crashed", "exit status 255"),
        ("spin", "timed_out", time),
        ("sleep", "timed_out", "`sleep`"),
        ("hoard", "memory_limit", "128 MiB"),
        ("crowd", "memory_limit", "more than 4 processes"),
        ("flood", "output_limit", "kept printing"),
    ];
    rows.extend((!is_wine).then_some(("recurse", "crashed", "overflowed its stack")));
    obeys("rust", "main.rs", &rows);
}

#[test]
#[ignore = "needs Python"]
fn python_gets_each_verdict() {
    let rows = [
        ("raise", "exception", "ValueError: déjà vu"),
        ("deep", "passed", ""),
        ("thread", "passed", ""),
        ("temporary", "passed", ""),
        ("exit", "crashed", "exit status 3"),
        ("null", "crashed", "Python itself crashed"),
        ("hoard", "memory_limit", "128 MiB"),
    ];
    obeys("python", "main.py", &rows);
}

#[test]
#[ignore = "needs gcc"]
fn c_gets_each_verdict() {
    let rows = [
        ("assert", "crashed", "Assertion"),
        ("deep", "passed", ""),
        ("null", "crashed", "memory that is not its own"),
        ("hoard", "memory_limit", "128 MiB"),
    ];
    obeys("c", "main.c", &rows);
}

#[test]
#[ignore = "needs a JDK"]
fn java_gets_each_verdict() {
    let rows = [
        ("throw", "exception", "déjà vu"),
        ("deep", "passed", ""),
        ("hoard", "memory_limit", "128 MiB"),
    ];
    obeys("java", "Main.java", &rows);
}

#[test]
fn a_missing_tool_is_an_error_with_advice_for_this_system() {
    let advice = |[linux, macos, windows]: [&'static str; 3]| match env::consts::OS {
        "windows" => windows,
        "macos" => macos,
        _ => linux,
    };
    let laptop = exercise("python", "main.py", &["any"]);
    laptop.scratch.write("exercises/obey/main.py", "");
    let said = printed(&laptop.grader("check").env("PATH", "").assert().code(2));
    assert_has(&said, advice(["apt install", "python.org", "python.org"]));

    let laptop = exercise("rust", "main.rs", &["any"]);
    let scratch = &laptop.scratch;
    scratch.write("exercises/obey/main.rs", "fn main() {}");
    let linker = if cfg!(windows) {
        "absent/link.exe"
    } else {
        "absent/cc"
    };
    let flags = format!("flags = ['-Clinker={linker}']\nfiles =");
    scratch.edit(&scratch.settings(), "files =", &flags);
    let said = laptop.says("check", 2);
    assert_has(
        &said,
        advice(["apt install", "xcode-select", "Build Tools"]),
    );
}

#[cfg(windows)]
mod windows {
    use std::os::windows::fs::OpenOptionsExt;
    use std::time::Duration;

    use super::*;

    fn python_that_passes() -> Laptop {
        let laptop = exercise("python", "main.py", &["any"]);
        let scratch = &laptop.scratch;
        scratch.write("exercises/obey/main.py", "print('done')");
        laptop
    }

    #[test]
    #[ignore = "needs Python"]
    fn the_stores_stub_is_passed_over_for_the_launcher() {
        let (laptop, python) = (python_that_passes(), which::which("python").unwrap());
        let check = || {
            laptop
                .grader("check")
                .env("PATH", laptop.scratch.path("bin"))
                .assert()
        };
        laptop.scratch.write("bin/python.bat", "@exit /b 9009\r\n");
        assert_has(&printed(&check().code(2)), "python.org");
        let launcher = format!("@\"{}\" %*\r\n", python.display());
        laptop.scratch.write("bin/py.bat", launcher);
        check().success();
    }

    #[test]
    #[ignore = "needs Python"]
    fn a_rename_waits_for_a_virus_scanner() {
        const FILE_SHARE_READ: u32 = 1;
        let laptop = python_that_passes();
        let (zip, mut options) = (laptop.scratch.write("out/old.zip", ""), fs::File::options());
        let scanned = options.read(true).share_mode(FILE_SHARE_READ).open(&zip);
        let scanned = scanned.unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let has_draft = || common::files_below(&laptop.scratch.path("out")).len() > 1;
                common::wait_until("the new zip is written", has_draft);
                std::thread::sleep(Duration::from_millis(200));
                drop(scanned);
            });
            laptop.says("pack --out out/old.zip", 0);
        });
        assert!(fs::read(zip).unwrap().starts_with(b"PK"));
    }

    #[test]
    #[ignore = "needs Python"]
    fn only_an_instructor_is_warned_that_work_is_not_confined() {
        let laptop = python_that_passes();
        let line = "check --submission exercises/obey/main.py";
        laptop.says(line, 0);
        laptop.scratch.reference("main.py", "print('done')");
        assert_has(&printed(&laptop.grader(line).assert()), "could not keep");
    }
}
