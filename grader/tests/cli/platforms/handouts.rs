//! What `init` and the exports hand out, and what they keep back.

use std::collections::BTreeSet;
use std::fs;

use predicates::str::contains;

use super::course::contents;
use crate::common::{Scratch, assert_has, double};

const PUBLIC: [&str; 3] = ["classroom50", "github", "gitlab"];

/// The files below `folder`, or in archives there, whose name or contents hold `marker`.
fn holding(course: &Scratch, folder: &str, marker: &str) -> Vec<String> {
    let mut all = contents(&course.path(folder));
    all.retain(|name, bytes| {
        name.contains(marker) || String::from_utf8_lossy(bytes).contains(marker)
    });
    // The grader's own source is the same in every export.
    all.retain(|name, _| !name.contains("grader.tar.gz"));
    all.into_keys().collect()
}

/// Writes all that students get into seen/, and returns what `init` said.
fn hand_out(course: &Scratch) -> String {
    for platform in PUBLIC {
        course
            .run(&format!("export {platform} double --out seen/{platform}"))
            .success();
    }
    crate::common::printed(&course.run("init seen/workspace").success())
}

/// The files that the workspace has in the exercise's folder.
fn exercise_files(course: &Scratch) -> BTreeSet<String> {
    contents(&course.path("seen/workspace/exercises/double"))
        .into_keys()
        .collect()
}

#[test]
fn nothing_private_is_in_a_workspace_an_export_or_a_feedback_page() {
    let course = Scratch::double_with_generator();
    // A student's work and a reason, which go into the results.
    course.write("download/ann.sh", double::RIGHT);
    course.write(
        "download/bob.sh",
        format!("{}# PRIVATE-stray", double::WRONG),
    );
    course.write("overrides.csv", "id,score,reason\nann,90,PRIVATE-stray\n");
    course.append("solutions/double/answer.sh", "# PRIVATE-staff\n");
    course.case(
        "large/PRIVATE-staff",
        "5 PRIVATE-staff\n",
        "PRIVATE-staff\n",
    );
    course.edit(
        &course.settings(),
        "hidden = true",
        "hidden = true # PRIVATE-staff\nhints = ['PRIVATE-staff']",
    );
    course
        .run("class double download --out out --overrides overrides.csv")
        .success();
    for folder in [
        "exercises/double",
        "exercises/double/.starter/old",
        "fixtures/double/small",
        "solutions/double",
    ] {
        crate::common::copy_folder(
            &course.path("out"),
            &course.path(&format!("{folder}/results")),
        );
    }
    for name in [
        "notes.txt",
        "exercises/notes.txt",
        "exercises/draft/README.md",
        "exercises/double/.notes",
        "exercises/double/notes.md",
        "exercises/double/answer.sh",
        "exercises/double/old/answer.sh",
        "fixtures/double/notes.txt",
        "fixtures/double/small/notes.txt",
        "fixtures/double/small/one/notes.txt",
        "fixtures/double/retired/one/input.txt",
        "solutions/draft/answer.sh",
    ] {
        course.write(name, "PRIVATE-stray");
    }

    let said = hand_out(&course);
    for listed in [
        "exercises/double/results/\n",
        "exercises/draft/\n",
        "small/one/notes.txt\n",
    ] {
        assert_has(&said, listed);
    }
    course.write("seen/ann.html", course.read("out/feedback/ann.html"));
    for marker in ["PRIVATE", "20060403", "777777"] {
        assert_eq!(holding(&course, "seen", marker), [""; 0]);
    }

    // The staff's copies have the references and hidden cases, and nothing else that is private.
    for command in [
        "init staff/course --instructor",
        "export aplus double --out staff/aplus",
        "export gradescope double --out staff/gradescope",
    ] {
        course.run(command).success();
        let folder = command
            .split(' ')
            .find(|word| word.starts_with("staff"))
            .unwrap();
        assert_ne!(holding(&course, folder, "PRIVATE-staff"), [""; 0]);
        assert_eq!(holding(&course, folder, "PRIVATE-stray"), [""; 0]);
    }
}

#[test]
fn students_get_the_starter_and_what_the_assignment_links_to() {
    let course = Scratch::double();
    let links = "![](<a plan.png>) [data](./data/#top) <img src='b.png'> [c][] [up](..) [all](.) \
        [key](../../solutions/double/answer.sh)\n\n[c]: c%20d.txt\n";
    course.write("exercises/double/README.md", links);
    let linked = ["a plan.png", "b.png", "c d.txt", "data/words.txt"];
    for name in linked.iter().chain(&["unlinked.txt"]) {
        course.write(&format!("exercises/double/{name}"), "");
    }
    course.starter("Makefile", "");
    assert_has(
        &hand_out(&course),
        "README.md:\n  exercises/double/unlinked.txt\n\n",
    );
    let others = [
        ".starter/Makefile",
        ".starter/answer.sh",
        "Makefile",
        "README.md",
        "answer.sh",
    ];
    let wanted = linked.iter().chain(&others).map(ToString::to_string);
    assert_eq!(exercise_files(&course), wanted.collect());
    assert!(!course.path("seen/workspace/solutions").exists());
}

#[test]
fn an_answer_is_not_handed_out_wherever_it_lies() {
    let answer = "read n; echo $((n + n)) # ANSWER\n";
    for place in [
        "answer.sh",
        "mine.sh",
        "linked.sh",
        ".starter/answer.sh",
        ".starter/extra.sh",
    ] {
        let course = Scratch::double();
        fs::remove_dir_all(course.path("exercises/double")).unwrap();
        course.write("exercises/double/README.md", "See [this](linked.sh).");
        course.write(&format!("exercises/double/{place}"), answer);
        assert_has(&hand_out(&course), &format!("  exercises/double/{place}\n"));
        assert_eq!(holding(&course, "seen", "ANSWER"), [""; 0], "{place}");
    }
}

#[test]
fn a_copy_of_the_reference_is_not_handed_out_under_any_name() {
    let course = Scratch::double();
    course.starter("hints.txt", &double::RIGHT.replace('\n', "\r\n"));
    let said = "they pass their exercise:\n  exercises/double/.starter/hints.txt\n";
    assert_has(&hand_out(&course), said);
    assert_eq!(holding(&course, "seen", "n * 2"), [""; 0]);
}

#[test]
fn an_unfinished_file_without_a_starter_is_handed_out() {
    let course = Scratch::double();
    fs::remove_dir_all(course.path("exercises/double")).unwrap();
    course.write("exercises/double/answer.sh", double::WRONG);
    hand_out(&course);
    assert_eq!(exercise_files(&course), ["answer.sh".to_owned()].into());
}

#[test]
fn a_file_that_cannot_be_tried_stops_init_unless_it_is_a_starter() {
    let course = Scratch::double();
    course.edit(&course.settings(), "[\"sh\"", "[\"no-such-tool\"");
    let doubt = |file: &str| {
        contains(format!(
            "cannot tell whether exercises/double/{file} passes"
        ))
    };
    course
        .run("init a")
        .success()
        .stderr(doubt(".starter/answer.sh"));
    fs::remove_dir_all(course.path("exercises/double")).unwrap();
    course.write("exercises/double/answer.sh", double::WRONG);
    course.run("init b").code(2).stderr(doubt("answer.sh"));
}

#[test]
fn a_students_file_in_the_catalogue_of_mistakes_reaches_no_other_student() {
    for source in ["mistakes/cluster.sh", "cluster.sh"] {
        let course = Scratch::double();
        course.append("fixtures/course.toml", "publish_solutions = true\n");
        course.reference(source, "echo BY-ANN # BY-ANN\n");
        let entry = format!("[[mistakes]]\nname = 'cluster'\nsays = 'No.'\nsource = '{source}'\n");
        course.reference("mistakes.toml", &format!("version = 1\n{entry}"));
        course.run("bless").success();
        hand_out(&course);
        let packed = fs::File::open(course.path("seen/workspace/.grader-solutions/double.gz"));
        let published = std::io::read_to_string(flate2::read::GzDecoder::new(packed.unwrap()));
        let published = published.unwrap();
        assert!(
            published.contains("n * 2") && !published.contains("BY-ANN"),
            "{published}"
        );
        fs::remove_dir_all(course.path("seen/workspace/.grader-solutions")).unwrap();
        assert_eq!(holding(&course, "seen", "BY-ANN"), [""; 0]);
    }
}
