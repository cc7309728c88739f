//! What a case costs as a dialogue, beside the same case with input.txt and output.txt.

use crate::common::Scratch;
use crate::cost::{self, beside, measure, median};

const ROUNDS: usize = 5;
const CASES: usize = 40;

const PROGRAMS: [(&str, &str, &str); 2] = [
    (
        "c",
        "main.c",
        r#"#include <stdio.h>
int main(void) {
    int sum = 0, n;
    for (int i = 0; i < 3; i++) { printf("Number: "); scanf("%d", &n); sum += n; }
    printf("%d\n", sum);
}"#,
    ),
    (
        "python",
        "main.py",
        r#"print(sum(int(input("Number: ")) for _ in range(3)))"#,
    ),
];

pub fn beside_plain_cases(_: &Scratch) {
    cost::print_headings("Work | CPU time of dialogues | Of plain cases | Ratio");
    for (language, file, source) in PROGRAMS {
        let settings = format!(
            "title = 'Sum'\nlanguages.{language}.files = ['{file}']\ngroups = [\
            {{ name = 'typed', points = 50 }}, {{ name = 'plain', points = 50 }}]"
        );
        let course = Scratch::exercise("sum", &settings);
        course.reference(file, source);
        for n in 0..=CASES {
            let sum = n + 3;
            let screen = format!("Number: [[{n}]]\nNumber: [[1]]\nNumber: [[2]]\n{sum}\n");
            course.write(&format!("fixtures/sum/typed/{n}/dialogue.txt"), screen);
            let printed = format!("Number: Number: Number: {sum}\n");
            course.case(&format!("plain/{n}"), &format!("{n}\n1\n2\n"), &printed);
        }
        let check = |cases: &str| {
            let mut check = course.process(&format!("check --solution --case {cases}"));
            measure(&mut check, 0).cpu
        };
        // Less a run of the first case, which has the same build and start.
        let cost = |group| check(group).saturating_sub(check(&format!("{group}/0")));
        cost("plain");
        let rounds = (0..ROUNDS).map(|_| (cost("typed"), cost("plain")));
        let (typed, plain): (Vec<_>, Vec<_>) = rounds.unzip();
        let figures = beside(median(typed), median(plain));
        println!("| {CASES} cases of {file} | {figures} |");
    }
}
