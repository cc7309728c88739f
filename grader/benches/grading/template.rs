//! What a template's trials add to grading right work on its stored cases.

use crate::common::Scratch;
use crate::cost::{self, beside, measure, median};

const ROUNDS: usize = 7;

const PROGRAMS: [(&str, &str, &str); 3] = [
    (
        "c",
        "main.c",
        r#"#include <stdio.h>
int main(void) {
    int a, b, c;
    scanf("%d %d %d", &a, &b, &c);
    printf("%d\n", a > b && a > c ? a : b > c ? b : c);
}"#,
    ),
    ("python", "main.py", "print(max(map(int, input().split())))"),
    (
        "java",
        "Main.java",
        "public class Main {
    public static void main(String[] args) {
        var in = new java.util.Scanner(System.in);
        System.out.println(Math.max(in.nextInt(), Math.max(in.nextInt(), in.nextInt())));
    }
}",
    ),
];

const TEMPLATE: &str = r#"[[groups]]
name = "random"
kind = "generated"
input = "{first} {second} {third}\n"
values = { first = "-20..20", second = "-20..20", third = "-20..20" }"#;

pub fn beside_stored_cases(_: &Scratch) {
    cost::print_headings(
        "Right work | CPU time with the template | With four stored cases alone | Ratio",
    );
    for (language, file, source) in PROGRAMS {
        let courses = [TEMPLATE, ""].map(|more| {
            let stored = "[[groups]]\nname = 'stored'\npoints = 100";
            let settings = format!(
                "title = 'Largest'\nlanguages.{language}.files = ['{file}']\n{stored}\n{more}"
            );
            let course = Scratch::exercise("largest", &settings);
            course.reference(file, source);
            for n in 3..7 {
                course.case(
                    &format!("stored/{n}"),
                    &format!("1 {n} 2\n"),
                    &format!("{n}\n"),
                );
            }
            course
        });
        let check = |course: &Scratch| measure(&mut course.process("check --solution"), 0).cpu;
        // The trials are drawn and answered once for the course, and not for each student.
        check(&courses[0]);
        let rounds = (0..ROUNDS).map(|_| (check(&courses[0]), check(&courses[1])));
        let (with, without): (Vec<_>, Vec<_>) = rounds.unzip();
        println!("| {file} | {} |", beside(median(with), median(without)));
    }
}
