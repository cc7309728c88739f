//! Sudoku for batsat, in the encoding that suits a SAT solver: only the candidates that the givens
//! leave, and both "at least one" and "at most one" for every cell and every digit of a unit.

use batsat::{BasicSolver, Lit, SolverInterface, lbool};

/// Some solution of a puzzle whose givens do not clash.
pub fn solve(puzzle: &[u8]) -> Option<Vec<u8>> {
    let cells = puzzle.len();
    let size = cells.isqrt();
    let width = size.isqrt();
    let rules_of = |cell: usize, digit: u8| {
        let (row, column) = (cell / size, cell % size);
        let block = row / width * width + column / width;
        let of_unit = |unit: usize| cells + unit * size + usize::from(digit) - 1;
        [
            cell,
            of_unit(row),
            of_unit(size + column),
            of_unit(2 * size + block),
        ]
    };
    let mut met = vec![false; 4 * cells];
    for (cell, &given) in puzzle.iter().enumerate().filter(|(_, given)| **given != 0) {
        for rule in rules_of(cell, given) {
            met[rule] = true;
        }
    }

    let mut solver = BasicSolver::default();
    let mut members = vec![Vec::new(); 4 * cells];
    let mut candidates = Vec::new();
    for cell in (0..cells).filter(|&cell| puzzle[cell] == 0) {
        for digit in (1..=u8::MAX).take(size) {
            let rules = rules_of(cell, digit);
            if rules.iter().all(|&rule| !met[rule]) {
                let placed = Lit::new(solver.new_var_default(), true);
                candidates.push((placed, cell, digit));
                for rule in rules {
                    members[rule].push(placed);
                }
            }
        }
    }
    let mut clause = Vec::new();
    let mut add = |literals: &[Lit]| {
        literals.clone_into(&mut clause);
        solver.add_clause_reuse(&mut clause);
    };
    for (members, _) in members.iter().zip(met).filter(|(_, met)| !met) {
        add(members);
        for (index, &one) in members.iter().enumerate() {
            for &other in &members[..index] {
                add(&[!one, !other]);
            }
        }
    }

    if solver.solve_limited(&[]) != lbool::TRUE {
        return None;
    }
    let mut grid = puzzle.to_vec();
    for (placed, cell, digit) in candidates {
        if solver.value_lit(placed) == lbool::TRUE {
            grid[cell] = digit;
        }
    }
    Some(grid)
}
