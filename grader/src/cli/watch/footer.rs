//! The lines at the bottom of the window: where the student stands, and the keys.

use crate::render::layout::{Layout, columns};
use crate::render::style::{COMMAND, NOTICE, paint};

pub struct Footer {
    pub notice: Option<String>,
    pub status: [String; 2],
    pub keys: &'static [(&'static str, &'static str)],
}

impl Footer {
    /// `more` tells whether the page goes on above the window, and whether below it.
    pub fn lines(&self, layout: Layout, more: [bool; 2]) -> Vec<String> {
        let arrows = match more {
            [true, true] => "↑↓ more",
            [true, false] => "↑  more",
            [false, true] => " ↓ more",
            // The footer must be as tall either way, or the page would jump.
            [false, false] => "       ",
        };
        let key = |(key, action): &(&str, &str)| format!("{} {action}", paint(COMMAND.bold(), key));
        let keys = self.keys.iter().map(key);
        let keys: Vec<String> = keys.chain([paint(NOTICE.bold(), arrows)]).collect();
        let notice = self.notice.iter();
        let mut lines: Vec<_> = notice
            .flat_map(|text| layout.prose("", NOTICE.bold(), text))
            .collect();
        let width = layout.width.unwrap_or(usize::MAX);
        lines.extend(match packed(&[&self.status[..], &keys].concat(), width) {
            one if one.len() == 1 => one,
            _ => [packed(&self.status, width), packed(&keys, width)].concat(),
        });
        layout.folded(lines)
    }
}

/// `items` in lines of at most `width` columns.
fn packed(items: &[String], width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if columns(line) + 2 + columns(item) <= width => line.extend(["  ", item]),
            _ => lines.push(item.clone()),
        }
    }
    lines
}
