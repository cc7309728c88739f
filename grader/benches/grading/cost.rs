//! Measures a command, with all that it starts.

use std::fs;
use std::io::{BufRead, BufReader, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// The headings of [`stages`].
pub const STAGES: &str =
    "Compiler and linker | The work's runs | The course's programs | The grader";

pub struct Cost {
    pub wall: Duration,
    /// User and system time.
    pub cpu: Duration,
}

/// `command` must exit with `status`.
pub fn measure(command: &mut Command, status: i32) -> Cost {
    measure_with(command.stderr(Stdio::null()), status, |_| ()).0
}

/// The same, while `beside` watches the process of that id.
pub fn measure_with<T: Send>(
    command: &mut Command,
    status: i32,
    beside: impl FnOnce(u32) -> T + Send,
) -> (Cost, T) {
    let (started, before) = (Instant::now(), children_time());
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let id = child.id();
    std::thread::scope(|scope| {
        let watcher = scope.spawn(move || beside(id));
        assert_eq!(child.wait().unwrap().code(), Some(status), "{command:?}");
        let (wall, cpu) = (started.elapsed(), children_time().saturating_sub(before));
        (Cost { wall, cpu }, watcher.join().unwrap())
    })
}

/// Makes the grader log each process that it runs, to the file returned.
pub fn log(grader: &mut Command) -> fs::File {
    let log = tempfile::tempfile().unwrap();
    grader.env("GRADER_LOG", "grader::sandbox::ended=debug");
    grader.stderr(log.try_clone().unwrap());
    log
}

/// The shares of `total` that the `log` accounts for, and the rest, as cells of a table.
pub fn stages(mut log: fs::File, total: Duration) -> String {
    let mut times = [Duration::ZERO; 4];
    log.rewind().unwrap();
    for line in BufReader::new(log).lines().map(Result::unwrap) {
        let Some((head, tail)) = line.split_once(" ended: ") else {
            continue;
        };
        let program = Path::new(head.split_once("] ").unwrap().1);
        let millis = tail.rsplit(' ').nth(1).unwrap().parse::<f64>().unwrap();
        let stage = match program.file_name().unwrap().to_str().unwrap() {
            "rustc" | "javac" => 0,
            _ if program.iter().any(|part| part == "sudoku-grader") => 2,
            "program" | "java" => 1,
            _ => 3,
        };
        times[stage] += Duration::from_secs_f64(millis / 1e3);
    }
    assert!(!times[0].is_zero(), "the log has no compiler in it");
    times[3] = total.saturating_sub(times[..3].iter().sum());
    let shares = times.map(|time| format!("{:.0}%", 100.0 * time.div_duration_f64(total)));
    shares.join(" | ")
}

pub fn median(times: impl IntoIterator<Item = Duration>) -> Duration {
    let mut times = Vec::from_iter(times);
    times.sort();
    times[times.len() / 2]
}

/// The two times and their ratio, as cells of a table.
pub fn beside(ours: Duration, peer: Duration) -> String {
    let ratio = ours.div_duration_f64(peer);
    let (ours, peer) = (ours.as_millis(), peer.as_millis());
    format!("{ours} ms | {peer} ms | {ratio:.2}")
}

/// The first two lines of a table whose columns after the first hold numbers.
pub fn print_headings(headings: &str) {
    let numbers = "--:|".repeat(headings.matches('|').count());
    println!("| {headings} |\n|---|{numbers}");
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "std cannot tell CPU time")]
fn children_time() -> Duration {
    // SAFETY: rusage is plain integers, and the call writes only to it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &raw mut usage);
        usage
    };
    let duration = |time: libc::timeval| {
        Duration::from_secs(time.tv_sec.unsigned_abs())
            + Duration::from_micros(time.tv_usec.try_into().unwrap())
    };
    duration(usage.ru_utime) + duration(usage.ru_stime)
}

#[cfg(not(unix))]
fn children_time() -> Duration {
    panic!("this benchmark measures CPU time on Unix only")
}
