//! What a running process, with all that it has started, is using. Read from Linux's /proc.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const IS_AVAILABLE: bool = cfg!(target_os = "linux");

/// /proc counts time in hundredths of a second, whatever the kernel's own tick.
const TICK: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct Usage {
    /// Whether any thread is running, or would be if a core or the disk were free.
    pub is_busy: bool,
    pub resident_bytes: u64,
    pub cpu: Duration,
}

/// Samples `leader` and, if it `may_fork`, the rest of its process group.
pub fn sample(leader: u32, may_fork: bool) -> Option<Usage> {
    let leader = leader.to_string();
    let proc = Path::new("/proc");
    let candidates = if may_fork {
        entries(proc)
    } else {
        vec![proc.join(&leader)]
    };
    let mut total: Option<Usage> = None;
    for process in candidates {
        let Some(stat) = Stat::read(&process).filter(|stat| stat.field(GROUP) == leader) else {
            continue;
        };
        let usage = total.get_or_insert_default();
        let ticks: u32 = CPU_TIMES
            .filter_map(|field| stat.field(field).parse::<u32>().ok())
            .sum();
        usage.cpu += TICK * ticks;
        usage.resident_bytes += resident_kib(&process).unwrap_or(0) * 1024;
        let threads = entries(&process.join("task"));
        let mut stats = threads.iter().filter_map(|thread| Stat::read(thread));
        usage.is_busy |= stats.any(|stat| matches!(stat.field(STATE), "R" | "D"));
    }
    total
}

// Fields of /proc/PID/stat, numbered as in proc(5).
const STATE: usize = 3;
const GROUP: usize = 5;
const CPU_TIMES: std::ops::Range<usize> = 14..18;

/// The fields from the third on: the second is the program's name, which may hold anything.
struct Stat(String);

impl Stat {
    fn read(folder: &Path) -> Option<Self> {
        let bytes = fs::read(folder.join("stat")).ok()?;
        Some(Self(
            String::from_utf8_lossy(&bytes)
                .rsplit_once(") ")?
                .1
                .to_owned(),
        ))
    }

    fn field(&self, number: usize) -> &str {
        self.0.split(' ').nth(number - STATE).unwrap_or_default()
    }
}

fn resident_kib(process: &Path) -> Option<u64> {
    let status = fs::read(process.join("status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:"))?;
    line.split_whitespace().next()?.parse().ok()
}

/// The numbered entries of a folder in /proc.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let numbered = entries.filter(|entry| entry.file_name().as_encoded_bytes()[0].is_ascii_digit());
    numbered.map(|entry| entry.path()).collect()
}
