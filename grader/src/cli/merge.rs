//! `grader merge`

use std::path::PathBuf;

use super::{Context, Status, class};
use crate::class::merge::merge;
use crate::util::error::Result;

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 every student has a score, or waits to be marked; 2 otherwise."
)]
pub struct Args {
    /// The --out folder of each `grader class --shard I/N`
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,

    /// The folder for the results of the whole class
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let (results, folder) = merge(&args.shards, &args.out, &context.cancel)?;
    class::report(&results, &folder, context)
}
