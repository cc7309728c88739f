//! How `grader class` scales, beside a cold `cargo test` for each student.

use std::time::Duration;
use std::{fs, iter, thread};

use crate::common::Scratch;
use crate::cost::{self, STAGES, beside, measure, measure_with, median};
use crate::{peer, work};

pub fn of(size: u32, course: &Scratch) {
    for number in 0..size {
        course.write(&format!("in/s{number}.rs"), work::of_student(number));
    }
    // What is built once on a machine is no part of any class.
    course.run("check --solution").success();
    let cargo = peer::Cargo::new(work::RUST);
    let mut colds: Vec<_> = (0..4).map(|_| cargo.cold()).collect();

    let mut class = course.process("class sudoku in --out out");
    let log = cost::log(peer::as_from_a_shell(&mut class));
    let (first, peak_mib) = measure_with(&mut class, 0, peak_mib);
    let again = measure(&mut class, 0);
    colds.extend((0..3).map(|_| cargo.cold()));
    let scores = course.grades("score");
    let full_marks = scores.iter().filter(|score| *score == "100").count();
    assert_eq!(full_marks * 10, scores.len() * 4);

    cost::print_headings(&format!(
        "Students | Wall time | CPU time each | Peer | Ratio | Cores busy | Peak memory | \
        Unchanged regrade | {STAGES}"
    ));
    println!(
        "| {size} | {:.0?} | {} | {:.2} of {} | {peak_mib} MiB | {:.2} s | {} |",
        first.wall,
        beside(first.cpu / size, median(colds)),
        first.cpu.div_duration_f64(first.wall),
        thread::available_parallelism().unwrap(),
        again.wall.as_secs_f64(),
        cost::stages(log, first.cpu),
    );
}

/// The grader's own peak, without the compilers and programs that it starts. Linux only.
fn peak_mib(grader: u32) -> u64 {
    let peak_kib = || {
        thread::sleep(Duration::from_millis(10));
        let status = fs::read_to_string(format!("/proc/{grader}/status")).ok()?;
        let (_, rest) = status.split_once("VmHWM:")?;
        rest.split_whitespace().next()?.parse::<u64>().ok()
    };
    iter::from_fn(peak_kib).max().unwrap_or(0) / 1024
}
