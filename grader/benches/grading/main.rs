//! How long grading one `sudoku` submission takes, beside `cargo test`. See docs/speed.md.

#[path = "../../tests/common/mod.rs"]
mod common;
mod peer;

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};

use common::{Bench, PLAIN};
use peer::{Peer, cpu_time};

const ROUNDS: usize = 9;

fn main() {
    let (bench, peer) = (Bench::with(PLAIN), Peer::new(PLAIN));
    // The first grading on a machine also builds the driver, the reference and the generator.
    let cache = bench.path().join("cache");
    let first = cpu_time(bench.check_process().env("GRADER_CACHE", &cache));
    let rounds = (0..ROUNDS).map(|_| {
        (
            cpu_time(bench.check_process().env("GRADER_CACHE", &cache)),
            peer.cold(),
        )
    });
    print("CPU time to grade", "a cold cargo test", rounds.collect());
    println!("  the first time on a machine: {} ms", first.as_millis());

    let right = |round: usize| format!("{PLAIN}\nconst _ROUND: usize = {round};\n");
    let wrong = |round: usize| right(round).replace("(1..10).find", "(1..10).rev().find");
    print(
        "From save to verdict, right work",
        "a warm cargo test",
        save_to_verdict(&bench, &peer, &right),
    );
    print(
        "From save to verdict, wrong work",
        "a warm cargo test",
        save_to_verdict(&bench, &peer, &wrong),
    );
}

/// Wall time under `grader watch`, and for the peer after the same edit.
fn save_to_verdict(
    bench: &Bench,
    peer: &Peer,
    source: &dyn Fn(usize) -> String,
) -> Vec<(Duration, Duration)> {
    let mut watch = bench
        .process()
        .arg("watch")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(watch.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let mut await_verdict =
        || assert!(lines.any(|line| line.contains(" done ") && line.ends_with(" of 100")));
    await_verdict();
    let mut round = |number| {
        let saved = Instant::now();
        common::write(bench.path(), "exercises/sudoku/src/lib.rs", source(number));
        await_verdict();
        let (ours, saved) = (saved.elapsed(), Instant::now());
        peer.save(&source(number));
        peer.cargo_test().output().unwrap();
        (ours, saved.elapsed())
    };
    let rounds = (0..ROUNDS).map(&mut round).collect();
    watch.kill().unwrap();
    watch.wait().unwrap();
    rounds
}

fn print(what: &str, peer: &str, rounds: Vec<(Duration, Duration)>) {
    let median = |mut times: Vec<Duration>| {
        times.sort();
        times[times.len() / 2]
    };
    let (ours, theirs) = rounds.into_iter().unzip();
    let (ours, theirs) = (median(ours), median(theirs));
    let ratio = ours.div_duration_f64(theirs);
    println!(
        "{what}: {} ms; {peer}: {} ms; ratio {ratio:.2}",
        ours.as_millis(),
        theirs.as_millis()
    );
}
