//! What is true of a trial, in words that follow "You fail whenever".
//!
//! Tags are read off the grid and the reference's steps, never off how the grid was made.

mod clash;
mod first_step;
mod search;

use solver_solution::{Cell, find_clash};

use crate::grids;
use crate::run::Run;

const KINDS: [&str; 3] = ["row", "column", "block"];

pub fn of(run: &Run) -> Vec<String> {
    let size = run.grid.len();
    let mut tags = Tags {
        list: Vec::new(),
        size,
    };
    tags.add(format!("the grid is {size}×{size}"));
    tags.add_if(size > 9, "the grid is larger than 9×9");
    tags.add_if(size != 9, "the grid is not 9×9");
    if let Some(clash) = find_clash(&run.grid) {
        tags.clash(&run.grid, clash);
    } else {
        tags.add("no givens clash");
        tags.start(run);
        tags.search(run);
    }
    tags.list
}

struct Tags {
    list: Vec<String>,
    size: usize,
}

impl Tags {
    fn add(&mut self, fact: impl Into<String>) {
        let fact = fact.into();
        if !self.list.contains(&fact) {
            self.list.push(fact);
        }
    }

    fn add_if(&mut self, holds: bool, fact: impl Into<String>) {
        if holds {
            self.add(fact);
        }
    }

    /// `subject` is the words for the digit.
    fn digit(&mut self, subject: &str, digit: u8) {
        self.add(format!("{subject} is {digit}"));
        self.add_if(digit > 9, format!("{subject} is above 9"));
        self.add_if(digit > 15, format!("{subject} is above 15"));
        let is_largest = usize::from(digit) == self.size;
        self.add_if(is_largest, format!("{subject} is the grid's largest"));
    }

    /// `subject` is the words for what is in the unit.
    fn unit(&mut self, subject: &str, unit: usize) {
        let (kind, n) = (KINDS[unit / self.size], unit % self.size);
        self.add(format!("{subject} in a {kind}"));
        self.add(format!("{subject} in {kind} {}", n + 1));
        self.add_if(n == self.size - 1, format!("{subject} in the last {kind}"));
        self.add_if(n >= 9, format!("{subject} in a unit beyond the ninth"));
    }

    fn cells(&self, unit: usize) -> Vec<Cell> {
        let block = self.size.isqrt();
        let places = 0..self.size;
        places.map(|k| grids::cell(block, unit, k)).collect()
    }

    /// Tags the ways in which a search in the wrong order would come to another of the `units`
    /// before the first. `what` is what they all have.
    fn rivals(&mut self, what: &str, units: &[usize]) {
        let (size, block) = (self.size, self.size.isqrt());
        let (kind, n) = (units[0] / size, units[0] % size);
        let down_first = |n: usize| (n % block, n / block);
        self.add_if(units.len() == 1, format!("only one unit has {what}"));
        for &other in &units[1..] {
            let (first, second) = (KINDS[kind], KINDS[other / size]);
            if first == second {
                self.add(format!("several {first}s have {what}"));
                self.add_if(
                    first == "block" && down_first(other % size) < down_first(n),
                    format!("a later block that has {what} lies further left"),
                );
            } else {
                self.add(format!("both a {first} and a {second} have {what}"));
                self.add_if(
                    other % size < n,
                    format!("a later kind of unit has {what} at a lower number"),
                );
            }
        }
    }
}
