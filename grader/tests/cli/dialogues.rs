//! Programs that ask for their input: dialogue.txt, `prompts = "any"`, and prompts in other cases.

use predicates::str::contains;
use serde_json::Value;

use crate::common::landlock::without_tracing;
use crate::common::{self, Scratch, assert_has};

const PARITY: &str = "Number: [[-3]]\nToo small\nNumber: [[0]]\nToo small\nNumber: [[7]]\nodd\n";
const SHELL: &str = "shell = { files = ['main.sh'], run = ['sh', '{build}/main.sh'] }";
const PET: &str = r#"printf 'Pet: '; read pet; printf 'Age: '; read age
echo "$pet is $((7 * age))""#;
const PET_SCREEN: &str = "Pet: [[Bo]]\nAge: [[1]]\nBo is 7\n";

/// A program for [`PARITY`] in each language. Each refuses numbers up to 0, and never looks for
/// the end of its input.
const ASKING: [(&str, &str, &str); 5] = [
    (
        "rust",
        "src/main.rs",
        r#"use std::io::{self, Write};
fn main() {
    loop {
        print!("Number: ");
        io::stdout().flush().unwrap();
        let mut line = String::new();
        io::stdin().read_line(&mut line).unwrap();
        let n: i32 = line.trim().parse().unwrap_or(0);
        if n > 0 { return println!("{}", if n % 2 == 1 { "odd" } else { "even" }); }
        println!("Too small");
    }
}"#,
    ),
    (
        "c",
        "main.c",
        r#"#include <stdio.h>
int main(void) {
    int n = 0;
    while (printf("Number: "), scanf("%d", &n), !(n > 0)) puts("Too small");
    puts(n % 2 ? "odd" : "even");
}"#,
    ),
    (
        "cpp",
        "main.cpp",
        r#"#include <iostream>
int main() {
    int n = 0;
    while (std::cout << "Number: ", std::cin >> n, !(n > 0)) std::cout << "Too small\n";
    std::cout << (n % 2 ? "odd\n" : "even\n");
}"#,
    ),
    (
        "python",
        "main.py",
        r#"while not (n := int(input("Number: "))) > 0:
    print("Too small")
print("odd" if n % 2 else "even")"#,
    ),
    (
        "java",
        "Main.java",
        r#"public class Main {
    public static void main(String[] args) {
        var in = new java.util.Scanner(System.in);
        while (true) {
            System.out.print("Number: ");
            int n = in.nextInt();
            if (n > 0) { System.out.println(n % 2 == 1 ? "odd" : "even"); return; }
            System.out.println("Too small");
        }
    }
}"#,
    ),
];

/// `keys` stand at the top of exercise.toml.
fn exercise(language: &str, keys: &str) -> Scratch {
    let settings = format!(
        "title = 'Asking'\nlimits = {{ cpu_seconds = 20, output_mib = 0.1 }}\n{keys}\n\
        languages.{language}\n[[groups]]\nname = 'all'\npoints = 100\n"
    );
    Scratch::exercise("ask", &settings)
}

fn pet(keys: &str) -> Scratch {
    let course = exercise(SHELL, keys);
    course.reference("main.sh", PET);
    course.write("fixtures/ask/all/bo/dialogue.txt", PET_SCREEN);
    course
}

fn grade(course: &Scratch, file: &str, source: &str) -> Value {
    let file = file.trim_start_matches("src/");
    common::report(&mut course.check_file(file, source, ""))
}

fn failure(course: &Scratch, file: &str, source: &str) -> Value {
    grade(course, file, source)["cases"][0]["failure"].take()
}

/// `DIALOGUE_ROUNDS` sets how many times the dialogue is played.
fn asks_until_it_is_satisfied((language, file, source): (&str, &str, &str)) {
    let rounds = std::env::var("DIALOGUE_ROUNDS").map_or(4, |text| text.parse().unwrap());
    let course = exercise(&format!("{language}.files = ['{file}']"), "");
    for round in 0..rounds {
        // Each is a run of its own, since no two have the same input.
        let screen = PARITY.replace("-3", &format!("-{round}"));
        course.write(&format!("fixtures/ask/all/{round}/dialogue.txt"), screen);
    }
    let report = grade(&course, file, source);
    assert_eq!(
        common::verdicts(&report),
        vec!["passed"; rounds],
        "{report:#}"
    );

    let greedy = common::edited(source, &[("> 0", "> 9")]);
    let mut check = course.check_file(file.trim_start_matches("src/"), &greedy, "--case all/0");
    let told = common::stdout(&mut check);
    assert_has(&told, "it asks for more input than the case has");
    assert_has(&told, "Number: [[7]]");
}

#[test]
fn a_dialogue_is_played_with_rust() {
    asks_until_it_is_satisfied(ASKING[0]);
}

#[test]
#[ignore = "needs gcc, g++, Python and a JDK"]
fn a_dialogue_is_played_with_every_other_language() {
    ASKING[1..]
        .iter()
        .copied()
        .for_each(asks_until_it_is_satisfied);
}

#[test]
fn a_failure_shows_the_screen_and_says_when_the_program_asked_out_of_turn() {
    let course = pet("");
    assert_eq!(grade(&course, "mine.sh", PET)["score"], 100);
    let wrong = PET.replace('7', "8");
    let shown = common::tidy(&common::stdout(
        &mut course.check_file("mine.sh", &wrong, ""),
    ));
    insta::assert_snapshot!(shown);
    for (script, summary) in [
        (
            r"printf 'Pet: [[Bo]]\nAge: [[1]]\nBo is 7\n'",
            r#"it ends without asking for the input "Bo""#,
        ),
        (
            "printf 'Age: '; read a; printf 'Pet: '; read p; echo Bo is 7",
            r#"it asks in another order: "Age:" comes before "Pet:""#,
        ),
        (
            "read p; read a; echo Pet: Age: Bo is 7",
            r#"it reads "Bo" before "Pet:" is shown"#,
        ),
        (
            &format!("{PET}; printf 'Again? '; read more; exit 0"),
            "it asks for more input than the case has",
        ),
        (
            &format!("{PET}; until read more; do :; done"),
            "it asks for more input than the case has",
        ),
    ] {
        let failure = failure(&course, "mine.sh", script);
        assert_eq!(failure["summary"], summary, "{failure:#}");
    }
}

#[test]
fn a_child_a_slow_reader_and_a_long_line_make_no_difference() {
    let course = exercise(SHELL, "");
    let (long, flood) = ("x".repeat(9000), "y\n".repeat(40_000));
    let screen = format!("{flood}> [[{long}]]\n9001\n> [[\u{3}\u{4}\u{7f}]]\n4\n");
    course.write("fixtures/ask/all/long/dialogue.txt", screen);
    let script = "test -t 0 && test -t 1 && yes | head -n 40000
        printf '> '; sleep 0.1; head -n 1 | wc -c; printf '> '; cat /dev/stdin | wc -c";
    let report = grade(&course, "mine.sh", script);
    assert_eq!(report["score"], 100, "{report:#}");
}

#[test]
fn free_prompts_may_have_any_wording_but_the_answer_may_not() {
    let course = pet("compare = { prompts = 'any' }");
    course.case("all/plain", "Rex\n3\n", "Rex is 21\n");
    for (script, score) in [
        (PET, 100),
        (&PET.replace("Pet: ", "What is its name? "), 100),
        ("read pet; read age; echo $pet is $((7 * age))", 100),
        (&PET.replace('7', "8"), 0),
        (&PET.replace("echo ", "echo maybe "), 0),
    ] {
        assert_eq!(
            grade(&course, "mine.sh", script)["score"],
            score,
            "{script}"
        );
    }
}

#[test]
fn where_reads_are_not_seen_the_outputs_are_compared_in_order() {
    for (keys, own_wording) in [("", 0), ("compare = { prompts = 'any' }", 100)] {
        let course = pet(keys);
        for (script, score) in [
            (PET, 100),
            (&PET.replace("Pet: ", "Name? "), own_wording),
            (&PET.replace('7', "8"), 0),
        ] {
            course.write("mine.sh", script);
            assert_eq!(course.report("check --exec 'sh mine.sh'")["score"], score);
        }
    }
}

#[test]
fn where_tracing_is_forbidden_a_student_can_check_but_no_grade_is_given() {
    let course = pet("");
    course.write("download/ann/main.sh", PET);
    without_tracing(|| {
        assert_eq!(grade(&course, "mine.sh", PET)["score"], 100);
        course.run("class ask download --out out").failure();
    });
    assert_eq!(course.grades("score verdict"), [" | grader_error"]);
}

#[test]
fn bless_fills_in_a_dialogue_and_keeps_free_prompts_out_of_an_output() {
    let course = pet("compare = { prompts = 'any' }");
    course.case("all/plain", "Rex\n3\n", "Pet: Age: Rex is 21\n");
    let has_prompts = contains("all/plain does; take them out with: grader bless ask");
    course.run("verify").code(2).stdout(has_prompts);
    let file = "fixtures/ask/all/bo/dialogue.txt";
    course.write(file, "[[Bo]]\r\n[[1]]");
    let unblessed = contains("dialogue.txt: it has only typed lines");
    course.run("check --solution").code(2).stderr(unblessed);
    course.run("bless").success();
    assert_eq!(course.read(file), PET_SCREEN);
    assert_eq!(
        course.read("fixtures/ask/all/plain/output.txt"),
        "Rex is 21\n"
    );
    course.run("verify").success();
    course.run("init students").success();
    let mut check = course.check_file("mine.sh", PET, "--course students");
    check.assert().success();

    course.write(file, "[[Bo]]\n[[1]]\n[[more]]\n");
    let unread = contains("the reference ends without asking for the last 1 typed line");
    course.run("bless").code(2).stderr(unread);
    course.write("fixtures/ask/all/bo/input.txt", "");
    let both = contains("in place of input.txt, and the case has both");
    course.run("check --solution").code(2).stderr(both);
}

#[test]
fn an_output_that_is_a_transcript_is_known_as_one() {
    let course = exercise(SHELL, "");
    course.reference("main.sh", PET);
    course.case("all/bo", "Bo\n1\n", "Pet: Bo\nAge: 1\nBo is 7\n");
    let told = failure(&course, "mine.sh", PET).to_string();
    assert_has(&told, "the expected output has the input in it too");
    let remedy = "Rename it to dialogue.txt";
    course.run("verify").code(2).stdout(contains(remedy));
    course.run("bless").code(2).stderr(contains(remedy));
}

#[test]
fn in_an_ordinary_case_a_prompt_is_blamed_only_if_nothing_else_is_wrong() {
    let course = exercise(SHELL, "");
    let asking = "printf 'Give a number: '; read n; echo even";
    for (expected, script, summary) in [
        (
            "even\n",
            asking,
            r#"the answer is right, but the prompt "Give a number: " is extra"#,
        ),
        (
            "Number: even\n",
            asking,
            r#"the output differs only where it asks "Give a number: ""#,
        ),
        ("not even\n", asking, "expected"),
        ("even\n", "read n; echo not even", "expected"),
    ] {
        course.case("all/one", "4\n", expected);
        let failure = failure(&course, "mine.sh", script);
        let told = failure["summary"].as_str().unwrap();
        assert!(told.starts_with(summary), "{failure:#}");
    }
}

#[test]
#[ignore = "needs gcc and Python"]
fn an_own_prompt_and_endless_asking_are_named_in_an_ordinary_case() {
    let course = exercise("python.files = ['main.py']", "");
    course.case("all/one", "255\n", "ff\n");
    let source = "n = int(input('Give a whole number: '))\nprint(format(n, 'x'))";
    let told = failure(&course, "main.py", source);
    assert_has(&told.to_string(), "the answer is right, but the prompt");
    assert_eq!(told["location"]["line"], 1);

    let course = exercise("c.files = ['main.c']", "");
    course.case("all/one", "0\n", "Number: even\n");
    let told = failure(&course, "main.c", ASKING[1].2);
    assert_eq!(told["summary"], "it asks for more input than the case has");
}

#[test]
fn run_lets_the_student_type() {
    let course = pet("");
    course.write("fixtures/ask/all/other/dialogue.txt", PET_SCREEN);
    let mut run = course.grader("run --solution");
    let typed = run.write_stdin("Tom\n2\n").assert().success();
    typed.stdout("Pet: Age: Tom is 14\n");
}
