//! Writes and installs a seccomp filter.
//!
//! The kernel verifies, compiles and tries out a filter for each process, at a cost that grows with
//! its length. So neighbouring calls share one test, which no library does.

#![expect(unsafe_code, reason = "std has no call that installs a filter")]

use std::io;

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JGT, BPF_JMP, BPF_LD, BPF_RET};
use libc::{c_long, c_ulong, sock_filter};

pub const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;
pub const REFUSE: u32 = libc::SECCOMP_RET_ERRNO | libc::ENOSYS.unsigned_abs();
/// Ends the process, as `SIGSYS` would.
pub const CRASH: u32 = libc::SECCOMP_RET_KILL_PROCESS;

/// The kernel's `AUDIT_ARCH_` value. Calls by another convention have other numbers.
pub const ARCHITECTURE: Option<u32> = if cfg!(target_endian = "big") {
    None
} else if cfg!(target_arch = "x86_64") {
    Some(0xC000_003E)
} else if cfg!(target_arch = "aarch64") {
    Some(0xC000_00B7)
} else if cfg!(target_arch = "riscv64") {
    Some(0xC000_00F3)
} else {
    None
};

// Offsets in `struct seccomp_data`.
const NUMBER_AT: u32 = 0;
const ARCHITECTURE_AT: u32 = 4;
const ARGUMENTS_AT: u32 = 16;

/// What one call's arguments decide. The first test that holds counts.
pub struct Rule {
    call: c_long,
    tests: Vec<sock_filter>,
    otherwise: u32,
}

impl Rule {
    pub fn new(call: c_long, otherwise: u32) -> Self {
        Self {
            call,
            tests: Vec::new(),
            otherwise,
        }
    }

    /// `action` if the `argument`, as an `int`, is one of `values`.
    pub fn when(self, argument: u32, values: &[i32], action: u32) -> Self {
        self.when_masked(argument, -1, values, action)
    }

    pub fn when_masked(mut self, argument: u32, mask: i32, values: &[i32], action: u32) -> Self {
        self.tests.push(load(ARGUMENTS_AT + 8 * argument));
        if mask != -1 {
            self.tests
                .push(step(BPF_ALU | BPF_AND, mask.cast_unsigned(), 0, 0));
        }
        for value in values {
            let test = step(BPF_JMP | BPF_JEQ, value.cast_unsigned(), 0, 1);
            self.tests.extend([test, decide(action)]);
        }
        self
    }
}

/// A filter that follows `rules`, allows the other `calls`, and else does `otherwise`.
pub fn compile(rules: &[Rule], calls: &[c_long], otherwise: u32) -> Vec<sock_filter> {
    let number = |call: c_long| u32::try_from(call).expect("a call's number is small");
    let mut filter = vec![
        load(ARCHITECTURE_AT),
        step(BPF_JMP | BPF_JEQ, ARCHITECTURE.unwrap_or(0), 1, 0),
        decide(CRASH),
        load(NUMBER_AT),
    ];
    for rule in rules {
        filter.push(step(
            BPF_JMP | BPF_JEQ,
            number(rule.call),
            0,
            rule.tests.len() + 1,
        ));
        filter.extend(&rule.tests);
        filter.push(decide(rule.otherwise));
    }
    let mut numbers: Vec<u32> = calls.iter().copied().map(number).collect();
    numbers.sort_unstable();
    let ranges: Vec<&[u32]> = numbers.chunk_by(|a, b| a + 1 >= *b).collect();
    for (index, range) in ranges.iter().enumerate() {
        let to_the_end = 2 * (ranges.len() - 1 - index);
        filter.push(step(BPF_JMP | BPF_JGT, range[range.len() - 1], 1, 0));
        filter.push(step(
            BPF_JMP | BPF_JGE,
            range[0],
            to_the_end + 1,
            to_the_end,
        ));
    }
    filter.extend([decide(otherwise), decide(ALLOW)]);
    filter
}

fn load(offset: u32) -> sock_filter {
    step(BPF_LD | BPF_ABS, offset, 0, 0)
}

fn decide(action: u32) -> sock_filter {
    step(BPF_RET, action, 0, 0)
}

/// A jump skips `if_so` or `if_not` steps.
fn step(code: u32, k: u32, if_so: usize, if_not: usize) -> sock_filter {
    let short = |jump: usize| u8::try_from(jump).expect("the filter is short");
    sock_filter {
        code: code.try_into().expect("a code has 16 bits"),
        jt: short(if_so),
        jf: short(if_not),
        k,
    }
}

/// Binds this thread and all that it starts. It does not allocate.
pub fn install(filter: &[sock_filter], flags: c_ulong) -> io::Result<c_long> {
    let program = libc::sock_fprog {
        // The kernel refuses an empty filter.
        len: filter.len().try_into().unwrap_or(0),
        filter: filter.as_ptr().cast_mut(),
    };
    rustix::thread::set_no_new_privs(true)?;
    let mode = libc::SECCOMP_SET_MODE_FILTER;
    // SAFETY: the kernel only reads the filter, which outlives the call.
    match unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &raw const program) } {
        ..0 => Err(io::Error::last_os_error()),
        result => Ok(result),
    }
}

/// A kernel that can filter gets as far as finding that it was given no filter.
pub fn is_supported() -> bool {
    let (mode, nothing) = (libc::SECCOMP_SET_MODE_FILTER, std::ptr::null::<u8>());
    // SAFETY: the kernel checks the pointer.
    let result = unsafe { libc::syscall(libc::SYS_seccomp, mode, 0, nothing) };
    ARCHITECTURE.is_some()
        && result < 0
        && io::Error::last_os_error().raw_os_error() == Some(libc::EFAULT)
}

/// What `filter` decides, worked out as the kernel would.
#[cfg(test)]
pub fn decision(filter: &[sock_filter], call: c_long, arguments: &[i32]) -> u32 {
    let (mut at, mut value) = (0, 0);
    loop {
        let sock_filter { code, jt, jf, k } = filter[at];
        let skip = |holds| usize::from(if holds { jt } else { jf });
        at += 1;
        match u32::from(code) {
            BPF_RET => return k,
            code if code == BPF_LD | BPF_ABS => {
                value = match k {
                    NUMBER_AT => call.try_into().unwrap(),
                    ARCHITECTURE_AT => ARCHITECTURE.unwrap_or(0),
                    _ => arguments[(k - ARGUMENTS_AT) as usize / 8].cast_unsigned(),
                }
            }
            code if code == BPF_ALU | BPF_AND => value &= k,
            code if code == BPF_JMP | BPF_JEQ => at += skip(value == k),
            code if code == BPF_JMP | BPF_JGT => at += skip(value > k),
            code if code == BPF_JMP | BPF_JGE => at += skip(value >= k),
            code => panic!("unknown code {code}"),
        }
    }
}
