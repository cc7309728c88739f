//! The files and folders at one level of a download.

use super::Entry;
use super::hand_in::Stray;
use crate::class::grouped;
use crate::submission::tree::is_passed_over;

/// A file or a folder with all that is in it, by path from there.
pub struct Item<'a> {
    pub name: &'a str,
    pub parts: Vec<(&'a str, &'a Entry)>,
}

impl<'a> Item<'a> {
    pub fn group(entries: &[(&'a str, &'a Entry)], strays: &mut Vec<Stray>) -> Vec<Self> {
        let entries = entries.iter().filter(|(path, _)| !path.is_empty());
        let by_name = grouped(entries.map(|&(path, entry)| {
            let (name, rest) = path.split_once('/').unwrap_or((path, ""));
            (name, (rest, entry))
        }));
        let items = by_name
            .into_iter()
            .map(|(name, parts)| Self { name, parts });
        let (litter, items): (Vec<_>, _) = items.partition(|item| is_passed_over(item.name));
        let reason = "its name is that of something hidden, or left by a tool";
        strays.extend(litter.iter().map(|item| item.stray(reason)));
        items
    }

    /// None for a folder.
    pub fn file(&self) -> Option<&'a Entry> {
        match self.parts[..] {
            [("", entry), ..] if !entry.is_folder() => Some(entry),
            _ => None,
        }
    }

    /// A folder's files by their paths in it, or a file as `own_name`.
    pub fn files(&self, own_name: &str) -> impl Iterator<Item = (String, &'a Entry)> {
        self.parts.iter().map(move |&(path, entry)| match path {
            "" => (own_name.to_owned(), entry),
            path => (path.to_owned(), entry),
        })
    }

    pub fn stray(&self, reason: &str) -> Stray {
        Stray::new(self.name, reason)
    }
}
