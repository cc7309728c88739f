//! Which column of a roster holds what. The ids are told by their values, the rest by headings.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::groups;
use super::headings::{EMAIL, FIRST_NAME, GROUP, ID, LAST_NAME, NAME, NUMBER, SECTION};
use super::matching::loosely;
use crate::class::lms::Contents;
use crate::class::lms::canvas::gradebook::is_about_grades;
use crate::class::names::{self, squashed};
use crate::class::sheet::{Line, Sheet};
use crate::util::error::Result;

/// A column, or the two of a first and a last name.
type Field = Vec<usize>;

pub struct Columns {
    pub id: Field,
    pub name: Field,
    pub group: Option<usize>,
    pub section: Option<usize>,
    pub email: Option<usize>,
    pub number: Option<usize>,
    /// The others that tell students apart, such as an institution's own number.
    pub identifiers: Vec<usize>,
}

/// The cells of `field` on `line`, joined by a space.
pub fn value(line: &Line, field: &[usize]) -> String {
    names::tidy(&field.iter().map(|&at| line.cell(at)).join(" "))
}

/// The fields that may hold the download's ids: those headed as ids, the name, and then any other
/// in which no two students have the same value.
pub fn id_candidates(sheet: &Sheet) -> Vec<Field> {
    let (header, name) = (&sheet.header, name_field(&sheet.header));
    let (labelled, grouping) = (header.columns(ID), group_columns(header));
    let personal = |at: &usize| !grouping.contains(at) && header.column(SECTION) != Some(*at);
    let personal: Field = (0..header.width()).filter(personal).collect();
    // A student who is in two groups has two lines, which differ in nothing else.
    let is_distinct = |at: usize| {
        let mut seen = HashMap::new();
        let mut filled = sheet.lines.iter().filter(|line| !line.cell(at).is_empty());
        filled.all(|line| {
            let student = value(line, &personal);
            *seen.entry(line.cell(at)).or_insert(student.clone()) == student
        })
    };
    let is_other = |&at: &usize| {
        !labelled.contains(&at) && name != [at] && !is_about_grades(sheet, at) && is_distinct(at)
    };
    let others = personal.iter().copied().filter(is_other);
    let mut fields: Vec<Field> = labelled.iter().map(|&at| vec![at]).collect();
    fields.extend(Some(name.clone()).filter(|name| !name.is_empty()));
    fields.extend(others.map(|at| vec![at]));
    fields
}

impl Columns {
    pub fn find(sheet: &Sheet, contents: &Contents) -> Result<Self> {
        let (header, name) = (&sheet.header, name_field(&sheet.header));
        let candidates = id_candidates(sheet);
        let columns = candidates.concat().into_iter();
        let mut identifiers: Field = columns
            .filter(|at| !name.contains(at) && is_identifier(sheet, *at))
            .collect();
        // A student with no account goes by the first, and a number is a better id than a word.
        let has_digit = |at: usize| sheet.cells(at).any(|cell| cell.contains(char::is_numeric));
        identifiers.sort_by_key(|&at| !is_headed_as_id(header, at) && !has_digit(at));
        let matched = matching_field(sheet, &candidates, contents)?;
        // If all work is by teams, no column has its names, and any id will do.
        let any = identifiers.first().map(|&at| vec![at]);
        let id = matched.clone().or(any).unwrap_or(name.clone());
        identifiers.retain(|at| !id.contains(at));

        let (group, has_teams) = group_column(sheet, &[&id[..], &name].concat(), &id, contents)?;
        if matched.is_none() && !has_teams {
            let example = contents.people().next().map_or("", |person| &person.id);
            let cause = format!(
                "nobody on this roster is in the download, whose ids are like `{example}`; \
                one of the columns must have those"
            );
            return Err(sheet.error(header, cause));
        }
        let own_number = header.column(&["identifier"]).filter(|at| !id.contains(at));
        Ok(Self {
            id,
            name,
            group,
            section: header.column(SECTION),
            email: header.column(EMAIL),
            number: header.column(NUMBER).or(own_number),
            identifiers,
        })
    }
}

fn is_headed_as_id(header: &Line, at: usize) -> bool {
    header.columns(ID).contains(&at)
}

/// Whether a column whose values all differ holds ids, and not remarks. A number may have spaces.
fn is_identifier(sheet: &Sheet, at: usize) -> bool {
    let is_prose =
        |cell: &str| cell.contains(char::is_whitespace) && cell.contains(char::is_alphabetic);
    !sheet.header.cell(at).is_empty()
        && sheet.cells(at).any(|cell| !cell.is_empty())
        && (is_headed_as_id(&sheet.header, at) || !sheet.cells(at).any(is_prose))
}

/// Beside a first or a last name, a column that is just headed "name" is the other part.
fn name_field(header: &Line) -> Field {
    // As in `Student's surname`. A short word, such as `last`, must be the whole heading.
    let part = |words: &[&str]| {
        let has_word = |cell: &String| {
            words
                .iter()
                .any(|word| word.len() > 6 && squashed(cell).contains(word))
        };
        header
            .column(words)
            .or_else(|| header.cells.iter().position(has_word))
    };
    match [part(FIRST_NAME), part(LAST_NAME), header.column(NAME)] {
        // As in `Surname, first name`.
        [Some(first), Some(last), _] if first == last => vec![first],
        [Some(first), Some(last), _]
        | [Some(first), None, Some(last)]
        | [None, Some(last), Some(first)] => vec![first, last],
        [first, last, whole] => Vec::from_iter(whole.or(last).or(first)),
    }
}

/// Those with a heading such as `Group`, `Project team` or `Team name`.
fn group_columns(header: &Line) -> Vec<usize> {
    let is_group = |&at: &usize| {
        let heading = squashed(header.cell(at));
        let has = |word: &&str| heading.starts_with(word) || heading.ends_with(word);
        GROUP.iter().any(has)
    };
    (0..header.width()).filter(is_group).collect()
}

/// The one of `candidates` that has the most of the download's ids. None if none has any.
fn matching_field(
    sheet: &Sheet,
    candidates: &[Field],
    contents: &Contents,
) -> Result<Option<Field>> {
    let mut known = HashMap::new();
    for person in contents.people() {
        let keys = person.email.iter().chain([&person.id]);
        known.extend(keys.map(|key| (loosely(key), &person.id)));
    }
    // The line on which `field` has each person of the download.
    let lines_by = |field: &Field| -> HashMap<&String, usize> {
        let found = |line: &Line| Some((*known.get(&loosely(&value(line, field)))?, line.number));
        sheet.lines.iter().filter_map(found).collect()
    };
    let heading = |field: &Field| sheet.header.cell(field[0]);
    let certainty = |field: &Field| match &*squashed(heading(field)) {
        "id" => 2,
        other => u8::from(ID.contains(&other)),
    };
    let found = candidates.iter().map(|field| (field, lines_by(field)));
    let mut found: Vec<_> = found.filter(|(_, lines)| !lines.is_empty()).collect();
    // A column of points or of row numbers may hold a few of the ids by chance.
    if sheet.header.column(ID).is_some() {
        let possible = known.len().min(sheet.lines.len());
        found.retain(|(field, lines)| certainty(field) > 0 || 2 * lines.len() >= possible);
    }
    found.sort_by_key(|(field, lines)| Reverse((lines.len(), certainty(field))));
    let Some(((best, lines), others)) = found.split_first() else {
        return Ok(None);
    };
    for (other, theirs) in others {
        let is_as_good = theirs.len() == lines.len() && certainty(other) == certainty(best);
        let disagrees = |(id, line): (&&String, &usize)| lines.get(id).is_some_and(|l| l != line);
        if is_as_good && theirs.iter().any(disagrees) {
            let cause = format!(
                "both `{}` and `{}` have the download's ids, but for different students; \
                head the right one `id`",
                heading(best),
                heading(other)
            );
            return Err(sheet.error(&sheet.header, cause));
        }
    }
    Ok(Some((*best).clone()))
}

/// The column of groups, and whether any work is under one of its names. `taken` are not it.
fn group_column(
    sheet: &Sheet,
    taken: &[usize],
    id: &[usize],
    contents: &Contents,
) -> Result<(Option<usize>, bool)> {
    let header = &sheet.header;
    let keys = |at: usize| sheet.cells(at).map(groups::key).collect::<HashSet<_>>();
    let titles = contents.people().map(|person| groups::key(person.title()));
    let titles: HashSet<String> = titles.filter(|title| !title.is_empty()).collect();
    let with_work = |at: usize| keys(at).intersection(&titles).count();
    let labelled = group_columns(header).into_iter().rev();
    let labelled = labelled.filter(|&at| !is_about_grades(sheet, at));
    let group = labelled.max_by_key(|&at| (with_work(at), header.column(GROUP) == Some(at)));

    // Work under a name from any other column would leave its authors with nothing handed in.
    let ids: HashSet<String> = sheet.lines.iter().map(|l| loosely(&value(l, id))).collect();
    let groups = group.map(keys).unwrap_or_default();
    let mut ownerless = HashMap::new();
    for person in contents.people() {
        let key = groups::key(person.title());
        if !key.is_empty() && !ids.contains(&loosely(&person.id)) && !groups.contains(&key) {
            ownerless.insert(key, person.title());
        }
    }
    let others = (0..header.width()).filter(|at| !taken.contains(at));
    for at in others.filter(|&at| !contents.layout.names_members() && !is_about_grades(sheet, at)) {
        let mut cells = sheet.cells(at).map(groups::key);
        if let Some(title) = cells.find_map(|key| ownerless.get(&key)) {
            let cause = format!(
                "the download has work by `{title}`, which is no id here, but stands under `{}`; \
                head that column `group` or `id` if it is one, or else remove it",
                header.cell(at)
            );
            return Err(sheet.error(header, cause));
        }
    }
    Ok((group, group.is_some_and(|at| with_work(at) > 0)))
}
