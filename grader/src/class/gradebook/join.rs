//! Finds each student in the results of every exercise, and says where that is in doubt.

use std::collections::BTreeSet;
use std::iter::repeat;

use itertools::Itertools;

use crate::class::grouped;
use crate::class::names;
use crate::class::people::matching::loosely;

/// How many students with the same key are compared. A name that hundreds share would be slow.
const MAX_COMPARED: usize = 20;

/// The students of one exercise.
pub struct List<'a> {
    pub exercise: &'a str,
    /// With a roster, even those who handed in nothing are listed.
    pub has_roster: bool,
    pub students: Vec<Identity>,
}

/// What one exercise's results know about who a student is.
#[derive(Default)]
pub struct Identity {
    pub id: String,
    /// Whether the platform numbers its students anew for each assignment, as Moodle does.
    pub is_temporary: bool,
    /// In lower case.
    pub email: Option<String>,
    pub number: Option<String>,
    pub name: String,
}

/// A student through the term.
#[derive(Default)]
pub struct Person {
    pub id: String,
    pub name: String,
    pub email: Option<String>,
    pub number: Option<String>,
    /// For each exercise, their index among its students.
    pub rows: Vec<Option<usize>>,
    pub is_matched_by_name: bool,
    /// Why some of their work may stand under another id, or be somebody else's.
    pub doubt: Option<String>,
}

/// What two rows may have in common, from the surest to the least sure.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Key {
    Email,
    Number,
    Id,
    /// An id or a number, as a spreadsheet or a typist may have changed it.
    LooseId,
    Name,
}

const KEYS: [Key; 5] = [Key::Email, Key::Number, Key::Id, Key::LooseId, Key::Name];

struct Joiner<'a> {
    lists: &'a [List<'a>],
    people: Vec<Person>,
}

/// Everybody in any of the `lists`, sorted by id.
pub fn join(lists: &[List]) -> Vec<Person> {
    let mut joiner = Joiner::new(lists);
    for key in KEYS {
        joiner.merge_by(key);
    }
    joiner.name_everybody();
    joiner.note_doubts();
    joiner.people.sort_by(|a, b| a.id.cmp(&b.id));
    joiner.people
}

impl Identity {
    fn lasting_id(&self) -> Option<&String> {
        Some(&self.id).filter(|_| !self.is_temporary)
    }

    fn values(&self, key: Key) -> Vec<String> {
        let (id, number) = (self.lasting_id(), self.number.as_ref());
        match key {
            Key::Email => {
                let id = id.filter(|id| id.contains('@')).map(|id| id.to_lowercase());
                self.email.iter().cloned().chain(id).collect()
            }
            Key::Number => Vec::from_iter(number.cloned()),
            Key::Id => Vec::from_iter(id.cloned()),
            Key::LooseId => id.into_iter().chain(number).map(|id| loosely(id)).collect(),
            Key::Name => vec![names::tidy(&self.name)],
        }
    }
}

impl Person {
    pub fn who(&self) -> String {
        names::who(&self.id, &self.name)
    }

    /// False if both have a row in the same exercise, since nobody has two.
    fn could_be(&self, other: &Self) -> bool {
        let mut both = self.rows.iter().zip(&other.rows);
        both.all(|(own, other)| own.is_none() || other.is_none())
    }
}

impl<'a> Joiner<'a> {
    /// At first, each row is a person of its own.
    fn new(lists: &'a [List<'a>]) -> Self {
        let person = |list: usize, row: usize| Person {
            rows: (0..lists.len())
                .map(|at| (at == list).then_some(row))
                .collect(),
            ..Person::default()
        };
        let rows = |list: usize| (0..lists[list].students.len()).map(move |row| person(list, row));
        let people = (0..lists.len()).flat_map(rows).collect();
        Self { lists, people }
    }

    fn identities(&self, person: &Person) -> Vec<&'a Identity> {
        let rows = self.lists.iter().zip(&person.rows);
        let found = rows.filter_map(|(list, row)| list.students.get((*row)?));
        found.collect()
    }

    fn values(&self, person: &Person, key: Key) -> BTreeSet<String> {
        let values = self.identities(person).into_iter();
        let values = values.flat_map(|own| own.values(key));
        values.filter(|value| !value.is_empty()).collect()
    }

    /// Each set of two or more people who have the same value for `key`, by their indices.
    fn alike(&self, key: Key) -> Vec<Vec<usize>> {
        let people = self.people.iter().enumerate();
        let values = people.flat_map(|(at, own)| self.values(own, key).into_iter().zip(repeat(at)));
        let sets = grouped(values);
        sets.into_values().filter(|set| set.len() > 1).collect()
    }

    /// Merges each set of people with the same value, if all of them can be one student.
    fn merge_by(&mut self, key: Key) {
        // Somebody with two values is in two sets, and may have been merged through the first.
        let mut merged_into: Vec<usize> = (0..self.people.len()).collect();
        for mut set in self.alike(key) {
            for index in &mut set {
                while merged_into[*index] != *index {
                    *index = merged_into[*index];
                }
            }
            set.sort_unstable();
            set.dedup();
            let fits_earlier = |at: usize| set[..at].iter().all(|&b| self.agree(key, set[at], b));
            if !(1..set.len()).all(fits_earlier) {
                continue;
            }
            for &index in &set[1..] {
                let rows = std::mem::take(&mut self.people[index].rows);
                let kept = &mut self.people[set[0]];
                for (own, other) in kept.rows.iter_mut().zip(rows) {
                    *own = own.or(other);
                }
                kept.is_matched_by_name |= key == Key::Name;
                merged_into[index] = set[0];
            }
        }
        self.people.retain(|person| !person.rows.is_empty());
    }

    /// A loose key joins two people only if nothing surer tells them apart.
    fn agree(&self, key: Key, a: usize, b: usize) -> bool {
        let (a, b) = (&self.people[a], &self.people[b]);
        let both_have = |key| !self.values(a, key).is_empty() && !self.values(b, key).is_empty();
        a.could_be(b)
            && match key {
                Key::Email | Key::Number | Key::Id => true,
                Key::LooseId => !both_have(Key::Email) && self.unlike_names(a, b).is_none(),
                Key::Name => !both_have(Key::Email) && !both_have(Key::LooseId),
            }
    }

    /// Canvas runs a name's words together, so a word of one may be a part of the other.
    fn unlike_names(&self, a: &Person, b: &Person) -> Option<(String, String)> {
        let has_word_of = |one: &str, other: &str| {
            let (one, words) = (names::squashed(one), other.split([' ', ',']));
            let mut words = words.map(names::squashed).filter(|word| word.len() > 1);
            words.any(|word| one.contains(&word))
        };
        let (ours, theirs) = (self.values(a, Key::Name), self.values(b, Key::Name));
        let mut pairs = ours.iter().cartesian_product(&theirs);
        let unlike = pairs.find(|(a, b)| a != b && !has_word_of(a, b) && !has_word_of(b, a));
        unlike.map(|(a, b)| (a.clone(), b.clone()))
    }

    fn name_everybody(&mut self) {
        for index in 0..self.people.len() {
            let person = &self.people[index];
            let own = self.identities(person);
            let email = own.iter().find_map(|own| own.email.as_ref());
            let number = own.iter().find_map(|own| own.number.as_ref());
            let lasting = own
                .iter()
                .find_map(|own| own.lasting_id())
                .or(email)
                .or(number);
            let first = person.rows.iter().position(Option::is_some).unwrap_or(0);
            let temporary = || format!("{}/{}", self.lists[first].exercise, own[0].id);
            let names = own.iter().map(|own| &own.name);
            let name = names.max_by_key(|name| name.len());
            let person = &mut self.people[index];
            person.id = lasting.cloned().unwrap_or_else(temporary);
            person.name = name.cloned().unwrap_or_default();
            (person.email, person.number) = (email.cloned(), number.cloned());
        }
    }

    fn note_doubts(&mut self) {
        for set in KEYS.map(|key| self.alike(key)).concat() {
            for &index in &set {
                let mut others = set.iter().take(MAX_COMPARED).map(|&at| &self.people[at]);
                let other = others.find(|other| other.could_be(&self.people[index]));
                if let Some(other) = other.map(Person::who) {
                    let doubt = &mut self.people[index].doubt;
                    doubt.get_or_insert(format!("may be the same as {other}"));
                }
            }
        }
        // For each two exercises, whether anybody was found in both.
        let indices = || 0..self.lists.len();
        let overlap = |a: usize, b: usize| {
            let mut rows = self.people.iter().map(|person| &person.rows);
            rows.any(|rows| rows[a].is_some() && rows[b].is_some())
        };
        let overlaps = indices().map(|a| indices().map(|b| overlap(a, b)).collect());
        let overlaps: Vec<Vec<bool>> = overlaps.collect();
        for index in 0..self.people.len() {
            let doubt = self.own_doubt(&self.people[index], &overlaps);
            let person = &mut self.people[index];
            person.doubt = person.doubt.take().or(doubt);
        }
    }

    /// Flags two names for one person, and an absence that suggests a failed match. Where an exercise
    /// had no roster, a student may simply have skipped it.
    fn own_doubt(&self, person: &Person, overlaps: &[Vec<bool>]) -> Option<String> {
        if let Some((one, other)) = self.unlike_names(person, person) {
            return Some(names::shown(&format!(
                "is called both {one} and {other}, and was taken for one student"
            )));
        }
        let (found, absent): (Vec<usize>, Vec<usize>) =
            (0..self.lists.len()).partition(|&at| person.rows[at].is_some());
        let is_surprising = |&at: &usize| {
            let is_apart = found.iter().all(|&other| !overlaps[at][other]);
            found.len() == 1 || self.lists[at].has_roster || is_apart
        };
        let absent = absent.into_iter().filter(is_surprising);
        let absent = absent.map(|at| self.lists[at].exercise).join(", ");
        (!absent.is_empty()).then(|| format!("is not found in {absent}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `id,name,email,number`, or the start of that. An id that starts with `#` is temporary.
    fn identity(text: &str) -> Identity {
        let mut cells = text.split(',').map(str::to_owned);
        let mut next = || cells.next().filter(|cell| !cell.is_empty());
        Identity {
            is_temporary: text.starts_with('#'),
            id: next().unwrap_or_default(),
            name: next().unwrap_or_default(),
            email: next(),
            number: next(),
        }
    }

    /// Each person as their id, their row in each exercise, and any doubt.
    fn joined(exercises: &[&[&str]]) -> Vec<String> {
        let list = |(students, exercise): (&&[&str], &'static str)| List {
            exercise,
            has_roster: false,
            students: students.iter().copied().map(identity).collect(),
        };
        let lists = exercises.iter().zip(["a", "b", "c", "d"]).map(list);
        let told = |person: &Person| {
            let row = |row: &Option<usize>| row.map_or("-".to_owned(), |row| row.to_string());
            let rows: String = person.rows.iter().map(row).collect();
            let doubt = person.doubt.as_deref().unwrap_or_default();
            format!("{} {rows} {doubt}", person.id).trim().to_owned()
        };
        join(&lists.collect::<Vec<_>>()).iter().map(told).collect()
    }

    #[test]
    fn participants_numbers_are_never_a_match() {
        let first = ["#1,Ann Lee,ann@x", "#2,Ann Lee,lee@x", "#3,Bo Wu"];
        let second = ["#1,Bo Wu", "#2,Ann Lee,ann@x", "#3,Ann Lee,lee@x"];
        assert_eq!(
            joined(&[&first, &second]),
            ["a/#3 20", "ann@x 01", "lee@x 12"]
        );
    }

    #[test]
    fn namesakes_with_nothing_else_to_go_by_stay_apart_and_are_listed() {
        assert_eq!(
            joined(&[&["#1,Ann", "#2,Ann"], &["#7,Ann"]]),
            [
                "a/#1 0- may be the same as b/#7 (Ann)",
                "a/#2 1- may be the same as b/#7 (Ann)",
                "b/#7 -0 may be the same as a/#1 (Ann)",
            ]
        );
    }

    #[test]
    fn the_same_name_does_not_join_two_ids_or_two_addresses() {
        for [one, other] in [["k1,Ann", "k2,Ann"], ["#1,Ann,a@x", "#1,Ann,b@x"]] {
            let people = joined(&[&[one], &[other]]);
            assert_eq!(people.len(), 2);
            assert!(people.iter().all(|one| one.contains("may be the same")));
        }
    }

    #[test]
    fn systems_are_joined_through_whatever_each_two_share() {
        let [moodle, canvas] = [["#5,Ann Lee,ann@x,007"], ["991,leeann,,007"]];
        assert_eq!(
            joined(&[&moodle, &canvas, &["7"], &["Ann@X"]]),
            ["991 0000"]
        );
    }

    #[test]
    fn a_loose_id_must_be_unique_and_have_no_other_name() {
        assert_eq!(
            joined(&[&["ann", "Ann"], &["Ann", "ann"]]),
            ["Ann 10", "ann 01"]
        );
        assert_eq!(joined(&[&["07", "007"], &["7"]]).len(), 3);
        assert_eq!(joined(&[&["007,Ann Lee"], &["7,Bo Wu"]]).len(), 2);
        assert_eq!(
            joined(&[&["7,Ann Lee"], &["7,Bo Wu"]]),
            ["7 00 is called both Ann Lee and Bo Wu, and was taken for one student"]
        );
    }

    #[test]
    fn one_exercise_skipped_is_no_doubt_but_matching_nobody_is() {
        assert_eq!(
            joined(&[&["k1", "k2"], &["k1", "kk2"], &["k1", "k2"]]),
            ["k1 000", "k2 1-1", "kk2 -1- is not found in a, c"]
        );
        assert_eq!(
            joined(&[&["k1"], &["k1"], &["ann"], &["ann"]]),
            [
                "ann --00 is not found in a, b",
                "k1 00-- is not found in c, d"
            ]
        );
    }
}
