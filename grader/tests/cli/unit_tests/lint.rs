//! Points for work that a linter has nothing to say of.

use super::calc;
use crate::common::report;

/// `sources` are clean, warned of with `words`, and the same with the warning silenced.
fn holds(table: &str, more: &str, file: &str, sources: [&str; 3], words: &str) {
    let group = format!("groups = [{{ name = 'style', kind = 'lint', points = 100{more} }}]");
    let course = calc(&format!("languages.{table}\n{group}"), &[]);
    course.reference(file, sources[0]);
    let [clean, warned, silenced] =
        sources.map(|source| report(&mut course.check_file(file, source, "")));
    assert_eq!(clean["score"], 100, "{clean:#}");
    assert_eq!([&warned["score"], &silenced["score"]], [0, 0]);
    assert_eq!(warned["verdict"], "warnings");
    assert!(
        warned["cases"][0]["failure"].to_string().contains(words),
        "{warned:#}"
    );
}

#[test]
#[ignore = "needs clippy"]
fn clippy() {
    let warned = "pub fn one() -> u8 { return 1; }";
    let sources = [
        "pub fn one() -> u8 { 1 }",
        warned,
        &format!("#![allow(clippy::all)]\n{warned}"),
    ];
    holds("rust = {}", "", "src/lib.rs", sources, "unneeded `return`");
}

#[test]
#[ignore = "needs Python and pip"]
fn ruff() {
    let sources = ["print(1)\n", "import os\n", "import os  # noqa\n"];
    holds("python.files = ['calc.py']", "", "calc.py", sources, "F401");
}

#[test]
#[ignore = "needs gcc"]
fn the_warnings_of_gcc() {
    let warned = "int one(void) { int unused; return 1; }";
    let silenced = format!("#pragma GCC diagnostic ignored \"-Wunused-variable\"\n{warned}");
    let sources = ["int one(void) { return 1; }", warned, &silenced];
    holds(
        "c.files = ['calc.c']",
        "",
        "calc.c",
        sources,
        "unused variable",
    );
}

#[test]
#[ignore = "needs a JDK"]
fn the_warnings_of_javac() {
    let warned = "class Calc { java.util.List raw; }";
    let sources = [
        "class Calc {}",
        warned,
        &format!("@SuppressWarnings(\"rawtypes\") {warned}"),
    ];
    holds(
        "java.files = ['Calc.java']",
        "",
        "Calc.java",
        sources,
        "raw type",
    );
}

#[test]
fn a_command() {
    let table = "shell = { files = ['calc.sh'], run = ['sh', '{build}/calc.sh'] }";
    let command = ", command = ['sh', '-c', '! grep -n eval calc.sh']";
    holds(
        table,
        command,
        "calc.sh",
        ["echo", "echo\neval x", "echo # noqa"],
        "2:eval x",
    );
}
