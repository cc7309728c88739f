//! The generator's trials keep to the ladder, and their tags agree with what the program prints.

use std::sync::LazyLock;

use assert_cmd::cargo::cargo_bin_cmd;

struct Trial {
    input: String,
    /// The topic, and then the tags.
    labels: Vec<String>,
    answer: String,
}

impl Trial {
    fn has(&self, tag: &str) -> bool {
        self.labels.iter().any(|own| own == tag)
    }
}

fn printed(command: &mut assert_cmd::Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

static TRIALS: LazyLock<Vec<Trial>> = LazyLock::new(|| {
    let (mut inputs, mut labels) = (vec![String::new()], Vec::new());
    for line in printed(cargo_bin_cmd!("solver-generator").args(["7", "1"])).split_inclusive('\n') {
        if let Some(line) = line.strip_prefix("%% ") {
            labels.push(line.trim_end().split(" | ").map(String::from).collect());
            inputs.push(String::new());
        } else {
            *inputs.last_mut().unwrap() += line;
        }
    }
    let output = printed(cargo_bin_cmd!("solver-solution").write_stdin(inputs.concat()));
    let answers = output.split("> SUDOKU").skip(1).map(String::from);
    let parts = inputs.into_iter().zip(labels).zip(answers);
    let trials = parts.map(|((input, labels), answer)| Trial {
        input,
        labels,
        answer,
    });
    trials.collect()
});

#[test]
fn tags_agree_with_the_answers() {
    for trial in TRIALS.iter() {
        for (tag, words) in [
            ("givens clash", "\nError: "),
            ("the grid gets solved", "\nSolution: "),
            ("the answer is `Impossible`", "\nMission Impossible!"),
            ("the trace is shown", "\n----"),
        ] {
            // The driver answers this without `solve`, so no tag speaks of how it ends.
            let is_untold = trial.input.contains("STEPS=0") && tag == "the grid gets solved";
            let agrees = trial.has(tag) == trial.answer.contains(words);
            assert!(agrees || is_untold, "{tag}: {}", trial.input);
        }
    }
}

#[test]
fn every_unit_has_a_clash_and_a_traced_hidden_single() {
    for kind in ["row", "column", "block"] {
        for number in 1..=9 {
            let clash = format!("the first clash is in {kind} {number}");
            assert!(TRIALS.iter().any(|trial| trial.has(&clash)), "{clash}");
            let single = format!("the first step shown is a hidden single in {kind} {number}");
            let mut traced = TRIALS
                .iter()
                .filter(|trial| trial.has("the trace is shown"));
            let trial = traced.find(|trial| trial.has(&single)).expect(&single);
            let step = trial.answer.lines().find(|line| line.starts_with('('));
            assert!(step.unwrap().ends_with(&format!("(unique on this {kind})")));
        }
    }
}

#[test]
fn a_hidden_single_can_be_found_by_luck() {
    let is_lucky = |trial: &Trial| {
        let mut digits = trial.input.split_whitespace().skip(3);
        let gap = digits.position(|digit| digit == "0");
        let (_, after) = trial.answer.split_once("///").unwrap();
        after.split_whitespace().nth(gap.unwrap()) == Some("1")
    };
    let tags = ["stopping-early", "the first step shown is a hidden single"];
    let own = TRIALS
        .iter()
        .filter(|one| tags.iter().all(|tag| one.has(tag)));
    let single_steps = own.filter(|trial| trial.input.ends_with(" STEPS=1\n"));
    assert!(single_steps.filter(|trial| is_lucky(trial)).count() >= 3);
}

#[test]
fn a_topic_needs_no_later_rung() {
    for (topic, later) in [
        ("clashes", "a step is taken"),
        ("candidates", "a step is taken"),
        ("naked-singles", "the first step shown is a hidden single"),
        ("naked-singles", "STEPS is 1 or more"),
        ("hidden-singles", "a guess is made"),
        ("hidden-singles", "STEPS is 1 or more"),
        ("guessing", "STEPS is 1 or more"),
        ("stopping-early", "the grid is not 9×9"),
    ] {
        assert!(TRIALS.iter().any(|trial| trial.has(later)), "{later}");
        let mut own = TRIALS.iter().filter(|trial| trial.has(topic));
        assert!(!own.any(|trial| trial.has(later)), "{topic}: {later}");
    }
}
