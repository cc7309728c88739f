//! How the last step of a class grows with its size: clusters, pass rates and every page.
//!
//! It times `grader merge` on synthetic results, so no student's code is run. See docs/internals/figures.md.

#[path = "../tests/common/mod.rs"]
mod common;
#[path = "grading/cost.rs"]
#[expect(dead_code, reason = "only its clock is used")]
mod cost;

use std::process::Command;
use std::time::Duration;

use common::{Scratch, double};
use serde_json::Value;

/// A folder of results for `size` students, each a copy of the one in `out`. Every second fails in
/// a way of their own, and the others in clusters of many sizes.
fn synthesise(scene: &Scratch, folder: &str, size: usize) {
    let mut class = scene.json("out/class.json");
    let mut result = scene.json("out/results/ann.json");
    let feedback = scene.read("out/feedback/ann.html");
    let mut rows = Vec::new();
    for number in 0..size {
        let id = format!("s{number:05}");
        let way = match number % 2 {
            0 => id.clone(),
            _ => (size / number).to_string(),
        };
        for failure in result["failures"].as_object_mut().unwrap().values_mut() {
            failure["printed"] = way.clone().into();
        }
        let row = &mut result["student"];
        for key in ["/id", "/file", "/attempt/label", "/attempt/digest"] {
            *row.pointer_mut(key).unwrap() = id.clone().into();
        }
        rows.push(row.clone());
        scene.write(&format!("{folder}/results/{id}.json"), result.to_string());
        scene.write(&format!("{folder}/feedback/{id}.html"), &feedback);
        scene.write(
            &format!("{folder}/submissions/{id}/answer.sh"),
            double::WRONG,
        );
    }
    class["rows"] = Value::Array(rows);
    scene.write(&format!("{folder}/class.json"), class.to_string());
}

fn cpu_time(command: &mut Command) -> Duration {
    cost::measure(command, 0).cpu
}

fn main() {
    for size in [1_250, 5_000, 20_000] {
        let scene = Scratch::double();
        scene.write("in/ann.sh", double::WRONG);
        scene.run("class double in --out out").success();
        synthesise(&scene, "shard", size as usize);

        let merge = cpu_time(&mut scene.process("merge shard --out merged"));
        let mut copy = Command::new("cp");
        let copy = cpu_time(
            copy.current_dir(scene.root())
                .args(["-R", "merged", "copy"]),
        );
        let clusters = scene.json("merged/class.json")["clusters"].take();
        println!(
            "{size} students in {} clusters: {merge:.2?} of CPU time, {:.2?} each; \
            {:.1} times that of copying the results",
            clusters.as_array().unwrap().len(),
            merge / size,
            merge.div_duration_f64(copy),
        );
    }
}
