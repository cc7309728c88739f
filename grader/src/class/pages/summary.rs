//! What is printed once a class is graded.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use anstyle::Style;
use itertools::chain;

use crate::class::lms::{feedback_zip, import};
use crate::class::names;
use crate::class::results::folder::INDEX;
use crate::class::results::row::StudentResult;
use crate::class::results::shard::Shard;
use crate::class::results::{ClassResults, grades_csv};
use crate::class::settings::Setting;
use crate::render::style::{BAD, COMMAND, FAINT, NOTICE, STRONG, paint};
use crate::util::files;
use crate::util::text::count;

/// How many lines of a list are printed. index.html has the rest.
const LISTED: usize = 10;
const COMMONEST: usize = 3;

/// Lists under headings. One with no lines is left out.
#[derive(Default)]
pub struct Lists {
    pub text: String,
}

impl Lists {
    pub fn all(&mut self, style: Style, heading: &str, lines: impl IntoIterator<Item = String>) {
        self.at_most(usize::MAX, style, heading, lines);
    }

    pub fn first(&mut self, style: Style, heading: &str, lines: impl IntoIterator<Item = String>) {
        self.at_most(LISTED, style, heading, lines);
    }

    /// Each file of `folder` by its name, with what it is for.
    pub fn written<'a>(
        &mut self,
        folder: &Path,
        files: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) {
        let files = Vec::from_iter(files);
        let path = |name: &str| files::shown(&folder.join(name));
        let width = files.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        let line = |&(name, what): &(&str, &str)| {
            let gap = " ".repeat(width - name.len() + 2);
            format!("{}{gap}{what}", paint(COMMAND, path(name)))
        };
        self.all(STRONG, "Written", files.iter().map(line));
    }

    fn at_most(
        &mut self,
        most: usize,
        style: Style,
        heading: &str,
        lines: impl IntoIterator<Item = String>,
    ) {
        let (lines, out) = (Vec::from_iter(lines), &mut self.text);
        if !lines.is_empty() {
            let gap = if out.is_empty() { "" } else { "\n" };
            let _ = writeln!(out, "{gap}{}", paint(style.bold(), heading));
        }
        for line in lines.iter().take(most) {
            let _ = writeln!(out, "  {line}");
        }
        if lines.len() > most {
            let rest = format!("and {} more in {INDEX}", lines.len() - most);
            let _ = writeln!(out, "  {}", paint(FAINT, rest));
        }
    }
}

/// `previous` is what the folder held before.
pub fn summary(results: &ClassResults, previous: Option<&ClassResults>, folder: &Path) -> String {
    let text = opening(results);
    let mut lists = Lists { text };
    let mistakes = results.by_mistake().into_iter().map(|(name, rows)| {
        let says = results.mistakes.get(name).map_or("", String::as_str);
        format!("{:>4}  {name}: {}", rows.len(), paint(FAINT, says))
    });
    lists.at_most(COMMONEST, STRONG, "Commonest mistakes", mistakes);
    let alike = clusters(results);
    lists.at_most(COMMONEST, STRONG, "Failing in the same way", alike);
    let catches = results.catches.iter().map(|catch| {
        let input = catch.given.in_a_line().map(|line| format!("{line}  "));
        let (caught, command) = (catch.students.len(), names::shown(&catch.command));
        format!(
            "{caught:>4}  {}{}",
            input.unwrap_or_default(),
            paint(COMMAND, command)
        )
    });
    lists.at_most(
        COMMONEST,
        STRONG,
        "Inputs that catch those who pass every stored case",
        catches,
    );
    let suspects = results.cases.iter().filter(|rate| rate.is_suspect());
    let suspects = suspects.map(|rate| format!("{}: {rate}", rate.name));
    lists.first(NOTICE, "Cases that may be wrong", suspects);

    let noted = |row: &StudentResult| format!("{}: {}", row.who(), row.notes().join("; "));
    let (scored, unscored): (Vec<&StudentResult>, Vec<&StudentResult>) = results
        .rows
        .iter()
        .partition(|row| row.score().is_some() || (row.awaits_marks() && row.tested.is_some()));
    let unscored = unscored.into_iter().map(noted);
    lists.first(BAD, "No score, as the grader failed", unscored);
    let doubtful = scored.into_iter().filter(|row| row.needs_a_look());
    lists.first(NOTICE, "Needs a look", doubtful.map(noted));
    let strays = results.strays.iter();
    let strays = strays.map(|stray| names::shown(&format!("{}: {}", stray.entry, stray.reason)));
    lists.first(NOTICE, "Not graded", strays);
    let absent = results.marked_but_absent.iter().map(|id| names::shown(id));
    lists.all(
        NOTICE,
        "Marked, but not in the class; their marks are kept",
        absent,
    );
    if let Some(previous) = previous {
        let mut moved = moved(previous, results);
        if moved.is_empty() {
            moved.push("No score moved.".to_owned());
        }
        let before = previous.toolchains();
        for (language, now) in results.toolchains() {
            let old = before.get(language).filter(|&&old| old != now);
            moved.extend(old.map(|old| format!("Graded with {now}, and last time with {old}.")));
        }
        lists.all(STRONG, "Since the last run", moved);
    }
    let heading = "Settings, kept for later runs until --unset NAME";
    lists.all(STRONG, heading, settings(results, folder));

    let always = [
        (INDEX, "the class at a glance"),
        (grades_csv::FILE, "every score"),
        ("review", "each student's code and failures, for you"),
        ("feedback", "a page for each student"),
    ];
    let mut purpose = "to import into the platform".to_owned();
    if let withheld @ 1.. = import::left_out(results) {
        let _ = write!(purpose, ", without {}", count(withheld, "withheld grade"));
    }
    if let unmarked @ 1.. = results.count(StudentResult::awaits_marks) {
        let _ = write!(purpose, "; it lacks the {unmarked} to be marked");
    }
    let import = import::name(results).map(|name| (name, &*purpose));
    let zip = feedback_zip::name(results).map(|name| (name, "the pages, to upload after that"));
    lists.written(folder, always.into_iter().chain(import).chain(zip));
    lists.text
}

/// How far marking has come, in a line.
pub fn marking(results: &ClassResults) -> String {
    let (title, all) = (&results.provenance.exercise, results.present().count());
    let (held, left) = (
        results.count(|row| row.held().is_some()),
        results.count(StudentResult::is_to_mark),
    );
    let held = (held > 0).then(|| format!(", {held} with marks that need another look"));
    format!(
        "{}: {all} handed in, {left} unmarked{}",
        paint(STRONG, title),
        held.unwrap_or_default()
    )
}

/// Those in force, each as its flag and its value.
fn settings(results: &ClassResults, folder: &Path) -> Vec<String> {
    let tables = Setting::TABLES.map(|table| {
        let file = match results.file_of(table, folder) {
            Some(path) => files::shown(&path),
            None => "as class.json has it; to change it, give the file again".to_owned(),
        };
        (table, results.has(table).then_some(file))
    });
    let all = chain(tables, results.provenance.settings.listed());
    let lines = all.filter_map(|(setting, value)| Some(format!("{} {}", setting.flag(), value?)));
    lines.map(|line| names::shown(&line)).collect()
}

/// Those that no named mistake accounts for.
fn clusters(results: &ClassResults) -> Vec<String> {
    let clusters = results.clusters.iter().map(|own| &own.cluster);
    let clusters = clusters.filter(|own| own.mistake().is_none() && !own.is_mixed());
    let lines = clusters.map(|own| format!("{:>4}  {}", own.students.len(), own.heading));
    lines.collect()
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
    let having = |is_meant: fn(&StudentResult) -> bool| results.count(is_meant);
    let counts = [
        (having(StudentResult::has_full_marks), "with full marks"),
        (having(StudentResult::awaits_marks), "to be marked"),
        (having(StudentResult::is_late), "late"),
        (
            having(|row| row.penalty_taken() > Some(0)),
            "with a penalty",
        ),
        (having(|row| row.attempt.is_none()), "handed in nothing"),
        (having(StudentResult::is_excused), "excused"),
        (having(|row| row.by_hand.is_some()), "set by hand"),
        (having(|row| row.adjustment.is_some()), "adjusted"),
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
