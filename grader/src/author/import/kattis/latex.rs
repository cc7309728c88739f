//! Turns a statement's LaTeX into Markdown, as far as that is plain.

use regex_lite::{Captures, Regex};

/// The LaTeX that statements use most, as Markdown. Formulas stay between `$`, as GitHub draws them.
const REPLACEMENTS: [(&str, &str); 18] = [
    (r"(?m)^\s*%.*\n|([^\\])%.*", "$1"),
    (r"\\problemname\{.*\}", ""),
    (r"\\section\*?\{([^{}]*)\}", "\n## $1\n"),
    (r"\\subsection\*?\{([^{}]*)\}", "\n### $1\n"),
    (
        r"\\illustration\{[^{}]*\}\{([^{}]*)\}(?:\s*\{((?:[^{}]|\{[^{}]*\})*)\})?",
        "![]($1)\n\n$2\n",
    ),
    (r"\\includegraphics(?:\[[^\]]*\])?\{([^{}]*)\}", "![]($1)"),
    (r"``|''", "\""),
    (r"\\[()]", "$$"),
    (r"\\[vh]space\*?\{[^{}]*\}", ""),
    (
        r"\\(?:emph|textit)\{([^{}]*)\}|\{\\(?:em|it) ([^{}]*)\}",
        "*$1$2*",
    ),
    (r"\\textbf\{([^{}]*)\}|\{\\bf ([^{}]*)\}", "**$1$2**"),
    (r"\\texttt\{([^{}]*)\}|\{\\tt ([^{}]*)\}", "`$1$2`"),
    (r"\\href\{([^{}]*)\}\{([^{}]*)\}", "[$2]($1)"),
    (r"(?m)^[ \t]*\\caption\{((?:[^{}]|\{[^{}]*\})*)\}", "\n$1\n"),
    (r"\\url\{([^{}]*)\}", "<$1>"),
    (r"(?m)^[ \t]*\\item\s*", "- "),
    (
        r"(?m)^[ \t]*\\(?:(?:begin|end)\{(?:itemize|enumerate|center|figure)\}(?:\[.*\])?|centering|noindent|label\{.*\})[ \t]*",
        "",
    ),
    (r"\n\s*\n", "\n\n"),
];

/// Text that is taken letter for letter. `\verb` ends with the sign that it starts with.
const LITERAL: &str = r#"(?s)\\begin\{(?:verbatim|lstlisting)\}(.*?)\\end\{(?:verbatim|lstlisting)\}|\\verb\*?(?:\|(.*?)\||\+(.*?)\+|!(.*?)!|#(.*?)#|/(.*?)/|=(.*?)=|"(.*?)"|'(.*?)'|@(.*?)@|\$(.*?)\$|:(.*?):|;(.*?);|~(.*?)~)"#;
/// Stands for such a text meanwhile. It is a character for private use.
const HELD: char = '\u{E000}';
/// A formula or an address, which stays as it is, or else something in prose that needs spelling out.
const IN_PROSE: &str = r"(?s)\$\$.*?\$\$|\$(?:\\.|[^$\\])*\$|\]\([^()]*\)|<\w+://[^>]*>|\\(?:auto|eq|page|[cC])?ref\{([^{}]*)\}|\\label\{[^{}]*\}|\\l?dots\b(?:\{\})?|\\[%&#_$, ]|~";

pub fn to_markdown(source: &str) -> String {
    let mut held = Vec::new();
    let source = regex(LITERAL).replace_all(source, |found: &Captures| {
        let text = found.iter().skip(1).flatten().next();
        let fence = if found.get(1).is_some() { "```" } else { "`" };
        held.push(format!(
            "{fence}{}{fence}",
            text.map_or("", |text| text.as_str())
        ));
        format!("{HELD}{}{HELD}", held.len() - 1)
    });
    let text = prose(&structure(&source), &source);
    let restore = |found: &Captures| {
        let own = found[1]
            .parse()
            .ok()
            .and_then(|index: usize| held.get(index));
        own.cloned().unwrap_or_default()
    };
    let places = regex(&format!(r"{HELD}(\d+){HELD}"));
    places.replace_all(&text, restore).into_owned()
}

/// `source` has the labels. They are numbered in order, among those that start alike, as `fig:` do.
fn prose(text: &str, source: &str) -> String {
    let labels = regex(r"\\label\{([^{}]*)\}");
    let labels: Vec<String> = labels
        .captures_iter(source)
        .map(|found| found[1].to_owned())
        .collect();
    let number = |label: &str| {
        let kind = |label: &str| label.split_once(':').map(|(kind, _)| kind.to_owned());
        let mut alike = labels.iter().filter(|other| kind(other) == kind(label));
        alike.position(|other| other == label).unwrap_or(0) + 1
    };
    let spell = |found: &Captures| match (&found[0], found.get(1)) {
        (_, Some(label)) => number(label.as_str()).to_string(),
        ("~" | r"\," | r"\ ", _) => " ".to_owned(),
        (r"\%" | r"\&" | r"\#" | r"\_", _) => found[0][1..].to_owned(),
        (own, _) if own.starts_with(r"\label") => String::new(),
        (own, _) if own.starts_with('\\') && own.contains("dots") => "…".to_owned(),
        (own, _) => own.to_owned(),
    };
    regex(IN_PROSE).replace_all(text, spell).into_owned()
}

fn structure(source: &str) -> String {
    let replace = |text: String, (find, with): &(&str, &str)| {
        regex(find).replace_all(&text, *with).into_owned()
    };
    let text = REPLACEMENTS.iter().fold(source.to_owned(), replace);
    let tables = regex(r"(?s)\\begin\{tabular\}\{[^\n]*\}(.*?)\\end\{tabular\}");
    tables
        .replace_all(&text, |found: &Captures| table(&found[1]))
        .into_owned()
}

fn table(body: &str) -> String {
    let body = body.replace(r"\hline", "").replace('|', r"\|");
    let row = |row: &str| {
        let words = row
            .split_whitespace()
            .map(|word| if word == "&" { "|" } else { word });
        words.collect::<Vec<_>>().join(" ")
    };
    let body = regex(r"([^\\])&").replace_all(&body, "$1 & ").into_owned();
    let mut rows: Vec<String> = body
        .split(r"\\")
        .map(row)
        .filter(|row| !row.is_empty())
        .collect();
    if let Some(first) = rows.first() {
        rows.insert(1, vec!["---"; first.split(" | ").count()].join(" | "));
    }
    format!("\n| {} |\n", rows.join(" |\n| "))
}

/// For a `pattern` of ours.
pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_is_spelled_out_and_code_and_formulas_are_not() {
        for (latex, markdown) in [
            (r"\label{fig:a}\label{tab:a}\label{fig:b}", ""),
            (
                r"A\label{fig:a}\label{t:a}\label{fig:b} Figure~\ref{fig:b}",
                "A Figure 2",
            ),
            (
                r"Never \verb+none+ for 1, 2, \dots",
                "Never `none` for 1, 2, …",
            ),
            (
                r"\verb|5%~| is 5\% \& $1,\dots,n~$ % why",
                r"`5%~` is 5% & $1,\dots,n~$",
            ),
            (
                r"\$5~or~\$6, \url{http://a.b/~c}",
                r"\$5 or \$6, <http://a.b/~c>",
            ),
            (
                "\\begin{verbatim}\n% ~\n\n\nx\n\\end{verbatim}",
                "```\n% ~\n\n\nx\n```",
            ),
        ] {
            assert_eq!(to_markdown(latex).trim(), markdown);
        }
    }

    #[test]
    fn tables_pictures_and_formulas_are_carried_over() {
        let table = "\\begin{tabular}{| l | p{2cm} |}\n\\hline\nA&B \\\\ \\hline\n\\(|x|\\) & y \\\\\n\\end{tabular}";
        assert_eq!(
            to_markdown(table),
            "\n| A | B |\n| --- | --- |\n| $\\|x\\|$ | y |\n"
        );
        assert_eq!(
            to_markdown(r"\illustration{.4}{a.jpg}").trim(),
            "![](a.jpg)"
        );
    }
}
