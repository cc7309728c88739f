//! A regular expression, taken apart so that texts which match it can be drawn.

use itertools::Itertools;
use regex_lite::Regex;
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

/// How many repeats `*` and `+` may add.
const OPEN_END: usize = 8;
/// A class with more members, such as `.` or `[^a]`, means the printable ASCII among them.
const LARGE_CLASS: usize = 127;

#[derive(Debug, Clone)]
pub struct Pattern {
    pub shape: Shape,
    whole: Regex,
}

#[derive(Debug, Clone)]
pub enum Shape {
    /// In order, and never none.
    OneOf(Vec<char>),
    Sequence(Vec<Shape>),
    Either(Vec<Shape>),
    Repeat {
        part: Box<Shape>,
        least: usize,
        most: usize,
    },
}

impl Pattern {
    pub fn parse(source: &str) -> Result<Self, String> {
        let whole = Regex::new(&format!("^(?:{source})$"));
        let whole = whole.map_err(|error| format!("is a bad pattern: {error}"))?;
        // So that `\d` and `\w` mean what they do to a student.
        let mut parser = ParserBuilder::new();
        let parser = parser.unicode(!source.is_ascii()).utf8(false);
        let parsed = parser.build().parse(source).map_err(|error| {
            let error = error.to_string();
            let cause = error.rsplit("error: ").next().unwrap_or_default();
            format!("is a bad pattern: {cause}")
        })?;
        let shape = Shape::of(&parsed).ok_or("asks for a character that cannot be typed")?;
        Ok(Self { shape, whole })
    }

    pub fn matches(&self, text: &str) -> bool {
        self.whole.is_match(text)
    }
}

impl Shape {
    fn of(parsed: &Hir) -> Option<Self> {
        let all = |parts: &[Hir]| parts.iter().map(Self::of).collect::<Option<_>>();
        Some(match parsed.kind() {
            HirKind::Empty | HirKind::Look(_) => Self::Sequence(Vec::new()),
            HirKind::Literal(text) => {
                let characters = str::from_utf8(&text.0).ok()?.chars();
                Self::Sequence(characters.map(|one| Self::OneOf(vec![one])).collect())
            }
            HirKind::Class(class) => {
                Self::OneOf(Some(members(class)).filter(|all| !all.is_empty())?)
            }
            HirKind::Capture(group) => Self::of(&group.sub)?,
            HirKind::Concat(parts) => Self::Sequence(all(parts)?),
            HirKind::Alternation(parts) => Self::Either(all(parts)?),
            HirKind::Repetition(repeat) => {
                let least = repeat.min as usize;
                Self::Repeat {
                    part: Self::of(&repeat.sub)?.into(),
                    least,
                    most: repeat.max.map_or(least + OPEN_END, |most| most as usize),
                }
            }
        })
    }

    /// The length of its longest text.
    pub fn longest(&self) -> usize {
        match self {
            Self::OneOf(_) => 1,
            Self::Sequence(parts) => parts
                .iter()
                .map(Self::longest)
                .fold(0, usize::saturating_add),
            Self::Either(parts) => parts.iter().map(Self::longest).max().unwrap_or(0),
            Self::Repeat { part, most, .. } => part.longest().saturating_mul(*most),
        }
    }

    /// The [`edges`] of all its classes.
    pub fn edges(&self) -> Vec<char> {
        match self {
            Self::OneOf(members) => edges(members),
            Self::Repeat { part, .. } => part.edges(),
            Self::Sequence(parts) | Self::Either(parts) => {
                parts.iter().flat_map(Self::edges).unique().collect()
            }
        }
    }
}

/// The first and the last of each run of like characters, such as `a` and `z`.
pub fn edges(members: &[char]) -> Vec<char> {
    let kind = |one: char| (one.is_alphanumeric(), one == ' ');
    let runs = members.chunk_by(|&a, &b| a as u32 + 1 == b as u32 && kind(a) == kind(b));
    let ends = runs.flat_map(|run| [run[0], run[run.len() - 1]]);
    ends.dedup().collect()
}

fn members(class: &Class) -> Vec<char> {
    let mut all: Vec<char> = match class {
        Class::Unicode(class) => class
            .iter()
            .flat_map(|run| run.start()..=run.end())
            .collect(),
        Class::Bytes(class) => {
            let bytes = class.iter().flat_map(|run| run.start()..=run.end());
            bytes.map(char::from).collect()
        }
    };
    let is_large = all.len() > LARGE_CLASS;
    all.retain(|&one| match one {
        '\t' | '\n' => !is_large,
        _ => !one.is_control() && (one.is_ascii() || !is_large),
    });
    all
}
