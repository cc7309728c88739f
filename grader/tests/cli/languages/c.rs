//! C and C++.

use super::{assert_fails, assert_right, doubling, grade};
use crate::common::assert_has;

const RIGHT: &str = r#"#include <stdio.h>
int main(void) { int n; scanf("%d", &n); printf("%d\n", 2 * n); }
"#;

/// A program whose third line is `code`, and which has read `n`.
fn running(code: &str) -> String {
    let head = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n);";
    format!("{head}\n{code}\n}}\n#include <stdlib.h>\n")
}

/// [`RIGHT`], but that it calls the `twice` which `header` declares.
fn calling(header: &str) -> String {
    format!("{header}\n{}", RIGHT.replace("2 * n", "twice(n)"))
}

#[test]
#[ignore = "needs gcc"]
fn a_header_is_found_in_any_folder_and_letter_case() {
    let course = doubling("c", "files = ['main.c']");
    let twice = "#include <math.h>\nint twice(int n) { return sqrt(4.0 * n * n); }";
    for (included, main, header, source) in [
        ("\"lib/twice.h\"", "main.c", "lib/twice.h", "lib/twice.c"),
        ("\"twice.h\"", "answer.c", "Twice.h", "Twice.c"),
        ("\"lib\\twice.h\"", "main.c", "Lib/twice.h", "Lib/twice.c"),
        (
            "\"../include/twice.h\"",
            "hw/src/main.c",
            "hw/include/twice.h",
            "hw/src/twice.c",
        ),
        (
            "\"twice.h\"",
            "src/main.c",
            "include/twice.h",
            "lib/twice.c",
        ),
        ("<twice.h>", "src/main.c", "include/twice.h", "src/maths.c"),
    ] {
        let main = (main, &*calling(&format!("#include {included}")));
        assert_right(
            &course,
            &[main, (header, "int twice(int);"), (source, twice)],
        );
    }
}

#[test]
#[ignore = "needs gcc"]
fn a_single_file_brings_its_header_in_another_letter_case() {
    let course = doubling("c", "files = ['main.c']");
    course.write("Twice.h", "static int twice(int n) { return 2 * n; }");
    course
        .check_file("a.c", &calling("#include \"twice.h\""), "")
        .assert()
        .success();
}

#[test]
#[ignore = "needs gcc"]
fn an_error_in_a_sibling_folders_header_is_told_there() {
    let main = calling("#include \"../include/twice.h\"");
    let files = [
        ("src/main.c", &*main),
        ("include/twice.h", "\nint twice(int) }"),
    ];
    let report = grade(&doubling("c", "files = ['main.c']"), &files);
    assert_eq!(report["build"]["location"]["file"], "work/include/twice.h");
}

#[test]
#[ignore = "needs gcc"]
fn only_the_programs_own_main_counts() {
    let own = "int twice(int n) { return 2 * n; }\nint main(void) { twice(1); }";
    let course = doubling("c", "files = ['main.c']");
    let main = ("main.c", &*calling("#include \"twice.h\""));
    assert_right(
        &course,
        &[
            main,
            ("twice.h", "int twice(int);"),
            ("twice.c", own),
            ("test.c", own),
        ],
    );
    for (header, flags) in [
        (
            "int twice(int);",
            "'-Wall', '-Werror', '-Wno-unused-result'",
        ),
        ("#include \"twice.c\"", ""),
    ] {
        let course = doubling(
            "c",
            &format!("files = ['twice.c']\ndriver = ['test.c']\nflags = [{flags}]"),
        );
        course.write("exercises/double/test.c", calling(header));
        assert_right(&course, &[("twice.c", own)]);
    }
}

#[test]
#[ignore = "needs gcc"]
fn an_unset_variable_does_not_pass_by_optimisation_and_never_varies() {
    let course = doubling("c", "files = ['main.c']");
    let source = running(r#"int m; if (n < 0) m = 2 * n; printf("%d\n", m);"#);
    let report = grade(&course, &[("main.c", &source)]);
    assert_eq!(
        report["cases"][0]["failure"]["difference"]["actual"],
        "-16843010"
    );
    assert_has(&report["warnings"].to_string(), "uninitialized");
}

#[test]
#[ignore = "needs gcc"]
fn what_gcc_14_made_an_error_is_still_a_warning() {
    let source = RIGHT.replace("#include <stdio.h>", "");
    let report = assert_right(&doubling("c", "files = ['main.c']"), &[("main.c", &source)]);
    assert_has(&report["warnings"].to_string(), "implicit declaration");
}

#[test]
#[ignore = "needs gcc"]
fn an_error_message_is_not_taken_for_the_librarys() {
    let course = doubling("c", "files = ['main.c']");
    course.write("fixtures/double/all/one/case.toml", "exit = 1");
    let source = running(r#"puts("42"); fputs("corrupted file\n", stderr); return 1;"#);
    assert_right(&course, &[("main.c", &source)]);
}

#[test]
#[ignore = "needs gcc"]
fn a_locale_that_is_not_installed_is_named() {
    let source = format!(
        "#include <locale.h>\n{}",
        running(r#"setlocale(LC_ALL, "xx_YY.UTF-8"); setlocale(LC_ALL, "C.UTF-8");"#)
    );
    let report = grade(&doubling("c", "files = ['main.c']"), &[("main.c", &source)]);
    let warnings = report["warnings"].as_array().unwrap();
    assert_eq!(warnings.len(), 1, "{report:#}");
    assert_has(&warnings[0].to_string(), "xx_YY.UTF-8\\\" is not installed");
}

#[test]
#[ignore = "needs gcc"]
fn a_driver_and_flags_are_used() {
    let course = doubling(
        "c",
        "files = ['twice.c']\ndriver = ['test.c']\nflags = ['-DTWO=2']",
    );
    course.write("exercises/double/test.c", calling("int twice(int);"));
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
fn a_timer_may_be_set() {
    let source = format!(
        "#include <unistd.h>\n{}",
        running(r#"alarm(500); puts("42");"#)
    );
    assert_right(&doubling("c", "files = ['main.c']"), &[("main.c", &source)]);
}

#[test]
#[ignore = "needs gcc"]
fn deep_recursion_is_ordinary_unless_the_stack_is_limited() {
    let course = doubling("c", "files = ['main.c']\nflags = ['-O0']");
    let source = "#include <stdio.h>\n\
        int down(int n) { volatile char pad[32] = {0}; return n ? down(n - 1) + pad[0] : 42; }\n\
        int main(void) { printf(\"%d\\n\", down(1000000)); }";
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
    ] {
        assert_fails(&course, ("a.c", &running(code)), failure);
    }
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
fn every_extension_of_cpp_is_alike() {
    let (course, main) = (
        doubling("cpp", "files = ['main.cpp']"),
        calling("#include \"twice.hpp\""),
    );
    let twice = [
        ("twice.hpp", "int twice(int);"),
        ("twice.cxx", "int twice(int n) { return 2 * n; }"),
    ];
    assert_right(&course, &[("main.cc", &main), twice[0], twice[1]]);
}

#[test]
#[ignore = "needs g++"]
fn an_uncaught_exception_is_told_with_its_message() {
    let course = doubling("cpp", "files = ['main.cpp']");
    let locale = "#include <locale>\nint main() { std::locale(\"xx_YY\"); }";
    assert_fails(
        &course,
        ("a.cpp", locale),
        ("crashed", "not installed", None),
    );
    let throws = "#include <vector>\nint main() { return std::vector<int>().at(1); }";
    let told = "it threw std::out_of_range, and nothing caught it: vector";
    assert_fails(&course, ("a.cpp", throws), ("crashed", told, None));
}
