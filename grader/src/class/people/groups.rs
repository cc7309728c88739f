//! Finds the members of a group whose work the download has under the group's name.

use std::collections::{BTreeMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::matching::{self, Key, Lookup, Match, loosely};
use super::member::Member;
use crate::class::grouped;
use crate::class::lms::{Contents, Layout};
use crate::class::names;

/// The characters that Moodle leaves out of a file's name.
const NOT_IN_MOODLE: [char; 10] = ['&', '<', '>', '"', '`', '|', '\'', ':', '\\', '/'];

/// Whose work a hand-in is.
#[derive(Clone)]
pub enum Owner<'a> {
    /// The people that the download names.
    People,
    Group(Vec<&'a Member>),
    /// A group that the roster does not settle: these are the members of each that it could be.
    Unknown(Vec<&'a Member>),
}

type Groups<'a> = BTreeMap<&'a str, Vec<&'a Member>>;

/// The owner of each hand-in.
pub fn owners<'a>(contents: &Contents, members: &'a [Member]) -> Vec<Owner<'a>> {
    let in_groups = members.iter().filter(|member| !member.group.is_empty());
    let groups = grouped(in_groups.map(|member| (&*member.group, member)));
    if contents.layout.names_members() {
        return vec![Owner::People; contents.hand_ins.len()];
    }
    // Each hand-in's name, and the member who has its id.
    let ids = Lookup::new(members.iter().map(|member| &*member.id));
    let named = contents.people().map(|person| {
        let member = ids.find(&person.id).map(|at| &members[at]);
        (person.title(), member)
    });
    match contents.layout {
        Layout::Moodle | Layout::Canvas => numbered(contents.layout, named.collect(), groups),
        _ => by_name_alone(&named.collect::<Vec<_>>(), &groups),
    }
}

/// Where a hand-in has one name, which may be a student's id, a group's name, or both.
fn by_name_alone<'a>(named: &[(&str, Option<&'a Member>)], groups: &Groups<'a>) -> Vec<Owner<'a>> {
    let titles: Vec<&str> = named.iter().map(|(title, _)| *title).collect();
    let owners = matched(&titles, groups, &[as_typed]);
    // The names that can only be one or the other tell how this class hands in its work.
    let (mut by_students, mut by_groups) = (false, false);
    for ((_, member), owner) in named.iter().zip(&owners) {
        match (member, owner) {
            (Some(member), Owner::People) => by_students |= !member.group.is_empty(),
            (None, Owner::Group(_)) => by_groups = true,
            _ => {}
        }
    }
    let with_work: HashSet<&str> = titles.iter().copied().collect();
    let settle = |((title, member), owner): (&(&str, Option<&'a Member>), Owner<'a>)| {
        let mut team = match owner {
            _ if member.is_some() && by_students && !by_groups => return Owner::People,
            Owner::Group(team) => team,
            other => return other,
        };
        let size = team.len();
        // A team whose name is typed in two ways would leave some members without its work.
        for (name, others) in groups {
            if *name != team[0].group
                && !with_work.contains(name)
                && as_typed(name) == as_typed(title)
            {
                team.extend(others);
            }
        }
        let is_rival =
            |one: &&Member| one.group != team[0].group && (by_students || one.group.is_empty());
        team.extend(member.filter(is_rival));
        if team.len() == size {
            Owner::Group(team)
        } else {
            Owner::Unknown(team)
        }
    };
    named.iter().zip(owners).map(settle).collect()
}

/// Where a hand-in has both a number and a name, which is a student's or a group's.
fn numbered<'a>(
    layout: Layout,
    named: Vec<(&str, Option<&'a Member>)>,
    mut groups: Groups<'a>,
) -> Vec<Owner<'a>> {
    let mut owners = vec![Owner::People; named.len()];
    let (mut indices, mut titles) = (Vec::new(), Vec::new());
    for (index, (title, member)) in named.into_iter().enumerate() {
        let is_called = |name: &str| names::squashed(name) == names::squashed(title);
        match member {
            Some(member) if is_called(&member.name) => {}
            // Canvas drops a name's punctuation, but gives the id of one member.
            Some(member) if layout == Layout::Canvas && is_called(&member.group) => {
                let team = groups.remove(&*member.group);
                owners[index] = team.map_or(Owner::People, Owner::Group);
            }
            _ => {
                indices.push(index);
                titles.push(title);
            }
        }
    }
    let keys: &[Key] = match layout {
        Layout::Moodle => &[as_in_moodle, |name| as_typed(&as_in_moodle(name))],
        _ => &[names::squashed, key],
    };
    let found = matched(&titles, &groups, keys);
    // Moodle names a group's work by the group's number, which may be a participant's too.
    let is_numbered_by_group =
        layout == Layout::Moodle && found.iter().any(|owner| !matches!(owner, Owner::People));
    for (index, owner) in indices.into_iter().zip(found) {
        owners[index] = match owner {
            Owner::People if is_numbered_by_group => Owner::Unknown(Vec::new()),
            owner => owner,
        };
    }
    owners
}

/// The group that each of `titles` names.
fn matched<'a>(titles: &[&str], groups: &Groups<'a>, keys: &[Key]) -> Vec<Owner<'a>> {
    let names: Vec<&str> = groups.keys().copied().collect();
    let members = |at: usize| groups[names[at]].clone();
    let owner = |found| match found {
        Match::None => Owner::People,
        Match::One(at) => Owner::Group(members(at)),
        Match::Ambiguous(all) => Owner::Unknown(all.into_iter().flat_map(members).collect()),
    };
    let matches = matching::pair(titles, &names, keys);
    matches.into_iter().map(owner).collect()
}

/// The same for every spelling that any platform gives a group's name. Two groups may share it.
pub fn key(name: &str) -> String {
    names::squashed(&as_typed(name))
}

fn as_in_moodle(name: &str) -> String {
    name.replace('_', " ").replace(NOT_IN_MOODLE, "")
}

/// Ignores letter case, leading zeros and what separates words, but 1-11 and 11-1 stay apart.
fn as_typed(name: &str) -> String {
    let mut key = String::new();
    for word in name.nfkc().to_string().split([' ', '_', '-', '.', ',']) {
        if key.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            key.push(' ');
        }
        let (letters, number) = word.split_at(word.find(char::is_numeric).unwrap_or(0));
        key += &letters.to_lowercase();
        key += &loosely(number);
    }
    key
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_may_be_typed_loosely_but_keeps_its_numbers_and_signs() {
        for name in [
            "team7",
            "Team 7",
            "TEAM_7",
            "team - 7",
            "team07",
            "Team 007",
            "Team 7.",
            "ｔｅａｍ7",
        ] {
            assert_eq!(as_typed(name), "team7");
        }
        for (one, other) in [("1-11", "11-1"), ("1-11", "111"), ("C++", "C#")] {
            assert_ne!(as_typed(one), as_typed(other));
        }
    }
}
