//! Reads the files of a problem package. A link is followed only if it stays inside.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use yaml_rust2::{Yaml, YamlLoader};
use zip::ZipArchive;

use crate::util::error::{Error, IoContext, Result};
use crate::util::files::{self, Files};
use crate::util::text;

/// The most that a package may unpack to, and the most test data that it may have.
pub const MAX_BYTES: u64 = 2 << 30;
const MAX_DEPTH: usize = 16;

pub struct Package {
    /// As the user named it, for messages.
    shown: PathBuf,
    root: PathBuf,
    /// Its problem.yaml.
    pub about: Yaml,
    _unpacked: Option<TempDir>,
}

impl Package {
    /// `path` is a folder, or a zip of one.
    pub fn open(path: &Path) -> Result<Self> {
        let mut root = path.canonicalize().cannot("read", path)?;
        let unpacked = root.is_file().then(|| unpack(path)).transpose()?;
        if let Some(scratch) = &unpacked {
            root = scratch.path().canonicalize().cannot("read", path)?;
            let names = files::list(&root)?.into_iter();
            let mut inner = names.map(|name| root.join(name));
            root = inner
                .find(|one| !one.is_symlink() && one.join("data").is_dir())
                .unwrap_or(root);
        }
        let mut package = Self {
            shown: path.to_owned(),
            root,
            about: Yaml::Null,
            _unpacked: unpacked,
        };
        if !package.is_folder("data")? {
            return Err(package.error("", "this is no problem package: it has no data/ folder"));
        }
        package.about = package.yaml("problem.yaml")?;
        Ok(package)
    }

    pub fn is_legacy(&self) -> bool {
        scalar(&self.about["problem_format_version"]).is_none_or(|own| own.starts_with("legacy"))
    }

    pub fn error(&self, name: &str, cause: impl Into<String>) -> Error {
        let path = name.split('/').filter(|part| !part.is_empty());
        Error::in_file(
            &path.fold(self.shown.clone(), |path, part| path.join(part)),
            None,
            cause,
        )
    }

    /// For a feature that the grader does not have.
    pub fn refusal(&self, name: &str, what: &str) -> Error {
        self.error(name, format!("{what} cannot be imported"))
    }

    /// Where `name` really is, if it is there.
    pub fn find(&self, name: &str) -> Result<Option<PathBuf>> {
        let path = self.root.join(name);
        match path.canonicalize() {
            Ok(real) if real.starts_with(&self.root) => Ok(Some(real)),
            Ok(_) => Err(self.error(
                name,
                "this link leads out of the package, and is not followed",
            )),
            Err(_) if path.is_symlink() => Err(self.error(name, "this link leads nowhere")),
            Err(_) => Ok(None),
        }
    }

    pub fn is_folder(&self, name: &str) -> Result<bool> {
        Ok(self.find(name)?.is_some_and(|real| real.is_dir()))
    }

    /// The names in a folder, in order; none if it is not there.
    pub fn list(&self, folder: &str) -> Result<Vec<String>> {
        if folder.matches('/').count() > MAX_DEPTH {
            return Err(self.error(folder, "the folders go too deep; does a link lead back up?"));
        }
        let real = self.find(folder)?.filter(|real| real.is_dir());
        let mut names = real.map_or(Ok(Vec::new()), |real| files::list(&real))?;
        names.retain(|name| !name.starts_with('-'));
        Ok(names)
    }

    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let real = self.find(name)?.filter(|real| real.is_file());
        real.map(|real| files::read(&real)).transpose()
    }

    /// A file by its own name, or all that a folder holds by their paths in it.
    pub fn read_all(&self, name: &str) -> Result<Files> {
        let own = name.rsplit('/').next().unwrap_or(name).to_owned();
        let mut all: Files = self
            .read(name)?
            .map(|bytes| (own, bytes))
            .into_iter()
            .collect();
        for entry in self.list(name)? {
            let path = format!("{name}/{entry}");
            let prefix = if self.is_folder(&path)? {
                entry + "/"
            } else {
                String::new()
            };
            let inner = self.read_all(&path)?.into_iter();
            all.extend(inner.map(|(name, bytes)| (format!("{prefix}{name}"), bytes)));
        }
        Ok(all)
    }

    /// Fills in each `{{name}}` that problem.yaml has a constant for.
    pub fn with_constants(&self, mut files: Files) -> Files {
        let constants = self.about["constants"].as_hash().into_iter().flatten();
        for (name, value) in constants.filter_map(|(name, value)| Some((scalar(name)?, value))) {
            let plain = scalar(value).or(scalar(&value["value"]));
            let variants = value.as_hash().into_iter().flatten();
            let variants = variants.filter_map(|(key, text)| {
                Some((format!("{name}.{}", scalar(key)?), scalar(text)?))
            });
            let plain = plain.into_iter().flat_map(|text| {
                [
                    (name.clone(), text.clone()),
                    (format!("{name}.value"), text),
                ]
            });
            for (key, text) in plain.chain(variants) {
                for bytes in files.values_mut() {
                    if let Ok(source) = str::from_utf8(bytes) {
                        *bytes = source
                            .replace(&format!("{{{{{key}}}}}"), &text)
                            .replace(&format!("\\constant{{{key}}}"), &text)
                            .into();
                    }
                }
            }
        }
        files
    }

    /// A file that is absent or empty has no keys.
    pub fn yaml(&self, name: &str) -> Result<Yaml> {
        let text = text::decode_to_string(&self.read(name)?.unwrap_or_default());
        let filled = self.with_constants(Files::from([(String::new(), text.into_bytes())]));
        let text = String::from_utf8_lossy(&filled[""]);
        let documents = YamlLoader::load_from_str(&text).map_err(|error| {
            Error::in_file(
                &self.shown.join(name),
                Some(error.marker().line()),
                error.info(),
            )
        })?;
        Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
    }
}

fn unpack(path: &Path) -> Result<TempDir> {
    let unreadable = |error| {
        Error::in_file(
            path,
            None,
            format!("a package is a folder or a zip: {error}"),
        )
    };
    let mut zip = ZipArchive::new(File::open(path).cannot("read", path)?).map_err(unreadable)?;
    if zip
        .decompressed_size()
        .is_some_and(|size| size > MAX_BYTES.into())
    {
        return Err(Error::in_file(path, None, "it unpacks to more than 2 GiB"));
    }
    let scratch = files::scratch()?;
    zip.extract(scratch.path()).map_err(unreadable)?;
    Ok(scratch)
}

pub fn size(real: &Path) -> u64 {
    fs::metadata(real).map_or(0, |about| about.len())
}

/// A scalar as text.
pub fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}

pub fn number(value: &Yaml) -> Option<f64> {
    scalar(value)?.parse().ok()
}

/// A list of scalars, or a string split at its spaces. None if the key is absent.
pub fn words(value: &Yaml) -> Option<Vec<String>> {
    match value {
        Yaml::Array(items) => Some(items.iter().filter_map(scalar).collect()),
        Yaml::Hash(_) => words(&value["flags"]),
        other => Some(
            scalar(other)?
                .split_whitespace()
                .map(String::from)
                .collect(),
        ),
    }
}
