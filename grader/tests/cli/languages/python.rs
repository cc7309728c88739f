use super::{assert_fails, assert_right, doubling, grade};
use crate::common::assert_has;

#[test]
#[ignore = "needs Python"]
fn modules_deep_recursion_and_an_open_pool_are_ordinary() {
    let course = doubling("python", "files = ['main.py']");
    let main = "from concurrent.futures import ThreadPoolExecutor\nfrom lib import deep\n\
        if __name__ == '__main__':\n    \
        print(ThreadPoolExecutor().submit(int, input()).result() + deep.down(100000))";
    let deep = "import functools\n@functools.cache\ndef down(n): return down(n - 1) if n else 21";
    let files = [
        ("mine.py", main),
        ("lib/deep.py", deep),
        ("draft.py", "def ("),
    ];
    let report = assert_right(&course, &files);
    assert_has(report["toolchain"].as_str().unwrap(), "Python 3");
}

#[test]
#[ignore = "needs Python"]
fn a_driver_imports_the_students_module() {
    let course = doubling("python", "files = ['twice.py']\ndriver = ['tests/run.py']");
    let driver = "from twice import twice\nprint(twice(int(input())))";
    course.write("exercises/double/tests/run.py", driver);
    assert_right(&course, &[("Mine.py", "def twice(n): return 2 * n")]);
    let told = grade(&course, &[("Mine.py", "")]).to_string();
    assert_has(&told, "ImportError: cannot import name 'twice'");
    assert!(
        !told.contains("launcher") && !told.contains("/grader-"),
        "{told}"
    );
}

#[test]
#[ignore = "needs Python"]
fn each_failure_is_told_in_the_words_of_python() {
    let course = doubling("python", "files = ['main.py']");
    for (source, failure) in [
        (
            "\n[][1]",
            ("panicked", "IndexError: list index out of range", Some(2)),
        ),
        (
            "import json\njson.loads('')",
            ("panicked", "JSONDecodeError", Some(2)),
        ),
        (
            "input()\ninput()",
            ("panicked", "more lines than the input has", Some(2)),
        ),
        (
            "def f(): g()\ndef g(): f()\nf()",
            ("crashed", "`f` and `g` call each other", Some(2)),
        ),
        (
            "raise NotImplementedError",
            ("not_implemented", "NotImplementedError", Some(1)),
        ),
        (
            "\nprint 42",
            ("compile_error", "SyntaxError: Missing parentheses", Some(2)),
        ),
        (
            "print(42); exit(2)",
            (
                "crashed",
                "your output is right, but the exit status is 2",
                None,
            ),
        ),
    ] {
        assert_fails(&course, ("a.py", source), failure);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_reference_and_a_checker_may_be_in_python() {
    let course = doubling("python", "files = ['main.py']");
    course.edit(
        &course.settings(),
        "limits",
        "compare = { checker = 'checker' }\nlimits",
    );
    course.write(
        "fixtures/double/checker/run.py",
        "import sys, rule\nif __name__ == '__main__': sys.exit(rule.of(input()))",
    );
    course.write(
        "fixtures/double/checker/rule.py",
        "def of(text): return 42 if int(text) % 2 == 0 else 43",
    );
    course.reference("jury.py", "print(2 * int(input()))");
    course.reference("samples/wrong_output/main.py", "print(1)");
    course.run("bless").success();
    assert_right(&course, &[("a.py", "print(8)")]);
    assert_fails(&course, ("a.py", "print(7)"), ("wrong_output", "", None));
}
