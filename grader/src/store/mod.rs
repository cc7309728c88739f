//! The cache. An entry is named by a digest of all that it was made from, and is checked when it
//! is read: one that is missing or damaged is simply made again.

mod prune;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use etcetera::BaseStrategy;
use once_cell::sync::OnceCell;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::util::digest::Digest;
use crate::util::error::{Error, IoContext, Result, retry};
use crate::util::files;

/// In a folder entry, the digest of each file that it was filled with.
const CHECKSUMS: &str = ".checksums";
/// In every key, so that no entry is shared with a grader that stores it another way.
const FORMAT: &str = concat!("2 ", env!("CARGO_PKG_VERSION"));

static SHARED: OnceCell<Store> = OnceCell::new();

pub struct Store {
    root: PathBuf,
}

impl Store {
    /// The user's own store, for what is built from the course. Nothing of a student's goes there.
    pub fn shared() -> Result<&'static Self> {
        SHARED.get_or_try_init(|| {
            if let Some(chosen) = env::var_os("GRADER_CACHE").filter(|path| !path.is_empty()) {
                return Self::private(chosen.as_ref()).cannot("keep the cache in", &chosen);
            }
            let usual = etcetera::choose_base_strategy().map(|base| base.cache_dir());
            let mut places = usual.into_iter().chain([env::temp_dir()]);
            let found = places.find_map(|place| Self::private(&place).ok());
            found.ok_or_else(|| Error::new("no folder for the cache; name one in GRADER_CACHE"))
        })
    }

    /// Makes the shared store an empty one, which lasts as long as the folder returned.
    pub fn start_empty() -> Result<TempDir> {
        let scratch = files::scratch()?;
        let set = SHARED.set(Self::open(scratch.path().to_owned()));
        assert!(set.is_ok(), "the shared store is already in use");
        Ok(scratch)
    }

    pub fn open(root: PathBuf) -> Self {
        prune::daily(&root);
        Self { root }
    }

    /// A store from which nothing is removed for its age: grades rest on it for a whole term.
    pub fn unpruned(root: PathBuf) -> Self {
        Self { root }
    }

    /// A store that other users cannot enter, since it holds references and their answers.
    fn private(place: &Path) -> io::Result<Self> {
        let root = std::path::absolute(place.join("sudoku-grader"))?;
        fs::create_dir_all(&root)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, PermissionsExt};
            if fs::symlink_metadata(&root)?.uid() != rustix::process::geteuid().as_raw() {
                return Err(io::Error::other("it belongs to another user"));
            }
            fs::set_permissions(&root, fs::Permissions::from_mode(0o700))?;
        }
        Ok(Self::open(root))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder for `key`. The first to ask for it fills it, while others wait.
    pub fn folder(
        &self,
        kind: &str,
        key: Digest,
        mut fill: impl FnMut(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let path = self.path(kind, key);
        if is_whole(&path) {
            log::debug!("found {}", path.display());
            prune::mark_used(&path.join(CHECKSUMS));
            return Ok(path);
        }
        // The lock only saves work, so a file system without locks may do without.
        let lock_path = path.with_extension("lock");
        let _lock = fs::File::create(&lock_path).inspect(|file| drop(file.lock()));
        if !is_whole(&path) {
            log::debug!("making {}", path.display());
            let draft = retry(|| {
                let draft = files::scratch_in(&self.root)?;
                fill(draft.path()).map(|()| draft)
            })?;
            let sums = checksums(draft.path()).cannot("read", draft.path())?;
            files::write(&draft.path().join(CHECKSUMS), to_json(&sums))?;
            if !is_whole(&path) {
                let _ = fs::remove_dir_all(&path);
                let moved = files::rename(draft.path(), &path);
                if !is_whole(&path) {
                    moved.cannot("create", &path)?;
                }
            }
        }
        let _ = fs::remove_file(lock_path);
        Ok(path)
    }

    pub fn get(&self, kind: &str, key: Digest) -> Option<Vec<u8>> {
        let path = self.path(kind, key);
        let mut sum = fs::read(&path).ok()?;
        let contents = sum.split_off(sum.iter().position(|&byte| byte == b'\n')? + 1);
        prune::mark_used(&path);
        (sum.trim_ascii_end() == Digest::of(&contents).as_bytes()).then_some(contents)
    }

    /// What cannot be stored is only made again next time, so a failure is no error.
    pub fn put(&self, kind: &str, key: Digest, contents: &[u8]) {
        let entry = [Digest::of(contents).as_bytes(), b"\n", contents].concat();
        let path = self.path(kind, key);
        if !fs::read(&path).is_ok_and(|stored| stored == entry)
            && let Err(error) = files::write_atomically(&path, entry)
        {
            log::debug!("not stored: {error}");
        }
    }

    pub fn load<T: DeserializeOwned>(&self, kind: &str, key: Digest) -> Option<T> {
        serde_json::from_slice(&self.get(kind, key)?).ok()
    }

    pub fn save(&self, kind: &str, key: Digest, value: &impl Serialize) {
        self.put(kind, key, &to_json(value));
    }

    fn path(&self, kind: &str, key: Digest) -> PathBuf {
        self.root
            .join(format!("{kind}-{}", key.with(FORMAT).finish()))
    }
}

fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("what is stored is plain data")
}

fn checksums(folder: &Path) -> io::Result<BTreeMap<String, String>> {
    let mut sums = BTreeMap::new();
    for entry in WalkDir::new(folder) {
        let path = entry?.into_path();
        if path.is_file() {
            sums.insert(files::name_in(folder, &path), Digest::of(fs::read(&path)?));
        }
    }
    Ok(sums)
}

fn is_whole(folder: &Path) -> bool {
    let listed = fs::read(folder.join(CHECKSUMS)).unwrap_or_default();
    let is_intact = |(name, sum): (String, String)| {
        fs::read(folder.join(name)).is_ok_and(|bytes| Digest::of(bytes) == sum)
    };
    serde_json::from_slice::<BTreeMap<String, String>>(&listed)
        .is_ok_and(|sums| sums.into_iter().all(is_intact))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_entry_is_made_again() {
        let scratch = files::scratch().unwrap();
        let (store, mut fills) = (Store::open(scratch.path().to_owned()), 0);
        let mut answer = || {
            let fill = |folder: &Path| {
                fills += 1;
                files::write(&folder.join("a/answer"), "42")
            };
            let folder = store.folder("test", Digest::default(), fill);
            folder.unwrap().join("a/answer")
        };
        for damage in ["42", "", "43"] {
            fs::write(answer(), damage).unwrap();
            assert_eq!(fs::read(answer()).unwrap(), b"42");
        }
        assert_eq!(fills, 3);

        store.save("value", Digest::default(), &42);
        assert_eq!(store.load("value", Digest::default()), Some(42));
        let path = store.path("value", Digest::default());
        let altered = fs::read_to_string(&path).unwrap().replace("\n42", "\n43");
        fs::write(path, altered).unwrap();
        assert_eq!(store.load::<u32>("value", Digest::default()), None);
    }
}
