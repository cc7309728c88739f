//! The `[[compile_hints]]` tables of course.toml and exercise.toml, which put a compiler's message
//! in the course's own words.

use serde::Deserialize;
use toml::{Spanned, Table, Value};

use super::toml_file::TomlFile;
use super::values::Pattern;
use crate::model::{Rejection, Verdict};
use crate::util::error::Result;

/// docs/reference/formats.md says what each key means.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CompileHint {
    code: Option<String>,
    text: Option<Pattern>,
    says: String,
}

impl CompileHint {
    fn fits(&self, message: &str) -> bool {
        let Self { code, text, .. } = self;
        code.as_ref().is_none_or(|code| message.contains(code))
            && text.as_ref().is_none_or(|text| text.0.is_match(message))
    }

    fn to_table(&self) -> Table {
        let Self { code, text, says } = self;
        let keys = [
            ("code", code.as_deref()),
            ("text", text.as_ref().map(|text| text.0.as_str())),
            ("says", Some(says.as_str())),
        ];
        let entry = |(key, value): (&str, Option<&str>)| Some((key.into(), Value::from(value?)));
        keys.into_iter().filter_map(entry).collect()
    }
}

/// The `hints` that were read from `source`, if each is of some use.
pub fn checked(hints: Vec<Spanned<CompileHint>>, source: &TomlFile) -> Result<Vec<CompileHint>> {
    let check = |hint: Spanned<CompileHint>| {
        let cause = if hint.get_ref().says.trim().is_empty() {
            "this hint `says` nothing"
        } else if hint.get_ref().fits("") {
            "this hint would be given for every error: give it a `code` or a `text` to look for"
        } else {
            return Ok(hint.into_inner());
        };
        Err(source.error(&hint.span(), cause))
    };
    hints.into_iter().map(check).collect()
}

/// `hints` as one key of a course.toml, so that more keys can be written below it.
pub fn to_toml(hints: &[CompileHint]) -> String {
    if hints.is_empty() {
        return String::new();
    }
    let line = |hint: &CompileHint| format!("    {},\n", Value::from(hint.to_table()));
    let lines: String = hints.iter().map(line).collect();
    format!("compile_hints = [\n{lines}]\n")
}

/// What the first of `hints` that fits the compiler's message says.
pub fn find(hints: &[CompileHint], Rejection { verdict, failure }: &Rejection) -> Option<String> {
    if !matches!(verdict, Verdict::CompileError | Verdict::ApiMismatch) {
        return None;
    }
    // A message of one line, such as Python's, is shown as the summary.
    let message = match failure.log.as_slice() {
        [] => failure.summary.clone(),
        lines => lines.join("\n"),
    };
    let hint = hints.iter().find(|hint| hint.fits(&message))?;
    Some(hint.says.trim().to_owned())
}
