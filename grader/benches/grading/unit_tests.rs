//! The CPU time of grading by unit tests, beside the framework's own runner after the same edit.

use std::process::Command;

use crate::common::{Scratch, read, root};
use crate::cost::{self, beside, measure, median};
use crate::{peer, work};

const ROUNDS: u32 = 9;

pub fn beside_their_runners(_: &Scratch) {
    cost::print_headings("Work | CPU time | Peer | Ratio");
    let course = Scratch::shipped("warm-up");
    let manifest = "[package]\nname = 'warm-up'\nedition = '2024'\n[workspace]\n";
    course.write("exercises/warm-up/Cargo.toml", manifest);
    let right = read(root().join("solutions/warm-up/src/lib.rs"));
    let edited = |round| work::distinct(&right, round);
    compare(
        "Rust, 10 tests",
        &course,
        "warm-up/src/lib.rs",
        edited,
        &["cargo", "test", "--offline"],
    );

    let settings = "title = 'Halves'\nlanguages.python.files = ['half.py']\n\
        groups = [{ name = 'tests', kind = 'tests', points = 100, files = ['test_half.py'] }]";
    let (course, right) = (
        Scratch::exercise("half", settings),
        "def half(n): return n // 2\n",
    );
    let test = |n| format!("def test_{n}(): assert half({}) == {n}\n", 2 * n);
    let tests: String = (0..20).map(test).collect();
    course.reference("half.py", right);
    course.write(
        "exercises/half/test_half.py",
        format!("from half import half\n{tests}"),
    );
    let edited = |round| format!("{right}# {round}\n");
    compare(
        "Python, 20 tests",
        &course,
        "half/half.py",
        edited,
        &["pytest", "-q"],
    );
}

/// The first round fills the caches of both, and does not count.
fn compare(
    name: &str,
    course: &Scratch,
    file: &str,
    edited: impl Fn(u32) -> String,
    runner: &[&str],
) {
    let folder = course
        .path("exercises")
        .join(file.split('/').next().unwrap());
    let round = |number| {
        course.write(&format!("exercises/{file}"), edited(number));
        let (mut check, mut peer) = (course.process("check"), Command::new(runner[0]));
        peer.args(&runner[1..]).current_dir(&folder);
        let [ours, theirs] =
            [&mut check, &mut peer].map(|own| measure(peer::as_from_a_shell(own), 0).cpu);
        (ours, theirs)
    };
    round(0);
    let (ours, theirs): (Vec<_>, Vec<_>) = (1..=ROUNDS).map(round).unzip();
    println!("| {name} | {} |", beside(median(ours), median(theirs)));
}
