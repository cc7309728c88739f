//! What a download or a submission must not be able to do.

use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};

use super::scene::Scene;
use crate::common::archive::{patched, tar_gz, zip, zip_with_links};
use crate::common::double::{RIGHT, WRONG};
use crate::common::{self, assert_has, printed};

#[test]
fn paths_that_lead_out_and_links_are_never_followed() {
    let scene = Scene::new();
    scene.write("right.sh", RIGHT);
    let (target, absolute) = (scene.path("right.sh"), scene.path("planted/answer.sh"));
    let escaping = zip(&[("../answer.sh", RIGHT)]);
    let linking = zip_with_links(&[("notes.md", "")], &[("answer.sh", &target)]);
    let files = [
        ("../planted/answer.sh", RIGHT.as_bytes()),
        (absolute.to_str().unwrap(), RIGHT.as_bytes()),
        ("ann/../bo/answer.sh", RIGHT.as_bytes()),
        ("ann\\..\\..\\answer.sh", RIGHT.as_bytes()),
        ("cy.zip", &escaping),
        ("di.zip", &linking),
    ];
    scene.write("in", zip_with_links(&files, &[("ed/answer.sh", &target)]));
    let said = scene.grade("");
    assert_eq!(said.matches("leads out of the download").count(), 4);
    assert_eq!(scene.grades("id score"), ["cy | 0", "di | 0", "ed | 0"]);
    let notes = scene.grades("note");
    assert_has(&notes[0], "its path leads out of the submission");
    assert_has(&notes[1], "links are not followed");
    assert_has(&notes[2], "links are not followed");
    assert!(!absolute.exists());
}

#[test]
fn links_in_a_folder_are_not_followed_either() {
    let scene = Scene::new();
    scene.hand_in(&[("ann/answer.sh", RIGHT), ("bo/notes.md", "")]);
    symlink("../ann/answer.sh", scene.path("in/bo/answer.sh")).unwrap();
    symlink("ann", scene.path("in/cy")).unwrap();
    assert_has(&scene.grade(""), "cy: it is a link");
    assert_eq!(scene.grades("id score"), ["ann | 100", "bo | 0"]);
}

#[test]
fn a_limit_costs_only_the_student_who_is_past_it() {
    let scene = Scene::new();
    let inner = zip(&[("answer.sh", RIGHT)]);
    let two_deep = zip(&[("inner.zip", &inner)]);
    let names: Vec<String> = (0..17).map(|n| format!("{n:02}.zip")).collect();
    let mut many: Vec<_> = names
        .iter()
        .map(|n| (&**n, zip(&[("notes.md", "")])))
        .collect();
    many[16].1.clone_from(&inner);
    let mut huge = tar::Header::new_gnu();
    huge.set_path("answer.sh").unwrap();
    huge.set_size(3 << 30);
    huge.set_cksum();
    let long_module = format!("{}.sh", "x".repeat(300));
    scene.hand_in(&[
        ("a-two-deep.zip", two_deep.clone()),
        ("b-three-deep.zip", zip(&[("middle.zip", two_deep)])),
        (
            "c-large.sh",
            format!("{RIGHT}#{}", " ".repeat(1 << 20)).into(),
        ),
        ("d-cut-short.zip", inner[..inner.len() / 2].to_vec()),
        ("e-many.zip", zip(&many)),
        ("f-huge.tar", huge.as_bytes().to_vec()),
        ("g-long-name.tgz", tar_gz(&[(&"x".repeat(2 << 20), "")])),
        ("h.rar", b"Rar!".to_vec()),
        (
            "i-odd.zip",
            zip(&[
                ("answer.sh", RIGHT),
                (&long_module, ""),
                ("answer.sh/x.sh", ""),
            ]),
        ),
    ]);
    scene.grade("");
    let expected = [
        "100 | ",
        "archives are opened only 2 deep",
        "it is larger than 1 MiB",
        "this archive cannot be read",
        "it has more than 16 archives",
        "it unpacks to more than 2 GiB",
        "a file's name is larger than 1 MiB",
        "only zip and tar archives are opened",
        "100 | ",
    ];
    let rows = scene.grades("score note");
    assert_eq!(rows.len(), expected.len());
    for (row, part) in rows.iter().zip(expected) {
        assert_has(row, part);
    }
}

#[test]
fn too_large_a_class_is_refused_before_any_grading() {
    let scene = Scene::new();
    scene.hand_in(&[("0.sh", RIGHT)]);
    let ids: Vec<String> = (0..=20_000).map(|id| id.to_string()).collect();
    scene.write("roster.csv", format!("id\n{}", ids.join("\n")));
    assert_has(&scene.refusal("--roster roster.csv"), "the most is 20000");
    assert!(!scene.path("out").exists());
}

#[test]
fn a_damaged_download_is_no_students_zero() {
    let scene = Scene::new();
    let whole = zip(&[("ann.sh", RIGHT), ("bo.sh", WRONG)]);
    scene.write("in", patched(whole, b"echo no", b"echo NO"));
    let said = scene.refusal("");
    assert_has(&said, "there is no score for 1 student");
    assert_eq!(
        scene.grades("id score verdict"),
        ["ann | 100 | passed", "bo |  | grader_error"]
    );
    assert_has(&scene.read("out/feedback/bo.html"), "not your fault");
}

#[test]
fn code_reads_neither_answers_nor_classmates_nor_results() {
    let scene = Scene::new();
    scene.hand_in(&[("ann.sh", RIGHT)]);
    scene.write("roster.csv", "id\nann\n");
    scene.grade("");
    let secrets = [
        "fixtures/double/large/secret/output.txt",
        "in/ann.sh",
        "out/submissions/ann/answer.sh",
        "out/grades.csv",
        "roster.csv",
    ];
    // Full marks only if it can read its own file, and none of the others.
    let tries = secrets.map(|path| format!("read x < '{}' && exit\n", scene.path(path).display()));
    let plant = format!("echo x > '{}'\n", scene.path("out/planted").display());
    let spy = format!("read x < \"$0\" || exit\n{}{plant}{RIGHT}", tries.concat());
    scene.hand_in(&[("spy.sh", spy)]);
    scene.grade("--roster roster.csv");
    assert_eq!(scene.grades("id score"), ["ann | 100", "spy | 100"]);
    assert!(!scene.path("out/planted").exists());
    assert_eq!(fs::metadata(scene.path("out")).unwrap().mode() & 0o007, 0);
}

#[test]
fn a_class_that_code_could_read_is_refused_unless_allowed() {
    let scene = Scene::new();
    scene.hand_in(&[("ann.sh", RIGHT)]);
    // Open both to a language that Landlock confines, and to another user.
    let reads = format!("reads = [\"{}\"]\nrun =", scene.path("in").display());
    scene.edit(&scene.settings(), "run =", &reads);
    let open = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    fs::set_permissions(scene.root(), open).unwrap();
    let said = scene.refusal("");
    assert_has(&said, "students' code could read");
    assert_has(&said, "--allow-unconfined");
    assert!(!scene.path("out/results").exists());

    assert_has(
        &scene.grade("--allow-unconfined"),
        "warning: students' code",
    );
    let report = scene.json("out/results/ann.json");
    assert_eq!(report["exercises"][0]["protections"]["files"], "none");
}

#[test]
fn names_and_output_stay_text() {
    let scene = Scene::new();
    let shout = r"printf '<script>alert(1)</script>\033[2J\n'";
    let names = [
        "=1+1",
        "<img src=x onerror=alert(1)>",
        "a\x1B[2Jb",
        "NUL",
        "x;@y",
    ];
    let paths = names.map(|name| format!("{name}/answer.sh"));
    let mut files: Vec<_> = paths.iter().map(|path| (&**path, shout)).collect();
    files.push(("<b>\x1B[2J.txt", ""));
    scene.write("in", zip(&files));
    scene.write("roster.csv", "id,name\nNUL,@SUM(1)\n../../x,-2+3\n");
    let said = scene.grade("--roster roster.csv");
    assert!(!said.contains('\x1B'), "{said:?}");
    assert_eq!(
        scene.grades("id name"),
        [
            "../../x | '-2+3",
            "<img src=x onerror=alert(1)> | ",
            "'=1+1 | ",
            "NUL | '@SUM(1)",
            "a⟨ESC⟩[2Jb | ",
            "x;'@y | "
        ]
    );
    let results = scene.results("out");
    assert_eq!(results.len(), 3 + 6 * 3 + 5);
    for (path, contents) in results {
        let path = path.to_str().unwrap();
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_./".contains(c);
        assert!(path.chars().all(is_plain), "{path:?}");
        let markup = ["<img", "<script>alert", "<b>⟨", "\x1B"];
        let has_markup = markup.iter().any(|markup| contents.contains(markup));
        assert!(!has_markup || !path.contains(".html"), "{path}");
    }
}

#[test]
fn feedback_holds_no_hidden_case_no_classmate_and_no_path_of_the_instructors() {
    let scene = Scene::new();
    let echo = "read n; echo $n; echo $n >&2\n";
    scene.hand_in(&[("ann.sh", echo), ("classmate/answer.sh", echo)]);
    let line = format!(
        "class double {0}/in --out {0}/out --course {0}",
        scene.root().display()
    );
    let elsewhere = scene.process(&line).current_dir("/").output().unwrap();
    assert!(elsewhere.status.success());
    let page = scene.read("out/feedback/ann.html");
    assert_has(&page, "Input, from fixtures/double/small/one/input.txt");
    assert_has(&page, "grader check double --case small/one");
    for secret in [
        "777777",
        "secret",
        "classmate",
        scene.root().to_str().unwrap(),
    ] {
        assert!(!page.contains(secret), "{secret}");
    }
    assert_has(&scene.read("out/results/ann.json"), "777777");
    assert_has(&scene.read("out/index.html"), "identical 1");
}

#[test]
fn nothing_of_the_instructors_is_overwritten() {
    let scene = Scene::new();
    scene.hand_in(&[("ann.sh", RIGHT)]);
    scene.write("out/submissions/old/answer.sh", RIGHT);
    assert_has(&scene.refusal(""), "its submissions is not ours");
    fs::remove_dir_all(scene.path("out")).unwrap();

    scene.grade("");
    scene.write("out/feedback/notes.txt", "mine");
    for line in ["in --out in", "out/submissions --out out"] {
        let said = printed(&scene.run(&format!("class double {line}")).code(2));
        assert_has(&said, "would be written over this");
    }
    common::copy_folder(
        &scene.path("fixtures/double"),
        &scene.path("fixtures/other"),
    );
    scene.edit(
        "fixtures/course.toml",
        "[\"double\"",
        "[\"other\", \"double\"",
    );
    let said = printed(&scene.run("class other in --out out").code(2));
    assert_has(&said, "it has the grades of `double`");
    scene.grade("");
    assert_eq!(scene.read("out/feedback/notes.txt"), "mine");
}
