//! A set of trials, by their places in a list.
//!
//! The search for conditions spends its time here. Plain loops keep it quick under `cargo run` too,
//! where each step of an iterator is a call.

#[derive(Clone)]
pub struct Set(Vec<u128>);

impl Set {
    pub fn empty(trials: usize) -> Self {
        Self(vec![0; trials.div_ceil(128)])
    }

    pub fn insert(&mut self, index: usize) {
        self.0[index / 128] |= 1 << (index % 128);
    }

    pub fn both(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a & b).collect())
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a & !b).collect())
    }

    pub fn len(&self) -> usize {
        self.shares(self)
    }

    /// How many are in both.
    pub fn shares(&self, other: &Self) -> usize {
        let (a, b, mut left, mut count) = (&*self.0, &*other.0, self.0.len(), 0);
        while left > 0 {
            left -= 1;
            count += (a[left] & b[left]).count_ones() as usize;
        }
        count
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.has_any(other, 0)
    }

    pub fn covers(&self, other: &Self) -> bool {
        !other.has_any(self, u128::MAX)
    }

    /// Whether it meets `other` with these bits flipped.
    fn has_any(&self, other: &Self, flipped: u128) -> bool {
        let (a, b, mut left) = (&*self.0, &*other.0, self.0.len());
        while left > 0 && a[left - 1] & (b[left - 1] ^ flipped) == 0 {
            left -= 1;
        }
        left > 0
    }
}
