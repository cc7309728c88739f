//! Colours code for the marking page.

use std::sync::LazyLock;

use syntect::easy::ScopeRegionIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use crate::submission::tree::extension;

/// The grammars' patterns are slow on a long line.
const MAX_LINE: usize = 500;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(SyntaxSet::load_defaults_newlines);

/// The class in review.css for each kind of scope. The first that fits counts.
static CLASSES: LazyLock<[(Scope, &str); 9]> = LazyLock::new(|| {
    let classes = [
        ("comment", "comment"),
        ("string", "string"),
        ("constant", "constant"),
        ("keyword.operator", ""),
        ("keyword", "keyword"),
        ("storage", "keyword"),
        ("entity.name", "name"),
        ("support", "name"),
        ("variable.function", "name"),
    ];
    classes.map(|(scope, class)| (Scope::new(scope).expect("it is a scope"), class))
});

/// Some text, and its class if it has one.
pub type Piece = (String, &'static str);

/// Colours the lines of one file, from the first on.
pub struct Painter {
    /// None where the text stays plain.
    state: Option<ParseState>,
    scopes: ScopeStack,
}

impl Painter {
    pub fn plain() -> Self {
        let (state, scopes) = (None, ScopeStack::new());
        Self { state, scopes }
    }

    pub fn for_file(name: &str) -> Self {
        let syntax = SYNTAXES.find_syntax_by_extension(&extension(name));
        Self {
            state: syntax.map(ParseState::new),
            ..Self::plain()
        }
    }

    pub fn line(&mut self, line: &str) -> Vec<Piece> {
        self.pieces(line).unwrap_or_else(|| {
            self.state = None;
            vec![(line.to_owned(), "")]
        })
    }

    fn pieces(&mut self, line: &str) -> Option<Vec<Piece>> {
        let state = self.state.as_mut().filter(|_| line.len() <= MAX_LINE)?;
        let line = format!("{line}\n");
        let changes = state.parse_line(&line, &SYNTAXES).ok()?;
        let mut pieces: Vec<Piece> = Vec::new();
        for (text, change) in ScopeRegionIterator::new(&changes, &line) {
            self.scopes.apply(change).ok()?;
            let is_in = |kind: &Scope| self.scopes.scopes.iter().any(|own| kind.is_prefix_of(*own));
            let class = CLASSES.iter().find(|(kind, _)| is_in(kind));
            let (text, class) = (text.trim_end_matches('\n'), class.map_or("", |own| own.1));
            match pieces.last_mut() {
                _ if text.is_empty() => {}
                Some((last, same)) if *same == class => last.push_str(text),
                _ => pieces.push((text.to_owned(), class)),
            }
        }
        Some(pieces)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_in_a_character_starts_no_string_and_no_text_is_lost() {
        let lines = ["int a = '\"'; /* <b>", "ä */\treturn 1;"];
        let mut painter = Painter::for_file("main.c");
        let [first, second] = lines.map(|line| painter.line(line));
        assert_eq!(first.last(), Some(&("/* <b>".to_owned(), "comment")));
        assert!(second.contains(&("return".to_owned(), "keyword")));
        let text = |pieces: Vec<Piece>| pieces.into_iter().map(|own| own.0).collect::<String>();
        assert_eq!([first, second].map(text), lines);
    }
}
