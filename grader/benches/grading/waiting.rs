//! The two longest waits of a student, beside grading right work.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::common::Scratch;
use crate::cost::{self, Cost, beside, measure, median};
use crate::{peer, work};

const ROUNDS: usize = 5;
const HEADINGS: &str = "Command | CPU time | Right work | Ratio | Wall time | Right work | Ratio";

/// `grader init` of the built-in course, with an empty cache.
pub fn first_init(course: &Scratch) {
    let init = || {
        let home = Scratch::empty();
        let mut init = home.process("init mine");
        peer::as_from_a_shell(&mut init).env("GRADER_CACHE", home.path("cache"));
        measure(&mut init, 0)
    };
    compare(course, &[("The first `init`", &init)]);
}

/// Work whose `check` never returns. A case of `sudoku` has one second, so seconds are time limits.
pub fn endless_loop(course: &Scratch) {
    let endless = |flags| check(course, &work::rust_endless(), flags);
    let (stopped, whole) = (
        || measure(&mut endless(""), 1),
        || measure(&mut endless("--keep-going"), 1),
    );
    compare(
        course,
        &[("`check`", &stopped), ("`check --keep-going`", &whole)],
    );
    let told = median((0..ROUNDS).map(|_| until_told(&mut endless(""))));
    println!("\nThe first time-out is told after {told:.1?}.");
}

fn check(course: &Scratch, source: &str, flags: &str) -> Command {
    course.write("lib.rs", source);
    let mut check = course.process(&format!("check --submission lib.rs {flags}"));
    peer::as_from_a_shell(&mut check).env("GRADER_CACHE", course.path("cache"));
    check
}

/// Right work is graded before each round, so both meet the same noise.
fn compare(course: &Scratch, commands: &[(&str, &dyn Fn() -> Cost)]) {
    let right = || measure(&mut check(course, work::RUST, ""), 0);
    // Fills the cache.
    right();
    cost::print_headings(HEADINGS);
    for (name, command) in commands {
        let rounds: Vec<(Cost, Cost)> = (0..ROUNDS).map(|_| (right(), command())).collect();
        let cells = |time: fn(&Cost) -> Duration| {
            let theirs = median(rounds.iter().map(|(right, _)| time(right)));
            beside(median(rounds.iter().map(|(_, own)| time(own))), theirs)
        };
        let (cpu, wall) = (cells(|cost| cost.cpu), cells(|cost| cost.wall));
        println!("| {name} | {cpu} | {wall} |");
    }
}

fn until_told(check: &mut Command) -> Duration {
    let started = Instant::now();
    let mut child = check.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("took too long")));
    let told = started.elapsed();
    lines.for_each(drop);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    told
}
