//! `grader review`

use std::path::PathBuf;

use super::{Context, Status, console};
use crate::class::lms::import;
use crate::class::pages::summary;
use crate::class::review::Review;
use crate::util::error::Result;

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 once it is stopped with Ctrl-C; 2 if it cannot start.")]
pub struct Args {
    /// The --out folder of `grader class` or `grader merge`
    results: PathBuf,

    /// The port to listen on, at 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let review = Review::start(&args.results, args.port.unwrap_or(0))?;
    console::line(review.with_results(summary::marking))?;
    console::line(format!(
        "Open this address, and keep it to yourself. Ctrl-C stops the server.\n\n  {}\n",
        review.address()
    ))?;
    review.serve(&console::warning, &context.cancel)?;
    console::line(review.with_results(summary::marking))?;
    for warning in review.with_results(|results| import::advice(results, None)) {
        console::warning(&warning);
    }
    Ok(Status::Passed)
}
