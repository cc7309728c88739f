//! Warns of a locale that the work asks for and this machine lacks. C goes on without it, silently.

use std::process::Command;

use super::tool::ask;
use crate::course::profile::found;
use crate::model::Problem;
use crate::submission::Submission;
use crate::util::escape;

pub const NOT_INSTALLED: &str =
    "The locale that it asks for is not installed here. Use \"C.UTF-8\", or none.";
/// `setlocale(LC_ALL, "…")` in C and Python, and `std::locale("…")`.
const ASKED_FOR: &str = r#"\b(?:setlocale\s*\([\w. ]+,|locale(?: \w+)?[({])\s*["']([^"']+)["']"#;

pub fn warnings(work: &Submission) -> Vec<Problem> {
    let mut warnings = Vec::new();
    for (file, number, line) in work
        .source_lines()
        .filter(|(.., line)| line.contains("locale"))
    {
        for name in found(ASKED_FOR, line)
            .into_iter()
            .filter(|name| is_missing(name))
        {
            warnings.push(Problem {
                message: escape::text(format!("the locale \"{name}\" is not installed here")),
                location: work.locate(file, number),
            });
        }
    }
    warnings
}

fn is_missing(name: &str) -> bool {
    // `locale -a` writes en_US.UTF-8 as en_US.utf8.
    let spelled = |name: &str| name.to_lowercase().replace('-', "");
    let installed = ask(Command::new("locale").arg("-a"));
    installed.is_ok_and(|all| all.lines().all(|one| spelled(one) != spelled(name)))
}
