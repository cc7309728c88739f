//! Trials: topics, conditions, practice, and work that varies or keeps state.

use predicates::str::contains;
use serde_json::{Value, json};

use crate::common::{Scratch, assert_has, mistakes, printed, report, stdout, verdicts};

const SETTINGS: &str = r#"title = "Doubling"
generator = ["sh", "generate.sh"]
limits = { cpu_seconds = 60 }

[languages.shell]
files = ["answer.sh"]
run = ["sh", "{build}/answer.sh"]

[[groups]]
name = "shown"
points = 70

[[groups]]
name = "generated"
kind = "generated"
points = 30
count = 1
topics = ["negative", "small", "large"]
"#;

/// 20 numbers for each topic, which depend on the seed's last three digits.
const GENERATOR: &str = r#"start=$((1$(echo "00$1" | tail -c 4) % 70 + 10))
for n in $(seq $start $((start + 19))); do
    parity=odd; [ $((n % 2)) = 0 ] && parity=even
    printf '%s\n' "-$n" "%% negative | the number is negative | the number is $parity"
    printf '%s\n' "$n" "%% small | the number is small | the number is $parity"
    printf '%s\n' "70$n" "%% large | the number is large | the number is $parity"
done
"#;

const MISTAKES: &str = r#"version = 1
[[mistakes]]
name = "no-negatives"
says = "You forget the negative numbers."
when = ["the number is negative"]
unless = ["the number is small"]
source = "mistakes/crashes.sh"
"#;

const ODD_AND_LARGE: &str = "[ $n -gt 999 ] && [ $((n % 2)) = 1 ] && n=0";

/// The right answer, but that it does `first` with each number `$n`.
fn answer(first: &str) -> String {
    format!("while read n; do\n{first}\necho $((n * 2))\ndone\n")
}

fn course() -> Scratch {
    let course = Scratch::exercise("double", SETTINGS);
    course
        .starter("answer.sh", "# Yours.\n")
        .reference("answer.sh", &answer(""))
        .reference("generate.sh", GENERATOR)
        .case("shown/1-one", "1\n", "2\n")
        .case("shown/2-two", "2\n", "4\n")
        .case("shown/3-minus", "-3\n", "-6\n");
    course
}

fn grade(course: &Scratch, first: &str) -> Value {
    report(&mut course.check_file("answer.sh", &answer(first), ""))
}

fn conditions(report: &Value) -> Vec<&str> {
    let all = report["conditions"].as_array().unwrap().iter();
    all.map(|one| one["says"].as_str().unwrap()).collect()
}

#[test]
fn a_defect_costs_its_topic_and_is_told_with_its_count_and_an_example() {
    let course = course();
    assert_eq!(grade(&course, "")["score"], 100);
    let report = grade(&course, ODD_AND_LARGE);
    assert_eq!(report["score"], 90);
    assert_eq!(verdicts(&report)[3..], ["passed", "passed", "wrong_output"]);
    let says = "You fail whenever the number is large and the number is odd (50 of 50 tries).";
    assert_eq!(conditions(&report), [says]);
    let condition = &report["conditions"][0];
    assert_eq!(
        condition["tags"],
        json!(["the number is large", "the number is odd"])
    );
    assert_eq!(condition["failed"], 50);
    let example: u32 = condition["example"]
        .as_str()
        .unwrap()
        .trim()
        .parse()
        .unwrap();
    assert!(example > 999 && example % 2 == 1, "{example}");
    assert_eq!(report["varies"], false);

    for format in ["text", "junit", "github", "html"] {
        let flags = format!("--format {format}");
        let check = &mut course.check_file("answer.sh", &answer(ODD_AND_LARGE), &flags);
        assert_has(&stdout(check), says);
    }
}

#[test]
fn a_crash_hides_no_later_trial_and_each_further_defect_costs_more() {
    let crash = "[ $n -gt 9 ] && [ $n -lt 999 ] && exit 3";
    let report = grade(&course(), &format!("{crash}\n{ODD_AND_LARGE}"));
    assert_eq!(
        verdicts(&report)[3..],
        ["passed", "crashed", "wrong_output"]
    );
    assert_eq!(report["score"], 80);
    let told = conditions(&report).concat();
    assert_has(&told, "whenever the number is small (");
    assert_has(&told, "large and the number is odd (");
}

#[test]
fn a_tag_that_every_trial_has_is_never_told() {
    let course = course();
    let generator = GENERATOR.replace("is $parity", "is $parity | a number is doubled");
    course.reference("generate.sh", &generator);
    assert_eq!(conditions(&grade(&course, "n=0")), [""; 0]);
    let told = conditions(&grade(&course, ODD_AND_LARGE)).concat();
    assert_has(
        &told,
        "whenever the number is large and the number is odd (",
    );
}

#[test]
fn a_skipped_topic_can_refute_a_condition_but_never_gives_one() {
    let course = course_with_namesakes();
    let (own, waiting) = ("name = 'negative'", "name = 'negative'\nneeds = ['small']");
    course.edit(&course.settings(), own, waiting);
    let odd = "[ $((n % 2)) != 0 ] && n=0";
    let tags = |first: &str| {
        let report = grade(&course, first);
        let all = report["conditions"].as_array().unwrap().iter();
        all.map(|one| one["tags"].clone()).collect::<Value>()
    };
    let everywhere = format!("[ $n -lt 0 ] && n=0; {odd}");
    assert_eq!(tags(&everywhere), json!([["the number is odd"]]));
    assert_eq!(
        tags(&format!("[ $n -gt 0 ] && {odd}")),
        json!([
            ["the number is large", "the number is odd"],
            ["the number is small", "the number is odd"]
        ])
    );
}

#[test]
fn one_pass_on_a_further_seed_refutes_a_condition() {
    let course = course();
    // Only the second further seed has this number.
    let rare = "[ $(($1 >> 48)) = 2 ] && printf '%s\\n' 9999 '%% large | the number is large'\n:";
    course.reference("generate.sh", &format!("{GENERATOR}{rare}"));
    let told = |first: &str| conditions(&grade(&course, first)).concat();
    assert_has(
        &told("[ $n -gt 999 ] && n=0"),
        "whenever the number is large (61 of 61",
    );
    let refuted = told("[ $n -gt 999 ] && [ $n != 9999 ] && n=0");
    assert!(!refuted.contains("is large ("), "{refuted}");
}

#[test]
fn a_stray_line_is_blamed_on_the_trial_that_printed_it() {
    let report = grade(&course(), "[ $n -gt 999 ] && echo large");
    assert_eq!(verdicts(&report)[3..], ["passed", "passed", "wrong_output"]);
}

/// Two of its topics have a visible group of their name.
fn course_with_namesakes() -> Scratch {
    let course = course();
    let more = "name = 'small'\npoints = 20\n[[groups]]\nname = 'negative'\npoints = 20\n\
        [[groups]]\nname = 'shown'\npoints = 30";
    course.edit(&course.settings(), "name = \"shown\"\npoints = 70", more);
    course
        .case("small/1", "1\n", "2\n")
        .case("negative/1", "-3\n", "-6\n");
    course
}

#[test]
fn state_kept_between_trials_fails_each_topic_that_it_spoils() {
    let report = grade(&course(), "n=$((n + ${seen:-0})); seen=1");
    assert_eq!(report["score"], 70);
    assert_eq!(conditions(&report), [""; 0]);
    let failure = &report["cases"][3]["failure"];
    assert_has(failure["advice"].as_str().unwrap(), "something is kept");
}

#[test]
fn state_that_shows_only_after_many_trials_or_as_a_limit_is_told_too() {
    for state in [
        "[ $seen -gt 3 ] && n=77",
        "[ $seen -gt 1 ] && n=77; trap '[ $seen != 2 ] || yes' EXIT",
    ] {
        let report = grade(&course(), &format!("seen=$((seen + 1)); {state}"));
        let cases = report["cases"].as_array().unwrap();
        let advice = cases
            .iter()
            .find_map(|case| case["failure"]["advice"].as_str());
        assert_has(advice.expect(state), "something is kept");
    }
}

#[test]
fn output_that_varies_is_told_so_and_gets_no_condition_by_chance() {
    let course = course();
    let noise = "[ $n -lt 0 ] && n=$$";
    let report = grade(&course, &format!("{ODD_AND_LARGE}\n{noise}"));
    assert_eq!(report["varies"], true);
    assert_eq!(conditions(&report), [""; 0]);
    assert_eq!(mistakes(&report), [""; 0]);
    // Stored cases are enough to tell.
    let text = stdout(&mut course.check_file("answer.sh", &answer(noise), "--case shown"));
    assert_has(&text, "Your output varies");
}

#[test]
fn the_score_is_the_same_without_diagnosis() {
    let course = course_with_namesakes();
    for first in [
        "",
        ODD_AND_LARGE,
        "[ $n -gt 9 ] && [ $n -lt 999 ] && exit 3",
        "[ $n -gt 999 ] && echo large",
        "n=$((n + ${seen:-0})); seen=1",
        "case $n in 1|2|-3) ;; *) n=0;; esac",
    ] {
        let told = grade(&course, first);
        let plain = report(&mut course.check_file("answer.sh", &answer(first), "--no-diagnosis"));
        assert_eq!(plain["groups"], told["groups"], "{first}");
        assert_eq!(verdicts(&plain), verdicts(&told), "{first}");
        assert_eq!(conditions(&plain), [""; 0]);
    }
}

#[test]
fn a_diagnosis_that_cannot_be_made_does_not_cost_the_score() {
    let course = course();
    let only_graded_seed = "[ $(($1 >> 48)) = 0 ] || exit 1";
    course.reference("generate.sh", &format!("{only_graded_seed}\n{GENERATOR}"));
    let report = grade(&course, ODD_AND_LARGE);
    assert_eq!(report["score"], 90);
    assert_eq!(conditions(&report), [""; 0]);
}

#[test]
fn a_whole_wrong_solution_that_crashes_names_work_that_fails_its_trials_in_another_way() {
    let course = course();
    course
        .reference("mistakes.toml", MISTAKES)
        .reference("mistakes/crashes.sh", &answer("[ $n -lt 0 ] && exit 3"));
    course.run("bless").success();
    course.run("verify").success();
    let work = answer("[ $n -lt 0 ] && n=0\n[ $n -gt 999 ] && n=5");
    let text = stdout(&mut course.check_file("answer.sh", &work, ""));
    assert_has(&text, "Likely mistake: You forget the negative numbers.");
    // Work that fails the small numbers too has a wider defect.
    assert_eq!(mistakes(&grade(&course, "[ $n -lt 999 ] && n=0")), [""; 0]);

    course.edit("solutions/double/mistakes.toml", "is small", "is tiny");
    let misspelt = contains("mistakes.toml:3: no trial of a visible group has all the tags");
    course.run("bless").code(2).stderr(misspelt);
}

#[test]
fn a_workspace_practises_on_trials_that_tell_nothing_of_the_seed() {
    let (course, file) = (course(), "fixtures/double/generated.practice.json");
    course.run("init home").success();
    course.edit("fixtures/course.toml", "20060403", "7");
    course.run("init other").success();
    assert_eq!(
        course.read(&format!("home/{file}")),
        course.read(&format!("other/{file}"))
    );

    course.write("home/exercises/double/answer.sh", answer(ODD_AND_LARGE));
    let report = course.report("--course home check");
    assert_eq!(
        (&report["score"], &report["max_score"]),
        (&90.into(), &100.into())
    );
    assert_eq!(report["groups"][1]["practice"], true);
    assert_has(conditions(&report)[0], "(20 of 20 tries)");

    // No grade rests on them.
    course.write("in/ann/answer.sh", answer(""));
    let class = course.run("--course home class double in --out out --allow-unconfined");
    assert_has(&printed(&class), "lacks the cases of group `generated`");

    course.write(&format!("home/{file}"), "{");
    let damaged = contains("generated.practice.json:1: this file is damaged");
    course.run("--course home check").code(2).stderr(damaged);
}

#[test]
fn a_hidden_groups_trials_and_conditions_stay_hidden() {
    let course = course();
    course.append(&course.settings(), "hidden = true\n");
    let report = grade(&course, ODD_AND_LARGE);
    assert_eq!(
        (&report["score"], conditions(&report).len()),
        (&90.into(), 0)
    );
    course.run("init home").success();
    assert!(
        !course
            .path("home/fixtures/double/generated.practice.json")
            .exists()
    );
}

#[test]
fn a_course_whose_trials_cannot_be_told_apart_is_refused() {
    let course = course();
    course.reference("answer.sh", &answer("echo twice"));
    let cause = contains("20 trials of `generated/negative` falls into 40 parts");
    course.run("check --solution").code(2).stderr(cause);
    course.edit(&course.settings(), "\"small\", ", "\"large\", ");
    let cause = contains("group `generated` has the topic `large` twice");
    course.run("check --solution").code(2).stderr(cause);
}
