//! `grader import kattis`, on small packages made here.

mod packages;
mod refusals;
mod scoring;

use predicates::str::contains;

use crate::common::{self, Scratch};

/// Prints half of a number, once `edit` has changed what it computes.
fn half(expression: &str) -> String {
    format!(
        "fn main() {{\n    let text = std::io::read_to_string(std::io::stdin()).unwrap();\n    \
        let n: f64 = text.trim().parse().unwrap();\n    println!(\"HALF  {{}}\", {expression});\n}}\n"
    )
}

/// An empty course in course/, beside a pass-fail package in halves/ that has these files too.
fn package(more: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::empty();
    scratch.run("init course --instructor --empty").success();
    let statement = "\\problemname{Halves}\n% A note.\nPrint \\emph{half} of $n$.\n\\section*{Input}\nA number.\n";
    let right = half("n / 2.0 + 1e-9");
    let usual = [
        (
            "problem.yaml",
            "author: A model\nvalidator_flags: float_tolerance 1e-6\nlimits:\n  memory: 256\n  time_multiplier: 500\n",
        ),
        ("problem_statement/problem.en.tex", statement),
        ("data/sample/1.in", "4\n"),
        ("data/sample/1.ans", "half 2\n"),
        ("data/secret/small/1.in", "6\n"),
        ("data/secret/small/1.ans", "half 3\n"),
        ("data/secret/wide/1.in", "777\n"),
        ("data/secret/wide/1.ans", "half 388.5\n"),
        ("submissions/accepted/any-name.rs", &right),
    ];
    for (name, contents) in usual.iter().chain(more) {
        scratch.write(&format!("halves/{name}"), contents);
    }
    scratch
}

const IMPORT: &str = "import kattis halves --course course";

fn groups(scratch: &Scratch) -> Vec<String> {
    let settings: toml::Table = scratch
        .read("course/fixtures/halves/exercise.toml")
        .parse()
        .unwrap();
    settings["groups"]
        .as_array()
        .unwrap()
        .iter()
        .map(ToString::to_string)
        .collect()
}

fn assert_refused(scratch: &Scratch, message: &str) {
    let before = common::files_below(&scratch.path("course"));
    scratch.run(IMPORT).code(2).stderr(contains(message));
    assert_eq!(common::files_below(&scratch.path("course")), before);
    assert!(
        scratch
            .read("course/fixtures/course.toml")
            .contains("exercises = []")
    );
}
