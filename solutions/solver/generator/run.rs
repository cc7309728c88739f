//! One `SUDOKU` command, and what the reference does with it.

use std::fmt::Write;

use solver_solution::{Grid, Limits, Outcome, Reason, Step, find_clash, solve};

pub const NO_LIMITS: Limits = Limits {
    may_guess: true,
    max_steps: None,
};

/// `STEPS=count`.
pub fn steps(count: usize) -> Limits {
    Limits {
        max_steps: Some(count),
        ..NO_LIMITS
    }
}

pub struct Run {
    pub grid: Grid,
    pub limits: Limits,
    /// Whether the command has `RESULTS=100`.
    pub is_traced: bool,
    pub steps: Vec<Step>,
    /// `None` if the givens clash.
    pub outcome: Option<Outcome>,
    /// The grid as the search left it.
    pub end: Grid,
}

impl Run {
    pub fn new(grid: Grid, limits: Limits) -> Self {
        let (mut end, mut steps) = (grid.clone(), Vec::new());
        let outcome = find_clash(&grid)
            .is_none()
            .then(|| solve(&mut end, limits, &mut |step, _| steps.push(step)));
        Self {
            grid,
            limits,
            is_traced: false,
            steps,
            outcome,
            end,
        }
    }

    /// A run with no limits, if it takes at most `most` steps. Some puzzles take these rules minutes.
    pub fn within(grid: Grid, most: usize) -> Option<Self> {
        let mut run = Self::new(grid, steps(most + 1));
        run.limits = NO_LIMITS;
        (run.steps.len() <= most).then_some(run)
    }

    pub fn traced(mut self) -> Self {
        self.is_traced = true;
        self
    }

    /// The grid in which step number `index` is taken.
    pub fn before(&self, index: usize) -> Grid {
        let mut grid = self.after(index + 1);
        let (i, j) = self.steps[index].cell;
        grid[i][j] = 0;
        grid
    }

    /// The grid after `count` steps.
    pub fn after(&self, count: usize) -> Grid {
        let mut grid = self.grid.clone();
        solve(&mut grid, steps(count), &mut |_, _| {});
        grid
    }

    /// The index and the depth of each guess.
    pub fn guesses(&self) -> Vec<(usize, usize)> {
        let steps = self.steps.iter().enumerate();
        steps
            .filter_map(|(index, step)| match step.reason {
                Reason::Guess { depth } => Some((index, depth)),
                _ => None,
            })
            .collect()
    }

    /// How many steps had been taken at each dead end.
    pub fn dead_ends(&self) -> Vec<usize> {
        let guesses = self.guesses();
        let going_back = guesses.windows(2).filter(|pair| pair[1].1 <= pair[0].1);
        let last = (self.outcome == Some(Outcome::Impossible)).then_some(self.steps.len());
        going_back.map(|pair| pair[1].0).chain(last).collect()
    }

    pub fn script(&self) -> String {
        let width = if self.grid.len() > 9 { 2 } else { 1 };
        let mut script = String::from("MATRIX A ///\n");
        for row in &self.grid {
            let numbers: Vec<String> = row.iter().map(|digit| format!("{digit:width$}")).collect();
            let _ = writeln!(script, "{}", numbers.join(" "));
        }
        let options = [
            (!self.limits.may_guess).then(|| " GUESS=0".to_owned()),
            self.limits.max_steps.map(|most| format!(" STEPS={most}")),
            self.is_traced.then(|| " RESULTS=100".to_owned()),
        ];
        let options: String = options.into_iter().flatten().collect();
        let slash = if options.is_empty() { "" } else { " /" };
        format!("{script}SUDOKU A{slash}{options}\n")
    }
}
