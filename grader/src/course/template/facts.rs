//! What can be said of a template's values, in a teacher's words.
//!
//! Each function takes one value of every trial, and tells of each fact which trials it holds in.

use std::cmp::Ordering;

use itertools::Itertools;

use super::kind::{Field, Kind, List};
use super::mentions::Mentions;
use super::number::{self, Number, ONE, Plain, Range};
use super::pattern::Pattern;
use crate::model::Value;
use crate::util::escape;

/// Each number of a range with no more than these is worth a fact.
const FEW: Number = 12;
/// How many of a pattern's characters are.
const MOST_CHARACTERS: usize = 10;
/// Testing larger numbers for being prime would take too long.
const LARGEST_PRIME: Number = 1_000_000 * ONE;

pub struct Fact {
    /// What to say where it holds, and where it does not.
    pub words: [String; 2],
    /// None where neither would be true, as of the first item of an empty list.
    pub holds: Vec<Option<bool>>,
}

/// Facts about one `column` of things, whose words lack a subject.
struct Facts<'a, T> {
    column: &'a [T],
    found: Vec<Fact>,
}

impl<'a, T> Facts<'a, T> {
    fn of(column: &'a [T]) -> Self {
        let found = Vec::new();
        Self { column, found }
    }

    fn add<R: Into<Option<bool>>>(&mut self, yes: &str, no: &str, test: impl Fn(&T) -> R) {
        self.found.push(Fact {
            words: [yes, no].map(String::from),
            holds: self.column.iter().map(|one| test(one).into()).collect(),
        });
    }

    fn is<R: Into<Option<bool>>>(&mut self, what: &str, test: impl Fn(&T) -> R) {
        self.add(&format!("is {what}"), &format!("is not {what}"), test);
    }

    /// `verb` is regular, such as "start with".
    fn does<R: Into<Option<bool>>>(&mut self, verb: &str, what: &str, test: impl Fn(&T) -> R) {
        let third_person = format!("{verb} ")
            .replacen(' ', "s ", 1)
            .replace("haves", "has");
        self.add(
            &format!("{third_person}{what}"),
            &format!("does not {verb} {what}"),
            test,
        );
    }
}

/// The plainest facts come first, so that of two which say the same the plainer can be kept.
pub fn all(fields: &[Field], trials: &[&[Value]], mentions: &Mentions) -> Vec<Fact> {
    let column = |place: usize| trials.iter().map(|values| &values[place]).collect_vec();
    let mut found = Vec::new();
    for (place, field) in fields.iter().enumerate() {
        found.extend(about(
            &field.name,
            of_value(&field.kind, &column(place), Some(mentions)),
        ));
    }
    for [(a, one), (b, other)] in fields.iter().enumerate().array_combinations() {
        let both = column(a).into_iter().zip(column(b)).collect_vec();
        found.extend(of_two(one, other, &both));
        let swapped = both.iter().map(|&(a, b)| (b, a)).collect_vec();
        found.extend(of_two(other, one, &swapped));
    }
    found.extend(of_several_numbers(fields, trials));
    for (place, field) in fields.iter().enumerate() {
        if let Kind::List(list) = &field.kind {
            found.extend(of_items(&field.name, list, &column(place)));
        }
    }
    found
}

fn about(subject: &str, mut facts: Vec<Fact>) -> Vec<Fact> {
    for words in facts.iter_mut().flat_map(|fact| &mut fact.words) {
        *words = format!("{subject} {words}");
    }
    facts
}

/// With no `mentions`, only the few facts that are worth saying of a list's items.
fn of_value(kind: &Kind, column: &[&Value], mentions: Option<&Mentions>) -> Vec<Fact> {
    let lengths = || column.iter().map(|value| value.length()).collect_vec();
    match kind {
        Kind::Number(range) => {
            let numbers = column.iter().map(|value| value.number()).collect_vec();
            of_number(*range, &numbers, mentions)
        }
        Kind::OneOf(options) => {
            let mut facts = Facts::of(column);
            for option in options {
                let said = number::parse(option).map_or_else(|| quoted(option), |_| option.clone());
                facts.is(&said, |value| value.text() == option);
            }
            facts.found
        }
        Kind::Text(pattern) => {
            let mut found = of_length("character", &lengths(), mentions);
            let texts = column
                .iter()
                .map(|value| value.text().chars().collect_vec());
            found.extend(of_text(pattern, &texts.collect_vec(), mentions.is_some()));
            found
        }
        Kind::List(list) => {
            let mut found = of_length("item", &lengths(), mentions);
            found.extend(of_list(
                list,
                &column.iter().map(|value| value.items()).collect_vec(),
            ));
            found
        }
        Kind::Record(..) => Vec::new(),
    }
}

fn of_number(range: Range, column: &[Number], mentions: Option<&Mentions>) -> Vec<Fact> {
    let mut facts = Facts::of(column);
    facts.is("0", |&n| n == 0);
    facts.is("negative", |&n| n < 0);
    facts.is("positive", |&n| n > 0);
    if range.is_whole() {
        facts.add("is even", "is odd", |&n| n % (2 * ONE) == 0);
    } else {
        facts.is("a whole number", |&n| n % ONE == 0);
    }
    let mut marks = vec![ONE, 2 * ONE, -ONE, range.low, range.high];
    marks.extend(mentions.iter().flat_map(|own| &own.in_reference));
    if range.is_whole() && range.high - range.low < FEW * ONE {
        marks.extend((range.low / ONE..=range.high / ONE).map(|n| n * ONE));
    }
    let few = if mentions.is_some() { usize::MAX } else { 1 };
    let marks = marks
        .into_iter()
        .filter(|&mark| range.has(mark))
        .unique()
        .take(few)
        .collect_vec();
    for &mark in &marks {
        facts.is(&Plain(mark).to_string(), |&n| n == mark);
    }
    let round = (1..=20)
        .map(|digits| ONE * Number::pow(10, digits))
        .take(few);
    let mentioned = mentions
        .iter()
        .flat_map(|own| &own.all)
        .filter(|&&n| n > FEW * ONE);
    let bounds = marks.into_iter().chain(round).chain(mentioned.copied());
    for bound in bounds.filter(|&bound| range.has(bound)).unique() {
        let said = Plain(bound);
        facts.add(
            &format!("is at least {said}"),
            &format!("is less than {said}"),
            |&n| n >= bound,
        );
        facts.add(
            &format!("is greater than {said}"),
            &format!("is at most {said}"),
            |&n| n > bound,
        );
    }
    if let Some(mentions) = mentions.filter(|_| range.is_whole()) {
        let divisors = mentions
            .in_reference
            .iter()
            .copied()
            .chain([3 * ONE, 5 * ONE, 10 * ONE]);
        for divisor in divisors.filter(|&own| own % ONE == 0).unique() {
            facts.is(&format!("divisible by {}", Plain(divisor)), |&n| {
                n % divisor == 0
            });
        }
        if range.low >= 0 && range.high <= LARGEST_PRIME {
            let is_prime = |n: Number| n > 1 && (2..=n.isqrt()).all(|factor| n % factor != 0);
            facts.is("prime", |&n| is_prime(n / ONE));
            facts.is("a square", |&n| (n / ONE).isqrt().pow(2) == n / ONE);
        }
    }
    facts.found
}

fn of_length(noun: &str, column: &[usize], mentions: Option<&Mentions>) -> Vec<Fact> {
    let mut facts = Facts::of(column);
    facts.is("empty", |&length| length == 0);
    facts.does("have", &format!("just one {noun}"), |&length| length == 1);
    let mentioned = mentions.iter().flat_map(|own| &own.in_reference);
    let bounds = [2, 3, 4, 5, 6, 8, 10, 11, 20, 50, 100, 1000].into_iter();
    let bounds = bounds.chain(
        mentioned
            .map(|&own| number::to_count(own))
            .filter(|&own| own > 1),
    );
    for bound in bounds.unique().take(mentions.map_or(1, |_| usize::MAX)) {
        let [yes, no] =
            ["at least", "fewer than"].map(|words| format!("has {words} {bound} {noun}s"));
        facts.add(&yes, &no, |&length| length >= bound);
    }
    if mentions.is_some() {
        facts.does("have", &format!("just two {noun}s"), |&length| length == 2);
        let [even, odd] =
            ["even", "odd"].map(|parity| format!("has an {parity} number of {noun}s"));
        facts.add(&even, &odd, |&length| length % 2 == 0);
    }
    facts.found
}

fn of_text(pattern: &Pattern, column: &[Vec<char>], is_whole_value: bool) -> Vec<Fact> {
    type Test = fn(&char) -> bool;
    const KINDS: [(&str, Test); 6] = [
        ("space", |&one| one == ' '),
        ("digit", char::is_ascii_digit),
        ("letter", |one| one.is_alphabetic()),
        ("small letter", |one| one.is_lowercase()),
        ("capital letter", |one| one.is_uppercase()),
        ("punctuation mark", char::is_ascii_punctuation),
    ];
    let mut facts = Facts::of(column);
    let mut place = |what: &str, test: &dyn Fn(&char) -> bool| {
        facts.does("contain", what, |text| text.iter().any(test));
        facts.does("start with", what, |text| text.first().is_some_and(test));
        if is_whole_value {
            facts.does("end with", what, |text| text.last().is_some_and(test));
        }
    };
    let edges = pattern.shape.edges();
    if pattern.shape.longest() == 1 {
        for (kind, test) in KINDS {
            facts.is(&format!("a {kind}"), |text| text.iter().any(test));
        }
        for edge in edges {
            facts.is(&quoted(&edge.to_string()), |text| text == &[edge]);
        }
        return facts.found;
    }
    for (kind, test) in KINDS {
        place(&format!("a {kind}"), &test);
    }
    for edge in edges
        .into_iter()
        .take(if is_whole_value { MOST_CHARACTERS } else { 0 })
    {
        place(&quoted(&edge.to_string()), &|&one| one == edge);
    }
    for (kind, test) in KINDS {
        facts.does("have", &format!("only {kind}s"), |text| {
            (!text.is_empty()).then(|| text.iter().all(test))
        });
    }
    facts.does("have", "two spaces in a row", |text| {
        text.windows(2).any(|two| two == [' '; 2])
    });
    of_sequence("character", &mut facts);
    facts.found
}

fn of_sequence<T: AsRef<[I]>, I: Eq + std::hash::Hash>(noun: &str, facts: &mut Facts<T>) {
    // Of fewer than two, a student would not think that any of these is meant.
    fn several<I>(items: &[I]) -> Option<&[I]> {
        (items.len() > 1).then_some(items)
    }
    facts.does("have", &format!("the same {noun} twice"), |own| {
        !own.as_ref().iter().all_unique()
    });
    facts.does("have", &format!("the same {noun} twice in a row"), |own| {
        own.as_ref().windows(2).any(|two| two[0] == two[1])
    });
    facts.add(
        &format!("has one {noun} over and over"),
        &format!("has different {noun}s"),
        |own| Some(several(own.as_ref())?.iter().all_equal()),
    );
    facts.is("a palindrome", |own| {
        let own = own.as_ref();
        (!own.is_empty()).then(|| own.iter().eq(own.iter().rev()))
    });
    facts.does("start", "as it ends", |own| {
        several(own.as_ref()).map(|own| own.first() == own.last())
    });
}

fn of_list(list: &List, column: &[&[Value]]) -> Vec<Fact> {
    let mut facts = Facts::of(column);
    if let Kind::Number(_) = list.item {
        let order = |own: &[Value], wrong| {
            (!own.is_empty()).then(|| own.windows(2).all(|two| two[0].cmp(&two[1]) != wrong))
        };
        facts.is("in ascending order", |own| order(own, Ordering::Greater));
        facts.is("in descending order", |own| order(own, Ordering::Less));
        for (verb, is_last) in [("start with", false), ("end with", true)] {
            let end = |own: &[Value]| {
                if is_last {
                    own.last().cloned()
                } else {
                    own.first().cloned()
                }
            };
            facts.does(verb, "its largest", |own| {
                Some(end(own)? == *own.iter().max()?)
            });
            facts.does(verb, "its smallest", |own| {
                Some(end(own)? == *own.iter().min()?)
            });
        }
        let sum = |own: &[Value]| own.iter().map(Value::number).sum::<Number>();
        facts.does("add up to", "0", |own| sum(own) == 0);
        facts.does("add up to", "less than 0", |own| sum(own) < 0);
        facts.does("have", "a whole number as its mean", |own| {
            sum(own)
                .checked_rem(number::from_count(own.len()))
                .map(|rest| rest == 0)
        });
    }
    of_sequence("item", &mut facts);
    facts.found
}

/// What holds of some, of all, of the first or of the last of a list's items, or of their fields.
fn of_items(name: &str, list: &List, column: &[&Value]) -> Vec<Fact> {
    let items = column.iter().flat_map(|value| value.items());
    let parts = match &list.item {
        Kind::Record(_, fields) => {
            let part = |(place, field): (usize, &Field)| {
                let own = items.clone().map(|item| &item.items()[place]).collect_vec();
                (field.name.clone(), of_value(&field.kind, &own, None))
            };
            fields.iter().enumerate().map(part).collect()
        }
        kind => vec![(
            format!("item of {name}"),
            of_value(kind, &items.collect_vec(), None),
        )],
    };
    let mut found = Vec::new();
    for (item, Fact { words, holds }) in parts
        .iter()
        .flat_map(|(item, own)| own.iter().map(move |fact| (item, fact)))
    {
        let mut rest = &holds[..];
        let by_trial = column
            .iter()
            .filter_map(|value| rest.split_off(..value.length()))
            .collect_vec();
        let (mut facts, [yes, no]) = (Facts::of(&by_trial), words);
        facts.add(
            &format!("some {item} {yes}"),
            &format!("no {item} {yes}"),
            |own| own.contains(&Some(true)),
        );
        facts.add(
            &format!("every {item} {yes}"),
            &format!("some {item} {no}"),
            |own| {
                own.iter()
                    .all_equal_value()
                    .map_or(own.contains(&Some(false)).then_some(false), |all| *all)
            },
        );
        facts.add(
            &format!("the first {item} {yes}"),
            &format!("the first {item} {no}"),
            |own| *own.first()?,
        );
        facts.add(
            &format!("the last {item} {yes}"),
            &format!("the last {item} {no}"),
            |own| *own.last()?,
        );
        found.extend(facts.found);
    }
    found
}

/// What `one` is to `other`.
fn of_two(one: &Field, other: &Field, column: &[(&Value, &Value)]) -> Vec<Fact> {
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
fn of_several_numbers(fields: &[Field], trials: &[&[Value]]) -> Vec<Fact> {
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

pub fn quoted(text: &str) -> String {
    // A tag cannot hold the separator of tags.
    format!("\"{}\"", escape::text(text).replace(" | ", " ¦ "))
}
