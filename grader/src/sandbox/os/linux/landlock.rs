//! The files that confined code may reach, as Landlock's rules.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use landlock::{ABI, Access, AccessFs, AccessNet, BitFlags, PathBeneath, RestrictSelf, Ruleset};
use landlock::{RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError, Scope};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::process::Pid;

/// The version whose rights we ask for. An older kernel enforces those that it knows.
const NEWEST: ABI = ABI::V6;

/// Programs, libraries and public data. Not all of /usr: containers keep projects in /usr/src.
const SYSTEM: &str = "
    /bin /lib /lib64 /nix/store /gnu/store
    /usr/bin /usr/include /usr/lib /usr/lib64 /usr/libexec /usr/share
    /usr/local/bin /usr/local/include /usr/local/lib
    /dev/random /dev/urandom /dev/zero
    /etc/ld.so.cache /etc/nsswitch.conf /etc/passwd /etc/group /etc/os-release
    /etc/localtime /etc/timezone /etc/locale.alias /etc/terminfo /etc/fonts
    /etc/mime.types /etc/magic /etc/protocols /etc/services";
/// Public data that the kernel makes up.
const MACHINE: &str = "
    /proc/cpuinfo /proc/meminfo /proc/stat /proc/loadavg /proc/uptime /proc/version
    /sys/devices/system/cpu";
/// What a job's first process may read of itself in /proc. A sanitizer needs the first three.
const ITSELF: &str = "maps environ cmdline stat statm status";

/// The version that this kernel has.
pub fn version() -> ABI {
    static VERSION: LazyLock<ABI> = LazyLock::new(|| {
        // With nothing to restrict, this only asks.
        let status = RestrictSelf::default().no_new_privs(false).apply();
        status.map_or(ABI::Unsupported, |status| status.landlock.into())
    });
    *VERSION
}

pub fn is_available() -> bool {
    version() != ABI::Unsupported
}

/// All that code may read outside its own folders, if it is also given `readable`.
pub fn public(readable: &[PathBuf]) -> impl Iterator<Item = &Path> {
    let system = SYSTEM.split_ascii_whitespace().map(Path::new);
    system.chain(readable.iter().map(PathBuf::as_path))
}

pub fn hides(secrets: &[&Path], readable: &[PathBuf]) -> bool {
    let open = public(readable).filter_map(|path| path.canonicalize().ok());
    let open: Vec<PathBuf> = open.collect();
    let is_open = |secret: &&Path| {
        let secret = secret.canonicalize().unwrap_or(secret.to_path_buf());
        open.iter().any(|path| secret.starts_with(path))
    };
    is_available() && !secrets.iter().any(is_open)
}

/// Rules that allow everything on a kernel without Landlock.
pub struct Rules {
    set: RulesetCreated,
    /// /proc makes a file anew once nobody holds it open, and a rule would miss the new one.
    held: Vec<OwnedFd>,
}

impl Rules {
    /// Allows reading the system and `readable`, and everything in the job's own `folders`.
    pub fn new(readable: &[PathBuf], folders: &[PathBuf]) -> io::Result<Self> {
        static HELD: LazyLock<Vec<OwnedFd>> = LazyLock::new(|| {
            let paths = MACHINE.split_ascii_whitespace();
            paths.filter_map(|path| open(path.as_ref()).ok()?).collect()
        });
        let (read, all) = (AccessFs::from_read(NEWEST), AccessFs::from_all(NEWEST));
        let mut rules = Self {
            set: refusing_everything().map_err(io::Error::other)?,
            held: Vec::new(),
        };
        for place in &*HELD {
            rules.add(place, read)?;
        }
        for path in public(readable) {
            rules.allow(path, read)?;
        }
        for path in folders.iter().map(PathBuf::as_path) {
            rules.allow(path, all)?;
        }
        rules.allow("/dev/null".as_ref(), all)?;
        Ok(rules)
    }

    /// The same rules, for the child to enforce. Those that are added later reach it too.
    pub fn share(&self) -> io::Result<RulesetCreated> {
        self.set.try_clone()
    }

    /// Lets `process` read about itself, for as long as `self` lives.
    pub fn allow_itself(&mut self, process: Pid) -> io::Result<()> {
        for name in ITSELF.split(' ') {
            let path = format!("/proc/{process}/{name}");
            let file = self.allow(path.as_ref(), AccessFs::ReadFile.into())?;
            self.held.extend(file);
        }
        Ok(())
    }

    fn allow(&mut self, path: &Path, rights: BitFlags<AccessFs>) -> io::Result<Option<OwnedFd>> {
        let place = open(path)?;
        place.iter().try_for_each(|place| self.add(place, rights))?;
        Ok(place)
    }

    fn add(&mut self, place: impl AsFd, rights: BitFlags<AccessFs>) -> io::Result<()> {
        let added = (&mut self.set).add_rule(PathBeneath::new(place, rights));
        added.map(drop).map_err(io::Error::other)
    }
}

fn refusing_everything() -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        .handle_access(AccessFs::from_all(NEWEST))?
        .handle_access(AccessNet::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?
        .create()
}

/// None if we cannot reach `path`. To be short of descriptors or memory is an error, since the
/// work would otherwise be blamed for a file that it could not read.
fn open(path: &Path) -> io::Result<Option<OwnedFd>> {
    match rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) {
        Err(error @ (Errno::MFILE | Errno::NFILE | Errno::NOMEM)) => Err(error.into()),
        other => Ok(other.ok()),
    }
}
