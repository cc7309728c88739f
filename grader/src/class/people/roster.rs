//! The list of who is in the class: any table with ids, or Moodle's grading worksheet.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::matching::loosely;
use super::member::{GROUP, Member, NUMBER};
use crate::class::lms::moodle::worksheet;
use crate::class::lms::moodle::worksheet::Worksheet;
use crate::class::lms::{Contents, Layout, Stray};
use crate::class::names;
use crate::class::sheet::{Line, Sheet, decimal};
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
const SECTION: &[&str] = &["section"];
const EMAIL: &[&str] = &[
    "email",
    "emailaddress",
    "sähköposti",
    "sähköpostiosoite",
    "emailadresse",
];
/// In Canvas's gradebook, the name on the line that tells what each assignment is worth.
const WORTH: &str = "Points Possible";

#[derive(Default)]
pub struct Roster {
    pub members: Vec<Member>,
    pub worksheet: Option<Worksheet>,
    /// The assignments in Canvas's gradebook.
    pub columns: Vec<Column>,
    pub strays: Vec<Stray>,
}

/// An assignment in Canvas's gradebook.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// Its name, and then its id in brackets.
    pub heading: String,
    pub points: f64,
    /// What the gradebook has already, by id.
    #[serde(default)]
    pub grades: BTreeMap<String, String>,
}

/// All that may be an id in the roster at `path`, as [`loosely`] leaves it. It helps to read the
/// download, which [`Roster::read`] needs first; that also reports any fault in the file.
pub fn possible_ids(path: &Path) -> HashSet<String> {
    let Ok(Some(sheet)) = Sheet::read(path, has_ids) else {
        return HashSet::new();
    };
    let columns = sheet.header.columns(ID);
    let lines = sheet.lines.iter();
    let cells = lines.flat_map(|line| columns.iter().map(|&at| line.cell(at)));
    cells.filter(|id| !id.is_empty()).map(loosely).collect()
}

fn has_ids(line: &Line, _: &[Line]) -> bool {
    line.column(ID).is_some()
}

impl Roster {
    pub fn read(path: &Path, contents: &Contents) -> Result<Self> {
        if contents.layout == Layout::Moodle
            && let Some((members, worksheet)) = worksheet::read(path)?
        {
            return Ok(Self {
                members,
                worksheet: Some(worksheet),
                ..Self::default()
            });
        }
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

    /// The column in Canvas's gradebook that has this heading, or else this name or id.
    pub fn column_for(&self, assignment: &str) -> Result<Option<Column>> {
        let name = |heading: &str| heading.rsplit_once(" (").map(|(name, _)| name.to_owned());
        let tests: [&dyn Fn(&str) -> bool; 4] = [
            &|heading| heading == assignment,
            &|heading| name(heading).is_some_and(|name| name == assignment),
            &|heading| heading.ends_with(&format!(" ({assignment})")),
            &|heading| {
                name(heading).is_some_and(|name| name.to_lowercase() == assignment.to_lowercase())
            },
        ];
        for is_meant in tests {
            let meant = self
                .columns
                .iter()
                .filter(|column| is_meant(&column.heading));
            match meant.collect::<Vec<_>>()[..] {
                [] => {}
                [column] => return Ok(Some(column.clone())),
                [one, other, ..] => {
                    return Err(Error::new(names::shown(&format!(
                        "the gradebook has both `{}` and `{}`; give one of these as --assignment",
                        one.heading, other.heading
                    ))));
                }
            }
        }
        Ok(None)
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
        let number = header.column(NUMBER);
        let (mut roster, mut assignments) = (Self::default(), Vec::new());
        let mut seen: HashMap<&str, (&Line, String)> = HashMap::new();
        // A program that took the ids for numbers has added this to each.
        let mut cells = sheet.lines.iter().map(|line| line.cell(ids));
        let are_floats = cells.all(|cell| cell.is_empty() || cell.ends_with(".0"));
        for line in &sheet.lines {
            let parts = name_columns.iter().map(|&at| sheet.one_line(line, at));
            let name = names::tidy(&parts.collect::<Result<Vec<_>>>()?.join(" "));
            let email = line.optional(email).map(|text| text.to_lowercase());
            let known = email.as_ref().and_then(|email| by_email.get(email));
            let typed = sheet.one_line(line, ids)?;
            let whole = typed.strip_suffix(".0").filter(|_| are_floats);
            let id = known.copied().or(whole).unwrap_or(typed);
            if id.is_empty() {
                // Canvas puts lines about the assignments below its header.
                if contents.layout == Layout::Canvas && name.eq_ignore_ascii_case(WORTH) {
                    assignments = assignments_in(header, line);
                } else if contents.layout != Layout::Canvas || !name.is_empty() {
                    let reason = format!("this line has no {}", header.cell(ids));
                    roster.strays.push(Stray::new(&sheet.place(line), &reason));
                }
                continue;
            }
            if let Some((earlier, other)) = seen.insert(id, (line, name.clone())) {
                let cause = if other != name {
                    format!(
                        "{name} has the id {id}, as {other} has on line {}",
                        earlier.number
                    )
                } else if changes_work(contents, &[earlier, line].map(|own| own.optional(group))) {
                    format!("{id} is in another group on line {}", earlier.number)
                } else {
                    continue;
                };
                return Err(sheet.error(line, cause));
            }
            for (at, column) in &mut assignments {
                let grade = line.optional(Some(*at));
                column
                    .grades
                    .extend(grade.map(|grade| (id.to_owned(), grade)));
            }
            roster.members.push(Member {
                id: id.to_owned(),
                name,
                group: line.optional(group).unwrap_or_default(),
                section: line.optional(section).unwrap_or_default(),
                email,
                number: line.optional(number),
                ..Member::default()
            });
        }
        roster.columns = assignments.into_iter().map(|(_, column)| column).collect();
        Ok(roster)
    }
}

/// Whether it matters which of two groups a student is in. They may be just tutorial groups.
fn changes_work(contents: &Contents, groups: &[Option<String>; 2]) -> bool {
    let people = || contents.hand_ins.iter().flat_map(|hand_in| &hand_in.people);
    let has_work = |group: &String| {
        people().any(|person| names::squashed(person.title()) == names::squashed(group))
    };
    groups[0] != groups[1] && groups.iter().flatten().any(has_work)
}

/// Each with its place in the table.
fn assignments_in(header: &Line, worth: &Line) -> Vec<(usize, Column)> {
    let column = |at: usize| {
        let column = Column {
            heading: header.cell(at).to_owned(),
            points: decimal(worth.cell(at)).filter(|points| *points > 0.0)?,
            grades: BTreeMap::new(),
        };
        Some((at, column))
    };
    (0..header.cells.len()).filter_map(column).collect()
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
        people().any(|person| groups.contains(&names::squashed(person.title())))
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
