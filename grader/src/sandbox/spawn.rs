//! Starts a process as `posix_spawn` does, on borrowed memory, but with a hook before `exec`.
//!
//! Given a hook, std forks. That copies the page tables of the whole grader for each case, and
//! makes each of its threads fault on each page that it then writes.

#![expect(unsafe_code, reason = "std has no way to do this")]

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, OsString, c_char, c_int, c_void};
use std::fs::File;
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::process::Command;
use std::{env, io, iter, ptr};

use rustix::process::{self as sys, Pid, WaitOptions};

/// For the child until `exec`. The C library may copy the arguments' addresses there too.
const STACK_BYTES: usize = 256 << 10;

struct Child<'a> {
    arguments: Vec<*const c_char>,
    variables: Vec<*const c_char>,
    folder: Option<CString>,
    streams: [&'a File; 3],
    before_exec: &'a mut dyn FnMut() -> io::Result<()>,
    /// Why it could not start.
    error: Option<io::Error>,
}

/// Starts `command` in a process group of its own. It has our variables too if it `inherits`.
///
/// # Safety
///
/// `before_exec` runs in the child on our memory, so it must not allocate, lock or panic.
pub unsafe fn spawn(
    command: &Command,
    inherits: bool,
    streams: [&File; 3],
    before_exec: &mut dyn FnMut() -> io::Result<()>,
) -> io::Result<Pid> {
    let words = iter::once(command.get_program()).chain(command.get_args());
    let arguments = words.map(c_string).collect::<io::Result<Vec<_>>>()?;
    let variables = variables(command, inherits)?;
    let addresses = |all: &[CString]| {
        all.iter()
            .map(|one| one.as_ptr())
            .chain([ptr::null()])
            .collect()
    };
    let mut child = Child {
        arguments: addresses(&arguments),
        variables: addresses(&variables),
        folder: command.get_current_dir().map(c_string).transpose()?,
        streams,
        before_exec,
        error: None,
    };
    let words = STACK_BYTES / size_of::<u128>() + arguments.len();
    let mut stack = Box::<[u128]>::new_uninit_slice(words);
    let (top, flags) = (
        stack.as_mut_ptr_range().end,
        libc::CLONE_VM | libc::CLONE_VFORK,
    );
    // SAFETY: this thread sleeps until the child has called exec or ended, so the child is the
    // only user of `child` and `stack`. Signals are blocked until it has dropped our handlers.
    let started = unsafe {
        let before = mask_signals(libc::sigfillset);
        let pid = libc::clone(
            run,
            top.cast(),
            flags | libc::SIGCHLD,
            (&raw mut child).cast(),
        );
        // A failure's -1 must never become a `Pid`: to `kill`, it means every process.
        let started = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error);
        libc::pthread_sigmask(libc::SIG_SETMASK, &raw const before, ptr::null_mut());
        started
    };
    let pid = started?;
    let Some(error) = child.error else {
        return Ok(pid);
    };
    let _ = sys::waitpid(Some(pid), WaitOptions::empty());
    Err(error)
}

extern "C" fn run(child: *mut c_void) -> c_int {
    // SAFETY: `spawn` lends its `Child` for as long as this runs.
    let child = unsafe { &mut *child.cast::<Child>() };
    child.error = Some(child.prepare().err().unwrap_or_else(|| {
        let (arguments, variables) = (child.arguments.as_ptr(), child.variables.as_ptr());
        // SAFETY: both are lists of live strings that end in a null, and the first is not empty.
        unsafe { libc::execvpe(*arguments, arguments, variables) };
        io::Error::last_os_error()
    }));
    127
}

impl Child<'_> {
    fn prepare(&mut self) -> io::Result<()> {
        sys::setpgid(None, None)?;
        // SAFETY: the child has its own table of handlers, and its own mask.
        unsafe {
            for signal in 1..32 {
                libc::signal(signal, libc::SIG_DFL);
            }
            mask_signals(libc::sigemptyset);
        }
        let [stdin, stdout, stderr] = self.streams;
        rustix::stdio::dup2_stdin(stdin)?;
        rustix::stdio::dup2_stdout(stdout)?;
        rustix::stdio::dup2_stderr(stderr)?;
        if let Some(folder) = &self.folder {
            sys::chdir(folder.as_c_str())?;
        }
        (self.before_exec)()
    }
}

/// Blocks the signals that `fill` puts in a set, and returns those that were blocked before.
unsafe fn mask_signals(fill: unsafe extern "C" fn(*mut libc::sigset_t) -> c_int) -> libc::sigset_t {
    let (mut new, mut old) = (MaybeUninit::zeroed(), MaybeUninit::zeroed());
    // SAFETY: a set is plain integers, for which zero is a value.
    unsafe {
        fill(new.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, new.as_ptr(), old.as_mut_ptr());
        old.assume_init()
    }
}

fn variables(command: &Command, inherits: bool) -> io::Result<Vec<CString>> {
    let inherited = inherits.then(env::vars_os).into_iter().flatten();
    let mut all: BTreeMap<OsString, OsString> = inherited.collect();
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => all.insert(name.to_owned(), value.to_owned()),
            None => all.remove(name),
        };
    }
    let line = |(name, value)| c_string([name, value].join(OsStr::new("=")));
    all.into_iter().map(line).collect()
}

fn c_string(text: impl AsRef<OsStr>) -> io::Result<CString> {
    Ok(CString::new(text.as_ref().as_bytes())?)
}
