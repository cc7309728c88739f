//! A safe face for a Job Object, which holds a process and all that it starts.

#![expect(
    unsafe_code,
    reason = "the crates for Job Objects set no limit on time or memory"
)]

use std::ffi::c_void;
use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS, RtlNtStatusToDosError, WAIT_TIMEOUT};
use windows_sys::Win32::System::Diagnostics::Debug as debug;
use windows_sys::Win32::System::{
    JobObjects as jobs, ProcessStatus as status, Threading as threads,
};

/// Windows counts time in units of 100 ns.
const NANOS_PER_UNIT: u64 = 100;
/// More than any limit on processes that a laptop could reach.
const MOST_MEMBERS: usize = 2048;

// std keeps the handle of a new process's thread to itself, and this call needs none.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// Its processes are killed when it is dropped, or when the grader dies.
pub struct JobObject(OwnedHandle);

/// What Windows itself holds all the processes to, together.
pub struct Bounds {
    pub cpu: Duration,
    /// An allocation past this fails.
    pub committed_bytes: Option<u64>,
    pub processes: usize,
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its list.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_MEMBERS],
}

impl JobObject {
    pub fn new(bounds: &Bounds) -> io::Result<Self> {
        let mut limits = jobs::JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        let basic = &mut limits.BasicLimitInformation;
        basic.LimitFlags = jobs::JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | jobs::JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | jobs::JOB_OBJECT_LIMIT_JOB_TIME
            | jobs::JOB_OBJECT_LIMIT_ACTIVE_PROCESS;
        let units = bounds.cpu.as_nanos() / u128::from(NANOS_PER_UNIT);
        basic.PerJobUserTimeLimit = units.try_into().unwrap_or(i64::MAX);
        basic.ActiveProcessLimit = bounds.processes.try_into().unwrap_or(u32::MAX);
        if let Some(bytes) = bounds.committed_bytes {
            basic.LimitFlags |= jobs::JOB_OBJECT_LIMIT_JOB_MEMORY;
            limits.JobMemoryLimit = bytes.try_into().unwrap_or(usize::MAX);
        }
        // SAFETY: the new handle is ours alone, and `limits` is of the type that its class names.
        unsafe {
            // Children inherit this. A crash or a missing DLL would else wait for a click.
            debug::SetErrorMode(debug::SEM_FAILCRITICALERRORS | debug::SEM_NOGPFAULTERRORBOX);
            let job = Self(owned(jobs::CreateJobObjectW(null(), null()))?);
            succeeded(jobs::SetInformationJobObject(
                job.0.as_raw_handle(),
                jobs::JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                length(&limits),
            ))?;
            Ok(job)
        }
    }

    /// The process joins before it runs, so that none of its children is missed.
    pub fn start(&self, mut command: Command) -> io::Result<Child> {
        let mut child = command.creation_flags(threads::CREATE_SUSPENDED).spawn()?;
        let (job, process) = (self.0.as_raw_handle(), child.as_raw_handle());
        // SAFETY: both handles are open.
        let outcome = unsafe {
            succeeded(jobs::AssignProcessToJobObject(job, process)).and_then(|()| {
                match RtlNtStatusToDosError(NtResumeProcess(process)) {
                    0 => Ok(()),
                    error => Err(io::Error::from_raw_os_error(error.cast_signed())),
                }
            })
        };
        if outcome.is_err() {
            let _ = child.kill();
        }
        outcome.map(|()| child)
    }

    /// The CPU time of all its processes, with those that have ended.
    pub fn cpu(&self) -> Duration {
        let mut account = jobs::JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: `account` is of the type that the class names.
        unsafe { self.query(jobs::JobObjectBasicAccountingInformation, &mut account) };
        let units = account.TotalUserTime + account.TotalKernelTime;
        Duration::from_nanos(units.unsigned_abs() * NANOS_PER_UNIT)
    }

    /// The ids of the processes that are running.
    pub fn members(&self) -> Vec<u32> {
        let mut members = Members {
            assigned: 0,
            listed: 0,
            ids: [0; MOST_MEMBERS],
        };
        // SAFETY: `members` is laid out as the type that the class names.
        unsafe { self.query(jobs::JobObjectBasicProcessIdList, &mut members) };
        let ids = members.ids.into_iter().take(members.listed as usize);
        ids.filter_map(|id| id.try_into().ok()).collect()
    }

    pub fn kill(&self) -> io::Result<()> {
        // SAFETY: the handle is open.
        succeeded(unsafe { jobs::TerminateJobObject(self.0.as_raw_handle(), 1) })
    }

    /// A failure leaves `answer` as it was.
    ///
    /// # Safety
    /// `T` must be the type that `class` names.
    unsafe fn query<T>(&self, class: jobs::JOBOBJECTINFOCLASS, answer: &mut T) {
        let (job, length) = (self.0.as_raw_handle(), length(answer));
        let answer = std::ptr::from_mut(answer).cast::<c_void>();
        // SAFETY: Windows writes at most `length` bytes.
        unsafe { jobs::QueryInformationJobObject(job, class, answer, length, null_mut()) };
    }
}

pub fn ends_within(process: &Child, patience: Duration) -> bool {
    let millis = patience.as_millis().try_into().unwrap_or(u32::MAX);
    // SAFETY: the handle is open.
    unsafe { threads::WaitForSingleObject(process.as_raw_handle(), millis) != WAIT_TIMEOUT }
}

/// The working set of a process, unless it has ended.
pub fn resident_bytes(id: u32) -> Option<u64> {
    let mut counters = status::PROCESS_MEMORY_COUNTERS::default();
    let (rights, length) = (
        threads::PROCESS_QUERY_LIMITED_INFORMATION,
        length(&counters),
    );
    // SAFETY: the new handle is ours alone, and Windows writes at most `length` bytes.
    let outcome = unsafe {
        let process = owned(threads::OpenProcess(rights, 0, id)).ok()?;
        status::K32GetProcessMemoryInfo(process.as_raw_handle(), &raw mut counters, length)
    };
    succeeded(outcome).ok()?;
    Some(counters.WorkingSetSize as u64)
}

/// # Safety
/// `handle` must be null, or open and nobody else's.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    // SAFETY: the caller has promised that.
    let handle = unsafe { HandleOrNull::from_raw_handle(handle) };
    handle.try_into().map_err(|_| io::Error::last_os_error())
}

fn succeeded(outcome: i32) -> io::Result<()> {
    match outcome {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

fn length<T>(value: &T) -> u32 {
    size_of_val(value).try_into().expect("it is small")
}
