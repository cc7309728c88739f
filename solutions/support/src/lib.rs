//! What every case generator shares. The grader builds generators with rustc alone, and a seed
//! must give the same cases for ever, so the randomness is here and not from a crate.

pub mod board;
mod trial;

use std::env;
use std::process::ExitCode;

pub use trial::Trial;

/// What the grader asks of a generator: `SEED COUNT [ARGUMENT]...`.
pub struct Request {
    pub random: Random,
    /// How many inputs to make.
    pub count: usize,
    /// The group's `args` in exercise.toml.
    pub args: Vec<String>,
}

/// The `main` of a generator: prints the inputs that `make` returns, each closed by a `%%` line.
pub fn generate(make: impl FnOnce(Request) -> Vec<String>) -> ExitCode {
    print(|request| make(request).into_iter().map(Trial::from).collect())
}

/// The same for a group with `topics`. The trials are shuffled, so that the first of them are a
/// fair sample for work that crashes too often to be given all.
pub fn generate_trials(make: impl FnOnce(Request) -> Vec<Trial>) -> ExitCode {
    print(|request| {
        let mut random = request.random.clone();
        let mut trials = make(request);
        random.shuffle(&mut trials);
        trials
    })
}

fn print(make: impl FnOnce(Request) -> Vec<Trial>) -> ExitCode {
    let mut args = env::args().skip(1);
    let seed = args.next().and_then(|word| word.parse().ok());
    let count = args.next().and_then(|word| word.parse().ok());
    let (Some(seed), Some(count)) = (seed, count) else {
        eprintln!("usage: generator SEED COUNT [ARGUMENT]...");
        return ExitCode::from(2);
    };
    let request = Request {
        random: Random::new(seed),
        count,
        args: args.collect(),
    };
    let text: String = make(request).iter().map(Trial::to_string).collect();
    print!("{text}");
    ExitCode::SUCCESS
}

/// The `SplitMix64` sequence of Steele, Lea and Flood.
#[derive(Debug, Clone)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// A number in `0..bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        usize::try_from(self.next_u64() % bound as u64).expect("it is below a usize")
    }

    /// True once in `times`, on average.
    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// The numbers `0..length` in a random order.
    pub fn permutation(&mut self, length: usize) -> Vec<usize> {
        let mut numbers: Vec<usize> = (0..length).collect();
        self.shuffle(&mut numbers);
        numbers
    }

    /// A full, legal grid of `block`² rows, with digits from 1: a fixed pattern, shuffled.
    pub fn full_grid(&mut self, block: usize) -> Vec<Vec<u8>> {
        let size = block * block;
        let (rows, columns) = (self.line_order(block), self.line_order(block));
        let mut digits: Vec<u8> = (1..=u8::MAX).take(size).collect();
        self.shuffle(&mut digits);
        let cell = |i: usize, j: usize| digits[(i % block * block + i / block + j) % size];
        rows.iter()
            .map(|&i| columns.iter().map(|&j| cell(i, j)).collect())
            .collect()
    }

    /// An order of rows, or of columns, that keeps each band together.
    pub fn line_order(&mut self, block: usize) -> Vec<usize> {
        let mut order = Vec::new();
        for band in self.permutation(block) {
            order.extend(self.permutation(block).iter().map(|i| band * block + i));
        }
        order
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Grades rest on this sequence, so it may never change.
    #[test]
    fn the_sequence_is_splitmix64() {
        let mut random = Random::new(0);
        assert_eq!(random.next_u64(), 0xE220_A839_7B1D_CDAF);
        assert_eq!(random.next_u64(), 0x6E78_9E6A_A1B9_65F4);
    }
}
