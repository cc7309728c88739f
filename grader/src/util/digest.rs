//! Hashes, which tell whether anything has changed.

use std::fmt::Write;

use sha2::{Digest as _, Sha256};

use crate::util::files::Files;

/// A SHA-256 of a sequence of parts, in which ("ab", "c") differs from ("a", "bc").
#[derive(Debug, Clone, Default)]
pub struct Digest(Sha256);

impl Digest {
    pub fn of(bytes: impl AsRef<[u8]>) -> String {
        Self::default().with(bytes).finish()
    }

    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        self.0.update((part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part);
        self
    }

    pub fn with_files(self, files: &Files) -> Self {
        let counted = self.with(files.len().to_string());
        files.iter().fold(counted, |digest, (name, bytes)| {
            digest.with(name).with(bytes)
        })
    }

    /// The first 128 bits, in hexadecimal.
    pub fn finish(self) -> String {
        self.0.finalize()[..16]
            .iter()
            .fold(String::new(), |mut hex, byte| {
                let _ = write!(hex, "{byte:02x}");
                hex
            })
    }
}
