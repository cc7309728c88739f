//! The files in .vscode/: extensions to install, a task that grades, and a way to debug one case.
//!
//! They serve each exercise's first language.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{STATE, cargo};
use crate::course::Exercise;
use crate::course::cases::{self, Listing};
use crate::course::layout::EXERCISES;
use crate::course::profile::BuiltIn;
use crate::model::Case;
use crate::util::error::Result;
use crate::util::files::{self, Files};
use crate::util::invocation::quote;

/// Finds the places in a text report. A test holds it to what the grader prints.
const MATCHERS: &str = include_str!("../../templates/init/matchers.json");
const ROOT: &str = "${workspaceFolder}";
const LLDB: &str = "vadimcn.vscode-lldb";

#[derive(Default)]
struct Settings {
    extensions: BTreeSet<&'static str>,
    tasks: Vec<Value>,
    launches: Vec<Value>,
    /// The lists from which a launch asks for a case.
    inputs: Vec<Value>,
}

/// What a program is started on.
#[derive(Default)]
struct Start {
    stdin: Option<String>,
    args: Vec<String>,
}

pub fn files(exercises: &[Exercise]) -> Result<Files> {
    let mut settings = Settings::default();
    for exercise in exercises {
        settings.add_check(exercise);
        settings.add_debugger(exercise)?;
    }
    settings.tasks.push(json!({
        "label": "grader watch",
        "type": "process",
        "command": "grader",
        "args": ["watch"],
        "presentation": { "focus": true },
        "problemMatcher": [],
    }));
    let Settings {
        extensions,
        tasks,
        launches,
        inputs,
    } = settings;
    let (has_extensions, has_launches) = (!extensions.is_empty(), !launches.is_empty());
    let launch = json!({ "version": "0.2.0", "configurations": launches, "inputs": inputs });
    let all = [
        ("tasks", json!({ "version": "2.0.0", "tasks": tasks }), true),
        (
            "extensions",
            json!({ "recommendations": extensions }),
            has_extensions,
        ),
        ("launch", launch, has_launches),
    ];
    let file = |(name, json, is_needed): (&str, Value, bool)| {
        is_needed.then(|| {
            (
                format!(".vscode/{name}.json"),
                format!("{json:#}\n").into_bytes(),
            )
        })
    };
    Ok(all.into_iter().filter_map(file).collect())
}

impl Settings {
    fn add_check(&mut self, exercise: &Exercise) {
        let matchers: Value = serde_json::from_str(MATCHERS).expect("the template is JSON");
        self.tasks.push(json!({
            "label": format!("grader check {}", exercise.name),
            "type": "process",
            "command": "grader",
            "args": ["check", exercise.name, "--color=always"],
            // So that no line is wrapped, which would hide it from the matchers.
            "options": { "env": { "TERM": "dumb" } },
            "group": "build",
            "presentation": { "clear": true },
            "problemMatcher": matchers,
        }));
    }

    fn add_debugger(&mut self, exercise: &Exercise) -> Result<()> {
        let language = &exercise.languages[0];
        let Some(profile) = language.profile else {
            return Ok(());
        };
        self.extensions.extend(match profile.id {
            BuiltIn::Rust => &["rust-lang.rust-analyzer", LLDB][..],
            BuiltIn::C | BuiltIn::Cpp => &["ms-vscode.cpptools", LLDB],
            BuiltIn::Python => &["ms-python.python"],
            BuiltIn::Java => &["vscjava.vscode-java-pack"],
        });
        // Only the grader knows how to join such work to its driver.
        let is_package = cargo::is_package(exercise);
        if !is_package && !language.driver_files().is_empty() {
            return Ok(());
        }
        let (name, start) = (&exercise.name, self.start(exercise)?);
        let folder = format!("{ROOT}/{EXERCISES}/{name}");
        let main_file = format!("{folder}/{}", language.main_file());
        let native =
            json!({ "type": "lldb", "args": start.args, "stdio": [start.stdin, null, null] });
        let hosted = |kind: &str, key: &str| json!({ "type": kind, key: main_file, "args": start.for_shell(), "console": "integratedTerminal" });
        let (mut launch, program) = match profile.id {
            BuiltIn::Python => (hosted("debugpy", "program"), None),
            BuiltIn::Java => (hosted("java", "mainClass"), None),
            _ if is_package => {
                let args = [
                    "build",
                    "--bins",
                    &format!("--manifest-path={EXERCISES}/{name}/Cargo.toml"),
                ];
                (
                    native,
                    Some((
                        "cargo",
                        json!({ "args": args, "filter": { "kind": "bin" } }),
                    )),
                )
            }
            id => {
                let (label, program) = (
                    format!("build {name} for the debugger"),
                    format!("{ROOT}/{STATE}/{name}.debug"),
                );
                let (compiler, last) = match id {
                    BuiltIn::Rust => ("rustc", "--edition=2024"),
                    BuiltIn::C => ("gcc", "-lm"),
                    _ => ("g++", "-std=gnu++20"),
                };
                let sources = language
                    .files()
                    .iter()
                    .filter(|file| profile.is_source(file));
                let mut args: Vec<String> =
                    sources.map(|file| format!("{folder}/{file}")).collect();
                args.push(last.to_owned());
                args.extend(language.settings.flags.clone());
                args.extend(["-g", "-o", &program].map(String::from));
                self.tasks.push(json!({
                    "label": label, "type": "process", "command": compiler, "args": args, "problemMatcher": [],
                }));
                let mut native = native;
                native["preLaunchTask"] = label.into();
                (native, Some(("program", program.into())))
            }
        };
        let common = [
            ("name", format!("{name}: debug a case").into()),
            ("request", "launch".into()),
        ];
        for (key, value) in common.into_iter().chain(program) {
            launch[key] = value;
        }
        self.launches.push(launch);
        Ok(())
    }

    /// Asks which case, of those that have only an input. Without any, takes the first's arguments.
    fn start(&mut self, exercise: &Exercise) -> Result<Start> {
        let mut visible: Vec<Case> = Vec::new();
        for group in exercise
            .groups
            .iter()
            .filter(|group| exercise.shows_cases_of(&group.name))
        {
            // A broken case is for `check` to report.
            let stored = Listing::of_group(exercise, group)?.cases;
            visible.extend(
                stored
                    .iter()
                    .filter_map(|case| case.read(exercise, group).ok()),
            );
        }
        let stdin = |case: &Case| {
            let file = Some(cases::input_file(case.path.as_ref()?)).filter(|file| file.is_file());
            Some(files::name_in(&exercise.root, &file?))
        };
        let plain = visible
            .iter()
            .filter(|case| case.input.args.is_empty() && case.input.files.is_empty());
        let option = |case: &Case| Some(json!({ "label": case.name, "value": stdin(case)? }));
        let options: Vec<Value> = plain.filter_map(option).collect();
        if options.is_empty() {
            let start = |case: &Case| Start {
                stdin: stdin(case).map(|file| format!("{ROOT}/{file}")),
                args: case.input.args.clone(),
            };
            return Ok(visible.first().map(start).unwrap_or_default());
        }
        let id = format!("{}-case", exercise.name);
        self.inputs.push(json!({
            "id": id, "type": "pickString", "description": "Which case?", "options": options,
        }));
        Ok(Start {
            stdin: Some(format!("{ROOT}/${{input:{id}}}")),
            args: Vec::new(),
        })
    }
}

impl Start {
    /// For debuggers that can redirect the input only through a shell.
    fn for_shell(&self) -> String {
        let args = self.args.iter().map(|arg| quote(arg));
        let words: Vec<String> = args
            .chain(self.stdin.iter().map(|file| format!("< \"{file}\"")))
            .collect();
        words.join(" ")
    }
}
