//! `kind = "manual"`: a person gives the points, so there is nothing to run.

use super::{Protocol, Turn};
use crate::engine::judge::Judged;
use crate::util::cancel::Cancel;
use crate::util::error::Result;

pub struct Manual;

impl Protocol for Manual {
    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    fn run(&self, _name: &str, _turn: &Turn, _cancel: &Cancel) -> Result<Judged> {
        unreachable!("only listed cases are run")
    }

    fn why_no_cases(&self) -> &'static str {
        "marked by hand"
    }
}
