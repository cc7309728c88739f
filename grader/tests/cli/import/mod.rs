//! `grader import`, on small courses of our own.

mod kattis;
mod layouts;
mod projects;

use std::process::Command;

use assert_cmd::assert::{Assert, OutputAssertExt};

use crate::common::Scratch;

/// These `files`, and beside them an empty course in course/.
fn beside_a_course(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::empty();
    scratch.run("init course --instructor --empty").success();
    for (name, contents) in files {
        scratch.write(name, contents);
    }
    scratch
}

/// What a student's own `program` comes to, in an exercise of the workspace in home/.
fn at_home(scratch: &Scratch, exercise: &str, program: &str, arguments: &[&str]) -> Assert {
    let mut command = Command::new(program);
    command
        .args(arguments)
        .env("CARGO_TARGET_DIR", scratch.path("target"));
    command.current_dir(scratch.path(&format!("home/exercises/{exercise}")));
    command.assert()
}

fn listed(scratch: &Scratch) -> Vec<String> {
    let course: toml::Table = scratch.read("course/fixtures/course.toml").parse().unwrap();
    course["exercises"].clone().try_into().unwrap()
}
