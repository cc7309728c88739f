//! A pseudo-terminal on which a job gets each line of its input when it reads.
//!
//! The tracer stops the job at every read. All that the job has written until then is in the
//! terminal, so where a line is typed depends on no clock.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, OptionalActions};

use super::ptrace::{Call, Tracee};

pub const READS: [libc::c_long; 2] = [libc::SYS_read, libc::SYS_readv];
/// A job that reads so often at the end of its input will never stop.
const MOST_READS_AT_THE_END: u32 = 1000;
/// A longer line is typed in parts, since a terminal holds only 4 KiB.
const PART_BYTES: usize = 2048;

/// The grader's side, which copies what the job prints to a file.
pub struct Terminal {
    screen: Arc<Screen>,
    copier: JoinHandle<()>,
}

/// The tracer's side. The terminal closes once this and the job are gone.
pub struct Typist {
    screen: Arc<Screen>,
    /// What the job has as its standard input and output.
    device: File,
    untyped: VecDeque<u8>,
    is_within_a_line: bool,
    reads_at_the_end: u32,
}

struct Screen {
    master: File,
    record: Mutex<Record>,
}

struct Record {
    stdout: File,
    length: usize,
    asked: Vec<usize>,
}

/// A terminal on which the file `input` is typed, and whose output goes to `stdout`.
pub fn open(input: &Path, stdout: &File) -> io::Result<(Terminal, Typist)> {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let master = pty::openpt(flags)?;
    pty::unlockpt(&master)?;
    let device = pty::ioctl_tiocgptpeer(&master, flags)?;
    // Every byte must pass as it is, and none be echoed.
    let mut settings = termios::tcgetattr(&device)?;
    settings.make_raw();
    termios::tcsetattr(&device, OptionalActions::Now, &settings)?;
    rustix::io::ioctl_fionbio(&master, true)?;
    let screen = Arc::new(Screen {
        master: master.into(),
        record: Mutex::new(Record {
            stdout: stdout.try_clone()?,
            length: 0,
            asked: Vec::new(),
        }),
    });
    let typist = Typist {
        screen: Arc::clone(&screen),
        device: device.into(),
        untyped: fs::read(input)?.into(),
        is_within_a_line: false,
        reads_at_the_end: 0,
    };
    let shared = Arc::clone(&screen);
    let copier = thread::Builder::new().spawn(move || {
        while shared.copy(&mut shared.record()) {
            let _ = poll(&mut [PollFd::new(&shared.master, PollFlags::IN)], None);
        }
    })?;
    Ok((Terminal { screen, copier }, typist))
}

impl Terminal {
    /// Whether the job may be waiting for the grader to take its output.
    pub fn is_behind(&self) -> bool {
        has_unread(&self.screen.master)
    }

    /// Waits for the last of the output. Gives its length at the time of each read of a line.
    pub fn finish(self) -> Vec<usize> {
        let _ = self.copier.join();
        std::mem::take(&mut self.screen.record().asked)
    }
}

impl Screen {
    fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Copies all that has been printed: the kernel says that there is no more only once it has
    /// passed on what was written. False if the terminal has closed.
    fn copy(&self, record: &mut Record) -> bool {
        let mut buffer = [0; 4096];
        loop {
            match (&self.master).read(&mut buffer) {
                Ok(length @ 1..) if record.stdout.write_all(&buffer[..length]).is_ok() => {
                    record.length += length;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return true,
                _ => return false,
            }
        }
    }
}

impl Typist {
    pub fn device(&self) -> io::Result<OwnedFd> {
        Ok(self.device.try_clone()?.into())
    }

    pub fn has_given_up(&self) -> bool {
        self.reads_at_the_end >= MOST_READS_AT_THE_END
    }

    /// Types the next line, if `call` would otherwise wait for one. Gives the result of a call that
    /// is not to be made.
    pub fn before_read(&mut self, tracee: Tracee, call: &Call) -> Option<rustix::io::Result<i64>> {
        if !self.is_read_by(tracee, call) || has_unread(&self.device) {
            return None;
        }
        if !self.is_within_a_line && self.reads_at_the_end == 0 {
            let mut record = self.screen.record();
            self.screen.copy(&mut record);
            let length = record.length;
            record.asked.push(length);
        }
        if self.untyped.is_empty() {
            self.reads_at_the_end += 1;
            return Some(Ok(0));
        }
        let start = self.untyped.iter().take(PART_BYTES);
        let newline = start.clone().position(|&byte| byte == b'\n');
        let length = newline.map_or(start.len(), |at| at + 1);
        let part: Vec<u8> = self.untyped.drain(..length).collect();
        self.is_within_a_line = newline.is_none() && !self.untyped.is_empty();
        rustix::io::write(&self.screen.master, &part).err().map(Err)
    }

    fn is_read_by(&self, tracee: Tracee, call: &Call) -> bool {
        let file = fs::metadata(format!("/proc/{}/fd/{}", tracee.0, call.int(0)));
        let both = file.ok().zip(self.device.metadata().ok());
        both.is_some_and(|(file, own)| file.rdev() == own.rdev())
    }
}

fn has_unread(side: &impl AsFd) -> bool {
    let mut sides = [PollFd::new(side, PollFlags::IN)];
    let outcome = rustix::io::retry_on_intr(|| poll(&mut sides, Some(&Timespec::default())));
    outcome.is_ok() && sides[0].revents().contains(PollFlags::IN)
}
