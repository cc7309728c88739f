//! Writes and installs a seccomp filter.
//!
//! The kernel compiles a filter and tries it on every call's number, for each process. That costs
//! as much as a small case does unless the filter is short, so the calls are looked up in a bitmap.

#![expect(unsafe_code, reason = "std has no call that installs a filter")]

use std::collections::BTreeMap;
use std::io;

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_IMM, BPF_JA, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_LD};
use libc::{BPF_MISC, BPF_RET, BPF_RSH, BPF_X, c_long, c_ulong, sock_filter};

/// Copies the accumulator to the index register.
const TAX: u32 = BPF_MISC;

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
        for (value, later) in values.iter().zip((0..values.len()).rev()) {
            let (value, is_last) = (value.cast_unsigned(), later == 0);
            self.tests
                .push(step(BPF_JMP | BPF_JEQ, value, later, is_last.into()));
        }
        self.tests.push(decide(action));
        self
    }
}

/// A filter that follows `rules`, allows the other `calls`, and else does `otherwise`.
pub fn compile(rules: &[Rule], calls: &[c_long], otherwise: u32) -> Vec<sock_filter> {
    let number = |call: c_long| u32::try_from(call).expect("a call's number is small");
    let mut words = BTreeMap::<u32, u32>::new();
    for &call in calls {
        if rules.iter().all(|rule| rule.call != call) {
            *words.entry(number(call) / 32).or_default() |= 1 << (number(call) % 32);
        }
    }
    let work_out = |code, k| step(code, k, 0, 0);
    let mut filter = vec![
        load(ARCHITECTURE_AT),
        step(BPF_JMP | BPF_JEQ, ARCHITECTURE.unwrap_or(0), 1, 0),
        decide(CRASH),
        // The call's bit goes to the index register, and its word is searched for.
        load(NUMBER_AT),
        work_out(BPF_ALU | BPF_AND, 31),
        work_out(TAX, 0),
        load(NUMBER_AT),
        work_out(BPF_ALU | BPF_RSH, 5),
    ];
    for ((&word, &bits), later) in words.iter().zip((0..words.len()).rev()) {
        let to_the_test = u32::try_from(3 * later + 1).expect("the filter is short");
        filter.extend([
            step(BPF_JMP | BPF_JEQ, word, 0, 2),
            work_out(BPF_LD | BPF_IMM, bits),
            work_out(BPF_JMP | BPF_JA, to_the_test),
        ]);
    }
    filter.extend([
        work_out(BPF_LD | BPF_IMM, 0),
        work_out(BPF_ALU | BPF_RSH | BPF_X, 0),
        step(BPF_JMP | BPF_JSET, 1, 0, 1),
        decide(ALLOW),
        load(NUMBER_AT),
    ]);
    for rule in rules {
        let past_it = rule.tests.len() + 1;
        filter.push(step(BPF_JMP | BPF_JEQ, number(rule.call), 0, past_it));
        filter.extend(&rule.tests);
        filter.push(decide(rule.otherwise));
    }
    filter.push(decide(otherwise));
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
    let (mut at, mut value, mut index) = (0, 0, 0);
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
            code if code == BPF_JMP | BPF_JSET => at += skip(value & k != 0),
            code if code == BPF_JMP | BPF_JA => at += k as usize,
            code if code == BPF_LD | BPF_IMM => value = k,
            code if code == BPF_ALU | BPF_RSH => value >>= k,
            code if code == BPF_ALU | BPF_RSH | BPF_X => value >>= index,
            TAX => index = value,
            code => panic!("unknown code {code}"),
        }
    }
}
