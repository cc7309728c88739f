//! What is true of a puzzle, in words that follow "You fail whenever".

use fast_solver_solution::solve;

const KINDS: [&str; 3] = ["row", "column", "block"];
/// Solutions are counted up to this.
const COUNTLESS: usize = 100;

pub fn of(puzzle: &[u8]) -> Vec<String> {
    let size = puzzle.len().isqrt();
    let mut tags = vec![format!("the grid is {size}×{size}")];
    if size > 9 {
        tags.push("the grid is larger than 9×9".to_owned());
    }
    let solutions = solve(puzzle, COUNTLESS);
    let count = solutions.len();
    let empty = (0..puzzle.len()).filter(|&cell| puzzle[cell] == 0);
    let empty: Vec<usize> = empty.collect();
    let clashes = clashes(puzzle);
    let facts = [
        (count == 0, "there is no solution"),
        (count > 0, "there is a solution"),
        (count == 1, "there is just one solution"),
        (count > 1, "there are several solutions"),
        (count == 2, "there are just two solutions"),
        (count > 2, "there are more than two solutions"),
        (count == COUNTLESS, "there are 100 solutions or more"),
        (empty.is_empty(), "the grid is full from the start"),
        (!empty.is_empty(), "the grid has an empty cell"),
        (empty.len() > 1, "the grid has several empty cells"),
        (empty.len() <= 2, "at most two cells are empty"),
        (empty.len() > 40, "more than 40 cells are empty"),
        (puzzle[0] == 0, "the first cell is empty"),
        (puzzle[puzzle.len() - 1] == 0, "the last cell is empty"),
        (clashes.is_empty(), "no givens clash"),
        (!clashes.is_empty(), "givens clash"),
    ];
    tags.extend(
        facts
            .iter()
            .filter(|fact| fact.0)
            .map(|fact| fact.1.to_owned()),
    );

    if let ([cell], [solution]) = (&empty[..], &solutions[..]) {
        for (kind, number) in KINDS.into_iter().zip(units(*cell, size)) {
            tags.push(format!("the only empty cell is in {kind} {}", number + 1));
        }
        tags.push(format!("the only missing digit is {}", solution[*cell]));
        if solution[*cell] > 9 {
            tags.push("the only missing digit is above 9".to_owned());
        }
    }
    if clashes.is_empty() && !empty.is_empty() {
        tags.push(forced_steps(puzzle).to_owned());
    }
    for &(kind, number, digit) in &clashes {
        tags.push(format!("givens clash in a {kind}"));
        tags.push(format!("givens clash in {kind} {}", number + 1));
        tags.push(format!("two given {digit}s clash"));
        if clashes.iter().all(|other| other.0 == kind) {
            tags.push(format!("givens clash only in {kind}s"));
        }
    }
    if let Some(cell) = only_wrong_given(puzzle, &clashes) {
        tags.push(format!("the one wrong given is in row {}", cell / size + 1));
        tags.push(format!(
            "the one wrong given is in column {}",
            cell % size + 1
        ));
    }
    let mut distinct = Vec::new();
    for tag in tags {
        if !distinct.contains(&tag) {
            distinct.push(tag);
        }
    }
    distinct
}

/// The numbers of a cell's row, column and block.
fn units(cell: usize, size: usize) -> [usize; 3] {
    let (row, column, block) = (cell / size, cell % size, size.isqrt());
    [row, column, row / block * block + column / block]
}

/// The kind and number of each unit that repeats a given, and that digit.
fn clashes(puzzle: &[u8]) -> Vec<(&'static str, usize, u8)> {
    let mut held = [[0_u32; 25]; 3];
    let mut clashes = Vec::new();
    for (cell, &digit) in puzzle.iter().enumerate().filter(|&(_, &digit)| digit != 0) {
        for (kind, number) in units(cell, puzzle.len().isqrt()).into_iter().enumerate() {
            if held[kind][number] & 1 << digit != 0 {
                clashes.push((KINDS[kind], number, digit));
            }
            held[kind][number] |= 1 << digit;
        }
    }
    clashes
}

/// The cell whose digit stands twice in its row, its column and its block, if nothing else clashes.
fn only_wrong_given(puzzle: &[u8], clashes: &[(&str, usize, u8)]) -> Option<usize> {
    let number = |kind| Some(clashes.iter().find(|clash| clash.0 == kind)?.1);
    let size = puzzle.len().isqrt();
    let cell = number("row")? * size + number("column")?;
    let is_shared = number("block")? == units(cell, size)[2];
    let has_its_digit = clashes.iter().all(|clash| clash.2 == puzzle[cell]);
    (clashes.len() == 3 && is_shared && has_its_digit).then_some(cell)
}

/// How far it gets to fill in the cells that have one candidate.
fn forced_steps(puzzle: &[u8]) -> &'static str {
    let size = puzzle.len().isqrt();
    let mut lacking = [[(1_u32 << size) - 1; 25]; 3];
    let mut open: Vec<_> = (0..puzzle.len())
        .map(|cell| (units(cell, size), puzzle[cell]))
        .collect();
    // Givens come first, and are placed like any other cell that has one candidate.
    open.sort_by_key(|&(_, digit)| digit == 0);
    let mut is_dead_end = false;
    loop {
        let before = open.len();
        open.retain(|&([row, column, block], digit)| {
            let candidates = match digit {
                0 => lacking[0][row] & lacking[1][column] & lacking[2][block],
                _ => 1 << (digit - 1),
            };
            is_dead_end |= candidates == 0;
            if candidates.is_power_of_two() {
                for (kind, number) in [row, column, block].into_iter().enumerate() {
                    lacking[kind][number] &= !candidates;
                }
            }
            !candidates.is_power_of_two()
        });
        if is_dead_end {
            return "forced steps end at a cell with no candidate";
        } else if open.is_empty() {
            return "forced steps fill the grid";
        } else if open.len() == before {
            return "forced steps run out while cells are empty";
        }
    }
}
