//! Cuts a failing input down to one from which nothing more can be dropped.

use std::collections::HashSet;

use crate::course::values::Replacement;
use crate::util::digest::Digest;
use crate::util::error::Result;
use crate::util::text;

const MAX_PROBES: usize = 400;

/// What came of running a smaller input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Probe {
    StillFails,
    Differs,
    /// No more probes can be afforded.
    GiveUp,
}

/// Tries ever smaller inputs on `probe`. The last that still failed is the result.
pub fn shrink(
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
