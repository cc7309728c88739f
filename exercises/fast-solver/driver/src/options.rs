//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

pub const USAGE: &str = "\
Usage: fast-solver [--first] [--jobs N] [FILE]

Reads a puzzle from each line of FILE, or of standard input, and prints a line
for it: its only solution, `multiple` or `none`.

  --first    print any one solution, without looking for a second
  --jobs N   solve on N threads (default 1)";

const MAX_JOBS: usize = 256;

pub enum Request {
    Solve(Options),
    Help,
}

pub struct Options {
    pub first: bool,
    pub jobs: usize,
    pub file: Option<PathBuf>,
}

pub fn read(mut arguments: impl Iterator<Item = OsString>) -> Result<Request, String> {
    let (mut first, mut jobs, mut files) = (false, 1, Vec::new());
    while let Some(argument) = arguments.next() {
        match &*argument.to_string_lossy() {
            "--help" | "-h" => return Ok(Request::Help),
            "--first" => first = true,
            "--jobs" => jobs = read_jobs(&arguments.next().unwrap_or_default().to_string_lossy())?,
            "--" => files.extend(arguments.by_ref()),
            word => match word.strip_prefix("--jobs=") {
                Some(number) => jobs = read_jobs(number)?,
                None if word.starts_with('-') && word != "-" => {
                    return Err(format!("there is no option {word}"));
                }
                None => files.push(argument.clone()),
            },
        }
    }
    if files.len() > 1 {
        return Err("give one input file, or none to read standard input".to_owned());
    }
    let file = files.pop().filter(|name| name != "-").map(PathBuf::from);
    Ok(Request::Solve(Options { first, jobs, file }))
}

fn read_jobs(word: &str) -> Result<usize, String> {
    let jobs = word
        .parse()
        .ok()
        .filter(|jobs| (1..=MAX_JOBS).contains(jobs));
    jobs.ok_or_else(|| format!("--jobs needs a number from 1 to {MAX_JOBS}, not {word:?}"))
}
