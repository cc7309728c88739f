//! review/ID.html, which is for the instructor alone.

use super::scene::Scene;
use crate::common::double::{RIGHT, SMALL_ONLY};
use crate::common::{Scratch, assert_has, tally};

#[test]
fn the_code_and_hidden_failures_are_in_the_review_and_not_in_the_feedback() {
    let scene = Scene::new();
    let own = format!("# </td><script>mine()</script>\n{SMALL_ONLY}");
    scene.hand_in(&[("ann.sh", RIGHT), ("bo.sh", &own), ("cy.sh", SMALL_ONLY)]);
    scene.grade("");
    assert_has(&scene.read("out/index.html"), "href=\"review/bo.html\"");
    let (review, feedback) = ["review", "feedback"]
        .map(|folder| scene.read(&format!("out/{folder}/bo.html")))
        .into();
    for private in [
        "<tr><th>1</th><td># &#60;/td&#62;&#60;script&#62;mine()",
        "<tr><th>2</th><td>read n;",
        "large/secret",
        "777777",
        "<th>actual</th>",
        "rel=\"prev\" href=\"ann.html\"",
        "rel=\"next\" href=\"cy.html\"",
        "cluster 1",
    ] {
        assert_has(&review, private);
        assert!(!feedback.contains(private), "{private}");
    }
    assert!(!feedback.contains("review"));
    for staff in [review, scene.read("out/index.html")] {
        assert!(!staff.contains("yours") && !staff.contains("Your output"));
    }
}

#[test]
fn the_lines_that_the_compiler_and_a_panic_name_are_marked() {
    let scene = Scratch::tally();
    let sources = [
        ("broken", tally::check_first("let _: u8 = \"here\";")),
        ("panics", tally::check_first("assert!(false, \"here\");")),
    ];
    for (id, source) in &sources {
        scene.write(&format!("in/{id}.rs"), source);
    }
    scene.run("class tally in --out out").success();
    for (id, source) in sources {
        let line = source.lines().position(|l| l.contains("\"here\"")).unwrap() + 1;
        let page = scene.read(&format!("out/review/{id}.html"));
        assert_has(&page, &format!("<tr class=\"marked\" id=\"f1-{line}\">"));
        assert_eq!(page.matches("<tr class=\"marked\"").count(), 1, "{id}");
    }
}
