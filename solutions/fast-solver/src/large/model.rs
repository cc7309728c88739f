//! The puzzle as an exact cover: choose *candidates* so that every *rule* has exactly one.
//!
//! A candidate is a digit in a cell. It belongs to four rules: its cell needs a digit, and its
//! row, its column and its block each need that digit. What the givens settle is left out.

use std::ops::Not;

/// The most candidates that a rule can have.
pub const MAX_SIZE: usize = 25;

/// That a candidate is placed, or that it is struck out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fact(u16);

impl Fact {
    #[expect(
        clippy::cast_possible_truncation,
        reason = "there are at most 25³ candidates"
    )]
    pub fn placed(candidate: usize) -> Self {
        Self(2 * candidate as u16)
    }

    pub fn candidate(self) -> usize {
        self.index() / 2
    }

    pub fn is_placement(self) -> bool {
        self.0 & 1 == 0
    }

    /// A number below twice the number of candidates.
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

impl Not for Fact {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// A candidate's place in one of its rules.
#[derive(Clone, Copy)]
pub struct Seat {
    pub rule: u16,
    pub position: u8,
}

/// The placements of which exactly one must hold.
#[derive(Clone)]
pub struct Rule {
    members: [Fact; MAX_SIZE],
    length: u8,
}

impl Rule {
    pub fn members(&self) -> &[Fact] {
        &self.members[..usize::from(self.length)]
    }
}

pub struct Model {
    pub rules: Vec<Rule>,
    /// For each candidate, its seats in the rules of its cell, row, column and block.
    pub seats: Vec<[Seat; 4]>,
    /// For each candidate, its cell and digit.
    meanings: Vec<(usize, u8)>,
    puzzle: Vec<u8>,
}

impl Model {
    /// Gives `None` if the givens clash, or leave some rule with no candidate.
    #[expect(clippy::cast_possible_truncation, reason = "the size is at most 25")]
    pub fn new(puzzle: &[u8]) -> Option<Self> {
        let size = puzzle.len().isqrt();
        let block = size.isqrt();
        assert!(
            block.pow(4) == puzzle.len() && size <= MAX_SIZE,
            "not a Sudoku's number of cells"
        );
        let units_of = |cell: usize| {
            let (row, column) = (cell / size, cell % size);
            [
                row,
                size + column,
                2 * size + row / block * block + column / block,
            ]
        };

        let all_digits: u32 = (1 << size) - 1;
        let mut lacking = vec![all_digits; 3 * size];
        for (cell, &given) in puzzle.iter().enumerate().filter(|(_, given)| **given != 0) {
            let digit = 1_u32.checked_shl(u32::from(given - 1))?;
            for unit in units_of(cell) {
                if lacking[unit] & digit == 0 {
                    return None;
                }
                lacking[unit] &= !digit;
            }
        }

        // The rules of the units are numbered first, and then those of the empty cells.
        let mut rule_of = vec![[0; MAX_SIZE]; 3 * size];
        let mut next_rule = 0;
        for (unit, &digits) in lacking.iter().enumerate() {
            for digit in ones(digits) {
                rule_of[unit][digit] = next_rule;
                next_rule += 1;
            }
        }
        let empty_cells: Vec<usize> = (0..puzzle.len()).filter(|&k| puzzle[k] == 0).collect();
        let empty_rule = Rule {
            members: [Fact(0); MAX_SIZE],
            length: 0,
        };
        let mut model = Self {
            rules: vec![empty_rule; usize::from(next_rule) + empty_cells.len()],
            seats: Vec::new(),
            meanings: Vec::new(),
            puzzle: puzzle.to_vec(),
        };
        for (cell, cell_rule) in empty_cells.into_iter().zip(next_rule..) {
            let units = units_of(cell);
            for digit in ones(lacking[units[0]] & lacking[units[1]] & lacking[units[2]]) {
                let [row, column, block] = units.map(|unit| rule_of[unit][digit]);
                model.add_candidate(cell, digit as u8 + 1, [cell_rule, row, column, block]);
            }
        }
        model
            .rules
            .iter()
            .all(|rule| rule.length > 0)
            .then_some(model)
    }

    fn add_candidate(&mut self, cell: usize, digit: u8, rules: [u16; 4]) {
        let placement = Fact::placed(self.candidates());
        self.meanings.push((cell, digit));
        self.seats.push(rules.map(|rule| {
            let Rule { members, length } = &mut self.rules[usize::from(rule)];
            let position = *length;
            members[usize::from(position)] = placement;
            *length += 1;
            Seat { rule, position }
        }));
    }

    pub fn candidates(&self) -> usize {
        self.seats.len()
    }

    /// The puzzle with the `placed` candidates written in.
    pub fn fill(&self, placed: impl Iterator<Item = usize>) -> Vec<u8> {
        let mut grid = self.puzzle.clone();
        for (cell, digit) in placed.map(|candidate| self.meanings[candidate]) {
            grid[cell] = digit;
        }
        grid
    }
}

/// The positions of the ones in `bits`, lowest first.
pub fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}
