//! What running processes are using, read from /proc.

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use procfs::process::{Process, Stat};
use rustix::process::Pid;

use crate::sandbox::os::{State, Usage};

/// Adds up `processes`, which may use `most_bytes` of memory. Their CPU time includes that of the
/// children that they have waited for.
pub fn sample(processes: &[Pid], most_bytes: u64) -> Usage {
    let mut usage = Usage::default();
    let mut sizes = Vec::new();
    for process in processes
        .iter()
        .flat_map(|id| Process::new(id.as_raw_pid()))
    {
        let Ok(stat) = process.stat() else { continue };
        let (mut busiest, mut pages) = (state(&stat), stat.rss);
        if stat.num_threads > 1 && busiest == State::Idle {
            let threads = process.tasks().into_iter().flatten().flatten();
            for thread in threads.flat_map(|thread| thread.stat()) {
                // A main thread that has ended shows no memory.
                (busiest, pages) = (state(&thread), pages.max(thread.rss));
                if busiest != State::Idle {
                    break;
                }
            }
        }
        let waited_for = (stat.cutime + stat.cstime).unsigned_abs();
        let ticks = stat.utime + stat.stime + waited_for;
        usage.cpu += Duration::from_millis(1000 * ticks / procfs::ticks_per_second());
        usage.threads += stat.num_threads.unsigned_abs();
        usage.state = usage.state.max(busiest);
        sizes.push((process, pages * procfs::page_size()));
    }
    usage.resident_bytes = sizes.iter().map(|(_, bytes)| bytes).sum();
    if sizes.len() > 1 && usage.resident_bytes > most_bytes {
        // Each process counts all the pages that it shares since a `fork`. To divide them is slow.
        let share = |(process, bytes): &(Process, u64)| own_share(process).unwrap_or(*bytes);
        usage.resident_bytes = sizes.iter().map(share).sum();
    }
    usage
}

/// A thread that has stopped for our tracer is only waiting for it.
fn state(thread: &Stat) -> State {
    match thread.state {
        'R' | 'D' | 't' => State::Busy,
        'T' => State::Stopped,
        _ => State::Idle,
    }
}

fn own_share(process: &Process) -> Option<u64> {
    match process.smaps_rollup() {
        Ok(all) => all
            .memory_map_rollup
            .0
            .first()?
            .extension
            .map
            .get("Pss")
            .copied(),
        // It has ended since its size was read, and the others' shares have grown by its own.
        Err(_)
            if !process
                .stat()
                .is_ok_and(|now| now.rss > 0 || now.num_threads > 1) =>
        {
            Some(0)
        }
        Err(_) => None,
    }
}

/// The sizes of the files on this `disk` that only `threads` keep from being freed.
pub fn removed_files(threads: &[Pid], disk: u64) -> Vec<u64> {
    let folders = threads
        .iter()
        .flat_map(|id| fs::read_dir(format!("/proc/{id}/fd")));
    let open = folders
        .flatten()
        .flatten()
        .flat_map(|entry| fs::metadata(entry.path()));
    let removed = open.filter(|file| file.nlink() == 0 && file.dev() == disk);
    let sizes: HashMap<u64, u64> = removed.map(|file| (file.ino(), file.len())).collect();
    sizes.into_values().collect()
}

/// The processes in a process `group`.
#[expect(
    unsafe_code,
    reason = "rustix cannot give the kernel threads' group, 0"
)]
pub fn members(group: i32) -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let all = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    // SAFETY: the call takes a number, and no memory. It costs far less than to read each `stat`.
    let members = all.filter(move |&process| unsafe { libc::getpgid(process) } == group);
    members.filter_map(Pid::from_raw)
}
