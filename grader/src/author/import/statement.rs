//! What an exercise tells its students: the assignment, the hints and the credits.

use std::path::Path;

use pulldown_cmark::{Event, Parser, Tag};

use super::tree;
use crate::util::files::{self, Files};

#[derive(Default)]
pub struct Statement {
    pub title: Option<String>,
    /// Markdown, as are the `credits`.
    pub text: String,
    pub hints: Vec<String>,
    pub credits: Vec<String>,
    pub licences: Files,
}

impl Statement {
    /// A heading on the first line is the title.
    pub fn of(text: String) -> Self {
        let heading = text
            .trim_start()
            .strip_prefix("# ")
            .map(|own| own.split_once('\n').unwrap_or((own, "")));
        match heading {
            Some((title, rest)) => Self {
                title: Some(title.trim().to_owned()),
                text: rest.to_owned(),
                ..Self::default()
            },
            None => Self {
                text,
                ..Self::default()
            },
        }
    }

    /// `task` tells which files to write and how to test them.
    pub fn readme(&self, title: &str, task: &str) -> String {
        let licences = self
            .licences
            .keys()
            .map(|name| format!("See [{name}](<{name}>)."));
        let credits: Vec<String> = self.credits.iter().cloned().chain(licences).collect();
        let mut parts = vec![
            format!("# {title}"),
            self.text.trim().to_owned(),
            format!("## Your work\n\n{task}"),
        ];
        parts
            .extend((!credits.is_empty()).then(|| format!("## Credits\n\n{}", credits.join("\n"))));
        parts.retain(|part| !part.is_empty());
        parts.join("\n\n") + "\n"
    }
}

/// The licence files of the nearest folder that has any, from `folder` up to `root`.
pub fn licences(folder: &Path, root: &Path) -> Files {
    let of = |folder: &Path| -> Files {
        let is_licence = |name: &String| {
            let is_named = ["LICEN", "COPYING"].iter().any(|own| name.starts_with(own));
            is_named && !folder.join(name).is_symlink()
        };
        let names = files::list(folder)
            .unwrap_or_default()
            .into_iter()
            .filter(is_licence);
        names
            .filter_map(|name| Some((name.clone(), files::read(&folder.join(name)).ok()?)))
            .collect()
    };
    let mut all = tree::upwards(folder, root).map(of);
    all.find(|own| !own.is_empty()).unwrap_or_default()
}

/// A hint for each paragraph and each item of a list, after its heading and before its code.
pub fn hints(markdown: &str) -> Vec<String> {
    let (mut all, mut heading, mut end) = (Vec::<String>::new(), String::new(), 0);
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        let (Event::Start(tag), true) = (event, range.start >= end) else {
            continue;
        };
        let text = markdown[range.clone()].trim();
        match (tag, all.last_mut()) {
            (Tag::List(_), _) => continue,
            (Tag::Heading { .. }, _) => heading = format!("{}: ", text.trim_matches(['#', ' '])),
            (Tag::CodeBlock(_), Some(last)) => *last = format!("{last}\n{text}"),
            _ if heading == "Hints: " => all.push(without_bullet(text).to_owned()),
            _ => all.push(format!("{heading}{}", without_bullet(text))),
        }
        end = range.end;
    }
    all
}

fn without_bullet(item: &str) -> &str {
    item.strip_prefix("- ")
        .or(item.strip_prefix("* "))
        .unwrap_or(item)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_item_or_paragraph_is_a_hint_under_its_heading() {
        let text =
            "# Hints\n\nThink.\n\n```\nf()\n```\n\n## 1. Sum\n\n- Loop.\n  - Twice.\n- Add.\n";
        let all = [
            "Think.\n```\nf()\n```",
            "1. Sum: Loop.\n  - Twice.",
            "1. Sum: Add.",
        ];
        assert_eq!(hints(text), all);
    }
}
