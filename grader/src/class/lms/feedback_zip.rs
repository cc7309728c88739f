//! The zip that takes the feedback pages to the students, through Moodle or Canvas.
//!
//! Both tell whose a file is by the numbers in its name, and give it to all who handed in together.

use std::path::Path;

use itertools::Itertools;

use super::grades::{graded, naming};
use super::{Layout, canvas};
use crate::class::grouped;
use crate::class::pages::feedback;
use crate::class::results::ClassResults;
use crate::class::results::row::StudentResult;
use crate::class::results::shard::Shard;
use crate::platform::archive;
use crate::util::error::Result;
use crate::util::files::{self, Files};

pub const MOODLE: &str = "moodle-feedback.zip";
pub const CANVAS: &str = "canvas-feedback.zip";

/// Moodle's needs the worksheet, which tells a group's number from a participant's.
pub fn name(results: &ClassResults) -> Option<&'static str> {
    match results.provenance.layout {
        _ if results.shard != Shard::WHOLE => None,
        Layout::Moodle => results.worksheet.as_ref().map(|_| MOODLE),
        Layout::Canvas => Some(CANVAS),
        _ => None,
    }
}

/// Its name and its contents, from the pages that are in the `folder` of results.
pub fn file(results: &ClassResults, folder: &Path) -> Result<Option<(&'static str, Vec<u8>)>> {
    let Some(zip) = name(results) else {
        return Ok(None);
    };
    let mut pages = Files::new();
    for (team, address) in deliveries(results) {
        if let Ok(address) = address {
            let page = files::read(&folder.join(format!("feedback/{}.html", team[0].file)))?;
            let preface = if zip == CANVAS {
                canvas::import::PREFACE
            } else {
                ""
            };
            pages.insert(address.to_owned(), [preface.as_bytes(), &page].concat());
        }
    }
    Ok(Some((zip, archive::zip(&pages))))
}

pub fn advice(results: &ClassResults) -> Option<String> {
    let warning = format!(
        "{} leaves these out, so send them their pages yourself",
        name(results)?
    );
    let lines = deliveries(results)
        .into_iter()
        .filter_map(|(team, address)| {
            let who = team.iter().map(|row| row.who()).join(", ");
            Some(format!("{who}: {}", address.err()?))
        });
    naming(&warning, lines)
}

/// Those in the import file, by their hand-in, with their page's name in the zip or why it has none.
fn deliveries(results: &ClassResults) -> Vec<(Vec<&StudentResult>, Result<&str, &'static str>)> {
    fn label(row: &StudentResult) -> Option<&String> {
        row.attempt.as_ref().map(|own| &own.label)
    }
    let sizes = results.rows.iter().filter_map(label).counts();
    let teams = grouped(graded(results).filter_map(|(row, _)| Some((label(row)?, row))));
    let mut deliveries = Vec::new();
    for (label, team) in teams {
        let told = |row: &&StudentResult| {
            (
                row.score(),
                feedback::short(results, row),
                row.line_comments().to_vec(),
            )
        };
        let is_shared =
            team.len() == sizes[label] && (team.len() == 1 || team.iter().map(told).all_equal());
        let address = match results.platform.addresses.get(label) {
            None => Err("the platform could not tell from a file's name that it is theirs"),
            Some(address) if is_shared => Ok(address.as_str()),
            Some(_) => Err("a whole team gets one file, but its members' feedback differs"),
        };
        deliveries.push((team, address));
    }
    deliveries
}
