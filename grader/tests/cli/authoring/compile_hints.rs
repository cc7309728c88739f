//! A course's hints for compile errors. tests/course tries those of the shipped course on rustc.

use predicates::str::contains;
use serde_json::Value;

use crate::common::{Scratch, assert_has, double, grader_in, printed, report, write};

const COURSE: &str = "fixtures/course.toml";
const ANSWER: &str = "exercises/double/answer.sh";
const HINTS: &str = r#"
[[compile_hints]]
code = "X1"
text = '''(?x) lacks\ a
    \ "semicolon"'''
says = "End it with `;` & <go on>."

[[compile_hints]]
code = "X2"
says = "The course's."
"#;

/// Its compiler refuses a file with a line that starts with `error`, and prints that line.
fn course() -> Scratch {
    let course = Scratch::double();
    let build = r#"build = ["sh", "-c", "! grep -H ^error answer.sh"]"#;
    course.edit(&course.settings(), "run =", &format!("{build}\nrun ="));
    course.append(COURSE, HINTS);
    course
}

fn hint(course: &Scratch, source: &str) -> Value {
    let report = report(&mut course.check_file("answer.sh", source, ""));
    assert_eq!(report["verdict"], "compile_error");
    assert_eq!(report["score"], 0);
    report["build"]["hint"].clone()
}

#[test]
fn a_hint_needs_both_its_code_and_its_text() {
    let course = course();
    let said = hint(&course, "error X1: it lacks a \"semicolon\"");
    assert_eq!(said, "End it with `;` & <go on>.");
    assert_eq!(hint(&course, "error X1: it lacks a comma"), Value::Null);
    assert_eq!(
        hint(&course, "error X3: it lacks a \"semicolon\""),
        Value::Null
    );
    let right = format!("{} # X2", double::RIGHT);
    course
        .check_file("answer.sh", &right, "")
        .assert()
        .success();
}

#[test]
fn the_hint_of_an_exercise_comes_before_that_of_the_course() {
    let course = course();
    assert_eq!(hint(&course, "error X2: here"), "The course's.");
    let own = "[[compile_hints]]\ntext = 'X2: here'\nsays = 'Its own.'\n";
    course.append(&course.settings(), own);
    assert_eq!(hint(&course, "error X2: here"), "Its own.");
    assert_eq!(hint(&course, "error X2: there"), "The course's.");
}

#[test]
fn a_workspace_and_an_instructors_copy_give_the_hints() {
    let course = course();
    course.edit(COURSE, "seed =", "publish_solutions = true\nseed =");
    for (folder, flag) in [("mine", ""), ("theirs", "--instructor")] {
        let copy = Scratch::empty();
        let copy = copy.path(folder);
        let mut init = course.grader(&format!("init {flag}"));
        init.arg(&copy).assert().success();
        write(&copy, ANSWER, "error X1: it lacks a \"semicolon\"");
        for command in ["check", "hint"] {
            let text = printed(&grader_in(&copy).args([command, "double"]).assert());
            let (above, _) = text.split_once("error X1").expect(&text);
            assert_has(above, "Hint: End it with `;`");
        }
        let run = ["run", "double", "--case", "small/one"];
        let ran = grader_in(&copy).args(run).assert();
        ran.code(1).stderr(contains("Hint: End it with `;`"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_feedback_page_has_the_hint_as_it_is_now_worded() {
    let course = course();
    course.write("in/ann/answer.sh", "error X1: it lacks a \"semicolon\"");
    let page = || {
        course
            .run("class double in --out out --allow-unconfined")
            .success();
        course.read("out/feedback/ann.html")
    };
    assert_has(&page(), "End it with <code>;</code> &#38; &#60;go on&#62;.");
    course.edit(COURSE, "End it with", "Close it with");
    assert_has(&page(), "Close it with <code>;</code>");
}

#[test]
fn a_bad_hint_is_refused_by_its_file_and_line() {
    for (keys, line, cause) in [
        ("says = 'Hm.'", 1, "would be given for every error"),
        (
            "text = 'a|'\nsays = 'Hm.'",
            1,
            "would be given for every error",
        ),
        ("code = 'X1'\nsays = ' '", 1, "`says` nothing"),
        ("code = 'X1'", 1, "missing key `says`"),
        ("says = 'Hm.'\ntext = '('", 3, "bad pattern"),
        ("says = 'Hm.'\ncode = 277", 3, "expected a string"),
        ("says = 'Hm.'\nerror = 'X1'", 3, "unknown key `error`"),
    ] {
        for file in [COURSE, "fixtures/double/exercise.toml"] {
            let course = course();
            let line = course.read(file).lines().count() + line;
            course.append(file, &format!("[[compile_hints]]\n{keys}\n"));
            let refused = course.run("check double").code(2).stderr(contains(cause));
            refused.stderr(contains(format!("{file}:{line}:")));
        }
    }
}
