//! The author's loop. This file tests `new`.

mod bless;
#[cfg(unix)]
mod compile_hints;
#[cfg(unix)]
mod guide;
#[cfg(unix)]
mod verify;

use predicates::str::contains;

use crate::common::{self, Scratch, read};

/// A course whose one exercise is what `grader new reverse` makes.
fn new_course() -> Scratch {
    let course = Scratch::empty();
    course.write(
        "fixtures/course.toml",
        "version = 1\ntitle = \"Mine\"\nexercises = [] # so far\nseed = 1\n",
    );
    course.run("new reverse").success();
    course
}

#[test]
fn an_empty_course_says_how_to_add_an_exercise() {
    let scratch = Scratch::empty();
    scratch.run("init . --instructor --empty").success();
    for command in ["check", "bless", "verify"] {
        scratch
            .run(command)
            .code(2)
            .stderr(contains("`grader new NAME` adds one"));
    }
}

#[test]
fn a_new_exercise_is_sound_at_once() {
    let course = new_course();
    assert!(
        course
            .read("fixtures/course.toml")
            .contains("exercises = [\"reverse\"] # so far")
    );
    let verified = course.run("verify").success().stderr("");
    insta::assert_snapshot!(String::from_utf8_lossy(&verified.get_output().stdout));
}

#[test]
#[ignore = "needs gcc, g++, Python and a JDK"]
fn a_new_exercise_in_another_language_has_no_rust_in_it() {
    for (language, file) in [
        ("c", "main.c"),
        ("cpp", "main.cpp"),
        ("python", "main.py"),
        ("java", "Main.java"),
    ] {
        let scratch = Scratch::empty();
        scratch.run("init course --instructor --empty").success();
        scratch
            .run(&format!(
                "new reverse --language {language} --course course"
            ))
            .success();
        scratch.run("verify --course course").success().stderr("");
        scratch.run("init students --course course").success();
        assert!(scratch.read("students/README.md").contains(file));
        for path in common::files_below(scratch.root()) {
            let own = path
                .strip_prefix(scratch.root())
                .unwrap()
                .display()
                .to_string();
            let all = format!("{own} {}", read(&path)).to_lowercase();
            let is_record = own.ends_with(".grader/program");
            let has = |word: &&str| all.contains(word) && !is_record;
            assert_eq!(
                ["rust", "cargo", ".rs", "sudoku"].into_iter().find(has),
                None,
                "{own}"
            );
        }
    }
}

#[test]
fn an_optional_group_runs_on_request_and_a_race_after_full_marks() {
    let course = new_course();
    let settings = course.read("fixtures/reverse/exercise.toml");
    let more = "[[groups]]\nname = \"extra\"\noptional = true\n[[groups]]\nname = \"race\"\nkind = \"race\"\ncount = 1\n";
    course.write("fixtures/reverse/exercise.toml", settings + more);
    course.write("fixtures/reverse/extra/1/input.txt", "a\n");
    course.write("fixtures/reverse/extra/1/output.txt", "never\n");
    assert!(course.report("check")["race"].is_null());

    let lib = "exercises/reverse/src/lib.rs";
    course.write(lib, course.read("solutions/reverse/src/lib.rs"));
    let passed = course.report("check");
    assert_eq!(
        (&passed["verdict"], &passed["max_score"]),
        (&"passed".into(), &100.into())
    );
    assert!(passed["race"]["ratio"].as_f64().unwrap() > 0.0);
    course.run("check --case extra").code(1);
}

#[cfg(target_os = "linux")]
#[test]
fn an_exercise_needs_no_rust() {
    let settings = r#"title = "Shout"
        languages.sed = { files = ["shout.sed"], run = ["sed", "-f", "{build}/shout.sed"] }
        groups = [{ name = "all", points = 100 }]"#;
    let course = Scratch::exercise("shout", settings);
    course
        .starter("shout.sed", "")
        .reference("shout.sed", "s/$/!/\n");
    course.write("fixtures/shout/all/one/input.txt", "hello\n");
    course.run("bless").success();
    course.run("verify").success();
    assert_eq!(course.read("fixtures/shout/all/one/output.txt"), "hello!\n");
}
