//! Builds and runs an exercise's generator of inputs.

use std::process::Command;

use super::rust::libraries::Libraries;
use super::rust::program_name;
use crate::course::Exercise;
use crate::course::config::Group;
use crate::course::manifest::Manifest;
use crate::sandbox::Job;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::{escape, files, text};

/// Closes each input.
const SEPARATOR: &[u8] = b"%%";

/// The `count` inputs of `group` for `seed`. The generator is the course's, and runs unconfined.
pub fn generate(
    exercise: &Exercise,
    group: &Group,
    seed: u64,
    cancel: &Cancel,
) -> Result<Vec<Vec<u8>>> {
    let count = group.count.map_or(0, usize::from);
    let mut command = command(exercise, cancel)?;
    command
        .args([seed.to_string(), count.to_string()])
        .args(&group.args)
        .current_dir(exercise.solution_folder());
    let outcome = Job::build(command, None).run(cancel)?;
    let fault = |cause: String| Error::new(format!("the generator of `{}` {cause}", exercise.name));
    if !outcome.succeeded() {
        let said = escape::log(&String::from_utf8_lossy(&outcome.stderr)).join("\n");
        return Err(fault(format!(
            "failed on group `{}` ({:?})\n{said}",
            group.name, outcome.ending
        )));
    }
    let (mut inputs, mut open) = (Vec::new(), Vec::new());
    for line in text::lines(&text::decode(&outcome.stdout)) {
        if text::without_newline(line) == SEPARATOR {
            inputs.push(std::mem::take(&mut open));
        } else {
            open.extend(line);
        }
    }
    if inputs.len() != count || !open.is_empty() {
        let made = inputs.len();
        return Err(fault(format!(
            "must print {count} inputs, each closed by a line %%; it closed {made}"
        )));
    }
    Ok(inputs)
}

fn command(exercise: &Exercise, cancel: &Cancel) -> Result<Command> {
    if let Some(line) = &exercise.generator {
        let mut command = Command::new(&line.program);
        command.args(&line.arguments);
        return Ok(command);
    }
    let (package, root) = (exercise.solution_folder(), &exercise.root);
    let sources = files::read_all(&package.join("generator"), "generator/")?;
    let mut manifest = Manifest::read(&package, root)?;
    // Building the reference once more takes seconds, so it is done only if it is used.
    if sources
        .values()
        .any(|source| String::from_utf8_lossy(source).contains(&manifest.crate_name))
    {
        manifest
            .dependencies
            .push((manifest.crate_name, package.clone()));
    }
    let arguments = [
        format!("--edition={}", manifest.edition),
        "-Coverflow-checks=true".to_owned(),
        "generator/main.rs".to_owned(),
        format!("-o{}", program_name()),
    ];
    let libraries = Libraries::build(&manifest.dependencies, root, cancel)?;
    let folder = libraries.compile_cached(&package, root, &sources, &arguments, cancel)?;
    Ok(Command::new(folder.join(program_name())))
}
