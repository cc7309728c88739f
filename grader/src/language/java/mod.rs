//! Java: one call of javac, for the student's files and for a driver that needs them.

mod class_file;
mod javac;
mod junit;
mod sharing;
mod sources;
mod trace;

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::Path;
use std::process::Command;

use once_cell::sync::OnceCell;

use self::class_file::Class;
use self::javac::{Common, Javac, LAUNCHERS};
use self::sources::{needed, unflushed, with_imports};
use super::compiler::{self, BuildFolder};
use super::crash::Crash;
use super::setup::{Setup, expand};
use super::testing::Framework;
use super::tool::Tool;
use super::{Builder, Printing, Support};
use crate::course::Exercise;
use crate::course::language::Language;
use crate::course::profile::JAVA;
use crate::model::{Build, CommandLine, Ending, Failure, GroupKind, Limits, Rejection};
use crate::sandbox::{Confinement, Program, Trust};
use crate::submission::Submission;
use crate::submission::paths::stem;
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::files::{self, Files};
use crate::util::text;

/// These make a JVM that lives for a moment start sooner, and behave alike on every machine.
const JVM: [&str; 11] = [
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Xshare:auto",
    // Reflection would else make a class for each method that is called often.
    "-Dsun.reflect.inflationThreshold=2147483647",
    "-Dfile.encoding=UTF-8",
    "-Dstdin.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
    "-Djava.io.tmpdir=.",
    "-Duser.language=en",
    "-Duser.country=US",
];
/// For a JVM that ends before the optimising compiler would save any time.
const BRIEFLY: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-Xmx512m"];

// These cannot clash with the work's files, since its folders never have a dot in their names.
const CLASSES: &str = "grader.d/classes";
/// The classes that are the same for all work.
const COMMON: &str = "grader.d/common";
/// Holds the name of the class to run.
const ENTRY: &str = "grader.d/entry";

/// Whether to leave out the shortcuts: stored classes and the shared JVM. Reports are the same.
fn is_plain() -> bool {
    std::env::var_os("GRADER_PLAIN").is_some_and(|value| !value.is_empty())
}

pub struct Java;

struct Recipe {
    javac: Tool,
    java: Tool,
    language: Language,
    /// For javac, on the work.
    flags: Vec<String>,
    setup: Setup,
    common: OnceCell<Common>,
}

impl Support for Java {
    fn builder(
        &self,
        exercise: Option<&Exercise>,
        language: &Language,
        _: &Cancel,
    ) -> Result<Box<dyn Builder>> {
        let javac = Tool::needed_by(language, "javac")?;
        // The `java` on the PATH may be too old for this compiler's classes.
        let real = dunce::canonicalize(&javac.path);
        let java = match real.map(|path| path.with_file_name(format!("java{EXE_SUFFIX}"))) {
            Ok(path) if path.is_file() => Tool { path },
            _ => Tool::needed_by(language, "java")?,
        };
        let mut setup = Setup::new(exercise, language)?;
        let mut flags = language.settings.flags.clone();
        if exercise.is_some_and(|own| own.has_group(GroupKind::Lint)) {
            flags.insert(0, "-Xlint:all,-serial,-path".to_owned());
        }
        setup.add_toolchain(&javac)?;
        // Debian and Fedora keep the JDK's settings here.
        setup.readable.extend(expand(Path::new("/etc/java*")));
        setup.add_to_key(format!(
            "{:?}",
            (JVM, javac::FLAGS, LAUNCHERS, junit::RUNNERS, &flags)
        ));
        Ok(Box::new(Recipe {
            language: language.clone(),
            common: OnceCell::new(),
            flags,
            javac,
            java,
            setup,
        }))
    }

    fn crash(&self, stderr: &str, _: Ending, code: Option<&Submission>) -> Option<Crash> {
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
    fn setup(&self) -> &Setup {
        &self.setup
    }

    fn launch(&self, _: &Submission, folder: &Path, confinement: Confinement) -> Program {
        self.launched(&["gradersupport.Launcher"], folder, confinement)
    }

    fn framework(&self) -> Option<&dyn Framework> {
        Some(self)
    }

    fn shared_program(&self, folder: &Path, confinement: &Confinement) -> Option<Program> {
        // The shared cases are all over before the optimising compiler would save any time.
        let last = [BRIEFLY[0], "gradersupport.Together"];
        Some(self.launched(&last, folder, confinement.reading(folder)))
    }

    fn compile(&self, submission: &Submission, folder: BuildFolder) -> Result<Build> {
        let (language, settings) = (&submission.language, &submission.language.settings);
        let imports = settings.imports.iter();
        let imports = imports
            .map(|name| ["import ", name, "; "].concat())
            .collect::<String>();
        let mut all = self.prepared(submission, &imports);
        let javac = Javac {
            tool: &self.javac,
            jars: &settings.jars.0,
            flags: &self.flags,
        };
        let trusted = self.confinement(Trust::Course);
        let driver = Some(&self.setup.files).filter(|_| !language.driver_files().is_empty());
        let common = self
            .common
            .get_or_try_init(|| javac.common(driver, &trusted, folder.cancel))?;
        let mut roots = language.files().to_vec();
        // The stored classes do not fit a driver that has been moved into the student's package.
        let is_moved = |name: &&str| all[*name] != self.setup.files[*name];
        let driver = common
            .driver
            .as_ref()
            .filter(|_| !language.driver_files().iter().any(is_moved));
        if driver.is_some() {
            all.retain(|name, _| !JAVA.is_source(name) || !self.setup.files.contains_key(name));
        } else {
            roots.extend(language.driver_files().into_iter().map(String::from));
        }
        roots.retain(|name| JAVA.is_source(name));
        let sources = needed(roots, &all);
        if let Some(rejection) = sources
            .iter()
            .find_map(|name| reserved_package(submission, name))
        {
            return Ok(rejection.into());
        }
        folder.write_all(&all)?;
        let driver = driver.into_iter().flatten();
        for (name, bytes) in driver.clone().chain(&common.launchers) {
            folder.write(&format!("{COMMON}/{name}"), bytes)?;
        }
        let mut call = javac.compile(&sources, folder, common)?;
        if !call.outcome.succeeded() {
            if !imports.is_empty() {
                call.said = call.said.replace(&imports, "");
            }
            return Ok(call.rejection("javac", submission)?.into());
        }

        let own = files::read_all(&folder.path.join(CLASSES), "")?;
        let classes: Option<Vec<Class>> = own.values().map(|bytes| Class::read(bytes)).collect();
        let mut classes =
            classes.ok_or_else(|| compiler::broken("javac", "a class file is damaged"))?;
        let driver: Vec<Class> = driver.filter_map(|(_, bytes)| Class::read(bytes)).collect();
        let may_share =
            settings.jars.0.is_empty() && !is_plain() && sharing::is_safe(&classes, &driver);
        let warnings = [call.warnings(submission), unflushed(submission, &classes)].concat();
        classes.extend(driver);
        if let Some(entry) = entry(&classes, language) {
            folder.write(ENTRY, &entry.name)?;
        } else if self.setup.is_program {
            let expected = "public static void main(String[] args)";
            return Ok(compiler::no_main(submission, expected).into());
        }

        let mut build = Build::default();
        if let Some(class) = &settings.api_class {
            let mut java = Command::new(&self.java.path);
            java.args(JVM).args(BRIEFLY);
            java.args([
                "-cp",
                &self.class_path(folder.path),
                class,
                language.main_file(),
            ]);
            let api = folder.runtime(java)?;
            if !api.outcome.succeeded() {
                return Err(api.broken(&format!("the class {class}")));
            }
            build = api.api_findings(submission);
        }
        Ok(Build {
            warnings,
            may_share,
            ..build
        })
    }
}

impl Recipe {
    /// The JVM with these `last` arguments, and then the class to run.
    fn launched(&self, last: &[&str], folder: &Path, confinement: Confinement) -> Program {
        let mut arguments = Vec::from(JVM.map(String::from));
        arguments.extend(self.language.settings.jvm_flags.clone());
        arguments.extend(["-cp".to_owned(), self.class_path(folder)]);
        arguments.extend(last.iter().map(|&word| word.to_owned()));
        arguments.push(fs::read_to_string(folder.join(ENTRY)).unwrap_or_default());
        let program = self.java.path.display().to_string();
        Program::hosted(CommandLine { program, arguments }, confinement).sized_by(sizes)
    }

    fn class_path(&self, folder: &Path) -> String {
        javac::class_path(folder, &self.language.settings.jars.0)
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
    let stack = limits
        .stack_mib
        .unwrap_or(JAVA.stack_mib)
        .clamp(1.0, 1024.0);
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
    let is_ours = |class: &Class| Some(&class.name) == language.settings.api_class.as_ref();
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
