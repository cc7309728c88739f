//! `grader class`, `merge` and `gradebook`. Most tests grade a tiny course in shell, which needs no build.

mod aplus;
mod browser;
mod canvas;
mod clusters;
mod doubts;
mod edits;
mod feedback_zip;
mod finding;
mod gradebook;
mod guards;
mod identity;
mod layouts;
mod moodle;
mod plain;
mod policy;
mod privacy;
mod regrade;
mod review;
mod rust;
mod scene;
mod settings;
mod shards;
mod slurm;
mod tables;
mod withheld;
mod workbooks;
