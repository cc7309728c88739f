use std::process::Command;

use super::{assert_fails, assert_right, doubling, grade};
use crate::common::{assert_has, printed};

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
    assert_right(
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
}

#[test]
#[ignore = "needs a JDK"]
fn deep_recursion_is_ordinary() {
    let code = "System.out.println(down(200000) > 0 ? 2 * n : 0);";
    assert_right(
        &doubling("java", "files = ['Main.java']"),
        &[("A.java", &running(code))],
    );
}

#[test]
#[ignore = "needs a JDK"]
fn a_pool_that_is_never_shut_down_ends_when_it_is_idle() {
    let code = "java.util.concurrent.Executors.newFixedThreadPool(2)\
        .submit(() -> { Thread.sleep(200); System.out.println(2 * n); return 0; });";
    assert_right(
        &doubling("java", "files = ['Main.java']"),
        &[("A.java", &running(code))],
    );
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
fn a_stack_overflow_is_told_at_its_line_however_long_the_trace() {
    let told = (
        "crashed",
        "StackOverflowError: `down` calls itself",
        Some(4),
    );
    assert_fails(
        &doubling("java", "files = ['Main.java']"),
        ("A.java", &running("down(-1);")),
        told,
    );
}

#[test]
#[ignore = "needs a JDK"]
fn a_writer_that_is_never_flushed_is_named() {
    let course = doubling("java", "files = ['Main.java']");
    let code = "var out = new java.io.PrintWriter(System.out); out.println(2 * n);";
    let warning = &grade(&course, &[("A.java", &running(code))])["warnings"][0];
    assert_has(&warning.to_string(), "this `PrintWriter` is never flushed");
    assert_eq!(warning["location"]["line"], 2);
    for right in [
        format!("{code} out.close();"),
        code.replace(".out)", ".out, true)"),
    ] {
        let report = assert_right(&course, &[("A.java", &running(&right))]);
        assert!(report["warnings"][0].is_null(), "{report:#}");
    }
}

#[test]
#[ignore = "needs Java 25"]
fn newest_java_starts_each_kind_of_main() {
    let course = doubling("java", "files = ['Main.java']");
    let body = "{ IO.println(2 * Integer.parseInt(IO.readln())); }";
    for source in [
        format!("public record Pair(List<Pair> rest) {{}}\nvoid main() {body}"),
        format!("class A {{ static void main() {body} }}"),
        format!("public class A {{ void main(String[] args) {body} }}"),
    ] {
        assert_right(&course, &[("A.java", &source)]);
    }
}

#[test]
#[ignore = "needs Java 25"]
fn newest_java_shares_no_reader_between_cases() {
    let course = doubling("java", "files = ['Main.java']");
    course
        .case("all/two", "1\n", "0\n")
        .case("all/zero", "2\n", "0\n");
    let source = "void main() { var line = IO.readln(); IO.println(line == null ? 0 : 42); }";
    assert_eq!(grade(&course, &[("A.java", source)])["score"], 33);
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

#[test]
#[ignore = "needs a JDK"]
fn cases_share_a_jvm_from_fresh_state_and_hidden_ones_never_with_visible() {
    let course = doubling("java", "files = ['Main.java']");
    course.append(
        &course.settings(),
        "[[groups]]\nname = 'secret'\nhidden = true\n",
    );
    for n in 1..=3 {
        course.case(
            &format!("all/{n}"),
            &format!("{n}\n"),
            &format!("{}\n", 2 * n),
        );
        course.case(
            &format!("secret/{n}"),
            &format!("{n}0\n"),
            &format!("{}0\n", 2 * n),
        );
    }
    // The log of a grading, and how many of its JVMs ran one case.
    let graded = |source: &str, status| {
        let mut check = course.check_file("A.java", source, "--audience instructor");
        let log = printed(&check.env("GRADER_LOG", "debug").assert().code(status));
        let is_alone = |line: &&str| line.contains("running") && line.contains(".Launcher");
        (log.lines().filter(is_alone).count(), log)
    };
    let adding = running("sum += 2 * n; System.out.println(sum); System.out.close();");
    let adding = adding.replace("static int down", "static int sum; static int down");
    let (alone, log) = graded(&adding, 0);
    assert_has(&log, "4 of 4 cases shared a process");
    assert_has(&log, "3 of 3 cases shared a process");
    assert_eq!(alone, 0);

    // One wrong case is confirmed by itself. Reruns to see whether it varies may follow.
    let (alone, log) = graded(&running("System.out.println(n == 2 ? 0 : 2 * n);"), 1);
    assert!(alone > 0 && log.contains("4 of 4 cases shared"), "{log}");

    let remembering = "System.out.println(System.setProperty(\"a\", \"\") == null ? 2 * n : 0);";
    assert_eq!(graded(&running(remembering), 0).0, 7);
}
