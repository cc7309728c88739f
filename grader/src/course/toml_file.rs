//! Reads TOML files, with errors that name the line.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml_edit::DocumentMut;

use crate::util::error::{Error, Result};
use crate::util::{files, text};

/// The newest version of the course's formats that this grader reads.
pub const FORMAT_VERSION: u32 = 1;

pub struct TomlFile {
    path: PathBuf,
    text: String,
}

impl TomlFile {
    pub fn read(path: &Path) -> Result<Self> {
        let text = text::decode_to_string(&files::read(path)?).replace('\r', "\n");
        Ok(Self {
            path: path.to_owned(),
            text,
        })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let cause = error.message().replace("unknown field", "unknown key");
            let cause = cause
                .replace("missing field", "missing key")
                .replace('\n', "; ");
            match error.span() {
                Some(span) => self.error(&span, cause),
                None => Error::in_file(&self.path, None, cause),
            }
        })
    }

    /// Reads the version first, so that a newer file is not blamed for its unknown keys.
    pub fn parse_versioned<T: DeserializeOwned>(&self) -> Result<T> {
        #[derive(Deserialize)]
        struct Head {
            version: Spanned<u32>,
        }
        let version = self.parse::<Head>()?.version;
        match unreadable_version(*version.get_ref()) {
            Some(cause) => Err(self.error(&version.span(), cause)),
            None => self.parse(),
        }
    }

    /// For editing the file without losing its comments.
    pub fn into_document(self) -> Result<DocumentMut> {
        // Parsed first for an error that names the line.
        self.parse::<toml::Table>()?;
        Ok(self.text.parse().expect("it has just been parsed"))
    }

    pub fn line(&self, span: &Range<usize>) -> usize {
        self.text
            .get(..span.start)
            .unwrap_or_default()
            .matches('\n')
            .count()
            + 1
    }

    pub fn error(&self, span: &Range<usize>, cause: impl Into<String>) -> Error {
        Error::in_file(&self.path, Some(self.line(span)), cause)
    }
}

pub fn unreadable_version(version: u32) -> Option<String> {
    let advice = if version > FORMAT_VERSION {
        "; install a newer grader"
    } else {
        ""
    };
    (!(1..=FORMAT_VERSION).contains(&version)).then(|| {
        format!("this is version {version}, and the grader reads version {FORMAT_VERSION}{advice}")
    })
}
