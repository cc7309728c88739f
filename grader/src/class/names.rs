//! Makes students' names and ids safe for a terminal, a file's name and a link.

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::util::digest::Digest;
use crate::util::escape::Piece;

/// Leaves room for an extension, on any file system.
const MAX_STEM: usize = 100;

/// One spelling for each name: macOS writes `ä` as two characters, and web pages no-break spaces.
pub fn tidy(text: &str) -> String {
    text.trim().replace('\u{A0}', " ").nfc().collect()
}

/// Only the letters and digits, in lower case. Different names may give the same.
pub fn squashed(text: &str) -> String {
    let letters = text.nfc().filter(|c| c.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

/// Whether both names are known, and have no word in common.
pub fn are_unlike(one: &str, other: &str) -> bool {
    let words = |name: &str| {
        let words = name.split([' ', '_', ',']).map(squashed);
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>()
    };
    let (one, other) = (words(one), words(other));
    !one.is_empty() && !other.is_empty() && !one.iter().any(|word| other.contains(word))
}

/// Escapes control and text-direction characters, but not the combining marks that scripts need.
pub fn shown(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}') {
            Piece::Char(c).draw(&mut out);
        } else {
            out.push(c);
        }
    }
    out
}

/// A student's id with their name, safe to show.
pub fn who(id: &str, name: &str) -> String {
    if name.is_empty() || name == id {
        shown(id)
    } else {
        shown(&format!("{id} ({name})"))
    }
}

/// A file name for each of `ids`: the id itself, if that is safe and distinct on every system.
pub fn file_stems(ids: &[&str]) -> Vec<String> {
    let uses = ids.iter().counts_by(|id| id.to_lowercase());
    let stem = |id: &&str| {
        if is_safe_stem(id) && uses[&id.to_lowercase()] == 1 {
            return (*id).to_owned();
        }
        let letters = id.chars().filter(|c| c.is_alphanumeric()).take(20);
        format!("{}_{}", letters.collect::<String>(), &Digest::of(id)[..12])
    };
    ids.iter().map(stem).collect()
}

pub fn is_safe_stem(stem: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || is_combining_mark(c) || "-_.+@ ".contains(c);
    let device = stem.split('.').next().unwrap_or(stem).to_lowercase();
    let is_device = ["con", "prn", "aux", "nul"].contains(&&*device)
        || (device.len() == 4
            && ["com", "lpt"].contains(&device.trim_end_matches(char::is_numeric)));
    (1..=MAX_STEM).contains(&stem.len())
        && stem.chars().all(is_plain)
        && !stem.starts_with(['.', '-', ' '])
        && !stem.ends_with(['.', ' '])
        && !is_device
}

pub fn in_url(stem: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(stem, ESCAPED).to_string()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_id_gets_a_safe_file_name_of_its_own() {
        let long = "ä".repeat(300);
        let ids = [
            "ann", "Ann", "..", "../x", "a/b", "a\\b", "NUL", "com1.x", "-rf", "", "a\nb", &long,
        ];
        let stems = file_stems(&ids);
        assert!(stems.iter().all(|stem| is_safe_stem(stem)), "{stems:?}");
        let distinct: HashSet<String> = stems.iter().map(|stem| stem.to_lowercase()).collect();
        assert_eq!(distinct.len(), ids.len());
    }

    #[test]
    fn ordinary_ids_and_names_stay_as_they_are() {
        let ids = [
            "K123456",
            "ann.lee@example.org",
            "Åsa Mäki",
            "प्रिया",
            "李明",
        ];
        assert_eq!(file_stems(&ids), ids);
        assert_eq!(ids.map(shown), ids);
        assert_eq!(shown("a\x1B[2J\u{202E}b"), "a⟨ESC⟩[2J⟨U+202E⟩b");
    }
}
