//! C and C++.

use super::{assert_fails, assert_right, doubling};
use crate::common::assert_has;

const RIGHT: &str = r#"#include <stdio.h>
int main(void) { int n; scanf("%d", &n); printf("%d\n", 2 * n); }
"#;

/// A program whose third line is `code`, and which has read `n`.
fn running(code: &str) -> String {
    let head = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n);";
    format!("{head}\n{code}\n}}\n#include <stdlib.h>\n")
}

#[test]
#[ignore = "needs gcc"]
fn headers_and_siblings_are_compiled_and_drafts_are_not() {
    let course = doubling("c", "files = ['main.c']");
    let main = "#include <stdio.h>\n#include \"lib/util.h\"\n\
        int main(void) { int n, unused; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }";
    let mut files = vec![
        ("answer.c", main),
        ("lib/util.h", "int twice(int);"),
        (
            "lib/util.c",
            "#include <math.h>\nint twice(int n) { return sqrt(4.0 * n * n); }",
        ),
    ];
    let report = assert_right(&course, &files);
    assert_has(report["toolchain"].as_str().unwrap(), "gcc");
    assert_has(&report["warnings"][0].to_string(), "unused variable");
    assert_eq!(report["warnings"][0]["location"]["file"], "work/answer.c");
    files[0].0 = "main.c";
    files.extend([("draft.c", "nonsense"), ("test.c", "int main(void) {}")]);
    assert_right(&course, &files);
}

#[test]
#[ignore = "needs gcc"]
fn a_driver_and_flags_are_used() {
    let course = doubling(
        "c",
        "files = ['twice.c']\ndriver = ['test.c']\nflags = ['-DTWO=2']",
    );
    course.write(
        "exercises/double/test.c",
        RIGHT
            .replace("2 * n", "twice(n)")
            .replace("int main", "int twice(int);\nint main"),
    );
    let own = ("mine.c", "int twice(int n) { return TWO * n; }");
    assert_right(&course, &[own, ("test.c", "the student's copy")]);
    let unlinked = ("api_mismatch", "undefined reference to `twice'", None);
    assert_fails(&course, ("twice.c", "int other;"), unlinked);
}

#[test]
#[ignore = "needs gcc"]
fn a_warning_that_only_the_optimiser_finds_is_no_error() {
    let course = doubling("c", "files = ['main.c']\nflags = ['-Wall', '-Werror']");
    let source = running(r#"int m; if (n > 0) m = 2 * n; fflush(stdout); printf("%d\n", m);"#);
    assert_right(&course, &[("main.c", &source)]);
    course.edit(&course.settings(), "'-Wall'", "'-O2', '-Wall'");
    assert_fails(
        &course,
        ("main.c", &source),
        ("compile_error", "uninitialized", Some(3)),
    );
}

#[test]
#[ignore = "needs gcc"]
fn timers_and_deep_recursion_are_ordinary_unless_the_stack_is_limited() {
    let course = doubling("c", "files = ['main.c']\nflags = ['-O0']");
    let source = "#include <stdio.h>\n#include <unistd.h>\n\
        int down(int n) { volatile char pad[32] = {0}; return n ? down(n - 1) + pad[0] : 42; }\n\
        int main(void) { alarm(500); printf(\"%d\\n\", down(1000000)); }";
    assert_right(&course, &[("main.c", source)]);
    course.edit(&course.settings(), "= 60", "= 60, stack_mib = 1");
    assert_fails(
        &course,
        ("main.c", source),
        ("crashed", "`down` calls itself", None),
    );
}

#[test]
#[ignore = "needs gcc"]
fn each_failure_is_told_in_the_words_of_c() {
    let course = doubling("c", "files = ['main.c']");
    for (code, failure) in [
        (
            "*(volatile int *)(long)n = 1;",
            ("crashed", "segmentation fault", None),
        ),
        ("return n / (n - 21);", ("crashed", "divided by zero", None)),
        (
            "puts(\"42\"); return 2;",
            (
                "crashed",
                "your output is right, but the exit status is 2",
                None,
            ),
        ),
        ("return n +;", ("compile_error", "work/a.c:3:", Some(3))),
    ] {
        assert_fails(&course, ("a.c", &running(code)), failure);
    }
    let asserting = format!("#include <assert.h>\n{}", running("assert(n < 0);"));
    assert_fails(&course, ("a.c", &asserting), ("crashed", "n < 0", Some(4)));
    let no_main = ("compile_error", "work/a.c has no `main`", None);
    assert_fails(&course, ("a.c", "int x;"), no_main);
}

#[test]
#[ignore = "needs gcc"]
fn a_sanitizer_passes_right_work_and_points_at_wrong() {
    let course = doubling(
        "c",
        "files = ['main.c']\nflags = ['-fsanitize=address,undefined', '-O0']",
    );
    assert_right(&course, &[("main.c", RIGHT)]);
    let outside = running("int a[3] = {0}; return a[n];");
    assert_fails(
        &course,
        ("main.c", &outside),
        ("crashed", "out of bounds", Some(3)),
    );
    let freed = format!(
        "#include <stdlib.h>\n{}",
        running("int *a = malloc(4); free(a); return *a;")
    );
    assert_fails(
        &course,
        ("main.c", &freed),
        ("crashed", "heap-use-after-free", Some(4)),
    );
}

#[test]
#[ignore = "needs g++"]
fn every_extension_of_cpp_is_alike_and_exceptions_are_told() {
    let course = doubling("cpp", "files = ['main.cpp']");
    let main = RIGHT
        .replace("2 * n", "twice(n)")
        .replace("int main", "#include \"twice.hpp\"\nint main");
    let twice = [
        ("twice.hpp", "int twice(int);"),
        ("twice.cxx", "int twice(int n) { return 2 * n; }"),
    ];
    assert_right(&course, &[("main.cc", &main), twice[0], twice[1]]);
    let throws = "#include <vector>\nint main() { return std::vector<int>().at(1); }";
    let told = "it threw std::out_of_range, and nothing caught it: vector";
    assert_fails(&course, ("a.cpp", throws), ("crashed", told, None));
}
