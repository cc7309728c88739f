//! Joins the download and the roster into one list, with each student's attempts.

use std::collections::{BTreeMap, HashMap};

use super::dates::LateMark;
use super::layout::{Contents, HandIn, Layout, Person};
use super::names;
use super::roster::{Member, Roster, loosely};
use crate::util::error::{Error, Result};

const MAX_STUDENTS: usize = 20_000;

#[derive(Default)]
pub struct Student {
    pub id: String,
    pub name: String,
    pub section: String,
    /// What their files are called.
    pub stem: String,
    /// Indices of hand-ins, earliest first.
    pub attempts: Vec<usize>,
    /// By the roster's word.
    pub late: LateMark,
    /// When the roster says that their work came, as it writes that.
    pub handed_in: Option<String>,
    pub email: Option<String>,
    pub number: Option<String>,
    /// Whether there is a roster, and it lacks them.
    pub is_unlisted: bool,
    /// Where the download and the roster leave their work in doubt.
    pub doubts: Vec<String>,
}

/// Finds an id as it is written or, where that leaves no doubt, as a spreadsheet changed it.
pub struct Lookup {
    exact: HashMap<String, usize>,
    /// None where several are alike.
    loose: HashMap<String, Option<usize>>,
}

impl Lookup {
    pub fn new<'a>(ids: impl Iterator<Item = &'a str>) -> Self {
        let exact: HashMap<String, usize> = ids.map(str::to_owned).zip(0..).collect();
        let mut loose = HashMap::new();
        for (id, &index) in &exact {
            let entry = loose.entry(loosely(id));
            entry.and_modify(|one| *one = None).or_insert(Some(index));
        }
        Self { exact, loose }
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        let exact = self.exact.get(id).copied();
        exact.or_else(|| *self.loose.get(&loosely(id))?)
    }
}

impl Person {
    /// The name to look for among the roster's groups.
    pub fn as_group(&self) -> String {
        let name = [&self.name, &self.id].map(|text| names::squashed(text));
        let found = name.into_iter().find(|name| !name.is_empty());
        found.unwrap_or_else(|| self.id.clone())
    }
}

/// Everybody in the download or on the roster, sorted by id.
pub fn enrol(contents: &Contents, roster: Option<&Roster>) -> Result<Vec<Student>> {
    let members = roster.map_or(&[][..], |roster| &roster.members);
    let mut groups: HashMap<String, Vec<&Member>> = HashMap::new();
    for member in members.iter().filter(|member| !member.group.is_empty()) {
        let group = groups.entry(names::squashed(&member.group));
        group.or_default().push(member);
    }
    let listed = Lookup::new(members.iter().map(|member| &*member.id));

    let mut students: BTreeMap<&str, Student> = BTreeMap::new();
    for (index, hand_in) in contents.hand_ins.iter().enumerate() {
        let mut add = |id, name: &str| {
            let student = students.entry(id).or_default();
            if !student.attempts.contains(&index) {
                student.attempts.push(index);
            }
            student.doubts.extend(hand_in.doubt.clone());
            // A+ names a group's members only all together.
            if student.name.is_empty() || hand_in.people.len() == 1 {
                name.clone_into(&mut student.name);
            }
        };
        match group_of(hand_in, contents.layout, &groups, members, &listed) {
            Some(group) => group.iter().for_each(|member| add(&member.id, "")),
            None => hand_in.people.iter().for_each(|p| add(&p.id, &p.name)),
        }
    }

    // The download's spelling of an id is the one that its system will know again.
    let ids: Vec<&str> = students.keys().copied().collect();
    let handed_in = Lookup::new(ids.iter().copied());
    for student in students.values_mut() {
        student.is_unlisted = roster.is_some();
    }
    let present = members.iter().filter(|m| handed_in.find(&m.id).is_some());
    let usual_status = commonest(present.map(|member| &*member.status));
    for (index, member) in members.iter().enumerate() {
        let id = handed_in.find(&member.id).map(|found| ids[found]);
        let id = id.filter(|id| listed.find(id) == Some(index));
        let student = students.entry(id.unwrap_or(&member.id)).or_default();
        // Moodle names a group's work by the group's number, which may be a participant's too.
        if contents.layout == Layout::Moodle && names::are_unlike(&student.name, &member.name) {
            let doubt = format!("the work is under the name {}", student.name);
            student.doubts.push(doubt);
        }
        student
            .doubts
            .extend(status_doubt(member, student, usual_status));
        if !member.name.is_empty() {
            student.name.clone_from(&member.name);
        }
        student.section.clone_from(&member.section);
        student.is_unlisted = false;
        if member.is_late {
            student.late = LateMark::Late;
        }
    }
    if students.len() > MAX_STUDENTS {
        return Err(Error::new(format!(
            "this class has {} students, and the most is {MAX_STUDENTS}; split it",
            students.len()
        )));
    }

    let stems = names::file_stems(&students.keys().copied().collect::<Vec<_>>());
    let finish = |((id, mut student), stem): ((&str, Student), String)| {
        let order = |&index: &usize| contents.hand_ins[index].order;
        student.attempts.sort_by_key(order);
        Student {
            id: id.to_owned(),
            stem,
            ..student
        }
    };
    Ok(students.into_iter().zip(stems).map(finish).collect())
}

/// Moodle's statuses are translated, so the usual one of those with work stands for "submitted".
fn status_doubt(member: &Member, student: &Student, usual: &str) -> Option<String> {
    let status = Some(&member.status).filter(|status| !status.is_empty())?;
    let said = format!("the worksheet says \"{status}\"");
    match (student.attempts.is_empty(), status == usual) {
        (true, true) => Some(format!("{said}, but the download has no such work")),
        (false, false) => Some(said),
        _ => None,
    }
}

/// Of equally common ones, the last in the alphabet: in English that puts "Submitted" before "Draft".
fn commonest<'a>(texts: impl Iterator<Item = &'a str>) -> &'a str {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    texts.for_each(|text| *counts.entry(text).or_default() += 1);
    let most = counts.into_iter().max_by_key(|(_, count)| *count);
    most.map_or("", |(text, _)| text)
}

/// The roster's group, if the hand-in bears its name and is not one student's own.
fn group_of<'a>(
    hand_in: &HandIn,
    layout: Layout,
    groups: &'a HashMap<String, Vec<&'a Member>>,
    members: &[Member],
    listed: &Lookup,
) -> Option<&'a [&'a Member]> {
    let person = hand_in.people.first()?;
    let namesake = listed.find(&person.id).map(|index| &members[index]);
    let is_own = match layout {
        Layout::Aplus | Layout::Gradescope => true,
        Layout::Plain => namesake.is_some(),
        // A group's number may also be a participant's, and Canvas gives that of one member.
        Layout::Moodle | Layout::Canvas => {
            namesake.is_some_and(|member| names::squashed(&member.name) == person.as_group())
        }
    };
    let group = groups.get(&person.as_group()).filter(|_| !is_own);
    group.map(Vec::as_slice)
}

/// The students who have the very same attempts, which need grading only once.
pub fn teams(students: &[Student]) -> Vec<Vec<&Student>> {
    let mut teams: BTreeMap<&[usize], Vec<&Student>> = BTreeMap::new();
    for student in students {
        teams.entry(&student.attempts).or_default().push(student);
    }
    teams.into_values().collect()
}
