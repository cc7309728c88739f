//! What holds in every built-in language. Each test here is run once for each of them.

use serde_json::Value;

use super::{assert_fails, assert_right, doubling, grade};
use crate::common::{Scratch, assert_has};

/// One language's way to say each thing that the tests need.
struct Dialect {
    name: &'static str,
    extension: &'static str,
    toolchain: &'static str,
    /// Lines that read `n`, and declare a function `down` that never ends.
    head: &'static str,
    tail: &'static str,
    /// Prints `{}`.
    print: &'static str,
    /// Exits with the status 2.
    exit: &'static str,
    hang: &'static str,
    /// Compiles with a warning.
    suspect: &'static str,
    /// Crashes, with this verdict and with these words.
    crash: [&'static str; 3],
    /// An expression for the number in the file data/answer.txt.
    read_data: &'static str,
    /// What comes before the head to use a module `Twice`, its file, and a call of it.
    module: [&'static str; 3],
}

const C: Dialect = Dialect {
    name: "c",
    extension: "c",
    toolchain: "gcc ",
    head: "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n\
        int down(int n) { volatile int k = n; return k < -9 ? 0 : down(k) + k; }\n\
        int main(void) { int n; scanf(\"%d\", &n);",
    tail: "}",
    print: "printf(\"%d\\n\", {});",
    exit: "exit(2);",
    hang: "for (volatile int k = 1; k;) {}",
    suspect: "int unused;",
    crash: ["assert(n < 0);", "crashed", "n < 0"],
    read_data: "(fscanf(fopen(\"data/answer.txt\", \"r\"), \"%d\", &n), n)",
    module: [
        "int twice(int);\n",
        "int twice(int n) { return 2 * n; }",
        "twice(n)",
    ],
};

const CPP: Dialect = Dialect {
    name: "cpp",
    extension: "cpp",
    toolchain: "g++ ",
    ..C
};

const JAVA: Dialect = Dialect {
    name: "java",
    extension: "java",
    toolchain: "javac ",
    head: "class Mine { static int down(int n) { return down(n) + 1; }\n\
        public static void main(String[] args) throws Exception { \
        int n = new java.util.Scanner(System.in).nextInt();",
    tail: "}}",
    print: "System.out.println({});",
    exit: "System.exit(2);",
    hang: "while (n > 0) {}",
    suspect: "if (n < 0) java.util.Arrays.asList(null);",
    crash: [
        "Integer.parseInt(\"x\");",
        "exception",
        "NumberFormatException",
    ],
    read_data: "new java.util.Scanner(new java.io.File(\"data/answer.txt\")).nextInt()",
    module: [
        "",
        "class Twice { static int of(int n) { return 2 * n; } }",
        "Twice.of(n)",
    ],
};

const PYTHON: Dialect = Dialect {
    name: "python",
    extension: "py",
    toolchain: "Python 3",
    head: "def down(n): return down(n) + 1\nn = int(input())",
    tail: "",
    print: "print({});",
    exit: "exit(2)",
    hang: "any(iter(int, 1))",
    suspect: "n is 1;",
    crash: ["[][n]", "exception", "IndexError: list index out of range"],
    read_data: "open('data/answer.txt').read().strip()",
    module: ["import Twice\n", "def of(n): return 2 * n", "Twice.of(n)"],
};

const RUST: Dialect = Dialect {
    name: "rust",
    extension: "rs",
    toolchain: "rustc 1",
    head: "#[allow(warnings)]\nfn down(n: i32) -> i32 { down(n) + 1 }\n\
        fn main() { let n: i32 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();",
    tail: "}",
    print: "println!(\"{:?}\", {});",
    exit: "std::process::exit(2);",
    hang: "loop {}",
    suspect: "let unused = 1;",
    crash: ["assert!(n < 0);", "panicked", "n < 0"],
    read_data: "std::fs::read_to_string(\"data/answer.txt\").unwrap().trim().parse::<i32>().unwrap()",
    module: [
        "mod Twice;\n",
        "pub fn of(n: i32) -> i32 { 2 * n }",
        "Twice::of(n)",
    ],
};

impl Dialect {
    fn course(&self) -> Scratch {
        doubling(self.name, &format!("files = ['{}']", self.file("main")))
    }

    fn file(&self, stem: &str) -> String {
        format!("{stem}.{}", self.extension)
    }

    /// A program that has read `n`, and then runs `code` on [`Self::line`].
    fn running(&self, code: &str) -> String {
        format!("{}\n{code}\n{}", self.head, self.tail)
    }

    fn line(&self) -> u64 {
        self.head.lines().count() as u64 + 1
    }

    fn print(&self, value: &str) -> String {
        self.print.replace("{}", value)
    }

    fn grade(&self, course: &Scratch, code: &str) -> Value {
        grade(course, &[(&self.file("Mine"), &self.running(code))])
    }

    #[track_caller]
    fn assert_fails(&self, code: &str, failure: (&str, &str, Option<u64>)) {
        assert_fails(
            &self.course(),
            (&self.file("Mine"), &self.running(code)),
            failure,
        );
    }
}

fn right_work_passes_under_any_name_and_warnings_cost_nothing(own: &Dialect) {
    let report = own.grade(
        &own.course(),
        &format!("{}{}", own.suspect, own.print("2 * n")),
    );
    assert_eq!(report["score"], 100, "{report:#}");
    assert_has(report["toolchain"].as_str().unwrap(), own.toolchain);
    let at = &report["warnings"][0]["location"];
    assert_eq!(at["file"], own.file("work/Mine"), "{report:#}");
    assert_eq!(at["line"], own.line());
}

fn a_failing_student_sees_the_warnings(own: &Dialect) {
    let (course, file) = (own.course(), own.file("Mine"));
    course.write(
        &file,
        own.running(&format!("{}{}", own.suspect, own.print("n"))),
    );
    let text = course.stdout(&format!("check --submission {file}"));
    assert_has(&text, &format!("{file}:{}: warning: ", own.line()));
}

fn a_syntax_error_is_told_at_its_line(own: &Dialect) {
    own.assert_fails("n = ;", ("compile_error", "", Some(own.line())));
}

fn a_crash_is_told_at_its_line(own: &Dialect) {
    let [code, verdict, words] = own.crash;
    own.assert_fails(code, (verdict, words, Some(own.line())));
}

fn endless_recursion_names_the_function(own: &Dialect) {
    let report = own.grade(&own.course(), &own.print("down(n)"));
    assert_eq!(report["verdict"], "crashed", "{report:#}");
    assert_has(&report["cases"][0].to_string(), "`down` calls itself");
}

fn a_wrong_exit_status_is_told_apart_from_the_output(own: &Dialect) {
    let told = "the output is right, but the exit status is 2";
    own.assert_fails(&(own.print("2 * n") + own.exit), ("crashed", told, None));
}

fn a_crash_is_not_the_error_exit_that_a_case_asks_for(own: &Dialect) {
    let course = own.course();
    course.case("all/one", "21\n", "");
    course.write("fixtures/double/all/one/case.toml", "exit = 'nonzero'");
    assert_eq!(own.grade(&course, own.exit)["verdict"], "passed");
    assert_eq!(own.grade(&course, own.crash[0])["verdict"], own.crash[1]);
    assert_eq!(
        own.grade(&course, &own.print("down(n)"))["verdict"],
        "crashed"
    );
}

fn a_wrong_line_is_told_before_the_hang_or_the_crash_that_follows(own: &Dialect) {
    let course = own.course();
    let assert_told = |ending: &str, verdict: &str| {
        let report = own.grade(&course, &(own.print("n") + ending));
        let failure = &report["cases"][0]["failure"];
        assert_eq!(report["verdict"], verdict, "{report:#}");
        assert_eq!(failure["difference"]["actual"], "21", "{report:#}");
        assert!(failure["afterwards"].is_string(), "{report:#}");
    };
    assert_told(own.crash[0], own.crash[1]);
    course.write(
        "fixtures/double/all/one/case.toml",
        "limits = { cpu_seconds = 0.5 }",
    );
    assert_told(own.hang, "timed_out");
}

fn a_module_comes_along_and_a_draft_does_no_harm(own: &Dialect) {
    let [import, module, call] = own.module;
    let main = import.to_owned() + &own.running(&own.print(call));
    let [own_file, twice, draft] = ["main", "Twice", "old/draft"].map(|stem| own.file(stem));
    let header = ("Twice.h", "int twice(int);");
    let main = main.replace(header.1, "#include \"Twice.h\"");
    assert_right(
        &own.course(),
        &[
            (&own_file, &main),
            (&twice, module),
            header,
            (&draft, "( nonsense"),
        ],
    );
}

fn data_from_a_sibling_folder_is_in_the_working_folder(own: &Dialect) {
    let main = own.running(&own.print(own.read_data));
    let files = [
        (&*own.file("src/main"), &*main),
        ("data/answer.txt", "42\n"),
        ("notes.txt", ""),
    ];
    let report = assert_right(&own.course(), &files);
    assert_eq!(report["files"].as_array().unwrap().len(), 2, "{report:#}");
}

fn build_and_environment_folders_are_not_the_work(own: &Dialect) {
    let (right, other) = (own.running(&own.print("2 * n")), own.running(""));
    let made = [
        "a/bin/main",
        "b/_deps/main",
        "c/debug/main",
        "e/generated/main",
        "d/lib/site-packages/x/main",
    ];
    let (made, mine) = (made.map(|stem| own.file(stem)), own.file("Mine"));
    let mut files = vec![(&*mine, &*right)];
    files.extend(made.iter().map(|name| (&**name, &*other)));
    files.extend(
        [
            "a/pyvenv.cfg",
            "b/CMakeCache.txt",
            "c/CACHEDIR.TAG",
            "e/classes/java/main/A.class",
        ]
        .map(|name| (name, "")),
    );
    let report = assert_right(&own.course(), &files);
    assert_eq!(report["files"].as_array().unwrap().len(), 1, "{report:#}");
}

/// A module of tests for one dialect, each with the `attribute`.
macro_rules! in_dialect {
    ($module:ident, $dialect:ident, $attribute:meta) => {
        in_dialect!($module, $dialect, $attribute, [
            right_work_passes_under_any_name_and_warnings_cost_nothing
            a_failing_student_sees_the_warnings
            a_syntax_error_is_told_at_its_line
            a_crash_is_told_at_its_line
            endless_recursion_names_the_function
            a_wrong_exit_status_is_told_apart_from_the_output
            a_crash_is_not_the_error_exit_that_a_case_asks_for
            a_wrong_line_is_told_before_the_hang_or_the_crash_that_follows
            a_module_comes_along_and_a_draft_does_no_harm
            data_from_a_sibling_folder_is_in_the_working_folder
            build_and_environment_folders_are_not_the_work
        ]);
    };
    ($module:ident, $dialect:ident, $attribute:meta, [$($test:ident)*]) => {
        mod $module {
            $(
                #[test]
                #[$attribute]
                fn $test() {
                    super::$test(&super::$dialect);
                }
            )*
        }
    };
}

in_dialect!(c, C, ignore = "needs gcc");
in_dialect!(cpp, CPP, ignore = "needs g++");
in_dialect!(java, JAVA, ignore = "needs a JDK");
in_dialect!(python, PYTHON, ignore = "needs Python");
in_dialect!(rust, RUST, cfg(test));
