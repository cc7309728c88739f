//! `grader gradebook`: the results of several exercises as one table and one page.

mod book;
mod excused;
mod grade;
mod join;
mod page;
mod summary;
mod weights;

use std::fs;
use std::path::{Path, PathBuf};

use self::page::{CSV, SIGNATURE};
use super::results::folder::INDEX;
use super::results::place;
use super::results::written::Written;
use crate::util::error::{Error, Result};

pub use self::book::{Gradebook, Rules};
pub use self::summary::summary;

/// Joins the results in `folders`, in that order, and writes the gradebook into `out`.
pub fn write(folders: &[PathBuf], rules: &Rules, out: &Path) -> Result<Gradebook> {
    let book = Gradebook::read(folders, rules)?;
    let is_ours = fs::read_to_string(out.join(INDEX)).is_ok_and(|page| page.contains(SIGNATURE));
    let present = [INDEX, CSV].into_iter().filter(|n| out.join(n).exists());
    let present: Vec<String> = present.map(String::from).collect();
    if let Some(name) = present.first().filter(|_| !is_ours) {
        let cause = format!("its {name} would be replaced; give --out a folder of its own");
        return Err(Error::in_file(out, None, cause));
    }
    place::create(out)?;
    let advice =
        "To change a score, put it in a file for that exercise's `grader class --overrides`.";
    let written = Written::open(out, ".gradebook", &present, |_| false, advice)?;
    // The page goes first, since it is what marks the folder as ours.
    written.update(INDEX, page::page(&book, out))?;
    written.update(CSV, book.to_csv())?;
    Ok(book)
}
