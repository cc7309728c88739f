//! The quick way to build: one call of rustc in place of two, with the work as a module of the
//! driver. It is taken only for work that cannot tell a module from a crate, and only a success
//! counts, so every error is still told by the plain way.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::libraries::Libraries;
use super::rustc::{Compilation, Message, Rustc};
use super::{DRIVER, api, program_name};
use crate::submission::Submission;
use crate::util::error::Result;
use crate::util::files;

/// The crate's root. No `mod` line can name it.
const ROOT: &str = ".root.rs";
/// With these, code can look outside its module, or be spelled in ways that we cannot read.
const TELLING_WORDS: [&str; 11] = [
    "crate",
    "super",
    "extern",
    "unsafe",
    "macro_rules",
    "include",
    "include_str",
    "include_bytes",
    "module_path",
    "type_name",
    "type_name_of_val",
];
/// These mean the same in a module. Each follows a `#`.
const HARMLESS_ATTRIBUTES: [&str; 8] = [
    "[derive(",
    "[allow(",
    "![allow(",
    "[cfg(test)]",
    "[test]",
    "[default]",
    "[inline]",
    "[must_use]",
];
/// A static program starts in half the time, which repays the longer link after 40 cases.
const STATIC: [&str; 2] = ["-Ctarget-feature=+crt-static", "-Crelocation-model=static"];

pub struct Quick<'a> {
    /// The name by which the driver knows the work.
    pub crate_name: &'a str,
    pub driver: &'a str,
    pub libraries: &'a Libraries,
    /// The edition, and how to generate code.
    pub flags: Vec<String>,
}

impl Quick<'_> {
    /// Builds the program, and gives rustc's messages on the work. None if the plain way is needed.
    pub fn build(&self, work: &Submission, rustc: &Rustc) -> Result<Option<Compilation>> {
        let crates: Vec<&str> = self.libraries.names().collect();
        let suits = |source: &Vec<u8>| suits_a_module(&String::from_utf8_lossy(source), &crates);
        if !work.files.values().all(suits) {
            return Ok(None);
        }
        let (name, main_file) = (self.crate_name, work.language.main_file());
        let root = format!("#[path = {main_file:?}] pub mod {name};\ninclude!({DRIVER:?});\n");
        files::write_all(rustc.folder, &work.files)?;
        files::write(&rustc.folder.join(DRIVER), self.driver)?;
        files::write(&rustc.folder.join(ROOT), root)?;

        let mut arguments = vec![ROOT.to_owned(), "--crate-name=main".to_owned()];
        arguments.push(format!("-o{}", program_name()));
        arguments.extend(self.flags.clone());
        arguments.extend(self.libraries.copy_to(rustc.folder)?);
        arguments.extend(api::LINTS.map(|lint| format!("--force-warn={lint}")));
        if rustc.toolchain.links_statically {
            arguments.extend(STATIC.map(String::from));
        }
        let mut built = rustc.compile(&arguments)?;
        let is_on_the_work = |message: &Message| {
            let mut places = message.spans.iter().filter(|span| span.is_primary);
            places.any(|span| work.files.contains_key(&span.origin().file_name))
        };
        built.messages.retain(is_on_the_work);
        let names_the_module = |message: &Message| message.text.contains(&format!("{name}::"));
        let is_as_plain = built.outcome.succeeded() && !built.messages.iter().any(names_the_module);
        Ok(is_as_plain.then_some(built))
    }
}

/// Whether `source` surely means the same as a module, beside these other `crates`.
fn suits_a_module(source: &str, crates: &[&str]) -> bool {
    static TESTS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"#\[cfg\(test\)\]\s*mod \w+ \{\s*use super::").expect("the pattern is valid")
    });
    // A line that could end a string or a block comment may have code after that.
    let is_comment = |line: &&str| {
        line.trim_start().starts_with("//") && !line.contains('"') && !line.contains("*/")
    };
    let code: Vec<&str> = source.lines().filter(|line| !is_comment(line)).collect();
    let code = code.join("\n");
    let code = TESTS.replace_all(&code, " ");
    let mut words = code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let may_open_attribute = |c: char| "![/".contains(c) || !c.is_ascii();
    let is_harmless = |after_hash: &str| {
        !after_hash.trim_start().starts_with(may_open_attribute)
            || (HARMLESS_ATTRIBUTES.iter()).any(|known| after_hash.starts_with(known))
    };
    !words.any(|word| TELLING_WORDS.contains(&word) || crates.contains(&word))
        && code.split('#').skip(1).all(is_harmless)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_that_cannot_tell_is_made_a_module() {
        for (source, suits) in [
            ("// Use pub(crate).\n#[derive(Clone)] struct A;", true),
            (
                r##"const WALL: &str = "#---#"; const C: char = '#';"##,
                true,
            ),
            ("#[cfg(test)]\nmod tests {\n    use super::*;\n}", true),
            ("use super::*;", false),
            ("pub(crate) fn new() {}", false),
            ("const A: &str = \"\n// \"; use super::A;", false),
            ("use helper::Input;", false),
            ("#![no_std]", false),
            ("# /**/ ! [no_std]", false),
            ("#[non_exhaustive] pub enum A {}", false),
        ] {
            assert_eq!(suits_a_module(source, &["helper"]), suits, "{source}");
        }
    }
}
