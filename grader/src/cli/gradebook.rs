//! `grader gradebook`

use std::path::PathBuf;

use super::{Status, console};
use crate::class::gradebook::{self, Rules};
use crate::util::error::{Error, Result};
use crate::util::text::count;

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 every student has a total; 2 otherwise.")]
pub struct Args {
    /// The --out folder of each exercise's `grader class`, in the term's order
    #[arg(value_name = "RESULTS", required = true)]
    results: Vec<PathBuf>,

    /// The folder for gradebook.csv and its page
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    #[command(flatten)]
    rules: Rules,
}

pub fn run(args: &Args) -> Result<Status> {
    let book = gradebook::write(&args.results, &args.rules, &args.out)?;
    console::out(&gradebook::summary(&book, &args.out))?;
    for warning in book.warnings() {
        console::warning(&warning);
    }
    match book.without_total().len() {
        0 => Ok(Status::Passed),
        failed => Err(Error::new(format!(
            "there is no total for {}",
            count(failed, "student")
        ))),
    }
}
