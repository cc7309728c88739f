use super::{assert_fails, assert_right, doubling, grade};
use crate::common::assert_has;

#[test]
#[ignore = "needs Python"]
fn deep_recursion_is_ordinary_through_a_cache_too() {
    let source = "import functools\n@functools.cache\ndef down(n): return down(n - 1) if n else 42\n\
        print(down(100000))";
    assert_right(
        &doubling("python", "files = ['main.py']"),
        &[("a.py", source)],
    );
}

#[test]
#[ignore = "needs Python"]
fn functions_that_call_each_other_without_end_are_named() {
    let source = "def f(): g()\ndef g(): f()\nf()";
    let report = grade(
        &doubling("python", "files = ['main.py']"),
        &[("a.py", source)],
    );
    assert_has(
        &report["cases"][0].to_string(),
        "`f` and `g` call each other",
    );
}

#[test]
#[ignore = "needs Python"]
fn a_pool_may_be_left_open() {
    let source = "from concurrent.futures import ThreadPoolExecutor\n\
        print(2 * ThreadPoolExecutor().submit(int, input()).result())";
    assert_right(
        &doubling("python", "files = ['main.py']"),
        &[("a.py", source)],
    );
}

#[test]
#[ignore = "needs Python"]
fn modules_and_data_are_found_from_the_scripts_own_place() {
    let course = doubling("python", "files = ['main.py']");
    let head = "import sys, pathlib\ntop = pathlib.Path(__file__).resolve().parent.parent\n";
    for code in [
        "sys.path.insert(0, str(top))\nfrom common.twice import ANSWER",
        "sys.path.append(str(top / 'common'))\nfrom twice import ANSWER",
        "from common import twice\nANSWER = twice.ANSWER",
        "ANSWER = int((top / 'app' / 'answer.txt').read_text())",
    ] {
        let main = format!("{head}{code}\nprint(ANSWER)");
        let others = [("common/twice.py", "ANSWER = 42"), ("app/answer.txt", "42")];
        assert_right(&course, &[("app/main.py", &main), others[0], others[1]]);
    }
}

#[test]
#[ignore = "needs Python"]
fn the_order_of_a_set_is_the_same_every_time() {
    let course = doubling("python", "files = ['main.py']");
    let printed = || {
        let report = grade(&course, &[("a.py", "print(*set('abcdefghijklmnop'))")]);
        report["cases"][0]["failure"]["difference"]["actual"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert_eq!(printed(), printed());
}

#[test]
#[ignore = "needs Python"]
fn a_traceback_that_the_program_prints_is_no_crash() {
    let course = doubling("python", "files = ['main.py']");
    course.write("fixtures/double/all/one/case.toml", "exit = 1");
    let source =
        "import traceback\ntry: 1 / 0\nexcept Exception: traceback.print_exc()\nprint(42)\nexit(1)";
    assert_right(&course, &[("a.py", source)]);
}

#[test]
#[ignore = "needs Python"]
fn output_before_a_segmentation_fault_is_kept() {
    let source = "import ctypes\nprint(41)\nctypes.string_at(0)";
    let report = grade(
        &doubling("python", "files = ['main.py']"),
        &[("a.py", source)],
    );
    let failure = &report["cases"][0]["failure"];
    assert_eq!(failure["difference"]["actual"], "41");
    assert_has(
        &failure["afterwards"].to_string(),
        "Python itself crashed (segmentation fault",
    );
}

#[test]
#[ignore = "needs Python"]
fn a_file_that_hides_a_module_of_the_library_is_named() {
    let files = [
        ("main.py", "import random\nrandom.seed(1)"),
        ("random.py", ""),
    ];
    let warning = &grade(&doubling("python", "files = ['main.py']"), &files)["warnings"][0];
    assert_eq!(warning["location"]["file"], "work/random.py");
    assert_has(&warning.to_string(), "hides the library's module `random`");
}

#[test]
#[ignore = "needs Python"]
fn input_that_is_read_on_import_is_pointed_at() {
    let course = doubling("python", "files = ['twice.py']\ndriver = ['run.py']");
    course.write(
        "exercises/double/run.py",
        "from twice import twice\nprint(twice(int(input())))",
    );
    let head = "import sys\ndef twice(n): return 2 * n\ndef main(): input()\n";
    for code in [
        "print(twice(int(input())))",
        "main()",
        "for line in sys.stdin: pass",
    ] {
        let report = grade(&course, &[("twice.py", &format!("{head}{code}"))]);
        assert_has(&report["cases"][0].to_string(), "when it was imported");
        assert_has(&report["warnings"][0].to_string(), "if __name__ ==");
        assert_eq!(report["warnings"][0]["location"]["line"], 4);
    }
    let guarded = format!("{head}if __name__ == '__main__': main()");
    assert!(assert_right(&course, &[("twice.py", &guarded)])["warnings"][0].is_null());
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
            "import locale\nlocale.setlocale(locale.LC_ALL, 'xx_YY')",
            ("exception", "not installed", Some(2)),
        ),
        (
            "import json\njson.loads('')",
            ("exception", "JSONDecodeError", Some(2)),
        ),
        (
            "input()\ninput()",
            ("exception", "more lines than the input has", Some(2)),
        ),
        (
            "raise NotImplementedError",
            ("not_implemented", "NotImplementedError", Some(1)),
        ),
        (
            "\nprint 42",
            ("compile_error", "SyntaxError: Missing parentheses", Some(2)),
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
