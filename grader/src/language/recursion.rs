//! Finds the recursive functions in a source with braces, for a stack overflow that leaves no trace.
//!
//! It reads the text alone, so it can only suggest.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::crash::recursion;
use crate::model::Location;
use crate::submission::Submission;

/// More functions than this are no beginner's, and would be slow to search.
const MAX_FUNCTIONS: usize = 500;
/// These stand before `(…) {`, but name no function.
const KEYWORDS: [&str; 7] = ["if", "for", "while", "switch", "catch", "match", "in"];

/// A comment, a literal, a name before `(` with what qualifies it, or punctuation that matters.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let skipped = r#"//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\])*"|'\\?.'|(?m:^[ \t]*#.*)"#;
    let call = r"(?<qualifier>fn\s+|\.?\w+(?:::|\.|->)|\.|::)?\b(?<name>\w+)(?:<[^(){};]*>)?\s*\(";
    Regex::new(&format!(r"{skipped}|{call}|(?<mark>[{{}};()\[\]])")).expect("the pattern is valid")
});

/// Functions that call each other, and one of the calls.
pub struct Cycle {
    pub functions: Vec<String>,
    pub location: Option<Location>,
}

/// For each function, the file and line of its first call of each other.
type Calls<'a> = BTreeMap<String, BTreeMap<String, (&'a str, usize)>>;

/// Says which functions of `code` seem to be recursive, if any do.
pub fn recursive_calls(code: &Submission) -> Option<String> {
    let told = |cycle: &Cycle| recursion(&cycle.functions);
    let all: Vec<String> = cycles(code).iter().take(3).map(told).collect();
    (!all.is_empty()).then(|| all.join("; "))
}

pub fn cycles(submission: &Submission) -> Vec<Cycle> {
    let mut calls = Calls::new();
    for (file, source) in &submission.files {
        if submission.language.takes_along(file) {
            read(file, &String::from_utf8_lossy(source), &mut calls);
        }
    }
    if calls.len() > MAX_FUNCTIONS {
        return Vec::new();
    }
    let reach: BTreeMap<&String, _> = calls.keys().map(|f| (f, reached(f, &calls))).collect();
    let mut cycles = Vec::new();
    for (&function, below) in &reach {
        let leads_back =
            |other: &&&String| reach.get(**other).is_some_and(|r| r.contains(function));
        let functions: Vec<String> = below
            .iter()
            .filter(leads_back)
            .map(|&f| f.clone())
            .collect();
        if functions.first() == Some(function) {
            let call = functions.iter().find_map(|next| calls[function].get(next));
            cycles.push(Cycle {
                location: call.and_then(|&(file, line)| submission.locate(file, line)),
                functions,
            });
        }
    }
    cycles
}

fn reached<'a>(function: &'a String, calls: &'a Calls) -> BTreeSet<&'a String> {
    let (mut pending, mut reached) = (vec![function], BTreeSet::new());
    while let Some(next) = pending.pop() {
        let called = calls.get(next).into_iter().flat_map(BTreeMap::keys);
        pending.extend(called.filter(|&name| reached.insert(name)));
    }
    reached
}

fn read<'a>(file: &'a str, source: &str, calls: &mut Calls<'a>) {
    // The name that the next brace would open the body of, and the function that we are in.
    let (mut head, mut inside): (Option<String>, Option<(String, usize)>) = (None, None);
    let (mut braces, mut brackets, mut line, mut counted) = (0_usize, 0_usize, 1, 0);
    for token in TOKEN.captures_iter(source) {
        let part = |name| token.name(name).map(|part| part.as_str());
        match (token.name("name"), part("mark"), &inside) {
            (Some(name), _, None) => {
                if head.is_none() && !KEYWORDS.contains(&name.as_str()) && name.as_str() != "pub" {
                    head = Some(name.as_str().to_owned());
                }
                brackets += 1;
            }
            (Some(name), _, Some((function, _))) => {
                line += source[counted..name.start()].matches('\n').count();
                counted = name.start();
                // `Vec::new()` and `self.cells.len()` belong to other types, even if the work has
                // a `new` or a `len` of its own.
                let is_ours = part("qualifier").is_none_or(|before| {
                    before == "Self::" || (!before.starts_with('.') && before.ends_with(['.', '>']))
                });
                if is_ours {
                    let called = calls.entry(function.clone()).or_default();
                    called
                        .entry(name.as_str().to_owned())
                        .or_insert((file, line));
                }
            }
            (_, Some("{"), _) => {
                inside = inside.or(head.take().map(|name| (name, braces)));
                braces += 1;
            }
            (_, Some("}"), _) => {
                braces = braces.saturating_sub(1);
                inside = inside.filter(|(_, outer)| braces > *outer);
            }
            (_, Some("(" | "["), None) => brackets += 1,
            (_, Some(")" | "]"), None) => brackets = brackets.saturating_sub(1),
            (_, Some(";"), None) if brackets == 0 => head = None,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(file: &str, source: &str) -> Vec<String> {
        let cycles = cycles(&Submission::of_text(file, source)).into_iter();
        let told =
            |one: Cycle| format!("{}:{}", one.functions.join(" "), one.location.unwrap().line);
        cycles.map(told).collect()
    }

    #[test]
    fn cycles_are_found_and_namesakes_of_other_types_are_not() {
        let rust = "impl A {\npub(crate) fn new() -> Self { Self(Vec::new()) }\n\
            fn len(&self) -> usize { self.cells.len() /* len() */ }\n\
            fn search<T>(&self, a: [u8; 9]) { if '}' == 'x' {}\n guess(self) } }\n\
            fn guess(next: &A) {\n next.search() }";
        assert_eq!(found("lib.rs", rust), ["guess search:7"]);
        let c = "int f(int);\n#define G(x) f(x)\nint f(int n) {\n return f(n + 1); }\n\
            int main(void) { puts(\"main()\"); return f(0); }";
        assert_eq!(found("main.c", c), ["f:4"]);
    }
}
