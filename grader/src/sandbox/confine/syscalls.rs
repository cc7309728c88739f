//! The system calls that confined code may make. Any other fails with `ENOSYS`.
//!
//! A list of what is allowed, because Landlock does not cover all that the owner of a file or a
//! process can do to it (`chmod`, `kill`), and each kernel brings new calls.

use std::io;
use std::sync::{LazyLock, OnceLock};

use libc::{c_long, sock_filter};

use super::bpf::{self, ALLOW, CRASH, REFUSE, Rule};
use crate::sandbox::doubt::OwnSignals;
use crate::sandbox::process::SENT_SIGNALS;

macro_rules! numbers {
    ($($name:ident)*) => { &[$(libc::$name),*] };
}

const FOR_ALL: &[c_long] = numbers! {
    SYS_execve SYS_exit SYS_exit_group SYS_restart_syscall
    SYS_brk SYS_mmap SYS_mprotect SYS_mremap SYS_munmap SYS_madvise SYS_msync SYS_mincore SYS_membarrier
    SYS_futex SYS_set_robust_list SYS_set_tid_address SYS_rseq
    SYS_sched_yield SYS_sched_getaffinity SYS_sched_getparam SYS_sched_getscheduler SYS_getcpu
    SYS_sched_get_priority_max SYS_sched_get_priority_min SYS_getpriority
    SYS_rt_sigaction SYS_rt_sigprocmask SYS_rt_sigreturn SYS_rt_sigsuspend SYS_rt_sigtimedwait SYS_sigaltstack
    SYS_rt_sigpending SYS_signalfd4
    SYS_clock_gettime SYS_clock_getres SYS_clock_nanosleep SYS_nanosleep SYS_gettimeofday SYS_times
    SYS_setitimer SYS_getitimer SYS_timer_create SYS_timer_settime SYS_timer_gettime SYS_timer_getoverrun
    SYS_timer_delete SYS_timerfd_create SYS_timerfd_settime SYS_timerfd_gettime
    SYS_getpid SYS_getppid SYS_gettid SYS_getuid SYS_geteuid SYS_getgid SYS_getegid SYS_getgroups SYS_getpgid
    SYS_getresuid SYS_getresgid SYS_getsid SYS_getrandom SYS_getrusage SYS_sysinfo SYS_uname SYS_umask
    SYS_close SYS_close_range SYS_dup SYS_dup3 SYS_pipe2 SYS_eventfd2 SYS_lseek SYS_flock SYS_fadvise64
    SYS_read SYS_readv SYS_pread64 SYS_preadv SYS_preadv2 SYS_write SYS_writev SYS_pwrite64 SYS_pwritev SYS_pwritev2
    SYS_copy_file_range SYS_splice SYS_sendfile
    SYS_ppoll SYS_pselect6 SYS_epoll_create1 SYS_epoll_ctl SYS_epoll_pwait SYS_epoll_pwait2
    SYS_fstat SYS_newfstatat SYS_statx SYS_statfs SYS_fstatfs SYS_faccessat SYS_faccessat2 SYS_readlinkat
    SYS_getcwd SYS_chdir SYS_fchdir SYS_getdents64 SYS_mkdirat SYS_unlinkat SYS_renameat2
    SYS_ftruncate SYS_fsync SYS_fdatasync
    // A JVM makes a pair to read any file, and Python's asyncio to wake itself. With no way to name
    // an address it is only a pipe.
    SYS_socketpair SYS_recvfrom SYS_getsockname SYS_shutdown
};

/// Compilers start programs, talk to them, and mark their products executable.
const FOR_BUILDS: &[c_long] = numbers! {
    SYS_clone SYS_wait4 SYS_waitid SYS_recvmsg
    SYS_fchmod SYS_fchmodat SYS_linkat SYS_symlinkat SYS_fallocate
};

/// What only this architecture has. Newer ones do the same with the calls above.
#[cfg(target_arch = "x86_64")]
mod own {
    use libc::c_long;

    pub const FOR_ALL: &[c_long] = numbers! {
        SYS_arch_prctl SYS_creat SYS_stat SYS_lstat SYS_access SYS_readlink SYS_getdents SYS_dup2 SYS_pipe
        SYS_poll SYS_select SYS_epoll_create SYS_epoll_wait SYS_pause SYS_alarm SYS_time SYS_getrlimit SYS_getpgrp
        SYS_mkdir SYS_rmdir SYS_unlink SYS_rename SYS_renameat
    };
    pub const FOR_BUILDS: &[c_long] =
        numbers! { SYS_fork SYS_vfork SYS_chmod SYS_link SYS_symlink };
}

/// By the kernel's generic table, since the libc crate lacks these names.
#[cfg(not(target_arch = "x86_64"))]
mod own {
    use libc::c_long;

    const GETRLIMIT: c_long = 163;
    const RISCV_HWPROBE: c_long = 258;
    /// A JVM needs it for the code that it generates.
    const RISCV_FLUSH_ICACHE: c_long = 259;

    pub const FOR_ALL: &[c_long] = if cfg!(target_arch = "riscv64") {
        &[GETRLIMIT, RISCV_HWPROBE, RISCV_FLUSH_ICACHE]
    } else {
        &[GETRLIMIT, super::RENAMEAT]
    };
    pub const FOR_BUILDS: &[c_long] = &[];
}

/// On Arm it is the C library's `rename`. RISC-V has no call of this number.
pub const RENAMEAT: c_long = if cfg!(target_arch = "x86_64") {
    264
} else {
    38
};

/// Stands for the process's own number, which is known only in the child.
const OWN_PID: i32 = 0x7E1F_7E1F;
const F_SETSIG: i32 = 10;
const F_SETOWN_EX: i32 = 15;

pub fn can_filter() -> bool {
    static CAN: LazyLock<bool> = LazyLock::new(bpf::is_supported);
    *CAN
}

pub struct Filter(Vec<sock_filter>);

impl Filter {
    /// None where the kernel cannot filter.
    pub fn new(is_build: bool, own_signals: OwnSignals) -> Option<Self> {
        static COMPILED: [[OnceLock<Vec<sock_filter>>; 2]; 2] =
            [const { [const { OnceLock::new() }; 2] }; 2];
        let kept = &COMPILED[usize::from(is_build)][own_signals as usize];
        can_filter().then(|| Self(kept.get_or_init(|| compile(is_build, own_signals)).clone()))
    }

    /// Runs in the child, so it must not allocate.
    pub fn install(&mut self) -> io::Result<()> {
        let own = rustix::process::getpid().as_raw_nonzero().get();
        for step in &mut self.0 {
            let compares = u32::from(step.code) == libc::BPF_JMP | libc::BPF_JEQ;
            if compares && step.k == OWN_PID.cast_unsigned() {
                step.k = own.cast_unsigned();
            }
        }
        bpf::install(&self.0, 0).map(drop)
    }
}

fn compile(is_build: bool, own_signals: OwnSignals) -> Vec<sock_filter> {
    let mut calls = [FOR_ALL, own::FOR_ALL].concat();
    let mut rules = rules(own_signals);
    if is_build {
        calls.extend([FOR_BUILDS, own::FOR_BUILDS].concat());
    } else {
        // With CLONE_VFORK its maker would wait as if for the disk, and so never count as idle.
        let (thread, waits) = (libc::CLONE_THREAD, libc::CLONE_VFORK);
        rules.push(Rule::new(libc::SYS_clone, REFUSE).when_masked(
            0,
            thread | waits,
            &[thread],
            ALLOW,
        ));
    }
    bpf::compile(&rules, &calls, REFUSE)
}

/// The calls that are allowed for some arguments.
#[allow(
    clippy::cast_possible_truncation,
    clippy::cast_possible_wrap,
    clippy::unnecessary_cast,
    reason = "the constants' types vary by libc"
)]
fn rules(own_signals: OwnSignals) -> Vec<Rule> {
    use libc::{FIOCLEX, FIONBIO, FIONCLEX, FIONREAD, O_TRUNC, TCGETS, TIOCGWINSZ};
    let only =
        |call, argument, values: &[i32]| Rule::new(call, REFUSE).when(argument, values, ALLOW);
    let is_trapped = own_signals == OwnSignals::Trapped;
    let trap = |rule: Rule, argument, values: &[i32]| {
        if is_trapped {
            rule.when(argument, values, CRASH)
        } else {
            rule
        }
    };
    let to_itself = |call, signal_at| {
        trap(Rule::new(call, REFUSE), signal_at, &SENT_SIGNALS).when(0, &[OWN_PID], ALLOW)
    };
    // Before Linux 6.2 Landlock lets a file be emptied by an `open` that is not for writing.
    let open = |call, flags_at| {
        Rule::new(call, ALLOW).when_masked(flags_at, O_TRUNC | 3, &[O_TRUNC, O_TRUNC | 3], REFUSE)
    };
    let requests = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    let mut rules = vec![
        open(libc::SYS_openat, 2),
        #[cfg(target_arch = "x86_64")]
        open(libc::SYS_open, 1),
        to_itself(libc::SYS_kill, 1),
        to_itself(libc::SYS_tkill, 1),
        to_itself(libc::SYS_tgkill, 2),
        // Owning a descriptor is a way to send a signal.
        trap(Rule::new(libc::SYS_fcntl, ALLOW), 1, &[F_SETSIG]).when(
            1,
            &[libc::F_SETOWN, F_SETOWN_EX],
            REFUSE,
        ),
        // So is a low limit on CPU time.
        trap(
            Rule::new(libc::SYS_prlimit64, REFUSE),
            1,
            &[libc::RLIMIT_CPU as i32],
        )
        .when(0, &[0], ALLOW),
        only(libc::SYS_ioctl, 1, &requests.map(|request| request as i32)),
        only(libc::SYS_prctl, 0, &[libc::PR_SET_NAME, libc::PR_GET_NAME]),
        // With an address of no length.
        only(libc::SYS_sendto, 5, &[0]),
        // A sanitizer asks, and may start afresh without random addresses.
        only(libc::SYS_personality, 0, &[-1, libc::ADDR_NO_RANDOMIZE]),
    ];
    // A timer can bring any signal.
    rules.extend(is_trapped.then(|| Rule::new(libc::SYS_timer_create, CRASH)));
    rules
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn just_the_listed_calls_are_allowed() {
        for is_build in [false, true] {
            let filter = compile(is_build, OwnSignals::Allowed);
            let mut listed = [FOR_ALL, own::FOR_ALL, &[libc::SYS_openat, libc::SYS_fcntl]].concat();
            #[cfg(target_arch = "x86_64")]
            listed.push(libc::SYS_open);
            if is_build {
                listed.extend([FOR_BUILDS, own::FOR_BUILDS].concat());
            }
            // The last is `read` by the convention of x32.
            for call in (0..1024).chain([1 << 30]) {
                let expected = if listed.contains(&call) {
                    ALLOW
                } else {
                    REFUSE
                };
                assert_eq!(bpf::decision(&filter, call, &[1; 6]), expected, "{call}");
            }
        }
    }

    #[test]
    fn arguments_decide() {
        use libc::{O_RDONLY, O_TRUNC, O_WRONLY, SIGABRT, SIGKILL, SYS_kill, SYS_openat};
        let filters = [OwnSignals::Allowed, OwnSignals::Trapped].map(|own| compile(false, own));
        for (call, arguments, expected) in [
            (SYS_kill, &[OWN_PID, SIGKILL][..], [ALLOW, CRASH]),
            (SYS_kill, &[OWN_PID, SIGABRT], [ALLOW; 2]),
            (SYS_kill, &[0, SIGABRT], [REFUSE; 2]),
            (SYS_openat, &[0, 0, O_WRONLY | O_TRUNC], [ALLOW; 2]),
            (SYS_openat, &[0, 0, O_RDONLY | O_TRUNC], [REFUSE; 2]),
            (libc::SYS_clone, &[libc::CLONE_THREAD], [ALLOW; 2]),
            (libc::SYS_clone, &[libc::SIGCHLD], [REFUSE; 2]),
            (libc::SYS_fcntl, &[0, libc::F_SETOWN], [REFUSE; 2]),
            (libc::SYS_sendto, &[0, 0, 0, 0, 0, 0], [ALLOW; 2]),
            (libc::SYS_sendto, &[0, 0, 0, 0, 0, 16], [REFUSE; 2]),
            (libc::SYS_timer_create, &[], [ALLOW, CRASH]),
        ] {
            let decided = filters
                .each_ref()
                .map(|filter| bpf::decision(filter, call, arguments));
            assert_eq!(decided, expected, "{call} {arguments:?}");
        }
    }
}
