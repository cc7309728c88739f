//! What a student is told of work that is half written, and of several exercises.

use crate::common::{Scratch, assert_has, printed, stdout, tally};

const UNWRITTEN: (&str, &str) = ("-> bool {", "-> bool { todo!(\"find a repeat\");");

#[test]
fn the_next_todo_is_named_and_waits_for_what_is_wrong() {
    let course = Scratch::tally();
    let text = |edits| stdout(&mut course.check(&tally::with(edits), "--verbose"));
    let right_so_far = text(&[UNWRITTEN]);
    assert_has(
        &right_so_far,
        "○ not implemented yet; go on with: find a repeat",
    );
    assert_has(&right_so_far, "○ repeats");
    let wrong = text(&[UNWRITTEN, tally::ACCEPTS_ZERO]);
    assert_has(&wrong, "once the above passes, go on with: find a repeat");
}

#[test]
fn unwritten_code_of_an_earlier_group_comes_before_a_later_failure() {
    let course = Scratch::tally();
    course.write(
        tally::LIB,
        tally::with(&[tally::UNDRAWN, tally::LARGEST_REPEAT]),
    );
    assert_has(&course.stdout("check"), "implemented yet; go on with: draw");
    assert_has(&course.stdout("hint"), "Hint 1 of 3 for `print`");
}

#[test]
fn all_exercises_are_counted_but_in_the_folder_of_one() {
    let course = Scratch::tally();
    course.run("new halves").success();
    course.write(tally::LIB, tally::RIGHT);
    assert_has(&course.stdout("check"), "1 of 2 exercises passed.");
    let mut inside = course.grader("check");
    let inside = inside.current_dir(course.path("exercises/tally")).assert();
    assert!(!printed(&inside.success()).contains("halves"));
}
