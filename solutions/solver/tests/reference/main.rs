//! The reference, its driver and its generator. These are one program, so that they are linked once.

mod assignment;
mod bad_input;
mod common;
mod generator;
mod input;
mod program;
mod properties;
mod session;
