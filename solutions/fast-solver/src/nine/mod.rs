//! The 9×9 solver: deduce, guess, and keep a copy of the grid to come back to.
//!
//! The code is written once, over [`Lanes`]. All of it is `#[inline(always)]` and free of
//! closures, so that it melts into the one function that may use AVX2.

#![expect(clippy::inline_always, reason = "see above")]

/// The array of `value` for each `index` below `length`: `array::from_fn` without a closure.
macro_rules! each {
    ($index:ident in $length:literal => $value:expr) => {{
        let mut values = [L::splat(0); $length];
        let mut $index = 0;
        while $index < $length {
            values[$index] = $value;
            $index += 1;
        }
        values
    }};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
mod deduce;
mod grid;
mod guess;
mod lanes;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod packed;
#[cfg(target_arch = "x86_64")]
mod sse2;

use deduce::Outcome;
use grid::Grid;
use lanes::{Lanes, Portable};

/// Solves with the fastest instructions that this processor has.
pub fn solve(puzzle: &[u8; 81], limit: usize) -> Vec<Vec<u8>> {
    #[cfg(target_arch = "x86_64")]
    if let Some(solutions) = avx2::solve(puzzle, limit) {
        return solutions;
    }
    solve_packed(puzzle, limit)
}

/// Solves with 128-bit vectors, SSE2 or NEON, or on any other processor with plain loops.
pub fn solve_packed(puzzle: &[u8; 81], limit: usize) -> Vec<Vec<u8>> {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    return search::<packed::Packed>(puzzle, limit);
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    solve_portably(puzzle, limit)
}

/// Solves with plain loops.
pub fn solve_portably(puzzle: &[u8; 81], limit: usize) -> Vec<Vec<u8>> {
    search::<Portable>(puzzle, limit)
}

#[inline(always)]
fn search<L: Lanes>(puzzle: &[u8; 81], limit: usize) -> Vec<Vec<u8>> {
    let mut solutions = Vec::new();
    let mut untried = Vec::new();
    let mut grid = Grid::<L>::load(puzzle);
    while solutions.len() < limit {
        match grid.deduce() {
            Outcome::Stuck => {
                untried.push(grid.guess());
                continue;
            }
            Outcome::Solved => solutions.push(grid.digits()),
            Outcome::DeadEnd => {}
        }
        let Some(next) = untried.pop() else { break };
        grid = next;
    }
    solutions
}
