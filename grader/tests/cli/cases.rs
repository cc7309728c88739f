//! Cases with arguments, files and an exit status; pairs of files; and the rules for comparing.

use std::fs;

use predicates::prelude::*;
use predicates::str::contains;

use crate::common::{self, Scratch};

const SETTINGS: &str = r#"title = "Totals"
limits = { cpu_seconds = 60, output_mib = 0.01 }

[languages.shell]
files = ["total.sh"]
run = ["sh", "{build}/total.sh"]

[[groups]]
name = "files"
points = 50

[[groups]]
name = "errors"
points = 25

[[groups]]
name = "secret"
points = 25
hidden = true
"#;

/// Adds up the numbers in the file `$1`, prints the label `$2`, and writes the sum to sum.txt.
const RIGHT: &str = r#"[ -f "$1" ] || { echo "no file $1" >&2; exit 3; }
sum=0; while read n; do sum=$((sum + n)); done <"$1"
echo "Total of $2"
echo "sum $sum" >sum.txt
"#;

/// A blessed course whose cases use every part that a case can have.
fn totals() -> Scratch {
    let course = Scratch::exercise("total", SETTINGS);
    course.starter("total.sh", "").reference("total.sh", RIGHT);
    for (name, contents) in [
        (
            "files/two/case.toml",
            r#"args = ["input.txt", "two words"]"#,
        ),
        ("files/two/files/input.txt", "1\n2\n"),
        ("errors/absent/case.toml", "args = ['none.txt']\nexit = 3"),
        ("secret/big/case.toml", "args = ['Zebra.txt', 'Quagga']"),
        ("secret/big/files/Zebra.txt", "700700\n77\n"),
    ] {
        course.write(&format!("fixtures/total/{name}"), contents);
    }
    course.run("bless").success();
    course
}

fn changed(find: &str, replace: &str) -> String {
    common::edited(RIGHT, &[(find, replace)])
}

/// The verdict and the summary of the first failure of `source`.
fn first_failure(course: &Scratch, source: &str) -> String {
    let report = common::report(&mut course.check_file("mine.sh", source, ""));
    let mut cases = report["cases"].as_array().unwrap().iter();
    let case = cases.find(|case| case["failure"].is_object()).unwrap();
    let [verdict, summary] = [&case["verdict"], &case["failure"]["summary"]];
    format!(
        "{}: {}",
        verdict.as_str().unwrap(),
        summary.as_str().unwrap()
    )
}

#[test]
fn bless_writes_all_that_a_case_expects() {
    let course = totals();
    let read = |name| course.read(&format!("fixtures/total/{name}"));
    assert_eq!(read("files/two/output.txt"), "Total of two words\n");
    assert_eq!(read("files/two/written/sum.txt"), "sum 3\n");
    assert_eq!(read("errors/absent/stderr.txt"), "no file none.txt\n");
    assert_eq!(
        common::files_below(&course.path("fixtures/total/files")).len(),
        4
    );
    course.run("bless --check").success();
    course.run("verify").success();

    course.reference("total.sh", &changed("sum $sum", "sum: $sum"));
    let stale = contains("stale fixtures/total/files/two/written/sum.txt: line 1");
    course.run("bless --check").code(1).stdout(stale);
    course.reference("total.sh", &changed("sum.txt", "total.txt"));
    let gone = contains("written/sum.txt: the reference leaves no such file");
    course.run("bless").code(2).stderr(gone);
}

#[test]
fn a_failure_shows_the_command_line_the_files_and_the_channel() {
    let wrong = changed("sum + n", "sum - n");
    let text = common::stdout(&mut totals().check_file("mine.sh", &wrong, ""));
    insta::assert_snapshot!(common::tidy(&text));
}

#[test]
fn each_channel_and_the_exit_status_are_judged() {
    let course = totals();
    for (find, replace, told) in [
        (
            "sum.txt",
            "Sum.txt",
            "wrong_output: the file sum.txt was not written",
        ),
        (
            "no file",
            "No such file",
            r#"wrong_output: in standard error, expected "no", got "No such""#,
        ),
        (
            "exit 3",
            "exit 0",
            "wrong_output: your output is right, but the exit status is 0, and must be 3",
        ),
        (
            "exit 3",
            "exit 4",
            "crashed: your output is right, but the exit status is 4, and must be 3",
        ),
        (
            ">sum.txt",
            ">sum.txt; exit 2",
            "crashed: your output is right, but the exit status is 2, and must be 0",
        ),
    ] {
        assert_eq!(first_failure(&course, &changed(find, replace)), told);
    }
    course.edit("fixtures/total/errors/absent/case.toml", "3", "'nonzero'");
    course
        .check_file("mine.sh", &changed("exit 3", "exit 4"), "")
        .assert()
        .success();
    course
        .check_file("mine.sh", &changed("exit 3", "exit 0"), "")
        .assert()
        .code(1);
}

#[test]
fn unwritten_code_does_not_pass_for_an_error_exit() {
    let course = Scratch::tally();
    course.write("fixtures/tally/repeats/refuses/input.txt", "check\n");
    course.write(
        "fixtures/tally/repeats/refuses/case.toml",
        "exit = 'nonzero'",
    );
    assert_eq!(
        course.report("check --case refuses")["verdict"],
        "not_implemented"
    );
}

#[test]
fn a_written_file_that_is_a_link_or_is_huge_is_not_read() {
    let course = totals();
    let answer = course.path("fixtures/total/files/two/written/sum.txt");
    for (script, told) in [
        (
            format!("ln -s '{}' sum.txt", answer.display()),
            "the file sum.txt is a link, and links are not followed",
        ),
        (
            "mkfifo sum.txt".to_owned(),
            "the file sum.txt is not a plain file",
        ),
        (
            "exec head -c 100000 /dev/zero >sum.txt".to_owned(),
            "it wrote more than 0.01 MiB",
        ),
    ] {
        // Confined work cannot make a link at all, so this is the user's own program.
        course.write("mine.sh", format!("echo Total of two words; {script}"));
        let report = course.report("check total --exec 'sh mine.sh' --case files");
        assert_eq!(report["cases"][0]["failure"]["summary"], told);
    }
    course.write("mine.sh", RIGHT);
    for command in ["sh mine.sh", "true; sh mine.sh"] {
        course
            .run(&format!("check total --exec '{command}'"))
            .success();
    }
}

#[test]
fn a_hidden_cases_files_and_arguments_are_in_nothing_that_a_student_sees() {
    let course = totals();
    let leaky = "while read n; do echo $n; echo $n >&2; echo $n >sum.txt; done <\"$1\"; echo $@";
    course.write("download/ann.sh", leaky);
    course.write("download/bob.sh", RIGHT);
    let formats = ["text", "json", "junit", "github", "html"];
    let reports = formats.map(|format| format!("--report {format}=seen/{format}"));
    course
        .check_file("mine.sh", leaky, &reports.join(" "))
        .assert()
        .code(1);
    course.run("class total download --out out").success();
    course.run("init seen/workspace").success();
    course
        .run("export github total --out seen/repository")
        .success();
    let packed = fs::File::open(course.path("seen/repository/.github/grader/total/course.tar.gz"));
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(packed.unwrap()));
    archive.unpack(course.path("seen/exported")).unwrap();

    let has_secret = |file: &std::path::PathBuf| {
        let all = format!(
            "{} {}",
            file.display(),
            String::from_utf8_lossy(&fs::read(file).unwrap())
        );
        ["Zebra", "Quagga", "700700", "700777"]
            .iter()
            .any(|secret| all.contains(secret))
    };
    let seen = ["seen", "out/feedback"].map(|folder| common::files_below(&course.path(folder)));
    assert_eq!(seen.concat().into_iter().find(has_secret), None);
    assert!(has_secret(&course.path("out/results/ann.json")));
    assert_eq!(course.grades("id score"), ["ann | 0", "bob | 100"]);
    assert!(
        course
            .read("out/feedback/ann.html")
            .contains("fixtures/total/files/two/files/input.txt")
    );
    course.write("seen/workspace/exercises/total/total.sh", RIGHT);
    course
        .run("check --course seen/workspace")
        .success()
        .stdout(contains("75 of 75"));
}

#[test]
fn a_regrade_sees_a_changed_argument_or_data_file() {
    let course = totals();
    course.write("download/ann.sh", RIGHT);
    course.write("download/bob.sh", RIGHT);
    for (file, find, replace, score) in [
        ("files/two/case.toml", "two words", "two  words", "50"),
        ("secret/big/files/Zebra.txt", "77\n", "78\n", "25"),
    ] {
        course.run("class total download --out out").success();
        course.edit(&format!("fixtures/total/{file}"), find, replace);
        course.run("class total download --out out").success();
        assert_eq!(course.grades("score"), [score; 2]);
    }
}

#[test]
fn a_mistake_is_named_by_what_it_writes_to_a_file() {
    let course = totals();
    let mistake = "version = 1\n[[mistakes]]\nname = 'subtracts'\nsays = 'You subtract.'\n\
        edits = [{ find = 'sum + n', replace = 'sum - n' }]";
    course.write("solutions/total/mistakes.toml", mistake);
    course.run("bless").success();
    let named = |replace| {
        let report =
            common::report(&mut course.check_file("mine.sh", &changed("sum + n", replace), ""));
        common::mistakes(&report).join(" ")
    };
    assert_eq!([named("-n + sum"), named("sum * n")], ["subtracts", ""]);
}

#[test]
fn a_pair_of_files_is_a_case() {
    let course = Scratch::double();
    for (name, contents) in [
        ("a.in", "3\n"),
        ("a.ans", "6\n"),
        ("deep/b.1.in", "60\r\n"),
        ("deep/b.1.out", "120\r\n"),
        ("c.in", "4\n"),
    ] {
        course.write(&format!("fixtures/double/small/{name}"), contents);
    }
    let unblessed = contains("small/c.in: this case has no c.ans; `grader bless` writes it");
    course.run("check --solution").code(2).stderr(unblessed);
    course.run("bless").success();
    assert_eq!(course.read("fixtures/double/small/c.ans"), "8\n");
    course.run("verify").success();

    let wrong = common::double::SMALL_ONLY;
    let report = common::report(&mut course.check_file(
        "mine.sh",
        wrong,
        "--fixtures fixtures/double/small",
    ));
    let failed = &report["cases"][2];
    assert_eq!(
        (&report["score"], &failed["name"]),
        (&4.into(), &"deep/b.1".into())
    );
    let rerun = failed["failure"]["rerun"].as_str().unwrap();
    course
        .run(&rerun["grader ".len()..])
        .code(1)
        .stdout(contains("✗ b.1").and(contains("0 of 1")));

    course.write("fixtures/double/small/a.out", "6\n");
    course
        .run("check --solution")
        .code(2)
        .stderr(contains("both an .ans and an .out"));
}

#[test]
fn the_nearest_rule_for_comparing_counts() {
    let course = Scratch::double();
    let near = "read n; echo \"  $((n * 2)).04\"";
    let score = || common::report(&mut course.check_file("mine.sh", near, ""))["score"].take();
    let rule = "compare = { by = 'tokens', absolute_tolerance = 0.05 }\n";
    assert_eq!(score(), 0);
    course.edit(&course.settings(), "limits =", &format!("{rule}limits ="));
    assert_eq!(score(), 100);
    course.edit(
        &course.settings(),
        "points = 60\n",
        "points = 60\ncompare = { by = 'tokens' }\n",
    );
    assert_eq!(score(), 40);
    course.write("fixtures/double/small/one/case.toml", rule);
    assert_eq!(score(), 70);
    course.edit(
        &course.settings(),
        "points = 60\n",
        "points = 60\nscoring = 'all'\n",
    );
    let told = contains("0/60  1 of 2 cases passed; the points need all");
    course.check_file("mine.sh", near, "").assert().stdout(told);
}

#[test]
fn failures_that_are_all_in_white_space_are_called_so_once_at_the_top() {
    let course = Scratch::double();
    let top = "double: Doubling\n\nEvery failure is only in white space";
    let text = common::stdout(&mut course.check_file("mine.sh", "read n; printf $((n * 2))", ""));
    assert!(
        text.starts_with(top) && text.matches("Every failure").count() == 1,
        "{text}"
    );
    let text = common::stdout(&mut course.check_file("mine.sh", "printf 2", ""));
    assert!(
        !text.contains("Every failure") && text.contains("✗ small/one: wrong output"),
        "{text}"
    );
}

#[test]
fn a_bad_setting_is_refused_with_its_line() {
    let course = Scratch::double();
    for (line, cause) in [
        ("exit = 256", "`exit` is a number from 0 to 255"),
        ("compare = { by = 'words' }", "unknown variant `words`"),
        (
            "compare = { absolute_tolerance = -1 }",
            "a tolerance is a number that is 0 or more",
        ),
        (
            "compare = { checker = '../x.py' }",
            "`checker` is a file or a folder beside",
        ),
    ] {
        course.write(
            "fixtures/double/small/one/case.toml",
            format!("# A comment.\n{line}\n"),
        );
        course
            .run("check --solution")
            .code(2)
            .stderr(contains(format!("case.toml:2: {cause}")));
    }
}

#[test]
fn every_usual_line_end_in_a_fixture_is_a_line_end() {
    let each_line = "while read n; do echo $((n * 2)); done";
    for end in ["\r\n", "\r", "\r\r\n"] {
        let course = Scratch::double();
        course.case(
            "small/one",
            &format!("1{end}2{end}"),
            &format!("2{end}4{end}"),
        );
        let settings = course.read(&course.settings()).replace('\n', end);
        course.write(&course.settings(), settings);
        course
            .check_file("mine.sh", each_line, "")
            .assert()
            .success();
    }
}

#[test]
fn a_carriage_return_that_a_program_prints_is_no_line_end() {
    let course = Scratch::double();
    let verdict = |source| {
        common::report(&mut course.check_file("mine.sh", source, "--case small/one"))["verdict"]
            .take()
    };
    assert_eq!(verdict(r"printf '2\r'"), "wrong_output");
    course.case("small/one", "", "10%\r20%\r");
    assert_eq!(verdict(r"printf '10%%\r20%%\r'"), "passed");
}

#[test]
fn under_a_tolerance_a_program_is_judged_by_its_numbers() {
    let course = Scratch::double();
    let rule = "compare = { by = 'tokens', absolute_tolerance = 1e-6 }\nlimits =";
    course.edit(&course.settings(), "limits =", rule);
    course.case("small/one", "", "NaN x=Infinity 16 18446744073709551616\n");
    for (printed, told) in [
        ("nan x=inf 0x10 18446744073709551616", r#"got "x=inf 0x10""#),
        (
            "nan x=inf 1.6e1 18446744073709551615",
            ": off by 1, where 1e-6 is allowed",
        ),
    ] {
        let failure = first_failure(&course, &format!("echo {printed}"));
        assert!(failure.ends_with(told), "{failure}");
    }
}
