//! 9×9 boards with planted repeats, and the tags that say where a repeat is.

use crate::{Random, Trial};

/// A row and a column.
pub type Cell = (usize, usize);
/// 0 is an empty cell.
pub type Board = [[u8; 9]; 9];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Row,
    Column,
    Block,
}

pub const KINDS: [Kind; 3] = [Kind::Row, Kind::Column, Kind::Block];

/// A row, a column or a block. Blocks are numbered in reading order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Unit {
    pub kind: Kind,
    pub number: usize,
}

/// Two equal digits, at two places of a unit.
#[derive(Debug, Clone, Copy)]
pub struct Pair {
    pub unit: Unit,
    pub places: [usize; 2],
    pub digit: u8,
}

impl Kind {
    /// `block` is what the exercise calls one.
    pub fn word(self, block: &str) -> &str {
        ["row", "column", block][self as usize]
    }
}

impl Unit {
    /// The nine rows, then the columns, then the blocks.
    pub fn all() -> impl Iterator<Item = Self> {
        let of_kind = |kind| (0..9).map(move |number| Self { kind, number });
        KINDS.into_iter().flat_map(of_kind)
    }

    pub fn cell(self, place: usize) -> Cell {
        let n = self.number;
        match self.kind {
            Kind::Row => (n, place),
            Kind::Column => (place, n),
            Kind::Block => (n / 3 * 3 + place / 3, n % 3 * 3 + place % 3),
        }
    }

    pub fn digits(self, board: &Board) -> [u8; 9] {
        std::array::from_fn(|place| board[self.cell(place).0][self.cell(place).1])
    }

    /// The digits that stand more than once in it, the smallest first.
    pub fn repeats(self, board: &Board) -> Vec<u8> {
        let mut counts = [0; 10];
        for digit in self.digits(board) {
            counts[usize::from(digit)] += 1;
        }
        (1..=9).filter(|&d| counts[usize::from(d)] > 1).collect()
    }

    /// Adds the tags for a repeat of `digit` in this unit.
    pub fn tag(self, trial: Trial, digit: u8, block: &str) -> Trial {
        let (n, word, (top, left)) = (self.number, self.kind.word(block), self.cell(0));
        let trial = trial
            .tag("a digit repeats")
            .tag(format!("the repeat is in a {word}"))
            .tag_if(
                n == 0,
                format!("the repeat is in the first row, column or {block}"),
            )
            .tag_if(
                n == 8,
                format!("the repeat is in the last row, column or {block}"),
            );
        let trial = match self.kind {
            Kind::Row | Kind::Column => trial.tag(format!("the repeat is in {word} {n}")),
            Kind::Block => trial
                .tag(format!("the repeat is in the {block} at ({top}, {left})"))
                .tag(format!(
                    "the repeat is in a {block} that starts at row {top}"
                ))
                .tag(format!(
                    "the repeat is in a {block} that starts at column {left}"
                ))
                .tag_if(
                    top != left,
                    format!("the repeat is in a {block} off the diagonal"),
                ),
        };
        trial.tag(format!("the repeated digit is {digit}"))
    }

    /// Adds the tags for what else it holds on `board`, beside its smallest repeated digit.
    pub fn tag_contents(self, trial: Trial, board: &Board, block: &str) -> Trial {
        let (digits, repeated) = (self.digits(board), self.repeats(board)[0]);
        let has_larger = digits.iter().any(|&digit| digit > repeated);
        let has_smaller = digits.iter().any(|digit| (1..repeated).contains(digit));
        let facts = [
            (!has_larger, "holds no digit above the repeated one"),
            (!has_smaller, "holds no digit below the repeated one"),
            (has_larger, "holds a digit above the repeated one"),
            (has_smaller, "holds a digit below the repeated one"),
            (digits[0] == 0, "starts with an empty cell"),
            (digits[8] == 0, "ends with an empty cell"),
            (!digits.contains(&0), "is full"),
        ];
        let holding = facts.into_iter().filter(|(holds, _)| *holds);
        let copies = (0..9).filter(|&place| digits[place] == repeated).count();
        trial
            .tag_if(copies == 2, "the repeated digit stands just twice")
            .tag_if(copies > 2, "the repeated digit stands more than twice")
            .tag_if(
                copies % 2 == 1,
                "the repeated digit stands an odd number of times",
            )
            .tag_if(
                copies > 2,
                format!("the repeated digit stands {copies} times"),
            )
            .tags(holding.map(|(_, fact)| format!("the faulty row, column or {block} {fact}")))
    }
}

impl Pair {
    /// Each pair of cells that share a unit, once, and every digit in every unit.
    pub fn all(random: &mut Random) -> Vec<Self> {
        let mut all = Vec::new();
        for unit in Unit::all() {
            let places = (0..9).flat_map(|b| (0..b).map(move |a| [a, b]));
            let mut pairs: Vec<Self> = places
                .map(|places| Self {
                    unit,
                    places,
                    digit: 0,
                })
                // A block's pairs that share a row or a column are listed with those.
                .filter(|pair| unit.kind != Kind::Block || pair.is_in_one_unit())
                .collect();
            random.shuffle(&mut pairs);
            pairs.sort_by_key(|pair| pair.is_in_one_unit());
            let digits = (1..=9).cycle();
            all.extend(
                pairs
                    .into_iter()
                    .zip(digits)
                    .map(|(pair, digit)| Self { digit, ..pair }),
            );
        }
        all
    }

    pub fn cells(self) -> [Cell; 2] {
        self.places.map(|place| self.unit.cell(place))
    }

    pub fn is_in_one_unit(self) -> bool {
        let [a, b] = self.cells();
        shared_units(a, b) == 1
    }

    /// `board`, which is legal, with this as its only repeat.
    pub fn planted_in(self, mut board: Board) -> Board {
        for (i, j) in cells() {
            if self.cells().contains(&(i, j)) {
                board[i][j] = self.digit;
            } else if board[i][j] == self.digit {
                let is_peer = self
                    .cells()
                    .iter()
                    .any(|&own| shared_units(own, (i, j)) > 0);
                board[i][j] = if is_peer { 0 } else { self.digit };
            }
        }
        board
    }

    /// Adds the tags that describe it as a board's only repeat.
    pub fn tag(self, trial: Trial, block: &str) -> Trial {
        const ORDINALS: [&str; 9] = [
            "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "last",
        ];
        let mut trial = self.unit.tag(trial, self.digit, block);
        for (place, (i, j)) in self.places.into_iter().zip(self.cells()) {
            let nth = ORDINALS[place];
            trial = trial
                .tag(format!("the repeat includes cell ({i}, {j})"))
                .tag(format!(
                    "the repeat includes the {nth} cell of its row, column or {block}"
                ));
        }
        let [(i, j), (k, l)] = self.cells();
        let is_next = self.places[0].abs_diff(self.places[1]) == 1;
        trial
            .tag(format!("one of the equal digits is in row {i}"))
            .tag_if(k != i, format!("one of the equal digits is in row {k}"))
            .tag(format!("one of the equal digits is in column {j}"))
            .tag_if(l != j, format!("one of the equal digits is in column {l}"))
            .tag_if(is_next, "the equal digits follow each other")
            .tag_if(!is_next, "other cells lie between the equal digits")
    }
}

/// In reading order.
pub fn cells() -> impl Iterator<Item = Cell> + Clone {
    (0..81).map(|k| (k / 9, k % 9))
}

pub fn shared_units((i, j): Cell, (k, l): Cell) -> usize {
    usize::from(i == k) + usize::from(j == l) + usize::from((i / 3, j / 3) == (k / 3, l / 3))
}

impl Random {
    pub fn cell(&mut self) -> Cell {
        (self.below(9), self.below(9))
    }

    pub fn digit(&mut self) -> u8 {
        self.pick(&[1, 2, 3, 4, 5, 6, 7, 8, 9])
    }

    /// The nine digits in a random order.
    pub fn digits(&mut self) -> [u8; 9] {
        let mut digits = [1, 2, 3, 4, 5, 6, 7, 8, 9];
        self.shuffle(&mut digits);
        digits
    }

    /// A solvable board with `filled` digits.
    pub fn legal_board(&mut self, filled: usize) -> Board {
        let (grid, mut board) = (self.full_grid(3), Board::default());
        for k in self.permutation(81).into_iter().take(filled) {
            board[k / 9][k % 9] = grid[k / 9][k % 9];
        }
        board
    }

    /// Two cells that may hold the same digit, and the tags that say how their blocks lie.
    /// `legal` and `block` are the exercise's words.
    pub fn strangers(&mut self, legal: &str, block: &str) -> ([Cell; 2], Vec<String>) {
        let (a @ (i, j), b @ (k, l)) = (self.cell(), self.cell());
        if shared_units(a, b) > 0 {
            return self.strangers(legal, block);
        }
        let ((band, stack), (other_band, other_stack)) = ((i / 3, j / 3), (k / 3, l / 3));
        let facts = [
            (band == other_band, "beside"),
            (stack == other_stack, "below"),
            (
                band + stack == other_band + other_stack,
                "up and to the right of",
            ),
            (
                band + other_stack == other_band + stack,
                "down and to the right of",
            ),
        ];
        let holding = facts.into_iter().filter(|(holds, _)| *holds);
        let mut tags: Vec<String> = holding
            .map(|(_, how)| {
                format!("a {legal} board has a digit in one {block} and in a {block} {how} it")
            })
            .collect();
        if (i % 3, j % 3) == (k % 3, l % 3) {
            tags.push(format!(
                "a {legal} board has a digit at the same place in one {block} as in another"
            ));
        }
        tags.push(format!("a {legal} board has a digit twice"));
        ([a, b], tags)
    }
}
