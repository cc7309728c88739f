//! The files in .vscode/: extensions to install, a task that grades, and a way to debug one case.
//!
//! They serve each exercise's first language.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{STATE, cargo};
use crate::course::Exercise;
use crate::course::cases::{self, Listing};
use crate::course::layout::EXERCISES;
use crate::course::profile::{BuiltIn, Profile};
use crate::model::Case;
use crate::util::error::Result;
use crate::util::files::{self, Files};
use crate::util::invocation::quote;

/// Patterns that find each file and line in a text report.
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
    let mut files = Files::new();
    let mut add = |name: &str, json: Value| {
        files.insert(format!(".vscode/{name}.json"), format!("{json:#}\n").into());
    };
    add(
        "tasks",
        json!({ "version": "2.0.0", "tasks": settings.tasks }),
    );
    if !settings.extensions.is_empty() {
        add(
            "extensions",
            json!({ "recommendations": settings.extensions }),
        );
    }
    if !settings.launches.is_empty() {
        let (launches, inputs) = (settings.launches, settings.inputs);
        add(
            "launch",
            json!({ "version": "0.2.0", "configurations": launches, "inputs": inputs }),
        );
    }
    Ok(files)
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
        // Work under a driver is built by cargo or by the grader; an editor cannot do it.
        let is_package = cargo::is_package(exercise);
        if !exercise.runs_a_program() || (!is_package && !language.driver_files().is_empty()) {
            return Ok(());
        }
        let (name, start) = (&exercise.name, self.start(exercise)?);
        let main_file = format!("{ROOT}/{EXERCISES}/{name}/{}", language.main_file());
        let mut launch = match profile.id {
            BuiltIn::Python => json!({ "type": "debugpy", "program": main_file }),
            BuiltIn::Java => json!({ "type": "java", "mainClass": main_file }),
            _ if is_package => {
                let manifest = format!("--manifest-path={EXERCISES}/{name}/Cargo.toml");
                let cargo =
                    json!({ "args": ["build", "--bins", manifest], "filter": { "kind": "bin" } });
                json!({ "type": "lldb", "cargo": cargo })
            }
            _ => self.add_build(exercise, profile),
        };
        if launch["type"] == "lldb" {
            launch["args"] = start.args.into();
            launch["stdio"] = json!([start.stdin, null, null]);
        } else {
            launch["args"] = start.for_shell().into();
            launch["console"] = "integratedTerminal".into();
        }
        launch["name"] = format!("{name}: debug a case").into();
        launch["request"] = "launch".into();
        self.launches.push(launch);
        Ok(())
    }

    /// Adds a task that compiles the work without cargo, and returns a launch that runs it first.
    fn add_build(&mut self, exercise: &Exercise, profile: &Profile) -> Value {
        let (name, language) = (&exercise.name, &exercise.languages[0]);
        let label = format!("build {name} for the debugger");
        let program = format!("{ROOT}/{STATE}/{name}.debug");
        let (compiler, flag) = match profile.id {
            BuiltIn::Rust => ("rustc", "--edition=2024"),
            BuiltIn::C => ("gcc", "-lm"),
            _ => ("g++", "-std=gnu++20"),
        };
        let sources = language
            .files()
            .iter()
            .filter(|file| profile.is_source(file));
        let mut args: Vec<String> = sources
            .map(|file| format!("{ROOT}/{EXERCISES}/{name}/{file}"))
            .collect();
        args.push(flag.to_owned());
        args.extend(language.settings.flags.clone());
        args.extend(["-g", "-o", &program].map(String::from));
        self.tasks.push(json!({
            "label": label, "type": "process", "command": compiler, "args": args, "problemMatcher": [],
        }));
        json!({ "type": "lldb", "program": program, "preLaunchTask": label })
    }

    /// Has the editor ask for one of the cases that need only standard input. If there is none,
    /// starts on the first visible case.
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
