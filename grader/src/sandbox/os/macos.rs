//! macOS, and any other Unix but Linux: resource limits and a process group, and no confinement.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::unconfined::{self, Meter};
pub use super::unconfined::{other_user, output_file, protections};
use super::unix::{self, Group};
pub use super::unix::{is_nearly_full, lowered_limit, own_streams};
use super::{Exit, Usage};
use crate::model::Limits;
use crate::sandbox::Job;

/// Gives the owner of `folder` these `rights` to it, if it lacks any.
pub fn unlock(folder: &Path, about: &fs::Metadata, rights: u32, _: &[PathBuf]) {
    let mode = about.permissions().mode();
    if mode & rights != rights {
        let _ = fs::set_permissions(folder, fs::Permissions::from_mode(mode | rights));
    }
}

pub struct Process {
    group: Group,
    meter: Meter,
}

impl Process {
    pub fn spawn(job: &Job, folders: &[PathBuf], streams: &[File; 2]) -> io::Result<Self> {
        let mut command = unconfined::command(job, folders, streams)?;
        let before_exec = unix::limiter(job);
        #[expect(unsafe_code, reason = "std has no safe hook before exec")]
        // SAFETY: the hook makes system calls only; it neither allocates nor locks.
        unsafe {
            command.pre_exec(before_exec)
        };
        Ok(Self {
            group: Group::led_by(&command.spawn()?),
            meter: Meter::default(),
        })
    }

    pub fn ends_within(&mut self, patience: Duration) -> bool {
        let deadline = Instant::now() + patience;
        while !self.group.has_ended() && Instant::now() < deadline {
            sleep(Duration::from_millis(1));
        }
        self.group.has_ended()
    }

    pub fn usage(&mut self) -> Usage {
        let (times, sizes): (Vec<Duration>, Vec<u64>) = members(&self.group).into_iter().unzip();
        self.meter.usage(times.iter().sum(), &sizes)
    }

    pub fn finish(self, limits: Limits) -> io::Result<Exit> {
        self.group.finish(limits)
    }
}

/// The CPU time of each process, with that of the children that it has waited for, and its memory.
#[cfg(target_os = "macos")]
#[expect(unsafe_code, reason = "only libproc can tell")]
fn members(group: &Group) -> Vec<(Duration, u64)> {
    // The libc crate has deprecated its own declaration.
    unsafe extern "C" {
        fn mach_timebase_info(fraction: *mut [u32; 2]) -> i32;
    }
    let (mut ids, mut tick) = ([0; 2048], [0; 2]);
    let room = size_of_val(&ids).try_into().expect("it is small");
    // SAFETY: the first call writes two numbers, and the second at most `room` bytes.
    unsafe {
        mach_timebase_info(&raw mut tick);
        libc::proc_listpgrppids(group.leader.as_raw_pid(), ids.as_mut_ptr().cast(), room);
    }
    let sample = |id: libc::pid_t| {
        // SAFETY: the record is plain integers, and of the type that the call is asked for.
        let used = unsafe {
            let mut used: libc::rusage_info_v2 = std::mem::zeroed();
            let outcome = libc::proc_pid_rusage(id, libc::RUSAGE_INFO_V2, (&raw mut used).cast());
            (outcome == 0).then_some(used)?
        };
        let own = used.ri_user_time + used.ri_system_time;
        let ticks = own + used.ri_child_user_time + used.ri_child_system_time;
        // Unlike the resident size, the footprint counts the pages that macOS has compressed.
        Some((unconfined::time_of(ticks, tick), used.ri_phys_footprint))
    };
    let ids = ids.into_iter().take_while(|&id| id != 0);
    ids.filter_map(sample).collect()
}

/// Only the clock and the kernel's own limits then hold.
#[cfg(not(target_os = "macos"))]
fn members(_: &Group) -> Vec<(Duration, u64)> {
    Vec::new()
}
