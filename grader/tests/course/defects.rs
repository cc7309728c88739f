//! The small defects whose figures docs/internals/figures.md gives.

use serde::Deserialize;

use crate::common::{edited, grade, read, root};

#[derive(Deserialize)]
struct Defects {
    defects: Vec<Defect>,
}

/// An edit of a right solution.
#[derive(Deserialize)]
struct Defect {
    name: String,
    base: String,
    find: String,
    replace: String,
}

#[test]
#[ignore = "slow: builds a program for each defect"]
fn every_defect_loses_points_in_proportion_and_nine_in_ten_are_explained() {
    let (mut total, mut unexplained, mut costs) = (0, Vec::new(), Vec::new());
    // The base of those in `fast-solver` is too slow for its later groups.
    for exercise in ["valid-sudoku", "sudoku", "solver"] {
        let path = root().join(format!("solutions/{exercise}/tests/defects.toml"));
        for defect in toml::from_str::<Defects>(&read(path)).unwrap().defects {
            let (base, name) = (read(root().join(&defect.base)), defect.name);
            let report = grade(exercise, &edited(&base, &[(&defect.find, &defect.replace)]));
            let cost = 100 - report["score"].as_u64().unwrap();
            assert!(cost > 0, "{name} has full marks");
            costs.extend((exercise == "sudoku").then_some(cost));
            let is_empty = |key: &str| report[key].as_array().unwrap().is_empty();
            unexplained.extend((is_empty("conditions") && is_empty("mistakes")).then_some(name));
            total += 1;
        }
    }
    assert!(
        10 * unexplained.len() <= total,
        "{unexplained:?} of {total}"
    );
    costs.sort_unstable();
    assert!(costs[costs.len() / 2] <= 8, "{costs:?}");
}
