//! The values that are one step simpler than others, for shrinking an example.

use itertools::Itertools;

use super::kind::{Field, Kind};
use super::mentions::Mentions;
use super::number::{self, Number, ONE, Range};
use crate::model::Value;

/// The boldest steps come first.
pub fn simpler(fields: &[Field], values: &[Value], mentions: &Mentions) -> Vec<Vec<Value>> {
    let mut found = Vec::new();
    for (before, mut after) in steps(fields.iter().map(|field| &field.kind), values, mentions) {
        // A tie or a length may be what fails, so all that goes with the changed value follows it.
        let mut together = after.clone();
        for value in &mut together {
            follow(value, &values[before], &after[before]);
        }
        for (field, place) in fields.iter().zip(0..) {
            let mut value = after[place].clone();
            cut_to_length(&field.kind, &mut value, &after);
            after[place] = value;
        }
        found.extend([together, after]);
    }
    let can_be_drawn = |all: &Vec<Value>| {
        let mut own = fields.iter().zip(all);
        own.all(|(field, value)| field.kind.has(value, all))
    };
    found.into_iter().unique().filter(can_be_drawn).collect()
}

fn follow(value: &mut Value, from: &Value, to: &Value) {
    match value {
        _ if value == from => *value = to.clone(),
        Value::List(items) => items.iter_mut().for_each(|item| follow(item, from, to)),
        _ => {}
    }
}

fn cut_to_length(kind: &Kind, value: &mut Value, all: &[Value]) {
    if let (Kind::List(list), Value::List(items)) = (kind, value) {
        if let Some(place) = list.counted_by {
            items.truncate(number::to_count(all[place].number()));
        }
        for item in items {
            cut_to_length(&list.item, item, all);
        }
    }
}

/// `values` with one of them made simpler, and its place.
fn steps<'a>(
    kinds: impl Iterator<Item = &'a Kind>,
    values: &[Value],
    mentions: &Mentions,
) -> Vec<(usize, Vec<Value>)> {
    let mut found = Vec::new();
    for (place, (kind, value)) in kinds.zip(values).enumerate() {
        for other in of_one(kind, value, mentions) {
            let mut changed = values.to_vec();
            changed[place] = other;
            found.push((place, changed));
        }
    }
    found
}

fn of_one(kind: &Kind, value: &Value, mentions: &Mentions) -> Vec<Value> {
    /// A longer list or text is only shortened, or there would be too many steps.
    const SHORT: usize = 12;
    let inside =
        |steps: Vec<(usize, Vec<Value>)>| steps.into_iter().map(|step| Value::List(step.1));
    match kind {
        Kind::Number(range) => smaller(*range, value.number(), mentions)
            .map(Value::Number)
            .collect(),
        Kind::OneOf(options) => {
            let earlier = options.iter().take_while(|one| *one != value.text());
            earlier.cloned().map(Value::Text).collect()
        }
        Kind::Text(pattern) => {
            let (text, edges) = (value.text(), pattern.shape.edges());
            let characters: Vec<char> = text.chars().collect();
            let shorter = shorter(&characters).into_iter().map(String::from_iter);
            let plain = ['a', 'b', 'A', '0', '1'].into_iter().chain(edges);
            let changes = characters.iter().take(SHORT).cartesian_product(plain);
            let changes = changes.filter(|&(&old, new)| new < old && new.is_alphanumeric());
            let plainer = changes.map(|(&old, new)| text.replace(old, &new.to_string()));
            shorter.chain(plainer).map(Value::Text).collect()
        }
        Kind::List(list) => {
            let (items, kinds) = (value.items(), std::iter::repeat_n(&list.item, SHORT));
            let shorter = shorter(items).into_iter().map(Value::List);
            shorter
                .chain(inside(steps(kinds, items, mentions)))
                .collect()
        }
        Kind::Record(_, fields) => {
            let kinds = fields.iter().map(|field| &field.kind);
            inside(steps(kinds, value.items(), mentions)).collect()
        }
    }
}

/// A whole number is simpler than a decimal, then one nearer to 0, and then a positive one.
fn smaller(range: Range, number: Number, mentions: &Mentions) -> impl Iterator<Item = Number> {
    let size = |own: Number| (own % ONE != 0, own.abs(), own < 0);
    let (step, sign) = (
        if number % ONE == 0 { ONE } else { range.step() },
        number.signum(),
    );
    let fixed = [ONE, 2 * ONE, 3 * ONE]
        .into_iter()
        .chain(mentions.in_reference.iter().copied());
    let near = [number / 10, number / 2, number - sign * step].map(|own| own / step * step);
    let all = fixed.map(|own| own * sign).chain(near);
    let all = all.chain([range.simplest(), -number, number / ONE * ONE]);
    let fitting = all.filter(|&own| range.has(own) && size(own) < size(number));
    fitting.sorted_by_key(|&own| size(own)).dedup()
}

/// Without a half, without both ends, and then without one of the first items or the last.
fn shorter<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    const DROPPED: usize = 12;
    let (length, half) = (items.len(), items.len() / 2);
    let halves = [
        &items[..half],
        &items[length - half..],
        items.get(1..length.max(1) - 1).unwrap_or_default(),
    ];
    let places = (0..length).filter(|place| *place < DROPPED || place + 1 == length);
    let without_one = places.map(|place| [&items[..place], &items[place + 1..]].concat());
    let all = halves.into_iter().map(<[T]>::to_vec).chain(without_one);
    all.filter(|own| own.len() < length).collect()
}
