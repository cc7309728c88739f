//! The kinds of value that a template can draw, and how each is written into an input.

use itertools::Itertools;

use super::number::{self, Range};
use super::pattern::Pattern;
use crate::model::Value;

#[derive(Debug, Clone)]
pub enum Kind {
    Number(Range),
    OneOf(Vec<String>),
    Text(Pattern),
    List(Box<List>),
    /// An item of a list that is itself a template. Its value is a list, with one for each field.
    Record(Form, Vec<Field>),
}

/// A value under its author's name.
#[derive(Debug, Clone)]
pub struct Field {
    pub name: String,
    pub kind: Kind,
}

#[derive(Debug, Clone)]
pub struct List {
    pub item: Kind,
    pub length: Range,
    /// The place among the template's fields of the number that is its length, if one is.
    pub counted_by: Option<usize>,
    pub join: String,
}

/// A text with `{name}` and `{name.length}` in it.
#[derive(Debug, Clone, Default)]
pub struct Form(pub Vec<Piece>);

#[derive(Debug, Clone)]
pub enum Piece {
    Text(String),
    /// By its place among the fields.
    Value(usize),
    Length(usize),
}

impl Form {
    pub fn fill(&self, fields: &[Field], values: &[Value]) -> String {
        let (mut filled, mut has_no_lines) = (String::new(), false);
        for piece in &self.0 {
            match piece {
                // No lines are no line, and not an empty one.
                Piece::Text(text) if has_no_lines => {
                    filled += text.strip_prefix('\n').unwrap_or(text);
                }
                Piece::Text(text) => filled += text,
                Piece::Value(place) => filled += &fields[*place].kind.write(&values[*place]),
                Piece::Length(place) => filled += &values[*place].length().to_string(),
            }
            has_no_lines = matches!(piece, Piece::Value(place)
                if fields[*place].kind.is_lines() && values[*place].length() == 0)
                && (filled.is_empty() || filled.ends_with('\n'));
        }
        filled
    }
}

impl Kind {
    fn is_lines(&self) -> bool {
        matches!(self, Self::List(list) if list.join == "\n")
    }

    fn write(&self, value: &Value) -> String {
        match self {
            Self::Number(range) => range.write(value.number()),
            Self::OneOf(_) | Self::Text(_) => value.text().to_owned(),
            Self::List(list) => {
                let items = value.items().iter();
                items.map(|item| list.item.write(item)).join(&list.join)
            }
            Self::Record(form, fields) => form.fill(fields, value.items()),
        }
    }

    /// Whether `value` could have been drawn beside `all` the template's values.
    pub fn has(&self, value: &Value, all: &[Value]) -> bool {
        match self {
            Self::Number(range) => range.has(value.number()),
            Self::OneOf(options) => options.iter().any(|one| one == value.text()),
            Self::Text(pattern) => pattern.matches(value.text()),
            Self::List(list) => {
                let length = number::from_count(value.length());
                let wanted = list.counted_by.map_or(length, |place| all[place].number());
                let mut items = value.items().iter();
                list.length.has(length)
                    && length == wanted
                    && items.all(|item| list.item.has(item, all))
            }
            Self::Record(_, fields) => {
                let mut parts = fields.iter().zip(value.items());
                parts.all(|(field, part)| field.kind.has(part, all))
            }
        }
    }

    /// How many numbers, words and characters its largest value has.
    pub fn largest(&self) -> usize {
        match self {
            Self::Number(_) | Self::OneOf(_) => 1,
            Self::Text(pattern) => pattern.shape.longest(),
            Self::List(list) => {
                number::to_count(list.length.high).saturating_mul(list.item.largest().max(1))
            }
            Self::Record(_, fields) => {
                let sizes = fields.iter().map(|field| field.kind.largest());
                sizes.fold(0, usize::saturating_add)
            }
        }
    }
}
