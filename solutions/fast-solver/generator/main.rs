//! Puzzles for the fast-solver exercise. After SEED and COUNT comes what to make:
//!
//! - nothing: trials for the `generated` group, each an easy puzzle;
//! - `fresh-9x9`, `fresh-16x16`: puzzles like those of the `hard` group of that size;
//! - `race`: puzzles of all three sizes that take some search;
//! - `unique|multiple|none|clash|solvable SIZE GIVENS`: one such puzzle, as a start for a fixed case.

mod puzzles;
mod symmetry;
mod tags;
mod trials;

use std::process::{self, ExitCode};

use solution_support::{Random, Request, Trial};

#[derive(Clone, Copy)]
enum Answer {
    Unique,
    Multiple,
    Impossible,
    Clash,
}

/// So few that guessing by a cell's candidates is lost, and so many that hidden singles are enough.
const FRESH_GIVENS: usize = 108;

const ANSWERS: [(&str, Answer); 4] = [
    ("unique", Answer::Unique),
    ("multiple", Answer::Multiple),
    ("none", Answer::Impossible),
    ("clash", Answer::Clash),
];

fn main() -> ExitCode {
    solution_support::generate_trials(|request| {
        let Request {
            mut random,
            count,
            args,
        } = request;
        let random = &mut random;
        if args.is_empty() {
            return trials::all(random);
        }
        let mut input = || {
            match args.as_slice() {
            [race] if race == "race" => for_race(random),
            [group] if group == "fresh-9x9" => {
                (0..100).map(|_| puzzles::bare_at_the_top(random)).collect()
            }
            [group] if group == "fresh-16x16" => {
                (0..24).map(|_| puzzles::unique(16, FRESH_GIVENS, random)).collect()
            }
            words => one(words, random).unwrap_or_else(|| {
                eprintln!("usage: generator SEED COUNT [race | fresh-9x9 | fresh-16x16 | ANSWER SIZE GIVENS]");
                eprintln!(
                    "ANSWER is unique, multiple, none, clash or solvable; SIZE is 9, 16 or 25"
                );
                process::exit(2)
            }),
        }
        };
        (0..count).map(|_| Trial::from(text(&input()))).collect()
    })
}

fn one(words: &[String], random: &mut Random) -> Option<Vec<Vec<u8>>> {
    let [answer, size, givens] = words else {
        return None;
    };
    let size = size
        .parse()
        .ok()
        .filter(|size| [9, 16, 25].contains(size))?;
    let givens = givens.parse().ok()?;
    if answer == "solvable" {
        return Some(vec![puzzles::solvable(size, givens, random)]);
    }
    let (_, answer) = ANSWERS.into_iter().find(|(name, _)| name == answer)?;
    let puzzle = puzzles::unique(size, givens, random);
    Some(vec![turned(&puzzle, answer, random)?])
}

/// A puzzle with one solution, turned into one with `answer`.
fn turned(puzzle: &[u8], answer: Answer, random: &mut Random) -> Option<Vec<u8>> {
    match answer {
        Answer::Unique => Some(puzzle.to_vec()),
        Answer::Multiple => Some(puzzles::ambiguous(puzzle, random)),
        Answer::Impossible => puzzles::impossible(puzzle, random),
        Answer::Clash => puzzles::clashing(puzzle, random),
    }
}

/// Making a puzzle is slow, so each is reused in many symmetries. With fewer givens, one unlucky large
/// grid would decide the whole race.
fn for_race(random: &mut Random) -> Vec<Vec<u8>> {
    let mut all = Vec::new();
    for (size, givens, different, copies) in [(9, 0, 150, 60), (16, 108, 10, 6), (25, 325, 4, 6)] {
        for _ in 0..different {
            let puzzle = puzzles::unique(size, givens, random);
            all.extend((0..copies).map(|_| symmetry::shuffled(&puzzle, random)));
            // So that the first solution found is not always the answer.
            all.push(puzzles::ambiguous(&puzzle, random));
            all.extend(puzzles::impossible(&puzzle, random));
        }
    }
    all.extend((0..8).map(|_| puzzles::solvable(25, 200, random)));
    random.shuffle(&mut all);
    all
}

fn text(puzzles: &[Vec<u8>]) -> String {
    let mut bytes = Vec::new();
    for puzzle in puzzles {
        fast_solver_driver::write_grid(puzzle, &mut bytes);
        bytes.push(b'\n');
    }
    String::from_utf8(bytes).expect("grids are written in ASCII")
}
