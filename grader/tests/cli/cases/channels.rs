//! Cases with arguments, files and an exit status.

use std::fs;

use predicates::str::contains;

use super::{RIGHT, changed, first_failure, totals};
use crate::common::{self, Scratch};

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
            "wrong_output: the output is right, but the exit status is 0, and must be 3",
        ),
        (
            "exit 3",
            "exit 4",
            "crashed: the output is right, but the exit status is 4, and must be 3",
        ),
        (
            ">sum.txt",
            ">sum.txt; exit 2",
            "crashed: the output is right, but the exit status is 2, and must be 0",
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
    course
        .run("class total download --out out --allow-unconfined")
        .success();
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
        course
            .run("class total download --out out --allow-unconfined")
            .success();
        course.edit(&format!("fixtures/total/{file}"), find, replace);
        course
            .run("class total download --out out --allow-unconfined")
            .success();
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
