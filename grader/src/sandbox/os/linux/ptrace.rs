//! A safe face for the few parts of `ptrace` that the tracer needs.

#![expect(
    unsafe_code,
    reason = "rustix has no ptrace, and nix's cannot pass on real-time signals"
)]

use std::io;
use std::time::Duration;

use libc::c_long;
use rustix::process::{self as sys, Pid, WaitId, WaitIdOptions, WaitOptions, WaitStatus};

/// Where a system call is among the registers, as the kernel lays them out.
struct Layout {
    number: usize,
    arguments: [usize; 6],
    result: usize,
    stack: usize,
}

const LAYOUT: Layout = if cfg!(target_arch = "x86_64") {
    Layout {
        number: 15,
        arguments: [14, 13, 12, 7, 9, 8],
        result: 10,
        stack: 19,
    }
} else {
    Layout {
        number: 8,
        arguments: [0, 1, 2, 3, 4, 5],
        result: 0,
        stack: 31,
    }
};
const IS_SUPPORTED: bool = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));
/// The sets of registers: the general ones, and Arm's own place for the number of a call.
const NT_PRSTATUS: u64 = 1;
const NT_ARM_SYSTEM_CALL: u64 = 0x404;
/// Waits for threads as well as processes, and only for those that this thread traces.
const OWN_TRACEES: u32 = (libc::__WALL | libc::__WNOTHREAD).cast_unsigned();

/// A system call at which a thread is stopped.
#[derive(Clone)]
pub struct Call {
    pub number: c_long,
    pub arguments: [u64; 6],
    /// Once it has been made. An error is its number, negated.
    pub result: i64,
    /// The lowest address on the thread's stack that may be in use.
    pub stack: u64,
    registers: [u64; 34],
}

impl Call {
    /// An argument that the kernel takes as an `int`.
    #[expect(clippy::cast_possible_truncation, reason = "so does the kernel")]
    pub fn int(&self, argument: u8) -> i32 {
        self.arguments[usize::from(argument)] as i32
    }
}

/// A thread that the calling thread traces. Any request fails if it was killed meanwhile.
#[derive(Clone, Copy)]
pub struct Tracee(pub Pid);

/// The next tracee that has stopped or ended, and whether it has ended. None once there are none.
/// It stays in that state, and keeps its number, until [`Tracee::status`] is called.
pub fn next() -> Option<(Tracee, bool)> {
    let options = libc::WEXITED | libc::WNOWAIT | OWN_TRACEES.cast_signed();
    // SAFETY: a `siginfo_t` is plain integers, and `waitid` fills in its `si_pid`.
    unsafe {
        let mut found: libc::siginfo_t = std::mem::zeroed();
        while libc::waitid(libc::P_ALL, 0, &raw mut found, options) != 0 {
            if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
                return None;
            }
        }
        let has_ended = matches!(
            found.si_code,
            libc::CLD_EXITED | libc::CLD_KILLED | libc::CLD_DUMPED
        );
        Some((Tracee(Pid::from_raw(found.si_pid())?), has_ended))
    }
}

pub fn is_tracee(thread: Pid) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let options = options | WaitIdOptions::from_bits_retain(OWN_TRACEES);
    sys::waitid(WaitId::Pid(thread), options).is_ok()
}

/// The CPU time of all threads of `process`, without its children. None for a thread that is not
/// the first of its process.
pub fn cpu_time(process: Pid) -> Option<Duration> {
    // SAFETY: a `timespec` is plain integers, and both pointers are to live locals.
    unsafe {
        let (mut clock, mut time) = std::mem::zeroed::<(libc::clockid_t, libc::timespec)>();
        let is_read = libc::clock_getcpuclockid(process.as_raw_pid(), &raw mut clock) == 0
            && libc::clock_gettime(clock, &raw mut time) == 0;
        let (seconds, nanos) = (time.tv_sec.try_into().ok()?, time.tv_nsec.try_into().ok()?);
        is_read.then(|| Duration::new(seconds, nanos))
    }
}

/// Makes a request. The kernel's own form of it is used, since the C libraries' differ.
macro_rules! request {
    ($name:ident, $tracee:expr, $address:expr, $data:expr) => {
        match libc::syscall(
            libc::SYS_ptrace,
            libc::$name as c_long,
            c_long::from($tracee.0.as_raw_pid()),
            $address,
            $data,
        ) {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    };
}

/// The requests that touch none of our memory.
enum Order {
    Seize(i32),
    Resume(i32),
    FinishCall,
    StayStopped,
    Write(u64, u64),
}

#[allow(clippy::cast_lossless, reason = "the requests' type varies by libc")]
impl Tracee {
    /// Traces `process` and all that it starts. They are killed if the calling thread ends.
    pub fn seize(process: Pid) -> io::Result<()> {
        if !IS_SUPPORTED {
            return Err(io::ErrorKind::Unsupported.into());
        }
        let options = libc::PTRACE_O_EXITKILL
            | libc::PTRACE_O_TRACECLONE
            | libc::PTRACE_O_TRACEEXEC
            | libc::PTRACE_O_TRACEFORK
            | libc::PTRACE_O_TRACESECCOMP
            | libc::PTRACE_O_TRACESYSGOOD
            | libc::PTRACE_O_TRACEVFORK
            | libc::PTRACE_O_TRACEVFORKDONE;
        Self(process).order(&Order::Seize(options))
    }

    /// Why it stopped, or how it ended. One that has ended is no tracee afterwards.
    pub fn status(self) -> Option<WaitStatus> {
        let options = WaitOptions::NOHANG | WaitOptions::from_bits_retain(OWN_TRACEES);
        Some(sys::waitpid(Some(self.0), options).ok()??.1)
    }

    /// Lets it go on, and delivers `signal` unless that is 0.
    pub fn resume(self, signal: i32) -> io::Result<()> {
        self.order(&Order::Resume(signal))
    }

    /// Lets it make its call, and stops it again afterwards.
    pub fn finish_call(self) -> io::Result<()> {
        self.order(&Order::FinishCall)
    }

    /// Leaves it stopped as a signal has asked, until it gets `SIGCONT`.
    pub fn stay_stopped(self) -> io::Result<()> {
        self.order(&Order::StayStopped)
    }

    /// Writes whole words, so `bytes` are padded with zeros.
    pub fn write(self, address: u64, bytes: &[u8]) -> io::Result<()> {
        bytes.chunks(8).zip(0..).try_for_each(|(chunk, index)| {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            let at = address.wrapping_add(8 * index);
            self.order(&Order::Write(at, u64::from_ne_bytes(word)))
        })
    }

    fn order(self, order: &Order) -> io::Result<()> {
        const NOTHING: c_long = 0;
        // SAFETY: these requests take their arguments by value.
        unsafe {
            match *order {
                Order::Seize(options) => request!(PTRACE_SEIZE, self, NOTHING, options as c_long),
                Order::Resume(signal) => request!(PTRACE_CONT, self, NOTHING, signal as c_long),
                Order::FinishCall => request!(PTRACE_SYSCALL, self, NOTHING, NOTHING),
                Order::StayStopped => request!(PTRACE_LISTEN, self, NOTHING, NOTHING),
                Order::Write(address, word) => request!(PTRACE_POKEDATA, self, address, word),
            }
        }
    }

    /// Its memory from `address` on, for as far as that can be read.
    pub fn bytes(self, address: u64) -> impl Iterator<Item = u8> {
        // Aligned words never reach past the end of a page.
        let words = (address / 8..).map_while(move |index| self.word(Some(index.wrapping_mul(8))));
        let before = usize::from(address.to_le_bytes()[0] % 8);
        words.flat_map(u64::to_ne_bytes).skip(before)
    }

    /// The thread that it has just started or, after `exec`, the number that it had before.
    pub fn other_id(self) -> Option<Pid> {
        Pid::from_raw(self.word(None)?.try_into().ok()?)
    }

    /// The word at `address`, or else the message of the event at which it is stopped.
    fn word(self, address: Option<u64>) -> Option<u64> {
        let mut word = 0_u64;
        // SAFETY: either request writes one word.
        let outcome = unsafe {
            match address {
                Some(address) => request!(PTRACE_PEEKDATA, self, address, &raw mut word),
                None => request!(PTRACE_GETEVENTMSG, self, 0_u64, &raw mut word),
            }
        };
        outcome.ok().map(|()| word)
    }

    pub fn call(self) -> io::Result<Call> {
        /// A function may use so much below its stack pointer.
        const RED_ZONE: u64 = 128;
        let mut registers = [0; 34];
        self.exchange(NT_PRSTATUS, &mut registers, false)?;
        Ok(Call {
            number: c_long::try_from(registers[LAYOUT.number]).unwrap_or(-1),
            arguments: LAYOUT.arguments.map(|at| registers[at]),
            result: registers[LAYOUT.result].cast_signed(),
            stack: registers[LAYOUT.stack].wrapping_sub(RED_ZONE),
            registers,
        })
    }

    /// Makes `call` in place of the one that it is about to make.
    pub fn replace(self, call: &Call) -> io::Result<()> {
        self.set(call, None)?;
        self.renumber(call)
    }

    /// Gives `result` for the call that it is about to make, which is then not made.
    pub fn skip(self, mut call: Call, result: i64) -> io::Result<()> {
        call.number = -1;
        self.set(&call, Some(result))?;
        self.renumber(&call)
    }

    /// Gives a finished `call` back the `arguments` that it had, which its caller expects to find.
    pub fn restore(self, mut call: Call, arguments: [u64; 6]) -> io::Result<()> {
        call.arguments = arguments;
        self.set(&call, Some(call.result))
    }

    fn set(self, call: &Call, result: Option<i64>) -> io::Result<()> {
        let mut registers = call.registers;
        if cfg!(target_arch = "x86_64") {
            registers[LAYOUT.number] = call.number.try_into().unwrap_or(u64::MAX);
        }
        for (at, argument) in LAYOUT.arguments.into_iter().zip(call.arguments) {
            registers[at] = argument;
        }
        if let Some(result) = result {
            registers[LAYOUT.result] = result.cast_unsigned();
        }
        self.exchange(NT_PRSTATUS, &mut registers, true)
    }

    fn renumber(self, call: &Call) -> io::Result<()> {
        if cfg!(target_arch = "x86_64") {
            return Ok(());
        }
        let number = i32::try_from(call.number).unwrap_or(-1);
        self.exchange(NT_ARM_SYSTEM_CALL, &mut [number], true)
    }

    /// Reads or writes a `set` of registers. `values`, which are integers, may be longer than it.
    fn exchange<T: Copy + Into<i128>>(
        self,
        set: u64,
        values: &mut [T],
        writes: bool,
    ) -> io::Result<()> {
        let mut buffer = libc::iovec {
            iov_base: values.as_mut_ptr().cast(),
            iov_len: size_of_val(values),
        };
        // SAFETY: the kernel keeps within the buffer, in which any bits are a value.
        unsafe {
            if writes {
                request!(PTRACE_SETREGSET, self, set, &raw mut buffer)
            } else {
                request!(PTRACE_GETREGSET, self, set, &raw mut buffer)
            }
        }
    }
}
