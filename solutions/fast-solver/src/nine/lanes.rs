//! A 16-bit number for each of the nine blocks, and what can be done to all nine at once.

use std::array;
use std::hint::black_box;
use std::ops::{Add, BitAnd, BitOr};

/// A vector has 16 lanes, seen as 4×4. The blocks take the top left 3×3 of them; the others are
/// padding, which never moves into a block's lane and is never looked at.
pub const fn lane(band: usize, stack: usize) -> usize {
    4 * band + stack
}

/// Every operation works lane by lane, unless it says otherwise, and `+` wraps.
/// A *mask* is all ones in the lanes where something holds, and zero in the others.
pub trait Lanes: Copy + Add<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self> {
    fn from_array(lanes: [u16; 16]) -> Self;
    fn to_array(self) -> [u16; 16];
    /// `self & !other`.
    fn without(self, other: Self) -> Self;
    /// A mask.
    fn equals(self, other: Self) -> Self;
    /// For numbers below 2¹⁵.
    fn min(self, other: Self) -> Self;
    fn shift_left<const BITS: i32>(self) -> Self;
    /// For numbers below 2⁹.
    fn count_ones(self) -> Self;
    /// Gives each block the lane of the one `STEPS` (1 or 2) to its right, wrapping round.
    fn rightward<const STEPS: usize>(self) -> Self;
    /// Gives each block the lane of the one `STEPS` (1 or 2) below it, wrapping round.
    fn downward<const STEPS: usize>(self) -> Self;
    /// Whether this mask holds in all nine blocks.
    fn all(self) -> bool;
    /// The least number of any block, and the first lane that has it.
    fn least(self) -> (u16, u16);

    #[inline(always)]
    fn splat(value: u16) -> Self {
        Self::from_array([value; 16])
    }

    /// A mask.
    #[inline(always)]
    fn is_zero(self) -> Self {
        self.equals(Self::splat(0))
    }

    #[inline(always)]
    fn without_lowest_bit(self) -> Self {
        self & (self + Self::splat(u16::MAX))
    }
}

/// All ones in the padding.
pub const PADDING: [u16; 16] = {
    const X: u16 = u16::MAX;
    [0, 0, 0, X, 0, 0, 0, X, 0, 0, 0, X, X, X, X, X]
};

/// Plain loops, which the compiler turns into whatever vectors the target always has.
#[derive(Clone, Copy)]
pub struct Portable([u16; 16]);

impl Portable {
    /// All ones in the padding. If the compiler could see that, it would spare those lanes by
    /// breaking the vectors up, which is slower.
    #[inline(always)]
    fn padded(self) -> Self {
        self | Self(*black_box(&PADDING))
    }

    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(u16, u16) -> u16) -> Self {
        for (a, b) in self.0.iter_mut().zip(other.0) {
            *a = combine(*a, b);
        }
        self
    }
}

impl Add for Portable {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, u16::wrapping_add)
    }
}

impl BitAnd for Portable {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, u16::bitand)
    }
}

impl BitOr for Portable {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, u16::bitor)
    }
}

impl Lanes for Portable {
    #[inline(always)]
    fn from_array(lanes: [u16; 16]) -> Self {
        Self(lanes)
    }

    #[inline(always)]
    fn to_array(self) -> [u16; 16] {
        self.0
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        self.zip(other, |a, b| if a == b { u16::MAX } else { 0 })
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        // SSE2 has only the signed minimum.
        self.zip(other, |a, b| {
            a.cast_signed().min(b.cast_signed()).cast_unsigned()
        })
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self) -> Self {
        self.zip(self, |a, _| a << BITS)
    }

    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "it is at most 16")]
    fn count_ones(self) -> Self {
        self.zip(self, |a, _| a.count_ones() as u16)
    }

    #[inline(always)]
    fn rightward<const STEPS: usize>(self) -> Self {
        Self(array::from_fn(|k| {
            self.0[lane(k / 4, rotated::<STEPS>(k % 4))]
        }))
    }

    #[inline(always)]
    fn downward<const STEPS: usize>(self) -> Self {
        Self(array::from_fn(|k| {
            self.0[lane(rotated::<STEPS>(k / 4), k % 4)]
        }))
    }

    #[inline(always)]
    fn all(self) -> bool {
        self.padded().0.into_iter().fold(u16::MAX, u16::bitand) != 0
    }

    #[inline(always)]
    fn least(self) -> (u16, u16) {
        let numbered = self.padded().0.into_iter().zip(0..);
        numbered.fold((u16::MAX, 0), Ord::min)
    }
}

/// Rotates the first three of four places.
const fn rotated<const STEPS: usize>(place: usize) -> usize {
    if place < 3 {
        (place + STEPS) % 3
    } else {
        place
    }
}
