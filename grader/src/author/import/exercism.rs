//! An Exercism track, any folder of its exercises, or one of them.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::statement::{self, Statement};
use super::{Project, Projects, cargo, python, slug, tree};
use crate::course::profile::{BuiltIn, Profile};
use crate::submission::paths::file_name;
use crate::util::error::{Error, Result};
use crate::util::files::{self, Files};
use crate::util::text;

const SETTINGS: &str = ".meta/config.json";
const TRACK: &str = "config.json";
const KINDS: [&str; 2] = ["concept", "practice"];
const PAGES: [&str; 3] = [
    "introduction.md",
    "instructions.md",
    "instructions.append.md",
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    files: Roles,
    authors: Vec<String>,
    contributors: Vec<String>,
    source: Option<String>,
    source_url: Option<String>,
    custom: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Roles {
    /// The files that a student writes.
    solution: Vec<String>,
    example: Vec<String>,
    exemplar: Vec<String>,
    /// Those that a student only reads.
    editor: Vec<String>,
}

pub fn read(folder: &Path) -> Result<Projects> {
    let chosen = tree::open(folder)?;
    let is_track = |own: &&Path| own.join(TRACK).is_file() && own.join("exercises").is_dir();
    let track = chosen.ancestors().take(4).find(is_track);
    let mut found: Vec<(PathBuf, Option<String>)> = Vec::new();
    if let Some(track) = track {
        let settings: Value = json(&track.join(TRACK))?;
        for kind in KINDS {
            for entry in settings["exercises"][kind].as_array().into_iter().flatten() {
                let name = slug(entry["slug"].as_str().unwrap_or_default());
                let path = track.join("exercises").join(kind).join(name);
                found.push((path, entry["name"].as_str().map(String::from)));
            }
        }
    }
    found.retain(|(path, _)| path.starts_with(&chosen));
    if found.is_empty() && chosen.join(SETTINGS).is_file() {
        found.push((chosen.clone(), None));
    } else if found.is_empty() {
        let cause = format!(
            "this is no track, whose {TRACK} lists exercises, and no exercise, which has a {SETTINGS}"
        );
        return Err(Error::in_file(folder, None, cause));
    }
    let read = |(path, title): (PathBuf, _)| {
        let name = slug(&path.file_name().unwrap_or_default().to_string_lossy());
        (name, exercise(&path, track.unwrap_or(&chosen), title))
    };
    Ok(found.into_iter().map(read).collect())
}

fn json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let fault =
        |error: serde_json::Error| Error::in_file(path, Some(error.line()), error.to_string());
    serde_json::from_slice(&text::decode(&files::read(path)?)).map_err(fault)
}

fn exercise(folder: &Path, root: &Path, title: Option<String>) -> Result<Project> {
    let settings: Settings = json(&folder.join(SETTINGS))?;
    let is_tested =
        |own: &&Profile| [BuiltIn::Rust, BuiltIn::Python, BuiltIn::Java].contains(&own.id);
    let mut sources = settings.files.solution.iter();
    let main = sources.find_map(|name| Some((name, Profile::of_file(name).filter(is_tested)?)));
    let Some((main, language)) = main else {
        let cause = "only exercises in Rust, Python and Java can be imported";
        return Err(Error::in_file(&folder.join(SETTINGS), None, cause));
    };

    let meta = tree::read(&folder.join(".meta"), root)?;
    let examples = [&settings.files.example[..], &settings.files.exemplar].concat();
    let mut solution = Files::new();
    for (name, bytes) in meta
        .into_iter()
        .filter(|(name, _)| language.is_source(name))
    {
        if let Some(rest) = name.strip_prefix("src/reference/") {
            solution.insert(format!("src/main/{rest}"), bytes);
        } else if examples.contains(&format!(".meta/{name}")) {
            let namesake = settings
                .files
                .solution
                .iter()
                .find(|own| file_name(own) == file_name(&name));
            solution.insert(namesake.unwrap_or(main).clone(), bytes);
        }
    }
    let solution = Some(solution).filter(|own| !own.is_empty());
    let mut project = Project::new(language, tree::read(folder, root)?, solution);
    project.is_optimised = settings.custom["test-in-release-mode"] == true;
    project.statement = Statement {
        title,
        licences: statement::licences(folder, root),
        ..settings.statement(&folder.join(".docs"))
    };
    project.given = settings.files.editor;
    match language.id {
        BuiltIn::Rust => {
            let reference = folder.join(".meta/Cargo-example.toml");
            project
                .files
                .extend(cargo::detached(folder, Some(&reference))?);
        }
        BuiltIn::Python => python::detach(&mut project, &[folder], &[])?,
        _ => {}
    }
    Ok(project)
}

impl Settings {
    fn statement(&self, docs: &Path) -> Statement {
        let pages = PAGES.iter().filter_map(|page| tree::text(&docs.join(page)));
        // Each page has a title of its own, and the appendix's is not meant to be shown.
        let pages = pages.map(Statement::of).map(|page| match page.title {
            Some(title) if !title.to_lowercase().contains("append") => {
                format!("## {title}\n{}", page.text)
            }
            _ => page.text,
        });
        let people = [
            ("Written for Exercism by", &self.authors),
            ("With contributions by", &self.contributors),
        ];
        let people = people.iter().filter(|(_, names)| !names.is_empty());
        let mut credits: Vec<String> = people
            .map(|(what, names)| format!("{what} {}.", names.join(", ")))
            .collect();
        let source: Vec<&str> = [&self.source, &self.source_url]
            .into_iter()
            .flatten()
            .map(String::as_str)
            .collect();
        credits.extend((!source.is_empty()).then(|| format!("Source: {}", source.join(" "))));
        Statement {
            text: pages.collect::<Vec<_>>().join("\n"),
            hints: statement::hints(&tree::text(&docs.join("hints.md")).unwrap_or_default()),
            credits,
            ..Statement::default()
        }
    }
}
