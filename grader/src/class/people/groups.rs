//! Finds the members of a group whose work the download has under the group's name.

use std::collections::BTreeMap;

use super::matching;
use super::matching::{Key, Lookup, Match};
use super::member::Member;
use crate::class::lms::{Contents, Layout, Person};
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

/// The owner of each hand-in.
pub fn owners<'a>(contents: &Contents, members: &'a [Member]) -> Vec<Owner<'a>> {
    let mut owners = vec![Owner::People; contents.hand_ins.len()];
    let keys: &[Key] = match contents.layout {
        Layout::Aplus | Layout::Gradescope => return owners,
        Layout::Moodle => &[as_in_moodle, |name| as_typed(&as_in_moodle(name))],
        Layout::Canvas => &[names::squashed],
        Layout::Plain => &[as_typed],
    };
    let mut groups: BTreeMap<&str, Vec<&Member>> = BTreeMap::new();
    for member in members.iter().filter(|member| !member.group.is_empty()) {
        groups.entry(&member.group).or_default().push(member);
    }
    let listed = Lookup::new(members.iter().map(|member| &*member.id));
    let (mut indices, mut hand_in_names) = (Vec::new(), Vec::new());
    let mut unclaimed = groups.clone();
    for (index, hand_in) in contents.hand_ins.iter().enumerate() {
        let person = &hand_in.people[0];
        let is_called = |name: &str| names::squashed(name) == names::squashed(person.title());
        match (
            contents.layout,
            listed.find(&person.id).map(|at| &members[at]),
        ) {
            (Layout::Plain, Some(_)) => {}
            (_, Some(member)) if is_called(&member.name) => {}
            // Canvas drops a name's punctuation, but gives the id of one member.
            (Layout::Canvas, Some(member)) if is_called(&member.group) => {
                if let Some(group) = groups.get(&*member.group) {
                    owners[index] = Owner::Group(group.clone());
                    unclaimed.remove(&*member.group);
                }
            }
            _ => {
                indices.push(index);
                hand_in_names.push(person.title());
            }
        }
    }

    let (group_names, groups): (Vec<&str>, Vec<_>) = unclaimed.into_iter().unzip();
    let matches = matching::pair(&hand_in_names, &group_names, keys);
    // Moodle names a group's work by the group's number, which may be a participant's too.
    let is_numbered_by_group =
        contents.layout == Layout::Moodle && matches.iter().any(|found| *found != Match::None);
    for (index, found) in indices.into_iter().zip(matches) {
        owners[index] = match found {
            Match::One(group) => Owner::Group(groups[group].clone()),
            Match::Ambiguous(candidates) => Owner::Unknown(
                candidates
                    .iter()
                    .flat_map(|&at| groups[at].clone())
                    .collect(),
            ),
            Match::None if is_numbered_by_group => Owner::Unknown(Vec::new()),
            Match::None => Owner::People,
        };
    }
    owners
}

impl Person {
    /// The name to look for among the roster's groups.
    pub fn title(&self) -> &str {
        if self.name.is_empty() {
            &self.id
        } else {
            &self.name
        }
    }
}

fn as_in_moodle(name: &str) -> String {
    name.replace('_', " ").replace(NOT_IN_MOODLE, "")
}

/// Ignores letter case, spaces, `_` and `-`, except that 1-11 and 11-1 stay apart.
fn as_typed(name: &str) -> String {
    let mut key = String::new();
    for word in name.split([' ', '_', '-']) {
        if key.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            key.push(' ');
        }
        key += &word.to_lowercase();
    }
    key
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_may_be_typed_loosely_but_keeps_its_numbers_and_signs() {
        for name in ["team7", "Team 7", "TEAM_7", "team - 7"] {
            assert_eq!(as_typed(name), "team7");
        }
        for (one, other) in [("1-11", "11-1"), ("1-11", "111"), ("C++", "C#")] {
            assert_ne!(as_typed(one), as_typed(other));
        }
    }
}
