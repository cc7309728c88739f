//! How `grader class` scales, beside a cold `cargo test` for each student. See docs/speed.md.

#[path = "../tests/common/mod.rs"]
mod common;
#[path = "grading/peer.rs"]
mod peer;

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use common::{Bench, PLAIN, edited};
use peer::{Peer, children_time};

/// Of every ten students: four right, four wrong, one that panics and one that does not compile.
fn submission(number: u32) -> String {
    let source = match number % 10 {
        0 => include_str!("../tests/submissions/sudoku/bits.rs").to_owned(),
        1 => include_str!("../tests/submissions/sudoku/modules.rs").to_owned(),
        2 | 3 => PLAIN.to_owned(),
        4 | 5 => include_str!("../tests/submissions/sudoku/first-repeat.rs").to_owned(),
        6 => edited(PLAIN, &[("c < '1'", "c < '0'")]),
        7 => edited(PLAIN, &[("#---+---+---#---", "#---+---+---+---")]),
        8 => edited(PLAIN, &[("j > 8", "j > 9")]),
        _ => edited(PLAIN, &[("[0; 10];", "[0; 10]")]),
    };
    format!("{source}\nconst _STUDENT: u32 = {number};\n")
}

struct Cost {
    wall: Duration,
    cpu: Duration,
    /// The grader's own peak, without the compilers and programs that it starts. Linux only.
    peak_kib: u64,
}

fn measure(command: &mut Command) -> Cost {
    let (started, before) = (Instant::now(), children_time());
    let quiet = command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = quiet.spawn().unwrap();
    let status = format!("/proc/{}/status", child.id());
    let peak = || {
        let status = fs::read_to_string(&status).ok()?;
        let (_, rest) = status.split_once("VmHWM:")?;
        rest.split_whitespace().next()?.parse::<u64>().ok()
    };
    let (wall, peak_kib) = thread::scope(|scope| {
        let pause = |_: &u64| thread::sleep(Duration::from_millis(5));
        let sampler = scope.spawn(move || std::iter::from_fn(peak).inspect(pause).max());
        assert!(child.wait().unwrap().success(), "{command:?} failed");
        (started.elapsed(), sampler.join().unwrap().unwrap_or(0))
    });
    let cpu = children_time().saturating_sub(before);
    Cost {
        wall,
        cpu,
        peak_kib,
    }
}

fn main() {
    let (bench, peer) = (Bench::with(PLAIN), Peer::new(PLAIN));
    // What is built once on a machine is no part of any class.
    measure(&mut bench.check_process());
    for size in [100, 1000] {
        for number in 0..size {
            let name = format!("in-{size}/s{number}.rs");
            common::write(bench.path(), &name, submission(number));
        }
        let mut class = bench.process();
        class.args(["class", "sudoku", &format!("in-{size}")]);
        class.args(["--out", &format!("out-{size}")]);
        let mut colds = vec![peer.cold(), peer.cold(), peer.cold()];
        let (first, again) = (measure(&mut class), measure(&mut class));
        colds.extend([peer.cold(), peer.cold()]);
        colds.sort();
        let (each, cold) = (first.cpu / size, colds[colds.len() / 2]);
        println!(
            "{size} submissions: {:.1?}, {:.0?} each; {:.2} of {} cores busy; peak {} MiB",
            first.wall,
            first.wall / size,
            first.cpu.div_duration_f64(first.wall),
            thread::available_parallelism().unwrap(),
            first.peak_kib.max(again.peak_kib) / 1024,
        );
        let ratio = each.div_duration_f64(cold);
        println!("  CPU time each: {each:.0?}; a cold cargo test: {cold:.2?}; ratio {ratio:.2}");
        let speed_up = first.wall.div_duration_f64(again.wall);
        println!(
            "  an unchanged regrade: {:.2?}, {speed_up:.0} times as fast",
            again.wall
        );
    }
}
