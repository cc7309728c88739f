//! The system calls that confined code may make. Any other fails with `ENOSYS`.
//!
//! A list of what is allowed, because Landlock does not cover all that the owner of a file or a
//! process can do to it (`chmod`, `kill`), and each kernel brings new calls.

use std::collections::BTreeMap;
use std::io;
use std::sync::LazyLock;

use libc::c_long;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter, SeccompRule};
use seccompiler::{SeccompCmpArgLen, SeccompCmpOp, SeccompCondition};

macro_rules! numbers {
    ($($name:ident)*) => { &[$(libc::$name),*] };
}

const FOR_ALL: &[c_long] = numbers! {
    SYS_execve SYS_exit SYS_exit_group SYS_restart_syscall
    SYS_brk SYS_mmap SYS_mprotect SYS_mremap SYS_munmap SYS_madvise SYS_msync SYS_mincore SYS_membarrier
    SYS_futex SYS_set_robust_list SYS_set_tid_address SYS_rseq
    SYS_sched_yield SYS_sched_getaffinity SYS_sched_getparam SYS_sched_getscheduler SYS_getcpu
    SYS_rt_sigaction SYS_rt_sigprocmask SYS_rt_sigreturn SYS_rt_sigsuspend SYS_rt_sigtimedwait SYS_sigaltstack
    SYS_clock_gettime SYS_clock_getres SYS_clock_nanosleep SYS_nanosleep SYS_gettimeofday SYS_times
    SYS_getpid SYS_getppid SYS_gettid SYS_getuid SYS_geteuid SYS_getgid SYS_getegid SYS_getgroups SYS_getpgid
    SYS_setitimer SYS_getitimer SYS_timer_create SYS_timer_settime SYS_timer_gettime SYS_timer_delete
    SYS_getrandom SYS_getrusage SYS_sysinfo SYS_uname SYS_umask
    SYS_openat SYS_close SYS_close_range SYS_dup SYS_dup3 SYS_pipe2 SYS_eventfd2 SYS_lseek SYS_flock
    SYS_read SYS_readv SYS_pread64 SYS_write SYS_writev SYS_pwrite64 SYS_copy_file_range SYS_splice
    SYS_ppoll SYS_pselect6 SYS_epoll_create1 SYS_epoll_ctl SYS_epoll_pwait
    SYS_fstat SYS_newfstatat SYS_statx SYS_statfs SYS_fstatfs SYS_faccessat SYS_faccessat2 SYS_readlinkat
    SYS_getcwd SYS_chdir SYS_fchdir SYS_getdents64 SYS_mkdirat SYS_unlinkat SYS_renameat2
    SYS_ftruncate SYS_fsync SYS_fdatasync
    // A JVM makes a pair to read any file. Without `connect` and `sendto` it is only a pipe.
    SYS_socketpair
};

/// Compilers start programs, talk to them, and mark their products executable.
const FOR_BUILDS: &[c_long] = numbers! {
    SYS_clone SYS_wait4 SYS_waitid SYS_recvfrom SYS_recvmsg
    SYS_fchmod SYS_fchmodat SYS_linkat SYS_symlinkat SYS_fallocate
};

#[cfg(target_arch = "x86_64")]
const OLDER_FOR_ALL: &[c_long] = numbers! {
    SYS_arch_prctl SYS_open SYS_stat SYS_lstat SYS_access SYS_readlink SYS_dup2 SYS_pipe SYS_poll SYS_select
    SYS_alarm SYS_epoll_wait SYS_pause SYS_time SYS_getrlimit SYS_getpgrp SYS_mkdir SYS_rmdir SYS_unlink SYS_rename SYS_renameat
};
#[cfg(target_arch = "x86_64")]
const OLDER_FOR_BUILDS: &[c_long] = numbers! { SYS_fork SYS_vfork SYS_chmod SYS_link SYS_symlink };
#[cfg(not(target_arch = "x86_64"))]
const OLDER_FOR_ALL: &[c_long] = &[];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_FOR_BUILDS: &[c_long] = &[];

/// Stands for the process's own number, which is known only after the fork.
const OWN_PID: u32 = 0x7E1F_7E1F;
const F_SETOWN_EX: u64 = 15;

static FOR_RUNS_AND_BUILDS: LazyLock<Option<[BpfProgram; 2]>> = LazyLock::new(|| {
    let programs = [compile(false).ok()?, compile(true).ok()?];
    // A filter binds only the thread that installs it, so a thread can try it out.
    let trial = || seccompiler::apply_filter(&programs[0]).is_ok();
    let works = std::thread::scope(|scope| scope.spawn(trial).join().unwrap_or(false));
    works.then_some(programs)
});

pub fn can_filter() -> bool {
    FOR_RUNS_AND_BUILDS.is_some()
}

pub struct Filter(BpfProgram);

impl Filter {
    /// None where the kernel cannot filter.
    pub fn new(may_fork: bool) -> Option<Self> {
        Some(Self(
            FOR_RUNS_AND_BUILDS.as_ref()?[usize::from(may_fork)].clone(),
        ))
    }

    /// Runs between fork and exec, so it must not allocate.
    pub fn install(&mut self) -> io::Result<()> {
        for instruction in self
            .0
            .iter_mut()
            .filter(|instruction| instruction.k == OWN_PID)
        {
            instruction.k = std::process::id();
        }
        seccompiler::apply_filter(&self.0).map_err(|_| io::Error::last_os_error())
    }
}

#[allow(
    clippy::cast_sign_loss,
    clippy::unnecessary_cast,
    reason = "the constants' types vary by libc"
)]
fn compile(may_fork: bool) -> Result<BpfProgram, seccompiler::BackendError> {
    use SeccompCmpOp::{Eq, MaskedEq, Ne};
    let argument =
        |index, test, value| SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value);
    let one_of = |index, values: &[u64]| -> Result<Vec<SeccompRule>, _> {
        values
            .iter()
            .map(|&value| SeccompRule::new(vec![argument(index, Eq, value)?]))
            .collect()
    };
    let thread = libc::CLONE_THREAD as u64;
    let new_thread = SeccompRule::new(vec![argument(0, MaskedEq(thread), thread)?])?;
    // Owning a descriptor is a way to send a signal.
    let no_owner = vec![
        argument(1, Ne, libc::F_SETOWN as u64)?,
        argument(1, Ne, F_SETOWN_EX)?,
    ];
    let requests = [
        libc::TCGETS,
        libc::TIOCGWINSZ,
        libc::FIONREAD,
        libc::FIONBIO,
        libc::FIOCLEX,
    ];

    let mut rules = BTreeMap::from([
        (libc::SYS_clone, vec![new_thread]),
        (libc::SYS_fcntl, vec![SeccompRule::new(no_owner)?]),
        (
            libc::SYS_ioctl,
            one_of(1, &requests.map(|request| request as u64))?,
        ),
        (
            libc::SYS_prctl,
            one_of(0, &[libc::PR_SET_NAME as u64, libc::PR_GET_NAME as u64])?,
        ),
        (libc::SYS_prlimit64, one_of(0, &[0])?),
        (libc::SYS_kill, one_of(0, &[OWN_PID.into()])?),
        (libc::SYS_tgkill, one_of(0, &[OWN_PID.into()])?),
    ]);
    let for_builds = [FOR_BUILDS, OLDER_FOR_BUILDS]
        .into_iter()
        .filter(|_| may_fork);
    for &number in [FOR_ALL, OLDER_FOR_ALL]
        .into_iter()
        .chain(for_builds)
        .flatten()
    {
        rules.insert(number, Vec::new());
    }
    let refuse = SeccompAction::Errno(libc::ENOSYS as u32);
    let architecture = std::env::consts::ARCH.try_into()?;
    SeccompFilter::new(rules, refuse, SeccompAction::Allow, architecture)?.try_into()
}
