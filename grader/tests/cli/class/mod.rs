//! `grader class` and `grader merge`. Most tests grade a tiny course in shell, which needs no build.

mod browser;
mod doubts;
mod finding;
mod guards;
mod identity;
mod imports;
mod layouts;
mod regrade;
mod rust;
mod scene;
mod shards;
mod slurm;
mod tables;
