//! The wall time from saving a file to its verdict under `grader watch`, beside a warm `cargo test`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::common::Scratch;
use crate::cost::{self, beside, measure, median};
use crate::{peer, work};

const ROUNDS: u32 = 15;
const FILE: &str = "exercises/sudoku/src/lib.rs";

pub fn save_to_verdict(course: &Scratch) {
    let cargo = peer::Cargo::new(work::RUST);
    cargo.cold();
    course.write(FILE, work::RUST);
    let mut watch = course.process("watch sudoku");
    peer::as_from_a_shell(&mut watch);
    let watch = watch.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut watch = watch.spawn().unwrap();
    let mut lines = BufReader::new(watch.stdout.take().unwrap()).lines();
    let mut await_verdict = |is_right: bool| {
        let is_footer = |line: &String| line.contains(" done ") && line.contains(" of 100");
        let footer = lines.by_ref().map(Result::unwrap).find(is_footer).unwrap();
        assert_eq!(footer.contains("100 of 100"), is_right, "{footer}");
    };
    await_verdict(true);

    cost::print_headings("Work | Save to verdict | Warm `cargo test` | Ratio");
    let works = [
        ("Right", work::RUST.to_owned(), 0),
        ("Wrong", work::rust_wrong(), 101),
    ];
    for (name, source, status) in works {
        let round = |number: u32| {
            let source = work::distinct(&source, number);
            // A save may come at any moment between two of the grader's looks.
            sleep(Duration::from_millis(2) * number);
            let saved = Instant::now();
            course.write(FILE, &source);
            await_verdict(status == 0);
            let ours = saved.elapsed();
            cargo.save(&source);
            (ours, measure(&mut cargo.test(), status).wall)
        };
        let (ours, theirs): (Vec<_>, Vec<_>) = (0..ROUNDS).map(round).unzip();
        println!("| {name} | {} |", beside(median(ours), median(theirs)));
    }
    watch.kill().unwrap();
    watch.wait().unwrap();
}
