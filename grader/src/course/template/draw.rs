//! Draws a template's values, with more than their share of edges, ties and near misses.

use fastrand::Rng;

use super::kind::{Field, Kind, List};
use super::mentions::Mentions;
use super::number::{self, Number, ONE, Range};
use super::pattern::{self, Pattern, Shape};
use crate::model::Value;

/// The values of one trial.
pub fn draw(fields: &[Field], mentions: &Mentions, random: &mut Rng) -> Vec<Value> {
    let mut drawer = Drawer {
        sign: [-1, 1, 0, 0, 0, 0][random.usize(..6)],
        sameness: [0, 0, 15, 15, 40, 75][random.usize(..6)],
        random,
        mentions,
        values: Vec::new(),
        numbers: Vec::new(),
        lengths: Vec::new(),
        texts: Vec::new(),
        characters: Vec::new(),
    };
    for field in fields {
        let value = drawer.value(&field.kind);
        drawer.values.push(value);
    }
    drawer.values
}

/// Each trial has a leaning of its own, or one with only negative numbers, say, would be too rare.
struct Drawer<'a> {
    random: &'a mut Rng,
    mentions: &'a Mentions,
    /// The sign of all its numbers where their ranges allow it, or 0 for any.
    sign: Number,
    /// In how many of 100 draws it takes something that it has drawn before, or nearly that.
    sameness: u32,
    values: Vec<Value>,
    numbers: Vec<Number>,
    lengths: Vec<Number>,
    texts: Vec<String>,
    characters: Vec<char>,
}

impl Drawer<'_> {
    fn value(&mut self, kind: &Kind) -> Value {
        match kind {
            Kind::Number(range) => Value::Number(self.number(*range)),
            Kind::OneOf(options) => {
                Value::Text(options[self.random.usize(..options.len())].clone())
            }
            Kind::Text(pattern) => Value::Text(self.text(pattern)),
            Kind::List(list) => Value::List(self.list(list)),
            Kind::Record(_, fields) => {
                Value::List(fields.iter().map(|field| self.value(&field.kind)).collect())
            }
        }
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    fn number(&mut self, range: Range) -> Number {
        let special = if self.chance(self.sameness) {
            self.tie(range)
        } else {
            match self.random.u32(..100) {
                0..15 => self.edge(range),
                15..27 => self.near_a_mention(range),
                27..45 => self.multiple(range),
                _ => None,
            }
        };
        let mut number = special
            .filter(|&own| range.has(own))
            .unwrap_or_else(|| self.any(range));
        if number * self.sign < 0 && range.has(-number) {
            number = -number;
        }
        self.numbers.push(number);
        number
    }

    fn tie(&mut self, range: Range) -> Option<Number> {
        let (earlier, factor) = (*self.random.choice(&self.numbers)?, self.random.i128(2..10));
        Some(match self.random.u32(..10) {
            0 => earlier - range.step(),
            1 => earlier + range.step(),
            2 => earlier * factor,
            3 => earlier / factor,
            4 => -earlier,
            _ => earlier,
        })
    }

    fn edge(&mut self, range: Range) -> Option<Number> {
        let Range { low, high, .. } = range;
        let edges = [low, low, low + range.step(), high, high, 0, 0, ONE, -ONE];
        let edges: Vec<_> = edges.into_iter().filter(|&edge| range.has(edge)).collect();
        self.random.choice(edges)
    }

    fn near_a_mention(&mut self, range: Range) -> Option<Number> {
        let mut near: Vec<Number> = self
            .mentions
            .all
            .iter()
            .flat_map(|&own| [own, -own])
            .collect();
        near.retain(|&own| range.has(own));
        Some(self.random.choice(near)? + self.slip() * range.step())
    }

    /// Of a number that the reference mentions, of a round one, or of itself.
    fn multiple(&mut self, range: Range) -> Option<Number> {
        let near = self.any(range);
        let mentioned = self.mentions.in_reference.iter().copied();
        let mut factors: Vec<Number> = mentioned.filter(|&own| own <= range.high).collect();
        factors.extend([ONE * 10, (near.abs() / ONE).isqrt().max(1) * ONE]);
        let factor = self.random.choice(factors)?;
        let times = self.random.i128(range.low / factor..=range.high / factor);
        let multiple = if near.abs() < factor {
            times
        } else {
            near / factor
        } * factor;
        Some(multiple + self.slip() * range.step())
    }

    /// Mostly 0, and else one to either side.
    fn slip(&mut self) -> Number {
        [-1, 0, 0, 0, 1][self.random.usize(..5)]
    }

    /// Half the time each number is as likely as another, and else each count of digits.
    fn any(&mut self, range: Range) -> Number {
        let step = range.step();
        let (mut low, mut high, simplest) =
            (range.low / step, range.high / step, range.simplest() / step);
        if self.random.bool() {
            let reach = 2 << self.random.u32(..=(high - low).max(1).ilog2());
            (low, high) = (low.max(simplest - reach), high.min(simplest + reach));
        }
        self.random.i128(low..=high) * step
    }

    fn length(&mut self, range: Range) -> usize {
        let special = if self.chance(self.sameness) {
            self.random.choice(&self.lengths).copied()
        } else if self.chance(15) {
            self.edge(range)
        } else {
            None
        };
        let length = special
            .filter(|&own| range.has(own))
            .unwrap_or_else(|| self.any(range));
        self.lengths.push(length);
        number::to_count(length)
    }

    fn list(&mut self, list: &List) -> Vec<Value> {
        let length = match list.counted_by {
            Some(place) => number::to_count(self.values[place].number()),
            None => self.length(list.length),
        };
        let mut items: Vec<Value> = (0..length).map(|_| self.value(&list.item)).collect();
        match self.random.u32(..10) {
            0 => items.sort(),
            1 => items.sort_by(|a, b| b.cmp(a)),
            2 => self.mirror(&mut items),
            _ => {}
        }
        items
    }

    /// Makes `items` read the same from both ends, or the same but for one pair.
    fn mirror<T: Clone>(&mut self, items: &mut [T]) {
        let half = items.len() / 2;
        let spared = self.random.choice(0..half).filter(|_| self.chance(40));
        for place in (0..half).filter(|&place| Some(place) != spared) {
            items[items.len() - 1 - place] = items[place].clone();
        }
    }

    fn text(&mut self, pattern: &Pattern) -> String {
        let mut characters = Vec::new();
        self.add(&pattern.shape, &mut characters);
        let plain: String = characters.iter().collect();
        let earlier = self.random.choice(&self.texts).cloned();
        if let Some(earlier) = earlier.filter(|_| self.chance(self.sameness)) {
            let other = self.random.choice(&characters).copied();
            characters = earlier.chars().collect();
            let change = self.random.choice(0..characters.len()).zip(other);
            if let Some((place, other)) = change.filter(|_| self.random.bool()) {
                characters[place] = other;
            }
        } else if self.chance(25) {
            self.mirror(&mut characters);
        }
        let special: String = characters.into_iter().collect();
        let text = if pattern.matches(&special) {
            special
        } else {
            plain
        };
        self.texts.push(text.clone());
        text
    }

    fn add(&mut self, shape: &Shape, text: &mut Vec<char>) {
        match shape {
            Shape::OneOf(members) => text.push(self.character(members)),
            Shape::Sequence(parts) => parts.iter().for_each(|part| self.add(part, text)),
            Shape::Either(parts) => {
                let place = self.random.usize(..parts.len());
                self.add(&parts[place], text);
            }
            Shape::Repeat { part, least, most } => {
                for _ in 0..self.length(Range::of_counts(*least, *most)) {
                    self.add(part, text);
                }
            }
        }
    }

    fn character(&mut self, members: &[char]) -> char {
        let special = if self.chance(self.sameness) {
            self.random.choice(&self.characters).copied()
        } else if self.chance(30) {
            self.random.choice(pattern::edges(members))
        } else {
            None
        };
        let special = special.filter(|own| members.contains(own));
        let character = special.unwrap_or_else(|| members[self.random.usize(..members.len())]);
        self.characters.push(character);
        character
    }
}
