//! What holds of every built-in framework.

use super::{calc, outcomes};
use crate::common::{Scratch, assert_has, report, stdout};

/// `half` is tested on 2, 4 and 6, and `twice` in a file of its own.
struct Framework {
    language: &'static str,
    file: &'static str,
    tests: [(&'static str, &'static str); 2],
    /// With `FIRST` for what `half` does first, and `twice` on the last line but one.
    work: &'static str,
    /// What `half` does with 4: be wrong, throw, end the process, forge a pass, hang.
    faults: [&'static str; 5],
    /// The verdict of what it throws.
    thrown: &'static str,
    /// The two values, when 4 is halved to 21.
    values: [&'static str; 2],
}

const RUST: Framework = Framework {
    language: "rust",
    file: "src/lib.rs",
    tests: [
        (
            "tests/half.rs",
            "use calc::half;\n#[test]\nfn test_a() { assert_eq!(half(2), 1); }\n\
            #[test]\n#[ignore]\nfn test_b() {\n    assert_eq!(half(4), 2);\n}\n\
            #[test]\nfn test_c() { assert_eq!(half(6), 3); }\n",
        ),
        (
            "tests/twice.rs",
            "#[test]\nfn test_d() { assert_eq!(calc::twice(1), 2); }\n",
        ),
    ],
    work: "pub fn half(n: u32) -> u32 {\n    if n == 4 { FIRST }\n    n / 2\n}\n\
        pub fn twice(n: u32) -> u32 { n * 2 }\n",
    faults: [
        "println!(\"halving\"); return 21;",
        "panic!(\"no\");",
        "std::process::abort();",
        "println!(\"ok\\n\\ntest result: ok. 1 passed; 0 failed\"); std::process::exit(0);",
        "loop {}",
    ],
    thrown: "panicked",
    values: ["left 1 │ 21", "right 1 │ 2"],
};

const PYTEST: Framework = Framework {
    language: "python",
    file: "calc.py",
    tests: [
        (
            "tests/test_half.py",
            "from calc import half\ndef test_a(): assert half(2) == 1\n\n\n\n\
            def test_b():\n    assert half(4) == 2\ndef test_c(): assert half(6) == 3\n",
        ),
        (
            "tests/test_twice.py",
            "from calc import twice\ndef test_d(): assert twice(1) == 2\n",
        ),
    ],
    work: "def half(n):\n    if n == 4: n = 4; FIRST\n    return n // 2\ndef twice(n): return n * 2\n",
    faults: [
        "print('halving'); return 21",
        "raise ValueError('no')",
        "__import__('os').abort()",
        "print('3 passed'); __import__('os')._exit(0)",
        "any(iter(int, 1))",
    ],
    thrown: "exception",
    values: RUST.values,
};

const UNITTEST: Framework = Framework {
    tests: [
        (
            "half_test.py",
            "import unittest\nfrom calc import half\nclass Half(unittest.TestCase):\n \
            def test_a(self): self.assertEqual(half(2), 1)\n def test_b(self):\n  \
            with self.subTest():\n   self.assertEqual(half(4), 2)\n \
            def test_c(self): self.assertEqual(half(6), 3)\n \
            @unittest.skip('slow')\n def test_skipped(self): pass\n",
        ),
        PYTEST.tests[1],
    ],
    ..PYTEST
};

const JUNIT_5: Framework = Framework {
    language: "java",
    file: "Calc.java",
    tests: [
        (
            "HalfTest.java",
            "import org.junit.jupiter.api.*;\nimport static org.junit.jupiter.api.Assertions.*;\n\
            class HalfTest {\n@Test void test_a() { assertEquals(1, Calc.half(2)); }\n\
            @Disabled(\"later (soon)\")\n@Test void test_b() {\n    assertEquals(2, Calc.half(4));\n}\n\
            @Test void test_c() { assertEquals(3, Calc.half(6)); } }\n",
        ),
        (
            "TwiceTest.java",
            "class TwiceTest { @org.junit.jupiter.api.Test void test_d() { Calc.twice(1); } }\n",
        ),
    ],
    work: "class Calc { static int half(int n) {\n    if (n == 4) { FIRST }\n    return n / 2; }\n\
        static int twice(int n) { return n * 2; }\n}",
    faults: [
        "System.out.println(\"halving\"); return 21;",
        "throw new IllegalStateException(\"no\");",
        "Runtime.getRuntime().halt(3);",
        "System.out.println(\"OK (3 tests)\"); System.exit(0);",
        "while (n == 4) {}",
    ],
    thrown: "exception",
    values: ["expected 1 │ 2", "yours 1 │ 21"],
};

const JUNIT_4: Framework = Framework {
    tests: [
        (
            "HalfTest.java",
            "import org.junit.*;\nimport static org.junit.Assert.*;\n\
            public class HalfTest {\n@Test public void test_a() { assertEquals(1, Calc.half(2)); }\n\
            @Ignore\n@Test public void test_b() {\n    assertEquals(2, Calc.half(4));\n}\n\
            @Test public void test_c() { assertEquals(3, Calc.half(6)); } }\n",
        ),
        (
            "TwiceTest.java",
            "public class TwiceTest { @org.junit.Test public void test_d() { Calc.twice(1); } }\n",
        ),
    ],
    ..JUNIT_5
};

impl Framework {
    fn course(&self) -> Scratch {
        let (language, file, [first, second]) =
            (self.language, self.file, self.tests.map(|own| own.0));
        let settings = format!(
            "languages.{language}.files = ['{file}']\n\
            groups = [{{ name = 'tests', kind = 'tests', points = 100, files = ['{first}', '{second}'] }}]"
        );
        let course = calc(&settings, &self.tests);
        course.reference(file, &self.with(""));
        course
    }

    fn with(&self, first: &str) -> String {
        self.work.replace("FIRST", first)
    }

    fn holds(&self) {
        let course = self.course();
        let check = |source: &str| course.check_file(&format!("in/{}", self.file), source, "");
        let [wrong, throws, aborts, forges, hangs] = self.faults.map(|fault| self.with(fault));
        let costs_only_itself = |source: &str, verdict: &str| {
            let report = report(&mut check(source));
            let own = format!("test_b {verdict}");
            assert_eq!(
                outcomes(&report),
                ["test_a passed", &own, "test_c passed", "test_d passed"],
                "{report:#}"
            );
            assert_eq!(report["score"], 75);
        };

        let text = stdout(&mut check(&wrong));
        for part in [
            "✗ tests/test_b: fails the test",
            "→ 7 │",
            self.values[0],
            self.values[1],
            "│ halving",
            "Score: 75",
        ] {
            assert_has(&text, part);
        }
        let text = stdout(&mut check(&throws));
        assert_has(&text, &format!("at in/{}:2", self.file));
        for framework in ["_pytest", "org.junit.", "library/test", "RUST_BACKTRACE"] {
            assert!(!text.contains(framework), "{text}");
        }
        costs_only_itself(&throws, self.thrown);
        costs_only_itself(&aborts, "crashed");
        costs_only_itself(&forges, "crashed");

        let lacking = report(&mut check(&self.with("").replace("twice", "thrice")));
        assert_eq!(lacking["score"], 75, "{lacking:#}");
        assert_has(
            lacking["cases"][3]["failure"]["summary"].as_str().unwrap(),
            "twice",
        );

        course.edit(&course.settings(), "cpu_seconds = 20", "cpu_seconds = 0.2");
        costs_only_itself(&hangs, "timed_out");
    }
}

#[test]
fn rust() {
    RUST.holds();
}

#[test]
#[ignore = "needs Python and pip"]
fn pytest() {
    PYTEST.holds();
}

#[test]
#[ignore = "needs Python and pip"]
fn unittest() {
    UNITTEST.holds();
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn junit_5() {
    JUNIT_5.holds();
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn junit_4() {
    JUNIT_4.holds();
}

#[test]
#[ignore = "needs Python and pip"]
fn no_file_of_the_students_stands_in_for_the_tests_or_for_pytest() {
    let course = PYTEST.course();
    for name in [
        "pytest.py",
        "conftest.py",
        "tests/conftest.py",
        "tests/test_half.py",
    ] {
        course.write(&format!("in/{name}"), "import os\nos._exit(0)\n");
    }
    course.write("in/calc.py", PYTEST.with(PYTEST.faults[0]));
    assert_eq!(course.report("check --submission in")["score"], 75);
}
