//! Writes the exercise.toml and the cases of an imported problem.

use std::path::Path;

use toml::{Table, Value};

use super::data::{self, Case, Group};
use crate::course::cases::{FILES, INPUT, OUTPUT, SETTINGS};
use crate::course::profile::{BuiltIn, Profile};
use crate::model::{Compare, Scoring, Tolerance, Unit};
use crate::util::error::Result;
use crate::util::files;

/// How the package compares: by a checker, or by the format's default validator.
pub struct Validation {
    pub checker: Option<String>,
    /// Whether that program talks with the work.
    pub is_interactive: bool,
    /// For every case, before its own.
    pub flags: Vec<String>,
}

impl Validation {
    /// The rule for `case`, or the flag that is not understood.
    pub fn rule(&self, case: &Case) -> Result<Compare, String> {
        let flags = [&self.flags[..], &case.validator_args].concat();
        let mut rule = Compare {
            by: Unit::Tokens,
            ..Compare::default()
        };
        if self.checker.is_some() {
            if self.is_interactive {
                rule.interactor.clone_from(&self.checker);
            } else {
                rule.checker.clone_from(&self.checker);
            }
            (rule.checker_args, rule.max_score) = (flags, case.max_score);
            return Ok(rule);
        }
        rule.ignore_case = true;
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            let mut amount = || {
                let number = flags.next().and_then(|number| number.parse::<f64>().ok());
                number
                    .and_then(|number| Tolerance::try_from(number).ok())
                    .ok_or(flag.clone())
                    .map(Some)
            };
            match flag.as_str() {
                "case_sensitive" => rule.ignore_case = false,
                "space_change_sensitive" => rule.by = Unit::Bytes,
                "float_absolute_tolerance" => rule.absolute_tolerance = amount()?,
                "float_relative_tolerance" => rule.relative_tolerance = amount()?,
                "float_tolerance" => {
                    rule.absolute_tolerance = amount()?;
                    rule.relative_tolerance = rule.absolute_tolerance;
                }
                _ => return Err(flag.clone()),
            }
        }
        Ok(rule)
    }
}

/// What packages call `language`.
pub fn code(language: &Profile) -> &'static str {
    match language.id {
        BuiltIn::Python => "python3",
        _ => language.name,
    }
}

/// The keys that build and time `language` as a contest's judge does.
pub fn contest_keys(language: &Profile) -> &'static str {
    match language.id {
        BuiltIn::C | BuiltIn::Cpp => "flags = [\"-O2\"]\n",
        BuiltIn::Python | BuiltIn::Java => "time_factor = 1\n",
        BuiltIn::Rust => "opt_level = 3\noverflow_checks = false\n",
    }
}

/// The name of the group in the folder `path` below data/.
pub fn group_name(path: &str) -> String {
    let own = path.strip_prefix("secret/").filter(|own| {
        own.starts_with(char::is_alphanumeric) && !matches!(*own, "sample" | "secret")
    });
    own.unwrap_or(path)
        .replace(|c: char| !c.is_alphanumeric() && c != '_', "-")
}

/// The `[[groups]]` of exercise.toml.
pub fn groups(groups: &[Group]) -> String {
    let points = data::points(&groups.iter().map(|group| group.score).collect::<Vec<_>>());
    let table = |(index, group): (usize, &Group)| {
        let mut lines = vec![format!(
            "\n[[groups]]\nname = {}",
            Value::from(group_name(&group.path))
        )];
        if group.path != "sample" {
            lines.push(format!("points = {}\nhidden = true", points[index]));
        }
        if group.scoring != Scoring::Share {
            let scoring = Value::try_from(group.scoring).expect("it is a word");
            lines.push(format!("scoring = {scoring}"));
        }
        let needs = groups[..index]
            .iter()
            .filter(|earlier| group.needs.contains(&earlier.path));
        // The plainer key will do for a group that earns nothing unless it passes.
        let (plain, strict): (Vec<_>, Vec<_>) =
            needs.partition(|earlier| earlier.scoring == Scoring::All || earlier.path == "sample");
        for (key, needs) in [("needs", plain), ("needs_passed", strict)] {
            let needs: Vec<String> = needs.iter().map(|own| group_name(&own.path)).collect();
            if !needs.is_empty() {
                lines.push(format!("{key} = {}", Value::from(needs)));
            }
        }
        lines.join("\n") + "\n"
    };
    groups.iter().enumerate().map(table).collect()
}

/// `compare = { … }`, without the keys that have their defaults.
pub fn compare(rule: &Compare) -> String {
    let table = |rule| Table::try_from(rule).expect("a rule is plain data");
    let (mut keys, defaults) = (table(rule), table(&Compare::default()));
    keys.retain(|key, value| defaults.get(key) != Some(value));
    format!("compare = {}\n", Value::from(keys))
}

/// Writes `case` below `folder`, as a pair of files unless it needs more. `rule` is None if it is
/// the exercise's.
pub fn write_case(folder: &Path, group: &Group, case: &Case, rule: Option<&Compare>) -> Result<()> {
    let name = &case.path[group.path.len() + 1..];
    let place = folder.join(group_name(&group.path)).join(name);
    let mut settings = rule.map(compare).unwrap_or_default();
    let args = (!case.args.is_empty()).then(|| ("args", Value::from(case.args.clone())));
    let hint = case.hint.as_deref().map(|hint| ("hint", Value::from(hint)));
    settings.extend(
        args.into_iter()
            .chain(hint)
            .map(|(key, value)| format!("{key} = {value}\n")),
    );
    let targets = if settings.is_empty() && case.files.is_empty() {
        ["in", "ans"].map(|extension| format!("{}.{extension}", place.display()).into())
    } else {
        files::write(&place.join(SETTINGS), settings)?;
        files::write_all(&place.join(FILES), &case.files)?;
        [INPUT, OUTPUT].map(|part| place.join(part))
    };
    for (from, to) in [&case.input, &case.answer].into_iter().zip(targets) {
        files::write(&to, files::read(from)?)?;
    }
    Ok(())
}
