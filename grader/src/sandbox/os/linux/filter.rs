//! The system calls that confined code may make without asking. Any other goes to the tracer, or
//! fails with `ENOSYS` where the job cannot be traced.
//!
//! It lists what is allowed, because Landlock does not cover all that the owner of a file or a
//! process can do to it (`chmod`, `kill`), and each kernel brings new calls.

#![allow(
    clippy::cast_possible_truncation,
    clippy::cast_possible_wrap,
    clippy::unnecessary_cast,
    reason = "the constants' types vary by libc"
)]

use std::collections::BTreeMap;
use std::io;
use std::sync::LazyLock;

use libc::c_long;
use seccompiler::{BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition};
use seccompiler::{SeccompFilter, SeccompRule};

use super::paths::{self, Action};
use super::terminal::READS;

macro_rules! numbers {
    ($($name:ident)*) => { &[$(libc::$name),*] };
}

const FOR_ALL: &[c_long] = numbers! {
    SYS_exit SYS_exit_group SYS_restart_syscall SYS_wait4 SYS_waitid
    SYS_brk SYS_mprotect SYS_mremap SYS_munmap SYS_madvise SYS_msync SYS_mincore SYS_membarrier
    SYS_futex SYS_set_robust_list SYS_set_tid_address SYS_rseq
    SYS_sched_yield SYS_sched_getaffinity SYS_sched_getparam SYS_sched_getscheduler SYS_getcpu
    SYS_sched_get_priority_max SYS_sched_get_priority_min SYS_getpriority
    SYS_rt_sigaction SYS_rt_sigprocmask SYS_rt_sigreturn SYS_rt_sigsuspend SYS_rt_sigtimedwait
    SYS_rt_sigpending SYS_sigaltstack SYS_signalfd4
    SYS_clock_gettime SYS_clock_getres SYS_clock_nanosleep SYS_nanosleep SYS_gettimeofday SYS_times
    SYS_setitimer SYS_getitimer SYS_timer_settime SYS_timer_gettime SYS_timer_getoverrun
    SYS_timer_delete SYS_timerfd_create SYS_timerfd_settime SYS_timerfd_gettime
    SYS_getpid SYS_getppid SYS_gettid SYS_getpgid SYS_getsid
    SYS_getuid SYS_geteuid SYS_getresuid SYS_getgid SYS_getegid SYS_getresgid SYS_getgroups
    // Without privileges these can only set the ids that it has, as `make` does.
    SYS_setuid SYS_setreuid SYS_setresuid SYS_setgid SYS_setregid SYS_setresgid
    SYS_getrusage SYS_sysinfo SYS_uname SYS_umask
    SYS_close SYS_close_range SYS_dup SYS_dup3 SYS_pipe2 SYS_eventfd2 SYS_lseek SYS_flock
    SYS_read SYS_readv SYS_pread64 SYS_preadv SYS_preadv2 SYS_fadvise64
    SYS_write SYS_writev SYS_pwrite64 SYS_pwritev SYS_pwritev2
    SYS_copy_file_range SYS_splice SYS_tee SYS_sendfile SYS_ftruncate SYS_fsync SYS_fdatasync
    SYS_ppoll SYS_pselect6 SYS_epoll_create1 SYS_epoll_ctl SYS_epoll_pwait SYS_epoll_pwait2
    SYS_fstat SYS_fstatfs SYS_getcwd SYS_fchdir SYS_getdents64
    // Its only sockets are local streams, which send to their peer whatever address is given.
    SYS_sendmsg SYS_recvmsg SYS_recvfrom SYS_accept SYS_accept4 SYS_shutdown
    SYS_getsockname SYS_getpeername SYS_getsockopt
};

/// Older calls, and those that only this architecture has.
#[cfg(target_arch = "x86_64")]
const OF_THE_ARCHITECTURE: &[c_long] = numbers! {
    SYS_arch_prctl SYS_getdents SYS_dup2 SYS_pipe SYS_poll SYS_select SYS_epoll_create SYS_epoll_wait
    SYS_pause SYS_alarm SYS_time SYS_getrlimit SYS_getpgrp
};
/// The libc crate lacks these names: `getrlimit`, and RISC-V's `hwprobe` and `flush_icache`.
#[cfg(not(target_arch = "x86_64"))]
const OF_THE_ARCHITECTURE: &[c_long] = &[163, 258, 259];

/// Starting a process, besides by `clone`.
#[cfg(target_arch = "x86_64")]
const FORKS: &[c_long] = numbers! { SYS_fork SYS_vfork };
#[cfg(not(target_arch = "x86_64"))]
const FORKS: &[c_long] = &[];

/// What `clone` may not do: escape the tracer, make a sibling of its caller, or make namespaces.
const CLONE_FORBIDDEN: i32 = libc::CLONE_UNTRACED
    | libc::CLONE_PARENT
    | libc::CLONE_NEWCGROUP
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWNS
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWUSER
    | libc::CLONE_NEWUTS;
/// Stands for the process's own number, which is known only in the child.
const OWN_PID: i32 = 0x7E1F_7E1F;
const F_SETOWN_EX: i32 = 15;
pub const F_SETSIG: i32 = 10;
/// The length of the key that Rust's `HashMap` asks `getrandom` for.
pub const HASH_KEY_BYTES: u8 = 16;

/// Whether the kernel filters system calls, on a processor whose calls we know.
pub fn is_available() -> bool {
    let is_known = seccompiler::TargetArch::try_from(std::env::consts::ARCH).is_ok();
    is_known && rustix::thread::secure_computing_mode().is_ok()
}

/// The filters for one job. Which of them it needs is known only once its process is there.
#[derive(Clone)]
pub struct Filters {
    traced: BpfProgram,
    untraced: Vec<BpfProgram>,
}

impl Filters {
    pub fn new(is_build: bool, stops_at_reads: bool) -> Option<Self> {
        static RUN: LazyLock<Filters> = LazyLock::new(|| Filters::compile(false, false));
        static TYPED: LazyLock<Filters> = LazyLock::new(|| Filters::compile(false, true));
        static BUILD: LazyLock<Filters> = LazyLock::new(|| Filters::compile(true, false));
        is_available().then(|| match (is_build, stops_at_reads) {
            (true, _) => BUILD.clone(),
            (false, true) => TYPED.clone(),
            (false, false) => RUN.clone(),
        })
    }

    fn compile(is_build: bool, stops_at_reads: bool) -> Self {
        use SeccompAction::{Allow, Errno, KillProcess, Trace};
        let refuse = Errno(libc::ENOSYS.unsigned_abs());
        let mut untraced = vec![allowed(is_build, false).compile(Allow, refuse)];
        if !is_build {
            // Nobody would see a refusal, so the process is ended, and its signal tells why.
            let mut forks = Calls::default();
            forks.add(FORKS);
            forks.add_if(libc::SYS_clone, [bits(0, libc::CLONE_THREAD, 0)]);
            untraced.insert(0, forks.compile(KillProcess, Allow));
        }
        let mut calls = allowed(is_build, true);
        if stops_at_reads {
            calls.0.retain(|call, _| !READS.contains(call));
        }
        let traced = calls.compile(Allow, Trace(0));
        Self { traced, untraced }
    }

    /// Runs in the child, so it must not allocate.
    pub fn install(&mut self, is_traced: bool) -> io::Result<()> {
        let apply = |filter: &BpfProgram| {
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())
        };
        if is_traced {
            return apply(&self.traced);
        }
        for step in self.untraced.iter_mut().flatten() {
            if step.k == OWN_PID.cast_unsigned() {
                step.k = std::process::id();
            }
        }
        self.untraced.iter().try_for_each(apply)
    }
}

fn allowed(is_build: bool, is_traced: bool) -> Calls {
    let mut calls = Calls::default();
    calls.add([FOR_ALL, OF_THE_ARCHITECTURE, FORKS].concat().as_slice());
    calls.allow_some_arguments();
    for (number, action) in paths::all() {
        calls.allow_path_call(number, action, is_build, is_traced);
    }
    if is_traced {
        use SeccompCmpOp::Ne;
        const MAP_DROPPABLE: i32 = 8;
        calls.add(&[libc::SYS_setsid]);
        // The tracer fixes hash keys. A new C library would get them without a system call, but
        // only if it can have memory of this kind.
        calls.add_if(libc::SYS_getrandom, [test(1, Ne, HASH_KEY_BYTES.into())]);
        calls.add_if(libc::SYS_mmap, [bits(3, MAP_DROPPABLE, 0)]);
        // The tracer must know of each way in which a job can bring a signal on itself.
        let commands = [libc::F_SETOWN, F_SETOWN_EX, F_SETSIG];
        calls.add_if(libc::SYS_fcntl, commands.map(|other| test(1, Ne, other)));
        let not_cpu_time = test(1, Ne, libc::RLIMIT_CPU as i32);
        calls.add_if(libc::SYS_prlimit64, [is(0, 0), not_cpu_time]);
    } else {
        calls.add(numbers! { SYS_getrandom SYS_mmap SYS_timer_create });
        // The owner of a descriptor gets its signals.
        let commands = [libc::F_SETOWN, F_SETOWN_EX];
        calls.add_if(
            libc::SYS_fcntl,
            commands.map(|other| test(1, SeccompCmpOp::Ne, other)),
        );
        calls.add_if(libc::SYS_prlimit64, [is(0, 0)]);
        for call in [libc::SYS_kill, libc::SYS_tkill, libc::SYS_tgkill] {
            calls.add_if(call, [is(0, OWN_PID)]);
        }
    }
    calls
}

/// System calls, each with the rules of which one must hold for its arguments, if it has any.
#[derive(Default)]
struct Calls(BTreeMap<c_long, Vec<SeccompRule>>);

impl Calls {
    fn add(&mut self, calls: &[c_long]) {
        self.0.extend(calls.iter().map(|&call| (call, Vec::new())));
    }

    fn add_if(&mut self, call: c_long, all: impl Into<Vec<SeccompCondition>>) {
        let rule = SeccompRule::new(all.into()).expect("a rule has conditions");
        self.0.entry(call).or_default().push(rule);
    }

    fn add_for(&mut self, call: c_long, argument: u8, values: &[i32]) {
        for &value in values {
            self.add_if(call, [is(argument, value)]);
        }
    }

    fn allow_some_arguments(&mut self) {
        use libc::{CLONE_THREAD, CLONE_VFORK, CLONE_VM};
        use libc::{FIOCLEX, FIONBIO, FIONCLEX, FIONREAD, TCGETS, TCGETS2, TIOCGWINSZ};
        // The lowest byte is the signal that its parent gets when it ends.
        let tested = CLONE_FORBIDDEN | CLONE_VFORK | 0xFF;
        for signal in [0, libc::SIGCHLD] {
            self.add_if(libc::SYS_clone, [bits(0, tested, signal)]);
        }
        // The memory of a parent that waits in `vfork` is counted as its child's, so it must be.
        let vfork = CLONE_VFORK | CLONE_VM | libc::SIGCHLD;
        self.add_if(
            libc::SYS_clone,
            [bits(0, tested | CLONE_VM | CLONE_THREAD, vfork)],
        );
        let requests = [
            TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX,
        ];
        self.add_for(libc::SYS_ioctl, 1, &requests.map(|request| request as i32));
        self.add_for(libc::SYS_prctl, 0, &[libc::PR_SET_NAME, libc::PR_GET_NAME]);
        // A sanitizer asks, and may start afresh without random addresses.
        self.add_for(libc::SYS_personality, 0, &[-1, libc::ADDR_NO_RANDOMIZE]);
        self.add_for(libc::SYS_sched_setaffinity, 0, &[0]);
        // Its other modes take up room that the file's length does not show.
        self.add_for(libc::SYS_fallocate, 1, &[0]);
        // With an address of no length.
        self.add_for(libc::SYS_sendto, 5, &[0]);
        self.add_for(libc::SYS_setsockopt, 1, &[libc::SOL_SOCKET]);
        for kind in [libc::SOCK_STREAM, libc::SOCK_SEQPACKET] {
            for call in [libc::SYS_socket, libc::SYS_socketpair] {
                self.add_if(call, [is(0, libc::AF_UNIX), bits(1, 0xF, kind)]);
            }
        }
    }

    /// Landlock judges most paths. The tracer sees a run's all the same, to give it a /tmp of its
    /// own and to record what is refused. A compiler needs neither, and names thousands of files.
    fn allow_path_call(&mut self, call: c_long, action: Action, is_build: bool, is_traced: bool) {
        use libc::{AT_EMPTY_PATH, O_RDWR, O_TRUNC, O_WRONLY};
        let is_direct = is_build || !is_traced;
        match action {
            Action::Open(Some(flags)) if is_direct => {
                // Before Linux 6.2, Landlock lets an `open` that is not for writing empty a file.
                for (mask, value) in [(O_TRUNC, 0), (3, O_WRONLY), (3, O_RDWR)] {
                    self.add_if(call, [bits(flags, mask, value)]);
                }
            }
            Action::Open(None) | Action::Look(_) | Action::Execute | Action::Change
                if is_direct =>
            {
                self.add(&[call]);
            }
            // This is how the C library asks about a file that is open.
            Action::Look(Some(flags)) => {
                self.add_if(call, [bits(flags, AT_EMPTY_PATH, AT_EMPTY_PATH)]);
            }
            Action::Rename(_) | Action::Link if !is_traced => self.add(&[call]),
            // A linker must mark its product executable.
            Action::SetMode(_) if is_build && !is_traced => self.add(&[call]),
            _ => {}
        }
    }

    fn compile(self, if_listed: SeccompAction, otherwise: SeccompAction) -> BpfProgram {
        let compile = || {
            let architecture = std::env::consts::ARCH.try_into()?;
            #[allow(clippy::useless_conversion, reason = "a `c_long` may have 32 bits")]
            let rules = self.0.into_iter().map(|(call, all)| (call.into(), all));
            SeccompFilter::new(rules.collect(), otherwise, if_listed, architecture)?.try_into()
        };
        compile().expect("the filter is well formed")
    }
}

fn is(argument: u8, value: i32) -> SeccompCondition {
    test(argument, SeccompCmpOp::Eq, value)
}

/// Holds if the bits of `mask` in the `argument` are as in `value`.
fn bits(argument: u8, mask: i32, value: i32) -> SeccompCondition {
    let mask = mask.cast_unsigned().into();
    test(argument, SeccompCmpOp::MaskedEq(mask), value)
}

fn test(argument: u8, operator: SeccompCmpOp, value: i32) -> SeccompCondition {
    let value = value.cast_unsigned().into();
    SeccompCondition::new(argument, SeccompCmpArgLen::Dword, operator, value)
        .expect("a call has six arguments")
}
