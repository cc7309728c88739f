//! What `bless` stores so that `init` need run nothing.

use predicates::str::contains;

use crate::common::{Scratch, double, files_below, read};

const PREPARED: &str = "fixtures/double/prepared.json.gz";
const PRACTICE: &str = "fixtures/double/more.practice.json";

/// Each run of its generator adds a line to the file `runs`.
fn course() -> Scratch {
    let course = Scratch::double();
    let (settings, generator) = (course.settings(), "generator = ['sh', 'trials.sh']");
    course.edit(&settings, "title =", &format!("{generator}\ntitle ="));
    let group = "[[groups]]\nname = 'more'\nkind = 'generated'\ncount = 1\ntopics = ['odd']\n";
    course.append(&settings, group);
    course.reference("trials.sh", "echo >>../../runs; printf '21\\n%%%% odd\\n'");
    course.write(PREPARED, "");
    course.run("bless").success().stdout(contains(PREPARED));
    course
}

/// Writes a workspace in `folder`, and tells whether the generator ran for it.
fn init_generates(course: &Scratch, folder: &str) -> bool {
    course.write("runs", "");
    course.run(&format!("init {folder}")).success();
    !course.read("runs").is_empty()
}

#[test]
fn a_workspace_is_the_same_with_it_and_without() {
    let course = course();
    course.run("bless --check").success();
    assert!(!init_generates(&course, "quick"));
    std::fs::remove_file(course.path(PREPARED)).unwrap();
    assert!(init_generates(&course, "slow"));
    let [quick, slow] = ["quick", "slow"].map(|name| {
        let mut paths = files_below(&course.path(name));
        paths.sort();
        paths.iter().map(read).collect::<Vec<_>>()
    });
    assert_eq!(quick, slow);
    // A course that does not ask for the file does not get it.
    course.run("bless").success();
    assert!(!course.path(PREPARED).exists());
}

#[test]
fn it_is_not_used_once_a_source_has_changed_or_it_is_damaged() {
    let course = course();
    course.write("exercises/double/README.md", "Double it.\n");
    assert!(!init_generates(&course, "reworded"));

    course.reference("answer.sh", "read n; echo $((n == 21 ? 43 : n * 2))\n");
    assert!(init_generates(&course, "changed"));
    assert!(course.read(&format!("changed/{PRACTICE}")).contains("43"));
    let stale = contains(format!("stale {PREPARED}"));
    course.run("bless --check").code(1).stdout(stale);
    course.run("bless").success();
    assert!(!init_generates(&course, "blessed"));
    assert!(course.read(&format!("blessed/{PRACTICE}")).contains("43"));

    let whole = std::fs::read(course.path(PREPARED)).unwrap();
    course.write(PREPARED, &whole[..whole.len() - 4]);
    assert!(init_generates(&course, "damaged"));
}

#[test]
fn it_lets_out_neither_a_group_that_became_hidden_nor_a_starter_that_passes() {
    let course = course();
    course.append(&course.settings(), "hidden = true\n");
    course.starter("answer.sh", &format!("# Oops.\n{}", double::RIGHT));
    for folder in ["stale", "fresh"] {
        let init = course.run(&format!("init {folder}")).success();
        init.stdout(contains("Left out, since they pass"));
        for name in [PRACTICE, PREPARED, "exercises/double/answer.sh"] {
            assert!(!course.path(folder).join(name).exists(), "{folder}/{name}");
        }
        course.run("bless").success();
    }
}
