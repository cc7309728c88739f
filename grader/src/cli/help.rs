//! Lists the commands under who uses them. clap has headings for options, but not for commands.

use std::fmt::Write;

use clap::Command;

const GROUPS: [(&str, &[&str]); 4] = [
    (
        "For a student",
        &[
            "init", "watch", "show", "check", "run", "hint", "list", "reset", "pack",
        ],
    ),
    (
        "For an instructor",
        &["class", "merge", "gradebook", "export"],
    ),
    ("For an author", &["new", "import", "bless", "verify"]),
    ("Other commands", &["completions", "help"]),
];

pub fn grouped(grader: Command) -> Command {
    let styles = grader.get_styles();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let mut list = String::new();
    for (heading, names) in GROUPS {
        let _ = writeln!(list, "{header}{heading}:{header:#}");
        for name in names {
            let about = match grader.find_subcommand(name) {
                Some(command) => command.get_about().map(ToString::to_string),
                None => {
                    (*name == "help").then(|| "Print this, or all about one command".to_owned())
                }
            };
            if let Some(about) = about {
                let _ = writeln!(list, "  {literal}{name:11}{literal:#}  {about}");
            }
        }
        list.push('\n');
    }
    let options = format!("{header}Options:{header:#}\n{{options}}");
    grader.help_template(format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{list}{options}{{after-help}}"
    ))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Cli;

    #[test]
    fn every_public_command_is_listed_in_80_columns() {
        let help = grouped(Cli::command())
            .term_width(80)
            .render_help()
            .to_string();
        for command in Cli::command().get_subcommands() {
            let start = format!("  {} ", command.get_name());
            let line = help.lines().find(|line| line.starts_with(&start));
            assert_eq!(line.is_none(), command.is_hide_set(), "{start}");
            assert!(line.is_none_or(|line| line.len() <= 80), "{line:?}");
        }
    }
}
