//! The CPU time of `grader check` on one submission.

use std::time::Duration;

use crate::common::Scratch;
use crate::cost::{self, STAGES, beside, measure, measure_with, median};
use crate::{peer, work};

pub fn rust(course: &Scratch) {
    let cargo = peer::Cargo::new(work::RUST);
    let works = [
        ("Rust, right", work::RUST.to_owned()),
        ("Rust, wrong", work::rust_wrong()),
        ("Rust, panics", work::rust_panicking()),
    ];
    compare(course, "lib.rs", &works, 15, || cargo.cold());
}

pub fn java(course: &Scratch) {
    let works = [
        ("Java, right", work::JAVA.to_owned()),
        ("Java, wrong", work::java_wrong()),
        ("Java, throws", work::java_throwing()),
    ];
    compare(course, "Sudoku.java", &works, 7, || peer::javac(work::JAVA));
}

/// The first of `works` is right. Each round has them all and the peer, so all meet the same noise.
fn compare(
    course: &Scratch,
    file: &str,
    works: &[(&str, String)],
    rounds: usize,
    peer: impl Fn() -> Duration,
) {
    let check = |source: &str| {
        course.write(file, source);
        let mut check = course.process(&format!("check --submission {file}"));
        peer::as_from_a_shell(&mut check).env("GRADER_CACHE", course.path("cache"));
        check
    };
    let first = measure(&mut check(&works[0].1), 0).cpu;
    let mut theirs = Vec::new();
    let mut ours: Vec<Vec<_>> = works.iter().map(|_| Vec::new()).collect();
    for _ in 0..rounds {
        for (index, (_, source)) in works.iter().enumerate() {
            let mut check = check(source);
            let log = cost::log(&mut check);
            let (cost, ()) = measure_with(&mut check, i32::from(index > 0), |_| ());
            ours[index].push((cost.cpu, cost::stages(log, cost.cpu)));
        }
        theirs.push(peer());
    }
    for own in &mut ours {
        own.sort();
    }
    let (right, theirs) = (ours[0][rounds / 2].0, median(theirs));
    cost::print_headings(&format!(
        "Work | CPU time | Peer | Ratio | To right work | {STAGES}"
    ));
    for ((name, _), own) in works.iter().zip(&ours) {
        let (cpu, stages) = &own[rounds / 2];
        let (times, to_right) = (beside(*cpu, theirs), cpu.div_duration_f64(right));
        println!("| {name} | {times} | {to_right:.2} | {stages} |");
    }
    println!("\nWith an empty cache: {first:.1?}");
}
