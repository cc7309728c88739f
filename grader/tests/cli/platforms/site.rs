//! A platform's folders below a temporary root, with an export in them and its entry script.
//!
//! Only the building of the grader is left out: the one under test stands where it would be put.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

use super::course::{Course, program, shell};
use crate::common::{cache, grader_path, read, write};

/// In the entry script's environment, as a platform's credentials are.
pub const TOKEN: &str = "token-for-posting";

/// The interpreter itself: a stand-in such as pyenv's takes longer to start than the script runs.
static PYTHON: LazyLock<Option<String>> = LazyLock::new(|| {
    let question = ["-c", "import sys; print(sys.executable, end='')"];
    let answer = Command::new("python3").args(question).output().ok()?;
    String::from_utf8(answer.stdout).ok()
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    Aplus,
    Gradescope,
    Classroom50,
}

pub struct Site {
    pub platform: Platform,
    pub root: TempDir,
}

pub struct Outcome {
    /// The score and the most that it could be; None for the platform's error state.
    pub points: Option<(u64, u64)>,
    /// Each test's name and score, where the platform has tests.
    pub tests: Vec<(String, u64)>,
    /// All that the student is shown.
    pub feedback: String,
    /// What the script printed.
    pub log: String,
}

impl Site {
    /// One for each platform whose script this machine can run.
    pub fn all(course: &Course) -> Vec<Self> {
        let has_bash = Command::new("bash").arg("--version").output().is_ok();
        let platforms = [
            Some(Platform::Aplus),
            has_bash.then_some(Platform::Gradescope),
            PYTHON.is_some().then_some(Platform::Classroom50),
        ];
        platforms
            .into_iter()
            .flatten()
            .map(|platform| Self::new(platform, course))
            .collect()
    }

    pub fn new(platform: Platform, course: &Course) -> Self {
        let (root, out) = (TempDir::new().unwrap(), TempDir::new().unwrap());
        let site = Self { platform, root };
        // As a container's root is.
        open_to_all(site.root.path());
        let name = format!("{platform:?}").to_lowercase();
        course.export(&name, out.path()).assert().success();
        let place = |from: &str, to| {
            fs::create_dir_all(site.path(to).parent().unwrap()).unwrap();
            fs::rename(out.path().join(from), site.path(to)).unwrap();
            open_to_all(&site.path(to));
        };
        match platform {
            Platform::Aplus => {
                place("exercise", "exercise");
                place("private", "private/course");
            }
            Platform::Gradescope => {
                let zip = fs::File::open(out.path().join("autograder.zip")).unwrap();
                let mut zip = zip::ZipArchive::new(zip).unwrap();
                zip.extract(site.path("autograder/source")).unwrap();
            }
            Platform::Classroom50 => {
                place("", "temp/twice");
                let link =
                    r#"mkdir -p "$1/bin" && ln -sf "$GRADER_ROOT/opt/grader/bin/grader" "$1/bin""#;
                write(site.root.path(), "temp/twice/install.sh", link);
            }
        }
        fs::create_dir_all(site.path("opt/grader/bin")).unwrap();
        symlink(grader_path(), site.path("opt/grader/bin/grader")).unwrap();
        site
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// The packed course, the result folder, and the submission's folder.
    pub fn places(&self) -> [PathBuf; 3] {
        let names = match self.platform {
            Platform::Aplus => [
                "private/course/course.tar.gz",
                "feedback",
                "submission/user",
            ],
            Platform::Gradescope => [
                "autograder/source/course.tar.gz",
                "autograder/results",
                "autograder/submission",
            ],
            Platform::Classroom50 => ["temp/twice/course.tar.gz", "checkout", "checkout"],
        };
        names.map(|name| self.path(name))
    }

    /// Empties the submission's folder and the results', and returns the former.
    pub fn reset(&self) -> PathBuf {
        let [_, results, submission] = self.places();
        for folder in [&results, &submission] {
            let _ = fs::remove_dir_all(folder);
            fs::create_dir_all(folder).unwrap();
        }
        submission
    }

    /// Hands in a program with this `body`.
    pub fn grade(&self, body: &str) -> Outcome {
        write(&self.reset(), "src/main.rs", program(body));
        self.run()
    }

    /// Hands in one of the programs in [`shell`], or the like.
    pub fn grade_script(&self, script: &str) -> Outcome {
        write(&self.reset(), shell::FILE, script);
        self.run()
    }

    pub fn run(&self) -> Outcome {
        let [_, results, submission] = self.places();
        let mut command = match self.platform {
            Platform::Aplus => {
                let mut sh = Command::new("sh");
                sh.arg(self.path("exercise/run.sh"));
                sh
            }
            Platform::Gradescope => {
                let mut bash = Command::new("bash");
                bash.arg(self.path("autograder/source/run_autograder"));
                bash
            }
            Platform::Classroom50 => self.autograder(),
        };
        let output = command
            .current_dir(submission)
            .env("GRADER_ROOT", self.root.path())
            .env("GRADER_CACHE", cache())
            .envs(["REC", "SID", "GITHUB_TOKEN"].map(|name| (name, TOKEN)))
            .env("GITHUB_STEP_SUMMARY", self.path("summary.md"))
            .output()
            .unwrap();
        let log = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        // Classroom 50's runner writes the summary, which would then have the report twice.
        assert!(!self.path("summary.md").exists());
        let outcome = match self.platform {
            Platform::Aplus => read_aplus(&results, log),
            Platform::Gradescope => read_gradescope(&results, log),
            Platform::Classroom50 => read_classroom50(&results, log),
        };
        assert_eq!(
            output.status.success(),
            outcome.points.is_some(),
            "{}",
            outcome.log
        );
        outcome
    }

    fn autograder(&self) -> Command {
        let mut command = Command::new(PYTHON.as_ref().unwrap());
        command
            .arg(self.path("temp/twice/autograder.py"))
            .env("RUNNER_TEMP", self.path("temp"))
            .env_remove("RUNNER_TOOL_CACHE")
            .env("ASSIGNMENT_TYPE", "individual")
            .env("SUBMISSION_TAG", "submit/1");
        for name in [
            "CLASSROOM",
            "ASSIGNMENT",
            "OWNER",
            "COMMIT_URL",
            "RELEASE_URL",
            "REVIEW_URL",
        ] {
            command.env(name, name.to_lowercase());
        }
        command
    }
}

pub fn open_to_all(folder: &Path) {
    fs::set_permissions(folder, fs::Permissions::from_mode(0o755)).unwrap();
}

fn read_aplus(results: &Path, log: String) -> Outcome {
    let error = fs::read_to_string(results.join("submission-set-error"));
    let points = (!error.is_ok_and(|state| state == "true\n")).then(|| {
        let points = read(results.join("points"));
        let (score, most) = points.trim_end().split_once('/').unwrap();
        (score.parse().unwrap(), most.parse().unwrap())
    });
    let feedback = read(results.join("out"));
    Outcome {
        points,
        tests: Vec::new(),
        feedback,
        log,
    }
}

fn read_gradescope(results: &Path, log: String) -> Outcome {
    let feedback = read(results.join("results.json"));
    let json: Value = serde_json::from_str(&feedback).unwrap();
    assert_eq!(json["output_format"], "text");
    let most = tests(&json, "name", "max_score")
        .iter()
        .map(|test| test.1)
        .sum();
    Outcome {
        points: json["score"].as_u64().map(|score| (score, most)),
        tests: tests(&json, "name", "score"),
        feedback,
        log,
    }
}

fn read_classroom50(results: &Path, log: String) -> Outcome {
    let Ok(result) = fs::read_to_string(results.join("result.json")) else {
        return Outcome {
            points: None,
            tests: Vec::new(),
            feedback: log.clone(),
            log,
        };
    };
    let json: Value = serde_json::from_str(&result).unwrap();
    let mut keys: Vec<&str> = json
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect();
    keys.sort_unstable();
    assert_eq!(
        keys.join(" "),
        "assignment assignment_type classroom commit datetime max-score owner release review \
         schema score submission tests"
    );
    assert_eq!(
        [&json["schema"], &json["review"]],
        ["classroom50/result/v1", "review_url"]
    );
    Outcome {
        points: json["score"].as_u64().zip(json["max-score"].as_u64()),
        tests: tests(&json, "test-name", "score"),
        // The job's log is the student's to read.
        feedback: read(results.join("release-body.md")) + &result + &log,
        log,
    }
}

fn tests(json: &Value, name: &str, number: &str) -> Vec<(String, u64)> {
    let pair = |test: &Value| {
        (
            test[name].as_str().unwrap().to_owned(),
            test[number].as_u64().unwrap(),
        )
    };
    json["tests"]
        .as_array()
        .into_iter()
        .flatten()
        .map(pair)
        .collect()
}
