//! What a new whole-program exercise is made of, in each built-in language.

pub struct Starter {
    pub name: &'static str,
    pub file: &'static str,
    pub extensions: &'static [&'static str],
    /// What problem packages call it.
    pub package_code: &'static str,
    /// The keys that build and time it as a contest's judge does.
    pub contest_keys: &'static str,
    /// A program that reverses each line. Its starter is this without the lines marked `answer`.
    reference: &'static str,
}

pub const LANGUAGES: [Starter; 5] = [
    Starter {
        name: "cpp",
        file: "main.cpp",
        extensions: &["cpp", "cc", "cxx"],
        package_code: "cpp",
        contest_keys: "flags = [\"-O2\"]\n",
        reference: include_str!("../../templates/new/program/main.cpp.in"),
    },
    Starter {
        name: "c",
        file: "main.c",
        extensions: &["c"],
        package_code: "c",
        contest_keys: "flags = [\"-O2\"]\n",
        reference: include_str!("../../templates/new/program/main.c.in"),
    },
    Starter {
        name: "python",
        file: "main.py",
        extensions: &["py"],
        package_code: "python3",
        contest_keys: "time_factor = 1\n",
        reference: include_str!("../../templates/new/program/main.py.in"),
    },
    Starter {
        name: "java",
        file: "Main.java",
        extensions: &["java"],
        package_code: "java",
        contest_keys: "time_factor = 1\n",
        reference: include_str!("../../templates/new/program/Main.java.in"),
    },
    Starter {
        name: "rust",
        file: "src/main.rs",
        extensions: &["rs"],
        package_code: "rust",
        contest_keys: "opt_level = 3\noverflow_checks = false\n",
        reference: "",
    },
];

/// Ends a template's line that only the reference has, and one that only the starter has.
const ANSWER: &str = " @answer";
const TASK: &str = " @task";

impl Starter {
    pub fn table(&self) -> String {
        format!("[languages.{}]\nfiles = [\"{}\"]\n", self.name, self.file)
    }

    pub fn reference(&self) -> String {
        self.without(TASK).replace(ANSWER, "")
    }

    pub fn starter(&self) -> String {
        self.without(ANSWER).replace(TASK, "")
    }

    fn without(&self, mark: &str) -> String {
        let lines = self.reference.split_inclusive('\n');
        lines.filter(|line| !line.contains(mark)).collect()
    }
}
