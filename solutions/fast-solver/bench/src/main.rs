//! Times the reference beside its peers, and checks every answer. docs/internals/fast-solver.md has the method.

mod sat;
#[path = "../../generator/symmetry.rs"]
mod symmetry;

use std::env;
use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

use exercise_support::Input;
use fast_solver_solution::{paths, solve};
use rustix::time::{ClockId, clock_gettime};
use solution_support::Random;

const USAGE: &str = "usage: fast-solver-bench FOLDER [SEED]";
const ROUNDS: usize = 5;

/// Gives a 9×9 puzzle's solution if it has no other, and any solution of a larger one.
type Solver = fn(&[u8]) -> Option<Vec<u8>>;

/// A kind of puzzle, and how it is timed.
struct Contest {
    /// The peer comes first.
    solvers: &'static [(&'static str, Solver)],
    /// Each puzzle is taken in as many symmetries as it takes to make this many.
    at_least: usize,
    /// How many puzzles one solver does before it is the next one's turn.
    turn: usize,
}

const NINE: Contest = Contest {
    solvers: &[
        ("sudoku 0.8", |puzzle| {
            let puzzle = sudoku::Sudoku::from_bytes_slice(puzzle).ok()?;
            Some(puzzle.solution()?.to_bytes().to_vec())
        }),
        ("ours", |puzzle| only(solve(puzzle, 2))),
        ("ours, 128 bits", |puzzle| {
            only(paths::packed(puzzle.try_into().ok()?, 2))
        }),
    ],
    at_least: 3000,
    turn: 250,
};

const LARGE: Contest = Contest {
    solvers: &[
        ("batsat 0.6", sat::solve),
        ("ours", |puzzle| solve(puzzle, 1).pop()),
    ],
    at_least: 100,
    turn: 1,
};

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => exercise_support::refuse(&error.to_string()),
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let (folder, seed) = match arguments.as_slice() {
        [folder] => (folder, 1),
        [folder, seed] => (folder, seed.parse().map_err(|_| USAGE)?),
        _ => return Err(USAGE.into()),
    };
    let entries = fs::read_dir(folder).map_err(|error| format!("cannot open {folder}: {error}"))?;
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "txt"));
    files.sort();
    if files.is_empty() {
        return Err(format!("{folder} has no .txt file").into());
    }
    println!("| Set | Puzzles | Solver | Mean, µs | Worst, ms | Share of the peer's time |");
    println!("|---|--:|---|--:|--:|--:|");
    for file in files {
        report(&file, seed).map_err(|error| format!("{}: {error}", file.display()))?;
    }
    Ok(())
}

fn report(file: &Path, seed: u64) -> Result<(), Box<dyn Error>> {
    let mut stored = Vec::new();
    for line in Input::new(fs::File::open(file)?) {
        stored.extend(fast_solver_driver::read_puzzle(&line?)?);
    }
    let cells = stored.first().ok_or("it has no puzzle")?.len();
    let contest = if cells == 81 { NINE } else { LARGE };
    let mut random = Random::new(seed);
    let count = contest.at_least.next_multiple_of(stored.len());
    let copies = stored.iter().cycle().take(count);
    let puzzles: Vec<_> = copies
        .map(|puzzle| symmetry::shuffled(puzzle, &mut random))
        .collect();

    let times = best_times(&contest, &puzzles)?;
    let set = file.file_stem().unwrap_or_default().display();
    let peer: f64 = times[0].iter().sum();
    for ((name, _), turns) in contest.solvers.iter().zip(times) {
        let total: f64 = turns.iter().sum();
        let mean = total / count as f64 * 1e6;
        let slowest = turns.into_iter().fold(0.0, f64::max) * 1e3;
        // Only a turn of one puzzle tells a puzzle's time.
        let worst = if contest.turn == 1 {
            format!("{slowest:.1}")
        } else {
            String::new()
        };
        let share = total / peer;
        println!("| {set} | {count} | {name} | {mean:.2} | {worst} | {share:.2} |");
    }
    Ok(())
}

/// For each solver and each turn, the least CPU time of all rounds, in seconds.
fn best_times(contest: &Contest, puzzles: &[Vec<u8>]) -> Result<Vec<Vec<f64>>, String> {
    let turns = puzzles.chunks(contest.turn);
    let mut times = vec![vec![f64::INFINITY; turns.len()]; contest.solvers.len()];
    for _ in 0..ROUNDS {
        for (turn, puzzles) in turns.clone().enumerate() {
            for ((name, solver), times) in contest.solvers.iter().zip(&mut times) {
                let start = thread_cpu_seconds();
                let answers: Vec<_> = puzzles.iter().map(|puzzle| solver(puzzle)).collect();
                times[turn] = times[turn].min(thread_cpu_seconds() - start);
                for (puzzle, answer) in puzzles.iter().zip(answers) {
                    if !answer.is_some_and(|grid| fast_solver_driver::solves(&grid, puzzle)) {
                        return Err(format!("{name} did not solve {puzzle:?}"));
                    }
                }
            }
        }
    }
    Ok(times)
}

fn only(mut solutions: Vec<Vec<u8>>) -> Option<Vec<u8>> {
    solutions.pop().filter(|_| solutions.is_empty())
}

fn thread_cpu_seconds() -> f64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}
