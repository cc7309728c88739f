//! Runs the tests of one unit. A test passes only if its framework reports that to a file, so
//! neither printing a framework's words nor ending the process passes one.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::reported::{self, Outcome, Reported};
use crate::language::rust::libtest;
use crate::model::{Collect, Ending, Input, Limits, Output};
use crate::sandbox::Program;
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::{escape, text};

/// In the working folder.
pub const REPORT: &str = "grader.report";
/// In place of a test's name: all the tests of the unit.
pub const ALL: &str = "*";

pub struct Runner {
    program: Program,
    format: Format,
    /// The CPU time that the framework takes to start, which is not the test's.
    start_seconds: f64,
    done: Mutex<BTreeMap<String, Ran>>,
}

/// How a framework is told which tests to run, and how it reports.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Rust's, with a process for each test.
    Libtest,
    /// One example, whose exit status tells.
    Rustdoc,
    /// The tests are the arguments, and each is a line of JSON as soon as it ends.
    Lines,
    /// All the tests at once.
    JunitXml,
}

#[derive(Clone)]
pub struct Ran {
    /// None if the process ended first.
    pub reported: Option<Reported>,
    /// Of the process, which may have run other tests too.
    pub output: Arc<Output>,
}

impl Runner {
    pub fn new(program: Program, format: Format, start_seconds: f64) -> Self {
        Self {
            program,
            format,
            start_seconds,
            done: Mutex::default(),
        }
    }

    /// The tests that are not skipped, in the framework's order, or why they cannot be loaded.
    pub fn list(&self, limits: Limits, cancel: &Cancel) -> Result<Result<Vec<String>, String>> {
        let mut input = self.input(&[]);
        match self.format {
            Format::Rustdoc => return Ok(Ok(vec![String::new()])),
            Format::Libtest => input.args = vec!["--list".to_owned(), "--format=terse".to_owned()],
            Format::Lines | Format::JunitXml => {}
        }
        let output = self.program.run(&input, limits, cancel)?;
        if self.format == Format::Libtest {
            let said = String::from_utf8_lossy(&output.stdout);
            let names = said.lines().filter_map(|line| line.strip_suffix(": test"));
            return Ok(Ok(names.map(String::from).collect()));
        }
        let (all, mut names) = (self.read("", &output), Vec::new());
        if all.is_empty() && !output.succeeded() {
            let said = [output.stdout, output.stderr].concat();
            return Ok(Err(escape::log(&String::from_utf8_lossy(&said)).join("\n")));
        }
        for one in all {
            match one.outcome {
                _ if one.test.is_empty() => return Ok(Err(one.message)),
                Outcome::Skipped => names.retain(|name| *name != one.test),
                _ if names.contains(&one.test) => {}
                _ => names.push(one.test),
            }
        }
        Ok(Ok(names))
    }

    /// Runs `test`, which is one of `all`. Where a process is slow to start, it runs the others
    /// too, and only a test that had it to itself is blamed for ending it.
    pub fn run(&self, test: &str, all: &[&str], limits: Limits, cancel: &Cancel) -> Result<Ran> {
        if matches!(self.format, Format::Libtest | Format::Rustdoc) {
            let output = self.start(&[test], limits, cancel)?;
            let reported = self.read(test, &output).pop();
            return Ok(Ran { reported, output });
        }
        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
        // Always from the first test that is left, so that the number of jobs changes nothing.
        while !done.contains_key(test) {
            let mut left = all.to_vec();
            left.retain(|name| !done.contains_key(*name));
            let output = self.start(&left, limits, cancel)?;
            let mut ended = self.read("", &output);
            ended.retain(|one| one.outcome != Outcome::Listed);
            let has_made_way = ended.iter().any(|one| left.contains(&&*one.test));
            for (place, &name) in left.iter().enumerate() {
                let own = ended
                    .iter()
                    .filter(|one| one.test == name || one.test.is_empty());
                let reported = own
                    .max_by_key(|one| one.outcome != Outcome::Passed)
                    .cloned();
                let is_blamed = !has_made_way && place == 0;
                if reported.is_some() || is_blamed || self.format == Format::JunitXml {
                    let output = Arc::clone(&output);
                    done.insert(name.to_owned(), Ran { reported, output });
                }
            }
        }
        Ok(done[test].clone())
    }

    /// For a student who wants to watch `test` run.
    pub fn show(&self, test: &str, limits: Limits, cancel: &Cancel) -> Result<Ending> {
        let mut input = self.input(&[test]);
        if self.format == Format::Lines {
            input.args.insert(0, "--show".to_owned());
        }
        input.args.retain(|argument| !argument.contains(REPORT));
        self.program
            .run_attached(&input, false, self.limits(limits, 1), cancel)
    }

    /// `limits` with room for the framework. A command runs all of its `tests` in one go.
    pub fn limits(&self, mut limits: Limits, tests: usize) -> Limits {
        if self.format == Format::JunitXml {
            limits.cpu_seconds *= f64::from(u16::try_from(tests).unwrap_or(u16::MAX));
        }
        if matches!(self.format, Format::Rustdoc | Format::JunitXml) {
            limits.memory_mib = limits.memory_mib.max(Limits::BUILD.memory_mib);
            limits.output_mib = limits.output_mib.max(Limits::BUILD.output_mib);
        }
        limits.cpu_seconds += self.start_seconds;
        limits
    }

    fn start(&self, tests: &[&str], limits: Limits, cancel: &Cancel) -> Result<Arc<Output>> {
        let (input, limits) = (self.input(tests), self.limits(limits, tests.len()));
        let mut output = self.program.run(&input, limits, cancel)?;
        if self.format == Format::Libtest {
            output.stderr = libtest::without_complaint(&output.stderr);
        }
        Ok(Arc::new(output))
    }

    fn input(&self, tests: &[&str]) -> Input {
        let tests = tests.iter().filter(|&&test| test != ALL);
        let tests = tests.map(|&test| test.to_owned());
        Input {
            args: match self.format {
                Format::Libtest => tests.chain(libtest::arguments(REPORT)).collect(),
                Format::Lines => tests.collect(),
                Format::Rustdoc | Format::JunitXml => Vec::new(),
            },
            collect: Collect::Named(vec![REPORT.to_owned()]),
            ..Input::default()
        }
    }

    /// `test` is the one that was run, where a process runs just one.
    fn read(&self, test: &str, output: &Output) -> Vec<Reported> {
        let file = output
            .written
            .get(REPORT)
            .and_then(|file| file.as_deref().ok());
        let report = file.unwrap_or_default();
        match self.format {
            Format::Libtest => libtest::read(test, report, output).into_iter().collect(),
            Format::Rustdoc => libtest::read_example(output).into_iter().collect(),
            Format::Lines => {
                let lines = text::lines(report).map(serde_json::from_slice);
                lines.filter_map(Result::ok).collect()
            }
            Format::JunitXml => reported::from_xml(&text::decode_to_string(report)),
        }
    }
}
