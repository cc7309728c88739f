//! What a running process, with all that it has started, is using. Read from Linux's /proc.

use std::fs;
use std::io::Read;
use std::time::Duration;

pub const IS_AVAILABLE: bool = cfg!(target_os = "linux");

/// /proc counts time in hundredths of a second, whatever the kernel's own tick.
const TICK_MILLIS: u64 = 10;

#[derive(Default)]
pub struct Usage {
    pub state: State,
    pub resident_bytes: u64,
    pub cpu: Duration,
    pub threads: u64,
}

/// Of several threads, the greatest counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    #[default]
    Idle,
    /// Running, or it would be if a core or the disk were free.
    Busy,
    /// By a signal or a debugger.
    Stopped,
}

/// Samples `leader` and, if it `is_build`, the rest of its process group.
pub fn sample(leader: u32, is_build: bool) -> Option<Usage> {
    let mut members = vec![leader];
    if is_build {
        let is_member = |&process: &u32| process != leader && group_of(process) == Some(leader);
        members.extend(numbers_in("/proc").filter(is_member));
    }
    let mut total: Option<Usage> = None;
    for process in members {
        let Some(stat) = Stat::read(&format!("/proc/{process}/stat")) else {
            continue;
        };
        let (mut state, mut pages) = (stat.state(), stat.number(RESIDENT_PAGES));
        if state == State::Idle && stat.number(THREADS) > 1 {
            for thread in numbers_in(&format!("/proc/{process}/task")) {
                if let Some(own) = Stat::read(&format!("/proc/{process}/task/{thread}/stat")) {
                    // A main thread that has ended shows no memory.
                    (state, pages) = (own.state(), pages.max(own.number(RESIDENT_PAGES)));
                }
                if state != State::Idle {
                    break;
                }
            }
        }
        let usage = total.get_or_insert_default();
        let ticks: u64 = CPU_TIMES.map(|field| stat.number(field)).sum();
        usage.cpu += Duration::from_millis(TICK_MILLIS * ticks);
        usage.resident_bytes += pages * page_bytes();
        usage.threads += stat.number(THREADS);
        usage.state = usage.state.max(state);
    }
    total
}

// Fields of /proc/PID/stat, numbered as in proc(5).
const STATE: usize = 3;
const CPU_TIMES: std::ops::Range<usize> = 14..18;
const THREADS: usize = 20;
const RESIDENT_PAGES: usize = 24;

/// The fields from the third on: the second is the program's name, which may hold anything.
struct Stat(String);

impl Stat {
    fn read(path: &str) -> Option<Self> {
        let mut bytes = [0; 1024];
        let length = fs::File::open(path).ok()?.read(&mut bytes).ok()?;
        let line = String::from_utf8_lossy(&bytes[..length]);
        Some(Self(line.rsplit_once(") ")?.1.to_owned()))
    }

    fn field(&self, number: usize) -> &str {
        self.0.split(' ').nth(number - STATE).unwrap_or_default()
    }

    fn number(&self, field: usize) -> u64 {
        self.field(field).parse().unwrap_or(0)
    }

    fn state(&self) -> State {
        match self.field(STATE) {
            "R" | "D" => State::Busy,
            "T" | "t" => State::Stopped,
            _ => State::Idle,
        }
    }
}

fn numbers_in(folder: &str) -> impl Iterator<Item = u32> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// A system call, which costs far less than to read the stat of each process on the machine.
#[cfg(unix)]
#[expect(
    unsafe_code,
    reason = "rustix cannot give the kernel threads' group, 0"
)]
fn group_of(process: u32) -> Option<u32> {
    // SAFETY: the call takes a number, and no memory.
    unsafe { libc::getpgid(process.try_into().ok()?) }
        .try_into()
        .ok()
}

#[cfg(unix)]
fn page_bytes() -> u64 {
    rustix::param::page_size() as u64
}

#[cfg(not(unix))]
fn group_of(_: u32) -> Option<u32> {
    None
}

#[cfg(not(unix))]
fn page_bytes() -> u64 {
    0
}
