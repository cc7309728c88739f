//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

pub const USAGE: &str = "\
Usage: fast-solver [--first | --count N] [--jobs N] [FILE]

Reads a puzzle from each line of FILE, or of standard input, and prints a line
for it: its only solution, `multiple` or `none`.

  --first    print any one solution, without looking for a second
  --count N  look for up to N solutions, and print how many there are
  --jobs N   solve on N threads (default 1)";

const MAX_JOBS: usize = 256;
const MAX_COUNT: usize = 1_000_000;

pub enum Request {
    Solve(Options),
    Help,
}

/// What to find out about each puzzle.
#[derive(Clone, Copy)]
pub enum Question {
    OnlySolution,
    AnySolution,
    CountUpTo(usize),
}

pub struct Options {
    pub question: Question,
    pub jobs: usize,
    pub file: Option<PathBuf>,
}

pub fn read(mut arguments: impl Iterator<Item = OsString>) -> Result<Request, String> {
    let (mut question, mut jobs, mut files) = (Question::OnlySolution, 1, Vec::new());
    while let Some(argument) = arguments.next() {
        let word = argument.to_string_lossy();
        let (name, joined) = word.split_once('=').unzip();
        let mut number = |name, most| match joined {
            Some(value) => read_number(name, value, most),
            None => read_number(
                name,
                &arguments.next().unwrap_or_default().to_string_lossy(),
                most,
            ),
        };
        match (name.unwrap_or(&word), joined) {
            ("--help" | "-h", None) => return Ok(Request::Help),
            ("--first", None) => question = Question::AnySolution,
            ("--count", _) => question = Question::CountUpTo(number("--count", MAX_COUNT)?),
            ("--jobs", _) => jobs = number("--jobs", MAX_JOBS)?,
            ("--", None) => files.extend(arguments.by_ref()),
            _ if word.starts_with('-') && word != "-" => {
                return Err(format!("there is no option {word}"));
            }
            _ => files.push(argument.clone()),
        }
    }
    if files.len() > 1 {
        return Err("give one input file, or none to read standard input".to_owned());
    }
    let file = files.pop().filter(|name| name != "-").map(PathBuf::from);
    Ok(Request::Solve(Options {
        question,
        jobs,
        file,
    }))
}

fn read_number(option: &str, word: &str, most: usize) -> Result<usize, String> {
    let number = word.parse().ok().filter(|n| (1..=most).contains(n));
    number.ok_or_else(|| format!("{option} needs a number from 1 to {most}, not {word:?}"))
}
