//! Joins the download and the roster into one list, with each student's attempts.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::groups::{self, Owner};
use super::matching::{self, Lookup, Match, loosely};
use super::member::Member;
use super::roster::Roster;
use crate::class::grouped;
use crate::class::lms::{Contents, Layout};
use crate::class::names;
use crate::util::error::{Error, Result};

const MAX_STUDENTS: usize = 20_000;

#[derive(Default)]
pub struct Student {
    pub id: String,
    pub name: String,
    /// The name of their files among the results, without an extension.
    pub stem: String,
    /// Indices of hand-ins, earliest first.
    pub attempts: Vec<usize>,
    /// Their line of the roster, and any email address and student number from the download.
    pub member: Member,
    /// Whether there is a roster, and they are not on it.
    pub is_unlisted: bool,
    /// Why the work may not be theirs, or not all of theirs.
    pub doubts: Vec<String>,
}

type Students<'a> = BTreeMap<&'a str, Student>;

/// Everybody in the download or on the roster, sorted by id.
pub fn enrol(contents: &Contents, roster: Option<&Roster>) -> Result<Vec<Student>> {
    let members = roster.map_or(&[][..], |roster| &roster.members);
    let mut students = from_download(contents, members);
    if roster.is_some() {
        add_roster(&mut students, members, contents.layout);
    }
    if students.len() > MAX_STUDENTS {
        return Err(Error::new(format!(
            "this class has {} students, and the most is {MAX_STUDENTS}; split it",
            students.len()
        )));
    }

    let stems = names::file_stems(&students.keys().copied().collect::<Vec<_>>());
    let finish = |((id, mut student), stem): ((&str, Student), String)| {
        let hand_in = |index: usize| &contents.hand_ins[index];
        let attempts = &mut student.attempts;
        let are_timed = attempts.iter().all(|&at| hand_in(at).time.is_some());
        let time = |at: usize| hand_in(at).time.as_ref().filter(|_| are_timed);
        attempts.sort_by_key(|&at| (time(at), hand_in(at).order));
        student.doubts.dedup();
        Student {
            id: id.to_owned(),
            stem,
            ..student
        }
    };
    Ok(students.into_iter().zip(stems).map(finish).collect())
}

fn from_download<'a>(contents: &'a Contents, members: &'a [Member]) -> Students<'a> {
    let mut students = Students::new();
    let owners = groups::owners(contents, members);
    for (index, (hand_in, owner)) in contents.hand_ins.iter().zip(owners).enumerate() {
        let mut ids: Vec<&str> = Vec::new();
        match owner {
            Owner::Group(group) => ids.extend(group.iter().map(|member| &*member.id)),
            Owner::People => {
                for person in &hand_in.people {
                    let student = students.entry(&person.id).or_default();
                    // A+ gives every member of a group all the names, so a name of their own wins.
                    if student.name.is_empty() || hand_in.people.len() == 1 {
                        student.name.clone_from(&person.name);
                    }
                    student.member.email.clone_from(&person.email);
                    student.member.number.clone_from(&person.number);
                    ids.push(&person.id);
                }
            }
            Owner::Unknown(candidates) => {
                let label = &*hand_in.label;
                for member in &candidates {
                    let doubt = format!("the work in {label} may be their group's");
                    students.entry(&member.id).or_default().doubts.push(doubt);
                }
                let groups = candidates.iter().map(|one| &*one.group);
                let mut groups = groups.filter(|name| !name.is_empty()).sorted().dedup();
                let doubt = match &*groups.join(" or ") {
                    "" => "no group on the roster has this name".to_owned(),
                    groups => format!(
                        "it is unclear whether this is the group {groups}; \
                        give the two sides the same name, and each group its own"
                    ),
                };
                students.entry(label).or_default().doubts.push(doubt);
                ids.push(label);
            }
        }
        for id in ids {
            let student = students.entry(id).or_default();
            if !student.attempts.contains(&index) {
                student.attempts.push(index);
                student.doubts.extend(hand_in.doubt.clone());
            }
        }
    }
    students
}

fn add_roster<'a>(students: &mut Students<'a>, members: &'a [Member], layout: Layout) {
    let known: Vec<&str> = students.keys().copied().collect();
    let listed: Vec<&str> = members.iter().map(|member| &*member.id).collect();
    let matches = matching::pair(&listed, &known, &[loosely]);
    for student in students.values_mut() {
        student.is_unlisted = true;
    }
    let present = members
        .iter()
        .zip(&matches)
        .filter(|(_, found)| match found {
            Match::One(at) => !students[known[*at]].attempts.is_empty(),
            _ => false,
        });
    // Of equally common statuses, the last in the alphabet: "Submitted" rather than "Draft".
    let statuses = present.counts_by(|(member, _)| &*member.status).into_iter();
    let usual_status = statuses.max_by_key(|&(status, count)| (count, status));
    let usual_status = usual_status.map_or("", |(status, _)| status);
    for (member, found) in members.iter().zip(matches) {
        // The download's spelling of an id is the one that its platform will know again.
        let id = match found {
            Match::One(at) => known[at],
            _ => &member.id,
        };
        let student = students.entry(id).or_default();
        if let Match::Ambiguous(candidates) = found {
            let ids = candidates.iter().map(|&at| known[at]).join(" or ");
            student.doubts.push(format!(
                "the work of {ids} may be theirs; write the id on the roster as the download does"
            ));
        }
        // The number may be a group's, or a participant's in another assignment.
        if layout == Layout::Moodle && names::are_unlike(&student.name, &member.name) {
            let doubt = format!("the work is under the name {}", student.name);
            student.doubts.push(doubt);
        }
        let doubt = status_doubt(member, student, usual_status);
        student.doubts.extend(doubt);
        if !member.name.is_empty() {
            student.name.clone_from(&member.name);
        }
        student.member = Member {
            email: member.email.clone().or(student.member.email.take()),
            number: member.number.clone().or(student.member.number.take()),
            ..member.clone()
        };
        student.is_unlisted = false;
    }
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

/// The students who have the very same attempts, which need grading only once.
pub fn teams(students: &[Student]) -> Vec<Vec<&Student>> {
    let teams = grouped(students.iter().map(|student| (&student.attempts, student)));
    teams.into_values().collect()
}

/// Finds whom the instructor means by an id in the overrides or the extensions.
pub struct Finder<'a> {
    students: &'a [Student],
    ids: Lookup<'a>,
    /// By email address, student number and the like, in lower case.
    aliases: BTreeMap<String, Vec<&'a Student>>,
    groups: BTreeMap<&'a str, Vec<&'a Student>>,
}

impl<'a> Finder<'a> {
    pub fn new(students: &'a [Student]) -> Self {
        let aliases = |student: &'a Student| {
            let own = student.member.email.iter().chain(&student.member.number);
            own.map(|id| id.to_lowercase())
                .dedup()
                .map(move |id| (id, student))
        };
        let in_groups = students.iter().filter(|own| !own.member.group.is_empty());
        Self {
            students,
            ids: Lookup::new(students.iter().map(|student| &*student.id)),
            aliases: grouped(students.iter().flat_map(aliases)),
            groups: grouped(in_groups.map(|student| (&*student.member.group, student))),
        }
    }

    /// The student with exactly this id, or else the members of this group, or else the only
    /// student with such an id or alias.
    pub fn find(&self, id: &str) -> Vec<&'a Student> {
        let by_id = self.ids.find(id).map(|at| &self.students[at]);
        let is_exact = by_id.is_some_and(|student| student.id == id);
        if let Some(group) = self.groups.get(id).filter(|_| !is_exact) {
            return group.clone();
        }
        let owners = self.aliases.get(&id.to_lowercase());
        let by_alias = owners.filter(|all| all.len() == 1).map(|all| all[0]);
        Vec::from_iter(by_id.or(by_alias))
    }
}
