//! The file that takes the grades back to the platform that the class came from, and warnings
//! about what that platform will do with it.

use super::grades::{Withheld, differ, graded, naming, withheld};
use super::{Layout, aplus, canvas, feedback_zip, moodle};
use crate::class::people::roster::Roster;
use crate::class::policy::PenaltyBy;
use crate::class::results::ClassResults;
use crate::class::results::row::StudentResult;
use crate::class::results::shard::Shard;
use crate::class::settings::Settings;

pub const FILES: [&str; 5] = [
    aplus::import::FILE,
    canvas::import::FILE,
    moodle::import::FILE,
    feedback_zip::CANVAS,
    feedback_zip::MOODLE,
];

/// Refuses settings that would give an import file which is wrong, or which the platform rejects.
pub fn check(settings: &Settings, layout: Layout, roster: Option<&Roster>) -> Result<(), String> {
    if layout == Layout::Aplus {
        aplus::import::check(settings)?;
    }
    if settings.policy.penalty_by == Some(PenaltyBy::Platform) && !layout.may_penalise() {
        let cause = "only Canvas and Moodle take a penalty from imported grades, as \
            `--penalty-by platform` needs";
        return Err(cause.to_owned());
    }
    let in_worksheet = roster.and_then(|own| own.worksheet.as_ref()?.maximum());
    let stated = in_worksheet.or(roster.and_then(|own| own.column.as_ref()?.points));
    match settings.max_points.zip(stated) {
        Some((points, worth)) if differ(points, worth) => Err(format!(
            "--max-points is {points}, but the roster says that the assignment is worth {worth}; \
            drop it with `--unset max-points`, or download the roster again"
        )),
        _ => Ok(()),
    }
}

/// None for a shard, whose file could be taken for the whole class's.
pub fn name(results: &ClassResults) -> Option<&'static str> {
    match results.provenance.layout {
        _ if results.shard != Shard::WHOLE => None,
        Layout::Aplus => Some(aplus::import::FILE),
        Layout::Canvas => Some(canvas::import::FILE),
        Layout::Moodle => results.worksheet.as_ref().map(|_| moodle::import::FILE),
        Layout::Gradescope | Layout::Blackboard | Layout::Plain => None,
    }
}

/// Those of [`FILES`] that these results have.
pub fn names(results: &ClassResults) -> Vec<&'static str> {
    name(results)
        .into_iter()
        .chain(feedback_zip::name(results))
        .collect()
}

/// Its name and its contents.
pub fn file(results: &ClassResults) -> Option<(&'static str, String)> {
    let contents = match name(results)? {
        aplus::import::FILE => aplus::import::file(results),
        canvas::import::FILE => canvas::import::file(results),
        _ => moodle::import::file(results, results.worksheet.as_ref()?),
    };
    Some((name(results)?, contents))
}

/// Makes a changed aplus.json later than the one before it, so that a second import counts too.
pub fn supersede(results: &mut ClassResults, previous: Option<&ClassResults>) {
    if let Some(previous) = previous.filter(|_| name(results) == Some(aplus::import::FILE)) {
        results.platform.revision = previous.platform.revision;
        if file(results) != file(previous) {
            results.platform.revision += 1;
        }
    }
}

/// The same for results that are about to be marked.
pub fn revise(results: &mut ClassResults) {
    results.platform.revision += u32::from(name(results) == Some(aplus::import::FILE));
}

/// How many students have a score that the import file leaves out.
pub fn left_out(results: &ClassResults) -> usize {
    results.count(|row| withheld(results, row).is_some())
}

/// What the instructor must still do or know before the grades go back.
pub fn advice(results: &ClassResults, previous: Option<&ClassResults>) -> Vec<String> {
    let previous = previous.filter(|old| name(old).is_some() && name(old) == name(results));
    let own = match results.provenance.layout {
        Layout::Aplus => aplus::import::advice(results, previous),
        Layout::Canvas => canvas::import::advice(results),
        Layout::Moodle => moodle::import::advice(results, previous),
        layout => {
            let layout = layout.in_words();
            let unused =
                format!("--max-points scales the import file, and there is none for {layout}");
            vec![results.provenance.settings.max_points.map(|_| unused)]
        }
    };
    let shared = name(results).map(|file| shared_advice(results, file));
    let all = shared.into_iter().flatten().chain(own);
    all.flatten().chain(feedback_zip::advice(results)).collect()
}

fn shared_advice(results: &ClassResults, file: &str) -> [Option<String>; 4] {
    let left_out = |why: Withheld, words: &str| {
        let rows = results.rows.iter();
        let rows = rows.filter(|row| withheld(results, row) == Some(why));
        let warning = format!("{file} leaves out {words}");
        naming(&warning, rows.map(StudentResult::who))
    };
    let provenance = &results.provenance;
    let may_lose = provenance.layout.may_penalise()
        && provenance.policy().penalty_by != Some(PenaltyBy::Grader);
    let rows = graded(results).map(|(row, _)| row);
    let final_and_late = rows.filter(|row| may_lose && row.is_late() && row.by_hand.is_some());
    [
        left_out(
            Withheld::InDoubt,
            "the grades that need a look, until a score in --overrides settles each",
        ),
        left_out(
            Withheld::Penalised,
            "late work, which a late policy on the platform would penalise again; add \
            `--penalty-by grader` if the assignment has none there, or else `--penalty-by platform`",
        ),
        left_out(Withheld::Excused, "those whom the gradebook excuses"),
        naming(
            "a late policy on the platform would lower these scores, which you set by hand",
            final_and_late.map(StudentResult::who),
        ),
    ]
}
