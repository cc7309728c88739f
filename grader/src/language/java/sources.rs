//! Which Java files are compiled, and what is added to them. No line changes its number.

use std::collections::BTreeSet;

use regex_lite::Regex;

use crate::course::profile::{JAVA, JAVA_CLASSES, JAVA_WORDS, found};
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

pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.strip_suffix(".java").unwrap_or(name)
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
