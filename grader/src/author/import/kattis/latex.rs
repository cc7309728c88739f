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
    (
        r"\\texttt\{([^{}]*)\}|\\verb\|([^|]*)\||\{\\tt ([^{}]*)\}",
        "`$1$2$3`",
    ),
    (r"\\href\{([^{}]*)\}\{([^{}]*)\}", "[$2]($1)"),
    (r"(?m)^[ \t]*\\caption\{((?:[^{}]|\{[^{}]*\})*)\}", "\n$1\n"),
    (r"\\(?:begin|end)\{verbatim\}", "```"),
    (r"(?m)^[ \t]*\\item\s*", "- "),
    (
        r"(?m)^[ \t]*\\(?:(?:begin|end)\{(?:itemize|enumerate|center|figure)\}(?:\[.*\])?|centering|noindent|label\{.*\})[ \t]*",
        "",
    ),
    (r"\n\s*\n", "\n\n"),
];

pub fn to_markdown(source: &str) -> String {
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
