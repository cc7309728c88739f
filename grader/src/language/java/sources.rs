//! Which Java files are compiled, and what is added to them. No line changes its number.

use std::collections::BTreeSet;

use regex_lite::Regex;

use super::class_file::Class;
use crate::course::profile::{JAVA, JAVA_CLASSES, JAVA_WORDS, found};
use crate::model::Problem;
use crate::submission::Submission;
use crate::submission::paths::stem;
use crate::util::files::Files;

/// `roots`, and the files that declare a class which those use: a student's tests may lie beside
/// them and need libraries that are not here, and so may an older copy.
pub fn needed(mut roots: Vec<String>, all: &Files) -> Vec<String> {
    let names = |pattern, name: &String| -> BTreeSet<String> {
        let source = String::from_utf8_lossy(&all[name]);
        found(pattern, &source)
            .into_iter()
            .map(String::from)
            .collect()
    };
    let others = all
        .keys()
        .filter(|name| JAVA.is_source(name) && !roots.contains(name));
    let mut others: Vec<_> = others
        .map(|name| (name, names(JAVA_CLASSES, name)))
        .collect();
    others.sort_by_key(|(name, _)| name.len());
    let (mut used, mut declared, mut read) = (BTreeSet::new(), BTreeSet::new(), 0);
    loop {
        for name in &roots[read..] {
            used.extend(names(JAVA_WORDS, name));
            declared.extend(names(JAVA_CLASSES, name));
        }
        read = roots.len();
        let is_wanted = |class: &str| used.contains(class) && !declared.contains(class);
        let by_name = others.iter().position(|(name, _)| is_wanted(stem(name)));
        let by_class = || {
            others
                .iter()
                .position(|(_, own)| own.iter().any(|one| is_wanted(one)))
        };
        match by_name.or_else(by_class) {
            Some(next) => roots.push(others.remove(next).0.clone()),
            None => return roots,
        }
    }
}

/// `source` with `imports` after its package, or at its start.
pub fn with_imports(source: &str, imports: &str) -> String {
    let pattern = Regex::new(JAVA.package.unwrap_or_default()).expect("the pattern is valid");
    let mut found = pattern.captures_iter(source);
    let package = found
        .find(|one| one.get(1).is_some())
        .and_then(|one| one.get(0));
    let (head, rest) = source.split_at(package.map_or(0, |package| package.end()));
    format!("{head}{imports}{rest}")
}

/// A warning at each buffered writer, if the program flushes or closes no stream at all.
pub fn unflushed(work: &Submission, classes: &[Class]) -> Vec<Problem> {
    let mut calls = classes.iter().flat_map(|class| &class.calls);
    let is_reader = |owner: &str| owner.ends_with("Scanner") || owner.ends_with("Reader");
    if calls.any(|(owner, method)| ["flush", "close"].contains(&&**method) && !is_reader(owner)) {
        return Vec::new();
    }
    let writer = r"//.*|\bnew\s+(?:java\.io\.)?((?:Print|Buffered|File|OutputStream)Writer|BufferedOutputStream)\b";
    // With `true`, a PrintWriter flushes each line.
    let lines = work
        .source_lines()
        .filter(|(.., line)| line.contains("new") && !line.contains("true"));
    let warning = |(file, number, line)| {
        let class = *found(writer, line).first()?;
        Some(Problem {
            message: format!(
                "this `{class}` is never flushed or closed, so what it holds at the end is lost"
            ),
            location: work.locate(file, number),
        })
    };
    lines.filter_map(warning).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_and_older_copies_are_left_out() {
        let all = [
            ("Main.java", "class Main { Grid g; /* MainTest */ }"),
            ("util/Grid.java", "class Grid { Pair p; }"),
            ("Helpers.java", "class Pair {}"),
            ("MainTest.java", "class MainTest { Main m; }"),
            ("old/Main.java", "class Main {}"),
        ];
        let all = all
            .map(|(name, text)| (name.to_owned(), text.into()))
            .into();
        let needed = needed(vec!["Main.java".to_owned()], &all);
        assert_eq!(needed, ["Main.java", "util/Grid.java", "Helpers.java"]);
    }

    #[test]
    fn imports_follow_the_package() {
        assert_eq!(
            with_imports("// a\npackage p;\n", "I"),
            "// a\npackage p;I\n"
        );
        assert_eq!(with_imports("// package p;\n", "I"), "I// package p;\n");
    }
}
