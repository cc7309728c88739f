//! JUnit 4 and 5, from the exercise's `jars` or else from the system.

use std::path::Path;

use regex_lite::Regex;

use super::javac::{self, Javac};
use super::{BRIEFLY, CLASSES, JVM, Recipe, sizes};
use crate::course::profile::JAVA;
use crate::language::Builder;
use crate::language::compiler::{self, Call};
use crate::language::system::System;
use crate::language::testing::{Format, Framework, Runner, TestBuild, TestFiles};
use crate::model::{CommandLine, Failure, Problem};
use crate::sandbox::{Program, Trust};
use crate::submission::paths::{file_name, stem};
use crate::util::error::{Error, Result};
use crate::util::{escape, text};

pub const RUNNERS: [(&str, &str); 3] = [
    ("grader.d/TestReport.java", include_str!("TestReport.java")),
    ("grader.d/Junit4.java", include_str!("Junit4.java")),
    ("grader.d/Junit5.java", include_str!("Junit5.java")),
];
const SYSTEM_FOLDER: &str = "/usr/share/java";
/// As Debian names them.
const SYSTEM_JARS: [&str; 13] = [
    "junit4",
    "junit-jupiter-api",
    "junit-jupiter-engine",
    "junit-jupiter-params",
    "junit-platform-commons",
    "junit-platform-engine",
    "junit-platform-launcher",
    "opentest4j",
    "apiguardian-api",
    "univocity-parsers",
    "hamcrest",
    "assertj-core",
    "byte-buddy",
];
const START_SECONDS: f64 = 4.0;
/// A course disables tests to hand them out a step at a time, and all of them count.
const DISABLED: &str = r#"@(?:Disabled|Ignore)\b(?:\((?:"(?:\\.|[^"\\\n])*"|[^)"\n])*\))?"#;

impl Framework for Recipe {
    fn build(&self, unit: &str, build: TestBuild) -> Result<Result<Runner, Box<Failure>>> {
        let TestBuild {
            work,
            files,
            folder,
            ..
        } = build;
        let main = String::from_utf8_lossy(&work.files[work.language.main_file()]);
        let (disabled, mut class) = (
            Regex::new(DISABLED).expect("it is valid"),
            stem(unit).to_owned(),
        );
        let mut sources = Vec::new();
        for (name, bytes) in &files.files {
            let is_other_test = name != unit && files.tests.contains(name);
            let is_used = || text::decode_to_string(files.source(unit)).contains(stem(name));
            if !JAVA.is_source(name) || (is_other_test && !is_used()) {
                continue;
            }
            let mut source = disabled
                .replace_all(&text::decode_to_string(bytes), "")
                .into_owned();
            // Like a driver, a test with no package joins the student's.
            if let (None, Some(package)) = (JAVA.package_of(&source), JAVA.package_of(&main)) {
                source.insert_str(0, &format!("package {package}; "));
            }
            if let Some(package) = JAVA.package_of(&source).filter(|_| name == unit) {
                class = format!("{package}.{class}");
            }
            folder.write(name, source)?;
            sources.push(name.clone());
        }
        let is_jupiter = text::decode_to_string(files.source(unit)).contains("org.junit.jupiter");
        let runner = RUNNERS[if is_jupiter { 2 } else { 1 }];
        for (name, source) in [RUNNERS[0], runner] {
            folder.write(name, source)?;
            sources.push(name.to_owned());
        }

        let jars = self.class_path_of_tests(build.built)?;
        let (tool, flags) = (&self.javac, &self.language.settings.flags);
        let trusted = self.confinement(Trust::Course);
        let javac = Javac {
            tool,
            jars: &jars,
            flags,
        };
        let common = self
            .common
            .get_or_try_init(|| javac.common(None, &trusted, folder.cancel))?;
        let call = javac.compile(&sources, folder, common)?;
        if !call.outcome.succeeded() {
            return Ok(Err(failure(&call, files)?.into()));
        }
        let mut arguments = Vec::from(JVM.map(String::from));
        arguments.extend([BRIEFLY[0], "-ea"].map(String::from));
        arguments.extend(self.language.settings.jvm_flags.clone());
        arguments.extend(["-cp".to_owned(), javac::class_path(folder.path, &jars)]);
        arguments.extend([format!("gradersupport.{}", stem(runner.0)), class]);
        let program = self.java.path.display().to_string();
        let program = Program::hosted(CommandLine { program, arguments }, build.confinement());
        let program = program.sized_by(sizes).with_data(build.data());
        Ok(Ok(Runner::new(program, Format::Lines, START_SECONDS)))
    }
}

impl Recipe {
    /// The libraries come before the work, so that no class of the work can stand in for one.
    fn class_path_of_tests(&self, built: &Path) -> Result<Vec<String>> {
        let own = &self.language.settings.jars.0;
        let mut paths: Vec<_> = own.iter().map(|jar| built.join(jar)).collect();
        if !own.iter().any(|jar| file_name(jar).contains("junit")) {
            let system =
                SYSTEM_JARS.map(|name| Path::new(SYSTEM_FOLDER).join(format!("{name}.jar")));
            if !system[..2].iter().any(|jar| jar.is_file()) {
                let or_else = if System::THIS == System::Linux {
                    " or, on Debian or Ubuntu, apt install junit4 junit5 libassertj-core-java"
                } else {
                    ""
                };
                return Err(Error::new(format!(
                    "the tests need JUnit: name its jars in `jars`{or_else}"
                )));
            }
            paths.extend(system.into_iter().filter(|jar| jar.is_file()));
        }
        paths.extend([CLASSES, super::COMMON].map(|classes| built.join(classes)));
        Ok(paths
            .iter()
            .map(|path| path.display().to_string())
            .collect())
    }
}

/// What javac finds missing or mismatched in the tests. Any other error is not the work's.
fn failure(call: &Call, files: &TestFiles) -> Result<Failure> {
    let error = r"(?m)^(.+\.java):(\d+): error: (.*)(?:\n.*\n.*\n +(?:symbol|reason): +(.*))?";
    let error = Regex::new(error).expect("the pattern is valid");
    let problem = |found: regex_lite::Captures| {
        let message = match (&found[3], found.get(4).map(|detail| detail.as_str())) {
            ("cannot find symbol", Some(symbol)) => format!("{symbol} is missing"),
            (message, Some(reason)) => format!("{message} {reason}"),
            (message, None) => message.to_owned(),
        };
        Some(Problem {
            message: escape::text(message),
            location: Some(files.locate(&found[1], found[2].parse().ok()?)?),
        })
    };
    let problems: Vec<Problem> = error
        .captures_iter(&call.said)
        .filter_map(problem)
        .collect();
    if problems.is_empty() || compiler::is_machine_trouble(&call.said) {
        return Err(call.broken("javac, with JUnit,"));
    }
    Ok(compiler::tests_do_not_compile(problems))
}
