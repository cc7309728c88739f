//! A solver whose strength a test chooses by editing `LEVEL`:
//!
//! 0. backtracks in reading order;
//! 1. takes the cell with the fewest candidates;
//! 2. or the digit with the fewest places in a unit;
//! 3. also prefers the cells and digits that have caused dead ends, and restarts.

const LEVEL: u8 = 0;

pub fn solve(puzzle: &[u8], limit: usize) -> Vec<Vec<u8>> {
    let mut search = Search::new(puzzle.len(), limit);
    for (cell, &digit) in puzzle.iter().enumerate().filter(|(_, digit)| **digit != 0) {
        let option = cell * search.size + usize::from(digit) - 1;
        if !search.open[option] {
            return Vec::new();
        }
        search.place(option);
    }
    let mut budget = if LEVEL >= 3 { 100 } else { u64::MAX };
    loop {
        search.dead_ends_left = budget;
        search.descend();
        if search.dead_ends_left > 0 {
            return search.found;
        }
        budget *= 2;
    }
}

/// An option is a digit in a cell. It meets four needs: its cell's, and one of each of its units.
struct Search {
    size: usize,
    grid: Vec<u8>,
    needs_of: Vec<[usize; 4]>,
    options_of: Vec<Vec<usize>>,
    open: Vec<bool>,
    closed: Vec<usize>,
    choices: Vec<u64>,
    met: Vec<bool>,
    weights: Vec<u64>,
    dead_ends_left: u64,
    found: Vec<Vec<u8>>,
    limit: usize,
}

impl Search {
    fn new(cells: usize, limit: usize) -> Self {
        let size = cells.isqrt();
        let side = size.isqrt();
        let mut needs_of = Vec::new();
        let mut options_of = vec![Vec::new(); 4 * cells];
        for option in 0..cells * size {
            let (cell, digit) = (option / size, option % size);
            let (i, j) = (cell / size, cell % size);
            let of_unit = |unit| cells + unit * size + digit;
            let block = 2 * size + i / side * side + j / side;
            needs_of.push([cell, of_unit(i), of_unit(size + j), of_unit(block)]);
            for need in needs_of[option] {
                options_of[need].push(option);
            }
        }
        Self {
            size,
            grid: vec![0; cells],
            needs_of,
            options_of,
            open: vec![true; cells * size],
            closed: Vec::new(),
            choices: vec![size as u64; 4 * cells],
            met: vec![false; 4 * cells],
            weights: vec![1; 4 * cells],
            dead_ends_left: 0,
            found: Vec::new(),
            limit,
        }
    }

    fn place(&mut self, option: usize) {
        self.grid[option / self.size] = (option % self.size + 1) as u8;
        for need in self.needs_of[option] {
            self.met[need] = true;
            for &rival in &self.options_of[need] {
                if std::mem::take(&mut self.open[rival]) {
                    self.closed.push(rival);
                    self.needs_of[rival]
                        .iter()
                        .for_each(|&n| self.choices[n] -= 1);
                }
            }
        }
    }

    fn take_back(&mut self, option: usize, closed_before: usize) {
        self.needs_of[option]
            .iter()
            .for_each(|&n| self.met[n] = false);
        for rival in self.closed.drain(closed_before..) {
            self.open[rival] = true;
            self.needs_of[rival]
                .iter()
                .for_each(|&n| self.choices[n] += 1);
        }
    }

    fn next_need(&self) -> Option<usize> {
        let considered = if LEVEL >= 2 {
            self.met.len()
        } else {
            self.grid.len()
        };
        let mut unmet = (0..considered).filter(|&need| !self.met[need]);
        let mut best = unmet.next()?;
        for need in unmet {
            if LEVEL == 0 || self.choices[best] <= 1 {
                break;
            }
            let choices = self.choices[need];
            if choices <= 1
                || choices * self.weights[best] < self.choices[best] * self.weights[need]
            {
                best = need;
            }
        }
        Some(best)
    }

    fn descend(&mut self) {
        let Some(need) = self.next_need() else {
            if !self.found.contains(&self.grid) {
                self.found.push(self.grid.clone());
            }
            return;
        };
        if self.choices[need] == 0 {
            self.dead_ends_left -= 1;
            self.weights[need] += u64::from(LEVEL >= 3);
        }
        for index in 0..self.size {
            let option = self.options_of[need][index];
            if self.open[option] && self.found.len() < self.limit && self.dead_ends_left > 0 {
                let closed_before = self.closed.len();
                self.place(option);
                self.descend();
                self.take_back(option, closed_before);
            }
        }
    }
}
