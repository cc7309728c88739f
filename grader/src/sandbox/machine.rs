//! Finds complaints about the machine in a program's output, and tests whether they are true.

use std::io::{self, Read};
use std::path::Path;
use std::sync::RwLock;
use std::thread;

use super::doubt::Doubt;
use crate::model::{Limits, Output};

/// The C library's words for the errors, and those of the runtimes that have their own.
const SHORTAGES: [(&str, Doubt); 7] = [
    ("No space left on device", Doubt::SaysNoRoom),
    // "Quota" or "Disk quota".
    ("uota exceeded", Doubt::SaysNoRoom),
    ("Resource temporarily unavailable", Doubt::SaysNoThreads),
    ("(EAGAIN)", Doubt::SaysNoThreads),
    ("unable to create native thread", Doubt::SaysNoThreads),
    ("can't start new thread", Doubt::SaysNoThreads),
    ("Cannot fork", Doubt::SaysNoThreads),
];
/// How rustc, gcc, its collect2 and clang tell that a signal ended a program that they started.
const DEAD_HELPER: [&str; 4] = [
    "failed: signal: ",
    " signal terminated program ",
    " terminated with signal ",
    "unable to execute command: ",
];
/// How much of each end of a stream is searched.
const SEARCHED_BYTES: usize = 16 << 10;

/// The start and the end of both streams, where error messages are.
pub fn messages(output: &Output) -> String {
    let ends = [&output.stdout, &output.stderr]
        .into_iter()
        .flat_map(|all| {
            let tail = all.len().saturating_sub(SEARCHED_BYTES);
            let head = if tail > 0 { SEARCHED_BYTES } else { 0 };
            [&all[..head], &all[tail..]].map(String::from_utf8_lossy)
        });
    ends.collect()
}

/// What `output` says about the machine. A JVM says it on standard output, and may carry on.
pub fn complaints(output: &Output, is_build: bool) -> Vec<Doubt> {
    let said = messages(output);
    let has_helpers = is_build && !output.succeeded();
    let deaths = DEAD_HELPER.iter().filter(|_| has_helpers);
    let signs = deaths.map(|&words| (words, Doubt::Crashed));
    let found = signs
        .chain(SHORTAGES)
        .filter(|(words, _)| said.contains(words));
    found.map(|(_, doubt)| doubt).collect()
}

/// Whether `folder` has room for what a job under `limits` usually writes, and much to spare.
pub fn has_room_for(folder: &Path, limits: Limits) -> bool {
    const FILES: u64 = 64;
    let bytes = limits.disk_bytes().min(64 << 20);
    can_write(folder, FILES, bytes / FILES)
}

/// False only for lack of room. It really writes, since a quota shows in no other way.
pub fn can_write(folder: &Path, files: u64, bytes_each: u64) -> bool {
    let write = |_| {
        let mut file = tempfile::tempfile_in(folder)?;
        io::copy(&mut io::repeat(1).take(bytes_each), &mut file).map(|_| file)
    };
    let written: io::Result<Vec<_>> = (0..files).map(write).collect();
    !written.is_err_and(|error| {
        use io::ErrorKind::{QuotaExceeded, StorageFull};
        matches!(error.kind(), StorageFull | QuotaExceeded)
    })
}

/// Whether so many more `threads` can run at once.
pub fn can_start(threads: u64) -> bool {
    let gate = RwLock::new(());
    thread::scope(|scope| {
        let _closed = gate.write();
        (0..threads).all(|_| {
            let small = thread::Builder::new().stack_size(64 << 10);
            small.spawn_scoped(scope, || drop(gate.read())).is_ok()
        })
    })
}
