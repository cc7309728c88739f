//! Grades programming exercises by replaying their fixtures. docs/design.md is the map.

mod build;
mod cache;
mod cancel;
mod class;
mod commands;
mod console;
mod course;
mod digest;
mod draw;
mod error;
mod files;
mod invocation;
mod judge;
mod parallel;
mod platform;
mod render;
mod report;
mod run;
mod submission;
mod text;
mod watch;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::{Cli, Status};
use crate::error::Error;

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

fn main() -> ExitCode {
    // A panic is the grader's own fault, and its usual status of 101 is not one that we promise.
    let outcome = std::panic::catch_unwind(|| Cli::parse().run());
    console::progress("");
    ExitCode::from(match outcome {
        Ok(Ok(status)) => status as u8,
        Ok(Err(Error::Cancelled)) => INTERRUPTED,
        Ok(Err(error)) => {
            console::error(&error.to_string());
            Status::Fault as u8
        }
        Err(_) => Status::Fault as u8,
    })
}
