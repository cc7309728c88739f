use std::hint::black_box;
use std::process::{self, Command};
use std::time::Duration;
use std::{env, io, thread};

/// Uses at least a KiB of stack for each call.
fn descend(calls: u64) -> u8 {
    let room = [1_u8; 1024];
    if calls == 0 { 0 } else { descend(calls - 1) & black_box(&room)[0] }
}

fn start_a_sleeper() {
    let _ = Command::new(env::current_exe().unwrap()).arg("sleep").spawn();
}

fn main() {
    let order = env::args().nth(1).unwrap_or_else(|| io::read_to_string(io::stdin()).unwrap());
    match order.trim() {
        "panic" => panic!("as told"),
        "deep" => drop(descend(3000)),
        "recurse" => drop(descend(u64::MAX)),
        "orphan" => start_a_sleeper(),
        "abort" => process::abort(),
        "negative" => process::exit(-1),
        "spin" => loop {},
        "sleep" => thread::sleep(Duration::from_secs(600)),
        "hoard" => {
            let _all = black_box(vec![vec![1_u8; 1 << 20]; 300]);
            thread::sleep(Duration::from_secs(600));
        }
        "crowd" => {
            (0..6).for_each(|_| start_a_sleeper());
            thread::sleep(Duration::from_secs(600));
        }
        "flood" => loop {
            println!("{}", "again ".repeat(1000));
        },
        _ => unreachable!(),
    }
    println!("done");
}
