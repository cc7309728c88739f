//! The report in GitHub's Markdown. Whatever came from a submission stands in a code block.

use super::failure::{self, Drawing};
use super::layout::Layout;
use super::{budget, findings, style, words};
use crate::model::{ExerciseReport, GroupReport, Mistake, Visible};

const IN_DIFF_BLOCK: Layout = Layout {
    marks_sides: true,
    ..Layout::UNLIMITED
};

/// The report, of which the failures take at most `most_bytes`.
pub fn report(report: &Visible, most_bytes: usize) -> String {
    let share = most_bytes / report.exercises.len().max(1);
    let exercises = report.exercises.iter().map(|one| exercise(one, share));
    format!(
        "{}<sub>{}</sub>\n\n",
        exercises.collect::<String>(),
        escaped(&words::provenance(report))
    )
}

fn exercise(exercise: &ExerciseReport, most_bytes: usize) -> String {
    let mut blocks = vec![
        format!("## {}", escaped(&exercise.title)),
        format!("**{}**", words::outcome(exercise)),
    ];
    blocks.extend(words::cosmetic(exercise));
    blocks.extend(words::passed_over(exercise).map(|words| fenced(&words)));
    if let Some(build) = &exercise.build {
        blocks.push(block(Drawing::of_build(
            exercise.verdict,
            build,
            IN_DIFF_BLOCK,
        )));
        return blocks.join("\n\n") + "\n\n";
    }
    let failures = failure::worth_showing(&exercise.cases)
        .filter_map(|case| Some((&case.name, block(Drawing::of_case(case, IN_DIFF_BLOCK)?))));
    let mut failures = failures.peekable();
    let featured = failures.next_if(|(_, first)| first.len() <= most_bytes);
    blocks.extend(featured.map(|(_, first)| first));
    blocks.extend(diagnosis(exercise));
    let used: usize = blocks.iter().map(String::len).sum();
    blocks.push(table(exercise));
    if let Some(heading) = words::warnings(exercise) {
        let lines: Vec<String> = exercise.warnings.iter().map(words::warning).collect();
        blocks.extend([format!("{heading}:"), fenced(&lines.join("\n"))]);
    }

    let folded = failures.map(|(name, block)| {
        let name = escaped(name);
        format!("<details><summary>{name}</summary>\n\n{block}\n\n</details>\n")
    });
    let (others, rest) = budget::within(most_bytes.saturating_sub(used), folded);
    if !others.is_empty() {
        blocks.push(format!("### Other failures\n\n{}", others.trim_end()));
    }
    blocks.extend(rest);
    blocks.join("\n\n") + "\n\n"
}

fn diagnosis(exercise: &ExerciseReport) -> Vec<String> {
    let named = |own: &Mistake| format!("> **{}** {}", findings::MISTAKE, escaped(&own.says));
    let notices = findings::notices(exercise).into_iter();
    let mut blocks: Vec<String> = notices.map(|words| format!("> **{words}**")).collect();
    blocks.extend(findings::featured_mistakes(exercise).into_iter().map(named));
    for own in &exercise.conditions {
        blocks.push(if findings::is_featured(exercise, own) {
            format!("> **{}**", escaped(&own.says))
        } else {
            fenced(&style::plain(&findings::condition(own, IN_DIFF_BLOCK)))
        });
    }
    for (failure, own) in findings::other_mistakes(exercise) {
        blocks.extend([fenced(&failure), named(own)]);
    }
    blocks
}

fn table(exercise: &ExerciseReport) -> String {
    let row = |group: &GroupReport| {
        let cells = [
            format!("{} {}", words::sign(group.verdict), group.name),
            words::share(group),
            words::result(exercise, group),
        ];
        format!("\n| {} |", cells.map(|cell| escaped(&cell)).join(" | "))
    };
    let rows: String = exercise.groups.iter().map(row).collect();
    format!("| Group | Points | Result |\n|---|--:|---|{rows}")
}

fn block(failure: Drawing) -> String {
    fenced(&style::plain(&failure.in_full()))
}

/// `text` as a code block that nothing in it can close.
fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max();
    let fence = "`".repeat(longest.unwrap_or(0).max(2) + 1);
    format!("{fence}diff\n{}\n{fence}", text.trim_end())
}

/// By number, which holds inside HTML as well. The author's backticks still mark code.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '<' | '>' | '|' | '*' | '_' | '[' | '\\' | '~' | '$' | '\n' => {
            format!("&#{};", u32::from(c))
        }
        _ => c.to_string(),
    };
    let mut parts = text
        .split('`')
        .map(|part| part.chars().map(escape).collect());
    let first: String = parts.next().unwrap_or_default();
    let tags = ["<code>", "</code>"].into_iter().cycle();
    tags.zip(parts)
        .fold(first, |all, (tag, part)| all + tag + &part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fence_is_longer_than_any_inside_it() {
        assert_eq!(fenced("a\n````\n"), "`````diff\na\n````\n`````");
        assert_eq!(fenced("`a`"), "```diff\n`a`\n```");
    }

    #[test]
    fn text_cannot_leave_its_cell() {
        assert_eq!(escaped("a `|` <b>"), "a <code>&#124;</code> &#60;b&#62;");
    }
}
