//! `grader class` and `grader merge`. Most tests grade a tiny course in shell, which needs no build.

#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;

mod browser;
mod doubts;
mod guards;
mod layouts;
mod regrade;
mod scene;
mod shards;
mod slurm;
mod sudoku;
mod tables;
