//! Landlock, by its three system calls. A rule set is made for each process, so the system's
//! folders are opened only once, and what runs in the child does not allocate.

#![expect(unsafe_code, reason = "std has none of these calls")]

use std::ffi::CStr;
use std::os::fd::{AsFd, AsRawFd, FromRawFd, IntoRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{io, ptr};

use libc::c_long;
use once_cell::sync::OnceCell;
use rustix::fs::{FileType, Mode, OFlags};

/// Programs and libraries. Not all of /usr: containers keep projects in /usr/src.
const SYSTEM_FOLDERS: [&str; 13] = [
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/lib",
    "/nix/store",
    "/gnu/store",
];
const SYSTEM_FILES: [&str; 4] = [
    "/etc/ld.so.cache",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
];

// Rights, as linux/landlock.h numbers them.
const EXECUTE: u64 = 1;
const WRITE_FILE: u64 = 1 << 1;
const READ_FILE: u64 = 1 << 2;
const READ_DIR: u64 = 1 << 3;
const TRUNCATE: u64 = 1 << 14;
const IOCTL_DEV: u64 = 1 << 15;
const READ: u64 = EXECUTE | READ_FILE | READ_DIR;
/// The rest apply to folders only.
const OF_FILES: u64 = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE | IOCTL_DEV;

/// Below 1 where the kernel lacks Landlock.
pub fn version() -> c_long {
    const ASK: usize = 1;
    static VERSION: LazyLock<c_long> = LazyLock::new(|| {
        let (create, nothing) = (libc::SYS_landlock_create_ruleset, ptr::null::<u8>());
        // SAFETY: with this flag the call reads no memory.
        unsafe { libc::syscall(create, nothing, 0_usize, ASK) }
    });
    *VERSION
}

/// What any confined code may read.
pub fn system() -> impl Iterator<Item = &'static Path> {
    SYSTEM_FOLDERS.iter().chain(&SYSTEM_FILES).map(Path::new)
}

/// The kernel's `landlock_ruleset_attr`: all that is refused unless a rule allows it.
#[repr(C)]
struct Handled {
    files: u64,
    /// To bind and to connect.
    tcp: u64,
    /// Abstract sockets and signals.
    scopes: u64,
}

/// The kernel's `landlock_path_beneath_attr`.
#[repr(C, packed)]
struct PathBeneath(u64, i32);

pub struct Rules {
    set: OwnedFd,
    /// Each right to files that this kernel knows.
    all: u64,
}

impl Rules {
    /// Allows reading the system and `readable`, and all in `scratch`.
    pub fn new(readable: &[PathBuf], scratch: &Path) -> io::Result<Self> {
        static FOLDERS: OnceCell<Vec<OwnedFd>> = OnceCell::new();
        let rules = Self::empty()?;
        let open_all = || {
            let opened = SYSTEM_FOLDERS.iter().map(|path| open(path.as_ref()));
            opened.filter_map(Result::transpose).collect()
        };
        for folder in FOLDERS.get_or_try_init(open_all)? {
            rules.add(folder, READ)?;
        }
        let own = readable.iter().map(PathBuf::as_path);
        for path in SYSTEM_FILES.iter().map(Path::new).chain(own) {
            rules.allow(path, READ)?;
        }
        rules.allow(scratch, rules.all)?;
        rules.allow("/dev/null".as_ref(), rules.all)?;
        Ok(rules)
    }

    fn empty() -> io::Result<Self> {
        let rights = match version() {
            ..=1 => 13,
            2 => 14,
            3 | 4 => 15,
            _ => 16,
        };
        let both_since = |first| if version() >= first { 0b11 } else { 0 };
        let handled = Handled {
            files: (1 << rights) - 1,
            tcp: both_since(4),
            scopes: both_since(6),
        };
        let (create, size) = (libc::SYS_landlock_create_ruleset, size_of::<Handled>());
        // SAFETY: the kernel only reads `handled`, and an older one checks that the rest is zero.
        let set = checked(unsafe { libc::syscall(create, &raw const handled, size, 0) })?;
        Ok(Self {
            // SAFETY: the result is a new descriptor.
            set: unsafe { OwnedFd::from_raw_fd(set.try_into().map_err(io::Error::other)?) },
            all: handled.files,
        })
    }

    fn allow(&self, path: &Path, rights: u64) -> io::Result<()> {
        let Some(place) = open(path)? else {
            return Ok(());
        };
        let is_folder = FileType::from_raw_mode(rustix::fs::fstat(&place)?.st_mode).is_dir();
        self.add(&place, if is_folder { rights } else { rights & OF_FILES })
    }

    fn add(&self, place: impl AsFd, rights: u64) -> io::Result<()> {
        const PATH_BENEATH: usize = 1;
        let rule = PathBeneath(rights, place.as_fd().as_raw_fd());
        let (add, set) = (libc::SYS_landlock_add_rule, self.set.as_raw_fd());
        // SAFETY: the kernel only reads the rule, which outlives the call.
        checked(unsafe { libc::syscall(add, set, PATH_BENEATH, &raw const rule, 0) }).map(drop)
    }

    /// Lets the child read a `file` of its own in /proc, which is not there until the child is.
    pub fn allow_own(&self, file: &CStr) {
        if let Ok(file) = rustix::fs::open(file, OFlags::PATH, Mode::empty()) {
            let _ = self.add(&file, READ_FILE);
            // Left open: /proc makes a file anew once nobody holds it, and the rule would miss that.
            let _ = file.into_raw_fd();
        }
    }

    /// Binds this thread and all that it starts.
    pub fn enforce(&self) -> io::Result<()> {
        let restrict = libc::SYS_landlock_restrict_self;
        // SAFETY: the call takes a descriptor, which `self` keeps open, and no memory.
        checked(unsafe { libc::syscall(restrict, self.set.as_raw_fd(), 0) }).map(drop)
    }
}

/// None if we cannot reach `path`. To be short of descriptors or memory is an error.
fn open(path: &Path) -> io::Result<Option<OwnedFd>> {
    use rustix::io::Errno;
    match rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) {
        Err(error @ (Errno::MFILE | Errno::NFILE | Errno::NOMEM)) => Err(error.into()),
        other => Ok(other.ok()),
    }
}

fn checked(result: c_long) -> io::Result<c_long> {
    match result {
        ..0 => Err(io::Error::last_os_error()),
        _ => Ok(result),
    }
}
