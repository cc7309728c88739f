//! What is known of each built-in language without running its tools. It is plain data; how work
//! is built and how its crashes are told is in the `language` layer.

use std::path::Path;

use regex_lite::Regex;

use crate::model::Limits;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BuiltIn {
    Rust,
    C,
    Cpp,
    Python,
    Java,
}

/// Each pattern captures what it looks for in its first group.
#[derive(Debug)]
pub struct Profile {
    pub id: BuiltIn,
    /// As exercise.toml and reports spell it.
    pub name: &'static str,
    /// As people do.
    pub title: &'static str,
    /// The keys that its table takes, besides those that every language's does.
    pub keys: &'static [&'static str],
    /// The Debian packages that hold its tools.
    pub packages: &'static [&'static str],
    /// What a whole program is usually called.
    pub usual_file: &'static str,
    pub extensions: &'static [&'static str],
    /// The extensions of headers and other files that sources read in.
    pub companions: &'static [&'static str],
    /// Files that belong to a project's build, and are never the work.
    pub scaffolding: &'static [&'static str],
    /// Finds where a program starts.
    pub entry: &'static str,
    /// Finds the names by which a source refers to other files.
    pub import: &'static str,
    /// Where such a file may be. `{folder}` and `{stem}` are those of the file that refers to it.
    pub import_paths: &'static [&'static str],
    /// Finds the name that a file must have, if its contents decide that.
    pub own_name: Option<&'static str>,
    /// Finds a file's package, which its folders repeat.
    pub package: Option<&'static str>,
    /// The words that declare the name after them, if an attempt can be told by those.
    pub declaring: &'static [&'static str],
    /// The word before one of those that makes the name public.
    pub public: &'static str,
    /// The default multiplier of the limit on CPU time.
    pub time_factor: f64,
    /// Added to the limit on memory, for the runtime's own use.
    pub runtime_mib: f64,
    /// The stack where the exercise leaves it as it is: some languages' users expect deep recursion.
    pub stack_mib: f64,
}

/// Matches Java's comments and literals too, so that `$pattern` is not found inside them.
macro_rules! in_java_code {
    ($pattern:literal) => {
        concat!(
            r#"//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'\\?.'|"#,
            $pattern
        )
    };
}

pub const RUST: Profile = Profile {
    id: BuiltIn::Rust,
    name: "rust",
    title: "Rust",
    keys: &[
        "flags",
        "opt_level",
        "overflow_checks",
        "edition",
        "lenient",
    ],
    packages: &[],
    usual_file: "src/main.rs",
    extensions: &["rs"],
    companions: &[],
    scaffolding: &["build.rs"],
    entry: r"\bfn\s+(main)\s*\(",
    import: r"\bmod\s+(\w+)\s*[;{]",
    import_paths: &[
        "{folder}{name}",
        "{folder}{name}/mod",
        "{folder}{stem}/{name}",
        "{folder}{stem}/{name}/mod",
    ],
    own_name: None,
    package: None,
    declaring: &["fn", "struct", "enum", "trait", "type", "impl"],
    public: "pub",
    time_factor: 1.0,
    runtime_mib: 0.0,
    stack_mib: Limits::STACK_MIB,
};

pub const C: Profile = Profile {
    id: BuiltIn::C,
    name: "c",
    title: "C",
    keys: &["driver", "flags"],
    packages: &["gcc", "libc6-dev"],
    usual_file: "main.c",
    extensions: &["c"],
    companions: &["h", "inc"],
    scaffolding: &[],
    entry: r"//.*|/\*[\s\S]*?\*/|\b(main)\s*\([^()]*\)\s*(?:\{|try|->|//|/\*)",
    import: r#"(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)\.\w+""#,
    import_paths: &["{folder}{name}", "{name}"],
    own_name: None,
    package: None,
    declaring: &[],
    public: "",
    time_factor: 1.0,
    runtime_mib: 0.0,
    stack_mib: 256.0,
};

pub const CPP: Profile = Profile {
    id: BuiltIn::Cpp,
    name: "cpp",
    title: "C++",
    packages: &["g++"],
    usual_file: "main.cpp",
    extensions: &["cpp", "cc", "cxx", "c++"],
    companions: &["h", "hpp", "hh", "hxx", "inc", "inl", "ipp", "tpp"],
    ..C
};

pub const PYTHON: Profile = Profile {
    id: BuiltIn::Python,
    name: "python",
    title: "Python",
    packages: &["python3"],
    usual_file: "main.py",
    extensions: &["py", "py3"],
    companions: &[],
    scaffolding: &["setup.py", "conftest.py"],
    entry: r"(?m)^if\s+__name__\s*==\s*.(__main__)",
    import: r"(?m)^[ \t]*(?:from|import)[ \t]+((?:[\w., \t]|\([^)]*\))+)",
    import_paths: &["{name}", "{name}/__init__", "{folder}{name}"],
    time_factor: 4.0,
    ..C
};

pub const JAVA: Profile = Profile {
    id: BuiltIn::Java,
    name: "java",
    title: "Java",
    keys: &[
        "driver",
        "flags",
        "jvm_flags",
        "jars",
        "imports",
        "api_class",
    ],
    packages: &["default-jdk-headless"],
    usual_file: "Main.java",
    extensions: &["java"],
    companions: &[],
    scaffolding: &["module-info.java", "package-info.java"],
    entry: in_java_code!(r"\bvoid\s+(main)\s*\("),
    import: in_java_code!(r"\b([A-Z]\w*)"),
    import_paths: &["{folder}{name}"],
    own_name: Some(in_java_code!(
        r"\bpublic\s+(?:(?:final|abstract|strictfp|sealed)\s+)*(?:class|interface|enum|record)\s+([^\s<({/]+)"
    )),
    package: Some(in_java_code!(r"\bpackage\s+([^\s;]+)\s*;")),
    time_factor: 4.0,
    runtime_mib: 128.0,
    stack_mib: 64.0,
    ..C
};

/// Finds the classes that Java code declares.
pub const JAVA_CLASSES: &str = in_java_code!(r"\b(?:class|interface|enum|record)\s+(\w+)");
/// Finds the words of Java code.
pub const JAVA_WORDS: &str = in_java_code!(r"(\w+)");

/// Whether Java code has its `main` outside any class, as Java 25 allows.
pub fn is_compact_java(source: &str) -> bool {
    let mut depth = 0;
    for token in found(in_java_code!(r"([{}]|\bvoid\s+main\b)"), source) {
        match token {
            "{" => depth += 1,
            "}" => depth -= 1,
            _ if depth == 0 => return true,
            _ => {}
        }
    }
    false
}

pub const PROFILES: [&Profile; 5] = [&RUST, &C, &CPP, &PYTHON, &JAVA];

/// Languages that are only recognised, so that work in one can be told that it is not taken.
const OTHERS: [(&str, &str); 13] = [
    ("cs", "C#"),
    ("go", "Go"),
    ("hs", "Haskell"),
    ("ipynb", "a Jupyter notebook"),
    ("js", "JavaScript"),
    ("kt", "Kotlin"),
    ("ml", "OCaml"),
    ("pas", "Pascal"),
    ("php", "PHP"),
    ("rb", "Ruby"),
    ("scala", "Scala"),
    ("swift", "Swift"),
    ("ts", "TypeScript"),
];

impl Profile {
    pub fn named(name: &str) -> Option<&'static Self> {
        PROFILES.into_iter().find(|profile| profile.name == name)
    }

    /// The built-in language of a source file, going by its extension.
    pub fn of_file(name: &str) -> Option<&'static Self> {
        PROFILES.into_iter().find(|profile| profile.is_source(name))
    }

    pub fn is_source(&self, name: &str) -> bool {
        self.extensions.contains(&&*extension(name))
    }

    pub fn is_companion(&self, name: &str) -> bool {
        self.companions.contains(&&*extension(name))
    }

    pub fn has_entry(&self, source: &[u8]) -> bool {
        !found(self.entry, &String::from_utf8_lossy(source)).is_empty()
    }

    /// The package that `source` declares, as in `a.b`.
    pub fn package_of<'a>(&self, source: &'a str) -> Option<&'a str> {
        found(self.package?, source).first().copied()
    }
}

/// What people call the language of a file, if its extension is a well-known one.
pub fn title_of_file(name: &str) -> Option<&'static str> {
    let other = || OTHERS.iter().find(|(own, _)| *own == extension(name));
    let built_in = Profile::of_file(name).map(|profile| profile.title);
    built_in.or_else(|| Some(other()?.1))
}

/// What the first group of `pattern`, which is one of ours, captures in `source`.
pub fn found<'a>(pattern: &str, source: &'a str) -> Vec<&'a str> {
    let pattern = Regex::new(pattern).expect("the pattern is valid");
    let all = pattern.captures_iter(source);
    all.filter_map(|one| Some(one.get(1)?.as_str())).collect()
}

/// In lower case.
pub fn extension(name: &str) -> String {
    let extension = Path::new(name).extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_point_is_found_in_code_alone() {
        for (profile, has, lacks) in [
            (&RUST, "fn main() {}", "fn domain() {}"),
            (&C, "int\nmain (void)\n{", "/* int main() { */ int main();"),
            (&CPP, "auto main() -> int {", "// int main() {"),
            (&PYTHON, "if __name__ == '__main__':", "def main():"),
            (
                &JAVA,
                "static void main(String... a)",
                "s = \"void main(\";",
            ),
        ] {
            assert!(profile.has_entry(has.as_bytes()), "{has}");
            assert!(!profile.has_entry(lacks.as_bytes()), "{lacks}");
        }
    }

    #[test]
    fn a_package_in_a_comment_is_none() {
        let source = "/* package old; */\n// package older;\npackage fi.tuni ;";
        assert_eq!(JAVA.package_of(source), Some("fi.tuni"));
    }
}
