//! The languages that a package allows, and the files that it includes with each submission.

use std::path::Path;

use toml::Value;

use super::package::{Package, words};
use super::settings;
use crate::author::starters;
use crate::course::profile::{BuiltIn, PROFILES, Profile};
use crate::util::error::Result;
use crate::util::files::{self, Files};

/// The names under which an included file is the one to run.
const PYTHON_MAINS: [&str; 2] = ["__main__.py", "main.py"];
/// The first of a Python driver's files is run, so a library needs this beside it.
const RUNS_THE_WORK: &str = r#""""Runs your main.py, which may import the modules in this folder."""

import runpy

runpy.run_module("main", run_name="__main__", alter_sys=True)
"#;

/// Those in which the problem can be solved here. One that cannot gets a line in `notes`.
pub fn languages(package: &Package, notes: &mut Vec<String>) -> Result<Vec<&'static Profile>> {
    let allowed = words(&package.about["languages"]).filter(|codes| *codes != ["all"]);
    let mut languages = Vec::new();
    for language in PROFILES {
        let code = settings::code(language).to_owned();
        if allowed.as_ref().is_some_and(|codes| !codes.contains(&code)) {
            continue;
        }
        if language.id == BuiltIn::Rust && !sources(package, language)?.is_empty() {
            notes.push("Rust is left out, since its included files cannot be imported".to_owned());
        } else {
            languages.push(language);
        }
    }
    if languages.is_empty() {
        return Err(package.refusal("problem.yaml", "a problem that allows no built-in language"));
    }
    Ok(languages)
}

/// The included files that are no code. Each case has them in its working folder.
pub fn data(package: &Package, languages: &[&Profile]) -> Result<Files> {
    let mut data = Files::new();
    for language in languages {
        for (name, bytes) in all(package, language)? {
            if PROFILES.iter().any(|any| is_code(any, &name)) {
                continue;
            }
            if data.get(&name).is_some_and(|other| *other != bytes) {
                let what = format!("a problem whose {name} differs from language to language");
                return Err(package.refusal("include", &what));
            }
            data.insert(name, bytes);
        }
    }
    Ok(data)
}

/// The language's table in exercise.toml. Its included code goes to the exercise's `folder`.
pub fn table(package: &Package, language: &Profile, folder: &Path) -> Result<String> {
    let (name, mut sources) = (language.name, sources(package, language)?);
    let is_main = |file: &String| PYTHON_MAINS.contains(&file.as_str());
    if language.id == BuiltIn::Python && !sources.is_empty() && !sources.keys().any(is_main) {
        sources.insert(PYTHON_MAINS[0].to_owned(), RUNS_THE_WORK.into());
    }
    files::write_all(&folder.join(name), &sources)?;
    let mut driver: Vec<&String> = sources.keys().collect();
    driver.sort_by_key(|file| !is_main(file));
    let driver: Vec<String> = driver.iter().map(|file| format!("{name}/{file}")).collect();
    let driver = (!driver.is_empty()).then(|| format!("driver = {}\n", Value::from(driver)));
    Ok(format!(
        "\n{}{}{}",
        starters::table(language),
        settings::contest_keys(language),
        driver.unwrap_or_default()
    ))
}

fn all(package: &Package, language: &Profile) -> Result<Files> {
    let mut included = package.read_all(&format!("include/{}", settings::code(language)))?;
    if included.is_empty() {
        included = package.read_all("include/default")?;
    }
    Ok(package.with_constants(included))
}

fn sources(package: &Package, language: &Profile) -> Result<Files> {
    let mut included = all(package, language)?;
    included.retain(|name, _| is_code(language, name));
    Ok(included)
}

fn is_code(language: &Profile, name: &str) -> bool {
    language.is_source(name) || language.is_companion(name)
}
