//! One confined call of rustc, and its messages.

use std::process::Command;

use serde::Deserialize;

use super::toolchain::Toolchain;
use crate::language::compiler::BuildFolder;
use crate::language::system::System;
use crate::model::Output;
use crate::util::error::{Error, Result};
use crate::util::text;

/// What makes a build quick: no debug information, and no bitcode for link-time optimisation.
pub const FLAGS: [&str; 5] = [
    "--error-format=json",
    "-Cdebuginfo=0",
    "-Ccodegen-units=1",
    "-Cembed-bitcode=no",
    "-Cstrip=symbols",
];

pub struct Compilation {
    pub outcome: Output,
    pub messages: Vec<Message>,
}

#[derive(Deserialize)]
pub struct Message {
    pub level: String,
    #[serde(rename = "message")]
    pub text: String,
    code: Option<Code>,
    pub spans: Vec<Span>,
    pub rendered: Option<String>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
pub struct Span {
    pub file_name: String,
    pub is_primary: bool,
    pub line_start: usize,
    pub label: Option<String>,
    /// In characters, from 1.
    pub column_start: usize,
    expansion: Option<Box<Expansion>>,
}

/// The call of the macro that made a span's code.
#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

impl Message {
    /// The `codes` may be lints' names.
    pub fn has_code(&self, codes: &[&str]) -> bool {
        self.code
            .as_ref()
            .is_some_and(|own| codes.contains(&&*own.code))
    }

    /// In Git Bash, `link.exe` is another program of that name.
    fn lacks_linker(&self) -> bool {
        let is_missing = self.text.starts_with("linker `") && self.text.ends_with("` not found");
        // A student's `compile_error!` can say anything, but has a place.
        self.spans.is_empty()
            && (is_missing || self.text == "`link.exe` returned an unexpected error")
    }

    pub fn is_error(&self) -> bool {
        self.level.starts_with("error") && !self.text.starts_with("aborting due to")
    }
}

impl Span {
    /// This span or, if macros made its code, the outermost of their calls.
    pub fn origin(&self) -> &Self {
        self.expansion
            .as_ref()
            .map_or(self, |call| call.span.origin())
    }
}

impl Toolchain {
    pub fn compile(&self, arguments: &[String], folder: BuildFolder) -> Result<Compilation> {
        self.call(Command::new(&self.rustc), arguments, folder)
    }

    /// `command` is rustc, or a tool that takes its arguments.
    pub fn call(
        &self,
        mut command: Command,
        arguments: &[String],
        folder: BuildFolder,
    ) -> Result<Compilation> {
        command.args(FLAGS).args(arguments);
        // The same sources must give the same library in any folder.
        command.arg(format!("--remap-path-prefix={}=", folder.path.display()));
        command.envs(self.environment.clone());
        let outcome = folder.compiler(command)?.outcome;
        let lines = text::lines(&outcome.stderr);
        let messages = lines
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect();
        let done = Compilation { outcome, messages };
        match done.messages.iter().find(|message| message.lacks_linker()) {
            Some(message) => Err(Error::new(format!(
                "rustc has no linker that works ({}); {}",
                message.text,
                System::THIS.how_to_install_a_linker(self.is_msvc)
            ))),
            None => Ok(done),
        }
    }
}

impl Compilation {
    /// Each error in rustc's own words, without the count that closes them.
    pub fn errors(&self) -> Vec<&str> {
        self.messages
            .iter()
            .filter(|m| m.is_error())
            .filter_map(|m| m.rendered.as_deref())
            .collect()
    }

    /// The errors or, if rustc died without any, whatever it said.
    pub fn complaint(&self) -> String {
        match self.errors().concat() {
            errors if errors.is_empty() => {
                String::from_utf8_lossy(&self.outcome.stderr).into_owned()
            }
            errors => errors,
        }
    }

    /// Where `lint` points to items, rather than to the crate as a whole.
    pub fn spans_of(&self, lint: &str) -> Vec<&Span> {
        self.messages
            .iter()
            .filter(|m| m.has_code(&[lint]) && !m.text.ends_with("for the crate"))
            .filter_map(|m| m.spans.first())
            .collect()
    }
}
