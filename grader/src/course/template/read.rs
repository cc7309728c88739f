//! Reads a group's template from its keys in exercise.toml.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range as Span;

use toml::{Spanned, Table, Value as Toml};

use super::expression::Expression;
use super::kind::{Field, Form, Kind, List, Piece};
use super::number::Range;
use super::pattern::Pattern;
use crate::util::error::did_you_mean;
use crate::util::text;

/// The most numbers, words and characters in one value.
const LARGEST: usize = 10_000;
const KINDS: &str = "a value is a range such as \"1..100\", a choice such as [\"+\", \"-\"], \
    { text = PATTERN } or { list = VALUE, length = RANGE }";

/// Where in exercise.toml something is wrong, and what.
pub type Fault = (Span<usize>, String);

/// Reads each value when a form first names it.
pub struct Reader<'a> {
    written: &'a BTreeMap<String, Spanned<Toml>>,
    /// The template's own, without those that only the items of its lists have.
    pub fields: Vec<Field>,
    used: BTreeSet<&'a str>,
    /// The values that are being read, outermost first.
    open: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    pub fn new(written: &'a BTreeMap<String, Spanned<Toml>>) -> Self {
        Self {
            written,
            fields: Vec::new(),
            used: BTreeSet::new(),
            open: Vec::new(),
        }
    }

    pub fn form(&mut self, text: &str, span: &Span<usize>) -> Result<Form, Fault> {
        Self::parse_form(text, span, |name| {
            let place = self.place(name, span)?;
            Ok((place, self.fields[place].kind.clone()))
        })
    }

    /// `field` gives the place and the kind of a value that is named.
    fn parse_form(
        text: &str,
        span: &Span<usize>,
        mut field: impl FnMut(&str) -> Result<(usize, Kind), Fault>,
    ) -> Result<Form, Fault> {
        let fault = |cause: String| Err((span.clone(), cause));
        if text.trim_end_matches('\n').ends_with("\\n") {
            return fault("`\\n` is a new line only between double quotes".to_owned());
        }
        let mut pieces = Vec::new();
        for found in text::regex(r"\{\{|\}\}|\{[^{}]*\}|[{}]|[^{}]+").find_iter(text) {
            let found = found.as_str();
            let inside = found
                .strip_prefix('{')
                .and_then(|rest| rest.strip_suffix('}'));
            pieces.push(match (found, inside.map(str::trim)) {
                ("{{" | "}}", _) => Piece::Text(found[1..].to_owned()),
                ("{" | "}", _) => {
                    return fault(format!(
                        "this `{found}` has no pair; write `{found}{found}` for a brace"
                    ));
                }
                (_, None) => Piece::Text(found.to_owned()),
                (_, Some(inside)) => match inside.strip_suffix(".length") {
                    None => Piece::Value(field(inside)?.0),
                    Some(name) => match field(name)? {
                        (_, Kind::Number(_)) => {
                            return fault(format!("`{name}` is a number, and has no length"));
                        }
                        (place, _) => Piece::Length(place),
                    },
                },
            });
        }
        Ok(Form(pieces))
    }

    pub fn tag(&self, says: &str, test: &Spanned<String>) -> Result<(String, Expression), Fault> {
        let fault = |cause| (test.span(), format!("the tag \"{says}\" {cause}"));
        if says.trim().is_empty() || says.contains(['|', '\n']) {
            return Err(fault("must be one line of words, with no `|`".to_owned()));
        }
        let expression = Expression::parse(test.get_ref(), &self.fields).map_err(fault)?;
        Ok((says.to_owned(), expression))
    }

    /// A value that no input holds would still be drawn, and conditions might be about it.
    pub fn finish(self) -> Result<Vec<Field>, Fault> {
        let mut written = self.written.iter();
        match written.find(|(name, _)| !self.used.contains(name.as_str())) {
            Some((name, value)) => Err((
                value.span(),
                format!("the value `{name}` is not used; write {{{name}}} where it belongs"),
            )),
            None => Ok(self.fields),
        }
    }

    fn place(&mut self, name: &str, span: &Span<usize>) -> Result<usize, Fault> {
        if let Some(place) = self.fields.iter().position(|field| field.name == name) {
            return Ok(place);
        }
        let field = self.field(name, span)?;
        self.fields.push(field);
        Ok(self.fields.len() - 1)
    }

    fn field(&mut self, name: &str, span: &Span<usize>) -> Result<Field, Fault> {
        let Some((name, value)) = self.written.get_key_value(name) else {
            let nearest = did_you_mean(name, self.written.keys().map(String::as_str));
            return Err((
                span.clone(),
                format!("`{name}` is not among the `values`{nearest}"),
            ));
        };
        if self.open.contains(&name.as_str()) {
            return Err((
                value.span(),
                format!("the value `{name}` is made of itself"),
            ));
        }
        self.used.insert(name);
        self.open.push(name);
        let kind = self.kind(value.get_ref())?;
        if kind.largest() > LARGEST {
            let cause = format!(
                "may have more than {LARGEST} items or characters; make so large an input a stored case"
            );
            return Err(self.fault(&cause));
        } else if name.contains(['|', '\n']) {
            return Err(self.fault("needs a name of one line, with no `|`"));
        }
        self.open.pop();
        let name = name.clone();
        Ok(Field { name, kind })
    }

    /// About the value that is being read.
    fn fault(&self, cause: &str) -> Fault {
        let name = self.open.last().expect("a value is being read");
        (
            self.written[*name].span(),
            format!("the value `{name}` {cause}"),
        )
    }

    fn kind(&mut self, value: &Toml) -> Result<Kind, Fault> {
        Ok(match value {
            Toml::Array(options) if !options.is_empty() => {
                let options = options.iter().map(word).collect::<Option<_>>();
                Kind::OneOf(
                    options.ok_or_else(|| self.fault("can choose only among words and numbers"))?,
                )
            }
            Toml::Table(table) if table.contains_key("list") => {
                Kind::List(self.list(table)?.into())
            }
            Toml::Table(table) => {
                self.check_keys(table, &["text"])?;
                let pattern = table.get("text").and_then(Toml::as_str);
                let pattern = pattern.ok_or_else(|| self.fault(&format!("is unclear: {KINDS}")))?;
                Kind::Text(Pattern::parse(pattern).map_err(|cause| self.fault(&cause))?)
            }
            _ => Kind::Number(self.range(value)?),
        })
    }

    fn range(&self, value: &Toml) -> Result<Range, Fault> {
        match word(value).as_deref().and_then(Range::parse) {
            Some(range) if range.low <= range.high => Ok(range),
            Some(_) => Err(self.fault(&format!(
                "has the range {value}, which starts above its end"
            ))),
            None => Err(self.fault(&format!("has {value}, which is no range: {KINDS}"))),
        }
    }

    fn list(&mut self, table: &Table) -> Result<List, Fault> {
        self.check_keys(table, &["list", "length", "join"])?;
        let span = self.fault("").0;
        let length = table.get("length");
        let length = length.ok_or_else(|| self.fault("needs a `length`, such as \"0..8\""))?;
        let name = length.as_str().map(|name| name.trim_matches(['{', '}']));
        let name = name.filter(|name| self.written.contains_key(*name));
        let counted_by = name.map(|name| self.place(name, &span)).transpose()?;
        let length = match counted_by.map(|place| &self.fields[place].kind) {
            Some(Kind::Number(range)) => *range,
            _ => self.range(length)?,
        };
        if length.low < 0 || !length.is_whole() {
            return Err(self.fault("needs a `length` that is a whole number, 0 or more"));
        }
        let join = match table.get("join").map_or(Some(" "), Toml::as_str) {
            Some("\\n") | None => return Err(self.fault("needs its `join` between double quotes")),
            Some(join) => join.to_owned(),
        };
        let item = match &table["list"] {
            Toml::String(text) if text.contains('{') => self.record(text, &span)?,
            other => self.kind(other)?,
        };
        Ok(List {
            item,
            length,
            counted_by,
            join,
        })
    }

    fn record(&mut self, text: &str, span: &Span<usize>) -> Result<Kind, Fault> {
        let mut fields: Vec<Field> = Vec::new();
        let form = Self::parse_form(text, span, |name| {
            let known = fields.iter().position(|field| field.name == name);
            let place = known.unwrap_or(fields.len());
            if known.is_none() {
                fields.push(self.field(name, span)?);
            }
            Ok((place, fields[place].kind.clone()))
        })?;
        Ok(Kind::Record(form, fields))
    }

    fn check_keys(&self, table: &Table, known: &[&str]) -> Result<(), Fault> {
        match table.keys().find(|key| !known.contains(&key.as_str())) {
            Some(key) => Err(self.fault(&format!("has the unknown key `{key}`: {KINDS}"))),
            None => Ok(()),
        }
    }
}

fn word(value: &Toml) -> Option<String> {
    match value {
        Toml::String(text) => Some(text.clone()),
        Toml::Integer(_) | Toml::Float(_) | Toml::Boolean(_) => Some(value.to_string()),
        _ => None,
    }
}
