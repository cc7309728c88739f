//! Makes the assignment's README.md from a package's statement.

use std::collections::BTreeSet;
use std::fmt::Write;

use regex_lite::Captures;
use yaml_rust2::Yaml;

use super::latex::{self, regex};
use super::package::{Package, scalar};
use crate::course::profile::extension;
use crate::util::error::Result;
use crate::util::files::Files;
use crate::util::text;

/// The problem's title, and the files for the student's folder.
pub fn assignment(package: &Package, is_interactive: bool) -> Result<(Option<String>, Files)> {
    let about = &package.about;
    let mut files = package.read_all("problem_statement")?;
    files.extend(package.read_all("statement")?);
    let is_statement = |name: &str| {
        name.starts_with("problem.") && ["md", "tex", "pdf"].iter().any(|kind| name.ends_with(kind))
    };
    let rank = |name: &&String| {
        let is_english = name.contains(".en.") || name.matches('.').count() == 1;
        (!is_english, name.ends_with("pdf"), name.ends_with("tex"))
    };
    let chosen = files
        .keys()
        .filter(|name| is_statement(name))
        .min_by_key(rank)
        .cloned()
        .unwrap_or_default();
    let source = files
        .get(&chosen)
        .map(|bytes| text::decode_to_string(bytes))
        .unwrap_or_default();
    let body = match chosen.rsplit('.').next() {
        Some("md") => source.clone(),
        Some("tex") => latex::to_markdown(&source),
        Some("pdf") => format!("The assignment is in [{chosen}]({chosen})."),
        _ => String::new(),
    };
    // Only what the statement links to: the folder may hold the jury's notes too.
    let links = regex(r#"\]\(([^()\s]+)|src="([^"]+)""#);
    let targets = links.captures_iter(&body);
    let targets: Vec<&str> = targets
        .filter_map(|link| Some(link.get(1).or(link.get(2))?.as_str()))
        .collect();
    let stem = |name: &'_ str| {
        name.rsplit_once('.')
            .map_or(name, |(stem, _)| stem)
            .to_owned()
    };
    files.retain(|name, _| targets.iter().any(|&own| own == name || own == stem(name)));
    let linked = |link: &Captures| {
        let own = files.keys().find(|name| name.starts_with(&link[1]));
        match own.map_or(&link[1], String::as_str) {
            // No browser draws such a picture in a page.
            name if ["pdf", "eps"].contains(&&*extension(name)) => format!("[{name}]({name})"),
            name => format!("![]({name})"),
        }
    };
    let mut body = regex(r"!\[\]\(([^()]*)\)")
        .replace_all(&body, linked)
        .into_owned();
    // Linked, since students get only the files that the assignment links to.
    for (name, bytes) in package.read_all("attachments")? {
        let _ = write!(body, "\n\nAttached: [{name}](<{name}>)");
        files.insert(name, bytes);
    }

    let names = &about["name"];
    let first = names
        .as_hash()
        .and_then(|names| scalar(names.values().next()?));
    let heading = regex(r"%% *plainproblemname: *(.*)|\\problemname\{(.*)\}");
    let in_source = heading
        .captures(&source)
        .and_then(|found| Some(found.get(1).or(found.get(2))?.as_str().trim().to_owned()));
    let title = scalar(names)
        .or(scalar(&names["en"]))
        .or(in_source)
        .or(first);

    let mut readme = format!(
        "# {}\n\n{}\n",
        title.as_deref().unwrap_or("The assignment"),
        body.trim()
    );
    readme += &samples(package, is_interactive)?;
    let credit = |key: &str| Some(format!("{key}: {}", all_text(&about[key])?));
    let keys = [
        "author",
        "credits",
        "source",
        "source_url",
        "license",
        "rights_owner",
    ];
    let credits: Vec<String> = keys.into_iter().filter_map(credit).collect();
    if !credits.is_empty() {
        let _ = write!(
            readme,
            "\n---\n\nFrom a problem package; {}.\n",
            credits.join("; ")
        );
    }
    files.insert("README.md".to_owned(), readme.into_bytes());
    Ok((title, files))
}

/// Each sample as the package wants it shown.
fn samples(package: &Package, is_interactive: bool) -> Result<String> {
    const HEADINGS: [&str; 3] = ["interaction", "input", "output"];
    const SHOWN: [&[&str]; 3] = [
        &[".interaction"],
        &[".in.statement", ".in"],
        &[".ans.statement", ".out", ".ans"],
    ];
    let files = package.read_all("data/sample")?;
    let stems = files.keys().filter(|name| !name.contains(".files/"));
    let stems = stems.flat_map(|name| {
        SHOWN[..2]
            .concat()
            .into_iter()
            .filter_map(|end| name.strip_suffix(end))
    });
    let mut shown = String::new();
    for (stem, number) in stems.collect::<BTreeSet<_>>().into_iter().zip(1..) {
        for (what, ends) in HEADINGS.into_iter().zip(SHOWN) {
            // These two are for the interactor.
            let mut ends = ends
                .iter()
                .filter(|end| !(is_interactive && [".in", ".ans"].contains(end)));
            let Some(bytes) = ends.find_map(|end| files.get(&format!("{stem}{end}"))) else {
                continue;
            };
            let text = text::decode_to_string(bytes);
            let _ = write!(
                shown,
                "\n### Sample {what} {number}\n\n````text\n{}\n````\n",
                text.trim_end()
            );
            if what == HEADINGS[0] {
                shown += "\nYour program prints the lines with `>`, and reads those with `<`.\n";
                break;
            }
        }
    }
    Ok(shown)
}

/// Every scalar in `value`, in order.
fn all_text(value: &Yaml) -> Option<String> {
    let parts: Vec<String> = match value {
        Yaml::Array(items) => items.iter().filter_map(all_text).collect(),
        Yaml::Hash(keys) => keys.values().filter_map(all_text).collect(),
        other => return scalar(other),
    };
    Some(parts.join(", "))
}
