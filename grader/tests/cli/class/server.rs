//! What `grader review` serves, and to whom.

use serde_json::json;

use super::scene::Scene;
use crate::common::double::RIGHT;
use crate::common::review::{Review, attribute};
use crate::common::{archive, assert_has, printed};

fn served(files: &[(&str, &[u8])]) -> (Scene, Review) {
    let scene = Scene::new();
    scene.hand_in(&[("ann/answer.sh", RIGHT), ("bo/answer.sh", RIGHT)]);
    scene.hand_in(files);
    scene.grade("");
    let review = Review::start(&scene, "out");
    (scene, review)
}

#[test]
fn a_request_needs_the_secret_our_host_and_our_origin() {
    let (scene, review) = served(&[]);
    let (host, secret) = (&review.host, &review.secret);
    assert!(host.starts_with("127.0.0.1:") && secret.len() == 32);
    let page = review.page("ann");
    let change = json!({ "do": "score", "value": "1", "seen": attribute(&page, "data-seen") });
    let (ours, origin) = (
        format!("Host: {host}\r\n"),
        format!("Origin: http://{host}\r\n"),
    );
    let rebound = host.replace("127.0.0.1", "other.invalid");
    let (right, wrong) = (format!("/{secret}"), format!("/{}", "0".repeat(32)));
    for (method, prefix, headers) in [
        ("GET", "", ours.clone()),
        ("GET", "/", ours.clone()),
        ("GET", &wrong, ours.clone()),
        ("GET", &right[..20], ours.clone()),
        ("GET", &right, String::new()),
        ("GET", &right, format!("Host: {rebound}\r\n")),
        ("GET", &right, format!("{ours}Origin: null\r\n")),
        ("POST", &wrong, format!("{ours}{origin}")),
        ("POST", &right, ours.clone()),
        ("POST", &right, format!("{ours}Origin: null\r\n")),
        (
            "POST",
            &right,
            format!("{ours}Origin: http://127.0.0.1:1\r\n"),
        ),
        (
            "POST",
            &right,
            format!("Host: {rebound}\r\nOrigin: http://{rebound}\r\n"),
        ),
    ] {
        let line = format!("{method} {prefix}/review/ann.html");
        let reply = review.raw(&line, &headers, &change.to_string());
        assert_eq!(reply.status, 403, "{line} {headers}");
        assert!(!reply.body.contains(secret));
    }
    assert!(!scene.path("out/marks").exists());

    let (line, headers) = (format!("POST {right}/review/ann.html"), ours + &origin);
    for (body, status) in [
        ("{".to_owned(), 400),
        (" ".repeat(300_000), 413),
        (change.to_string(), 200),
    ] {
        assert_eq!(review.raw(&line, &headers, &body).status, status);
    }
    assert_eq!(scene.grades("id score"), ["ann | 1", "bo | 100"]);
    review.settle();
    assert!(
        scene
            .results("out")
            .iter()
            .all(|(_, text)| !text.contains(secret))
    );
    assert_ne!(Review::start(&scene, "out").secret, *secret);
}

#[test]
fn nothing_outside_the_results_pages_is_served() {
    let (scene, review) = served(&[("ann/notes.txt", b"mine")]);
    let outside = scene.write("outside.html", "private");
    for path in [
        "../outside.html",
        "%2e%2e/outside.html",
        "feedback/../../outside.html",
        "feedback/..%2F..%2Foutside.html",
        "submissions/ann/../../../outside.html",
        "other-files/ann/..%2F..%2F..%2Foutside.html",
        "other-files/bo/1-notes.txt",
        outside.to_str().unwrap(),
        ".class/lock",
        "review/",
    ] {
        assert_eq!(review.get(path).status, 404, "{path}");
    }
    assert_eq!(review.get("submissions/ann/answer.sh").body, RIGHT);
    assert_has(&review.get("grades.csv").body, "ann,");
}

#[test]
fn every_file_that_was_handed_in_opens_and_none_as_a_page() {
    let script = b"<script>alert(location)</script>";
    let packed = archive::zip(&[("doc/inner.md", "Packed away.")]);
    let (scene, review) = served(&[
        ("ann/a.html", script),
        ("ann/b.svg", script),
        ("ann/c.png", script),
        ("ann/d report.pdf", b"%PDF-1.4"),
        ("ann/e.zip", &packed),
    ]);
    let page = review.page("ann");
    assert!(!page.contains("<script>alert"));
    assert_has(&page, "Packed away.");
    assert_has(
        &page,
        "href=\"../other-files/ann/4-d_report.pdf\"><bdi>d report.pdf",
    );
    for (file, kind) in [
        ("1-a.html.txt", "text/plain"),
        ("2-b.svg.txt", "text/plain"),
        ("3-c.png", "image/png"),
        ("4-d_report.pdf", "application/octet-stream"),
        ("5-inner.md.txt", "text/plain"),
    ] {
        let reply = review.get(&format!("other-files/ann/{file}"));
        assert_eq!(
            reply.body,
            scene.read(&format!("out/other-files/ann/{file}"))
        );
        for header in [&format!("Content-Type: {kind}"), "nosniff", "; sandbox"] {
            assert_has(&reply.head, header);
        }
    }
}

#[test]
fn code_is_coloured_and_every_text_stays_text() {
    let source = format!("# </td><script>mine()</script>\n{RIGHT}");
    let (scene, review) = served(&[("cy/answer.sh", source.as_bytes())]);
    let typed = "</textarea><script>mine()</script>\"";
    for action in ["comment", "note", "line"] {
        review.mark(
            "cy",
            json!({ "do": action, "value": typed, "file": "answer.sh", "line": 1 }),
        );
    }
    assert_has(
        &review.page("cy"),
        "<span class=\"comment\"># &#60;/td&#62;",
    );
    let written = ["review", "feedback"].map(|own| scene.read(&format!("out/{own}/cy.html")));
    let served = [
        review.page("cy"),
        review.page("ann"),
        review.get("index.html").body,
    ];
    for page in written.iter().chain(&served) {
        assert!(page.contains("&#60;script&#62;mine()") && !page.contains("<script>mine"));
    }
    assert!(!written[0].contains("data-seen"));
}

#[test]
fn it_says_why_it_cannot_start() {
    let (scene, review) = served(&[]);
    let refusal = |line: &str| printed(&scene.run(line).code(2));
    assert_has(&refusal("review in"), "no folder that `grader class` wrote");
    let port = review.host.split(':').nth(1).unwrap();
    let taken = refusal(&format!("review out --port {port}"));
    assert_has(&taken, &format!("cannot listen on port {port}"));
    for (contents, cause) in [
        (
            "{\n\"version\": 1,\noops",
            "ann.json:3: these marks cannot be read",
        ),
        ("{\"version\": 2}", "needs a newer grader"),
    ] {
        scene.write("out/marks/ann.json", contents);
        assert_has(&refusal("review out"), cause);
        assert_has(&scene.refusal(""), cause);
        assert_eq!(scene.read("out/marks/ann.json"), contents);
    }
}
