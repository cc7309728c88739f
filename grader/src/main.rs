//! Grades programming exercises by replaying their fixtures. docs/internals/design.md is the map.

mod author;
mod class;
mod cli;
mod compare;
mod course;
mod diagnose;
mod engine;
mod language;
#[cfg(test)]
mod layers;
mod model;
mod platform;
mod render;
mod sandbox;
mod store;
mod submission;
mod util;
mod workspace;

use std::process::ExitCode;

use crate::cli::{Cli, Status, console};
use crate::util::error::Error;

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

fn main() -> ExitCode {
    env_logger::init_from_env("GRADER_LOG");
    // A panic is the grader's own fault, and its usual status of 101 is not one that we promise.
    let outcome = std::panic::catch_unwind(|| Cli::from_arguments().run());
    console::progress("");
    ExitCode::from(match outcome {
        Ok(Ok(status)) => status as u8,
        Ok(Err(Error::Cancelled)) => INTERRUPTED,
        Ok(Err(error)) => {
            console::error(&error.to_string());
            Status::Error as u8
        }
        Err(_) => Status::Error as u8,
    })
}
