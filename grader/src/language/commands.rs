//! Builds any language but Rust, by the commands that exercise.toml gives.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::Builder;
use super::toolchain::{Tool, fingerprint};
use crate::course::Exercise;
use crate::course::language::{Commands, Language};
use crate::model::{Build, CommandLine, Failure, Output, Problem, Rejection, Verdict};
use crate::sandbox::Program;
use crate::sandbox::{Confinement, Job, Trust};
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::{Error, Result};
use crate::util::escape;
use crate::util::files::{self, Files};

/// Stands in a command for the folder of the build.
const BUILD_FOLDER: &str = "{build}";
/// Stands in the build command for the student's sources, each an argument.
const SOURCES: &str = "{files}";
const LOG_LINES: usize = 16;

/// All that building a submission needs from the course and the machine.
pub struct Recipe {
    /// The commands have the full paths of their programs.
    build: Option<CommandLine>,
    api: Option<CommandLine>,
    run: CommandLine,
    driver: Files,
    readable: Vec<PathBuf>,
    key: Digest,
}

impl Recipe {
    pub fn new(exercise: &Exercise, language: &Language, commands: &Commands) -> Result<Self> {
        let mut readable: Vec<PathBuf> = commands
            .reads
            .iter()
            .flat_map(|path| expand(path))
            .collect();
        let mut key = Digest::default();
        let mut resolve = |command: &CommandLine| -> Result<CommandLine> {
            key = key
                .clone()
                .with(&command.program)
                .with(command.arguments.join("\0"));
            if command.program.contains(BUILD_FOLDER) {
                return Ok(command.clone());
            }
            let tool = Tool::find(&command.program).map_err(|error| {
                Error::new(format!("{error}, and work in {} needs it", language.name()))
            })?;
            readable.extend(tool.folders());
            key = key.clone().with(fingerprint(&tool.path)?);
            Ok(CommandLine {
                program: tool.path.display().to_string(),
                ..command.clone()
            })
        };
        let build = commands.build.as_ref().map(&mut resolve).transpose()?;
        let api = commands.api.as_ref().map(&mut resolve).transpose()?;
        let run = resolve(&commands.run)?;
        let read = |name: &str| Ok((name.to_owned(), files::read(&exercise.folder().join(name))?));
        let driver: Files = language
            .driver_files()
            .into_iter()
            .map(read)
            .collect::<Result<_>>()?;
        Ok(Self {
            build,
            api,
            run,
            key: key.with_files(&driver),
            driver,
            readable,
        })
    }
}

impl Builder for Recipe {
    fn version(&self) -> Option<String> {
        None
    }

    fn key(&self) -> Digest {
        self.key.clone()
    }

    fn confinement(&self, trust: Trust) -> Confinement {
        Confinement::new(self.readable.clone(), trust)
    }

    fn program(&self, folder: &Path, confinement: &Confinement) -> Program {
        Program::hosted(in_folder(&self.run, folder), confinement.reading(folder))
    }

    fn build(
        &self,
        submission: &Submission,
        confinement: &Confinement,
        folder: &Path,
        cancel: &Cancel,
    ) -> Result<Build> {
        files::write_all(folder, &submission.files)?;
        files::write_all(folder, &self.driver)?;
        let run = |line: &CommandLine, may_fork| {
            let line = in_folder(line, folder);
            let mut command = Command::new(line.program);
            for argument in line.arguments {
                command.args(if argument == SOURCES {
                    sources(submission)
                } else {
                    vec![argument]
                });
            }
            Job {
                may_fork,
                ..Job::build(command, Some((confinement, folder)))
            }
            .run(cancel)
        };
        let said = |outcome: &Output| {
            let said = [&outcome.stdout[..], &outcome.stderr].concat();
            String::from_utf8_lossy(&said).replace(&format!("{}/", folder.display()), "")
        };

        if let Some(outcome) = self
            .build
            .as_ref()
            .map(|build| run(build, true))
            .transpose()?
            .filter(|outcome| !outcome.succeeded())
        {
            return match Rejection::for_limit(&outcome) {
                Some(rejection) => Ok(rejection.into()),
                None => refusal(&said(&outcome), submission).map(Build::from),
            };
        }
        // Confined as a case is, so a runtime that cannot start is found before it costs points.
        match self.api.as_ref().map(|api| run(api, false)).transpose()? {
            Some(outcome) if outcome.succeeded() => Ok(api_faults(&said(&outcome), submission)),
            Some(outcome) => Err(broken("api", &said(&outcome), submission)),
            None => Ok(Build::default()),
        }
    }
}

/// A compiler that fails without naming any file has a fault of its own: never a student's zero.
fn refusal(said: &str, submission: &Submission) -> Result<Rejection> {
    let names = submission
        .files
        .keys()
        .map(String::as_str)
        .chain(submission.language.driver_files());
    if !names
        .filter_map(|name| name.rsplit('/').next())
        .any(|name| said.contains(name))
    {
        return Err(broken("build", said, submission));
    }
    let mut log = escape::log(&submission.with_own_paths(said));
    if log.len() > LOG_LINES {
        log.truncate(LOG_LINES);
        log.push("⟨more follows⟩".to_owned());
    }
    let location = said
        .lines()
        .find_map(|line| problem(line, submission).location);
    let failure = Failure {
        location,
        log,
        ..Failure::new("the compiler refused it")
    };
    Ok(Rejection {
        verdict: Verdict::CompileError,
        failure,
    })
}

fn broken(command: &str, said: &str, submission: &Submission) -> Error {
    let said: Vec<String> = escape::log(said).into_iter().take(LOG_LINES).collect();
    Error::new(format!(
        "the `{command}` command of {} does not work:\n{}",
        submission.language.name(),
        said.join("\n")
    ))
}

/// Reads lines of the form `VERDICT [FILE:LINE: ]MESSAGE`.
fn api_faults(said: &str, submission: &Submission) -> Build {
    let problems = |verdict: &str| -> Vec<Problem> {
        said.lines()
            .filter_map(|line| line.strip_prefix(verdict))
            .map(|line| problem(line, submission))
            .collect()
    };
    let mismatches = problems("api_mismatch ");
    if mismatches.is_empty() {
        return Build {
            extra_public: problems("extra_public "),
            ..Build::default()
        };
    }
    let summary = format!(
        "{} does not declare what the driver calls",
        submission.main_path()
    );
    let failure = Failure {
        problems: mismatches,
        ..Failure::new(summary)
    };
    Rejection {
        verdict: Verdict::ApiMismatch,
        failure,
    }
    .into()
}

fn problem(line: &str, submission: &Submission) -> Problem {
    let located = || {
        let (file, rest) = line.split_once(':')?;
        let (number, message) = rest.split_once(':')?;
        Some((
            submission.locate(file, number.parse().ok()?)?,
            message.trim(),
        ))
    };
    let (location, message) = located().map_or((None, line), |(at, message)| (Some(at), message));
    Problem {
        message: escape::text(message),
        location,
    }
}

/// The required files, and those that they name: a student's tests may lie beside them, and need more.
fn sources(submission: &Submission) -> Vec<String> {
    let mut needed = submission.language.files().to_vec();
    let kind = Path::new(submission.language.main_file()).extension();
    let mut index = 0;
    while let Some(name) = needed.get(index) {
        let text = String::from_utf8_lossy(&submission.files[name]);
        let is_named = |other: &&String| {
            let (path, mut words) = (
                Path::new(other),
                text.split(|c: char| !c.is_alphanumeric() && c != '_'),
            );
            path.extension() == kind && words.any(|word| path.file_stem() == Some(word.as_ref()))
        };
        let new: Vec<String> = submission
            .files
            .keys()
            .filter(|other| !needed.contains(other))
            .filter(is_named)
            .cloned()
            .collect();
        needed.extend(new);
        index += 1;
    }
    // So that no student's file name can pass for an option.
    needed
        .iter()
        .map(|name| {
            if name.starts_with(char::is_alphanumeric) {
                name.clone()
            } else {
                format!("./{name}")
            }
        })
        .collect()
}

fn in_folder(command: &CommandLine, folder: &Path) -> CommandLine {
    let fill = |word: &String| word.replace(BUILD_FOLDER, &folder.to_string_lossy());
    CommandLine {
        program: fill(&command.program),
        arguments: command.arguments.iter().map(fill).collect(),
    }
}

/// `path` itself or, if it ends in `*`, all that start so.
fn expand(path: &Path) -> Vec<PathBuf> {
    let start = path
        .file_name()
        .and_then(|name| name.to_str()?.strip_suffix('*'));
    let Some((start, folder)) = start.zip(path.parent()) else {
        return vec![path.to_owned()];
    };
    let names = files::list(folder).unwrap_or_default().into_iter();
    names
        .filter(|name| name.starts_with(start))
        .map(|name| folder.join(name))
        .collect()
}
