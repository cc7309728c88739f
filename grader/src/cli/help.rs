//! Lists the commands under who uses them, on one screen. clap has no headings for commands.

use std::fmt::Write;

use clap::Command;
use itertools::Itertools;

use super::console;

/// Each gets a line.
const FOR_STUDENTS: [&str; 9] = [
    "init", "watch", "show", "check", "run", "hint", "list", "reset", "pack",
];
/// These are only named. The author's are all the rest.
const FOR_INSTRUCTORS: [&str; 5] = ["class", "review", "merge", "gradebook", "export"];
const FOR_SHELLS: [&str; 1] = ["completions"];

pub fn grouped(grader: Command) -> Command {
    let styles = grader.get_styles();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let mut list = format!("{header}For a student:{header:#}\n");
    for name in FOR_STUDENTS {
        let about = grader.find_subcommand(name).and_then(Command::get_about);
        let about = about.expect("each command has a comment");
        let _ = writeln!(list, "  {literal}{name:5}{literal:#}  {about}");
    }
    let heading_of = |name: &str| match name {
        _ if FOR_STUDENTS.contains(&name) => "",
        _ if FOR_INSTRUCTORS.contains(&name) => "For an instructor:",
        _ if FOR_SHELLS.contains(&name) => "For a shell:",
        _ => "For an author:",
    };
    for heading in ["For an instructor:", "For an author:", "For a shell:"] {
        let public = grader.get_subcommands().filter(|own| !own.is_hide_set());
        let names = public.map(Command::get_name);
        let names = names.filter(|name| heading_of(name) == heading).join(", ");
        let gap = " ".repeat(19 - heading.len());
        let _ = write!(
            list,
            "\n{header}{heading}{header:#}{gap}{literal}{names}{literal:#}"
        );
    }
    let more = format!(
        "{literal}grader help COMMAND{literal:#} tells more of one, and {literal}grader -V{literal:#} the version."
    );
    // clap wraps only the parts that it fills in.
    let list = console::layout().padded(&format!("{list}\n\n{more}"));
    grader.help_template(format!(
        "{{about-with-newline}}{{usage-heading}} {{usage}}\n\n{list}{{after-help}}"
    ))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Cli;

    #[test]
    fn every_public_command_is_listed_on_one_screen_with_room_for_a_prompt() {
        let help = grouped(Cli::command())
            .term_width(80)
            .render_help()
            .to_string();
        assert!(help.lines().count() < 24, "{help}");
        assert!(help.lines().all(|line| line.len() <= 80), "{help}");
        let words: Vec<&str> = help.split([' ', ',', '\n']).collect();
        for command in Cli::command().get_subcommands() {
            let name = command.get_name();
            assert_eq!(words.contains(&name), !command.is_hide_set(), "{name}");
        }
    }
}
