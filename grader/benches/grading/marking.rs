//! What a saved mark costs in a class of 1,000, beside writing all its pages and tables anew.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::common::Scratch;
use crate::common::double::{SMALL_ONLY, WRONG};
use crate::common::review::{Review, add_manual_group, attribute};
use crate::cost::{self, beside, median};

const SIZE: usize = 1000;

/// The work is in `sh`, whose short pages make the rewrite as cheap as it gets.
pub fn save_beside_a_rewrite(_: &Scratch) {
    let course = Scratch::double();
    add_manual_group(&course);
    for id in 1..=SIZE {
        let answer = [SMALL_ONLY, WRONG][id % 2];
        course.write(&format!("in/student_{id}_9{id:04}_answer.sh"), answer);
    }
    course.run("class double in --out out").success();
    let review = Review::start(&course, "out");
    let tick = |item| json!({ "do": "tick", "group": "design", "item": item, "on": true });
    // The class is two clusters.
    for id in ["1", "2"] {
        review.mark(id, tick("long"));
        let page = review.page(id);
        review.mark(
            id,
            json!({ "do": "cluster", "name": attribute(&page, "data-name") }),
        );
    }

    // Until the page says "Saved", by when grades.csv, the import file and the feedback have it.
    let timed = |id: usize, change| {
        review.settle();
        let (id, page) = (id.to_string(), review.page(&id.to_string()));
        let started = Instant::now();
        assert_eq!(review.post(&id, &page, change).status, 200);
        started
    };
    let save = |id| timed(id, tick("names")).elapsed();
    // New words for the item that everybody has change every file.
    let rewrite = |round: usize| -> Duration {
        let says = format!("Wording {round}.");
        let change = json!({ "do": "item", "group": "design", "item": "long", "points": "-6", "says": says });
        let started = timed(1, change);
        review.settle();
        started.elapsed()
    };
    let (save, rewrite) = (median((1..=15).map(save)), median((0..3).map(rewrite)));
    let marks = course.grades("group:design");
    assert_eq!(marks.iter().filter(|own| *own == "12").count(), 15);
    assert_eq!(marks.iter().filter(|own| *own == "14").count(), SIZE - 15);
    cost::print_headings("Students | A saved mark | A full rewrite | Ratio");
    println!("| {SIZE} | {} |", beside(save, rewrite));
}
