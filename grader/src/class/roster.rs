//! The list of who is in the class: any table with ids, or Moodle's grading worksheet.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use super::layout::{Contents, Layout, Stray};
use super::names;
use super::sheet::{Line, Sheet};
use crate::util::error::{Error, Result};

/// Headings, as [`names::squashed`] leaves them.
#[rustfmt::skip]
pub const ID: &[&str] = &[
    "id", "studentid", "studentnumber", "studentno", "sid", "idnumber", "identifier", "userid",
    "opiskelijanumero", "matrikelnummer", "username", "login", "githubusername", "sisuserid",
    "sisloginid", "email", "emailaddress",
];
const NAME: &[&str] = &["name", "fullname", "studentname", "student", "nimi"];
const FIRST_NAME: &[&str] = &["firstname", "givenname", "first", "etunimi", "vorname"];
#[rustfmt::skip]
const LAST_NAME: &[&str] = &["lastname", "surname", "familyname", "last", "sukunimi", "nachname"];
const GROUP: &[&str] = &["group", "groupname", "team", "ryhmä", "gruppe", "groupe"];
const SECTION: &[&str] = &["section"];
const EMAIL: &[&str] = &["email", "emailaddress"];
const STATUS: &[&str] = &["status", "tila", "statut", "estado", "stato"];
/// In Canvas's gradebook, the name on the line that tells what each assignment is worth.
const WORTH: &str = "Points Possible";

/// How a worksheet's status says so, after a length of time. `overdue` is work not handed in.
static LATE: LazyLock<Regex> = LazyLock::new(|| {
    let words = "late|zu spät|verspätet|myöhässä|en retard|tarde|in ritardo|te laat|för sent";
    Regex::new(&format!(r"(?i) - .*(?:\d.* (?:{words})|(?:{words}) .*\d)"))
        .expect("the pattern is valid")
});

#[derive(Default)]
pub struct Roster {
    pub members: Vec<Member>,
    pub worksheet: Option<Worksheet>,
    /// The assignments in Canvas's gradebook.
    pub columns: Vec<Column>,
    pub strays: Vec<Stray>,
}

#[derive(Default)]
pub struct Member {
    pub id: String,
    pub name: String,
    pub group: String,
    pub section: String,
    pub is_late: bool,
    /// Of their work in Moodle, without its details.
    pub status: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub heading: String,
    pub points: f64,
}

impl Column {
    /// Canvas puts the assignment's id after its name.
    pub fn is_for(&self, assignment: &str) -> bool {
        let name = self.heading.rsplit_once(" (").map(|(name, _)| name);
        self.heading == assignment || name == Some(assignment)
    }
}

/// Moodle's worksheet, kept so that it can be filled in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Worksheet {
    pub header: Vec<String>,
    /// Each with its participant's number.
    pub rows: Vec<(String, Vec<String>)>,
    /// The maximum grade stands in the column after it.
    pub grade_column: usize,
}

impl Roster {
    pub fn read(path: &Path, contents: &Contents) -> Result<Self> {
        if contents.layout == Layout::Moodle
            && let Some(sheet) = Sheet::read(path, is_worksheet_header)?
        {
            return Self::from_worksheet(&sheet);
        }
        let has_ids = |line: &Line, _: &[Line]| line.column(ID).is_some();
        let has_names = |line: &Line, _: &[Line]| line.column(NAME).is_some();
        let sheet = match Sheet::read(path, has_ids)? {
            None => Sheet::read(path, has_names)?,
            found => found,
        };
        let cause = "no line of this roster is a header: it needs a column headed `id`";
        Self::from_table(
            &sheet.ok_or_else(|| Error::in_file(path, None, cause))?,
            contents,
        )
    }

    fn from_table(sheet: &Sheet, contents: &Contents) -> Result<Self> {
        let header = &sheet.header;
        let ids = id_column(sheet, contents)?;
        let name_columns = match [FIRST_NAME, LAST_NAME, NAME].map(|set| header.column(set)) {
            [Some(first), Some(last), _] | [Some(first), None, Some(last)] => vec![first, last],
            [first, last, whole] => Vec::from_iter(whole.or(last).or(first)),
        };
        let (group, section) = (header.column(GROUP), header.column(SECTION));
        let people = contents.hand_ins.iter().flat_map(|hand_in| &hand_in.people);
        let by_email = people.filter_map(|person| Some((person.email.as_ref()?, &*person.id)));
        let (by_email, email): (HashMap<_, _>, _) = (by_email.collect(), header.column(EMAIL));
        let mut roster = Self::default();
        let mut seen: HashMap<&str, (usize, String)> = HashMap::new();
        for line in &sheet.lines {
            let parts = name_columns.iter().map(|&at| sheet.one_line(line, at));
            let name = names::tidy(&parts.collect::<Result<Vec<_>>>()?.join(" "));
            let known = email.and_then(|at| by_email.get(&line.cell(at).to_lowercase()));
            let id = known.copied().unwrap_or(sheet.one_line(line, ids)?);
            if id.is_empty() {
                // Canvas puts lines about the assignments below its header.
                if contents.layout == Layout::Canvas && name == WORTH {
                    roster.columns = columns(header, line);
                } else if contents.layout != Layout::Canvas || !name.is_empty() {
                    let reason = format!("this line has no {}", header.cell(ids));
                    roster.strays.push(Stray::new(&sheet.place(line), &reason));
                }
                continue;
            }
            match seen.insert(id, (line.number, name.clone())) {
                Some((_, earlier)) if earlier == name => continue,
                Some((number, earlier)) => {
                    let cause =
                        format!("{name} has the id {id}, as {earlier} has on line {number}");
                    return Err(sheet.error(line, cause));
                }
                None => {}
            }
            let cell = |column: Option<usize>| column.map_or("", |at| line.cell(at)).to_owned();
            roster.members.push(Member {
                id: id.to_owned(),
                name,
                group: cell(group),
                section: cell(section),
                ..Member::default()
            });
        }
        Ok(roster)
    }

    /// The headings are translated, so the columns are found by what is in them.
    fn from_worksheet(sheet: &Sheet) -> Result<Self> {
        let is_maximum = |&at: &usize| {
            let is_grade = |cell: &str| cell.is_empty() || decimal(cell).is_some();
            sheet.lines.iter().all(|line| {
                decimal(line.cell(at)).is_some_and(|most| most > 0.0)
                    && line.cell(at) == sheet.lines[0].cell(at)
                    && is_grade(line.cell(at - 1))
            })
        };
        let Some(maximum) = (2..sheet.header.cells.len()).rev().find(is_maximum) else {
            let cause = "this worksheet has no column with the maximum grade; \
                in Moodle, set the assignment's grade type to Point and download it again";
            return Err(sheet.error(&sheet.header, cause));
        };
        let grade_column = maximum - 1;
        let group = sheet.header.column(GROUP).unwrap_or(grade_column - 1);
        // Where grading is anonymous, the status follows the participant at once.
        let is_named = grade_column > 2 + usize::from(sheet.header.column(GROUP).is_some());
        let status_column = sheet.header.column(STATUS);
        let status = |line: &Line| {
            let whole = status_column.map_or("", |at| line.cell(at));
            whole.split(" - ").next().unwrap_or_default().to_owned()
        };
        let (mut members, mut rows) = (Vec::new(), Vec::new());
        for line in &sheet.lines {
            let id = participant(line.cell(0)).ok_or_else(|| {
                sheet.error(line, "this line does not start with a participant's number")
            })?;
            let before_grade = line.cells.iter().take(grade_column);
            members.push(Member {
                id: id.to_owned(),
                name: sheet.one_line(line, is_named.into())?.to_owned(),
                group: line.cell(group).to_owned(),
                is_late: before_grade.into_iter().any(|cell| LATE.is_match(cell)),
                section: String::new(),
                status: status(line),
            });
            rows.push((id.to_owned(), line.cells.clone()));
        }
        let worksheet = Worksheet {
            header: sheet.header.cells.clone(),
            rows,
            grade_column,
        };
        Ok(Self {
            members,
            worksheet: Some(worksheet),
            ..Self::default()
        })
    }
}

fn columns(header: &Line, worth: &Line) -> Vec<Column> {
    let column = |(heading, points): (&String, &String)| {
        let (heading, points) = (heading.clone(), decimal(points)?);
        (points > 0.0).then_some(Column { heading, points })
    };
    let cells = header.cells.iter().zip(&worth.cells);
    cells.filter_map(column).collect()
}

/// An id as it is after a spreadsheet has taken it for a number, or a person has typed it.
pub fn loosely(id: &str) -> String {
    let whole = id.strip_suffix(".0").unwrap_or(id);
    if whole.bytes().all(|byte| byte.is_ascii_digit()) {
        whole.trim_start_matches('0').to_owned()
    } else {
        id.to_lowercase()
    }
}

/// A number with a point or a comma.
pub fn decimal(cell: &str) -> Option<f64> {
    let number = cell.replace(',', ".").parse::<f64>().ok();
    number.filter(|number| number.is_finite())
}

/// Of the columns that may hold ids, the one that has the most of the download's.
fn id_column(sheet: &Sheet, contents: &Contents) -> Result<usize> {
    let people = || contents.hand_ins.iter().flat_map(|hand_in| &hand_in.people);
    let known = people().flat_map(|person| person.email.iter().chain([&person.id]));
    let known: HashSet<String> = known.map(|id| loosely(id)).collect();
    let matches = |&column: &usize| {
        let ids = sheet.lines.iter().map(|line| loosely(line.cell(column)));
        ids.filter(|id| known.contains(id)).count()
    };
    let mut columns = sheet.header.columns(ID);
    columns.extend(sheet.header.column(NAME));
    let best = columns.into_iter().rev().max_by_key(matches).unwrap_or(0);
    let has_groups = sheet.header.column(GROUP).is_some_and(|column| {
        let groups = sheet.lines.iter().map(|line| line.cell(column));
        let groups: HashSet<String> = groups.map(names::squashed).collect();
        people().any(|person| groups.contains(&person.as_group()))
    });
    match people().next() {
        Some(person) if matches(&best) == 0 && !has_groups => Err(sheet.error(
            &sheet.header,
            format!(
                "nobody on this roster is in the download, whose ids are like `{}`; \
                put such ids in a column headed `id`",
                person.id
            ),
        )),
        _ => Ok(best),
    }
}

fn is_worksheet_header(line: &Line, below: &[Line]) -> bool {
    line.cells.len() >= 5
        && !line.cell(1).is_empty()
        && participant(line.cell(0)).is_none()
        && below.first().and_then(|l| participant(l.cell(0))).is_some()
}

/// The number in `Participant 123`, in any language.
fn participant(cell: &str) -> Option<&str> {
    let (word, number) = cell.split_at(cell.find(|c: char| c.is_ascii_digit())?);
    (word.chars().count() > 2 && number.parse::<u64>().is_ok()).then_some(number)
}
