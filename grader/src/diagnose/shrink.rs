//! Cuts a failing input down to one from which nothing more can be dropped.

use std::collections::HashSet;
use std::time::Duration;

use crate::course::config::Group;
use crate::course::values::Replacement;
use crate::engine::{Judge, Judged, Reference, Subject};
use crate::model::{Case, Verdict};
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::Result;
use crate::util::text;

const MAX_PROBES: usize = 400;
/// Shrinking may use this many times the case's own limit of CPU time.
const BUDGET: u32 = 4;

/// The work's run on the smallest input found on which it gets `verdict`, as it did on `case`.
pub fn cut_down(
    (subject, reference): (&Subject, &Reference),
    group: &Group,
    case: &Case,
    verdict: Verdict,
    cancel: &Cancel,
) -> Result<Option<Judged>> {
    let (judge, limits) = (Judge::new(subject, group), subject.limits(case.limits));
    let (mut smallest, mut spent) = (None, Duration::ZERO);
    shrink(
        &case.input.stdin,
        &subject.exercise.simplify,
        &mut |input| {
            if spent > limits.cpu() * BUDGET {
                return Ok(Probe::GiveUp);
            }
            let mut smaller = case.clone();
            smaller.input.stdin = input.to_vec();
            let answer = reference.try_run(&smaller, cancel)?;
            spent += answer.cpu;
            if !answer.succeeded() {
                return Ok(Probe::Differs);
            }
            smaller.expected = reference.expected(&answer.answers());
            let judged = judge.run(&smaller, 0, cancel)?;
            spent += match judged.seen.verdict() {
                Verdict::TimedOut => limits.idle(),
                _ => judged.seen.cpu,
            };
            if judged.seen.verdict() != verdict {
                return Ok(Probe::Differs);
            }
            smallest = Some(judged);
            Ok(Probe::StillFails)
        },
    )?;
    Ok(smallest)
}

/// What came of running a smaller input.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Probe {
    StillFails,
    Differs,
    /// No more probes can be afforded.
    GiveUp,
}

/// Tries ever smaller inputs on `probe`. The last that still failed is the result.
fn shrink(
    input: &[u8],
    simplify: &[Replacement],
    probe: &mut dyn FnMut(&[u8]) -> Result<Probe>,
) -> Result<()> {
    let mut shrinker = Shrinker {
        best: input.to_vec(),
        tried: HashSet::new(),
        is_spent: false,
        probe,
    };
    shrinker.drop_parts(paragraphs)?;
    loop {
        let before = shrinker.best.clone();
        shrinker.drop_parts(|input| text::lines(input).map(Vec::from).collect())?;
        simplify
            .iter()
            .try_for_each(|rule| shrinker.simplify(rule))?;
        if shrinker.best == before {
            return Ok(());
        }
    }
}

struct Shrinker<'a> {
    best: Vec<u8>,
    tried: HashSet<String>,
    is_spent: bool,
    probe: &'a mut dyn FnMut(&[u8]) -> Result<Probe>,
}

impl Shrinker<'_> {
    /// Whether `candidate` still fails, and so is the new best.
    fn accepts(&mut self, candidate: Vec<u8>) -> Result<bool> {
        if self.is_spent || candidate == self.best || !self.tried.insert(Digest::of(&candidate)) {
            return Ok(false);
        }
        let probe = (self.probe)(&candidate)?;
        self.is_spent = probe == Probe::GiveUp || self.tried.len() >= MAX_PROBES;
        if probe == Probe::StillFails {
            self.best = candidate;
        }
        Ok(probe == Probe::StillFails)
    }

    /// Drops halves, then quarters, and so on. From the end first, to keep the first failure.
    fn drop_parts(&mut self, split: fn(&[u8]) -> Vec<Vec<u8>>) -> Result<()> {
        let mut parts = split(&self.best);
        let mut size = parts.len();
        while size > 1 && !self.is_spent {
            size = size.min(parts.len()).div_ceil(2);
            let mut end = parts.len();
            while end > 0 && !self.is_spent {
                let start = end.saturating_sub(size);
                let rest = [&parts[..start], &parts[end..]].concat();
                if !rest.is_empty() && self.accepts(rest.concat())? {
                    parts = rest;
                }
                end = start;
            }
        }
        Ok(())
    }

    /// Tries the replacement at each place where it matches, overlapping places too.
    fn simplify(&mut self, rule: &Replacement) -> Result<()> {
        let mut from = 0;
        while let Ok(text) = String::from_utf8(self.best.clone()) {
            let Some(start) = (from..text.len()).find(|&at| text.is_char_boundary(at)) else {
                break;
            };
            let Some(found) = rule
                .pattern
                .0
                .captures_at(&text, start)
                .filter(|_| !self.is_spent)
            else {
                break;
            };
            let place = found.get(0).expect("group 0 is the match").range();
            let mut candidate = text[..place.start].to_owned();
            found.expand(&rule.replace, &mut candidate);
            self.accepts((candidate + &text[place.end..]).into_bytes())?;
            from = place.start + 1;
        }
        Ok(())
    }
}

/// Runs of lines, each with the blank line that closes it.
fn paragraphs(input: &[u8]) -> Vec<Vec<u8>> {
    let lines: Vec<&[u8]> = text::lines(input).collect();
    lines
        .split_inclusive(|line| line.trim_ascii().is_empty())
        .map(<[_]>::concat)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shrunk(input: &str, rules: &[Replacement], fails: impl Fn(&str) -> bool) -> (String, usize) {
        let (mut best, mut probes) = (input.to_owned(), 0);
        let mut probe = |candidate: &[u8]| {
            let candidate = String::from_utf8(candidate.to_vec()).unwrap();
            probes += 1;
            if !fails(&candidate) {
                return Ok(Probe::Differs);
            }
            best = candidate;
            Ok(Probe::StillFails)
        };
        shrink(input.as_bytes(), rules, &mut probe).unwrap();
        (best, probes)
    }

    #[test]
    fn keeps_only_what_the_failure_needs() {
        let input = "a\nb\n\n".repeat(300) + "a\nx 123\nb\ny\n\n" + &"c\n\n".repeat(200);
        let rule: Replacement = toml::from_str("pattern = '[0-9]'\nreplace = '.'").unwrap();
        let (best, probes) = shrunk(&input, &[rule], |text| {
            text.contains('2') && text.contains('y')
        });
        assert_eq!(best, "x .2.\ny\n");
        assert!(probes < 50, "{probes}");
    }

    #[test]
    fn stops_at_its_bound() {
        let input: String = (0..5000)
            .flat_map(|n| [n.to_string(), "\n".to_owned()])
            .collect();
        assert_eq!(shrunk(&input, &[], |_| false), (input.clone(), MAX_PROBES));
    }
}
