//! A set of digits that fits in one machine word.

/// Bit `d` is set when digit `d` is in the set.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Digits(u32);

impl Digits {
    pub const NONE: Self = Self(0);

    /// The digits from 1 to `largest`.
    pub fn up_to(largest: usize) -> Self {
        Self(((1 << largest) - 1) << 1)
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn is_single(self) -> bool {
        self.0.is_power_of_two()
    }

    pub fn contains(self, digit: u8) -> bool {
        self.0 & (1 << digit) != 0
    }

    pub fn remove(&mut self, digit: u8) {
        self.0 &= !(1 << digit);
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn difference(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn smallest(self) -> Option<u8> {
        let digit = u8::try_from(self.0.trailing_zeros()).ok()?;
        (!self.is_empty()).then_some(digit)
    }

    /// The digits, from the smallest up.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = u8> {
        (1..=25).filter(move |&digit| self.contains(digit))
    }
}
