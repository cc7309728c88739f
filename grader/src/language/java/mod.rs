//! Java: one call of javac, and a JVM for each case.

mod class_file;
mod sources;
mod trace;

use std::fs;
use std::path::Path;
use std::process::Command;

use self::class_file::Class;
use self::sources::{needed, stem, with_imports};
use super::compiler::{self, Call, Setup, argument, expand};
use super::crash::Crash;
use super::tool::Tool;
use super::{Builder, Printing, Support};
use crate::course::Exercise;
use crate::course::language::Language;
use crate::course::profile::JAVA;
use crate::model::{Build, CommandLine, Failure, Limits, Rejection};
use crate::sandbox::{Confinement, Program, Trust};
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::Result;
use crate::util::files::{self, Files};
use crate::util::text;

/// These make a JVM that lives for a moment start sooner, and behave alike on every machine.
const JVM: [&str; 9] = [
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Xshare:auto",
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
    "-Djava.io.tmpdir=.",
    "-Duser.language=en",
    "-Duser.country=US",
];
/// For a JVM that ends before the optimising compiler would pay.
const BRIEFLY: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-Xmx512m"];
const JAVAC: [&str; 4] = ["-XDstringConcat=inline", "-encoding", "UTF-8", "-proc:none"];

const LAUNCHER: &str = include_str!("Launcher.java");
const LAUNCHER_CLASS: &str = "gradersupport.Launcher";
// No folder of a student's has a dot in its name.
const LAUNCHER_PATH: &str = "grader.d/Launcher.java";
const CLASSES: &str = "grader.d/classes";
/// Holds the name of the class to run.
const ENTRY: &str = "grader.d/entry";

pub struct Java;

struct Recipe {
    javac: Tool,
    java: Tool,
    version: String,
    jars: Vec<String>,
    setup: Setup,
}

impl Support for Java {
    fn tools<'a>(&self, _: &'a Language) -> Vec<&'a str> {
        vec!["javac"]
    }

    fn builder(
        &self,
        exercise: Option<&Exercise>,
        language: &Language,
        _: &Cancel,
    ) -> Result<Box<dyn Builder>> {
        let javac = Tool::needed_by(language, "javac")?;
        // The `java` on the PATH may be too old for this compiler's classes.
        let real = fs::canonicalize(&javac.path);
        let java = match real.map(|path| path.with_file_name("java")) {
            Ok(path) if path.is_file() => Tool { path },
            _ => Tool::needed_by(language, "java")?,
        };
        let (mut setup, settings) = (Setup::new(exercise, language)?, &language.settings);
        setup.readable.extend(javac.folders());
        // Debian and Fedora keep the JDK's settings here.
        setup.readable.extend(expand(Path::new("/etc/java*")));
        let own = format!("{:?}", (JVM, JAVAC, &settings.imports, &settings.api_class));
        setup.key = setup
            .key
            .with(javac.fingerprint()?)
            .with(LAUNCHER)
            .with(own);
        Ok(Box::new(Recipe {
            version: javac.about()?.version,
            jars: settings.jars.0.clone(),
            javac,
            java,
            setup,
        }))
    }

    fn crash(&self, stderr: &str, code: Option<&Submission>) -> Option<Crash> {
        trace::crash(stderr, code)
    }

    fn printing(&self) -> Printing {
        Printing {
            to_stdout: "with `System.out`",
            to_stderr: "with `System.err`",
            debug_prints: "`System.err.println`",
            is_unbuffered: true,
        }
    }
}

impl Builder for Recipe {
    fn key(&self) -> Digest {
        self.setup.key.clone()
    }

    fn version(&self) -> Option<String> {
        Some(self.version.clone())
    }

    fn confinement(&self, trust: Trust) -> Confinement {
        Confinement::new(self.setup.readable.clone(), trust)
    }

    fn program(&self, folder: &Path, confinement: &Confinement) -> Program {
        let entry = fs::read_to_string(folder.join(ENTRY)).unwrap_or_default();
        let mut arguments = Vec::from(JVM.map(String::from));
        arguments.extend(["-cp".to_owned(), self.class_path(folder)]);
        arguments.extend([LAUNCHER_CLASS.to_owned(), entry]);
        let program = self.java.path.display().to_string();
        Program::hosted(
            CommandLine { program, arguments },
            confinement.reading(folder),
        )
        .sized_by(sizes)
    }

    fn build(
        &self,
        submission: &Submission,
        confinement: &Confinement,
        folder: &Path,
        cancel: &Cancel,
    ) -> Result<Build> {
        let (language, settings) = (&submission.language, &submission.language.settings);
        let imports = settings.imports.iter();
        let imports = imports
            .map(|name| ["import ", name, "; "].concat())
            .collect::<String>();
        let all = self.prepared(submission, &imports);
        let mut roots = language.files().to_vec();
        roots.extend(language.driver_files().into_iter().map(String::from));
        roots.retain(|name| JAVA.is_source(name));
        let sources = needed(roots, &all);
        if let Some(rejection) = sources
            .iter()
            .find_map(|name| reserved_package(submission, name))
        {
            return Ok(rejection.into());
        }
        files::write_all(folder, &all)?;
        files::write(&folder.join(LAUNCHER_PATH), LAUNCHER)?;
        files::create_folder(&folder.join(CLASSES))?;

        let mut javac = Command::new(&self.javac.path);
        javac.args(JVM.iter().chain(&BRIEFLY).map(|flag| format!("-J{flag}")));
        javac
            .args(JAVAC)
            .args(["-d", CLASSES, "-cp", &self.class_path(folder)]);
        javac.args(&settings.flags);
        javac
            .args(sources.iter().map(|name| argument(name)))
            .arg(LAUNCHER_PATH);
        let mut call = Call::compiler(javac, confinement, folder, cancel)?;
        if !call.outcome.succeeded() {
            if !imports.is_empty() {
                call.said = call.said.replace(&imports, "");
            }
            return Ok(call.rejection("javac", submission)?.into());
        }

        let classes = files::read_all(&folder.join(CLASSES), "")?;
        let classes: Vec<Class> = classes
            .values()
            .filter_map(|bytes| Class::read(bytes))
            .collect();
        let Some(entry) = entry(&classes, language) else {
            let expected = "public static void main(String[] args)";
            return Ok(compiler::no_main(submission, expected).into());
        };
        files::write(&folder.join(ENTRY), &entry.name)?;

        let mut build = Build::default();
        if let Some(class) = &settings.api_class {
            let mut java = Command::new(&self.java.path);
            java.args(JVM).args(BRIEFLY);
            java.args(["-cp", &self.class_path(folder), class, language.main_file()]);
            let api = Call::runtime(java, confinement, folder, cancel)?;
            if !api.outcome.succeeded() {
                return Err(api.broken(&format!("the class {class}")));
            }
            build = api.api_findings(submission);
        }
        let warnings = call.warnings(submission);
        Ok(Build { warnings, ..build })
    }
}

impl Recipe {
    fn class_path(&self, folder: &Path) -> String {
        let names = [CLASSES]
            .into_iter()
            .chain(self.jars.iter().map(String::as_str));
        let paths: Vec<String> = names
            .map(|name| folder.join(name).display().to_string())
            .collect();
        paths.join(if cfg!(windows) { ";" } else { ":" })
    }

    /// All the files of the build. The driver joins the student's package, unless it has its own.
    fn prepared(&self, submission: &Submission, imports: &str) -> Files {
        let main = String::from_utf8_lossy(&submission.files[submission.language.main_file()]);
        let package = JAVA.package_of(&main);
        let mut all = submission.files.clone();
        all.extend(self.setup.files.clone());
        for (name, bytes) in all.iter_mut().filter(|(name, _)| JAVA.is_source(name)) {
            let source = text::decode_to_string(bytes);
            *bytes = match package {
                _ if !self.setup.files.contains_key(name) => with_imports(&source, imports),
                Some(package) if JAVA.package_of(&source).is_none() => {
                    format!("package {package}; {source}")
                }
                _ => source,
            }
            .into_bytes();
        }
        all
    }
}

/// The JVM's heap and stack, for limits that include its own allowance.
fn sizes(limits: Limits) -> Vec<String> {
    let heap = (limits.memory_mib - JAVA.runtime_mib).max(16.0);
    // A JVM refuses a stack of more than 1 GiB.
    let stack = limits.stack_mib.clamp(1.0, 1024.0);
    vec![format!("-Xmx{heap:.0}m"), format!("-Xss{stack:.0}m")]
}

/// The class to run: the driver's if that has a `main`, else the main file's, else any other.
fn entry<'a>(classes: &'a [Class], language: &Language) -> Option<&'a Class> {
    let mut files = language.driver_files();
    files.push(language.main_file());
    let rank = |class: &&Class| {
        let own = stem(&class.source);
        let place = files.iter().position(|file| stem(file) == own);
        (
            place.unwrap_or(usize::MAX),
            class.name.rsplit('.').next() != Some(own),
        )
    };
    let is_ours = |class: &Class| {
        class.name == LAUNCHER_CLASS || Some(&class.name) == language.settings.api_class.as_ref()
    };
    let candidates = classes
        .iter()
        .filter(|class| class.has_main && !is_ours(class));
    candidates.min_by_key(rank)
}

/// javac takes a package below `java`, but no JVM loads it.
fn reserved_package(submission: &Submission, file: &str) -> Option<Rejection> {
    let source = String::from_utf8_lossy(submission.files.get(file)?);
    let package = JAVA.package_of(&source)?;
    if package.split('.').next() != Some("java") {
        return None;
    }
    let line = source
        .lines()
        .position(|line| line.contains("package") && line.contains(package));
    let summary = "packages whose names start with `java` are reserved for Java itself";
    let advice = "Rename the package, or take the `package` line out.";
    Some(compiler::compile_error(Failure {
        location: line.and_then(|line| submission.locate(file, line + 1)),
        ..Failure::new(summary).advise(advice)
    }))
}
