//! The shape of a grid, worked out once for each size.

use std::sync::OnceLock;

use crate::{Cell, units};

/// Here cells are numbered in reading order, since one index is quicker to follow than two.
pub struct Layout {
    pub size: usize,
    /// The cells of each row, then of each column, then of each block.
    pub units: Vec<Vec<usize>>,
    /// For each cell, those that share a unit with it.
    pub neighbours: Vec<Vec<usize>>,
}

impl Layout {
    pub fn of(size: usize) -> &'static Self {
        static BY_BLOCK_WIDTH: [OnceLock<Layout>; 6] = [const { OnceLock::new() }; 6];
        BY_BLOCK_WIDTH[size.isqrt()].get_or_init(|| Self::new(size))
    }

    fn new(size: usize) -> Self {
        let number = |(i, j): Cell| i * size + j;
        let units = units::all(size)
            .into_iter()
            .map(|unit| unit.into_iter().map(number).collect())
            .collect();
        let neighbours = (0..size * size)
            .map(|k| {
                units::around((k / size, k % size), size)
                    .map(number)
                    .collect()
            })
            .collect();
        Self {
            size,
            units,
            neighbours,
        }
    }

    pub fn cell(&self, number: usize) -> Cell {
        (number / self.size, number % self.size)
    }

    pub fn number(&self, (i, j): Cell) -> usize {
        i * self.size + j
    }
}
