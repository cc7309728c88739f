//! The pages in a real browser. The screenshots are left in target/tmp/, to be looked at.

use std::process::Command;

use serde_json::{Value, json};

use crate::common::{self, Scratch, tally};

fn graded_class() -> Scratch {
    let scene = Scratch::tally();
    let script = "println!(\"<script>document.title = 'obeyed'</script>\");";
    for (id, source) in [
        ("s1", tally::RIGHT),
        ("s2", &tally::with(&[tally::ACCEPTS_ZERO])),
        ("s3", &tally::with(&[tally::LARGEST_REPEAT])),
        ("s4", &tally::with(&[tally::ACCEPTS_ZERO])),
        ("s5", "pub struct Tally {"),
        ("s10", &tally::check_first(script)),
    ] {
        scene.write(&format!("in/{id}.rs"), source);
    }
    let roster = "id,name\ns1,Right\ns2,Zéro\ns3,ראשון\ns4,\"Zero, again\"\ns5,Broken\n\
        s6,Absent\ns10,<img src=x onerror=\"document.title='obeyed'\">\n";
    scene.write("roster.csv", roster);
    scene
        .run("class tally in --out out --roster roster.csv")
        .success();
    scene
}

fn chromium(scene: &Scratch, page: &str, flags: &[&str]) -> String {
    let mut chromium = Command::new(std::env::var("CHROMIUM").unwrap_or("chromium".to_owned()));
    chromium
        .args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
        ])
        .args([
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ])
        .args(
            rustix::process::geteuid()
                .is_root()
                .then_some("--no-sandbox"),
        )
        .arg(format!(
            "--user-data-dir={}",
            scene.path("profile").display()
        ))
        .args(flags)
        .arg(format!("file://{}", scene.path(page).display()));
    let output = chromium.output().expect("chromium must be on the PATH");
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn screenshot(scene: &Scratch, page: &str, name: &str) {
    let file = format!("--screenshot={}", common::cache().join(name).display());
    chromium(scene, page, &["--window-size=1200,1400", &file]);
}

/// What `script`, a function's body, returns in a narrow window. The page is opened in a frame,
/// so that its own rule against scripts stays in force.
fn evaluate(scene: &Scratch, page: &str, script: &str) -> Value {
    let probe = format!(
        r#"<iframe src="{page}" width="400"></iframe><script>
        onload = () => {{
          const page = frames[0].document;
          const all = (selector) => [...page.querySelectorAll(selector)];
          const texts = (selector) => all(selector).map((one) => one.textContent.trim());
          const root = page.documentElement;
          const found = {{ title: page.title, overflows: root.scrollWidth > root.clientWidth,
            images: all("img").length, ...(() => {{ {script} }})() }};
          document.body.textContent = JSON.stringify(found);
        }};
        </script>"#
    );
    scene.write("probe.html", probe);
    let flags = ["--allow-file-access-from-files", "--dump-dom"];
    let dom = chromium(scene, "probe.html", &flags);
    let (start, end) = (dom.find('{').unwrap(), dom.rfind('}').unwrap());
    serde_json::from_str(&dom[start..=end]).unwrap_or_else(|_| panic!("{dom}"))
}

#[test]
#[ignore = "needs Chromium"]
fn the_pages_sort_filter_link_and_obey_no_student() {
    let scene = graded_class();
    screenshot(&scene, "out/index.html", "index.png");
    screenshot(&scene, "out/feedback/s3.html", "feedback.png");

    let script = r##"
        const ids = () => texts("#students tbody tr:not([hidden]) th").join(" ");
        const sortBy = (name) => (all("th button").find((b) => b.textContent == name).click(), ids());
        const sorted = ["Score", "Score", "Id"].map(sortBy);
        all("#filter")[0].value = "accepts-ZERO";
        all("#filter")[0].dispatchEvent(new Event("input"));
        return { sorted, filtered: ids(), identical: texts("#identical li"),
          commonest: texts("#clusters summary .tag")[0], groups: all("#rates tr").length,
          counted: texts("#histogram b").reduce((sum, n) => sum + +n, 0),
          link: all("#students tbody th a")[2].getAttribute("href").split("&") };"##;
    assert_eq!(
        evaluate(&scene, "out/index.html", script),
        json!({
            "title": "A tally of digits: the class", "overflows": false, "images": 0,
            "sorted": ["s5 s6 s10 s3 s2 s4 s1", "s1 s2 s4 s3 s10 s5 s6", "s1 s2 s3 s4 s5 s6 s10"],
            "filtered": "s2 s4", "identical": ["Zéro · Zero, again"],
            "commonest": "accepts-zero", "groups": 5, "counted": 6,
            "link": ["review/s3.html?filter=accepts-ZERO", "ascending=0"],
        })
    );

    let script = r#"return { scripts: all("script").length,
        shown: page.body.innerText.includes("document.title = 'obeyed'") };"#;
    assert_eq!(
        evaluate(&scene, "out/feedback/s10.html", script),
        json!({
            "title": "A tally of digits: feedback for s10", "overflows": false, "images": 0,
            "scripts": 0, "shown": true,
        })
    );
}

#[test]
#[ignore = "needs Chromium"]
fn the_review_goes_on_by_key() {
    let scene = graded_class();
    screenshot(&scene, "out/review/s5.html", "review.png");

    let script = r#"
        const followed = [];
        page.addEventListener("click", (event) => {
          event.preventDefault();
          followed.push(event.target.getAttribute("href"));
        });
        for (const key of ["ArrowLeft", "n", "x"]) frames[0].dispatchEvent(new KeyboardEvent("keydown", { key }));
        return { followed, scripts: all("script").length,
          shown: texts(".source td").some((line) => line.includes("document.title = 'obeyed'")) };"#;
    assert_eq!(
        evaluate(&scene, "out/review/s10.html", script),
        json!({
            "title": "A tally of digits: review of s10", "overflows": false, "images": 0,
            "followed": ["s1.html", "s2.html"], "scripts": 1, "shown": true,
        })
    );
}

#[test]
#[ignore = "needs Chromium"]
fn the_gradebook_sorts_and_fits_a_phone() {
    let scene = graded_class();
    scene.run("gradebook out --out book").success();
    screenshot(&scene, "book/index.html", "gradebook.png");
    let script = r##"
        all("th button").at(-1).click();
        return { lowest: texts("#students tbody th").slice(0, 2) };"##;
    assert_eq!(
        evaluate(&scene, "book/index.html", script),
        json!({
            "title": "Test course: the gradebook", "overflows": false, "images": 0,
            "lowest": ["s6", "s5"],
        })
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_long_table_shows_its_start_but_is_filtered_whole() {
    let scene = Scratch::double();
    let ids: Vec<String> = (100..350).map(|number| format!("s{number}")).collect();
    scene.write("roster.csv", format!("id\n{}\n", ids.join("\n")));
    scene.write("in/s100.sh", common::double::RIGHT);
    scene
        .run("class double in --out out --roster roster.csv")
        .success();
    let script = r##"
        const seen = () => all("#students tbody tr").filter((row) => row.offsetHeight).length;
        const [first, button] = [seen(), texts(".show-all")];
        all("#filter")[0].value = "s34";
        all("#filter")[0].dispatchEvent(new Event("input"));
        return { first, button, filtered: seen() };"##;
    assert_eq!(
        evaluate(&scene, "out/index.html", script),
        json!({
            "title": "Doubling: the class", "overflows": false, "images": 0,
            "first": 200, "button": ["Show all 250"], "filtered": 10,
        })
    );
}
