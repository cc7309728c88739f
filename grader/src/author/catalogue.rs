//! Reads mistakes.toml. Each entry is a sample that must be diagnosed under its name.

use serde::Deserialize;
use toml::Spanned;

use super::samples::{Mistake, Sample, Wanted};
use crate::course::Exercise;
use crate::course::layout::MISTAKES_FILE;
use crate::course::mistakes::Evidence;
use crate::course::toml_file::TomlFile;
use crate::course::values::Name;
use crate::submission::Submission;
use crate::util::error::Result;
use crate::util::files;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Catalogue {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    mistakes: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: Spanned<Name>,
    says: String,
    #[serde(default)]
    groups: Vec<Spanned<String>>,
    #[serde(default)]
    beside: Vec<Spanned<String>>,
    #[serde(default)]
    when: Vec<String>,
    #[serde(default)]
    unless: Vec<String>,
    source: Option<Spanned<String>>,
    #[serde(default)]
    edits: Vec<Edit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Edit {
    file: Option<String>,
    find: Spanned<String>,
    replace: String,
}

pub fn read(exercise: &Exercise) -> Result<Vec<Sample>> {
    let path = exercise.solution_folder().join(MISTAKES_FILE);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let (file, reference) = (TomlFile::read(&path)?, Submission::reference(exercise)?);
    let entries = file.parse_versioned::<Catalogue>()?.mistakes;
    let sample = |(index, entry): (usize, &Entry)| {
        entry.check(exercise, &entries[..index], &file)?;
        let code = match &entry.source {
            None => entry.edited(&reference, &file)?,
            Some(source) => {
                let (path, span) = (
                    exercise.solution_folder().join(source.get_ref()),
                    source.span(),
                );
                if !path.exists() {
                    return Err(file.error(&span, format!("there is no {}", files::shown(&path))));
                }
                Submission::handed_in(exercise, &path)?
                    .map_err(|failure| file.error(&span, failure.to_string()))?
            }
        };
        let pair = |name: &Spanned<String>| {
            let other = entries
                .iter()
                .find(|other| **other.name.get_ref() == **name.get_ref());
            let other = other
                .ok_or_else(|| file.error(&name.span(), format!("there is no mistake `{name}`")))?;
            if entry.source.is_some() || other.source.is_some() {
                let cause = "`beside` joins two mistakes' edits, so neither can be a `source`";
                return Err(file.error(&name.span(), cause));
            }
            Ok((
                other.edited(&reference, &file)?,
                other.edited(&code, &file)?,
            ))
        };
        let mistake = Mistake {
            blank: Evidence {
                name: entry.name.to_string(),
                says: entry.says.clone(),
                when: entry.when.clone(),
                unless: entry.unless.clone(),
                ..Evidence::default()
            },
            groups: entry.groups.iter().map(ToString::to_string).collect(),
            beside: entry.beside.iter().map(pair).collect::<Result<_>>()?,
        };
        Ok(Sample {
            path: path.clone(),
            line: Some(file.line(&entry.name.span())),
            code: Ok(code),
            wanted: Wanted::Named(mistake.into()),
        })
    };
    entries.iter().enumerate().map(sample).collect()
}

impl Entry {
    fn check(&self, exercise: &Exercise, earlier: &[Self], file: &TomlFile) -> Result<()> {
        if let Some(group) = self
            .groups
            .iter()
            .find(|name| exercise.group(name.get_ref()).is_none())
        {
            return Err(file.error(
                &group.span(),
                format!("the exercise has no group `{group}`"),
            ));
        }
        let cause = if earlier.iter().any(|other| other.name == self.name) {
            "is declared twice"
        } else if self.source.is_some() != self.edits.is_empty() {
            "needs either `edits` or a `source`"
        } else if self.when.is_empty() && !self.unless.is_empty() {
            "has `unless`, which needs a `when`"
        } else {
            return Ok(());
        };
        Err(file.error(&self.name.span(), format!("`{}` {cause}", self.name)))
    }

    fn edited(&self, code: &Submission, file: &TomlFile) -> Result<Submission> {
        let mut code = code.clone();
        for Edit {
            file: name,
            find,
            replace,
        } in &self.edits
        {
            let name = name.as_deref().unwrap_or(code.language.main_file());
            let error = |cause| file.error(&find.span(), cause);
            let bytes = code
                .files
                .get_mut(name)
                .ok_or_else(|| error(format!("the reference has no file {name}")))?;
            let source = String::from_utf8_lossy(bytes);
            let times = source.matches(find.get_ref()).count();
            if times != 1 {
                return Err(error(format!(
                    "this text must stand once in {name}, but it stands {times} times"
                )));
            }
            *bytes = source.replace(find.get_ref(), replace).into_bytes();
        }
        Ok(code)
    }
}
