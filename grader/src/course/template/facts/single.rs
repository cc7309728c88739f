//! Facts about one value.

use std::cmp::Ordering;

use itertools::Itertools;

use super::fact::{Fact, Facts, quoted};
use crate::course::template::kind::{Kind, List};
use crate::course::template::mentions::Mentions;
use crate::course::template::number::{self, Number, ONE, Plain, Range};
use crate::course::template::pattern::Pattern;
use crate::model::Value;

/// Each number of a range with no more than these is worth a fact.
const FEW: Number = 12;
/// How many of a pattern's characters are.
const MOST_CHARACTERS: usize = 10;
/// Testing larger numbers for being prime would take too long.
const LARGEST_PRIME: Number = 1_000_000 * ONE;

/// With no `mentions`, only the few facts that are worth saying of a list's items.
pub fn of_value(kind: &Kind, column: &[&Value], mentions: Option<&Mentions>) -> Vec<Fact> {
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
    let [one, more] = ["just", "more than"].map(|words| format!("has {words} one {noun}"));
    facts.add(&one, &more, |&length| (length > 0).then_some(length == 1));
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
    let [some, none] = ["a", "no"].map(|words| format!("has {words} repeated {noun}"));
    facts.add(&some, &none, |own| !own.as_ref().iter().all_unique());
    facts.does("have", &format!("the same {noun} twice in a row"), |own| {
        own.as_ref().windows(2).any(|two| two[0] == two[1])
    });
    facts.add(
        &format!("has one {noun} over and over"),
        &format!("has two or more different {noun}s"),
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
