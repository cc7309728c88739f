//! Builds and runs an exercise's generator of inputs.

use std::process::Command;

use super::course_tool;
use super::rust::libraries::Libraries;
use super::rust::program_name;
use crate::course::Exercise;
use crate::course::config::Group;
use crate::course::layout;
use crate::course::manifest::Manifest;
use crate::course::values::{GENERATOR, Generator};
use crate::model::{Input, Limits, Output, TAG_SEPARATOR, Trial};
use crate::sandbox::Job;
use crate::store::Store;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::{Error, IoContext, Result, did_you_mean};
use crate::util::{escape, files, text};

/// Closes each input. A trial's topic and tags follow it.
const SEPARATOR: &str = "%%";
const RUST_MAIN: &str = "generator/main.rs";

/// The `count` inputs of `group` for `seed`.
pub fn generate(
    exercise: &Exercise,
    group: &Group,
    seed: u64,
    cancel: &Cancel,
) -> Result<Vec<Vec<u8>>> {
    let count = group.count.map_or(0, usize::from);
    let (mut inputs, mut open) = (Vec::new(), Vec::new());
    for line in text::lines(&output(exercise, group, (seed, count), cancel)?) {
        if text::without_newline(line) == SEPARATOR.as_bytes() {
            inputs.push(std::mem::take(&mut open));
        } else {
            open.extend(line);
        }
    }
    if inputs.len() != count || !open.is_empty() {
        let made = inputs.len();
        let cause =
            format!("must print {count} inputs, each closed by a line %%; it closed {made}");
        return Err(fault(exercise, &cause));
    }
    Ok(inputs)
}

/// The trials of `group` for a seed and a count, still without their answers.
pub fn generate_trials(
    exercise: &Exercise,
    group: &Group,
    request: (u64, usize),
    cancel: &Cancel,
) -> Result<Vec<Trial>> {
    let printed = String::from_utf8(output(exercise, group, request, cancel)?);
    let printed = printed.map_err(|_| fault(exercise, "must print its trials in UTF-8"))?;
    let topics: Vec<&str> = group.topics.iter().map(|topic| &**topic).collect();
    parse_trials(&printed, &topics)
        .map_err(|cause| fault(exercise, &format!("{cause} (group `{}`)", group.name)))
}

fn parse_trials(printed: &str, topics: &[&str]) -> Result<Vec<Trial>, String> {
    let (mut trials, mut input) = (Vec::<Trial>::new(), String::new());
    for (number, line) in (1..).zip(printed.split_inclusive('\n')) {
        let labels = line.strip_prefix(SEPARATOR);
        let Some(labels) = labels.filter(|rest| rest.starts_with([' ', '\n'])) else {
            input += line;
            continue;
        };
        let labels = labels.trim();
        let (topic, tags) = match topics {
            [] => ("", labels.trim_start_matches(['|', ' '])),
            _ => labels.split_once(TAG_SEPARATOR).unwrap_or((labels, "")),
        };
        if !topics.is_empty() && !topics.contains(&topic) {
            let nearest = did_you_mean(topic, topics.iter().copied());
            return Err(format!(
                "closes a trial at line {number} with the topic {topic:?}, which is not among the \
                `topics`{nearest}"
            ));
        }
        trials.push(Trial {
            topic: topic.to_owned(),
            tags: tags.to_owned(),
            input: std::mem::take(&mut input),
            ..Trial::default()
        });
    }
    let is_unused = |topic: &&&str| trials.iter().all(|trial| trial.topic != **topic);
    match topics.iter().find(is_unused) {
        _ if !input.is_empty() => Err("must close each trial with a line `%% TOPIC | TAG`".into()),
        Some(topic) => Err(format!("makes no trial with the topic `{topic}`")),
        None if trials.is_empty() => Err("makes no trial".into()),
        None => Ok(trials),
    }
}

fn fault(exercise: &Exercise, cause: &str) -> Error {
    Error::new(format!("the generator of `{}` {cause}", exercise.name))
}

/// What the generator prints for a seed and a count.
fn output(
    exercise: &Exercise,
    group: &Group,
    (seed, count): (u64, usize),
    cancel: &Cancel,
) -> Result<Vec<u8>> {
    let mut args = vec![seed.to_string(), count.to_string()];
    args.extend_from_slice(&group.args);
    let folder = exercise.solution_folder();
    let mut command = match &exercise.generator {
        Generator::Command(line) => {
            let mut command = Command::new(&line.program);
            command.args(&line.arguments);
            command
        }
        Generator::Source(path)
            if path == GENERATOR
                && folder.join(RUST_MAIN).is_file()
                && folder.join("Cargo.toml").is_file() =>
        {
            beside_the_reference(exercise, cancel)?
        }
        Generator::Source(path) if folder.join(path).exists() => {
            let program = course_tool(&folder.join(path), "the generator", cancel)?;
            let input = Input {
                args,
                ..Input::default()
            };
            return printed(
                exercise,
                group,
                &program.run(&input, Limits::BUILD, cancel)?,
            );
        }
        Generator::Source(path) => {
            let cause = format!(
                "group `{}` has no `values`, so it needs a generator here",
                group.name
            );
            return Err(Error::in_file(&folder.join(path), None, cause));
        }
    };
    command.args(args).current_dir(folder);
    // A generator that we built lies at a path that changes with its source. It may read files too.
    let (store, mut key) = (Store::shared()?, None);
    if let Generator::Source(_) = exercise.generator {
        let (root, mut names) = (&exercise.root, Vec::new());
        let folder = format!("{}/{}", layout::SOLUTIONS, exercise.name);
        layout::list(root, &folder, &mut names).cannot("read", root.join(&folder))?;
        names.sort();
        let mut digest = Digest::default().with(format!("{command:?}"));
        for name in names {
            digest = digest.with(files::read(&root.join(&name))?).with(name);
        }
        key = Some(digest);
    }
    if let Some(stored) = key.clone().and_then(|key| store.get("generated", key)) {
        return Ok(stored);
    }
    let printed = printed(exercise, group, &Job::build(command, None).run(cancel)?)?;
    if let Some(key) = key {
        store.put("generated", key, &printed);
    }
    Ok(printed)
}

fn printed(exercise: &Exercise, group: &Group, run: &Output) -> Result<Vec<u8>> {
    if !run.succeeded() {
        let said = escape::log(&String::from_utf8_lossy(&run.stderr)).join("\n");
        let (group, ending) = (&group.name, run.ending);
        let cause = format!("failed on group `{group}` ({ending:?})\n{said}");
        return Err(fault(exercise, &cause));
    }
    Ok(text::decode(&run.stdout))
}

/// Builds a generator that is a part of the reference's cargo package, and so may use its crates.
fn beside_the_reference(exercise: &Exercise, cancel: &Cancel) -> Result<Command> {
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
        RUST_MAIN.to_owned(),
        format!("-o{}", program_name()),
    ];
    let libraries = Libraries::build(&manifest.dependencies, root, cancel)?;
    let folder = libraries.compile_cached(&package, root, &sources, &arguments, cancel)?;
    Ok(Command::new(folder.join(program_name())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trial_is_closed_by_its_topic_and_tags() {
        let trials =
            parse_trials("1\n%%x\n%% a | it is '|' | odd\n2\n%% b\n", &["a", "b"]).unwrap();
        assert_eq!(trials[0].input, "1\n%%x\n");
        assert_eq!(trials[0].tags().collect::<Vec<_>>(), ["it is '|'", "odd"]);
        assert_eq!((&*trials[1].topic, trials[1].tags().count()), ("b", 0));
    }

    #[test]
    fn a_stray_topic_a_missing_one_and_an_open_trial_are_refused() {
        for (printed, cause) in [
            ("1\n%% rowz\n", "at line 2 with the topic \"rowz\""),
            ("1\n%%\n", "at line 2 with the topic \"\""),
            ("", "makes no trial with the topic `rows`"),
            ("1\n%% rows\n2\n", "must close each trial"),
        ] {
            let said = parse_trials(printed, &["rows"]).unwrap_err();
            assert!(said.contains(cause), "{said}");
        }
    }
}
