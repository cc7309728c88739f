//! Stored cases, on an exercise that uses every part that a case can have.

mod channels;
mod comparing;
mod reading;

use crate::common::{self, Scratch};

const SETTINGS: &str = r#"title = "Totals"
limits = { cpu_seconds = 60, output_mib = 0.01 }

[languages.shell]
files = ["total.sh"]
run = ["sh", "{build}/total.sh"]

[[groups]]
name = "files"
points = 50

[[groups]]
name = "errors"
points = 25

[[groups]]
name = "secret"
points = 25
hidden = true
"#;

/// Adds up the numbers in the file `$1`, prints the label `$2`, and writes the sum to sum.txt.
const RIGHT: &str = r#"[ -f "$1" ] || { echo "no file $1" >&2; exit 3; }
sum=0; while read n; do sum=$((sum + n)); done <"$1"
echo "Total of $2"
echo "sum $sum" >sum.txt
"#;

/// A blessed course whose cases use every part that a case can have.
fn totals() -> Scratch {
    let course = Scratch::exercise("total", SETTINGS);
    course.starter("total.sh", "").reference("total.sh", RIGHT);
    for (name, contents) in [
        (
            "files/two/case.toml",
            r#"args = ["input.txt", "two words"]"#,
        ),
        ("files/two/files/input.txt", "1\n2\n"),
        ("errors/absent/case.toml", "args = ['none.txt']\nexit = 3"),
        ("secret/big/case.toml", "args = ['Zebra.txt', 'Quagga']"),
        ("secret/big/files/Zebra.txt", "700700\n77\n"),
    ] {
        course.write(&format!("fixtures/total/{name}"), contents);
    }
    course.run("bless").success();
    course
}

fn changed(find: &str, replace: &str) -> String {
    common::edited(RIGHT, &[(find, replace)])
}

/// The verdict and the summary of the first failure of `source`.
fn first_failure(course: &Scratch, source: &str) -> String {
    let report = common::report(&mut course.check_file("mine.sh", source, ""));
    let mut cases = report["cases"].as_array().unwrap().iter();
    let case = cases.find(|case| case["failure"].is_object()).unwrap();
    let [verdict, summary] = [&case["verdict"], &case["failure"]["summary"]];
    format!(
        "{}: {}",
        verdict.as_str().unwrap(),
        summary.as_str().unwrap()
    )
}
