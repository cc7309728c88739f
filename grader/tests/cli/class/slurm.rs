//! The documented job array, on a real Slurm.

use std::process::Command;

use super::regrade::class;
use crate::common::{cache, grader_path, root};

#[test]
#[ignore = "needs Slurm, munge and root"]
fn the_job_array_gives_what_one_run_does() {
    let scene = class(7);
    scene.write("roster.csv", "id,name\ns00,Ann\nabsent,Bo\n");
    scene.grade("--roster roster.csv");
    let output = Command::new(root().join(".ci/with-slurm"))
        .arg(root().join("docs/instructors/slurm-class.sh"))
        .args(["3", "on cluster", "double", "in", "--roster", "roster.csv"])
        .current_dir(scene.root())
        .env("GRADER", grader_path())
        .env("GRADER_CACHE", cache())
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(scene.results("on cluster"), scene.results("out"));
    assert!(scene.read("on cluster.shards/3.log").contains("shard 3/3"));
}
