//! Makes the assignment's README.md from a package's statement.

use std::fmt::Write;

use regex_lite::{Captures, Regex};
use yaml_rust2::Yaml;

use super::data::Case;
use super::package::{Package, scalar};
use crate::util::error::Result;
use crate::util::files::{self, Files};
use crate::util::text;

/// The LaTeX that statements use most, as Markdown. Formulas stay between `$`, as GitHub draws them.
const FROM_LATEX: [(&str, &str); 15] = [
    (r"(?m)^\s*%.*\n|([^\\])%.*", "$1"),
    (r"\\problemname\{.*\}", ""),
    (r"\\section\*?\{([^{}]*)\}", "\n## $1\n"),
    (r"\\subsection\*?\{([^{}]*)\}", "\n### $1\n"),
    (
        r"\\illustration\{[^{}]*\}\{([^{}]*)\}\s*\{((?:[^{}]|\{[^{}]*\})*)\}",
        "![]($1)\n\n$2\n",
    ),
    (r"\\includegraphics(?:\[[^\]]*\])?\{([^{}]*)\}", "![]($1)"),
    (r"``|''", "\""),
    (
        r"\\(?:emph|textit)\{([^{}]*)\}|\{\\(?:em|it) ([^{}]*)\}",
        "*$1$2*",
    ),
    (r"\\textbf\{([^{}]*)\}|\{\\bf ([^{}]*)\}", "**$1$2**"),
    (
        r"\\texttt\{([^{}]*)\}|\\verb\|([^|]*)\||\{\\tt ([^{}]*)\}",
        "`$1$2$3`",
    ),
    (r"\\href\{([^{}]*)\}\{([^{}]*)\}", "[$2]($1)"),
    (r"\\(?:begin|end)\{verbatim\}", "```"),
    (r"(?m)^[ \t]*\\item\s*", "- "),
    (
        r"(?m)^[ \t]*\\(?:(?:begin|end)\{(?:itemize|enumerate|center|figure)\}(?:\[.*\])?|centering|noindent|label\{.*\})[ \t]*",
        "",
    ),
    (r"\n\s*\n", "\n\n"),
];

/// The problem's title, and the files for the student's folder.
pub fn assignment(
    package: &Package,
    about: &Yaml,
    samples: &[Case],
) -> Result<(Option<String>, Files)> {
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
        Some("tex") => FROM_LATEX
            .iter()
            .fold(source.clone(), |text, (find, replace)| {
                regex(find).replace_all(&text, *replace).into_owned()
            }),
        Some("pdf") => format!("The assignment is in [{chosen}]({chosen})."),
        _ => String::new(),
    };
    // Only what the statement shows: the folder may hold the jury's notes too.
    files.retain(|name, _| {
        body.contains(
            name.rsplit_once('.')
                .map_or(name.as_str(), |(stem, _)| stem),
        ) && (*name == chosen || !is_statement(name))
            && !name.ends_with("tex")
            && !name.ends_with("md")
    });
    let linked = |link: &Captures| {
        let own = files.keys().find(|name| name.starts_with(&link[1]));
        format!("![]({})", own.map_or(&link[1], String::as_str))
    };
    let body = regex(r"!\[\]\(([^()]*)\)")
        .replace_all(&body, linked)
        .into_owned();
    files.extend(package.read_all("attachments")?);

    let names = &about["name"];
    let first = names
        .as_hash()
        .and_then(|names| scalar(names.values().next()?));
    let named = regex(r"%% *plainproblemname: *(.*)|\\problemname\{(.*)\}");
    let in_source = named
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
    for (case, number) in samples.iter().zip(1..) {
        for (what, path) in [("input", &case.input), ("output", &case.answer)] {
            let text = text::decode_to_string(&files::read(path)?);
            let _ = write!(
                readme,
                "\n### Sample {what} {number}\n\n````text\n{}\n````\n",
                text.trim_end()
            );
        }
    }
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

/// Every scalar in `value`, in order.
fn all_text(value: &Yaml) -> Option<String> {
    let parts: Vec<String> = match value {
        Yaml::Array(items) => items.iter().filter_map(all_text).collect(),
        Yaml::Hash(keys) => keys.values().filter_map(all_text).collect(),
        other => return scalar(other),
    };
    Some(parts.join(", "))
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}
