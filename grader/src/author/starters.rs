//! What a new whole-program exercise is made of, in each built-in language.

use crate::course::profile::{BuiltIn, Profile};

/// Ends a template's line that only the reference has, and one that only the starter has.
const ANSWER: &str = " @answer";
const TASK: &str = " @task";

/// A program that reverses each line, and what students start from.
pub struct Example {
    pub reference: String,
    pub starter: String,
}

/// None for Rust, whose new exercise is a library.
pub fn example(language: &Profile) -> Option<Example> {
    let template = match language.id {
        BuiltIn::Rust => return None,
        BuiltIn::C => include_str!("../../templates/new/program/main.c.in"),
        BuiltIn::Cpp => include_str!("../../templates/new/program/main.cpp.in"),
        BuiltIn::Python => include_str!("../../templates/new/program/main.py.in"),
        BuiltIn::Java => include_str!("../../templates/new/program/Main.java.in"),
    };
    let version = |kept, dropped| {
        let lines = template.split_inclusive('\n');
        let lines = lines.filter(|line| !line.contains(dropped));
        lines.collect::<String>().replace(kept, "")
    };
    Some(Example {
        reference: version(ANSWER, TASK),
        starter: version(TASK, ANSWER),
    })
}

/// The language's table in exercise.toml.
pub fn table(language: &Profile) -> String {
    let (name, file) = (language.name, language.usual_file);
    format!("[languages.{name}]\nfiles = [\"{file}\"]\n")
}
