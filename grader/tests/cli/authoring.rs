//! The author's loop: new, bless and verify.

use std::fs;
use std::path::PathBuf;

use crate::common::{self, Scratch, grader_in, read, report, write};
use assert_cmd::Command;
use predicates::str::contains;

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

/// Writes each file that the guide shows, and runs each command, in the sections that are wanted.
/// Returns the students' copy that it ends with.
fn follow_the_guide(start: &Scratch, is_wanted: impl Fn(&str) -> bool) -> PathBuf {
    let mut here = start.root().to_owned();
    let guide = read(common::root().join("docs/authors/README.md"));
    let guide: String = guide
        .split("\n## ")
        .filter(|section| is_wanted(section))
        .collect();
    let parts: Vec<&str> = guide.split("```").collect();
    for pair in parts.chunks_exact(2) {
        let (language, block) = pair[1].split_once('\n').unwrap();
        if let Some(lead) = pair[0].trim_end().strip_suffix("`:") {
            write(&here, lead.rsplit('`').next().unwrap(), block);
        } else if language == "sh" {
            for line in block.lines() {
                match line.split_whitespace().collect::<Vec<_>>()[..] {
                    ["cd", folder] => here.push(folder),
                    ["rm", "-r", ref names @ ..] => {
                        for path in names.iter().map(|name| here.join(name)) {
                            fs::remove_file(&path)
                                .or_else(|_| fs::remove_dir_all(&path))
                                .unwrap();
                        }
                    }
                    ["grader", ref arguments @ ..] => {
                        drop(grader_in(&here).args(arguments).assert().success());
                    }
                    _ => panic!("the test cannot follow {line:?}"),
                }
            }
        }
    }
    here.join("../for-students")
}

#[test]
#[ignore = "needs gcc, Python and a JDK"]
fn the_authors_guide_works_in_every_language() {
    let start = Scratch::empty();
    let students = follow_the_guide(&start, |_| true);
    let read_own = |name: &str| read(students.join("fixtures/first-line/basics").join(name));
    assert_eq!(
        read_own("copies/written/first line.txt"),
        "Roses are red,\n"
    );
    assert_eq!(read_own("no-file/stderr.txt"), "Nothing to copy\n");
    write(&students, "exercises/factor/main.py", "print(13)");
    grader_in(&students)
        .args(["check", "factor"])
        .assert()
        .success();
    // Cargo must still accept a workspace in which some exercises are no packages.
    for folder in [students, start.path("my-course")] {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["metadata", "--no-deps", "--offline"])
            .current_dir(folder)
            .assert()
            .success();
    }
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
fn the_authors_guide_works_in_rust() {
    let start = Scratch::empty();
    let is_wanted = |section: &str| {
        ["Start", "A Rust", "Prove"]
            .iter()
            .any(|title| section.starts_with(title))
    };
    let students = follow_the_guide(&start, is_wanted);
    let one_space = "pub fn answer(line: &str) -> String { line.split(' ').count().to_string() }";
    write(&students, "exercises/word-count/src/lib.rs", one_space);
    let report = report(grader_in(&students).args(["check", "word-count"]));
    assert_eq!(common::mistakes(&report), ["splits-at-each-space"]);
}

#[test]
fn bless_shows_what_changed_and_check_writes_nothing() {
    let course = new_course();
    let output = course.path("fixtures/reverse/basics/1-one-word/output.txt");
    fs::write(&output, "> stressed\ndeserts\n").unwrap();
    course.write("fixtures/reverse/basics/3-new/input.txt", "ab\n");
    let checked = course.run("bless --check").code(1);
    assert_eq!(read(&output), "> stressed\ndeserts\n");
    let blessed = course.stdout("bless");
    insta::assert_snapshot!(format!(
        "{}\n{blessed}",
        String::from_utf8_lossy(&checked.get_output().stdout)
    ));
    assert_eq!(read(&output), "> stressed\ndesserts\n");
    course.run("bless --check").success();
}

#[test]
fn bless_refuses_an_input_that_the_reference_fails_on() {
    let course = Scratch::tally();
    course.write("fixtures/tally/repeats/typo/input.txt", "check\nchekc\n");
    let refused = course.run("bless").code(2);
    refused
        .stderr(contains("fails on repeats/typo"))
        .stderr(contains("line 2: unknown command \"chekc\""));
}

#[test]
fn verify_names_what_is_unsound() {
    let mistake = |name: &str, replace: &str| {
        format!(
            "\n[[mistakes]]\nname = \"{name}\"\nsays = \"\"\nedits = [{{ find = \".rev()\", replace = \"{replace}\" }}]\n"
        )
    };
    let catalogue = "solutions/reverse/mistakes.toml";
    let with = |name, replace| {
        format!(
            "version = 1\n{}{}",
            mistake("unchanged", ""),
            mistake(name, replace)
        )
    };
    for (name, contents, fault) in [
        (
            "fixtures/reverse/basics/3/input.txt",
            "a".into(),
            "fixtures/reverse/basics/3: this case has no output.txt",
        ),
        (
            "fixtures/reverse/basics/3/Output.txt",
            "a".into(),
            "basics/3/Output.txt: a case has only input.txt",
        ),
        (
            "fixtures/reverse/basic/1/input.txt",
            "a".into(),
            "fixtures/reverse/basic: exercise.toml has no group",
        ),
        (
            "fixtures/revers/exercise.toml",
            String::new(),
            "fixtures/revers: course.toml does not list this exercise",
        ),
        (
            "fixtures/reverse/basics/1-one-word/output.txt",
            "stale\n".into(),
            "update the outputs with: grader bless reverse",
        ),
        (
            "exercises/reverse/.starter/src/lib.rs",
            "pub fn answer(_: &str) -> String { \"desserts\".into() }".into(),
            "it earns 40 in `basics`",
        ),
        (
            "exercises/reverse/.starter/src/lib.rs",
            "pub fn answer(_: &str) -> String { 1 }".into(),
            "mismatched types",
        ),
        (
            catalogue,
            with("ascii-only", ".rev().filter(char::is_ascii)"),
            "mistakes.toml:9: `ascii-only` slips through",
        ),
        (
            catalogue,
            with("twin", ".rev().rev()"),
            "`twin` looks just like `unchanged`",
        ),
        (
            catalogue,
            with("short", ".rev().skip(1)"),
            "mistakes.json is stale",
        ),
    ] {
        let course = new_course();
        course.write(name, contents);
        course.run("verify").code(2).stdout(contains(fault));
    }
}

#[test]
fn verify_adds_the_points_up_and_finds_an_edit_that_does_not_apply() {
    let course = new_course();
    course.edit(
        "fixtures/reverse/exercise.toml",
        "points = 80",
        "points = 75",
    );
    course.edit("solutions/reverse/mistakes.toml", ".rev()", ".reverse()");
    let refused = course
        .run("verify")
        .code(2)
        .stdout(contains("add up to 95"));
    refused.stderr("error: solutions/reverse/mistakes.toml:7: this text must stand once in src/lib.rs, but it stands 0 times\n");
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

#[test]
fn verify_finds_a_language_that_cannot_be_built_and_a_driver_that_students_would_lack() {
    let course = Scratch::double();
    let other = "[languages.other]\nfiles = ['a.x']\nrun = ['no-such-tool']\ndriver = ['lost.x']\n";
    course.edit(
        &course.settings(),
        "[languages.shell]",
        &format!("{other}[languages.shell]"),
    );
    let text = course.stdout("verify");
    assert!(
        text.contains("✗ not so: every language can be built"),
        "{text}"
    );
    assert!(
        text.contains("exercises/double/lost.x: this driver is missing"),
        "{text}"
    );
    assert!(text.contains("no-such-tool is not on the PATH"), "{text}");
}

#[test]
fn verify_holds_samples_to_their_verdicts_and_fits_a_screen() {
    let course = Scratch::double();
    let sample =
        |path: &str, source| course.write(&format!("solutions/double/samples/{path}"), source);
    sample("passed/a.sh", common::double::RIGHT);
    sample("partially_accepted/a.sh", common::double::SMALL_ONLY);
    sample("crashed/a.sh", "exit 1");
    course
        .run("verify")
        .success()
        .stdout(contains("✓ every sample gets its verdict (3)"));
    sample("wrong/a.sh", "");
    for number in 10..60 {
        sample(&format!("passed/{number}.sh"), common::double::WRONG);
    }
    let text = course.stdout("verify");
    assert!(
        text.contains("samples/wrong: a sample goes in a folder named for its verdict"),
        "{text}"
    );
    assert!(
        text.contains("passed/10.sh: it earns 0 of 100; small/one: expected"),
        "{text}"
    );
    assert!(text.lines().count() <= 24, "{text}");
}
