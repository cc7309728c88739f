//! `grader class`, `merge` and `gradebook`. Most tests grade a tiny course in shell, which needs no build.

mod browser;
mod clusters;
mod doubts;
mod finding;
mod gradebook;
mod guards;
mod identity;
mod imports;
mod layouts;
mod policy;
mod regrade;
mod review;
mod rust;
mod scene;
mod shards;
mod slurm;
mod tables;
