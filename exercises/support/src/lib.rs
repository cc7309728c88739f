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
    run_with_help("Reads FILE, or else standard input.", driver)
}

/// Like [`run`]. `--help` prints `about`, which says what the program does with its input.
pub fn run_with_help(
    about: &str,
    driver: &mut dyn FnMut(Input) -> Result<(), BadInput>,
) -> ExitCode {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    if arguments.iter().any(|word| asks_for_help(word)) {
        return help("[FILE]", about);
    }
    match input_file(arguments) {
        Ok(file) => run_on(file.as_deref(), driver),
        Err(cause) => refuse(&cause),
    }
}

pub fn asks_for_help(argument: &Path) -> bool {
    matches!(argument.to_str(), Some("--help" | "-h"))
}

/// Prints the program's name with its `arguments`, and then `about`.
pub fn help(arguments: &str, about: &str) -> ExitCode {
    stop_quietly_when_output_closes();
    let program = PathBuf::from(env::args_os().next().unwrap_or_default());
    let name = program.file_stem().unwrap_or_default().display();
    println!("Usage: {name} {arguments}\n\n{about}");
    ExitCode::SUCCESS
}

/// The file among the arguments that are no option of the driver's. `None` is standard input.
pub fn input_file(mut arguments: Vec<PathBuf>) -> Result<Option<PathBuf>, String> {
    let is_option = |word: &&PathBuf| {
        word.to_string_lossy().starts_with('-') && word.as_os_str() != "-" && !word.exists()
    };
    if let Some(option) = arguments.iter().find(is_option) {
        let option = option.display();
        return Err(format!("there is no option {option}; try --help"));
    }
    if arguments.len() > 1 {
        return Err("give one input file, or none to read standard input".to_owned());
    }
    Ok(arguments.pop().filter(|file| file.as_os_str() != "-"))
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
pub fn stop_quietly_when_output_closes() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let message = info.payload().downcast_ref::<String>();
        if message.is_some_and(|text| text.starts_with("failed printing to stdout: Broken pipe")) {
            process::exit(0);
        }
        usual(info);
    }));
}
