use std::process::Command;

use super::{assert_fails, assert_right, doubling};
use crate::common::assert_has;

/// A class whose second line is `code`, and which has read `n`.
fn running(code: &str) -> String {
    format!(
        "public class A {{ public static void main(String[] args) throws Exception {{ \
        int n = new java.util.Scanner(System.in).nextInt();\n{code}\n}}\n\
        static int down(int n) {{ return n == 0 ? 0 : 1 + down(n - 1); }} }}"
    )
}

#[test]
#[ignore = "needs a JDK"]
fn the_entry_point_is_found_in_any_package_under_any_name() {
    let course = doubling("java", "files = ['Main.java']");
    let main = running("System.out.println(fi.util.Twice.of(n));");
    let twice =
        "package fi.util; public class Twice { public static int of(int n) { return 2 * n; } }";
    let report = assert_right(
        &course,
        &[
            ("src/fi/app/A.java", &format!("package fi.app; {main}")),
            ("src/fi/util/Twice.java", twice),
            (
                "src/fi/app/ATest.java",
                "import org.junit.Test; class ATest {}",
            ),
        ],
    );
    assert_has(report["toolchain"].as_str().unwrap(), "javac");
}

#[test]
#[ignore = "needs a JDK"]
fn deep_recursion_and_a_pool_that_is_never_shut_down_are_ordinary() {
    let course = doubling("java", "files = ['Main.java']");
    let code = "int deep = down(200000); java.util.concurrent.Executors.newFixedThreadPool(2)\
        .submit(() -> { Thread.sleep(200); System.out.println(2 * n); return deep; });";
    assert_right(&course, &[("A.java", &running(code))]);
}

#[test]
#[ignore = "needs a JDK"]
fn the_courses_test_main_and_jars_are_used() {
    let table = "files = ['Twice.java']\ndriver = ['Test.java']\njars = ['lib/two.jar']";
    let course = doubling("java", table);
    course.write(
        "Two.java",
        "package lib; public class Two { public static int get() { return 2; } }",
    );
    let driver = "public class Test { public static void main(String[] args) { System.out.println(Twice.of(21)); } }";
    course.write("exercises/double/Test.java", driver);
    course.write("exercises/double/lib/two.jar", "");
    let script = "javac -d . Two.java && jar cf exercises/double/lib/two.jar lib";
    let made = Command::new("sh")
        .args(["-c", script])
        .current_dir(course.root())
        .status();
    assert!(made.unwrap().success());
    let own = "package mine; class Twice { static int of(int n) { return lib.Two.get() * n; } \
        public static void main(String[] args) {} }";
    assert_right(&course, &[("Twice.java", own)]);
    let told = (
        "api_mismatch",
        "does not declare what the driver calls",
        None,
    );
    assert_fails(&course, ("Twice.java", "class Twice {}"), told);
}

#[test]
#[ignore = "needs a JDK"]
fn an_exception_is_told_at_its_line_however_long_the_trace() {
    let course = doubling("java", "files = ['Main.java']");
    for (code, failure) in [
        (
            "Integer.parseInt(\"x\");",
            ("panicked", "NumberFormatException", Some(2)),
        ),
        (
            "down(-1);",
            (
                "crashed",
                "StackOverflowError: `down` calls itself",
                Some(4),
            ),
        ),
        (
            "int m = \"\";",
            ("compile_error", "work/A.java:2: error", Some(2)),
        ),
    ] {
        assert_fails(&course, ("A.java", &running(code)), failure);
    }
}

#[test]
#[ignore = "needs a JDK"]
fn what_makes_java_itself_give_up_is_the_students_compile_error() {
    let course = doubling("java", "files = ['Main.java']");
    let nested = running(&format!(
        "n = {}1{};",
        "(".repeat(20_000),
        ")".repeat(20_000)
    ));
    for (source, words, line) in [
        (
            format!("package java.sudoku;\n{}", running("")),
            "reserved for Java",
            Some(1),
        ),
        (nested, "the compiler ran out of stack", None),
        (
            "public class A { void main(int n) {} }".to_owned(),
            "has no `main`",
            None,
        ),
    ] {
        assert_fails(&course, ("A.java", &source), ("compile_error", words, line));
    }
}
