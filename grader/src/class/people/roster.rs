//! The list of who is in the class: any table with ids, or Moodle's grading worksheet.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::columns::{self, Columns, value};
use super::groups;
use super::headings::{FIRST_NAME, GROUP, ID, LAST_NAME, NAME, TOTAL};
use super::matching::loosely;
use super::member::Member;
use crate::class::download::hand_in::Stray;
use crate::class::lms::canvas::gradebook::{self, Column};
use crate::class::lms::moodle::worksheet::{self, Worksheet};
use crate::class::lms::{Contents, Layout};
use crate::class::names::squashed;
use crate::class::sheet::{Line, Sheet};
use crate::util::error::{Error, Result};

#[derive(Default)]
pub struct Roster {
    pub members: Vec<Member>,
    pub worksheet: Option<Worksheet>,
    /// The assignment in Canvas's gradebook, if that is the roster.
    pub column: Option<Column>,
    pub strays: Vec<Stray>,
}

/// All that may be an id in the roster at `path`, as [`loosely`] leaves it. It helps to read the
/// download, which [`Roster::read`] needs first; that also reports any fault in the file.
pub fn possible_ids(path: &Path) -> HashSet<String> {
    let Ok(sheet) = table(path) else {
        return HashSet::new();
    };
    let fields = columns::id_candidates(&sheet);
    let lines = sheet.lines.iter();
    let values = lines.flat_map(|line| fields.iter().map(|field| loosely(&value(line, field))));
    values.filter(|id| !id.is_empty()).collect()
}

/// The header is the first line with a heading for ids. Failing that, it is the first that is
/// wider than a title, and has another known heading or at least no digit.
fn table(path: &Path) -> Result<Sheet> {
    let known = [NAME, FIRST_NAME, LAST_NAME, GROUP].concat();
    let is_like_header = |line: &Line, below: &[Line]| {
        let has_digit = line.cells.concat().contains(char::is_numeric);
        let is_wide = below
            .first()
            .is_some_and(|next| line.width() >= next.width());
        is_wide && (line.column(&known).is_some() || !has_digit)
    };
    let sheet = match Sheet::read(path, |line, _| line.column(ID).is_some())? {
        None => Sheet::read(path, is_like_header)?,
        found => found,
    };
    sheet.ok_or_else(|| Error::in_file(path, None, NO_HEADER))
}

const NO_HEADER: &str = "no line of this roster is a header; add one, with `id` above the ids";

impl Roster {
    /// `assignment` is its name or id in Canvas.
    pub fn read(path: &Path, contents: &Contents, assignment: &str) -> Result<Self> {
        if contents.layout == Layout::Moodle
            && let Some(sheet) = worksheet::table(path)?
        {
            return Self::from_worksheet(&sheet);
        }
        let mut sheet = table(path)?;
        let is_heading = |id: &String| sheet.header.cells.contains(id);
        if sheet.header.column(ID).is_none() && contents.people().any(|own| is_heading(&own.id)) {
            return Err(sheet.error(&sheet.header, NO_HEADER));
        }
        let columns = Columns::find(&sheet, contents)?;
        let mut roster = Self::default();
        if contents.layout == Layout::Canvas {
            roster.column = gradebook::column(&sheet, columns.id[0], assignment)?;
            gradebook::keep_students(&mut sheet);
        }
        roster.add_members(&sheet, &columns, contents)?;
        Ok(roster)
    }

    pub fn from_worksheet(sheet: &Sheet) -> Result<Self> {
        let (members, worksheet) = worksheet::read(sheet)?;
        Ok(Self {
            members,
            worksheet: Some(worksheet),
            ..Self::default()
        })
    }

    fn add_members(&mut self, sheet: &Sheet, columns: &Columns, contents: &Contents) -> Result<()> {
        let by_email = contents.people();
        let by_email = by_email.filter_map(|person| Some((person.email.as_ref()?, &person.id)));
        let by_email: HashMap<_, _> = by_email.collect();
        // A program that took the ids for numbers has added this to each.
        let mut typed_ids = sheet.cells(columns.id[0]);
        let are_floats = typed_ids.all(|cell| cell.is_empty() || cell.ends_with(".0"));
        let mut seen: HashMap<String, (usize, usize)> = HashMap::new();
        for line in &sheet.lines {
            for &at in columns.id.iter().chain(&columns.name) {
                sheet.one_line(line, at)?;
            }
            let mut member = columns.member(&sheet.header, line);
            if let Some(&id) = member.email.as_ref().and_then(|own| by_email.get(own)) {
                (member.id, member.lacks_account) = (id.clone(), false);
            } else if are_floats && member.id.ends_with(".0") {
                member.id.truncate(member.id.len() - 2);
            }
            if let Some(cause) = nobody(&member, contents) {
                self.strays.push(Stray::new(&sheet.place(line), cause));
                continue;
            }
            let Some(&(number, index)) = seen.get(&member.id) else {
                seen.insert(member.id.clone(), (line.number, self.members.len()));
                self.members.push(member);
                continue;
            };
            let (id, earlier) = (&member.id, &self.members[index]);
            if earlier.name != member.name {
                let (name, other) = (&member.name, &earlier.name);
                let cause = format!("{name} has the id {id}, as {other} has on line {number}");
                return Err(sheet.error(line, cause));
            }
            // Two groups that handed in nothing may be just tutorial groups.
            let has_work = |group: &str| {
                let mut titles = contents.people().map(|person| groups::key(person.title()));
                titles.any(|title| title == groups::key(group))
            };
            if earlier.group != member.group
                && (has_work(&earlier.group) || has_work(&member.group))
            {
                let cause = format!("{id} is in another group on line {number}");
                return Err(sheet.error(line, cause));
            }
        }
        Ok(())
    }
}

/// Why the line that gave `member` is no student's, if it is not.
fn nobody(member: &Member, contents: &Contents) -> Option<&'static str> {
    // As in "Total: 25" or "Average (all)".
    let is_total = |cell: &String| {
        let label = cell.split([':', '(']).next().unwrap_or_default();
        TOTAL.contains(&&*squashed(label))
    };
    let has_work = || {
        contents
            .people()
            .any(|own| loosely(&own.id) == loosely(&member.id))
    };
    if member.id.is_empty() {
        Some("this line has no id and no name")
    } else if (is_total(&member.id) || is_total(&member.name)) && !has_work() {
        Some("this line seems to be a total, and no student")
    } else {
        None
    }
}

impl Columns {
    /// Somebody who has no account on the platform goes by another id, or else by their name.
    fn member(&self, header: &Line, line: &Line) -> Member {
        let (own, name) = (value(line, &self.id), value(line, &self.name));
        let other = |&at: &usize| Some((header.cell(at).to_owned(), line.optional(Some(at))?));
        let identifiers: Vec<_> = self.identifiers.iter().filter_map(other).collect();
        let others = identifiers.iter().map(|(_, id)| id);
        let id = [&own].into_iter().chain(others).find(|id| !id.is_empty());
        Member {
            id: id.unwrap_or(&name).clone(),
            lacks_account: own.is_empty(),
            name,
            group: line.optional(self.group).unwrap_or_default(),
            section: line.optional(self.section).unwrap_or_default(),
            email: line.optional(self.email).map(|text| text.to_lowercase()),
            number: line.optional(self.number),
            identifiers: identifiers.into_iter().collect(),
            ..Member::default()
        }
    }
}
