//! Facts about two values or more.

use std::cmp::Ordering;

use itertools::Itertools;

use super::fact::{Fact, Facts, about};
use crate::course::template::kind::{Field, Kind};
use crate::model::Value;

/// What `one` is to `other`.
pub fn of_two(one: &Field, other: &Field, column: &[(&Value, &Value)]) -> Vec<Fact> {
    let (mut facts, name) = (Facts::of(column), &other.name);
    match (&one.kind, &other.kind) {
        (Kind::Number(own), Kind::Number(others)) => {
            facts.does("equal", name, |(a, b)| a == b);
            facts.add(
                &format!("is greater than {name}"),
                &format!("is at most {name}"),
                |(a, b)| a > b,
            );
            if own.is_whole() && others.is_whole() {
                facts.is(&format!("divisible by {name}"), |(a, b)| {
                    a.number().checked_rem(b.number()).map(|rest| rest == 0)
                });
            }
        }
        (Kind::Text(_) | Kind::OneOf(_), Kind::Text(_) | Kind::OneOf(_)) => {
            facts.does("equal", name, |(a, b)| a == b);
            facts.is(&format!("longer than {name}"), |(a, b)| {
                a.length() > b.length()
            });
            facts.does("sort before", name, |(a, b)| a < b);
            let mut place = |verb, what: &str, test: fn(&str, &str) -> bool| {
                facts.does(verb, what, |(a, b)| {
                    (b.length() > 0).then(|| test(a.text(), b.text()))
                });
            };
            place("contain", name, |a, b| a.contains(b));
            place("start with", name, |a, b| a.starts_with(b));
            place("end with", name, |a, b| a.ends_with(b));
            place("contain", &format!("{name} more than once"), |a, b| {
                a.matches(b).count() > 1
            });
            place("contain", &format!("{name} twice in a row"), |a, b| {
                a.contains(&b.repeat(2))
            });
        }
        (Kind::List(_), Kind::List(_)) => {
            facts.does("equal", name, |(a, b)| a == b);
            facts.is(&format!("longer than {name}"), |(a, b)| {
                a.length() > b.length()
            });
        }
        (Kind::List(_), _) => {
            let count = |list: &Value, item| list.items().iter().filter(|own| *own == item).count();
            facts.does("contain", name, |(a, b)| a.items().contains(b));
            facts.does("start with", name, |(a, b)| a.items().first() == Some(b));
            facts.does("end with", name, |(a, b)| a.items().last() == Some(b));
            facts.does("contain", &format!("{name} more than once"), |&(a, b)| {
                count(a, b) > 1
            });
        }
        _ => {}
    }
    about(&one.name, facts.found)
}

/// For three numbers or more, all from one range.
pub fn of_several_numbers(fields: &[Field], trials: &[&[Value]]) -> Vec<Fact> {
    let range = |field: &Field| match field.kind {
        Kind::Number(range) => Some(range),
        _ => None,
    };
    let ranges = fields.iter().map(range).all_equal_value();
    let (Ok(Some(_)), 3..) = (ranges, fields.len()) else {
        return Vec::new();
    };
    let mut facts = Facts::of(trials);
    facts.add(
        "two of the numbers are equal",
        "all the numbers differ",
        |own| !own.iter().all_unique(),
    );
    facts.add(
        "all the numbers are equal",
        "the numbers are not all equal",
        |own| own.iter().all_equal(),
    );
    facts.add(
        "all the numbers are negative",
        "some number is 0 or more",
        |own| own.iter().all(|one| one.number() < 0),
    );
    facts.add(
        "all the numbers are positive",
        "some number is 0 or less",
        |own| own.iter().all(|one| one.number() > 0),
    );
    facts.add("some number is negative", "no number is negative", |own| {
        own.iter().any(|one| one.number() < 0)
    });
    for (word, order) in [("largest", Ordering::Greater), ("smallest", Ordering::Less)] {
        let beaten = move |own: &[Value], one: &Value| {
            own.iter().filter(|other| one.cmp(other) == order).count()
        };
        let is_alone = |own: &[Value], one: &Value| beaten(own, one) == own.len() - 1;
        facts.add(
            &format!("there is a tie for the {word}"),
            &format!("there is no tie for the {word}"),
            |own| !own.iter().any(|one| is_alone(own, one)),
        );
        for (place, Field { name, .. }) in fields.iter().enumerate() {
            // In a tie, readers would differ on whether it is.
            facts.add(
                &format!("{name} is the {word}"),
                &format!("{name} is not the {word}"),
                |own| {
                    let is_beaten = own.iter().any(|other| other.cmp(&own[place]) == order);
                    (is_beaten || is_alone(own, &own[place])).then_some(!is_beaten)
                },
            );
        }
    }
    facts.found
}
