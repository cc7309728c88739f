//! A generated group's template: the inputs that it makes, and the tags that they have.

mod draw;
mod expression;
mod facts;
mod kind;
mod mentions;
mod number;
mod pattern;
mod read;
mod simpler;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use fastrand::Rng;
use itertools::Itertools;
use toml::Spanned;

use self::expression::Expression;
use self::facts::{Fact, quoted};
use self::kind::{Field, Form};
pub use self::mentions::Mentions;
pub use self::read::Fault;
use self::read::Reader;
use crate::model::{TAG_SEPARATOR, Trial, Value};

/// How many trials are drawn to pick from, and how long they may be together.
const MOST_DRAWS: usize = 10_000;
const MOST_BYTES: usize = 4 << 20;
/// With no more different answers than these, each is a tag.
const FEW_ANSWERS: usize = 6;
/// More would make the search for a condition slow.
const MOST_TAGS: usize = 600;

/// The keys of a group that make its template.
pub struct Keys<'a> {
    /// The key `input`, or `typed`.
    pub input: Option<&'a Spanned<String>>,
    pub is_typed: bool,
    pub args: &'a [String],
    pub values: &'a BTreeMap<String, Spanned<toml::Value>>,
    pub tags: &'a BTreeMap<String, Spanned<String>>,
    /// Where the group stands.
    pub span: Range<usize>,
}

#[derive(Debug)]
pub struct Template {
    fields: Vec<Field>,
    input: Form,
    args: Vec<Form>,
    tags: Vec<(String, Expression)>,
}

impl Template {
    pub fn read(keys: &Keys) -> Result<Self, Fault> {
        let mut reader = Reader::new(keys.values);
        let args = keys.args.iter().map(|text| reader.form(text, &keys.span));
        let args = args.try_collect()?;
        let input = keys.input.map(|text| {
            // Nothing is typed until Enter is.
            let is_open = keys.is_typed && !text.get_ref().ends_with('\n');
            let end = if is_open { "\n" } else { "" };
            reader.form(&format!("{}{end}", text.get_ref()), &text.span())
        });
        let input = input.transpose()?.unwrap_or_default();
        let tags = keys.tags.iter().map(|(says, test)| reader.tag(says, test));
        Ok(Self {
            tags: tags.try_collect()?,
            fields: reader.finish()?,
            input,
            args,
        })
    }

    /// Trials with neither answers nor tags, of which at most `count` differ. The first half is as it
    /// was drawn. The rest is picked from many more draws, for having the rarest tags.
    pub fn trials(&self, seed: u64, count: usize, mentions: &Mentions) -> Vec<Trial> {
        let (mut random, mut bytes) = (Rng::with_seed(seed), 0);
        let all = (0..MOST_DRAWS.min(16 * count))
            .map(|_| self.trial(draw::draw(&self.fields, mentions, &mut random)));
        let all = all.take_while(|trial| {
            bytes += trial.complexity().0;
            bytes < MOST_BYTES
        });
        let all = all.collect_vec();
        let count = count.min(all.len().div_ceil(4));
        let having =
            |(_, holds): (_, Vec<bool>)| holds.into_iter().positions(|own| own).collect_vec();
        let tags = self
            .all_tags(&all.iter().collect_vec(), mentions)
            .map(having);
        let tags = tags.unique().sorted_by_key(Vec::len).collect_vec();
        let rare = (0..count / 8)
            .flat_map(|round| tags.iter().filter_map(move |own| own.get(round).copied()));
        let mut different = HashSet::new();
        let order = (0..count.div_ceil(2))
            .chain(rare)
            .chain(0..all.len())
            .unique();
        let order = order.map(|place| all[place].clone()).take_while(|trial| {
            different.insert(trial.given());
            different.len() <= count
        });
        order.collect()
    }

    /// The trials that are one step simpler than `trial`, the boldest steps first.
    pub fn simpler(&self, trial: &Trial, mentions: &Mentions) -> impl Iterator<Item = Trial> {
        let all = simpler::simpler(&self.fields, &trial.values, mentions).into_iter();
        all.map(|values| self.trial(values))
    }

    fn trial(&self, values: Vec<Value>) -> Trial {
        let fill = |form: &Form| form.fill(&self.fields, &values);
        Trial {
            input: fill(&self.input),
            args: self.args.iter().map(fill).collect(),
            values,
            ..Trial::default()
        }
    }

    /// Gives answered `trials` the tags that tell them apart. Of tags that say the same of all of
    /// them, only the plainest is given.
    pub fn tag(&self, trials: &mut [Trial], mentions: &Mentions) {
        let mut seen = HashSet::from([vec![true; trials.len()], vec![false; trials.len()]]);
        let all = self.all_tags(&trials.iter().collect_vec(), mentions);
        let telling = all.filter(|(_, holds)| seen.insert(holds.clone()));
        let telling = telling.take(MOST_TAGS).collect_vec();
        for (place, trial) in trials.iter_mut().enumerate() {
            let own = telling.iter().filter(|(_, holds)| holds[place]);
            trial.tags = own.map(|(tag, _)| &**tag).collect_vec().join(TAG_SEPARATOR);
        }
    }

    /// Whether `tags` are true of an answered `trial` that has not been tagged.
    pub fn has(&self, trial: &Trial, tags: &[&str], mentions: &Mentions) -> bool {
        let own = self
            .all_tags(&[trial], mentions)
            .filter(|(_, holds)| holds[0]);
        let own: HashSet<String> = own.map(|(tag, _)| tag).collect();
        tags.iter().all(|&tag| own.contains(tag))
    }

    /// Each tag, and whether each trial has it.
    fn all_tags(
        &self,
        trials: &[&Trial],
        mentions: &Mentions,
    ) -> impl Iterator<Item = (String, Vec<bool>)> + use<> {
        let values = trials.iter().map(|trial| &*trial.values).collect_vec();
        let own = self.tags.iter().map(|(says, test)| {
            let holds = values.iter().map(|values| test.holds(values));
            (says.clone(), holds.collect())
        });
        let facts = facts::all(&self.fields, &values, mentions)
            .into_iter()
            .chain(of_answers(trials));
        let derived = facts.flat_map(
            |Fact {
                 words: [yes, no],
                 holds,
             }| {
                let having = |wanted| holds.iter().map(|&own| own == Some(wanted)).collect();
                [(yes, having(true)), (no, having(false))]
            },
        );
        own.collect_vec().into_iter().chain(derived)
    }
}

fn of_answers(trials: &[&Trial]) -> Vec<Fact> {
    /// A longer answer would not read as a part of a sentence.
    const LONGEST: usize = 40;
    let answers = || trials.iter().map(|trial| trial.answer.trim());
    let different = answers().unique().collect_vec();
    let is_short = |answer: &&&str| answer.len() <= LONGEST && !answer.contains('\n');
    let said = |is: &str, answer: &str| format!("the right output {is} {}", quoted(answer));
    let fact = |&answer: &&str| Fact {
        words: match different[..] {
            [one, other] if one == answer && is_short(&&other) => {
                [said("is", one), said("is", other)]
            }
            _ => [said("is", answer), said("is not", answer)],
        },
        holds: answers().map(|own| Some(own == answer)).collect(),
    };
    let few = different.iter().filter(|_| different.len() <= FEW_ANSWERS);
    few.filter(is_short).map(fact).collect()
}
