//! Puts the course's tests in place of the student's, where tests share a file with the work.
//!
//! No line changes its number, in the work or in the tests.

use std::collections::BTreeMap;
use std::ops::Range;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use regex_lite::Regex;

use crate::util::files::Files;

/// Tests in modules that are nested deeper than this are left as they are.
const DEEPEST: usize = 8;
/// In the name of each file of grafted tests, and of each example from the docs.
pub const MARK: &str = ".test";

/// The test items of one inline module, or of the file itself.
#[derive(Default)]
struct Module {
    tests: Vec<Range<usize>>,
    /// Where more items can be added.
    end: usize,
}

/// The work's file `name` without its own tests, and the files with those of the `starter`.
pub fn graft(name: &str, work: &str, starter: &str) -> Files {
    let (own, theirs) = (modules(work), modules(starter));
    let stripped: Vec<_> = own.values().flat_map(|own| own.tests.clone()).collect();
    let mut work = blanked(work, |at| stripped.iter().any(|own| own.contains(&at)));
    let mut places: Vec<_> = own.iter().collect();
    places.sort_by_key(|(_, module)| std::cmp::Reverse(module.end));
    let mut all = Files::new();
    for (number, (path, module)) in places.into_iter().enumerate() {
        let Some(tests) = theirs
            .get(path)
            .map(|own| &own.tests)
            .filter(|own| !own.is_empty())
        else {
            continue;
        };
        let file = format!("{name}{MARK}{number}");
        let beside = file.rsplit('/').next().unwrap_or(&file);
        // The file may end in a comment.
        let gap = if path.is_empty() { "\n" } else { "" };
        work.insert_str(module.end, &format!("{gap}::core::include!({beside:?});"));
        let tests = blanked(starter, |at| !tests.iter().any(|own| own.contains(&at)));
        all.insert(file, tests.into_bytes());
    }
    all.insert(name.to_owned(), work.into_bytes());
    all
}

/// The file from which the tests in `path` were taken.
pub fn source_of(path: &str) -> String {
    path.split(MARK).next().unwrap_or(path).to_owned()
}

/// Whether `path` is the course's test code, as a panic in a test's build names it.
pub fn is_test(path: &str) -> bool {
    let mut folders = path.split(['/', '\\']);
    path.contains(MARK) || folders.any(|own| own == "tests" || own == "tests.rs")
}

/// Each example in the doc comments of `source` that rustdoc would test, by its first line. It is
/// a Markdown file of its own, so that the source need not compile.
pub fn examples(source: &str) -> BTreeMap<usize, String> {
    let tested = r"^(?:[\s,]|rust|should_panic|no_run|compile_fail|edition\d+|E\d+)*$";
    let tested = Regex::new(tested).expect("the pattern is valid");
    let (mut all, mut open) = (BTreeMap::new(), None::<(usize, bool, String)>);
    for (number, line) in (1..).zip(source.lines().map(str::trim_start)) {
        let Some(line) = line.strip_prefix("///").or(line.strip_prefix("//!")) else {
            open = None;
            continue;
        };
        let line = line.strip_prefix(' ').unwrap_or(line);
        match (open.take(), line.trim().strip_prefix("```")) {
            (None, Some(kind)) => {
                // Else rustdoc would build a harness around it, which takes a second call of rustc.
                let fence = format!("```standalone_crate,{kind}\n");
                open = Some((number, tested.is_match(kind), fence));
            }
            (Some((first, is_tested, text)), Some(_)) => {
                all.extend(is_tested.then(|| (first, text + "```\n")));
            }
            (Some((first, is_tested, text)), None) => {
                open = Some((first, is_tested, text + line + "\n"));
            }
            (None, None) => {}
        }
    }
    all
}

/// `source` with spaces for the bytes that are `dropped`, line ends aside.
fn blanked(source: &str, dropped: impl Fn(usize) -> bool) -> String {
    let mut kept = String::new();
    for (at, c) in source.char_indices() {
        if c != '\n' && dropped(at) {
            kept += &" ".repeat(c.len_utf8());
        } else {
            kept.push(c);
        }
    }
    kept
}

/// By their paths. Tokens are enough to tell items apart, and unlike syn they never run out of stack.
fn modules(source: &str) -> BTreeMap<Vec<String>, Module> {
    let mut all = BTreeMap::new();
    let tokens = source.parse().unwrap_or_default();
    search(tokens, Vec::new(), source.len(), &mut all);
    all
}

fn search(
    tokens: TokenStream,
    path: Vec<String>,
    end: usize,
    all: &mut BTreeMap<Vec<String>, Module>,
) {
    let (mut tests, mut start) = (Vec::new(), None);
    let (mut is_test, mut words) = (false, Vec::<String>::new());
    for token in tokens {
        let range = token.span().byte_range();
        let first = *start.get_or_insert(range.start);
        let has = |word: &str| words.iter().any(|own| own == word);
        let has_value =
            ["use", "const", "static", "type"].into_iter().any(has) && !has("fn") && !has("impl");
        let is_end = match &token {
            TokenTree::Ident(word) => {
                words.push(word.to_string());
                false
            }
            TokenTree::Punct(mark) => mark.as_char() == ';',
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => !has_value,
            TokenTree::Group(group) if words.is_empty() => {
                is_test |= marks_a_test(group.stream());
                // An inner attribute is no part of the next item.
                range.start - first == "#!".len()
            }
            _ => false,
        };
        if !is_end {
            continue;
        }
        let module = words
            .windows(2)
            .find(|pair| pair[0] == "mod")
            .map(|pair| &pair[1]);
        match (module, token) {
            _ if is_test && !words.is_empty() => tests.push(first..range.end),
            (Some(name), _) if name == "tests" || name == "test" => tests.push(first..range.end),
            (Some(name), TokenTree::Group(body)) if path.len() < DEEPEST => {
                let inner = [&path[..], std::slice::from_ref(name)].concat();
                search(body.stream(), inner, range.end - 1, all);
            }
            _ => {}
        }
        (start, is_test, words) = (None, false, Vec::new());
    }
    all.insert(path, Module { tests, end });
}

/// `#[test]`, `#[tokio::test]`, `#[rstest]`, `#[cfg(test)]` and their like.
fn marks_a_test(attribute: TokenStream) -> bool {
    let mut name = String::new();
    for token in attribute {
        match token {
            TokenTree::Ident(word) => name = word.to_string(),
            TokenTree::Group(inner) if name == "cfg" => {
                let condition = inner
                    .span()
                    .source_text()
                    .unwrap_or_default()
                    .replace(' ', "");
                return condition == "(test)" || condition.starts_with("(all(test,");
            }
            TokenTree::Group(_) => break,
            _ => {}
        }
    }
    name.ends_with("test") || name == "test_case"
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(bytes: &[u8]) -> Vec<String> {
        let lines = str::from_utf8(bytes).unwrap().lines();
        lines.map(|line| line.trim().to_owned()).collect()
    }

    #[test]
    fn the_students_tests_give_way_to_the_starters_and_no_line_moves() {
        let starter = "#![allow(unused)]\nfn f() {}\n#[cfg(test)]\nmod checks { fn a() {} }\n\
            mod inner {\n#[test] fn b() {}\n}";
        let work =
            "#[test]\nfn mine() {}\nconst Ä: S = S { a: 1 };\nmod inner { fn g() {} } // end";
        let all = graft("src/lib.rs", work, starter);
        assert_eq!(
            words(&all["src/lib.rs"]),
            [
                "",
                "",
                "const Ä: S = S { a: 1 };",
                "mod inner { fn g() {} ::core::include!(\"lib.rs.test1\");} // end",
                "::core::include!(\"lib.rs.test0\");"
            ]
        );
        let top = [
            "",
            "",
            "#[cfg(test)]",
            "mod checks { fn a() {} }",
            "",
            "",
            "",
        ];
        assert_eq!(words(&all["src/lib.rs.test0"]), top);
        assert_eq!(words(&all["src/lib.rs.test1"])[5], "#[test] fn b() {}");
    }

    #[test]
    fn only_the_examples_that_rustdoc_tests_are_found() {
        let source =
            "/// ```text\n/// a\n/// ```\n/// ```should_panic\n/// f();\n/// ```\nfn f() {}";
        let only = (
            4,
            "```standalone_crate,should_panic\nf();\n```\n".to_owned(),
        );
        assert_eq!(examples(source), [only].into());
    }
}
