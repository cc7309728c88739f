//! Allows local sockets in a job's own folders, as Python's `multiprocessing` needs, and no others.

use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use rustix::io::{Errno, Result};
use rustix::net::{self, SocketAddrUnix};
use rustix::process::{self as sys, Pid, PidfdFlags, PidfdGetfdFlags};

use super::super::paths;
use super::super::pinned::Pinned;
use super::super::ptrace::{Call, Tracee};
use super::{Answer, Policy, substitute};

const NETWORK: &str = "use the network";
/// How the address of a local socket starts.
#[expect(clippy::cast_possible_truncation, reason = "a family has 16 bits")]
const LOCAL: [u8; 2] = (libc::AF_UNIX as u16).to_ne_bytes();

impl Policy {
    /// None for a call that is about something else.
    pub(super) fn socket_call(&mut self, tracee: Tracee, call: &Call) -> Option<Answer> {
        let done = |outcome: Result<()>| Answer::Return(outcome.map(|()| 0));
        Some(match call.number {
            libc::SYS_socket if matches!(call.int(0), libc::AF_INET | libc::AF_INET6) => {
                stand_in(call)
            }
            // Options of the network's protocols, which the stand-in would reject.
            libc::SYS_setsockopt => done(Ok(())),
            // The C library tries other kinds, to list interfaces or to write to the system's log.
            libc::SYS_socket => Answer::Return(Err(Errno::AFNOSUPPORT)),
            libc::SYS_socketpair => self.refuse("use datagram sockets", Errno::ACCESS),
            libc::SYS_sendto | libc::SYS_sendmmsg => self.refuse(NETWORK, Errno::ACCESS),
            libc::SYS_listen => done(listen(tracee, call)),
            libc::SYS_bind | libc::SYS_connect => match local_path(tracee, call) {
                Some(path) if call.number == libc::SYS_connect => {
                    done(self.connect(tracee, call, path))
                }
                Some(path) if !self.is_build => self.bind(tracee, call, path),
                _ => self.refuse(NETWORK, Errno::ACCESS),
            },
            _ => return None,
        })
    }

    /// Landlock judges where a socket is made.
    fn bind(&self, tracee: Tracee, call: &Call, path: PathBuf) -> Answer {
        let mut call = call.clone();
        if let Some(own) = self.in_own_temporary(&path) {
            let address = [&LOCAL, own.as_os_str().as_bytes()].concat();
            substitute(tracee, &mut call, 1, &address);
            call.arguments[2] = address.len() as u64;
        }
        let seen = paths::seen_by(tracee, None, &path);
        Answer::Make(
            Box::new(call),
            Some(super::Access::new("write", path, seen)),
        )
    }

    fn connect(&mut self, tracee: Tracee, call: &Call, path: PathBuf) -> Result<()> {
        let own = self.in_own_temporary(&path);
        let seen = paths::seen_by(tracee, None, own.as_ref().unwrap_or(&path));
        let Some(listener) = Pinned::open(&seen, true, &self.folders)? else {
            self.record_denial(&super::Access::new("connect to", path, seen));
            return Err(Errno::ACCESS);
        };
        let address = SocketAddrUnix::new(listener.path())?;
        net::connect(socket(tracee, call)?, &address)
    }
}

/// A JVM opens network sockets only to see which kinds there are. So each becomes a local one,
/// and the refusal comes when a program tries to reach an address with it.
fn stand_in(call: &Call) -> Answer {
    let kind = call.int(1) & !0xF | libc::SOCK_STREAM;
    let mut local = call.clone();
    let arguments = [libc::AF_UNIX, kind, 0].map(|value| value.cast_unsigned().into());
    local.arguments[..3].copy_from_slice(&arguments);
    Answer::Make(Box::new(local), None)
}

/// Only on a socket in a folder. Any process on the machine could reach one with an abstract name.
fn listen(tracee: Tracee, call: &Call) -> Result<()> {
    let socket = socket(tracee, call)?;
    let address = SocketAddrUnix::try_from(net::getsockname(&socket)?)?;
    address.path().ok_or(Errno::ACCESS)?;
    net::listen(socket, call.int(1))
}

/// The path in the address that `call` names, if it is that of a local socket in a folder.
fn local_path(tracee: Tracee, call: &Call) -> Option<PathBuf> {
    let length = usize::try_from(call.int(2)).ok()?;
    let length = length.min(size_of::<libc::sockaddr_un>());
    let address: Vec<u8> = tracee.bytes(call.arguments[1]).take(length).collect();
    let path = paths::text(address.strip_prefix(&LOCAL)?.iter().copied());
    (!path.as_os_str().is_empty()).then_some(path)
}

/// Our own copy of the socket that `call` is about.
fn socket(tracee: Tracee, call: &Call) -> Result<OwnedFd> {
    let thread = procfs::process::Process::new(tracee.0.as_raw_pid());
    let status = thread.and_then(|thread| thread.status()).ok();
    let process = status.and_then(|status| Pid::from_raw(status.tgid));
    let process = sys::pidfd_open(process.ok_or(Errno::ACCESS)?, PidfdFlags::empty())?;
    sys::pidfd_getfd(process, call.int(0), PidfdGetfdFlags::empty())
}
