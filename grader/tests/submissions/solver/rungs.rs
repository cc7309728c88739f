//! The starter's functions, model-written by following the assignment's steps, with plain loops.
//! A test puts them into the starter one rung at a time.

fn clash_among(grid: &Grid, cells: &[Cell]) -> Option<Clash> {
    for digit in 1..=grid.len() as u8 {
        let mut places = Vec::new();
        for &(row, column) in cells {
            if grid[row][column] == digit {
                places.push((row, column));
            }
        }
        if places.len() >= 2 {
            return Some(Clash { first: places[0], second: places[1], digit });
        }
    }
    None
}

fn cells_of(unit: Unit, size: usize) -> Vec<Cell> {
    let width = size.isqrt();
    let mut cells = Vec::new();
    for k in 0..size {
        cells.push(match unit {
            Unit::Row(row) => (row, k),
            Unit::Column(column) => (k, column),
            Unit::Block(block) => (block / width * width + k / width, block % width * width + k % width),
        });
    }
    cells
}

pub fn candidates(grid: &Grid, cell: Cell) -> Vec<u8> {
    let size = grid.len();
    let width = size.isqrt();
    let (row, column) = cell;
    let (top, left) = (row / width * width, column / width * width);
    let mut taken = Vec::new();
    for k in 0..size {
        taken.push(grid[row][k]);
        taken.push(grid[k][column]);
        taken.push(grid[top + k / width][left + k % width]);
    }
    let mut digits = Vec::new();
    for digit in 1..=size as u8 {
        if !taken.contains(&digit) {
            digits.push(digit);
        }
    }
    digits
}

fn empty_cells(grid: &Grid) -> Vec<Cell> {
    let mut cells = Vec::new();
    for row in 0..grid.len() {
        for column in 0..grid.len() {
            if grid[row][column] == 0 {
                cells.push((row, column));
            }
        }
    }
    cells
}

fn ending(grid: &Grid) -> Option<Outcome> {
    if empty_cells(grid).is_empty() {
        return Some(Outcome::Solved);
    }
    for cell in empty_cells(grid) {
        if candidates(grid, cell).is_empty() {
            return Some(Outcome::Impossible);
        }
    }
    None
}

fn naked_single(grid: &Grid) -> Option<Step> {
    for cell in empty_cells(grid) {
        let digits = candidates(grid, cell);
        if digits.len() == 1 {
            return Some(Step { cell, digit: digits[0], reason: Reason::OnlyCandidate });
        }
    }
    None
}

fn hidden_single(grid: &Grid) -> Option<Step> {
    let size = grid.len();
    for unit in units(size) {
        for digit in 1..=size as u8 {
            let mut places = Vec::new();
            for (row, column) in cells_of(unit, size) {
                if grid[row][column] == 0 && candidates(grid, (row, column)).contains(&digit) {
                    places.push((row, column));
                }
            }
            if places.len() == 1 {
                let reason = match unit {
                    Unit::Row(_) => Reason::UniqueInRow,
                    Unit::Column(_) => Reason::UniqueInColumn,
                    Unit::Block(_) => Reason::UniqueInBlock,
                };
                return Some(Step { cell: places[0], digit, reason });
            }
        }
    }
    None
}

fn guess(grid: &mut Grid, depth: usize, on_step: &mut dyn FnMut(Step, &Grid)) -> Outcome {
    let mut cell = empty_cells(grid)[0];
    for other in empty_cells(grid) {
        if candidates(grid, other).len() < candidates(grid, cell).len() {
            cell = other;
        }
    }
    let mut digits = candidates(grid, cell);
    digits.reverse();
    for digit in digits {
        let before = grid.clone();
        grid[cell.0][cell.1] = digit;
        on_step(Step { cell, digit, reason: Reason::Guess { depth } }, grid);
        let outcome = search(grid, depth, on_step);
        if outcome != Outcome::Impossible {
            return outcome;
        }
        *grid = before;
    }
    Outcome::Impossible
}
