//! One submission cannot use up the disk or the threads, and is told which bound it met.

use crate::common::{Scratch, assert_has, double, report, tally};

#[test]
fn endless_files_cost_their_writer_alone() {
    let course = Scratch::double();
    course.edit(
        &course.settings(),
        "cpu_seconds = 60",
        "cpu_seconds = 60, output_mib = 0.01",
    );
    course.write("in/ada.sh", double::RIGHT);
    course.write("in/many.sh", "while :; do : > $((n += 1)); done");
    course.write(
        "in/large.sh",
        "for n in 1 2 3 4 5; do printf %9000s > $n; done",
    );
    course.run("class double in --out out --jobs 4").success();
    let full = ["large", "many"].map(|id| format!("{id} | 0 | output_limit"));
    let grades = course.grades("id score verdict");
    assert_eq!(
        (&grades[0][..], &grades[1..]),
        ("ada | 100 | passed", &full[..])
    );
    assert_has(
        &course.stdout("check --submission in/large.sh"),
        "4096 files",
    );
    course.assert_nothing_is_left();
}

const REST: &str = "std::thread::sleep(std::time::Duration::MAX)";

fn assert_stopped(code: &str, verdict: &str, says: &str) {
    let course = Scratch::tally();
    let report = report(&mut course.check(&tally::check_first(code), "--case 1-one-repeat"));
    assert_eq!(report["verdict"], verdict);
    assert_has(&report.to_string(), says);
}

#[test]
fn removed_files_that_are_held_open_count() {
    let hoards = format!(
        r#"let kept: Vec<_> = (0..5).map(|_| {{
            std::fs::write("f", vec![0; 1 << 20]).unwrap();
            (std::fs::File::open("f"), std::fs::remove_file("f"))
        }}).collect(); {REST};"#
    );
    assert_stopped(&hoards, "output_limit", "4 MiB");
}

#[test]
fn threads_are_bounded() {
    let swarms = format!(
        "for _ in 0..600 {{ std::thread::Builder::new().stack_size(1 << 16).spawn(|| {REST}); }} {REST};"
    );
    assert_stopped(&swarms, "memory_limit", "512 threads");
}
