//! What every driver shares. This is not an exercise, and there is nothing to edit here.

mod cargo_test;
mod input;

use std::env;
use std::fs::File;
use std::io;
use std::panic;
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};

pub use cargo_test::grade;
pub use input::{BadInput, Input, Line};

/// The exit status of a driver that cannot read its input.
pub const BAD_INPUT: u8 = 2;

/// Runs `driver` on the file named in the program's arguments, or else on standard input.
pub fn run(driver: &mut dyn FnMut(Input) -> Result<(), BadInput>) -> ExitCode {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    match arguments.as_slice() {
        [] => run_on(None, driver),
        [file] => run_on(Some(file), driver),
        _ => refuse("give one input file, or none to read standard input"),
    }
}

/// Like [`run`], for a driver that reads its own arguments.
pub fn run_on(
    file: Option<&Path>,
    driver: &mut dyn FnMut(Input) -> Result<(), BadInput>,
) -> ExitCode {
    stop_quietly_when_output_closes();
    let (name, input) = match file {
        None => ("standard input".to_owned(), Input::new(io::stdin())),
        Some(path) => match File::open(path) {
            Ok(file) => (path.display().to_string(), Input::new(file)),
            Err(error) => return refuse(&format!("cannot open {}: {error}", path.display())),
        },
    };
    match driver(input) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => refuse(&format!("{name}, {error}")),
    }
}

/// Prints `message` as an error, and gives the exit status that goes with it.
pub fn refuse(message: &str) -> ExitCode {
    eprintln!("error: {message}");
    ExitCode::from(BAD_INPUT)
}

/// `println!` panics when its reader has left, as in `cargo run | head`. That is nobody's bug.
fn stop_quietly_when_output_closes() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let message = info.payload().downcast_ref::<String>();
        if message.is_some_and(|text| text.starts_with("failed printing to stdout: Broken pipe")) {
            process::exit(0);
        }
        usual(info);
    }));
}
