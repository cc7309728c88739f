//! Trials for the `generated` group: scripts of a few commands, each of which tests one rule.

mod calls;
mod repeats;
mod script;

use std::process::ExitCode;

fn main() -> ExitCode {
    solution_support::generate_trials(|mut request| {
        let kinds = [
            calls::printing,
            calls::illegal_cells,
            calls::illegal_characters,
            calls::storing,
            calls::two_boards,
            repeats::lone_pairs,
            repeats::many_alike,
            repeats::several_digits,
            repeats::several_units,
            repeats::legal_boards,
            repeats::first_of_all,
        ];
        let trials = kinds.into_iter().flat_map(|make| make(&mut request.random));
        trials.collect()
    })
}
