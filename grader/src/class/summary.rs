//! What is printed once a class is graded.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use anstyle::Style;

use super::folder::{GRADES, INDEX};
use super::results::{ClassResults, Provenance};
use super::row::StudentResult;
use super::shard::Shard;
use super::{export, names};
use crate::render::style::{BAD, COMMAND, FAINT, NOTICE, STRONG, paint};
use crate::render::words;
use crate::util::files;
use crate::util::text::count;

/// How many lines of a list are printed. index.html has the rest.
const LISTED: usize = 10;
const COMMONEST: usize = 3;

/// `previous` is what the folder held before.
pub fn summary(results: &ClassResults, previous: Option<&ClassResults>, folder: &Path) -> String {
    let mut out = opening(results);
    let mut list = |style: Style, heading: &str, lines: Vec<String>, most: usize| {
        if !lines.is_empty() {
            let _ = writeln!(out, "\n{}", paint(style.bold(), heading));
        }
        for line in lines.iter().take(most) {
            let _ = writeln!(out, "  {line}");
        }
        if lines.len() > most {
            let rest = format!("and {} more in {INDEX}", lines.len() - most);
            let _ = writeln!(out, "  {}", paint(FAINT, rest));
        }
    };
    let mistakes = results.by_mistake().into_iter().map(|(name, rows)| {
        let says = results.mistakes.get(name).map_or("", String::as_str);
        format!("{:>4}  {name}: {}", rows.len(), paint(FAINT, says))
    });
    list(STRONG, "Commonest mistakes", mistakes.collect(), COMMONEST);
    list(
        STRONG,
        "Failing in the same way",
        clusters(results),
        COMMONEST,
    );
    list(
        NOTICE,
        "Cases that may be wrong",
        suspect_cases(results),
        LISTED,
    );

    let noted = |row: &StudentResult| format!("{}: {}", row.who(), row.notes().join("; "));
    let (scored, unscored): (Vec<&StudentResult>, Vec<&StudentResult>) =
        results.rows.iter().partition(|row| row.score().is_some());
    let unscored = unscored.into_iter().map(noted).collect();
    list(BAD, "No score, as the grader failed", unscored, LISTED);
    let doubtful = scored.into_iter().filter(|row| row.needs_a_look());
    list(
        NOTICE,
        "Needs a look",
        doubtful.map(noted).collect(),
        LISTED,
    );
    let strays = results.strays.iter();
    let strays = strays.map(|stray| names::shown(&format!("{}: {}", stray.entry, stray.reason)));
    list(NOTICE, "Not graded", strays.collect(), LISTED);
    if let Some(previous) = previous {
        let mut moved = moved(previous, results);
        if moved.is_empty() {
            moved.push("No score moved.".to_owned());
        }
        list(STRONG, "Since the last run", moved, usize::MAX);
    }

    let written = [
        (Some(INDEX), "the class at a glance"),
        (Some(GRADES), "every score"),
        (Some("review"), "each student's code and failures, for you"),
        (Some("feedback"), "a page for each student"),
        (export::name(results), "to import into the course system"),
    ];
    let written = written.into_iter().filter_map(|(name, what)| {
        let (path, pad) = (files::shown(&folder.join(name?)), 12 - name?.len());
        Some(format!("{}{:pad$}{what}", paint(COMMAND, path), ""))
    });
    list(STRONG, "Written", written.collect(), usize::MAX);
    out
}

/// A warning for each flag that changed scores in the last run, and was left out of this one.
pub fn forgotten_flags(before: &ClassResults, now: &ClassResults) -> Vec<String> {
    let flags = |own: &Provenance| {
        [
            ("--overrides", own.overrides.is_some()),
            ("--extensions", own.extensions.is_some()),
            ("--late-penalty", own.late_penalty.is_some()),
            ("--path", own.path.is_some()),
        ]
    };
    let both = flags(&before.provenance)
        .into_iter()
        .zip(flags(&now.provenance));
    let forgotten = both.filter(|((_, had), (_, has))| *had && !has);
    let warning =
        |flag| format!("the last run had {flag} and this one has not, so none is applied");
    forgotten.map(|((flag, _), _)| warning(flag)).collect()
}

/// Those that no named mistake accounts for.
fn clusters(results: &ClassResults) -> Vec<String> {
    let lines = results.clusters.iter().filter_map(|own| {
        let row = results.row(&own.cluster.representative)?;
        let case = own.example.as_ref().filter(|_| row.mistakes.is_empty())?;
        let (size, says) = (own.cluster.students.len(), words::case(case));
        Some(format!("{size:>4}  {}: {}", case.name, paint(FAINT, says)))
    });
    lines.collect()
}

fn suspect_cases(results: &ClassResults) -> Vec<String> {
    let suspects = results.cases.iter().filter(|rate| rate.is_suspect());
    suspects
        .map(|rate| format!("{}: {rate}", rate.name))
        .collect()
}

fn opening(results: &ClassResults) -> String {
    let (provenance, most) = (&results.provenance, results.max_score());
    let shard = match results.shard {
        Shard::WHOLE => String::new(),
        shard => format!(", shard {shard}"),
    };
    let students = count(results.rows.len(), "student");
    let median = results.median();
    let mut facts = Vec::from_iter(median.map(|median| format!("median {median} of {most}")));
    let having =
        |is: &dyn Fn(&StudentResult) -> bool| results.rows.iter().filter(|row| is(row)).count();
    let counts = [
        (having(&|row| row.score() == Some(most)), "with full marks"),
        (having(&|row| row.is_late()), "late"),
        (having(&|row| row.penalty > Some(0)), "with a penalty"),
        (having(&|row| row.attempt.is_none()), "handed in nothing"),
        (having(&|row| row.by_hand.is_some()), "set by hand"),
        (having(&|row| row.adjustment.is_some()), "adjusted"),
        (results.identical().concat().len(), "identical to another's"),
    ];
    let counts = counts.into_iter().filter(|(number, _)| *number > 0);
    facts.extend(counts.map(|(number, what)| format!("{number} {what}")));
    let heading = format!(
        "{}: {students} from {}{shard}",
        provenance.exercise,
        provenance.layout.in_words()
    );
    format!("{}\n  {}\n", paint(STRONG, heading), facts.join(", "))
}

/// A line for each student whose tested or final score is not what it was.
fn moved(before: &ClassResults, now: &ClassResults) -> Vec<String> {
    let mut both: BTreeMap<&str, [Option<&StudentResult>; 2]> = BTreeMap::new();
    for (side, results) in [before, now].into_iter().enumerate() {
        for row in &results.rows {
            both.entry(&row.id).or_default()[side] = Some(row);
        }
    }
    let number = |score: Option<u32>| score.map_or("no score".to_owned(), |n| n.to_string());
    let score = |row: &StudentResult| number(row.score());
    let line = |rows: [Option<&StudentResult>; 2]| match rows {
        [Some(old), Some(new)] => {
            let (scores, tested) = ([old.score(), new.score()], [old.tested, new.tested]);
            let moved = |[old, new]: [_; 2]| format!("{} → {}", number(old), number(new));
            let change = match (scores[0] == scores[1], tested[0] == tested[1]) {
                (true, true) => return None,
                (true, false) => format!("still {} (tested {})", score(new), moved(tested)),
                (false, false) if scores != tested => {
                    format!("{} (tested {})", moved(scores), moved(tested))
                }
                (false, _) => moved(scores),
            };
            Some(format!("{}: {change}", new.who()))
        }
        [None, Some(new)] => Some(format!("{}: new, {}", new.who(), score(new))),
        [Some(old), None] => Some(format!("{}: {} → not in the class", old.who(), score(old))),
        [None, None] => None,
    };
    both.into_values().filter_map(line).collect()
}
